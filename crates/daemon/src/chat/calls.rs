//! The conversation methods.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};
use tabhand_protocol::chat::{
    ChatCall, ChatFile, ChatList, ChatOptions, ChatPage, ChatState, ChatUpdate, Conversation, GetChat, ListChats,
    MAX_PAGE, ResumeChat, Review, SetChatOptions, UpdateChat,
};
use tabhand_protocol::{Error, ErrorCode, Event, Result};
use tabhand_store::{Filter, Page};

use super::feed::Feed;
use super::live::Live;
use super::machine::Command;
use super::{check_options, delete, export, results, review, runner, send, session};
use crate::agents;
use crate::blocking::off_the_runtime;
use crate::server::Incoming;

const DEFAULT_PAGE: u32 = 100;

/// How long a watcher is kept while the daemon stops, so that it learns how the request ended.
const LAST_WORDS: Duration = Duration::from_secs(6);

pub async fn handle(request: &Incoming, call: ChatCall) -> Result<Value> {
    let get = |id: &str| request.daemon.chats.get(id);
    let run = |id: &str, command| get(id).and_then(|live| live.run(command).map(|_| json!(live.view())));
    Ok(match call {
        ChatCall::ListChats(params) => json!(list(request, params).await?),
        ChatCall::GetChat(params) => json!(page(&*get(&params.id)?, &params)?),
        ChatCall::WatchChats(params) => match params.id {
            Some(id) => json!(watch_one(request, &*get(&id)?, params.after).await?),
            None => json!(watch_all(request).await?),
        },
        ChatCall::ReadChatFile(params) => {
            let live = get(&params.id)?;
            json!(off_the_runtime(move || file(&live, &params.digest)).await?)
        }
        ChatCall::ListChatFiles(params) => {
            let live = get(&params.id)?;
            json!(off_the_runtime(move || results::list(&live, params.request)).await?)
        }
        ChatCall::SaveChatFile(params) => {
            let (live, path) = (get(&params.id)?, absolute(request, &params.path)?);
            json!(off_the_runtime(move || results::deliver(&live, &params.file, &path)).await?)
        }
        ChatCall::ReviewChat(params) => json!(review::review(&*get(&params.id)?)?),
        ChatCall::ExportChat(params) => {
            let live = get(&params.id)?;
            json!(off_the_runtime(move || export::export(&live, params.format)).await?)
        }
        ChatCall::DescribeElement(params) => {
            let daemon = request.daemon.clone();
            crate::rights::secrets::mask_stored(&daemon, &request.context.caller).await;
            json!(off_the_runtime(move || super::elements::describe(&daemon, params)).await?)
        }
        ChatCall::SendMessage(params) => json!(send::send(request, params).await?),
        ChatCall::EditMessage(params) => {
            super::skill::check_edit(&*get(&params.id)?, &params)?;
            run(&params.id, Command::Edit { id: params.message_id, text: params.text })?
        }
        ChatCall::RemoveMessage(params) => run(&params.id, Command::Remove { id: params.message_id })?,
        ChatCall::SetChatOptions(params) => json!(set_options(request, &*get(&params.id)?, params).await?),
        ChatCall::AnswerApproval(params) => {
            run(&params.id, Command::Answer { approval: params.approval, allow: params.allow, extent: params.extent })?
        }
        ChatCall::PauseChat(params) => json!(pause(request, &*get(&params.id)?).await?),
        ChatCall::ResumeChat(params) => json!(resume(request, &get(&params.id)?, &params).await?),
        ChatCall::StopChat(params) => json!(stop(request, &*get(&params.id)?).await?),
        ChatCall::EndChatProcess(params) => json!(end_process(&*get(&params.id)?).await?),
        ChatCall::UpdateChat(params) => json!(update(&*get(&params.id)?, params)?),
        ChatCall::DeleteChat(params) => json!(delete::delete(request, &*get(&params.id)?).await?),
    })
}

async fn list(request: &Incoming, ListChats { archived, search, cursor, limit }: ListChats) -> Result<ChatList> {
    let (store, limit) = (request.daemon.chats.store()?, page_size(limit)?);
    delete::tidy(&request.daemon, &request.context.caller).await;
    let bad_cursor = |_| Error::new(ErrorCode::InvalidParams, "that cursor did not come from chat.list");
    let after = cursor.map(|cursor| cursor.parse().map_err(bad_cursor)).transpose()?;
    let (conversations, next) = store.list_page(&Filter { archived, search, after }, limit)?;
    Ok(ChatList { conversations, next: next.map(|turn| turn.to_string()) })
}

fn page(live: &Live, params: &GetChat) -> Result<ChatPage> {
    let conversation = live.view();
    let page = match (params.before, params.after) {
        (None, None) => Page::Before(conversation.last_seq + 1),
        (Some(seq), None) => Page::Before(seq),
        (None, Some(seq)) => Page::After(seq),
        (Some(_), Some(_)) => return Err(Error::new(ErrorCode::InvalidParams, "give before or after, not both")),
    };
    let mut entries = live.store.entries(&live.id, page, page_size(params.limit)?)?;
    entries.retain(|entry| entry.seq <= conversation.last_seq);
    Ok(ChatPage { conversation, entries })
}

