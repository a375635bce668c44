//! What a tab's events say about it now.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use parking_lot::Mutex;
use serde_json::json;
use tabhand_protocol::text::clip;
use tabhand_protocol::tools::page::{ConsoleMessage, Dialog};

use super::LoadFailure;
use super::activity::Activity;
use super::frame::{WORLD_NAME, World};
use super::leaving::HeldLeave;
use super::loads::{Loads, PDF};
use super::logs::Log;
use super::page_tools::PageTools;
use super::screencast::Screencast;
use super::{PING, prepare_target};
use crate::act::Pointer;
use crate::cdp::events::{AttachedToTarget, ContextCreated, Event, abort_request};
use crate::cdp::objects::FrameInfo;
use crate::clipboard::Clipboard;
use crate::fault::Fault;
use crate::mirror::Follow;
use crate::record::RecordingListener;
use crate::relay::as_requested;
use crate::scope::{Fence, Layer};
use crate::session::Shared;
use crate::traffic::{RequestLog, Traffic};
use crate::{Cdp, CdpEvent, Presence, TabId};

pub(crate) struct TabState {
    pub(super) id: TabId,
    pub(super) cdp: Arc<dyn Cdp>,
    pub(super) presence: Presence,
    pub(super) fence: Arc<Fence>,
    loads: Arc<Loads>,
    traffic: Arc<Traffic>,
    pub(super) clipboard: Arc<Mutex<Clipboard>>,
    pub(super) pointer: Arc<Mutex<Pointer>>,
    pub main_frame: String,
    pub url: String,
    /// Names the load that brought the main frame's document.
    pub loader: String,
    pub mime: String,
    /// Why the main frame shows the browser's error page.
    pub load_error: Option<LoadFailure>,
    /// Counts the main frame's navigations, within a document too.
    pub navigations: u64,
    pub dialog: Option<Dialog>,
    /// Present while `dialog` is our own question, and not the browser's.
    pub(super) held_leave: Option<HeldLeave>,
    /// What a prompt's field holds until it is edited.
    pub default_prompt: String,
    /// Why the tab can no longer be used.
    pub lost: Option<Loss>,
    /// The debugger is off for now, so all this may be out of date. Any command brings it back.
    pub is_unwatched: bool,
    /// Our worlds that have not been seen again since the debugger was off.
    unconfirmed: HashSet<String>,
    /// The session of each out-of-process frame, by frame.
    pub children: HashMap<String, String>,
    /// Our script's world in each frame that has been looked at.
    pub worlds: HashMap<String, Arc<World>>,
    /// The unique id of each of our worlds, by session and by the id that is only unique in a process.
    contexts: HashMap<(Option<String>, i64), String>,
    pub activity: Activity,
    pub console: Log<ConsoleMessage>,
    pub requests: RequestLog,
    pub page_tools: PageTools,
    pub screencast: Screencast,
    /// Present while the user's doings are recorded.
    pub listener: Option<RecordingListener>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Loss {
    Crashed,
    /// The tab may still be there, to be attached again.
    Detached,
}

impl TabState {
    pub fn new(id: TabId, cdp: Arc<dyn Cdp>, presence: Presence, shared: &Shared) -> Self {
        Self {
            id,
            screencast: Screencast::new(Arc::clone(&cdp)),
            cdp,
            presence,
            fence: Arc::clone(&shared.fence),
            loads: Arc::clone(&shared.loads),
            traffic: Arc::clone(&shared.traffic),
            clipboard: Arc::clone(&shared.clipboard),
            pointer: Arc::default(),
            main_frame: String::new(),
            url: String::new(),
            loader: String::new(),
            mime: String::new(),
            load_error: None,
            navigations: 0,
            dialog: None,
            held_leave: None,
            default_prompt: String::new(),
            lost: None,
            is_unwatched: false,
            unconfirmed: HashSet::new(),
            children: HashMap::new(),
            worlds: HashMap::new(),
            contexts: HashMap::new(),
            activity: Activity::default(),
            console: Log::default(),
            requests: RequestLog::default(),
            page_tools: PageTools::default(),
            listener: None,
        }
    }

