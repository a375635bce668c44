//! Taking a message. Whatever can be refused is refused before anything is stored.

use std::sync::Arc;

use tabhand_protocol::chat::{
    ChatEvent, ChatOptions, ChatState, Conversation, Ending, ImageInput, MAX_IMAGES, Message, SendMessage, SendMode,
    Sent,
};
use tabhand_protocol::replay::ReplayPlan;
use tabhand_protocol::{Caller, Error, ErrorCode, Result};
use tabhand_store::MASK;

use super::images::{self, Prepared};
use super::live::Live;
use super::machine::{Change, Command, check_text};
use super::memory::Memory;
use super::{Chats, attached, check_options, review, runner, skill};
use crate::rights::secrets;
use crate::server::Incoming;
use crate::{agents, settings};

const MAX_MESSAGE_ID_BYTES: usize = 128;

pub async fn send(request: &Incoming, params: SendMessage) -> Result<Sent> {
    take(request, params, None).await
}

/// With `replay`, its steps answer the message, and an agent is needed only if one may take over.
pub(super) async fn take(request: &Incoming, params: SendMessage, replay: Option<ReplayPlan>) -> Result<Sent> {
    check(&params)?;
    let (chats, caller) = (&request.daemon.chats, &request.context.caller);
    if let Some(sent) = already_sent(chats, &params.message_id)? {
        return Ok(sent);
    }
    let store = chats.store()?;
    secrets::mask_stored(&request.daemon, caller).await;
    let named = params.id.as_deref().map(|id| chats.get(id)).transpose()?;
    let base = match &named {
        Some(live) => live.view().options,
        None => settings::for_new_conversation(&store, caller, &params.options)?,
    };
    let options = params.options.clone().over(&base);
    check_options(&options)?;
    let skill = skill::invoked(&request.daemon, caller, &params, named.as_deref(), &options).await?;
    let (options, key, sees) = if replay.as_ref().is_some_and(|plan| !plan.takeover) {
        (options, None, false)
    } else {
        let chosen = agents::choose(&store, &agents::environment(caller), options).await?;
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
    let picks = super::elements::Picks::prepare(request, &options, sees, &params.elements).await?;
    let retried = skill::retried(&params, named.as_deref())?.filter(|_| params.mode != SendMode::Recover);
    let goes_on_in = named.as_ref().filter(|_| params.mode != SendMode::Recover).map(|live| live.id.as_str());
    let mut page = match params.tab.filter(|_| skill.as_ref().is_none_or(skill::Invoked::takes_a_page)) {
        Some(tab) => Some(Box::new(attached::find(&request.daemon, &request.context.session, goes_on_in, tab).await?)),
        None => None,
    };
    // A retry is about the page that was attached, wherever its tab has gone since.
    if let Some(first) = retried.as_ref().and_then(|earlier| earlier.page.as_ref())
        && let Some(page) = page.as_mut().filter(|page| (page.tab, &page.browser) == (first.tab, &first.browser))
    {
        (page.url, page.title) = (first.url.clone(), first.title.clone());
    }
    let must_wait = named.as_ref().is_some_and(|live| live.view().state.is_active());
    if must_wait && let Some(page) = &mut page {
        attached::note_text(&request.daemon, caller, page).await;
    }
    if request.cancel.is_cancelled() {
        return Err(Error::new(ErrorCode::Cancelled, "the message was not sent"));
    }

    let _one_at_a_time = chats.sending.lock();
    if let Some(sent) = already_sent(chats, &params.message_id)? {
        return Ok(sent);
    }
    let (earlier, existing) = if params.mode == SendMode::Recover { (named, None) } else { (None, named) };
    let (mut commands, mut memory) = opening(earlier.as_deref(), existing.is_some(), options)?;
    let live = existing.map_or_else(|| chats.create(), Ok)?;
    key.iter().chain(&request.daemon.rights.typed()).for_each(|value| live.learn_secret(value));
    let mut message = Message {
        id: params.message_id.clone(),
        text: params.text,
        page,
        record: params.record,
        replay: replay.map(Box::new),
        ..Message::default()
    };
    for image in images {
        // A file needs its conversation to exist.
        live.commit(std::mem::take(&mut commands), &std::mem::take(&mut memory))?;
        message.images.push(store.keep_file(&live.redactor(), &live.id, &image.name, image.mime, &image.bytes)?);
    }
    if let Some(skill) = skill {
        live.commit(std::mem::take(&mut commands), &std::mem::take(&mut memory))?;
        message.skill = Some(skill.keep(&live)?);
    }
    message.elements = retried.map(|earlier| earlier.elements).unwrap_or_default();
    if !picks.is_empty() {
        live.commit(std::mem::take(&mut commands), &std::mem::take(&mut memory))?;
        message.elements = picks.keep(&live)?;
    }
    commands.push(Command::Send { message, stop_first: params.mode == SendMode::StopAndSend });
    live.keep_context(&params.message_id, &request.context);
    let entries = live.commit(commands, &memory)?;
    let queued = entries.iter().find(|entry| matches!(entry.event, ChatEvent::MessageQueued { .. }));
    let seq = queued.map_or(0, |entry| entry.seq);
    runner::start(&request.daemon, &live, entries);
    if params.attached {
        withdraw_when_the_client_goes(request, live.clone(), params.message_id);
    }
    if let Some(earlier) = earlier {
        earlier.run(Command::ContinueIn(live.id.clone()))?;
    }
    Ok(Sent { conversation: live.view(), seq, duplicate: false })
}

/// Stores a message that was refused with nobody there to be told, as a conversation that failed at once.
pub fn store_refused(chats: &Chats, params: SendMessage, error: Error) -> Result<Sent> {
    let _one_at_a_time = chats.sending.lock();
    if let Some(sent) = already_sent(chats, &params.message_id)? {
        return Ok(sent);
    }
    let (live, message) = (chats.create()?, Message { id: params.message_id, text: params.text, ..Message::default() });
    let create = Command::Create { options: params.options, continues: None };
    // Two commits, because watchers tell only of a conversation that they saw at work.
    live.commit([create, Command::Send { message, stop_first: false }], &[])?;
    live.run(Command::End { ending: Ending::new(ChatState::Failed, None, Some(error)), left: Vec::new() })?;
    Ok(Sent { conversation: live.view(), seq: 1, duplicate: false })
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
fn opening(earlier: Option<&Live>, exists: bool, options: ChatOptions) -> Result<(Vec<Command>, Vec<Memory>)> {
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
        Memory::Item { .. } | Memory::Session { .. } => None,
    });
    let result = review::account(&review);
    let memory =
        carried.chain(review.message.map(|message| Memory::Turn { agent_id: None, message: message.text, result }));
    Ok((vec![Command::Create { options, continues: Some(earlier.id.clone()) }], memory.collect()))
}

