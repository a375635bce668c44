//! Waits for what an action set off, up to a cap.

use std::sync::Arc;
use std::time::Duration;

use futures::FutureExt;
use futures::future::join_all;
use tabhand_protocol::inpage::{Activity, FieldText, Quiet, QuietAndRead};
use tabhand_protocol::text::clip;
use tabhand_protocol::tools::page::Busy;
use tokio::time::{Instant, timeout, timeout_at};

use super::report::Action;
use crate::call::{Call, ms_until};
use crate::fault::{EngineResult, Fault};
use crate::session::DownloadState;
use crate::tab::{Frame, Navigation, Tab};

/// Longer than most requests, and shorter than a model's turn spent on asking again.
const CAP: Duration = Duration::from_secs(4);
/// How long after the page announced it a popup or a download may take to show up. Blocked ones never do.
const SHOWS_UP_WITHIN: Duration = Duration::from_millis(1500);
/// Some of what is waited for ends by the clock, with no event.
const RECHECK: Duration = Duration::from_millis(40);
/// How often one action may lose its document or its tab, and go on with the next.
const MOST_HANDOVERS: u32 = 15;

/// What was learnt while waiting.
#[derive(Default)]
pub(crate) struct Aftermath {
    /// What is still going on, with words for it.
    pub busy: Option<(Busy, String)>,
    /// The page is between two documents, and cannot be read.
    pub in_transit: bool,
    /// Milliseconds until a long timer of the action's.
    pub later: Option<u32>,
    pub invalid: Vec<String>,
    pub flashes: Vec<String>,
    pub prompts: Vec<String>,
    /// The field that took the input, if it was read as the page came to rest.
    pub field: Option<FieldText>,
}

