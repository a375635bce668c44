//! Keeps typed text out of the journal until a receipt shows that its field is not sensitive.

use serde_json::Value;
use tabhand_agent::{Item, Part};
use tabhand_protocol::chat::{NamedTarget, StepCall};
use tabhand_protocol::rights::{placeholder, secrets_named};
use tabhand_protocol::tools::data::RunScript;
use tabhand_protocol::tools::{DataCall, PageCall, SkillCall, TaskCall, ToolCall, ToolOutput};
use tabhand_protocol::toolset;
use tabhand_store::{MASK, Redactor};

/// Every text that `call` would put into a page.
pub fn values(call: &ToolCall) -> Vec<String> {
    slots(&mut call.clone()).into_iter().map(|value| value.clone()).filter(|value| !value.trim().is_empty()).collect()
}

/// Such a text gives nothing away, and says in the journal which secret was used.
fn is_placeholder(text: &str) -> bool {
    secrets_named(text).next().is_some_and(|name| placeholder(name) == text)
}

pub fn withheld(call: &ToolCall) -> ToolCall {
    // Any text in its code may turn out to be a password.
    if let ToolCall::Data(DataCall::RunScript(_)) = call {
        return ToolCall::Data(RunScript::default().into());
    }
    let mut call = call.clone();
    slots(&mut call).into_iter().filter(|value| !value.is_empty()).for_each(|value| *value = MASK.to_owned());
    call
}

/// The store cannot be left to do this: it takes a field named `code` or `id` for a part of the record's shape.
pub fn masked_script(RunScript { code, args }: &RunScript, secrets: &Redactor) -> ToolCall {
    let masked = |value: &Value| if secrets.finds_in(&value.to_string()) { MASK.into() } else { value.clone() };
    let args = args.iter().map(|(name, value)| (name.clone(), masked(value))).collect();
    ToolCall::Data(RunScript { code: secrets.text(code), args }.into())
}

/// The call with the targets that its answer gives in place of refs, so that a replay can make it.
pub fn without_refs(call: &ToolCall, output: Option<&ToolOutput>) -> ToolCall {
    let mut call = call.clone();
    match (&mut call, output) {
        (ToolCall::Data(DataCall::Extract(extract)), Some(ToolOutput::Rows(found))) => {
            extract.target.clone_from(&found.target);
            extract.next.clone_from(&found.next);
        }
        (ToolCall::Data(DataCall::ReadDocument(read)), Some(ToolOutput::Document(content))) => {
            content.address.iter().for_each(|address| read.source.clone_from(address));
        }
        (ToolCall::Page(PageCall::Get(get)), Some(ToolOutput::Reading(reading))) if reading.selector.is_some() => {
            get.target.clone_from(&reading.selector);
        }
        _ => {}
    }
    call
}

fn slots(call: &mut ToolCall) -> Vec<&mut String> {
    let mut slots = call.typed_mut();
    slots.retain(|text| !is_placeholder(text));
    slots
}

pub fn describe(call: &ToolCall, targets: Vec<NamedTarget>) -> StepCall {
    const SHOWN: [&str; 12] =
        ["source", "what", "action", "direction", "url", "target", "label", "from", "to", "key", "find", "id"];
    let mut params = call.params();
    // The kept file has it.
    if let (ToolCall::Task(TaskCall::SaveResult(save)), Some(params)) = (call, params.as_object_mut()) {
        params.shift_remove("text");
        params.extend(save.text.iter().map(|_| ("text".to_owned(), Value::Null)));
    }
    let name = |text: &str| match targets.iter().find(|target| target.written == text) {
        Some(known) => known.element.to_string(),
        None => text.to_owned(),
    };
    let verb = call
        .name()
        .trim_start_matches("page.")
        .trim_start_matches("task.")
        .trim_start_matches("data.")
        .replace("library.", "skill.")
        .replace('.', " ");
    let shown = match call {
        ToolCall::Skill(_) | ToolCall::Page(PageCall::Invoke(_)) => &["name"],
        ToolCall::Devtools(_) => &["id", "name", "key", "url", "site"][..],
        _ => &SHOWN[..],
    };
    let objects = shown.iter().filter_map(|field| params.get(field).and_then(Value::as_str)).map(name);
    let summary = [verb].into_iter().chain(objects).collect::<Vec<_>>().join(" ");
    StepCall {
        method: call.name().to_owned(),
        effect: call.effect(),
        summary,
        params,
        page: None,
        targets,
        within: None,
    }
}

