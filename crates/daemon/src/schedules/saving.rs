//! Adding, editing and removing a schedule. Whatever can be refused is refused before anything is stored.

use std::sync::Arc;

use jiff::Timestamp;
use tabhand_chat::tools::check_options;
use tabhand_chat::{agents, new_id, settings};
use tabhand_home::environment;
use tabhand_protocol::chat::{ChatOptions, MAX_IMAGES};
use tabhand_protocol::remedy::Remedy;
use tabhand_protocol::schedules::{AddSchedule, EditSchedule, Job, RunMode, SavedSchedule, Schedule};
use tabhand_protocol::skills::SkillAuthor;
use tabhand_protocol::tools::page::{Eval, Keyboard};
use tabhand_protocol::{Context, Error, ErrorCode, Method, Result};
use tabhand_store::Redactor;

use super::agenda::Agenda;
use super::calendar::{Calendar, zone_of};
use super::rights::{Author, spelled_out};
use super::surroundings::{Surroundings, session_of};
use super::table::{Record, VERSION};
use super::{Scheduler, runs};

const MAX_NAME_CHARS: usize = 100;
/// The whole schedule is written again at each run, and every list carries it. Anything longer belongs in a skill.
const MAX_TASK_BYTES: usize = 16 * 1024;

/// A job that has passed every check, and whose secrets are stored.
struct Ready {
    job: Job,
    calendar: Calendar,
    skill_revision: Option<String>,
    surroundings: Surroundings,
    warning: Option<Error>,
}

pub async fn add(
    scheduler: &Arc<Scheduler>,
    context: &Context,
    params: AddSchedule,
    author: Option<&Author>,
) -> Result<SavedSchedule> {
    let _saving = scheduler.schedules.saving.lock().await;
    scheduler.schedules.check_room()?;
    let AddSchedule { name, task, timing, time_zone, mode, options, images, record, notify, keep_rest } = params;
    time_zone.iter().try_for_each(|name| super::zone_names::check(name, Timestamp::now()))?;
    let time_zone = time_zone.map_or_else(|| zone_of(&context.caller, Timestamp::now()), Ok)?;
    let base = author.map_or_else(|| defaults(scheduler, context, &options), |author| Ok(author.own_options()))?;
    let options = options.over(&base);
    let job = Job { name, task, timing, time_zone, mode, options, images, record, notify, keep_rest };
    let id = new_id();
    let Ready { job, calendar, skill_revision, surroundings, warning } =
        prepare(scheduler, context, job, author).await?;

    let now = Timestamp::now();
    let mut agenda = Agenda::default();
    agenda.plan(&calendar, now);
    let created_at = now.as_millisecond();
    let created_by = author.map(|author| author.conversation.clone());
    let agents_sites = author.map(|author| author.free_sites_in(&job.task));
    let record = Record {
        version: VERSION,
        id,
        created_at,
        created_by,
        job,
        skill_revision,
        agents_sites,
        surroundings,
        agenda,
        watch: Default::default(),
    };
    if let Err(error) = scheduler.schedules.insert(record.clone()) {
        discard(scheduler, &record.surroundings).await;
        return Err(error);
    }
    Ok(SavedSchedule { schedule: record.view(), warning })
}

