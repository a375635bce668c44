//! Appending to a conversation, and reading it back a page at a time.

use rusqlite::{Connection, OptionalExtension, Params, params};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tabhand_protocol::chat::{ChatEvent, Conversation, JournalEntry};

use crate::{Redactor, Result, Store, database};

#[derive(Debug, Clone, Copy)]
pub enum Page {
    Before(u64),
    After(u64),
}

impl Store {
    /// Stores new entries, the conversation that results from them and the agent's new memory: all or nothing.
    /// Answers with the conversation as it was stored, after redaction.
    pub fn append(
        &self,
        redactor: &Redactor,
        conversation: &Conversation,
        entries: &[JournalEntry],
        memory: &[impl Serialize],
    ) -> Result<Conversation> {
        let conversation = redactor.record(conversation)?;
        let entries = entries.iter().map(|entry| redactor.record(entry)).collect::<Result<Vec<_>>>()?;
        let bodies = entries.iter().map(serde_json::to_string).collect::<Result<Vec<_>, _>>()?;
        let memory = memory.iter().map(|item| Ok(redactor.json(item)?.to_string())).collect::<Result<Vec<_>>>()?;
        let bytes: usize = bodies.iter().chain(&memory).map(String::len).sum();

        let mut database = self.database.lock();
        let transaction = database.transaction()?;
        project(&transaction, &conversation, bytes)?;
        for (entry, body) in entries.iter().zip(&bodies) {
            let mut insert = transaction.prepare_cached("INSERT INTO entries VALUES (?, ?, ?)")?;
            insert.execute(params![conversation.id, entry.seq as i64, body])?;
            project_message(&transaction, &conversation.id, entry)?;
        }
        for body in &memory {
            let mut insert = transaction.prepare_cached("INSERT INTO memory (conversation, body) VALUES (?, ?)")?;
            insert.execute(params![conversation.id, body])?;
        }
        transaction.commit()?;
        Ok(conversation)
    }

    pub fn conversation(&self, id: &str) -> Result<Option<Conversation>> {
        Ok(self.records("SELECT view FROM conversations WHERE id = ?", [id])?.pop())
    }

    /// At most `limit` entries, oldest first. The cost does not depend on the conversation's length.
    pub fn entries(&self, id: &str, page: Page, limit: u32) -> Result<Vec<JournalEntry>> {
        const OLDER: &str = "SELECT body FROM entries WHERE conversation = ? AND seq < ? ORDER BY seq DESC LIMIT ?";
        const NEWER: &str = "SELECT body FROM entries WHERE conversation = ? AND seq > ? ORDER BY seq LIMIT ?";
        let (query, seq) = match page {
            Page::Before(seq) => (OLDER, seq),
            Page::After(seq) => (NEWER, seq),
        };
        let seq = i64::try_from(seq).unwrap_or(i64::MAX);
        let mut entries: Vec<JournalEntry> = self.records(query, params![id, seq, limit])?;
        entries.sort_by_key(|entry| entry.seq);
        entries.iter_mut().for_each(crate::old_entries::complete);
        Ok(entries)
    }

    pub fn memory<T: DeserializeOwned>(&self, id: &str) -> Result<Vec<T>> {
        self.records("SELECT body FROM memory WHERE conversation = ? ORDER BY position", [id])
    }

    /// The conversation and entry that hold a message.
    pub fn find_message(&self, message_id: &str) -> Result<Option<(String, u64)>> {
        let query = "SELECT conversation, seq FROM messages WHERE id = ?";
        let database = self.database.lock();
        let found = database.query_one(query, [message_id], |row| Ok((row.get(0)?, row.get::<_, i64>(1)? as u64)));
        Ok(found.optional()?)
    }

    /// Leaves none of the conversation's bytes in the database. Its folder is removed by [`Store::remove_folder`].
    pub fn delete(&self, id: &str) -> Result<()> {
        let database = self.database.lock();
        database.execute("DELETE FROM conversations WHERE id = ?", [id])?;
        database::forget_old_pages(&database)
    }

    /// Runs a query whose one column is JSON.
    pub(crate) fn records<T: DeserializeOwned>(&self, query: &str, params: impl Params) -> Result<Vec<T>> {
        let database = self.database.lock();
        let mut statement = database.prepare_cached(query)?;
        let bodies = statement.query_map(params, |row| row.get::<_, String>(0))?;
        bodies.map(|body| Ok(serde_json::from_str(&body?)?)).collect()
    }
}

fn project(database: &Connection, conversation: &Conversation, added_bytes: usize) -> Result<()> {
    let mut upsert = database.prepare_cached(
        "INSERT INTO conversations
         VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, (SELECT coalesce(max(turn), 0) + 1 FROM conversations))
         ON CONFLICT DO UPDATE
         SET title = ?2, active = ?3, starred = ?4, archived_at = ?5, updated_at = ?6, bytes = bytes + ?7, view = ?8,
             turn = iif(updated_at = ?6, turn, excluded.turn)",
    )?;
    let Conversation { id, title, state, starred, archived_at, updated_at, .. } = conversation;
    let view = serde_json::to_string(conversation)?;
    upsert.execute(params![
        id,
        title,
        state.is_active(),
        starred,
        archived_at,
        updated_at,
        added_bytes as i64,
        view
    ])?;
    Ok(())
}

