//! The grammar of `expect`.

use clap::{ArgGroup, Args};
use tabhand_protocol::tools::{PageCall, page};

/// Check the page or a download; exit 1 unless all that is given holds
#[derive(Args)]
#[command(after_help = "Examples:
  tabhand expect --text 'Order placed' --url /orders/
  tabhand expect '#receipt'
  tabhand expect '.cart li' --count 3
  tabhand expect @e5 --value ada@example.com
  tabhand expect .error --gone
  tabhand expect --download pdf")]
#[command(group(ArgGroup::new("condition").required(true).multiple(true)))]
pub struct Expect {
    /// On its own, it must be visible
    #[arg(group = "condition")]
    target: Option<String>,
    /// Words that the page, the target or the download shows
    #[arg(long, group = "condition", allow_hyphen_values = true)]
    text: Option<String>,
    /// Part of the URL; * is a wildcard
    #[arg(long, group = "condition")]
    url: Option<String>,
    /// How many elements match the target
    #[arg(long, value_name = "N", requires = "target")]
    count: Option<u32>,
    /// What the target holds: text, an option, or true/false
    #[arg(long, requires = "target", allow_hyphen_values = true)]
    value: Option<String>,
    /// The type of the last download (pdf, text/csv), or a download's name
    #[arg(long, group = "condition", value_name = "TYPE|NAME")]
    download: Option<String>,
    /// The target, text or URL must not be there
    #[arg(long)]
    gone: bool,
    /// What a target on its own means already
    #[arg(long, hide = true, requires = "target", conflicts_with_all = ["gone", "count", "value"])]
    visible: bool,
}

impl Expect {
    pub fn into_call(self) -> PageCall {
        let Self { target, text, url, count, value, download, gone, visible: _ } = self;
        page::Expect { target, text, url, count, value, download, gone }.into()
    }
}
