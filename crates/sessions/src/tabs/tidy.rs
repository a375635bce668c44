//! Arranging the user's tabs. A call that names another session's tab changes nothing at all.

use tabhand_browser::relay::{ClaimKind, Reservation, tab_id};
use tabhand_protocol::relay::{ChromeTab, Parting, PlaceTab, PutInGroup, QueryTabs, RemoveTab, ShowTab, TakeFromGroup};
use tabhand_protocol::tools::tab::{ActivateUserTab, CloseUserTabs, GroupTabs, MoveTab, TabReport, UngroupTabs};
use tabhand_protocol::{Error, ErrorCode, Result};

use super::{Tabs, report};

impl Tabs<'_> {
    pub(super) async fn show_any(&self, ActivateUserTab { tab }: ActivateUserTab) -> Result<TabReport> {
        let (tabs, _reserved) = self.reserve(&[tab]).await?;
        self.user_browser()?.browser.call(ShowTab { tab: tabs[0] }).await?;
        Ok(report("brought", tabs, " to the front"))
    }

    pub(super) async fn close_any(&self, CloseUserTabs { tabs }: CloseUserTabs) -> Result<TabReport> {
        let user_host = self.user_browser()?;
        let (tabs, _reserved) = self.reserve(&tabs).await?;
        for (done, &tab) in tabs.iter().enumerate() {
            let closing = async {
                self.context.mark_input_sent();
                if user_host.claim_kind(tab)? == Some(ClaimKind::Opened) {
                    let is_kept = self.engine.close_tab(&tab_id(tab)).await? == Parting::LeftToUser;
                    if !is_kept {
                        return Ok(());
                    }
                }
                let stays = Error::new(
                    ErrorCode::DialogOpen,
                    format!("tab {tab} is still open: its page may be asking the user whether to leave"),
                );
                user_host
                    .browser
                    .call(RemoveTab { tab })
                    .await?
                    .then_some(())
                    .ok_or(stays.with_hint("Leave that to the user."))
            };
            closing.await.map_err(|error| match &tabs[..done] {
                [] => error,
                closed => Error { message: format!("{}, but {error}", report("closed", closed, "").summary), ..error },
            })?;
        }
        Ok(report("closed", tabs, ""))
    }

    pub(super) async fn group(&self, GroupTabs { tabs, title, color }: GroupTabs) -> Result<TabReport> {
        let (tabs, _reserved) = self.reserve(&tabs).await?;
        let named = format!(" in the group {title:?}");
        self.context.mark_input_sent();
        self.user_browser()?.browser.call(PutInGroup { tabs: tabs.clone(), title, color }).await?;
        Ok(report("put", tabs, &named))
    }

    pub(super) async fn ungroup(&self, UngroupTabs { tabs }: UngroupTabs) -> Result<TabReport> {
        let (tabs, _reserved) = self.reserve(&tabs).await?;
        self.context.mark_input_sent();
        self.user_browser()?.browser.call(TakeFromGroup { tabs: tabs.clone() }).await?;
        Ok(report("ungrouped", tabs, ""))
    }

    pub(super) async fn place(&self, MoveTab { tab, index, window }: MoveTab) -> Result<TabReport> {
        let (tabs, _reserved) = self.reserve(std::slice::from_ref(&tab)).await?;
        self.context.mark_input_sent();
        let index = index.min(i32::MAX.unsigned_abs());
        self.user_browser()?.browser.call(PlaceTab { tab: tabs[0], index, window }).await?;
        // Chrome settles for the nearest position that it allows.
        Ok(report("moved", tabs, &format!(" to position {}", self.any_tab(&tab).await?.index)))
    }

    /// The named tabs, each once and at least one, kept from other sessions.
    async fn reserve(&self, names: &[String]) -> Result<(Vec<ChromeTab>, Vec<Reservation<'_>>)> {
        if names.is_empty() {
            return Err(Error::new(ErrorCode::InvalidParams, "name at least one tab"));
        }
        let user_host = self.user_browser()?;
        let open = user_host.browser.call(QueryTabs {}).await?;
        let mut tabs = Vec::new();
        for name in names {
            let tab = self.among(&open, name)?.id;
            if !tabs.contains(&tab) {
                tabs.push(tab);
            }
        }
        let reserved = tabs.iter().map(|tab| user_host.reserve(*tab)).collect::<Result<_>>()?;
        Ok((tabs, reserved))
    }
}
