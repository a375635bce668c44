//! Running the calls of one model reply, and what the model is told beside their results.

use tabhand_protocol::text::clip;
use tabhand_protocol::{Result, boundary};

use super::Run;
use super::context::estimate;
use crate::agent::Halt;
use crate::{Call, Event, Item, ToolResult};

const CUT_SHORT: &str = "Not run: you reached the output limit while writing this call. Send less at once.";
const RESULT_CUT: &str = "[This is too long for your window, so its middle is left out. Ask for a part: a target, a page \
    or a text to find.]";
/// Twice can be a fair retry.
const FAILURES_BEFORE_NOTE: u32 = 3;
/// How much of the window the results of one reply may take. It is less than what a compaction keeps of the last
/// step, so that the model sees them before they are summarised.
const RESULTS_PERCENT: u64 = 40;
/// Tokens that a result keeps however many came before it: enough to tell what happened.
const SMALLEST_RESULT: u64 = 500;

/// The latest call, as long as it keeps failing.
#[derive(Default)]
pub(super) struct FailingCall {
    name: String,
    arguments: String,
    times: u32,
}

impl FailingCall {
    /// How many times in a row `call` has now failed.
    fn count(&mut self, call: &Call, has_failed: bool) -> u32 {
        if !has_failed || self.name != call.name || self.arguments != call.arguments {
            *self = Self { name: call.name.clone(), arguments: call.arguments.clone(), times: 0 };
        }
        self.times += u32::from(has_failed);
        self.times
    }
}

/// Whether all the calls of a reply fitted in the step budget.
#[derive(PartialEq)]
pub(super) enum Steps {
    Enough,
    Spent,
}

impl Run<'_> {
    pub(super) async fn run_calls(&mut self, calls: Vec<Call>, last_is_cut: bool) -> Result<Steps, Halt> {
        self.turn.host.emit(Event::ModelTurn).await?;
        let count = calls.len();
        let mut room = self.window * RESULTS_PERCENT / 100;
        for (place, call) in calls.into_iter().enumerate() {
            if self.steps == self.turn.options.step_budget() {
                return Ok(Steps::Spent);
            }
            self.steps += 1;
            self.turn.unless_stopped(self.turn.host.pause_point()).await?;
            let is_last = place + 1 == count;
            let mut result = self.run_call(&call, is_last && last_is_cut).await?;
            cut_to(room.max(SMALLEST_RESULT), &mut result.text);
            room = room.saturating_sub(estimate(&result.text));
            let failures = self.failing_call.count(&call, result.is_error);
            if failures >= FAILURES_BEFORE_NOTE {
                result.text += &format!(
                    "\n[This same call has failed {failures} times in a row. Try another way, or say what stops you.]"
                );
            }
            if is_last && let Some(warning) = self.budget_warning() {
                result.text += &warning;
            }
            self.record_result(call, result).await?;
        }
        Ok(Steps::Enough)
    }

    async fn run_call(&self, call: &Call, is_cut: bool) -> Result<ToolResult> {
        match call.object() {
            _ if is_cut => self.refuse("was cut off by its output limit", CUT_SHORT.into()).await,
            Ok(arguments) => Ok(self.turn.host.call_tool(&call.name, arguments).await),
            Err(error) => {
                let written = clip(&call.arguments, 200);
                let advice = format!("Not run: the arguments are not a JSON object ({error}): {written}");
                self.refuse("was not valid JSON", advice).await
            }
        }
    }

    /// In the last tenth of the budget. With none left it says nothing, so that the next reply shows whether the task
    /// is done: an answer says that it is, and one more call that it is not.
    fn budget_warning(&self) -> Option<String> {
        let budget = self.turn.options.step_budget();
        let left = budget - self.steps;
        (1..=budget.div_ceil(10))
            .contains(&left)
            .then(|| format!("\n[Tool calls left for this request: {left}. Use them for what matters most.]"))
    }

    async fn refuse(&self, fault: &str, advice: String) -> Result<ToolResult> {
        self.turn.host.emit(Event::Notice(format!("A tool call from the model {fault}, and was not run."))).await?;
        self.turn.host.emit(Event::CallFailed).await?;
        Ok(ToolResult::error(advice))
    }

    /// Gives this result to each call that has none, since no provider takes a history without.
    pub(super) async fn answer_open_calls(&mut self, text: &str) -> Result<()> {
        for call in self.context.unanswered() {
            self.record_result(call, ToolResult::error(text)).await?;
        }
        Ok(())
    }

    async fn record_result(&mut self, call: Call, result: ToolResult) -> Result<()> {
        self.record(Item::Result { call_id: call.id, name: call.name, result }).await
    }
}

fn cut_to(most_tokens: u64, text: &mut String) {
    let tokens = estimate(text);
    if tokens > most_tokens {
        let bytes = text.len() as u64 * most_tokens / tokens;
        *text = format!("{}\n{RESULT_CUT}", boundary::shorten(text, bytes as usize));
    }
}
