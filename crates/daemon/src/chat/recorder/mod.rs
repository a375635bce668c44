//! Writes a reply into the journal: the agent's words, and each step's intent before it and outcome after it.

use std::collections::HashMap;
use std::sync::Arc;

use async_trait::async_trait;
use parking_lot::Mutex;
use tabhand_agent::{Item, Part};
use tabhand_protocol::chat::{
    ChatEvent, ChatOptions, ChatState, NamedTarget, Permission, StepCall, StepResult, Subject,
};
use tabhand_protocol::tools::page::{Refs, TargetInfo};
use tabhand_protocol::tools::{TabCall, TaskCall, ToolCall, ToolOutput};
use tabhand_protocol::{Effect, Error, ErrorCode, Result};
use tabhand_store::Redactor;
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

use super::hints::Streaks;
use super::live::Live;
use super::machine::Command;
use super::memory::Memory;
use super::witness::Witness;
use super::{attached, step, tools, typed};
use crate::Daemon;
use crate::gate::Observer;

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
    url: Option<String>,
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

    /// True at once, unless each change is to be asked.
    pub async fn approve(&self, subject: Subject, detail: Option<String>) -> Result<bool> {
        if !self.asks_first() {
            return Ok(true);
        }
        let in_browser = self.witness.link().and_then(|link| Some(link.engine.masked(link.engine.current_url()?)));
        let url = self.state.lock().url.clone().or(in_browser);
        self.put(subject, url, detail).await
    }

    fn asks_first(&self) -> bool {
        self.options.permission == Some(Permission::Ask)
    }

    /// A question names what the page has now. Any other step costs no look at the page, if the agent saw its ref.
    async fn name_targets(&self, call: &ToolCall, for_question: bool) -> Vec<NamedTarget> {
        let mut named = Vec::new();
        for written in typed::targets(call) {
            let seen = self.state.lock().refs.get(written.trim_start_matches('@')).cloned();
            let mut element = seen.map(|it| TargetInfo { role: it.role, name: it.name, ..TargetInfo::default() });
            if (for_question || (element.is_none() && written.starts_with('@')))
                && let Some(link) = self.witness.link()
            {
                element = link.engine.identify(&written).await.or(element);
            }
            let says_something = |it: &TargetInfo| !it.name.is_empty() || written.starts_with('@');
            named.extend(element.filter(says_something).map(|element| NamedTarget { written, element }));
        }
        named
    }

    async fn put(&self, subject: Subject, url: Option<String>, detail: Option<String>) -> Result<bool> {
        self.live.commit(self.words(false), &[])?;
        self.state.lock().acted = true;
        loop {
            self.unpaused().await?;
            match self.live.ask(subject.clone(), url.clone(), detail.clone()).await {
                Err(error) if error.code == ErrorCode::Conflict && self.live.view().state.is_active() => {}
                answer => return answer.inspect(|_| self.hear()),
            }
        }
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
        (!saying.trim().is_empty() && (now || !doubts.finds_in(&saying))).then(|| Command::Say(doubts.text(&saying)))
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

#[async_trait]
impl Observer for Recorder {
    fn connected(&self) {
        self.state.lock().lacks_tools = false;
    }

    async fn ask(&self, site: String, url: &str) -> Result<bool> {
        self.put(Subject::Site { site }, Some(url.to_owned()), None).await
    }

    fn task(&self, call: TaskCall) -> Result<ToolOutput> {
        self.witness.task(call)
    }

    fn attached(&self, tab: i32, url: &str) -> bool {
        self.live.evidence().sent_with.is_some_and(|page| attached::is_still(&page, tab, url))
    }

    fn stamp(&self, call: &ToolCall, outcome: &mut Result<ToolOutput>) {
        self.witness.stamp(call, outcome);
    }

    async fn before(&self, call: &ToolCall, cancel: &CancellationToken) -> Result<u64> {
        self.witness.admit(call)?;
        self.expect(typed::values(call));
        let admitted = cancel.run_until_cancelled(async {
            let asks = self.asks_first() && needs_approval(call);
            let intent = typed::describe(&typed::withheld(call), self.name_targets(call, asks).await);
            if asks && !self.approve(Subject::Step { call: Box::new(intent.clone()) }, typed::detail(call)).await? {
                return Err(Error::new(ErrorCode::Declined, format!("the user did not allow: {}", intent.summary)));
            }
            self.unpaused().await?;
            self.begin(StepCall { page: self.witness.page_of(call), ..intent }).await
        });
        admitted.await.unwrap_or_else(|| Err(tools::stopped())).map(u64::from)
    }

    async fn after(&self, ticket: u64, call: &ToolCall, outcome: &Result<ToolOutput>) {
        let (values, receipt) = (typed::values(call), outcome.as_ref().ok().and_then(step::receipt));
        let sensitive = receipt.is_some_and(|receipt| receipt.target.as_ref().is_some_and(|target| target.sensitive));
        if sensitive {
            values.iter().for_each(|value| self.live.learn_secret(value));
        }
        let described = {
            let mut state = self.state.lock();
            if receipt.is_some() {
                state.unproven.retain(|value| !values.contains(value));
                state.newly_unproven.retain(|value| !values.contains(value));
            }
            let call = if receipt.is_some() && !sensitive { call } else { &typed::withheld(call) };
            let call = typed::describe(call, state.targets.remove(&(ticket as u32)).unwrap_or_default());
            if let Ok(output) = outcome {
                state.refs.extend(step::refs(output).into_iter().flatten().map(|(id, it)| (id.clone(), it.clone())));
                state.url = step::url(output).or(state.url.take());
            }
            call
        };
        let doubts = typed::redactor(if receipt.is_some() { &[] } else { &values });
        let result =
            self.witness.note(ticket as u32, call, outcome, step::result(&self.live, described, outcome, &doubts));
        if let Err(error) = self.end(ticket as u32, result) {
            tracing::error!(id = self.live.id, %error, "cannot store a step's outcome, so it stays unknown");
        }
    }
}

/// A screenshot or PDF reads the page, but with a path it also writes a file. A request for help is a question itself.
fn needs_approval(call: &ToolCall) -> bool {
    let asks_for_help = matches!(call, ToolCall::Tab(TabCall::AskHuman(_)));
    (call.effect() > Effect::TransientInput && !asks_for_help) || call.params()["path"].is_string()
}

fn is_paused(state: ChatState) -> bool {
    matches!(state, ChatState::PauseRequested | ChatState::Paused)
}
