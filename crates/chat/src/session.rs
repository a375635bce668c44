//! A conversation's own browser session.

use std::sync::Arc;
use std::time::Duration;

use tabhand_browser::relay::{ClaimKind, chrome_tab};
use tabhand_protocol::chat::TabState;
use tabhand_protocol::relay::RestSession;
use tabhand_protocol::{Result, SessionSpec};
use tabhand_sessions::sessions::{SessionLink, Sessions};

use crate::journal::Journal;

/// A finished conversation keeps its page for the next message, but each page costs a renderer process.
const MAX_IDLE_SESSIONS: usize = 8;
/// A browser that has frozen must not keep a request from ending.
const RESTS_WITHIN: Duration = Duration::from_secs(5);

pub fn name(id: &str) -> String {
    format!("chat-{id}")
}

/// A conversation stays in its browser and profile until a message names another.
pub fn spec(id: &str, given: SessionSpec, earlier: &SessionSpec) -> SessionSpec {
    let names_nothing =
        given.browser.is_none() && given.profile.is_none() && given.proxy.is_none() && !given.headed && !given.window;
    SessionSpec { name: name(id), sites: None, ..if names_nothing { earlier.clone() } else { given } }
}

/// Refuses a browser or profile other than the one that the conversation has open.
pub fn check(sessions: &Sessions, spec: &SessionSpec) -> Result<()> {
    let open = sessions.get(&spec.name).filter(|session| session.is_open());
    let hint = "Leave that option out, or start a new conversation.";
    open.map_or(Ok(()), |session| session.link(spec).map(drop).map_err(|error| error.with_hint(hint)))
}

pub async fn tabs(sessions: &Sessions, id: &str) -> Vec<TabState> {
    let Some(link) = link(sessions, id) else {
        return Vec::new();
    };
    let mut tabs = Vec::new();
    for tab in link.engine.tabs() {
        tabs.extend(link.engine.tab_location(&tab).await.map(|(url, _)| TabState { id: tab.0.to_string(), url }));
    }
    tabs
}

/// At the end of a request, lent tabs go back, and the rest are the user's to use until the next message.
pub async fn rest(sessions: &Sessions, id: &str) {
    const RETURNED: &str =
        "the borrowed tab went back to the user when the last request ended; borrow it again to go on";
    let Some(link) = link(sessions, id) else { return };
    let Some(user_host) = link.lease.user_host() else { return };
    let step_back = async {
        let mut tabs = Vec::new();
        for tab in link.engine.tabs() {
            if user_host.claim_kind(chrome_tab(&tab)?)? == Some(ClaimKind::Borrowed) {
                link.engine.withdraw_from(&tab, RETURNED).await?;
            } else if link.engine.prepare_handover(&tab) {
                tabs.push(chrome_tab(&tab)?);
            }
        }
        user_host.browser.call(RestSession { session: user_host.session.clone(), tabs }).await
    };
    if user_host.browser.link().is_some()
        && let Ok(Err(error)) = tokio::time::timeout(RESTS_WITHIN, step_back).await
    {
        tracing::warn!(%error, "a conversation's tabs were not left to the user");
    }
}

pub async fn close(sessions: &Sessions, id: &str) {
    if let Ok(session) = sessions.enter(name(id)) {
        session.close(None).await;
    }
}

/// The conversation's browser, even if it has gone since.
pub fn link(sessions: &Sessions, id: &str) -> Option<Arc<SessionLink>> {
    sessions.get(&name(id))?.current_link()
}

/// Closes the sessions of the conversations that have been idle longest.
pub async fn close_surplus(sessions: &Sessions, all: Vec<Arc<Journal>>) {
    let open = |id: &str| sessions.get(&name(id)).is_some();
    let mut idle: Vec<_> =
        all.iter().filter(|journal| open(&journal.id) && !journal.view().state.is_active()).collect();
    idle.sort_by_cached_key(|journal| std::cmp::Reverse(journal.view().updated_at));
    for journal in idle.into_iter().skip(MAX_IDLE_SESSIONS).filter(|journal| !journal.view().state.is_active()) {
        close(sessions, &journal.id).await;
    }
}
