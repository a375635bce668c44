//! Which tabs there are, and which one a name means.

use std::collections::HashMap;

use futures::future::join_all;
use serde_json::json;
use tabhand_browser::TabId;
use tabhand_browser::relay::{ClaimKind, UserHost, chrome_tab, tab_id};
use tabhand_protocol::relay::{ChromeTabInfo, QueryTabs};
use tabhand_protocol::remedy::ToolRemedy;
use tabhand_protocol::tools::tab::{TabInfo, TabList, TabScope, TabText};
use tabhand_protocol::{Error, ErrorCode, Result};

use super::Tabs;

/// The DevTools protocol names a tab with 32 hex digits, of which these are plenty. Chrome's own ids are shorter.
const ID_LENGTH: usize = 10;

pub fn shown_id(tab: &TabId) -> String {
    tab.0.chars().take(ID_LENGTH).collect::<String>().to_lowercase()
}

impl Tabs<'_> {
    pub(super) async fn list(&self, scope: TabScope) -> Result<TabList> {
        let own = self.engine.tabs();
        let mut tabs = match self.user_host {
            Some(user_host) => user_host
                .browser
                .call(QueryTabs {})
                .await?
                .into_iter()
                .map(|tab| self.describe(user_host, tab))
                .collect(),
            None => join_all(own.iter().map(|tab| self.describe_launched(tab))).await,
        };
        for tab in tabs.iter_mut().filter(|tab| self.is_ruled_out(&tab.url)) {
            tab.url = String::new();
            tab.title = "(out of scope)".to_owned();
        }
        mark_duplicates(&mut tabs);
        match scope {
            TabScope::All => {}
            TabScope::User => tabs.retain(|tab| tab.owner.is_none()),
            TabScope::Own => {
                tabs.retain(|tab| tab.owner.as_ref() == Some(&self.link.spec.name));
                // The order that `t1`, `t2` count in.
                tabs.sort_by_key(|info| own.iter().position(|tab| shown_id(tab) == info.id));
            }
        }
        Ok(TabList { tabs })
    }

    pub(super) async fn read(&self, name: &str) -> Result<TabText> {
        let Some(user_host) = self.user_host else {
            let tab = self.own_tab(Some(name)).await?;
            return Ok(TabText {
                text: self.engine.read_tab(&tab, self.context).await?,
                tab: self.describe_launched(&tab).await,
            });
        };
        let tab = self.any_tab(name).await?;
        let _reserved = user_host.reserve(tab.id)?;
        if tab.asleep && user_host.claim_kind(tab.id)? == Some(ClaimKind::Reserved) {
            return Err(Error::new(ErrorCode::PageBlocked, format!("the browser has put tab {} to sleep", tab.id))
                .with_remedy(ToolRemedy::BorrowTab));
        }
        Ok(TabText {
            text: self.engine.read_tab(&tab_id(tab.id), self.context).await?,
            tab: self.describe(user_host, tab),
        })
    }

    /// A tab that the session opened or borrowed. Without a name it is the current one, never the browser's front tab.
    pub(super) async fn own_tab(&self, name: Option<&str>) -> Result<TabId> {
        let Some(name) = name else {
            return self.engine.current_tab().ok_or_else(|| Error::new(ErrorCode::NoPage, "this session has no tab"));
        };
        match (self.own_by_name(name), self.user_host) {
            (Some(tab), _) => Ok(tab),
            (None, Some(user_host)) => {
                let tab = self.any_tab(name).await?.id;
                user_host.require(tab).map(|_| tab_id(tab))
            }
            (None, None) => Err(no_such_tab(name)),
        }
    }

    /// Any tab of the user's browser, whoever holds it.
    pub async fn any_tab(&self, name: &str) -> Result<ChromeTabInfo> {
        self.among(&self.user_browser()?.browser.call(QueryTabs {}).await?, name).cloned()
    }

    pub(super) fn among<'a>(&self, tabs: &'a [ChromeTabInfo], name: &str) -> Result<&'a ChromeTabInfo> {
        let id = self.own_by_name(name).map_or(name.parse().ok(), |tab| chrome_tab(&tab).ok());
        let tab = tabs.iter().find(|tab| Some(tab.id) == id).ok_or_else(|| no_such_tab(name))?;
        if self.is_ruled_out(&tab.url) {
            return Err(Error::new(
                ErrorCode::SiteBlocked,
                format!("tab {} shows a site that is out of scope", tab.id),
            ));
        }
        Ok(tab)
    }

    /// Such a tab is not described, borrowed or rearranged.
    fn is_ruled_out(&self, url: &str) -> bool {
        let scope = self.engine.fence().scope();
        scope
            .check(url)
            .is_err_and(|refusal| refusal.is_by_list() || scope.allowed.is_some() && !url.starts_with("http"))
    }

    fn own_by_name(&self, name: &str) -> Option<TabId> {
        let mut own = self.engine.tabs().into_iter();
        match name.strip_prefix('t').and_then(|position| position.parse::<usize>().ok()) {
            Some(position) => own.nth(position.checked_sub(1)?),
            None => own.find(|tab| tab.0 == name || shown_id(tab).eq_ignore_ascii_case(name)),
        }
    }

    fn describe(&self, user_host: &UserHost, tab: ChromeTabInfo) -> TabInfo {
        let holder = user_host.browser.holder(tab.id).filter(|holder| holder.claim_kind != ClaimKind::Reserved);
        TabInfo {
            id: tab.id.to_string(),
            current: self.engine.current_tab() == Some(tab_id(tab.id)),
            borrowed: holder.as_ref().is_some_and(|holder| holder.claim_kind == ClaimKind::Borrowed),
            idle_minutes: if holder.is_none() && !tab.active { tab.idle_minutes } else { None },
            owner: holder.map(|holder| holder.session),
            url: self.engine.masked(tab.url),
            title: self.engine.masked(tab.title),
            offered: tab.offered,
            active: tab.active,
            window: Some(tab.window),
            index: Some(tab.index),
            group: tab.group,
            pinned: tab.pinned,
            audible: tab.audible,
            duplicate_of: None,
        }
    }

    /// The browser process answers this, so a hung page is listed too.
    async fn describe_launched(&self, tab: &TabId) -> TabInfo {
        let answer = self.command(tab, "Target.getTargetInfo").await.unwrap_or_default();
        let field = |name: &str| self.engine.masked(answer["targetInfo"][name].as_str().unwrap_or_default().to_owned());
        TabInfo {
            id: shown_id(tab),
            url: field("url"),
            title: field("title"),
            owner: Some(self.link.spec.name.clone()),
            current: self.engine.current_tab().as_ref() == Some(tab),
            ..TabInfo::default()
        }
    }

    /// Sends one command beside the engine. Only where a tab can have several attachments, so not in the user's browser.
    pub(super) async fn command(&self, tab: &TabId, method: &str) -> Result<serde_json::Value> {
        let attachment = self.link.host.attach(tab).await?;
        let answer = attachment.cdp.send(None, method, json!({})).await;
        answer.map_err(|cause| Error::new(ErrorCode::PageGone, format!("the tab is out of reach: {cause}")))
    }
}

/// A list cuts long addresses short, so a reader could take two different pages for one.
fn mark_duplicates(tabs: &mut [TabInfo]) {
    let mut users: Vec<_> = tabs.iter_mut().filter(|tab| tab.owner.is_none() && !tab.url.is_empty()).collect();
    users.sort_by_key(|tab| (!tab.active, !tab.pinned, !tab.audible, tab.idle_minutes));
    let mut kept = HashMap::new();
    for tab in users {
        let first: &String = kept.entry(tab.url.clone()).or_insert_with(|| tab.id.clone());
        tab.duplicate_of = (*first != tab.id).then(|| first.clone());
    }
}

fn no_such_tab(name: &str) -> Error {
    Error::new(ErrorCode::NotFound, format!("there is no tab {name:?}")).with_remedy(ToolRemedy::ListAllTabs)
}
