//! Carries out a run that the agenda has claimed.
//!
//! The claim is stored first, then the conversation's message, whose id follows from the claim, and only then can
//! anything act. So after a kill, a claim without its message has done nothing and may start, and a claim with
//! one takes that conversation's outcome and is never started again.

use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use tabhand_chat::request::send::{self, Sender};
use tabhand_chat::scheduled;
use tabhand_protocol::chat::{ChatOptions, ChatState, Ending, FileInput, MessageOrigin, News, SendMessage, Sent};
use tabhand_protocol::remedy::{ChatRemedy, Remedy, ScheduleRemedy};
use tabhand_protocol::replay::StartReplay;
use tabhand_protocol::schedules::{Job, Notify, RunMode, ScheduleRun};
use tabhand_protocol::skills::{SkillAuthor, SkillInfo, named_in};
use tabhand_protocol::text::clip_line;
use tabhand_protocol::{Caller, Error, ErrorCode, Result};
use tabhand_sessions::rights::secrets;
use tabhand_skills::Library;
use tabhand_skills::traces::Replayable;
use tokio::sync::oneshot;

use super::rights::{Author, pinned};
use super::table::Record;
use super::{Scheduler, notify};

/// Between tries to store how a run ended, as on a full disk.
const RETRY: Duration = Duration::from_secs(10);

pub async fn run_now(scheduler: &Arc<Scheduler>, id: &str, author: Option<&Author>) -> Result<Sent> {
    let (record, number) = scheduler.schedules.update(id, |record| {
        author.iter().try_for_each(|author| author.check_holds(record))?;
        record.agenda.run_now(Timestamp::now()).map_err(|run| in_the_way(id, &run))
    })?;
    let panicked = |_| Error::new(ErrorCode::Internal, "the run panicked as it started");
    start(scheduler, record, number).await.map_err(panicked)?
}

/// The answer comes once the run has its conversation.
pub fn start(scheduler: &Arc<Scheduler>, record: Record, number: u32) -> oneshot::Receiver<Result<Sent>> {
    let (tell, told) = oneshot::channel();
    let run = Run { scheduler: scheduler.clone(), record, number };
    let working = scheduler.lifetime.work.hold();
    scheduler.lifetime.tasks.spawn(async move {
        let sent = run.begin().await;
        let conversation = sent.as_ref().map(|sent| sent.conversation.id.clone()).map_err(Clone::clone);
        conversation.iter().for_each(|conversation| run.attach(conversation));
        tell.send(sent).ok();
        match conversation {
            Ok(conversation) => run.see_out(&conversation).await,
            // The claim stays, and the next daemon starts it.
            Err(_) if run.scheduler.lifetime.shutdown.is_cancelled() => {}
            Err(error) => run.finish(Ending::new(ChatState::Failed, None, Some(error))).await,
        }
        drop(working);
    });
    told
}

/// Deals with the runs that were claimed and not finished when the last daemon went.
pub fn take_up(scheduler: &Arc<Scheduler>) {
    for record in scheduler.schedules.running() {
        let Some(ScheduleRun { number, conversation, .. }) = record.agenda.running().cloned() else { continue };
        let run = Run { scheduler: scheduler.clone(), record, number };
        let ending = match scheduled::find(&scheduler.chats, &run.message_id()) {
            Ok(None) if conversation.is_none() => {
                start(scheduler, run.record, number);
                continue;
            }
            Ok(Some(conversation)) => {
                run.attach(&conversation);
                scheduled::ending(&scheduler.chats, &conversation)
                    .map(|ending| ending.unwrap_or_else(|| lost(&"it is active")))
            }
            Ok(None) => Ok(lost(&"its conversation is gone")),
            Err(cause) => Err(cause),
        };
        let ending = ending.unwrap_or_else(|cause| lost(&cause));
        run.store(&ending).ok();
        scheduler.lifetime.tasks.spawn(async move { run.finish(ending).await });
    }
}

/// Brings the agendas up to the conversations, so that whoever saw a run end is never told that it still runs.
pub fn note_endings(scheduler: &Arc<Scheduler>) {
    for record in scheduler.schedules.running() {
        if let Some(ScheduleRun { number, conversation: Some(conversation), .. }) = record.agenda.running().cloned()
            && let Ok(Some(ending)) = scheduled::ending(&scheduler.chats, &conversation)
        {
            Run { scheduler: scheduler.clone(), record, number }.store(&ending).ok();
        }
    }
}

