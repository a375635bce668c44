//! Lists and calls the tools that a page offers. The page wrote them, so each call counts as changing it.

use serde_json::{Value, json};
use tabhand_protocol::text::clip;
use tabhand_protocol::tools::page::{ActionReport, Invoke};
use tabhand_protocol::{Error, ErrorCode};
use tokio::time::timeout_at;

use super::report::{failure, plain_receipt};
use crate::call::Call;
use crate::cdp::answers::InvocationId;
use crate::cdp::events::{PageTool, ToolResponded};
use crate::fault::{EngineResult, Fault};

impl Call<'_> {
    pub async fn page_tools(&self, name: Option<&str>) -> EngineResult<Value> {
        let describe = |tool: &PageTool| json!({"name": tool.name, "description": tool.description, "input_schema": tool.input_schema});
        // By its answer, the tools that the page has registered are known.
        self.tab.ping().await?;
        if let Some(name) = name {
            return Ok(describe(&self.page_tool(name)?));
        }
        let state = self.tab.state();
        Ok(state.page_tools.of(&state.main_frame).map(describe).collect())
    }

    pub async fn invoke(&self, Invoke { name, args }: Invoke) -> EngineResult<ActionReport> {
        let action = self.begin(None).await?;
        let tool = self.page_tool(&name)?;
        // The browser does not hold a call to the tool's schema.
        let mut required = tool.input_schema["required"].as_array().into_iter().flatten().filter_map(Value::as_str);
        if let Some(missing) = required.find(|name| !args.contains_key(*name)) {
            return Err(Fault::new(ErrorCode::InvalidParams, format!("{name} needs {}", clip(missing, 100))));
        }
        self.context.mark_input_sent();
        let call = json!({"frameId": tool.frame_id, "toolName": name, "input": args});
        let started = self.tab.ask("WebMCP.invokeTool", call).await;
        let receipt = plain_receipt(format!("called the page's tool {name}"));
        let InvocationId { invocation_id } = match started {
            Err(Fault::Dialog(_)) => return self.finish(action, receipt).await,
            started => started?,
        };
        // Such a form is only filled, and answers when someone sends it.
        let waits_to_be_sent = tool.backend_node_id.is_some() && tool.annotations["autosubmit"] != true;
        let ended = self.tab.until(|state| {
            let is_held_up = waits_to_be_sent || state.interruption(None).is_some();
            (is_held_up || state.page_tools.answer_to(&invocation_id).is_some()).then_some(())
        });
        if timeout_at(self.wrap_up, ended).await.is_err() {
            let message = format!("the page's tool {name} has not answered, so its outcome is unknown");
            return Err(Error::new(ErrorCode::OutcomeUnknown, message).into());
        }
        let mut report = self.finish(action, receipt).await?;
        let answer = self.tab.state().page_tools.answer_to(&invocation_id);
        match answer {
            Some(answer) if answer.status == "Completed" => {
                let output = answer.output.unwrap_or_default();
                let has_failed = output["isError"] == true;
                report.returned = Some(words_of(&output).map_or(output, Value::String)).filter(|it| !it.is_null());
                if has_failed {
                    return Err(failure(ErrorCode::ScriptFailed, &format!("the page's tool {name} failed"), report));
                }
            }
            Some(answer) => {
                let message = format!("the page's tool {name} failed: {}", clip(&cause_of(answer), 600));
                return Err(failure(ErrorCode::ScriptFailed, &message, report));
            }
            None if waits_to_be_sent => report.notes.push("it filled a form, which is not sent yet".to_owned()),
            None => report.notes.push("it has not answered yet".to_owned()),
        }
        Ok(report)
    }

    fn page_tool(&self, name: &str) -> EngineResult<PageTool> {
        let state = self.tab.state();
        let tools = || state.page_tools.of(&state.main_frame);
        tools().find(|tool| tool.name == name).cloned().ok_or_else(|| {
            let names: Vec<_> = tools().map(|tool| tool.name.as_str()).collect();
            let offered = if names.is_empty() { "none".to_owned() } else { clip(&names.join(", "), 500) };
            Error::new(ErrorCode::NotFound, format!("the page has no tool named {name:?}; it offers {offered}"))
                .with_hint("Use the page's controls instead.")
                .into()
        })
    }
}

/// The text of an answer in MCP's shape, if it holds nothing else.
fn words_of(output: &Value) -> Option<String> {
    if output.get("structuredContent").is_some() {
        return None;
    }
    let parts = output["content"].as_array()?;
    parts.iter().map(|part| part["text"].as_str()).collect::<Option<Vec<_>>>().map(|texts| texts.join("\n"))
}

fn cause_of(ToolResponded { status, error_text, exception, .. }: ToolResponded) -> String {
    let thrown = exception.and_then(|thrown| thrown.description?.lines().next().map(str::to_owned));
    thrown.or(error_text).unwrap_or(status)
}
