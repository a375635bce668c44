//! Adds to a request's steps what its evidence needs: the page that each was aimed at, and the ids of checks.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use parking_lot::Mutex;
use tabhand_browser::checked_url;
use tabhand_protocol::chat::{CheckState, Impact, Message, RecordedCheck, StepResult};
use tabhand_protocol::text::counted;
use tabhand_protocol::tools::page::{Checked, Open};
use tabhand_protocol::tools::tab::NewTab;
use tabhand_protocol::tools::task::{Conclude, Conclusion};
use tabhand_protocol::tools::{DataCall, PageCall, TabCall, TaskCall, ToolCall, ToolOutput};
use tabhand_protocol::{Error, ErrorCode, Result};
use tabhand_sessions::gate::PageReader;

use crate::journal::Journal;
use crate::journal::machine::evidence;

/// A request's evidence is stored again with every step, so it must stay small.
const MAX_CHECKS: usize = 200;
const MAX_REQUIREMENTS: usize = 30;
const MAX_REQUIREMENT_CHARS: usize = 500;

pub const NO_BROWSER: [ErrorCode; 4] =
    [ErrorCode::BrowserNotFound, ErrorCode::BrowserUnavailable, ErrorCode::AmbiguousBrowser, ErrorCode::PageGone];

pub struct EvidenceCollector {
    journal: Arc<Journal>,
    /// The digests of the files that this request saved, by path.
    saved: Mutex<HashMap<PathBuf, String>>,
    /// The checks that have passed in the running script since its last action. They become one check of the script's.
    script_checks: Mutex<Vec<Checked>>,
    /// Why no browser could be had, unless a page has answered since.
    missing_browser: Mutex<Option<Error>>,
    /// The answer of a conclusion that its checks support, as long as that is the last step.
    answer: Mutex<Option<String>>,
}

impl EvidenceCollector {
    pub fn new(journal: Arc<Journal>) -> Self {
        Self {
            journal,
            saved: Mutex::default(),
            script_checks: Mutex::default(),
            missing_browser: Mutex::default(),
            answer: Mutex::default(),
        }
    }

    pub fn answer(&self) -> Option<String> {
        self.answer.lock().clone()
    }

    /// Why the request had no browser. An agent reports no failure then, so the request must.
    /// A page that is gone counts only in a scheduled run: a user who is watching may have closed it on purpose.
    pub fn missing_browser(&self, message: &Message) -> Option<Error> {
        let missing = self.missing_browser.lock().clone();
        missing.filter(|error| error.code != ErrorCode::PageGone || message.origin.is_schedule())
    }

    pub fn admit(&self, call: &ToolCall, is_in_job: bool) -> Result<()> {
        if !is_in_job
            && matches!(call, ToolCall::Page(PageCall::Expect(_)))
            && self.journal.evidence().checks.len() >= MAX_CHECKS
        {
            return Err(Error::new(ErrorCode::LimitExceeded, format!("a request may make {MAX_CHECKS} checks"))
                .with_hint("Conclude with those that you have."));
        }
        Ok(())
    }

    /// It is the session's own tab that counts, never the one that the user has in front.
    pub fn page_of(call: &ToolCall, page: &PageReader<'_>) -> Option<String> {
        match call {
            ToolCall::Page(PageCall::Open(Open { url }))
            | ToolCall::Tab(TabCall::NewTab(NewTab { url: Some(url) })) => {
                checked_url(url).ok().map(|url| url.to_string())
            }
            ToolCall::Data(DataCall::ReadDocument(read)) => read.address().map(str::to_owned),
            ToolCall::Page(_) | ToolCall::Data(DataCall::Extract(_)) => page.url(),
            _ => None,
        }
    }

    /// Puts a check's id into what the agent is told. A script's checks have none, since it may make thousands.
    pub fn number_check(&self, call: &ToolCall, outcome: &mut Result<ToolOutput>, is_in_job: bool) {
        if let ToolCall::Data(DataCall::RunScript(_)) = call {
            let checks = std::mem::take(&mut *self.script_checks.lock());
            if let Ok(ToolOutput::Script(report)) = outcome {
                report.check =
                    as_one(checks).map(|check| Box::new(Checked { id: Some(next_id(&self.journal)), ..check }));
            }
        }
        let ToolCall::Page(PageCall::Expect(_)) = call else { return };
        let id = if is_in_job { None } else { Some(next_id(&self.journal)) };
        if let Ok(ToolOutput::Check(check)) = outcome {
            check.id.clone_from(&id);
            let is_old = |path: &PathBuf| {
                !self.saved.lock().contains_key(path)
                    && check.downloads.iter().all(|new| new.path.as_ref() != Some(path))
            };
            if let Some(old) = check.download.as_ref().filter(|download| download.path.as_ref().is_some_and(is_old)) {
                let message = format!("{:?} was not downloaded in this request", old.name);
                *outcome = Err(Error::new(ErrorCode::CheckFailed, message).with_hint("Download it again."));
            }
        }
        if let (Err(error), Some(id)) = (outcome, id) {
            error.message = format!("check {id} failed: {error}");
        }
    }

