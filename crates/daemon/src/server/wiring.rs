//! Builds the daemon's parts, and hands each the others that it needs.

use std::sync::{Arc, Weak};

use tabhand_chat::Chats;
use tabhand_chat::rows::RowRuns;
use tabhand_home::{Database, Home, socket};
use tabhand_protocol::daemon::{DaemonInfo, Status};
use tabhand_protocol::{Error, ErrorCode, Event, Peer, Result};
use tabhand_sessions::Lifetime;
use tabhand_sessions::browsers::Browsers;
use tabhand_sessions::gate::Gate;
use tabhand_sessions::rights::Rights;
use tabhand_sessions::sessions::Sessions;
use tabhand_skills::Library;
use tokio::sync::broadcast;

use super::pairing::Pairing;
use crate::automatic_skills::AutomaticSkills;
use crate::recording::Recordings;
use crate::schedules::Scheduler;

/// A subscriber that falls this far behind loses the oldest events.
const EVENT_BACKLOG: usize = 1024;

/// Only the server and the lifecycle hold this. Every handler is given just the parts that it uses.
pub struct Daemon {
    pub home: Home,
    pub info: DaemonInfo,
    pub lifetime: Lifetime,
    pub database: Arc<Database>,
    pub sessions: Arc<Sessions>,
    pub browsers: Arc<Browsers>,
    pub scheduler: Arc<Scheduler>,
    pub(super) rights: Arc<Rights>,
    pub(super) gate: Arc<Gate>,
    pub(super) skills: Arc<Library>,
    pub(super) chats: Arc<Chats>,
    pub(super) automatic_skills: AutomaticSkills,
    pub(super) recordings: Arc<Recordings>,
    pub(super) row_runs: RowRuns,
    pub pairing: Pairing,
    /// News for subscribed connections.
    pub(super) events: broadcast::Sender<Event>,
}

impl Daemon {
    pub fn new(home: Home) -> Result<Arc<Self>> {
        let lifetime = Lifetime::default();
        let events = broadcast::Sender::new(EVENT_BACKLOG);
        let database = Arc::new(Database::new(home.clone()));
        let skills = Arc::new(Library::new(home.clone()));
        let sessions = Arc::new(Sessions::load(home.clone(), events.clone(), lifetime.work.clone()));
        let browsers = Arc::new(Browsers::new(home.clone())?);
        let rights = Arc::new(Rights::new(home.clone(), database.clone(), sessions.clone()));
        let gate = Arc::new(Gate::new(
            home.clone(),
            sessions.clone(),
            browsers.clone(),
            rights.clone(),
            lifetime.shutdown.clone(),
        ));
        // Runs are conversations, and the agent of a conversation may have the schedule tools.
        let scheduler = Arc::new_cyclic(|scheduler: &Weak<Scheduler>| {
            let chats = Chats::new(
                home.clone(),
                database.clone(),
                gate.clone(),
                skills.clone(),
                lifetime.clone(),
                scheduler.clone(),
            );
            Scheduler::new(
                home.clone(),
                database.clone(),
                browsers.clone(),
                skills.clone(),
                Arc::new(chats),
                lifetime.clone(),
            )
        });
        let chats = scheduler.chats.clone();
        Ok(Arc::new(Self {
            info: DaemonInfo {
                pid: std::process::id(),
                version: Peer::current().version,
                socket: socket::address(&home).to_string_lossy().into_owned().into(),
                started: format!("{:.0}", jiff::Timestamp::now()),
            },
            automatic_skills: AutomaticSkills::new(skills.clone(), browsers.clone(), chats.clone()),
            recordings: Arc::new(Recordings::new(gate.clone(), database.clone(), lifetime.clone())),
            row_runs: RowRuns::default(),
            pairing: Pairing::new(browsers.clone()),
            home,
            lifetime,
            database,
            sessions,
            browsers,
            scheduler,
            rights,
            gate,
            skills,
            chats,
            events,
        }))
    }

    pub fn status(&self) -> Status {
        Status { daemon: Some(self.info.clone()), sessions: self.sessions.list() }
    }

    pub fn begin_stop(&self, only_if_idle: bool) -> Result<()> {
        if only_if_idle && self.lifetime.work.holds() > 0 {
            return Err(Error::new(ErrorCode::Conflict, "the daemon has an open session or running work"));
        }
        self.announce(Event::ShuttingDown);
        self.lifetime.shutdown.cancel();
        Ok(())
    }

    pub fn announce(&self, event: Event) {
        let _ = self.events.send(event);
    }
}
