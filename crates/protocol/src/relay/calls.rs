//! What the daemon asks of the extension beyond the DevTools protocol. The daemon has checked the rights already.

use super::ChromeTab;
use crate::inpage::{Find, Seek};

methods! {
    pub enum RelayCall {
        "debugger.attach": Control, AttachDebugger => ();
        "debugger.detach": Control, DetachDebugger => ();
        "debugger.pause": Control, PauseDebugger => ();
        "debugger.resume": Control, ResumeDebugger => ();
        "session.rest": Control, RestSession => ();

        "tabs.query": PassiveRead, QueryTabs => Vec<ChromeTabInfo>;
        "tabs.glance": PassiveRead, Glance => Vec<Glimpse>;
        "tabs.limit": Control, LimitTab => ();
        "tabs.open": BrowserMutation, OpenTab => ChromeTab;
        "tabs.take": BrowserMutation, TakeTab => ();
        "tabs.release": BrowserMutation, ReleaseTab => Parting;
        "tabs.remove": BrowserMutation, RemoveTab => bool;
        "tabs.show": BrowserMutation, ShowTab => ();
        "tabs.group": BrowserMutation, PutInGroup => ();
        "tabs.ungroup": BrowserMutation, TakeFromGroup => ();
        "tabs.move": BrowserMutation, PlaceTab => ();
        "windows.resize": BrowserMutation, ResizeWindow => bool;

        "downloads.read": PassiveRead, ReadDownload => String;
        "downloads.discard": BrowserMutation, DiscardDownload => ();
        "browser.label": Control, SetLabel => ();
        "browser.site_access": PassiveRead, HasSiteAccess => bool;
    }
}

params! {
    pub struct AttachDebugger {
        pub tab: ChromeTab,
        pub limits: Option<SiteLimits>,
    }

    pub struct DetachDebugger {
        pub tab: ChromeTab,
    }

    /// Take the debugger and the probe out of a tab. Its commands wait for `debugger.resume`.
    pub struct PauseDebugger {
        pub tab: ChromeTab,
    }

    pub struct ResumeDebugger {
        pub tab: ChromeTab,
    }

    /// Dissolve the session's groups, and take the debugger off these tabs, until its next command.
    pub struct RestSession {
        pub session: String,
        pub tabs: Vec<ChromeTab>,
    }

    pub struct QueryTabs {}

    /// Read each frame of a tab with no debugger.
    pub struct Glance {
        pub tab: ChromeTab,
        pub text: bool,
        pub find: Option<Find>,
        pub seek: Option<Seek>,
    }

    /// The tab's later commands wait until the limits hold.
    pub struct LimitTab {
        pub tab: ChromeTab,
        pub limits: Option<SiteLimits>,
    }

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

    /// Close a tab, unless it is borrowed, or the user has typed or clicked in it or is looking at it.
    pub struct ReleaseTab {
        pub tab: ChromeTab,
        /// The user's looking at it does not keep it open.
        pub even_in_front: bool,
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

    /// Whether the user lets the extension use every site.
    pub struct HasSiteAccess {}
}

wire! {
    #[derive(Copy, Eq)]
    #[serde(rename_all = "snake_case")]
    pub enum Parting {
        Closed,
        LeftToUser,
    }

    /// One frame's answer to a glance.
    pub struct Glimpse {
        pub lines: Vec<String>,
        pub shows_target: bool,
    }

    /// The pages and frames that a tab may load, whether or not it has the debugger.
    pub struct SiteLimits {
        pub blocked: Vec<SitePattern>,
        /// Absent allows any site.
        pub allowed: Option<Vec<SitePattern>>,
        /// A narrower list for pages, which does not hold while the tab is left to the user.
        pub granted: Option<Vec<SitePattern>>,
        /// Any other request goes to this address, followed by its own.
        pub dead_end: String,
    }

    /// An address matches if its host is `domain` or below it, and `regex` matches too.
    pub struct SitePattern {
        pub domain: String,
        pub regex: String,
    }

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
