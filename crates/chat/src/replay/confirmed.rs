//! The steps of a conversation that receipts confirm. What its agent said plays no part.

use tabhand_browser::scope::Site;
use tabhand_browser::{FirstUse, RecordedStep, Route, TabId};
use tabhand_protocol::chat::{ChatEvent, ChatState, JournalEntry, StepOutcome, StepResult};
use tabhand_protocol::remedy::{ChatRemedy, Remedy};
use tabhand_protocol::replay::{ReviewNote, TraceStep};
use tabhand_protocol::tools::page::Receipt;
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
        return Err(error.with_remedy(Remedy::chat(id, ChatRemedy::Stop)));
    }
    let mut performed = confirmed(entries_after(&journal.store, id, 0)?, 0)?;
    if performed.steps.iter().all(|recorded| recorded.step.is_check()) {
        let error = Error::new(ErrorCode::Conflict, "no receipt confirms an action in that conversation");
        return Err(error.with_remedy(Remedy::chat(id, ChatRemedy::Show)));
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
        if is_blocked_submit(entry.version, &result) {
            continue;
        }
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
        let Some(Ok(call)) = ToolCall::decode(&result.call.method, &result.call.params) else { return Ok(()) };
        match result.outcome {
            StepOutcome::Done | StepOutcome::Arrived => {}
            StepOutcome::Unknown if result.call.effect > Effect::TransientInput => {
                self.performed.notes.push(ReviewNote::UnknownStep { summary: result.call.summary });
                return Ok(());
            }
            StepOutcome::Unknown | StepOutcome::Failed => return Ok(()),
        }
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

    fn step_for(&mut self, call: PageCall, result: &StepResult) -> Result<Option<TraceStep>> {
        let mut step = TraceStep::from_call(call, result, &mut self.performed.notes)?;
        // Tidying an address would escape its mask.
        if let Some(TraceStep::Open { url }) = &mut step
            && !url.contains(MASK)
            && let Ok(tidy) = tabhand_browser::checked_url(url)
        {
            *url = tidy.into();
        }
        Ok(step)
    }
}

/// Version 1 of the journal stored a submit that the browser blocked as done, and said so only in its output.
/// The line that is read here directly follows the receipt, where a page cannot put one.
fn is_blocked_submit(version: u32, result: &StepResult) -> bool {
    let receipt_lines = if result.outcome == StepOutcome::Arrived { 2 } else { 1 };
    version == 1
        && result.receipt.is_some()
        && result.output.lines().nth(receipt_lines) == Some("the form was not sent:")
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    /// The steps made of one call, stored as version 1 stored it.
    fn steps_of_version_1(method: &str, params: Value, output: &str) -> Vec<String> {
        let summary = output.lines().next();
        let located = json!({"locator": {"role": "button", "name": "Send"}, "unique": true});
        let receipt = json!({"outcome": "done", "summary": summary, "url": "https://shop.example/", "document": "1", "tab": "1", "located": [located]});
        let call = json!({"method": method, "effect": "browser_mutation", "summary": method, "params": params});
        let result = json!({"outcome": "done", "summary": summary, "call": call, "receipt": receipt, "output": output, "files": []});
        let event = json!({"type": "step_ended", "step": 1, "result": result});
        let entry = serde_json::from_value(json!({"seq": 1, "version": 1, "at": 0, "event": event})).unwrap();
        // The first step opens the page.
        confirmed(vec![entry], 0).unwrap().steps.iter().skip(1).map(|recorded| recorded.step.to_string()).collect()
    }

    #[test]
    fn an_old_journals_blocked_submit_is_left_out_and_its_pages_cannot_pose_as_one() {
        let click = |output| steps_of_version_1("page.click", json!({"target": "button"}), output);
        assert_eq!(click("clicked button\nthe form was not sent:\ntextbox @e1: it is required"), [""; 0]);
        assert_eq!(
            click("clicked button · HTTP 200\nHelp · https://shop.example/\nthe form was not sent:"),
            [r#"click button "Send""#]
        );
    }

    #[test]
    fn an_old_receipt_that_does_not_say_how_a_field_was_set_still_gives_a_step() {
        let steps = steps_of_version_1("page.set", json!({"label": "Gift", "value": "yes"}), "checked button");
        assert_eq!(steps, [r#"set button "Send" = "yes""#]);
    }
}