    /// A navigation may have been told since the browser named this frame, as a new popup's often is.
    pub fn learn_first_frame(&mut self, frame: &FrameInfo) {
        if self.main_frame.is_empty() {
            self.found_main_frame(frame);
        }
    }

    fn found_main_frame(&mut self, frame: &FrameInfo) {
        self.main_frame.clone_from(&frame.id);
        self.loader.clone_from(&frame.loader_id);
        self.mime.clone_from(&frame.mime_type);
        let unreachable = frame.unreachable_url.as_deref().map(as_requested);
        self.url = match unreachable {
            Some(url) => url.to_owned(),
            None => [&frame.url, frame.url_fragment.as_deref().unwrap_or_default()].concat(),
        };
        self.load_error = unreachable
            .map(|_| self.activity.document_failure().unwrap_or_else(|| LoadFailure::other("it did not load")));
    }

    pub fn unique_context(&self, child: Option<&str>, id: i64) -> Option<String> {
        self.contexts.get(&(child.map(str::to_owned), id)).cloned()
    }

    /// Our world in every document that has one, with its session.
    pub fn our_contexts(&self) -> Vec<(Option<String>, String)> {
        self.contexts.iter().map(|((child, _), unique)| (child.clone(), unique.clone())).collect()
    }

    pub fn is_alive(&self, world: &World) -> bool {
        self.worlds.get(&world.frame_id).is_some_and(|current| current.document == world.document)
    }

    pub fn tools_in_view(&self) -> String {
        self.page_tools.in_view(&self.main_frame)
    }

    pub fn shows_pdf(&self) -> bool {
        self.mime == PDF
    }

    pub fn is_detached(&self) -> bool {
        self.lost == Some(Loss::Detached)
    }

    pub fn lost_link(&self) -> Option<Fault> {
        if self.is_detached() { self.interruption(None) } else { None }
    }

    pub fn is_crashed(&self) -> bool {
        self.lost == Some(Loss::Crashed)
    }

    /// Why a command to this session would get no answer.
    pub fn interruption(&self, child: Option<&str>) -> Option<Fault> {
        match (self.lost, &self.dialog) {
            (Some(Loss::Crashed), _) => Some(Fault::TabLost("the tab crashed".to_owned())),
            (Some(Loss::Detached), _) => Some(Fault::TabLost("the tab closed, or the link to it ended".to_owned())),
            (None, Some(dialog)) => Some(Fault::Dialog(dialog.clone())),
            _ => child.filter(|child| !self.children.values().any(|known| known == child)).map(|_| Fault::DocumentGone),
        }
    }

    fn forget_session(&mut self, child: Option<&str>) {
        // A new top document takes every frame with it.
        self.worlds.retain(|_, world| child.is_some() && world.child.as_deref() != child);
        self.contexts.retain(|(session, _), _| session.as_deref() != child);
    }

    fn forget_child(&mut self, session: &str) {
        self.children.retain(|_, known| known != session);
        self.forget_session(Some(session));
    }

    fn forget_context(&mut self, gone: &str) {
        self.contexts.retain(|_, unique| unique != gone);
        self.worlds.retain(|_, world| world.unique_context != gone);
    }

    /// The extension's own event. Our worlds stay in the page, with their refs and guards.
    fn debugger_left(&mut self) {
        self.is_unwatched = true;
        self.unconfirmed = self.contexts.values().cloned().collect();
        self.activity.lose_sight();
        // The user's steps would go unrecorded.
        if self.listener.is_some() {
            drop(self.cdp.send(None, "Runtime.evaluate", json!({"expression": PING})));
        }
    }

    /// Catches up with what happened meanwhile, in the tab or in one of its out-of-process frames.
    fn debugger_returned(&mut self, child: Option<&str>, frame: &FrameInfo) {
        for (session, context) in self.our_contexts() {
            if session.as_deref() == child && self.unconfirmed.remove(&context) {
                self.forget_context(&context);
            }
        }
        if child.is_some() {
            return;
        }
        self.is_unwatched = false;
        if frame.loader_id == self.loader {
            let earlier = self.url.clone();
            self.found_main_frame(frame);
            self.navigations += u64::from(self.url != earlier);
            return;
        }
        self.navigated(None, frame);
        if self.load_error.is_some() {
            self.loads.writes.failed_unseen(&self.loader);
        }
    }

