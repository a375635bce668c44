//! A reply as each provider streams it. Text and arguments always come in two fragments.

use serde_json::{Value, json};

use super::reply::Piece;
use super::rules::SIGNATURE;
use super::rules::anthropic::Signer;
use super::{Reply, Request, Wire};

const CACHED: u64 = Reply::CACHED_TOKENS;
const OUTPUT: u64 = Reply::OUTPUT_TOKENS;

/// The events that carry the content, and those that close the stream. `serial` keeps ids apart between replies.
pub(super) fn encode(request: &Request, pieces: &[Piece], serial: usize, input: u64) -> (String, String) {
    let wire = request.wire;
    let calls = pieces.iter().any(|piece| matches!(piece, Piece::Call { .. }));
    let (content, closing) = match wire {
        Wire::Chat => chat(request, pieces, serial, input, calls),
        Wire::Anthropic => anthropic(request, pieces, serial, input, calls),
        Wire::Responses => responses(pieces, serial, input),
        Wire::Gemini => gemini(pieces, input),
        Wire::Ollama => ollama(pieces, serial, input),
    };
    let frame = |event: &Value| match event["type"].as_str() {
        _ if wire == Wire::Ollama => format!("{event}\n"),
        Some(kind) => format!("event: {kind}\ndata: {event}\n\n"),
        None => format!("data: {event}\n\n"),
    };
    let done = if wire == Wire::Chat { "data: [DONE]\n\n" } else { "" };
    (content.iter().map(frame).collect(), closing.iter().map(frame).collect::<String>() + done)
}

fn halves(text: &str) -> [&str; 2] {
    text.split_at(text.floor_char_boundary(text.len() / 2)).into()
}

/// For the wires that send arguments whole. Those that are no JSON go as a string.
fn parsed(arguments: &str) -> Value {
    serde_json::from_str(arguments).unwrap_or_else(|_| json!(arguments))
}

fn chat(request: &Request, pieces: &[Piece], serial: usize, input: u64, calls: bool) -> (Vec<Value>, Vec<Value>) {
    let chunk = |delta: Value, finish: Option<&str>| json!({"id": format!("chat{serial}"), "choices": [{"index": 0, "delta": delta, "finish_reason": finish}]});
    let mut deltas = vec![json!({"role": "assistant"})];
    let mut index = 0;
    for piece in pieces {
        match piece {
            Piece::Text(text) | Piece::Progress(text) => {
                deltas.extend(halves(text).map(|half| json!({"content": half})))
            }
            Piece::Reasoning(text) => deltas.extend(halves(text).map(|half| json!({"reasoning_content": half}))),
            Piece::Call { name, arguments } => {
                let [first, second] = halves(arguments);
                let (id, function) = (format!("call_{serial}_{index}"), json!({"name": name, "arguments": first}));
                let mut call = json!({"index": index, "id": id, "type": "function", "function": function});
                if index == 0 && request.model().starts_with("gemini") {
                    call["extra_content"] = json!({"google": {"thought_signature": SIGNATURE}});
                }
                deltas.push(json!({"tool_calls": [call]}));
                deltas.push(json!({"tool_calls": [{"index": index, "function": {"arguments": second}}]}));
                index += 1;
            }
        }
    }
    let usage = json!({
        "prompt_tokens": input, "completion_tokens": OUTPUT, "total_tokens": input + OUTPUT,
        "prompt_tokens_details": {"cached_tokens": CACHED},
    });
    let finish = chunk(json!({}), Some(if calls { "tool_calls" } else { "stop" }));
    (deltas.into_iter().map(|delta| chunk(delta, None)).collect(), vec![finish, json!({"choices": [], "usage": usage})])
}

fn anthropic(request: &Request, pieces: &[Piece], serial: usize, input: u64, calls: bool) -> (Vec<Value>, Vec<Value>) {
    let usage =
        json!({"input_tokens": input.saturating_sub(CACHED), "cache_read_input_tokens": CACHED, "output_tokens": 1});
    let mut events = vec![json!({"type": "message_start", "message": {
        "id": format!("msg_{serial}"), "type": "message", "role": "assistant", "model": "scripted", "content": [], "usage": usage,
    }})];
    let mut signer = Signer::new(request);
    let shows_only_progress = request.body["thinking"]["display"] == "updates";
    for (index, piece) in pieces.iter().enumerate() {
        let (block, kind, field, text) = match piece {
            Piece::Text(text) => (json!({"type": "text", "text": ""}), "text_delta", "text", text.as_str()),
            Piece::Reasoning(text) | Piece::Progress(text) => {
                let is_shown = matches!(piece, Piece::Progress(_)) == shows_only_progress;
                let shown = if is_shown { text.as_str() } else { "" };
                (json!({"type": "thinking", "thinking": ""}), "thinking_delta", "thinking", shown)
            }
            Piece::Call { name, arguments } => {
                let block =
                    json!({"type": "tool_use", "id": format!("call_{serial}_{index}"), "name": name, "input": {}});
                (block, "input_json_delta", "partial_json", arguments.as_str())
            }
        };
        let delta = |delta: Value| json!({"type": "content_block_delta", "index": index, "delta": delta});
        events.push(json!({"type": "content_block_start", "index": index, "content_block": block}));
        events.extend(halves(text).map(|half| delta(json!({"type": kind, field: half}))));
        if field == "thinking" {
            events.push(delta(json!({"type": "signature_delta", "signature": signer.sign(text)})));
        }
        events.push(json!({"type": "content_block_stop", "index": index}));
    }
    let stop = json!({"stop_reason": if calls { "tool_use" } else { "end_turn" }});
    let end = json!({"type": "message_delta", "delta": stop, "usage": {"output_tokens": OUTPUT}});
    (events, vec![end, json!({"type": "message_stop"})])
}

