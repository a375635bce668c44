//! Files that a call saves.

use std::io;
use std::path::{Path, PathBuf};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use tabhand_protocol::{Error, ErrorCode, Result};
use tokio::fs;
use tokio::io::AsyncWriteExt;

/// In bytes. With a number, a name stays within the 255 that file systems take.
const LONGEST_STEM: usize = 200;
const LONGEST_EXTENSION: usize = 16;
const LARGEST_FROM_PIECES: u64 = 1 << 30;

pub(crate) fn file_error(verb: &'static str, path: &Path) -> impl Fn(io::Error) -> Error + use<> {
    let path = path.to_owned();
    move |cause| {
        let error = Error::new(ErrorCode::FileError, format!("cannot {verb} {}: {cause}", path.display()));
        // The file's own permissions would give another number.
        const NOT_PERMITTED: i32 = 1;
        if cfg!(target_os = "macos") && cause.raw_os_error() == Some(NOT_PERMITTED) {
            return error.with_hint(
                "macOS guards Downloads, Documents and Desktop. Allow tabhand there in System Settings, under \
                 Privacy & Security, Files & Folders.",
            );
        }
        error
    }
}

pub(crate) async fn make_parent(path: &Path) -> Result<()> {
    let Some(parent) = path.parent() else { return Ok(()) };
    fs::create_dir_all(parent).await.map_err(file_error("create", parent))
}

/// Writes a file that only its owner can read. One that was there stays whole until the new one is.
pub(crate) async fn write_private(path: &Path, text: String) -> Result<()> {
    make_parent(path).await?;
    let failed = file_error("write", path);
    let draft = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(path)).map_err(&failed)?;
    fs::write(&draft, text).await.map_err(&failed)?;
    draft.persist(path).map(drop).map_err(|refusal| failed(refusal.error))
}

/// Returns the file's size.
pub(crate) async fn move_file(from: &Path, to: &Path) -> Result<u64> {
    make_parent(to).await?;
    // Renaming fails across file systems.
    if fs::rename(from, to).await.is_err() {
        fs::File::open(from).await.map_err(file_error("read", from))?;
        fs::copy(from, to).await.map_err(file_error("write", to))?;
        fs::remove_file(from).await.map_err(file_error("remove", from))?;
    }
    Ok(fs::metadata(to).await.map_err(file_error("read", to))?.len())
}

/// `read` answers with the piece at an offset, in base64. The file gets a name of ours in `folder`.
pub(crate) async fn from_pieces<E: From<Error>, F: Future<Output = Result<String, E>>>(
    read: impl Fn(u64) -> F,
    folder: &Path,
) -> Result<PathBuf, E> {
    from_pieces_within(read, folder, LARGEST_FROM_PIECES).await
}

pub(crate) async fn from_pieces_within<E: From<Error>, F: Future<Output = Result<String, E>>>(
    read: impl Fn(u64) -> F,
    folder: &Path,
    most: u64,
) -> Result<PathBuf, E> {
    fs::create_dir_all(folder).await.map_err(failed)?;
    let (file, path) = tempfile::NamedTempFile::new_in(folder).map_err(failed)?.into_parts();
    let mut file = fs::File::from_std(file);
    let mut offset = 0;
    loop {
        let piece = STANDARD.decode(read(offset).await?).map_err(failed)?;
        if piece.is_empty() {
            break;
        }
        offset += piece.len() as u64;
        if offset > most {
            return Err(failed(format!("it is over {} MiB", most >> 20)).into());
        }
        file.write_all(&piece).await.map_err(failed)?;
    }
    file.flush().await.map_err(failed)?;
    drop(file);
    mark_as_from_the_web(&path);
    Ok(path.keep().map_err(failed)?)
}

/// As a browser marks its downloads, so that the system warns before it runs one. Some disks hold no such mark.
#[cfg(windows)]
fn mark_as_from_the_web(path: &Path) {
    let mut stream = path.as_os_str().to_owned();
    stream.push(":Zone.Identifier");
    std::fs::write(stream, "[ZoneTransfer]\r\nZoneId=3\r\n").ok();
}

#[cfg(target_os = "macos")]
fn mark_as_from_the_web(path: &Path) {
    let mark = format!("0081;{:x};Tabhand;", jiff::Timestamp::now().as_second());
    rustix::fs::setxattr(path, "com.apple.quarantine", mark.as_bytes(), rustix::fs::XattrFlags::empty()).ok();
}

#[cfg(not(any(windows, target_os = "macos")))]
fn mark_as_from_the_web(_: &Path) {}

fn failed(cause: impl ToString) -> Error {
    Error::new(ErrorCode::DownloadFailed, cause.to_string())
}

/// A name that any file system takes, that is not hidden, and that leads into no other folder.
pub fn safe_name(suggested: &str) -> String {
    let safe = suggested.replace(|c: char| c.is_control() || "/\\:*?\"<>|".contains(c), "_");
    let name = Some(safe.trim_matches(['.', ' '])).filter(|name| !name.is_empty()).unwrap_or("download");
    let (stem, extension) = split_name(name);
    format!("{}{extension}", &stem[..stem.floor_char_boundary(LONGEST_STEM)])
}

fn split_name(name: &str) -> (&str, &str) {
    name.split_at(name.rfind('.').filter(|dot| name.len() - dot <= LONGEST_EXTENSION).unwrap_or(name.len()))
}

/// A path in `folder` that nothing has yet, whatever name the page suggests.
pub fn free_path(folder: &Path, suggested: &str) -> PathBuf {
    let name = safe_name(suggested);
    let (stem, extension) = split_name(&name);
    let numbered = (2..).map(|number| folder.join(format!("{stem} ({number}){extension}")));
    let plain = folder.join(format!("{stem}{extension}"));
    std::iter::once(plain).chain(numbered).find(|path| path.symlink_metadata().is_err()).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_file_past_the_limit_leaves_no_part_behind() {
        let folder = tempfile::tempdir().unwrap();
        let six_bytes = |offset| async move { Result::<_>::Ok(STANDARD.encode(if offset < 6 { "abc" } else { "" })) };
        let copy = |most| from_pieces_within(six_bytes, folder.path(), most);
        assert_eq!(copy(5).await.unwrap_err().code, ErrorCode::DownloadFailed);
        assert_eq!(folder.path().read_dir().unwrap().count(), 0);
        assert_eq!(std::fs::read(copy(6).await.unwrap()).unwrap(), b"abcabc");
    }

    #[test]
    fn a_suggested_name_neither_escapes_nor_overwrites() {
        let folder = tempfile::tempdir().unwrap();
        let folder = folder.path();
        assert_eq!(free_path(folder, "../../.bashrc"), folder.join("_.._.bashrc"));
        assert_eq!(free_path(folder, ".."), folder.join("download"));
        assert_eq!(free_path(folder, &("🏠".repeat(90) + ".csv")), folder.join("🏠".repeat(50) + ".csv"));
        std::fs::write(folder.join("report.csv"), "").unwrap();
        assert_eq!(free_path(folder, "report.csv"), folder.join("report (2).csv"));
    }
}
