//! What the reading tools answer.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

use indexmap::IndexMap;
use serde_json::Value;

/// The refs that a text shows, by id (`e3`), in page order.
pub type Refs = IndexMap<String, RefInfo>;
pub(super) type RefsSchema = BTreeMap<String, RefInfo>;

wire! {
    pub struct RefInfo {
        pub role: String,
        /// The accessible name, or the text of a clickable thing that has none.
        pub name: String,
    }

    pub struct Snapshot {
        pub snapshot: String,
        #[schemars(with = "RefsSchema")]
        pub refs: Refs,
        pub url: String,
        pub title: String,
    }

    pub struct Reading {
        pub value: Value,
        /// The value is CSV, which is printed bare so that it can be piped to a file.
        #[serde(default)]
        pub csv: bool,
        /// The value is a table of which the page has drawn only a part.
        pub part: Option<TablePart>,
        /// In a conversation: a selector for a target that was a ref, so that a replay finds it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub selector: Option<String>,
    }

    #[derive(Copy)]
    pub struct TablePart {
        pub rows: Option<Share>,
        pub columns: Option<Share>,
    }

    #[derive(Copy)]
    pub struct Share {
        pub drawn: u32,
        /// Absent if the page does not say.
        pub total: Option<u32>,
    }

    /// A screenshot or PDF: saved at `path` if one was given, else carried in `data`.
    pub struct Capture {
        pub mime: String,
        pub bytes: u64,
        pub path: Option<PathBuf>,
        /// Base64.
        pub data: Option<String>,
        pub image: Option<ImageSize>,
        /// The refs drawn on it.
        #[schemars(with = "RefsSchema")]
        pub refs: Refs,
    }

    pub struct ImageSize {
        pub width: u32,
        pub height: u32,
        /// Image pixels per page pixel.
        pub scale: f64,
        /// The page went on below the picture's limit.
        pub cut: bool,
        /// How many panes and frames in a full picture show only a part of their content.
        #[serde(default)]
        pub partial_panes: u32,
    }

    pub struct ConsoleLog {
        pub messages: Vec<ConsoleMessage>,
        /// Older messages that no longer fit.
        pub dropped: u64,
    }

    pub struct ConsoleMessage {
        pub level: String,
        pub text: String,
    }

    pub struct NetworkLog {
        pub requests: Vec<NetworkRequest>,
        /// Older requests that no longer fit.
        pub dropped: u64,
    }

    pub struct NetworkRequest {
        /// Such as `r7`. No other request of the session has it.
        #[serde(default)]
        pub id: String,
        pub method: String,
        pub url: String,
        pub resource: String,
        pub status: Option<u16>,
        pub failure: Option<String>,
        /// A route answered it, and no server.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        pub mocked: bool,
    }
}

impl fmt::Display for Snapshot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.snapshot)
    }
}

impl Reading {
    pub fn of(value: Value) -> Self {
        Self { value, csv: false, part: None, selector: None }
    }

    /// The value alone, as it goes into a file.
    pub fn text(&self) -> String {
        match &self.value {
            Value::String(text) => text.clone(),
            other => other.to_string(),
        }
    }
}

impl fmt::Display for Reading {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text())?;
        self.part.map_or(Ok(()), |part| write!(f, "\n({part})"))
    }
}

impl fmt::Display for TablePart {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let describe = |share: Option<Share>, noun: &str| match share? {
            Share { drawn, total: Some(total) } => Some(format!("{drawn} of its {total} {noun}")),
            Share { drawn, total: None } => Some(format!("{drawn} of its {noun}")),
        };
        let shares: Vec<_> =
            [describe(self.rows, "rows"), describe(self.columns, "columns")].into_iter().flatten().collect();
        write!(
            f,
            "only part of the table: the page has drawn {}; scroll it or turn its page for more",
            shares.join(" and ")
        )
    }
}

impl fmt::Display for Capture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.path {
            Some(path) => write!(f, "saved {} ({} bytes)", path.display(), self.bytes)?,
            None => f.write_str("screenshot")?,
        }
        if let Some(ImageSize { width, height, scale, cut, partial_panes }) = self.image {
            write!(f, ", {width}×{height}")?;
            if (scale - 1.0).abs() > 0.001 {
                write!(f, ", scaled: divide by {scale:.3} for mouse coordinates")?;
            }
            if cut {
                f.write_str(", cut off before the end of the page")?;
            }
            match partial_panes {
                0 => {}
                1 => f.write_str(", with 1 pane that shows only part of its content")?,
                _ => write!(f, ", with {partial_panes} panes that show only part of their content")?,
            }
        }
        Ok(())
    }
}

fn write_log(f: &mut fmt::Formatter<'_>, noun: &str, dropped: u64, lines: Vec<String>) -> fmt::Result {
    if dropped > 0 {
        writeln!(f, "({dropped} earlier {noun} not shown)")?;
    }
    if lines.is_empty() { write!(f, "no {noun}") } else { f.write_str(&lines.join("\n")) }
}

impl fmt::Display for ConsoleLog {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines = self.messages.iter().map(|message| format!("{}: {}", message.level, message.text));
        write_log(f, "messages", self.dropped, lines.collect())
    }
}

impl fmt::Display for NetworkLog {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_log(f, "requests", self.dropped, self.requests.iter().map(ToString::to_string).collect())
    }
}

impl fmt::Display for NetworkRequest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} → ", self.method, self.url)?;
        match (&self.failure, self.status) {
            (Some(failure), _) => f.write_str(failure),
            (None, Some(status)) => status.fmt(f),
            (None, None) => f.write_str("pending"),
        }?;
        write!(f, "{} ({})", if self.mocked { ", mocked" } else { "" }, self.id)
    }
}
