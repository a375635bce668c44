//! The agent CLIs on this machine, and those that the user added.

use serde::{Deserialize, Serialize};
use tabhand_agent::Environment;
use tabhand_agent::cli::{Cli, CliKind};
use tabhand_agent::provider::Model;
use tabhand_home::config::{self, keys};
use tabhand_home::{Home, check_name};
use tabhand_protocol::agents::{AddAgent, AgentInfo, ModelInfo};
use tabhand_protocol::chat::BUILTIN;
use tabhand_protocol::remedy::Listing;
use tabhand_protocol::{Error, ErrorCode, Result};
use tabhand_store::Store;

const ADDED: &str = "agent";
const STATUS: &str = "agent-status";

/// Asking an agent means starting it, which takes seconds. Its catalogue rarely changes.
const STATUS_LIFETIME_SECONDS: i64 = 60 * 60;

#[derive(Serialize, Deserialize)]
struct Remembered {
    at: i64,
    info: AgentInfo,
}

pub fn kinds(store: &Store) -> Result<Vec<CliKind>> {
    Ok(CliKind::KNOWN.into_iter().chain(store.documents(ADDED)?.into_iter().map(acp)).collect())
}

pub fn kind(store: &Store, id: &str) -> Result<CliKind> {
    let kinds = kinds(store)?;
    kinds.iter().find(|kind| kind.id() == id).cloned().ok_or_else(|| {
        let ids: Vec<_> = kinds.iter().map(CliKind::id).collect();
        Error::new(ErrorCode::Usage, format!("there is no agent CLI named {id}"))
            .with_hint(format!("The agent CLIs are {}. Tabhand's own agent is {BUILTIN}.", ids.join(", ")))
    })
}

pub async fn describe(store: &Store, env: &Environment, kind: CliKind, reload: bool) -> Result<AgentInfo> {
    let id = kind.id().to_owned();
    let name = kind.name().to_owned();
    let limits = kind.limits().map(str::to_owned);
    let absent = AgentInfo { id, name, limits, ..AgentInfo::default() };
    let cli = match Cli::find(kind, env) {
        Ok(cli) => cli,
        Err(problem) => return Ok(AgentInfo { problem: Some(problem), ..absent }),
    };
    let now = jiff::Timestamp::now().as_second();
    let path = Some(cli.path().to_owned());
    if let Some(Remembered { at, info }) = store.document(STATUS, &absent.id)?
        && !reload
        && info.path == path
        && (0..STATUS_LIFETIME_SECONDS).contains(&(now - at))
    {
        return Ok(info);
    }
    let status = cli.status(&store.scratch_folder()?).await;
    let info = AgentInfo {
        installed: true,
        path,
        version: status.version,
        supported: status.supported,
        logged_in: status.logged_in,
        models: status.models.into_iter().map(model_info).collect(),
        problem: status.problem,
        ..absent
    };
    // Bad news is not remembered: the user is about to mend it.
    if info.problem.is_none() && info.logged_in != Some(false) {
        store.set_document(STATUS, &info.id, &Remembered { at: now, info: info.clone() })?;
    } else {
        forget_status(store, &info.id)?;
    }
    Ok(info)
}

pub async fn add(store: &Store, env: &Environment, agent: AddAgent) -> Result<AgentInfo> {
    check_name(&agent.id)?;
    if agent.id == BUILTIN || CliKind::KNOWN.iter().any(|kind| kind.id() == agent.id) {
        return Err(Error::new(ErrorCode::InvalidParams, format!("the name {} is taken", agent.id)));
    }
    let kind = acp(agent.clone());
    Cli::find(kind.clone(), env)?;
    store.set_document(ADDED, &agent.id, &agent)?;
    describe(store, env, kind, true).await
}

pub fn remove(store: &Store, id: &str) -> Result<()> {
    if store.document::<AddAgent>(ADDED, id)?.is_none() {
        let error = Error::new(ErrorCode::NotFound, format!("no agent was added as {id}"));
        return Err(error.with_remedy(Listing::Agents));
    }
    config::forget(&Home::at(store.home())?, &keys::AGENT, id)?;
    store.remove_document(ADDED, id)?;
    forget_status(store, id)
}

pub fn forget_status(store: &Store, id: &str) -> Result<()> {
    Ok(store.remove_document(STATUS, id).map(drop)?)
}

pub fn model_info(Model { id, name, is_default, takes_images, efforts }: Model) -> ModelInfo {
    ModelInfo { id, name, is_default, takes_images, efforts }
}

fn acp(AddAgent { id, command, args }: AddAgent) -> CliKind {
    CliKind::Acp { name: id, command, args }
}
