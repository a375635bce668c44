//! Tools of several steps. The queue is held once, and each step passes the gate.

use tabhand_browser::is_written_as_target;
use tabhand_protocol::tools::page::{Click, TargetInfo};
use tabhand_protocol::tools::{Batch, Form, MAX_STEPS, SequenceCall, SequenceReport, ToolCall, ToolOutput};
use tabhand_protocol::{Error, ErrorCode, Result};

use super::SessionCall;

/// Bytes of views and changes that are kept from the steps before the last.
const EARLIER_CHANGES: usize = 3000;

pub(super) async fn run(session_call: &mut SessionCall<'_>, call: SequenceCall) -> Result<ToolOutput> {
    let mut steps = Vec::new();
    flatten(session_call, ToolCall::Sequence(call), &mut steps)?;
    let mut report = SequenceReport { steps: Vec::new() };
    let count = steps.len();
    for step in steps {
        let name = step.name();
        match session_call.step(step).await.and_then(|output| unless_blocked(output, &report.steps)) {
            Ok(output) => append(&mut report.steps, output),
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

/// A step that did its own part may still leave the sequence short of what was asked.
fn unless_blocked(output: ToolOutput, earlier: &[ToolOutput]) -> Result<ToolOutput> {
    let ToolOutput::Action(report) = &output else { return Ok(output) };
    let was_set = |field: &&TargetInfo| {
        earlier
            .iter()
            .any(|step| matches!(step, ToolOutput::Action(step) if step.receipt.target.as_ref() == Some(field)))
    };
    match report.reset_fields.iter().find(was_set) {
        Some(field) => Err(Error::new(ErrorCode::ValueRejected, format!("{output}\nthat changed {field} again"))
            .with_hint("Set the fields in the order in which they depend on each other.")),
        None => Ok(output),
    }
}

/// Pages that the sequence only passed through are not shown, and neither is more than the gist of early changes.
fn append(steps: &mut Vec<ToolOutput>, output: ToolOutput) {
    let shows_page = matches!(&output, ToolOutput::Snapshot(_))
        || matches!(&output, ToolOutput::Action(report) if report.snapshot.is_some());
    let is_action = matches!(&output, ToolOutput::Action(_));
    let mut room = if shows_page { 0 } else { EARLIER_CHANGES };
    let outdated = if shows_page || is_action { steps.len() } else { 0 };
    for step in steps[..outdated].iter_mut().rev() {
        let ToolOutput::Action(report) = step else { continue };
        report.changes.take_if(|changes| changes.is_empty());
        let size = [&report.snapshot, &report.changes].into_iter().flatten().map(String::len).sum::<usize>();
        if size <= room {
            room -= size;
        } else {
            if !shows_page {
                report.notes.push("(what this showed is left out: use snapshot)".to_owned());
            }
            report.snapshot = None;
            report.changes = None;
            report.refs.clear();
        }
    }
    steps.push(output);
}

/// On a form, a plain word is a button's name, and a button wins over a link of that name.
fn submit_target(written: String) -> String {
    match written.strip_prefix("text=") {
        Some(name) => format!("button={name}"),
        None if is_written_as_target(&written) => written,
        None => format!("button={written}"),
    }
}

/// Lists the single steps, and refuses before the first if any is outside the caller's rights.
fn flatten(session_call: &SessionCall<'_>, call: ToolCall, steps: &mut Vec<ToolCall>) -> Result<()> {
    session_call.check_rights(&call)?;
    let inner: Vec<ToolCall> = match call {
        ToolCall::Sequence(SequenceCall::Batch(Batch { steps })) => steps,
        ToolCall::Sequence(SequenceCall::Form(Form { fields, submit })) => {
            let submit =
                submit.map(submit_target).map(|target| ToolCall::Page(Click { target, ..Click::default() }.into()));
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
    inner.into_iter().try_for_each(|call| flatten(session_call, call, steps))
}
