//! One session's tabs in a browser, and the DevTools protocol of each.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use futures::future::{BoxFuture, JoinAll, join_all};
use futures::{FutureExt, TryFutureExt};
use serde_json::{Value, json};
use tabhand_protocol::relay::Parting;
use tabhand_protocol::tools::devtools::PermissionSetting;
use tabhand_protocol::{Error, ErrorCode, Result};

use super::connection::Connection;
use super::targets::HostId;
use super::{Browser, VIEWPORT, failed};
use crate::cdp::answers::{BrowserContextId, WindowId};
use crate::cdp::events::{SessionId, TargetId};
use crate::cdp::read_answer;
use crate::scope::Fence;
use crate::{Attachment, Cdp, CdpError, Host, HostLink, Logins, Presence, TabId};

const CLOSE_AGAIN_AFTER: Duration = Duration::from_millis(100);
const MOST_CLOSE_TRIES: usize = 100;

pub struct ChromiumHost {
    connection: Arc<Connection>,
    id: HostId,
    /// Absent when the session shares the browser's own profile.
    context: Option<String>,
    /// We launched it, with flags that keep every window rendering.
    launched: bool,
}

impl ChromiumHost {
    pub async fn open(browser: &Browser) -> Result<HostLink> {
        let connection = Arc::clone(&browser.connection);
        let context = if browser.shared_profile { None } else { Some(new_context(&connection).await?) };
        let (id, events) = connection.targets().add_host(context.clone(), browser.downloads());
        let host = Self { connection, id, context, launched: browser.process.is_some() };
        let folder = browser.downloads();
        let downloads =
            json!({"behavior": "allowAndName", "downloadPath": folder.to_string_lossy(), "eventsEnabled": true});
        // Commands run in order, so nothing waits for this one. An endpoint that refuses it just has no downloads.
        drop(host.send_in_context("Browser.setDownloadBehavior", downloads));
        Ok(HostLink { host: Arc::new(host), events })
    }

    fn send_in_context(&self, method: &str, mut params: Value) -> BoxFuture<'static, Result<Value, CdpError>> {
        if let Some(context) = &self.context {
            params["browserContextId"] = json!(context);
        }
        self.connection.send(None, method, params)
    }

    fn check_owned(&self, tab: &TabId) -> Result<()> {
        if self.connection.targets().owns(self.id, tab) {
            return Ok(());
        }
        Err(Error::new(ErrorCode::PageGone, format!("this session has no open tab {}", tab.0)))
    }

    /// The commands are queued at once; the result only waits for their answers.
    fn release(&self) -> JoinAll<BoxFuture<'static, Result<(), CdpError>>> {
        self.fence_popups(None);
        let tabs = self.connection.targets().remove_host(self.id);
        join_all(match (tabs, &self.context) {
            (None, _) => Vec::new(),
            (Some(_), Some(_)) => {
                vec![self.send_in_context("Target.disposeBrowserContext", json!({})).map_ok(drop).boxed()]
            }
            (Some(tabs), None) => tabs.iter().map(|tab| close_target(&self.connection, tab)).collect(),
        })
    }
}

async fn new_context(connection: &Connection) -> Result<String> {
    let created = connection.send(None, "Target.createBrowserContext", json!({"disposeOnDetach": true})).await;
    let created = created.and_then(read_answer).map(|BrowserContextId { browser_context_id }| browser_context_id);
    created.map_err(failed("make a private context (--profile works without one)"))
}

/// Ends once the tab is gone. Chromium may agree to close a tab and then forget to, if a new page arrives in it just then.
fn close_target(connection: &Arc<Connection>, tab: &TabId) -> BoxFuture<'static, Result<(), CdpError>> {
    let connection = Arc::clone(connection);
    let params = json!({"targetId": tab.0});
    let mut gone = connection.targets().await_end_of(tab);
    let first = connection.send(None, "Target.closeTarget", params.clone());
    Box::pin(async move {
        first.await?;
        for _ in 0..MOST_CLOSE_TRIES {
            let has_ended = tokio::time::timeout(CLOSE_AGAIN_AFTER, &mut gone).await.is_ok();
            // It refuses to close a tab that it no longer has.
            if has_ended || connection.send(None, "Target.closeTarget", params.clone()).await.is_err() {
                return Ok(());
            }
        }
        Err(CdpError::Refused("the tab stays open".to_owned()))
    })
}

