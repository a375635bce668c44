//! The home's database. It is opened on first use, so that browser commands never pay for it.

use std::sync::Arc;

use parking_lot::Mutex;
use tabhand_protocol::Result;
use tabhand_store::Store;

use crate::folder::Home;

pub struct Database {
    home: Home,
    store: Mutex<Option<Arc<Store>>>,
}

impl Database {
    pub fn new(home: Home) -> Self {
        Self { home, store: Mutex::default() }
    }

    pub fn store(&self) -> Result<Arc<Store>> {
        let mut slot = self.store.lock();
        if let Some(store) = &*slot {
            return Ok(store.clone());
        }
        let store = Arc::new(Store::open(self.home.root())?);
        Ok(slot.insert(store).clone())
    }

    pub fn checkpoint(&self) {
        if let Some(Err(error)) = self.store.lock().as_ref().map(|store| store.checkpoint()) {
            tracing::warn!(%error, "the newest writes stay in the database's log");
        }
    }
}
