//! Schedules: `agenda` holds the rules, `table` stores what they decide, and `runs` carries a run out as a conversation.

mod agenda;
mod calendar;
mod difference;
mod notify;
mod rights;
mod runs;
mod saving;
mod surroundings;
mod table;
mod tools;
mod watch;
mod zone_names;

use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use tabhand_chat::{Chats, scheduled};
use tabhand_home::{Database, Home};
use tabhand_protocol::remedy::{Remedy, ScheduleRemedy};
use tabhand_protocol::schedules::Schedule;
use tabhand_protocol::{Error, ErrorCode, Result};
use tabhand_sessions::Lifetime;
use tabhand_sessions::browsers::Browsers;
use tabhand_skills::Library;

pub use self::runs::{note_endings, run_now};
pub use self::saving::{add, edit, remove};
use self::table::Schedules;

/// A timer counts neither sleep nor a change of the clock, so the clock itself is read at least this often.
const LOOK_AT_THE_CLOCK: Duration = Duration::from_secs(5);
/// The command that starts a daemon may be one that pauses, edits or removes an overdue schedule. It goes first.
const FIRST_LOOK: Duration = Duration::from_secs(3);

pub struct Scheduler {
    pub schedules: Schedules,
    home: Home,
    database: Arc<Database>,
    browsers: Arc<Browsers>,
    skills: Arc<Library>,
    pub chats: Arc<Chats>,
    lifetime: Lifetime,
}

impl Scheduler {
    pub fn new(
        home: Home,
        database: Arc<Database>,
        browsers: Arc<Browsers>,
        skills: Arc<Library>,
        chats: Arc<Chats>,
        lifetime: Lifetime,
    ) -> Self {
        let schedules = Schedules::load(home.clone(), lifetime.presence.clone());
        Self { schedules, home, database, browsers, skills, chats, lifetime }
    }
}

/// Takes up the runs that the last daemon left, and then starts each run when it is due.
pub fn start(scheduler: &Arc<Scheduler>) {
    runs::take_up(scheduler);
    let scheduler = scheduler.clone();
    tokio::spawn(async move {
        tokio::time::sleep(FIRST_LOOK).await;
        while !scheduler.lifetime.shutdown.is_cancelled() {
            let wait = tick(&scheduler, Timestamp::now());
            tokio::time::timeout(wait, scheduler.schedules.changed()).await.ok();
        }
    });
}

/// Answers with how long to wait for the next look.
fn tick(scheduler: &Arc<Scheduler>, now: Timestamp) -> Duration {
    runs::note_endings(scheduler);
    let mut wait = LOOK_AT_THE_CLOCK;
    for id in scheduler.schedules.ids() {
        // The claim is on disk before the run starts. One that cannot be stored starts nothing, and stays due.
        let ticked = scheduler.schedules.update(&id, |record| Ok(record.agenda.tick(&record.calendar()?, now)));
        let Ok((record, started)) = ticked else { continue };
        if let Some(next) = record.agenda.next.filter(|next| *next > now) {
            wait = wait.min(next.duration_since(Timestamp::now()).try_into().unwrap_or_default());
        }
        if let Some(number) = started {
            runs::start(scheduler, record, number);
        }
    }
    wait
}

pub fn pause(scheduler: &Scheduler, id: &str, paused: bool) -> Result<Schedule> {
    let (record, ()) = scheduler.schedules.update(id, |record| {
        record.agenda.set_paused(paused, &record.calendar()?, Timestamp::now());
        Ok(())
    })?;
    Ok(record.view())
}

pub fn clear(scheduler: &Scheduler, id: &str) -> Result<Schedule> {
    let record = scheduler.schedules.get(id)?;
    let Some(run) = record.agenda.obstacle().filter(|run| run.needs_review()) else {
        return Err(Error::new(ErrorCode::Conflict, format!("schedule {id} has no unknown run to clear"))
            .with_remedy(Remedy::schedule(id, ScheduleRemedy::Show)));
    };
    // An agent that outlived the daemon may still be at work.
    run.conversation.iter().try_for_each(|conversation| scheduled::confirm_gone(&scheduler.chats, conversation))?;
    let (record, ()) = scheduler.schedules.update(id, |record| {
        record.agenda.clear();
        Ok(())
    })?;
    Ok(record.view())
}
