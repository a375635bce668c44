//! Opening the database: its version, its settings and its migrations.

use std::path::Path;

use rusqlite::config::DbConfig;
use rusqlite::functions::FunctionFlags;
use rusqlite::{Connection, ErrorCode};
use rusqlite_migration::{M, Migrations};

use crate::rescue::{self, Wreck};
use crate::{Result, StoreError, private};

/// Only ever append. A new kind of journal event needs a step too, even an empty one, so that older versions refuse it.
const STEPS: &[M<'_>] = &[
    M::up(include_str!("migrations/1.sql")),
    M::up(include_str!("migrations/2.sql")),
    M::up(include_str!("migrations/3.sql")),
];

pub fn open(path: &Path) -> Result<Connection> {
    match connect(path, STEPS.len()) {
        Err(StoreError::Database(cause)) if is_corruption(&cause) => {
            let kept = rescue::keep_aside(path)?;
            let wreck = Wreck::open(&kept).filter(|wreck| (1..=STEPS.len()).contains(&wreck.version));
            let rescued = wreck.and_then(|wreck| wreck.copy_into(&mut connect(path, wreck.version).ok()?).ok());
            Err(StoreError::Corrupt { kept, rescued: rescued.unwrap_or(0) })
        }
        other => other,
    }
}

/// Opens it, and brings it up to `version`.
fn connect(path: &Path, version: usize) -> Result<Connection> {
    // SQLite gives its side files the mode of the main one.
    private::create_file(path, false)?;
    let mut database = Connection::open(path)?;
    // Closing a database that we refuse must not write to it.
    database.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    let found: u32 = database.pragma_query_value(None, "user_version", |row| row.get(0))?;
    let known = STEPS.len() as u32;
    if found > known {
        return Err(StoreError::Newer { found, known });
    }
    // Once for each daemon. Writing to a damaged file would spread the damage.
    if database.query_row("PRAGMA quick_check(1)", [], |row| row.get::<_, String>(0))? != "ok" {
        return Err(failure(rusqlite::ffi::SQLITE_CORRUPT, "it failed its check"));
    }
    database.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false)?;
    database.execute_batch(
        "PRAGMA secure_delete = ON;
         PRAGMA temp_store = MEMORY;
         PRAGMA foreign_keys = ON;
         PRAGMA synchronous = FULL;",
    )?;
    // SQLite's own `lower` knows ASCII alone.
    database.create_scalar_function("lowercase", 1, FunctionFlags::SQLITE_DETERMINISTIC, |call| {
        Ok(call.get::<String>(0)?.to_lowercase())
    })?;
    if found == 0 {
        database.pragma_update(None, "auto_vacuum", "FULL")?;
    }
    database.pragma_update(None, "journal_mode", "WAL")?;
    Migrations::from_slice(STEPS).to_version(&mut database, version)?;
    Ok(database)
}

fn failure(code: std::ffi::c_int, detail: &str) -> StoreError {
    rusqlite::Error::SqliteFailure(rusqlite::ffi::Error::new(code), Some(detail.to_owned())).into()
}

/// Deleted rows are zeroed, but their old pages stay in the write-ahead log until it is emptied.
pub fn forget_old_pages(database: &Connection) -> Result<()> {
    let busy: bool = database.query_one("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get(0))?;
    if busy {
        let detail = "another program is reading it, so deleted text is still in its log";
        return Err(failure(rusqlite::ffi::SQLITE_BUSY, detail));
    }
    Ok(())
}

pub fn is_corruption(cause: &rusqlite::Error) -> bool {
    matches!(cause.sqlite_error_code(), Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase))
}

#[cfg(test)]
mod tests {
    use std::fs;

    use tabhand_protocol::settings::Settings;

    use super::*;
    use crate::Store;

    #[test]
    fn data_from_a_newer_version_is_refused_untouched() {
        let home = tempfile::tempdir().unwrap();
        Store::open(home.path()).unwrap().database.lock().pragma_update(None, "user_version", 99).unwrap();
        let before = fs::read(Store::path(home.path())).unwrap();
        assert!(matches!(Store::open(home.path()), Err(StoreError::Newer { found: 99, .. })));
        assert_eq!(fs::read(Store::path(home.path())).unwrap(), before);
    }

    #[test]
    fn runs_that_format_1_stored_get_their_schedule_as_origin() {
        use tabhand_protocol::chat::{ChatEvent, ChatRequest, Conversation, JournalEntry, Message, MessageOrigin};

        let run = MessageOrigin::Schedule { id: "0123456789".into(), free_sites: None, notify: Default::default() };
        for (id, origin) in [("schedule-0123456789-12", run), ("schedule-x", MessageOrigin::Client)] {
            let home = tempfile::tempdir().unwrap();
            let request = ChatRequest { message_id: id.into(), ..Default::default() };
            let view = serde_json::json!(Conversation { id: "a".into(), request: Some(request), ..Default::default() });
            let event =
                ChatEvent::MessageQueued { message: Message { id: id.into(), ..Default::default() }, first: false };
            let entry = serde_json::json!(JournalEntry { seq: 1, version: 1, at: 0, request: None, event });
            let old = connect(&Store::path(home.path()), 1).unwrap();
            old.execute("INSERT INTO conversations VALUES ('a', '', 0, 0, NULL, 0, 0, ?, 1)", [view.to_string()])
                .unwrap();
            old.execute("INSERT INTO entries VALUES ('a', 1, ?)", [entry.to_string()]).unwrap();
            old.execute("INSERT INTO messages VALUES (?, 'a', 1, '')", [id]).unwrap();
            drop(old);

            let store = Store::open(home.path()).unwrap();
            assert_eq!(store.conversation("a").unwrap().unwrap().request.unwrap().origin, origin);
            let entry = store.entries("a", crate::Page::After(0), 1).unwrap().remove(0);
            assert!(matches!(entry.event, ChatEvent::MessageQueued { message, .. } if message.origin == origin));
        }
    }

    #[test]
    fn of_the_days_that_format_1_stored_only_a_chosen_number_still_deletes() {
        for (days, deletes_after) in [(30, None), (7, Some(7)), (0, Some(0))] {
            let home = tempfile::tempdir().unwrap();
            let body =
                format!(r#"{{"defaults":{{"max_steps":40}},"storage_budget_mb":5,"keep_archived_days":{days}}}"#);
            let old = connect(&Store::path(home.path()), 1).unwrap();
            old.execute("INSERT INTO documents VALUES ('settings', '', ?)", [body]).unwrap();
            drop(old);
            let settings: Settings = Store::open(home.path()).unwrap().document("settings", "").unwrap().unwrap();
            assert_eq!(settings.days_until_deletion(), deletes_after);
            assert_eq!((settings.storage_budget_mb, settings.defaults.max_steps), (5, Some(40)));
        }
    }

    #[test]
    fn a_corrupt_database_is_kept_aside_and_said_so() {
        let home = tempfile::tempdir().unwrap();
        let garbage = "not a database ".repeat(500);
        fs::write(Store::path(home.path()), &garbage).unwrap();
        let Err(StoreError::Corrupt { kept, rescued: 0 }) = Store::open(home.path()) else { panic!("it opened") };
        assert_eq!(fs::read_to_string(kept).unwrap(), garbage);
        assert!(Store::open(home.path()).is_ok());
    }
}
