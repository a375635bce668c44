//! Each row's state on disk: a file of JSON lines, in which a row's last line counts. It holds no cell, only digests.

use std::collections::BTreeMap;
use std::fs::{File, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use tabhand_home::Home;
use tabhand_protocol::replay::RowReport;
use tabhand_protocol::{Error, ErrorCode, Result};

use super::matching::Cells;

const FOLDER: &str = "rows";
const VERSION: u32 = 1;

#[derive(Clone, Serialize, Deserialize)]
pub struct Entry {
    version: u32,
    /// The same in all of one row's lines, wherever the row has moved.
    pub key: u32,
    pub cells: Cells,
    /// The message that runs it, until its outcome is known.
    pub running: Option<String>,
    pub report: RowReport,
}

pub struct Ledger {
    path: PathBuf,
    file: File,
}

impl Entry {
    pub fn new(key: u32, cells: Cells, report: RowReport) -> Self {
        Self { version: VERSION, key, cells, running: None, report }
    }
}

pub fn digest(text: &str) -> u64 {
    Sha256::digest(text).iter().take(8).fold(0, |digest, byte| digest << 8 | u64::from(*byte))
}

impl Ledger {
    /// Also answers with the rows that it has, in the order of their keys.
    pub fn open(home: &Home, id: &str) -> Result<(Self, Vec<Entry>)> {
        let path = home.folder(FOLDER)?.join(format!("{id}.jsonl"));
        let file = OpenOptions::new().create(true).append(true).open(&path).map_err(failed(&path))?;
        let bytes = std::fs::read(&path).map_err(failed(&path))?;
        // A line that a crash cut short was never acted on.
        let whole = bytes.iter().rposition(|byte| *byte == b'\n').map_or(0, |end| end + 1);
        if whole < bytes.len() {
            OpenOptions::new()
                .write(true)
                .open(&path)
                .and_then(|file| file.set_len(whole as u64))
                .map_err(failed(&path))?;
        }
        let mut entries = BTreeMap::new();
        for entry in serde_json::Deserializer::from_slice(&bytes[..whole]).into_iter::<Entry>() {
            let entry = entry.ok().filter(|entry| entry.version <= VERSION).ok_or_else(|| {
                Error::new(ErrorCode::Storage, format!("{} is damaged, or from a newer Tabhand", path.display()))
                    .with_hint("It says which rows have run. Without it they would all run again.")
            })?;
            entries.insert(entry.key, entry);
        }
        // The file's own name must outlast a power cut too.
        #[cfg(unix)]
        File::open(home.path(FOLDER)).and_then(|folder| folder.sync_all()).map_err(failed(&path))?;
        Ok((Self { path, file }, entries.into_values().collect()))
    }

    /// Returns once it is on the disk.
    pub fn write(&mut self, entry: &Entry) -> Result<()> {
        let line = format!("{}\n", serde_json::json!(entry));
        self.file.write_all(line.as_bytes()).and_then(|()| self.file.sync_data()).map_err(failed(&self.path))
    }
}

fn failed(path: &Path) -> impl Fn(io::Error) -> Error + use<> {
    let path = path.to_owned();
    move |cause| Error::new(ErrorCode::Storage, format!("cannot keep the rows' states in {}: {cause}", path.display()))
}
