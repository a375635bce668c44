//! The tab tools. The gate has admitted the call; whose tab it names is checked here.

mod human;
mod listing;
mod own;
mod tidy;

use std::sync::Arc;

use tabhand_browser::relay::UserHost;
use tabhand_browser::{CallContext, Session as Engine};
use tabhand_protocol::chat::AttachedPage;
use tabhand_protocol::remedy::Remedy;
use tabhand_protocol::tools::page::TakeSnapshot;
use tabhand_protocol::tools::tab::TabReport;
use tabhand_protocol::tools::{TabCall, ToolOutput};
use tabhand_protocol::{Error, ErrorCode, Result};
use tokio::time::Instant;

use crate::browsers::Lease;
use crate::sessions::SessionLink;

/// One call's view of a session's tabs.
pub struct Tabs<'a> {
    link: &'a SessionLink,
    engine: &'a Engine,
    /// Present in the user's browser.
    user_host: Option<&'a Arc<UserHost>>,
    context: &'a CallContext,
    deadline: Instant,
}

/// Says in a page tool's reply what a dropped link has cost.
pub fn note_dropped_link(lease: &Lease, mut output: ToolOutput) -> ToolOutput {
    const NOTE: &str = "the link to the browser dropped and is back: console and network events meanwhile were lost";
    if let ToolOutput::Action(report) = &mut output
        && lease.user_host().is_some_and(|user_host| user_host.take_link_dropped())
    {
        report.notes.push(NOTE.to_owned());
    }
    output
}

impl<'a> Tabs<'a> {
    pub fn new(link: &'a SessionLink, context: &'a CallContext, deadline: Instant) -> Self {
        Self { link, engine: &link.engine, user_host: link.lease.user_host(), context, deadline }
    }

    /// `attached` is the page that the user sent with their message, which may be borrowed without a question.
    pub async fn run(&self, call: TabCall, attached: Option<&AttachedPage>) -> Result<ToolOutput> {
        let report = match call {
            TabCall::ListTabs(list) => return self.list(list.scope).await.map(Into::into),
            TabCall::ReadTab(read) => return self.read(&read.tab).await.map(Into::into),
            TabCall::NewTab(new) => self.open(new.url).await,
            TabCall::SelectTab(select) => self.select(&select.tab).await,
            TabCall::ActivateTab(activate) => self.activate(activate.tab.as_deref()).await,
            TabCall::CloseTab(close) => self.close(close.tab.as_deref()).await,
            TabCall::BorrowTab(borrow) => self.borrow(borrow, attached).await,
            TabCall::ReturnTab(give_back) => self.give_back(give_back.tab.as_deref()).await,
            TabCall::ActivateUserTab(activate) => self.show_any(activate).await,
            TabCall::CloseUserTabs(close) => self.close_any(close).await,
            TabCall::GroupTabs(group) => self.group(group).await,
            TabCall::UngroupTabs(ungroup) => self.ungroup(ungroup).await,
            TabCall::MoveTab(place) => self.place(place).await,
            TabCall::AskHuman(ask) => self.ask_human(ask).await,
            TabCall::Close(_) => Err(Error::new(ErrorCode::Internal, "the gate closes sessions itself")),
        };
        report.map(Into::into)
    }

    pub fn user_browser(&self) -> Result<&Arc<UserHost>> {
        self.user_host.ok_or_else(|| {
            Error::new(ErrorCode::Unsupported, "this session is not in the user's browser, so it has only its own tabs")
                .with_hint("Use a session in the user's browser, which needs the extension.")
                .and_remedy(Remedy::SetUpExtension)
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
