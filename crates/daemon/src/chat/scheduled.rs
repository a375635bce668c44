//! A scheduled run is a conversation that no client started, and that nobody may be watching.

use std::sync::Arc;

use tabhand_protocol::chat::{ChatEvent, ChatRequest, ChatState, Conversation, Ending, Message, StepOutcome, Verdict};
use tabhand_protocol::{Error, ErrorCode, Result};

use super::feed::entries_after;
use super::live::Live;
use super::machine::Command;
use super::{review, session};
use crate::Daemon;

const BRIEFING: &str = "This is a scheduled run, and the user is not watching. \
    Do not ask questions: if something is missing, stop and say what.";

/// The conversation that holds this message.
pub fn find(daemon: &Daemon, message_id: &str) -> Result<Option<String>> {
    Ok(daemon.chats.store()?.find_message(message_id)?.map(|(id, _)| id))
}

pub fn conversation_of(daemon: &Daemon, session: &str) -> Option<Conversation> {
    daemon.chats.live.lock().values().find(|live| session::name(&live.id) == session).map(|live| live.view())
}

/// A title is not worth failing a run for.
pub fn rename(daemon: &Daemon, id: &str, title: String) {
    daemon.chats.get(id).and_then(|live| live.run(Command::Rename(title))).ok();
}

/// `None` while it is at work.
pub fn ending(daemon: &Daemon, id: &str) -> Result<Option<Ending>> {
    let live = daemon.chats.get(id)?;
    let Some(ending) = live.view().request.and_then(|request| request.ending) else { return Ok(None) };
    // Only checks that passed show that an agent went on to find out what came of such a step.
    let is_cut_short = matches!(ending.state, ChatState::Stopped | ChatState::Failed);
    let is_unproven = ending.state == ChatState::Completed && ending.verdict != Verdict::ChecksPassed;
    if !is_cut_short && !is_unproven {
        return Ok(Some(ending));
    }
    let mut step = step_with_lost_input(&live)?;
    if is_cut_short && step.is_none() {
        let unknown = review::review(&live)?.actions.into_iter().rfind(|action| action.outcome == StepOutcome::Unknown);
        step = unknown.map(|action| action.summary);
    }
    let Some(step) = step else { return Ok(Some(ending)) };
    let error = Error::new(ErrorCode::OutcomeUnknown, format!("it {} after an unknown step: {step}", ending.state));
    Ok(Some(Ending { state: ChatState::Unknown, error: Some(error), ..ending }))
}

/// The summary of the last step that reported an unknown outcome. A read can, for the action before it.
fn step_with_lost_input(live: &Live) -> Result<Option<String>> {
    let first = live.view().request.map_or(1, |request| request.first_seq);
    let mut entries = entries_after(&live.store, &live.id, first - 1)?.into_iter().rev();
    Ok(entries.find_map(|entry| match entry.event {
        ChatEvent::StepEnded { result, .. } if result.error.as_ref()?.code == ErrorCode::OutcomeUnknown => {
            Some(result.summary)
        }
        _ => None,
    }))
}

pub async fn until_ended(daemon: &Daemon, id: &str) -> Result<Ending> {
    loop {
        daemon.chats.get(id)?.until(|chat| chat.request.as_ref().is_some_and(|last| last.ending.is_some())).await?;
        if let Some(ending) = ending(daemon, id)? {
            return Ok(ending);
        }
    }
}

/// Unless the user has gone on in it. A video is finished first, because it is made from the session's tab.
pub async fn close_session(daemon: &Daemon, id: &str) {
    let Ok(live) = daemon.chats.get(id) else { return };
    if live.until(|chat| chat.pending_videos.is_empty()).await.is_ok() && !live.view().state.is_active() {
        session::close(daemon, id).await;
        daemon.browsers.pool.close_unused().await;
    }
}

/// A schedule makes conversations without end, so those that nobody looks at are left to the store.
pub fn unload_finished(daemon: &Daemon) {
    daemon.chats.live.lock().retain(|id, live| {
        let is_over = |last: ChatRequest| crate::schedules::is_run(&last.message_id) && last.ending.is_some();
        let in_use = Arc::strong_count(live) > 1 || daemon.sessions.get(&session::name(id)).is_some();
        in_use || !live.view().request.is_some_and(is_over)
    });
}

pub fn confirm_gone(daemon: &Daemon, id: &str) -> Result<()> {
    match daemon.chats.get(id) {
        Ok(live) => review::confirm_gone(&live),
        Err(cause) if cause.code == ErrorCode::NotFound => Ok(()),
        Err(cause) => Err(cause),
    }
}

/// What the user is told in place of questions about these sites.
pub(super) fn refusal(sites: &[String]) -> Error {
    let commands: Vec<_> = sites.iter().map(|site| format!("`tabhand site grant {site}`")).collect();
    let message = format!("the run was refused {}, since a scheduled run cannot ask you", sites.join(", "));
    Error::new(ErrorCode::SiteBlocked, message)
        .with_hint(format!("If the task needs that, run {}.", commands.join(" and ")))
}

/// An agent that was refused a site ends politely. Unless its checks passed all the same, the run has failed.
pub(super) fn with_refusals(ending: Ending, sites: &[String], verdict: Verdict) -> Ending {
    if sites.is_empty() {
        return ending;
    }
    let refusal = refusal(sites);
    match (ending.state, ending.error.clone()) {
        (ChatState::Completed, _) if verdict == Verdict::ChecksPassed => Ending { error: Some(refusal), ..ending },
        (ChatState::Completed, _) => Ending { state: ChatState::Failed, error: Some(refusal), ..ending },
        (ChatState::Failed, Some(cause)) => {
            let message = format!("{}; {}", cause.message, refusal.message);
            Ending { error: Some(Error { message, ..refusal }), ..ending }
        }
        _ => ending,
    }
}

pub(super) fn briefing(message: &Message) -> Option<String> {
    crate::schedules::is_run(&message.id).then(|| BRIEFING.to_owned())
}
