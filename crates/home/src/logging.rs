//! The daemon's log: one file a day, kept for a week. It never holds a call's arguments or a page's text.

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::LazyLock;

use parking_lot::Mutex;
use tabhand_protocol::{Error, ErrorCode, Result};
use tabhand_store::Redactor;
use tracing::Level;
use tracing_appender::rolling::{RollingFileAppender, Rotation};

use crate::config::{Config, keys};
use crate::folder::Home;

const FOLDER: &str = "logs";
const KEPT_DAYS: usize = 7;

static HIDDEN: LazyLock<Mutex<Redactor>> = LazyLock::new(Mutex::default);

/// Masks `value` in every later line. An error's cause or an agent's output may quote anything.
pub fn hide(value: &str) {
    HIDDEN.lock().learn(value);
}

/// Each write is one whole event.
struct Redacted(RollingFileAppender);

impl Write for Redacted {
    fn write(&mut self, event: &[u8]) -> io::Result<usize> {
        let text = HIDDEN.lock().text(&String::from_utf8_lossy(event));
        self.0.write_all(text.as_bytes()).map(|()| event.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

pub fn start(home: &Home) -> Result<()> {
    let files = RollingFileAppender::builder().rotation(Rotation::DAILY).max_log_files(KEPT_DAYS);
    let files = (files.filename_prefix("daemon").filename_suffix("log").build(home.folder(FOLDER)?))
        .map_err(|cause| Error::new(ErrorCode::Storage, format!("cannot open the log: {cause}")))?;
    let level = Config::of_daemon(home).text(&keys::LOG).ok().flatten();
    let level = level.and_then(|level| level.parse().ok()).unwrap_or(Level::INFO);
    tracing_subscriber::fmt()
        .with_writer(std::sync::Mutex::new(Redacted(files)))
        .with_max_level(level)
        .with_target(false)
        .init();
    std::panic::set_hook(Box::new(|panic| tracing::error!("{panic}")));
    Ok(())
}

/// Oldest first.
pub fn last_lines(home: &Home, count: usize) -> Result<Vec<String>> {
    let mut lines = Vec::new();
    for file in log_files(home).iter().rev() {
        if lines.len() == count {
            break;
        }
        let bytes = std::fs::read(file).map_err(crate::storage_error("read", file))?;
        lines.extend(String::from_utf8_lossy(&bytes).lines().rev().take(count - lines.len()).map(str::to_owned));
    }
    lines.reverse();
    Ok(lines)
}

/// Oldest first.
pub fn log_files(home: &Home) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(home.path(FOLDER)).into_iter().flatten().flatten();
    let mut files: Vec<_> =
        entries.map(|entry| entry.path()).filter(|path| path.extension() == Some("log".as_ref())).collect();
    files.sort();
    files
}
