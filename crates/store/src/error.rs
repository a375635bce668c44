use std::io;
use std::path::{Path, PathBuf};

use tabhand_protocol::remedy::Remedy;
use tabhand_protocol::{Error, ErrorCode};

pub type Result<T, E = StoreError> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error(
        "the history was written by a newer Tabhand (format {found}; this one reads up to {known}); it is untouched"
    )]
    Newer { found: u32, known: u32 },
    #[error("the history database is corrupt; it was kept as {}, and {rescued} of its conversations were rescued", .kept.display())]
    Corrupt { kept: PathBuf, rescued: usize },
    #[error("the history database failed: {0}")]
    Database(#[from] rusqlite::Error),
    #[error("the history database could not be upgraded: {0}")]
    Migration(#[from] rusqlite_migration::Error),
    #[error("a stored record cannot be read: {0}")]
    Format(#[from] serde_json::Error),
    #[error("cannot use {}: {cause}", .path.display())]
    File { path: PathBuf, cause: io::Error },
    #[error("the kept file {name} is unavailable: it is missing, or has changed")]
    Unavailable { name: String },
    #[error("the system's keychain failed: {0}")]
    Keychain(#[from] keyring::Error),
    #[error("the key is in the system's keychain, which is switched off or no longer has it")]
    NotInKeychain,
    #[error("a stored key cannot be decrypted: it, or the file that unlocks it, has changed")]
    Undecryptable,
}

impl StoreError {
    pub(crate) fn file(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::File { path: path.to_owned(), cause }
    }
}

impl From<StoreError> for Error {
    fn from(cause: StoreError) -> Self {
        let error = |code| Self::new(code, cause.to_string());
        match cause {
            StoreError::Newer { .. } => error(ErrorCode::VersionMismatch).with_hint("Update Tabhand."),
            StoreError::Corrupt { .. } => error(ErrorCode::Storage).with_hint(
                "Run the command again to go on with what was rescued. `sqlite3 FILE .recover` may find more.",
            ),
            StoreError::Database(ref cause) if crate::database::is_corruption(cause) => error(ErrorCode::Storage)
                .with_hint("At its next start the daemon keeps the database aside, and rescues what it can.")
                .and_remedy(Remedy::RestartDaemon),
            StoreError::Unavailable { .. } => error(ErrorCode::FileError).with_hint("Attach or make the file again."),
            StoreError::Keychain(_) | StoreError::NotInKeychain | StoreError::Undecryptable => {
                error(ErrorCode::Storage)
                    .with_hint("Unlock the keychain, or store the key again.")
                    .and_remedy(Remedy::StoreKey { provider: None })
            }
            _ => error(ErrorCode::Storage),
        }
    }
}
