//! One session: its queue, its browser and the user's Stop.

use std::ops::Deref;
use std::sync::{Arc, Weak};
use std::time::Duration;

use parking_lot::Mutex;
use tabhand_browser::Session as Engine;
use tabhand_browser::relay::stopped_by_user;
use tabhand_protocol::daemon::SessionInfo;
use tabhand_protocol::remedy::Remedy;
use tabhand_protocol::{Error, ErrorCode, Event, Result, SessionSpec};

use super::ledger::Entry;
use super::{Interrupt, Sessions};
use crate::activity::{Activity, Hold};
use crate::browsers::{Lease, Opened, display_name};

/// A browser that has frozen must not keep a session from closing.
const CLOSE_GRACE: Duration = Duration::from_secs(5);

pub struct Session {
    name: String,
    /// Tokio's mutex is fair, so calls run in the order in which they came.
    pub queue: tokio::sync::Mutex<()>,
    uses: Activity,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    link: Option<Arc<SessionLink>>,
    stopped: bool,
    /// The calls that are running or queued.
    calls: Vec<Weak<Interrupt>>,
}

/// A session's part of a browser.
pub struct SessionLink {
    pub engine: Engine,
    /// The one that the engine stands on.
    pub host: Arc<dyn tabhand_browser::Host>,
    /// As it was opened, with the browser spelled out.
    pub spec: SessionSpec,
    pub lease: Lease,
    _working: Hold,
}

impl Session {
    pub(super) fn new(name: String) -> Self {
        Self { name, queue: tokio::sync::Mutex::default(), uses: Activity::default(), state: Mutex::default() }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its link, even if the browser has gone since.
    pub fn current_link(&self) -> Option<Arc<SessionLink>> {
        self.state.lock().link.clone()
    }

    pub fn has_tab(&self) -> bool {
        self.current_link().is_some_and(|link| link.engine.has_tab())
    }

    pub fn is_open(&self) -> bool {
        self.current_link().is_some_and(|link| link.lease.is_alive() && !link.engine.is_gone())
    }

    pub(super) fn info(&self) -> Option<SessionInfo> {
        let state = self.state.lock();
        let browser = display_name(&state.link.as_ref()?.spec);
        Some(SessionInfo {
            name: self.name.clone(),
            browser,
            busy: self.queue.try_lock().is_err(),
            stopped: state.stopped,
        })
    }

    pub(super) fn is_idle_for(&self, limit: Duration) -> bool {
        self.uses.idle_for(limit)
    }

    /// Registers a call for as long as the result lives.
    pub fn interruptible(&self) -> Arc<Interrupt> {
        let interrupt = Arc::default();
        let calls = &mut self.state.lock().calls;
        calls.retain(|call| call.strong_count() > 0);
        calls.push(Arc::downgrade(&interrupt));
        interrupt
    }

    /// Ends the running and queued calls with `reason`.
    pub fn interrupt(&self, reason: &Error, except: Option<&Interrupt>) {
        let calls: Vec<_> = self.state.lock().calls.iter().filter_map(Weak::upgrade).collect();
        for call in calls.iter().filter(|call| !except.is_some_and(|spared| std::ptr::eq(spared, &***call))) {
            call.fire(reason.clone());
        }
    }

    pub fn check_not_stopped(&self) -> Result<()> {
        if self.state.lock().stopped { Err(stopped_by_user()) } else { Ok(()) }
    }
}

/// A session, kept from expiring.
pub struct SessionUse<'a> {
    sessions: &'a Sessions,
    session: Arc<Session>,
    hold: Option<Hold>,
}

impl<'a> SessionUse<'a> {
    pub(super) fn new(sessions: &'a Sessions, session: &Arc<Session>) -> Self {
        Self { sessions, session: Arc::clone(session), hold: Some(session.uses.hold()) }
    }

    /// The user's Stop ends the calls in flight and refuses input until it is lifted.
    pub fn set_stopped(&self, stopped: bool) {
        self.state.lock().stopped = stopped;
        let session = self.name.clone();
        if stopped {
            self.interrupt(&stopped_by_user(), None);
        }
        self.sessions.announce(if stopped { Event::UserInterrupt { session } } else { Event::UserResumed { session } });
    }

