//! The steps that a skill keeps of a request's scripts, extractions and saved files.

use std::collections::BTreeMap;

use serde_json::json;
use tabhand_browser::{MASK, is_ref};
use tabhand_protocol::chat::{Impact, StepOutcome, StepResult};
use tabhand_protocol::replay::{ReviewNote, TraceStep};
use tabhand_protocol::tools::data::RunScript;
use tabhand_protocol::tools::{DataCall, PageCall, TaskCall, ToolCall};
use tabhand_skills::traces::{RecordedSteps, with_literal_replaced};

pub(super) struct DataStep {
    pub step: TraceStep,
    /// The page that it needs to be open.
    pub page: Option<String>,
    /// Its place among the steps, if that is not the end.
    pub at: Option<usize>,
}

#[derive(Default)]
pub(super) struct Jobs {
    inner: Inner,
    last_read: Option<Read>,
    /// The place of a script that changed nothing, and so gives way to a later one.
    exploring_script: Option<usize>,
}

/// What a `save` would write.
enum Read {
    /// It becomes a step only if a `save` follows.
    Pending(Box<DataStep>),
    Kept,
}

/// How a job came to its first page.
#[derive(PartialEq)]
enum Start {
    Opened,
    At(String),
}

/// What the steps within the running job have shown.
#[derive(Default)]
struct Inner {
    start: Option<Start>,
    /// Each ref that it used, and a target that means the same on a later visit.
    refs: BTreeMap<String, String>,
    has_changed_anything: bool,
}

impl Jobs {
    pub fn note_inner(&mut self, call: &ToolCall, result: &StepResult) {
        let inner = &mut self.inner;
        if inner.start.is_none() {
            inner.start = match call {
                ToolCall::Page(PageCall::Open(_)) => Some(Start::Opened),
                ToolCall::Page(_) | ToolCall::Data(DataCall::Extract(_)) => {
                    Some(result.call.page.clone().map_or(Start::Opened, Start::At))
                }
                _ => None,
            };
        }
        let located = result.receipt.iter().flat_map(|receipt| &receipt.located);
        let refs = call.targets().into_iter().zip(located).filter(|(written, _)| is_ref(written));
        inner.refs.extend(refs.map(|(written, located)| (written, located.locator.target())));
        let saves = matches!(call, ToolCall::Task(TaskCall::SaveResult(_))) || call.writes_file();
        inner.has_changed_anything |= saves || result.impact == Some(Impact::Changed);
    }

    /// `None` for a call that is none of ours.
    pub fn read(
        &mut self,
        call: &ToolCall,
        result: &StepResult,
        performed: &mut RecordedSteps,
    ) -> Option<Vec<DataStep>> {
        let page = result.call.page.clone();
        let end = |step, page| DataStep { step, page, at: None };
        let here = |step, page| Some(Read::Pending(Box::new(DataStep { step, page, at: Some(performed.steps.len()) })));
        let inner = if call.is_job() { std::mem::take(&mut self.inner) } else { Inner::default() };
        let is_done = result.outcome == StepOutcome::Done;
        Some(match call.clone() {
            ToolCall::Data(DataCall::RunScript(_)) if !is_done => {
                if inner.has_changed_anything {
                    performed.notes.push(ReviewNote::UnreplayableStep { summary: result.summary.clone() });
                }
                Vec::new()
            }
            ToolCall::Data(_) | ToolCall::Page(PageCall::Get(_)) | ToolCall::Task(TaskCall::SaveResult(_))
                if !is_done =>
            {
                Vec::new()
            }
            ToolCall::Page(PageCall::Get(get)) => {
                let is_lasting = !get.target.as_deref().is_some_and(is_ref);
                self.last_read = if is_lasting { here(TraceStep::Get(get), page) } else { None };
                Vec::new()
            }
            ToolCall::Data(DataCall::ReadDocument(read)) => {
                self.last_read = here(TraceStep::Read(read), None);
                Vec::new()
            }
            ToolCall::Data(DataCall::Extract(extract)) => {
                self.last_read = Some(Read::Kept);
                vec![end(TraceStep::Extract(extract), page)]
            }
            ToolCall::Data(DataCall::RunScript(script)) => {
                self.last_read = Some(Read::Kept);
                let earlier = self.exploring_script.take().filter(|at| at + 1 == performed.steps.len());
                earlier.into_iter().for_each(|at| drop(performed.steps.remove(at)));
                let start = if let Some(Start::At(page)) = &inner.start { Some(page.clone()) } else { None };
                // An opening step may go in ahead of it, and then it stays.
                if !inner.has_changed_anything && inner.start != Some(Start::Opened) {
                    self.exploring_script = Some(performed.steps.len());
                }
                vec![end(TraceStep::Script(lasting(script, &inner)), start)]
            }
            // The journal has the key `text` only where the agent wrote the file itself.
            ToolCall::Task(TaskCall::SaveResult(save)) => match &mut self.last_read {
                Some(read) if result.call.params.get("text").is_none() => {
                    let saving = end(TraceStep::Save { name: save.name, append: save.append }, None);
                    match std::mem::replace(read, Read::Kept) {
                        Read::Pending(reading) => vec![*reading, saving],
                        Read::Kept => vec![saving],
                    }
                }
                _ => {
                    performed.notes.push(ReviewNote::WrittenFile { name: save.name });
                    Vec::new()
                }
            },
            _ => return None,
        })
    }
}

fn lasting(RunScript { code, mut args }: RunScript, inner: &Inner) -> RunScript {
    let code = inner
        .refs
        .iter()
        .fold(code, |code, (written, target)| with_literal_replaced(&code, written, &json!(target).to_string()));
    for value in args.values_mut().filter(|value| value.to_string().contains(tabhand_store::MASK)) {
        *value = MASK.into();
    }
    RunScript { code: code.replace(tabhand_store::MASK, MASK), args }
}
