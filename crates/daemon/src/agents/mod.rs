//! Who can answer a conversation: saved providers, and the agent CLIs on this machine.

mod choose;
mod configure;
mod installed;
mod providers;

use std::sync::Arc;

use futures::future::try_join_all;
use serde_json::{Value, json};
use tabhand_agent::Environment;
use tabhand_agent::cli::Cli;
use tabhand_agent::provider::Provider;
use tabhand_protocol::agents::{AgentInfo, AgentList, AgentsCall, ListAgents, ModelInfo, ModelList};
use tabhand_protocol::chat::{BUILTIN, ChatOptions};
use tabhand_protocol::{Caller, Error, ErrorCode, Result};
use tabhand_store::Store;

pub use self::choose::choose;
pub use self::providers::with_keychain;
use crate::server::Incoming;
use crate::settings;

/// The provider of a base URL that comes with no other.
pub const COMPATIBLE: &str = "openai-compatible";

const MAX_NAME_BYTES: usize = 64;

pub async fn handle(request: &Incoming, call: AgentsCall) -> Result<Value> {
    let (store, env) = (&request.daemon.chats.store()?, &environment(&request.context.caller));
    Ok(match call {
        AgentsCall::ListProviders(_) => json!(providers::list(store, env)?),
        AgentsCall::ListModels(params) => json!(cancellable(request, models(store, env, &params.id)).await?),
        AgentsCall::AddProvider(params) => json!(providers::add(store, env, params).await?),
        AgentsCall::RemoveProvider(params) => json!(providers::remove(store, env, &params.id).await?),
        AgentsCall::ListAgents(params) => json!(list(store, env, params).await?),
        AgentsCall::AddAgent(params) => json!(installed::add(store, env, params).await?),
        AgentsCall::RemoveAgent(params) => json!(installed::remove(store, &params.id)?),
        AgentsCall::ConfigureAgent(params) => json!(configure::change(store, env, params)?),
        AgentsCall::RestoreAgent(params) => json!(configure::restore(store, &params.id)?),
    })
}

pub fn environment(caller: &Caller) -> Environment {
    caller.env.iter().collect()
}

pub fn find_cli(store: &Store, env: &Environment, id: &str) -> Result<Cli> {
    Cli::find(installed::kind(store, id)?, env)
}

/// Refuses an agent or provider that does not exist. Whether it works is found out when it is used.
pub fn check_names(store: &Store, options: &ChatOptions) -> Result<()> {
    if let Some(agent) = options.agent.as_deref().filter(|agent| *agent != BUILTIN) {
        installed::kind(store, agent)?;
    }
    match &options.provider {
        Some(id) if providers::saved(store)?.iter().all(|saved| saved.id != *id) => Provider::named(id).map(drop),
        _ => Ok(()),
    }
}

async fn models(store: &Arc<Store>, env: &Environment, id: &str) -> Result<ModelList> {
    let models = providers::endpoint(store, env, id, None).await?.0.models().await?;
    Ok(ModelList { models: models.into_iter().map(installed::model_info).collect() })
}

async fn list(store: &Arc<Store>, env: &Environment, ListAgents { id, reload }: ListAgents) -> Result<AgentList> {
    let defaults = settings::load(store)?.defaults;
    let kinds = match id.as_deref() {
        None => installed::kinds(store)?,
        Some(BUILTIN) => Vec::new(),
        Some(id) => vec![installed::kind(store, id)?],
    };
    let mut agents = try_join_all(kinds.into_iter().map(|kind| installed::describe(store, env, kind, reload))).await?;
    if id.as_deref().is_none_or(|id| id == BUILTIN) {
        agents.insert(0, builtin(store, env, &defaults, id.is_some() || reload).await);
    }
    Ok(AgentList { agents, defaults })
}

/// Its models come from its provider, which is asked only if they are wanted.
async fn builtin(store: &Arc<Store>, env: &Environment, defaults: &ChatOptions, with_models: bool) -> AgentInfo {
    let (id, name, version) = (BUILTIN.to_owned(), "Built-in".to_owned(), Some(env!("CARGO_PKG_VERSION").to_owned()));
    let mut info = AgentInfo { id, name, version, installed: true, supported: true, ..AgentInfo::default() };
    let wanted =
        ChatOptions { provider: defaults.provider.clone(), base_url: defaults.base_url.clone(), ..Default::default() };
    let found = choose::find_endpoint(store, env, wanted).await.and_then(|found| found.ok_or_else(choose::no_agent));
    info.logged_in = Some(found.is_ok());
    let models: Result<Vec<ModelInfo>> = async {
        let (endpoint, options) = found?;
        info.provider = options.provider;
        let models = if with_models { endpoint.models().await? } else { Vec::new() };
        Ok(models.into_iter().map(installed::model_info).collect())
    }
    .await;
    match models {
        Ok(models) => AgentInfo { models, ..info },
        Err(problem) => AgentInfo { problem: Some(problem), ..info },
    }
}

async fn cancellable<T>(request: &Incoming, work: impl Future<Output = Result<T>>) -> Result<T> {
    request.cancel.run_until_cancelled(work).await.unwrap_or_else(|| Err(Error::new(ErrorCode::Cancelled, "cancelled")))
}

/// For the name of a provider, an agent or a secret. It goes into keychain entries, placeholders and hints as it is.
pub fn check_name(name: &str) -> Result<()> {
    let allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte);
    if (1..=MAX_NAME_BYTES).contains(&name.len()) && name.bytes().all(allowed) {
        return Ok(());
    }
    let message = format!("a name has 1 to {MAX_NAME_BYTES} ASCII letters, digits, dots, dashes or underscores");
    Err(Error::new(ErrorCode::InvalidParams, message))
}
