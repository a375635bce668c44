//! What the scheduler needs of the conversation that a run became.

use std::sync::Arc;

use tabhand_protocol::chat::{ChatEvent, ChatRequest, ChatState, Ending, News, StepOutcome, Verdict};
use tabhand_protocol::{Error, ErrorCode, Result};

use crate::chats::Chats;
use crate::journal::Journal;
use crate::journal::feed::entries_after;
use crate::journal::machine::Command;
use crate::journal::memory::Memory;
use crate::{review, session};

/// The conversation that holds this message.
pub fn find(chats: &Chats, message_id: &str) -> Result<Option<String>> {
    Ok(chats.store()?.find_message(message_id)?.map(|(id, _)| id))
}

/// A title is not worth failing a run for.
pub fn rename(chats: &Chats, id: &str, title: String) {
    chats.get(id).and_then(|journal| journal.run(Command::Rename(title))).ok();
}

/// `None` while it is at work.
pub fn ending(chats: &Chats, id: &str) -> Result<Option<Ending>> {
    let journal = chats.get(id)?;
    let Some(ending) = journal.view().request.and_then(|request| request.ending) else { return Ok(None) };
    // Only checks that passed show that an agent went on to find out what came of such a step.
    let is_cut_short = matches!(ending.state, ChatState::Stopped | ChatState::Failed);
    let is_unproven = ending.state == ChatState::Completed && ending.verdict != Verdict::ChecksPassed;
    if !is_cut_short && !is_unproven {
        return Ok(Some(ending));
    }
    let mut step = step_with_lost_input(&journal)?;
    if is_cut_short && step.is_none() {
        let unknown =
            review::review(&journal)?.actions.into_iter().rfind(|action| action.outcome == StepOutcome::Unknown);
        step = unknown.map(|action| action.summary);
    }
    let Some(step) = step else { return Ok(Some(ending)) };
    let error = Error::new(ErrorCode::OutcomeUnknown, format!("it {} after an unknown step: {step}", ending.state));
    Ok(Some(Ending { state: ChatState::Unknown, error: Some(error), ..ending }))
}

/// The summary of the last step that reported an unknown outcome. A read can, for the action before it.
fn step_with_lost_input(journal: &Journal) -> Result<Option<String>> {
    let first = journal.view().request.map_or(1, |request| request.first_seq);
    let mut entries = entries_after(&journal.store, &journal.id, first - 1)?.into_iter().rev();
    Ok(entries.find_map(|entry| match entry.event {
        ChatEvent::StepEnded { result, .. } if result.outcome == StepOutcome::Unknown => Some(result.summary),
        _ => None,
    }))
}

pub async fn until_ended(chats: &Chats, id: &str) -> Result<Ending> {
    loop {
        chats.get(id)?.until(|chat| chat.request.as_ref().is_some_and(|last| last.ending.is_some())).await?;
        if let Some(ending) = ending(chats, id)? {
            return Ok(ending);
        }
    }
}

/// Closes a run's session, unless the user has since sent a message in its conversation.
/// A video is finished first, because it is made from the session's tab.
pub async fn close_session(chats: &Chats, id: &str) {
    let Ok(journal) = chats.get(id) else { return };
    if journal.until(|chat| chat.pending_videos.is_empty()).await.is_ok() && !journal.view().state.is_active() {
        session::close(&chats.gate.sessions, id).await;
        chats.gate.browsers.pool.close_unused().await;
    }
}

/// A schedule makes conversations without end, so those that nobody looks at are left to the store.
pub fn unload_finished(chats: &Chats) {
    chats.loaded.lock().retain(|id, journal| {
        let is_over = |last: ChatRequest| !last.origin.is_client() && last.ending.is_some();
        let in_use = Arc::strong_count(journal) > 1 || chats.gate.sessions.get(&session::name(id)).is_some();
        in_use || !journal.view().request.is_some_and(is_over)
    });
}

pub fn confirm_gone(chats: &Chats, id: &str) -> Result<()> {
    match chats.get(id) {
        Ok(journal) => review::confirm_gone(&journal),
        Err(cause) if cause.code == ErrorCode::NotFound => Ok(()),
        Err(cause) => Err(cause),
    }
}

/// What a run's script returned or its extraction collected, if it had either.
pub fn result(chats: &Chats, id: &str) -> Result<Option<String>> {
    let mut memory = chats.store()?.memory::<Memory>(id)?.into_iter().rev();
    Ok(memory.find_map(|piece| if let Memory::Result { text } = piece { Some(text) } else { None }))
}

/// Adds to a run's conversation what has changed since the last. Only the first word on that counts.
pub fn tell(chats: &Chats, id: &str, news: News) {
    chats.get(id).and_then(|journal| journal.run(Command::Compare(news))).ok();
}
