//! Opening the database: its version, its settings and its migrations.

use std::fs;
use std::path::{Path, PathBuf};

use rusqlite::config::DbConfig;
use rusqlite::{Connection, ErrorCode};
use rusqlite_migration::{M, Migrations};

use crate::{Result, StoreError, private};

/// Only ever append. A new kind of journal event needs a step too, even an empty one, so that older versions refuse it.
const STEPS: &[M<'_>] = &[M::up(include_str!("migrations/1.sql"))];

pub fn open(path: &Path) -> Result<Connection> {
    // SQLite gives its side files the mode of the main one.
    private::create_file(path, false)?;
    match open_and_migrate(path) {
        Err(StoreError::Database(cause)) if is_corruption(&cause) => {
            Err(StoreError::Corrupt { kept: keep_aside(path)? })
        }
        other => other,
    }
}

fn open_and_migrate(path: &Path) -> Result<Connection> {
    let mut database = Connection::open(path)?;
    // Closing a database that we refuse must not write to it.
    database.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    let found: u32 = database.pragma_query_value(None, "user_version", |row| row.get(0))?;
    let known = STEPS.len() as u32;
    if found > known {
        return Err(StoreError::Newer { found, known });
    }
    database.query_one("SELECT count(*) FROM sqlite_schema", [], |_| Ok(()))?;
    database.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false)?;
    database.execute_batch(
        "PRAGMA secure_delete = ON;
         PRAGMA temp_store = MEMORY;
         PRAGMA foreign_keys = ON;
         PRAGMA synchronous = FULL;",
    )?;
    if found == 0 {
        database.pragma_update(None, "auto_vacuum", "FULL")?;
    }
    database.pragma_update(None, "journal_mode", "WAL")?;
    Migrations::from_slice(STEPS).to_latest(&mut database)?;
    Ok(database)
}

/// Deleted rows are zeroed, but their old pages stay in the write-ahead log until it is emptied.
pub fn forget_old_pages(database: &Connection) -> Result<()> {
    let busy: bool = database.query_one("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get(0))?;
    if busy {
        let cause = rusqlite::ffi::Error::new(rusqlite::ffi::SQLITE_BUSY);
        let detail = "another program is reading it, so deleted text is still in its log";
        return Err(rusqlite::Error::SqliteFailure(cause, Some(detail.to_owned())).into());
    }
    Ok(())
}

pub fn is_corruption(cause: &rusqlite::Error) -> bool {
    matches!(cause.sqlite_error_code(), Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase))
}

fn keep_aside(path: &Path) -> Result<PathBuf> {
    let stamp = jiff::Timestamp::now().strftime("%Y%m%d-%H%M%S%.3f");
    let kept = path.with_extension(format!("corrupt-{stamp}.db"));
    for extension in ["db-wal", "db-shm", "db"] {
        let from = path.with_extension(extension);
        if from.exists() {
            fs::rename(&from, kept.with_extension(extension)).map_err(StoreError::file(&from))?;
        }
    }
    Ok(kept)
}

#[cfg(test)]
mod tests {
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
    fn a_corrupt_database_is_kept_aside_and_said_so() {
        let home = tempfile::tempdir().unwrap();
        let garbage = "not a database ".repeat(500);
        fs::write(Store::path(home.path()), &garbage).unwrap();
        let Err(StoreError::Corrupt { kept }) = Store::open(home.path()) else { panic!("it opened") };
        assert_eq!(fs::read_to_string(kept).unwrap(), garbage);
        assert!(Store::open(home.path()).is_ok());
    }
}
