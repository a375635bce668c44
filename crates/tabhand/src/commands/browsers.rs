use std::process::ExitCode;

use clap::{Args, Subcommand};
use tabhand_protocol::browsers::{BrowserInfo, BrowserKind, LabelBrowser, ListBrowsers};
use tabhand_protocol::{Peer, Result};

use crate::app::App;
use crate::output::warn;

/// List the connected browsers
#[derive(Args)]
#[command(after_help = "Examples:\n  tabhand browsers\n  tabhand browsers label chrome work")]
pub struct Browsers {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(Subcommand)]
enum Action {
    /// Give one of your browsers a name for --browser
    #[command(after_help = "Example:\n  tabhand browsers label 3f9a61c2 work")]
    Label {
        /// Its id or present label
        #[arg(value_name = "BROWSER")]
        which: String,
        label: String,
    },
}

impl Browsers {
    pub fn run(self, app: &App) -> Result<ExitCode> {
        if let Some(Action::Label { which, label }) = self.action {
            let browser = app.call(&LabelBrowser { browser: which, label })?;
            return app.out.done(&browser, describe(&browser));
        }
        let list = app.call(&ListBrowsers {})?;
        for problem in &list.problems {
            warn(format_args!("{problem}; run `tabhand setup`, then reload the extension"));
        }
        let mut lines: Vec<String> = list.browsers.iter().map(describe).collect();
        if lines.is_empty() {
            lines
                .push("no browser is connected; `tabhand setup` connects yours, and `tabhand doctor` checks it".into());
        }
        app.out.done(&list, lines.join("\n"))
    }
}

fn describe(BrowserInfo { id, label, kind, extension }: &BrowserInfo) -> String {
    let mut line = match kind {
        BrowserKind::User => format!("{label} (id {id}): your browser"),
        BrowserKind::Launched => format!("{label} (id {id}): launched by Tabhand"),
        BrowserKind::Cdp => format!("{label} (id {id}): a DevTools endpoint"),
    };
    if let Some(extension) = extension {
        line += &format!(", {}{}", extension.product, if extension.paired { ", paired" } else { "" });
        if extension.version != Peer::current().version {
            line +=
                &format!("; its extension is version {}, and `tabhand setup` unpacks this one's", extension.version);
        }
    }
    line
}
