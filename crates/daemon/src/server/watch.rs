//! What a client is sent while it watches: the changes of conversations, pictures of a tab, and progress.

use std::time::Duration;

use tabhand_browser::Camera;
use tabhand_chat::Chats;
use tabhand_chat::journal::Journal;
use tabhand_chat::journal::feed::Feed;
use tabhand_protocol::chat::{ChatUpdate, WatchChats};
use tabhand_protocol::{Error, ErrorCode, Event, Result};
use tabhand_sessions::sessions::Sessions;
use tokio_util::sync::CancellationToken;

use super::incoming::Incoming;

/// How long a watcher is kept while the daemon stops, so that it learns how the request ended.
const SHUTDOWN_GRACE: Duration = Duration::from_secs(6);
const PICTURE_EVERY: Duration = Duration::from_millis(300);

pub async fn watch(request: &Incoming, chats: &Chats, shutdown: &CancellationToken, params: WatchChats) -> Result<()> {
    match params.id {
        Some(id) => watch_one(request, &*chats.get(&id)?, shutdown, params.after).await,
        None => watch_all(request, chats).await,
    }
}

async fn watch_one(request: &Incoming, journal: &Journal, shutdown: &CancellationToken, after: u64) -> Result<()> {
    let mut feed = Feed::new(after);
    let mut changes = journal.changes();
    let mut leaving = false;
    loop {
        let updates = feed.next(journal)?;
        if updates.is_empty() {
            if leaving {
                // A stopping daemon waits for its handlers, but not for its sockets.
                tokio::time::timeout(SHUTDOWN_GRACE, request.outbox.flush()).await.ok();
                return Ok(());
            }
            tokio::select! {
                _ = changes.changed() => {}
                () = request.cancel.cancelled() => leaving = true,
            }
            if leaving && shutdown.is_cancelled() {
                tokio::time::timeout(SHUTDOWN_GRACE, journal.until(|chat| !chat.state.is_active())).await.ok();
            }
        }
        for update in updates {
            if !emit(request, update).await {
                return Ok(());
            }
        }
    }
}

async fn watch_all(request: &Incoming, chats: &Chats) -> Result<()> {
    let mut news = chats.subscribe();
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

/// The camera is on only while a client watches.
pub async fn watch_tab(request: &Incoming, sessions: &Sessions, conversation: &str) {
    let mut camera = Camera::small();
    let mut shown = None;
    while request.cancel.run_until_cancelled(tokio::time::sleep(PICTURE_EVERY)).await.is_some() {
        let Some(link) = tabhand_chat::session::link(sessions, conversation) else { continue };
        if let Some(jpeg) = camera.look(&link.engine).filter(|jpeg| shown.as_ref() != Some(jpeg)) {
            shown = Some(jpeg.clone());
            let tab = link.engine.current_tab().map(|tab| tab.0.to_string());
            request.outbox.emit(Event::Picture { jpeg, tab }, Some(request.id)).await;
        }
    }
}

/// Tells a client how far the job in its session has come.
pub async fn pass_on_progress(sessions: &Sessions, request: &Incoming) -> std::convert::Infallible {
    let mut events = sessions.subscribe();
    loop {
        if let Ok(Event::Progress { session, done }) = events.recv().await
            && session == request.context.session.name
        {
            request.outbox.emit(Event::Progress { session, done }, Some(request.id)).await;
        }
    }
}
