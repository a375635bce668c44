//! What Tabhand keeps on disk: the journal of each conversation, its files, settings and keys.
//!
//! This crate holds no policy. Every write is durable when it returns.

mod credentials;
mod database;
mod documents;
mod error;
mod files;
mod journal;
mod listing;
mod old_entries;
mod private;
mod redact;
mod rescue;
mod secrets;

use std::path::{Path, PathBuf};

use parking_lot::Mutex;
use rusqlite::Connection;

pub use error::{Result, StoreError};
pub use files::digest_of;
pub use journal::Page;
pub use listing::{Filter, Footprint};
pub use private::{replace_file, write_durably};
pub use redact::{MASK, Redactor};
pub use rescue::kept_aside;
pub use secrets::{Keychain, SystemKeychain};

pub struct Store {
    home: PathBuf,
    database: Mutex<Connection>,
}

impl Store {
    /// Creates or upgrades the database. One from a newer version is refused untouched, and a corrupt one is kept aside.
    pub fn open(home: &Path) -> Result<Self> {
        private::create_folder(home)?;
        Ok(Self { home: home.to_owned(), database: Mutex::new(database::open(&Self::path(home))?) })
    }

    /// Moves every write into the main file, so that a copy of that file alone is whole.
    pub fn checkpoint(&self) -> Result<()> {
        database::forget_old_pages(&self.database.lock())
    }

    pub fn home(&self) -> &Path {
        &self.home
    }

    fn path(home: &Path) -> PathBuf {
        home.join("history.db")
    }
}
