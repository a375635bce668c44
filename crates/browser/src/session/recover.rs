//! Replaces a tab that is past use, and knows a loss that is none.

use std::time::Duration;

use serde_json::json;
use tabhand_protocol::ErrorCode;
use tokio::time::timeout;

use super::Session;
use crate::TabId;
use crate::fault::{Fault, Step, page_gone};

/// A page that runs no script of ours for this long is taken to be stuck, when it is about to be left.
const STUCK_AFTER: Duration = Duration::from_secs(3);
/// A command may fail a moment before the news that the debugger has left.
const DETACHES_WITHIN: Duration = Duration::from_millis(500);

impl Session {
    /// `open` must work whatever became of the last page.
    pub(super) async fn ensure_usable_tab(&self) -> Step<()> {
        let (current, lost) = {
            let state = self.state();
            if let Some(reason) = &state.gone {
                return Err(page_gone(reason).into());
            }
            (state.current.clone(), state.lost.is_some())
        };
        if let Some(id) = current.filter(|_| !lost) {
            let alive = async {
                let tab = self.tab().await?;
                if tab.state().activity.navigation().is_some() {
                    tab.post("Page.stopLoading", json!({}));
                }
                tab.ping().await
            };
            match timeout(STUCK_AFTER, alive).await {
                Ok(Ok(()) | Err(Fault::Dialog(_) | Fault::DocumentGone)) => return Ok(()),
                Ok(Err(Fault::Failed(error))) if error.code == ErrorCode::StoppedByUser => return Err(error.into()),
                _ => self.discard(&id).await?,
            }
            return Ok(());
        }
        self.new_tab().await?;
        Ok(())
    }

    /// If so, the tab is as it was, and can be attached again.
    pub(crate) async fn is_the_pdf_viewers_doing(&self, fault: &Fault) -> bool {
        if !matches!(fault, Fault::TabLost(_)) || !self.shared.loads.expects_pdf_viewer() {
            return false;
        }
        let Some(tab) = self.attached_now() else { return true };
        timeout(DETACHES_WITHIN, tab.until(|state| state.lost)).await.ok();
        !tab.state().is_crashed()
    }

    /// The new tab comes first, so that the session's window and group stay.
    async fn discard(&self, id: &TabId) -> Step<()> {
        if let Some(tab) = self.attached_now().filter(|tab| !tab.state().is_crashed()) {
            tab.post("Runtime.terminateExecution", json!({}));
        }
        self.new_tab().await?;
        if let Err(error) = self.close_tab(id).await {
            tracing::debug!(%error, "a tab that was past use did not close");
        }
        Ok(())
    }
}
