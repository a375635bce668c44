//! The built-in agent: ask the model, run its calls, and repeat until it answers.

mod ask;
mod calls;
mod compaction;
mod context;

use async_trait::async_trait;
use tabhand_protocol::text::clip_line;
use tabhand_protocol::{Error, ErrorCode, Result};

use self::calls::{FailingCall, Steps};
use self::context::Context;
use crate::agent::Halt;
use crate::provider::Endpoint;
use crate::provider::wire::{Draft, Stop};
use crate::{Agent, CliSession, Event, Item, Outcome, Part, Turn};

const INTERRUPTED: &str =
    "The run was interrupted here, and whether this call took effect is unknown. Check before you repeat it.";
const NOT_RUN: &str = "Not run: the reply ended first.";
const LEFT_UNFINISHED: &str =
    "[The previous request was stopped or failed. Do not go on with it unless this message asks you to.]";
const EMPTY_REPLY: &str = "[Your reply was empty. Go on with the task, or answer the user.]";
const OUT_OF_STEPS: &str = "[You have used all the tool calls of this request, and it is not finished. Call no tool. Tell \
    the user what is done, what you found, and what is left.]";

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

    async fn answer(&self, mut turn: Turn) -> Result<Outcome, Halt> {
        let context = Context::new(std::mem::take(&mut turn.history));
        let model = turn.unless_stopped(self.model(turn.options.model.as_deref())).await??;
        let window = turn.unless_stopped(self.endpoint.window(&model)).await?;
        let mut run = Run {
            endpoint: &self.endpoint,
            origin: format!("{}/{model}", self.endpoint.provider().id),
            full_window: window,
            window,
            model,
            context,
            takes_images: None,
            has_answered: false,
            steps: 0,
            failing_call: FailingCall::default(),
            turn,
        };
        run.until_answer().await
    }
}

#[async_trait]
impl Agent for Builtin {
    async fn reply(&self, turn: Turn) -> Outcome {
        self.answer(turn).await.unwrap_or_else(|halt| Outcome::of(Err(halt)))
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
    /// As the server is told it. Ollama loads the model again if that changes.
    full_window: u64,
    /// An overflow lowers it.
    window: u64,
    /// Found out when the first image turns up.
    takes_images: Option<bool>,
    has_answered: bool,
    steps: u32,
    failing_call: FailingCall,
}

impl Run<'_> {
    async fn until_answer(&mut self) -> Result<Outcome, Halt> {
        self.answer_open_calls(INTERRUPTED).await?;
        let text = match self.context.awaits_answer() {
            true => format!("{LEFT_UNFINISHED}\n\n{}", self.turn.text),
            false => self.turn.text.clone(),
        };
        self.record(Item::User { text, images: self.turn.images.clone() }).await?;
        loop {
            let Draft { parts, usage, stop, .. } = self.next_reply_with_content().await?;
            let text = text_of(&parts);
            self.record(Item::Assistant { origin: self.origin.clone(), parts }).await?;
            self.context.measure(usage);
            let calls = self.context.unanswered();
            let is_cut = stop == Some(Stop::Length);
            if calls.is_empty() && is_cut {
                let error =
                    Error::new(ErrorCode::LimitExceeded, "the model reached its output limit before it finished");
                return Err(error.with_hint("Ask it to go on, or ask for less at once.").into());
            }
            if calls.is_empty() {
                return Ok(Outcome::of(Ok(text)));
            }
            let steps = self.run_calls(calls, is_cut).await;
            self.answer_open_calls(NOT_RUN).await?;
            if steps? == Steps::Spent {
                return self.report_unfinished().await;
            }
            if let Some(answer) = self.turn.host.concluded_answer() {
                self.turn.host.emit(Event::Text(answer.clone())).await?;
                let parts = vec![Part::Text { text: answer.clone() }];
                self.record(Item::Assistant { origin: self.origin.clone(), parts }).await?;
                return Ok(Outcome::of(Ok(answer)));
            }
        }
    }

    /// The same request would get the same empty reply, so the model is told of it, once.
    async fn next_reply_with_content(&mut self) -> Result<Draft, Halt> {
        let mut was_told = false;
        loop {
            let draft = self.next_reply().await?;
            if let Some(Stop::Blocked(reason)) = &draft.stop {
                let message = format!("the model or its provider declined to answer ({})", clip_line(reason, 400));
                return Err(Error::new(ErrorCode::ModelFailed, message)
                    .with_hint("Reword the task, or pick another model.")
                    .into());
            }
            let has_calls = draft.parts.iter().any(|part| matches!(part, Part::Call(_)));
            if has_calls || !text_of(&draft.parts).trim().is_empty() || draft.stop == Some(Stop::Length) {
                return Ok(draft);
            }
            if was_told {
                return Err(Error::new(ErrorCode::ModelFailed, "the model sent an empty reply twice").into());
            }
            was_told = true;
            self.record(Item::Note { text: EMPTY_REPLY.into() }).await?;
        }
    }

    /// Asks once how far the task has come. The tools stay on offer, since the cache rests on them, but no call runs.
    async fn report_unfinished(&mut self) -> Result<Outcome, Halt> {
        self.record(Item::Note { text: OUT_OF_STEPS.into() }).await?;
        let report = match self.next_reply().await {
            Ok(draft) => text_of(&draft.parts).trim().to_owned(),
            Err(Halt::Stopped) => return Err(Halt::Stopped),
            Err(Halt::Failed(_)) => String::new(),
        };
        let error = self.turn.options.out_of_steps();
        if report.is_empty() {
            return Err(error.into());
        }
        let parts = vec![Part::Text { text: report.clone() }];
        self.record(Item::Assistant { origin: self.origin.clone(), parts }).await?;
        Ok(Outcome::Unfinished { report, error })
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
