//! Commands, answers and events of a whole browser, over flattened sessions.

use std::collections::HashMap;
use std::sync::Arc;

use futures::FutureExt;
use futures::future::{self, BoxFuture};
use parking_lot::{MappedMutexGuard, Mutex, MutexGuard};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tokio::sync::mpsc::{self, UnboundedReceiver, UnboundedSender};
use tokio::sync::oneshot;

use super::popups::{self, PopupGuard};
use super::targets::Targets;
use crate::cdp::events::{Event, RequestPaused, abort_request};
use crate::scope::Layer;
use crate::{CdpError, CdpEvent, TabId};

const DETACHED: &str = "the tab or frame was closed";

type Answer = Result<Value, CdpError>;

pub struct Connection {
    state: Mutex<State>,
}

struct State {
    /// Where commands go, or why they no longer can.
    outgoing: Result<UnboundedSender<String>, String>,
    last_id: u64,
    waiting: HashMap<u64, Waiting>,
    /// By DevTools session id.
    routes: HashMap<String, Route>,
    targets: Targets,
}

struct Waiting {
    session: Option<String>,
    answer: oneshot::Sender<Answer>,
}

struct Route {
    tab: TabId,
    /// The session that attached this frame or worker. The tab's own has none.
    parent: Option<String>,
    events: UnboundedSender<CdpEvent>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Command<'a> {
    id: u64,
    method: &'a str,
    params: &'a Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    session_id: Option<&'a str>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Message {
    id: Option<u64>,
    #[serde(default)]
    result: Value,
    error: Option<Refusal>,
    method: Option<String>,
    #[serde(default)]
    params: Value,
    session_id: Option<String>,
}

#[derive(Deserialize)]
struct Refusal {
    message: String,
}

impl Connection {
    /// Also returns the commands for a transport to carry.
    pub fn new() -> (Arc<Self>, UnboundedReceiver<String>) {
        let (outgoing, commands) = mpsc::unbounded_channel();
        let (waiting, routes, targets) = Default::default();
        let state = State { outgoing: Ok(outgoing), last_id: 0, waiting, routes, targets };
        (Arc::new(Self { state: Mutex::new(state) }), commands)
    }

    pub fn send(&self, session: Option<&str>, method: &str, params: Value) -> BoxFuture<'static, Answer> {
        self.state.lock().send(session, method, params)
    }

    /// Changes how popups are guarded, and sends the commands that this takes, in one step.
    pub fn guard_popups<C: IntoIterator<Item = popups::Command>>(&self, change: impl FnOnce(&mut PopupGuard) -> C) {
        let mut state = self.state.lock();
        for (method, params) in change(&mut state.targets.popups) {
            drop(state.send(None, method, params));
        }
    }

    /// Delivers the events of a newly attached tab. None come before a domain is enabled.
    pub fn route(&self, session: &str, tab: &TabId) -> UnboundedReceiver<CdpEvent> {
        let (events, receiver) = mpsc::unbounded_channel();
        let mut state = self.state.lock();
        if state.outgoing.is_ok() && state.targets.contains(tab) {
            state.routes.insert(session.to_owned(), Route { tab: tab.clone(), parent: None, events });
        }
        receiver
    }

    /// Ends an attachment and leaves its tab open.
    pub fn detach(&self, session: &str) {
        self.state.lock().detach(session);
        drop(self.send(None, "Target.detachFromTarget", serde_json::json!({"sessionId": session})));
    }