    /// Takes note of a step that has ended, and adds its check.
    pub fn note(&self, step: u32, call: &ToolCall, outcome: &Result<ToolOutput>, mut result: StepResult) -> StepResult {
        let saved = result.files.iter().filter_map(|it| Some((it.path.clone()?.into(), it.file.digest.clone())));
        self.saved.lock().extend(saved);
        match outcome {
            Err(error) if NO_BROWSER.contains(&error.code) => *self.missing_browser.lock() = Some(error.clone()),
            Ok(_) if matches!(call, ToolCall::Page(_)) => *self.missing_browser.lock() = None,
            _ => {}
        }
        *self.answer.lock() = match (call, outcome) {
            (ToolCall::Task(TaskCall::Conclude(said)), Ok(ToolOutput::Conclusion(judged)))
                if judged.answer_stands == Some(true) =>
            {
                said.answer.clone()
            }
            _ => None,
        };
        let is_in_job = result.call.within.is_some();
        match (call, outcome) {
            (_, Ok(ToolOutput::Check(check))) if is_in_job => self.script_checks.lock().push((**check).clone()),
            (_, Ok(ToolOutput::Script(report))) => {
                result.check = report.check.as_deref().map(|check| self.passed(step, check))
            }
            (ToolCall::Page(PageCall::Expect(expect)), _) if !is_in_job => {
                let summary = self.summary(&expect.to_string());
                result.check = Some(match outcome {
                    Ok(ToolOutput::Check(check)) => RecordedCheck { summary, ..self.passed(step, check) },
                    // A check that could not be made counts as failed.
                    _ => self.failed(step, summary),
                });
            }
            _ if result.impact.is_some_and(|impact| impact != Impact::Left) => self.script_checks.lock().clear(),
            _ => {}
        }
        result
    }

    /// Lets a check of a download know a file that a script has written, which is kept only when the script ends.
    pub fn note_written(&self, path: PathBuf) {
        self.saved.lock().entry(path).or_default();
    }

    /// Redacted before it is cut, because half a secret would no longer be recognised.
    fn summary(&self, text: &str) -> String {
        self.journal.redactor().text(text).chars().take(MAX_REQUIREMENT_CHARS).collect()
    }

    fn failed(&self, step: u32, summary: String) -> RecordedCheck {
        RecordedCheck {
            id: next_id(&self.journal),
            step,
            summary,
            state: CheckState::Failed,
            url: None,
            tab: Default::default(),
            document: Default::default(),
            digest: None,
            left: false,
        }
    }

    fn passed(&self, step: u32, check: &Checked) -> RecordedCheck {
        RecordedCheck {
            state: if check.held_before { CheckState::HeldBefore } else { CheckState::Passed },
            url: Some(check.url.clone()),
            tab: check.tab.clone(),
            document: check.document.clone(),
            digest: check.download.as_ref().and_then(|file| self.saved.lock().get(file.path.as_ref()?).cloned()),
            ..self.failed(step, self.summary(&check.summary))
        }
    }
}

/// It proves the actions if any of them does.
fn as_one(mut checks: Vec<Checked>) -> Option<Checked> {
    let held_before = checks.iter().all(|check| check.held_before);
    let last = checks.pop()?;
    let summary = match checks.len() {
        0 => last.summary.clone(),
        others => format!("{}, and {} before it", last.summary, counted(others, "other check")),
    };
    Some(Checked { summary, held_before, downloads: Vec::new(), ..last })
}

fn next_id(journal: &Journal) -> String {
    format!("c{}", journal.view().checked + 1)
}

/// What the conclusion will come to once its step is stored.
pub fn conclude(journal: &Journal, conclusion: Conclude) -> Result<Conclusion> {
    let Conclude { requirements, blocked, answer } = &conclusion;
    let has_answer = answer.as_ref().is_some_and(|answer| !answer.trim().is_empty());
    if requirements.is_empty() && blocked.is_none() && !has_answer {
        return Err(Error::new(ErrorCode::InvalidParams, "give at least one requirement, or say what blocks you"));
    }
    let fits = requirements.len() <= MAX_REQUIREMENTS
        && requirements.iter().all(|requirement| {
            (1..=MAX_REQUIREMENT_CHARS).contains(&requirement.text.trim().chars().count())
                && requirement.checks.len() <= MAX_CHECKS
                && requirement.checks.iter().all(|id| id.trim().trim_start_matches(['c', 'C']).parse::<u32>().is_ok())
        });
    if !fits {
        let message = format!(
            "give at most {MAX_REQUIREMENTS} requirements of 1 to {MAX_REQUIREMENT_CHARS} characters, \
             and cite checks by ids such as c1"
        );
        return Err(Error::new(ErrorCode::InvalidParams, message));
    }
    let mut so_far = journal.evidence();
    evidence::conclude(&mut so_far, conclusion);
    let answer_stands = has_answer.then(|| so_far.supports_an_answer());
    Ok(Conclusion { verdict: so_far.verdict(), requirements: so_far.requirements, answer_stands })
}
