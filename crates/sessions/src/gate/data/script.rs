//! `script`: each call of the program is a step through the gate, with the caller's own rights.

use std::collections::VecDeque;

use async_trait::async_trait;
use serde_json::{Value, json};
use tabhand_protocol::text::{clip_line, counted, texts_in};
use tabhand_protocol::tools::data::{RunScript, ScriptReport, WrittenFile, shown_log};
use tabhand_protocol::tools::page::TakeSnapshot;
use tabhand_protocol::tools::{DataCall, TaskCall, ToolCall, ToolOutput};
use tabhand_protocol::{Effect, Error, ErrorCode, Result, toolset};
use tabhand_script::{Call, Ending, Failure, Program, Stop, Tools};

use crate::data;
use crate::gate::{SessionCall, sequence};

/// Enough to see which row a failed script had come to.
const ACTIONS_TOLD: usize = 8;
/// A script that went on after these would act against the user's word.
const FINAL: [ErrorCode; 3] = [ErrorCode::Declined, ErrorCode::StoppedByUser, ErrorCode::Cancelled];

struct Steps<'a, 'b> {
    gate: &'a mut SessionCall<'b>,
    calls: usize,
    actions: usize,
    latest_actions: VecDeque<String>,
    files: Vec<WrittenFile>,
}

impl SessionCall<'_> {
    pub(super) async fn run_script(&mut self, RunScript { code, args }: RunScript) -> Result<ScriptReport> {
        let program = Program { code, args, tools: toolset::names().into_iter().map(str::to_owned).collect() };
        let interrupt = self.interrupt;
        let mut steps = Steps { gate: self, calls: 0, actions: 0, latest_actions: VecDeque::new(), files: Vec::new() };
        let Ending { value, calls, logs } = data::interpreter().run(&program, &mut steps, interrupt.token()).await;
        let Steps { actions, latest_actions, files, .. } = steps;
        // A script is handed no secret, but its code or arguments may hold one that it has typed since.
        let link = self.session.current_link();
        let masked = |text: String| if let Some(link) = &link { link.engine.masked(text) } else { text };
        let logs: Vec<_> = logs.into_iter().map(masked).collect();
        let Stop { error, line } = match value {
            Ok(mut value) => {
                texts_in(&mut value).into_iter().for_each(|text| *text = masked(std::mem::take(text)));
                return Ok(ScriptReport { value, steps: calls, logs, files, check: None });
            }
            Err(stop) => stop,
        };

        let error = if error.code == ErrorCode::Cancelled { interrupt.check().err().unwrap_or(error) } else { error };
        let source = line.and_then(|line| program.code.lines().nth((line as usize).checked_sub(1)?));
        let mut message = match line.zip(source) {
            Some((line, source)) => {
                format!("line {line} of the script failed: {error}\nthat line: {}", clip_line(source, 200))
            }
            None => format!("the script failed: {error}"),
        };
        message += &match actions {
            0 => "\nit had changed nothing".to_owned(),
            _ => format!(
                "\n{} had been done and stay so, the last:\n{}",
                counted(actions, "action"),
                Vec::from(latest_actions).join("\n")
            ),
        };
        message.extend(files.iter().map(|file| format!("\n{file}")));
        message += &shown_log(&logs);
        if calls > 0 && !FINAL.contains(&error.code) && self.session.has_tab() {
            let page = self.step(ToolCall::Page(TakeSnapshot::default().into())).await;
            message.extend(page.map(|page| format!("\nthe page now:\n{page}")));
        }
        Err(Error { message: masked(message), ..error })
    }
}

#[async_trait]
impl Tools for Steps<'_, '_> {
    async fn call(&mut self, call: &Call) -> Result<Value, Failure> {
        let call = parse(call).map_err(Failure::Thrown)?;
        let refusals = self.gate.sites_declined();
        let acts = call.effect() >= Effect::BrowserMutation;
        let outcome = match call {
            ToolCall::Sequence(sequence) => sequence::run(self.gate, sequence).await,
            step => self.gate.step(step).await,
        };
        self.calls += 1;
        self.gate.tell_progress(self.calls);
        outcome.iter().for_each(|output| self.note(output, acts));
        let declined = || Error::new(ErrorCode::Declined, "the user did not allow a site that it led to");
        match outcome {
            Err(error) if error.is_outcome_unknown() || FINAL.contains(&error.code) => Err(Failure::Final(error)),
            _ if self.gate.sites_declined() > refusals => Err(Failure::Final(declined())),
            Err(error) => Err(Failure::Thrown(error)),
            Ok(ToolOutput::Rows(found)) if let Some(code) = found.cause.filter(|code| FINAL.contains(code)) => {
                Err(Failure::Final(Error::new(code, found.summary())))
            }
            Ok(output) => Ok(json!(output)),
        }
    }

    fn only_reads(&self, call: &Call) -> bool {
        parse(call).is_ok_and(|call| {
            call.effect() == Effect::PassiveRead || matches!(call, ToolCall::Data(DataCall::ReadDocument(_)))
        })
    }
}

impl Steps<'_, '_> {
    fn note(&mut self, output: &ToolOutput, acts: bool) {
        let file = match output {
            ToolOutput::Sequence(report) => return report.steps.iter().for_each(|step| self.note(step, acts)),
            ToolOutput::Rows(found) => found.output.as_ref(),
            ToolOutput::Written(file) => Some(&**file),
            ToolOutput::Action(_) | ToolOutput::Tab(_) | ToolOutput::Applied(_) if acts => {
                self.actions += 1;
                self.latest_actions.push_back(clip_line(output.to_string().lines().next().unwrap_or_default(), 200));
                self.latest_actions.drain(..self.latest_actions.len().saturating_sub(ACTIONS_TOLD));
                None
            }
            _ => None,
        };
        let Some(file) = file else { return };
        match self.files.iter_mut().find(|known| known.path == file.path) {
            Some(known) => known.rows = file.rows,
            None => self.files.push(file.clone()),
        }
    }
}

fn parse(Call { tool, arguments, .. }: &Call) -> Result<ToolCall> {
    fn is_for_scripts(call: &ToolCall) -> bool {
        match call {
            ToolCall::Data(DataCall::RunScript(_)) | ToolCall::Task(TaskCall::Conclude(_)) => false,
            ToolCall::Sequence(tabhand_protocol::tools::SequenceCall::Batch(batch)) => {
                batch.steps.iter().all(is_for_scripts)
            }
            _ => true,
        }
    }
    let call = toolset::parse(tool, arguments)?;
    if is_for_scripts(&call) {
        return Ok(call);
    }
    Err(Error::new(ErrorCode::InvalidParams, "a script can neither run another nor conclude")
        .with_hint("Do that after it."))
}
