//! Checkboxes, radios and switches.

use tabhand_protocol::ErrorCode;
use tabhand_protocol::inpage::{FieldKind, NodeState};
use tabhand_protocol::tools::page::{ActionReport, Did, Receipt};

use super::report::{failure, receipt};
use crate::call::Call;
use crate::fault::{Fault, Step};
use crate::tab::Element;

impl Call<'_> {
    pub async fn set_checked(&self, element: &Element, wanted: bool) -> Step<ActionReport> {
        let NodeState { target, kind, checked, mixed, .. } = element.state().await?;
        let (did, word) = if wanted { (Did::Checked, "checked") } else { (Did::Unchecked, "unchecked") };
        let Some(checked) = checked else {
            return Err(Fault::new(ErrorCode::NotActionable, format!("{target} is not a checkbox, radio or switch")));
        };
        if checked && !wanted && kind == FieldKind::Radio {
            return Err(Fault::new(
                ErrorCode::NotActionable,
                format!("{target} is unchecked only by checking another"),
            ));
        }
        let mut action = self.begin(Some(&element.frame)).await?;
        action.described = Some(element.clone());
        if checked == wanted && !mixed {
            return self
                .finish(action, Receipt { did: Some(did), ..receipt(&format!("already {word}:"), target) })
                .await;
        }
        self.click_on(element).await?;
        self.settle(&mut action).await?;
        let mut state = element.state_afterwards(&action).await?;
        // One click takes a mixed box to either state, as the page likes.
        if mixed && state.as_ref().is_some_and(|state| !state.mixed && state.checked != Some(wanted)) {
            self.click_on(element).await?;
            self.settle(&mut action).await?;
            state = element.state_afterwards(&action).await?;
        }
        match state.map(|state| !state.mixed && state.checked == Some(wanted)) {
            Some(true) => self.finish(action, Receipt { did: Some(did), ..receipt(word, target) }).await,
            Some(false) => {
                let message = format!("{target} was clicked, but did not become {word}");
                Err(failure(ErrorCode::ValueRejected, &message, self.finish(action, receipt("clicked", target)).await?))
            }
            None => {
                let receipt = element.unverified(&action, receipt("clicked", target));
                self.finish(action, receipt).await
            }
        }
    }
}
