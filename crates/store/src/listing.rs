//! Queries across conversations.

use rusqlite::params;
use tabhand_protocol::chat::Conversation;

use crate::{Result, Store};

#[derive(Debug, Clone, Default)]
pub struct Filter {
    pub archived: bool,
    pub search: Option<String>,
    /// Where the page before this one ended.
    pub after: Option<i64>,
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
        Ok(self.list_page(filter, limit)?.0)
    }

    /// The same, and the next page's `after` if there is one.
    pub fn list_page(&self, filter: &Filter, limit: u32) -> Result<(Vec<Conversation>, Option<i64>)> {
        let search = filter.search.as_deref().map(str::to_lowercase);
        let mut rows: Vec<(Conversation, i64)> = self.records(
            "SELECT format('[%s,%d]', view, turn) FROM conversations AS c
             WHERE turn < ?1 AND (archived_at IS NOT NULL) = ?2
               AND (?3 IS NULL OR instr(lowercase(title), ?3) OR EXISTS
                    (SELECT 1 FROM messages WHERE conversation = c.id AND instr(lowercase(text), ?3)))
             ORDER BY turn DESC LIMIT ?4 + 1",
            params![filter.after.unwrap_or(i64::MAX), filter.archived, search, limit],
        )?;
        let more = rows.len() > limit as usize;
        rows.truncate(limit as usize);
        let next = if more { rows.last().map(|(_, turn)| *turn) } else { None };
        Ok((rows.into_iter().map(|(chat, _)| chat).collect(), next))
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
             FROM conversations AS c ORDER BY turn",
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
        for (id, title) in [("a", "Lamp für Ölöfen"), ("b", "100% wool"), ("c", "Desk lamp")] {
            write(&store, &Redactor::default(), id, 1..=1, title).unwrap();
        }
        let ids = |filter| store.list(&filter, 2).unwrap().into_iter().map(|chat| chat.id).collect::<Vec<_>>();
        assert_eq!(ids(Filter::default()), ["c", "b"]);
        let after = store.list_page(&Filter::default(), 2).unwrap().1;
        assert_eq!(store.list_page(&Filter::default(), 3).unwrap().1, None);
        assert_eq!(ids(Filter { after, ..Filter::default() }), ["a"]);
        assert_eq!(ids(Filter { search: Some("LAMP".into()), ..Filter::default() }), ["c", "a"]);
        assert_eq!(ids(Filter { search: Some("FÜR öl".into()), ..Filter::default() }), ["a"]);
        assert_eq!(ids(Filter { search: Some("%".into()), ..Filter::default() }), ["b"]);
        assert!(ids(Filter { archived: true, ..Filter::default() }).is_empty());
    }
}
