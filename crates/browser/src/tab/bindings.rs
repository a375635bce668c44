//! The functions by which our script in a page speaks first. They exist only in our isolated world.

use serde_json::json;
use tabhand_protocol::tools::page::Button;

use super::Presence;
use super::leaving::HeldLeave;
use super::state::TabState;
use crate::act::Modifiers;
use crate::cdp::events::BindingCalled;

/// Input reached its target.
const ARRIVED: &str = "tabhandArrived";
/// The page has nothing left to do, also about the requests whose end it has told of so far.
const RESTED: &str = "tabhandRested";
const COPIED: &str = "tabhandCopied";
/// The page wants a popup, and waits for us to open it in the background.
const POPUP: &str = "tabhandPopup";
/// The page objects to a navigation, which our script has held up.
const LEAVING: &str = "tabhandLeaving";

pub(super) fn bindings(presence: Presence) -> &'static [&'static str] {
    match presence {
        Presence::Alone => &[ARRIVED, RESTED, COPIED],
        Presence::BesideUser => &[ARRIVED, RESTED, COPIED, POPUP, LEAVING],
        Presence::Reading => &[],
    }
}

impl TabState {
    pub(super) fn binding_called(&mut self, child: Option<&str>, call: BindingCalled) {
        match call.name.as_str() {
            ARRIVED => self.arrivals += 1,
            RESTED => self.rested_at = self.activity.mark(),
            COPIED => self.clipboard.lock().copy(&call.payload),
            POPUP => self.decide_popup(child, call),
            LEAVING => {
                let consent = json!({"expression": "tabhand.leave()", "contextId": call.execution_context_id});
                self.hold_leave(HeldLeave { consent: ("Runtime.evaluate", consent), navigation: None });
            }
            _ => {}
        }
    }

    fn decide_popup(&mut self, child: Option<&str>, call: BindingCalled) {
        let address = call.payload;
        if !self.fence.admits_popup(&self.id, &address) {
            let refusal = json!({"expression": "tabhand.dropPopup()", "contextId": call.execution_context_id});
            return drop(self.cdp.send(child, "Runtime.evaluate", refusal));
        }
        self.activity.popup = Some(address);
        // What a page opens during this event goes in the background. Which key says so depends on the system.
        let mut pointer = *self.pointer.lock();
        pointer.modifiers = Modifiers::CONTROL_AND_META;
        let (method, params) = pointer.up(Button::Left, 0);
        drop(self.cdp.send(None, method, params));
    }
}
