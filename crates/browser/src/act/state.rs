//! What a control is and holds, before an action and after it.

use tabhand_protocol::inpage::{Inspect, NodeState, ScriptCall};
use tabhand_protocol::tools::page::Receipt;

use super::reach::Judgement;
use super::report::Action;
use crate::fault::{EngineResult, past_dialog};
use crate::tab::{Element, Frame};

impl Frame {
    /// `None` when the action took the element or its page away, or the page waits behind a dialog.
    pub(super) async fn call_afterwards<C: ScriptCall>(
        &self,
        call: &C,
        action: &Action,
    ) -> EngineResult<Option<C::Output>> {
        if action.aftermath.in_transit || !self.is_alive() {
            return Ok(None);
        }
        let answer = async {
            self.refresh_from_tree().await?;
            self.call(call).await
        };
        match answer.await {
            Err(fault) if fault.is_outdated() => Ok(None),
            answer => past_dialog(answer),
        }
    }

    /// For when [`Self::call_afterwards`] has no answer. A new page or a dialog is an effect that the report shows.
    pub(super) fn judge_unanswered(&self, action: &Action, receipt: Receipt) -> Judgement {
        let same_page = !action.aftermath.in_transit && self.is_alive() && self.tab.state().dialog.is_none();
        if same_page { Judgement::Unread(receipt) } else { Judgement::Reached(receipt, None) }
    }
}

impl Element {
    pub async fn state(&self) -> EngineResult<NodeState> {
        self.frame.refresh_from_tree().await?;
        self.frame.call(&Inspect { node: self.node, as_is: false }).await
    }

    /// Its state, whatever it means by now, or that of the element which was drawn in its place.
    pub async fn state_as_is(&self) -> EngineResult<NodeState> {
        self.frame.refresh_from_tree().await?;
        self.frame.call(&Inspect { node: self.node, as_is: true }).await
    }

    pub(super) async fn state_afterwards(&self, action: &Action) -> EngineResult<Option<NodeState>> {
        self.frame.call_afterwards(&Inspect { node: self.node, as_is: true }, action).await
    }
}
