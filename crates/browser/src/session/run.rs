//! Runs a call within its deadline and its scope, and masks what it answers.

use std::time::Duration;

use futures::future::BoxFuture;
use tabhand_protocol::tools::ToolOutput;
use tabhand_protocol::tools::page::PageCall;
use tabhand_protocol::{Effect, Error, ErrorCode, Result};
use tokio::time::{Instant, timeout_at};

use super::Session;
use super::impact::Start;
use crate::CallContext;
use crate::act::checked_url;
use crate::call::Call;
use crate::fault::{EngineResult, Fault};

/// Kept back from the deadline: once to find out why time ran out, and twice more to look at the page.
const RESERVE: Duration = Duration::from_millis(600);
/// A page that re-renders under a selector gets this many fresh looks.
const MOST_RESTARTS: usize = 3;

fn reserve_before(deadline: Instant) -> Duration {
    RESERVE.min(deadline.saturating_duration_since(Instant::now()) / 8)
}

impl Session {
    /// Dropping the future cancels the call. It is boxed, or each crate that awaits it would compile the engine again.
    pub fn run<'a>(&'a self, call: PageCall, context: &'a CallContext) -> BoxFuture<'a, Result<ToolOutput>> {
        Box::pin(self.run_within_limits(call, context))
    }

    async fn run_within_limits(&self, call: PageCall, context: &CallContext) -> Result<ToolOutput> {
        let reserve = reserve_before(context.deadline);
        let leaving = matches!(call, PageCall::Open(_));
        let navigates = leaving || matches!(call, PageCall::Back(_) | PageCall::Forward(_) | PageCall::Reload(_));
        // What was blocked before a navigation must not be taken for its failure.
        let earlier = if navigates { self.fence().take_reports() } else { Vec::new() };
        let effect = call.effect();
        if let Some(lost) = self.take_lost_write() {
            let message = format!("nothing was done, because since the last reply {lost}, so its outcome is unknown");
            return Err(Error::new(ErrorCode::OutcomeUnknown, self.masked(message)));
        }
        let _acting = (effect == Effect::BrowserMutation).then(|| self.shared.loads.writes.begin_action());
        let mut start = None;
        let attempt = Box::pin(self.attempt(call, context, context.deadline - reserve * 3, &mut start));
        let result = match timeout_at(context.deadline - reserve, attempt).await {
            Ok(Ok(output)) => Ok(output),
            Ok(Err(loss)) if loss.is_loss() => Err(self.explain(loss).cut_short(effect, context.input_sent())),
            Ok(Err(fault)) => Err(self.explain(fault)),
            Err(_) => {
                // An address that is slow to load is stopped, and is safe to open again.
                let was_sent = context.input_sent() && !leaving;
                Err(self.diagnose(reserve / 2, leaving, |cause| cause.cut_short(effect, was_sent)).await)
            }
        };
        let result = self.tell_blocked(navigates, earlier, result).and_then(unless_submit_blocked);
        let result = self.unless_write_lost(result).map_err(|error| self.located(error));
        if let Some(start) = start {
            self.note_impact(start, &result, context);
        }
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

    async fn attempt(
        &self,
        call: PageCall,
        context: &CallContext,
        wrap_up: Instant,
        start: &mut Option<Start>,
    ) -> EngineResult<ToolOutput> {
        if let PageCall::Open(open) = &call {
            self.fence().require(checked_url(&open.url)?.as_str())?;
            self.ensure_usable_tab().await?;
        }
        if let PageCall::Emulate(_) | PageCall::Window(_) = call {
            self.ensure_first_tab().await?;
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
            if needs_page && let Some(fault) = tab.state().interruption(None) {
                return Err(fault);
            }
            if let Some(shown) = &context.approved {
                shown.require_page(&tab, &call).await?;
            }
            let used = &Default::default();
            let running = Call { session: self, context, tab, wrap_up, used };
            if start.is_none() {
                *start = running.start(&call).await;
            }
            match running.run(call.clone()).await {
                Err(fault) if context.input_sent() || restarts == MOST_RESTARTS => return Err(fault),
                Err(fault) if fault.is_outdated() => restarts += 1,
                result => return result,
            }
        }
    }

    /// Runs work that is no page tool, within the call's deadline and scope.
    pub(crate) async fn read_with<T>(
        &self,
        context: &CallContext,
        work: impl AsyncFnOnce(&Call<'_>) -> EngineResult<T>,
    ) -> Result<T> {
        let reserve = reserve_before(context.deadline);
        let attempt = async {
            let tab = self.tab().await?;
            if let Some(fault) = tab.state().interruption(None) {
                return Err(fault);
            }
            let wrap_up = context.deadline - reserve * 3;
            work(&Call { session: self, context, tab, wrap_up, used: &Default::default() }).await
        };
        let error = match timeout_at(context.deadline - reserve, attempt).await {
            Ok(Ok(done)) => return Ok(done),
            Ok(Err(fault)) => self.explain(fault),
            Err(_) => self.diagnose(reserve / 2, false, |cause| cause).await,
        };
        Err(Error { message: self.masked(error.message.clone()), ..error })
    }

    /// Whatever else a call found, it must not pass for a success, or for a failure that is safe to try again.
    fn unless_write_lost(&self, result: Result<ToolOutput>) -> Result<ToolOutput> {
        let Some(lost) = self.take_lost_write() else { return result };
        let found = match result {
            Ok(output @ ToolOutput::Action(_)) => format!("\n{output}"),
            Ok(_) => String::new(),
            Err(error) => format!("\n{error}"),
        };
        Err(Error::new(ErrorCode::OutcomeUnknown, format!("{lost}, so its outcome is unknown{found}")))
    }

    fn take_lost_write(&self) -> Option<String> {
        // Reading a tab's state applies the events that have arrived.
        self.attached_now().iter().for_each(|tab| drop(tab.state()));
        self.shared.loads.writes.take_lost()
    }

    /// When the tab changed between calls, input meant for the old one must not land in the new one.
    fn require_news_told(&self, call: &PageCall) -> EngineResult<()> {
        let blind_input =
            call.effect() == Effect::BrowserMutation && !matches!(call, PageCall::Open(_) | PageCall::AnswerDialog(_));
        let mut state = self.state();
        if !blind_input || state.news.is_empty() {
            return Ok(());
        }
        let news = state.take_news().join("; ");
        Err(Fault::new(ErrorCode::NotActionable, format!("nothing was done, because since the last reply {news}")))
    }
}

/// The input arrived, but the browser's validation kept its form from being sent.
fn unless_submit_blocked(output: ToolOutput) -> Result<ToolOutput> {
    let ToolOutput::Action(mut report) = output else { return Ok(output) };
    // A script that checked the fields and then loaded another page was not stopped by them.
    if report.status.is_some() {
        report.invalid_fields.clear();
    }
    if report.invalid_fields.is_empty() {
        return Ok(ToolOutput::Action(report));
    }
    Err(Error::new(ErrorCode::SubmitBlocked, report.to_string()))
}
