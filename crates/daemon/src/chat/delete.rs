//! Deleting a conversation, at the user's word or by the storage settings.

use std::collections::BTreeMap;

use tabhand_agent::Agent;
use tabhand_protocol::chat::{ChatUpdate, Conversation, Deleted};
use tabhand_protocol::{Caller, Error, ErrorCode, Result};

use super::live::Live;
use super::machine::Command;
use super::memory::Memory;
use super::{calls, not_found, retention, review, session};
use crate::server::Incoming;
use crate::{Daemon, agents, settings};

pub async fn delete(request: &Incoming, live: &Live) -> Result<Deleted> {
    calls::stop(request, live).await?;
    review::end_processes(live).await?;
    remove(&request.daemon, &request.context.caller, live, |_| true).await
}

/// Applies the storage settings. A failure is logged, and tried again the next time.
pub async fn tidy(daemon: &Daemon, caller: &Caller) {
    if let Err(error) = try_to_tidy(daemon, caller).await {
        tracing::warn!(%error, "cannot tidy the history");
    }
}

async fn try_to_tidy(daemon: &Daemon, caller: &Caller) -> Result<()> {
    let store = daemon.chats.store()?;
    let now = retention::believed_time(&store, jiff::Timestamp::now().as_millisecond())?;
    let plan = retention::plan(&store.footprints()?, &settings::stored(&store)?, now);
    for id in plan.archive {
        daemon.chats.get(&id)?.run_if(|chat| !chat.starred && !chat.state.is_active(), Command::Archive(true))?;
    }
    for id in plan.delete {
        let live = daemon.chats.get(&id)?;
        review::end_processes(&live).await?;
        let deleted = remove(daemon, caller, &live, |chat| !chat.starred && chat.archived_at.is_some()).await?;
        tracing::info!(id, remaining = ?deleted.remaining, "deleted an archived conversation");
    }
    Ok(())
}

async fn remove(daemon: &Daemon, caller: &Caller, live: &Live, may: impl Fn(&Conversation) -> bool) -> Result<Deleted> {
    let id = &live.id;
    let memory = live.store.memory::<Memory>(id);
    if !live.close_if(not_found(id), |chat| !chat.state.is_active() && may(chat)) {
        return Err(Error::new(ErrorCode::Conflict, "the conversation is in use again, so it was not deleted"));
    }
    session::close(daemon, id).await;

    let mut remaining = Vec::new();
    let linked = live.view().continued_in.filter(|next| matches!(live.store.conversation(next), Ok(Some(_))));
    remaining.extend(linked.map(|next| format!("its requests and answers, which conversation {next} went on from")));
    let unreadable = |cause| remaining.push(format!("any record that an agent CLI keeps of it ({cause})"));
    let sessions = memory.map_err(unreadable).unwrap_or_default().into_iter().filter_map(|piece| match piece {
        Memory::Session { agent_id, session } => Some(((agent_id, session.id.clone()), session)),
        _ => None,
    });
    for ((agent, _), session) in sessions.collect::<BTreeMap<_, _>>() {
        match agents::find_cli(&live.store, &agents::environment(caller), &agent) {
            Ok(cli) => remaining.extend(cli.forget(&session).await),
            Err(cause) => remaining.push(format!("{agent}'s own record of session {} ({cause})", session.id)),
        }
    }
    remaining.extend(live.store.remove_folder(id).err().map(|cause| format!("its folder ({cause})")));
    let deleted = live.store.delete(id);
    daemon.chats.forget(id);
    match deleted {
        Err(cause) if live.store.conversation(id)?.is_some() => return Err(cause.into()),
        deleted => remaining.extend(deleted.err().map(|cause| format!("some of its text ({cause})"))),
    }
    daemon.chats.news.send(ChatUpdate::Deleted { id: id.clone() }).ok();
    Ok(Deleted { id: id.clone(), remaining })
}
