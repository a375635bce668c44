//! One attached tab.

mod activity;
mod bindings;
mod emulation;
mod frame;
mod leaving;
mod load_failure;
mod loads;
mod logs;
mod page_tools;
mod screencast;
mod state;

use std::sync::Arc;

use futures::FutureExt;
use parking_lot::{MappedMutexGuard, Mutex};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

pub(crate) use self::activity::Navigation;
use self::bindings::bindings;
pub(crate) use self::emulation::Emulation;
pub(crate) use self::frame::{Element, Frame, WORLD_NAME, World};
pub(crate) use self::load_failure::LoadFailure;
pub(crate) use self::loads::{Loads, PDF};
pub(crate) use self::logs::Log;
use self::state::TabState;
use crate::act::Pointer;
use crate::cdp::answers::{Base64File, NavigationHistory};
use crate::cdp::objects::FrameTree;
use crate::cdp::read_answer;
use crate::fault::{EngineResult, Fault};
use crate::mirror::{Mirror, until};
use crate::scope::{Fence, interception_for};
use crate::session::Shared;
use crate::traffic::Traffic;
use crate::{Attachment, Cdp, Presence, TabId};

/// A script that does nothing.
pub(crate) const PING: &str = "0";

const BODIES_KEPT: usize = 20 << 20;
pub(crate) const LARGEST_BODY: usize = 4 << 20;
const LARGEST_SENT_BODY: usize = 64 << 10;

pub(crate) struct Tab {
    pub id: TabId,
    /// The size that it is held at, where no window gives it one.
    pub viewport: Option<(u32, u32)>,
    /// It is in a browser where other tabs may hide it.
    pub is_in_background: bool,
    pub shared: Arc<Shared>,
    /// Where the mouse was left, for raw mouse commands that name no point.
    pub pointer: Arc<Mutex<Pointer>>,
    pub cdp: Arc<dyn Cdp>,
    state: Mirror<TabState>,
}

impl Tab {
    pub async fn attach(id: TabId, attachment: Attachment, shared: Arc<Shared>) -> EngineResult<Arc<Self>> {
        let Attachment { cdp, events, background, viewport, presence } = attachment;
        let state = TabState::new(id.clone(), Arc::clone(&cdp), presence, &shared);
        let pointer = Arc::clone(&state.pointer);
        let state = Mirror::new(state, events, Arc::clone(&shared.changed));
        let tab = Arc::new(Self { id, viewport, is_in_background: background, shared, pointer, cdp, state });
        prepare_target(tab.cdp.as_ref(), None, &tab.shared.fence, &tab.shared.traffic, presence);
        if presence != Presence::Reading {
            // Without these two, a tab that is not on screen drops clicks and draws a frame a second.
            tab.post("Emulation.setFocusEmulationEnabled", json!({"enabled": true}));
            if background {
                tab.state().screencast.keep_rendering();
            }
            let emulation = tab.shared.emulation.lock().clone();
            for (method, params) in emulation.commands(viewport, &Emulation::default()) {
                tab.post(method, params);
            }
        }
        let tree: FrameTree = tab.ask("Page.getFrameTree", json!({})).await?;
        tab.state().learn_first_frame(&tree.frame_tree.frame);
        Ok(tab)
    }

