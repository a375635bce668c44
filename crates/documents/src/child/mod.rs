//! Parsing in a child process, so that no file can hang or kill the daemon.
//!
//! A message is a line of JSON and then raw bytes. The parent sends one and keeps the pipe open, and the child
//! answers with one. A pipe that closes tells the child that its parent has gone.

mod reader;
mod serve;

pub use reader::Reader;
use serde::{Deserialize, Serialize};
pub use serve::serve;

use crate::document::{Document, File, Picture};
use crate::table::Table;

/// The exit code of a child that passed its memory limit.
const OUT_OF_MEMORY: i32 = 86;

#[derive(Serialize, Deserialize)]
struct Request {
    job: Job,
    /// Its bytes follow the line.
    file: File,
    file_bytes: u64,
    memory_limit: u64,
}

#[derive(Serialize, Deserialize)]
enum Job {
    Read,
    PagePicture(u32),
    Append(Table),
}

impl Job {
    /// What an error says could not be done.
    fn attempt(&self, file: &File) -> String {
        match self {
            Self::Read => format!("read {}", file.name),
            Self::PagePicture(_) => format!("draw a page of {}", file.name),
            Self::Append(_) => format!("add rows to {}", file.name),
        }
    }
}

#[derive(Serialize, Deserialize)]
enum Answer {
    Document(Document),
    /// Its bytes follow the line.
    Picture(Picture),
    /// The new file follows the line.
    Appended {
        rows: usize,
    },
}
