//! One session's part of the user's browser. Every use of a tab checks here that the session holds it.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Weak};
use std::time::Duration;

use async_trait::async_trait;
use parking_lot::Mutex;
use tabhand_protocol::relay::{
    AttachDebugger, ChromeTab, DetachDebugger, LimitTab, OpenTab, Parting, Prompt, PromptKind, ReleaseTab,
    ResizeWindow, SiteLimits, TakeTab, ToExtension,
};
use tabhand_protocol::remedy::ToolRemedy;
use tabhand_protocol::{Error, ErrorCode, Result};
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};
use tokio::sync::oneshot;

use super::browser::{Claim, call_on};
use super::cdp::{FOREIGN_FRAME, FOREIGN_FRAME_REASON, RelayCdp};
use super::limits::limits_of;
use super::{ClaimKind, UserBrowser};
use crate::scope::Scope;
use crate::{Attachment, Host, HostEvent, HostLink, Presence, TabId};

/// A session's end does not wait longer than this for a browser that has stopped answering.
const CLOSE_WAIT: Duration = Duration::from_secs(5);

pub struct UserHost {
    pub browser: Arc<UserBrowser>,
    pub session: String,
    own_window: bool,
    events: UnboundedSender<HostEvent>,
    limits: Mutex<Option<SiteLimits>>,
    link_dropped: AtomicBool,
    closed: AtomicBool,
    this: Weak<Self>,
}

/// Keeps one of the user's tabs from other sessions until it is dropped.
pub struct Reservation<'a> {
    user_host: &'a UserHost,
    tab: ChromeTab,
}

impl UserHost {
    pub fn open(browser: &Arc<UserBrowser>, session: &str, own_window: bool) -> (Arc<Self>, HostLink) {
        let (sender, events) = unbounded_channel();
        let user_host = Arc::new_cyclic(|this| Self {
            browser: browser.clone(),
            session: session.to_owned(),
            own_window,
            events: sender,
            limits: Mutex::default(),
            link_dropped: AtomicBool::new(false),
            closed: AtomicBool::new(false),
            this: this.clone(),
        });
        let user_hosts = &mut browser.state.lock().user_hosts;
        user_hosts.retain(|user_host| user_host.strong_count() > 0);
        user_hosts.push(Arc::downgrade(&user_host));
        (user_host.clone(), HostLink { host: user_host, events })
    }

    /// The gate checks this too, but cannot for a session that is only now joining the browser.
    pub fn check_not_stopped(&self) -> Result<()> {
        if self.browser.is_stopped(&self.session) { Err(stopped_by_user()) } else { Ok(()) }
    }

    /// True once after each time that the link dropped while this session held a tab.
    pub fn take_link_dropped(&self) -> bool {
        self.link_dropped.swap(false, Ordering::Relaxed)
    }

    /// How this session holds the tab, or `None` if it is the user's. Another session's tab is an error.
    pub fn claim_kind(&self, tab: ChromeTab) -> Result<Option<ClaimKind>> {
        self.browser.state.lock().claims.get(&tab).map(|claim| self.check(tab, claim)).transpose()
    }

    /// Like `claim_kind`, but the user's tab is an error too.
    pub fn require(&self, tab: ChromeTab) -> Result<ClaimKind> {
        self.claim_kind(tab)?
            .ok_or_else(|| Error::new(ErrorCode::TabNotOwned, format!("tab {tab} belongs to the user")))
    }

