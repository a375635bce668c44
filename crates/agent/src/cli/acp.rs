//! Any agent that speaks the Agent Client Protocol. It reaches our tools through an MCP server that it starts.
//!
//! It runs on the same [`Peer`] as the three CLIs that do not speak ACP, so all share one way to time out, stop and end a
//! process. The ACP crate would bring a second connection beside that one, for the few messages used here.

use std::collections::HashSet;
use std::path::Path;

use async_trait::async_trait;
use serde_json::{Value, json};
use tabhand_protocol::text::clip;
use tabhand_protocol::{Error, ErrorCode, Result};
use tokio::process::Command;

use super::exchange::{Exchange, Interrupt, SERVER, content};
use super::peer::{Peer, answers};
use super::{Adapter, Cli, CliKind, CliStatus};
use crate::agent::Halt;
use crate::json::Lenient;
use crate::provider::Model;
use crate::{Approval, CliSession, Event, Turn, Usage};

const PROTOCOL_VERSION: u64 = 1;
const AUTH_REQUIRED: i64 = -32000;
const NOT_FOUND: i64 = -32002;

pub(super) struct Acp;

#[async_trait]
impl Adapter for Acp {
    async fn command(&self, cli: &Cli, turn: &Turn) -> Result<Command> {
        Ok(command(cli, &turn.folder))
    }

    async fn converse(&self, exchange: &mut Exchange<'_>) -> Result<(), Halt> {
        // The protocol has no place for a system prompt.
        converse(exchange, Some(&exchange.turn.instructions), exchange.turn.options.model.clone()).await
    }

    async fn inspect(&self, cli: &Cli, folder: &Path, status: &mut CliStatus) -> Result<()> {
        cli.briefly(command(cli, folder), async |peer| {
            let agent = initialize(peer).await?;
            (status.supported, status.version) = (true, agent["agentInfo"]["version"].as_str().map(Into::into));
            let id = peer.begin("session/new", json!({"cwd": folder, "mcpServers": []}));
            let response = peer.wait_for(|message| answers(message, id)).await?;
            if response["error"]["code"] == AUTH_REQUIRED {
                status.logged_in = Some(false);
                return Ok(());
            }
            let session = peer.result(response)?;
            let models = setting(&session, "model").unwrap_or(&Value::Null);
            let flattened = models["options"].items().flat_map(|option| option["options"].items().chain([option]));
            status.models.extend(flattened.filter(|option| option["value"].is_string()).map(|option| Model {
                id: option["value"].text().into(),
                name: option["name"].as_str().map(Into::into),
                is_default: option["value"] == models["currentValue"],
                takes_images: (!takes_images(&agent)).then_some(false),
                efforts: Vec::new(),
            }));
            delete(peer, &agent, session["sessionId"].text()).await.map(drop)
        })
        .await
    }

    async fn forget(&self, cli: &Cli, session: &CliSession) -> Result<Vec<String>> {
        let deletion = cli.briefly(command(cli, &session.folder), async |peer| {
            let agent = initialize(peer).await?;
            delete(peer, &agent, &session.id).await
        });
        let remains = format!("{}'s own session {}: it offers no way to delete one.", cli.kind.name(), session.id);
        Ok(if deletion.await? { Vec::new() } else { vec![remains] })
    }
}

fn command(cli: &Cli, folder: &Path) -> Command {
    let mut command = cli.command(folder, &[]);
    if let CliKind::Acp { args, .. } = &cli.kind {
        command.args(args);
    }
    command
}

async fn initialize(peer: &mut Peer) -> Result<Value> {
    peer.is_json_rpc = true;
    let client = json!({"name": "tabhand", "version": env!("CARGO_PKG_VERSION")});
    let agent = peer
        .request(
            "initialize",
            json!({"protocolVersion": PROTOCOL_VERSION, "clientCapabilities": {}, "clientInfo": client}),
        )
        .await?;
    if agent["protocolVersion"] != PROTOCOL_VERSION {
        return Err(
            peer.failure(format_args!("speaks version {} of ACP, not {PROTOCOL_VERSION}", agent["protocolVersion"]))
        );
    }
    Ok(agent)
}

fn offers(agent: &Value, capability: &str) -> bool {
    agent["agentCapabilities"]["sessionCapabilities"][capability].is_object()
}

