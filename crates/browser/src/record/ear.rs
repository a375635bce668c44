//! Hears one tab: its recorders' reports, and what the user does in the browser around the page.

use std::sync::Arc;

use futures::FutureExt;
use futures::future::BoxFuture;
use parking_lot::Mutex;
use serde_json::{Value, json};
use tabhand_protocol::replay::TraceStep;

use super::tape::{Place, Tape};
use crate::secrets::asks_for_secret;
use crate::tab::{WORLD_NAME, text};
use crate::{Cdp, CdpError, CdpEvent, TabId};

/// It exists only in our isolated world, so a page cannot report steps of its own.
const BINDING: &str = "tabhandReport";

type Answer = BoxFuture<'static, Result<Value, CdpError>>;

/// Dropping it takes the recorder out of the tab's future documents.
pub(crate) struct Ear {
    tab: TabId,
    is_popup: bool,
    cdp: Arc<dyn Cdp>,
    tape: Arc<Mutex<Tape>>,
    /// The answer that names the recorder's script, for each session.
    scripts: Vec<(Option<String>, Answer)>,
    loads: u64,
    /// Since the last document: the address that the page asked for, and the one that began to load, with its cause.
    requested: Option<String>,
    started: Option<(String, String)>,
    dialog: String,
    asks_for_secret: bool,
}

impl Ear {
    pub fn new(tab: TabId, is_popup: bool, cdp: Arc<dyn Cdp>, tape: Arc<Mutex<Tape>>) -> Self {
        let (scripts, loads, requested, started, dialog, asks_for_secret) = Default::default();
        Self { tab, is_popup, cdp, tape, scripts, loads, requested, started, dialog, asks_for_secret }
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
    pub fn hear(&mut self, CdpEvent { child, method, params }: &CdpEvent, main_frame: &str, url: &str) {
        let of_the_page = params["frameId"] == main_frame;
        let step = match method.as_str() {
            "Runtime.bindingCalled" if params["name"] == BINDING => {
                match serde_json::from_str(text(&params["payload"])) {
                    Ok(action) => self.tape.lock().report(self.place(url), action),
                    Err(cause) => tracing::warn!(%cause, "the recorder's report cannot be read"),
                }
                None
            }
            "Page.frameRequestedNavigation" if of_the_page && params["disposition"] == "currentTab" => {
                self.requested = Some(text(&params["url"]).to_owned());
                None
            }
            "Page.frameStartedNavigating" if of_the_page => {
                self.started = Some((text(&params["url"]).to_owned(), text(&params["navigationType"]).to_owned()));
                None
            }
            "Page.frameNavigated" if child.is_none() && params["frame"]["parentId"].is_null() => self.navigation(),
            "Page.frameStoppedLoading" => {
                self.loads += 1;
                None
            }
            "Page.javascriptDialogOpening" => {
                text(&params["type"]).clone_into(&mut self.dialog);
                self.asks_for_secret = asks_for_secret(text(&params["message"]));
                None
            }
            "Page.javascriptDialogClosed" => self.answer(params),
            _ => None,
        };
        if let Some(step) = step {
            let sensitive = self.asks_for_secret && matches!(step, TraceStep::Dialog { .. });
            self.tape.lock().browser_step(self.place(url), step, sensitive);
        }
    }

    fn place<'a>(&'a self, url: &'a str) -> Place<'a> {
        Place { tab: &self.tab, is_popup: self.is_popup, url }
    }

    /// What the page asked for follows from a step. The rest came from the address bar or the browser's buttons.
    fn navigation(&mut self) -> Option<TraceStep> {
        let (requested, (url, cause)) = (self.requested.take(), self.started.take()?);
        if requested.as_ref() == Some(&url) || (requested.is_some() && cause.starts_with("reload")) {
            return None;
        }
        Some(if cause.starts_with("reload") { TraceStep::Reload {} } else { TraceStep::Open { url } })
    }

    fn answer(&self, closed: &Value) -> Option<TraceStep> {
        let accept = closed["result"] == true;
        let typed = (accept && self.dialog == "prompt").then(|| text(&closed["userInput"]).to_owned());
        // Leaving by the address bar is an `open` step, which is not there yet.
        (self.dialog != "beforeunload" || self.requested.is_some()).then_some(TraceStep::Dialog { accept, text: typed })
    }
}

impl Drop for Ear {
    fn drop(&mut self) {
        for (child, added) in self.scripts.drain(..) {
            let cdp = Arc::clone(&self.cdp);
            drop(cdp.send(child.as_deref(), "Runtime.removeBinding", json!({"name": BINDING})));
            let remove = added.map(move |script| {
                let script = json!({"identifier": script.ok()?["identifier"]});
                Some(cdp.send(child.as_deref(), "Page.removeScriptToEvaluateOnNewDocument", script))
            });
            if let Ok(runtime) = tokio::runtime::Handle::try_current() {
                runtime.spawn(remove.map(drop));
            }
        }
    }
}
