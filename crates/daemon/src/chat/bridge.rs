//! The conversation as its agent sees it. Every tool call goes on to the gate.

use std::sync::Arc;

use async_trait::async_trait;
use serde_json::Value;
use tabhand_agent::{Approval, Event, Host, ToolResult};
use tabhand_protocol::chat::{HintKind, StepCall, Subject, TokenUsage};
use tabhand_protocol::tools::ToolOutput;
use tabhand_protocol::{Effect, ErrorCode, Result, toolset};

use super::machine::Command;
use super::memory::Memory;
use super::recorder::Recorder;
use super::{review, tools, typed};
use crate::Daemon;
use crate::gate::{self, Grant, Principal};

pub struct Bridge {
    daemon: Arc<Daemon>,
    grant: Arc<Grant>,
    recorder: Arc<Recorder>,
}

impl Bridge {
    pub fn new(daemon: Arc<Daemon>, grant: Arc<Grant>, recorder: Arc<Recorder>) -> Self {
        Self { daemon, grant, recorder }
    }

    async fn run_tool(&self, name: &str, arguments: Value) -> Result<ToolOutput> {
        self.recorder.expect(typed::values_in(name, &arguments.to_string()));
        let call = toolset::parse(name, &arguments).inspect_err(|_| self.grant.model_turn.note_failure())?;
        let (principal, Grant { context, revoked, .. }) = (Principal::Conversation(self.grant.clone()), &*self.grant);
        gate::call_tool(&self.daemon, &principal, context, revoked, call).await
    }
}

#[async_trait]
impl Host for Bridge {
    async fn emit(&self, event: Event) -> Result<()> {
        let (recorder, live) = (&self.recorder, &self.recorder.live);
        recorder.hear();
        let command = match event {
            Event::Text(text) => return recorder.speak(|saying| saying.push_str(&text)),
            Event::Thinking => return Ok(()),
            Event::ModelTurn => {
                self.grant.model_turn.begin();
                return Ok(());
            }
            Event::CallFailed => {
                self.grant.model_turn.note_failure();
                return Ok(());
            }
            Event::Item(item) => {
                recorder.remember(item);
                return Ok(());
            }
            Event::Session(session) => {
                let agent_id = recorder.options.agent.clone().unwrap_or_default();
                return live.commit([], &[Memory::Session { agent_id, session }]).map(drop);
            }
            Event::ProcessStarted(process) => Command::Spawned(review::agent_process(process)),
            Event::Usage(used) => {
                Command::Spend(TokenUsage { input: used.input, cached: used.cache_read, output: used.output })
            }
            Event::Retry { wait, cause, .. } => {
                recorder.speak(String::clear)?;
                Command::Hint(HintKind::Retry, format!("{cause}; trying again in {:.0} s", wait.as_secs_f32().ceil()))
            }
            Event::Compacted => Command::Compact,
            Event::Notice(text) => Command::Hint(HintKind::Agent, text),
        };
        live.run(command).map(drop)
    }

    async fn call_tool(&self, name: &str, arguments: Value) -> ToolResult {
        let steps_before = self.recorder.steps();
        let outcome = self.run_tool(name, arguments).await;
        if let Err(error) = &outcome
            && self.recorder.steps() == steps_before
            && error.code != ErrorCode::Declined
        {
            // Nothing was sent, and arguments that could not be read may hold anything.
            let summary = name.chars().take(64).collect();
            let call = StepCall {
                method: String::new(),
                effect: Effect::PassiveRead,
                summary,
                params: Value::Null,
                page: None,
                targets: Vec::new(),
            };
            self.grant.revoked.run_until_cancelled(self.recorder.refuse(call, error)).await;
        }
        tools::present(&outcome)
    }

    async fn approve(&self, Approval { tool, detail }: Approval) -> bool {
        self.recorder.approve(Subject::OwnTool { tool }, Some(detail)).await.unwrap_or(false)
    }

    async fn pause_point(&self) {
        self.recorder.unpaused().await.ok();
    }
}
