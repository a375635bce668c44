//! The daemon's shared state.

use std::sync::Arc;

use tabhand_protocol::daemon::{DaemonInfo, Status};
use tabhand_protocol::{Error, ErrorCode, Event, Peer, Result};
use tokio::sync::broadcast;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use crate::activity::Activity;
use crate::browsers::Browsers;
use crate::gate::Tokens;
use crate::sessions::Sessions;
use crate::user_browsers::UserBrowsers;
use crate::{Home, socket};

/// A subscriber that falls this far behind loses the oldest events.
const EVENT_BACKLOG: usize = 1024;

pub struct Daemon {
    pub(crate) home: Home,
    pub(crate) info: DaemonInfo,
    pub(crate) sessions: Sessions,
    pub(crate) browsers: Browsers,
    pub(crate) user_browsers: UserBrowsers,
    pub(crate) skills: crate::skills::Library,
    pub(crate) tokens: Tokens,
    pub(crate) recordings: crate::replay::recording::Recordings,
    pub(crate) rights: crate::rights::Rights,
    pub(crate) chats: crate::chat::Chats,
    pub(crate) schedules: crate::schedules::Schedules,
    /// News for subscribed connections.
    pub(crate) events: broadcast::Sender<Event>,
    /// Held by work that neither an idle exit nor a newer version may cut short: requests, replies, open sessions.
    pub(crate) work: Activity,
    /// Held by whoever is connected, and by each schedule. It prevents an idle exit only.
    pub(crate) presence: Activity,
    /// Cancelled when the daemon starts to stop.
    pub(crate) shutdown: CancellationToken,
    /// Tasks that get a few seconds to end after `shutdown`.
    pub(crate) tasks: TaskTracker,
}

impl Daemon {
    pub(crate) fn new(home: Home) -> Result<Arc<Self>> {
        let (events, work) = (broadcast::Sender::new(EVENT_BACKLOG), Activity::default());
        let presence = Activity::default();
        Ok(Arc::new(Self {
            info: DaemonInfo {
                pid: std::process::id(),
                version: Peer::current().version,
                socket: socket::address(&home).to_string_lossy().into_owned().into(),
                started: format!("{:.0}", jiff::Timestamp::now()),
            },
            sessions: Sessions::load(home.clone(), events.clone(), work.clone()),
            browsers: Browsers::new(home.clone())?,
            user_browsers: UserBrowsers::new(&home),
            skills: crate::skills::Library::new(home.clone()),
            tokens: Tokens::default(),
            recordings: Default::default(),
            rights: Default::default(),
            chats: crate::chat::Chats::new(home.clone()),
            schedules: crate::schedules::Schedules::load(home.clone(), presence.clone()),
            events,
            work,
            presence,
            shutdown: CancellationToken::new(),
            tasks: TaskTracker::new(),
            home,
        }))
    }

    pub(crate) fn status(&self) -> Status {
        Status { daemon: Some(self.info.clone()), sessions: self.sessions.list() }
    }

    pub(crate) fn begin_stop(&self, only_if_idle: bool) -> Result<()> {
        if only_if_idle && self.work.holds() > 0 {
            return Err(Error::new(ErrorCode::Conflict, "the daemon has an open session or running work"));
        }
        self.announce(Event::ShuttingDown);
        self.shutdown.cancel();
        Ok(())
    }

    pub(crate) fn announce(&self, event: Event) {
        let _ = self.events.send(event);
    }
}
