//! From the request that ran a row to that row's state.

use tabhand_browser::is_ref;
use tabhand_protocol::chat::{ChatState, Ending, StepOutcome};
use tabhand_protocol::replay::{RowReport, RowState};
use tabhand_protocol::text::clip_line;
use tabhand_protocol::{Error, ErrorCode, Result};

use super::ledger::Entry;
use crate::chats::Chats;
use crate::steps::evidence::NO_BROWSER;
use crate::{review, scheduled};

const LONGEST_ERROR: usize = 500;

/// `ending` is that of the conversation's last request. A row that was cut off before it sent anything is still pending.
/// A Grid's node that dies may first look like a page that is slow, hence `node_died`.
pub fn report(chats: &Chats, row: u32, conversation: &str, ending: &Ending, node_died: bool) -> Result<RowReport> {
    // With the browser gone, nobody saw how the last action came out.
    let lost_its_browser = node_died || ending.error.as_ref().is_some_and(|error| NO_BROWSER.contains(&error.code));
    let state = match ending.state {
        ChatState::Completed => RowState::Done,
        ChatState::Failed if !lost_its_browser => RowState::Failed,
        _ => {
            let actions = review::review(&*chats.get(conversation)?)?.actions;
            if actions.iter().all(|action| action.outcome == StepOutcome::Failed) {
                return Ok(RowReport { row, ..RowReport::default() });
            }
            RowState::Unknown
        }
    };
    let cause = ending.error.as_ref().map(cause_of);
    let stopped = (ending.state == ChatState::Stopped).then(|| "it was stopped part way".to_owned());
    Ok(RowReport {
        row,
        state,
        error: cause.or(stopped).map(|cause| clip_line(&cause, LONGEST_ERROR)),
        value: ending.replay.as_ref().map(|replay| replay.value.clone()).unwrap_or_default(),
        conversation: Some(conversation.to_owned()),
    })
}

/// The first line says what failed. Where a form was refused, the next ones say why, and refs mean nothing by now.
fn cause_of(error: &Error) -> String {
    let mut lines = error.message.lines();
    let first = lines.next().unwrap_or_default();
    if error.code != ErrorCode::SubmitBlocked {
        return first.to_owned();
    }
    let reasons = lines.take_while(|line| !line.starts_with(['+', '-'])).flat_map(str::split_whitespace);
    let words: Vec<_> = reasons.map(|word| if is_ref(word.trim_end_matches(':')) { "-" } else { word }).collect();
    format!("{first}, but {}", words.join(" "))
}

/// For a row that was running when the daemon went. Its message is stored before anything can act.
pub fn recover(chats: &Chats, entry: &Entry, message_id: &str) -> Result<RowReport> {
    let row = entry.report.row;
    let unknown =
        |why: &str| RowReport { state: RowState::Unknown, error: Some(why.to_owned()), ..entry.report.clone() };
    let Some(conversation) = scheduled::find(chats, message_id)? else {
        let was_sent = entry.report.conversation.is_some();
        return Ok(if was_sent {
            unknown("its conversation is gone")
        } else {
            RowReport { row, ..RowReport::default() }
        });
    };
    let is_last = chats.get(&conversation)?.view().request.is_some_and(|last| last.message_id == message_id);
    match scheduled::ending(chats, &conversation)? {
        Some(ending) if is_last => report(chats, row, &conversation, &ending, false),
        _ => Ok(unknown("its conversation has gone on since")),
    }
}
