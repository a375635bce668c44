//! The folder that holds all state.

use std::fs::{DirBuilder, File, OpenOptions};
use std::io;
use std::path::{Path, PathBuf};

use tabhand_protocol::{Error, ErrorCode, Result};

#[derive(Debug, Clone)]
pub struct Home {
    root: PathBuf,
}

impl Home {
    /// `TABHAND_HOME`, or else the platform's data folder. Nothing is created.
    pub fn from_env() -> Result<Self> {
        let root = match std::env::var_os("TABHAND_HOME").filter(|home| !home.is_empty()) {
            Some(home) => PathBuf::from(home),
            None => directories::BaseDirs::new()
                .map(|folders| folders.data_local_dir().join("tabhand"))
                .ok_or_else(|| Error::new(ErrorCode::Storage, "this user has no home folder"))?,
        };
        Self::at(&root)
    }

    pub fn at(root: &Path) -> Result<Self> {
        Ok(Self { root: std::path::absolute(root).map_err(storage_error("find", root))? })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.root.join(name)
    }

    /// A folder that only its owner can enter, made with its parents if need be.
    pub fn folder(&self, name: impl AsRef<Path>) -> Result<PathBuf> {
        let path = self.path(name);
        let mut builder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(&path).map_err(storage_error("create", &path))?;
        Ok(path)
    }

    /// An owner-only file to take a lock on.
    pub fn lock_file(&self, name: &str) -> Result<File> {
        let path = self.folder("")?.join(name);
        let mut options = OpenOptions::new();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        options.write(true).create(true).truncate(false).open(&path).map_err(storage_error("open", &path))
    }

    /// Replaces an owner-only file in one step, without waiting for the disk.
    pub fn write(&self, name: &str, contents: &[u8]) -> Result<()> {
        let path = self.path(name);
        tabhand_store::replace_file(&path, contents).map_err(storage_error("write", &path))
    }

    /// Says so for as long as a corrupt database lies here. Background work may have been the first to meet it.
    pub fn damage_notice(&self) -> Option<String> {
        let kept = tabhand_store::kept_aside(&self.root).into_iter().max()?;
        Some(format!(
            "the history was corrupt, so conversations, settings, keys or schedules may be missing. \
             The old one is {}; move or delete it to end this notice.",
            kept.display()
        ))
    }
}

/// For `map_err`: "cannot VERB PATH: CAUSE".
pub fn storage_error(verb: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Error {
    move |cause| Error::new(ErrorCode::Storage, format!("cannot {verb} {}: {cause}", path.display()))
}
