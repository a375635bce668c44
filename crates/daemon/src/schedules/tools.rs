//! The schedule tools of a conversation's agent.

use std::sync::Arc;

use tabhand_protocol::chat::{ChatOptions, Permission};
use tabhand_protocol::schedules::{AddSchedule, EditSchedule, RunMode, SavedSchedule, Schedule, Timing};
use tabhand_protocol::text::clip_line;
use tabhand_protocol::tools::schedule::{CreateSchedule, ScheduleLine, ScheduleReport, UpdateSchedule};
use tabhand_protocol::tools::{ScheduleCall, ToolOutput};
use tabhand_protocol::{Context, Error, ErrorCode, Result};

use super::rights::Author;
use super::surroundings::session_of;
use super::{runs, saving};
use crate::Daemon;
use crate::chat::scheduled;
use crate::gate::Grant;

/// Enough to tell schedules apart, without fifty whole tasks in the model's context.
const TASK_CHARS: usize = 300;

pub async fn run_tool(daemon: &Arc<Daemon>, grant: Option<&Grant>, call: ScheduleCall) -> Result<ToolOutput> {
    let outside = || {
        Error::new(ErrorCode::Unsupported, "only the agent of a conversation has this tool")
            .with_hint("Use `tabhand schedule`.")
    };
    let grant = grant.ok_or_else(outside)?;
    let chat = scheduled::conversation_of(daemon, &grant.context.session.name).ok_or_else(outside)?;
    let session = session_of(daemon, &grant.context)?;
    let author = Author {
        conversation: chat.id,
        options: chat.options,
        methods: grant.tools.clone(),
        sites: grant.limits.sites().map(<[_]>::to_vec),
        scope: grant.limits.scope(&session),
        session,
    };
    // A task of its own, so that a Stop cannot leave a key stored without its schedule.
    let (daemon, context) = (daemon.clone(), grant.context.clone());
    let work = daemon.tasks.clone().spawn(async move { carry_out(&daemon, &context, &author, call).await });
    Ok(work.await.map_err(|cause| Error::new(ErrorCode::Internal, cause.to_string()))??.into())
}

async fn carry_out(
    daemon: &Arc<Daemon>,
    context: &Context,
    author: &Author,
    call: ScheduleCall,
) -> Result<ScheduleReport> {
    runs::note_endings(daemon);
    Ok(match call {
        ScheduleCall::ReadSchedules(_) => {
            let all = daemon.schedules.list().schedules;
            report(format!("schedules: {}", all.len()), all)
        }
        ScheduleCall::CreateSchedule(new) => {
            let CreateSchedule { task, cron, every_minutes, name, time_zone, tools, sites, permission } = new;
            let timing = timing(cron, every_minutes)?.ok_or_else(one_timing)?;
            let (options, mode) = (options(tools, sites, permission), RunMode::Agent);
            let add = AddSchedule { name, task, timing, time_zone, mode, options, images: Vec::new(), record: false };
            saved("created", saving::add(daemon, context, add, Some(author)).await?)
        }
        ScheduleCall::UpdateSchedule(change) => {
            let UpdateSchedule { id, task, cron, every_minutes, name, time_zone, tools, sites, permission, paused } =
                change;
            let (timing, options) = (timing(cron, every_minutes)?, options(tools, sites, permission));
            let edit = EditSchedule { id, name, task, timing, time_zone, options, ..EditSchedule::default() };
            let mut edited = saving::edit(daemon, context, edit, Some(author)).await?;
            if let Some(paused) = paused {
                edited.schedule = super::pause(daemon, &edited.schedule.id, paused)?;
            }
            saved("updated", edited)
        }
        ScheduleCall::TriggerSchedule(params) => {
            let conversation = runs::run_now(daemon, &params.id, Some(author)).await?.conversation.id;
            let summary = format!("started a run, in conversation {conversation}; it reports to the user, not to you");
            report(summary, vec![daemon.schedules.get(&params.id)?.view()])
        }
        ScheduleCall::DeleteSchedule(params) => {
            report(format!("removed schedule {}", saving::remove(daemon, &params.id, Some(author)).await?.id), vec![])
        }
    })
}

/// What someone who is asked to approve `call` needs to see.
pub fn detail(call: &ScheduleCall) -> String {
    let params = call.params();
    let given = params.as_object().into_iter().flatten().filter(|(name, value)| *name != "id" && !value.is_null());
    given.map(|(name, value)| format!("{name}: {value}")).collect::<Vec<_>>().join(", ")
}

/// Models fill in a zero or an empty list where they mean nothing.
fn timing(cron: Option<String>, every_minutes: Option<u32>) -> Result<Option<Timing>> {
    match (cron, every_minutes.filter(|minutes| *minutes > 0)) {
        (Some(_), Some(_)) => Err(one_timing()),
        (Some(expression), None) => Ok(Some(Timing::Cron { expression })),
        (None, minutes) => Ok(minutes.map(|minutes| Timing::Every { seconds: minutes.saturating_mul(60) })),
    }
}

fn options(tools: Option<Vec<String>>, sites: Option<Vec<String>>, permission: Option<Permission>) -> ChatOptions {
    let meant = |list: Option<Vec<String>>| list.filter(|list| !list.is_empty());
    ChatOptions { tools: meant(tools), sites: meant(sites), permission, ..ChatOptions::default() }
}

fn one_timing() -> Error {
    Error::new(ErrorCode::InvalidParams, "give either cron or every_minutes")
}

fn saved(verb: &str, SavedSchedule { schedule, warning }: SavedSchedule) -> ScheduleReport {
    let warning = warning.iter().map(|warning| format!(", but a run would fail now: {warning}")).collect::<String>();
    report(format!("{verb} schedule {}{warning}", schedule.id), vec![schedule])
}

fn report(summary: String, schedules: Vec<Schedule>) -> ScheduleReport {
    let line = |Schedule { id, job, next_run, runs, .. }| ScheduleLine {
        id,
        task: clip_line(&job.task, TASK_CHARS),
        when: job.when(),
        name: job.name,
        next_run,
        last_run: runs.first().map(|run| run.headline()),
    };
    ScheduleReport { summary, schedules: schedules.into_iter().map(line).collect() }
}