fn project_message(database: &Connection, conversation: &str, entry: &JournalEntry) -> Result<()> {
    match &entry.event {
        ChatEvent::MessageQueued { message, .. } => database.execute(
            "INSERT INTO messages VALUES (?, ?, ?, ?)",
            params![message.id, conversation, entry.seq as i64, message.text],
        )?,
        ChatEvent::MessageEdited { id, text } => {
            database.execute("UPDATE messages SET text = ? WHERE id = ?", [text, id])?
        }
        // The row stays, so that resending a removed message still does nothing.
        ChatEvent::MessageRemoved { id } => database.execute("UPDATE messages SET text = '' WHERE id = ?", [id])?,
        _ => 0,
    };
    Ok(())
}

#[cfg(test)]
pub(crate) mod tests {
    use std::fs;
    use std::ops::RangeInclusive;
    use std::path::Path;
    use std::sync::Arc;
    use std::sync::atomic::{AtomicU64, Ordering};

    use tabhand_protocol::chat::JOURNAL_VERSION;

    use super::*;

    pub fn write(
        store: &Store,
        redactor: &Redactor,
        id: &str,
        seqs: RangeInclusive<u64>,
        text: &str,
    ) -> Result<Conversation> {
        let conversation =
            Conversation { id: id.into(), title: text.into(), last_seq: *seqs.end(), ..Conversation::default() };
        let event = ChatEvent::Text { text: text.into() };
        let entry = |seq| JournalEntry { seq, version: JOURNAL_VERSION, at: 0, request: None, event: event.clone() };
        store.append(redactor, &conversation, &seqs.map(entry).collect::<Vec<_>>(), &[text])
    }

    pub fn on_disk(folder: &Path, text: &str) -> bool {
        fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).any(|path| match fs::read(&path) {
            Ok(bytes) => String::from_utf8_lossy(&bytes).contains(text),
            Err(_) => on_disk(&path, text),
        })
    }

    pub fn scratch() -> (tempfile::TempDir, Store) {
        let home = tempfile::tempdir().unwrap();
        let store = Store::open(home.path()).unwrap();
        (home, store)
    }

    #[test]
    fn pages_run_both_ways() {
        let (_home, store) = scratch();
        write(&store, &Redactor::default(), "a", 1..=9, "hello").unwrap();
        let seqs = |page| store.entries("a", page, 3).unwrap().iter().map(|entry| entry.seq).collect::<Vec<_>>();
        assert_eq!(seqs(Page::Before(u64::MAX)), [7, 8, 9]);
        assert_eq!(seqs(Page::Before(3)), [1, 2]);
        assert_eq!(seqs(Page::After(2)), [3, 4, 5]);
    }

    #[test]
    fn a_failed_append_leaves_the_projection_and_memory_as_they_were() {
        let (_home, store) = scratch();
        write(&store, &Redactor::default(), "a", 1..=2, "first").unwrap();
        assert!(write(&store, &Redactor::default(), "a", 2..=3, "second").is_err());
        assert_eq!(store.conversation("a").unwrap().unwrap().title, "first");
        assert_eq!(store.memory::<String>("a").unwrap(), ["first"]);
    }

    #[test]
    fn a_known_value_is_never_written() {
        let (home, store) = scratch();
        let mut redactor = Redactor::default();
        redactor.learn("hunter22");
        let written = write(&store, &redactor, "a", 1..=1, "typed hunter22").unwrap();
        assert_eq!(written.title, "typed [hidden]");
        assert!(on_disk(home.path(), "typed [hidden]"));
        assert!(!on_disk(home.path(), "hunter22"));
    }

    #[test]
    fn a_deleted_conversation_leaves_no_bytes() {
        let (home, store) = scratch();
        for seq in 1..=60 {
            write(&store, &Redactor::default(), "a", seq..=seq, &"forget-me ".repeat(seq as usize * 13)).unwrap();
            write(&store, &Redactor::default(), "b", seq..=seq, &"keep-me ".repeat(seq as usize)).unwrap();
        }
        store.keep_file(&Redactor::default(), "a", "forget-me.txt", "text/plain", b"forget-me").unwrap();
        store.remove_folder("a").unwrap();
        store.delete("a").unwrap();
        assert!(!on_disk(home.path(), "forget-me"));
        assert_eq!(store.entries("b", Page::Before(u64::MAX), 100).unwrap().len(), 60);
    }

    #[test]
    fn the_newest_page_of_100_000_events_costs_the_same_as_that_of_1_000() {
        let steps_to_open = |length| {
            let (_home, store) = scratch();
            write(&store, &Redactor::default(), "a", 1..=length, "step").unwrap();
            let steps = Arc::new(AtomicU64::new(0));
            let counter = steps.clone();
            let count = move || counter.fetch_add(1, Ordering::Relaxed) == u64::MAX;
            store.database.lock().progress_handler(1, Some(count)).unwrap();
            assert_eq!(store.conversation("a").unwrap().unwrap().last_seq, length);
            assert_eq!(store.entries("a", Page::Before(u64::MAX), 100).unwrap()[0].seq, length - 99);
            steps.load(Ordering::Relaxed)
        };
        let short = steps_to_open(1_000);
        let long = steps_to_open(100_000);
        println!("SQLite steps: {short} at 1,000 events, {long} at 100,000");
        assert!(short > 100, "the steps were not counted");
        assert_eq!(short, long);
    }
}