fn takes_images(agent: &Value) -> bool {
    agent["agentCapabilities"]["promptCapabilities"]["image"] == true
}

/// False if the agent cannot.
async fn delete(peer: &mut Peer, agent: &Value, id: &str) -> Result<bool> {
    if offers(agent, "delete") {
        peer.request("session/delete", json!({"sessionId": id})).await?;
    }
    Ok(offers(agent, "delete"))
}

fn setting<'a>(session: &'a Value, category: &str) -> Option<&'a Value> {
    session["configOptions"].items().find(|option| option["category"] == category || option["id"] == category)
}

/// `instructions` go before the first message of a session.
pub(super) async fn converse(
    exchange: &mut Exchange<'_>,
    instructions: Option<&str>,
    model: Option<String>,
) -> Result<(), Halt> {
    let turn = exchange.turn;
    let agent = turn.unless_stopped(initialize(&mut exchange.peer)).await??;
    if !turn.images.is_empty() && !takes_images(&agent) {
        let error = Error::new(ErrorCode::Unsupported, format!("{} takes no images", exchange.cli.kind.name()));
        return Err(error.with_hint("Send the message without them, or pick another agent.").into());
    }
    let (id, is_new) = open_session(exchange, &agent, model).await?;
    let text = match instructions {
        Some(instructions) if is_new => format!("{instructions}\n\n{}", exchange.text()),
        _ => exchange.text(),
    };
    let prompt =
        exchange.peer.begin("session/prompt", json!({"sessionId": id, "prompt": content(&text, &turn.images)}));
    let message = json!({"method": "session/cancel", "params": {"sessionId": id}});
    exchange.interrupt = Some(Interrupt { message, is_confirmed: |message| message.get("method").is_none() });
    let mut open_calls = HashSet::new();
    loop {
        let message = exchange.next().await?;
        let update = &message["params"]["update"];
        // Another agent may never report a call's end, which would hold back all that follows a failure.
        if exchange.cli.kind == CliKind::OpenCode
            && let Some(event) = follow_calls(&mut open_calls, update)
        {
            exchange.emit(event).await?;
        }
        match (message["method"].text(), update["sessionUpdate"].text()) {
            _ if answers(&message, prompt) => return finish(exchange, message).await,
            ("session/update", "agent_message_chunk") => exchange.say(update["content"]["text"].text()).await?,
            ("session/update", "agent_thought_chunk") => exchange.think(update["content"]["text"].text()).await?,
            ("session/update", "tool_call") => exchange.begin_step()?,
            ("session/request_permission", _) => decide(exchange, &message).await?,
            ("", _) => {}
            _ => exchange.peer.refuse(&message),
        }
    }
}

/// ACP does not mark a model's turns, so calls whose times overlap count as one.
fn follow_calls(open: &mut HashSet<String>, update: &Value) -> Option<Event> {
    let id = update["toolCallId"].as_str()?;
    match (update["sessionUpdate"].text(), update["status"].text()) {
        (_, status @ ("completed" | "failed")) => {
            open.remove(id);
            (status == "failed").then_some(Event::CallFailed)
        }
        ("tool_call", _) => {
            open.insert(id.to_owned());
            (open.len() == 1).then_some(Event::ModelTurn)
        }
        _ => None,
    }
}

/// Its id, and whether it is new.
async fn open_session(
    exchange: &mut Exchange<'_>,
    agent: &Value,
    model: Option<String>,
) -> Result<(String, bool), Halt> {
    let turn = exchange.turn;
    let servers = turn.mcp.iter().map(|mcp| {
        let env: Value = mcp.env.iter().map(|(name, value)| json!({"name": name, "value": value})).collect();
        json!({"name": SERVER, "command": mcp.command, "args": mcp.args, "env": env})
    });
    let params = json!({"cwd": turn.folder, "mcpServers": servers.collect::<Value>()});
    let mut resumed = None;
    if let Some(CliSession { id, .. }) = &turn.session {
        let state = turn.unless_stopped(resume(&mut exchange.peer, agent, id, params.clone())).await??;
        resumed = state.map(|state| (id.clone(), state));
        if resumed.is_none() {
            exchange.start_afresh().await?;
        }
    }
    let is_new = resumed.is_none();
    let (id, mut state) = if let Some(resumed) = resumed {
        resumed
    } else {
        let state = exchange.request("session/new", params).await?;
        exchange.emit(Event::Session(CliSession::new(state["sessionId"].text(), turn))).await?;
        (state["sessionId"].text().to_owned(), state)
    };
    for (category, name, value) in [("model", "model", &model), ("thought_level", "effort", &turn.options.effort)] {
        let Some(value) = value else { continue };
        let Some(option) = setting(&state, category) else {
            let error = Error::new(
                ErrorCode::Unsupported,
                format!("{} offers no choice of {name} here", exchange.cli.kind.name()),
            );
            return Err(error.with_hint(format!("Leave the {name} at its default.")).into());
        };
        state = exchange
            .request("session/set_config_option", json!({"sessionId": id, "configId": option["id"], "value": value}))
            .await?;
    }
    Ok((id, is_new))
}

