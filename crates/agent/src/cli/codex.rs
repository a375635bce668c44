//! Codex, through `codex app-server`. Our tools are its dynamic tools, which it calls over the same pipe.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use async_trait::async_trait;
use serde_json::{Value, json};
use tabhand_protocol::Result;
use tokio::process::Command;

use super::codex_order::CallOrder;
use super::exchange::{Exchange, Interrupt, MAX_RESULT_CHARS, SERVER};
use super::peer::{Peer, answers};
use super::{Adapter, Cli, CliStatus, files};
use crate::agent::Halt;
use crate::json::Lenient;
use crate::provider::Model;
use crate::{CliSession, Event, Image, Options, ToolDefinition, ToolResult, Turn, Usage};

/// Each would give the model a way to act that does not pass the gate, or would keep a copy of the conversation.
const FEATURES_OFF: &[&str] = &[
    "apps",
    "browser_use",
    "computer_use",
    "goals",
    "hooks",
    "image_generation",
    "memories",
    "multi_agent",
    "plugins",
    "shell_snapshot",
    "shell_tool",
    "sleep_tool",
    "tool_suggest",
    // With it, a model that cannot be reached is retried for ever.
    "unbounded_connection_retries",
    "view_image",
];
/// A thread's tools are fixed when it starts, so those allowed later are reached through this one.
const ADDED_TOOL: &str = "added_tool";

pub(super) struct Codex;

#[async_trait]
impl Adapter for Codex {
    async fn command(&self, cli: &Cli, turn: &Turn) -> Result<Command> {
        Ok(cli.command(&turn.folder, &["app-server"]))
    }

    async fn converse(&self, exchange: &mut Exchange<'_>) -> Result<(), Halt> {
        let turn = exchange.turn;
        turn.unless_stopped(initialize(&mut exchange.peer)).await??;
        let own = exchange.request("config/read", json!({"cwd": turn.folder})).await?["config"].take();
        let options = spell_out_options(exchange, &own).await?;
        let session = open_thread(exchange, &own, &options).await?;
        let added: Vec<_> =
            turn.tools.iter().filter(|tool| !session.tools.contains(&tool.name)).map(declaration).collect();
        let note = (!added.is_empty())
            .then(|| format!("These tools were added. Call them through {ADDED_TOOL}: {}", json!(added)));
        let texts = note.into_iter().chain([exchange.text()]).map(|text| json!({"type": "text", "text": text}));
        let input: Value =
            texts.chain(turn.images.iter().map(|image| json!({"type": "image", "url": image.data_url()}))).collect();
        let mut order = CallOrder::new(session.file.clone(), SERVER);
        let mut run_ahead = HashMap::new();
        let start = json!({"threadId": session.id, "input": input, "effort": options.effort, "environments": []});
        let start = exchange.peer.begin("turn/start", start);
        let mut retries = 0;
        exchange.emit(Event::ModelTurn).await?;
        loop {
            let message = exchange.next().await?;
            let params = &message["params"];
            match message["method"].text() {
                _ if answers(&message, start) => {
                    let ids = json!({"threadId": session.id, "turnId": exchange.peer.result(message)?["turn"]["id"]});
                    let message = json!({"id": exchange.peer.new_id(), "method": "turn/interrupt", "params": ids});
                    exchange.interrupt =
                        Some(Interrupt { message, is_confirmed: |message| message["method"] == "turn/completed" });
                }
                "item/agentMessage/delta" => exchange.say(params["delta"].text()).await?,
                "item/reasoning/summaryTextDelta" | "item/reasoning/textDelta" => {
                    exchange.think(params["delta"].text()).await?
                }
                "item/completed" if params["item"]["type"] == "contextCompaction" => {
                    exchange.emit(Event::Compacted).await?
                }
                "item/completed" if params["item"]["type"] == "agentMessage" => {
                    exchange.settle_answer(params["item"]["text"].text()).await?
                }
                "item/tool/call" => serve_call(exchange, &message, &mut order, &mut run_ahead).await?,
                "thread/tokenUsage/updated" if exchange.interrupt.is_some() => {
                    exchange.emit(usage(&params["tokenUsage"]["last"])).await?;
                    exchange.emit(Event::ModelTurn).await?
                }
                // Like the usage, it follows the last result of each model request, also where a provider counts no tokens.
                "account/rateLimits/updated" => exchange.emit(Event::ModelTurn).await?,
                "error" if params["willRetry"] == true => {
                    retries += 1;
                    exchange.retry(retries, 0, &describe(&params["error"])).await?;
                }
                "turn/completed" => {
                    let ended = &params["turn"];
                    let error = if ended["error"].is_null() {
                        ended["status"].text().into()
                    } else {
                        describe(&ended["error"])
                    };
                    return exchange.finish((ended["status"] != "completed").then_some(&error));
                }
                "" => {}
                _ => exchange.peer.refuse(&message),
            }
        }
    }

