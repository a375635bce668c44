//! Claude Code, through `stream-json`. Our tools are an MCP server of type `sdk`, which it reaches over the same pipe.

use std::path::{Path, PathBuf};

use async_trait::async_trait;
use serde_json::{Value, json};
use tabhand_protocol::Result;
use tokio::process::Command;

use super::exchange::{Exchange, Interrupt, MAX_RESULT_CHARS, SERVER, TOOL_TIMEOUT_MS, content};
use super::peer::Peer;
use super::{Adapter, Cli, CliStatus, config, files};
use crate::agent::Halt;
use crate::json::Lenient;
use crate::provider::Model;
use crate::{CliSession, Event, Image, Turn, Usage};

/// The restrictions are not remembered on resume, so every start passes them.
const ARGUMENTS: &str = "-p --verbose --input-format stream-json --output-format stream-json --include-partial-messages \
    --permission-prompt-tool stdio --permission-mode manual --setting-sources user --strict-mcp-config \
    --disable-slash-commands --no-chrome --system-prompt-snapshot=off --tools=";
const VARIABLES: &[(&str, &str)] = &[
    // It would read any file that a message, or a page quoted in it, names after an @.
    ("CLAUDE_CODE_DISABLE_ATTACHMENTS", "1"),
    ("CLAUDE_CODE_DISABLE_AUTO_MEMORY", "1"),
    ("CLAUDE_CODE_DISABLE_CLAUDE_MDS", "1"),
    // It would move a call that waits for approval to the background, and go on without its result.
    ("CLAUDE_CODE_DISABLE_BACKGROUND_TASKS", "1"),
    ("ENABLE_TOOL_SEARCH", "false"),
    // A longer result would go to a file, which it has no tool to read.
    ("MAX_MCP_OUTPUT_TOKENS", "200000"),
];
const TOOL_TIMEOUTS: [&str; 3] =
    ["MCP_TOOL_TIMEOUT", "CLAUDE_CODE_MCP_TOOL_IDLE_TIMEOUT", "CLAUDE_CODE_SDK_MCP_TOOL_IDLE_TIMEOUT"];

pub(super) struct Claude;

#[async_trait]
impl Adapter for Claude {
    async fn command(&self, cli: &Cli, turn: &Turn) -> Result<Command> {
        let mut command = restricted(cli, &turn.folder)?;
        let servers = json!({"mcpServers": {SERVER: {"type": "sdk", "name": SERVER}}});
        command.arg("--mcp-config").arg(files::hand_over(&turn.folder, "claude-mcp.json", &servers.to_string())?);
        command.arg("--system-prompt-file").arg(files::hand_over(&turn.folder, "instructions.md", &turn.instructions)?);
        command.arg(format!("--allowedTools=mcp__{SERVER}__*"));
        // A resumed session keeps the model of its last reply, so the default must be named to get it back.
        let default = turn.session.as_ref().map(|_| default_model(cli));
        command.args(turn.options.model.clone().or(default).map(|model| format!("--model={model}")));
        command.args(turn.options.effort.as_ref().map(|effort| format!("--effort={effort}")));
        let session = turn.session.clone().unwrap_or_else(|| new_session(turn));
        let is_resumed = transcript(cli, &session.id).is_some();
        command.arg(if is_resumed { "--resume" } else { "--session-id" }).arg(&session.id);
        if turn.session.is_none() {
            turn.host.emit(Event::Session(session)).await?;
        }
        Ok(command)
    }

    async fn converse(&self, exchange: &mut Exchange<'_>) -> Result<(), Halt> {
        // It writes no transcript before it has been sent a message.
        if exchange.turn.session.as_ref().is_some_and(|session| transcript(exchange.cli, &session.id).is_none()) {
            exchange.start_afresh().await?;
        }
        exchange.peer.send(control("start", json!({"subtype": "initialize", "sdkMcpServers": [SERVER]})));
        let mut usage = Usage::default();
        loop {
            let message = exchange.next().await?;
            match (message["type"].text(), message["subtype"].text()) {
                ("control_response", _) if message["response"]["request_id"] == "start" => send_message(exchange),
                ("control_request", _) => serve(exchange, &message).await?,
                ("stream_event", _) => follow_stream(exchange, &message["event"], &mut usage).await?,
                // It answers a call of a tool that does not exist by itself.
                ("user", _) if message["message"]["content"].items().any(|result| result["is_error"] == true) => {
                    exchange.emit(Event::CallFailed).await?
                }
                ("system", "compact_boundary") => exchange.emit(Event::Compacted).await?,
                // It would try a refused key ten times, for minutes.
                ("system", "api_retry") if message["error_status"] == 401 && message["attempt"].count() > 1 => {
                    return Err(exchange.peer.failure("failed: its login was refused (401)").into());
                }
                ("system", "api_retry") => {
                    let wait = message["retry_delay_ms"].as_f64().unwrap_or_default() as u64;
                    exchange.retry(message["attempt"].count(), wait, message["error"].text()).await?;
                }
                ("result", "success") if message["is_error"] != true => {
                    exchange.settle_answer(message["result"].text()).await?;
                    return exchange.finish(None);
                }
                ("result", subtype) => {
                    return exchange
                        .finish(message["result"].as_str().or(message["errors"][0].as_str()).or(Some(subtype)));
                }
                _ => {}
            }
        }
    }