pub fn in_the_way(id: &str, run: &ScheduleRun) -> Error {
    let number = run.number;

    if run.needs_review() {
        let remedy = Remedy::ClearRun { schedule: id.to_owned(), conversation: run.conversation.clone() };
        return Error::new(ErrorCode::Conflict, format!("the outcome of run {number} is unknown")).with_remedy(remedy);
    }
    let error = Error::new(ErrorCode::Conflict, format!("run {number} is still running"));
    match &run.conversation {
        Some(conversation) => error.with_remedy(Remedy::chat(conversation, ChatRemedy::Stop)),
        None => error,
    }
}

/// The skill that `job` runs, if it can run with the arguments given.
pub fn check_skill(scheduler: &Scheduler, caller: &Caller, job: &Job) -> Result<Option<SkillInfo>> {
    if job.mode != RunMode::Agent {
        let stored = secrets::list(&*scheduler.database.store()?)?;
        let StartReplay { skill, arguments, keep_rest, takeover, .. } = replay_of(&scheduler.skills, caller, job)?;
        let planned =
            Replayable::find(&scheduler.skills, &stored, caller, &skill)?.plan(&arguments, keep_rest, takeover);
        planned.map_err(|error| match error.code {
            ErrorCode::MissingArguments => Error::new(error.code, error.message)
                .with_hint("Write NAME=VALUE into the task for each, or take the recorded values.")
                .and_remedy(Remedy::flag("--keep-rest")),
            _ => error,
        })?;
    }
    let Some((name, _)) = named_in(&job.task) else { return Ok(None) };
    let skill = scheduler.skills.find_enabled(caller, name)?;
    skill.package.document.arguments(&job.task)?;
    Ok(Some(skill.info))
}

fn replay_of(library: &Library, caller: &Caller, job: &Job) -> Result<StartReplay> {
    let (name, _) = named_in(&job.task).ok_or_else(|| {
        Error::new(ErrorCode::InvalidParams, "the task of a replay names its skill")
            .with_hint("Write it as /NAME, with any arguments as NAME=VALUE.")
    })?;
    let arguments = library.find_enabled(caller, name)?.package.document.given(&job.task)?;
    // An agent would read these words. A replay would pass over them, and use the recorded values.
    if !arguments.text.is_empty() {
        let message = format!("{:?} is given for no parameter of /{name}", clip_line(&arguments.text, 80));
        return Err(Error::new(ErrorCode::InvalidParams, message)
            .with_hint("Write NAME=VALUE, with quotes around a value that has spaces."));
    }
    let as_text = |value: &serde_json::Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    Ok(StartReplay {
        skill: name.to_owned(),
        arguments: arguments.values.iter().map(|(name, value)| (name.clone(), as_text(value))).collect(),
        keep_rest: job.keep_rest,
        options: job.options.clone(),
        takeover: job.mode == RunMode::ReplayWithTakeover,
        ..StartReplay::default()
    })
}

fn lost(cause: &dyn std::fmt::Display) -> Ending {
    let error = Error::new(ErrorCode::OutcomeUnknown, format!("Tabhand cannot tell how the run ended: {cause}"));
    Ending::new(ChatState::Unknown, None, Some(error))
}

struct Run {
    scheduler: Arc<Scheduler>,
    /// As it was when the run was claimed. An edit counts from the next run on.
    record: Record,
    number: u32,
}

impl Run {
    fn message_id(&self) -> String {
        format!("schedule-{}-{}", self.record.id, self.number)
    }

    fn origin(&self) -> MessageOrigin {
        MessageOrigin::Schedule {
            id: self.record.id.clone(),
            free_sites: self.record.agents_sites.clone(),
            notify: self.record.job.notify,
        }
    }

    fn message(&self, options: ChatOptions) -> SendMessage {
        let job = &self.record.job;
        let text = job.task.clone();
        let images = job.images.iter().cloned().map(FileInput::Path).collect();
        SendMessage {
            message_id: self.message_id(),
            text,
            images,
            record: job.record,
            options,
            ..SendMessage::default()
        }
    }

    /// A run that cannot start still gets its conversation, so that it shows wherever the others do.
    async fn begin(&self) -> Result<Sent> {
        let scheduler = &self.scheduler;
        let job = &self.record.job;
        let stopping = || Error::new(ErrorCode::Cancelled, "the daemon is stopping, so the run starts with the next");
        let sent = match scheduler.lifetime.shutdown.run_until_cancelled(self.send()).await {
            Some(Ok(sent)) => sent,
            Some(Err(error)) if !scheduler.lifetime.shutdown.is_cancelled() => {
                send::store_refused(&scheduler.chats, self.origin(), self.message(job.options.clone()), error)?
            }
            _ => return Err(stopping()),
        };
        scheduled::rename(
            &scheduler.chats,
            &sent.conversation.id,
            format!("{} (run {})", self.record.title(), self.number),
        );
        Ok(sent)
    }