    async fn inspect(&self, cli: &Cli, folder: &Path, status: &mut CliStatus) -> Result<()> {
        cli.briefly(cli.command(folder, &["app-server"]), async |peer| {
            initialize(peer).await?;
            let account = peer.request("account/read", json!({})).await?;
            status.logged_in = Some(!account["account"].is_null() || account["requiresOpenaiAuth"] == false);
            let chosen = peer.request("config/read", json!({})).await?["config"]["model"].take();
            let list = peer.request("model/list", json!({"limit": 1000})).await?;
            status.models.extend(list["data"].items().map(|model| {
                Model {
                    id: model["model"].text().into(),
                    name: model["displayName"].as_str().map(Into::into),
                    is_default: if chosen.is_null() { model["isDefault"] == true } else { model["model"] == chosen },
                    takes_images: model["inputModalities"].as_array().map(|kinds| kinds.contains(&"image".into())),
                    efforts: model["supportedReasoningEfforts"]
                        .items()
                        .map(|effort| effort["reasoningEffort"].text().into())
                        .collect(),
                }
            }));
            Ok(())
        })
        .await
    }

    async fn forget(&self, cli: &Cli, session: &CliSession) -> Result<Vec<String>> {
        let home = cli.kind.config_folder(&cli.env)?;
        let deletion = cli.briefly(cli.command(&home, &["app-server"]), async |peer| {
            initialize(peer).await?;
            peer.request("thread/delete", json!({"threadId": session.id})).await
        });
        let refusal = deletion
            .await
            .err()
            .map(|error| format!("Codex's entry for thread {}: {}", session.id, cli.mask(&error.message)));
        let cache = format!("Codex's SQLite files in {} may still hold text from it.", home.display());
        Ok(session.file.as_deref().and_then(files::remove).into_iter().chain(refusal).chain([cache]).collect())
    }
}

async fn initialize(peer: &mut Peer) -> Result<()> {
    let client = json!({"name": "tabhand", "version": env!("CARGO_PKG_VERSION")});
    peer.request("initialize", json!({"clientInfo": client, "capabilities": {"experimentalApi": true}})).await?;
    peer.send(json!({"method": "initialized"}));
    Ok(())
}

/// A resumed thread keeps the options of its last reply, so Codex's defaults must be named to get them back.
async fn spell_out_options(exchange: &mut Exchange<'_>, own: &Value) -> Result<Options, Halt> {
    let Options { model, effort, service_tier, .. } = exchange.turn.options.clone();
    let text = |value: &Value| value.as_str().map(str::to_owned);
    let model = model.or_else(|| text(&own["model"]));
    let list = match exchange.turn.session {
        Some(_) => exchange.request("model/list", json!({"limit": 1000, "includeHidden": true})).await?,
        None => Value::Null,
    };
    let is_chosen = |listed: &&Value| model.as_ref().map_or(listed["isDefault"] == true, |id| listed["model"] == **id);
    let listed = list["data"].items().find(is_chosen).unwrap_or(&Value::Null);
    Ok(Options {
        effort: effort
            .or_else(|| text(&own["model_reasoning_effort"]))
            .or_else(|| text(&listed["defaultReasoningEffort"])),
        service_tier: service_tier.or_else(|| text(&own["service_tier"])),
        model: model.or_else(|| text(&listed["model"])),
        ..Options::default()
    })
}

