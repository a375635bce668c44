//! Tools that work on a session and its tabs, not on a page's content.
//!
//! `tab.*` changes only tabs that the session opened or borrowed. `tidy.*` also arranges the user's, and so is
//! granted apart. Neither touches another session's. A tab is named by its id, or as `t2`, the session's second.

use crate::text::clip_line;
use std::fmt;

use super::Parameter;
use super::page::Wait;

methods! {
    pub enum TabCall {
        "session.close": BrowserMutation, Close => Closed;

        "tab.list": PassiveRead, ListTabs => TabList;
        "tab.read": PassiveRead, ReadTab => TabText;
        "tab.select": TransientInput, SelectTab => TabReport;
        "tab.activate": TransientInput, ActivateTab => TabReport;
        "tab.new": BrowserMutation, NewTab => TabReport;
        "tab.close": BrowserMutation, CloseTab => TabReport;
        "tab.borrow": BrowserMutation, BorrowTab => TabReport;
        "tab.return": BrowserMutation, ReturnTab => TabReport;

        "tidy.activate": TransientInput, ActivateUserTab => TabReport;
        "tidy.close": BrowserMutation, CloseUserTabs => TabReport;
        "tidy.group": BrowserMutation, GroupTabs => TabReport;
        "tidy.ungroup": BrowserMutation, UngroupTabs => TabReport;
        "tidy.move": BrowserMutation, MoveTab => TabReport;

        "human.ask": BrowserMutation, AskHuman => TabReport;
    }
}

impl TabCall {
    pub fn parameters(&mut self) -> Vec<Parameter<'_>> {
        match self {
            Self::AskHuman(ask) => ask.target.as_deref().map(Parameter::Target).into_iter().collect(),
            Self::Close(_)
            | Self::ListTabs(_)
            | Self::ReadTab(_)
            | Self::SelectTab(_)
            | Self::ActivateTab(_)
            | Self::NewTab(_)
            | Self::CloseTab(_)
            | Self::BorrowTab(_)
            | Self::ReturnTab(_)
            | Self::ActivateUserTab(_)
            | Self::CloseUserTabs(_)
            | Self::GroupTabs(_)
            | Self::UngroupTabs(_)
            | Self::MoveTab(_) => Vec::new(),
        }
    }
}

params! {
    /// End the session and close its tabs.
    pub struct Close {}

    /// List tabs.
    pub struct ListTabs {
        #[serde(default)]
        pub scope: TabScope,
    }

    /// Read a tab's text without switching to it.
    pub struct ReadTab {
        pub tab: String,
    }

    /// Work in another of your tabs.
    pub struct SelectTab {
        pub tab: String,
    }

    /// Bring your tab in front of the user.
    pub struct ActivateTab {
        pub tab: Option<String>,
    }

    /// Open a background tab, and work in it.
    pub struct NewTab {
        pub url: Option<String>,
    }

    /// Close a tab that you opened.
    pub struct CloseTab {
        pub tab: Option<String>,
    }

    /// Ask the user for one of their tabs, and work in it.
    pub struct BorrowTab {
        pub tab: String,
        /// Shown to the user.
        pub reason: Option<String>,
    }

    /// Give a borrowed tab back.
    pub struct ReturnTab {
        pub tab: Option<String>,
    }

    /// Bring one of the user's tabs to the front.
    pub struct ActivateUserTab {
        pub tab: String,
    }

    /// Close tabs of the user.
    pub struct CloseUserTabs {
        pub tabs: Vec<String>,
    }

    /// Put tabs in the group of this title.
    pub struct GroupTabs {
        pub tabs: Vec<String>,
        pub title: String,
        pub color: Option<GroupColor>,
    }

    /// Take tabs out of their groups.
    pub struct UngroupTabs {
        pub tabs: Vec<String>,
    }

    /// Move a tab.
    pub struct MoveTab {
        pub tab: String,
        /// 0 is leftmost.
        pub index: u32,
        pub window: Option<i32>,
    }

    /// Ask the user to do a step in your tab, such as signing in. It also ends when the text, URL part or target appears.
    pub struct AskHuman {
        pub message: String,
        pub text: Option<String>,
        pub url: Option<String>,
        pub target: Option<String>,
    }
}

