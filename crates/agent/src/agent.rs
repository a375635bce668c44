//! What every agent is given, what it reports, and how its reply ends.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use serde::{Deserialize, Serialize};
use serde_json::Value;
pub use tabhand_protocol::chat::AgentOptions as Options;
use tabhand_protocol::{Error, Result};
use tokio_util::sync::CancellationToken;

use crate::{Environment, Image, Item, ProcessId};

#[async_trait]
pub trait Agent: Send + Sync {
    /// Answers one message. Stop it with [`Turn::cancel`] and keep awaiting: it returns once its processes have exited.
    async fn reply(&self, turn: Turn) -> Outcome;

    /// Whether `model` can be sent images. `None` is the agent's default model.
    async fn takes_images(&self, model: Option<&str>) -> bool;

    /// Deletes the agent's own record of a conversation, and describes whatever remains.
    async fn forget(&self, session: &CliSession) -> Vec<String>;
}

/// The conversation, as its agent sees it.
#[async_trait]
pub trait Host: Send + Sync {
    /// The agent goes on only after this returns, so an event can be stored first. An error fails the reply.
    async fn emit(&self, event: Event) -> Result<()>;

    /// Runs a tool. Calls come one at a time. The future is never dropped, so it must watch [`Turn::cancel`] itself.
    async fn call_tool(&self, name: &str, arguments: Value) -> ToolResult;

    /// Asks whether a CLI may use a tool of its own. Dropped when the reply is stopped.
    async fn approve(&self, request: Approval) -> bool;

    /// The answer that the last call gave, if its checks support it. The model need not be asked again then.
    fn concluded_answer(&self) -> Option<String> {
        None
    }

    /// Awaited before each request of the built-in loop and each [`Host::call_tool`]. It holds the agent while
    /// the task is paused, and is dropped when the reply is stopped.
    async fn pause_point(&self);

    /// Passes the time before a failed model request is sent again. Dropped when the reply is stopped.
    async fn wait_to_retry(&self, wait: Duration) {
        tokio::time::sleep(wait).await;
    }
}

/// Everything that one reply needs.
pub struct Turn {
    pub host: Arc<dyn Host>,
    /// The conversation's id, by which a provider finds its cached prefix.
    pub conversation: String,
    pub cancel: CancellationToken,
    /// The system prompt. It holds no page text, and stays the same between replies so that caches hit.
    pub instructions: String,
    pub text: String,
    pub images: Vec<Image>,
    pub tools: Vec<ToolDefinition>,
    /// Serves the same tools to an agent whose kind [needs MCP](crate::cli::CliKind::needs_mcp).
    pub mcp: Option<McpLaunch>,
    pub options: Options,
    /// Every [`Event::Item`] of the earlier replies, in order.
    pub history: Vec<Item>,
    /// The last [`Event::Session`] of the earlier replies.
    pub session: Option<CliSession>,
    /// The requests that `session` should hold, for a CLI that has lost it. It may quote pages.
    pub recap: Option<String>,
    /// An existing private folder, the same for every reply of the conversation. A CLI runs in it.
    pub folder: PathBuf,
}

/// A recap may quote pages, so it is fenced as they are.
pub fn after_recap(recap: &str, text: &str) -> String {
    format!("Earlier in this conversation:\n{}\n\n{text}", tabhand_protocol::boundary::wrap(rand::random(), recap))
}

#[derive(Debug, Clone, PartialEq)]
pub struct ToolDefinition {
    pub name: String,
    pub description: String,
    /// The JSON Schema of its arguments.
    pub schema: Value,
}

/// What a model is shown of a call. Page text in it is already inside its boundary.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct ToolResult {
    pub text: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub images: Vec<Image>,
    #[serde(default)]
    pub is_error: bool,
}

impl ToolResult {
    pub fn text(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    pub fn error(text: impl Into<String>) -> Self {
        Self { is_error: true, ..Self::text(text) }
    }
}

/// How to start an MCP server on stdio. Secrets go in `env`, which never reaches an argument list.
#[derive(Debug, Clone)]
pub struct McpLaunch {
    pub command: PathBuf,
    pub args: Vec<String>,
    pub env: Environment,
}

/// A CLI wants to use a tool of its own. Tabhand's tools never ask this way.
#[derive(Debug, Clone, PartialEq)]
pub struct Approval {
    pub tool: String,
    pub detail: String,
}

/// Names a CLI's own record of a conversation.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct CliSession {
    pub id: String,
    /// The folder that the CLI ran in.
    pub folder: PathBuf,
    /// The file that the CLI said it writes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<PathBuf>,
    /// The tools that it started with, where the CLI fixes them for good.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tools: Vec<String>,
}

impl CliSession {
    pub(crate) fn new(id: &str, turn: &Turn) -> Self {
        Self { id: id.into(), folder: turn.folder.clone(), file: None, tools: Vec::new() }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub enum Event {
    /// More of what the agent says.
    Text(String),
    /// The model is reasoning, so its silence is no stall.
    Thinking,
    /// The model has been given every result so far. The calls that follow are written together, until the next.
    ModelTurn,
    /// A call of this turn failed, perhaps without ever reaching [`Host::call_tool`].
    CallFailed,
    /// The built-in loop added to its history, the user's message included. Hand it back in [`Turn::history`].
    Item(Item),
    /// Hand it back in [`Turn::session`], and to [`Agent::forget`].
    Session(CliSession),
    /// Sent before the process is given the message.
    ProcessStarted(ProcessId),
    /// The tokens of one model request. An ACP agent reports only once a reply.
    Usage(Usage),
    /// A model request failed and will be sent again. What it streamed is void.
    Retry { attempt: u32, wait: Duration, cause: String },
    /// Older steps were replaced by a summary in what the model is sent.
    Compacted,
    /// Something that the user should know, such as images being left out.
    Notice(String),
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Usage {
    /// All input tokens, cached ones included.
    pub input: u64,
    pub output: u64,
    pub cache_read: u64,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Outcome {
    /// The agent ended its turn. `answer` is what it said after its last tool call.
    Completed { answer: String },
    /// It used up its steps, and then said how far it had come.
    Unfinished { report: String, error: Error },
    /// It was cancelled, and none of its processes is left.
    Stopped,
    /// None of its processes is left. A spent step budget is `LimitExceeded`.
    Failed(Error),
    /// These processes could not be ended.
    StillRunning(Vec<ProcessId>),
}

/// Why a reply ends before its answer.
pub(crate) enum Halt {
    Stopped,
    Failed(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

impl Outcome {
    pub(crate) fn of(answer: Result<String, Halt>) -> Self {
        match answer {
            Ok(answer) => Self::Completed { answer: answer.trim().to_owned() },
            Err(Halt::Stopped) => Self::Stopped,
            Err(Halt::Failed(error)) => Self::Failed(error),
        }
    }
}

impl Turn {
    pub(crate) async fn unless_stopped<T>(&self, work: impl Future<Output = T>) -> Result<T, Halt> {
        tokio::select! {
            biased;
            () = self.cancel.cancelled() => Err(Halt::Stopped),
            done = work => Ok(done),
        }
    }
}
