//! What a client can ask of conversations, apart from sending a message.

use std::path::PathBuf;
use std::sync::Arc;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use tabhand_home::environment;
use tabhand_protocol::chat::{
    AnswerApproval, ChatFile, ChatList, ChatOptions, ChatPage, ChatState, Conversation, Deleted, EditMessage, GetChat,
    ListChats, MAX_PAGE, ResumeChat, Review, SaveChatFile, SavedFile, SetChatOptions, UpdateChat,
};
use tabhand_protocol::remedy::{ChatRemedy, Remedy};
use tabhand_protocol::{Caller, Context, Error, ErrorCode, Result};
use tabhand_store::{Filter, Page};
use tokio_util::sync::CancellationToken;

use crate::chats::Chats;
use crate::files::results;
use crate::journal::Journal;
use crate::journal::machine::Command;
use crate::request::{runner, skill};
use crate::tools::check_options;
use crate::{agents, delete, review, session};

const DEFAULT_PAGE: u32 = 100;

pub fn edit_message(journal: &Journal, params: EditMessage) -> Result<Conversation> {
    skill::check_edit(journal, &params)?;
    run(journal, Command::Edit { id: params.message_id, text: params.text })
}

pub fn remove_message(journal: &Journal, id: String) -> Result<Conversation> {
    run(journal, Command::Remove { id })
}

pub fn answer_approval(journal: &Journal, params: AnswerApproval) -> Result<Conversation> {
    run(journal, Command::Answer { approval: params.approval, allow: params.allow, extent: params.extent })
}

fn run(journal: &Journal, command: Command) -> Result<Conversation> {
    journal.run(command)?;
    Ok(journal.view())
}

pub async fn delete(chats: &Chats, journal: &Journal, caller: &Caller, cancel: &CancellationToken) -> Result<Deleted> {
    stop(journal, cancel).await?;
    review::end_processes(journal).await?;
    delete::remove(chats, caller, journal, |_| true).await
}

/// Whether the conversation is still at work, or left a tab on `url`.
pub fn may_have_opened(chats: &Chats, id: &str, url: &str) -> bool {
    let review = chats.get(id).and_then(|journal| review::review(&journal));
    review.is_ok_and(|it| it.conversation.state.is_active() || it.last_page.as_deref() == Some(url))
}

pub async fn list(
    chats: &Chats,
    caller: &Caller,
    ListChats { archived, search, cursor, limit }: ListChats,
) -> Result<ChatList> {
    let store = chats.store()?;
    let limit = page_size(limit)?;
    delete::tidy(chats, caller).await;
    let bad_cursor = |_| Error::new(ErrorCode::InvalidParams, "that cursor did not come from chat.list");
    let after = cursor.map(|cursor| cursor.parse().map_err(bad_cursor)).transpose()?;
    let (conversations, next) = store.list_page(&Filter { archived, search, after }, limit)?;
    Ok(ChatList { conversations, next: next.map(|turn| turn.to_string()) })
}

pub fn page(journal: &Journal, params: &GetChat) -> Result<ChatPage> {
    let conversation = journal.view();
    let page = match (params.before, params.after) {
        (None, None) => Page::Before(conversation.last_seq + 1),
        (Some(seq), None) => Page::Before(seq),
        (None, Some(seq)) => Page::After(seq),
        (Some(_), Some(_)) => return Err(Error::new(ErrorCode::InvalidParams, "give before or after, not both")),
    };
    let mut entries = journal.store.entries(&journal.id, page, page_size(params.limit)?)?;
    entries.retain(|entry| entry.seq <= conversation.last_seq);
    Ok(ChatPage { conversation, entries })
}

fn page_size(limit: Option<u32>) -> Result<u32> {
    match limit.unwrap_or(DEFAULT_PAGE) {
        limit @ 1..=MAX_PAGE => Ok(limit),
        _ => Err(Error::new(ErrorCode::LimitExceeded, format!("a page holds 1 to {MAX_PAGE} items"))),
    }
}

pub fn read_file(journal: &Journal, digest: &str) -> Result<ChatFile> {
    let (file, bytes) = results::read(journal, digest)?;
    Ok(ChatFile { file, base64: BASE64_STANDARD.encode(bytes) })
}

pub fn save_file(journal: &Journal, caller: &Caller, params: &SaveChatFile) -> Result<SavedFile> {
    let path: PathBuf = caller.cwd.clone().unwrap_or_default().join(&params.path).components().collect();
    if !path.is_absolute() {
        return Err(Error::new(ErrorCode::InvalidParams, "without a working folder, the path must be absolute"));
    }
    results::deliver(journal, &params.file, &path)
}

pub async fn set_options(journal: &Journal, caller: &Caller, params: SetChatOptions) -> Result<Conversation> {
    let now = journal.view().options;
    let base = match params.reset {
        true => {
            let who =
                ChatOptions { agent: now.agent, provider: now.provider, base_url: now.base_url, ..Default::default() };
            who.over(&crate::settings::load(&journal.store)?.defaults)
        }
        false => now,
    };
    let options = params.options.over(&base);
    check_options(&options)?;
    let chosen = agents::choose(&journal.store, &environment(caller), options).await?;
    review::confirm_gone(journal)?;
    journal.run(Command::SetOptions(chosen.options))?;
    Ok(journal.view())
}

pub async fn pause(journal: &Journal, cancel: &CancellationToken) -> Result<Conversation> {
    journal.run(Command::Pause)?;
    wait(journal, cancel, |chat| chat.state != ChatState::PauseRequested).await
}

pub async fn resume(
    chats: &Arc<Chats>,
    journal: &Arc<Journal>,
    context: &Context,
    params: &ResumeChat,
) -> Result<Conversation> {
    let tabs = session::tabs(&chats.gate.sessions, &journal.id).await;
    // After a restart nothing is left of the environment that the queued messages came with.
    if journal.context().caller.env.is_empty() {
        journal.set_context(context);
    }
    let entries = journal.run(Command::Resume { tabs, accept_drift: params.accept_drift })?;
    runner::start(chats, journal, entries);
    Ok(journal.view())
}

pub async fn stop(journal: &Journal, cancel: &CancellationToken) -> Result<Conversation> {
    journal.run(Command::Stop)?;
    wait(journal, cancel, |chat| chat.state != ChatState::StopRequested).await
}

async fn wait(
    journal: &Journal,
    cancel: &CancellationToken,
    condition: impl Fn(&Conversation) -> bool,
) -> Result<Conversation> {
    let unconfirmed = || {
        Error::new(ErrorCode::Cancelled, "it was requested, but is not confirmed yet")
            .with_remedy(Remedy::chat(&journal.id, ChatRemedy::Show))
    };
    cancel.run_until_cancelled(journal.until(condition)).await.ok_or_else(unconfirmed)??;
    Ok(journal.view())
}

pub async fn end_process(journal: &Journal) -> Result<Review> {
    review::end_processes(journal).await?;
    review::review(journal)
}

pub fn update(journal: &Journal, UpdateChat { title, starred, archived, .. }: UpdateChat) -> Result<Conversation> {
    let commands = [title.map(Command::Rename), starred.map(Command::Star), archived.map(Command::Archive)];
    journal.commit(commands.into_iter().flatten(), &[])?;
    Ok(journal.view())
}
