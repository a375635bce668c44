//! The schedule tools of a conversation's agent.

use std::sync::Arc;

use async_trait::async_trait;
use tabhand_chat::ScheduleTools;
use tabhand_protocol::chat::{ChatOptions, Conversation, Permission};
use tabhand_protocol::schedules::{AddSchedule, EditSchedule, RunMode, SavedSchedule, Schedule, Timing};
use tabhand_protocol::text::clip_line;
use tabhand_protocol::tools::schedule::{CreateSchedule, ScheduleLine, ScheduleReport, UpdateSchedule};
use tabhand_protocol::tools::{ScheduleCall, ToolOutput};
use tabhand_protocol::{Context, Error, ErrorCode, Result};
use tabhand_sessions::gate::Grant;

use super::rights::Author;
use super::surroundings::session_of;
use super::{Scheduler, runs, saving};

/// Enough to tell schedules apart, without fifty whole tasks in the model's context.
const TASK_CHARS: usize = 300;

#[async_trait]
impl ScheduleTools for Scheduler {
    async fn run(self: Arc<Self>, chat: Conversation, grant: &Grant, call: ScheduleCall) -> Result<ToolOutput> {
        let session = session_of(&self.browsers, &grant.context)?;
        let author = Author {
            conversation: chat.id,
            options: chat.options,
            methods: grant.tools.clone(),
            sites: grant.limits.sites().map(<[_]>::to_vec),
            scope: grant.limits.scope(&session),
            session,
        };
        // A task of its own, so that a Stop cannot leave a key stored without its schedule.
        let context = grant.context.clone();
        let work = self.lifetime.tasks.clone().spawn(async move { carry_out(&self, &context, &author, call).await });
        Ok(work.await.map_err(|cause| Error::new(ErrorCode::Internal, cause.to_string()))??.into())
    }
}

async fn carry_out(
    scheduler: &Arc<Scheduler>,
    context: &Context,
    author: &Author,
    call: ScheduleCall,
) -> Result<ScheduleReport> {
    runs::note_endings(scheduler);
    Ok(match call {
        ScheduleCall::ReadSchedules(_) => {
            let all = scheduler.schedules.list().schedules;
            report(format!("schedules: {}", all.len()), all)
        }
        ScheduleCall::CreateSchedule(new) => {
            let CreateSchedule { task, cron, every_minutes, name, time_zone, tools, sites, permission, notify } = new;
            let timing = timing(cron, every_minutes)?.ok_or_else(one_timing)?;
            let options = options(tools, sites, permission);
            let mode = RunMode::Agent;
            let add = AddSchedule {
                name,
                task,
                timing,
                time_zone,
                mode,
                options,
                images: Vec::new(),
                record: false,
                notify: notify.unwrap_or_default(),
                keep_rest: false,
            };
            saved("created", saving::add(scheduler, context, add, Some(author)).await?)
        }
        ScheduleCall::UpdateSchedule(change) => {
            let UpdateSchedule {
                id,
                task,
                cron,
                every_minutes,
                name,
                time_zone,
                tools,
                sites,
                permission,
                notify,
                paused,
            } = change;
            let timing = timing(cron, every_minutes)?;
            let options = options(tools, sites, permission);
            let edit = EditSchedule { id, name, task, timing, time_zone, options, notify, ..EditSchedule::default() };
            let mut edited = saving::edit(scheduler, context, edit, Some(author)).await?;
            if let Some(paused) = paused {
                edited.schedule = super::pause(scheduler, &edited.schedule.id, paused)?;
            }
            saved("updated", edited)
        }
        ScheduleCall::TriggerSchedule(params) => {
            let conversation = runs::run_now(scheduler, &params.id, Some(author)).await?.conversation.id;
            let summary = format!("started a run, in conversation {conversation}; it reports to the user, not to you");
            report(summary, vec![scheduler.schedules.get(&params.id)?.view()])
        }
        ScheduleCall::DeleteSchedule(params) => report(
            format!("removed schedule {}", saving::remove(scheduler, &params.id, Some(author)).await?.id),
            vec![],
        ),
    })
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
