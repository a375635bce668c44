//! The steps of a conversation that receipts confirm. What its agent said plays no part.

use tabhand_browser::scope::Site;
use tabhand_browser::{FirstUse, RecordedStep, Route, TabId};
use tabhand_protocol::chat::{ChatEvent, ChatState, JournalEntry, StepOutcome, StepResult};
use tabhand_protocol::replay::{Condition, Located, Locator, ReviewNote, TraceStep};
use tabhand_protocol::tools::page::{Button, Expect, Receipt, Wait};
use tabhand_protocol::tools::{PageCall, TabCall, TaskCall, ToolCall};
use tabhand_protocol::{Effect, Error, ErrorCode, Result};
use tabhand_skills::traces::{RecordedSteps, hide_credentials};
use tabhand_store::MASK;

use crate::journal::Journal;
use crate::journal::feed::entries_after;

pub fn confirmed_steps(journal: &Journal) -> Result<RecordedSteps> {
    let id = &journal.id;
    let state = journal.view().state;
    if state.is_active() {
        let error = Error::new(ErrorCode::Conflict, "the conversation is still running");
        return Err(error.with_hint(format!("Wait for it, or stop it with `tabhand chat stop {id}`.")));
    }
    let mut performed = confirmed(entries_after(&journal.store, id, 0)?, 0)?;
    if performed.steps.iter().all(|recorded| recorded.step.is_check()) {
        let error = Error::new(ErrorCode::Conflict, "no receipt confirms an action in that conversation");
        return Err(error.with_hint(format!("See its steps with `tabhand chat show {id}`.")));
    }
    if state != ChatState::Completed {
        performed.notes.push(ReviewNote::Unfinished { state });
    }
    Ok(performed)
}

/// Steps before number `from` only tell which tabs were in use.
pub fn confirmed(entries: Vec<JournalEntry>, from: u32) -> Result<RecordedSteps> {
    let mut reader = Reader::default();
    for entry in entries {
        let ChatEvent::StepEnded { step, result } = entry.event else { continue };
        match reader.read(*result) {
            _ if step < from => reader.performed = RecordedSteps::default(),
            read => read.map_err(|error| Error { message: format!("step {step} {error}"), ..error })?,
        }
    }
    Ok(reader.performed)
}

#[derive(Default)]
struct Reader {
    performed: RecordedSteps,
    route: Route,
    has_tab: bool,
    /// The next new tab was not opened by a page, so a replay must open it.
    makes_tab: bool,
    /// The agent picked the tab of the next step, which need not be the newest.
    picked_tab: bool,
}

impl Reader {
    fn read(&mut self, result: StepResult) -> Result<()> {
        let call = ToolCall::decode(&result.call.method, &result.call.params).and_then(Result::ok);
        let Some(call) = call.filter(|_| self.counts(&result)) else { return Ok(()) };
        let step = match call {
            ToolCall::Tab(TabCall::NewTab(new)) => {
                self.makes_tab = true;
                new.url.map(|url| TraceStep::Open { url })
            }
            ToolCall::Tab(TabCall::BorrowTab(_)) => {
                self.makes_tab = true;
                None
            }
            ToolCall::Tab(TabCall::SelectTab(_)) => {
                self.picked_tab = true;
                None
            }
            ToolCall::Tab(TabCall::AskHuman(ask)) => {
                Some(TraceStep::Ask { message: ask.message, text: ask.text, url: ask.url })
            }
            ToolCall::Task(TaskCall::SaveResult(saved)) => {
                self.performed.notes.push(ReviewNote::WrittenFile { name: saved.name });
                None
            }
            ToolCall::Page(call) => self.step_for(call, &result)?,
            _ => None,
        };
        let Some(step) = step else { return Ok(()) };

        self.performed.sites.extend(result.url.as_deref().and_then(Site::of_page).map(|site| site.to_string()));
        let receipt = result.receipt.as_ref();
        let place = receipt
            .map(|it| (&it.tab, &it.url))
            .or_else(|| result.check.as_ref().and_then(|it| Some((&it.tab, it.url.as_ref()?))));
        if let Some((tab, url)) = place {
            let opened = if let TraceStep::Open { url } = &step { Some(url) } else { None };
            let must_open = std::mem::take(&mut self.makes_tab) | !std::mem::replace(&mut self.has_tab, true);
            let first_use = match (must_open, std::mem::take(&mut self.picked_tab)) {
                (true, _) => FirstUse::Open(opened.unwrap_or(url).clone()),
                (false, true) => FirstUse::At(url.clone()),
                (false, false) => FirstUse::Newest,
            };
            let way = self.route.to(&TabId(tab.clone()), first_use);
            let is_there = opened.is_some() && matches!(way, Some(TraceStep::Open { .. } | TraceStep::NewTab { .. }));
            way.into_iter().for_each(|way| self.push(way.into(), ""));
            if is_there {
                return Ok(());
            }
        }
        let host = |it: &Receipt| url::Url::parse(&it.url).ok()?.host_str().map(str::to_owned);
        let located = receipt.and_then(|it| it.located.first().cloned()).or(result.located);
        self.push(RecordedStep { located, ..step.into() }, &receipt.and_then(host).unwrap_or_default());
        Ok(())
    }

