//! Files that a call saves.

use std::io;
use std::path::{Path, PathBuf};

use tabhand_protocol::{Error, ErrorCode, Result};
use tokio::fs;

pub(crate) fn file_error(verb: &'static str, path: &Path) -> impl Fn(io::Error) -> Error + use<> {
    let path = path.to_owned();
    move |cause| Error::new(ErrorCode::FileError, format!("cannot {verb} {}: {cause}", path.display()))
}

pub(crate) async fn make_parent(path: &Path) -> Result<()> {
    let Some(parent) = path.parent() else { return Ok(()) };
    fs::create_dir_all(parent).await.map_err(file_error("create", parent))
}

/// Returns the file's size.
pub(crate) async fn move_file(from: &Path, to: &Path) -> Result<u64> {
    make_parent(to).await?;
    // Renaming fails across file systems.
    if fs::rename(from, to).await.is_err() {
        fs::copy(from, to).await.map_err(file_error("write", to))?;
        fs::remove_file(from).await.map_err(file_error("remove", from))?;
    }
    Ok(fs::metadata(to).await.map_err(file_error("read", to))?.len())
}

/// A path in `folder` that nothing has yet, whatever name the page suggests.
pub(crate) fn free_path(folder: &Path, suggested: &str) -> PathBuf {
    let safe: String =
        suggested.chars().take(80).map(|c| if c.is_control() || "/\\:*?\"<>|".contains(c) { '_' } else { c }).collect();
    let name = Some(safe.trim_matches(['.', ' '])).filter(|name| !name.is_empty()).unwrap_or("download");
    let (stem, extension) = name.split_at(name.rfind('.').unwrap_or(name.len()));
    let numbered = (2..).map(|number| folder.join(format!("{stem} ({number}){extension}")));
    std::iter::once(folder.join(name)).chain(numbered).find(|path| path.symlink_metadata().is_err()).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_suggested_name_neither_escapes_nor_overwrites() {
        let folder = tempfile::tempdir().unwrap();
        let folder = folder.path();
        assert_eq!(free_path(folder, "../../.bashrc"), folder.join("_.._.bashrc"));
        assert_eq!(free_path(folder, ".."), folder.join("download"));
        std::fs::write(folder.join("report.csv"), "").unwrap();
        assert_eq!(free_path(folder, "report.csv"), folder.join("report (2).csv"));
    }
}
