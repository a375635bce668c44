//! The functions by which our script in a page speaks first. They exist only in our isolated world.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use serde_json::json;
use tabhand_protocol::tools::page::Button;

use super::leaving::HeldLeave;
use super::state::TabState;
use super::{Frame, Presence, World};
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
        let is_caller =
            |world: &&Arc<World>| world.child.as_deref() == child && world.context == call.execution_context_id;
        match (call.name.as_str(), self.worlds.values().find(is_caller)) {
            (ARRIVED, Some(world)) => drop(world.arrivals.fetch_add(1, Ordering::Relaxed)),
            (RESTED, Some(world)) => world.rested_at.store(self.activity.mark(), Ordering::Relaxed),
            (COPIED, _) => self.clipboard.lock().copy(&call.payload),
            (POPUP, _) => self.decide_popup(child, call),
            (LEAVING, _) => {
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

// Reading a tab's state applies the events that have arrived.
impl Frame {
    pub fn arrivals(&self) -> u64 {
        let _state = self.tab.state();
        self.world.arrivals.load(Ordering::Relaxed)
    }

    pub async fn arrival_after(&self, earlier: u64) {
        self.tab.until(|_| (self.world.arrivals.load(Ordering::Relaxed) > earlier).then_some(())).await;
    }

    pub fn rested_at(&self) -> u64 {
        let _state = self.tab.state();
        self.world.rested_at.load(Ordering::Relaxed)
    }
}