#[async_trait]
impl Host for ChromiumHost {
    async fn open_tab(&self) -> Result<TabId> {
        let connection = Arc::clone(&self.connection);
        let host = self.id;
        connection.targets().begin_opening(host);
        // A window each, so that no session's tab hides another's.
        let (width, height) = VIEWPORT;
        let params = json!({"url": "about:blank", "newWindow": true, "width": width, "height": height});
        let created = self.send_in_context("Target.createTarget", params);
        // A task of its own, so that the tab of a cancelled call is still closed with its session.
        let opening = tokio::spawn(async move {
            let tab = created.await.and_then(read_answer).map(|TargetId { target_id }| TabId(target_id));
            let wanted = connection.targets().end_opening(host, tab.as_ref().ok());
            if let (false, Ok(tab)) = (wanted, &tab) {
                close_target(&connection, tab).await.ok();
            }
            tab
        });
        opening.await.unwrap_or_else(|cause| Err(CdpError::Lost(cause.to_string()))).map_err(failed("open a tab"))
    }

    async fn attach(&self, tab: &TabId) -> Result<Attachment> {
        self.check_owned(tab)?;
        let attached = self.connection.send(None, "Target.attachToTarget", json!({"targetId": tab.0, "flatten": true}));
        let SessionId { session_id: session } =
            attached.await.and_then(read_answer).map_err(failed("attach to the tab"))?;
        let events = self.connection.route(&session, tab);
        let cdp = Arc::new(TabCdp { connection: Arc::clone(&self.connection), tab: tab.clone(), session });
        Ok(Attachment { cdp, events, background: !self.launched, viewport: Some(VIEWPORT), presence: Presence::Alone })
    }

    async fn close_tab(&self, tab: &TabId) -> Result<Parting> {
        self.check_owned(tab)?;
        close_target(&self.connection, tab).await.map(|()| Parting::Closed).map_err(failed("close the tab"))
    }

    async fn resize_window(&self, tab: &TabId, width: u32, height: u32) -> Result<bool> {
        self.check_owned(tab)?;
        let window = self.connection.send(None, "Browser.getWindowForTarget", json!({"targetId": tab.0}));
        let Ok(WindowId { window_id }) = window.await.and_then(read_answer) else { return Ok(false) };
        let params = json!({"windowId": window_id, "bounds": {"width": width, "height": height}});
        Ok(self.connection.send(None, "Browser.setWindowBounds", params).await.is_ok())
    }

    fn logins(&self) -> Logins {
        match (&self.context, self.launched) {
            (Some(_), _) => Logins::OfSession,
            (None, true) => Logins::OfProfile,
            (None, false) => Logins::OfUser,
        }
    }

    async fn all_cookies(&self) -> Result<Value> {
        self.send_in_context("Storage.getCookies", json!({})).await.map_err(failed("list its cookies"))
    }

    async fn set_permission(&self, name: &str, setting: PermissionSetting, origin: Option<&str>) -> Result<bool> {
        if self.context.is_none() {
            return Ok(false);
        }
        let mut params = json!({"permission": {"name": name}, "setting": setting});
        origin.iter().for_each(|origin| params["origin"] = json!(origin));
        match self.send_in_context("Browser.setPermission", params).await {
            Err(CdpError::Refused(why)) => {
                Err(Error::new(ErrorCode::InvalidParams, format!("the browser cannot set that permission: {why}"))
                    .with_hint("Name one such as geolocation, notifications, camera, microphone or midi."))
            }
            answer => answer.map(|_| true).map_err(failed("set the permission")),
        }
    }

    fn fence_popups(&self, fence: Option<Arc<Fence>>) {
        self.connection.guard_popups(|popups| popups.set_fence(self.id, fence));
    }

    async fn close(&self) {
        self.release().await;
    }
}

impl Drop for ChromiumHost {
    fn drop(&mut self) {
        drop(self.release());
    }
}

struct TabCdp {
    connection: Arc<Connection>,
    tab: TabId,
    session: String,
}

impl Cdp for TabCdp {
    fn send(&self, child: Option<&str>, method: &str, params: Value) -> BoxFuture<'static, Result<Value, CdpError>> {
        // A hidden tab draws no frames, which input, screenshots and scripts that wait for a frame all need.
        let needs_frames = ["Input.", "Runtime.", "Page.capture"].iter().any(|start| method.starts_with(start));
        if needs_frames && self.connection.targets().move_to_front(&self.tab) {
            drop(self.connection.send(Some(&self.session), "Page.bringToFront", json!({})));
        }
        let answer = self.connection.send(Some(child.unwrap_or(&self.session)), method, params);
        if method.starts_with("Fetch.") {
            self.connection.guard_popups(|popups| popups.release(&self.tab));
        }
        answer
    }
}

impl Drop for TabCdp {
    fn drop(&mut self) {
        self.connection.detach(&self.session);
    }
}
