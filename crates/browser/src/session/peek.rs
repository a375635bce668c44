//! Looks at a tab outside any call of a page tool.

use std::time::Duration;

use tabhand_protocol::inpage::{View, ViewStyle};
use tabhand_protocol::{Error, ErrorCode, Result};
use tokio::time::{timeout, timeout_at};

use super::Session;
use crate::fault::{EngineResult, Fault};
use crate::tab::Frame;
use crate::view::PageView;
use crate::{CallContext, TabId};

/// One stuck page must not hold up a list of tabs.
const PATIENCE: Duration = Duration::from_secs(3);

impl Session {
    /// The current page's URL as last heard of, at no cost.
    pub fn current_url(&self) -> Option<String> {
        let url = self.attached_now()?.state().url.clone();
        Some(self.masked(url))
    }

    /// The current page's URL and title, without waiting on the page itself.
    pub async fn location(&self) -> Option<(String, String)> {
        self.tab_location(&self.current_tab()?).await
    }

    /// The same for any tab of the session. `None` once it has closed.
    pub async fn tab_location(&self, id: &TabId) -> Option<(String, String)> {
        self.state().slot(id)?;
        let tab = timeout(PATIENCE, self.attached(id)).await.ok()?.ok()?;
        let history = timeout(PATIENCE, tab.history()).await.ok().and_then(EngineResult::ok);
        let entry = history.and_then(|history| history.up_to_current().pop());
        let title = entry.map(|entry| entry.title).unwrap_or_default();
        let url = tab.state().url.clone();
        Some((self.masked(url), self.masked(title)))
    }

    /// The text of any tab that the host lets us attach to, as Markdown.
    pub async fn read_tab(&self, id: &TabId, context: &CallContext) -> Result<String> {
        let read = async {
            let tab = self.attached(id).await?;
            // Before a dialog's text could come back as the reason for not reading.
            self.fence().require(&tab.state().url.clone())?;
            let main = Frame::main(&tab).await?;
            PageView::take(main, View { style: ViewStyle::Markdown, full: true, ..View::default() }).await
        };
        let view = timeout_at(context.deadline, Box::pin(read)).await;
        let view = view.map_err(|_| Error::new(ErrorCode::Timeout, format!("tab {} did not answer in time", id.0)))?;
        Ok(self.masked(view.map_err(Fault::into_error)?.markdown()))
    }
}
