//! The steps of a conversation that receipts confirm. What its agent said plays no part.

use std::collections::BTreeSet;

use tabhand_browser::scope::Site;
use tabhand_browser::{FirstUse, RecordedStep, Route, TabId};
use tabhand_protocol::chat::{ChatEvent, ChatState, JournalEntry, Message, StepOutcome, StepResult};
use tabhand_protocol::remedy::{ChatRemedy, Remedy};
use tabhand_protocol::replay::{ReviewNote, TraceStep};
use tabhand_protocol::text::clip_line;
use tabhand_protocol::tools::data::is_job;
use tabhand_protocol::tools::page::{Open, Receipt};
use tabhand_protocol::tools::{PageCall, TabCall, ToolCall};
use tabhand_protocol::{Effect, Error, ErrorCode, Method, Result};
use tabhand_skills::traces::{RecordedSteps, hide_credentials, is_asked_for_by_place};
use tabhand_store::MASK;

use super::data_steps::{DataStep, Jobs};
use crate::journal::Journal;
use crate::journal::feed::entries_after;

/// `requests` are those to take. With none named, it is the one that acted.
pub fn confirmed_steps(journal: &Journal, requests: &[u32]) -> Result<RecordedSteps> {
    let id = &journal.id;
    if journal.view().state.is_active() {
        let error = Error::new(ErrorCode::Conflict, "the conversation is still running");
        return Err(error.with_remedy(Remedy::chat(id, ChatRemedy::Stop)));
    }
    let mut entries = entries_after(&journal.store, id, 0)?;
    let attached = messages(&entries).flat_map(|(_, message)| &message.files).map(|file| file.name.clone()).collect();
    if let Some(number) = requests.iter().find(|wanted| messages(&entries).all(|(number, _)| number != **wanted)) {
        let error = Error::new(ErrorCode::NotFound, format!("that conversation has no request {number}"));
        return Err(error.with_remedy(Remedy::chat(id, ChatRemedy::Show)));
    }
    let requests =
        if requests.is_empty() { the_one_that_acted(&entries)?.into_iter().collect() } else { requests.to_vec() };
    entries.retain(|entry| requests.is_empty() || entry.request.is_some_and(|number| requests.contains(&number)));
    let state = entries.iter().rev().find_map(|entry| match &entry.event {
        ChatEvent::RequestEnded { ending } => Some(ending.state),
        _ => None,
    });
    let mut performed = RecordedSteps { attached, ..confirmed(entries, 0)? };
    if performed.steps.iter().all(|recorded| recorded.step.is_check()) {
        let error = Error::new(ErrorCode::Conflict, "no receipt confirms an action in that conversation");
        return Err(error.with_remedy(Remedy::chat(id, ChatRemedy::Show)));
    }
    performed
        .notes
        .extend(state.filter(|state| *state != ChatState::Completed).map(|state| ReviewNote::Unfinished { state }));
    Ok(performed)
}

fn messages(entries: &[JournalEntry]) -> impl Iterator<Item = (u32, &Message)> {
    entries.iter().filter_map(|entry| match &entry.event {
        ChatEvent::RequestStarted { message, .. } => Some((entry.request?, message)),
        _ => None,
    })
}

/// `None` if none did more than open pages. A replay of several would place the earlier orders again.
fn the_one_that_acted(entries: &[JournalEntry]) -> Result<Option<u32>> {
    let acts = |entry: &&JournalEntry| {
        matches!(&entry.event, ChatEvent::StepEnded { result, .. }
            if result.outcome != StepOutcome::Failed
                && result.call.effect == Effect::BrowserMutation
                && result.call.method != Open::NAME
                && (result.call.method.starts_with("page.") || is_job(&result.call.method)))
    };
    let numbers: BTreeSet<_> = entries.iter().filter(acts).filter_map(|entry| entry.request).collect();
    if numbers.len() < 2 {
        return Ok(numbers.first().copied());
    }
    let listed = messages(entries).filter(|(number, _)| numbers.contains(number));
    let listed: String =
        listed.map(|(number, message)| format!("\n{number}: {}", clip_line(&message.text, 80))).collect();
    Err(Error::new(ErrorCode::Conflict, format!("{} requests of that conversation acted:{listed}", numbers.len()))
        .with_hint("Say which of them the skill is to repeat.")
        .and_remedy(Remedy::flag("--request N")))
}

/// Steps before number `from` only tell which tabs were in use.
pub fn confirmed(entries: Vec<JournalEntry>, from: u32) -> Result<RecordedSteps> {
    let mut reader = Reader::default();
    for entry in entries {
        let (step, result) = match entry.event {
            ChatEvent::RequestStarted { message, .. } => {
                reader.message = message.text;
                continue;
            }
            ChatEvent::StepEnded { step, result } if !is_blocked_submit(entry.version, &result) => (step, result),
            _ => continue,
        };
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
    /// The words of the request that is being read.
    message: String,
    jobs: Jobs,
    /// A step with no receipt has opened the first tab, so the route has yet to learn which that is.
    is_in_unnamed_tab: bool,
}

impl Reader {
    fn read(&mut self, result: StepResult) -> Result<()> {
        let Some(Ok(call)) = ToolCall::decode(&result.call.method, &result.call.params) else { return Ok(()) };
        self.performed.sites.extend(result.url.as_deref().and_then(Site::of_page).map(|site| site.to_string()));
        if result.call.within.is_some() {
            self.jobs.note_inner(&call, &result);
            return Ok(());
        }
        if let Some(steps) = self.jobs.read(&call, &result, &mut self.performed) {
            for DataStep { step, page, at } in steps {
                self.push_data_step(step, page, at);
            }
            return Ok(());
        }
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
            ToolCall::Devtools(call) if call.effect() > Effect::PassiveRead => {
                self.performed.notes.push(ReviewNote::UnreplayableStep { summary: result.call.summary.clone() });
                None
            }
            ToolCall::Page(call) => self.step_for(call, &result)?,
            _ => None,
        };
        let Some(step) = step else { return Ok(()) };

        let receipt = result.receipt.as_ref();
        let place = receipt
            .map(|it| (&it.tab, &it.url))
            .or_else(|| result.check.as_ref().and_then(|it| Some((&it.tab, it.url.as_ref()?))));
        if let Some((tab, url)) = place {
            if std::mem::take(&mut self.is_in_unnamed_tab) {
                self.route.to(&TabId(if self.makes_tab { String::new() } else { tab.clone() }), FirstUse::Newest);
            }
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
        let mut located = receipt.and_then(|it| it.located.first().cloned()).or(result.located);
        if let Some(by_place) = located.as_mut().and_then(|it| it.by_place.as_mut()) {
            by_place.is_meant |= is_asked_for_by_place(&self.message, by_place);
        }
        self.push(RecordedStep { located, ..step.into() }, &receipt.and_then(host).unwrap_or_default());
        Ok(())
    }

    /// `page` is the one that it began on, and `at` its place if that is not the end.
    fn push_data_step(&mut self, step: TraceStep, page: Option<String>, at: Option<usize>) {
        let needs_page = page.is_some() || matches!(step, TraceStep::Script(_));
        let is_first = needs_page && !std::mem::replace(&mut self.has_tab, true);
        self.is_in_unnamed_tab |= is_first;
        let opening = if is_first { page.map(|url| TraceStep::Open { url }) } else { None };
        let at = at.unwrap_or(self.performed.steps.len()).min(self.performed.steps.len());
        self.performed.steps.splice(at..at, opening.into_iter().chain([step]).map(RecordedStep::from));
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
