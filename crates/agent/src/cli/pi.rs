//! Pi, in its RPC mode. A small extension registers our tools, and relays their calls over the same pipe.

use std::path::{Path, PathBuf};

use async_trait::async_trait;
use serde_json::{Value, json};
use tabhand_protocol::Result;
use tokio::process::Command;

use super::exchange::{Exchange, Interrupt, SERVER, content, image_block};
use super::peer::Peer;
use super::{Adapter, Cli, CliStatus, config, files};
use crate::agent::Halt;
use crate::json::Lenient;
use crate::provider::Model;
use crate::{CliSession, Event, Turn, Usage};

const ARGUMENTS: &[&str] = &[
    "--mode",
    "rpc",
    "--no-builtin-tools",
    "--no-extensions",
    "--no-skills",
    "--no-prompt-templates",
    "--no-context-files",
    // With none named, it appends the user's APPEND_SYSTEM.md.
    "--append-system-prompt",
    "",
];

pub(super) struct Pi;

#[async_trait]
impl Adapter for Pi {
    async fn command(&self, cli: &Cli, turn: &Turn) -> Result<Command> {
        let tools = turn
            .tools
            .iter()
            .map(|tool| json!({"name": tool.name, "description": tool.description, "parameters": tool.schema}));
        files::hand_over(&turn.folder, "pi-tools.json", &tools.collect::<Value>().to_string())?;
        let mut command = cli.command(&turn.folder, ARGUMENTS);
        command.arg("--extension").arg(files::hand_over(
            &turn.folder,
            "pi-extension.mjs",
            include_str!("pi-extension.mjs"),
        )?);
        command.arg("--system-prompt").arg(files::hand_over(&turn.folder, "instructions.md", &turn.instructions)?);
        // A resumed session keeps the options of its last reply, so Pi's defaults must be named to get them back.
        let default = |key| turn.session.as_ref().and_then(|_| config::current(&cli.kind, &cli.env, key));
        let default_model = || Some(format!("{}/{}", default("defaultProvider")?, default("defaultModel")?));
        let model = turn.options.model.clone().or_else(default_model);
        let effort = turn.options.effort.clone().or_else(|| default("defaultThinkingLevel"));
        command.args(model.iter().flat_map(|model| ["--model", model]));
        command.args(effort.iter().flat_map(|effort| ["--thinking", effort]));
        if let Some(file) = turn.session.as_ref().and_then(|session| session.file.as_ref()).filter(|file| file.exists())
        {
            command.arg("--session").arg(file);
        }
        Ok(command)
    }

    async fn converse(&self, exchange: &mut Exchange<'_>) -> Result<(), Halt> {
        let turn = exchange.turn;
        let state = turn.unless_stopped(ask(&mut exchange.peer, "get_state")).await??;
        let session = CliSession {
            file: state["sessionFile"].as_str().map(PathBuf::from),
            ..CliSession::new(state["sessionId"].text(), turn)
        };
        if turn.session.as_ref().is_some_and(|earlier| earlier.id != session.id) {
            exchange.start_afresh().await?;
        }
        exchange.emit(Event::Session(session)).await?;
        let images: Value = turn.images.iter().map(image_block).collect();
        exchange.peer.send(json!({"type": "prompt", "message": exchange.text(), "images": images}));
        exchange.interrupt = Some(Interrupt {
            message: json!({"type": "abort"}),
            is_confirmed: |message| message["command"] == "abort",
        });
        let mut error = None;
        loop {
            let message = exchange.next().await?;
            let delta = &message["assistantMessageEvent"];
            let ended = &message["message"];
            match message["type"].text() {
                "response" if message["success"] == false => return exchange.finish(Some(message["error"].text())),
                "message_update" if delta["type"] == "text_delta" => exchange.say(delta["delta"].text()).await?,
                "message_update" if delta["type"] == "thinking_delta" => exchange.think(delta["delta"].text()).await?,
                "message_end" if ended["role"] == "assistant" => {
                    error = match ended["stopReason"].text() {
                        "length" => Some("the model reached its output limit".to_owned()),
                        reason @ ("error" | "aborted") => Some(ended["errorMessage"].as_str().unwrap_or(reason).into()),
                        _ => None,
                    };
                    if let Some(usage) = usage(&ended["usage"]) {
                        exchange.emit(Event::Usage(usage)).await?;
                    }
                }
                // Counted here, since a call that Pi refuses itself never reaches us.
                "tool_execution_start" => exchange.begin_step()?,
                "tool_execution_end" if message["isError"] == true => exchange.emit(Event::CallFailed).await?,
                "turn_start" => exchange.emit(Event::ModelTurn).await?,
                "extension_ui_request" => serve(exchange, &message).await?,
                "auto_retry_start" => {
                    exchange
                        .retry(message["attempt"].count(), message["delayMs"].count(), message["errorMessage"].text())
                        .await?
                }
                "compaction_end" if message["result"].is_object() => exchange.emit(Event::Compacted).await?,
                // Retries can still follow `agent_end`.
                "agent_settled" => return exchange.finish(error.as_deref()),
                _ => {}
            }
        }
    }