fn responses(pieces: &[Piece], serial: usize, input: u64) -> (Vec<Value>, Vec<Value>) {
    let response_id = format!("resp_{serial}");
    let mut events = vec![json!({"type": "response.created", "response": {"id": response_id}})];
    for (index, piece) in pieces.iter().enumerate() {
        let id = format!("item_{serial}_{index}");
        let (mut item, kind, text, field, whole) = match piece {
            Piece::Text(text) | Piece::Progress(text) => {
                let item = json!({"type": "message", "id": id, "role": "assistant", "content": []});
                (item, "output_text", text, "content", json!([{"type": "output_text", "text": text}]))
            }
            Piece::Reasoning(text) => {
                let item = json!({"type": "reasoning", "id": id, "summary": [], "encrypted_content": SIGNATURE});
                (item, "reasoning_summary_text", text, "summary", json!([{"type": "summary_text", "text": text}]))
            }
            Piece::Call { name, arguments } => {
                let mut item = json!({"type": "function_call", "id": id, "call_id": format!("call_{serial}_{index}"), "name": name, "arguments": ""});
                if let Some((namespace, name)) = name.split_once('.') {
                    (item["namespace"], item["name"]) = (namespace.into(), name.into());
                }
                (item, "function_call_arguments", arguments, "arguments", json!(arguments))
            }
        };
        events.push(json!({"type": "response.output_item.added", "output_index": index, "item": item}));
        events.extend(halves(text).map(|half| {
            json!({"type": format!("response.{kind}.delta"), "item_id": id, "output_index": index, "summary_index": 0, "delta": half})
        }));
        item[field] = whole;
        events.push(json!({"type": "response.output_item.done", "output_index": index, "item": item}));
    }
    let usage = json!({
        "input_tokens": input, "output_tokens": OUTPUT, "total_tokens": input + OUTPUT,
        "input_tokens_details": {"cached_tokens": CACHED},
    });
    (events, vec![json!({"type": "response.completed", "response": {"id": response_id, "usage": usage}})])
}

fn gemini(pieces: &[Piece], input: u64) -> (Vec<Value>, Vec<Value>) {
    let mut parts = Vec::new();
    // Only the first call of a reply is signed.
    let mut signature = Some(SIGNATURE);
    for piece in pieces {
        match piece {
            Piece::Text(text) | Piece::Progress(text) => parts.extend(halves(text).map(|half| json!({"text": half}))),
            Piece::Reasoning(text) => parts.extend(halves(text).map(|half| json!({"text": half, "thought": true}))),
            Piece::Call { name, arguments } => {
                let mut part = json!({"functionCall": {"name": name, "args": parsed(arguments)}});
                if let Some(signature) = signature.take() {
                    part["thoughtSignature"] = signature.into();
                }
                parts.push(part);
            }
        }
    }
    let usage = json!({"promptTokenCount": input, "cachedContentTokenCount": CACHED, "candidatesTokenCount": OUTPUT - 3, "thoughtsTokenCount": 3});
    let chunks = parts.into_iter().map(|part| json!({"candidates": [{"content": {"role": "model", "parts": [part]}}]}));
    (chunks.collect(), vec![json!({"candidates": [{"finishReason": "STOP"}], "usageMetadata": usage})])
}

fn ollama(pieces: &[Piece], serial: usize, input: u64) -> (Vec<Value>, Vec<Value>) {
    let mut messages = Vec::new();
    for (index, piece) in pieces.iter().enumerate() {
        match piece {
            Piece::Text(text) | Piece::Progress(text) => {
                messages.extend(halves(text).map(|half| json!({"content": half})))
            }
            Piece::Reasoning(text) => {
                messages.extend(halves(text).map(|half| json!({"content": "", "thinking": half})))
            }
            Piece::Call { name, arguments } => {
                let function = json!({"name": name, "arguments": parsed(arguments)});
                let call = json!({"id": format!("call_{serial}_{index}"), "function": function});
                messages.push(json!({"content": "", "tool_calls": [call]}));
            }
        }
    }
    let end = json!({
        "message": {"content": ""}, "done": true, "done_reason": "stop", "prompt_eval_count": input, "eval_count": OUTPUT,
    });
    (messages.into_iter().map(|message| json!({"message": message, "done": false})).collect(), vec![end])
}
