//! The paths inside a package. One that passes is safe to join to a folder on every system.

use std::collections::BTreeSet;

use tabhand_protocol::Result;

use crate::{invalid, quoted};

/// Leaves room under Windows' 260 characters for the home.
pub const MAX_PATH_BYTES: usize = 200;

/// `written` with forward slashes and without `.` parts. It is empty for the package's own folder.
pub fn checked(written: &str) -> Result<String> {
    let refuse = |why: &str| Err(invalid(format!("the path {} {why}", quoted(written))));
    // Some Windows tools write backslashes into archives.
    let parts: Vec<_> = written.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).collect();
    let has_drive = matches!(written.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic());
    if written.starts_with(['/', '\\']) || has_drive || parts.contains(&"..") {
        return refuse("leads outside the skill's folder");
    }
    let is_odd = |part: &&str| {
        part.ends_with(['.', ' '])
            || part.contains(|c: char| c.is_control() || "<>:\"|?*".contains(c))
            || is_device(part)
    };
    let path = parts.join("/");
    if !is_clutter(&path) && parts.iter().any(is_odd) {
        return refuse("has a name that not every system allows");
    }
    Ok(path)
}

/// Windows opens a device for these names, with any extension.
pub fn is_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().trim_end().to_ascii_lowercase();
    matches!(
        stem.as_bytes(),
        b"con" | b"prn" | b"aux" | b"nul" | [b'c', b'o', b'm', b'0'..=b'9'] | [b'l', b'p', b't', b'0'..=b'9']
    )
}

/// What archivers, file managers and package managers leave behind.
pub fn is_clutter(path: &str) -> bool {
    const CLUTTER: &[&str] =
        &["__MACOSX", ".git", "node_modules", ".venv", "__pycache__", "Thumbs.db", "desktop.ini", "Icon\r"];
    path.split('/').any(|part| CLUTTER.contains(&part) || part.starts_with("._"))
}

/// Such files are no part of a skill: they hold keys, or the daemon's own record.
pub fn is_hidden(path: &str) -> bool {
    path.split('/').any(|part| part.starts_with('.'))
}

/// Notepad adds `.txt`.
pub fn is_document(name: &str) -> bool {
    ["skill.md", "skill.md.txt"].iter().any(|known| known.eq_ignore_ascii_case(name))
}

/// Refuses paths that would land on each other where case does not count, or that are too long.
pub fn check_together<'a>(paths: impl IntoIterator<Item = &'a str>) -> Result<()> {
    let mut seen = BTreeSet::new();
    let twice = |path: &str| invalid(format!("the path {} is there twice", quoted(path)));
    for path in paths {
        if path.len() > MAX_PATH_BYTES {
            return Err(crate::too_large(format!("the path {} is longer than {MAX_PATH_BYTES} bytes", quoted(path))));
        }
        if !seen.insert(path.to_lowercase()) {
            return Err(twice(path));
        }
    }
    let mut folders = seen.iter().flat_map(|path| path.match_indices('/').map(|(at, _)| &path[..at]));
    folders.find(|folder| seen.contains(*folder)).map_or(Ok(()), |folder| Err(twice(folder)))
}
