//! Files that the user attaches to a message. The agent can read and upload them by name, from then on.

use std::path::PathBuf;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use tabhand_browser::{file_type, safe_name};
use tabhand_documents::{Document, File, Kind, Sheet};
use tabhand_protocol::chat::{FileInput, KeptFile};
use tabhand_protocol::text::{clip, counted};
use tabhand_protocol::{Caller, Error, ErrorCode, Result, boundary};
use tabhand_sessions::data::{document_reader, load_up_to};

use super::results::MAX_KEPT_BYTES;
use crate::journal::Journal;

const MAX_FILES: usize = 20;
const QUICKLY_READ_BYTES: usize = 2 << 20;
const FOLDER: &str = "attached";

/// Reads them, before anything of the message is stored. `journal` is its conversation, unless that is new.
pub async fn load_all(inputs: &[FileInput], journal: Option<&Journal>, caller: &Caller) -> Result<Vec<File>> {
    if inputs.len() > MAX_FILES {
        let error = Error::new(ErrorCode::LimitExceeded, format!("a message takes at most {MAX_FILES} files"));
        return Err(error.with_hint("Send the others with the next one."));
    }
    let mut files: Vec<File> = Vec::new();
    for input in inputs {
        let mut file = load(input, journal, caller).await?;
        file.name = safe_name(&file.name);
        if files.iter().any(|earlier| earlier.name.to_lowercase() == file.name.to_lowercase()) {
            let error = Error::new(ErrorCode::InvalidParams, format!("two of the files are named {}", file.name));
            return Err(error.with_hint("Rename one: the agent tells them apart by their names."));
        }
        files.push(file);
    }
    Ok(files)
}

pub async fn load(input: &FileInput, journal: Option<&Journal>, caller: &Caller) -> Result<File> {
    let (name, bytes) = match (input, journal) {
        (FileInput::Path(path), _) => {
            return load_up_to(&caller.cwd.clone().unwrap_or_default().join(path), MAX_KEPT_BYTES).await;
        }
        (FileInput::Data { name, base64 }, _) => {
            let broken = |cause| Error::new(ErrorCode::InvalidParams, format!("{name} is not in base64: {cause}"));
            (name.clone(), BASE64_STANDARD.decode(base64).map_err(broken)?)
        }
        (FileInput::Kept(digest), Some(journal)) => {
            journal.read_file(digest).map(|(file, bytes)| (file.name, bytes))?
        }
        (FileInput::Kept(_), None) => {
            return Err(Error::new(ErrorCode::InvalidParams, "a new conversation keeps no files"));
        }
    };
    Ok(File { name, media_type: None, bytes })
}

pub fn keep(journal: &Journal, file: &File) -> Result<KeptFile> {
    let mime = file_type::judge(&file.name, &file.bytes).claimed;
    Ok(journal.store.keep_file(&journal.redactor(), &journal.id, &file.name, &mime, &file.bytes)?)
}

/// Puts a message's files into the folder that the tools read from, over any earlier ones of their names.
pub fn lay_out(journal: &Journal, files: &[KeptFile]) -> Result<PathBuf> {
    let folder = journal.store.folder(&journal.id, FOLDER)?;
    for file in files {
        let path = folder.join(&file.name);
        tabhand_home::files::replace_file(&path, &journal.read_file(&file.digest)?.1)
            .map_err(|cause| Error::new(ErrorCode::Storage, format!("cannot write {}: {cause}", path.display())))?;
    }
    Ok(folder)
}

/// What the agent is told. A name is the file's own, and may come from anywhere. With `may_read`, it is also told a
/// sheet's columns, with which it can write its loop at once.
pub async fn introduce(journal: &Journal, files: &[KeptFile], may_read: bool) -> Result<Option<String>> {
    let mut lines = Vec::new();
    for KeptFile { name, mime, bytes, digest } in files {
        let file = File { name: name.clone(), media_type: None, bytes: journal.read_file(digest)?.1 };
        lines.push(format!("{name} ({}, {bytes} bytes)", file.kind().map_or(mime.clone(), |kind| kind.to_string())));
        if may_read {
            lines.extend(columns_of(file).await.map(|columns| journal.redactor().text(&columns)));
        }
    }
    let listed = boundary::wrap(rand::random(), &lines.join("\n"));
    Ok((!files.is_empty()).then(|| format!("The user attached files, which you can read or upload by name:\n{listed}")))
}

/// A file that cannot be read says why when the agent reads it.
async fn columns_of(file: File) -> Option<String> {
    let is_sheet = matches!(file.kind(), Ok(Kind::Csv | Kind::Tsv | Kind::Xlsx | Kind::Xls | Kind::Ods));
    if !is_sheet || file.bytes.len() > QUICKLY_READ_BYTES {
        return None;
    }
    let Document::Sheets(sheets) = document_reader().read(file).await.ok()? else { return None };
    let [Sheet { table, notes, .. }] = &sheets[..] else { return None };
    // Notes, as of a total row, are a reason to look first.
    let columns = clip(&format!("{:?}", table.headers), 1000);
    notes.is_empty().then(|| format!("  {} under {columns}", counted(table.rows.len(), "row")))
}
