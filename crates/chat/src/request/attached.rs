//! The page that the user attached to a message.

use std::sync::Arc;

use sha2::{Digest, Sha256};
use tabhand_protocol::chat::{AttachedPage, HintKind};
use tabhand_protocol::relay::QueryTabs;
use tabhand_protocol::remedy::ToolRemedy;
use tabhand_protocol::text::clip;
use tabhand_protocol::tools::tab::{Close, ReadTab};
use tabhand_protocol::tools::{TabCall, ToolCall, ToolOutput};
use tabhand_protocol::{Caller, Context, Error, ErrorCode, Result, SessionSpec, boundary};
use tabhand_sessions::gate::{Gate, Grant, Principal};
use tabhand_sessions::origins::is_still_attached;
use tabhand_sessions::user_browsers::UserBrowsers;
use tokio_util::sync::CancellationToken;

use crate::journal::Journal;
use crate::journal::machine::Command;
use crate::session;

/// About 10,000 tokens: a long article. The agent can read the rest.
const MAX_TEXT_BYTES: usize = 40_000;
/// A stuck page must not hold up the sending of a message.
const READS_WITHIN_MS: u64 = 5000;

/// The tab as its browser has it now. `conversation` is the one that the message goes on in.
pub async fn find(gate: &Gate, spec: &SessionSpec, conversation: Option<&str>, tab: i32) -> Result<AttachedPage> {
    let elsewhere = |message: &str| {
        Error::new(ErrorCode::Conflict, format!("{message}, so it cannot use a tab of yours"))
            .with_hint("Attach the tab to a new conversation, in the browser that has it.")
    };
    if spec.headed || spec.profile.is_some() || spec.browser.as_deref() == Some("launch") {
        return Err(elsewhere("the message asks for a browser that Tabhand launches"));
    }
    let link = conversation.and_then(|id| session::link(&gate.sessions, id));
    let in_use = link.as_ref().and_then(|link| link.lease.user_host()).map(|user_host| user_host.browser.id.as_str());
    let page = look_up(&gate.browsers.user, spec.browser.as_deref().or(in_use).unwrap_or("user"), tab).await?;
    if link.is_some() && in_use != Some(&page.browser) {
        return Err(elsewhere("this conversation works in another browser"));
    }
    Ok(page)
}

async fn look_up(browsers: &UserBrowsers, browser: &str, tab: i32) -> Result<AttachedPage> {
    let browser = browsers.find(browser).await?;
    let found = browser.call(QueryTabs {}).await?.into_iter().find(|open| open.id == tab).ok_or_else(|| {
        Error::new(ErrorCode::NotFound, format!("there is no tab {tab}")).with_remedy(ToolRemedy::ListUserTabs)
    })?;
    Ok(AttachedPage { browser: browser.id.clone(), tab, url: found.url, title: found.title, digest: None })
}

/// For a message that must wait its turn: notes what its page says now, so that a change is noticed.
/// The conversation's session is busy, so this takes one of its own. Only a digest of the text is kept.
pub async fn note_text(gate: &Gate, caller: &Caller, page: &mut AttachedPage) {
    let session = SessionSpec { browser: Some(page.browser.clone()), ..SessionSpec::default() };
    let context = Context { session, timeout_ms: Some(READS_WITHIN_MS), caller: caller.clone(), ..Context::default() };
    let reader = Principal::new_mcp_client();
    let never = CancellationToken::new();
    let call = |call: TabCall| gate.call_tool(&reader, &context, &never, ToolCall::Tab(call));
    let read = call(ReadTab { tab: page.tab.to_string() }.into()).await;
    call(Close::default().into()).await.ok();
    page.digest = Some(read.ok().as_ref().and_then(digest).unwrap_or_default());
}

fn digest(output: &ToolOutput) -> Option<String> {
    if let ToolOutput::TabText(read) = output { Some(hex::encode(Sha256::digest(&read.text))) } else { None }
}

/// What the agent is told of the page. Its text is read as a step, so the gate's rules hold for it.
pub async fn introduce(gate: &Gate, journal: &Journal, grant: &Arc<Grant>, page: &AttachedPage) -> Result<String> {
    let read = async {
        let gone =
            |how: &str| Error::new(ErrorCode::Conflict, format!("it was at {}, and {how}", clip(&page.url, 500)));
        let now = match look_up(&gate.browsers.user, &page.browser, page.tab).await {
            Err(error) if error.code == ErrorCode::NotFound => return Err(gone("its tab has since been closed")),
            found => found?.url,
        };
        // A mail or a ticket may differ from the next in its #fragment alone.
        if now != page.url {
            let place = if is_still_attached(page, page.tab, &now) { "page" } else { "site" };
            return Err(gone(&format!("its tab has since gone to another {place}")));
        }
        gate.call_granted(grant, ToolCall::Tab(ReadTab { tab: page.tab.to_string() }.into())).await
    };
    let tab = page.tab;
    let nonce = rand::random();
    match read.await {
        Ok(output) => {
            let text = output.to_string();
            let shown = &text[..text.floor_char_boundary(MAX_TEXT_BYTES)];
            let rest = if shown.len() < text.len() { " This is its start; `tab` read gives all." } else { "" };
            let has_tab = gate.sessions.has_tab(&grant.context.session.name);
            let way =
                if has_tab { "To act in it, borrow it" } else { "Until you open another, your page tools work in it" };
            let mut heading = format!("The user attached their tab {tab}. {way}.{rest}");
            if let Some(then) = page.digest.as_ref().filter(|then| Some(*then) != digest(&output).as_ref()) {
                let has = if then.is_empty() { "may have" } else { "has" };
                let notice = format!("The page {has} changed since it was attached, and was read as it is now.");
                heading += &format!(" {notice}");
                journal.run(Command::Hint(HintKind::PageChanged, notice))?;
            }
            Ok(format!("{heading}\n{}", boundary::wrap(nonce, shown)))
        }
        Err(error) => {
            journal.run(Command::Hint(HintKind::PageNotRead, format!("The attached page was not read: {error}")))?;
            let cause = boundary::wrap(nonce, &error.message);
            Ok(format!("The user attached their tab {tab}, but it could not be read:\n{cause}"))
        }
    }
}