pub async fn edit(
    scheduler: &Arc<Scheduler>,
    editor: &Context,
    params: EditSchedule,
    author: Option<&Author>,
) -> Result<SavedSchedule> {
    let _saving = scheduler.schedules.saving.lock().await;
    let old = scheduler.schedules.get(&params.id)?;
    author.iter().try_for_each(|author| author.check_holds(&old))?;
    params.time_zone.iter().try_for_each(|name| super::zone_names::check(name, Timestamp::now()))?;
    let base = if params.reset { defaults(scheduler, editor, &params.options)? } else { old.job.options.clone() };
    let job = Job {
        name: params.name.or(old.job.name.clone()),
        task: params.task.unwrap_or(old.job.task.clone()),
        timing: params.timing.unwrap_or(old.job.timing.clone()),
        time_zone: params.time_zone.unwrap_or(old.job.time_zone.clone()),
        mode: params.mode.unwrap_or(old.job.mode),
        options: edited_options(params.options, base),
        images: params.images.unwrap_or(old.job.images.clone()),
        record: params.record.unwrap_or(old.job.record),
        notify: params.notify.unwrap_or(old.job.notify),
        keep_rest: params.keep_rest.unwrap_or(old.job.keep_rest),
    };
    let address = |job: &Job| (job.options.agent.clone(), job.options.provider.clone(), job.options.base_url.clone());
    let had_no_agent = old.job.options.agent.is_none() || old.job.mode == RunMode::Replay;
    let moved = address(&job) != address(&old.job) || (had_no_agent && job.mode != RunMode::Replay);
    let context = match author {
        Some(_) => old.surroundings.context(&scheduler.database).await?,
        None => old.surroundings.edited(&scheduler.database, editor, moved).await?,
    };
    let Ready { job, calendar, skill_revision, surroundings, warning } =
        prepare(scheduler, &context, job, author).await?;

    let saved = scheduler.schedules.update(&old.id, |record| {
        if (&job.timing, &job.time_zone) != (&record.job.timing, &record.job.time_zone) {
            record.agenda.plan(&calendar, Timestamp::now());
        }
        if job.task != record.job.task {
            record.watch = Default::default();
            record.agents_sites = author.map(|author| author.free_sites_in(&job.task));
        }
        record.job = job;
        record.skill_revision = skill_revision;
        record.surroundings = surroundings.clone();
        Ok(())
    });
    discard(scheduler, if saved.is_ok() { &old.surroundings } else { &surroundings }).await;
    Ok(SavedSchedule { schedule: saved?.0.view(), warning })
}

pub async fn remove(scheduler: &Scheduler, id: &str, author: Option<&Author>) -> Result<Schedule> {
    let _saving = scheduler.schedules.saving.lock().await;
    let record = scheduler.schedules.get(id)?;
    if let Some(author) = author {
        author.check_holds(&record)?;
        // Or it could make the schedule anew, and so repeat that run.
        record.agenda.obstacle().map_or(Ok(()), |run| Err(runs::in_the_way(id, run)))?;
    }
    // A locked keychain must not keep a schedule running. It keeps the key, and the user is told.
    let record = scheduler.schedules.remove(id)?;
    record.surroundings.forget(&scheduler.database).await.map_err(|cause| {
        Error::new(cause.code, format!("the schedule was removed, but not its key: {cause}"))
            .with_hint("Remove Tabhand's entry that starts with schedule/ from your system's keychain.")
    })?;
    Ok(record.view())
}

fn defaults(scheduler: &Scheduler, context: &Context, given: &ChatOptions) -> Result<ChatOptions> {
    settings::for_new_conversation(&*scheduler.database.store()?, &context.caller, given)
}

/// Stored options name every tool, so a switch must change that list, and a new list must not meet an old switch.
fn edited_options(change: ChatOptions, mut base: ChatOptions) -> ChatOptions {
    if change.tools.is_some() {
        base.allow_eval = None;
        base.allow_keyboard = None;
    }
    let switches = [(change.allow_eval, Eval::NAME), (change.allow_keyboard, Keyboard::NAME)];
    let mut options = change.over(&base);
    for (_, method) in switches.into_iter().filter(|(on, _)| *on == Some(true)) {
        options.tools.iter_mut().for_each(|tools| tools.push(method.to_owned()));
    }
    options
}