/// What someone asked to approve `call` needs to see beyond its summary.
pub fn detail(call: &ToolCall) -> Option<String> {
    let detail = match call {
        ToolCall::Page(PageCall::Eval(eval)) => eval.script.clone(),
        ToolCall::Skill(SkillCall::CreateSkill(_) | SkillCall::UpdateSkill(_)) => format!("{:#}", call.params()),
        ToolCall::Schedule(call) => given_parameters(&call.params()),
        ToolCall::Devtools(_) | ToolCall::Page(PageCall::Invoke(_)) => given_parameters(&call.params()),
        ToolCall::Page(PageCall::Select(select)) => select.labels.join(", "),
        ToolCall::Page(PageCall::AnswerDialog(answer)) if answer.text.is_none() => {
            if answer.accept { "accept" } else { "dismiss" }.to_owned()
        }
        ToolCall::Page(PageCall::Upload(upload)) => {
            upload.files.iter().map(|file| file.display().to_string()).collect::<Vec<_>>().join(", ")
        }
        ToolCall::Data(DataCall::Extract(extract)) => extract.output.as_ref()?.display().to_string(),
        _ => call.params()["path"].as_str().map_or_else(|| values(call).join(", "), str::to_owned),
    };
    (!detail.is_empty()).then_some(detail)
}

/// Like [`values`], for a call as a model wrote it. If that cannot be read, any of its strings may be one.
pub fn values_in(name: &str, arguments: &str) -> Vec<String> {
    fn strings(value: &Value) -> Vec<String> {
        match value {
            Value::String(text) => vec![text.clone()],
            Value::Number(number) => vec![number.to_string()],
            Value::Array(items) => items.iter().flat_map(strings).collect(),
            Value::Object(fields) => fields.values().flat_map(strings).collect(),
            _ => Vec::new(),
        }
    }
    match serde_json::from_str::<Value>(arguments) {
        Ok(arguments) => toolset::parse(name, &arguments).map_or_else(|_| strings(&arguments), |call| values(&call)),
        Err(_) => vec![arguments.to_owned()],
    }
}

pub fn redactor(values: &[String]) -> Redactor {
    let mut redactor = Redactor::default();
    values.iter().for_each(|value| redactor.learn(value));
    redactor
}

/// Readies a piece of history for the store, which masks the `known` secrets everywhere but in signed blocks.
pub fn scrub(mut item: Item, known: &Redactor, unproven: &Redactor) -> Item {
    match &mut item {
        Item::Assistant { parts, .. } => {
            // A signed block cannot be edited, but one of a finished turn can be left out.
            parts.retain(
                |part| !matches!(part, Part::Signed { opaque } if known.finds_in(opaque) || unproven.finds_in(opaque)),
            );
            for part in parts {
                match part {
                    Part::Call(call) => {
                        call.arguments = known.text(&unproven.text(&call.arguments));
                        // A value may be spelt in ways that no mask finds: as a number, or escaped twice.
                        let left = values_in(&call.name, &call.arguments);
                        if left.iter().any(|value| known.finds_in(value) || unproven.finds_in(value)) {
                            call.arguments = "{}".to_owned();
                        }
                    }
                    Part::Text { text } | Part::Reasoning { text } | Part::Progress { text } => {
                        *text = unproven.text(text)
                    }
                    Part::Signed { .. } => {}
                }
            }
        }
        Item::Result { result, .. } if result.is_error => result.text = unproven.text(&result.text),
        _ => {}
    }
    item
}

fn given_parameters(params: &Value) -> String {
    let given = params.as_object().into_iter().flatten().filter(|(name, value)| *name != "id" && !value.is_null());
    given.map(|(name, value)| format!("{name}: {value}")).collect::<Vec<_>>().join(", ")
}
