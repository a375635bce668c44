//! OpenAI's Chat Completions, and the many ways in which other servers bend it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::think_tags::ThinkTags;
use super::{Draft, Failure, Parser, RESULT_IMAGES, Request, Stop, blocks, replayed_arguments, text_block};
use crate::json::Lenient;
use crate::provider::table::Reasoning;
use crate::{Call, Image, Item, Part, Usage};

/// How a reply's reasoning came. It goes back the same way, since each server accepts only its own.
#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Echo {
    /// `None` is `<think>` tags.
    field: Option<String>,
    /// OpenRouter's signed blocks.
    details: Vec<Value>,
    /// Gemini's signatures, by the id of their call.
    extra_content: BTreeMap<String, Value>,
}

pub(super) fn body(request: &Request) -> Value {
    let mut messages = vec![json!({"role": "system", "content": request.instructions})];
    for (place, item) in request.items.iter().enumerate() {
        match item {
            Item::User { text, images } => add_user(&mut messages, text, images),
            Item::Summary { text, .. } | Item::Note { text } => add_user(&mut messages, text, &[]),
            Item::Assistant { origin, parts } => messages.extend(assistant(request, origin, parts)),
            Item::Result { call_id, result, .. } => {
                messages.push(json!({"role": "tool", "tool_call_id": call_id, "content": result.text}));
            }
            Item::ReasoningRefused | Item::ImagesRefused => {}
        }
        let images = request.images_of_step_ending_at(place);
        if !images.is_empty() {
            add_user(&mut messages, RESULT_IMAGES, &images);
        }
    }
    json!({
        "model": request.model,
        "stream": true,
        "stream_options": {"include_usage": true},
        "tools": tools(request),
        "messages": messages,
        "reasoning_effort": request.options.effort,
        "service_tier": request.options.service_tier,
    })
}

pub(super) fn tools(request: &Request) -> Value {
    let tools = request.tools.iter().map(|tool| {
        json!({"type": "function", "function": {"name": tool.name, "description": tool.description, "parameters": tool.schema}})
    });
    tools.collect()
}

fn add_user(messages: &mut Vec<Value>, text: &str, images: &[Image]) {
    let image = |image: &Image| json!({"type": "image_url", "image_url": {"url": image.data_url()}});
    let last = messages.last_mut().filter(|last| last["role"] == "user" && last["content"].is_string());
    match last {
        // Some chat templates refuse two user messages in a row.
        Some(last) if images.is_empty() => last["content"] = format!("{}\n\n{text}", last["content"].text()).into(),
        _ if images.is_empty() => messages.push(json!({"role": "user", "content": text})),
        _ => messages.push(json!({"role": "user", "content": blocks(text, images, text_block, image)})),
    }
}

fn assistant(request: &Request, origin: &str, parts: &[Part]) -> Option<Value> {
    let mut content = String::new();
    let mut reasoning = String::new();
    let mut calls = Vec::new();
    let mut echo = Echo::default();
    for part in request.replayed(origin, parts) {
        match part {
            Part::Text { text } => content.push_str(text),
            Part::Reasoning { text } => reasoning.push_str(text),
            Part::Signed { opaque } => echo = serde_json::from_str(opaque).unwrap_or_default(),
            Part::Call(call) => calls.push(call),
            Part::Progress { .. } => {}
        }
    }
    if content.is_empty() && calls.is_empty() {
        return None;
    }
    let mut message = json!({"role": "assistant", "content": content});
    if !calls.is_empty() {
        message["tool_calls"] = calls.iter().map(|call| tool_call(call, &echo)).collect();
    }
    match echo.field {
        _ if request.provider.reasoning == Reasoning::DemandedBack => message["reasoning_content"] = reasoning.into(),
        _ if calls.is_empty() => {}
        _ if !echo.details.is_empty() => message["reasoning_details"] = echo.details.into(),
        Some(field) => message[field] = reasoning.into(),
        None if reasoning.is_empty() => {}
        None => message["content"] = format!("<think>{reasoning}</think>{content}").into(),
    }
    Some(message)
}

fn tool_call(call: &Call, echo: &Echo) -> Value {
    let function = json!({"name": call.name, "arguments": replayed_arguments(call).to_string()});
    let mut sent = json!({"id": call.id, "type": "function", "function": function});
    if let Some(extra) = echo.extra_content.get(&call.id) {
        sent["extra_content"] = extra.clone();
    }
    sent
}

struct OpenCall {
    index: Option<u64>,
    id: String,
    place: usize,
}