impl Call<'_> {
    pub async fn settle(&self, action: &mut Action) -> EngineResult<()> {
        let mut cap = self.after(CAP);
        action.settled = true;
        loop {
            action.aftermath.busy = None;
            let round = match self.tab_to_watch().await {
                Ok(tab) => self.settle_round(&tab, action, &mut cap).await,
                Err(fault) => Err(fault),
            };
            match round {
                Ok(true) | Err(Fault::Dialog(_)) => return Ok(()),
                Ok(false) if Instant::now() >= cap => return Ok(()),
                Ok(false) => {}
                Err(fault) => self.go_on_after(fault, action).await?,
            }
        }
    }

    /// A busy page cannot be attached to again after its link dropped, and what it does meanwhile goes unseen.
    async fn tab_to_watch(&self) -> EngineResult<Arc<Tab>> {
        let loss = self.session.attached_now().and_then(|tab| tab.state().lost_link());
        match loss {
            Some(loss) => timeout(CAP, self.session.tab()).await.unwrap_or(Err(loss)),
            None => self.session.tab().await,
        }
    }

    /// A new document replaces the old, and a popup that closes itself hands back to its opener.
    pub(super) async fn go_on_after(&self, fault: Fault, action: &mut Action) -> EngineResult<()> {
        let has_news = || (!self.session.state().news.is_empty()).then_some(());
        action.handovers += 1;
        let can_go_on = match fault {
            _ if action.handovers > MOST_HANDOVERS => false,
            Fault::DocumentGone => true,
            Fault::TabLost(_) | Fault::Browser(_) | Fault::Failed(_) => {
                timeout(RECHECK * 10, self.session.until(has_news)).await.is_ok() && self.session.tab().await.is_ok()
            }
            _ => false,
        };
        if can_go_on { Ok(()) } else { Err(fault) }
    }

    /// True once nothing is left to wait for.
    async fn settle_round(&self, tab: &Arc<Tab>, action: &mut Action, cap: &mut Instant) -> EngineResult<bool> {
        let navigating = || tab.state().activity.navigation().is_some();
        if navigating() {
            if !self.wait_while(tab, self.wrap_up, navigating).await? {
                let url = match tab.state().activity.navigation() {
                    Some(Navigation::Fetching { url, .. }) => clip(url, 200),
                    _ => "the next page".to_owned(),
                };
                let busy = Some((Busy::Navigation, format!("waiting for {url}")));
                action.aftermath = Aftermath { busy, in_transit: true, ..Aftermath::default() };
                return Ok(true);
            }
            // A page that reloads itself over and over must not hold the call to its deadline.
            if action.navigations_followed < 5 {
                *cap = self.after(CAP);
            }
            action.navigations_followed += 1;
        }
        if self.await_popup(tab, action).await? {
            return Ok(false);
        }

        let mark = tab.state().activity.mark();
        let main = Frame::main(tab).await?;
        let inner =
            action.frame.clone().filter(|frame| frame.tab.id == tab.id && frame.owner().is_some() && frame.is_alive());
        let frames: Vec<_> = [main].into_iter().chain(inner).collect();
        let ms = ms_until(*cap);
        let quiet = |frame: &Frame| {
            if action.read_in == Some(frame.world.document) {
                frame.call(&QuietAndRead { ms }).left_future()
            } else {
                frame.call(&Quiet { ms }).right_future()
            }
        };
        let activities = tokio::select! {
            activities = join_all(frames.iter().map(quiet)) => activities,
            () = tab.until(|state| state.activity.navigation().map(drop)) => return Ok(false),
        };
        let mut field = None;
        for (frame, activity) in frames.iter().zip(activities) {
            let mut activity = activity?;
            field = field.or(activity.field.take());
            action.aftermath.absorb(frame, activity);
        }
        // What ended before every frame came to rest needs no further round.
        let mark = mark.max(frames.iter().map(Frame::rested_at).min().unwrap_or_default());

        let is_loading = || {
            let state = tab.state();
            state.activity.pending_request().is_some() || state.activity.has_loading_frames()
        };
        if navigating() || is_loading() || tab.state().activity.ended_since(mark) {
            // The end of any one request may start others, whose cause only the page can tell.
            let waiting = || !navigating() && is_loading() && !tab.state().activity.ended_since(mark);
            self.wait_while(tab, *cap, waiting).await?;
            let request = tab.state().activity.pending_request().map(|url| format!("waiting for {}", clip(url, 150)));
            action.aftermath.busy = request.map(|words| (Busy::Request, words)).or(action.aftermath.busy.take());
            return Ok(false);
        }
        if tab.state().activity.popup.is_some() || self.session.current_tab().as_ref() != Some(&tab.id) {
            return Ok(false);
        }
        self.await_downloads(tab, *cap).await?;
        action.aftermath.field = field;
        Ok(true)
    }

    /// True if there was one to wait for.
    async fn await_popup(&self, tab: &Arc<Tab>, action: &Action) -> EngineResult<bool> {
        // The host may report the popup before we look, and then `tab` is the popup already.
        let announced = [tab, &self.tab].into_iter().find_map(|tab| Some((tab, tab.state().activity.popup.take()?)));
        let Some((tab, url)) = announced else { return Ok(false) };
        let awaited = || {
            let state = self.session.state();
            state.popups == action.popups_before && state.downloads.is_empty()
        };
        self.wait_while(tab, self.after(SHOWS_UP_WITHIN), awaited).await?;
        let popup = self.session.tab().await?;
        if popup.id != tab.id && !matches!(url.as_str(), "" | "about:blank") {
            // It starts as a blank page, which is not what it was opened to show.
            let blank = || {
                matches!(popup.state().url.as_str(), "" | "about:blank") && self.session.state().downloads.is_empty()
            };
            self.wait_while(&popup, self.after(CAP), blank).await?;
        }
        Ok(true)
    }

    async fn await_downloads(&self, tab: &Arc<Tab>, cap: Instant) -> EngineResult<()> {
        let new = || {
            self.session
                .state()
                .downloads
                .iter()
                .filter(|download| !download.announced)
                .map(|download| download.state.clone())
                .collect::<Vec<_>>()
        };
        if std::mem::take(&mut tab.state().activity.expects_download) {
            self.wait_while(tab, self.after(SHOWS_UP_WITHIN), || new().is_empty()).await?;
        }
        self.wait_while(tab, cap, || new().contains(&DownloadState::Running)).await.map(drop)
    }

    /// False if time ran out first.
    pub async fn wait_while(&self, tab: &Tab, limit: Instant, condition: impl Fn() -> bool) -> EngineResult<bool> {
        let ended = || {
            let interruption = tab.state().interruption(None);
            interruption.map(Err).or_else(|| (!condition()).then_some(Ok(true)))
        };
        loop {
            if let Ok(result) = timeout_at(limit.min(Instant::now() + RECHECK), self.session.until(ended)).await {
                return result;
            }
            if Instant::now() >= limit {
                return Ok(false);
            }
        }
    }
}

impl Aftermath {
    pub(super) fn absorb(&mut self, frame: &Frame, activity: Activity) {
        {
            let mut state = frame.tab.state();
            state.activity.attribute(&activity.action_urls, &activity.background_urls);
            state.activity.note_read(&activity.read_urls);
            state.activity.expects_download |= activity.download;
        }
        self.busy = self.busy.take().or(activity.busy.map(|words| (Busy::Page, words)));
        // Each round begins with the main frame, so an inner one only adds to its answer.
        self.later = if frame.owner().is_some() { activity.later.or(self.later) } else { activity.later };
        let add = |list: &mut Vec<String>, item: String| {
            if !list.contains(&item) {
                list.push(item);
            }
        };
        activity.invalid.iter().for_each(|field| add(&mut self.invalid, frame.with_refs(field)));
        activity.flashes.into_iter().for_each(|flash| add(&mut self.flashes, flash));
        activity.prompts.into_iter().for_each(|prompt| add(&mut self.prompts, prompt));
    }
}
