//! Google's `streamGenerateContent`. A signed part holds the signature of the part after it.

use serde_json::{Value, json};

use super::{Draft, Failure, MADE_UP_ID, Parser, Request, Stop, append, blocks, gemini_schema, replayed_arguments};
use crate::json::Lenient;
use crate::{Image, Item, Part, Usage};

pub(super) fn body(request: &Request) -> Value {
    let mut contents = Vec::new();
    for item in request.items {
        let (role, parts) = match item {
            Item::User { text, images } => ("user", content(text, images)),
            Item::Summary { text, .. } => ("user", content(text, &[])),
            Item::Assistant { origin, parts } => ("model", replay(request.replayed(origin, parts))),
            Item::Result { call_id, name, result } => {
                let response = json!({if result.is_error { "error" } else { "output" }: result.text});
                let part = json!({"functionResponse": with_id(json!({"name": name, "response": response}), call_id)});
                ("user", [part].into_iter().chain(content("", &result.images)).collect())
            }
        };
        append(&mut contents, role, "parts", parts);
    }
    // The answers to parallel calls must follow one another, so their images go behind them.
    for parts in contents.iter_mut().filter_map(|content| content["parts"].as_array_mut()) {
        parts.sort_by_key(|part| part.get("functionResponse").is_none());
    }
    let declarations = request.tools.iter().map(|tool| {
        let mut declaration = json!({"name": tool.name, "description": tool.description});
        if let Some(parameters) = gemini_schema::parameters(&tool.schema) {
            declaration["parameters"] = parameters;
        }
        declaration
    });
    let thinking = |effort| json!({"thinkingConfig": {"thinkingLevel": effort, "includeThoughts": true}});
    json!({
        "systemInstruction": {"parts": [{"text": request.instructions}]},
        "tools": [{"functionDeclarations": declarations.collect::<Value>()}],
        "contents": contents,
        "generationConfig": request.options.effort.as_ref().map(thinking),
    })
}

fn content(text: &str, images: &[Image]) -> Vec<Value> {
    let image = |image: &Image| json!({"inlineData": {"mimeType": image.media_type, "data": image.base64}});
    blocks(text, images, |text| json!({"text": text}), image)
}

fn with_id(mut function: Value, id: &str) -> Value {
    if !id.starts_with(MADE_UP_ID) {
        function["id"] = id.into();
    }
    function
}

fn replay<'a>(parts: impl Iterator<Item = &'a Part>) -> Vec<Value> {
    let mut sent = Vec::new();
    let mut signature = None;
    for part in parts {
        let mut part = match part {
            Part::Text { text } => json!({"text": text}),
            Part::Call(call) => {
                json!({"functionCall": with_id(json!({"name": call.name, "args": replayed_arguments(call)}), &call.id)})
            }
            Part::Signed { opaque } => {
                signature = Some(opaque.as_str());
                continue;
            }
            Part::Reasoning { .. } => continue,
        };
        match signature.take() {
            Some(signature) => part["thoughtSignature"] = signature.into(),
            None if part["text"] == "" => continue,
            None => {}
        }
        sent.push(part);
    }
    sent
}

pub(super) struct Stream;

impl Parser for Stream {
    fn event(&mut self, event: &Value, draft: &mut Draft) -> Result<(), Failure> {
        let candidate = &event["candidates"][0];
        candidate["content"]["parts"].items().for_each(|part| add_part(part, draft));
        if let usage @ Value::Object(_) = &event["usageMetadata"] {
            draft.usage = Some(Usage {
                input: usage["promptTokenCount"].count(),
                output: usage["candidatesTokenCount"].count() + usage["thoughtsTokenCount"].count(),
                cache_read: usage["cachedContentTokenCount"].count(),
            });
        }
        match event["promptFeedback"]["blockReason"].as_str().or(candidate["finishReason"].as_str()) {
            None | Some("FINISH_REASON_UNSPECIFIED") => {}
            Some("STOP") => draft.stop = Some(Stop::Finished),
            Some("MAX_TOKENS") => draft.stop = Some(Stop::Length),
            Some(reason @ ("MALFORMED_FUNCTION_CALL" | "UNEXPECTED_TOOL_CALL")) => {
                return Err(Failure::passing(format!("its reply ended with {reason}")));
            }
            Some(reason) => draft.stop = Some(Stop::Blocked(reason.into())),
        }
        Ok(())
    }
}

fn add_part(part: &Value, draft: &mut Draft) {
    let signature = part["thoughtSignature"].as_str();
    draft.parts.extend(signature.map(|signature| Part::Signed { opaque: signature.into() }));
    if let Some(call) = part.get("functionCall") {
        let arguments = call.get("args").map(Value::to_string).unwrap_or_default();
        draft.add_call(call["id"].text(), call["name"].text(), &arguments);
    } else if part["thought"] == true {
        draft.note_thinking(part["text"].text());
    } else {
        // A signature often comes on a last part that has no text, and must go back on such a part.
        draft.parts.extend(signature.map(|_| Part::Text { text: String::new() }));
        draft.add_text(part["text"].text());
    }
}
