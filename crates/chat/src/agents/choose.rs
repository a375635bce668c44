//! From a conversation's options to the agent that will answer.

use std::sync::Arc;

use tabhand_agent::cli::{Cli, CliKind};
use tabhand_agent::provider::Endpoint;
use tabhand_agent::{Agent, Builtin, Environment};
use tabhand_home::config::COMPATIBLE;
use tabhand_protocol::chat::{BUILTIN, ChatOptions};
use tabhand_protocol::remedy::Remedy;
use tabhand_protocol::{Error, ErrorCode, Result};
use tabhand_store::Store;

use super::{installed, providers};

pub struct Chosen {
    pub agent: Arc<dyn Agent>,
    /// The options given, with the agent, provider and model that were found.
    pub options: ChatOptions,
    /// To be masked.
    pub key: Option<String>,
    pub needs_mcp: bool,
}

/// With no agent named: a saved provider, a key in the environment, a local Ollama, then a logged-in agent CLI.
pub async fn choose(store: &Arc<Store>, env: &Environment, options: ChatOptions) -> Result<Chosen> {
    if let Some(id) = options.agent.as_deref().filter(|id| *id != BUILTIN) {
        if options.provider.is_some() || options.base_url.is_some() {
            let message = format!("{id} runs on its own login, so it takes no provider or base URL");
            return Err(Error::new(ErrorCode::Usage, message)
                .with_hint("Leave those out, or pick the built-in agent.")
                .and_remedy(Remedy::flag("--agent builtin")));
        }
        return cli(installed::kind(store, id)?, env, options);
    }
    if let Some((endpoint, mut options)) = find_endpoint(store, env, options.clone()).await? {
        if options.model.is_none() {
            options.model = Some(endpoint.default_model().await?);
        }
        let key = endpoint.key().filter(|key| !is_placeholder(key)).map(str::to_owned);
        return Ok(Chosen { agent: Arc::new(Builtin::new(endpoint)), options, key, needs_mcp: false });
    }
    if options.agent.is_none() {
        for kind in CliKind::KNOWN {
            let info = installed::describe(store, env, kind.clone(), true).await?;
            if info.supported && info.problem.is_none() && info.logged_in != Some(false) {
                return cli(kind, env, options);
            }
        }
    }
    Err(no_agent())
}

pub async fn find_endpoint(
    store: &Arc<Store>,
    env: &Environment,
    options: ChatOptions,
) -> Result<Option<(Endpoint, ChatOptions)>> {
    let mut options = ChatOptions { agent: Some(BUILTIN.to_owned()), ..options };
    if options.provider.is_none() {
        options.provider = match options.base_url {
            Some(_) => Some(COMPATIBLE.to_owned()),
            None => providers::saved(store)?.into_iter().next().map(|provider| provider.id),
        };
    }
    if let Some(id) = &options.provider {
        let (endpoint, model) = providers::endpoint(store, env, id, options.base_url.as_deref()).await?;
        options.model = options.model.or(model);
        return Ok(Some((endpoint, options)));
    }
    Ok(Endpoint::find(env).await.map(|endpoint| {
        options.provider = Some(endpoint.provider().id.to_owned());
        (endpoint, options)
    }))
}

pub fn no_agent() -> Error {
    Error::new(ErrorCode::NoAgent, "no model is set up yet")
        .with_hint("It takes a provider's key, a running Ollama, or a login to Codex, Claude Code, OpenCode or Pi.")
        .and_remedy(Remedy::SetUpModel)
}

/// Local servers take any key, so users give `ollama` or `none`. Masking such a word would garble the answers.
fn is_placeholder(key: &str) -> bool {
    key.len() < 12 && key.bytes().all(|byte| byte.is_ascii_alphabetic())
}

fn cli(kind: CliKind, env: &Environment, options: ChatOptions) -> Result<Chosen> {
    let options = ChatOptions { agent: Some(kind.id().to_owned()), ..options };
    let needs_mcp = kind.needs_mcp();
    Ok(Chosen { agent: Arc::new(Cli::find(kind, env)?), options, key: None, needs_mcp })
}
