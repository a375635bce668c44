//! Holds a session's calls, frames and popups to its scope.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use futures::StreamExt;
use futures::stream::FuturesUnordered;
use tabhand_protocol::inpage::View;
use tabhand_protocol::tools::ToolOutput;
use tabhand_protocol::tools::page::PageCall;
use tabhand_protocol::{Error, ErrorCode, Result};
use tokio::time::timeout;
use url::Url;

use super::{Fence, Layer, Scope, web_address};
use crate::Session;
use crate::fault::EngineResult;
use crate::session::{Slot, TabChange};
use crate::tab::{Frame, Tab};
use crate::view::PageView;

/// A tab that takes longer is attached when it is next used.
const ATTACHES_WITHIN: Duration = Duration::from_secs(20);

impl Session {
    pub fn fence(&self) -> &Fence {
        &self.shared.fence
    }

    /// Takes effect at once, on pages that are open too.
    pub fn set_scope(&self, scope: Scope) {
        let mut watcher = self.tab_watcher.lock();
        let on = scope.limits_sites();
        let limits = |scope: &Scope| (scope.limits_sites(), scope.limits_public_sites(), scope.files.is_some());
        let stays = limits(&self.fence().scope()) == limits(&scope);
        self.host.follow_scope(&scope);
        self.fence().set_scope(scope);
        if stays {
            return;
        }
        self.attached_tabs().iter().for_each(|tab| drop(tab.renew_interception()));
        self.host.fence_popups(on.then(|| Arc::clone(&self.shared.fence)));
        watcher.abort_all();
        if on {
            watcher.spawn(self.twin().attach_popups());
        }
    }

    /// Until the scope is set again, the user's own navigations need no yes.
    pub fn let_the_user_drive(&self) {
        let _one_change_at_a_time = self.tab_watcher.lock();
        self.fence().let_the_user_drive();
        self.host.follow_scope(&self.fence().scope());
    }

    /// A tab with no debugger could go anywhere. So each popup is attached as it opens.
    async fn attach_popups(self) {
        let mut seen = HashSet::new();
        let mut attaching = FuturesUnordered::new();
        loop {
            let new_popup = self.until(|| {
                self.dismiss_stray_popups();
                let is_new_popup = |slot: &&Slot| slot.opener.is_some() && !seen.contains(&slot.id);
                self.state().slots.iter().find(is_new_popup).map(|slot| slot.id.clone())
            });
            let tab = tokio::select! {
                tab = new_popup => tab,
                Some(()) = attaching.next() => continue,
            };
            seen.insert(tab.clone());
            let session = &self;
            attaching.push(async move { drop(timeout(ATTACHES_WITHIN, session.attached(&tab)).await) });
        }
    }

    /// Closes the popups that show a site out of scope, or were opened only to show one. True if there were any.
    pub(crate) fn dismiss_stray_popups(&self) -> bool {
        let fence = self.fence();
        if !fence.limits_sites() {
            return false;
        }
        let mut state = self.state();
        let strays = state.slots.iter().filter(|slot| {
            let url = slot.opener.as_ref().map(|_| slot.tab.as_ref().map(|tab| tab.state().url.clone()));
            url.map(Option::unwrap_or_default).is_some_and(|url| match url.as_str() {
                "" | ":" | "about:blank" => fence.has_stopped(&slot.id),
                url => !fence.keeps_popup(&slot.id, url),
            })
        });
        let strays: Vec<_> = strays.map(|slot| slot.id.clone()).collect();
        let found_any = !strays.is_empty();
        for id in strays {
            let slot = state.remove(&id);
            let host = Arc::clone(&self.host);
            state.news.retain(|news| *news != TabChange::PopupOpened(id.clone()));
            state.news.push(TabChange::PopupOutOfScope);
            state.news.dedup();
            self.shared.changed.notify_waiters();
            tokio::spawn(async move {
                if let Err(error) = host.close_tab(&id).await {
                    tracing::warn!(%error, "a popup out of scope did not close");
                }
                // Until now its requests were still held to the scope.
                drop(slot);
            });
        }
        found_any
    }

