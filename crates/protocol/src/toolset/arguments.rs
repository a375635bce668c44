//! From a model's tool call to ours. A slip whose meaning is plain is accepted, since a retry costs a whole turn.

use serde_json::{Map, Value, json};

use super::layout::{self, Member, Tool};
use super::no_such_tool;
use crate::tools::data::RunScript;
use crate::tools::page::{AnswerDialog, Expect, Invoke};
use crate::tools::task::SaveResult;
use crate::tools::{Batch, ToolCall};
use crate::{Error, ErrorCode, Method, Result};

pub fn parse(name: &str, arguments: &Value) -> Result<ToolCall> {
    let mut arguments = match arguments {
        Value::Object(arguments) => arguments.clone(),
        Value::Null => Map::new(),
        _ => return Err(invalid(format!("the arguments of {name} must be a JSON object"))),
    };
    let member = match layout::tool(name) {
        Some(tool) if tool.is_group() => chosen_action(tool, arguments.shift_remove("action"))?,
        Some(tool) => &tool.members[0],
        None => layout::member(name).ok_or_else(|| no_such_tool(name))?,
    };
    let with_signature = |error: Error| error.with_hint(format!("It takes {}.", member.signature()));
    if member.method == Batch::NAME {
        return parse_batch(arguments).map(|batch| ToolCall::Sequence(batch.into()));
    }
    if let (RunScript::NAME | Invoke::NAME, Some(args)) = (member.method, arguments.get_mut("args")) {
        unquote(args);
    }
    if member.method == SaveResult::NAME {
        rows_as_text(&mut arguments);
    }
    arguments.retain(|name, value| !is_padding(member, name, value));
    for (name, value) in &mut arguments {
        let schema = member
            .properties()
            .get(name)
            .ok_or_else(|| with_signature(invalid(format!("there is no argument {name}"))))?;
        coerce(value, schema);
    }
    // Without a target these two mean nothing, so they are padding too.
    if member.method == Expect::NAME && !arguments.contains_key("target") {
        arguments.retain(|name, value| !((name == "count" && *value == 0) || (name == "value" && *value == "")));
    }
    ToolCall::decode(member.method, &arguments.into())
        .expect("tools come from the method tables")
        .map_err(with_signature)
}

/// A script has its rows as a list, and gives them to `save` as they are.
fn rows_as_text(arguments: &mut Map<String, Value>) {
    let table = match (arguments.shift_remove("rows"), arguments.shift_remove("headers")) {
        (Some(rows), Some(headers)) => Some(json!({"headers": headers, "rows": rows})),
        (rows, _) => rows.or_else(|| arguments.get("text").filter(|text| text.is_array() || text.is_object()).cloned()),
    };
    arguments.extend(table.map(|table| ("text".to_owned(), table.to_string().into())));
}

fn chosen_action(tool: &Tool, action: Option<Value>) -> Result<&Member> {
    tool.members.iter().find(|member| action.as_ref().is_some_and(|action| action == member.action)).ok_or_else(|| {
        let actions: Vec<_> = tool.members.iter().map(Member::signature).collect();
        invalid(format!("{} needs one of its actions", tool.name))
            .with_hint(format!("They are {}.", actions.join(", ")))
    })
}

/// Some models fill in every argument, and leave those empty that they do not mean.
fn is_padding(member: &Member, name: &str, value: &Value) -> bool {
    if !member.properties().contains_key(name) {
        return [Value::Null, json!(""), json!(false), json!(0), json!([])].contains(value);
    }
    // An empty answer to a prompt is meant, and so is a check that a field is empty.
    let meant = member.method == AnswerDialog::NAME || (member.method == Expect::NAME && name == "value");
    value.is_null() || (value == "" && !member.requires(name) && !meant)
}

/// Some models write a list or an object as JSON inside a string. One label such as `[1]` is no such list.
fn unquote(value: &mut Value) {
    let is_item = |item: &Value| item.is_string() || item.is_object();
    match value.as_str().and_then(|text| serde_json::from_str(text).ok()) {
        Some(Value::Array(items)) if !items.is_empty() && items.iter().all(is_item) => *value = items.into(),
        Some(object @ Value::Object(_)) => *value = object,
        _ => {}
    }
}

fn coerce(value: &mut Value, schema: &Value) {
    if schema["type"] == "array" || schema["type"] == "object" {
        unquote(value);
    }
    match (schema["type"].as_str().unwrap_or_default(), &mut *value) {
        ("string", Value::Bool(_) | Value::Number(_)) => *value = value.to_string().into(),
        ("integer" | "number" | "boolean", Value::String(text)) => {
            if let Ok(parsed) = serde_json::from_str(text) {
                *value = parsed;
            }
        }
        // Gemini writes every number with a fraction.
        ("integer", Value::Number(number)) => {
            if let Some(whole) = number.as_f64().filter(|float| number.is_f64() && float.fract() == 0.0) {
                *value = (whole as i64).into();
            }
        }
        ("array", Value::Array(items)) => items.iter_mut().for_each(|item| coerce(item, &schema["items"])),
        ("array", Value::String(_) | Value::Object(_)) => {
            *value = json!([value]);
            coerce(value, schema);
        }
        ("object", Value::Object(fields)) => {
            fields.iter_mut().for_each(|(name, field)| coerce(field, &schema["properties"][name]))
        }
        _ => {}
    }
}

fn parse_batch(mut arguments: Map<String, Value>) -> Result<Batch> {
    if let Some(steps) = arguments.get_mut("steps") {
        unquote(steps);
    }
    let (Some(Value::Array(steps)), true) = (arguments.shift_remove("steps"), arguments.is_empty()) else {
        return Err(invalid("batch takes only steps, a list"));
    };
    let steps = steps.iter().enumerate().map(|(index, step)| {
        parse_step(step)
            .map_err(|error| Error { message: format!("step {}: {error}; no step was run", index + 1), ..error })
    });
    Ok(Batch { steps: steps.collect::<Result<_>>()? })
}

fn parse_step(step: &Value) -> Result<ToolCall> {
    let misshapen =
        || invalid("expected a tool and its JSON arguments").with_hint(r#"Write a step as: click {"target":"@e3"}"#);
    let field = |names: &[&str]| names.iter().find_map(|name| step.get(name));
    let (name, arguments) = match step {
        Value::String(text) => match text.find('{').map(|at| text.split_at(at)) {
            Some((name, arguments)) => (name.trim(), serde_json::from_str(arguments).map_err(|_| misshapen())?),
            None => (text.trim(), Value::Null),
        },
        _ => {
            let name = field(&["tool", "name"]).and_then(Value::as_str).ok_or_else(misshapen)?;
            (name, field(&["arguments", "args"]).ok_or_else(misshapen)?.clone())
        }
    };
    if name.contains(char::is_whitespace) {
        return Err(misshapen());
    }
    if layout::member(name).is_some_and(|member| member.method == Batch::NAME) {
        return Err(invalid("a batch cannot hold a batch"));
    }
    parse(name, &arguments)
}

fn invalid(message: impl Into<String>) -> Error {
    Error::new(ErrorCode::InvalidParams, message)
}
