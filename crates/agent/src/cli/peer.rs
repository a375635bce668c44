//! A running CLI that speaks one JSON object a line.

use std::time::Duration;

use futures::StreamExt;
use serde_json::{Value, json};
use tabhand_protocol::remedy::Listing;
use tabhand_protocol::{Error, ErrorCode, Result};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::process::{ChildStderr, ChildStdin, ChildStdout, Command};
use tokio::sync::{mpsc, watch};
use tokio::time::timeout;
use tokio_util::codec::{AnyDelimiterCodec, FramedRead};

use crate::ProcessId;
use crate::json::Lenient;
use crate::process::Tree;

/// CLIs echo images and whole turns back on one line.
const MAX_LINE_BYTES: usize = 128 * 1024 * 1024;
const STDERR_TAIL_BYTES: usize = 4096;
/// For anything that is not the model's own work. A first start on a slow machine takes tens of seconds.
pub(super) const ANSWER_TIMEOUT: Duration = Duration::from_secs(120);
/// How long a CLI gets to save its session and exit by itself.
pub(super) const GRACE: Duration = Duration::from_secs(5);

pub(super) struct Peer {
    name: String,
    tree: Tree,
    input: Option<mpsc::UnboundedSender<Value>>,
    output: FramedRead<ChildStdout, AnyDelimiterCodec>,
    stderr: watch::Receiver<Vec<u8>>,
    last_id: u64,
    /// Whether messages carry `"jsonrpc": "2.0"`.
    pub is_json_rpc: bool,
}

impl Peer {
    pub fn start(name: &str, command: Command) -> Result<Self> {
        let mut tree = Tree::spawn(command)
            .map_err(|error| Error::new(ErrorCode::NoAgent, format!("{name} could not be started: {error}")))?;
        let piped = "a tree's streams are piped";
        // Tasks of their own, so that neither side can block the other on a full pipe.
        let (input, messages) = mpsc::unbounded_channel();
        tokio::spawn(write(tree.child.stdin().take().expect(piped), messages));
        let (tail, stderr) = watch::channel(Vec::new());
        tokio::spawn(keep_tail(tree.child.stderr().take().expect(piped), tail));
        let lines = AnyDelimiterCodec::new_with_max_length(b"\n".into(), Vec::new(), MAX_LINE_BYTES);
        let output = FramedRead::new(tree.child.stdout().take().expect(piped), lines);
        Ok(Self { name: name.into(), tree, input: Some(input), output, stderr, last_id: 0, is_json_rpc: false })
    }

    pub fn process(&self) -> Option<ProcessId> {
        self.tree.id.clone()
    }

    pub fn failure(&self, what: impl std::fmt::Display) -> Error {
        Error::new(ErrorCode::AgentFailed, format!("{} {what}", self.name))
            .with_hint("Check that it works when you run it yourself.")
            .and_remedy(Listing::Agents)
    }

    /// A failed write shows up as the end of the output.
    pub fn send(&self, mut message: Value) {
        if self.is_json_rpc {
            message["jsonrpc"] = "2.0".into();
        }
        if let Some(input) = &self.input {
            input.send(message).ok();
        }
    }

    /// The next message. Lines that are not JSON objects are a wrapper script's chatter.
    pub async fn next(&mut self) -> Result<Value> {
        loop {
            // A child that inherited the pipe would keep it open after the CLI has died.
            let line = tokio::select! {
                biased;
                line = self.output.next() => line,
                _ = self.tree.child.wait() => timeout(Duration::from_secs(1), self.output.next()).await.unwrap_or_default(),
            };
            match line.map(|line| line.map(|line| serde_json::from_slice(&line))) {
                Some(Ok(Ok(message @ Value::Object(_)))) => return Ok(message),
                Some(Ok(_)) => {}
                Some(Err(error)) => return Err(self.failure(format_args!("could not be read: {error}"))),
                None => return Err(self.exit_error().await),
            }
        }
    }

    /// Skips to the message that `is_awaited` picks.
    pub async fn wait_for(&mut self, is_awaited: impl Fn(&Value) -> bool) -> Result<Value> {
        let waiting = async {
            loop {
                let message = self.next().await?;
                if is_awaited(&message) {
                    return Ok(message);
                }
                if message["method"].is_string() {
                    self.refuse(&message);
                }
            }
        };
        timeout(ANSWER_TIMEOUT, waiting).await.unwrap_or_else(|_| Err(self.silence()))
    }

    fn silence(&self) -> Error {
        self.failure(format_args!("did not answer within {} s", ANSWER_TIMEOUT.as_secs()))
    }

