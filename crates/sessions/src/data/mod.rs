//! Data on its way between files and pages: showing a document in pages, writing rows, and holding them for `save`.

pub mod held;
pub mod output;
pub mod pages;

use std::path::Path;

use tabhand_documents::{File, MAX_FILE_BYTES, Reader};
use tabhand_protocol::{Error, ErrorCode, Result};
use tabhand_script::Interpreter;

/// The hidden commands with which this program does the work that must not be able to hang or crash the daemon.
pub const READ_DOCUMENT: &str = "serve-document";
pub const RUN_SCRIPT: &str = "serve-script";

pub fn document_reader() -> Reader {
    Reader::new(tabhand_home::this_program().unwrap_or_default(), &[READ_DOCUMENT])
}

pub fn interpreter() -> Interpreter {
    Interpreter { program: tabhand_home::this_program().unwrap_or_default(), arguments: &[RUN_SCRIPT] }
}

pub async fn load(path: &Path) -> Result<File> {
    load_up_to(path, MAX_FILE_BYTES).await
}

/// Its kind and size are checked first: a pipe or a device would never end.
pub async fn load_up_to(path: &Path, max_bytes: u64) -> Result<File> {
    let unreadable = |cause| Error::new(ErrorCode::FileError, format!("cannot read {}: {cause}", path.display()));
    let found = tokio::fs::metadata(path).await.map_err(unreadable)?;
    if !found.is_file() {
        return Err(Error::new(ErrorCode::FileError, format!("{} is not a file", path.display())));
    }
    if found.len() > max_bytes {
        let message = format!("{} has more than {} MiB, the most that is read", path.display(), max_bytes >> 20);
        return Err(Error::new(ErrorCode::LimitExceeded, message).with_hint("Split it into smaller files."));
    }
    let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    Ok(File { name, media_type: None, bytes: tokio::fs::read(path).await.map_err(unreadable)? })
}
