//! Queries across conversations.

use rusqlite::params;
use tabhand_protocol::chat::Conversation;

use crate::{Result, Store};

#[derive(Debug, Clone, Default)]
pub struct Filter {
    pub archived: bool,
    pub search: Option<String>,
    /// Only those that come after this `updated_at` and id.
    pub after: Option<(i64, String)>,
}

/// What a storage policy needs to know of a conversation.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Footprint {
    pub id: String,
    /// Its journal, memory and kept files.
    pub bytes: u64,
    pub active: bool,
    pub starred: bool,
    pub archived_at: Option<i64>,
}

impl Store {
    /// Most recently used first.
    pub fn list(&self, filter: &Filter, limit: u32) -> Result<Vec<Conversation>> {
        let (updated_at, id) = filter.after.clone().unwrap_or((i64::MAX, String::new()));
        self.records(
            "SELECT view FROM conversations AS c
             WHERE (updated_at, id) < (?1, ?2) AND (archived_at IS NOT NULL) = ?3
               AND (?4 IS NULL OR instr(lower(title), lower(?4)) OR EXISTS
                    (SELECT 1 FROM messages WHERE conversation = c.id AND instr(lower(text), lower(?4))))
             ORDER BY updated_at DESC, id DESC LIMIT ?5",
            params![updated_at, id, filter.archived, filter.search, limit],
        )
    }

    /// Those with a request that has not ended.
    pub fn active(&self) -> Result<Vec<Conversation>> {
        self.records("SELECT view FROM conversations WHERE active", [])
    }

    /// Least recently used first.
    pub fn footprints(&self) -> Result<Vec<Footprint>> {
        let database = self.database.lock();
        let mut statement = database.prepare_cached(
            "SELECT id, bytes + (SELECT coalesce(sum(f.bytes), 0) FROM files AS f WHERE conversation = c.id),
                    active, starred, archived_at
             FROM conversations AS c ORDER BY updated_at, id",
        )?;
        let rows = statement.query_map([], |row| {
            let bytes = row.get::<_, i64>(1)? as u64;
            Ok(Footprint {
                id: row.get(0)?,
                bytes,
                active: row.get(2)?,
                starred: row.get(3)?,
                archived_at: row.get(4)?,
            })
        })?;
        Ok(rows.collect::<Result<_, _>>()?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Redactor;
    use crate::journal::tests::{scratch, write};

    #[test]
    fn pages_of_the_list_neither_skip_nor_repeat_and_search_is_literal() {
        let (_home, store) = scratch();
        for (id, title) in [("a", "Lamp"), ("b", "100% wool"), ("c", "Desk lamp")] {
            write(&store, &Redactor::default(), id, 1..=1, title).unwrap();
        }
        let ids = |filter| store.list(&filter, 2).unwrap().into_iter().map(|chat| chat.id).collect::<Vec<_>>();
        assert_eq!(ids(Filter::default()), ["c", "b"]);
        assert_eq!(ids(Filter { after: Some((0, "b".into())), ..Filter::default() }), ["a"]);
        assert_eq!(ids(Filter { search: Some("LAMP".into()), ..Filter::default() }), ["c", "a"]);
        assert_eq!(ids(Filter { search: Some("%".into()), ..Filter::default() }), ["b"]);
        assert!(ids(Filter { archived: true, ..Filter::default() }).is_empty());
    }
}
