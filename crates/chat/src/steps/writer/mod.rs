//! Writes a reply into the journal: the agent's words, and each step's intent before it and outcome after it.

mod asking;
mod supervisor;

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;
use tabhand_agent::{Item, Part};
use tabhand_protocol::chat::{ChatEvent, ChatOptions, ChatState, MessageOrigin, NamedTarget, StepCall, StepResult};
use tabhand_protocol::tools::data::is_job;
use tabhand_protocol::tools::page::Refs;
use tabhand_protocol::{Error, ErrorCode, Result};
use tabhand_store::Redactor;
use tokio::sync::watch;

pub use self::asking::site_refusal;
use super::evidence::EvidenceCollector;
use super::hints::Streaks;
use super::{step, typed};
use crate::journal::Journal;
use crate::journal::machine::Command;
use crate::journal::memory::Memory;

pub struct ReplyWriter {
    pub journal: Arc<Journal>,
    pub options: ChatOptions,
    pub collector: EvidenceCollector,
    /// Nobody is there to answer a question about a site.
    unattended: bool,
    /// A schedule compares the request's result with the last.
    is_watched: bool,
    heard: watch::Sender<()>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// What the agent has seen, to name its targets.
    refs: Refs,
    /// As they were stored. A question about a site quotes them.
    last_words: Option<String>,
    /// The sites that a scheduled run would have had to ask about.
    refused_sites: Vec<String>,
    /// Texts to type that no receipt has cleared: of the whole reply, and since the agent last spoke.
    unproven: Vec<String>,
    newly_unproven: Vec<String>,
    /// The agent has called a tool since it last spoke, so its next words start a new stretch.
    acted: bool,
    steps: u32,
    /// The pages that the open steps were aimed at.
    aims: HashMap<u32, Option<String>>,
    targets: HashMap<u32, Vec<NamedTarget>>,
    streaks: Streaks,
    /// The step of the script or extraction that is running.
    job: Option<u32>,
    /// Of the last script or extraction.
    result: super::watched::WatchedResult,
    /// Stored only at the end, when every receipt is in. After a crash it would never be used anyway.
    history: Vec<Item>,
}

impl ReplyWriter {
    pub fn new(journal: Arc<Journal>, options: ChatOptions, origin: &MessageOrigin) -> Self {
        let collector = EvidenceCollector::new(journal.clone());
        Self {
            journal,
            options,
            collector,
            unattended: !origin.is_client(),
            is_watched: origin.is_watch(),
            heard: watch::Sender::new(()),
            state: Mutex::default(),
        }
    }

    pub fn signs_of_life(&self) -> watch::Receiver<()> {
        self.heard.subscribe()
    }

    pub fn hear(&self) {
        self.heard.send_replace(());
    }

    pub fn steps(&self) -> u32 {
        self.state.lock().steps
    }

    /// Changes the words that the agent is saying now.
    pub fn speak(&self, edit: impl FnOnce(&mut String)) -> Result<()> {
        if std::mem::take(&mut self.state.lock().acted) {
            self.journal.commit(self.words(true), &[])?;
            self.state.lock().newly_unproven.clear();
        }
        self.journal.edit_saying(edit);
        Ok(())
    }

    pub fn remember(&self, item: Item) {
        if let Item::Assistant { parts, .. } = &item {
            for part in parts {
                if let Part::Call(call) = part {
                    self.expect(typed::values_in(&call.name, &call.arguments));
                }
            }
        }
        self.state.lock().history.push(item);
    }

    /// Notes texts that are about to be typed.
    pub fn expect(&self, values: Vec<String>) {
        let mut state = self.state.lock();
        state.unproven.extend(values.iter().cloned());
        state.newly_unproven.extend(values);
    }

    pub async fn unpaused(&self) -> Result<()> {
        self.journal.until(|chat| !is_paused(chat.state)).await.inspect(|()| self.hear())
    }

    /// Records a call that was refused before it became a step.
    pub async fn refuse(&self, call: StepCall, error: &Error) -> Result<()> {
        let step = self.begin(call.clone()).await?;
        self.end(step, step::result(&self.journal, call, &Err(error.clone()), &self.unproven_mask()))
    }

    /// The last words and the history, to be stored with the request's end.
    pub fn finish(&self, answer: Option<&str>) -> (Option<Command>, Vec<Memory>) {
        let answer_if_silent = |saying: &mut String| {
            if let Some(answer) = answer
                && saying.trim().is_empty()
            {
                answer.clone_into(saying);
            }
        };
        self.speak(answer_if_silent).ok();
        let known = self.journal.redactor();
        let mut state = self.state.lock();
        let unproven = typed::redactor(&state.unproven);
        let history = state.history.drain(..).map(|item| Memory::Item { item: typed::scrub(item, &known, &unproven) });
        let mut history: Vec<_> = history.collect();
        if self.is_watched {
            history.extend(state.result.take().map(|text| Memory::Result { text }));
        }
        drop(state);
        (self.words(true), history)
    }

    /// The command that journals what the agent has said. Words that quote a pending input are held back until a
    /// receipt shows that the field is not a password. With `now` they cannot wait, and the input is masked in them.
    fn words(&self, now: bool) -> Option<Command> {
        let saying = self.journal.saying();
        let unproven_mask = self.unproven_mask();
        if saying.trim().is_empty() || (!now && unproven_mask.finds_in(&saying)) {
            return None;
        }
        let words = unproven_mask.text(&saying);
        // Masked before a question cuts them short, because half a secret would no longer be recognised.
        let masked = self.journal.redactor().text(&words);
        self.state.lock().last_words = Some(masked);
        Some(Command::Say(words))
    }

    fn unproven_mask(&self) -> Redactor {
        typed::redactor(&self.state.lock().newly_unproven)
    }

    /// The job that step `number` is a part of. Without a number, the one that the next step will be.
    fn job_around(&self, number: Option<u32>) -> Option<u32> {
        self.state.lock().job.filter(|job| Some(*job) != number)
    }

    async fn begin(&self, call: StepCall) -> Result<u32> {
        let call = StepCall { within: self.job_around(None), ..call };
        loop {
            self.unpaused().await?;
            let entries = match self
                .journal
                .commit(self.words(false).into_iter().chain([Command::BeginStep(call.clone())]), &[])
            {
                // A pause came in between.
                Err(error) if error.code == ErrorCode::Conflict && self.journal.view().state.is_active() => continue,
                entries => entries?,
            };
            let mut state = self.state.lock();
            for entry in entries {
                if let ChatEvent::StepStarted { step, .. } = entry.event {
                    state.steps = step;
                    state.acted = true;
                    if is_job(&call.method) {
                        state.job.get_or_insert(step);
                    }
                    state.aims.insert(step, call.page.clone());
                    state.targets.insert(step, call.targets.clone());
                }
            }
            return Ok(state.steps);
        }
    }

    fn end(&self, step: u32, mut result: StepResult) -> Result<()> {
        result.call.page = self.state.lock().aims.remove(&step).flatten();
        self.state.lock().job.take_if(|job| *job == step);
        // A loop repeats itself on purpose.
        let streak = if result.call.within.is_some() { None } else { self.state.lock().streaks.note(&result) };
        let hint = streak.map(|(kind, text)| Command::Hint(kind, text));
        let commands = self.words(false).into_iter().chain([Command::EndStep(step, Box::new(result))]).chain(hint);
        self.hear();
        self.journal.commit(commands, &[]).map(drop)
    }
}

fn is_paused(state: ChatState) -> bool {
    matches!(state, ChatState::PauseRequested | ChatState::Paused)
}