async fn open_thread(exchange: &mut Exchange<'_>, own: &Value, options: &Options) -> Result<CliSession, Halt> {
    let turn = exchange.turn;
    let mut params = json!({
        "cwd": turn.folder,
        "model": options.model,
        "serviceTier": options.service_tier,
        "approvalPolicy": "never",
        "sandbox": "read-only",
        "baseInstructions": turn.instructions,
        "config": restrictions(own),
    });
    if let Some(session) = &turn.session {
        let mut resume = params.clone();
        (resume["threadId"], resume["excludeTurns"]) = (session.id.as_str().into(), true.into());
        match exchange.request("thread/resume", resume).await {
            Err(Halt::Failed(_)) if session.file.as_ref().is_some_and(|file| !file.exists()) => {
                exchange.start_afresh().await?
            }
            resumed => return resumed.map(|_| session.clone()),
        }
    }
    let added = ToolDefinition {
        name: ADDED_TOOL.into(),
        description: "Calls a tool that a later message announces.".into(),
        schema: json!({"type": "object", "properties": {"name": {"type": "string"}, "arguments": {"type": "object"}}}),
    };
    let tools: Value = turn.tools.iter().chain([&added]).map(declaration).collect();
    params["dynamicTools"] =
        json!([{"type": "namespace", "name": SERVER, "description": "The user's browser.", "tools": tools}]);
    params["environments"] = json!([]);
    let thread = exchange.request("thread/start", params).await?["thread"].take();
    let session = CliSession {
        file: thread["path"].as_str().map(PathBuf::from),
        tools: turn.tools.iter().map(|tool| tool.name.clone()).collect(),
        ..CliSession::new(thread["id"].text(), turn)
    };
    exchange.emit(Event::Session(session.clone())).await?;
    Ok(session)
}

/// Overrides for this thread alone. `own` is the user's configuration.
fn restrictions(own: &Value) -> Value {
    let mut config = json!({
        // Most models would otherwise reach our tools only from JavaScript, and get images back as text.
        "features.code_mode": {"direct_only_tool_namespaces": [SERVER]},
        "agents.enabled": false,
        "web_search": "disabled",
        "project_doc_max_bytes": 0,
        "skills.include_instructions": false,
        "notify": [],
        "tool_output_token_limit": MAX_RESULT_CHARS / 4,
    });
    for feature in FEATURES_OFF {
        config[format!("features.{feature}")] = false.into();
    }
    for (server, _) in own["mcp_servers"].as_object().into_iter().flatten() {
        config["mcp_servers"][server] = json!({"enabled": false});
    }
    config
}

fn declaration(tool: &ToolDefinition) -> Value {
    json!({"type": "function", "name": tool.name, "description": tool.description, "inputSchema": tool.schema})
}

async fn run_call(exchange: &mut Exchange<'_>, tool: &str, arguments: &Value) -> Result<ToolResult, Halt> {
    match tool {
        ADDED_TOOL => exchange.call_tool(arguments["name"].text(), &arguments["arguments"]).await,
        _ => exchange.call_tool(tool, arguments).await,
    }
}

/// Calls that this one has overtaken run first. `run_ahead` keeps their results until Codex asks for them.
async fn serve_call(
    exchange: &mut Exchange<'_>,
    request: &Value,
    order: &mut CallOrder,
    run_ahead: &mut HashMap<String, ToolResult>,
) -> Result<(), Halt> {
    let params = &request["params"];
    let id = params["callId"].text();
    let result = match run_ahead.remove(id) {
        Some(result) => result,
        None => {
            for earlier in order.overtaken_by(id).await {
                match serde_json::from_str(&earlier.arguments) {
                    Ok(arguments) => {
                        let result = run_call(exchange, &earlier.name, &arguments).await?;
                        run_ahead.insert(earlier.call_id, result);
                    }
                    // Codex answers that one by itself.
                    Err(_) => exchange.emit(Event::CallFailed).await?,
                }
            }
            run_call(exchange, params["tool"].text(), &params["arguments"]).await?
        }
    };
    let image = |image: &Image| json!({"type": "inputImage", "imageUrl": image.data_url()});
    let items: Value = [json!({"type": "inputText", "text": result.text})]
        .into_iter()
        .chain(result.images.iter().map(image))
        .collect();
    exchange.peer.respond(request, json!({"success": !result.is_error, "contentItems": items}));
    Ok(())
}

fn usage(tokens: &Value) -> Event {
    Event::Usage(Usage {
        input: tokens["inputTokens"].count(),
        output: tokens["outputTokens"].count(),
        cache_read: tokens["cachedInputTokens"].count(),
    })
}

fn describe(error: &Value) -> String {
    format!("{} {}", error["message"].text(), error["additionalDetails"].text()).trim().into()
}