    pub fn targets(&self) -> MappedMutexGuard<'_, Targets> {
        MutexGuard::map(self.state.lock(), |state| &mut state.targets)
    }

    pub fn is_open(&self) -> bool {
        self.state.lock().outgoing.is_ok()
    }

    /// Takes one message from the browser.
    pub fn receive(self: &Arc<Self>, bytes: &[u8]) {
        let message: Result<Message, _> =
            serde_json::from_slice(bytes).or_else(|_| serde_json::from_str(&mend_text(bytes)));
        match message {
            Ok(Message { id: Some(id), result, error, .. }) => {
                self.state.lock().answer(id, error.map_or(Ok(result), |error| Err(CdpError::Refused(error.message))));
            }
            Ok(Message { method: Some(method), params, session_id, .. }) => {
                if let Some(event) = Event::read(&method, &params) {
                    self.receive_event(session_id, event);
                }
            }
            Ok(_) => tracing::warn!("a message from the browser is neither an answer nor an event"),
            Err(cause) => self.refuse_unreadable(bytes, &cause),
        }
    }

    fn receive_event(self: &Arc<Self>, session: Option<String>, event: Event) {
        match (session, event) {
            (Some(session), event) => self.state.lock().forward(session, event),
            (None, Event::RequestPaused(paused)) => self.answer_paused(paused),
            (None, event) => self.state.lock().browser_event(event),
        }
    }

    /// For a request that the whole browser's interception has paused.
    fn answer_paused(self: &Arc<Self>, paused: RequestPaused) {
        let undecided = self.targets().undecided(&paused);
        let Some(fence) = undecided else { return self.state.lock().answer_paused(&paused) };
        let connection = Arc::clone(self);
        tokio::spawn(async move {
            fence.resolve(Layer::Page, &paused.request.url).await;
            connection.state.lock().answer_paused(&paused);
        });
    }

    /// A value nested too deeply must fail its command, not leave it waiting.
    fn refuse_unreadable(&self, bytes: &[u8], cause: &serde_json::Error) {
        #[derive(Deserialize)]
        struct OnlyId {
            id: u64,
        }
        tracing::warn!(%cause, "unreadable message from the browser");
        if let Ok(OnlyId { id }) = serde_json::from_slice(bytes) {
            self.state.lock().answer(id, Err(CdpError::Refused(format!("its answer cannot be read: {cause}"))));
        }
    }

    /// `reason` completes "the page is gone: …".
    pub fn end(&self, reason: &str) {
        let mut state = self.state.lock();
        if state.outgoing.is_err() {
            return;
        }
        state.outgoing = Err(reason.to_owned());
        // Hosts hear first, so that whoever sees a lost command can already tell why.
        state.targets.end(reason);
        state.routes.clear();
        for (_, waiting) in state.waiting.drain() {
            let _ = waiting.answer.send(Err(CdpError::Lost(reason.to_owned())));
        }
    }
}

impl State {
    fn send(&mut self, session: Option<&str>, method: &str, params: Value) -> BoxFuture<'static, Answer> {
        let lost = |reason: &str| future::ready(Err(CdpError::Lost(reason.to_owned()))).boxed();
        let outgoing = match &self.outgoing {
            Ok(outgoing) => outgoing,
            Err(reason) => return lost(reason),
        };
        if session.is_some_and(|session| !self.routes.contains_key(session)) {
            return lost(DETACHED);
        }
        self.last_id += 1;
        let command = Command { id: self.last_id, method, params: &params, session_id: session };
        // A transport that has gone calls `end`, which answers everything that waits.
        let _ = outgoing.send(serde_json::to_string(&command).expect("commands have only string keys"));
        let (answer, answered) = oneshot::channel();
        self.waiting.insert(command.id, Waiting { session: session.map(str::to_owned), answer });
        answered.map(|answer| answer.unwrap_or_else(|_| Err(CdpError::Lost(DETACHED.to_owned())))).boxed()
    }

    fn answer(&mut self, id: u64, answer: Answer) {
        if let Some(waiting) = self.waiting.remove(&id) {
            let _ = waiting.answer.send(answer);
        }
    }

    fn browser_event(&mut self, event: Event) {
        match event {
            Event::DetachedFromTarget(detached) => {
                // We forget a route before we detach it, so one that is still here ends because its tab is closing.
                if let Some(route) = self.routes.get(&detached.session_id) {
                    self.targets.tab_closed(&route.tab);
                }
                self.detach(&detached.session_id);
            }
            Event::UnreadableRequestPaused(paused) => {
                let (method, params) = abort_request(&paused.request_id);
                drop(self.send(None, method, params));
            }
            event => self.targets.browser_event(event),
        }
    }

    fn answer_paused(&mut self, paused: &RequestPaused) {
        if let Some((method, params)) = self.targets.request_paused(paused) {
            drop(self.send(None, method, params));
        }
    }

    fn forward(&mut self, session: String, event: Event) {
        let Some(route) = self.routes.get(&session) else { return };
        let tab = route.tab.clone();
        let events = route.events.clone();
        let child = route.parent.is_some().then(|| session.clone());
        self.targets.tab_event(&tab, &event);
        if let Event::AttachedToTarget(attached) = &event {
            let route = Route { tab, parent: Some(session.clone()), events: events.clone() };
            self.routes.insert(attached.session_id.clone(), route);
        }
        let has_crashed = matches!(event, Event::TargetCrashed);
        let detached = match &event {
            Event::DetachedFromTarget(detached) => Some(detached.session_id.clone()),
            _ => None,
        };
        // The tab hears first, so that whoever sees a lost command can already tell why.
        let _ = events.send(CdpEvent { child, event });
        // A dead renderer answers nothing until its tab loads another page.
        if has_crashed {
            self.fail_waiting(&session, "the page crashed");
        }
        if let Some(detached) = detached {
            self.detach(&detached);
        }
    }

    fn detach(&mut self, session: &str) {
        self.routes.remove(session);
        self.fail_waiting(session, DETACHED);
        let children = self.routes.iter().filter(|(_, route)| route.parent.as_deref() == Some(session));
        for child in children.map(|(child, _)| child.clone()).collect::<Vec<_>>() {
            self.detach(&child);
        }
    }

    fn fail_waiting(&mut self, session: &str, reason: &str) {
        for (_, waiting) in self.waiting.extract_if(|_, waiting| waiting.session.as_deref() == Some(session)) {
            let _ = waiting.answer.send(Err(CdpError::Lost(reason.to_owned())));
        }
    }
}

