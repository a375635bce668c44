//! The data tools, as steps of the gate. A job is a step that takes steps of its own, each through the gate again.

mod extract;
mod read;
mod save;
mod script;

use std::sync::Arc;
use std::time::Duration;

use futures::future::BoxFuture;
use tabhand_protocol::tools::{DataCall, ToolCall, ToolOutput};
use tabhand_protocol::{Event, Result};
use tokio::time::Instant;

use super::SessionCall;
use crate::data::held::Content;

const PROGRESS_EVERY: Duration = Duration::from_millis(250);

impl SessionCall<'_> {
    /// Boxed, since a job's steps lead back here.
    pub(super) fn run_data_tool(&mut self, call: DataCall) -> BoxFuture<'_, Result<ToolOutput>> {
        Box::pin(async move {
            let was_in_job = self.is_in_job;
            let outcome = match call {
                DataCall::ReadDocument(read) => return self.read_document(read).await.map(Into::into),
                DataCall::Extract(extract) => {
                    self.is_in_job = true;
                    self.extract(extract, !was_in_job).await.map(Into::into)
                }
                DataCall::RunScript(script) => {
                    self.is_in_job = true;
                    self.run_script(script).await.map(Into::into)
                }
            };
            self.is_in_job = was_in_job;
            // Its steps have each told their own.
            self.impact = None;
            outcome
        })
    }

    /// Keeps what a step has read for a later `save`. After a failed read there is nothing.
    pub(super) fn hold(&self, is_a_read: bool, outcome: &Result<ToolOutput>) {
        if is_a_read {
            let content = outcome.as_ref().ok().and_then(Content::of);
            self.gate.held.set(self.session.name(), content.map(Arc::new));
        }
    }

    fn tell_progress(&mut self, done: usize) {
        if self.told_progress.is_none_or(|then| then.elapsed() > PROGRESS_EVERY) {
            self.told_progress = Some(Instant::now());
            self.gate.sessions.announce(Event::Progress { session: self.session.name().to_owned(), done: done as u32 });
        }
    }
}

pub(super) fn is_a_read(call: &ToolCall) -> bool {
    matches!(call, ToolCall::Data(_) | ToolCall::Page(tabhand_protocol::tools::PageCall::Get(_)))
}
