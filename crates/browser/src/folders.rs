//! The only folders whose files a confined call may upload or write.

use std::path::{Component, Path, PathBuf};

use tabhand_protocol::{Error, ErrorCode, Result};

#[derive(Debug, Clone)]
pub struct Folders {
    /// The caller's own folder.
    pub own: PathBuf,
    /// Those that the user allowed. A relative path starts in the first, or else in `own`.
    pub allowed: Vec<PathBuf>,
    /// Never reached through an allowed folder that happens to hold it.
    pub private: PathBuf,
}

impl Folders {
    fn roots(&self) -> impl Iterator<Item = &PathBuf> {
        self.allowed.iter().chain([&self.own])
    }

    /// A relative path is looked for in each folder.
    pub(crate) fn source(&self, path: &Path) -> Result<PathBuf> {
        let existing = self.roots().map(|root| root.join(path)).find(|path| path.exists());
        let found = existing.map_or_else(|| self.confine(&self.start().join(path)), |path| self.confine(&path));
        found.ok_or_else(|| self.refusal("uploaded", path))
    }

    pub(crate) fn destination(&self, path: &Path) -> Result<PathBuf> {
        self.confine(&self.start().join(path)).ok_or_else(|| self.refusal("written", path))
    }

    fn start(&self) -> &Path {
        self.allowed.first().unwrap_or(&self.own)
    }

    /// Where `path` really leads, if that is inside.
    fn confine(&self, path: &Path) -> Option<PathBuf> {
        // Windows would log in to another machine just to look a path up.
        let is_remote = path.to_string_lossy().replace('/', "\\").starts_with("\\\\");
        if is_remote && !self.roots().any(|root| path.starts_with(root)) {
            return None;
        }
        let existing = path.ancestors().find(|part| part.symlink_metadata().is_ok())?;
        let real = existing.canonicalize().ok()?.join(path.strip_prefix(existing).ok()?);
        let below = |root: &PathBuf| real.strip_prefix(root.canonicalize().ok()?).ok();
        let is_inside = |root: &PathBuf| below(root).is_some_and(|rest| rest.components().all(is_plain_name));
        let allowed = is_inside(&self.own) || (self.allowed.iter().any(is_inside) && below(&self.private).is_none());
        allowed.then(|| dunce::simplified(&real).components().collect())
    }

    fn refusal(&self, verb: &str, path: &Path) -> Error {
        let folders: Vec<_> = self.roots().map(|root| root.display().to_string()).collect();
        let message = format!(
            "{} cannot be {verb}: only files in {} can, and no hidden ones",
            path.display(),
            folders.join(" or ")
        );
        Error::new(ErrorCode::Forbidden, message).with_hint("Use a plain file name, or ask the user for --folder DIR.")
    }
}

/// Hidden names hold keys and hooks, as `.ssh` and `.git` do. On Windows a colon names a stream of another file.
fn is_plain_name(part: Component) -> bool {
    let Component::Normal(name) = part else { return false };
    let name = name.to_string_lossy();
    !(name.starts_with('.') || (cfg!(windows) && name.contains(':')))
}