/// The session's state, or `None` if the agent cannot resume or no longer has it.
async fn resume(peer: &mut Peer, agent: &Value, id: &str, mut params: Value) -> Result<Option<Value>> {
    let method = match agent["agentCapabilities"]["loadSession"] == true {
        _ if offers(agent, "resume") => "session/resume",
        true => "session/load",
        false => return Ok(None),
    };
    params["sessionId"] = id.into();
    let request = peer.begin(method, params.clone());
    let response = peer.wait_for(|message| answers(message, request)).await?;
    let mut is_gone = response["error"]["code"] == NOT_FOUND;
    // OpenCode calls a missing session an internal error, so only its list tells.
    if !is_gone && response["error"].is_object() && offers(agent, "list") {
        is_gone = peer.request("session/list", json!({"cwd": params["cwd"]})).await.is_ok_and(|list| {
            list["nextCursor"].is_null() && list["sessions"].items().all(|session| session["sessionId"] != id)
        });
    }
    if is_gone { Ok(None) } else { peer.result(response).map(Some) }
}

/// Our own tools go ahead once the task is not paused, since the gate asks about them. The user decides on any other.
async fn decide(exchange: &mut Exchange<'_>, request: &Value) -> Result<(), Halt> {
    let turn = exchange.turn;
    let call = &request["params"]["toolCall"];
    let deciding = async {
        turn.host.pause_point().await;
        let detail = clip(&call.get("rawInput").map(Value::to_string).unwrap_or_default(), 2000);
        is_ours(turn, call) || turn.host.approve(Approval { tool: clip(call["title"].text(), 200), detail }).await
    };
    let decision = turn.unless_stopped(deciding).await;
    let kind =
        decision.as_ref().map_or("cancelled", |&is_allowed| if is_allowed { "allow_once" } else { "reject_once" });
    let outcome = match request["params"]["options"].items().find(|option| option["kind"] == kind) {
        Some(option) => json!({"outcome": "selected", "optionId": option["optionId"]}),
        None => json!({"outcome": "cancelled"}),
    };
    exchange.peer.respond(request, json!({"outcome": outcome}));
    decision.map(drop)
}

/// A model can word the title of a shell or file call, so only an exact title on a call of no such kind counts.
fn is_ours(turn: &Turn, call: &Value) -> bool {
    let titles = |name: &str| {
        [format!("{SERVER}_{name}"), format!("mcp__{SERVER}__{name}"), format!("{name} ({SERVER} MCP Server)")]
    };
    matches!(call["kind"].text(), "" | "other")
        && turn.tools.iter().flat_map(|tool| titles(&tool.name)).any(|title| call["title"] == title)
}

async fn finish(exchange: &mut Exchange<'_>, response: Value) -> Result<(), Halt> {
    exchange.interrupt = None;
    let ended = exchange.peer.result(response)?;
    if let tokens @ Value::Object(_) = &ended["usage"] {
        let cache_read = tokens["cachedReadTokens"].count();
        let input = tokens["inputTokens"].count() + cache_read + tokens["cachedWriteTokens"].count();
        exchange.emit(Event::Usage(Usage { input, output: tokens["outputTokens"].count(), cache_read })).await?;
    }
    let reason = ended["stopReason"].text();
    exchange.finish((reason != "end_turn").then_some(&format!("its turn ended with {reason}")))
}
