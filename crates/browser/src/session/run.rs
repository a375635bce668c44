//! Runs a call within its deadline, and says why when it cannot.

use std::sync::Arc;
use std::time::Duration;

use serde_json::json;
use tabhand_protocol::inpage::{View, ViewStyle};
use tabhand_protocol::text::clip;
use tabhand_protocol::tools::ToolOutput;
use tabhand_protocol::tools::page::PageCall;
use tabhand_protocol::{Effect, Error, ErrorCode, Result};
use tokio::time::{Instant, timeout, timeout_at};

use super::Session;
use crate::act::checked_url;
use crate::call::Call;
use crate::fault::{Fault, Step, page_gone};
use crate::tab::{Frame, Navigation, Tab, text};
use crate::view::PageView;
use crate::{CallContext, TabId};

/// Kept back from the deadline: once to find out why time ran out, and twice more to look at the page.
const RESERVE: Duration = Duration::from_millis(600);
/// A page that runs no script of ours for this long is taken to be stuck, when it is about to be left.
const STUCK_AFTER: Duration = Duration::from_secs(3);
/// A page that re-renders under a selector gets this many fresh looks.
const MOST_RESTARTS: usize = 3;

impl Session {
    /// Dropping the future cancels the call.
    pub async fn run(&self, call: PageCall, context: &CallContext) -> Result<ToolOutput> {
        let reserve = RESERVE.min(context.deadline.saturating_duration_since(Instant::now()) / 8);
        let leaving = matches!(call, PageCall::Open(_));
        let navigates = leaving || matches!(call, PageCall::Back(_) | PageCall::Forward(_) | PageCall::Reload(_));
        // What was blocked before a navigation must not be taken for its failure.
        let earlier = if navigates { self.fence().take_reports() } else { Vec::new() };
        let attempt = Box::pin(self.attempt(call, context, context.deadline - reserve * 3));
        let result = match timeout_at(context.deadline - reserve, attempt).await {
            Ok(result) => result.map_err(|fault| self.explain(fault, context)),
            Err(_) => Err(self.diagnose(context, reserve / 2, leaving).await),
        };
        let result = self.tell_blocked(navigates, earlier, result).map_err(|error| self.located(error));
        let secrets = self.shared.secrets.lock();
        match result {
            Ok(mut output) => {
                secrets.scrub_output(&mut output);
                Ok(output)
            }
            Err(mut error) => {
                secrets.scrub(&mut error.message);
                Err(error)
            }
        }
    }

    async fn attempt(&self, call: PageCall, context: &CallContext, wrap_up: Instant) -> Step<ToolOutput> {
        if let PageCall::Open(open) = &call {
            self.fence().require(checked_url(&open.url)?.as_str())?;
            self.ensure_usable_tab().await?;
        }
        self.require_news_told(&call)?;
        if !matches!(call, PageCall::SetField(_)) {
            self.state().set_fields.clear();
        }
        let mut restarts = 0;
        loop {
            let tab = self.tab().await?;
            self.require_in_scope(&tab, &call).await?;
            let needs_page = !matches!(call, PageCall::AnswerDialog(_) | PageCall::Console(_) | PageCall::Network(_));
            if let Some(fault) = tab.state().interruption(None).filter(|_| needs_page) {
                return Err(fault);
            }
            let used = &Default::default();
            match (Call { session: self, context, tab, wrap_up, used }).run(call.clone()).await {
                Err(fault) if fault.is_outdated() && !context.input_sent() && restarts < MOST_RESTARTS => restarts += 1,
                result => return result,
            }
        }
    }

    /// When the tab changed between calls, input meant for the old one must not land in the new one.
    fn require_news_told(&self, call: &PageCall) -> Step<()> {
        let blind_input =
            call.effect() == Effect::BrowserMutation && !matches!(call, PageCall::Open(_) | PageCall::AnswerDialog(_));
        let mut state = self.state();
        if !blind_input || state.news.is_empty() {
            return Ok(());
        }
        let news = std::mem::take(&mut state.news).join("; ");
        Err(Fault::new(ErrorCode::NotActionable, format!("nothing was done, because since the last reply {news}")))
    }

    /// `open` must work whatever became of the last page.
    async fn ensure_usable_tab(&self) -> Step<()> {
        let (current, lost) = {
            let state = self.state();
            if let Some(reason) = &state.gone {
                return Err(page_gone(reason).into());
            }
            (state.current.clone(), state.lost.is_some())
        };
        if let Some(id) = current.filter(|_| !lost) {
            let alive = async {
                let tab = self.tab().await?;
                if tab.state().activity.navigation().is_some() {
                    tab.post("Page.stopLoading", json!({}));
                }
                ping(&tab).await
            };
            match timeout(STUCK_AFTER, alive).await {
                Ok(Ok(()) | Err(Fault::Dialog(_) | Fault::DocumentGone)) => return Ok(()),
                Ok(Err(Fault::Failed(error))) if error.code == ErrorCode::StoppedByUser => return Err(error.into()),
                _ => self.discard(&id).await?,
            }
            return Ok(());
        }
        self.new_tab().await?;
        Ok(())
    }