    /// Does nothing to a tab that this session holds already.
    pub fn reserve(&self, tab: ChromeTab) -> Result<Reservation<'_>> {
        let mut state = self.browser.state.lock();
        self.check(tab, state.claims.entry(tab).or_insert_with(|| self.claim(ClaimKind::Reserved)))?;
        Ok(Reservation { user_host: self, tab })
    }

    /// Shows a question in the browser until it is answered, or this future is dropped.
    pub async fn ask(&self, kind: PromptKind, tab: ChromeTab, message: Option<String>) -> Result<bool> {
        struct Shown<'a>(&'a UserBrowser, u64);
        impl Drop for Shown<'_> {
            fn drop(&mut self) {
                self.0.state.lock().prompts.remove(&self.1);
                self.0.link().inspect(|link| link.send(&ToExtension::Withdraw { prompt: self.1 }));
            }
        }

        let link = self.browser.connected().await?;
        let (answer, answered) = oneshot::channel();
        let _shown = {
            let mut state = self.browser.state.lock();
            state.serial += 1;
            let prompt = Prompt { id: state.serial, kind, session: self.session.clone(), tab, message };
            link.send(&ToExtension::Ask(prompt.clone()));
            state.prompts.insert(prompt.id, (prompt, answer));
            Shown(&self.browser, state.serial)
        };
        answered.await.map_err(|_| Error::new(ErrorCode::PageGone, "the tab was closed before the user answered"))
    }

    pub(super) fn tell(&self, event: HostEvent) {
        let _ = self.events.send(event);
    }

    pub(super) fn note_link_dropped(&self) {
        self.link_dropped.store(true, Ordering::Relaxed);
    }

    fn claim(&self, claim_kind: ClaimKind) -> Claim {
        Claim { user_host: self.this.upgrade().expect("a host lives in an Arc"), claim_kind }
    }

    fn owns(&self, claim: &Claim) -> bool {
        std::ptr::eq(&*claim.user_host, self)
    }

    fn check(&self, tab: ChromeTab, claim: &Claim) -> Result<ClaimKind> {
        if self.owns(claim) {
            return Ok(claim.claim_kind);
        }
        let message = format!("tab {tab} belongs to session {:?}", claim.user_host.session);
        Err(Error::new(ErrorCode::TabNotOwned, message).with_remedy(ToolRemedy::NewTab))
    }

    fn claimed_tabs(&self) -> Vec<ChromeTab> {
        self.browser.state.lock().claims.iter().filter(|(_, claim)| self.owns(claim)).map(|(tab, _)| *tab).collect()
    }

    async fn release(&self, tab: ChromeTab, even_in_front: bool) -> Result<Parting> {
        let parting = self.browser.call(ReleaseTab { tab, even_in_front }).await?;
        self.forget(tab);
        Ok(parting)
    }

    fn forget(&self, tab: ChromeTab) {
        let mut state = self.browser.state.lock();
        if state.claims.get(&tab).is_some_and(|claim| self.owns(claim)) {
            state.claims.remove(&tab);
            if state.attachments.remove(&tab).is_some() {
                self.browser.notify(DetachDebugger { tab });
            }
        }
    }

    async fn open_and_claim(self: Arc<Self>) -> Result<TabId> {
        let tab = self.browser.call(OpenTab { session: self.session.clone(), own_window: self.own_window }).await?;
        self.browser.state.lock().claims.insert(tab, self.claim(ClaimKind::Opened));
        if self.closed.load(Ordering::SeqCst) {
            self.release(tab, false).await?;
        }
        Ok(tab_id(tab))
    }
}

impl Reservation<'_> {
    /// Makes the tab the session's. The caller has the user's consent.
    pub async fn borrow(self) -> Result<TabId> {
        let Self { user_host, tab } = self;
        // Claimed first, so that the tab goes back at the session's end even if this call is cut short.
        user_host.browser.state.lock().claims.insert(tab, user_host.claim(ClaimKind::Borrowed));
        let taken = user_host.browser.call(TakeTab { session: user_host.session.clone(), tab }).await;
        taken.map(|()| tab_id(tab)).inspect_err(|_| {
            user_host.browser.notify(ReleaseTab { tab, even_in_front: false });
            user_host.forget(tab);
        })
    }
}

impl Drop for Reservation<'_> {
    fn drop(&mut self) {
        if self.user_host.claim_kind(self.tab) == Ok(Some(ClaimKind::Reserved)) {
            self.user_host.forget(self.tab);
        }
    }
}

#[async_trait]
impl Host for UserHost {
    async fn open_tab(&self) -> Result<TabId> {
        self.check_not_stopped()?;
        // In a task of its own, so that a cancelled call leaves no tab without an owner.
        let opening = tokio::spawn(self.claim(ClaimKind::Opened).user_host.open_and_claim());
        opening.await.map_err(|cause| Error::new(ErrorCode::Internal, cause.to_string()))?
    }

