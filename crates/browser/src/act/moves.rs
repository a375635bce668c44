//! Makes the moves of a plan, such as closing a list. The page's script chooses each from what the last one did.

use tabhand_protocol::inpage::{FirstMove, Move, NextMove, Plan};
use tabhand_protocol::tools::page::Button;

use super::keys::Key;
use super::pointer::Pointer;
use super::report::Action;
use crate::call::Call;
use crate::fault::{EngineResult, past_dialog};
use crate::tab::{Element, Frame};

impl Call<'_> {
    /// The page has settled after each move. A dialog or a new page ends the plan. True if it made any move.
    pub(super) async fn follow(&self, plan: Plan, frame: &Frame, action: &mut Action) -> EngineResult<bool> {
        let mut next = frame.call_afterwards(&FirstMove { plan }, action).await?.flatten();
        let moved = next.is_some();
        while let Some(step) = next {
            past_dialog(self.make(step, frame).await)?;
            self.settle(action).await?;
            next = frame.call_afterwards(&NextMove {}, action).await?.flatten();
        }
        Ok(moved)
    }

    async fn make(&self, step: Move, frame: &Frame) -> EngineResult<()> {
        match step {
            Move::Click { node } => self.click_on(&Element { frame: frame.clone(), node }).await.map(drop),
            Move::ClickAt { point } => {
                let at = Pointer::at(frame.to_viewport(point, true).await?);
                *self.tab.pointer.lock() = at;
                self.send_input(at.clicks(Button::Left, 1)).await
            }
            Move::Press { chord } => self.send_input(self.key(&chord).await?.chord()).await,
            Move::Type { text } => self.type_keys(frame, &text).await,
            Move::Insert { text } => self.deliver_keys(frame, Key::insertion(&text)).await,
            Move::Wait => Ok(()),
        }
    }
}