    /// What was typed into a sensitive field is only a mask in the journal.
    fn push(&mut self, mut step: RecordedStep, site: &str) {
        step.conceal(site, false, &hide_credentials);
        self.performed.steps.push(step);
    }

    fn counts(&mut self, result: &StepResult) -> bool {
        if result.outcome == StepOutcome::Unknown && result.call.effect > Effect::TransientInput {
            self.performed.notes.push(ReviewNote::UnknownStep { summary: result.call.summary.clone() });
        }
        // The journals of 0.1 hold such a click as done.
        let was_blocked = result.output.contains("\nthe form was not sent:");
        matches!(result.outcome, StepOutcome::Done | StepOutcome::Arrived) && !was_blocked
    }

    fn step_for(&mut self, call: PageCall, result: &StepResult) -> Result<Option<TraceStep>> {
        let nth = |index: usize| {
            let located = result.receipt.as_ref().and_then(|receipt| receipt.located.get(index));
            located.map(|it| it.locator.clone()).ok_or_else(|| unfit(result, "has no receipt that names its target"))
        };
        let target = || nth(0);
        Ok(Some(match call {
            // Tidying an address would escape its mask.
            PageCall::Open(open) if open.url.contains(MASK) => TraceStep::Open { url: open.url },
            PageCall::Open(open) => {
                TraceStep::Open { url: tabhand_browser::checked_url(&open.url).map_or(open.url, String::from) }
            }
            PageCall::Back(_) => TraceStep::Back {},
            PageCall::Forward(_) => TraceStep::Forward {},
            PageCall::Reload(_) => TraceStep::Reload {},
            PageCall::Click(click) => {
                let button = Some(click.button).filter(|button| *button != Button::Left);
                TraceStep::Click { target: target()?, button, modifiers: click.modifiers }
            }
            PageCall::DoubleClick(_) => TraceStep::Dblclick { target: target()? },
            PageCall::Hover(_) => TraceStep::Hover { target: target()? },
            PageCall::Focus(_) => TraceStep::Focus { target: target()? },
            PageCall::Check(_) => TraceStep::Check { target: target()? },
            PageCall::Uncheck(_) => TraceStep::Uncheck { target: target()? },
            PageCall::Fill(fill) => TraceStep::Fill { target: target()?, text: fill.text, replace: fill.replace },
            PageCall::Type(typing) => TraceStep::Type { target: target()?, text: typing.text },
            PageCall::Select(select) => {
                TraceStep::Select { target: target()?, labels: chosen(&result.summary).unwrap_or(select.labels) }
            }
            // The receipt says what kind of field it was.
            PageCall::SetField(field) => match result.summary.trim_start_matches("already ").split([' ', ':']).next() {
                Some("checked") => TraceStep::Check { target: target()? },
                Some("unchecked") => TraceStep::Uncheck { target: target()? },
                Some("filled") => TraceStep::Fill { target: target()?, text: field.value, replace: None },
                _ => match chosen(&result.summary) {
                    Some(labels) => TraceStep::Select { target: target()?, labels },
                    None => TraceStep::Set { target: target()?, value: field.value },
                },
            },
            PageCall::Drag(_) => TraceStep::Drag { from: target()?, to: nth(1)? },
            PageCall::Press(press) => TraceStep::Press { key: press.key },
            PageCall::Keyboard(typing) => TraceStep::Keyboard { text: typing.text },
            PageCall::Scroll(scroll) => {
                TraceStep::Scroll { target: target().ok(), direction: scroll.direction, pixels: scroll.pixels }
            }
            PageCall::Upload(upload) => TraceStep::Upload {
                target: target()?,
                files: upload.files.iter().map(|file| file.display().to_string()).collect(),
            },
            PageCall::Download(download) => {
                TraceStep::Download { target: target()?, path: download.path.display().to_string() }
            }
            PageCall::AnswerDialog(answer) => TraceStep::Dialog { accept: answer.accept, text: answer.text },
            PageCall::Wait(Wait { target, text, url, gone, .. })
                if target.is_some() || text.is_some() || url.is_some() =>
            {
                return Ok(self
                    .condition(Expect { target, text, url, gone, ..Expect::default() }, None)
                    .map(TraceStep::Wait));
            }
            PageCall::Expect(expect) => {
                return Ok(self.condition(expect, result.located.as_ref()).map(TraceStep::Expect));
            }
            PageCall::Mouse(_) => {
                return Err(unfit(result, "acts on coordinates, where another visit may have something else"));
            }
            PageCall::Eval(_) | PageCall::Emulate(_) | PageCall::Window(_) | PageCall::Pdf(_) => {
                self.performed.notes.push(ReviewNote::UnreplayableStep { summary: result.call.summary.clone() });
                return Ok(None);
            }
            PageCall::Wait(_)
            | PageCall::TakeSnapshot(_)
            | PageCall::Get(_)
            | PageCall::Screenshot(_)
            | PageCall::Console(_)
            | PageCall::Network(_) => return Ok(None),
        }))
    }