    /// Before a call touches the page that the tab shows now.
    pub(crate) async fn require_in_scope(&self, tab: &Arc<Tab>, call: &PageCall) -> EngineResult<()> {
        use PageCall::{Back, Forward, Keyboard, Mouse, Open, Pdf, Press, Screenshot};
        if matches!(call, Open(_) | Back(_) | Forward(_)) {
            return Ok(());
        }
        let fence = self.fence();
        let url = tab.state().url.clone();
        fence.resolve(Layer::Page, &url).await;
        fence.require(&url)?;
        // These reach every frame without naming one, and a frame may have loaded before the scope applied.
        if !matches!(call, Screenshot(_) | Pdf(_) | Mouse(_) | Press(_) | Keyboard(_)) || !fence.limits_frames_of(&url)
        {
            return Ok(());
        }
        // One key reaches only the frame with the focus, which is checked as it is entered.
        let is_one_key = matches!(call, Press(_));
        if is_one_key && !fence.has_lists() {
            return Ok(());
        }
        let refused = fence.frames_refused();
        fence.take_new_frame();
        PageView::take(Frame::main(tab).await?, View::default()).await?;
        if fence.frames_refused() != refused {
            let error = Error::new(ErrorCode::SiteBlocked, "the page shows a frame of a site that is out of scope");
            return Err(error.with_hint("Reload the page, which leaves that frame out.").into());
        }
        let Some(frame) = fence.take_new_frame() else { return Ok(()) };
        if is_one_key {
            return Ok(());
        }
        let message = format!("the page shows a frame of {}, which the user has not allowed", frame.site);
        fence.ask_about(frame);
        Err(Error::new(ErrorCode::SiteBlocked, message)
            .with_hint("Use a snapshot, which leaves that frame out.")
            .into())
    }

    /// Adds what was blocked to a reply. With `navigates`, a page that was blocked in place of loading fails the call.
    pub(crate) fn tell_blocked(
        &self,
        navigates: bool,
        earlier: Vec<String>,
        mut result: Result<ToolOutput>,
    ) -> Result<ToolOutput> {
        let page_blocked = navigates && self.fence().has_unreported_page();
        let reports = || [earlier, self.fence().take_reports()].concat();
        match &mut result {
            Ok(ToolOutput::Action(report)) if page_blocked && report.status.is_none() => {
                return Err(Error::new(ErrorCode::SiteBlocked, reports().join("\n")));
            }
            Ok(ToolOutput::Action(report)) => report.notes.extend(reports()),
            Ok(ToolOutput::Snapshot(view)) => view.snapshot.extend(reports().iter().map(|line| format!("\n{line}"))),
            // Data stays exact. The next action or snapshot tells.
            Ok(_) => {}
            Err(Error { code: ErrorCode::NavigationFailed, .. }) if page_blocked => {
                return Err(Error::new(ErrorCode::SiteBlocked, reports().join("\n")));
            }
            Err(error) => {
                let news: Vec<_> = reports().into_iter().filter(|line| !error.message.contains(line)).collect();
                error.message.extend(news.iter().map(|line| format!("\n{line}")));
            }
        }
        result
    }
}

impl Frame {
    /// Every read and every input starts from a frame, so this is where the scope is checked last.
    pub(crate) async fn in_scope(self) -> EngineResult<Self> {
        let fence = &self.tab.shared.fence;
        let url = self.tab.state().url.clone();
        fence.require(&url)?;
        if fence.limits_frames_of(&url) {
            let layer = if self.owner().is_some() { Layer::Frame } else { Layer::Page };
            let address = self.address().await?;
            if layer == Layer::Frame {
                self.look_for_login(address).await?;
            }
            fence.resolve(layer, address).await;
        }
        self.require_known_in_scope()?;
        Ok(self)
    }

    /// For a frame whose request went unseen, as in a tab of the user's.
    async fn look_for_login(&self, address: &str) -> EngineResult<()> {
        let fence = &self.tab.shared.fence;
        let is_unknown = |url: &Url| fence.is_new_site(url) && !fence.findings(|known| known.is_signed_out(url));
        let Some(origin) = web_address(address).filter(is_unknown) else { return Ok(()) };
        // A cookie may be for one path only.
        let href = self.evaluate_string("location.href").await?;
        let whole = web_address(&href).filter(|url| url.origin() == origin.origin());
        fence.look_for_login(&Arc::downgrade(&self.tab.cdp), &whole.unwrap_or(origin)).await;
        Ok(())
    }

    /// The same for a frame that was entered earlier, since when the scope may have narrowed.
    pub(crate) fn require_known_in_scope(&self) -> EngineResult<()> {
        let fence = &self.tab.shared.fence;
        match (self.world.address.get(), self.owner()) {
            (None, Some(_)) if fence.limits_sites() => {
                Err(Error::new(ErrorCode::StaleRef, "the allowed sites have changed since this frame was read").into())
            }
            // What a page builds itself, and the browser's error page, belong to no other site.
            (Some(address), _) if ["data:", "blob:null", "chrome-error:"].iter().any(|it| address.starts_with(it)) => {
                Ok(())
            }
            (Some(address), Some(_)) => Ok(fence.require_frame(address)?),
            (Some(address), None) => Ok(fence.require(address)?),
            (None, _) => Ok(()),
        }
    }
}
