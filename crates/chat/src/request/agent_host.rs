//! The conversation as its agent sees it. Every tool call goes on to the gate.

use std::sync::Arc;

use async_trait::async_trait;
use serde_json::Value;
use tabhand_agent::{Approval, Event, Host, ToolResult};
use tabhand_protocol::chat::{HintKind, StepCall, TokenUsage};
use tabhand_protocol::tools::ToolOutput;
use tabhand_protocol::{Effect, ErrorCode, Result, toolset};
use tabhand_sessions::gate::{Gate, Grant};

use crate::files::images::screenshots;
use crate::journal::machine::Command;
use crate::journal::memory::Memory;
use crate::steps::typed;
use crate::steps::writer::ReplyWriter;
use crate::{review, session, tools};

pub struct AgentHost {
    gate: Arc<Gate>,
    grant: Arc<Grant>,
    writer: Arc<ReplyWriter>,
}

impl AgentHost {
    pub fn new(gate: Arc<Gate>, grant: Arc<Grant>, writer: Arc<ReplyWriter>) -> Self {
        Self { gate, grant, writer }
    }

    async fn run_tool(&self, name: &str, arguments: Value) -> Result<ToolOutput> {
        self.writer.expect(typed::values_in(name, &arguments.to_string()));
        let call = toolset::parse(name, &arguments).inspect_err(|_| self.grant.model_turn.note_failure())?;
        self.gate.call_granted(&self.grant, call).await
    }
}

#[async_trait]
impl Host for AgentHost {
    async fn emit(&self, event: Event) -> Result<()> {
        let writer = &self.writer;
        let journal = &self.writer.journal;
        writer.hear();
        let command = match event {
            Event::Text(text) => return writer.speak(|saying| saying.push_str(&text)),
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
                writer.remember(item);
                return Ok(());
            }
            Event::Session(session) => {
                let agent_id = writer.options.agent.clone().unwrap_or_default();
                return journal.commit([], &[Memory::Session { agent_id, session }]).map(drop);
            }
            Event::ProcessStarted(process) => Command::Spawned(review::agent_process(process)),
            Event::Usage(used) => {
                Command::Spend(TokenUsage { input: used.input, cached: used.cache_read, output: used.output })
            }
            Event::Retry { wait, cause, .. } => {
                writer.speak(String::clear)?;
                Command::Hint(HintKind::Retry, format!("{cause}; trying again in {:.0} s", wait.as_secs_f32().ceil()))
            }
            Event::Compacted => Command::Compact,
            Event::Notice(text) => Command::Hint(HintKind::Agent, text),
        };
        journal.run(command).map(drop)
    }

    async fn call_tool(&self, name: &str, arguments: Value) -> ToolResult {
        let steps_before = self.writer.steps();
        let outcome = self.run_tool(name, arguments).await;
        if let Err(error) = &outcome
            && self.writer.steps() == steps_before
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
                within: None,
            };
            self.grant.revoked.run_until_cancelled(self.writer.refuse(call, error)).await;
        }
        let mut result = tools::present(&outcome);
        for image in &mut result.images {
            screenshots::compress_if_large(image).await;
        }
        result
    }

    async fn approve(&self, Approval { tool, detail }: Approval) -> bool {
        let link = session::link(&self.gate.sessions, &self.writer.journal.id);
        let url = link.and_then(|link| link.engine.current_url());
        self.writer.approve_own_tool(tool, url, detail).await.unwrap_or(false)
    }

    fn concluded_answer(&self) -> Option<String> {
        if self.grant.model_turn.has_untold_failure() { None } else { self.writer.collector.answer() }
    }

    async fn pause_point(&self) {
        self.writer.unpaused().await.ok();
    }
}
