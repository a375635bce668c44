//! Opening, choosing and closing the session's own tabs.

use tabhand_browser::relay::{ClaimKind, chrome_tab};
use tabhand_browser::{TabId, checked_url};
use tabhand_protocol::relay::{Parting, ShowTab};
use tabhand_protocol::remedy::{Remedy, ToolRemedy};
use tabhand_protocol::tools::page::Open;
use tabhand_protocol::tools::tab::TabReport;
use tabhand_protocol::{Error, ErrorCode, Result};

use super::listing::shown_id;
use super::{Tabs, report};

/// A runaway loop is refused before it fills the browser.
const MAX_TABS: usize = 50;

impl Tabs<'_> {
    pub(super) async fn open(&self, url: Option<String>) -> Result<TabReport> {
        if self.engine.tabs().len() >= MAX_TABS {
            return Err(Error::new(ErrorCode::LimitExceeded, format!("a session may have {MAX_TABS} tabs"))
                .with_remedy(ToolRemedy::CloseTab));
        }
        url.as_deref().map(|url| self.engine.fence().require(checked_url(url)?.as_str())).transpose()?;
        let opened = report("opened", [shown_id(&self.engine.new_tab().await?)], "");
        let Some(url) = url else { return Ok(opened) };
        match self.engine.run(Open { url }.into(), self.context).await {
            Ok(page) => Ok(TabReport { page: Some(Box::new(page)), ..opened }),
            Err(error) => Err(Error { message: format!("{}, but {error}", opened.summary), ..error }),
        }
    }

    pub(super) async fn select(&self, name: &str) -> Result<TabReport> {
        let tab = self.own_tab(Some(name)).await?;
        // The engine has not heard of a tab whose opening or borrowing was cancelled halfway.
        self.engine.adopt(tab.clone());
        Ok(self.with_view(report("switched to", [shown_id(&tab)], "")).await)
    }

    pub(super) async fn activate(&self, name: Option<&str>) -> Result<TabReport> {
        let tab = self.own_tab(name).await.map_err(or_as_tidying(ToolRemedy::ActivateUserTab))?;
        self.show(&tab).await?;
        Ok(report("brought", [shown_id(&tab)], " to the front"))
    }

    pub(super) async fn show(&self, tab: &TabId) -> Result<()> {
        match self.user_host {
            Some(user_host) => user_host.browser.call(ShowTab { tab: chrome_tab(tab)? }).await,
            None => self.command(tab, "Page.bringToFront").await.map(drop),
        }
    }

    pub(super) async fn close(&self, name: Option<&str>) -> Result<TabReport> {
        let tab = self.own_tab(name).await.map_err(or_as_tidying(ToolRemedy::CloseUserTab))?;
        if self.is_borrowed(&tab)? {
            return Err(Error::new(ErrorCode::Forbidden, format!("tab {} is only borrowed", shown_id(&tab)))
                .with_remedy(ToolRemedy::ReturnTab));
        }
        self.let_go(&tab, "left", " open, since the user has worked in it: it is theirs now").await
    }

    pub(super) async fn give_back(&self, name: Option<&str>) -> Result<TabReport> {
        let tab = self.own_tab(name).await?;
        if !self.is_borrowed(&tab)? {
            return Err(Error::new(ErrorCode::InvalidParams, format!("tab {} is not borrowed", shown_id(&tab)))
                .with_remedy(ToolRemedy::CloseTab));
        }
        self.let_go(&tab, "gave back", "").await
    }

    /// The words are for a tab that goes to the user, and is not closed.
    async fn let_go(&self, tab: &TabId, verb: &str, why: &str) -> Result<TabReport> {
        let was_current = self.engine.current_tab().as_ref() == Some(tab);
        self.context.mark_input_sent();
        let (verb, why) = match self.engine.close_tab(tab).await? {
            Parting::Closed => ("closed", ""),
            Parting::LeftToUser => (verb, why),
        };
        let now = match self.engine.current_tab() {
            Some(now) if was_current => format!("; now in tab {}", shown_id(&now)),
            _ => String::new(),
        };
        Ok(report(verb, [shown_id(tab)], &format!("{why}{now}")))
    }

    fn is_borrowed(&self, tab: &TabId) -> Result<bool> {
        self.user_host
            .map_or(Ok(false), |user_host| Ok(user_host.claim_kind(chrome_tab(tab)?)? == Some(ClaimKind::Borrowed)))
    }
}

/// Borrowing is the usual way to a tab of the user's, but `tidying` does this to one without it.
fn or_as_tidying(tidying: ToolRemedy) -> impl Fn(Error) -> Error {
    move |error| match error.remedy.as_deref() {
        Some(Remedy::Tool { tool: ToolRemedy::BorrowTab }) => error.with_remedy(tidying),
        _ => error,
    }
}
