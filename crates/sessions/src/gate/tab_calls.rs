//! Finds the browser for a tab tool, and checks the site of a tab that belongs to the user.

use tabhand_browser::CallContext;
use tabhand_protocol::chat::Impact;
use tabhand_protocol::tools::tab::{BorrowTab, ListTabs, ReadTab, TabList, TabScope};
use tabhand_protocol::tools::{TabCall, ToolOutput};
use tabhand_protocol::{Effect, ErrorCode, Result};
use tokio::time::Instant;

use super::SessionCall;
use crate::tabs::Tabs;

pub(super) async fn run(
    session_call: &SessionCall<'_>,
    call: TabCall,
    context: &CallContext,
    deadline: Instant,
) -> Result<ToolOutput> {
    let link = match &call {
        TabCall::ListTabs(ListTabs { scope: TabScope::Own }) => match session_call.link() {
            Err(error) if error.code == ErrorCode::NoPage => return Ok(TabList { tabs: Vec::new() }.into()),
            link => link?,
        },
        TabCall::SelectTab(_) | TabCall::ActivateTab(_) | TabCall::CloseTab(_) | TabCall::ReturnTab(_)
            if session_call.session.was_lost() =>
        {
            session_call.link()?
        }
        TabCall::AskHuman(_) => session_call.link()?,
        _ => session_call.connect(deadline).await?,
    };
    let tabs = Tabs::new(&link, context, deadline);
    if call.effect() != Effect::PassiveRead {
        link.lease.user_host().map_or(Ok(()), |user_host| user_host.check_not_stopped())?;
    }
    match &call {
        TabCall::ReadTab(ReadTab { tab }) | TabCall::BorrowTab(BorrowTab { tab, .. })
            if link.lease.user_host().is_some() =>
        {
            require_site(session_call, &tabs, tab).await?;
        }
        TabCall::AskHuman(_) => link.engine.let_the_user_drive(),
        _ => {}
    }
    let attached = session_call.principal.grant().and_then(|grant| grant.attached_page.as_ref());
    tabs.run(call, attached).await
}

/// Reading or borrowing one of the user's tabs is using its site. Offering the tab is their yes to that.
async fn require_site(session_call: &SessionCall<'_>, tabs: &Tabs<'_>, name: &str) -> Result<()> {
    if session_call.principal.grant().is_none() {
        return Ok(());
    }
    let tab = tabs.any_tab(name).await?;
    // No answer would get it another session's tab.
    tabs.user_browser()?.claim_kind(tab.id)?;
    if tab.offered {
        session_call.change_free_sites(|free| free.allow_page(&tab.url))?;
    }
    session_call.link()?.engine.fence().require(&tab.url)
}

/// What a tab tool does to the page that was current.
pub(super) fn impact(call: &TabCall) -> Option<Impact> {
    match call {
        TabCall::AskHuman(_) => Some(Impact::Changed),
        TabCall::Close(_)
        | TabCall::SelectTab(_)
        | TabCall::NewTab(_)
        | TabCall::CloseTab(_)
        | TabCall::BorrowTab(_)
        | TabCall::ReturnTab(_) => Some(Impact::Left),
        _ => None,
    }
}
