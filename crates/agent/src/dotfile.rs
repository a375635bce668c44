//! Settings files that the user keeps too, often as links into a repository of their own.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

/// Replaces the file in one step, behind any link to it and with its permissions.
pub fn replace_dotfile(path: &Path, text: &str) -> io::Result<()> {
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let folder = target.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let mut draft = tempfile::NamedTempFile::new_in(folder)?;
    draft.write_all(text.as_bytes())?;
    match fs::metadata(&target).map(|metadata| metadata.permissions()) {
        Ok(permissions) if permissions.readonly() => return Err(io::Error::other("it is read-only")),
        Ok(permissions) => draft.as_file().set_permissions(permissions)?,
        Err(_) if target.is_symlink() => return Err(io::Error::other("it links to a file that does not exist")),
        Err(_) => {}
    }
    draft.as_file().sync_all()?;
    draft.persist(&target).map(drop).map_err(|failed| failed.error)
}
