//! Anthropic's Messages API.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::{Draft, Failure, Parser, Request, Stop, blocks, replayed_arguments, text_block, versions};
use crate::json::Lenient;
use crate::provider::table::Reasoning;
use crate::{Event, Image, Item, Part, Usage};

/// The wire requires a limit. Every current model allows this one, and a provider's row may raise it.
const MAX_TOKENS: u32 = 16_384;
/// What a thinking budget leaves for the reply itself.
const TOKENS_AFTER_THINKING: u32 = 4096;

pub(super) fn body(request: &Request) -> Value {
    let mut messages = Vec::new();
    for item in request.items {
        let (role, content) = match item {
            Item::User { text, images } => ("user", blocks(text, images, text_block, Image::anthropic_block)),
            Item::Summary { text, .. } | Item::Note { text } => ("user", vec![text_block(text)]),
            Item::Assistant { origin, parts } => ("assistant", assistant(request, origin, parts)),
            Item::Result { call_id, result, .. } => {
                let content = blocks(&result.text, &result.images, text_block, Image::anthropic_block);
                let block = json!({"type": "tool_result", "tool_use_id": safe_id(call_id), "content": content, "is_error": result.is_error});
                ("user", vec![block])
            }
            Item::ReasoningRefused | Item::ImagesRefused => continue,
        };
        append(&mut messages, role, content);
    }
    let mut system = blocks(request.instructions, &[], text_block, Image::anthropic_block);
    let mut tools: Vec<_> = (request.tools.iter())
        .map(|tool| json!({"name": tool.name, "description": tool.description, "input_schema": tool.schema}))
        .collect();
    // Four markers are allowed. The older one on the history reads what the last request wrote.
    let recent = messages.iter_mut().rev().filter(|message| message["role"] == "user").take(2);
    let history = recent.filter_map(|message| message["content"].as_array_mut()?.last_mut());
    for block in history.chain(system.last_mut()).chain(tools.last_mut()) {
        block["cache_control"] = json!({"type": "ephemeral"});
    }
    let mut body = json!({
        "model": request.model,
        "max_tokens": MAX_TOKENS,
        "stream": true,
        "system": (!system.is_empty()).then_some(system),
        "tools": tools,
        "messages": messages,
    });
    if let Some(effort) = &request.options.effort {
        set_effort(&mut body, request.model, effort);
    }
    body
}

fn set_effort(body: &mut Value, model: &str, effort: &str) {
    match versions::thinking_budget(effort) {
        Some(budget) if versions::is_before((4, 6), "claude-", model) => {
            body["thinking"] = json!({"type": "enabled", "budget_tokens": budget});
            body["max_tokens"] = MAX_TOKENS.max(budget + TOKENS_AFTER_THINKING).into();
        }
        _ => {
            body["thinking"] = json!({"type": "adaptive"});
            body["output_config"] = json!({"effort": effort});
        }
    }
}

/// Adds `content` to the last message if that has the same role, since the roles must alternate.
fn append(messages: &mut Vec<Value>, role: &str, content: Vec<Value>) {
    match messages.last_mut().filter(|last| last["role"] == role).and_then(|last| last["content"].as_array_mut()) {
        Some(earlier) => earlier.extend(content),
        None if content.is_empty() => {}
        None => messages.push(json!({"role": role, "content": content})),
    }
}

fn assistant(request: &Request, origin: &str, parts: &[Part]) -> Vec<Value> {
    let is_thinking = |block: &Value| block["type"].text().ends_with("thinking");
    let mut content: Vec<_> = request.replayed(origin, parts).filter_map(part_block).collect();
    // A reply that was cut off may end in thinking, which a message may not.
    while content.last().is_some_and(is_thinking) {
        content.pop();
    }
    if request.provider.reasoning == Reasoning::DemandedBack && !content.is_empty() && !content.iter().any(is_thinking)
    {
        content.insert(0, unsigned_thinking(""));
    }
    content
}

fn unsigned_thinking(text: &str) -> Value {
    json!({"type": "thinking", "thinking": text, "signature": ""})
}

fn part_block(part: &Part) -> Option<Value> {
    match part {
        Part::Text { text } => (!text.trim().is_empty()).then(|| text_block(text)),
        // Servers that copy this wire sign nothing, but some still want their reasoning back.
        Part::Reasoning { text } => Some(unsigned_thinking(text)),
        Part::Progress { .. } => None,
        Part::Signed { opaque } => serde_json::from_str(opaque).ok(),
        Part::Call(call) => Some(
            json!({"type": "tool_use", "id": safe_id(&call.id), "name": call.name, "input": replayed_arguments(call)}),
        ),
    }
}

/// An id from another provider may hold characters that this wire refuses.
fn safe_id(id: &str) -> String {
    id.replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "_")
}

enum Block {
    Thinking {
        text: String,
        signature: String,
    },
    /// `whole` is the input that came at the start, which stands unless fragments follow.
    Call {
        place: usize,
        whole: Value,
    },
}

