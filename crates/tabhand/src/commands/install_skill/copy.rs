//! One installed copy, and the record beside it that says whether we may replace it.

use std::path::Path;
use std::{fs, io};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use tabhand_protocol::decoding::decode;

const RECORD_FILE: &str = ".origin.json";
const RECORD_VERSION: u32 = 1;

/// An agent reads the whole file into its context, so a real one is far smaller.
pub const MAX_BYTES: u64 = 1 << 20;

pub struct Skill {
    pub text: String,
    pub origin: Origin,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    Bundled,
    Custom,
}

#[derive(Clone, Copy, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Installed,
    Updated,
    Current,
    Kept,
}

#[derive(Serialize, Deserialize)]
struct Record {
    version: u32,
    origin: Origin,
    /// Of the text that we last wrote, if we ever did.
    sha256: Option<String>,
}

impl Skill {
    /// Also returns the origin of what is there afterwards.
    pub fn install_at(&self, path: &Path) -> io::Result<(Outcome, Origin)> {
        let record_path = path.with_file_name(RECORD_FILE);
        let wanted = digest(&self.text);
        let record = fs::read(&record_path).ok().and_then(|bytes| serde_json::from_slice::<Record>(&bytes).ok());
        // A bundled copy may be replaced by anything, and a custom one only by another that the user names.
        let replaceable = |present: &String| {
            let ours = record
                .as_ref()
                .filter(|record| record.version == RECORD_VERSION && record.sha256.as_ref() == Some(present));
            ours.is_some_and(|record| record.origin == Origin::Bundled || self.origin == Origin::Custom)
        };
        let outcome = match digest_of_file(path) {
            Ok(Some(present)) if present == wanted => Outcome::Current,
            Ok(Some(present)) if replaceable(&present) => Outcome::Updated,
            Ok(_) => Outcome::Kept,
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Outcome::Installed,
            Err(cause) => return Err(cause),
        };
        if let Outcome::Installed | Outcome::Updated = outcome {
            path.parent().map_or(Ok(()), fs::create_dir_all)?;
            fs::write(path, &self.text)?;
        }
        let (origin, sha256) = match outcome {
            Outcome::Kept => (Origin::Custom, record.and_then(|record| record.sha256)),
            _ => (self.origin, Some(wanted)),
        };
        fs::write(record_path, serde_json::to_vec(&Record { version: RECORD_VERSION, origin, sha256 })?)?;
        Ok((outcome, origin))
    }
}

/// Of the file's text. `None` if it is too large or no text, and so is nothing that we wrote.
fn digest_of_file(path: &Path) -> io::Result<Option<String>> {
    match tabhand_home::files::read_up_to(path, 2 * MAX_BYTES) {
        Ok(bytes) => Ok(decode(&bytes).ok().map(|text| digest(&text))),
        Err(cause) if cause.kind() == io::ErrorKind::FileTooLarge => Ok(None),
        Err(cause) => Err(cause),
    }
}

/// What Git or an editor changes unasked is no edit: line endings, and space at the ends of lines.
fn digest(text: &str) -> String {
    let lines: Vec<_> = text.trim_ascii_end().split('\n').map(str::trim_ascii_end).collect();
    hex::encode(Sha256::digest(lines.join("\n")))
}
