//! Taking a message. Whatever can be refused is refused before anything is stored.

use std::sync::Arc;

use tabhand_home::environment;
use tabhand_protocol::chat::{
    ChatEvent, ChatOptions, ChatState, Conversation, Ending, FileInput, MAX_IMAGES, Message, MessageOrigin, Review,
    SendMessage, SendMode, Sent,
};
use tabhand_protocol::remedy::Remedy;
use tabhand_protocol::replay::{ReplayPlan, ReplayStop, StartReplay, TakeOverReplay};
use tabhand_protocol::{Caller, Context, Error, ErrorCode, Result};
use tabhand_sessions::rights::secrets;
use tabhand_skills::traces::{Planned, Replayable};
use tabhand_store::MASK;
use tokio_util::sync::CancellationToken;

use super::{attached, runner, skill};
use crate::chats::Chats;
use crate::elements::Picks;
use crate::files::attachments;
use crate::files::images::{self, Prepared};
use crate::journal::Journal;
use crate::journal::machine::{Change, Command, check_text};
use crate::journal::memory::Memory;
use crate::tools::check_options;
use crate::{agents, review, settings};

const MAX_MESSAGE_ID_BYTES: usize = 128;

/// Whoever sends a message: a client, or the scheduler.
pub struct Sender {
    pub context: Context,
    pub origin: MessageOrigin,
    /// If it fires before the message is stored, nothing is sent.
    pub cancel: CancellationToken,
    /// Fires when the client goes, which withdraws a message that was sent as `attached`. A schedule has none.
    pub gone: Option<CancellationToken>,
}

pub async fn send(chats: &Arc<Chats>, sender: &Sender, params: SendMessage) -> Result<Sent> {
    take(chats, sender, params, None).await
}

/// Replays a skill in a new conversation, as a message that names the skill and the arguments given.
pub async fn start_replay(chats: &Arc<Chats>, sender: &Sender, params: StartReplay) -> Result<Sent> {
    let StartReplay { skill, arguments, keep_rest, options, takeover, message_id, attached } = params;
    let planned = replayable(chats, &sender.context.caller, &skill)?.plan(&arguments, keep_rest, takeover)?;
    send_replay(chats, sender, SendMessage { message_id, options, attached, ..SendMessage::default() }, planned).await
}

/// Only the last request can be taken over: a later one may have changed the page, or finished the task.
pub async fn take_over(chats: &Arc<Chats>, sender: &Sender, params: TakeOverReplay) -> Result<Sent> {
    let TakeOverReplay { id, message_id } = params;
    if let Some(sent) = already_sent(chats, &message_id)? {
        return Ok(sent);
    }
    let Review { conversation, message, .. } = review::review(&*chats.get(&id)?)?;
    let stop = conversation.request.and_then(|request| request.ending).and_then(|ending| {
        let error = ending.error.filter(|error| matches!(error.remedy.as_deref(), Some(Remedy::TakeOver { .. })))?;
        Some(ReplayStop { step: ending.replay?.stopped_at?, error })
    });
    let Some((Message { text, replay: Some(plan), .. }, stop)) = message.zip(stop) else {
        let error = Error::new(ErrorCode::Conflict, "the last request is no replay that an agent can take over");
        return Err(error.with_hint("Say in a message what is still to be done."));
    };
    let plan = ReplayPlan { takeover: true, stopped: Some(stop), ..*plan };
    take(chats, sender, SendMessage { id: Some(id), message_id, text, ..SendMessage::default() }, Some(plan)).await
}

pub fn replayable(chats: &Chats, caller: &Caller, skill: &str) -> Result<Replayable> {
    Replayable::find(&chats.skills, &secrets::list(&*chats.store()?)?, caller, skill)
}

/// `message` gets its text and files from what was planned.
pub async fn send_replay(chats: &Arc<Chats>, sender: &Sender, message: SendMessage, planned: Planned) -> Result<Sent> {
    let Planned { plan, text, mut files } = planned;
    // An agent that words a schedule's task must not be able to name a file of the user's there.
    if matches!(sender.origin, MessageOrigin::Schedule { free_sites: Some(_), .. }) {
        files.clear();
    }
    let files = files.into_iter().map(FileInput::Path).collect();
    take(chats, sender, SendMessage { text, files, ..message }, Some(plan)).await
}

