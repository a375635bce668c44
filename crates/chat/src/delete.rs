//! Deleting a conversation, at the user's word or by the storage settings.

use std::collections::BTreeMap;

use tabhand_agent::Agent;
use tabhand_home::environment;
use tabhand_protocol::chat::{ChatUpdate, Conversation, Deleted};
use tabhand_protocol::{Caller, Error, ErrorCode, Result};

use crate::chats::{Chats, not_found};
use crate::journal::Journal;
use crate::journal::machine::Command;
use crate::journal::memory::Memory;
use crate::{agents, retention, review, session, settings};

/// Applies the storage settings. A failure is logged, and tried again the next time.
pub async fn tidy(chats: &Chats, caller: &Caller) {
    if let Err(error) = try_to_tidy(chats, caller).await {
        tracing::warn!(%error, "cannot tidy the history");
    }
}

async fn try_to_tidy(chats: &Chats, caller: &Caller) -> Result<()> {
    let store = chats.store()?;
    let now = retention::believed_time(&store, jiff::Timestamp::now().as_millisecond())?;
    let plan = retention::plan(&store.footprints()?, &settings::stored(&store)?, now);
    for id in plan.archive {
        chats.get(&id)?.run_if(|chat| !chat.starred && !chat.state.is_active(), Command::Archive(true))?;
    }
    for id in plan.delete {
        let journal = chats.get(&id)?;
        review::end_processes(&journal).await?;
        let deleted = remove(chats, caller, &journal, |chat| !chat.starred && chat.archived_at.is_some()).await?;
        tracing::info!(id, remaining = ?deleted.remaining, "deleted an archived conversation");
    }
    Ok(())
}

pub(crate) async fn remove(
    chats: &Chats,
    caller: &Caller,
    journal: &Journal,
    may: impl Fn(&Conversation) -> bool,
) -> Result<Deleted> {
    let id = &journal.id;
    let memory = journal.store.memory::<Memory>(id);
    if !journal.close_if(not_found(id), |chat| !chat.state.is_active() && may(chat)) {
        return Err(Error::new(ErrorCode::Conflict, "the conversation is in use again, so it was not deleted"));
    }
    session::close(&chats.gate.sessions, id).await;

    let mut remaining = Vec::new();
    let linked = journal.view().continued_in.filter(|next| matches!(journal.store.conversation(next), Ok(Some(_))));
    remaining.extend(linked.map(|next| format!("its requests and answers, which conversation {next} went on from")));
    let unreadable = |cause| remaining.push(format!("any record that an agent CLI keeps of it ({cause})"));
    let sessions = memory.map_err(unreadable).unwrap_or_default().into_iter().filter_map(|piece| match piece {
        Memory::Session { agent_id, session } => Some(((agent_id, session.id.clone()), session)),
        _ => None,
    });
    for ((agent, _), session) in sessions.collect::<BTreeMap<_, _>>() {
        match agents::find_cli(&journal.store, &environment(caller), &agent) {
            Ok(cli) => remaining.extend(cli.forget(&session).await),
            Err(cause) => remaining.push(format!("{agent}'s own record of session {} ({cause})", session.id)),
        }
    }
    remaining.extend(journal.store.remove_folder(id).err().map(|cause| format!("its folder ({cause})")));
    let deleted = journal.store.delete(id);
    chats.forget(id);
    match deleted {
        Err(cause) if journal.store.conversation(id)?.is_some() => return Err(cause.into()),
        deleted => remaining.extend(deleted.err().map(|cause| format!("some of its text ({cause})"))),
    }
    chats.news.send(ChatUpdate::Deleted { id: id.clone() }).ok();
    Ok(Deleted { id: id.clone(), remaining })
}