    async fn inspect(&self, cli: &Cli, folder: &Path, status: &mut CliStatus) -> Result<()> {
        let mut command = restricted(cli, folder)?;
        command.arg("--no-session-persistence");
        let ask = async |peer: &mut Peer| {
            peer.send(control("start", json!({"subtype": "initialize"})));
            peer.wait_for(|message| message["type"] == "control_response").await
        };
        let answer = cli.briefly(command, ask).await?["response"]["response"].take();
        status.models.extend(answer["models"].items().map(|model| Model {
            id: model["value"].text().into(),
            name: model["displayName"].as_str().map(Into::into),
            is_default: model["value"] == "default",
            takes_images: Some(true),
            efforts: model["supportedEffortLevels"].items().map(|effort| effort.text().into()).collect(),
        }));
        // It exits with 1 when it is logged out.
        let login = cli.print(folder, &["auth", "status"]).await;
        status.logged_in = Some(
            login.is_ok_and(|text| serde_json::from_str::<Value>(&text).is_ok_and(|login| login["loggedIn"] == true)),
        );
        Ok(())
    }

    async fn forget(&self, cli: &Cli, session: &CliSession) -> Result<Vec<String>> {
        let home = cli.kind.config_folder(&cli.env)?;
        let kept = ["session-env", "file-history", "debug", "tasks"].map(|name| home.join(name));
        let mut remains = Vec::new();
        for folder in files::entries(&home.join("projects")).chain(kept) {
            let own = ["", ".jsonl", ".txt"].map(|ending| folder.join(session.id.clone() + ending));
            if own.iter().any(|path| path.exists()) {
                remains.extend(own.into_iter().chain(tool_logs(cli, &folder)).filter_map(|path| files::remove(&path)));
                // Only when that left it empty.
                std::fs::remove_dir(folder).ok();
            }
        }
        Ok(remains)
    }
}

/// Where it logs the calls and errors of our tools. A project is named after the conversation's own folder.
fn tool_logs(cli: &Cli, project: &Path) -> Option<PathBuf> {
    let variable = |name| cli.env.get(name).map(PathBuf::from);
    let home = cli.env.home()?;
    let cache = match std::env::consts::OS {
        "windows" => variable("LOCALAPPDATA")?.join("claude-cli-nodejs").join("Cache"),
        "macos" => home.join("Library/Caches/claude-cli-nodejs"),
        _ => variable("XDG_CACHE_HOME").unwrap_or_else(|| home.join(".cache")).join("claude-cli-nodejs"),
    };
    Some(cache.join(project.file_name()?).join(format!("mcp-logs-{SERVER}")))
}

fn default_model(cli: &Cli) -> String {
    let chosen = cli.env.get("ANTHROPIC_MODEL").map(str::to_owned);
    chosen.or_else(|| config::current(&cli.kind, &cli.env, "model")).unwrap_or_else(|| "default".into())
}

