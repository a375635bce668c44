//! Who can answer a conversation: saved providers, and the agent CLIs on this machine.

mod choose;
pub mod configure;
pub mod installed;
pub mod providers;

use std::sync::Arc;

use futures::future::try_join_all;
use tabhand_agent::Environment;
use tabhand_agent::cli::Cli;
use tabhand_agent::provider::Provider;
use tabhand_protocol::Result;
use tabhand_protocol::agents::{AgentInfo, AgentList, ListAgents, ModelInfo, ModelList};
use tabhand_protocol::chat::{BUILTIN, ChatOptions};
use tabhand_store::Store;

pub use self::choose::choose;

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

pub async fn models(store: &Arc<Store>, env: &Environment, id: &str) -> Result<ModelList> {
    let models = providers::endpoint(store, env, id, None).await?.0.models().await?;
    Ok(ModelList { models: models.into_iter().map(installed::model_info).collect() })
}

/// `defaults` are the saved options of a new conversation.
pub async fn list(
    store: &Arc<Store>,
    env: &Environment,
    defaults: ChatOptions,
    params: ListAgents,
) -> Result<AgentList> {
    let ListAgents { id, reload } = params;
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
    let id = BUILTIN.to_owned();
    let name = "Built-in".to_owned();
    let version = Some(env!("CARGO_PKG_VERSION").to_owned());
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
