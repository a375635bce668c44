//! "Leave site?" in the user's browser. The browser's own dialog would come to the front and take the user's keys, so our
//! script asks the page, and the engine shows the question as if the browser had.

use std::sync::Arc;
use std::time::Duration;

use serde_json::json;
use tabhand_protocol::inpage::AsksToStay;
use tabhand_protocol::tools::page::Dialog;
use tokio::time::timeout;

use super::state::TabState;
use super::{Frame, Tab};
use crate::Presence;
use crate::act::Command;
use crate::fault::{EngineResult, Fault};

/// A page that is stuck must not be impossible to leave.
const ANSWERS_WITHIN: Duration = Duration::from_secs(2);

/// A navigation that waits for the answer.
pub(super) struct HeldLeave {
    /// Tells our script that the page may be left.
    pub consent: Command,
    /// Absent where the script starts the navigation itself.
    pub navigation: Option<Command>,
}

impl TabState {
    pub(super) fn hold_leave(&mut self, held: HeldLeave) -> Dialog {
        self.held_leave = Some(held);
        self.dialog.insert(Dialog { kind: "beforeunload".to_owned(), message: String::new() }).clone()
    }

    /// Closes the question, if it is ours.
    pub(super) fn take_held_leave(&mut self) -> Option<HeldLeave> {
        let held = self.held_leave.take()?;
        self.dialog = None;
        Some(held)
    }

    /// Nobody but the agent can see our question, so the page stays.
    pub fn withdraw_own_question(&mut self) {
        self.take_held_leave();
    }
}

impl Tab {
    /// Fails with the question if the page objects to `navigation`, which then waits for the answer.
    pub async fn ask_before_leaving(self: &Arc<Self>, question: AsksToStay, navigation: &Command) -> EngineResult<()> {
        let world = {
            let state = self.state();
            state.worlds.get(&state.main_frame).cloned()
        };
        let Some(world) = world else { return Ok(()) };
        if self.state().presence != Presence::BesideUser {
            return Ok(());
        }
        let consent = json!({"expression": "tabhand.letLeave()", "uniqueContextId": world.unique_context});
        let frame = Frame { tab: Arc::clone(self), world };
        if !matches!(timeout(ANSWERS_WITHIN, frame.call(&question)).await, Ok(Ok(true))) {
            return Ok(());
        }
        let held = HeldLeave { consent: ("Runtime.evaluate", consent), navigation: Some(navigation.clone()) };
        Err(Fault::Dialog(self.state().hold_leave(held)))
    }

    pub(super) async fn leave(
        &self,
        HeldLeave { consent: (method, params), navigation }: HeldLeave,
    ) -> EngineResult<()> {
        // The script's own navigation may take the answer with it.
        crate::fault::past_dialog(self.cdp.send(None, method, params).await.map_err(Fault::from))?;
        if let Some((method, params)) = navigation {
            self.post(method, params);
        }
        Ok(())
    }
}