    pub fn new_id(&mut self) -> u64 {
        self.last_id += 1;
        self.last_id
    }

    /// Sends a JSON-RPC request, and returns its id.
    pub fn begin(&mut self, method: &str, params: Value) -> u64 {
        let id = self.new_id();
        self.send(json!({"id": id, "method": method, "params": params}));
        id
    }

    pub async fn request(&mut self, method: &str, params: Value) -> Result<Value> {
        let id = self.begin(method, params);
        let response = self.wait_for(|message| answers(message, id)).await?;
        self.result(response)
    }

    pub fn result(&self, mut response: Value) -> Result<Value> {
        let error = &response["error"];
        if error.is_null() {
            return Ok(response["result"].take());
        }
        let details = error["data"]["details"].as_str().map(|details| format!(" ({details})")).unwrap_or_default();
        Err(self.failure(format_args!("failed: {}{details}", error["message"].text())))
    }

    pub fn respond(&self, request: &Value, result: Value) {
        self.send(json!({"id": request["id"], "result": result}));
    }

    /// Answers a JSON-RPC request that we do not serve, so that the CLI does not wait for it. A notification needs nothing.
    pub fn refuse(&self, message: &Value) {
        if let Some(id) = message.get("id") {
            self.send(json!({"id": id, "error": {"code": -32601, "message": "Tabhand does not offer this."}}));
        }
    }

    /// For a command that prints and exits.
    pub async fn printed(&mut self) -> Result<String> {
        self.input = None;
        let mut text = String::new();
        let reading = async {
            while let Some(Ok(line)) = self.output.next().await {
                text += &(String::from_utf8_lossy(&line) + "\n");
                if text.len() > MAX_LINE_BYTES {
                    break;
                }
            }
        };
        timeout(ANSWER_TIMEOUT, reading).await.map_err(|_| self.silence())?;
        match self.tree.exit_within(GRACE).await {
            Some(status) if status.success() => Ok(text),
            _ => Err(self.exit_error().await),
        }
    }

    async fn exit_error(&mut self) -> Error {
        let status = self.tree.exit_within(GRACE).await.map(|status| format!(" ({status})")).unwrap_or_default();
        timeout(Duration::from_secs(1), self.stderr.wait_for(|_| false)).await.ok();
        let tail = String::from_utf8_lossy(&self.stderr.borrow()).into_owned();
        // The start of the tail may be half of a line, and so half of a key that masking would miss.
        let whole_lines = tail.lines().skip(usize::from(tail.len() >= STDERR_TAIL_BYTES));
        let lines: Vec<_> =
            whole_lines.map(str::trim).filter(|line| !line.is_empty() && !line.starts_with("at ")).collect();
        let said = lines[lines.len().saturating_sub(5)..].join(" ");
        self.failure(format_args!(
            "exited before it had finished{status}{}{said}",
            if said.is_empty() { "" } else { ": " }
        ))
    }

    /// Closes its input, which makes each CLI exit, then kills what is left. Returns those that would not end.
    pub async fn end(mut self, grace: Duration) -> Vec<ProcessId> {
        self.tree.note_descendants();
        self.input = None;
        let mut output = self.output.into_inner();
        tokio::spawn(async move { tokio::io::copy(&mut output, &mut tokio::io::sink()).await });
        self.tree.exit_within(grace).await;
        self.tree.end().await
    }
}

/// Whether `message` is the JSON-RPC response to request `id`.
pub(super) fn answers(message: &Value, id: u64) -> bool {
    message["id"] == id && message.get("method").is_none()
}

async fn write(mut stdin: ChildStdin, mut messages: mpsc::UnboundedReceiver<Value>) -> std::io::Result<()> {
    while let Some(message) = messages.recv().await {
        stdin.write_all(format!("{message}\n").as_bytes()).await?;
        stdin.flush().await?;
    }
    Ok(())
}

async fn keep_tail(mut stderr: ChildStderr, tail: watch::Sender<Vec<u8>>) {
    let mut chunk = [0; 4096];
    while let Ok(length @ 1..) = stderr.read(&mut chunk).await {
        tail.send_modify(|tail| {
            tail.extend_from_slice(&chunk[..length]);
            tail.drain(..tail.len().saturating_sub(STDERR_TAIL_BYTES));
        });
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_line_past_the_limit_is_a_failure() {
        let mut command = Command::new("head");
        command.args(["-c", &(MAX_LINE_BYTES + 1).to_string(), "/dev/zero"]);
        let mut peer = Peer::start("It", command).unwrap();
        assert!(peer.next().await.unwrap_err().message.contains("could not be read"));
        peer.end(Duration::ZERO).await;
    }
}
