//! OpenAI's Responses API. Nothing is stored at the provider, so every request replays the history.

use std::collections::{HashMap, HashSet};

use serde_json::{Value, json};

use super::{Draft, Failure, Parser, Request, Stop, blocks, replayed_arguments};
use crate::json::Lenient;
use crate::{Image, Item, Part, Usage};

pub(super) fn body(request: &Request) -> Value {
    let mut input = Vec::new();
    for item in request.items {
        match item {
            Item::User { text, images } => input.push(json!({"role": "user", "content": content(text, images)})),
            Item::Summary { text, .. } | Item::Note { text } => {
                input.push(json!({"role": "user", "content": content(text, &[])}))
            }
            Item::Assistant { origin, parts } => replay(request.replayed(origin, parts), &mut input),
            Item::Result { call_id, result, .. } => {
                let output =
                    if result.images.is_empty() { json!(result.text) } else { content(&result.text, &result.images) };
                input.push(json!({"type": "function_call_output", "call_id": call_id, "output": output}));
            }
            Item::ReasoningRefused | Item::ImagesRefused => {}
        }
    }
    // Strict mode is the default here, and it would make every optional argument required.
    let tools = request.tools.iter().map(|tool| {
        json!({"type": "function", "name": tool.name, "description": tool.description, "parameters": tool.schema, "strict": false})
    });
    json!({
        "model": request.model,
        "stream": true,
        "store": false,
        "include": ["reasoning.encrypted_content"],
        "instructions": request.instructions,
        "tools": tools.collect::<Value>(),
        "input": input,
        "reasoning": request.options.effort.as_ref().map(|effort| json!({"effort": effort})),
        "service_tier": request.options.service_tier,
    })
}

fn content(text: &str, images: &[Image]) -> Value {
    let image = |image: &Image| json!({"type": "input_image", "image_url": image.data_url()});
    blocks(text, images, |text| json!({"type": "input_text", "text": text}), image).into()
}

fn replay<'a>(parts: impl Iterator<Item = &'a Part>, input: &mut Vec<Value>) {
    let start = input.len();
    for part in parts {
        match part {
            Part::Text { text } => input.push(json!({"role": "assistant", "content": text})),
            Part::Call(call) => {
                let arguments = replayed_arguments(call).to_string();
                input.push(
                    json!({"type": "function_call", "call_id": call.id, "name": call.name, "arguments": arguments}),
                );
            }
            Part::Signed { opaque } => match (serde_json::from_str::<Value>(opaque), input[start..].last_mut()) {
                (Ok(block), _) if block["type"] == "reasoning" => input.push(block),
                (Ok(block), Some(message)) if message["role"] == "assistant" => {
                    message["phase"] = block["phase"].clone()
                }
                _ => {}
            },
            Part::Reasoning { .. } | Part::Progress { .. } => {}
        }
    }
    // Reasoning that led to nothing is refused.
    while input[start..].last().is_some_and(|item| item["type"] == "reasoning") {
        input.pop();
    }
}

#[derive(Default)]
pub(super) struct Stream {
    /// From item id to place in the draft. Deltas name the item, and only results name the call.
    calls: HashMap<String, usize>,
    streamed: HashSet<String>,
}

impl Parser for Stream {
    fn event(&mut self, event: &Value, draft: &mut Draft) -> Result<(), Failure> {
        let (item, delta, response) = (&event["item"], event["delta"].text(), &event["response"]);
        match event["type"].text() {
            "response.output_text.delta" | "response.refusal.delta" => {
                self.streamed.insert(event["item_id"].text().into());
                draft.add_text(delta);
            }
            "response.reasoning_summary_text.delta" | "response.reasoning_text.delta" => draft.note_thinking(delta),
            "response.output_item.added" if item["type"] == "function_call" => {
                let place = draft.add_call(item["call_id"].text(), item["name"].text(), item["arguments"].text());
                self.calls.insert(item["id"].text().into(), place);
            }
            "response.function_call_arguments.delta" => {
                if let Some(call) = self.calls.get(event["item_id"].text()).and_then(|place| draft.call_at(*place)) {
                    call.arguments.push_str(delta);
                }
            }
            "response.output_item.done" => self.close(item, draft),
            "response.completed" => draft.stop = Some(Stop::Finished),
            "response.incomplete" => {
                draft.stop = Some(match response["incomplete_details"]["reason"].text() {
                    reason @ "content_filter" => Stop::Blocked(reason.into()),
                    // The others are limits: of tokens, of messages, or of the time to reason.
                    _ => Stop::Length,
                });
            }
            "response.failed" => return Err(Failure::in_stream(response)),
            _ => {}
        }
        if let usage @ Value::Object(_) = &response["usage"] {
            draft.usage = Some(Usage {
                input: usage["input_tokens"].count(),
                output: usage["output_tokens"].count(),
                cache_read: usage["input_tokens_details"]["cached_tokens"].count(),
            });
        }
        Ok(())
    }
}

impl Stream {
    /// A finished item is whole, and some servers send nothing before it.
    fn close(&mut self, item: &Value, draft: &mut Draft) {
        let (id, arguments) = (item["id"].text(), item["arguments"].text());
        match item["type"].text() {
            "function_call" => match self.calls.remove(id).and_then(|place| draft.call_at(place)) {
                Some(_) if arguments.is_empty() => {}
                Some(call) => call.arguments = arguments.into(),
                None => _ = draft.add_call(item["call_id"].text(), item["name"].text(), arguments),
            },
            "reasoning" if item["encrypted_content"].is_string() => draft.add_signed(item),
            "message" => {
                if !self.streamed.remove(id) && !self.streamed.remove("") {
                    item["content"].items().for_each(|block| draft.add_text(block["text"].text()));
                }
                if item["phase"].is_string() {
                    draft.add_signed(&json!({"phase": item["phase"]}));
                }
            }
            _ => {}
        }
    }
}
