//! Listens to one tab for a recording: its recorders' reports, and what the user does in the browser around the page.

use std::sync::Arc;

use futures::FutureExt;
use futures::future::BoxFuture;
use parking_lot::Mutex;
use serde_json::{Value, json};
use tabhand_protocol::replay::TraceStep;

use super::action_log::{ActionLog, Place};
use crate::cdp::answers::AddedScript;
use crate::cdp::events::{DialogClosed, Disposition, Event, StartedNavigating};
use crate::cdp::{Unreadable, read_answer};
use crate::secrets::asks_for_secret;
use crate::tab::WORLD_NAME;
use crate::{Cdp, CdpError, TabId};

/// It exists only in our isolated world, so a page cannot report steps of its own.
const BINDING: &str = "tabhandReport";

type Answer = BoxFuture<'static, Result<Value, CdpError>>;

/// Dropping it takes the recorder out of the tab's future documents.
pub(crate) struct RecordingListener {
    tab: TabId,
    is_popup: bool,
    cdp: Arc<dyn Cdp>,
    action_log: Arc<Mutex<ActionLog>>,
    /// The answer that names the recorder's script, for each session.
    scripts: Vec<(Option<String>, Answer)>,
    loads: u64,
    /// Since the last document: the address that the page asked for, and the load that began.
    requested: Option<String>,
    started: Option<StartedNavigating>,
    dialog: String,
    asks_for_secret: bool,
}

impl RecordingListener {
    pub fn new(tab: TabId, is_popup: bool, cdp: Arc<dyn Cdp>, action_log: Arc<Mutex<ActionLog>>) -> Self {
        let (scripts, loads, requested, started, dialog, asks_for_secret) = Default::default();
        Self { tab, is_popup, cdp, action_log, scripts, loads, requested, started, dialog, asks_for_secret }
    }

    /// Counts the documents that have finished loading.
    pub fn loads(&self) -> u64 {
        self.loads
    }

    pub fn listen_in(&mut self, child: Option<&str>) {
        drop(self.cdp.send(child, "Runtime.addBinding", json!({"name": BINDING, "executionContextName": WORLD_NAME})));
        let script =
            json!({"source": tabhand_assets::recorder_script(), "worldName": WORLD_NAME, "runImmediately": true});
        let added = self.cdp.send(child, "Page.addScriptToEvaluateOnNewDocument", script);
        self.scripts.push((child.map(str::to_owned), added));
    }

    /// `url` is that of the tab's page before this event.
    pub fn hear(&mut self, child: Option<&str>, event: &Event, main_frame: &str, url: &str) {
        let step = match event {
            Event::BindingCalled(call) if call.name == BINDING => {
                match serde_json::from_str(&call.payload).map_err(Unreadable::from) {
                    Ok(action) => self.action_log.lock().report(self.place(url), action),
                    Err(cause) => tracing::warn!(%cause, "the recorder's report cannot be read"),
                }
                None
            }
            Event::FrameRequestedNavigation(requested)
                if requested.frame_id == main_frame && requested.disposition == Disposition::CurrentTab =>
            {
                self.requested = Some(requested.url.clone());
                None
            }
            Event::FrameStartedNavigating(started) if started.frame_id == main_frame => {
                self.started = Some(started.clone());
                None
            }
            Event::FrameNavigated(navigated) if child.is_none() && navigated.frame.parent_id.is_none() => {
                self.navigation()
            }
            Event::FrameStoppedLoading(_) => {
                self.loads += 1;
                None
            }
            Event::DialogOpening(dialog) => {
                self.dialog.clone_from(&dialog.kind);
                self.asks_for_secret = asks_for_secret(&dialog.message);
                None
            }
            Event::DialogClosed(closed) => self.answer(closed),
            _ => None,
        };
        if let Some(step) = step {
            let sensitive = self.asks_for_secret && matches!(step, TraceStep::Dialog { .. });
            self.action_log.lock().browser_step(self.place(url), step, sensitive);
        }
    }

    fn place<'a>(&'a self, url: &'a str) -> Place<'a> {
        Place { tab: &self.tab, is_popup: self.is_popup, url }
    }

    /// What the page asked for follows from a step. The rest came from the address bar or the browser's buttons.
    fn navigation(&mut self) -> Option<TraceStep> {
        let requested = self.requested.take();
        let started = self.started.take()?;
        if requested.is_some_and(|requested| requested == started.url || started.is_reload()) {
            return None;
        }
        Some(if started.is_reload() { TraceStep::Reload {} } else { TraceStep::Open { url: started.url } })
    }

    fn answer(&self, closed: &DialogClosed) -> Option<TraceStep> {
        let accept = closed.accepted;
        let typed = (accept && self.dialog == "prompt").then(|| closed.user_input.clone());
        // Leaving by the address bar is an `open` step, which is not there yet.
        (self.dialog != "beforeunload" || self.requested.is_some()).then_some(TraceStep::Dialog { accept, text: typed })
    }
}

impl Drop for RecordingListener {
    fn drop(&mut self) {
        for (child, added) in self.scripts.drain(..) {
            let cdp = Arc::clone(&self.cdp);
            drop(cdp.send(child.as_deref(), "Runtime.removeBinding", json!({"name": BINDING})));
            let remove = added.map(move |script| {
                let AddedScript { identifier } = script.and_then(read_answer).ok()?;
                let script = json!({"identifier": identifier});
                Some(cdp.send(child.as_deref(), "Page.removeScriptToEvaluateOnNewDocument", script))
            });
            if let Ok(runtime) = tokio::runtime::Handle::try_current() {
                runtime.spawn(remove.map(drop));
            }
        }
    }
}
