//! Settings files that the user keeps too, often as links into a repository of their own.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

/// The most that is read of another program's settings. Real ones are a thousandth of it.
pub(crate) const MAX_DOTFILE_BYTES: u64 = 4 << 20;

/// A larger file fails with [`io::ErrorKind::FileTooLarge`] before any of it is read.
pub fn read_up_to(path: &Path, max_bytes: u64) -> io::Result<Vec<u8>> {
    let too_large =
        || io::Error::new(io::ErrorKind::FileTooLarge, format!("it is larger than {} KiB", max_bytes >> 10));
    let file = File::open(path)?;
    if file.metadata()?.len() > max_bytes {
        return Err(too_large());
    }
    // A pipe has no size, and a file may grow.
    let mut bytes = Vec::new();
    file.take(max_bytes + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > max_bytes { Err(too_large()) } else { Ok(bytes) }
}

/// Replaces the file in one step, behind any link to it and with its permissions.
pub fn replace_users_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let folder = target.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let mut draft = tempfile::NamedTempFile::new_in(folder)?;
    draft.write_all(bytes)?;
    match fs::metadata(&target).map(|metadata| metadata.permissions()) {
        Ok(permissions) if permissions.readonly() => return Err(io::Error::other("it is read-only")),
        Ok(permissions) => draft.as_file().set_permissions(permissions)?,
        Err(_) if target.is_symlink() => return Err(io::Error::other("it links to a file that does not exist")),
        Err(_) => {}
    }
    draft.as_file().sync_all()?;
    draft.persist(&target).map(drop).map_err(|failed| failed.error)
}
