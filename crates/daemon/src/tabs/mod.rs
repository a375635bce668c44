//! The tab tools. The gate has admitted the call; whose tab it names is checked here.

mod human;
mod listing;
mod own;
mod tidy;

use std::sync::Arc;

use tabhand_browser::relay::Desk;
use tabhand_browser::{CallContext, Session as Engine};
use tabhand_protocol::tools::page::TakeSnapshot;
use tabhand_protocol::tools::tab::{BorrowTab, ListTabs, ReadTab, TabList, TabReport, TabScope};
use tabhand_protocol::tools::{TabCall, ToolOutput};
use tabhand_protocol::{Effect, Error, ErrorCode, Result};
use tokio::time::Instant;

use crate::browsers::Lease;
use crate::gate::Turn;
use crate::sessions::Link;

/// One call's view of a session's tabs.
struct Tabs<'a> {
    link: &'a Link,
    engine: &'a Engine,
    /// Present in the user's browser.
    desk: Option<&'a Arc<Desk>>,
    context: &'a CallContext,
    deadline: Instant,
}

pub async fn run(turn: &Turn<'_>, call: TabCall, context: &CallContext, deadline: Instant) -> Result<ToolOutput> {
    let link = match &call {
        TabCall::ListTabs(ListTabs { scope: TabScope::Own }) => match turn.link() {
            Err(error) if error.code == ErrorCode::NoPage => return Ok(TabList { tabs: Vec::new() }.into()),
            link => link?,
        },
        TabCall::SelectTab(_) | TabCall::ActivateTab(_) | TabCall::CloseTab(_) | TabCall::ReturnTab(_)
            if turn.session.was_lost() =>
        {
            turn.link()?
        }
        TabCall::AskHuman(_) => turn.link()?,
        _ => turn.connect(deadline).await?,
    };
    let tabs = Tabs { link: &link, engine: &link.engine, desk: link.lease.desk(), context, deadline };
    if call.effect() != Effect::PassiveRead {
        tabs.desk.map_or(Ok(()), |desk| desk.check_not_stopped())?;
    }
    match &call {
        TabCall::ReadTab(ReadTab { tab }) | TabCall::BorrowTab(BorrowTab { tab, .. }) if tabs.desk.is_some() => {
            require_site(turn, &tabs, tab).await?;
        }
        TabCall::AskHuman(_) => tabs.engine.let_the_user_drive(),
        _ => {}
    }
    let report = match call {
        TabCall::ListTabs(list) => return tabs.list(list.scope).await.map(Into::into),
        TabCall::ReadTab(read) => return tabs.read(&read.tab).await.map(Into::into),
        TabCall::NewTab(new) => tabs.open(new.url).await,
        TabCall::SelectTab(select) => tabs.select(&select.tab).await,
        TabCall::ActivateTab(activate) => tabs.activate(activate.tab.as_deref()).await,
        TabCall::CloseTab(close) => tabs.close(close.tab.as_deref()).await,
        TabCall::BorrowTab(borrow) => tabs.borrow(borrow, turn.principal.observer()).await,
        TabCall::ReturnTab(give_back) => tabs.give_back(give_back.tab.as_deref()).await,
        TabCall::ActivateUserTab(activate) => tabs.show_any(activate).await,
        TabCall::CloseUserTabs(close) => tabs.close_any(close).await,
        TabCall::GroupTabs(group) => tabs.group(group).await,
        TabCall::UngroupTabs(ungroup) => tabs.ungroup(ungroup).await,
        TabCall::MoveTab(place) => tabs.place(place).await,
        TabCall::AskHuman(ask) => tabs.ask_human(ask).await,
        TabCall::Close(_) => Err(Error::new(ErrorCode::Internal, "the gate closes sessions itself")),
    };
    report.map(Into::into)
}

/// Reading or borrowing one of the user's tabs is using its site. Offering the tab is their yes to that.
async fn require_site(turn: &Turn<'_>, tabs: &Tabs<'_>, name: &str) -> Result<()> {
    if turn.principal.grant().is_none() {
        return Ok(());
    }
    let tab = tabs.any_tab(name).await?;
    // No answer would get it another session's tab.
    tabs.user_browser()?.tenure(tab.id)?;
    if tab.offered {
        turn.change_free_sites(|free| free.allow_page(&tab.url))?;
    }
    turn.link()?.engine.fence().require(&tab.url)
}

/// Says in a page tool's reply what a dropped link has cost.
pub fn note_dropped_link(lease: &Lease, mut output: ToolOutput) -> ToolOutput {
    const NOTE: &str = "the link to the browser dropped and is back: console and network events meanwhile were lost";
    if let (Some(desk), ToolOutput::Action(report)) = (lease.desk(), &mut output) {
        report.notes.extend(desk.take_link_dropped().then(|| NOTE.to_owned()));
    }
    output
}

impl Tabs<'_> {
    fn user_browser(&self) -> Result<&Arc<Desk>> {
        self.desk.ok_or_else(|| {
            Error::new(ErrorCode::Unsupported, "this session is not in the user's browser, so it has only its own tabs")
                .with_hint("Run `tabhand setup`, and use a session with --browser user.")
        })
    }

    /// Adds the current tab's first view. What was done stays done, even if that cannot be read.
    async fn with_view(&self, report: TabReport) -> TabReport {
        match self.engine.run(TakeSnapshot::default().into(), self.context).await {
            Ok(view) => TabReport { page: Some(Box::new(view)), ..report },
            Err(error) => {
                TabReport { summary: format!("{}, but its page cannot be read: {error}", report.summary), ..report }
            }
        }
    }
}

/// Such as `closed tabs 4, 7`.
fn report(verb: &str, tabs: impl IntoIterator<Item = impl ToString>, rest: &str) -> TabReport {
    let tabs: Vec<String> = tabs.into_iter().map(|tab| tab.to_string()).collect();
    let summary = format!("{verb} {} {}{rest}", if tabs.len() == 1 { "tab" } else { "tabs" }, tabs.join(", "));
    TabReport { summary, tabs, page: None }
}
