//! This program's own file, which an upgrade may replace while it runs.

use std::io;
use std::path::PathBuf;

/// After an upgrade, it is the path of the new version.
pub fn this_program() -> io::Result<PathBuf> {
    let path = std::env::current_exe()?;
    // Linux adds this to the name of a file that was replaced.
    let replaced = path.to_str().and_then(|path| path.strip_suffix(" (deleted)")).map(PathBuf::from);
    Ok(replaced.unwrap_or(path))
}
