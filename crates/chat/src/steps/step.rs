//! From a tool's outcome to what the journal keeps of it.

use tabhand_protocol::chat::{StepCall, StepOutcome, StepResult};
use tabhand_protocol::tools::ToolOutput;
use tabhand_protocol::tools::page::{Outcome, Receipt, Refs};
use tabhand_protocol::{Error, ErrorCode, Result};
use tabhand_store::Redactor;

use crate::files::{results, sheets};
use crate::journal::Journal;

/// Enough to see what a step showed, and small enough to keep a page of entries light.
const OUTPUT_CHARS: usize = 2000;

/// `unproven_mask` masks typed text that no receipt has cleared.
pub fn result(journal: &Journal, call: StepCall, outcome: &Result<ToolOutput>, unproven_mask: &Redactor) -> StepResult {
    let known = journal.redactor();
    // Redacted before it is cut, because half a secret would no longer be recognised.
    let shorten = |text: &str| unproven_mask.text(&known.text(text)).chars().take(OUTPUT_CHARS).collect::<String>();
    match outcome {
        Ok(output) => {
            let receipt = receipt(output).cloned();
            let arrived = receipt.as_ref().is_some_and(|receipt| receipt.outcome == Outcome::Arrived);
            StepResult {
                outcome: if arrived { StepOutcome::Arrived } else { StepOutcome::Done },
                summary: summary(output).unwrap_or_else(|| call.summary.clone()),
                files: results::keep_all(journal, output, call.within.is_none()),
                rows: match output {
                    // A script may collect a thousand times, and has its own use for the rows.
                    ToolOutput::Rows(found) if call.within.is_none() => Some(sheets::keep(journal, found)),
                    _ => None,
                },
                call,
                receipt,
                error: None,
                output: shorten(&output.to_string()),
                url: url(output).or_else(|| tab_read(output)),
                status: if let ToolOutput::Action(report) = output { report.status } else { None },
                impact: None,
                check: None,
                located: if let ToolOutput::Check(check) = output { check.located.clone() } else { None },
            }
        }
        Err(error) => {
            let message = shorten(&error.message);
            let cause = message.lines().next().unwrap_or_default();
            StepResult {
                outcome: if error.is_outcome_unknown() { StepOutcome::Unknown } else { StepOutcome::Failed },
                summary: if error.code == ErrorCode::CheckFailed {
                    cause.to_owned()
                } else {
                    format!("{}: {cause}", call.summary)
                },
                call,
                receipt: None,
                error: Some(Error { message, ..error.clone() }),
                output: String::new(),
                url: None,
                status: None,
                impact: None,
                files: Vec::new(),
                rows: None,
                check: None,
                located: None,
            }
        }
    }
}

/// The receipt's words, and where the step led: a list of steps has no page view to show that.
fn summary(output: &ToolOutput) -> Option<String> {
    let report = match output {
        ToolOutput::Action(report) => report,
        ToolOutput::Check(check) => return check.to_string().lines().next().map(str::to_owned),
        ToolOutput::Conclusion(_) => return Some("summed up the checks".to_owned()),
        ToolOutput::SkillChange(change) => return Some(change.summary.clone()),
        ToolOutput::Written(file) => return Some(format!("saved {}", file.path.file_name()?.display())),
        ToolOutput::Rows(found) => return Some(found.summary()),
        ToolOutput::Script(report) => return Some(report.summary()),
        _ => return None,
    };
    let mut summary = report.receipt.summary.clone();
    let navigated = report.status.is_some() || report.url != report.receipt.url;
    if navigated && !summary.contains(&report.url) {
        summary += &format!("{} {}", if report.receipt.target.is_some() { " →" } else { "" }, report.url);
    }
    summary.extend(report.status.filter(|status| *status >= 400).map(|status| format!(" (HTTP {status})")));
    summary.extend(report.busy.iter().map(|busy| format!(" (still busy: {busy})")));
    Some(summary)
}

pub fn receipt(output: &ToolOutput) -> Option<&Receipt> {
    match output {
        ToolOutput::Action(report) => Some(&report.receipt),
        ToolOutput::Tab(report) => receipt(report.page.as_ref()?),
        _ => None,
    }
}

pub fn refs(output: &ToolOutput) -> Option<&Refs> {
    match output {
        ToolOutput::Action(report) => Some(&report.refs),
        ToolOutput::Snapshot(snapshot) => Some(&snapshot.refs),
        ToolOutput::Capture(capture) => Some(&capture.refs),
        ToolOutput::Tab(report) => refs(report.page.as_ref()?),
        _ => None,
    }
}

pub fn url(output: &ToolOutput) -> Option<String> {
    match output {
        ToolOutput::Action(report) => Some(report.url.clone()),
        ToolOutput::Snapshot(snapshot) => Some(snapshot.url.clone()),
        ToolOutput::Tab(report) => url(report.page.as_ref()?),
        _ => None,
    }
    .filter(|url| !url.is_empty())
}

fn tab_read(output: &ToolOutput) -> Option<String> {
    if let ToolOutput::TabText(read) = output { Some(read.tab.url.clone()) } else { None }
}
