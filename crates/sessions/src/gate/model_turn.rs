//! Holds back the calls that a model wrote before it could know that an earlier one failed.
//!
//! In one turn it may write `[fill amount, click Pay]`. The click rests on the fill.

use parking_lot::Mutex;
use tabhand_protocol::tools::{SequenceCall, TaskCall, ToolCall};
use tabhand_protocol::{Effect, Error, ErrorCode, Result};

#[derive(Default)]
pub struct ModelTurn(Mutex<State>);

#[derive(Default)]
struct State {
    failures: u64,
    /// How many the model had been told of when its turn began. `None` while its agent has announced no turn.
    told: Option<u64>,
}

/// How many failures a call's author can have known of.
#[derive(Clone, Copy)]
pub struct KnownFailures(u64);

impl ModelTurn {
    /// The model has been given every result so far.
    pub fn begin(&self) {
        let mut state = self.0.lock();
        state.told = Some(state.failures);
    }

    pub fn note_failure(&self) {
        self.0.lock().failures += 1;
    }

    /// Whether a call has failed that the model has not been told of.
    pub fn has_untold_failure(&self) -> bool {
        let state = self.0.lock();
        state.told.is_some_and(|told| told != state.failures)
    }

    /// For a call that arrives now. Even where turns are not announced, it cannot know of a later failure.
    pub(super) fn known_failures(&self) -> KnownFailures {
        let state = self.0.lock();
        KnownFailures(state.told.unwrap_or(state.failures))
    }

    pub(super) fn admit(&self, call: &ToolCall, KnownFailures(known): KnownFailures) -> Result<()> {
        if self.0.lock().failures == known || !changes_anything(call) {
            return Ok(());
        }
        Err(Error::new(
            ErrorCode::Cancelled,
            "not run, because an earlier call of the same turn failed or was declined",
        )
        .with_hint("Read that result first. Call this again only if it is still right."))
    }
}

fn changes_anything(call: &ToolCall) -> bool {
    match call {
        ToolCall::Sequence(SequenceCall::Batch(batch)) => batch.steps.iter().any(changes_anything),
        // Its answer was written for a turn in which nothing fails.
        ToolCall::Task(TaskCall::Conclude(conclusion)) => conclusion.answer.is_some(),
        // It would save what an earlier read had left.
        ToolCall::Task(TaskCall::SaveResult(_)) => true,
        _ => call.effect() > Effect::TransientInput || call.writes_file(),
    }
}
