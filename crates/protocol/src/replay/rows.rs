//! Replaying a skill once for each row of a sheet.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

use serde_json::Value;

use crate::Error;
use crate::chat::{ChatOptions, FileInput};

wire! {
    /// Replay a skill for each row of a sheet that has not had its turn. It answers at once, and the rows go on.
    #[serde(deny_unknown_fields)]
    pub struct StartRows {
        pub skill: String,
        pub file: FileInput,
        #[serde(default)]
        pub options: RowsOptions,
    }
}

params! {
    #[serde(default)]
    pub struct RowsOptions {
        pub sheet: Option<String>,
        /// Values that are the same for all rows.
        pub arguments: BTreeMap<String, String>,
        /// The column of each parameter whose name or label is not that column's.
        pub columns: BTreeMap<String, String>,
        /// A parameter with no column takes its recorded value.
        pub keep_rest: bool,
        /// An empty cell is an empty value, and no mistake.
        pub allow_empty: bool,
        /// Go on after a row that failed.
        pub keep_going: bool,
        /// How many rows run at once.
        pub parallel: Option<u32>,
        /// Rows to run although they have had their turn.
        pub again: Vec<u32>,
        pub again_all: bool,
        /// Where the rows are written back with their states.
        pub output: Option<PathBuf>,
        pub chat: ChatOptions,
        /// If this connection closes, start no further row.
        pub attached: bool,
        /// Only check the file, and say where each row stands.
        pub dry_run: bool,
        /// Keep the rows' states under this name, whatever the file and its sheet are called.
        pub known_as: Option<String>,
        /// Answer with `results` too.
        pub with_results: bool,
    }

    pub struct GetRows {
        pub id: String,
        /// Leave `rows` empty, as for a progress bar.
        #[serde(default)]
        pub counts_only: bool,
    }

    /// Start no further row. Those that are running finish.
    pub struct StopRows {
        pub id: String,
    }
}

wire! {
    #[derive(Default)]
    pub struct RowsStatus {
        /// The same for this skill and this file, also in a later run.
        pub id: String,
        pub running: bool,
        pub counts: RowCounts,
        /// How many rows this run has finished.
        pub ran: u32,
        pub seconds_left: Option<u32>,
        /// In the file's order.
        pub rows: Vec<RowReport>,
        /// The column that each parameter takes its values from.
        pub columns: BTreeMap<String, String>,
        /// The conversations of the rows that wait for the user's answer.
        pub waiting: Vec<String>,
        /// What ended the run, other than a row.
        pub error: Option<Error>,
        pub output: Option<PathBuf>,
        /// What `output` would hold now, with the headers first.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub results: Vec<Vec<String>>,
    }

    #[derive(Copy, Default)]
    pub struct RowCounts {
        pub done: u32,
        pub failed: u32,
        pub unknown: u32,
        pub pending: u32,
    }

    #[derive(Default)]
    pub struct RowReport {
        /// As a spreadsheet numbers it, so the first under the header is 2.
        pub row: u32,
        pub state: RowState,
        pub error: Option<String>,
        /// What the skill's script returned.
        #[serde(default, skip_serializing_if = "Value::is_null")]
        pub value: Value,
        pub conversation: Option<String>,
    }

    #[derive(Copy, Default, Eq)]
    #[serde(rename_all = "snake_case")]
    pub enum RowState {
        Done,
        Failed,
        /// It may have happened.
        Unknown,
        #[default]
        Pending,
    }
}

impl fmt::Display for RowState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Done => "done",
            Self::Failed => "failed",
            Self::Unknown => "unknown",
            Self::Pending => "pending",
        })
    }
}

impl fmt::Display for RowCounts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} done", self.done)?;
        let others = [(self.failed, "failed"), (self.unknown, "unknown"), (self.pending, "pending")];
        others.iter().filter(|(count, _)| *count > 0).try_for_each(|(count, state)| write!(f, ", {count} {state}"))
    }
}
