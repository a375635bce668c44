//! Answers an alert, a confirm, a prompt, or the question before a page with unsaved changes is left.

use std::time::Duration;

use tabhand_protocol::ErrorCode;
use tabhand_protocol::tools::page::{ActionReport, AnswerDialog};
use tokio::time::timeout;

use super::report::plain_receipt;
use crate::call::Call;
use crate::fault::{EngineResult, Fault};
use crate::secrets::asks_for_secret;

/// The browser starts the navigation that a dialog held up a moment after it closes.
const LEAVES_WITHIN: Duration = Duration::from_secs(1);

impl Call<'_> {
    pub async fn answer_dialog(&self, AnswerDialog { accept, text }: AnswerDialog) -> EngineResult<ActionReport> {
        let (dialog, default_text, navigations) = {
            let state = self.tab.state();
            (state.dialog.clone(), state.default_prompt.clone(), state.navigations)
        };
        let dialog = dialog.ok_or_else(|| Fault::new(ErrorCode::NoDialog, "no dialog is open"))?;
        if text.is_some() && dialog.kind != "prompt" {
            return Err(Fault::new(ErrorCode::InvalidParams, format!("only a prompt takes text, and {dialog}")));
        }
        if let Some(secret) = text.as_ref()
            && asks_for_secret(&dialog.message)
        {
            self.session.keep_secret(secret);
        }
        // The page cannot be read behind a dialog, so the comparison is with the page before the action that opened it.
        let mut action = self.begin_unseen(None);
        action.before = self.session.state().slot(&self.tab.id).and_then(|slot| slot.before_dialog.take());
        self.context.mark_input_sent();
        self.tab.answer_dialog(accept, Some(text.as_deref().unwrap_or(&default_text))).await?;

        let leaving = dialog.kind == "beforeunload";
        if leaving && accept {
            let left = self.tab.until(|state| {
                (state.navigations > navigations || state.activity.navigation().is_some()).then_some(())
            });
            // If nothing starts, the report shows the page as it still is.
            timeout(LEAVES_WITHIN, left).await.ok();
        }
        let summary = match (leaving, accept) {
            (true, true) => "left the page and its unsaved changes".to_owned(),
            (true, false) => "stayed on the page".to_owned(),
            (false, _) => {
                format!("{} the {} {:?}", if accept { "accepted" } else { "dismissed" }, dialog.kind, dialog.message)
            }
        };
        self.finish(action, plain_receipt(summary)).await
    }
}
