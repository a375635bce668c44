//! Records what the user does in a session's tabs. The recorder is in their pages only while that lasts.

mod ear;
mod step;
mod tape;

use std::collections::HashMap;
use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use futures::future::join_all;
use parking_lot::Mutex;
use serde_json::json;
use tabhand_protocol::Result;
use tokio::time::{Instant, timeout, timeout_at};

pub(crate) use self::ear::Ear;
pub use self::step::{FirstUse, RecordedStep, Route};
pub use self::tape::Recorded;
pub(crate) use self::tape::Tape;
use crate::fault::{Fault, Step};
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
        let tape = Arc::new(Mutex::new(Tape::default()));
        let url = tab.state().url.clone();
        tape.lock().begin(&tab.id, &url);
        let first_text = shown_text(&tab).await;
        tape.lock().first_text = first_text;
        *self.shared.recording.lock() = Some(tape);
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
                let loads = tab.state().ear.as_ref().map_or(0, Ear::loads);
                if seen.insert(id, loads) != Some(loads) {
                    drop(tokio::spawn(timeout(PATIENCE, open_closed_roots(Arc::clone(&tab)))));
                }
                if reminds {
                    drop(tell_recorders(&tab, "remind()"));
                }
            }
            let (tabs, before) = (self.tabs(), self.loads());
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
        let tape = self.shared.recording.lock().clone();
        tape.map(|tape| {
            tape.lock().recorded(&|text| {
                *text = self.masked(std::mem::take(text));
                hide(text);
            })
        })
        .unwrap_or_default()
    }

    pub async fn stop_recording(&self, hide: fn(&mut String)) -> Recorded {
        let tabs = self.attached_tabs();
        join_all(tabs.iter().map(|tab| tell_recorders(tab, "stop()"))).await;
        let tape = self.shared.recording.lock().clone().unwrap_or_default();
        let used = tape.lock().tabs_by_last_use();
        if let Some(tab) = used.iter().find_map(|id| tabs.iter().find(|tab| tab.id == *id)) {
            let shown = shown_text(tab).await;
            let url = tab.state().url.clone();
            tape.lock().end(&tab.id, url, shown);
        }
        let recorded = self.recorded(hide);
        self.shared.recording.lock().take();
        tabs.iter().for_each(|tab| drop(tab.state().ear.take()));
        recorded
    }

    fn listen_to(&self, tab: &Tab) {
        let Some(tape) = self.shared.recording.lock().clone() else { return };
        tape.lock().join(&tab.id);
        let is_popup = self.state().slot(&tab.id).is_some_and(|slot| slot.opener.is_some());
        let mut state = tab.state();
        if state.ear.is_none() {
            let mut ear = Ear::new(tab.id.clone(), is_popup, Arc::clone(&tab.cdp), tape);
            ear.listen_in(None);
            state.children.values().for_each(|child| ear.listen_in(Some(child)));
            state.ear = Some(ear);
        }
    }

    fn attached_tabs(&self) -> Vec<Arc<Tab>> {
        self.state().slots.iter().filter_map(|slot| slot.tab.clone()).collect()
    }

    fn loads(&self) -> Vec<Option<u64>> {
        self.attached_tabs().iter().map(|tab| tab.state().ear.as_ref().map(Ear::loads)).collect()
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
async fn open_closed_roots(tab: Arc<Tab>) -> Step<PageView> {
    PageView::take(Frame::main(&tab).await?, tabhand_protocol::inpage::View { near: true, ..Default::default() }).await
}

/// Without what fields hold, which a check must not take for a result.
async fn shown_text(tab: &Arc<Tab>) -> String {
    let read = async { Frame::main(tab).await?.evaluate_string("document.body.innerText.slice(0, 1e5)").await };
    timeout(PATIENCE, read).await.ok().and_then(Step::ok).unwrap_or_default()
}
