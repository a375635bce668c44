//! How a request differs when nobody is watching it.

use tabhand_protocol::Error;
use tabhand_protocol::chat::{ChatState, Ending, Message, Verdict};

use crate::steps::writer::site_refusal;

const BRIEFING: &str = "This is a scheduled run, and the user is not watching. \
    Do not ask questions: if something is missing, stop and say what.";
const WATCHING: &str = " The user is told only if your result differs from the last run's, so answer with the bare \
    facts that were asked for, as the page words them, and with no date, greeting or remark.";

/// A run that was refused a site has failed, although its agent reports no failure, unless its checks passed anyway.
pub(super) fn with_refusals(ending: Ending, sites: &[String], verdict: Verdict) -> Ending {
    if sites.is_empty() {
        return ending;
    }
    let refusal = site_refusal(sites);
    match (ending.state, ending.error.clone()) {
        (ChatState::Completed, _) if matches!(verdict, Verdict::ChecksPassed | Verdict::AlreadySo) => {
            Ending { error: Some(refusal), ..ending }
        }
        (ChatState::Completed, _) => Ending { state: ChatState::Failed, error: Some(refusal), ..ending },
        (ChatState::Failed, Some(cause)) => {
            let message = format!("{}; {}", cause.message, refusal.message);
            Ending { error: Some(Error { message, ..refusal }), ..ending }
        }
        _ => ending,
    }
}

pub(super) fn briefing(message: &Message) -> Option<String> {
    let watching = if message.origin.is_watch() { WATCHING } else { "" };
    message.origin.is_schedule().then(|| format!("{BRIEFING}{watching}"))
}
