//! The conversations that are in memory, and the parts of the daemon that they work with.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::{Arc, Weak};

use async_trait::async_trait;
use parking_lot::Mutex;
use tabhand_home::{Database, Home};
use tabhand_protocol::chat::{ChatUpdate, Conversation};
use tabhand_protocol::remedy::{Listing, Remedy};
use tabhand_protocol::tools::{ScheduleCall, ToolOutput};
use tabhand_protocol::{Error, ErrorCode, Result};
use tabhand_sessions::Lifetime;
use tabhand_sessions::gate::{Gate, Grant};
use tabhand_skills::Library;
use tabhand_store::{Filter, Store};
use tokio::sync::broadcast;

use crate::journal::Journal;
use crate::journal::machine::Command;

/// A watcher of the list that falls this far behind is told to start again.
const NEWS_BACKLOG: usize = 1024;

/// A conversation in memory still masks the passwords that were typed in it, which are stored nowhere.
/// Schedules start new ones for as long as the daemon lives, so there must be a bound.
const MOST_IDLE_IN_MEMORY: usize = 200;

/// Stands for the conversation that was used last. No id is this short.
const LAST: &str = "last";

/// The schedule tools of an agent. Schedules are built on conversations, so they are handed in from above.
#[async_trait]
pub trait ScheduleTools: Send + Sync {
    async fn run(self: Arc<Self>, author: Conversation, grant: &Grant, call: ScheduleCall) -> Result<ToolOutput>;
}

pub struct Chats {
    pub(crate) home: Home,
    pub(crate) gate: Arc<Gate>,
    pub(crate) skills: Arc<Library>,
    pub(crate) lifetime: Lifetime,
    /// Weak, because the scheduler holds the conversations.
    pub(crate) schedule_tools: Weak<dyn ScheduleTools>,
    database: Arc<Database>,
    /// Whether the requests that an earlier daemon left running have been marked as lost.
    recovered: Mutex<bool>,
    pub(crate) loaded: Mutex<HashMap<String, Arc<Journal>>>,
    pub(crate) news: broadcast::Sender<ChatUpdate>,
    /// Makes "is this message new?" and storing it one step.
    pub(crate) sending: Mutex<()>,
}

impl Chats {
    pub fn new(
        home: Home,
        database: Arc<Database>,
        gate: Arc<Gate>,
        skills: Arc<Library>,
        lifetime: Lifetime,
        schedule_tools: Weak<dyn ScheduleTools>,
    ) -> Self {
        Self {
            home,
            gate,
            skills,
            lifetime,
            schedule_tools,
            database,
            recovered: Mutex::default(),
            loaded: Mutex::default(),
            news: broadcast::Sender::new(NEWS_BACKLOG),
            sending: Mutex::default(),
        }
    }

    /// Every change to any conversation, from now on.
    pub fn subscribe(&self) -> broadcast::Receiver<ChatUpdate> {
        self.news.subscribe()
    }

    /// The store, in which no request of an earlier daemon still counts as running.
    pub(crate) fn store(&self) -> Result<Arc<Store>> {
        let store = self.database.store()?;
        let mut recovered = self.recovered.lock();
        if !*recovered {
            for chat in store.active()? {
                self.load(&store, chat)?;
            }
            *recovered = true;
        }
        Ok(store)
    }

    pub fn get(&self, id: &str) -> Result<Arc<Journal>> {
        let store = self.store()?;
        let last = if id == LAST { store.list(&Filter::default(), 1)?.pop() } else { None };
        if id == LAST && last.is_none() {
            return Err(Error::new(ErrorCode::NotFound, "there is no conversation yet").with_remedy(Remedy::StartChat));
        }
        let id = last.as_ref().map_or(id, |chat| &chat.id);
        let mut all = self.loaded.lock();
        if let Some(journal) = all.get(id) {
            return Ok(journal.clone());
        }
        let journal = self.load(&store, store.conversation(id)?.ok_or_else(|| not_found(id))?)?;
        all.insert(id.to_owned(), journal.clone());
        Ok(journal)
    }

