//! The extension's files in the home folder.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use tabhand_protocol::relay::EXTENSION_ID;
use tabhand_protocol::{Peer, Version};
use tabhand_store::replace_file;

const MANIFEST: &str = "manifest.json";

pub fn extension_folder(home: &Path) -> PathBuf {
    home.join("extension")
}

/// What `setup` has registered. While it exists, sessions use the user's browser by default.
pub fn setup_record(home: &Path) -> PathBuf {
    home.join("setup.json")
}

/// Writes this build's extension over any other. The folder stays, so the browser keeps the extension and its data.
pub fn unpack_extension(folder: &Path) -> io::Result<()> {
    if !is_ours_to_fill(folder) {
        let message = format!("{} holds other files than Tabhand's extension", folder.display());
        return Err(io::Error::new(io::ErrorKind::DirectoryNotEmpty, message));
    }
    let mut files = tabhand_assets::extension_files().to_vec();
    // The manifest's version says that the rest is there.
    files.sort_by_key(|(name, _)| *name == MANIFEST);
    files.into_iter().try_for_each(|(name, contents)| replace_file(&folder.join(name), contents))
}

/// It holds our extension, nothing, or what an unpacking that was cut short left.
fn is_ours_to_fill(folder: &Path) -> bool {
    let is_part =
        |entry: &str| tabhand_assets::extension_files().iter().any(|(name, _)| Path::new(name).starts_with(entry));
    let mut entries = fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.file_name().to_string_lossy().into_owned());
    version_in(folder).is_some()
        || entries.all(|entry| entry.starts_with('.') || (entry != MANIFEST && is_part(&entry)))
}

/// `None` unless it holds our extension.
fn version_in(folder: &Path) -> Option<Version> {
    #[derive(Deserialize)]
    struct Manifest {
        name: String,
        version: Version,
    }
    let manifest: Manifest = serde_json::from_slice(&fs::read(folder.join(MANIFEST)).ok()?).ok()?;
    (manifest.name == "Tabhand").then_some(manifest.version)
}

/// Whether `origin` is our own build of the extension, or one that `setup --extension-id` has named.
pub fn is_our_extension(home: &Path, origin: &str) -> bool {
    #[derive(Deserialize)]
    struct Setup {
        extension_ids: Vec<String>,
    }
    let Some(id) = origin.strip_prefix("chrome-extension://") else { return false };
    let setup = || serde_json::from_slice::<Setup>(&fs::read(setup_record(home)).ok()?).ok();
    id == EXTENSION_ID || setup().is_some_and(|setup| setup.extension_ids.iter().any(|named| named == id))
}

/// After the binary was upgraded in place. The extension sees the new files when it next connects, and reloads.
pub fn upgrade_extension(home: &Path) {
    let folder = extension_folder(home);
    if version_in(&folder).is_some_and(|version| version < Peer::current().version)
        && let Err(cause) = unpack_extension(&folder)
    {
        tracing::warn!("could not upgrade the unpacked extension: {cause}");
    }
}

/// Each native host holds one, so that a daemon that has just started knows how many browsers to wait for.
pub struct HostPresence {
    _locked: File,
    path: PathBuf,
}

impl HostPresence {
    pub fn announce(home: &Path) -> io::Result<Self> {
        let folder = home.join("hosts");
        fs::create_dir_all(&folder)?;
        let path = folder.join(format!("{}.lock", std::process::id()));
        // Locked before it gets its name, or it could be swept as stale.
        let draft = path.with_extension("tmp");
        let locked = File::create(&draft)?;
        locked.lock()?;
        fs::rename(draft, &path)?;
        Ok(Self { _locked: locked, path })
    }

    /// How many native hosts are running. Sweeps what killed ones left.
    pub fn count(home: &Path) -> usize {
        let paths = fs::read_dir(home.join("hosts")).into_iter().flatten().flatten().map(|entry| entry.path());
        let is_held = |path: &PathBuf| match File::open(path).map(|file| file.try_lock_shared()) {
            Ok(Err(TryLockError::WouldBlock)) => true,
            _ => {
                let _ = fs::remove_file(path);
                false
            }
        };
        paths.filter(|path| path.extension().is_some_and(|extension| extension == "lock")).filter(is_held).count()
    }
}

impl Drop for HostPresence {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}