fn page_size(limit: Option<u32>) -> Result<u32> {
    match limit.unwrap_or(DEFAULT_PAGE) {
        limit @ 1..=MAX_PAGE => Ok(limit),
        _ => Err(Error::new(ErrorCode::LimitExceeded, format!("a page holds 1 to {MAX_PAGE} items"))),
    }
}

async fn watch_one(request: &Incoming, live: &Live, after: u64) -> Result<()> {
    let (mut feed, mut changes, mut leaving) = (Feed::new(after), live.changes(), false);
    loop {
        let updates = feed.next(live)?;
        if updates.is_empty() {
            if leaving {
                // A stopping daemon waits for its handlers, but not for its sockets.
                tokio::time::timeout(LAST_WORDS, request.outbox.flush()).await.ok();
                return Ok(());
            }
            tokio::select! {
                _ = changes.changed() => {}
                () = request.cancel.cancelled() => leaving = true,
            }
            if leaving && request.daemon.shutdown.is_cancelled() {
                tokio::time::timeout(LAST_WORDS, live.until(|chat| !chat.state.is_active())).await.ok();
            }
        }
        for update in updates {
            if !emit(request, update).await {
                return Ok(());
            }
        }
    }
}

async fn watch_all(request: &Incoming) -> Result<()> {
    let mut news = request.daemon.chats.news.subscribe();
    while let Some(update) = request.cancel.run_until_cancelled(news.recv()).await {
        let behind =
            |_| Error::new(ErrorCode::LimitExceeded, "this watcher fell behind").with_hint("List and watch again.");
        emit(request, update.map_err(behind)?).await;
    }
    Ok(())
}

async fn emit(request: &Incoming, update: ChatUpdate) -> bool {
    request.outbox.emit(Event::Chat(update), Some(request.id)).await
}

fn file(live: &Live, digest: &str) -> Result<ChatFile> {
    let (file, bytes) = results::read(live, digest)?;
    Ok(ChatFile { file, base64: BASE64_STANDARD.encode(bytes) })
}

fn absolute(request: &Incoming, path: &Path) -> Result<PathBuf> {
    let path: PathBuf = request.context.caller.cwd.clone().unwrap_or_default().join(path).components().collect();
    let relative = || Error::new(ErrorCode::InvalidParams, "without a working folder, the path must be absolute");
    path.is_absolute().then_some(path).ok_or_else(relative)
}

async fn set_options(request: &Incoming, live: &Live, params: SetChatOptions) -> Result<Conversation> {
    let now = live.view().options;
    let base = match params.reset {
        true => {
            let who =
                ChatOptions { agent: now.agent, provider: now.provider, base_url: now.base_url, ..Default::default() };
            who.over(&crate::settings::load(&live.store)?.defaults)
        }
        false => now,
    };
    let options = params.options.over(&base);
    check_options(&options)?;
    let chosen = agents::choose(&live.store, &agents::environment(&request.context.caller), options).await?;
    review::confirm_gone(live)?;
    live.run(Command::SetOptions(chosen.options))?;
    Ok(live.view())
}

async fn pause(request: &Incoming, live: &Live) -> Result<Conversation> {
    live.run(Command::Pause)?;
    wait(request, live, |chat| chat.state != ChatState::PauseRequested).await
}

async fn resume(request: &Incoming, live: &Arc<Live>, params: &ResumeChat) -> Result<Conversation> {
    let tabs = session::tabs(&request.daemon, &live.id).await;
    // After a restart nothing is left of the environment that the queued messages came with.
    if live.context().caller.env.is_empty() {
        live.set_context(&request.context);
    }
    let entries = live.run(Command::Resume { tabs, accept_drift: params.accept_drift })?;
    runner::start(&request.daemon, live, entries);
    Ok(live.view())
}

pub async fn stop(request: &Incoming, live: &Live) -> Result<Conversation> {
    live.run(Command::Stop)?;
    wait(request, live, |chat| chat.state != ChatState::StopRequested).await
}

async fn wait(request: &Incoming, live: &Live, condition: impl Fn(&Conversation) -> bool) -> Result<Conversation> {
    let unconfirmed = || {
        Error::new(ErrorCode::Cancelled, "it was requested, but is not confirmed yet")
            .with_hint(format!("See where it stands with `tabhand chat show {}`.", live.id))
    };
    request.cancel.run_until_cancelled(live.until(condition)).await.ok_or_else(unconfirmed)??;
    Ok(live.view())
}

async fn end_process(live: &Live) -> Result<Review> {
    review::end_processes(live).await?;
    review::review(live)
}

fn update(live: &Live, UpdateChat { title, starred, archived, .. }: UpdateChat) -> Result<Conversation> {
    let commands = [title.map(Command::Rename), starred.map(Command::Star), archived.map(Command::Archive)];
    live.commit(commands.into_iter().flatten(), &[])?;
    Ok(live.view())
}