async fn prepare(image: &ImageInput, live: Option<&Live>, caller: &Caller) -> Result<Prepared> {
    match (image, live) {
        (ImageInput::Path(path), _) => images::from_path(path, caller).await,
        (ImageInput::Data { name, base64 }, _) => images::from_base64(name.clone(), base64, caller).await,
        (ImageInput::Kept(digest), Some(live)) => {
            let (file, bytes) = live.read_file(digest)?;
            images::prepare(file.name, bytes, caller).await
        }
        (ImageInput::Kept(_), None) => Err(Error::new(ErrorCode::InvalidParams, "a new conversation keeps no images")),
    }
}

fn withdraw_when_the_client_goes(request: &Incoming, live: Arc<Live>, id: String) {
    let (closed, shutdown) = (request.outbox.closed.clone(), request.daemon.shutdown.clone());
    tokio::spawn(async move {
        let runs = |chat: &Conversation| chat.state.is_active() && chat.request.iter().any(|it| it.message_id == id);
        let over = |chat: &Conversation| !runs(chat) && chat.queue.iter().all(|message| message.id != id);
        // A paused queue keeps the message: its sender was told so, and left.
        let parked = |chat: &Conversation| !chat.state.is_active();
        let settled = closed.run_until_cancelled(live.until(|chat| over(chat) || parked(chat))).await;
        if settled.is_none() && !shutdown.is_cancelled() && live.run(Command::Remove { id: id.clone() }).is_err() {
            live.run_if(runs, Command::Stop).ok();
        }
    });
}