/// With `replay`, its steps answer the message, and an agent is needed only if one may take over.
async fn take(chats: &Arc<Chats>, sender: &Sender, params: SendMessage, replay: Option<ReplayPlan>) -> Result<Sent> {
    check(&params)?;
    let caller = &sender.context.caller;
    if let Some(sent) = already_sent(chats, &params.message_id)? {
        return Ok(sent);
    }
    let store = chats.store()?;
    secrets::mask_stored(&chats.gate.rights, caller).await;
    let named = params.id.as_deref().map(|id| chats.get(id)).transpose()?;
    let base = match &named {
        Some(journal) => journal.view().options,
        None => settings::for_new_conversation(&store, caller, &params.options)?,
    };
    let options = params.options.clone().over(&base);
    check_options(&options)?;
    let skill = skill::invoked(&chats.skills, caller, &params, named.as_deref(), &options).await?;
    let (options, key, sees) = if replay.as_ref().is_some_and(|plan| !plan.takeover) {
        (options, None, false)
    } else {
        let chosen = agents::choose(&store, &environment(caller), options).await?;
        let has_pictures = !params.images.is_empty() || params.elements.iter().any(|it| it.picture.is_some());
        let sees = has_pictures && chosen.agent.takes_images(chosen.options.model.as_deref()).await;
        (chosen.options, chosen.key, sees)
    };
    if !params.images.is_empty() && !sees {
        let message = format!("{} takes no images, so nothing was sent", options.describe());
        return Err(
            Error::new(ErrorCode::Unsupported, message).with_hint("Leave the image out, or pick another model.")
        );
    }
    let mut images = Vec::new();
    for image in &params.images {
        images.push(prepare(image, named.as_deref(), caller).await?);
    }
    let files = attachments::load_all(&params.files, named.as_deref(), caller).await?;
    let picks = Picks::prepare(&chats.gate.rights, caller, &options, sees, &params.elements).await?;
    let mut retried = skill::retried(&params, named.as_deref())?;
    let mut goes_on_in = named.as_ref().map(|journal| journal.id.as_str());
    // A recovery starts a new conversation.
    if params.mode == SendMode::Recover {
        retried = None;
        goes_on_in = None;
    }
    let takes_a_page = skill.as_ref().is_none_or(skill::Invoked::takes_a_page);
    let first = retried.as_ref().and_then(|earlier| earlier.page.clone());
    let mut page = match params.tab {
        // A retry is about the page that was attached, wherever its tab has gone since, and also if that has closed.
        Some(tab) if first.as_ref().is_some_and(|page| page.tab == tab) => first,
        Some(tab) if takes_a_page => {
            Some(Box::new(attached::find(&chats.gate, &sender.context.session, goes_on_in, tab).await?))
        }
        _ => None,
    };
    let must_wait = named.as_ref().is_some_and(|journal| journal.view().state.is_active());
    if must_wait && let Some(page) = &mut page {
        attached::note_text(&chats.gate, caller, page).await;
    }
    if sender.cancel.is_cancelled() {
        return Err(Error::new(ErrorCode::Cancelled, "the message was not sent"));
    }

    let _one_at_a_time = chats.sending.lock();
    if let Some(sent) = already_sent(chats, &params.message_id)? {
        return Ok(sent);
    }
    let (earlier, existing) = if params.mode == SendMode::Recover { (named, None) } else { (None, named) };
    let (mut commands, mut memory) = opening(earlier.as_deref(), existing.is_some(), options)?;
    let journal = existing.map_or_else(|| chats.create(), Ok)?;
    key.iter().chain(&chats.gate.rights.secret_values()).for_each(|value| journal.learn_secret(value));
    let mut message = Message {
        id: params.message_id.clone(),
        text: params.text,
        page,
        record: params.record,
        origin: sender.origin.clone(),
        replay: replay.map(Box::new),
        ..Message::default()
    };
    for image in images {
        // A file needs its conversation to exist.
        journal.commit(std::mem::take(&mut commands), &std::mem::take(&mut memory))?;
        message.images.push(store.keep_file(
            &journal.redactor(),
            &journal.id,
            &image.name,
            image.mime,
            &image.bytes,
        )?);
    }
    for file in &files {
        journal.commit(std::mem::take(&mut commands), &std::mem::take(&mut memory))?;
        message.files.push(attachments::keep(&journal, file)?);
    }
    if let Some(skill) = skill {
        journal.commit(std::mem::take(&mut commands), &std::mem::take(&mut memory))?;
        message.skill = Some(skill.keep(&journal)?);
    }
    message.elements = retried.map(|earlier| earlier.elements).unwrap_or_default();
    if !picks.is_empty() {
        journal.commit(std::mem::take(&mut commands), &std::mem::take(&mut memory))?;
        message.elements = picks.keep(&journal)?;
    }
    commands.push(Command::Send { message, stop_first: params.mode == SendMode::StopAndSend });
    journal.keep_context(&params.message_id, &sender.context);
    let entries = journal.commit(commands, &memory)?;
    let queued = entries.iter().find(|entry| matches!(entry.event, ChatEvent::MessageQueued { .. }));
    let seq = queued.map_or(0, |entry| entry.seq);
    runner::start(chats, &journal, entries);
    if params.attached
        && let Some(gone) = &sender.gone
    {
        withdraw_when_the_client_goes(
            gone.clone(),
            chats.lifetime.shutdown.clone(),
            journal.clone(),
            params.message_id,
        );
    }
    if let Some(earlier) = earlier {
        earlier.run(Command::ContinueIn(journal.id.clone()))?;
    }
    Ok(Sent { conversation: journal.view(), seq, duplicate: false })
}

