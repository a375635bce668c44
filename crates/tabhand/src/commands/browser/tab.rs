//! `tab` and `ask-human`.

use clap::{Args, Subcommand};
use tabhand_protocol::tools::TabCall;
use tabhand_protocol::tools::tab::{self, GroupColor, TabScope};

use super::by_name;

/// List, open, choose and arrange tabs
#[derive(Args)]
#[command(after_help = "A TAB is an id from `tab list`, or t2 for the session's second tab.\n\n\
                        Examples:\n  tabhand tab\n  tabhand tab t2\n  tabhand tab new https://example.com")]
pub struct Tab {
    #[command(subcommand)]
    action: Option<Action>,
    /// Short for `tab select TAB`
    #[arg(value_parser = tab_name)]
    tab: Option<String>,
}

#[derive(Subcommand)]
enum Action {
    /// List the session's tabs
    #[command(after_help = "Example:\n  tabhand tab list --user")]
    List {
        /// The user's tabs instead
        #[arg(long, conflicts_with = "all")]
        user: bool,
        /// Every tab, and who holds it
        #[arg(long)]
        all: bool,
    },
    /// Open a background tab, and work in it
    #[command(after_help = "Example:\n  tabhand tab new https://example.com")]
    New { url: Option<String> },
    /// Work in another of the session's tabs
    #[command(after_help = "Example:\n  tabhand tab select t1")]
    Select { tab: String },
    /// Read a tab's text, the session's or the user's, without switching to it
    #[command(after_help = "Example:\n  tabhand tab read 482913377")]
    Read { tab: String },
    /// Ask the user for one of their tabs, and work in it
    #[command(after_help = "Example:\n  tabhand tab borrow 482913377 --reason 'To finish your draft'")]
    Borrow {
        tab: String,
        /// Shown to the user
        #[arg(long)]
        reason: Option<String>,
    },
    /// Give a borrowed tab back [default: the current one]
    #[command(after_help = "Example:\n  tabhand tab return")]
    Return { tab: Option<String> },
    /// Bring a tab in front of the user [default: the current one]
    #[command(after_help = "Example:\n  tabhand tab activate")]
    Activate {
        tab: Option<String>,
        /// It may be one of the user's
        #[arg(long, requires = "tab")]
        user: bool,
    },
    /// Close a tab that the session opened [default: the current one]
    #[command(after_help = "Examples:\n  tabhand tab close t2\n  tabhand tab close --user 482913377 482913380")]
    Close {
        tab: Option<String>,
        /// Close these of the user's tabs instead
        #[arg(long, value_name = "TAB", num_args = 1.., conflicts_with = "tab")]
        user: Vec<String>,
    },
    /// Put tabs in a group
    #[command(after_help = "Example:\n  tabhand tab group --title Travel --color green 482913377 482913380")]
    Group {
        #[arg(required = true, value_name = "TAB")]
        tabs: Vec<String>,
        /// The group of this title is used, or made
        #[arg(long)]
        title: String,
        /// grey, blue, red, yellow, green, pink, purple, cyan or orange
        #[arg(long, value_parser = by_name::<GroupColor>)]
        color: Option<GroupColor>,
    },
    /// Take tabs out of their groups
    #[command(after_help = "Example:\n  tabhand tab ungroup 482913377")]
    Ungroup {
        #[arg(required = true, value_name = "TAB")]
        tabs: Vec<String>,
    },
    /// Move a tab to a position; 0 is leftmost
    #[command(after_help = "Example:\n  tabhand tab move 482913377 0")]
    Move {
        tab: String,
        index: u32,
        /// Into this window, by its id in `tab list --all`
        #[arg(long, value_name = "ID")]
        to_window: Option<i32>,
    },
}

impl Tab {
    pub fn into_call(self) -> TabCall {
        let short = self.tab.map_or(Action::List { user: false, all: false }, |tab| Action::Select { tab });
        match self.action.unwrap_or(short) {
            Action::List { all: true, .. } => tab::ListTabs { scope: TabScope::All }.into(),
            Action::List { user: true, .. } => tab::ListTabs { scope: TabScope::User }.into(),
            Action::List { .. } => tab::ListTabs { scope: TabScope::Own }.into(),
            Action::New { url } => tab::NewTab { url }.into(),
            Action::Select { tab } => tab::SelectTab { tab }.into(),
            Action::Read { tab } => tab::ReadTab { tab }.into(),
            Action::Borrow { tab, reason } => tab::BorrowTab { tab, reason }.into(),
            Action::Return { tab } => tab::ReturnTab { tab }.into(),
            Action::Activate { tab: Some(tab), user: true } => tab::ActivateUserTab { tab }.into(),
            Action::Activate { tab, .. } => tab::ActivateTab { tab }.into(),
            Action::Close { tab, user } if user.is_empty() => tab::CloseTab { tab }.into(),
            Action::Close { user: tabs, .. } => tab::CloseUserTabs { tabs }.into(),
            Action::Group { tabs, title, color } => tab::GroupTabs { tabs, title, color }.into(),
            Action::Ungroup { tabs } => tab::UngroupTabs { tabs }.into(),
            Action::Move { tab, index, to_window: window } => tab::MoveTab { tab, index, window }.into(),
        }
    }
}

/// Keeps a misspelt subcommand from being taken for a tab.
fn tab_name(text: &str) -> tabhand_protocol::Result<String> {
    let id = text.strip_prefix('t').unwrap_or(text);
    let usable = !id.is_empty() && id.chars().all(|c| c.is_ascii_hexdigit());
    usable
        .then(|| text.to_owned())
        .ok_or_else(|| crate::cli::usage("it is neither a tab nor a command of `tab --help`"))
}

/// Ask the user to do a step in the session's tab, and wait up to 5 minutes
#[derive(Args)]
#[command(after_help = "Example:\n  tabhand ask-human 'Please sign in' --url /inbox")]
pub struct AskHuman {
    message: String,
    /// Also stop waiting when this text appears
    #[arg(long)]
    text: Option<String>,
    /// Also stop waiting when the URL has this part
    #[arg(long)]
    url: Option<String>,
    /// Also stop waiting when this target appears
    #[arg(long)]
    target: Option<String>,
}

impl AskHuman {
    pub fn into_call(self) -> TabCall {
        let Self { message, text, url, target } = self;
        tab::AskHuman { message, text, url, target }.into()
    }
}
