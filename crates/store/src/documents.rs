//! Small named records, such as settings and saved providers. Keys go to `secrets`, never here.

use std::path::Path;

use rusqlite::{Connection, OpenFlags};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Result, Store};

impl Store {
    pub fn document<T: DeserializeOwned>(&self, kind: &str, name: &str) -> Result<Option<T>> {
        Ok(self.records("SELECT body FROM documents WHERE kind = ? AND name = ?", [kind, name])?.pop())
    }

    /// In the order in which they were first saved.
    pub fn documents<T: DeserializeOwned>(&self, kind: &str) -> Result<Vec<T>> {
        self.records("SELECT body FROM documents WHERE kind = ? ORDER BY rowid", [kind])
    }

    /// A quick look that neither creates, checks nor upgrades the database, as [`Store::open`] would.
    pub fn has_documents(home: &Path, kind: &str) -> Result<bool> {
        let path = Self::path(home);
        if !path.exists() {
            return Ok(false);
        }
        let database = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
        Ok(database.query_one("SELECT EXISTS (SELECT 1 FROM documents WHERE kind = ?)", [kind], |row| row.get(0))?)
    }

    pub fn set_document(&self, kind: &str, name: &str, document: &impl Serialize) -> Result<()> {
        let upsert = "INSERT INTO documents VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET body = ?3";
        self.database.lock().execute(upsert, [kind, name, &serde_json::to_string(document)?])?;
        Ok(())
    }

    /// False if there was none.
    pub fn remove_document(&self, kind: &str, name: &str) -> Result<bool> {
        Ok(self.database.lock().execute("DELETE FROM documents WHERE kind = ? AND name = ?", [kind, name])? > 0)
    }
}
