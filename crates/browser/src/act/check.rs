//! Checkboxes, radios and switches.

use tabhand_protocol::inpage::{FieldKind, NodeState, NoteDrawnBox, SquareDrawnBox};
use tabhand_protocol::tools::page::{ActionReport, Did, Receipt};
use tabhand_protocol::{Error, ErrorCode};

use super::reach::{Goal, Judgement};
use super::report::{Action, receipt};
use crate::call::Call;
use crate::fault::{EngineResult, Fault};
use crate::tab::Element;

struct Ticking<'a> {
    element: &'a Element,
    wanted: bool,
    /// As it was last read.
    state: NodeState,
    clicked: bool,
    /// What was clicked is a box that the page draws for a hidden checkbox.
    is_drawn: bool,
}

impl Ticking<'_> {
    fn is_reached(&self) -> bool {
        !self.state.mixed && self.state.checked == Some(self.wanted)
    }
}

impl Goal for Ticking<'_> {
    async fn act(&mut self, call: &Call<'_>, _action: &mut Action) -> EngineResult<()> {
        if !self.is_reached() {
            let node = self.state.stand_in.unwrap_or(self.element.node);
            self.is_drawn = self.element.frame.call(&NoteDrawnBox { node: self.element.node }).await?;
            call.click_on(&Element { frame: self.element.frame.clone(), node }).await?;
            self.clicked = true;
        }
        Ok(())
    }

    async fn judge(&mut self, action: &Action) -> EngineResult<Option<Judgement>> {
        let target = self.state.target.clone();
        let frame = &self.element.frame;
        let drawn_as_before = self.is_drawn && frame.call_afterwards(&SquareDrawnBox {}, action).await? == Some(false);
        let Some(now) = self.element.state_afterwards(action).await? else {
            return Ok(Some(frame.judge_unanswered(action, receipt("clicked", target))));
        };
        let was_mixed = self.state.mixed;
        self.state = NodeState { target: target.clone(), ..now };
        let (did, word) = if self.wanted { (Did::Checked, "checked") } else { (Did::Unchecked, "unchecked") };
        if self.is_reached() {
            let verb = if self.clicked { word.to_owned() } else { format!("already {word}:") };
            let receipt = Receipt { did: Some(did), ..receipt(&verb, target) };
            if drawn_as_before {
                let summary = format!("{}, but the page draws its box as before", receipt.summary);
                return Ok(Some(Judgement::Unread(Receipt { summary, ..receipt })));
            }
            return Ok(Some(Judgement::Reached(receipt, Some(self.element.clone()))));
        }
        // One click takes a mixed box to either state, as the page likes. And a page's late script may reset a box.
        let needs_another_round = !self.clicked || (was_mixed && !self.state.mixed);
        if needs_another_round {
            return Ok(None);
        }
        let message = format!("{target} was clicked, but did not become {word}, or did not stay so");
        Ok(Some(Judgement::Missed(Error::new(ErrorCode::ValueRejected, message))))
    }
}

impl Call<'_> {
    pub async fn set_checked(&self, element: &Element, wanted: bool) -> EngineResult<ActionReport> {
        let state = element.state().await?;
        let target = &state.target;
        let Some(checked) = state.checked else {
            return Err(Fault::new(ErrorCode::NotActionable, format!("{target} is not a checkbox, radio or switch")));
        };
        if checked && !wanted && state.kind == FieldKind::Radio {
            return Err(Fault::new(
                ErrorCode::NotActionable,
                format!("{target} is unchecked only by checking another"),
            ));
        }
        self.reach(&element.frame, &mut Ticking { element, wanted, state, clicked: false, is_drawn: false }).await
    }
}
