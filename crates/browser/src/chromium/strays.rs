//! Downloads that no session started. A shared profile has one download folder, which is ours while we are connected
//! and is removed afterwards, so what the browser's user saves meanwhile must be moved out of it.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use crate::files::free_path;

pub struct Strays {
    from: PathBuf,
    to: PathBuf,
    /// The name suggested for each one that is running, by its id.
    names: HashMap<String, String>,
}

impl Strays {
    pub fn new(from: PathBuf, to: PathBuf) -> Self {
        Self { from, to, names: HashMap::new() }
    }

    pub fn started(&mut self, id: String, name: String) {
        self.names.insert(id, name);
    }

    pub fn ended(&mut self, id: &str) -> Option<()> {
        let name = self.names.remove(id)?;
        // There is no file if it failed, or the browser is on another machine.
        let file = Some(self.from.join(Path::new(id).file_name()?)).filter(|file| file.exists())?;
        let moved = fs::create_dir_all(&self.to).and_then(|()| fs::rename(file, free_path(&self.to, &name)));
        moved.inspect_err(|cause| tracing::warn!(%cause, "cannot keep a download that no session started")).ok()
    }
}
