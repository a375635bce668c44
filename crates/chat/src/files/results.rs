//! Result files: keeping them, and finding out how each stands now.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use tabhand_browser::file_type::{self, FileType};
use tabhand_home::files::save_new;
use tabhand_protocol::chat::{
    ChatEvent, CopyState, Delivery, Evidence, FileList, FileReport, KeptFile, ResultFile, SavedFile, TypeMatch, Video,
};
use tabhand_protocol::remedy::{ChatRemedy, Remedy};
use tabhand_protocol::tools::ToolOutput;
use tabhand_protocol::tools::data::WrittenFile;
use tabhand_protocol::tools::page::DownloadInfo;
use tabhand_protocol::{Error, ErrorCode, Result};
use tabhand_store::digest_of;
use tokio::task::block_in_place;

use crate::journal::Journal;
use crate::journal::feed::entries_after;
use crate::journal::machine::Command;

/// A larger file stays only where it was saved.
pub const MAX_KEPT_BYTES: u64 = 50 << 20;
/// Shorter starts of a digest could be a file's name.
const SHORTEST_DIGEST: usize = 8;

/// Keeps a copy of each file that a step made. A script may add to one a thousand times, so its own steps keep no
/// `written` ones, and it keeps each as it ends.
pub fn keep_all(journal: &Journal, output: &ToolOutput, with_written: bool) -> Vec<ResultFile> {
    let downloaded = |downloads: &[DownloadInfo]| {
        downloads.iter().filter_map(|download| Some(keep_saved(journal, download.path.as_ref()?))).collect()
    };
    let kept: Vec<Result<ResultFile>> = match output {
        ToolOutput::Capture(capture) => {
            let name = format!("screenshot.{}", capture.mime.trim_start_matches("image/"));
            let carried = capture.data.iter().flat_map(|data| BASE64_STANDARD.decode(data));
            let carried = carried.map(|bytes| keep(journal, &name, &bytes));
            carried.chain(capture.path.iter().map(|path| keep_saved(journal, path))).collect()
        }
        ToolOutput::Action(report) => downloaded(&report.downloads),
        ToolOutput::Check(check) => downloaded(&check.downloads),
        ToolOutput::Tab(report) => {
            return report.page.iter().flat_map(|page| keep_all(journal, page, with_written)).collect();
        }
        _ if with_written => {
            let keep =
                |file: &WrittenFile| Ok(ResultFile { appended: file.appended, ..keep_saved(journal, &file.path)? });
            written(output).into_iter().map(keep).collect()
        }
        _ => Vec::new(),
    };
    kept.into_iter()
        .filter_map(|kept| kept.inspect_err(|error| tracing::warn!(%error, "cannot keep a file")).ok())
        .collect()
}

pub fn written(output: &ToolOutput) -> Vec<&WrittenFile> {
    match output {
        ToolOutput::Written(file) => vec![file],
        ToolOutput::Rows(found) => found.output.iter().collect(),
        ToolOutput::Script(report) => report.files.iter().collect(),
        _ => Vec::new(),
    }
}

pub fn keep(journal: &Journal, name: &str, bytes: &[u8]) -> Result<ResultFile> {
    if bytes.len() as u64 > MAX_KEPT_BYTES {
        let message = format!("a kept file has at most {} MiB", MAX_KEPT_BYTES >> 20);
        return Err(Error::new(ErrorCode::LimitExceeded, message));
    }
    let FileType { claimed, found, type_match } = file_type::judge(name, bytes);
    let file = journal.store.keep_file(&journal.redactor(), &journal.id, name, &claimed, bytes)?;
    Ok(ResultFile { file, type_match, found: found.map(str::to_owned), path: None, appended: false })
}

/// Hashing a large download takes long, and the daemon must go on answering meanwhile.
fn keep_saved(journal: &Journal, path: &Path) -> Result<ResultFile> {
    block_in_place(|| keep_or_describe(journal, path))
}

/// A file that cannot be kept is still recorded, with its digest.
fn keep_or_describe(journal: &Journal, path: &Path) -> Result<ResultFile> {
    let unreadable = |cause| file_error("read", path, cause);
    let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let bytes = path.metadata().map_err(unreadable)?.len();
    let at = Some(path.display().to_string());
    if bytes <= MAX_KEPT_BYTES
        && let Ok(kept) = keep(journal, &name, &fs::read(path).map_err(unreadable)?)
    {
        return Ok(ResultFile { path: at, ..kept });
    }
    let FileType { claimed, found, type_match } =
        file_type::judge(&name, &file_type::read_head(path).map_err(unreadable)?);
    let file = KeptFile { name, mime: claimed, bytes, digest: digest_of(path).map_err(unreadable)? };
    Ok(ResultFile { file, type_match, found: found.map(str::to_owned), path: at, appended: false })
}