    pub fn state(&self) -> MappedMutexGuard<'_, TabState> {
        self.state.lock()
    }

    /// Has the tab and its frames pause the requests that the session's scope and rules now need.
    pub fn renew_interception(&self) -> impl Future<Output = ()> + use<> {
        let children: Vec<_> = self.state().children.values().cloned().map(Some).collect();
        let commands = interception_for(&self.shared.fence, &self.shared.traffic.rules.lock());
        let sent = [None].iter().chain(&children).flat_map(|child| {
            commands.iter().map(move |(method, params)| self.cdp.send(child.as_deref(), method, params.clone()))
        });
        futures::future::join_all(sent.collect::<Vec<_>>()).map(drop)
    }

    /// Sends a command whose answer does not matter.
    pub fn post(&self, method: &str, params: Value) {
        drop(self.cdp.send(None, method, params));
    }

    pub fn send(
        self: &Arc<Self>,
        method: &str,
        params: Value,
    ) -> impl Future<Output = EngineResult<Value>> + Send + use<> {
        self.send_to(None, method, params)
    }

    /// Like [`Self::send`], for a command whose answer is read.
    pub fn ask<T: DeserializeOwned>(
        self: &Arc<Self>,
        method: &str,
        params: Value,
    ) -> impl Future<Output = EngineResult<T>> + Send + use<T> {
        let answer = self.send(method, params);
        async move { Ok(read_answer(answer.await?)?) }
    }

    /// Queues the command at once. A dialog or a crash ends the wait, since no answer would come.
    pub fn send_to(
        self: &Arc<Self>,
        child: Option<&str>,
        method: &str,
        params: Value,
    ) -> impl Future<Output = EngineResult<Value>> + Send + use<> {
        let round_trip = tracing::trace_span!("command", method);
        round_trip.in_scope(|| tracing::trace!("sent"));
        let answer = self.cdp.send(child, method, params);
        let (tab, child) = (Arc::clone(self), child.map(str::to_owned));
        async move {
            tokio::select! {
                biased;
                answer = answer => {
                    round_trip.in_scope(|| tracing::trace!("answered"));
                    Ok(answer?)
                }
                fault = tab.until(|state| state.interruption(child.as_deref())) => Err(fault),
            }
        }
    }

    /// A tab in the background would never answer without a screencast that fits the picture.
    pub async fn screenshot(self: &Arc<Self>, params: Value) -> EngineResult<Base64File> {
        let answer = self.ask("Page.captureScreenshot", params);
        self.state().screencast.add_screenshot();
        let _exposure = Exposure(self);
        answer.await
    }

    /// Ends only once the page's script lets another run.
    pub async fn ping(self: &Arc<Self>) -> EngineResult<()> {
        self.send("Runtime.evaluate", json!({"expression": PING})).await.map(drop)
    }

    /// Ends only once the page's timers run. A page behind the print dialog answers a ping, but not this.
    pub async fn tick(self: &Arc<Self>) -> EngineResult<()> {
        let params = json!({"expression": "new Promise((resolve) => setTimeout(resolve))", "awaitPromise": true});
        self.send("Runtime.evaluate", params).await.map(drop)
    }

    /// Whether loading the document again could send a form again.
    pub async fn may_answer_a_form(self: &Arc<Self>) -> EngineResult<bool> {
        let loader = self.state().loader.clone();
        match self.shared.loads.was_posted(&loader) {
            Some(posted) => Ok(posted),
            None => Ok(loads::may_be_posted(&self.history().await?.up_to_current())),
        }
    }

    pub async fn history(self: &Arc<Self>) -> EngineResult<NavigationHistory> {
        self.ask("Page.getNavigationHistory", json!({})).await
    }

    /// Sends the one command that a page behind a dialog still answers.
    pub async fn answer_dialog(&self, accept: bool, text: Option<&str>) -> EngineResult<()> {
        let held = self.state().take_held_leave();
        if let Some(held) = held {
            return if accept { self.leave(held).await } else { Ok(()) };
        }
        let params = json!({"accept": accept, "promptText": text.unwrap_or_default()});
        self.cdp.send(None, "Page.handleJavaScriptDialog", params).await.map(drop).map_err(Fault::from)
    }

    pub async fn until<T>(&self, mut check: impl FnMut(&mut TabState) -> Option<T>) -> T {
        until(&self.shared.changed, || check(&mut self.state())).await
    }
}

/// Gives the screencast its usual size again, however the screenshot ends.
struct Exposure<'a>(&'a Tab);

impl Drop for Exposure<'_> {
    fn drop(&mut self) {
        self.0.state().screencast.remove_screenshot();
    }
}

/// What the tab and each of its out-of-process frames need before they run.
fn prepare_target(cdp: &dyn Cdp, child: Option<&str>, fence: &Fence, traffic: &Traffic, presence: Presence) {
    let post = |method, params| drop(cdp.send(child, method, params));
    let acts = presence != Presence::Reading;
    post("Page.enable", json!({}));
    post("Runtime.enable", json!({}));
    for name in bindings(presence) {
        post("Runtime.addBinding", json!({"name": name, "executionContextName": WORLD_NAME}));
    }
    if acts {
        // The bodies stay in the browser until one is asked for.
        let buffers = json!({
            "maxTotalBufferSize": BODIES_KEPT, "maxResourceBufferSize": LARGEST_BODY, "maxPostDataSize": LARGEST_SENT_BODY,
        });
        post("Network.enable", buffers);
        let probe = json!({"source": tabhand_assets::probe_script(), "runImmediately": true});
        post("Page.addScriptToEvaluateOnNewDocument", probe);
    }
    // The browser also holds back the workers that the filter leaves out, and nothing could then let them run.
    let kinds = ["iframe", "worker", "worklet"].map(|kind| json!({"type": kind}));
    let attach = json!({"autoAttach": true, "waitForDebuggerOnStart": acts, "flatten": true, "filter": kinds});
    post("Target.setAutoAttach", attach);
    if !acts {
        return;
    }
    let rules = traffic.rules.lock();
    if fence.limits_sites() || fence.limits_files() || rules.needs_every_request() {
        interception_for(fence, &rules).into_iter().for_each(|(method, params)| post(method, params));
    }
    if child.is_none() {
        rules.certificate_questions().into_iter().for_each(|(method, params)| post(method, params));
        // A browser that lacks it refuses, which does no harm.
        post("WebMCP.enable", json!({}));
    }
}
