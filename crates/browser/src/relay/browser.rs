//! One run of one of the user's browsers, and who holds each of its tabs. It outlives a dropped link.

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;
use std::sync::{Arc, Weak};
use std::time::Duration;

use parking_lot::Mutex;
use tabhand_protocol::browsers::{BrowserInfo, BrowserKind, ExtensionInfo};
use tabhand_protocol::relay::{
    BrowserHello, ChromeTab, DetachDebugger, FromExtension, Prompt, RelayCall, ReleaseTab, ToExtension,
};
use tabhand_protocol::remedy::{Remedy, ToolRemedy};
use tabhand_protocol::{Effect, Error, ErrorCode, Method, Result};
use tokio::sync::mpsc::UnboundedSender;
use tokio::sync::{oneshot, watch};

use super::user_host::{UserHost, tab_id};
use super::{Link, download};
use crate::cdp::events::Event;
use crate::{CdpError, CdpEvent, HostEvent};

/// While it holds tabs, a killed worker is woken within a few seconds.
const RECONNECT_WAIT: Duration = Duration::from_secs(10);
/// Chrome lets the alarm of an extension from a store ring only every 30 s.
const RECONNECT_WAIT_FROM_STORE: Duration = Duration::from_secs(35);

pub struct UserBrowser {
    pub id: String,
    pub run: String,
    link: watch::Sender<Option<Arc<Link>>>,
    /// Where a paired browser's downloads are copied to.
    scratch: PathBuf,
    reconnect_wait: Duration,
    pub(super) state: Mutex<State>,
}

pub(super) struct State {
    label: String,
    extension: ExtensionInfo,
    /// The names of the sessions that the user has stopped. Closing a session does not lift its Stop.
    stopped: BTreeSet<String>,
    pub user_hosts: Vec<Weak<UserHost>>,
    pub claims: HashMap<ChromeTab, Claim>,
    pub attachments: HashMap<ChromeTab, (u64, UnboundedSender<CdpEvent>)>,
    pub prompts: HashMap<u64, (Prompt, oneshot::Sender<bool>)>,
    downloads: HashMap<i32, Arc<UserHost>>,
    pub serial: u64,
    ended: Option<String>,
}