    fn navigated(&mut self, child: Option<&str>, frame: &FrameInfo) {
        self.worlds.remove(&frame.id);
        if child.is_none() && frame.parent_id.is_none() {
            self.found_main_frame(frame);
            self.navigations += 1;
            self.worlds.clear();
            self.withdraw_own_question();
            self.activity.new_document();
        }
    }

    fn child_attached(&mut self, AttachedToTarget { session_id, target_info }: AttachedToTarget) {
        let session = Some(session_id.as_str());
        if target_info.kind == "iframe" {
            self.children.insert(target_info.target_id, session_id.clone());
            prepare_target(self.cdp.as_ref(), session, &self.fence, &self.traffic, self.presence);
            self.listener.iter_mut().for_each(|listener| listener.listen_in(session));
        }
        drop(self.cdp.send(session, "Runtime.runIfWaitingForDebugger", json!({})));
    }
}

impl Follow for TabState {
    type Event = CdpEvent;

    fn apply(&mut self, CdpEvent { child, event }: CdpEvent) {
        self.console.apply(&event);
        self.requests.apply(&event, child.as_deref(), &self.traffic, self.cdp.as_ref());
        self.page_tools.apply(&event);
        self.loads.apply(&event);
        self.loads.writes.apply(&event, |request| self.activity.may_be_caused(request));
        self.listener
            .iter_mut()
            .for_each(|listener| listener.hear(child.as_deref(), &event, &self.main_frame, &self.url));
        self.activity.apply(&event, &self.main_frame);
        match event {
            Event::FrameNavigated(navigated) => self.navigated(child.as_deref(), &navigated.frame),
            Event::NavigatedWithinDocument(navigated) if navigated.frame_id == self.main_frame => {
                self.url = navigated.url;
                self.navigations += 1;
            }
            Event::DialogOpening(dialog) => {
                self.held_leave = None;
                self.dialog = Some(Dialog { kind: dialog.kind, message: clip(&dialog.message, 500) });
                self.default_prompt = dialog.default_prompt.unwrap_or_default();
            }
            Event::DialogClosed(_) => self.dialog = None,
            Event::RequestPaused(paused) => {
                let is_top = child.is_none() && (self.main_frame.is_empty() || paused.frame_id == self.main_frame);
                let layer = if is_top { Layer::Page } else { Layer::Frame };
                self.fence.answer_in(&self.cdp, child, &self.id, layer, paused, &self.traffic);
            }
            Event::AuthRequired(asked) => {
                let (method, params) = self.traffic.rules.lock().answer_sign_in(&asked);
                drop(self.cdp.send(child.as_deref(), method, params));
            }
            Event::CertificateError(error) => {
                let (method, params) = self.traffic.rules.lock().answer_certificate(&error);
                drop(self.cdp.send(child.as_deref(), method, params));
            }
            Event::UnreadableRequestPaused(paused) => {
                let (method, params) = abort_request(&paused.request_id);
                drop(self.cdp.send(child.as_deref(), method, params));
            }
            Event::BindingCalled(call) => self.binding_called(child.as_deref(), call),
            Event::DebuggerLeft => self.debugger_left(),
            Event::DebuggerReturned(tree) => self.debugger_returned(child.as_deref(), &tree.frame_tree.frame),
            Event::ScreencastFrame(frame) => self.screencast.take_frame(frame),
            Event::ContextCreated(ContextCreated { context }) if context.name == WORLD_NAME => {
                self.unconfirmed.remove(&context.unique_id);
                self.contexts.insert((child, context.id), context.unique_id);
            }
            Event::ContextDestroyed(context) => self.forget_context(&context.execution_context_unique_id),
            Event::ContextsCleared => self.forget_session(child.as_deref()),
            Event::AttachedToTarget(attached) => self.child_attached(attached),
            Event::DetachedFromTarget(detached) => self.forget_child(&detached.session_id),
            Event::TargetCrashed => match child {
                Some(session) => self.forget_child(&session),
                None => self.lost = Some(Loss::Crashed),
            },
            _ => {}
        }
    }

    fn end(&mut self) {
        self.lost.get_or_insert(Loss::Detached);
        self.worlds.clear();
    }
}
