use std::process::ExitCode;

use tabhand_protocol::chat::{Conversation, FileInput, ReviewChat, SendMessage};
use tabhand_protocol::{Error, ErrorCode, Result};

use super::flags::new_message_id;
use super::{follow, whole_context};
use crate::app::App;
use crate::client::Client;

/// The daemon refuses this for a request whose outcome is unknown.
pub fn retry(app: &App, mut client: Client, chat: Conversation) -> Result<ExitCode> {
    let last = client.call(&ReviewChat { id: chat.id.clone() }, app.context())?.message;
    let last = match last {
        Some(last) if !chat.state.is_active() => last,
        _ => return Err(Error::new(ErrorCode::Conflict, "its last request has not ended")),
    };
    if last.replay.is_some() {
        return Err(Error::new(
            ErrorCode::Conflict,
            "its last request was a replay, which would start from its first step",
        )
        .with_hint("If you want that, use `tabhand skill replay` again."));
    }
    let send = SendMessage {
        id: Some(chat.id),
        message_id: new_message_id(),
        text: last.text,
        retry_of: Some(last.id),
        images: last.images.into_iter().map(|image| FileInput::Kept(image.digest)).collect(),
        files: last.files.into_iter().map(|file| FileInput::Kept(file.digest)).collect(),
        tab: last.page.map(|page| page.tab),
        record: last.record,
        attached: true,
        ..SendMessage::default()
    };
    let sent = client.call(&send, whole_context(app))?;
    follow::message(app, client, &sent, &send.message_id)
}
