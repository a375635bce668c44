//! A corrupt database is kept aside as it is, and what can still be read of it goes into a new one.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use rusqlite::types::Value;
use rusqlite::{Connection, OpenFlags, params_from_iter};
use serde::de::IgnoredAny;
use tabhand_protocol::chat::Conversation;

use crate::{Result, StoreError};

const KEPT_PREFIX: &str = "history.corrupt-";

/// The corrupt databases that were kept aside, and that the user has not yet taken away.
pub fn kept_aside(home: &Path) -> Vec<PathBuf> {
    let names = fs::read_dir(home).into_iter().flatten().flatten().filter_map(|it| it.file_name().into_string().ok());
    names.filter(|name| name.starts_with(KEPT_PREFIX) && name.ends_with(".db")).map(|name| home.join(name)).collect()
}

pub(crate) fn keep_aside(path: &Path) -> Result<PathBuf> {
    let stamp = jiff::Timestamp::now().strftime("%Y%m%d-%H%M%S%.3f");
    let kept = path.with_file_name(format!("{KEPT_PREFIX}{stamp}.db"));
    for extension in ["db-wal", "db-shm", "db"] {
        let from = path.with_extension(extension);
        if from.exists() {
            fs::rename(&from, kept.with_extension(extension)).map_err(StoreError::file(&from))?;
        }
    }
    Ok(kept)
}

pub(crate) struct Wreck {
    database: Connection,
    pub version: usize,
}

impl Wreck {
    /// `None` if not even its header can be read.
    pub fn open(path: &Path) -> Option<Self> {
        let database = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY).ok()?;
        // With this, SQLite also reads a file that is shorter than its header says.
        database.pragma_update(None, "writable_schema", true).ok()?;
        let version: u32 = database.pragma_query_value(None, "user_version", |row| row.get(0)).ok()?;
        Some(Self { database, version: version as usize })
    }

    /// Answers how many conversations it copied. Each comes whole or not at all: a part would misstate what happened.
    pub fn copy_into(&self, new: &mut Connection) -> Result<usize> {
        let tables = |of_conversations: bool| {
            let query = "SELECT name FROM sqlite_schema AS s WHERE type = 'table' AND name <> 'conversations'
                AND EXISTS (SELECT 1 FROM pragma_foreign_key_list(s.name) WHERE \"table\" = 'conversations') = ?";
            new.prepare(query)?.query_map([of_conversations], |row| row.get(0))?.collect::<Result<Vec<String>, _>>()
        };
        let parts = tables(true)?;
        let others = tables(false)?;
        let mut transaction = new.transaction()?;
        let mut copied = 0;
        for id in self.conversation_ids() {
            let attempt = transaction.savepoint()?;
            let whole = self.copy(&attempt, "conversations", "id = ?", Some(&id)).is_ok()
                && parts.iter().all(|table| self.copy(&attempt, table, "conversation = ?", Some(&id)).is_ok())
                && has_every_entry(&attempt, &id).unwrap_or(false);
            if whole {
                attempt.commit()?;
                copied += 1;
            }
        }
        // These rows stand alone, so those before the damage are worth having.
        others.iter().for_each(|table| drop(self.copy(&transaction, table, "true", None)));
        transaction.commit()?;
        Ok(copied)
    }

    /// The table or its index may be the damaged one.
    fn conversation_ids(&self) -> BTreeSet<String> {
        let ids = |query| {
            let mut statement = self.database.prepare(query).ok()?;
            Some(statement.query_map([], |row| row.get(0)).ok()?.map_while(Result::ok).collect::<Vec<String>>())
        };
        let queries = ["SELECT id FROM conversations NOT INDEXED", "SELECT id FROM conversations ORDER BY id"];
        queries.into_iter().filter_map(ids).flatten().collect()
    }

    fn copy(&self, new: &Connection, table: &str, condition: &str, id: Option<&str>) -> Result<()> {
        let mut select = self.database.prepare(&format!("SELECT * FROM {table} WHERE {condition}"))?;
        let is_json: Vec<_> = select.column_names().map(|name| matches!(name, "body" | "view")).collect();
        let mut insert =
            new.prepare(&format!("INSERT INTO {table} VALUES ({})", vec!["?"; is_json.len()].join(",")))?;
        let mut rows = select.query(params_from_iter(id))?;
        while let Some(row) = rows.next()? {
            let values = (0..is_json.len()).map(|column| row.get(column)).collect::<Result<Vec<Value>, _>>()?;
            for (value, is_json) in values.iter().zip(&is_json) {
                if let (Value::Text(text), true) = (value, is_json) {
                    serde_json::from_str::<IgnoredAny>(text)?;
                }
            }
            insert.execute(params_from_iter(values))?;
        }
        Ok(())
    }
}

fn has_every_entry(database: &Connection, id: &str) -> Result<bool> {
    let query = "SELECT view, (SELECT count(*) FROM entries WHERE conversation = id) FROM conversations WHERE id = ?";
    let (view, entries): (String, i64) = database.query_one(query, [id], |row| Ok((row.get(0)?, row.get(1)?)))?;
    Ok(serde_json::from_str::<Conversation>(&view)?.last_seq == entries as u64)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::journal::tests::{scratch, write};
    use crate::{Filter, Page, Redactor, Store};

    const PAGE_BYTES: usize = 4096;

    #[test]
    fn whichever_page_is_ruined_the_file_is_kept_and_no_conversation_comes_back_in_part() {
        let (home, store) = scratch();
        for id in ["a", "b", "c"] {
            write(&store, &Redactor::default(), id, 1..=12, &id.repeat(500)).unwrap();
        }
        store.set_document("settings", "", &7).unwrap();
        drop(store);
        let sound = fs::read(Store::path(home.path())).unwrap();
        let ruined = (0..sound.len()).step_by(PAGE_BYTES).map(|start| {
            let mut bytes = sound.clone();
            bytes[start..start + PAGE_BYTES].fill(0xfe);
            bytes
        });

        let mut partly_saved = 0;
        let mut settings_saved = 0;
        for bytes in ruined.chain([sound[..sound.len() - PAGE_BYTES].to_vec()]) {
            let home = tempfile::tempdir().unwrap();
            fs::write(Store::path(home.path()), &bytes).unwrap();
            let Err(StoreError::Corrupt { kept, rescued }) = Store::open(home.path()) else { panic!("it opened") };
            assert!(fs::read(&kept).unwrap() == bytes);
            assert_eq!(kept_aside(home.path()), [kept]);

            let store = Store::open(home.path()).unwrap();
            let chats = store.list(&Filter::default(), 9).unwrap();
            assert_eq!(chats.len(), rescued);
            assert!(chats.iter().all(|chat| store.entries(&chat.id, Page::Before(u64::MAX), 99).unwrap().len() == 12));
            partly_saved += usize::from((1..3).contains(&rescued));
            settings_saved += usize::from(store.document("settings", "").unwrap() == Some(7));
        }
        assert!(partly_saved >= 3, "{partly_saved}");
        // Only the header, the list of tables and the settings' own page cost them.
        assert!(settings_saved >= sound.len() / PAGE_BYTES - 3, "{settings_saved}");
    }
}
