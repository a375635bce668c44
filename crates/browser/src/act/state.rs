//! What a control is and holds, before an action and after it.

use tabhand_protocol::inpage::{Inspect, NodeState};
use tabhand_protocol::tools::page::{Outcome, Receipt};

use super::report::Action;
use crate::fault::{Step, past_dialog};
use crate::tab::Element;

impl Element {
    pub async fn state(&self) -> Step<NodeState> {
        self.frame.refresh_from_tree().await?;
        self.frame.call(&Inspect { node: self.node, as_is: false }).await
    }

    /// Its state, whatever it means by now, or that of the element which was drawn in its place.
    pub async fn state_as_is(&self) -> Step<NodeState> {
        self.frame.refresh_from_tree().await?;
        self.frame.call(&Inspect { node: self.node, as_is: true }).await
    }

    /// `None` when the action took the element away, or the page waits behind a dialog.
    pub(super) async fn state_afterwards(&self, action: &Action) -> Step<Option<NodeState>> {
        if action.aftermath.in_transit {
            return Ok(None);
        }
        match self.state_as_is().await {
            Err(fault) if fault.is_outdated() => Ok(None),
            state => past_dialog(state),
        }
    }

    /// For when [`Self::state_afterwards`] has none. A new page or a dialog is an effect that the report shows.
    pub(super) fn unverified(&self, action: &Action, receipt: Receipt) -> Receipt {
        let same_page =
            !action.aftermath.in_transit && self.frame.is_alive() && self.frame.tab.state().dialog.is_none();
        if same_page { Receipt { outcome: Outcome::Arrived, ..receipt } } else { receipt }
    }
}
