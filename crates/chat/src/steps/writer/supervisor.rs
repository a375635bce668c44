//! What the gate calls around each step of a conversation.

use async_trait::async_trait;
use tabhand_protocol::Result;
use tabhand_protocol::chat::{Extent, Impact, SiteQuestion, StepCall, StepResult};
use tabhand_protocol::tools::{DataCall, ToolCall, ToolOutput};
use tabhand_sessions::gate::{BegunStep, FreeSites, PageReader, Supervisor};
use tokio_util::sync::CancellationToken;

use super::ReplyWriter;
use super::asking::needs_approval;
use crate::files::results;
use crate::journal::machine;
use crate::journal::memory::Memory;
use crate::steps::evidence::EvidenceCollector;
use crate::steps::{step, typed};

#[async_trait]
impl Supervisor for ReplyWriter {
    async fn approve_site(&self, question: SiteQuestion, url: &str, page: &PageReader<'_>) -> Result<Option<Extent>> {
        self.ask_about_site(question, url, page).await
    }

    fn store_free_sites(&self, free: &FreeSites) -> Result<()> {
        self.journal.commit([], &[Memory::Sites { free: free.clone() }]).map(drop)
    }

    async fn begin_step(
        &self,
        call: &ToolCall,
        page: &PageReader<'_>,
        cancel: &CancellationToken,
    ) -> Result<BegunStep> {
        self.collector.admit(call, self.job_around(None).is_some())?;
        self.expect(typed::values(call));
        let admitted = cancel.run_until_cancelled(async {
            let (intent, shown) = if self.asks_first() && needs_approval(call) {
                self.approve_step(call, page).await?
            } else {
                (typed::describe(&typed::withheld(call), self.name_targets(call, page).await), None)
            };
            self.unpaused().await?;
            let number = self.begin(StepCall { page: EvidenceCollector::page_of(call, page), ..intent }).await?;
            Ok(BegunStep { number, shown })
        });
        admitted.await.unwrap_or_else(|| Err(machine::stopped()))
    }

    fn end_step(
        &self,
        number: u32,
        call: &ToolCall,
        page: &PageReader<'_>,
        mut outcome: Result<ToolOutput>,
        impact: Option<Impact>,
    ) -> Result<ToolOutput> {
        let within = self.job_around(Some(number));
        self.collector.number_check(call, &mut outcome, within.is_some());
        let values = typed::values(call);
        let receipt = outcome.as_ref().ok().and_then(step::receipt);
        // A card number is a secret in any field, and a prompt has no field at all.
        let sensitive = receipt.is_some_and(|receipt| receipt.target.as_ref().is_some_and(|target| target.sensitive))
            || values.iter().any(|value| page.is_secret(value));
        if sensitive {
            values.iter().for_each(|value| self.journal.learn_secret(value));
        }
        let described = {
            let mut state = self.state.lock();
            if receipt.is_some() {
                state.unproven.retain(|value| !values.contains(value));
                state.newly_unproven.retain(|value| !values.contains(value));
            }
            let call = match call {
                // By now its steps have shown which of its texts are secrets.
                ToolCall::Data(DataCall::RunScript(script)) => {
                    let mut secrets = self.journal.redactor();
                    state.unproven.iter().for_each(|value| secrets.learn(value));
                    &typed::masked_script(script, &secrets)
                }
                call if receipt.is_some() && !sensitive => call,
                call => &typed::withheld(call),
            };
            let mut call_as_kept = typed::describe(call, state.targets.remove(&number).unwrap_or_default());
            if matches!(&outcome, Ok(ToolOutput::Rows(_) | ToolOutput::Reading(_) | ToolOutput::Document(_))) {
                call_as_kept.params = typed::without_refs(call, outcome.as_ref().ok()).params();
            }
            if let Ok(output) = &outcome {
                state.result.note(output, within.is_some());
                state.refs.extend(step::refs(output).into_iter().flatten().map(|(id, it)| (id.clone(), it.clone())));
            }
            StepCall { within, ..call_as_kept }
        };
        let unproven = if call.is_job() { self.state.lock().unproven.clone() } else { values };
        let unproven_mask = typed::redactor(if receipt.is_some() { &[] } else { &unproven });
        if let (Some(_), Ok(output)) = (within, &outcome) {
            results::written(output).into_iter().for_each(|file| self.collector.note_written(file.path.clone()));
        }
        let result = self.collector.note(
            number,
            call,
            &outcome,
            StepResult { impact, ..step::result(&self.journal, described, &outcome, &unproven_mask) },
        );
        if let Err(error) = self.end(number, result) {
            tracing::error!(id = self.journal.id, %error, "cannot store a step's outcome, so it stays unknown");
        }
        outcome
    }
}