    /// The new tab comes first, so that the session's window and group stay.
    async fn discard(&self, id: &TabId) -> Step<()> {
        if let Some(tab) = self.attached_now().filter(|tab| !tab.state().is_crashed()) {
            tab.post("Runtime.terminateExecution", json!({}));
        }
        self.new_tab().await?;
        if let Err(error) = self.close_tab(id).await {
            tracing::debug!(%error, "a tab that was past use did not close");
        }
        Ok(())
    }

    pub(crate) fn attached_now(&self) -> Option<Arc<Tab>> {
        let mut state = self.state();
        let id = state.current.clone()?;
        state.slot(&id)?.tab.clone()
    }

    /// The host may know better why a tab was lost.
    fn explain(&self, fault: Fault, context: &CallContext) -> Error {
        let reason = self.state().gone.clone();
        match (fault, reason) {
            (Fault::TabLost(_), Some(reason)) => Fault::TabLost(reason),
            (fault, _) => fault,
        }
        .into_error(context.input_sent())
    }

    async fn diagnose(&self, context: &CallContext, patience: Duration, leaving: bool) -> Error {
        let sent =
            if context.input_sent() && !leaving { "the input was sent and its outcome is unknown: " } else { "" };
        let code = if sent.is_empty() { ErrorCode::Timeout } else { ErrorCode::OutcomeUnknown };
        let Some(tab) = self.attached_now() else {
            return Error::new(code, format!("{sent}the browser did not answer in time"));
        };
        let navigation = tab.state().activity.navigation().cloned();
        if let Some(Navigation::Fetching { url, .. }) = navigation {
            if leaving {
                tab.post("Page.stopLoading", json!({}));
            }
            return Error::new(ErrorCode::Timeout, format!("{sent}{} did not answer in time", clip(&url, 200)));
        }
        if timeout(patience, ping(&tab)).await.is_err() {
            let message = format!("{sent}the page is not responding: its script is busy or stuck in a loop");
            return Error::new(ErrorCode::PageUnresponsive, message);
        }
        Error::new(code, format!("{sent}the call did not finish in time"))
    }

    /// A failure says where the page is now.
    fn located(&self, mut error: Error) -> Error {
        let about_the_page = matches!(error.code.exit_code(), 1 | 4)
            && !matches!(error.code, ErrorCode::FileError | ErrorCode::PageGone);
        if let Some(tab) = self.attached_now().filter(|_| about_the_page) {
            error.message += &format!("\nthe page is at {}", clip(&tab.state().url, 200));
        }
        error
    }

    /// The current page's URL as last heard of, at no cost.
    pub fn current_url(&self) -> Option<String> {
        let url = self.attached_now()?.state().url.clone();
        Some(self.masked(url))
    }

    /// The current page's URL and title, without waiting on the page itself.
    pub async fn location(&self) -> Option<(String, String)> {
        self.tab_location(&self.current_tab()?).await
    }

    /// The same for any tab of the session. `None` once it has closed.
    pub async fn tab_location(&self, id: &TabId) -> Option<(String, String)> {
        self.state().slot(id)?;
        let tab = timeout(STUCK_AFTER, self.attached(id)).await.ok()?.ok()?;
        let history = timeout(STUCK_AFTER, tab.send("Page.getNavigationHistory", json!({}))).await;
        let history = history.ok().and_then(Step::ok).unwrap_or_default();
        let entry = &history["entries"][history["currentIndex"].as_u64().unwrap_or(0) as usize];
        let (mut url, mut title) = (tab.state().url.clone(), text(&entry["title"]).to_owned());
        let secrets = self.shared.secrets.lock();
        secrets.scrub(&mut url);
        secrets.scrub(&mut title);
        Some((url, title))
    }

    /// The text of any tab that the host lets us attach to, as Markdown.
    pub async fn read_tab(&self, id: &TabId, context: &CallContext) -> Result<String> {
        let read = async {
            let tab = self.attached(id).await?;
            // Before a dialog's text could come back as the reason for not reading.
            self.fence().require(&tab.state().url.clone())?;
            let main = Frame::main(&tab).await?;
            PageView::take(main, View { style: ViewStyle::Markdown, full: true, ..View::default() }).await
        };
        let view = timeout_at(context.deadline, Box::pin(read)).await;
        let view = view.map_err(|_| Error::new(ErrorCode::Timeout, format!("tab {} did not answer in time", id.0)))?;
        let mut markdown = view.map_err(|fault| fault.into_error(false))?.markdown();
        self.shared.secrets.lock().scrub(&mut markdown);
        Ok(markdown)
    }
}

async fn ping(tab: &Arc<Tab>) -> Step<()> {
    tab.send("Runtime.evaluate", json!({"expression": "0"})).await.map(drop)
}