pub(super) struct Claim {
    pub user_host: Arc<UserHost>,
    pub claim_kind: ClaimKind,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ClaimKind {
    Opened,
    Borrowed,
    /// Still the user's, but kept from other sessions for the length of one call.
    Reserved,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Holder {
    pub session: String,
    pub claim_kind: ClaimKind,
}

impl UserBrowser {
    pub fn new(hello: &BrowserHello, scratch: PathBuf) -> Arc<Self> {
        let state = State {
            label: hello.label.clone(),
            extension: ExtensionInfo {
                version: hello.extension.version,
                product: hello.product.clone(),
                paired: false,
            },
            stopped: BTreeSet::new(),
            user_hosts: Vec::new(),
            claims: HashMap::new(),
            attachments: HashMap::new(),
            prompts: HashMap::new(),
            downloads: HashMap::new(),
            serial: 0,
            ended: None,
        };
        let id = hello.id.clone();
        let run = hello.run.clone();
        Arc::new(Self {
            id,
            run,
            link: watch::Sender::new(None),
            scratch,
            reconnect_wait: if hello.from_store { RECONNECT_WAIT_FROM_STORE } else { RECONNECT_WAIT },
            state: Mutex::new(state),
        })
    }

    pub fn info(&self) -> BrowserInfo {
        let state = self.state.lock();
        let extension = Some(state.extension.clone());
        BrowserInfo { id: self.id.clone(), label: state.label.clone(), kind: BrowserKind::User, extension }
    }

    /// Whether `--browser name` may mean this one.
    pub fn answers_to(&self, name: &str) -> bool {
        name == "user" || name == self.id || self.state.lock().label.eq_ignore_ascii_case(name)
    }

    /// An MCP client names its own sessions, as `CLIENT:NAME`, and must not get round a Stop with a new name.
    pub fn is_stopped(&self, session: &str) -> bool {
        self.state
            .lock()
            .stopped
            .iter()
            .any(|stopped| stopped.split_inclusive(':').next() == session.split_inclusive(':').next())
    }

    pub fn has_ended(&self) -> bool {
        self.state.lock().ended.is_some()
    }

    pub fn is_paired(&self) -> bool {
        self.state.lock().extension.paired
    }

    pub fn link(&self) -> Option<Arc<Link>> {
        self.link.borrow().clone()
    }

    pub fn uses(&self, link: &Arc<Link>) -> bool {
        self.link.borrow().as_ref().is_some_and(|current| Arc::ptr_eq(current, link))
    }

    pub fn holder(&self, tab: ChromeTab) -> Option<Holder> {
        let state = self.state.lock();
        state
            .claims
            .get(&tab)
            .map(|claim| Holder { session: claim.user_host.session.clone(), claim_kind: claim.claim_kind })
    }

    /// Takes a new link, and catches up on what happened in the browser while there was none.
    pub fn connect(self: &Arc<Self>, link: Arc<Link>, hello: BrowserHello, paired: bool) {
        self.drop_link();
        let mut state = self.state.lock();
        state.stopped = hello.stopped.into_iter().collect();
        (state.label, state.extension.paired) = (hello.label, paired);
        state.prompts.values().for_each(|(prompt, _)| link.send(&ToExtension::Ask(prompt.clone())));
        let closed = |tab: &ChromeTab| hello.held.iter().all(|held| held.tab != *tab);
        for (tab, claim) in state.claims.extract_if(|tab, claim| claim.claim_kind != ClaimKind::Reserved && closed(tab))
        {
            claim.user_host.tell(HostEvent::TabClosed { tab: tab_id(tab) });
        }
        for held in hello.held {
            if !state.claims.contains_key(&held.tab) && !state.adopt_popup(held.tab, held.opener) {
                notify(&link, ReleaseTab { tab: held.tab, even_in_front: false });
            }
        }
        self.link.send_replace(Some(link));
    }

    /// False when a newer link has already taken its place.
    pub fn disconnect(&self, link: &Arc<Link>) -> bool {
        let current = self.uses(link);
        if current {
            self.drop_link();
        }
        current
    }

    fn drop_link(&self) {
        let Some(link) = self.link.send_replace(None) else { return };
        // A new worker may say hello before the old one's link is seen to end.
        link.fail_requests();
        let mut state = self.state.lock();
        state.attachments.clear();
        state.claims.values().for_each(|claim| claim.user_host.note_link_dropped());
        for (id, user_host) in state.downloads.drain() {
            let reason = "the link to the browser dropped; the file may be in its downloads folder".to_owned();
            user_host.tell(HostEvent::DownloadFailed { id: id.to_string(), reason });
        }
    }

    /// This run is over for good. `reason` completes "the page is gone: …".
    pub fn end(&self, reason: &str) {
        let mut state = self.state.lock();
        state.ended = Some(reason.to_owned());
        state.claims.clear();
        state.prompts.clear();
        for user_host in state.user_hosts.drain(..).filter_map(|user_host| user_host.upgrade()) {
            user_host.tell(HostEvent::Gone { reason: reason.to_owned() });
        }
        drop(state);
        self.drop_link();
    }

    pub fn receive(self: &Arc<Self>, message: FromExtension) {
        let mut state = self.state.lock();
        match message {
            FromExtension::CdpEvent { tab, child, method, params } => {
                if let Some((_, events)) = state.attachments.get(&tab)
                    && let Some(event) = Event::read(&method, &params)
                {
                    let _ = events.send(CdpEvent { child, event });
                }
            }
            FromExtension::Detached { tab } => drop(state.attachments.remove(&tab)),
            FromExtension::TabClosed { tab } => {
                if let Some(claim) = state.claims.remove(&tab) {
                    claim.user_host.tell(HostEvent::TabClosed { tab: tab_id(tab) });
                }
                state.attachments.remove(&tab);
                state.prompts.retain(|_, (prompt, _)| prompt.tab != tab);
            }
            FromExtension::Popup { tab, opener } => {
                let adopted = state.adopt_popup(tab, Some(opener));
                if !adopted {
                    self.notify(ReleaseTab { tab, even_in_front: false });
                }
            }
            FromExtension::DownloadStarted { id, session, url, name } => {
                let mut user_hosts = state.user_hosts.iter().rev().filter_map(Weak::upgrade);
                if let Some(user_host) = user_hosts.find(|user_host| user_host.session == session) {
                    user_host.tell(HostEvent::DownloadStarted { id: id.to_string(), url, name });
                    state.downloads.insert(id, user_host);
                }
            }
            FromExtension::DownloadFinished { id, path } => match state.downloads.remove(&id) {
                Some(user_host) if state.extension.paired => {
                    drop(tokio::spawn(self.clone().fetch_download(id, user_host)))
                }
                Some(user_host) => {
                    user_host.tell(HostEvent::DownloadFinished { id: id.to_string(), path: path.into() })
                }
                None => {}
            },
            FromExtension::DownloadFailed { id, reason } => {
                if let Some(user_host) = state.downloads.remove(&id) {
                    user_host.tell(HostEvent::DownloadFailed { id: id.to_string(), reason });
                }
            }
            FromExtension::Stopped { session, stopped: true } => _ = state.stopped.insert(session),
            FromExtension::Stopped { session, stopped: false } => _ = state.stopped.remove(&session),
            FromExtension::Answer { prompt, accepted } => {
                if let Some((_, answer)) = state.prompts.remove(&prompt) {
                    let _ = answer.send(accepted);
                }
            }
            FromExtension::Labelled { label } => state.label = label,
            _ => {}
        }
    }

    async fn fetch_download(self: Arc<Self>, id: i32, user_host: Arc<UserHost>) {
        user_host.tell(match download::fetch(&self, id, &self.scratch).await {
            Ok(path) => HostEvent::DownloadFinished { id: id.to_string(), path },
            Err(error) => {
                let reason = format!("it is in the paired browser's downloads folder, but was not copied: {error}");
                HostEvent::DownloadFailed { id: id.to_string(), reason }
            }
        });
    }

    /// The link, after a short wait for the extension to reconnect if need be.
    pub(super) async fn connected(&self) -> Result<Arc<Link>> {
        let mut links = self.link.subscribe();
        let wait = links.wait_for(Option::is_some);
        if self.state.lock().ended.is_none() {
            let _ = tokio::time::timeout(self.reconnect_wait, wait).await;
        }
        self.link().ok_or_else(|| {
            let state = self.state.lock();
            match &state.ended {
                Some(reason) => Error::new(ErrorCode::PageGone, format!("the page is gone: {reason}")),
                None => {
                    let message = format!("the browser {:?} was closed, or its link is down", state.label);
                    Error::new(ErrorCode::BrowserUnavailable, message)
                }
            }
        })
    }

    pub async fn call<M: Method + Into<RelayCall>>(&self, params: M) -> Result<M::Output> {
        call_on(&*self.connected().await?, params).await
    }

    /// Sends a call whose answer does not matter. Without a link, `connect` does the same work later.
    pub(super) fn notify(&self, params: impl Into<RelayCall>) {
        if let Some(link) = self.link() {
            notify(&link, params);
        }
    }

    pub(super) fn is_attached(&self, tab: ChromeTab, serial: u64) -> bool {
        self.state.lock().attachments.get(&tab).is_some_and(|(current, _)| *current == serial)
    }

    pub(super) fn detach(&self, tab: ChromeTab, serial: u64) {
        let mut state = self.state.lock();
        if state.attachments.get(&tab).is_some_and(|(current, _)| *current == serial) {
            state.attachments.remove(&tab);
            self.notify(DetachDebugger { tab });
        }
    }
}

impl State {
    fn adopt_popup(&mut self, tab: ChromeTab, opener: Option<ChromeTab>) -> bool {
        let Some((opener, claim)) = opener.and_then(|opener| Some((opener, self.claims.get(&opener)?))) else {
            return false;
        };
        let user_host = claim.user_host.clone();
        user_host.tell(HostEvent::Popup { tab: tab_id(tab), opener: tab_id(opener) });
        self.claims.insert(tab, Claim { user_host, claim_kind: ClaimKind::Opened });
        true
    }
}

fn notify(link: &Link, params: impl Into<RelayCall>) {
    drop(link.request(|id| ToExtension::Call { id, call: params.into() }));
}

pub(super) async fn call_on<M: Method + Into<RelayCall>>(link: &Link, params: M) -> Result<M::Output> {
    match link.request(|id| ToExtension::Call { id, call: params.into() }).await {
        Ok(result) => serde_json::from_value(result).map_err(|cause| {
            Error::new(ErrorCode::VersionMismatch, format!("the extension's answer to {} is odd: {cause}", M::NAME))
                .with_remedy(Remedy::SetUpExtension)
        }),
        Err(CdpError::Refused(message)) => {
            let error = Error::new(ErrorCode::PageBlocked, format!("the browser refused: {message}"));
            Err(error.with_remedy(ToolRemedy::ListAllTabs))
        }
        // These only set the extension up, and are made again on the next link.
        Err(CdpError::Lost(reason)) if M::EFFECT == Effect::Control => {
            Err(Error::new(ErrorCode::BrowserUnavailable, reason))
        }
        Err(CdpError::Lost(reason)) => {
            Err(Error::new(ErrorCode::BrowserUnavailable, reason).cut_short(M::EFFECT, true))
        }
    }
}

#[cfg(test)]
mod tests {
    use tabhand_protocol::Peer;

    use super::*;

    #[test]
    fn a_stop_covers_every_session_of_an_mcp_client_and_nobody_elses() {
        let (id, run, label, product, held, stopped) = Default::default();
        let hello =
            BrowserHello { extension: Peer::current(), id, run, label, product, from_store: false, held, stopped };
        let browser = UserBrowser::new(&hello, PathBuf::new());
        for session in ["mcp-1:default", "shop"] {
            browser.receive(FromExtension::Stopped { session: session.to_owned(), stopped: true });
        }
        assert!(["mcp-1:default", "mcp-1:other", "shop"].iter().all(|session| browser.is_stopped(session)));
        assert!(!["mcp-12:default", "mcp-1", "shop2"].iter().any(|session| browser.is_stopped(session)));
    }
}
