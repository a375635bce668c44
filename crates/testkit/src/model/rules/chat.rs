//! Chat Completions, as OpenAI serves it, and what Kimi and Gemini ask for on top.

use serde_json::Value;

use super::{SIGNATURE, has_broken_image, refuse_if, text};
use crate::model::Request;
use crate::model::request::items;

pub(super) fn check(request: &Request, window: u64) -> Result<(), String> {
    let messages: Vec<_> = items(&request.body["messages"]).collect();
    pairing(&messages)?;
    let turn_start = messages.iter().rposition(|message| message["role"] == "user").unwrap_or_default();
    for (place, message) in messages.iter().enumerate() {
        // github.com/openai/openai-node/issues/1030
        refuse_if(
            message["role"] != "user" && items(&message["content"]).any(|block| block["type"] == "image_url"),
            format!("Invalid 'messages[{place}]'. Image URLs are only allowed for messages with role 'user'"),
        )?;
        let Some(first_call) = message["tool_calls"].get(0) else { continue };
        // `requiresReasoningContentOnAssistantMessages` in the catalogue of @earendil-works/pi-ai.
        refuse_if(
            request.model().starts_with("kimi") && !message["reasoning_content"].is_string(),
            format!(
                "thinking is enabled but reasoning_content is missing in assistant tool call message at index {place}"
            ),
        )?;
        // docs.cloud.google.com/vertex-ai/generative-ai/docs/thought-signatures
        let is_signed = first_call["extra_content"]["google"]["thought_signature"] == SIGNATURE;
        refuse_if(
            request.model().starts_with("gemini") && place > turn_start && !is_signed,
            "Function call is missing a thought_signature in functionCall parts.",
        )?;
    }
    refuse_if(has_broken_image(request), "You uploaded an unsupported image. Please make sure your image is valid.")?;
    let tokens = request.tokens();
    refuse_if(
        tokens > window,
        format!(
            "This model's maximum context length is {window} tokens. However, your messages resulted in {tokens} tokens."
        ),
    )
}

/// Nothing comes between a call and its result: github.com/mozilla-ai/any-llm/pull/1312
fn pairing(messages: &[&Value]) -> Result<(), String> {
    let unanswered = "An assistant message with 'tool_calls' must be followed by tool messages responding to each \
        'tool_call_id'.";
    let mut open: Vec<&str> = Vec::new();
    for message in messages {
        if message["role"] == "tool" {
            let place = open.iter().position(|id| message["tool_call_id"] == *id);
            open.remove(
                place
                    .ok_or("Messages with role 'tool' must be a response to a preceding message with 'tool_calls'.")?,
            );
        } else {
            refuse_if(!open.is_empty(), unanswered)?;
            open = items(&message["tool_calls"]).map(|call| text(&call["id"])).collect();
        }
    }
    refuse_if(!open.is_empty(), unanswered)
}
