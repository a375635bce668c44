//! OpenAI's Responses API, with nothing stored at the provider.

use super::{SIGNATURE, has_broken_image, refuse_if, text};
use crate::model::Request;
use crate::model::request::items;

pub(super) fn check(request: &Request, window: u64) -> Result<(), String> {
    let input: Vec<_> = items(&request.body["input"]).collect();
    // `call_id` pairs the two, as `ResponseFunctionToolCall` in the openai package describes.
    let mut open = Vec::new();
    for (place, item) in input.iter().enumerate() {
        let call_id = text(&item["call_id"]);
        match text(&item["type"]) {
            "function_call" => open.push(call_id),
            "function_call_output" => {
                refuse_if(
                    !open.contains(&call_id),
                    format!("No tool call found for function call output with call_id {call_id}."),
                )?;
                open.retain(|id| *id != call_id);
            }
            "reasoning" => {
                let id = text(&item["id"]);
                // github.com/openai/codex/issues/8145
                refuse_if(
                    item["encrypted_content"] != SIGNATURE,
                    format!("The encrypted content for item {id} could not be verified."),
                )?;
                // Quoted in the manual of OpenAI's Agents SDK, under the ids of reasoning items.
                refuse_if(
                    input.get(place + 1).is_none_or(|next| next["role"] == "user"),
                    format!("Item '{id}' of type 'reasoning' was provided without its required following item."),
                )?;
            }
            _ => {}
        }
    }
    if let Some(call_id) = open.first() {
        return Err(format!("No tool output found for function call {call_id}."));
    }
    // `invalid_image` among the codes of `ResponseError` in the openai package.
    refuse_if(has_broken_image(request), "The image data you provided does not represent a valid image.")?;
    refuse_if(request.tokens() > window, "Your input exceeds the context window of this model.")
}
