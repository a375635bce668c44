//! Google's `streamGenerateContent`. A signed part holds the signature of the part after it.

use serde_json::{Value, json};

use super::{
    Draft, Failure, FailureKind, MADE_UP_ID, Parser, RESULT_IMAGES, Request, Stop, blocks, gemini_schema,
    replayed_arguments, versions,
};
use crate::json::Lenient;
use crate::{Image, Item, Part, Usage};

/// Google's stand-in for a call that has no signature, because another model wrote it or its own was refused.
const NO_SIGNATURE: &str = "skip_thought_signature_validator";

pub(super) fn body(request: &Request) -> Value {
    let is_current = !versions::is_before((3, 0), "gemini-", request.model);
    let mut contents = Vec::new();
    for (place, item) in request.items.iter().enumerate() {
        match item {
            Item::User { text, images } => append(&mut contents, "user", content(text, images)),
            Item::Summary { text, .. } | Item::Note { text } => append(&mut contents, "user", content(text, &[])),
            Item::Assistant { origin, parts } => {
                let mut parts = replay(request.replayed(origin, parts));
                if is_current && let Some(first) = parts.iter_mut().find(|part| part.get("functionCall").is_some()) {
                    first["thoughtSignature"] = first["thoughtSignature"].as_str().unwrap_or(NO_SIGNATURE).into();
                }
                append(&mut contents, "model", parts);
            }
            Item::Result { call_id, name, result } => {
                let text = json!({if result.is_error { "error" } else { "output" }: result.text});
                let mut response = with_id(json!({"name": name, "response": text}), call_id);
                if is_current && !result.images.is_empty() {
                    response["parts"] = content("", &result.images).into();
                }
                append(&mut contents, "user", vec![json!({"functionResponse": response})]);
            }
            Item::ReasoningRefused | Item::ImagesRefused => {}
        }
        let images = request.images_of_step_ending_at(place);
        if !is_current && !images.is_empty() {
            append(&mut contents, "user", content(RESULT_IMAGES, &images));
        }
    }
    let declarations = request.tools.iter().map(|tool| {
        let mut declaration = json!({"name": tool.name, "description": tool.description});
        if let Some(parameters) = gemini_schema::parameters(&tool.schema) {
            declaration["parameters"] = parameters;
        }
        declaration
    });
    let thinking = |effort: &str| match versions::thinking_budget(effort) {
        Some(budget) if !is_current => json!({"thinkingConfig": {"thinkingBudget": budget, "includeThoughts": true}}),
        _ => json!({"thinkingConfig": {"thinkingLevel": effort, "includeThoughts": true}}),
    };
    json!({
        "systemInstruction": {"parts": [{"text": request.instructions}]},
        "tools": [{"functionDeclarations": declarations.collect::<Value>()}],
        "contents": contents,
        "generationConfig": request.options.effort.as_deref().map(thinking),
    })
}

/// Adds `parts` to the last content if that has the same role. But function responses share theirs with nothing else.
fn append(contents: &mut Vec<Value>, role: &str, parts: Vec<Value>) {
    let Some(first) = parts.first() else { return };
    let is_response = |part: &Value| part.get("functionResponse").is_some();
    let joins = |last: &&mut Value| last["role"] == role && is_response(&last["parts"][0]) == is_response(first);
    match contents.last_mut().filter(joins).and_then(|last| last["parts"].as_array_mut()) {
        Some(earlier) => earlier.extend(parts),
        None => contents.push(json!({"role": role, "parts": parts})),
    }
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
            Part::Reasoning { .. } | Part::Progress { .. } => continue,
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
        if let Some(reason) = event["promptFeedback"]["blockReason"].as_str() {
            draft.stop = Some(Stop::Blocked(reason.into()));
            return Ok(());
        }
        match candidate["finishReason"].as_str() {
            None | Some("FINISH_REASON_UNSPECIFIED") => {}
            Some("STOP") => draft.stop = Some(Stop::Finished),
            Some("MAX_TOKENS" | "CONTINUATION") => draft.stop = Some(Stop::Length),
            Some(reason @ ("MALFORMED_FUNCTION_CALL" | "UNEXPECTED_TOOL_CALL" | "MALFORMED_RESPONSE" | "OTHER")) => {
                return Err(Failure::passing(format!("its reply ended with {reason}")));
            }
            Some(reason @ "MISSING_THOUGHT_SIGNATURE") => {
                return Err(Failure::new(FailureKind::StaleReasoning, format!("its reply ended with {reason}")));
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