/// JavaScript strings may hold half a surrogate pair, which Rust's cannot. Each becomes U+FFFD.
fn mend_text(json: &[u8]) -> String {
    let json = String::from_utf8_lossy(json);
    let unit = |text: &str| u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let mut mended = String::with_capacity(json.len());
    let mut rest = &*json;
    while let Some(at) = rest.find('\\') {
        mended.push_str(&rest[..at]);
        rest = &rest[at..];
        let (length, whole) = match (unit(rest), rest.get(6..).and_then(unit)) {
            (Some(0xD800..=0xDBFF), Some(0xDC00..=0xDFFF)) => (12, true),
            (Some(0xD800..=0xDFFF), _) => (6, false),
            _ => (if rest.starts_with("\\\\") { 2 } else { 1 }, true),
        };
        mended.push_str(if whole { &rest[..length] } else { "\u{FFFD}" });
        rest = &rest[length..];
    }
    mended + rest
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn answer_to(message: &str) -> Answer {
        let (connection, _commands) = Connection::new();
        let answer = connection.send(None, "Runtime.evaluate", json!({}));
        connection.receive(message.as_bytes());
        answer.now_or_never().expect("the command is answered")
    }

    #[test]
    fn half_a_surrogate_pair_does_not_lose_the_answer() {
        let answer = answer_to(r#"{"id":1,"result":"\ud83d \ud83d\ude00 \\ud83d \ude00"}"#);
        assert_eq!(answer, Ok(json!("\u{FFFD} 😀 \\ud83d \u{FFFD}")));
    }

    #[test]
    fn a_paused_request_that_cannot_be_read_is_stopped() {
        let (connection, mut commands) = Connection::new();
        connection.receive(br#"{"method":"Fetch.requestPaused","params":{"requestId":"7","request":{}}}"#);
        let command: Value = serde_json::from_str(&commands.try_recv().unwrap()).unwrap();
        assert_eq!(command["method"], "Fetch.failRequest");
        assert_eq!(command["params"]["requestId"], "7");
    }

    #[test]
    fn an_answer_nested_too_deeply_fails_its_command() {
        let answer = answer_to(&format!(r#"{{"id":1,"result":{}{}}}"#, "[".repeat(200), "]".repeat(200)));
        assert!(matches!(answer, Err(CdpError::Refused(_))), "{answer:?}");
    }
}
