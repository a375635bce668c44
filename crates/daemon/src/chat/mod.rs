//! Conversations: `machine` holds the rules, `live` stores what they decide, and `runner` carries a request out.

mod attached;
mod bridge;
mod calls;
mod delete;
mod elements;
mod export;
mod feed;
mod free_sites;
mod hints;
mod images;
mod live;
mod machine;
mod markdown;
mod memory;
mod recorder;
pub mod replay;
mod results;
mod retention;
mod review;
mod runner;
pub mod scheduled;
mod send;
mod session;
mod skill;
mod step;
mod tools;
mod turn;
mod typed;
mod video;
mod witness;

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;
use tabhand_protocol::chat::{ChatOptions, ChatUpdate, Conversation};
use tabhand_protocol::{Error, ErrorCode, Result};
use tabhand_store::{Filter, Store};
use tokio::sync::broadcast;

pub use self::calls::handle;
pub use self::delete::tidy;
use self::live::Live;
use self::machine::Command;
pub use self::results::save_new;
pub use self::send::{send, store_refused};
pub use self::tools::methods;
use crate::Home;

/// A watcher of the list that falls this far behind is told to start again.
const NEWS_BACKLOG: usize = 1024;

/// A conversation in memory still masks the passwords that were typed in it, which are stored nowhere.
/// Schedules start new ones for as long as the daemon lives, so there must be a bound.
const MOST_IDLE_IN_MEMORY: usize = 200;

/// Stands for the conversation that was used last. No id is this short.
const LAST: &str = "last";

pub struct Chats {
    home: Home,
    /// Opened on first use, so that browser commands never pay for it.
    store: Mutex<Option<Arc<Store>>>,
    live: Mutex<HashMap<String, Arc<Live>>>,
    news: broadcast::Sender<ChatUpdate>,
    /// Makes "is this message new?" and storing it one step.
    sending: Mutex<()>,
}

impl Chats {
    pub fn new(home: Home) -> Self {
        let news = broadcast::Sender::new(NEWS_BACKLOG);
        Self { home, store: Mutex::default(), live: Mutex::default(), news, sending: Mutex::default() }
    }

    pub fn store(&self) -> Result<Arc<Store>> {
        let mut slot = self.store.lock();
        if let Some(store) = &*slot {
            return Ok(store.clone());
        }
        let store = Arc::new(Store::open(self.home.root())?);
        for chat in store.active()? {
            self.load(&store, chat)?;
        }
        Ok(slot.insert(store).clone())
    }

    pub fn checkpoint(&self) {
        if let Some(Err(error)) = self.store.lock().as_ref().map(|store| store.checkpoint()) {
            tracing::warn!(%error, "the newest writes stay in the database's log");
        }
    }

    fn get(&self, id: &str) -> Result<Arc<Live>> {
        let store = self.store()?;
        let last = if id == LAST { store.list(&Filter::default(), 1)?.pop() } else { None };
        if id == LAST && last.is_none() {
            return Err(Error::new(ErrorCode::NotFound, "there is no conversation yet")
                .with_hint("Start one with `tabhand run TASK`."));
        }
        let id = last.as_ref().map_or(id, |chat| &chat.id);
        let mut all = self.live.lock();
        if let Some(live) = all.get(id) {
            return Ok(live.clone());
        }
        let live = self.load(&store, store.conversation(id)?.ok_or_else(|| not_found(id))?)?;
        all.insert(id.to_owned(), live.clone());
        Ok(live)
    }

    /// A request that is running on disk but not in memory has lost its runner.
    fn load(&self, store: &Arc<Store>, chat: Conversation) -> Result<Arc<Live>> {
        let live = Live::new(chat, store.clone(), self.news.clone());
        live.run(Command::Lost)?;
        Ok(Arc::new(live))
    }

    /// It is stored with its first command.
    fn create(&self) -> Result<Arc<Live>> {
        let (store, id) = (self.store()?, new_id());
        let live = Arc::new(Live::new(Conversation { id: id.clone(), ..Default::default() }, store, self.news.clone()));
        self.live.lock().insert(id, live.clone());
        Ok(live)
    }

    /// The next use reads it from the store again.
    fn forget(&self, id: &str) {
        self.live.lock().remove(id);
    }

    /// Forgets those that have been idle longest. A queued message keeps its own, which holds its sender's environment.
    fn forget_surplus(&self) {
        let mut all = self.live.lock();
        if all.len() <= MOST_IDLE_IN_MEMORY {
            return;
        }
        let unused = all.values().filter(|live| Arc::strong_count(live) == 1).map(|live| live.view());
        let mut idle: Vec<_> = unused.filter(|chat| chat.queue.is_empty()).collect();
        idle.sort_by_key(|chat| Reverse(chat.updated_at));
        for chat in idle.iter().skip(MOST_IDLE_IN_MEMORY) {
            all.remove(&chat.id);
        }
    }
}

/// Refuses options that no reply could run with, whatever its agent.
pub fn check_options(options: &ChatOptions) -> Result<()> {
    if options.max_steps == Some(0) {
        return Err(Error::new(ErrorCode::InvalidParams, "the step budget must be at least 1"));
    }
    crate::gate::Limits::of(options)?;
    tools::methods(options).map(drop)
}

/// Whether the conversation is still at work, or left a tab on `url`.
pub fn may_have_opened(daemon: &crate::Daemon, id: &str, url: &str) -> bool {
    let review = daemon.chats.get(id).and_then(|live| review::review(&live));
    review.is_ok_and(|it| it.conversation.state.is_active() || it.last_page.as_deref() == Some(url))
}

pub fn new_id() -> String {
    // Without i, l, o and u, which are misread or spell words.
    const ALPHABET: &[u8; 32] = b"0123456789abcdefghjkmnpqrstvwxyz";
    (0..10).map(|_| char::from(ALPHABET[rand::random_range(..ALPHABET.len())])).collect()
}

fn not_found(id: &str) -> Error {
    Error::new(ErrorCode::NotFound, format!("there is no conversation {id}")).with_hint("See `tabhand chat list`.")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn idle_conversations_leave_memory_and_come_back_from_the_store() {
        let home = tempfile::tempdir().unwrap();
        let chats = Chats::new(Home::at(home.path()).unwrap());
        let (in_use, store) = (chats.create().unwrap(), chats.store().unwrap());
        let oldest = Conversation { id: "oldest".into(), title: "Lamps".into(), updated_at: -1, ..Default::default() };
        store.append(&Default::default(), &oldest, &[], &[0; 0]).unwrap();
        chats.get("oldest").unwrap();
        (0..MOST_IDLE_IN_MEMORY).for_each(|_| drop(chats.create().unwrap()));

        chats.forget_surplus();
        assert_eq!(chats.live.lock().len(), MOST_IDLE_IN_MEMORY + 1);
        assert!(Arc::ptr_eq(&chats.get(&in_use.id).unwrap(), &in_use));
        assert!(!chats.live.lock().contains_key("oldest"));
        assert_eq!(chats.get("oldest").unwrap().view().title, "Lamps");
    }
}
