//! Sets one field by its label, in whatever way its kind needs.

use std::path::PathBuf;

use futures::future::join_all;
use tabhand_protocol::inpage::{FieldKind, Find, FindBy, NodeState, Plan};
use tabhand_protocol::tools::page::{ActionReport, SetField, TargetInfo};
use tabhand_protocol::{Error, ErrorCode};

use super::pick::Commas;
use super::readback::is_iso_date_or_range;
use crate::call::Call;
use crate::fault::{EngineResult, Fault};
use crate::tab::Element;
use crate::target::{Target, is_written_as_target};

impl Call<'_> {
    pub async fn set_field(&self, SetField { label, value }: SetField) -> EngineResult<ActionReport> {
        let element = self.field(&label).await?;
        let mut report = self.set_by_kind(element.clone(), value).await?;
        if report.dialog.is_none() && report.status.is_none() && report.busy.is_none() {
            report.reset_fields = self.check_earlier_fields(element).await;
        }
        Ok(report)
    }

    /// One field often resets another, as a country does a city. Also remembers `latest` for the next.
    async fn check_earlier_fields(&self, latest: Element) -> Vec<TargetInfo> {
        let mut earlier = std::mem::take(&mut self.session.state().set_fields);
        earlier.retain(|(field, _)| {
            (field.frame.world.document, field.node) != (latest.frame.world.document, latest.node)
        });
        let now = join_all(earlier.iter().map(|(field, _)| field).chain([&latest]).map(Element::state_as_is)).await;
        let fields = earlier.into_iter().map(|(field, state)| (field, Some(state))).chain([(latest, None)]);
        let (mut reset, mut kept) = (Vec::new(), Vec::new());
        for ((field, before), now) in fields.zip(now) {
            match (before, now) {
                (Some(before), Ok(now)) if was_reset(&before, &now) => reset.push(before.target),
                (_, Ok(now)) => kept.push((field, now)),
                (_, Err(_)) => {}
            }
        }
        self.session.state().set_fields = kept;
        reset
    }

    async fn set_by_kind(&self, element: Element, value: String) -> EngineResult<ActionReport> {
        let state = element.state().await?;
        match state.kind {
            _ if !self.context.secrets.is_empty() => self.enter_secret(element, &value, false).await,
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
            FieldKind::Choice if is_iso_date_or_range(&value) => {
                // A read-only box may open a list of dates, or a calendar.
                match self.select_in(&element, state, std::slice::from_ref(&value), Commas::MayPartLabels).await {
                    Err(unlisted @ Fault::Failed(Error { code: ErrorCode::NoSuchOption, .. })) => {
                        match self.fill_element(element, value, None, Plan::Leave).await {
                            Err(Fault::Failed(Error { code: ErrorCode::NotActionable, .. })) => Err(unlisted),
                            filled => filled,
                        }
                    }
                    picked => picked,
                }
            }
            FieldKind::NativeSelect | FieldKind::Choice => {
                self.select_in(&element, state, &[value], Commas::MayPartLabels).await
            }
            FieldKind::Autocomplete => {
                match self.select_in(&element, state, std::slice::from_ref(&value), Commas::MayPartLabels).await {
                    // A box that only suggests takes any text. One that does not drops it when it is left.
                    Err(Fault::Failed(Error { code: ErrorCode::NoSuchOption, .. })) => {
                        let mut report = self.fill_element(element, value, None, Plan::LeaveAlways).await?;
                        report.notes.push("no suggestion matched, so it was entered as plain text".to_owned());
                        Ok(report)
                    }
                    picked => picked,
                }
            }
            FieldKind::Text | FieldKind::Other => self.fill_element(element, value, None, Plan::Leave).await,
        }
    }

    async fn field(&self, label: &str) -> EngineResult<Element> {
        if is_written_as_target(label) {
            match self.element(label).await {
                // "[not shown] Note" is a label, though it starts like a selector.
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

fn was_reset(before: &NodeState, now: &NodeState) -> bool {
    (&before.value, before.checked) != (&now.value, now.checked)
}
