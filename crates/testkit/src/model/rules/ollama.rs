//! Ollama's own API, as a server of version 0.24.0 was seen to answer. It loses more in silence than it refuses.

use serde_json::{Value, json};

use super::refuse_if;
use crate::model::Request;
use crate::model::request::items;

/// The window of a request that names none, on a machine with under 24 GiB of video memory.
const DEFAULT_WINDOW: u64 = 4096;

/// The body of `/api/tags`, which says nothing of what a model can do.
pub(in crate::model) fn tags(catalogue: &Value) -> Value {
    json!({"models": items(&catalogue["data"]).map(|entry| json!({"name": entry["id"]})).collect::<Value>()})
}

/// The body of `/api/show`, or the message of its status 404.
pub(in crate::model) fn show(catalogue: &Value, model: &str, window: u64) -> Result<Value, String> {
    let entry =
        items(&catalogue["data"]).find(|entry| entry["id"] == model).ok_or(format!("model '{model}' not found"))?;
    let everything = json!(["completion", "tools", "vision", "thinking"]);
    Ok(json!({
        "capabilities": entry.get("capabilities").unwrap_or(&everything),
        "parameters": entry["parameters"],
        "model_info": {"general.architecture": "llama", "llama.context_length": window},
    }))
}

/// Leaves of `request` what the model would see. `shown` is what [`show`] says of that model.
pub(in crate::model) fn prepare(request: &mut Request, shown: &Value, window: u64) -> Result<(), String> {
    let can = |capability: &str| items(&shown["capabilities"]).any(|listed| listed == capability);
    refuse_if(!request.tools().is_empty() && !can("tools"), format!("{} does not support tools", request.model()))?;
    if !can("vision") {
        let messages = request.body["messages"].as_array_mut().into_iter().flatten();
        for message in messages.filter_map(Value::as_object_mut) {
            message.shift_remove("images");
        }
    }
    // The oldest messages go first, except the system prompt and the last: server/prompt.go in ollama/ollama.
    while request.body["truncate"] != false && request.tokens() > window_of(request, window) {
        let Some(messages) = request.body["messages"].as_array_mut() else { break };
        match messages.iter().position(|message| message["role"] != "system") {
            Some(oldest) if oldest + 1 < messages.len() => _ = messages.remove(oldest),
            _ => break,
        }
    }
    Ok(())
}

pub(super) fn check(request: &Request, window: u64) -> Result<(), String> {
    let mut calls = items(&request.body["messages"]).flat_map(|message| items(&message["tool_calls"]));
    refuse_if(
        calls.any(|call| !call["function"]["arguments"].is_object()),
        "Value looks like object, but can't find closing '}' symbol",
    )?;
    refuse_if(
        request.body["truncate"] == false && request.tokens() > window_of(request, window),
        "the input length exceeds the context length",
    )
}

fn window_of(request: &Request, trained: u64) -> u64 {
    request.body["options"]["num_ctx"].as_u64().unwrap_or(DEFAULT_WINDOW).min(trained)
}
