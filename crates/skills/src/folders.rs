//! The library's folders on disk. Wherever a crash stops a change, each skill is whole.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use tabhand_home::storage_error;
use tabhand_protocol::skills::SkillAuthor;
use tabhand_protocol::{Error, ErrorCode, Result};

use crate::document::Document;
use crate::library::{FOLDER, Library, RECORD, Record};
use crate::package::{DOCUMENT, Package};
use crate::{paths, unpack};

/// Where a skill waits while its successor moves in.
const RETIRED: &str = ".old-";
/// Where a skill is put together before it moves in.
const STAGED: &str = ".new-";

impl Library {
    pub(super) fn free_folder(&self, name: &str) -> Result<PathBuf> {
        let folder = self.home.folder(FOLDER)?.join(name);
        if folder.symlink_metadata().is_ok() {
            let error = Error::new(ErrorCode::Conflict, format!("{} is in the way", folder.display()));
            return Err(error.with_hint("Mend, move or remove it, or pick another name."));
        }
        Ok(folder)
    }

    /// On the library's own file system, so that a rename moves it.
    pub(super) fn scratch(&self) -> Result<tempfile::TempDir> {
        let library = self.home.folder(FOLDER)?;
        tempfile::Builder::new().prefix(STAGED).tempdir_in(&library).map_err(storage_error("write in", &library))
    }

    pub(super) fn stage(&self, package: &Package, record: &Record) -> Result<tempfile::TempDir> {
        let staged = self.scratch()?;
        package.contents().try_for_each(|(name, bytes)| self.put(&staged.path().join(name), bytes))?;
        self.put(&staged.path().join(RECORD), &record.to_json()).map(|()| staged)
    }

    /// File by file, so that whatever else the user keeps in the folder stays.
    pub(super) fn rewrite(
        &self,
        place: &Path,
        document: &Document,
        files: Vec<(String, Vec<u8>)>,
        record: &Record,
    ) -> Result<()> {
        let mut writes: Vec<_> = files.into_iter().map(|(name, bytes)| (place.join(name), bytes)).collect();
        writes.push((document_in(place).unwrap_or_else(|| place.join(DOCUMENT)), document.text.clone().into()));
        // Wherever a crash stops this, an agent's words never stand under the user's name.
        let at = if record.author == SkillAuthor::Agent { 0 } else { writes.len() };
        writes.insert(at, (place.join(RECORD), record.to_json()));
        writes.iter().try_for_each(|(path, bytes)| self.put(path, bytes))
    }

    /// Whole or not at all, by way of a name that no file of a skill has.
    fn put(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        let folder = self.home.folder(path.parent().unwrap_or(path))?;
        let write = || {
            let mut draft = tempfile::NamedTempFile::new_in(folder)?;
            draft.write_all(bytes).and_then(|()| draft.as_file().sync_data())?;
            draft.persist(path).map(drop).map_err(|refused| refused.error)
        };
        write().map_err(storage_error("write", path))
    }
}

pub fn replace(place: &Path, staged: &Path) -> Result<()> {
    let retired = place.with_file_name(format!("{RETIRED}{}", unpack::name_of(place)));
    if place.exists() {
        fs::rename(place, &retired).map_err(storage_error("replace", place))?;
    }
    fs::rename(staged, place).map_err(storage_error("write", place))?;
    // If it stays, the next listing removes it.
    fs::remove_dir_all(retired).ok();
    Ok(())
}

pub fn document_in(folder: &Path) -> Option<PathBuf> {
    children(folder).into_iter().find(|file| paths::is_document(&unpack::name_of(file)))
}

pub fn children(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

/// Ends a replacement that a crash cut short: the old skill comes back unless the new one has arrived.
pub fn recover(library: &Path) -> Result<()> {
    for retired in children(library) {
        if unpack::name_of(&retired).starts_with(STAGED) {
            fs::remove_dir_all(&retired).ok();
        }
        if let Some(place) = unpack::name_of(&retired).strip_prefix(RETIRED).map(|name| library.join(name)) {
            let ended = if place.exists() { fs::remove_dir_all(&retired) } else { fs::rename(&retired, place) };
            ended.map_err(storage_error("move", &retired))?;
        }
    }
    Ok(())
}
