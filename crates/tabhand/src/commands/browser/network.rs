//! The grammar of `network`.

use std::path::PathBuf;
use std::time::SystemTime;

use clap::{ArgGroup, Args, Subcommand};
use tabhand_protocol::Result;
use tabhand_protocol::tools::devtools::{self, HarContent};
use tabhand_protocol::tools::{ToolCall, page};

use super::{Surroundings, by_name};
use crate::cli::usage;

/// List, inspect, mock and record network requests
#[derive(Args)]
#[command(after_help = r#"Examples:
  tabhand network --filter /api/
  tabhand network request r7
  tabhand network route '*/api/cart' --body '{"items": []}'"#)]
pub struct Network {
    #[command(subcommand)]
    action: Option<Action>,
    /// As in other tools, `network requests` lists them too
    #[arg(hide = true, value_parser = ["requests"])]
    requests: Option<String>,
    #[command(flatten)]
    listing: Listing,
}

#[derive(Args, Default, PartialEq)]
struct Listing {
    /// Only URLs with this part
    #[arg(long, value_name = "TEXT")]
    filter: Option<String>,
    /// Only these kinds, such as xhr,fetch,document
    #[arg(long = "type", value_delimiter = ',', value_name = "KIND,…")]
    types: Vec<String>,
    /// Only this method, such as POST
    #[arg(long)]
    method: Option<String>,
    /// Only these statuses, such as 200, 4xx or 400-499
    #[arg(long, value_parser = status_range)]
    status: Option<(u16, u16)>,
    /// Empty the list afterwards
    #[arg(long)]
    clear: bool,
}

#[derive(Subcommand)]
enum Action {
    /// Show one request's headers and bodies
    #[command(after_help = "Example:\n  tabhand network request r7")]
    Request {
        /// As the list gives it
        id: String,
        /// Show credentials as they are, in a launched browser
        #[arg(long)]
        reveal: bool,
    },
    /// Answer the requests that match, or block them
    #[command(after_help = r#"Examples:
  tabhand network route '*.png' --abort
  tabhand network route '*/api/cart' --status 500 --body '{"error": "down"}'"#)]
    #[command(group(ArgGroup::new("answer").required(true).multiple(true)))]
    Route {
        /// Part of the URL; * is a wildcard
        pattern: String,
        /// Block them
        #[arg(long, group = "answer", conflicts_with_all = ["body", "status", "content_type"])]
        abort: bool,
        /// Answer with this text
        #[arg(long, group = "answer", allow_hyphen_values = true)]
        body: Option<String>,
        /// Answer with this HTTP status [default: 200]
        #[arg(long, group = "answer")]
        status: Option<u16>,
        /// The body's type [default: JSON or HTML if it is, or else plain text]
        #[arg(long, value_name = "TYPE")]
        content_type: Option<String>,
    },
    /// End one route, or all
    #[command(after_help = "Example:\n  tabhand network unroute '*.png'")]
    Unroute {
        /// As it was given to `route`
        pattern: Option<String>,
    },
    #[command(subcommand)]
    Har(Har),
}

/// Record requests into a HAR file, with credentials masked
#[derive(Subcommand)]
#[command(after_help = "Examples:\n  tabhand network har start\n  tabhand network har stop checkout.har")]
enum Har {
    /// Start recording
    #[command(after_help = "Example:\n  tabhand network har start --content all")]
    Start {
        /// Which response bodies to keep: text, all or none
        #[arg(long, default_value = "text", value_parser = by_name::<HarContent>)]
        content: HarContent,
    },
    /// Write the file, and stop
    #[command(after_help = "Example:\n  tabhand network har stop checkout.har")]
    Stop {
        /// [default: a new file under TABHAND_HOME/downloads]
        path: Option<PathBuf>,
    },
}

impl Network {
    pub fn into_call(self, around: &Surroundings) -> Result<ToolCall> {
        let Some(action) = self.action else {
            let Listing { filter, types, method, status, clear } = self.listing;
            return Ok(ToolCall::Page(page::Network { filter, types, method, status, clear }.into()));
        };
        if self.listing != Listing::default() {
            return Err(usage("a command's options come after its name"));
        }
        Ok(ToolCall::Devtools(match action {
            Action::Request { id, reveal } => devtools::ShowRequest { id, reveal }.into(),
            Action::Route { pattern: url, abort, body, status, content_type } => {
                devtools::Route { url, abort, body, status, content_type }.into()
            }
            Action::Unroute { pattern: url } => devtools::Unroute { url }.into(),
            Action::Har(Har::Start { content }) => devtools::StartHar { content }.into(),
            Action::Har(Har::Stop { path: Some(path) }) => devtools::StopHar { path }.into(),
            Action::Har(Har::Stop { path: None }) => {
                let moment = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis();
                devtools::StopHar { path: around.home.folder("downloads")?.join(format!("{moment}.har")) }.into()
            }
        }))
    }
}

fn status_range(written: &str) -> Result<(u16, u16)> {
    let written = written.to_lowercase();
    let (lowest, highest) = written.split_once('-').unwrap_or((&written, &written));
    let range = lowest.replace('x', "0").parse().ok().zip(highest.replace('x', "9").parse().ok());
    range.filter(|(lowest, highest)| lowest <= highest).ok_or_else(|| usage("expected such as 200, 4xx or 400-499"))
}