    /// A request that is running on disk but not in memory has lost its runner.
    fn load(&self, store: &Arc<Store>, chat: Conversation) -> Result<Arc<Journal>> {
        let journal = Journal::new(chat, store.clone(), self.news.clone());
        journal.run(Command::Lost)?;
        Ok(Arc::new(journal))
    }

    /// It is stored with its first command.
    pub(crate) fn create(&self) -> Result<Arc<Journal>> {
        let store = self.store()?;
        let id = new_id();
        let journal =
            Arc::new(Journal::new(Conversation { id: id.clone(), ..Default::default() }, store, self.news.clone()));
        self.loaded.lock().insert(id, journal.clone());
        Ok(journal)
    }

    /// The next use reads it from the store again.
    pub(crate) fn forget(&self, id: &str) {
        self.loaded.lock().remove(id);
    }

    /// Forgets those that have been idle longest. A queued message keeps its own, which holds its sender's environment.
    pub(crate) fn forget_surplus(&self) {
        let mut all = self.loaded.lock();
        if all.len() <= MOST_IDLE_IN_MEMORY {
            return;
        }
        let unused = all.values().filter(|journal| Arc::strong_count(journal) == 1).map(|journal| journal.view());
        let mut idle: Vec<_> = unused.filter(|chat| chat.queue.is_empty()).collect();
        idle.sort_by_key(|chat| Reverse(chat.updated_at));
        for chat in idle.iter().skip(MOST_IDLE_IN_MEMORY) {
            all.remove(&chat.id);
        }
    }
}

pub fn new_id() -> String {
    // Without i, l, o and u, which are misread or spell words.
    const ALPHABET: &[u8; 32] = b"0123456789abcdefghjkmnpqrstvwxyz";
    (0..10).map(|_| char::from(ALPHABET[rand::random_range(..ALPHABET.len())])).collect()
}

pub(crate) fn not_found(id: &str) -> Error {
    Error::new(ErrorCode::NotFound, format!("there is no conversation {id}")).with_remedy(Listing::Chats)
}

#[cfg(test)]
mod tests {
    use tabhand_sessions::browsers::Browsers;
    use tabhand_sessions::rights::Rights;
    use tabhand_sessions::sessions::Sessions;

    use super::*;

    struct NoSchedules;

    #[async_trait]
    impl ScheduleTools for NoSchedules {
        async fn run(self: Arc<Self>, _: Conversation, _: &Grant, _: ScheduleCall) -> Result<ToolOutput> {
            unreachable!("no agent runs here")
        }
    }

    fn chats_in(home: Home) -> Chats {
        let lifetime = Lifetime::default();
        let database = Arc::new(Database::new(home.clone()));
        let sessions = Arc::new(Sessions::load(home.clone(), broadcast::Sender::new(1), lifetime.work.clone()));
        let browsers = Arc::new(Browsers::new(home.clone()).unwrap());
        let rights = Arc::new(Rights::new(home.clone(), database.clone(), sessions.clone()));
        let gate = Arc::new(Gate::new(home.clone(), sessions, browsers, rights, lifetime.shutdown.clone()));
        Chats::new(home.clone(), database, gate, Arc::new(Library::new(home)), lifetime, Weak::<NoSchedules>::new())
    }

    #[test]
    fn idle_conversations_leave_memory_and_come_back_from_the_store() {
        let home = tempfile::tempdir().unwrap();
        let chats = chats_in(Home::at(home.path()).unwrap());
        let in_use = chats.create().unwrap();
        let store = chats.store().unwrap();
        let oldest = Conversation { id: "oldest".into(), title: "Lamps".into(), updated_at: -1, ..Default::default() };
        store.append(&Default::default(), &oldest, &[], &[0; 0]).unwrap();
        chats.get("oldest").unwrap();
        (0..MOST_IDLE_IN_MEMORY).for_each(|_| drop(chats.create().unwrap()));

        chats.forget_surplus();
        assert_eq!(chats.loaded.lock().len(), MOST_IDLE_IN_MEMORY + 1);
        assert!(Arc::ptr_eq(&chats.get(&in_use.id).unwrap(), &in_use));
        assert!(!chats.loaded.lock().contains_key("oldest"));
        assert_eq!(chats.get("oldest").unwrap().view().title, "Lamps");
    }
}