pub fn list(journal: &Journal, request: Option<u32>) -> Result<FileList> {
    let mut files = recorded(journal)?;
    files.retain(|report| request.is_none_or(|number| report.request == number));
    for report in &mut files {
        let KeptFile { digest, bytes, .. } = &report.file.file;
        report.kept = match journal.store.read_file(&journal.id, digest) {
            Ok(Some(_)) => CopyState::Available,
            Ok(None) => CopyState::NotKept,
            Err(_) => CopyState::Unavailable,
        };
        for copy in &mut report.delivered {
            let path = Path::new(&copy.path);
            let intact = path.metadata().is_ok_and(|file| file.is_file() && file.len() == *bytes)
                && digest_of(path).is_ok_and(|now| now == *digest);
            copy.state = if intact { CopyState::Available } else { CopyState::Unavailable };
        }
    }
    Ok(FileList { files })
}

/// As the journal has them, with no copy verified yet.
fn recorded(journal: &Journal) -> Result<Vec<FileReport>> {
    let copy = |path| Delivery { path, state: CopyState::Unavailable };
    let report = |request, step, file: ResultFile| {
        let delivered = file.path.clone().map(copy).into_iter().collect();
        FileReport { request, step, file, kept: CopyState::Unavailable, delivered, checked_for: Vec::new() }
    };
    let mut files = Vec::new();
    for entry in entries_after(&journal.store, &journal.id, 0)? {
        let request = entry.request.unwrap_or_default();
        match entry.event {
            ChatEvent::StepEnded { step, result } => {
                for file in result.files {
                    files.retain(|earlier: &FileReport| !file.appended || earlier.file.path != file.path);
                    files.push(report(request, Some(step), file));
                }
            }
            ChatEvent::Video { of, video: Video::Ready { file, .. } } => {
                let found = Some(file.mime.clone());
                files.push(report(
                    of,
                    None,
                    ResultFile { file, type_match: TypeMatch::Matches, found, path: None, appended: false },
                ));
            }
            ChatEvent::FileDelivered { digest, path } => {
                for report in files.iter_mut().filter(|report| report.file.file.digest == digest) {
                    report.delivered.retain(|earlier| earlier.path != path);
                    report.delivered.push(copy(path.clone()));
                }
            }
            ChatEvent::RequestEnded { ending } => {
                for report in files.iter_mut().filter(|report| report.request == request) {
                    let digest = &report.file.file.digest;
                    report.checked_for = ending.evidence.iter().flat_map(|it| checked_for(it, digest)).collect();
                }
            }
            _ => {}
        }
    }
    Ok(files)
}

fn checked_for(evidence: &Evidence, digest: &str) -> Vec<String> {
    let of_file = |id: &str| evidence.checks.iter().any(|it| it.id == id && it.digest.as_deref() == Some(digest));
    let backed = evidence.requirements.iter().filter(|requirement| requirement.is_backed());
    backed.filter(|it| it.checks.iter().any(|cited| of_file(&cited.id))).map(|it| it.text.clone()).collect()
}

/// `written` is a digest, or the name or start of the digest of one result file.
pub fn read(journal: &Journal, written: &str) -> Result<(KeptFile, Vec<u8>)> {
    if written.len() == 64 && written.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        return journal.read_file(written);
    }
    let meant = |file: &KeptFile| {
        file.name == written || (written.len() >= SHORTEST_DIGEST && file.digest.starts_with(written))
    };
    let files = recorded(journal)?.into_iter().map(|report| report.file.file);
    let mut found: BTreeMap<_, _> = files.filter(meant).map(|file| (file.digest.clone(), file)).collect();
    let remedy = Remedy::chat(&journal.id, ChatRemedy::ListFiles);
    match (found.len(), found.pop_first()) {
        // Files with the same bytes are kept once, under the first one's name.
        (1, Some((digest, file))) => Ok((file, journal.read_file(&digest)?.1)),
        (0, _) => Err(Error::new(ErrorCode::NotFound, "this conversation keeps no such file").with_remedy(remedy)),
        (several, _) => {
            Err(Error::new(ErrorCode::InvalidParams, format!("{several} files have that name")).with_remedy(remedy))
        }
    }
}

pub fn deliver(journal: &Journal, written: &str, path: &Path) -> Result<SavedFile> {
    let (file, bytes) = read(journal, written)?;
    let saved = save_new(path, &bytes)?;
    journal.run(Command::Deliver { digest: file.digest, path: saved.path.clone() })?;
    Ok(saved)
}

fn file_error(verb: &str, path: &Path, cause: std::io::Error) -> Error {
    Error::new(ErrorCode::FileError, format!("cannot {verb} {}: {cause}", path.display()))
}
