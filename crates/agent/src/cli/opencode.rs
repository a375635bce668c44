//! OpenCode: an ACP agent that can also be restricted, listed and made to delete a session.

use std::path::Path;

use async_trait::async_trait;
use serde_json::{Value, json};
use tabhand_protocol::{Error, ErrorCode, Result};
use tokio::process::Command;

use super::exchange::{Exchange, MAX_RESULT_CHARS, SERVER, TOOL_TIMEOUT_MS};
use super::{Adapter, Cli, CliStatus, acp, config, files};
use crate::agent::Halt;
use crate::json::Lenient;
use crate::provider::Model;
use crate::{CliSession, Turn};

const INLINE_CONFIG: &str = "OPENCODE_CONFIG_CONTENT";

pub(super) struct OpenCode;

#[async_trait]
impl Adapter for OpenCode {
    async fn command(&self, cli: &Cli, turn: &Turn) -> Result<Command> {
        let mut config = inline_config(cli)?;
        // We answer each of these asks ourselves, which is where a pause or the step budget holds the call.
        let permission = json!({"*": "deny", format!("{SERVER}_*"): "ask"});
        files::hand_over(&turn.folder, "instructions.md", &turn.instructions)?;
        let agent = json!({"mode": "primary", "prompt": "{file:./instructions.md}", "permission": permission});
        // A resumed session keeps the name of its agent, so this one must not change.
        config["agent"] = json!({SERVER: agent, "title": {"disable": true}});
        config["default_agent"] = SERVER.into();
        config["tool_output"] = json!({"max_bytes": MAX_RESULT_CHARS, "max_lines": MAX_RESULT_CHARS});
        config["experimental"] = json!({"mcp_timeout": TOOL_TIMEOUT_MS});
        (config["share"], config["snapshot"], config["autoupdate"]) = ("disabled".into(), false.into(), false.into());

        let mut command = cli.command(&turn.folder, &["acp", "--pure"]);
        command
            .env(INLINE_CONFIG, config.to_string())
            .env("OPENCODE_DISABLE_PROJECT_CONFIG", "1")
            .env("OPENCODE_DISABLE_CLAUDE_CODE", "1");
        // It also serves HTTP on loopback, to anyone unless it has a password.
        command.env("OPENCODE_SERVER_PASSWORD", format!("{:032x}", rand::random::<u128>()));
        Ok(command)
    }

    async fn converse(&self, exchange: &mut Exchange<'_>) -> Result<(), Halt> {
        // A resumed session keeps the model of its last reply, so the default must be named to get it back.
        let default = exchange.turn.session.as_ref().and_then(|_| default_model(exchange.cli));
        acp::converse(exchange, None, exchange.turn.options.model.clone().or(default)).await
    }

    /// Asking over ACP would leave an empty session in its history.
    async fn inspect(&self, cli: &Cli, folder: &Path, status: &mut CliStatus) -> Result<()> {
        let printed = cli.print(folder, &["models", "--verbose", "--pure"]).await?;
        let default = default_model(cli);
        // Each model is its id on a line, then a JSON object.
        let objects = printed.split("\n{").skip(1).filter_map(|rest| {
            serde_json::Deserializer::from_str(&format!("{{{rest}")).into_iter::<Value>().next()?.ok()
        });
        status.logged_in = Some(false);
        for model in objects {
            let id = format!("{}/{}", model["providerID"].text(), model["id"].text());
            // Its makers' free models are listed for everyone.
            if model["providerID"] != "opencode" || model["cost"]["input"].as_f64() > Some(0.0) {
                status.logged_in = Some(true);
            }
            status.models.push(Model {
                name: model["name"].as_str().map(Into::into),
                is_default: default.as_ref() == Some(&id),
                takes_images: model["capabilities"]["input"]["image"].as_bool(),
                efforts: model["variants"]
                    .as_object()
                    .into_iter()
                    .flatten()
                    .map(|(effort, _)| effort.clone())
                    .collect(),
                id,
            });
        }
        Ok(())
    }

    async fn forget(&self, cli: &Cli, session: &CliSession) -> Result<Vec<String>> {
        match cli.print(&session.folder, &["session", "delete", &session.id, "--pure"]).await {
            Err(error) if !error.message.contains("Session not found") => Err(error),
            _ => Ok(Vec::new()),
        }
    }
}

fn default_model(cli: &Cli) -> Option<String> {
    let inline = inline_config(cli).ok()?["model"].as_str().map(str::to_owned);
    inline.or_else(|| config::current(&cli.kind, &cli.env, "model"))
}

/// The user's own inline configuration, which ours is added to.
fn inline_config(cli: &Cli) -> Result<Value> {
    config::parse_json_object(cli.env.get(INLINE_CONFIG).unwrap_or("{}")).ok_or_else(|| {
        Error::new(ErrorCode::Usage, format!("{INLINE_CONFIG} is not a JSON object"))
            .with_hint("Correct it, or unset it.")
    })
}