    async fn inspect(&self, cli: &Cli, folder: &Path, status: &mut CliStatus) -> Result<()> {
        let mut command = cli.command(folder, ARGUMENTS);
        command.arg("--no-session");
        let ask_both =
            async |peer: &mut Peer| Ok((ask(peer, "get_state").await?, ask(peer, "get_available_models").await?));
        let (state, list) = cli.briefly(command, ask_both).await?;
        let id = |model: &Value| format!("{}/{}", model["provider"].text(), model["id"].text());
        status.models.extend(list["models"].items().map(|model| Model {
            id: id(model),
            name: model["name"].as_str().map(Into::into),
            is_default: id(model) == id(&state["model"]),
            takes_images: model["input"].as_array().map(|kinds| kinds.contains(&"image".into())),
            efforts: if model["reasoning"] == true {
                ["off", "low", "medium", "high"].map(Into::into).into()
            } else {
                Vec::new()
            },
        }));
        // It lists only the models that it has a key for.
        status.logged_in = Some(!status.models.is_empty());
        Ok(())
    }

    async fn forget(&self, _cli: &Cli, session: &CliSession) -> Result<Vec<String>> {
        let Some(file) = &session.file else { return Ok(Vec::new()) };
        let remains = files::remove(file);
        // Its folder is named after ours, and goes only if that left it empty.
        file.parent().map(std::fs::remove_dir);
        Ok(remains.into_iter().collect())
    }
}

async fn ask(peer: &mut Peer, command: &str) -> Result<Value> {
    peer.send(json!({"type": command}));
    let mut response = peer.wait_for(|message| message["type"] == "response" && message["command"] == command).await?;
    match response["error"].as_str() {
        Some(error) => Err(peer.failure(format_args!("failed: {error}"))),
        None => Ok(response["data"].take()),
    }
}

async fn serve(exchange: &mut Exchange<'_>, request: &Value) -> Result<(), Halt> {
    let mut response = json!({"type": "extension_ui_response", "id": request["id"]});
    match serde_json::from_str::<Value>(request["placeholder"].text()) {
        Ok(call) if request["title"] == SERVER => {
            let result = exchange.run_tool(call["name"].text(), &call["input"]).await?;
            let content = content(&result.text, &result.images);
            let answer = json!({"content": content, "isError": result.is_error, "terminate": exchange.has_concluded()});
            response["value"] = answer.to_string().into();
        }
        _ => response["cancelled"] = true.into(),
    }
    exchange.peer.send(response);
    Ok(())
}

fn usage(tokens: &Value) -> Option<Usage> {
    let cache_read = tokens["cacheRead"].count();
    let input = tokens["input"].count() + cache_read + tokens["cacheWrite"].count();
    (input > 0).then(|| Usage { input, output: tokens["output"].count(), cache_read })
}
