//! What one call brings along from its caller.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use tokio::time::Instant;

pub struct CallContext {
    pub deadline: Instant,
    cwd: PathBuf,
    downloads: PathBuf,
    input_sent: AtomicBool,
}

impl CallContext {
    /// `downloads` is the folder for files that a page downloads without being told where.
    pub fn new(deadline: Instant, cwd: PathBuf, downloads: PathBuf) -> Self {
        Self { deadline, cwd, downloads, input_sent: AtomicBool::new(false) }
    }

    /// Whether anything may have reached the page. If so, a call that did not finish has an unknown outcome.
    pub fn input_sent(&self) -> bool {
        self.input_sent.load(Ordering::SeqCst)
    }

    /// For tools outside the engine, before they change anything in the browser.
    pub fn mark_input_sent(&self) {
        self.set_input_sent(true);
    }

    /// Set before input leaves, and cleared only on proof that the page never got it. Returns what it was.
    pub(crate) fn set_input_sent(&self, sent: bool) -> bool {
        self.input_sent.swap(sent, Ordering::SeqCst)
    }

    pub(crate) fn resolve(&self, path: &Path) -> PathBuf {
        self.cwd.join(path).components().collect()
    }

    pub(crate) fn downloads(&self) -> &Path {
        &self.downloads
    }
}
