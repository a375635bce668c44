//! Tools of several steps. The queue is held once, and each step passes the gate.

use tabhand_protocol::tools::page::Click;
use tabhand_protocol::tools::{Batch, Form, MAX_STEPS, SequenceCall, SequenceReport, ToolCall, ToolOutput};
use tabhand_protocol::{Error, ErrorCode, Result};

use crate::gate::Turn;

pub async fn run(turn: &mut Turn<'_>, call: SequenceCall) -> Result<ToolOutput> {
    let mut steps = Vec::new();
    flatten(turn, ToolCall::Sequence(call), &mut steps)?;
    let mut report = SequenceReport { steps: Vec::new() };
    let count = steps.len();
    for step in steps {
        let name = step.name();
        match turn.step(step).await {
            Ok(output) => report.steps.push(output),
            Err(error) => {
                let mut message = format!("step {} of {count} ({name}) failed: {error}", report.steps.len() + 1);
                if !report.steps.is_empty() {
                    message += &format!("\nalready done:\n{report}");
                }
                return Err(Error { message, ..error });
            }
        }
    }
    Ok(report.into())
}

/// Lists the single steps, and refuses before the first if any is outside the caller's rights.
fn flatten(turn: &Turn<'_>, call: ToolCall, steps: &mut Vec<ToolCall>) -> Result<()> {
    turn.check_rights(&call)?;
    let inner: Vec<ToolCall> = match call {
        ToolCall::Sequence(SequenceCall::Batch(Batch { steps })) => steps,
        ToolCall::Sequence(SequenceCall::Form(Form { fields, submit })) => {
            let submit = submit.map(|target| ToolCall::Page(Click { target, ..Click::default() }.into()));
            fields.into_iter().map(|field| ToolCall::Page(field.into())).chain(submit).collect()
        }
        _ if steps.len() == MAX_STEPS => {
            return Err(Error::new(ErrorCode::LimitExceeded, format!("a call may have at most {MAX_STEPS} steps")));
        }
        step => {
            steps.push(step);
            return Ok(());
        }
    };
    if inner.is_empty() {
        return Err(Error::new(ErrorCode::InvalidParams, "there is no step or field to run"));
    }
    inner.into_iter().try_for_each(|call| flatten(turn, call, steps))
}
