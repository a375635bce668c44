//! The only folders whose files a confined call may open, upload or write.

use std::path::{Component, Path, PathBuf};

use tabhand_protocol::remedy::Remedy;
use tabhand_protocol::{Error, ErrorCode, Result};

/// In the home folder, these hold browser profiles and what starts at login, though their names have no dot.
const APPLICATION_DATA: [&str; 2] = ["Library", "AppData"];

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Folders {
    /// The caller's own folder.
    pub own: PathBuf,
    /// Has the files that the user attached. They can be read and uploaded, and their names come before any other.
    pub attached: Option<PathBuf>,
    /// Those that the user allowed. A relative path starts in the first, or else in `own`.
    pub allowed: Vec<PathBuf>,
    /// Never reached through an allowed folder that happens to hold it.
    pub private: PathBuf,
}

impl Folders {
    /// Whether a folder that the user did not name can be taken for a project's. Programs are often started in the home,
    /// in the root or among their own data.
    pub fn is_project(folder: &Path) -> bool {
        let Ok(folder) = folder.canonicalize() else { return false };
        let holds_home = real_home().is_some_and(|home| home.starts_with(&folder));
        folder.parent().is_some() && !holds_home && application_data_around(&folder).is_none()
    }

    pub(crate) fn holds(&self, path: &Path) -> bool {
        self.confine(path).is_some()
    }

    pub(crate) fn listed(&self) -> String {
        self.roots().map(|root| root.display().to_string()).collect::<Vec<_>>().join(" or ")
    }

    fn roots(&self) -> impl Iterator<Item = &PathBuf> {
        self.allowed.iter().chain([&self.own])
    }

    /// A relative path is looked for in each folder.
    pub(crate) fn source(&self, path: &Path) -> Result<PathBuf> {
        let is_a_name = path.components().count() == 1 && path.components().all(is_plain_name);
        if let Some(attached) =
            self.attached.as_ref().map(|folder| folder.join(path)).filter(|it| is_a_name && it.is_file())
        {
            return Ok(attached);
        }
        let existing = self.roots().map(|root| root.join(path)).find(|path| path.exists());
        let found = existing.map_or_else(|| self.confine(&self.start().join(path)), |path| self.confine(&path));
        found.ok_or_else(|| self.refusal("read or uploaded", path))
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
        let data = application_data_around(&real);
        let is_inside = |root: &PathBuf| {
            below(root).is_some_and(|rest| {
                let between = || real.ancestors().take(rest.components().count());
                // Only a folder within the applications' data leads there, such as one that a cloud drive keeps.
                let enters_data =
                    data.as_ref().is_some_and(|data| root.canonicalize().is_ok_and(|root| data.starts_with(root)));
                rest.components().all(is_plain_name) && !between().any(is_marked_hidden) && !enters_data
            })
        };
        let allowed = is_inside(&self.own) || (self.allowed.iter().any(is_inside) && below(&self.private).is_none());
        allowed.then(|| dunce::simplified(&real).components().collect())
    }

    fn refusal(&self, verb: &str, path: &Path) -> Error {
        let message =
            format!("{} cannot be {verb}: only files in {} can, and no hidden ones", path.display(), self.listed());
        Error::new(ErrorCode::Forbidden, message).with_hint("Use a plain file name.").and_remedy(Remedy::AllowFolder)
    }
}

/// Hidden names hold keys and hooks, as `.ssh` and `.git` do. On Windows a colon names a stream of another file.
fn is_plain_name(part: Component) -> bool {
    let Component::Normal(name) = part else { return false };
    let name = name.to_string_lossy();
    !(name.starts_with('.') || (cfg!(windows) && name.contains(':')))
}

fn real_home() -> Option<PathBuf> {
    std::env::home_dir()?.canonicalize().ok()
}

fn application_data_around(real: &Path) -> Option<PathBuf> {
    let home = real_home()?;
    let first = real.strip_prefix(&home).ok()?.iter().next()?;
    APPLICATION_DATA.iter().any(|name| first.eq_ignore_ascii_case(name)).then(|| home.join(first))
}

#[cfg(windows)]
fn is_marked_hidden(path: &Path) -> bool {
    use std::os::windows::fs::MetadataExt;
    const FILE_ATTRIBUTE_HIDDEN: u32 = 0x2;
    path.metadata().is_ok_and(|found| found.file_attributes() & FILE_ATTRIBUTE_HIDDEN != 0)
}

#[cfg(target_os = "macos")]
fn is_marked_hidden(path: &Path) -> bool {
    use std::os::macos::fs::MetadataExt;
    const UF_HIDDEN: u32 = 0x8000;
    path.metadata().is_ok_and(|found| found.st_flags() & UF_HIDDEN != 0)
}

#[cfg(not(any(windows, target_os = "macos")))]
fn is_marked_hidden(_: &Path) -> bool {
    false
}