wire! {
    #[derive(Copy, Default, Eq)]
    #[serde(rename_all = "snake_case")]
    pub enum TabScope {
        #[default]
        Own,
        User,
        All,
    }

    #[derive(Copy, Eq)]
    #[serde(rename_all = "snake_case")]
    pub enum GroupColor {
        Grey,
        Blue,
        Red,
        Yellow,
        Green,
        Pink,
        Purple,
        Cyan,
        Orange,
    }

    pub struct Closed {
        /// False when there was no such session.
        pub was_open: bool,
    }

    pub struct TabList {
        pub tabs: Vec<TabInfo>,
    }

    #[derive(Default)]
    pub struct TabInfo {
        pub id: String,
        pub url: String,
        pub title: String,
        /// The session that holds it. Null when it is the user's.
        pub owner: Option<String>,
        /// The calling session works in it now.
        pub current: bool,
        pub borrowed: bool,
        /// The user has offered it, so borrowing it asks no question.
        pub offered: bool,
        /// It is the front tab of its window.
        pub active: bool,
        pub window: Option<i32>,
        pub index: Option<u32>,
        pub group: Option<String>,
        #[serde(default)]
        pub pinned: bool,
        /// It is playing sound.
        #[serde(default)]
        pub audible: bool,
        /// Since it was last in front. Only for the user's tabs.
        pub idle_minutes: Option<u32>,
        /// Another of the user's tabs that has exactly this address, and is the better one to keep.
        pub duplicate_of: Option<String>,
    }

    pub struct TabText {
        pub tab: TabInfo,
        /// Markdown.
        pub text: String,
    }

    pub struct TabReport {
        /// In plain words, such as `closed tab 12`.
        pub summary: String,
        /// The ids of the tabs concerned.
        pub tabs: Vec<String>,
        /// What the session sees now, when it has moved to another tab.
        pub page: Option<Box<super::ToolOutput>>,
    }
}

impl TabCall {
    /// It waits for a person, so the usual deadline is too short.
    pub fn waits_for_user(&self) -> bool {
        matches!(self, Self::BorrowTab(_) | Self::AskHuman(_))
    }
}

impl AskHuman {
    pub fn condition(&self) -> Option<Wait> {
        let Self { text, url, target, .. } = self.clone();
        (text.is_some() || url.is_some() || target.is_some()).then(|| Wait { text, url, target, ..Wait::default() })
    }
}

impl fmt::Display for Closed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.was_open { "closed the session" } else { "no session was open" })
    }
}

/// Keeps a tracking link or a `data:` address from filling a list.
const LISTED_CHARS: usize = 120;

impl fmt::Display for TabInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let owner = self.owner.as_ref().map_or("user's".to_owned(), |owner| format!("session {owner}"));
        let flags = [
            (self.current, "current"),
            (self.borrowed, "borrowed"),
            (self.offered, "offered"),
            (self.active, "front"),
            (self.pinned, "pinned"),
            (self.audible, "playing"),
        ];
        write!(f, "{} [{owner}", self.id)?;
        flags.iter().filter(|(set, _)| *set).try_for_each(|(_, flag)| write!(f, ", {flag}"))?;
        if let (Some(group), None) = (&self.group, &self.owner) {
            write!(f, ", group {:?}", clip_line(group, LISTED_CHARS))?;
        }
        self.idle_minutes.iter().filter(|idle| **idle > 0).try_for_each(|idle| write!(f, ", idle {idle} min"))?;
        self.duplicate_of.iter().try_for_each(|kept| write!(f, ", duplicate of {kept}"))?;
        write!(f, "] {} · {}", clip_line(&self.title, LISTED_CHARS), clip_line(&self.url, LISTED_CHARS))
    }
}

impl fmt::Display for TabList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(first) = self.tabs.first() else { return f.write_str("no tabs") };
        let several_windows = self.tabs.iter().any(|tab| tab.window != first.window);
        let mut lines = Vec::new();
        for tabs in self.tabs.chunk_by(|left, right| left.window == right.window) {
            if several_windows && let Some(window) = tabs[0].window {
                lines.push(format!("window {window}:"));
            }
            lines.extend(tabs.iter().map(ToString::to_string));
        }
        f.write_str(&lines.join("\n"))
    }
}

impl fmt::Display for TabText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\n{}", self.tab, self.text)
    }
}

impl fmt::Display for TabReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.summary)?;
        self.page.iter().try_for_each(|page| write!(f, "\n{page}"))
    }
}