fn restricted(cli: &Cli, folder: &Path) -> Result<Command> {
    let mut command = cli.command(folder, &ARGUMENTS.split(' ').collect::<Vec<_>>());
    command.arg("--settings").arg(files::hand_over(folder, "claude-settings.json", r#"{"disableAllHooks": true}"#)?);
    command.envs(VARIABLES.iter().copied()).env_remove("CLAUDECODE");
    command.envs(TOOL_TIMEOUTS.map(|name| (name, TOOL_TIMEOUT_MS.to_string())));
    // It saves a message's images there, and they should go when the conversation's folder does.
    command.env("CLAUDE_CODE_TMPDIR", folder);
    Ok(command)
}

/// We choose the id, so that it is stored before Claude Code writes anything under it.
fn new_session(turn: &Turn) -> CliSession {
    let hex = format!("{:032x}", rand::random::<u128>());
    CliSession::new(&format!("{}-{}-4{}-a{}-{}", &hex[..8], &hex[8..12], &hex[13..16], &hex[17..20], &hex[20..]), turn)
}

fn transcript(cli: &Cli, id: &str) -> Option<PathBuf> {
    let projects = cli.kind.config_folder(&cli.env).ok()?.join("projects");
    files::entries(&projects).map(|project| project.join(format!("{id}.jsonl"))).find(|file| file.exists())
}

fn control(id: &str, request: Value) -> Value {
    json!({"type": "control_request", "request_id": id, "request": request})
}

fn send_message(exchange: &mut Exchange) {
    let images = exchange.turn.images.iter().map(Image::anthropic_block);
    let content: Value = images.chain([json!({"type": "text", "text": exchange.text()})]).collect();
    exchange.peer.send(json!({"type": "user", "message": {"role": "user", "content": content}}));
    let message = control("stop", json!({"subtype": "interrupt"}));
    exchange.interrupt = Some(Interrupt { message, is_confirmed: |message| message["type"] == "result" });
}

/// These are the events of Anthropic's own wire.
async fn follow_stream(exchange: &mut Exchange<'_>, event: &Value, usage: &mut Usage) -> Result<()> {
    match event["type"].text() {
        "message_start" => {
            *usage = Usage::from_anthropic(&event["message"]["usage"]);
            exchange.emit(Event::ModelTurn).await?;
        }
        "message_delta" => {
            let last = Usage::from_anthropic(&event["usage"]);
            exchange
                .emit(Event::Usage(if last.input > usage.input {
                    last
                } else {
                    Usage { output: last.output, ..*usage }
                }))
                .await?;
        }
        "content_block_delta" => {
            exchange.think(event["delta"]["thinking"].text()).await?;
            exchange.say(event["delta"]["text"].text()).await?;
        }
        _ => {}
    }
    Ok(())
}

async fn serve(exchange: &mut Exchange<'_>, message: &Value) -> Result<(), Halt> {
    let request = &message["request"];
    let mut response = match request["subtype"].text() {
        "mcp_message" => {
            json!({"subtype": "success", "response": {"mcp_response": serve_mcp(exchange, &request["message"]).await?}})
        }
        // A rule in the user's settings can make it ask even about our tools, but only the gate should ask.
        "can_use_tool" if request["tool_name"].text().starts_with(&format!("mcp__{SERVER}__")) => {
            json!({"subtype": "success", "response": {"behavior": "allow", "updatedInput": request["input"]}})
        }
        "can_use_tool" => {
            json!({"subtype": "success", "response": {"behavior": "deny", "message": "Only the browser tools are allowed."}})
        }
        _ => json!({"subtype": "error", "error": "Tabhand does not offer this."}),
    };
    response["request_id"] = message["request_id"].clone();
    exchange.peer.send(json!({"type": "control_response", "response": response}));
    Ok(())
}

async fn serve_mcp(exchange: &mut Exchange<'_>, request: &Value) -> Result<Value, Halt> {
    let params = &request["params"];
    let result = match request["method"].text() {
        "initialize" => {
            let server = json!({"name": SERVER, "version": env!("CARGO_PKG_VERSION")});
            json!({"protocolVersion": params["protocolVersion"], "capabilities": {"tools": {}}, "serverInfo": server})
        }
        "tools/list" => {
            let meta = json!({"anthropic/maxResultSizeChars": MAX_RESULT_CHARS});
            let tools = exchange.turn.tools.iter().map(|tool| {
                json!({"name": tool.name, "description": tool.description, "inputSchema": tool.schema, "_meta": meta})
            });
            json!({"tools": tools.collect::<Value>()})
        }
        "tools/call" => {
            let result = exchange.call_tool(params["name"].text(), &params["arguments"]).await?;
            let meta = json!({"claude/endTurn": exchange.has_concluded()});
            json!({"content": content(&result.text, &result.images), "isError": result.is_error, "_meta": meta})
        }
        method if method == "ping" || method.starts_with("notifications/") => json!({}),
        _ => {
            return Ok(
                json!({"jsonrpc": "2.0", "id": request["id"], "error": {"code": -32601, "message": "Method not found"}}),
            );
        }
    };
    Ok(json!({"jsonrpc": "2.0", "id": request.get("id").unwrap_or(&json!(0)), "result": result}))
}
