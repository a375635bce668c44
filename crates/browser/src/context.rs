//! What one call brings along from its caller.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use parking_lot::Mutex;
use tabhand_protocol::Result;
use tabhand_protocol::chat::Impact;
use tokio::time::Instant;

use crate::files::free_path;
use crate::{Baselines, Folders, Secret, Shown};

pub struct CallContext {
    pub deadline: Instant,
    /// If present, no other file is uploaded or written, and none is overwritten.
    pub folders: Option<Folders>,
    /// Those that the call's text names.
    pub secrets: Vec<Secret>,
    /// Receipts also name their targets for a replay, which costs a look at the page.
    pub locates: bool,
    /// Nobody reads the reply's view, as in a script, so none is built.
    pub is_unseen: bool,
    /// Targets that must not be used again.
    pub spent: Vec<tabhand_protocol::replay::Locator>,
    /// What the user was shown when they allowed this call.
    pub approved: Option<Arc<Shown>>,
    /// In a conversation: what the request's checks are compared with.
    pub baselines: Option<Arc<Baselines>>,
    cwd: PathBuf,
    downloads: PathBuf,
    input_sent: AtomicBool,
    impact: Mutex<Option<Impact>>,
}

impl CallContext {
    /// `downloads` is the folder for files that a page downloads without being told where.
    pub fn new(deadline: Instant, cwd: PathBuf, downloads: PathBuf) -> Self {
        Self {
            deadline,
            folders: None,
            secrets: Vec::new(),
            locates: false,
            is_unseen: false,
            spent: Vec::new(),
            approved: None,
            baselines: None,
            cwd,
            downloads,
            input_sent: AtomicBool::new(false),
            impact: Mutex::default(),
        }
    }

    /// Whether anything may have reached the page. If so, a call that did not finish has an unknown outcome.
    pub fn input_sent(&self) -> bool {
        self.input_sent.load(Ordering::SeqCst)
    }

    /// For tools outside the engine, before they change anything.
    pub fn mark_input_sent(&self) {
        self.set_input_sent(true);
    }

    /// Set before input leaves, and cleared only on proof that the page never got it. Returns what it was.
    pub(crate) fn set_input_sent(&self, sent: bool) -> bool {
        self.input_sent.swap(sent, Ordering::SeqCst)
    }

    /// What the call did to its page. One that is cut short counts as having changed it.
    pub fn impact(&self) -> Option<Impact> {
        *self.impact.lock()
    }

    pub fn set_impact(&self, impact: Option<Impact>) {
        *self.impact.lock() = impact;
    }

    /// The file to read or upload.
    pub fn source(&self, path: &Path) -> Result<PathBuf> {
        self.folders.as_ref().map_or_else(|| Ok(self.resolve(path)), |folders| folders.source(path))
    }

    /// The file or folder to save to.
    pub fn destination(&self, path: &Path) -> Result<PathBuf> {
        self.folders.as_ref().map_or_else(|| Ok(self.resolve(path)), |folders| folders.destination(path))
    }

    /// A confined call gets a numbered name in place of one that is taken.
    pub fn unless_taken(&self, path: PathBuf) -> PathBuf {
        match (&self.folders, path.parent(), path.file_name()) {
            // The parent of a folder may be outside.
            (Some(_), Some(folder), Some(name)) if !path.is_dir() => free_path(folder, &name.to_string_lossy()),
            _ => path,
        }
    }

    fn resolve(&self, path: &Path) -> PathBuf {
        self.cwd.join(path).components().collect()
    }

    pub fn downloads(&self) -> &Path {
        &self.downloads
    }
}
