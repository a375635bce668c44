//! The files that we write for a CLI, or remove.

use std::path::{Path, PathBuf};
use std::{fs, io};

use tabhand_protocol::{Error, ErrorCode, Result};

pub(super) fn error(path: &Path, cause: impl std::fmt::Display) -> Error {
    Error::new(ErrorCode::FileError, format!("{}: {cause}", path.display()))
}

/// Long text goes to a CLI in a file: arguments are public, and on Windows short and hard to quote.
pub(super) fn hand_over(folder: &Path, name: &str, content: &str) -> Result<PathBuf> {
    let path = folder.join(name);
    fs::write(&path, content).map_err(|cause| error(&path, cause))?;
    Ok(path)
}

pub(super) fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

/// Removes a file or folder. If it remains, says so.
pub(super) fn remove(path: &Path) -> Option<String> {
    let removal = if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) };
    let cause = removal
        .err()
        .filter(|cause| !matches!(cause.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory))?;
    Some(format!("{} ({cause})", path.display()))
}
