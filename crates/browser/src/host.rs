//! What the engine needs from a browser beyond one tab's DevTools protocol.

use std::path::PathBuf;
use std::sync::Arc;

use async_trait::async_trait;
use tabhand_protocol::relay::Parting;
use tabhand_protocol::tools::devtools::PermissionSetting;
use tabhand_protocol::{Error, ErrorCode, Result};
use tokio::sync::mpsc::UnboundedReceiver;

use crate::scope::{Fence, Scope};
use crate::{Cdp, CdpEvent};

/// A browser's own name for a tab.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct TabId(pub String);

/// One session's part of a browser: a context in a launched one, a tab group in the user's.
#[async_trait]
pub trait Host: Send + Sync {
    /// Opens a tab at `about:blank`.
    async fn open_tab(&self) -> Result<TabId>;

    /// The engine attaches when it first uses a tab, and again after an attachment's events have ended.
    async fn attach(&self, tab: &TabId) -> Result<Attachment>;

    /// A tab that is borrowed, or in which the user has worked, is left to them.
    async fn close_tab(&self, tab: &TabId) -> Result<Parting>;

    /// Resizes the tab's window. False when the window is not the session's to resize.
    async fn resize_window(&self, tab: &TabId, width: u32, height: u32) -> Result<bool>;

    fn logins(&self) -> Logins;

    /// Every cookie, as the browser's protocol lists them. Never those of the user's own browser.
    async fn all_cookies(&self) -> Result<serde_json::Value> {
        Err(Error::new(ErrorCode::Forbidden, "the cookies of your own browser are never listed whole"))
    }

    /// Sets a permission for the session alone, at one origin or at all. False where it would reach further.
    async fn set_permission(&self, _name: &str, _setting: PermissionSetting, _origin: Option<&str>) -> Result<bool> {
        Ok(false)
    }

    /// Holds a popup's first request to `fence`, where the browser allows that.
    fn fence_popups(&self, _fence: Option<Arc<Fence>>) {}

    /// Holds the session's tabs to `scope` at times when the engine cannot, where the browser has such times.
    fn follow_scope(&self, _scope: &Scope) {}

    /// Ends the session's part of the browser. The tabs that only the session has used close.
    async fn close(&self);
}

/// Whose cookies and storage a session works with.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Logins {
    /// They began with the session, and end with it.
    OfSession,
    /// Those of a profile that Tabhand keeps.
    OfProfile,
    /// Those of a browser that someone else started. They are never cleared or exported.
    OfUser,
}

pub struct Attachment {
    pub cdp: Arc<dyn Cdp>,
    /// Ends when the attachment does.
    pub events: UnboundedReceiver<CdpEvent>,
    /// The tab is not on screen, so the engine must keep it rendering.
    pub background: bool,
    /// The viewport to force, where no window gives the tab a size.
    pub viewport: Option<(u32, u32)>,
    pub presence: Presence,
}

/// How far the engine may make itself felt in a tab.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Presence {
    /// The tab has a window to itself.
    Alone,
    /// It is among the user's tabs, and must not come to the front.
    BesideUser,
    /// It is the user's, and nothing in it may change.
    Reading,
}

/// What happened to one session's tabs.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum HostEvent {
    /// A tab of the session opened another, which now belongs to the session too.
    Popup {
        tab: TabId,
        opener: TabId,
    },
    TabClosed {
        tab: TabId,
    },
    DownloadStarted {
        id: String,
        url: String,
        name: String,
    },
    DownloadFinished {
        id: String,
        path: PathBuf,
    },
    DownloadFailed {
        id: String,
        reason: String,
    },
    /// The browser is gone, and all its tabs with it. `reason` completes "the page is gone: …".
    Gone {
        reason: String,
    },
}

/// A host and its events, as a `Session` takes them.
pub struct HostLink {
    pub host: Arc<dyn Host>,
    pub events: UnboundedReceiver<HostEvent>,
}
