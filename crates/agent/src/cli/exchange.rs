//! One reply of a CLI: what every adapter does the same way, whatever its protocol.

use std::time::Duration;

use serde_json::{Value, json};
use tabhand_protocol::Result;
use tokio::time::timeout;

use super::Cli;
use super::peer::{GRACE, Peer};
use crate::agent::Halt;
use crate::{Event, Image, Outcome, ToolResult, Turn, after_recap};

/// Names our tools in a CLI, as an MCP server or a namespace.
pub(super) const SERVER: &str = "tabhand";
/// A call may wait for an approval or a pause, so a CLI's own timeout is set to a week.
pub(super) const TOOL_TIMEOUT_MS: u64 = 7 * 24 * 3600 * 1000;

/// CLIs cut a longer result, or move it to a file that they have no tool to read. Tabhand has its own limits.
pub(super) const MAX_RESULT_CHARS: u32 = 500_000;

/// How to stop a CLI in mid-reply so that it saves its session.
pub(super) struct Interrupt {
    pub message: Value,
    pub is_confirmed: fn(&Value) -> bool,
}

pub(super) struct Exchange<'a> {
    pub cli: &'a Cli,
    pub turn: &'a Turn,
    pub peer: Peer,
    /// Set while the CLI is at work.
    pub interrupt: Option<Interrupt>,
    answer: String,
    is_streaming: bool,
    /// The CLI no longer has the conversation's earlier messages.
    has_forgotten: bool,
    steps: u32,
}

impl<'a> Exchange<'a> {
    pub async fn run(cli: &'a Cli, turn: &'a Turn, peer: Peer) -> Outcome {
        let mut exchange = Self {
            cli,
            turn,
            peer,
            interrupt: None,
            answer: String::new(),
            is_streaming: false,
            has_forgotten: false,
            steps: 0,
        };
        let ending = exchange.converse().await;
        let Self { mut peer, interrupt, answer, .. } = exchange;
        if let (Err(_), Some(Interrupt { message, is_confirmed })) = (&ending, interrupt) {
            peer.send(message);
            timeout(GRACE, peer.wait_for(is_confirmed)).await.ok();
        }
        match (peer.end(GRACE).await, ending) {
            (left, _) if !left.is_empty() => Outcome::StillRunning(left),
            (_, Err(Halt::Failed(error))) => Outcome::Failed(cli.explain(error)),
            (_, ending) => Outcome::of(ending.map(|()| answer)),
        }
    }

    async fn converse(&mut self) -> Result<(), Halt> {
        if let Some(process) = self.peer.process() {
            self.emit(Event::ProcessStarted(process)).await?;
        }
        self.cli.kind.adapter().converse(self).await?;
        if let Some(answer) = self.turn.host.concluded_answer() {
            self.emit(Event::Text(answer.clone())).await?;
            self.answer = answer;
        }
        Ok(())
    }

    pub async fn next(&mut self) -> Result<Value, Halt> {
        Ok(self.turn.unless_stopped(self.peer.next()).await??)
    }

    pub async fn request(&mut self, method: &str, params: Value) -> Result<Value, Halt> {
        Ok(self.turn.unless_stopped(self.peer.request(method, params)).await??)
    }

    /// The user's message. A CLI would run one that starts with a slash as a command of its own.
    pub fn text(&self) -> String {
        let text = &self.turn.text;
        if self.has_forgotten
            && let Some(recap) = &self.turn.recap
        {
            after_recap(recap, text)
        } else if text.trim_start().starts_with('/') || text.trim().is_empty() {
            format!("Message: {text}")
        } else {
            text.clone()
        }
    }

    /// The CLI cannot resume its session, so the message will come with a recap.
    pub async fn start_afresh(&mut self) -> Result<()> {
        self.has_forgotten = true;
        let name = self.cli.kind.name();
        let notice =
            format!("{name} has no record of the earlier messages, so it is told only each request and its result.");
        self.emit(Event::Notice(notice)).await
    }

    pub fn emit(&self, event: Event) -> impl Future<Output = Result<()>> + use<'a> {
        self.turn.host.emit(event)
    }

    /// Whether the last call gave the answer, so that a CLI which can end its turn on a result should.
    pub fn has_concluded(&self) -> bool {
        self.turn.host.concluded_answer().is_some()
    }

    pub async fn say(&mut self, text: &str) -> Result<()> {
        // A CLI that must ask its model once more gets a "Done.", which is not the answer.
        if self.has_concluded() {
            return Ok(());
        }
        self.answer.push_str(text);
        self.is_streaming |= !text.is_empty();
        if text.is_empty() { Ok(()) } else { self.emit(Event::Text(text.into())).await }
    }

    pub async fn think(&mut self, text: &str) -> Result<()> {
        if text.is_empty() { Ok(()) } else { self.emit(Event::Thinking).await }
    }

    pub async fn retry(&mut self, attempt: u64, wait_ms: u64, cause: &str) -> Result<()> {
        self.answer.clear();
        self.emit(Event::Retry {
            attempt: attempt as u32,
            wait: Duration::from_millis(wait_ms),
            cause: self.cli.mask(cause),
        })
        .await
    }

    /// For a CLI that states a whole message at its end, which it may not have streamed.
    pub async fn settle_answer(&mut self, whole: &str) -> Result<()> {
        if !self.is_streaming {
            self.say(whole).await?;
        }
        self.is_streaming = false;
        self.answer = whole.into();
        Ok(())
    }

    pub fn begin_step(&mut self) -> Result<()> {
        self.answer.clear();
        self.steps += 1;
        if self.steps > self.turn.options.step_budget() { Err(self.turn.options.out_of_steps()) } else { Ok(()) }
    }

    pub async fn call_tool(&mut self, name: &str, arguments: &Value) -> Result<ToolResult, Halt> {
        self.begin_step()?;
        self.run_tool(name, arguments).await
    }

    /// For a step that has been counted already.
    pub async fn run_tool(&mut self, name: &str, arguments: &Value) -> Result<ToolResult, Halt> {
        self.turn.unless_stopped(self.turn.host.pause_point()).await?;
        Ok(self.turn.host.call_tool(name, if arguments.is_null() { json!({}) } else { arguments.clone() }).await)
    }

    /// The CLI has ended its turn, with `error` if that went wrong.
    pub fn finish(&mut self, error: Option<&str>) -> Result<(), Halt> {
        self.interrupt = None;
        error.map_or(Ok(()), |error| Err(self.peer.failure(format_args!("failed: {error}")).into()))
    }
}

/// An image as MCP, ACP and Pi all write it.
pub(super) fn image_block(image: &Image) -> Value {
    json!({"type": "image", "data": image.base64, "mimeType": image.media_type})
}

/// Text and images as MCP content.
pub(super) fn content(text: &str, images: &[Image]) -> Value {
    [json!({"type": "text", "text": text})].into_iter().chain(images.iter().map(image_block)).collect()
}
