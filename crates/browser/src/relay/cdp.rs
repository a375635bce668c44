//! One tab's DevTools protocol, through `chrome.debugger`.

use std::sync::Arc;

use futures::future::{BoxFuture, ready};
use futures::{FutureExt, TryFutureExt};
use serde_json::Value;
use tabhand_protocol::relay::{ChromeTab, CommandKind, ToExtension};

use super::{Link, UserBrowser};
use crate::tab::PING;
use crate::{Cdp, CdpError};

/// How Chrome refuses a tab that shows a frame of another extension.
pub(super) const FOREIGN_FRAME: &str = "chrome-extension:// URL of different extension";

pub(super) const FOREIGN_FRAME_REASON: &str =
    "another extension keeps a frame in this tab, and Chrome refuses all control of the tab while it is there";

/// How Chrome fails a command when the debugger is no longer on the tab.
const DETACHED: [&str; 3] = ["Detached while handling command", "Debugger is not attached", "No tab with given id"];

/// Dropping it detaches the debugger.
pub(super) struct RelayCdp {
    pub browser: Arc<UserBrowser>,
    /// An attachment never outlives the link that it was made on.
    pub link: Arc<Link>,
    pub tab: ChromeTab,
    pub serial: u64,
}

impl Cdp for RelayCdp {
    fn send(&self, child: Option<&str>, method: &str, params: Value) -> BoxFuture<'static, Result<Value, CdpError>> {
        // The tab may have another owner by now.
        if !self.browser.is_attached(self.tab, self.serial) {
            return ready(Err(CdpError::Lost("the debugger left the tab".to_owned()))).boxed();
        }
        // The engine then sends the bytes instead.
        let files = match method {
            "DOM.setFileInputFiles" => &params["files"],
            "Input.dispatchDragEvent" => &params["data"]["files"],
            _ => &Value::Null,
        };
        if files.as_array().is_some_and(|paths| !paths.is_empty()) && !self.can_open(files) {
            return ready(Err(CdpError::Refused("Not allowed".to_owned()))).boxed();
        }
        let kind = kind_of(method, &params);
        let tab = self.tab;
        let child = child.map(str::to_owned);
        let method = method.to_owned();
        self.link.request(|id| ToExtension::Cdp { id, tab, child, method, params, kind }).map_err(classify).boxed()
    }
}

impl RelayCdp {
    /// Our paths mean nothing on another machine. On Linux, a browser that was started without a UTF-8 locale
    /// silently drops a path that is not ASCII.
    fn can_open(&self, paths: &Value) -> bool {
        !self.browser.is_paired() && (!cfg!(target_os = "linux") || paths.to_string().is_ascii())
    }
}

fn kind_of(method: &str, params: &Value) -> CommandKind {
    let (domain, name) = method.split_once('.').unwrap_or_default();
    match (domain, name) {
        ("Emulation", _)
        | (_, "enable" | "disable")
        | ("Network", "emulateNetworkConditions" | "setBypassServiceWorker")
        | ("Page", "addScriptToEvaluateOnNewDocument" | "setInterceptFileChooserDialog")
        | ("Page", "startScreencast" | "stopScreencast")
        | ("Runtime", "addBinding" | "removeBinding")
        | ("Input", "setInterceptDrags")
        | ("Target", "setAutoAttach") => CommandKind::SetUp,
        ("Fetch", _)
        | ("Page", "screencastFrameAck")
        | ("Runtime", "runIfWaitingForDebugger" | "releaseObjectGroup") => CommandKind::Reply,
        // The release that lets a popup open.
        ("Input", _) if params["type"] == "mouseReleased" && params["clickCount"] == 0 => CommandKind::Reply,
        ("Input", _) | ("Page", "navigate" | "navigateToHistoryEntry" | "reload" | "handleJavaScriptDialog") => {
            CommandKind::Input
        }
        // Our own script runs a call once, however often it is sent.
        ("Runtime", "evaluate") if params["uniqueContextId"].is_string() || params["expression"] == PING => {
            CommandKind::Repeatable
        }
        ("DOM", "describeNode" | "resolveNode")
        | ("Page", "captureScreenshot" | "createIsolatedWorld" | "printToPDF") => CommandKind::Repeatable,
        _ if name.starts_with("get") => CommandKind::Repeatable,
        _ => CommandKind::Once,
    }
}

fn classify(error: CdpError) -> CdpError {
    match error {
        CdpError::Refused(message) if message.contains(FOREIGN_FRAME) => {
            CdpError::Refused(FOREIGN_FRAME_REASON.to_owned())
        }
        CdpError::Refused(message) if DETACHED.iter().any(|sign| message.contains(sign)) => {
            CdpError::Lost("the debugger left the tab".to_owned())
        }
        other => other,
    }
}

impl Drop for RelayCdp {
    fn drop(&mut self) {
        self.browser.detach(self.tab, self.serial);
    }
}
