//! What the user has ruled for every session: blocked sites, granted sites, and secrets.

pub mod secrets;
mod sites;

use std::sync::Arc;

use parking_lot::Mutex;
use tabhand_home::{Database, Home};

pub use self::sites::List;
use self::sites::ParsedLists;
use crate::sessions::Sessions;

pub struct Rights {
    home: Home,
    database: Arc<Database>,
    /// A change applies at once to those that are open.
    sessions: Arc<Sessions>,
    /// Read on first use. Scopes are set under this lock, so that none misses a change.
    lists: Mutex<Option<ParsedLists>>,
    /// The values of the stored secrets, and of those removed since the daemon started. Every session masks them.
    secret_values: Mutex<Vec<String>>,
    /// Whether that list has been filled from the store.
    all_masked: tokio::sync::Mutex<bool>,
}

impl Rights {
    pub fn new(home: Home, database: Arc<Database>, sessions: Arc<Sessions>) -> Self {
        Self {
            home,
            database,
            sessions,
            lists: Mutex::default(),
            secret_values: Mutex::default(),
            all_masked: Default::default(),
        }
    }

    /// What must be masked wherever it turns up.
    pub fn secret_values(&self) -> Vec<String> {
        self.secret_values.lock().clone()
    }
}
