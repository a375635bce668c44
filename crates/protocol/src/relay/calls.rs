//! What the daemon asks of the extension beyond the DevTools protocol. The daemon has checked the rights already.

use super::ChromeTab;

methods! {
    pub enum RelayCall {
        "debugger.attach": Control, AttachDebugger => ();
        "debugger.detach": Control, DetachDebugger => ();

        "tabs.query": PassiveRead, QueryTabs => Vec<ChromeTabInfo>;
        "tabs.open": BrowserMutation, OpenTab => ChromeTab;
        "tabs.take": BrowserMutation, TakeTab => ();
        "tabs.release": BrowserMutation, ReleaseTab => ();
        "tabs.remove": BrowserMutation, RemoveTab => bool;
        "tabs.show": BrowserMutation, ShowTab => ();
        "tabs.group": BrowserMutation, PutInGroup => ();
        "tabs.ungroup": BrowserMutation, TakeFromGroup => ();
        "tabs.move": BrowserMutation, PlaceTab => ();
        "windows.resize": BrowserMutation, ResizeWindow => bool;

        "downloads.read": PassiveRead, ReadDownload => String;
        "downloads.discard": BrowserMutation, DiscardDownload => ();
        "browser.label": Control, SetLabel => ();
    }
}

params! {
    pub struct AttachDebugger {
        pub tab: ChromeTab,
    }

    pub struct DetachDebugger {
        pub tab: ChromeTab,
    }

    pub struct QueryTabs {}

    /// Open a blank background tab in the session's group.
    pub struct OpenTab {
        pub session: String,
        pub own_window: bool,
    }

    /// Put one of the user's tabs in the session's group, and remember where it was.
    pub struct TakeTab {
        pub session: String,
        pub tab: ChromeTab,
    }

    /// Close a tab that a session opened, or put a borrowed one back.
    pub struct ReleaseTab {
        pub tab: ChromeTab,
    }

    /// Close one of the user's tabs. False if its page asked the user to stay.
    pub struct RemoveTab {
        pub tab: ChromeTab,
    }

    /// Bring a tab and its window to the front.
    pub struct ShowTab {
        pub tab: ChromeTab,
    }

    /// Add tabs to the user's group of this title, which is made if need be.
    pub struct PutInGroup {
        pub tabs: Vec<ChromeTab>,
        pub title: String,
        pub color: Option<crate::tools::tab::GroupColor>,
    }

    pub struct TakeFromGroup {
        pub tabs: Vec<ChromeTab>,
    }

    pub struct PlaceTab {
        pub tab: ChromeTab,
        pub index: u32,
        pub window: Option<i32>,
    }

    /// Resize a tab's window. False if that window also holds tabs that are not its session's.
    pub struct ResizeWindow {
        pub tab: ChromeTab,
        pub width: u32,
        pub height: u32,
    }

    /// Read a piece of a session's finished download, as base64. It is empty at the end.
    pub struct ReadDownload {
        pub id: i32,
        pub offset: u64,
    }

    /// Delete a session's download from the browser's disk.
    pub struct DiscardDownload {
        pub id: i32,
    }

    pub struct SetLabel {
        pub label: String,
    }
}

wire! {
    pub struct ChromeTabInfo {
        pub id: ChromeTab,
        pub window: i32,
        pub index: u32,
        pub url: String,
        pub title: String,
        /// The title of its group.
        pub group: Option<String>,
        /// It is the front tab of its window.
        pub active: bool,
        /// It is discarded or frozen, so attaching to it would hang.
        pub asleep: bool,
        /// The user has offered it to agents in the panel.
        pub offered: bool,
        #[serde(default)]
        pub pinned: bool,
        /// It is playing sound.
        #[serde(default)]
        pub audible: bool,
        /// Since it was last in front.
        pub idle_minutes: Option<u32>,
    }
}