    /// Its browser, if `wanted` does not ask for another.
    pub fn link(&self, wanted: &SessionSpec) -> Result<Arc<SessionLink>> {
        let Some(link) = self.current_link() else {
            return Err(match self.sessions.ledger.get(&self.name) {
                Some(Entry { loss, .. }) => {
                    Error::new(ErrorCode::PageGone, format!("the session's page is gone: {loss}"))
                }
                None => Error::new(ErrorCode::NoPage, "this session has no page yet"),
            });
        };
        match link.lease.contradiction(&link.spec, wanted) {
            Some(difference) => {
                Err(Error::new(ErrorCode::Conflict, format!("session {} is open {difference}", self.name))
                    .with_hint("Close it first, or work in another session.")
                    .and_remedy(Remedy::flag("--session NAME")))
            }
            None => Ok(link),
        }
    }

    /// It had a page, and lost it without being closed.
    pub fn was_lost(&self) -> bool {
        !self.is_open() && (self.current_link().is_some() || self.sessions.ledger.get(&self.name).is_some())
    }

    /// A session that lost its browser comes back in the same one, unless `wanted` names another. Then it is `fresh`.
    pub fn inherit(&self, wanted: &SessionSpec, fresh: SessionSpec) -> SessionSpec {
        let earlier = self.current_link().map(|link| link.spec.clone());
        let earlier = earlier.or_else(|| self.sessions.ledger.get(&self.name).map(|entry| entry.spec));
        // Only closing it lifts its limit.
        let sites = wanted.sites.clone().or_else(|| earlier.as_ref()?.sites.clone());
        match earlier {
            Some(earlier) if wanted.browser.is_none() || wanted.browser == earlier.browser => SessionSpec {
                headed: wanted.headed || earlier.headed,
                profile: wanted.profile.clone().or(earlier.profile),
                proxy: wanted.proxy.clone().or(earlier.proxy),
                window: wanted.window || earlier.window,
                sites,
                ..earlier
            },
            _ => SessionSpec { sites, ..fresh },
        }
    }

    pub fn bind(&self, Opened { host, spec, lease }: Opened, report_loss: bool) -> Arc<SessionLink> {
        let spec = SessionSpec { name: self.name.clone(), ..spec };
        if report_loss {
            let loss = "the daemon was killed or crashed".to_owned();
            self.sessions.ledger.set(&self.name, Some(Entry { spec: spec.clone(), loss }));
        }
        let link = Arc::new(SessionLink {
            host: Arc::clone(&host.host),
            engine: Engine::new(host, crate::data::document_reader()),
            spec,
            lease,
            _working: self.sessions.work.hold(),
        });
        self.state.lock().link = Some(Arc::clone(&link));
        if link.lease.user_host().is_some_and(|user_host| user_host.browser.is_stopped(&self.name)) {
            self.state.lock().stopped = true;
        }
        tracing::info!(session = self.name, browser = display_name(&link.spec), "session opened");
        self.sessions.announce(Event::SessionOpened { session: self.name.clone() });
        link
    }

    /// Ends it and every call but `except`. False when it was not open.
    pub async fn close(&self, except: Option<&Interrupt>) -> bool {
        self.interrupt(&Error::new(ErrorCode::Cancelled, "the session was closed"), except);
        self.sessions.ledger.set(&self.name, None);
        self.unlink().await
    }

    pub(super) async fn expire(&self, limit: Duration) {
        // Holding the queue keeps a call that has just arrived from losing its page halfway.
        let Ok(_front_of_queue) = self.queue.try_lock() else { return };
        if let Some(entry) = self.sessions.ledger.get(&self.name) {
            let idle = jiff::SignedDuration::try_from(limit).unwrap_or_default();
            let loss = format!("the session was closed after {idle:#} without a call");
            self.sessions.ledger.set(&self.name, Some(Entry { loss, ..entry }));
        }
        self.unlink().await;
    }

    async fn unlink(&self) -> bool {
        let link = {
            let mut state = self.state.lock();
            state.stopped = false;
            state.link.take()
        };
        let Some(link) = link else { return false };
        // A task of its own, so that a client that goes away cannot leave the tabs half closed.
        let _ = tokio::spawn(async move { tokio::time::timeout(CLOSE_GRACE, link.engine.close()).await }).await;
        tracing::info!(session = self.name, "session closed");
        self.sessions.announce(Event::SessionClosed { session: self.name.clone() });
        true
    }
}

impl Deref for SessionUse<'_> {
    type Target = Session;

    fn deref(&self) -> &Session {
        &self.session
    }
}

impl Drop for SessionUse<'_> {
    fn drop(&mut self) {
        let mut live = self.sessions.live.lock();
        self.hold = None;
        if self.uses.holds() == 0 && self.state.lock().link.is_none() {
            live.remove(&self.name);
        }
    }
}
