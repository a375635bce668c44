//! What a call did to the page that it began on, by which a conversation judges its checks.

use tabhand_protocol::chat::Impact;
use tabhand_protocol::tools::ToolOutput;
use tabhand_protocol::tools::page::PageCall;
use tabhand_protocol::{Effect, Result};

use super::Session;
use crate::CallContext;
use crate::baseline::Look;
use crate::call::Call;

/// How things stood when a call began that may change its page.
pub(super) struct Start {
    url: String,
    writes: u64,
    way: Way,
    look: Option<Look>,
}

#[derive(PartialEq)]
enum Way {
    Navigation,
    Reload,
    Click,
    OtherInput,
}

impl Call<'_> {
    pub(super) async fn start(&self, call: &PageCall) -> Option<Start> {
        if call.effect() != Effect::BrowserMutation {
            return None;
        }
        let baselines = self.context.baselines.as_ref()?;
        let way = match call {
            PageCall::Open(_) | PageCall::Back(_) | PageCall::Forward(_) => Way::Navigation,
            PageCall::Reload(_) => Way::Reload,
            PageCall::Click(_) => Way::Click,
            _ => Way::OtherInput,
        };
        let url = self.tab.state().url.clone();
        let leaves = matches!(way, Way::Navigation | Way::Reload);
        let can_look = !matches!(url.as_str(), "" | "about:blank") && self.tab.state().interruption(None).is_none();
        let look = if can_look && baselines.wants_look(&url, leaves) { self.look().await } else { None };
        self.context.set_impact(Some(if leaves { Impact::Left } else { Impact::Changed }));
        Some(Start { url, writes: self.session.shared.loads.writes.count(), way, look })
    }
}

impl Session {
    pub(super) fn note_impact(&self, start: Start, result: &Result<ToolOutput>, context: &CallContext) {
        let url = self.attached_now().map(|tab| tab.state().url.clone()).unwrap_or_default();
        let moved = url.trim_end_matches('#') != start.url.trim_end_matches('#');
        let wrote = self.shared.loads.writes.count() != start.writes;
        let pressed_a_link = matches!(result, Ok(ToolOutput::Action(report))
            if report.receipt.target.as_ref().is_some_and(|target| target.role == "link"));
        let impact = match start.way {
            Way::Navigation if moved => Some(Impact::Left),
            Way::Navigation | Way::Reload => Some(Impact::Reloaded),
            Way::Click if pressed_a_link && moved && !wrote => Some(Impact::Left),
            _ if context.input_sent() => Some(Impact::Changed),
            _ if result.is_err() => Some(Impact::Tried),
            // It found the state that it was to set.
            _ => None,
        };
        context.set_impact(impact);
        if let Some(baselines) = &context.baselines {
            baselines.note(start.look, impact, &start.url, &url);
        }
    }
}