    fn condition(&mut self, expect: Expect, located: Option<&Located>) -> Option<Condition> {
        let summary = expect.to_string();
        let Expect { target: written, text, url, count, value, download, gone } = expect;
        // Words are a target already, and say better what was looked for than the element that held them.
        let is_words = written.as_ref().is_some_and(|it| it.starts_with("text="));
        let mut target = located.filter(|it| it.unique && !is_words).map(|it| it.locator.clone());
        let is_ref = |written: &String| {
            let number = written.trim_start_matches("ref=").trim_start_matches('@').strip_prefix('e');
            number.is_some_and(|it| it.parse::<u64>().is_ok())
        };
        // Text that is being checked may differ next time, so it names its element only when the selector no longer does.
        let by_its_text =
            |target: &mut Locator| text.is_some() && !target.name.is_empty() && !is_field_or_region(&target.role);
        let fallback = target.take_if(by_its_text).filter(|_| !gone && !written.as_ref().is_some_and(is_ref));
        let selector = written.filter(|_| target.is_none());
        let target = target.or(fallback);
        let selector = match selector {
            Some(written) if is_ref(&written) && text.is_some() && !gone && count.is_none() && value.is_none() => {
                self.performed.notes.push(ReviewNote::WidenedCheck { summary });
                None
            }
            Some(written) if is_ref(&written) => {
                self.performed.notes.push(ReviewNote::DroppedCheck { summary });
                return None;
            }
            selector => selector,
        };
        Some(Condition { target, selector, text, url, count, value, download, gone })
    }
}

/// These are named by a label, and never by what they show.
fn is_field_or_region(role: &str) -> bool {
    role.ends_with("box")
        || ["status", "alert", "log", "table", "grid", "list", "dialog", "region", "form", "group"].contains(&role)
}

/// The whole names of the options in a receipt such as `selected "Red", "Blue" in …`. The call may have had only their starts.
fn chosen(summary: &str) -> Option<Vec<String>> {
    let mut rest = summary.strip_prefix("selected ")?;
    let mut labels = Vec::new();
    loop {
        let mut quoted = serde_json::Deserializer::from_str(rest).into_iter();
        labels.push(quoted.next()?.ok()?);
        match rest[quoted.byte_offset()..].strip_prefix(", ") {
            Some(more) => rest = more,
            None => return Some(labels),
        }
    }
}

fn unfit(result: &StepResult, why: &str) -> Error {
    Error::new(ErrorCode::Unsupported, format!("({}) {why}, so the task cannot be replayed", result.call.summary))
        .with_hint("Make a skill of instructions instead, with `tabhand skill create`.")
}
