//! Plays the daemon's part: it keeps an agent's events, hands them back, and runs three small tools.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use parking_lot::Mutex;
use serde_json::{Value, json};
use tabhand_agent::provider::{Endpoint, Provider};
use tabhand_agent::*;
use tabhand_protocol::{Error, Result, boundary};
use tabhand_testkit::model::{Model, Reply, Request, png};
use tokio_util::sync::CancellationToken;

pub const KEY: &str = "made-up-key-123";
/// One provider for each wire.
pub const ON_EACH_WIRE: [&str; 5] = ["openai-compatible", "anthropic", "openai", "gemini", "ollama"];

pub fn pixel() -> Image {
    let png = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
    Image { media_type: "image/png".into(), base64: png.into() }
}

pub fn broken_image() -> Image {
    Image { base64: "AAAA".into(), ..pixel() }
}

pub fn click(target: &str) -> Reply {
    Reply::call("click", json!({"target": target}))
}

/// The messages of a request, without the cache markers that move.
pub fn history(request: &Request) -> Vec<Value> {
    let list = ["messages", "input", "contents"].iter().find_map(|name| request.body.get(name)).unwrap();
    let unmarked = list.to_string().replace(r#","cache_control":{"type":"ephemeral"}"#, "");
    serde_json::from_str(&unmarked).unwrap()
}

/// More than any CLI passes on by default.
pub fn large() -> String {
    (0..6000).map(|row| format!("row {row} of the table\n")).collect::<String>() + "the end"
}

pub fn endpoint(provider: &str, model: &Model) -> Endpoint {
    Endpoint::new(Provider::named(provider).unwrap(), Some(model.url()), Some(KEY), &Environment::default()).unwrap()
}

pub fn builtin(provider: &str) -> (Model, Builtin, Arc<Conversation>) {
    let model = Model::start();
    let agent = Builtin::new(endpoint(provider, &model));
    (model, agent, Arc::default())
}

pub fn completed(answer: &str) -> Outcome {
    Outcome::Completed { answer: answer.into() }
}

#[track_caller]
pub fn failure(outcome: Outcome) -> Error {
    let Outcome::Failed(error) = outcome else { panic!("{outcome:?} is no failure") };
    error
}

#[derive(Default)]
pub struct Conversation {
    pub events: Mutex<Vec<Event>>,
    pub calls: Mutex<Vec<(String, Value)>>,
    /// The waits before retries, none of which takes any time.
    pub waits: Mutex<Vec<Duration>>,
    /// Locked while the task is paused.
    pub pause: tokio::sync::Mutex<()>,
    pub noted: tokio::sync::Notify,
}

impl Conversation {
    pub fn turn(self: &Arc<Self>, text: &str) -> Turn {
        let tool = |name: &str, properties: Value| ToolDefinition {
            name: name.into(),
            description: format!("The {name} tool"),
            schema: json!({"type": "object", "properties": properties}),
        };
        let stored = |item: &Item| serde_json::from_str(&serde_json::to_string(item).unwrap()).unwrap();
        Turn {
            host: self.clone(),
            conversation: "the-conversation".into(),
            cancel: CancellationToken::new(),
            instructions: "You work in a browser.".into(),
            text: text.into(),
            images: Vec::new(),
            tools: vec![
                tool("click", json!({"target": {"type": "string"}})),
                tool("screenshot", json!({})),
                tool("snapshot", json!({})),
            ],
            mcp: None,
            options: Options::default(),
            history: self.pick(|event| if let Event::Item(item) = event { Some(stored(item)) } else { None }),
            session: self
                .pick(|event| if let Event::Session(session) = event { Some(session.clone()) } else { None })
                .pop(),
            recap: Some("Request: Find a quokka".into()),
            folder: std::env::temp_dir(),
        }
    }

    pub fn turn_on(self: &Arc<Self>, model: &str, text: &str) -> Turn {
        Turn { options: Options { model: Some(model.into()), ..Options::default() }, ..self.turn(text) }
    }

    /// Stops the reply at the first such event.
    pub async fn stop_at(&self, agent: &Builtin, turn: Turn, is_awaited: impl Fn(&Event) -> bool) -> Outcome {
        let cancel = turn.cancel.clone();
        let reply = agent.reply(turn);
        tokio::pin!(reply);
        tokio::select! {
            outcome = &mut reply => return outcome,
            () = self.wait_for(is_awaited) => cancel.cancel(),
        }
        reply.await
    }

    pub fn said(&self) -> String {
        self.pick(|event| if let Event::Text(text) = event { Some(text.clone()) } else { None }).concat()
    }

    pub fn pick<T>(&self, pick: impl Fn(&Event) -> Option<T>) -> Vec<T> {
        self.events.lock().iter().filter_map(pick).collect()
    }

    pub fn count(&self, is_counted: impl Fn(&Event) -> bool) -> usize {
        self.events.lock().iter().filter(|event| is_counted(event)).count()
    }

    pub async fn wait_for(&self, is_awaited: impl Fn(&Event) -> bool) {
        while self.count(&is_awaited) == 0 {
            self.noted.notified().await;
        }
    }
}

#[async_trait]
impl Host for Conversation {
    async fn emit(&self, event: Event) -> Result<()> {
        self.events.lock().push(event);
        self.noted.notify_one();
        Ok(())
    }

    async fn call_tool(&self, name: &str, arguments: Value) -> ToolResult {
        self.calls.lock().push((name.into(), arguments.clone()));
        match (name, arguments["target"].as_str()) {
            ("click", Some("large")) => ToolResult::text(large()),
            ("click", Some(target)) => ToolResult::text(format!("clicked {target}")),
            ("click", None) => ToolResult::error("missing field `target`"),
            ("screenshot", target) => {
                let image = match target {
                    Some("tall") => Image { base64: png(1, 7900).into(), ..pixel() },
                    Some("broken") => broken_image(),
                    _ => pixel(),
                };
                ToolResult { images: vec![image], ..ToolResult::text("a screenshot") }
            }
            ("snapshot", Some("large")) => ToolResult::text(boundary::wrap(1, &large())),
            _ => ToolResult::text(format!("page {} {}", self.calls.lock().len(), "words ".repeat(200))),
        }
    }

    async fn approve(&self, request: Approval) -> bool {
        self.calls.lock().push(("approval".into(), json!(request.detail)));
        false
    }

    async fn pause_point(&self) {
        drop(self.pause.lock().await);
    }

    async fn wait_to_retry(&self, wait: Duration) {
        self.waits.lock().push(wait);
    }
}
