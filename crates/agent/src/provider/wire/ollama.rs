//! Ollama's own chat API. Its OpenAI wire cannot set the window, and drops the oldest messages without a word.

use serde_json::{Value, json};

use super::{Draft, Failure, MADE_UP_ID, Parser, RESULT_IMAGES, Request, Stop, chat, replayed_arguments};
use crate::json::Lenient;
use crate::{Image, Item, Part, Usage};

pub(super) fn body(request: &Request) -> Value {
    let mut messages = vec![json!({"role": "system", "content": request.instructions})];
    for (place, item) in request.items.iter().enumerate() {
        match item {
            Item::User { text, images } => messages.push(user(text, images)),
            Item::Summary { text, .. } | Item::Note { text } => messages.push(user(text, &[])),
            Item::Assistant { origin, parts } => messages.extend(assistant(request.replayed(origin, parts))),
            Item::Result { call_id, name, result } => {
                let id = given_id(call_id);
                messages.push(json!({"role": "tool", "tool_call_id": id, "tool_name": name, "content": result.text}));
            }
            Item::ReasoningRefused | Item::ImagesRefused => {}
        }
        // A model's template may show images only in the user's messages.
        let images = request.images_of_step_ending_at(place);
        if !images.is_empty() {
            messages.push(user(RESULT_IMAGES, &images));
        }
    }
    let think = |effort: &str| if effort == "none" { json!(false) } else { json!(effort) };
    json!({
        "model": request.model,
        "stream": true,
        "tools": chat::tools(request),
        "messages": messages,
        "think": request.options.effort.as_deref().map(think),
        "options": {"num_ctx": request.window},
        // With these two a full window is an error, which compaction answers.
        "truncate": false,
        "shift": false,
    })
}

fn user(text: &str, images: &[Image]) -> Value {
    json!({"role": "user", "content": text, "images": images.iter().map(|image| &*image.base64).collect::<Value>()})
}

fn given_id(id: &str) -> &str {
    if id.starts_with(MADE_UP_ID) { "" } else { id }
}

fn assistant<'a>(parts: impl Iterator<Item = &'a Part>) -> Option<Value> {
    let mut content = String::new();
    let mut thinking = String::new();
    let mut calls = Vec::new();
    for part in parts {
        match part {
            Part::Text { text } => content.push_str(text),
            Part::Reasoning { text } => thinking.push_str(text),
            Part::Call(call) => {
                let function = json!({"name": call.name, "arguments": replayed_arguments(call)});
                calls.push(json!({"id": given_id(&call.id), "function": function}));
            }
            Part::Signed { .. } | Part::Progress { .. } => {}
        }
    }
    if content.is_empty() && calls.is_empty() {
        return None;
    }
    Some(json!({"role": "assistant", "content": content, "thinking": thinking, "tool_calls": calls}))
}

pub(super) struct Stream;

impl Parser for Stream {
    fn event(&mut self, event: &Value, draft: &mut Draft) -> Result<(), Failure> {
        let message = &event["message"];
        draft.add_reasoning(message["thinking"].text());
        draft.add_text(message["content"].text());
        for call in message["tool_calls"].items() {
            let arguments = &call["function"]["arguments"];
            let arguments = if arguments.is_null() { String::new() } else { arguments.to_string() };
            draft.add_call(call["id"].text(), call["function"]["name"].text(), &arguments);
        }
        if event["done"] == true {
            let input = event["prompt_eval_count"].count();
            draft.usage = Some(Usage { input, output: event["eval_count"].count(), cache_read: 0 });
            draft.stop = Some(if event["done_reason"] == "length" { Stop::Length } else { Stop::Finished });
        }
        Ok(())
    }
}
