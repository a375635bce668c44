//! Sets one field by its label, in whatever way its kind needs.

use std::path::PathBuf;

use tabhand_protocol::inpage::{FieldKind, Find, FindBy};
use tabhand_protocol::tools::page::{ActionReport, SetField};
use tabhand_protocol::{Error, ErrorCode};

use crate::call::Call;
use crate::fault::{Fault, Step};
use crate::tab::Element;
use crate::target::Target;

impl Call<'_> {
    pub async fn set_field(&self, SetField { label, value }: SetField) -> Step<ActionReport> {
        let element = self.field(&label).await?;
        let state = element.state().await?;
        match state.kind {
            FieldKind::Toggle | FieldKind::Radio => {
                let ticked = match value.trim().to_lowercase().as_str() {
                    "true" | "yes" | "on" | "1" | "checked" => true,
                    "false" | "no" | "off" | "0" | "unchecked" | "" => false,
                    _ => {
                        return Err(Fault::new(
                            ErrorCode::ValueRejected,
                            format!("{} takes true or false", state.target),
                        ));
                    }
                };
                self.set_checked(&element, ticked).await
            }
            FieldKind::File => self.upload(&element, &[PathBuf::from(value)]).await,
            FieldKind::NativeSelect if state.multiple => {
                self.select(&element, &value.split(',').map(|label| label.trim().to_owned()).collect::<Vec<_>>()).await
            }
            FieldKind::NativeSelect | FieldKind::Choice => self.select(&element, &[value]).await,
            // A box that only suggests takes any text.
            FieldKind::Autocomplete => match self.select(&element, std::slice::from_ref(&value)).await {
                Err(Fault::Failed(Error { code: ErrorCode::NoSuchOption, .. })) => {
                    let mut report = self.fill_element(element, value, None).await?;
                    report.notes.push("no suggestion matched, so it was entered as plain text".to_owned());
                    Ok(report)
                }
                picked => picked,
            },
            FieldKind::Text | FieldKind::Other => self.fill_element(element, value, None).await,
        }
    }

    async fn field(&self, label: &str) -> Step<Element> {
        let is_target = label.starts_with(['@', '#', '.', '[']) || label.ends_with(']') || label.starts_with("text=");
        if let Some(target) = Target::parse(label).ok().filter(|_| is_target) {
            match self.resolve(&target, label).await {
                // "# of guests" is a label, though it starts like a selector.
                Err(Fault::Failed(Error { code: ErrorCode::InvalidSelector, .. })) => {}
                element => return element,
            }
        }
        if label.trim().is_empty() {
            return Err(Fault::new(ErrorCode::InvalidParams, "a field's label is empty"));
        }
        let query = Target::Query(Find { by: FindBy::Label, query: label.to_owned() });
        self.resolve(&query, &format!("the label {label:?}")).await
    }
}