    async fn send(&self) -> Result<Sent> {
        let scheduler = &self.scheduler;
        let job = &self.record.job;
        let context = self.record.surroundings.context(&scheduler.database).await?;
        scheduler.browsers.check_reachable(&context.session, &context.caller).await?;
        // Or an agent could lend itself this schedule's rights, by way of the library.
        if let Some(skill) = check_skill(scheduler, &context.caller, job)?
            && skill.author == SkillAuthor::Agent
            && self.record.skill_revision.as_ref() != Some(&skill.revision)
        {
            let message = format!("an agent has changed the skill {} since the schedule was saved", skill.name);
            let remedy = Remedy::schedule(&self.record.id, ScheduleRemedy::AcceptSkill);
            return Err(Error::new(ErrorCode::Forbidden, message).with_remedy(remedy));
        }
        let options = pinned(job.options.clone())?;
        let sender = Sender { context, origin: self.origin(), cancel: scheduler.lifetime.shutdown.clone(), gone: None };
        if job.mode == RunMode::Agent {
            return send::send(&scheduler.chats, &sender, self.message(options)).await;
        }
        let replay = replay_of(&scheduler.skills, &sender.context.caller, job)?;
        send::start_replay(&scheduler.chats, &sender, StartReplay { options, message_id: self.message_id(), ..replay })
            .await
    }

    /// If this cannot be stored, the message's id still leads to the conversation.
    fn attach(&self, conversation: &str) {
        let attached = self.scheduler.schedules.update(&self.record.id, |record| {
            record.agenda.attach(self.number, conversation);
            Ok(())
        });
        attached.ok();
    }

    async fn see_out(&self, conversation: &str) {
        let ending = match scheduled::until_ended(&self.scheduler.chats, conversation).await {
            Ok(ending) => ending,
            // Only the user deletes a conversation, and that stops it first.
            Err(cause) if cause.code == ErrorCode::NotFound => Ending::new(ChatState::Stopped, None, None),
            Err(cause) => lost(&cause),
        };
        let keeps_its_page = ending.state == ChatState::Unknown;
        self.finish(ending).await;
        if !keeps_its_page && !self.scheduler.lifetime.shutdown.is_cancelled() {
            scheduled::close_session(&self.scheduler.chats, conversation).await;
            scheduled::unload_finished(&self.scheduler.chats);
        }
    }

    /// Answers with what a schedule that tells only of changes has to tell.
    fn store(&self, ending: &Ending) -> Result<Option<String>> {
        let chats = &self.scheduler.chats;
        let is_watch = self.record.job.notify == Notify::Change;
        let conversation = if is_watch { scheduled::find(chats, &self.message_id())? } else { None };
        let result = conversation.as_ref().map(|id| scheduled::result(chats, id)).transpose()?.flatten();
        let (record, news) = self.scheduler.schedules.update(&self.record.id, |record| {
            let (Some(run), true) = (record.agenda.finish(self.number, ending, Timestamp::now()), is_watch) else {
                return Ok(None);
            };
            let news = record.watch.note(ending, result);
            run.news.clone_from(&news.text);
            Ok(Some(news))
        })?;
        let text = record.agenda.runs.into_iter().find(|run| run.number == self.number).and_then(|run| run.news);
        if let Some(id) = conversation {
            scheduled::tell(chats, &id, news.unwrap_or_else(|| News { text: text.clone(), ..News::default() }));
        }
        Ok(text)
    }

    async fn finish(&self, ending: Ending) {
        let scheduler = &self.scheduler;
        tracing::info!(schedule = self.record.id, run = self.number, state = %ending.state, "a run ended");
        let body = match self.record.job.notify {
            Notify::Always => {
                let run = ScheduleRun { state: ending.state, verdict: Some(ending.verdict), ..ScheduleRun::default() };
                let cause = ending.error.iter().map(|error| format!(": {error}")).collect::<String>();
                Some(format!("Run {} {}{cause}", self.number, run.headline()))
            }
            Notify::Change => self.store(&ending).ok().flatten(),
            Notify::Never => None,
        };
        // A connected extension tells of every conversation that it saw at work.
        if let Some(body) = body
            && !scheduler.lifetime.shutdown.is_cancelled()
            && !scheduler.browsers.user.any_connected()
        {
            tokio::spawn(notify::desktop(
                self.scheduler.home.clone(),
                self.record.surroundings.caller(),
                self.record.title(),
                body,
            ));
        }
        while self.store(&ending).is_err_and(|error| error.code != ErrorCode::NotFound) {
            if scheduler.lifetime.shutdown.run_until_cancelled(tokio::time::sleep(RETRY)).await.is_none() {
                return;
            }
        }
    }
}
