//! Replays: taking a skill's steps without an agent, and reading such steps out of a journal.

mod confirmed;
mod data_steps;
pub(crate) mod player;
pub(crate) mod repair;

use tabhand_protocol::replay::TraceStep;

pub use self::confirmed::confirmed_steps;
pub use self::repair::repair;

/// Where the checks and waits start that end the steps.
pub(crate) fn final_checks(steps: &[TraceStep]) -> usize {
    steps.iter().rposition(|step| !matches!(step, TraceStep::Expect(_) | TraceStep::Wait(_))).map_or(0, |last| last + 1)
}
