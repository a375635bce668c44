//! Which sessions had a page, kept on disk so that the next daemon can say that it is gone.
//! It is written when a session opens or ends, never for a call.

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tabhand_home::Home;
use tabhand_protocol::SessionSpec;

const FILE: &str = "sessions.json";
const VERSION: u32 = 1;

/// Scripts that invent a name for every run would otherwise grow it for ever.
const MAX_ENTRIES: usize = 256;

#[derive(Clone, Serialize, Deserialize)]
pub struct Entry {
    pub spec: SessionSpec,
    /// Completes "the page is gone: …", should the session not be open.
    pub loss: String,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    sessions: Vec<Entry>,
}

#[derive(Deserialize)]
struct Versioned {
    version: u32,
}

pub struct Ledger {
    /// Absent when the file is a newer version's, which is left as it is.
    home: Option<Home>,
    stored: Mutex<Stored>,
}

impl Ledger {
    pub fn load(home: Home) -> Self {
        let bytes = std::fs::read(home.path(FILE)).unwrap_or_default();
        let is_newer = serde_json::from_slice::<Versioned>(&bytes).is_ok_and(|file| file.version > VERSION);
        let stored = if is_newer { None } else { serde_json::from_slice::<Stored>(&bytes).ok() };
        let sessions = stored.map(|stored| stored.sessions).unwrap_or_default();
        Self { home: (!is_newer).then_some(home), stored: Mutex::new(Stored { version: VERSION, sessions }) }
    }

    pub fn get(&self, name: &str) -> Option<Entry> {
        self.stored.lock().sessions.iter().find(|entry| entry.spec.name == name).cloned()
    }

    pub fn set(&self, name: &str, entry: Option<Entry>) {
        let mut stored = self.stored.lock();
        let known = stored.sessions.extract_if(.., |entry| entry.spec.name == name).count() > 0;
        if !known && entry.is_none() {
            return;
        }
        stored.sessions.extend(entry);
        if stored.sessions.len() > MAX_ENTRIES {
            stored.sessions.remove(0);
        }
        if let Some(home) = &self.home
            && let Err(error) = home.write(FILE, serde_json::json!(*stored).to_string().as_bytes())
        {
            tracing::warn!(%error, "a crash would go unreported");
        }
    }
}