/// Stores a message that was refused with nobody there to be told, as a conversation that failed at once.
pub fn store_refused(chats: &Chats, origin: MessageOrigin, params: SendMessage, error: Error) -> Result<Sent> {
    let _one_at_a_time = chats.sending.lock();
    if let Some(sent) = already_sent(chats, &params.message_id)? {
        return Ok(sent);
    }
    let journal = chats.create()?;
    let message = Message { id: params.message_id, text: params.text, origin, ..Message::default() };
    let create = Command::Create { options: params.options, continues: None };
    // Two commits, because watchers tell only of a conversation that they saw at work.
    journal.commit([create, Command::Send { message, stop_first: false }], &[])?;
    journal.run(Command::End { ending: Ending::new(ChatState::Failed, None, Some(error)), left: Vec::new() })?;
    Ok(Sent { conversation: journal.view(), seq: 1, duplicate: false })
}

fn check(params: &SendMessage) -> Result<()> {
    check_text(&params.text)?;
    if !(1..=MAX_MESSAGE_ID_BYTES).contains(&params.message_id.len()) {
        return Err(Error::new(
            ErrorCode::InvalidParams,
            format!("a message id has 1 to {MAX_MESSAGE_ID_BYTES} bytes"),
        ));
    }
    if params.retry_of.is_some() && params.text.contains(MASK) {
        let message =
            format!("the message was stored with {MASK} in place of a key or password, so it was not sent again");
        return Err(
            Error::new(ErrorCode::Conflict, message).with_hint("Send it as a new message, with its full words.")
        );
    }
    if params.images.len() > MAX_IMAGES {
        let error = Error::new(ErrorCode::LimitExceeded, format!("a message takes at most {MAX_IMAGES} images"));
        return Err(error.with_hint("Send the others with the next one."));
    }
    Ok(())
}

fn already_sent(chats: &Chats, message_id: &str) -> Result<Option<Sent>> {
    let Some((id, seq)) = chats.store()?.find_message(message_id)? else { return Ok(None) };
    Ok(Some(Sent { conversation: chats.get(&id)?.view(), seq, duplicate: true }))
}

/// What goes ahead of the message. `earlier` is the interrupted conversation that a new one goes on from.
fn opening(earlier: Option<&Journal>, exists: bool, options: ChatOptions) -> Result<(Vec<Command>, Vec<Memory>)> {
    if exists {
        return Ok((vec![Command::SetOptions(options)], vec![]));
    }
    let Some(earlier) = earlier else { return Ok((vec![Command::Create { options, continues: None }], vec![])) };
    let review = review::review(earlier)?;
    Change::of(&review.conversation).run(Command::ContinueIn(String::new()), 0)?;
    // The agents' own histories stay behind: they may end in the middle of an action.
    let carried = earlier.store.memory(&earlier.id)?.into_iter().filter_map(|piece| match piece {
        Memory::Turn { message, result, .. } => Some(Memory::Turn { agent_id: None, message, result }),
        Memory::Browser { .. } | Memory::Sites { .. } => Some(piece),
        Memory::Item { .. } | Memory::Session { .. } | Memory::Result { .. } => None,
    });
    let result = review::account(&review);
    let memory =
        carried.chain(review.message.map(|message| Memory::Turn { agent_id: None, message: message.text, result }));
    Ok((vec![Command::Create { options, continues: Some(earlier.id.clone()) }], memory.collect()))
}

async fn prepare(image: &FileInput, journal: Option<&Journal>, caller: &Caller) -> Result<Prepared> {
    match (image, journal) {
        (FileInput::Path(path), _) => images::from_path(path, caller).await,
        (FileInput::Data { name, base64 }, _) => images::from_base64(name.clone(), base64, caller).await,
        (FileInput::Kept(digest), Some(journal)) => {
            let (file, bytes) = journal.read_file(digest)?;
            images::prepare(file.name, bytes, caller).await
        }
        (FileInput::Kept(_), None) => Err(Error::new(ErrorCode::InvalidParams, "a new conversation keeps no images")),
    }
}

fn withdraw_when_the_client_goes(
    gone: CancellationToken,
    shutdown: CancellationToken,
    journal: Arc<Journal>,
    id: String,
) {
    tokio::spawn(async move {
        let runs = |chat: &Conversation| chat.state.is_active() && chat.request.iter().any(|it| it.message_id == id);
        let over = |chat: &Conversation| !runs(chat) && chat.queue.iter().all(|message| message.id != id);
        // A paused queue keeps the message: its sender was told so, and left.
        let parked = |chat: &Conversation| !chat.state.is_active();
        let settled = gone.run_until_cancelled(journal.until(|chat| over(chat) || parked(chat))).await;
        if settled.is_none() && !shutdown.is_cancelled() && journal.run(Command::Remove { id: id.clone() }).is_err() {
            journal.run_if(runs, Command::Stop).ok();
        }
    });
}
