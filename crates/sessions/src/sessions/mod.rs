//! Named sessions. Each has a serial queue and at most one browser; different sessions run in parallel.

mod interrupt;
mod ledger;
mod session;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use futures::future::join_all;
use parking_lot::Mutex;
use tabhand_home::Home;
use tabhand_protocol::daemon::SessionInfo;
use tabhand_protocol::remedy::Listing;
use tabhand_protocol::{Error, ErrorCode, Event, Result};
use tokio::sync::broadcast;

pub use self::interrupt::Interrupt;
use self::ledger::Ledger;
pub use self::session::{Session, SessionLink, SessionUse};
use crate::activity::Activity;

/// Each costs a renderer process, so a runaway script is refused before it exhausts the machine.
const MAX_SESSIONS: usize = 64;
const MAX_NAME_CHARS: usize = 64;

pub struct Sessions {
    /// Those that are open or in use.
    live: Mutex<BTreeMap<String, Arc<Session>>>,
    ledger: Ledger,
    events: broadcast::Sender<Event>,
    work: Activity,
}

pub fn check_name(name: &str) -> Result<()> {
    let length_fits = (1..=MAX_NAME_CHARS).contains(&name.chars().count());
    if length_fits && !name.contains(|c: char| c.is_control() || c == ':') {
        return Ok(());
    }
    Err(Error::new(
        ErrorCode::InvalidParams,
        format!("a session's name has 1 to {MAX_NAME_CHARS} characters, and no colon"),
    ))
}

impl Sessions {
    pub fn load(home: Home, events: broadcast::Sender<Event>, work: Activity) -> Self {
        Self { live: Mutex::default(), ledger: Ledger::load(home), events, work }
    }

    /// Finds or makes a session. One that never gets a browser is forgotten after its last use.
    pub fn enter(&self, name: String) -> Result<SessionUse<'_>> {
        let mut live = self.live.lock();
        if live.len() >= MAX_SESSIONS && !live.contains_key(&name) {
            return Err(Error::new(ErrorCode::LimitExceeded, format!("{MAX_SESSIONS} sessions are open already"))
                .with_hint("Close one.")
                .and_remedy(Listing::Sessions));
        }
        Ok(SessionUse::new(self, live.entry(name).or_insert_with_key(|name| Arc::new(Session::new(name.clone())))))
    }

    pub fn get(&self, name: &str) -> Option<SessionUse<'_>> {
        self.live.lock().get(name).map(|session| SessionUse::new(self, session))
    }

    pub fn has_tab(&self, name: &str) -> bool {
        self.get(name).is_some_and(|session| session.has_tab())
    }

    pub fn list(&self) -> Vec<SessionInfo> {
        self.live.lock().values().filter_map(|session| session.info()).collect()
    }

    pub fn links(&self) -> Vec<Arc<SessionLink>> {
        self.live.lock().values().filter_map(|session| session.current_link()).collect()
    }

    pub async fn close_where(&self, chosen: impl Fn(&str) -> bool) {
        let sessions = self.select(|session| chosen(session.name()));
        join_all(sessions.iter().map(|session| session.close(None))).await;
    }

    pub async fn expire(&self, limit: Duration) {
        let sessions = self.select(|session| session.is_idle_for(limit));
        join_all(sessions.iter().map(|session| session.expire(limit))).await;
    }

    fn select(&self, chosen: impl Fn(&Session) -> bool) -> Vec<SessionUse<'_>> {
        self.live
            .lock()
            .values()
            .filter(|session| chosen(session))
            .map(|session| SessionUse::new(self, session))
            .collect()
    }

    pub fn subscribe(&self) -> broadcast::Receiver<Event> {
        self.events.subscribe()
    }

    pub(crate) fn announce(&self, event: Event) {
        let _ = self.events.send(event);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_session_too_many_is_refused_until_another_ends() {
        let home = tempfile::tempdir().unwrap();
        let sessions = Sessions::load(Home::at(home.path()).unwrap(), broadcast::Sender::new(1), Activity::default());
        let mut open: Vec<_> = (0..MAX_SESSIONS).map(|name| sessions.enter(name.to_string()).unwrap()).collect();
        assert!(sessions.enter("more".into()).is_err_and(|error| error.code == ErrorCode::LimitExceeded));
        assert!(sessions.enter("0".into()).is_ok());
        open.pop();
        assert!(sessions.enter("more".into()).is_ok());
    }
}
