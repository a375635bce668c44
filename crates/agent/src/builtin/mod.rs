//! The built-in agent: ask the model, run its calls, and repeat until it answers.

mod ask;
mod compaction;
mod context;

use async_trait::async_trait;
use tabhand_protocol::text::clip;
use tabhand_protocol::{Error, ErrorCode, Result};

use self::context::Context;
use crate::agent::Halt;
use crate::provider::Endpoint;
use crate::provider::wire::{Draft, Stop};
use crate::{Agent, Call, CliSession, Event, Item, Outcome, Part, ToolResult, Turn};

const INTERRUPTED: &str =
    "The run was interrupted here, and whether this call took effect is unknown. Check before you repeat it.";
const NOT_RUN: &str = "Not run: the reply ended first.";
const LEFT_UNFINISHED: &str =
    "[The previous request was stopped or failed. Do not go on with it unless this message asks you to.]";
const CUT_SHORT: &str = "Not run: you reached the output limit while writing this call. Send less at once.";

pub struct Builtin {
    endpoint: Endpoint,
}

impl Builtin {
    pub fn new(endpoint: Endpoint) -> Self {
        Self { endpoint }
    }

    async fn model(&self, chosen: Option<&str>) -> Result<String> {
        match chosen {
            Some(model) => Ok(model.to_owned()),
            None => self.endpoint.default_model().await,
        }
    }

    async fn answer(&self, mut turn: Turn) -> Result<String, Halt> {
        let context = Context::new(std::mem::take(&mut turn.history));
        let model = turn.unless_stopped(self.model(turn.options.model.as_deref())).await??;
        let provider = self.endpoint.provider();
        let mut run = Run {
            endpoint: &self.endpoint,
            origin: format!("{}/{model}", provider.id),
            window: provider.context_window.into(),
            model,
            context,
            takes_images: None,
            has_answered: false,
            steps: 0,
            turn,
        };
        run.until_answer().await
    }
}

#[async_trait]
impl Agent for Builtin {
    async fn reply(&self, turn: Turn) -> Outcome {
        Outcome::of(self.answer(turn).await)
    }

    async fn takes_images(&self, model: Option<&str>) -> bool {
        match self.model(model).await {
            Ok(model) => self.endpoint.takes_images(&model).await,
            // The reply will fail with the real cause.
            Err(_) => true,
        }
    }

    async fn forget(&self, _session: &CliSession) -> Vec<String> {
        Vec::new()
    }
}

/// One reply in progress.
struct Run<'a> {
    endpoint: &'a Endpoint,
    turn: Turn,
    model: String,
    origin: String,
    context: Context,
    window: u64,
    /// Found out when the first image turns up.
    takes_images: Option<bool>,
    has_answered: bool,
    steps: u32,
}

impl Run<'_> {
    async fn until_answer(&mut self) -> Result<String, Halt> {
        for call in self.context.unanswered() {
            self.record_result(call, ToolResult::error(INTERRUPTED)).await?;
        }
        let text = match self.context.awaits_answer() {
            true => format!("{LEFT_UNFINISHED}\n\n{}", self.turn.text),
            false => self.turn.text.clone(),
        };
        self.record(Item::User { text, images: self.turn.images.clone() }).await?;
        loop {
            let Draft { parts, usage, stop, .. } = self.next_reply().await?;
            if let Some(Stop::Blocked(reason)) = &stop {
                let message = format!("the model or its provider declined to answer ({})", clip(reason, 80));
                return Err(Error::new(ErrorCode::ModelFailed, message)
                    .with_hint("Reword the task, or pick another model.")
                    .into());
            }
            let text = text_of(&parts);
            let is_empty = text.trim().is_empty() && !parts.iter().any(|part| matches!(part, Part::Call(_)));
            if is_empty && self.steps == 0 && stop != Some(Stop::Length) {
                return Err(Error::new(ErrorCode::ModelFailed, "the model sent an empty reply").into());
            }
            self.record(Item::Assistant { origin: self.origin.clone(), parts }).await?;
            self.context.measure(usage);
            let (calls, is_cut) = (self.context.unanswered(), stop == Some(Stop::Length));
            if calls.is_empty() && is_cut {
                let error =
                    Error::new(ErrorCode::LimitExceeded, "the model reached its output limit before it finished");
                return Err(error.with_hint("Ask it to go on, or ask for less at once.").into());
            }
            if calls.is_empty() {
                return Ok(text);
            }
            if let Err(halt) = self.run_calls(calls, is_cut).await {
                for call in self.context.unanswered() {
                    self.record_result(call, ToolResult::error(NOT_RUN)).await?;
                }
                return Err(halt);
            }
        }
    }

    async fn run_calls(&mut self, calls: Vec<Call>, last_is_cut: bool) -> Result<(), Halt> {
        self.turn.host.emit(Event::ModelTurn).await?;
        let last = calls.len() - 1;
        for (place, call) in calls.into_iter().enumerate() {
            self.steps += 1;
            if self.steps > self.turn.options.step_budget() {
                return Err(self.turn.options.out_of_steps().into());
            }
            self.turn.unless_stopped(self.turn.host.pause_point()).await?;
            let result = match call.object() {
                _ if last_is_cut && place == last => {
                    self.refuse("was cut off by its output limit", CUT_SHORT.into()).await?
                }
                Ok(arguments) => self.turn.host.call_tool(&call.name, arguments).await,
                Err(error) => {
                    let written = clip(&call.arguments, 200);
                    self.refuse(
                        "was not valid JSON",
                        format!("Not run: the arguments are not a JSON object ({error}): {written}"),
                    )
                    .await?
                }
            };
            self.record_result(call, result).await?;
        }
        Ok(())
    }

    async fn refuse(&self, fault: &str, advice: String) -> Result<ToolResult> {
        self.turn.host.emit(Event::Notice(format!("A tool call from the model {fault}, and was not run."))).await?;
        self.turn.host.emit(Event::CallFailed).await?;
        Ok(ToolResult::error(advice))
    }

    async fn record_result(&mut self, call: Call, result: ToolResult) -> Result<()> {
        self.record(Item::Result { call_id: call.id, name: call.name, result }).await
    }

    async fn record(&mut self, item: Item) -> Result<()> {
        // Kept here first: a call that ran must never be answered as not run because storing its result failed.
        self.context.push(item.clone());
        self.turn.host.emit(Event::Item(item)).await
    }
}

fn text_of(parts: &[Part]) -> String {
    parts.iter().filter_map(|part| if let Part::Text { text } = part { Some(text.as_str()) } else { None }).collect()
}
