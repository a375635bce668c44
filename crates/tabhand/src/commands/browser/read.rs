//! The grammar of commands that only read.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::SystemTime;

use clap::{ArgGroup, Args, Subcommand};
use tabhand_protocol::Result;
use tabhand_protocol::tools::PageCall;
use tabhand_protocol::tools::page::{self, Property, TableFormat};

use super::{Surroundings, by_name};
use crate::cli::parse_duration;

/// Show the page as text with refs, from the viewport on
#[derive(Args)]
#[command(
    after_help = "Examples:\n  tabhand snapshot\n  tabhand snapshot --find 'Add to cart'\n  tabhand snapshot --all main"
)]
pub struct Snapshot {
    /// Only this part of the page
    target: Option<String>,
    /// The whole page, however long
    #[arg(long, conflicts_with = "page")]
    all: bool,
    /// This screenful
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    page: Option<u32>,
    /// Only lines with this text
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    find: Option<String>,
    /// Only controls
    #[arg(short, long)]
    interactive: bool,
}

impl Snapshot {
    pub fn into_call(self) -> PageCall {
        let Self { target, all, page, find, interactive } = self;
        page::TakeSnapshot { all, page, find, interactive, target }.into()
    }
}

/// Read text, a table, a value or a state
#[derive(Subcommand)]
#[command(
    after_help = "Examples:\n  tabhand get text main\n  tabhand get table '#orders' > orders.csv\n  tabhand get attr @e4 href"
)]
pub enum Get {
    /// The page or a target as Markdown
    #[command(after_help = "Example:\n  tabhand get text main")]
    Text { target: Option<String> },
    /// A table as CSV or JSON
    #[command(after_help = "Example:\n  tabhand get table '#orders' > orders.csv")]
    Table {
        target: Option<String>,
        /// csv or json
        #[arg(long, value_parser = by_name::<TableFormat>)]
        format: Option<TableFormat>,
    },
    /// A field's value
    #[command(after_help = "Example:\n  tabhand get value @e5")]
    Value { target: String },
    /// An attribute
    #[command(after_help = "Example:\n  tabhand get attr @e4 href")]
    Attr { target: String, name: String },
    /// The markup of the page or a target
    #[command(after_help = "Example:\n  tabhand get html '#cart'")]
    Html { target: Option<String> },
    /// The page's title
    #[command(after_help = "Example:\n  tabhand get title")]
    Title,
    /// The page's address
    #[command(after_help = "Example:\n  tabhand get url")]
    Url,
    /// How many elements match
    #[command(after_help = "Example:\n  tabhand get count .result")]
    Count { target: String },
    /// A target's position and size
    #[command(after_help = "Example:\n  tabhand get box @e3")]
    Box { target: String },
    /// Whether a target can be seen
    #[command(after_help = "Example:\n  tabhand get visible text=Saved")]
    Visible { target: String },
    /// Whether a target can be used
    #[command(after_help = "Example:\n  tabhand get enabled @e3")]
    Enabled { target: String },
    /// Whether a target is ticked
    #[command(after_help = "Example:\n  tabhand get checked @e7")]
    Checked { target: String },
}

impl Get {
    pub fn into_call(self) -> PageCall {
        let of = |what, target| page::Get { what, target, name: None, format: None };
        PageCall::Get(match self {
            Self::Text { target } => of(Property::Text, target),
            Self::Table { target, format } => page::Get { format, ..of(Property::Table, target) },
            Self::Value { target } => of(Property::Value, Some(target)),
            Self::Attr { target, name } => page::Get { name: Some(name), ..of(Property::Attr, Some(target)) },
            Self::Html { target } => of(Property::Html, target),
            Self::Title => of(Property::Title, None),
            Self::Url => of(Property::Url, None),
            Self::Count { target } => of(Property::Count, Some(target)),
            Self::Box { target } => of(Property::Box, Some(target)),
            Self::Visible { target } => of(Property::Visible, Some(target)),
            Self::Enabled { target } => of(Property::Enabled, Some(target)),
            Self::Checked { target } => of(Property::Checked, Some(target)),
        })
    }
}

/// Wait for a target, text or URL to appear or to be gone, or for a time
#[derive(Args)]
#[command(after_help = "Examples:
  tabhand wait --text 'Order placed' --timeout 60s
  tabhand wait .spinner --gone
  tabhand wait --url '*/dashboard'
  tabhand wait 1500")]
#[command(group(ArgGroup::new("condition").required(true)))]
pub struct Wait {
    /// A target, or a time in milliseconds
    #[arg(group = "condition", value_name = "TARGET|MS")]
    target: Option<String>,
    /// Text on the page
    #[arg(long, group = "condition", allow_hyphen_values = true)]
    text: Option<String>,
    /// Part of the URL; * is a wildcard
    #[arg(long, group = "condition")]
    url: Option<String>,
    /// Wait until it is no longer there
    #[arg(long)]
    gone: bool,
}

impl Wait {
    pub fn into_call(self) -> PageCall {
        let Self { target, text, url, gone } = self;
        let ms = target.as_deref().and_then(parse_duration).map(|time| time.as_millis() as u64);
        let target = if ms.is_none() { target } else { None };
        page::Wait { target, text, url, gone, ms }.into()
    }
}

/// Save a picture of the viewport, the full page or a target
#[derive(Args)]
#[command(
    after_help = "Examples:\n  tabhand screenshot --labels\n  tabhand screenshot --full page.png\n  tabhand screenshot @e12 chart.png"
)]
pub struct Screenshot {
    /// Only this element
    target: Option<String>,
    /// A .png or .jpg file [default: a new file under TABHAND_HOME/screenshots]
    path: Option<PathBuf>,
    /// The whole page
    #[arg(long)]
    full: bool,
    /// Draw refs on it
    #[arg(long)]
    labels: bool,
}

impl Screenshot {
    pub fn into_call(self, around: &Surroundings) -> Result<PageCall> {
        let (target, path) = match (self.target, self.path) {
            (target, Some(path)) => (target, path),
            (Some(only), None) if looks_like_path(&only) => (None, only.into()),
            (target, None) => (target, around.home.folder("screenshots")?.join(new_file_name())),
        };
        Ok(page::Screenshot { target, full: self.full, labels: self.labels, path: Some(path) }.into())
    }
}

fn looks_like_path(word: &str) -> bool {
    let is_image = [".png", ".jpg", ".jpeg", ".webp"].iter().any(|end| word.to_lowercase().ends_with(end));
    !word.starts_with("text=")
        && (is_image || Path::new(word).is_absolute() || word.starts_with("./") || word.starts_with("../"))
}

/// Distinct among parallel commands and among the steps of a batch.
fn new_file_name() -> String {
    static TAKEN: AtomicU32 = AtomicU32::new(0);
    let seconds = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
    format!("{seconds}-{}-{}.png", std::process::id(), TAKEN.fetch_add(1, Ordering::Relaxed))
}
