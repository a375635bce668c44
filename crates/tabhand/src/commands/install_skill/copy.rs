//! One installed copy, and the record beside it that says whether we may replace it.

use std::path::Path;
use std::{fs, io};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

const RECORD_FILE: &str = ".origin.json";
const RECORD_VERSION: u32 = 1;

/// An agent reads the whole file into its context, so a real one is far smaller.
pub const MAX_BYTES: u64 = 1 << 20;

pub struct Skill {
    pub text: Vec<u8>,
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
        let (record_path, wanted) = (path.with_file_name(RECORD_FILE), digest(&self.text));
        let record = fs::read(&record_path).ok().and_then(|bytes| serde_json::from_slice::<Record>(&bytes).ok());
        // A bundled copy may be replaced by anything, and a custom one only by another that the user names.
        let replaceable = |present| {
            let ours =
                record.as_ref().filter(|record| record.version == RECORD_VERSION && record.sha256 == Some(present));
            ours.is_some_and(|record| record.origin == Origin::Bundled || self.origin == Origin::Custom)
        };
        let outcome = match tabhand_home::files::read_up_to(path, 2 * MAX_BYTES).map(|present| digest(&present)) {
            Ok(present) if present == wanted => Outcome::Current,
            Ok(present) => {
                if replaceable(present) {
                    Outcome::Updated
                } else {
                    Outcome::Kept
                }
            }
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Outcome::Installed,
            Err(cause) if cause.kind() == io::ErrorKind::FileTooLarge => Outcome::Kept,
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

/// What Git or an editor changes unasked is no edit: a byte order mark, line endings, space at the ends of lines.
fn digest(text: &[u8]) -> String {
    let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text).trim_ascii_end();
    let lines: Vec<_> = text.split(|byte| *byte == b'\n').map(<[u8]>::trim_ascii_end).collect();
    hex::encode(Sha256::digest(lines.join(&b'\n')))
}
