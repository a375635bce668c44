//! Notices when a reply seems stuck. A hint only tells the user: it never stops or retries anything.

use std::time::Duration;

use tabhand_protocol::chat::{HintKind, StepOutcome, StepResult};

/// Twice can be a fair retry.
const STREAK: u32 = 3;

/// Longer than a slow model usually thinks.
pub const SILENCE: Duration = Duration::from_secs(90);

#[derive(Default)]
pub struct Streaks {
    last: Option<(serde_json::Value, String)>,
    repeats: u32,
    failures: u32,
}

impl Streaks {
    /// Hints once for each streak.
    pub fn note(&mut self, result: &StepResult) -> Option<(HintKind, String)> {
        if matches!(result.outcome, StepOutcome::Failed | StepOutcome::Unknown) {
            (self.last, self.failures) = (None, self.failures + 1);
            let text = || format!("{STREAK} steps in a row have failed. The agent may be stuck.");
            return (self.failures == STREAK).then(|| (HintKind::RepeatedFailure, text()));
        }
        let this = Some((result.call.params.clone(), result.output.clone()));
        self.repeats = if this == self.last { self.repeats + 1 } else { 1 };
        (self.last, self.failures) = (this, 0);
        let text = || format!("The same step gave the same result {STREAK} times. The agent may be going in circles.");
        (self.repeats == STREAK).then(|| (HintKind::RepeatedResult, text()))
    }
}

pub fn silence() -> (HintKind, String) {
    (HintKind::Silence, format!("Nothing from the agent for {} seconds. It may still be thinking.", SILENCE.as_secs()))
}