pub(super) struct Stream {
    /// The text of a thinking block is then a note for the user, and the reasoning itself is withheld.
    shows_progress: bool,
    open: HashMap<u64, Block>,
    /// The latest value of each count.
    usage: Value,
}

impl Parser for Stream {
    fn event(&mut self, event: &Value, draft: &mut Draft) -> Result<(), Failure> {
        let index = event["index"].count();
        match event["type"].text() {
            "message_start" => self.count(&event["message"]["usage"], draft),
            "content_block_start" => self.start(index, &event["content_block"], draft),
            "content_block_delta" => self.extend(index, &event["delta"], draft),
            "content_block_stop" => {
                if let Some(block) = self.open.remove(&index) {
                    close(block, self.shows_progress, draft);
                }
            }
            "message_delta" => {
                self.count(&event["usage"], draft);
                draft.stop = event["delta"]["stop_reason"]
                    .as_str()
                    .map(|reason| match reason {
                        "max_tokens" | "model_context_window_exceeded" => Stop::Length,
                        "refusal" => Stop::Blocked(
                            event["delta"]["stop_details"]["explanation"].as_str().unwrap_or(reason).into(),
                        ),
                        _ => Stop::Finished,
                    })
                    .or(draft.stop.take());
            }
            "message_stop" => draft.stop = draft.stop.take().or(Some(Stop::Finished)),
            _ => {}
        }
        Ok(())
    }

    fn end(&mut self, _said_done: bool, draft: &mut Draft) {
        self.open.drain().for_each(|(_, block)| close(block, self.shows_progress, draft));
    }
}

impl Stream {
    pub fn new(shows_progress: bool) -> Self {
        Self { shows_progress, open: HashMap::new(), usage: Value::Null }
    }

    fn start(&mut self, index: u64, block: &Value, draft: &mut Draft) {
        // llama.cpp closes its blocks only at the end, and thinking must keep its place before what follows it.
        for (_, thinking) in self.open.extract_if(|_, block| matches!(block, Block::Thinking { .. })) {
            close(thinking, self.shows_progress, draft);
        }
        match block["type"].text() {
            "text" => draft.add_text(block["text"].text()),
            "redacted_thinking" => draft.add_signed(block),
            "thinking" => {
                self.open.insert(index, Block::Thinking { text: String::new(), signature: String::new() });
                self.extend(index, block, draft);
            }
            "tool_use" => {
                let place = draft.add_call(block["id"].text(), block["name"].text(), "");
                self.open.insert(index, Block::Call { place, whole: block["input"].clone() });
            }
            _ => {}
        }
    }

    fn extend(&mut self, index: u64, delta: &Value, draft: &mut Draft) {
        match self.open.get_mut(&index) {
            Some(Block::Thinking { text, signature }) => {
                let more = delta["thinking"].text();
                if self.shows_progress && !more.is_empty() {
                    let has_spoken =
                        draft.parts.iter().any(|part| matches!(part, Part::Text { .. } | Part::Progress { .. }));
                    let gap = if text.is_empty() && has_spoken { "\n\n" } else { "" };
                    draft.deltas.push(Event::Text(format!("{gap}{more}")));
                } else {
                    draft.note_thinking(more);
                }
                text.push_str(more);
                signature.push_str(delta["signature"].text());
            }
            Some(Block::Call { place, .. }) => {
                if let Some(call) = draft.call_at(*place) {
                    call.arguments.push_str(delta["partial_json"].text());
                }
            }
            None => draft.add_text(delta["text"].text()),
        }
    }

    /// Each count is a running total, and may come first or last.
    fn count(&mut self, usage: &Value, draft: &mut Draft) {
        let Some(counts) = usage.as_object() else { return };
        for (name, count) in counts.iter().filter(|(_, count)| count.count() > 0) {
            self.usage[name] = count.clone();
        }
        draft.usage = Some(Usage::from_anthropic(&self.usage));
    }
}

fn close(block: Block, shows_progress: bool, draft: &mut Draft) {
    match block {
        Block::Thinking { text, signature } if signature.is_empty() => {
            draft.parts.extend((!text.is_empty()).then_some(Part::Reasoning { text }))
        }
        Block::Thinking { text, signature } => {
            draft.add_signed(&json!({"type": "thinking", "thinking": text, "signature": signature}));
            if shows_progress && !text.is_empty() {
                draft.parts.push(Part::Progress { text });
            }
        }
        Block::Call { place, whole } => {
            if let Some(call) = draft.call_at(place).filter(|call| call.arguments.is_empty() && !whole.is_null()) {
                call.arguments = whole.to_string();
            }
        }
    }
}

impl Usage {
    pub(crate) fn from_anthropic(usage: &Value) -> Self {
        let cache_read = usage["cache_read_input_tokens"].count();
        let input = usage["input_tokens"].count() + cache_read + usage["cache_creation_input_tokens"].count();
        Self { input, output: usage["output_tokens"].count(), cache_read }
    }
}

impl Image {
    pub(crate) fn anthropic_block(&self) -> Value {
        json!({"type": "image", "source": {"type": "base64", "media_type": self.media_type, "data": self.base64}})
    }
}