async fn prepare(
    scheduler: &Arc<Scheduler>,
    context: &Context,
    mut job: Job,
    author: Option<&Author>,
) -> Result<Ready> {
    job.name = job.name.map(|name| name.trim().to_owned()).filter(|name| !name.is_empty());
    check(&job)?;
    let calendar = Calendar::new(&job.timing, &job.time_zone)?;
    calendar.check(Timestamp::now())?;
    let store = scheduler.database.store()?;
    check_options(&job.options)?;
    agents::check_names(&store, &job.options)?;
    let skill = runs::check_skill(scheduler, &context.caller, &job)?;
    // As in a conversation, a built-in skill brings its own tools where none are named.
    if let Some(builtin) = skill.as_ref().filter(|skill| skill.author == SkillAuthor::Builtin) {
        job.options.tools = job.options.tools.or(builtin.tools.clone());
    }
    job.options = spelled_out(job.options)?;
    author.iter().try_for_each(|author| author.check_covers(&job.options))?;
    let skill_revision = skill.map(|skill| skill.revision);

    let mut key = None;
    let mut warning = None;
    if job.mode != RunMode::Replay {
        match agents::choose(&store, &environment(&context.caller), job.options.clone()).await {
            Ok(chosen) => (job.options, key) = (chosen.options, chosen.key),
            Err(error) if may_mend(&error) => warning = Some(error),
            Err(error) => return Err(error),
        }
    }
    match scheduler.browsers.check_spec(&session_of(&scheduler.browsers, context)?, &context.caller) {
        Err(error) if may_mend(&error) => warning = warning.or(Some(error)),
        checked => checked?,
    }
    let key = key.as_deref().or(context.caller.var("TABHAND_API_KEY").map(str::trim));
    check_no_credential(&job, key)?;
    // A plain replay calls no agent, so it keeps no key, and a locked keychain cannot stop it.
    let needs = if job.mode == RunMode::Replay { &ChatOptions::default() } else { &job.options };
    let surroundings = Surroundings::keep(&scheduler.database, &scheduler.browsers, context, needs, key).await?;
    Ok(Ready { job, calendar, skill_revision, surroundings, warning })
}

/// What is missing now, such as a model that is not started, may be there when the run is due.
fn may_mend(error: &Error) -> bool {
    use ErrorCode::{BrowserNotFound, ModelAuth, ModelUnreachable, NoAgent};
    matches!(error.code, NoAgent | ModelAuth | ModelUnreachable | BrowserNotFound)
}

fn check(job: &Job) -> Result<()> {
    let past = |message: String| Err(Error::new(ErrorCode::LimitExceeded, message));
    if job.task.trim().is_empty() {
        return Err(Error::new(ErrorCode::InvalidParams, "the task is empty").with_hint("Say what should be done."));
    }
    if job.task.len() > MAX_TASK_BYTES {
        return past(format!("a scheduled task has at most {MAX_TASK_BYTES} bytes"));
    }
    if job.name.as_ref().is_some_and(|name| name.chars().count() > MAX_NAME_CHARS) {
        return past(format!("a schedule's name has at most {MAX_NAME_CHARS} characters"));
    }
    if job.images.len() > MAX_IMAGES {
        return past(format!("a task takes at most {MAX_IMAGES} images"));
    }
    if job.mode != RunMode::Agent && (job.record || !job.images.is_empty()) {
        return Err(Error::new(ErrorCode::InvalidParams, "a replay takes no images and makes no video"));
    }
    match job.images.iter().find(|image| !image.is_absolute() || !image.is_file()) {
        Some(image) => Err(Error::new(ErrorCode::FileError, format!("{} is not a file", image.display()))),
        None => Ok(()),
    }
}

/// The history masks credentials as it is written. A task must be kept as it is, so it cannot hold one.
fn check_no_credential(job: &Job, key: Option<&str>) -> Result<()> {
    let mut redactor = Redactor::default();
    // A made-up key for a local server, such as `test`, is an ordinary word.
    key.iter().filter(|key| key.len() >= 16).for_each(|key| redactor.learn(key));
    if job.name.iter().chain([&job.task]).chain(&job.options.base_url).all(|text| redactor.text(text) == *text) {
        return Ok(());
    }
    Err(Error::new(ErrorCode::InvalidParams, "the schedule would hold a key or password in plain text")
        .with_hint("Make it a secret, and name that in the task instead.")
        .and_remedy(Remedy::StoreSecret))
}

async fn discard(scheduler: &Scheduler, surroundings: &Surroundings) {
    if let Err(error) = surroundings.forget(&scheduler.database).await {
        tracing::warn!(%error, "cannot remove a key that no schedule uses");
    }
}
