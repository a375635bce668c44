//! Holds a popup's first request to its session's scope. It is made before anyone can attach to the popup,
//! so only the whole browser's interception sees it, and that is on only while some session needs it.

use std::collections::HashMap;
use std::sync::Arc;

use serde_json::Value;

use super::targets::HostId;
use crate::TabId;
use crate::cdp::events::{RequestPaused, continue_request};
use crate::scope::{Fence, Layer, interception};

pub type Command = (&'static str, Value);

#[derive(Default)]
pub struct PopupGuard {
    fences: HashMap<HostId, Arc<Fence>>,
    /// Popups that do not yet intercept their own frames' requests, each with the answers that wait for that.
    unattached: HashMap<TabId, Vec<Command>>,
}

impl PopupGuard {
    /// The command to send, if the browser's interception has to start or end.
    pub fn set_fence(&mut self, host: HostId, fence: Option<Arc<Fence>>) -> Option<Command> {
        let was_on = !self.fences.is_empty();
        match fence {
            Some(fence) => self.fences.insert(host, fence),
            None => self.fences.remove(&host),
        };
        (was_on == self.fences.is_empty()).then(|| interception(!was_on))
    }

    pub fn popup_opened(&mut self, host: HostId, tab: &TabId) {
        if self.fences.contains_key(&host) {
            self.unattached.insert(tab.clone(), Vec::new());
        }
    }

    /// The popup intercepts its own requests now, or has closed. Returns the answers that waited.
    pub fn release(&mut self, tab: &TabId) -> Vec<Command> {
        self.unattached.remove(tab).unwrap_or_default()
    }

    /// The fence that cannot answer this request until its name is resolved.
    pub(super) fn undecided(&self, owner: Option<HostId>, paused: &RequestPaused) -> Option<Arc<Fence>> {
        let fence = self.fences.get(&owner?)?;
        fence.name_to_resolve(Layer::Page, &paused.request.url).map(|_| Arc::clone(fence))
    }

    /// `owner` is the session whose tab has the request's frame as its top one.
    pub(super) fn answer(&mut self, owner: Option<HostId>, tab: &TabId, paused: &RequestPaused) -> Option<Command> {
        let Some(fence) = owner.and_then(|owner| self.fences.get(&owner)) else {
            return Some(continue_request(&paused.request_id));
        };
        let answer = fence.answer(tab, Layer::Page, paused);
        match self.unattached.get_mut(tab) {
            Some(waiting) if answer.0 == "Fetch.continueRequest" => waiting.push(answer),
            _ => return Some(answer),
        }
        None
    }
}
