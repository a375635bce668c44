//! Replaces a tab that is past use.

use std::sync::Arc;
use std::time::Duration;

use serde_json::json;
use tabhand_protocol::ErrorCode;
use tokio::time::timeout;

use super::Session;
use super::TabChange;
use crate::TabId;
use crate::fault::{EngineResult, Fault, page_gone};
use crate::tab::Tab;

/// A page that runs no script of ours for this long is taken to be stuck, when it is about to be left.
const STUCK_AFTER: Duration = Duration::from_secs(3);
/// Attaching takes many round trips, and a tab that fails at it is left open, so a busy machine must not pass for a stuck page.
const ATTACHED_AGAIN_WITHIN: Duration = Duration::from_secs(12);

impl Session {
    /// `open` must work whatever became of the last page.
    pub(super) async fn ensure_usable_tab(&self) -> EngineResult<()> {
        let (current, lost) = {
            let state = self.state();
            if let Some(reason) = &state.gone {
                return Err(page_gone(reason).into());
            }
            (state.current.clone(), state.lost.is_some())
        };
        if !lost && let Some(id) = current {
            let alive = async {
                let tab = self.tab().await?;
                if tab.state().activity.navigation().is_some() {
                    tab.post("Page.stopLoading", json!({}));
                }
                tab.ping().await
            };
            let patience = if self.tab_in_reach().is_some() { STUCK_AFTER } else { ATTACHED_AGAIN_WITHIN };
            match timeout(patience, alive).await {
                Ok(Ok(()) | Err(Fault::Dialog(_) | Fault::DocumentGone)) => return Ok(()),
                Ok(Err(Fault::Failed(error))) if error.code == ErrorCode::StoppedByUser => return Err(error.into()),
                _ => self.replace(&id).await?,
            }
            return Ok(());
        }
        self.new_tab().await?;
        Ok(())
    }

    /// For a setting that comes before the session's first page. It must not hide a page that was lost.
    pub(crate) async fn ensure_first_tab(&self) -> tabhand_protocol::Result<()> {
        let is_fresh = {
            let state = self.state();
            state.current.is_none() && state.lost.is_none() && state.gone.is_none()
        };
        if is_fresh { self.new_tab().await.map(drop) } else { Ok(()) }
    }

    fn tab_in_reach(&self) -> Option<Arc<Tab>> {
        self.attached_now().filter(|tab| {
            let state = tab.state();
            !state.is_detached() && !state.is_unwatched
        })
    }

    /// The new tab comes first, so that the session's window and group stay.
    async fn replace(&self, id: &TabId) -> EngineResult<()> {
        let Some(tab) = self.tab_in_reach() else {
            // The browser keeps us out of it, and the page may be alive and hold what was typed.
            self.new_tab().await?;
            self.state().news.push(TabChange::Replaced(id.clone()));
            return Ok(());
        };
        if !tab.state().is_crashed() {
            tab.post("Runtime.terminateExecution", json!({}));
        }
        drop(tab);
        self.new_tab().await?;
        if let Err(error) = self.close_tab(id).await {
            tracing::debug!(%error, "a tab that was past use did not close");
        }
        Ok(())
    }
}
