//! Says why a call failed or ran out of time, and where the page is now.

use std::time::Duration;

use serde_json::json;
use tabhand_protocol::text::clip;
use tabhand_protocol::{Error, ErrorCode};
use tokio::time::timeout;

use super::Session;
use crate::fault::Fault;
use crate::tab::Navigation;

impl Session {
    /// The host may know better why a tab was lost.
    pub(super) fn explain(&self, fault: Fault) -> Error {
        let reason = self.state().gone.clone();
        match (fault, reason) {
            (Fault::TabLost(_), Some(reason)) => Fault::TabLost(reason),
            (fault, _) => fault,
        }
        .into_error()
    }

    /// `cut_short` turns the cause into the call's error.
    pub(super) async fn diagnose(
        &self,
        patience: Duration,
        leaving: bool,
        cut_short: impl Fn(Error) -> Error,
    ) -> Error {
        let timed_out = |cause: &str| cut_short(Error::new(ErrorCode::Timeout, cause));
        let Some(tab) = self.attached_now() else { return timed_out("the browser did not answer in time") };
        let navigation = tab.state().activity.navigation().cloned();
        if let Some(Navigation::Fetching { url, .. }) = navigation {
            if leaving {
                tab.post("Page.stopLoading", json!({}));
            }
            return timed_out(&format!("{} did not answer in time", clip(&url, 200)));
        }
        let (ping, tick) = tokio::join!(timeout(patience, tab.ping()), timeout(patience, tab.tick()));
        if ping.is_err() {
            let cause = "the page is not responding: its script is busy or stuck in a loop";
            return cut_short(Error::new(ErrorCode::PageUnresponsive, cause));
        }
        if tick.is_err() {
            return timed_out("the page stands still: it is very busy, or behind the browser's print dialog")
                .with_hint("Check the page before you try again. `reload` or `open` closes a print dialog.");
        }
        timed_out("the call did not finish in time")
    }

    /// A failure says where the page is now.
    pub(super) fn located(&self, mut error: Error) -> Error {
        let about_the_page = matches!(error.code.exit_code(), 1 | 4)
            && !matches!(error.code, ErrorCode::FileError | ErrorCode::PageGone);
        if about_the_page && let Some(tab) = self.attached_now() {
            error.message += &format!("\nthe page is at {}", clip(&tab.state().url, 200));
        }
        error
    }
}
