//! One call of a page tool: its dispatch, and the patience that all tools share.

use std::sync::Arc;
use std::time::Duration;

use tabhand_protocol::tools::ToolOutput;
use tabhand_protocol::tools::page::PageCall;
use tokio::time::{Instant, sleep};

use crate::act::History;
use crate::fault::{EngineResult, Fault};
use crate::locate::UsedTargets;
use crate::tab::Tab;
use crate::{CallContext, Session};

/// How long a target may take to become enabled, still and uncovered.
pub(crate) const USABLE_WITHIN: Duration = Duration::from_secs(3);
const FIRST_PAUSE: Duration = Duration::from_millis(10);
const LONGEST_PAUSE: Duration = Duration::from_millis(100);

pub(crate) struct Call<'a> {
    pub session: &'a Session,
    pub context: &'a CallContext,
    /// The tab that was current when the call began.
    pub tab: Arc<Tab>,
    /// Waiting ends here, early enough to look at the page and answer before the deadline.
    pub wrap_up: Instant,
    pub used: &'a UsedTargets,
}

/// For a script in the page, which cannot be given an instant.
pub(crate) fn ms_until(limit: Instant) -> u32 {
    u32::try_from(limit.saturating_duration_since(Instant::now()).as_millis()).unwrap_or(u32::MAX)
}

impl Call<'_> {
    pub async fn run(&self, call: PageCall) -> EngineResult<ToolOutput> {
        let report = match call {
            PageCall::TakeSnapshot(params) => return self.snapshot(params).await.map(Into::into),
            PageCall::Get(params) => return self.get(params).await.map(Into::into),
            PageCall::Expect(params) => return self.expect(params).await.map(Into::into),
            PageCall::Eval(params) => return self.eval(params).await.map(Into::into),
            PageCall::Screenshot(params) => return self.screenshot(params).await.map(Into::into),
            PageCall::Pdf(params) => return self.pdf(params).await.map(Into::into),
            PageCall::Console(params) => return Ok(self.console(params).into()),
            PageCall::Network(params) => return Ok(self.network(params).into()),
            PageCall::Wait(params) => self.wait(params).await,
            PageCall::Open(params) => self.open(params).await,
            PageCall::Back(_) => self.travel(History::Back).await,
            PageCall::Forward(_) => self.travel(History::Forward).await,
            PageCall::Reload(_) => self.travel(History::Reload).await,
            PageCall::Click(params) => self.click(params).await,
            PageCall::DoubleClick(params) => self.double_click(params).await,
            PageCall::Hover(params) => self.hover(params).await,
            PageCall::Mouse(params) => self.mouse(params).await,
            PageCall::Drag(params) => self.drag(params).await,
            PageCall::Scroll(params) => self.scroll(params).await,
            PageCall::Focus(params) => self.focus(params).await,
            PageCall::Fill(params) => self.fill(params).await,
            PageCall::Type(params) => self.type_text(params).await,
            PageCall::Press(params) => self.press(params).await,
            PageCall::Keyboard(params) => self.keyboard(params).await,
            PageCall::Check(params) => self.set_checked(&self.element(&params.target).await?, true).await,
            PageCall::Uncheck(params) => self.set_checked(&self.element(&params.target).await?, false).await,
            PageCall::Select(params) => self.select(&self.element(&params.target).await?, &params.labels).await,
            PageCall::SetField(params) => self.set_field(params).await,
            PageCall::Upload(params) => self.upload(&self.element(&params.target).await?, &params.files).await,
            PageCall::Download(params) => self.download(params).await,
            PageCall::AnswerDialog(params) => self.answer_dialog(params).await,
            PageCall::Invoke(params) => self.invoke(params).await,
            PageCall::Emulate(params) => self.emulate(params).await,
            PageCall::Window(params) => self.resize(params).await,
        };
        report.map(Into::into)
    }

    /// The moment `wait` from now, or sooner if the call must wrap up.
    pub fn after(&self, wait: Duration) -> Instant {
        (Instant::now() + wait).min(self.wrap_up)
    }

    /// Tries again while the page says "not yet". Only ever for steps that send no input.
    pub async fn retry_for<T, F: Future<Output = EngineResult<T>>>(
        &self,
        wait: Duration,
        attempt: impl Fn() -> F,
    ) -> EngineResult<T> {
        let give_up = self.after(wait);
        let mut pause = FIRST_PAUSE;
        loop {
            match attempt().await {
                Err(Fault::NotYet(_)) if Instant::now() + pause < give_up => sleep(pause).await,
                result => return result,
            }
            pause = (pause * 2).min(LONGEST_PAUSE);
        }
    }
}
