//! From a tool's outcome to what the journal keeps of it.

use std::path::Path;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use tabhand_protocol::chat::{KeptFile, StepCall, StepOutcome, StepResult};
use tabhand_protocol::tools::ToolOutput;
use tabhand_protocol::tools::page::{Outcome, Receipt, Refs};
use tabhand_protocol::{Effect, Error, ErrorCode, Result};
use tabhand_store::Redactor;

use super::live::Live;

/// Enough to see what a step showed, and small enough to keep a page of entries light.
const OUTPUT_CHARS: usize = 2000;

/// A larger file stays only where it was saved.
const MAX_KEPT_BYTES: u64 = 50 << 20;

/// `doubts` masks typed text that no receipt has cleared.
pub fn result(live: &Live, call: StepCall, outcome: &Result<ToolOutput>, doubts: &Redactor) -> StepResult {
    let known = live.redactor();
    // Redacted before it is cut, because half a secret would no longer be recognised.
    let shorten = |text: &str| doubts.text(&known.text(text)).chars().take(OUTPUT_CHARS).collect::<String>();
    match outcome {
        Ok(output) => {
            let receipt = receipt(output).cloned();
            let arrived = receipt.as_ref().is_some_and(|receipt| receipt.outcome == Outcome::Arrived);
            StepResult {
                outcome: if arrived { StepOutcome::Arrived } else { StepOutcome::Done },
                summary: summary(output).unwrap_or_else(|| call.summary.clone()),
                call,
                receipt,
                error: None,
                output: shorten(&output.to_string()),
                url: url(output),
                files: keep_files(live, output),
            }
        }
        Err(error) => {
            let out_of_time = matches!(error.code, ErrorCode::Timeout | ErrorCode::PageUnresponsive);
            let unknown =
                error.code == ErrorCode::OutcomeUnknown || (out_of_time && call.effect > Effect::TransientInput);
            let message = shorten(&error.message);
            StepResult {
                outcome: if unknown { StepOutcome::Unknown } else { StepOutcome::Failed },
                summary: format!("{}: {}", call.summary, message.lines().next().unwrap_or_default()),
                call,
                receipt: None,
                error: Some(Error { message, ..error.clone() }),
                output: String::new(),
                url: None,
                files: Vec::new(),
            }
        }
    }
}

/// The receipt's words, and where the step led: a list of steps has no page view to show that.
fn summary(output: &ToolOutput) -> Option<String> {
    let ToolOutput::Action(report) = output else { return None };
    let mut summary = report.receipt.summary.clone();
    let navigated = report.status.is_some() || report.url != report.receipt.url;
    if navigated && !summary.contains(&report.url) {
        summary += &format!("{} {}", if report.receipt.target.is_some() { " →" } else { "" }, report.url);
    }
    summary.extend(report.status.filter(|status| *status >= 400).map(|status| format!(" (HTTP {status})")));
    Some(summary)
}

pub fn receipt(output: &ToolOutput) -> Option<&Receipt> {
    match output {
        ToolOutput::Action(report) => Some(&report.receipt),
        _ => None,
    }
}

pub fn refs(output: &ToolOutput) -> Option<&Refs> {
    match output {
        ToolOutput::Action(report) => Some(&report.refs),
        ToolOutput::Snapshot(snapshot) => Some(&snapshot.refs),
        ToolOutput::Capture(capture) => Some(&capture.refs),
        _ => None,
    }
}

pub fn url(output: &ToolOutput) -> Option<String> {
    match output {
        ToolOutput::Action(report) => Some(report.url.clone()),
        ToolOutput::Snapshot(snapshot) => Some(snapshot.url.clone()),
        _ => None,
    }
    .filter(|url| !url.is_empty())
}

fn keep_files(live: &Live, output: &ToolOutput) -> Vec<KeptFile> {
    let keep = |name: &str, mime: &str, bytes: Vec<u8>| {
        let kept = live.store.keep_file(&live.redactor(), &live.id, name, mime, &bytes);
        kept.inspect_err(|error| tracing::warn!(%error, "cannot keep a file")).ok()
    };
    let keep_saved = |path: &Path, mime: &str| {
        path.metadata().ok().filter(|file| file.is_file() && file.len() <= MAX_KEPT_BYTES)?;
        keep(&path.file_name()?.to_string_lossy(), mime, std::fs::read(path).ok()?)
    };
    match output {
        ToolOutput::Capture(capture) => {
            let name = format!("screenshot.{}", capture.mime.trim_start_matches("image/"));
            let carried = || keep(&name, &capture.mime, BASE64_STANDARD.decode(capture.data.as_ref()?).ok()?);
            carried().or_else(|| keep_saved(capture.path.as_ref()?, &capture.mime)).into_iter().collect()
        }
        ToolOutput::Action(report) => {
            let paths = report.downloads.iter().filter_map(|download| download.path.as_ref());
            paths.filter_map(|path| keep_saved(path, "application/octet-stream")).collect()
        }
        _ => Vec::new(),
    }
}
