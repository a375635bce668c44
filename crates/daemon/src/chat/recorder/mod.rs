//! Writes a reply into the journal: the agent's words, and each step's intent before it and outcome after it.

mod asking;
mod observer;

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;
use tabhand_agent::{Item, Part};
use tabhand_protocol::chat::{ChatEvent, ChatOptions, ChatState, NamedTarget, StepCall, StepResult};
use tabhand_protocol::tools::page::Refs;
use tabhand_protocol::{Error, ErrorCode, Result};
use tabhand_store::Redactor;
use tokio::sync::watch;

use super::hints::Streaks;
use super::live::Live;
use super::machine::Command;
use super::memory::Memory;
use super::witness::Witness;
use super::{step, typed};
use crate::Daemon;

pub struct Recorder {
    pub live: Arc<Live>,
    pub options: ChatOptions,
    pub witness: Witness,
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
    /// What the user was shown of the steps that they have allowed, until the gate takes it.
    shown: HashMap<u32, tabhand_browser::Shown>,
    /// Texts to type that no receipt has cleared: of the whole reply, and since the agent last spoke.
    unproven: Vec<String>,
    newly_unproven: Vec<String>,
    /// The agent has called a tool since it last spoke, so its next words start a new stretch.
    acted: bool,
    /// The agent gets its tools over MCP, and has not connected yet.
    lacks_tools: bool,
    steps: u32,
    /// The pages that the open steps were aimed at.
    aims: HashMap<u32, Option<String>>,
    targets: HashMap<u32, Vec<NamedTarget>>,
    streaks: Streaks,
    /// Stored only at the end, when every receipt is in. After a crash it would never be used anyway.
    history: Vec<Item>,
}

impl Recorder {
    pub fn new(daemon: &Arc<Daemon>, live: Arc<Live>, options: ChatOptions) -> Self {
        let witness = Witness::new(daemon, live.clone());
        Self { live, options, witness, heard: watch::Sender::new(()), state: Mutex::default() }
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

    pub fn await_connection(&self) {
        self.state.lock().lacks_tools = true;
    }

    pub fn lacks_tools(&self) -> bool {
        self.state.lock().lacks_tools
    }

    /// Changes the words that the agent is saying now.
    pub fn speak(&self, edit: impl FnOnce(&mut String)) -> Result<()> {
        if std::mem::take(&mut self.state.lock().acted) {
            self.live.commit(self.words(true), &[])?;
            self.state.lock().newly_unproven.clear();
        }
        self.live.edit_saying(edit);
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
        self.live.until(|chat| !is_paused(chat.state)).await.inspect(|()| self.hear())
    }

    /// Records a call that was refused before it became a step.
    pub async fn refuse(&self, call: StepCall, error: &Error) -> Result<()> {
        let step = self.begin(call.clone()).await?;
        self.end(step, step::result(&self.live, call, &Err(error.clone()), &self.doubts()))
    }

    /// The last words and the history, to be stored with the request's end.
    pub fn finish(&self, answer: Option<&str>) -> (Option<Command>, Vec<Memory>) {
        self.speak(|saying| *saying = answer.filter(|_| saying.trim().is_empty()).unwrap_or(saying).to_owned()).ok();
        let (known, mut state) = (self.live.redactor(), self.state.lock());
        let unproven = typed::redactor(&state.unproven);
        let history = state.history.drain(..).map(|item| Memory::Item { item: typed::scrub(item, &known, &unproven) });
        let history = history.collect();
        drop(state);
        (self.words(true), history)
    }

    /// Words that name a text to type wait for its receipt, or lose that text if they cannot wait.
    fn words(&self, now: bool) -> Option<Command> {
        let (saying, doubts) = (self.live.saying(), self.doubts());
        if saying.trim().is_empty() || (!now && doubts.finds_in(&saying)) {
            return None;
        }
        let words = doubts.text(&saying);
        // Masked before a question cuts them short, because half a secret would no longer be recognised.
        let masked = self.live.redactor().text(&words);
        self.state.lock().last_words = Some(masked);
        Some(Command::Say(words))
    }

    fn doubts(&self) -> Redactor {
        typed::redactor(&self.state.lock().newly_unproven)
    }

    async fn begin(&self, call: StepCall) -> Result<u32> {
        loop {
            self.unpaused().await?;
            let entries =
                match self.live.commit(self.words(false).into_iter().chain([Command::BeginStep(call.clone())]), &[]) {
                    // A pause came in between.
                    Err(error) if error.code == ErrorCode::Conflict && self.live.view().state.is_active() => continue,
                    entries => entries?,
                };
            let mut state = self.state.lock();
            for entry in entries {
                if let ChatEvent::StepStarted { step, .. } = entry.event {
                    (state.steps, state.acted) = (step, true);
                    state.aims.insert(step, call.page.clone());
                    state.targets.insert(step, call.targets.clone());
                }
            }
            return Ok(state.steps);
        }
    }

    fn end(&self, step: u32, mut result: StepResult) -> Result<()> {
        result.call.page = self.state.lock().aims.remove(&step).flatten();
        let hint = self.state.lock().streaks.note(&result).map(|(kind, text)| Command::Hint(kind, text));
        let commands = self.words(false).into_iter().chain([Command::EndStep(step, Box::new(result))]).chain(hint);
        self.hear();
        self.live.commit(commands, &[]).map(drop)
    }
}

fn is_paused(state: ChatState) -> bool {
    matches!(state, ChatState::PauseRequested | ChatState::Paused)
}
