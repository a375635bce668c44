//! Files and folders that only their owner can read. On Windows they inherit the home's access list.

use std::fs::{self, DirBuilder, File, OpenOptions};
use std::io::{self, Write};
#[cfg(unix)]
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::Path;

use crate::{Result, StoreError};

fn private_folder() -> DirBuilder {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    builder.mode(0o700);
    builder.recursive(true);
    builder
}

pub fn create_folder(path: &Path) -> Result<()> {
    private_folder().create(path).map_err(StoreError::file(path))
}

pub fn create_file(path: &Path, truncate: bool) -> Result<File> {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    options.mode(0o600);
    options.write(true).create(true).truncate(truncate).open(path).map_err(StoreError::file(path))
}

/// A reader sees the old contents or the new, never a part. It outlives a killed process, not a power cut.
pub fn replace_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    private_folder().create(folder)?;
    let mut draft = tempfile::NamedTempFile::new_in(folder)?;
    draft.as_file_mut().write_all(bytes)?;
    draft.persist(path).map(drop).map_err(|refused| refused.error)
}

/// After a crash or a power cut, the file is as it was or whole.
pub fn write_durably(path: &Path, bytes: &[u8]) -> Result<()> {
    let partial = path.with_extension("partial");
    let mut file = create_file(&partial, true)?;
    let written = file.write_all(bytes).and_then(|()| file.sync_all()).and_then(|()| fs::rename(&partial, path));
    // On a full disk, the part would hold the last of the space.
    written.inspect_err(|_| drop(fs::remove_file(&partial))).map_err(StoreError::file(path))?;
    #[cfg(unix)]
    if let Some(folder) = path.parent() {
        File::open(folder).and_then(|folder| folder.sync_all()).map_err(StoreError::file(folder))?;
    }
    Ok(())
}