#[derive(Default)]
pub(super) struct Stream {
    calls: Vec<OpenCall>,
    tags: ThinkTags,
    echo: Echo,
}

impl Parser for Stream {
    fn event(&mut self, event: &Value, draft: &mut Draft) -> Result<(), Failure> {
        let choice = &event["choices"][0];
        if let Some(usage) = [&event["usage"], &choice["usage"]].into_iter().find(|usage| usage.is_object()) {
            draft.usage = Some(read_usage(usage));
        }
        let is_whole = choice["delta"].is_null() && choice["message"].is_object() && draft.parts.is_empty();
        let delta = &choice[if is_whole { "message" } else { "delta" }];
        if let Some(field) =
            ["reasoning_content", "reasoning"].into_iter().find(|field| !delta[field].text().is_empty())
        {
            self.echo.field = Some(field.into());
            draft.add_reasoning(delta[field].text());
        }
        delta["reasoning_details"].items().for_each(|detail| self.add_detail(detail));
        self.tags.push(delta["content"].text(), draft);
        draft.add_text(delta["refusal"].text());
        delta["tool_calls"].items().for_each(|fragment| self.add_fragment(fragment, draft));
        match choice["finish_reason"].text() {
            "" => {}
            "length" => draft.stop = Some(Stop::Length),
            reason @ ("content_filter" | "sensitive") => draft.stop = Some(Stop::Blocked(reason.into())),
            reason @ ("error" | "network_error" | "insufficient_system_resource") => {
                return Err(Failure::passing(format!("its reply ended with {reason}")));
            }
            _ => draft.stop = draft.stop.take().or(Some(Stop::Finished)),
        }
        Ok(())
    }

    fn end(&mut self, said_done: bool, draft: &mut Draft) {
        self.tags.flush(draft);
        if self.echo != Echo::default() {
            draft.add_signed(&json!(self.echo));
        }
        if said_done {
            draft.stop.get_or_insert(Stop::Finished);
        }
    }
}

impl Stream {
    /// A new id starts a new call, whatever its index. With no id, a fragment continues the call at its index.
    fn add_fragment(&mut self, fragment: &Value, draft: &mut Draft) {
        let (id, index, function) = (fragment["id"].text(), fragment["index"].as_u64(), &fragment["function"]);
        let name = function["name"].text();
        let arguments = match &function["arguments"] {
            whole @ Value::Object(_) => whole.to_string(),
            text => text.text().to_owned(),
        };
        let continues = |open: &&OpenCall| (id.is_empty() || open.id == id) && (index.is_none() || open.index == index);
        let open = self.calls.iter().rfind(continues).map(|open| open.place);
        // With neither id nor index, only a name and fresh arguments after complete ones tell of the next call.
        let restarts = id.is_empty() && !name.is_empty() && !arguments.is_empty();
        let place = match open.and_then(|place| Some((place, draft.call_at(place)?))) {
            Some((place, call)) if !(restarts && serde_json::from_str::<Value>(&call.arguments).is_ok()) => {
                if call.name.is_empty() {
                    call.name = name.into();
                }
                call.arguments.push_str(&arguments);
                place
            }
            _ => {
                let place = draft.add_call(id, name, &arguments);
                self.calls.push(OpenCall { index, id: id.into(), place });
                place
            }
        };
        if let (extra @ Value::Object(_), Some(call)) = (&fragment["extra_content"], draft.call_at(place)) {
            self.echo.extra_content.insert(call.id.clone(), extra.clone());
        }
    }

    /// Text streams in fragments, and its signature covers the whole.
    fn add_detail(&mut self, detail: &Value) {
        let field = if detail["type"] == "reasoning.summary" { "summary" } else { "text" };
        let joins = |last: &&mut Value| {
            last.is_object()
                && last["type"] == detail["type"]
                && last["index"] == detail["index"]
                && detail["data"].is_null()
        };
        match self.echo.details.last_mut().filter(joins) {
            Some(last) => {
                last[field] = format!("{}{}", last[field].text(), detail[field].text()).into();
                if !detail["signature"].text().is_empty() {
                    last["signature"] = detail["signature"].clone();
                }
            }
            None => self.echo.details.push(detail.clone()),
        }
    }
}

fn read_usage(usage: &Value) -> Usage {
    let details = &usage["prompt_tokens_details"];
    let cached = [&details["cached_tokens"], &usage["cached_tokens"], &usage["prompt_cache_hit_tokens"]];
    Usage {
        input: usage["prompt_tokens"].count(),
        output: usage["completion_tokens"].count(),
        cache_read: cached.into_iter().map(Lenient::count).max().unwrap_or_default(),
    }
}
