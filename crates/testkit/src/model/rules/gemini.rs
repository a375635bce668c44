//! Google's `streamGenerateContent`. A model whose name has no version counts as a current one.

use serde_json::Value;

use super::{SIGNATURE, has_broken_image, refuse_if};
use crate::model::Request;
use crate::model::request::items;

/// Google's stand-in for the signature of a call that Gemini did not write.
const STAND_IN: &str = "skip_thought_signature_validator";

pub(super) fn check(request: &Request, window: u64) -> Result<(), String> {
    let contents: Vec<_> = items(&request.body["contents"]).collect();
    order(&contents)?;
    if request.model().starts_with("gemini-2") {
        // `supportsMultimodalFunctionResponse` and `usesGoogleThinkingLevel` in @earendil-works/pi-ai.
        let mut parts = contents.iter().flat_map(|content| items(&content["parts"]));
        refuse_if(
            parts.any(|part| part["functionResponse"]["parts"].is_array()),
            "Multimodal function responses are not supported for this model.",
        )?;
        refuse_if(
            request.body["generationConfig"]["thinkingConfig"]["thinkingLevel"].is_string(),
            "Thinking level is not supported for this model.",
        )?;
    } else {
        signatures(&contents)?;
    }
    refuse_if(has_broken_image(request), "Unable to process input image.")?;
    let tokens = request.tokens();
    refuse_if(
        tokens > window,
        format!("The input token count ({tokens}) exceeds the maximum number of tokens allowed ({window})."),
    )
}

fn order(contents: &[&Value]) -> Result<(), String> {
    let ends_badly = "Requests ending with a model turn are not supported.";
    let mut before = &Value::Null;
    for content in contents {
        // github.com/google-gemini/gemini-cli/issues/26486
        refuse_if(
            count(content, "functionCall") > 0 && before["role"] != "user",
            "Please ensure that function call turn comes immediately after a user turn or after a function response turn.",
        )?;
        // github.com/microsoft/vscode/issues/299295
        refuse_if(
            count(content, "functionResponse") != count(before, "functionCall"),
            "Please ensure that the number of function response parts is equal to the number of function call parts of \
             the function call turn.",
        )?;
        // An image or text behind a response: github.com/MoonshotAI/kimi-code/issues/3274, github.com/google/oss-rebuild/pull/1559
        let is_other = |part: &Value| part.get("functionResponse").is_none();
        refuse_if(items(&content["parts"]).skip_while(|part| is_other(part)).any(is_other), ends_badly)?;
        before = content;
    }
    refuse_if(before["role"] != "user", ends_badly)
}

/// Since the user last wrote, the first call of each step is signed:
/// docs.cloud.google.com/vertex-ai/generative-ai/docs/thought-signatures
fn signatures(contents: &[&Value]) -> Result<(), String> {
    let is_message = |content: &Value| content["role"] == "user" && count(content, "functionResponse") == 0;
    for content in contents.iter().rev().take_while(|content| !is_message(content)) {
        if let Some(call) = items(&content["parts"]).find(|part| part.get("functionCall").is_some()) {
            let signature = call["thoughtSignature"]
                .as_str()
                .ok_or("Function call is missing a thought_signature in functionCall parts.")?;
            refuse_if(![SIGNATURE, STAND_IN].contains(&signature), "Corrupted thought signature.")?;
        }
    }
    Ok(())
}

fn count(content: &Value, kind: &str) -> usize {
    items(&content["parts"]).filter(|part| part.get(kind).is_some()).count()
}
