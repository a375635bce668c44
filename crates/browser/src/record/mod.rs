//! Records what the user does in a session's tabs. The recorder is in their pages only while that lasts.

mod action_log;
mod listener;
mod step;

use std::collections::HashMap;
use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use futures::future::join_all;
use parking_lot::Mutex;
use serde_json::json;
use tabhand_protocol::Result;
use tokio::time::{Instant, timeout, timeout_at};

pub(crate) use self::action_log::ActionLog;
pub use self::action_log::Recorded;
pub(crate) use self::listener::RecordingListener;
pub use self::step::{FirstUse, RecordedStep, Route};
use crate::fault::{EngineResult, Fault};
use crate::tab::{Frame, Tab};
use crate::view::PageView;
use crate::{Session, TabId};

/// The recorder shows its sign for as long as it hears from us, so that a crash leaves none behind.
const REMINDER: Duration = Duration::from_secs(2);
/// A page behind a dialog or in a loop must not keep a recording from starting or ending.
const PATIENCE: Duration = Duration::from_secs(5);

impl Session {
    /// Starts in the current tab. [`Self::keep_recording`] must run until [`Self::stop_recording`].
    pub async fn start_recording(&self) -> Result<()> {
        let tab = self.tab().await.map_err(Fault::into_error)?;
        let action_log = Arc::new(Mutex::new(ActionLog::default()));
        let url = tab.state().url.clone();
        action_log.lock().begin(&tab.id, &url);
        let first_text = shown_text(&tab).await;
        action_log.lock().first_text = first_text;
        *self.shared.recording.lock() = Some(action_log);
        self.listen_to(&tab);
        tell_recorders(&tab, "remind()").await;
        Ok(())
    }

    /// Follows the session into new tabs and documents.
    pub async fn keep_recording(&self) -> Infallible {
        let mut seen: HashMap<TabId, u64> = HashMap::new();
        let mut remind_at = Instant::now();
        loop {
            let reminds = Instant::now() >= remind_at;
            if reminds {
                remind_at = Instant::now() + REMINDER;
            }
            for id in self.tabs() {
                let Ok(Ok(tab)) = timeout(PATIENCE, self.attached(&id)).await else { continue };
                self.listen_to(&tab);
                let loads = tab.state().listener.as_ref().map_or(0, RecordingListener::loads);
                if seen.insert(id, loads) != Some(loads) {
                    drop(tokio::spawn(timeout(PATIENCE, open_closed_roots(Arc::clone(&tab)))));
                }
                if reminds {
                    drop(tell_recorders(&tab, "remind()"));
                }
            }
            let tabs = self.tabs();
            let before = self.loads();
            let news = self.until(|| (self.tabs() != tabs || self.loads() != before).then_some(()));
            // A tab that came while others were being attached is not left waiting.
            let missed = tabs.iter().any(|id| !seen.contains_key(id));
            timeout_at(if missed { Instant::now() + REMINDER / 20 } else { remind_at }, news).await.ok();
        }
    }

    /// What has been recorded so far. `hide` masks what the caller knows to be secret.
    pub fn recorded(&self, hide: fn(&mut String)) -> Recorded {
        // Reading a tab's state takes in the events that have arrived.
        self.loads();
        let action_log = self.shared.recording.lock().clone();
        action_log
            .map(|action_log| {
                action_log.lock().recorded(&|text| {
                    *text = self.masked(std::mem::take(text));
                    hide(text);
                })
            })
            .unwrap_or_default()
    }

    pub async fn stop_recording(&self, hide: fn(&mut String)) -> Recorded {
        let tabs = self.attached_tabs();
        join_all(tabs.iter().map(|tab| tell_recorders(tab, "stop()"))).await;
        let action_log = self.shared.recording.lock().clone().unwrap_or_default();
        let used = action_log.lock().tabs_by_last_use();
        if let Some(tab) = used.iter().find_map(|id| tabs.iter().find(|tab| tab.id == *id)) {
            let shown = shown_text(tab).await;
            let url = tab.state().url.clone();
            action_log.lock().end(&tab.id, url, shown);
        }
        let recorded = self.recorded(hide);
        self.shared.recording.lock().take();
        tabs.iter().for_each(|tab| drop(tab.state().listener.take()));
        recorded
    }

    fn listen_to(&self, tab: &Tab) {
        let Some(action_log) = self.shared.recording.lock().clone() else { return };
        action_log.lock().join(&tab.id);
        let is_popup = self.state().slot(&tab.id).is_some_and(|slot| slot.opener.is_some());
        let mut state = tab.state();
        if state.listener.is_none() {
            let mut listener = RecordingListener::new(tab.id.clone(), is_popup, Arc::clone(&tab.cdp), action_log);
            listener.listen_in(None);
            state.children.values().for_each(|child| listener.listen_in(Some(child)));
            state.listener = Some(listener);
        }
    }

    fn loads(&self) -> Vec<Option<u64>> {
        self.attached_tabs().iter().map(|tab| tab.state().listener.as_ref().map(RecordingListener::loads)).collect()
    }
}

/// Sent at once. When the answers are in, so is all that the recorders reported before.
fn tell_recorders(tab: &Arc<Tab>, call: &str) -> impl Future<Output = ()> + use<> {
    let contexts = tab.state().our_contexts();
    let expression = format!("globalThis.tabhandRecorder?.{call}");
    let tell = |(child, context): (Option<String>, String)| {
        tab.send_to(child.as_deref(), "Runtime.evaluate", json!({"expression": expression, "uniqueContextId": context}))
    };
    let mut answers: Vec<_> = contexts.into_iter().map(tell).collect();
    answers.push(tab.send_to(None, "Runtime.evaluate", json!({"expression": "0"})));
    async { drop(timeout(PATIENCE, join_all(answers)).await) }
}

/// A view opens them, and the recorder then sees which element inside one was used.
async fn open_closed_roots(tab: Arc<Tab>) -> EngineResult<PageView> {
    PageView::take(Frame::main(&tab).await?, tabhand_protocol::inpage::View { near: true, ..Default::default() }).await
}

/// Without what fields hold, which a check must not take for a result.
async fn shown_text(tab: &Arc<Tab>) -> String {
    let read = async { Frame::main(tab).await?.evaluate_string("document.body.innerText.slice(0, 1e5)").await };
    timeout(PATIENCE, read).await.ok().and_then(EngineResult::ok).unwrap_or_default()
}
