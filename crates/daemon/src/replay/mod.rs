//! From a recording or a conversation to a skill with steps. `chat::replay` runs them.

mod arguments;
mod checks;
mod names;
pub mod recording;
mod recurrence;
mod shape;
mod skill;

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tabhand_browser::{MASK, RecordedStep, Secrets};
use tabhand_protocol::replay::{ReplayCall, ReplayPlan, ReviewNote, Shape, StartReplay, StepsDraft, StepsSource};
use tabhand_protocol::{Caller, Error, ErrorCode, Result};
use tabhand_store::Redactor;

pub use self::arguments::bound_steps;
pub use self::names::name_from;
pub use self::shape::reshape;
pub use self::skill::{steps_of, write_steps};
use crate::rights::secrets;
use crate::server::Incoming;
use crate::{Daemon, chat};

/// Steps with their values as they were typed.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Performance {
    pub steps: Vec<RecordedStep>,
    pub notes: Vec<ReviewNote>,
    /// Of the pages that the steps were on.
    #[serde(default)]
    pub sites: BTreeSet<String>,
}

/// Masks what its shape shows to be a card number or a key. The journal's own mask becomes the same one.
pub fn hide_credentials(text: &mut String) {
    *text = Redactor::default().text(text).replace(tabhand_store::MASK, MASK);
    Secrets::default().scrub(text);
}

pub async fn handle(request: &Incoming, call: ReplayCall) -> Result<Value> {
    let (daemon, caller) = (&request.daemon, &request.context.caller);
    Ok(match call {
        ReplayCall::GetRecording(_) => json!(recording::status(daemon).await?),
        ReplayCall::StartRecording(params) => json!(recording::start(request, params).await?),
        ReplayCall::StopRecording(_) => json!(recording::stop(daemon).await?),
        ReplayCall::DiscardRecording(_) => json!(recording::discard(daemon).await?),
        ReplayCall::DraftSteps(params) => json!(draft(daemon, params.source, &params.shape).await?),
        ReplayCall::SaveSteps(params) => {
            let is_recording = params.source == StepsSource::Recording;
            let draft = draft(daemon, params.source, &params.shape).await?;
            let name = skill::create(daemon, caller, &draft.trace, params.name, params.description, params.replace)?;
            if is_recording {
                recording::forget(daemon)?;
            }
            json!(StepsDraft { name: Some(name), ..draft })
        }
        ReplayCall::StartReplay(params) => json!(chat::replay::start(request, params).await?),
        ReplayCall::GetRepair(params) => json!(chat::replay::repair(daemon, caller, &params.id, false)?),
        ReplayCall::AcceptRepair(params) => json!(chat::replay::repair(daemon, caller, &params.id, true)?),
    })
}

async fn draft(daemon: &Daemon, source: StepsSource, shape: &Shape) -> Result<StepsDraft> {
    let (performance, parameters) = match source {
        StepsSource::Recording => (recording::kept(daemon).await?, Vec::new()),
        StepsSource::Chat(id) => (chat::replay::performance(daemon, &id)?, Vec::new()),
        StepsSource::Trace(trace) => {
            trace.check()?;
            (
                Performance {
                    steps: trace.steps.into_iter().map(Into::into).collect(),
                    notes: Vec::new(),
                    sites: trace.other_sites.into_iter().collect(),
                },
                trace.parameters,
            )
        }
    };
    let mut draft = shape::shape(performance, parameters, shape)?;
    let stored = secrets::list(&*daemon.chats.store()?)?;
    for secret in &mut draft.secrets {
        secret.stored = stored.iter().any(|known| known.name == secret.name);
    }
    Ok(draft)
}

/// Refuses whatever is known to stop a replay, before its first step.
pub fn plan(daemon: &Daemon, caller: &Caller, start: &StartReplay) -> Result<ReplayPlan> {
    let skill = daemon.skills.find_enabled(caller, &start.skill)?;
    let trace = steps_of(&skill.package)?;
    let arguments = arguments::complete(&skill.info, &trace, &start.arguments)?;
    let plan = ReplayPlan { skill: skill.info.name, trace, arguments, takeover: start.takeover };
    arguments::check_bound(&plan)?;
    let stored = secrets::list(&*daemon.chats.store()?)?;
    let mut steps = bound_steps(&plan);
    let texts = steps.iter_mut().flat_map(|step| step.values_mut());
    let mut needed = texts.flat_map(|text| tabhand_protocol::rights::secrets_named(text));
    if let Some(name) = needed.find(|name| stored.iter().all(|known| known.name != *name)) {
        let message = format!("{} needs the secret {name:?}, which is not stored, so nothing was done", plan.skill);
        let hint = "Store it with `tabhand secret set NAME --site HOST`.";
        return Err(Error::new(ErrorCode::NotFound, message).with_hint(hint));
    }
    Ok(plan)
}