    async fn attach(&self, tab: &TabId) -> Result<Attachment> {
        let link = self.browser.connected().await?;
        let tab = chrome_tab(tab)?;
        let read_only = self.claim_kind(tab)?.ok_or_else(tab_closed)? == ClaimKind::Reserved;
        // The user may have stopped it by dismissing the debugging bar, which attaching would bring back.
        self.check_not_stopped()?;
        let (sender, events) = unbounded_channel();
        let cdp = {
            let mut state = self.browser.state.lock();
            state.serial += 1;
            let serial = state.serial;
            state.attachments.insert(tab, (serial, sender));
            RelayCdp { browser: self.browser.clone(), link: link.clone(), tab, serial }
        };
        let limits = self.limits.lock().clone();
        call_on(&link, AttachDebugger { tab, limits }).await.map_err(explain_refused_attach)?;
        let presence = if read_only { Presence::Reading } else { Presence::BesideUser };
        Ok(Attachment { cdp: Arc::new(cdp), events, background: !read_only, viewport: None, presence })
    }

    async fn close_tab(&self, tab: &TabId) -> Result<Parting> {
        let tab = chrome_tab(tab)?;
        match self.claim_kind(tab)? {
            Some(_) => self.release(tab, true).await,
            None => Ok(Parting::Closed),
        }
    }

    async fn resize_window(&self, tab: &TabId, width: u32, height: u32) -> Result<bool> {
        let tab = chrome_tab(tab)?;
        if !self.own_window || self.require(tab)? != ClaimKind::Opened {
            return Ok(false);
        }
        self.browser.call(ResizeWindow { tab, width, height }).await
    }

    fn logins(&self) -> crate::Logins {
        crate::Logins::OfUser
    }

    fn follow_scope(&self, scope: &Scope) {
        let limits = limits_of(scope);
        if std::mem::replace(&mut *self.limits.lock(), limits.clone()) != limits {
            for tab in self.claimed_tabs() {
                self.browser.notify(LimitTab { tab, limits: limits.clone() });
            }
        }
    }

    async fn close(&self) {
        self.closed.store(true, Ordering::SeqCst);
        let tabs = self.claimed_tabs();
        if self.browser.link().is_some() {
            let releases = futures::future::join_all(tabs.iter().map(|tab| self.release(*tab, false)));
            let _ = tokio::time::timeout(CLOSE_WAIT, releases).await;
        }
        tabs.into_iter().for_each(|tab| self.forget(tab));
    }
}

pub fn stopped_by_user() -> Error {
    Error::new(ErrorCode::StoppedByUser, "the user pressed Stop")
}

fn tab_closed() -> Error {
    Error::new(ErrorCode::PageGone, "the page is gone: its tab was closed")
}

fn explain_refused_attach(error: Error) -> Error {
    if error.message.contains(FOREIGN_FRAME) {
        Error::new(ErrorCode::PageBlocked, FOREIGN_FRAME_REASON)
            .with_hint(
                "The tab stays as it is. Ask the user to turn that extension off for this site, or go on elsewhere.",
            )
            .and_remedy(ToolRemedy::NewTab)
    } else if error.message.contains("No tab with") {
        tab_closed()
    } else if error.message.contains("by policy") {
        error.with_hint("Whoever manages this browser has ruled that out, in any tab. chrome://policy shows the rules.")
    } else if error.code == ErrorCode::PageBlocked {
        error
            .with_hint("Chrome keeps extensions out of its own pages and the Web Store.")
            .and_remedy(ToolRemedy::NewTab)
    } else {
        error
    }
}

pub fn tab_id(tab: ChromeTab) -> TabId {
    TabId(tab.to_string())
}

pub fn chrome_tab(tab: &TabId) -> Result<ChromeTab> {
    tab.0.parse().map_err(|_| Error::new(ErrorCode::NotFound, format!("there is no tab {}", tab.0)))
}
