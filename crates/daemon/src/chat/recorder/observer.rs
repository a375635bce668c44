//! What the gate calls around each step of a conversation.

use async_trait::async_trait;
use tabhand_browser::Shown;
use tabhand_protocol::Result;
use tabhand_protocol::chat::{Extent, SiteQuestion, StepCall};
use tabhand_protocol::tools::{TaskCall, ToolCall, ToolOutput};
use tokio_util::sync::CancellationToken;

use super::Recorder;
use super::asking::needs_approval;
use crate::chat::memory::Memory;
use crate::chat::{attached, machine, step, typed};
use crate::gate::{FreeSites, Observer};

#[async_trait]
impl Observer for Recorder {
    fn connected(&self) {
        self.state.lock().lacks_tools = false;
    }

    async fn ask_about_site(&self, question: SiteQuestion, url: &str) -> Result<Option<Extent>> {
        self.approve_site(question, url).await
    }

    fn keep_free_sites(&self, free: &FreeSites) -> Result<()> {
        self.live.commit([], &[Memory::Sites { free: free.clone() }]).map(drop)
    }

    fn take_shown(&self, ticket: u64) -> Option<Shown> {
        self.state.lock().shown.remove(&(ticket as u32))
    }

    fn task(&self, call: TaskCall) -> Result<ToolOutput> {
        self.witness.task(call)
    }

    fn attached(&self, tab: i32, url: &str) -> bool {
        self.live.evidence().sent_with.is_some_and(|page| attached::is_still(&page, tab, url))
    }

    fn stamp(&self, call: &ToolCall, outcome: &mut Result<ToolOutput>) {
        self.witness.stamp(call, outcome);
    }

    async fn before(&self, call: &ToolCall, cancel: &CancellationToken) -> Result<u64> {
        self.witness.admit(call)?;
        self.expect(typed::values(call));
        let admitted = cancel.run_until_cancelled(async {
            let (intent, shown) = if self.asks_first() && needs_approval(call) {
                self.approve_step(call).await?
            } else {
                (typed::describe(&typed::withheld(call), self.name_targets(call).await), None)
            };
            self.unpaused().await?;
            let step = self.begin(StepCall { page: self.witness.page_of(call), ..intent }).await?;
            self.state.lock().shown.extend(shown.map(|shown| (step, shown)));
            Ok(step)
        });
        admitted.await.unwrap_or_else(|| Err(machine::stopped())).map(u64::from)
    }

    async fn after(&self, ticket: u64, call: &ToolCall, outcome: &Result<ToolOutput>) {
        let (values, receipt) = (typed::values(call), outcome.as_ref().ok().and_then(step::receipt));
        // A card number is a secret in any field, and a prompt has no field at all.
        let is_secret = |value: &String| self.witness.link().is_some_and(|link| link.engine.is_secret(value));
        let sensitive = receipt.is_some_and(|receipt| receipt.target.as_ref().is_some_and(|target| target.sensitive))
            || values.iter().any(is_secret);
        if sensitive {
            values.iter().for_each(|value| self.live.learn_secret(value));
        }
        let described = {
            let mut state = self.state.lock();
            if receipt.is_some() {
                state.unproven.retain(|value| !values.contains(value));
                state.newly_unproven.retain(|value| !values.contains(value));
            }
            let call = if receipt.is_some() && !sensitive { call } else { &typed::withheld(call) };
            let call = typed::describe(call, state.targets.remove(&(ticket as u32)).unwrap_or_default());
            if let Ok(output) = outcome {
                state.refs.extend(step::refs(output).into_iter().flatten().map(|(id, it)| (id.clone(), it.clone())));
            }
            call
        };
        let doubts = typed::redactor(if receipt.is_some() { &[] } else { &values });
        let result =
            self.witness.note(ticket as u32, call, outcome, step::result(&self.live, described, outcome, &doubts));
        if let Err(error) = self.end(ticket as u32, result) {
            tracing::error!(id = self.live.id, %error, "cannot store a step's outcome, so it stays unknown");
        }
    }
}
