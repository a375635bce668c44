//! Schedules: `agenda` holds the rules, `book` stores what they decide, and `runs` carries a run out as a conversation.

mod agenda;
mod book;
mod calendar;
mod notify;
mod rights;
mod runs;
mod saving;
mod surroundings;
mod tools;
mod zone_names;

use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use serde_json::{Value, json};
use tabhand_protocol::schedules::{Schedule, SchedulesCall};
use tabhand_protocol::{Error, ErrorCode, Result};

pub use self::book::Schedules;
pub use self::runs::{is_run, sites_of_agents_task};
pub use self::tools::{detail, run_tool};
use crate::server::Incoming;
use crate::{Daemon, chat};

/// A timer counts neither sleep nor a change of the clock, so the clock itself is read at least this often.
const LOOK_AT_THE_CLOCK: Duration = Duration::from_secs(5);
/// The command that starts a daemon may be one that pauses, edits or removes an overdue schedule. It goes first.
const FIRST_LOOK: Duration = Duration::from_secs(3);

pub async fn handle(request: &Incoming, call: SchedulesCall) -> Result<Value> {
    let (daemon, context) = (&request.daemon, &request.context);
    runs::note_endings(daemon);
    Ok(match call {
        SchedulesCall::ListSchedules(_) => json!(daemon.schedules.list()),
        SchedulesCall::GetSchedule(params) => json!(daemon.schedules.get(&params.id)?.view()),
        SchedulesCall::AddSchedule(params) => json!(saving::add(daemon, context, params, None).await?),
        SchedulesCall::EditSchedule(params) => json!(saving::edit(daemon, context, params, None).await?),
        SchedulesCall::PauseSchedule(params) => json!(pause(daemon, &params.id, params.paused)?),
        SchedulesCall::RunSchedule(params) => json!(runs::run_now(daemon, &params.id, None).await?),
        SchedulesCall::ClearSchedule(params) => json!(clear(daemon, &params.id)?),
        SchedulesCall::RemoveSchedule(params) => json!(saving::remove(daemon, &params.id, None).await?),
    })
}

/// Takes up the runs that the last daemon left, and then starts each run when it is due.
pub fn start(daemon: &Arc<Daemon>) {
    runs::take_up(daemon);
    let daemon = daemon.clone();
    tokio::spawn(async move {
        tokio::time::sleep(FIRST_LOOK).await;
        while !daemon.shutdown.is_cancelled() {
            let wait = tick(&daemon, Timestamp::now());
            tokio::time::timeout(wait, daemon.schedules.changed()).await.ok();
        }
    });
}

/// Answers with how long to wait for the next look.
fn tick(daemon: &Arc<Daemon>, now: Timestamp) -> Duration {
    runs::note_endings(daemon);
    let mut wait = LOOK_AT_THE_CLOCK;
    for id in daemon.schedules.ids() {
        // The claim is on disk before the run starts. One that cannot be stored starts nothing, and stays due.
        let ticked = daemon.schedules.update(&id, |record| Ok(record.agenda.tick(&record.calendar()?, now)));
        let Ok((record, started)) = ticked else { continue };
        if let Some(next) = record.agenda.next.filter(|next| *next > now) {
            wait = wait.min(next.duration_since(Timestamp::now()).try_into().unwrap_or_default());
        }
        if let Some(number) = started {
            runs::start(daemon, record, number);
        }
    }
    wait
}

fn pause(daemon: &Daemon, id: &str, paused: bool) -> Result<Schedule> {
    let (record, ()) = daemon.schedules.update(id, |record| {
        record.agenda.set_paused(paused, &record.calendar()?, Timestamp::now());
        Ok(())
    })?;
    Ok(record.view())
}

fn clear(daemon: &Daemon, id: &str) -> Result<Schedule> {
    let record = daemon.schedules.get(id)?;
    let Some(run) = record.agenda.obstacle().filter(|run| run.needs_review()) else {
        return Err(Error::new(ErrorCode::Conflict, format!("schedule {id} has no unknown run to clear"))
            .with_hint(format!("See its runs with `tabhand schedule show {id}`.")));
    };
    // An agent that outlived the daemon may still be at work.
    run.conversation.iter().try_for_each(|conversation| chat::scheduled::confirm_gone(daemon, conversation))?;
    let (record, ()) = daemon.schedules.update(id, |record| {
        record.agenda.clear();
        Ok(())
    })?;
    Ok(record.view())
}
