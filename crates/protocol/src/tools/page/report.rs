//! What an action answers: its receipt, and what it caused.

use std::fmt;
use std::path::PathBuf;

use super::Refs;
use crate::text::clip;

const RETURNED_CHARS: usize = 6000;

wire! {
    /// Proof that an action reached a page.
    #[derive(Default)]
    pub struct Receipt {
        pub outcome: Outcome,
        /// In plain words, such as `clicked button "Remove" (row: Lamp)`.
        pub summary: String,
        /// How it set a field.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub did: Option<Did>,
        pub target: Option<TargetInfo>,
        /// The page that was acted on.
        pub url: String,
        /// Names that page's document, and changes with every load.
        pub document: String,
        /// The browser's name for that page's tab.
        #[serde(default)]
        pub tab: String,
        /// In a conversation: its targets, named so that a replay finds them.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub located: Vec<crate::replay::Located>,
    }

    #[derive(Copy, Default)]
    #[serde(rename_all = "snake_case")]
    pub enum Outcome {
        #[default]
        Done,
        /// The input arrived, but its effect cannot be read, as on a canvas.
        Arrived,
    }

    #[serde(tag = "type", rename_all = "snake_case")]
    pub enum Did {
        Checked,
        Unchecked,
        /// Replaced its text, or a part of that.
        Filled,
        /// With the whole names of the options, of which the call may have given only the starts.
        Selected { labels: Vec<String> },
    }

    /// An element, named so that a later visit can find it again.
    #[derive(Default)]
    pub struct TargetInfo {
        pub role: String,
        pub name: String,
        /// What tells it from others of that name, such as `row: Lamp`.
        pub context: Option<String>,
        /// It holds a password, card number or one-time code.
        pub sensitive: bool,
    }

    #[derive(Default)]
    pub struct ActionReport {
        pub receipt: Receipt,
        /// Where the page is now.
        pub url: String,
        pub title: String,
        /// The HTTP status, when a new document loaded.
        pub status: Option<u16>,
        /// The first view of a new page or a new part of it.
        pub snapshot: Option<String>,
        /// Lines removed (`-`) and added (`+`). Empty when nothing changed, absent when not compared.
        pub changes: Option<String>,
        /// The refs in `snapshot` and `changes`.
        #[schemars(with = "super::RefsSchema")]
        pub refs: Refs,
        /// What a page's own tool answered.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub returned: Option<serde_json::Value>,
        pub dialog: Option<Dialog>,
        /// The alerts that came up. `snapshot` or `changes` has them too.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub alerts: Vec<String>,
        /// The fields that stopped a form from being sent, each with its reason. Such a report is the message of a
        /// `submit_blocked` error, so a success has none.
        pub invalid_fields: Vec<String>,
        pub downloads: Vec<DownloadInfo>,
        /// Fields that were set just before, and that setting this one changed again.
        pub reset_fields: Vec<TargetInfo>,
        /// Anything else it caused, such as a popup or a failed request.
        pub notes: Vec<String>,
        /// What was still going on when the wait ran out.
        pub busy: Option<String>,
        /// What kind of thing `busy` describes.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub busy_with: Option<Busy>,
    }

    #[derive(Copy, Eq)]
    #[serde(rename_all = "snake_case")]
    pub enum Busy {
        /// The next page has not come, and the last one can no longer be read.
        Navigation,
        Request,
        /// The page still loads, moves or changes.
        Page,
        /// A timer that fires too late to wait for.
        Timer,
    }

    pub struct Dialog {
        /// alert, confirm, prompt or beforeunload.
        pub kind: String,
        pub message: String,
    }

    pub struct DownloadInfo {
        pub name: String,
        pub url: String,
        /// Absent while it is still running.
        pub path: Option<PathBuf>,
        pub bytes: Option<u64>,
    }
}

impl fmt::Display for TargetInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.role)?;
        if !self.name.is_empty() {
            write!(f, " \"{}\"", self.name)?;
        }
        self.context.iter().try_for_each(|context| write!(f, " ({context})"))
    }
}

impl fmt::Display for Dialog {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.kind.as_str() {
            "beforeunload" => f.write_str("the page has unsaved changes and asks before it is left"),
            kind => write!(f, "the page shows the {kind} dialog \"{}\"", self.message),
        }
    }
}

impl fmt::Display for DownloadInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.path, self.bytes) {
            (Some(path), Some(bytes)) => {
                write!(f, "downloaded \"{}\" to {} ({bytes} bytes)", self.name, path.display())
            }
            _ => write!(f, "still downloading \"{}\"", self.name),
        }
    }
}

impl fmt::Display for ActionReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.receipt.summary)?;
        if let Some(status) = self.status {
            write!(f, " · HTTP {status}")?;
        }
        if self.receipt.outcome == Outcome::Arrived {
            f.write_str("\nthe input arrived, but its effect cannot be read here: take a screenshot to check")?;
        }
        if !self.invalid_fields.is_empty() {
            write!(f, "\nthe form was not sent:\n{}", self.invalid_fields.join("\n"))?;
        }
        match &self.returned {
            Some(serde_json::Value::String(text)) => write!(f, "\nit returned: {}", clip(text, RETURNED_CHARS))?,
            Some(value) => write!(f, "\nit returned: {}", clip(&value.to_string(), RETURNED_CHARS))?,
            None => {}
        }
        self.notes.iter().try_for_each(|note| write!(f, "\n{note}"))?;
        self.downloads.iter().try_for_each(|download| write!(f, "\n{download}"))?;
        if let Some(dialog) = &self.dialog {
            write!(f, "\n{dialog}: answer with `dialog accept` or `dialog dismiss`")?;
        }
        if let Some(busy) = &self.busy {
            write!(f, "\nstill busy: {busy}")?;
        }
        let nothing_else = self.notes.is_empty()
            && self.invalid_fields.is_empty()
            && self.downloads.is_empty()
            && self.receipt.outcome == Outcome::Done;
        match (&self.snapshot, self.changes.as_deref()) {
            (Some(view), _) => write!(f, "\n{view}"),
            (None, Some("")) if nothing_else => f.write_str("\nnothing changed on the page"),
            (None, Some("")) => Ok(()),
            // A sequence leaves out what its earlier steps showed.
            (None, None) => self.alerts.iter().try_for_each(|alert| write!(f, "\nit showed: {alert}")),
            (None, Some(changes)) => write!(f, "\n{changes}"),
        }
    }
}
