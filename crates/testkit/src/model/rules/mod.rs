//! What the providers refuse, in their own words. Each rule names where it was read.
//!
//! A rule that holds only for some models goes by the model's name, as it does at the provider.

pub(super) mod anthropic;
mod chat;
mod gemini;
pub(super) mod ollama;
mod responses;

use std::io::Cursor;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};

use super::{Request, Wire};

/// Starts every signature that the scripted model makes, and no other is valid.
pub(super) const SIGNATURE: &str = "signed-by-the-model";

/// The provider's message, if it would refuse `request`. `window` is in tokens.
pub(super) fn check(request: &Request, window: u64) -> Result<(), String> {
    match request.wire {
        Wire::Chat => chat::check(request, window),
        Wire::Anthropic => anthropic::check(request, window),
        Wire::Responses => responses::check(request, window),
        Wire::Gemini => gemini::check(request, window),
        Wire::Ollama => ollama::check(request, window),
    }
}

/// The body of a status 400.
pub(super) fn error_body(wire: Wire, message: &str) -> Value {
    match wire {
        Wire::Anthropic => json!({"type": "error", "error": {"type": "invalid_request_error", "message": message}}),
        Wire::Chat | Wire::Responses => json!({"error": {"message": message, "type": "invalid_request_error"}}),
        Wire::Gemini => json!({"error": {"code": 400, "message": message, "status": "INVALID_ARGUMENT"}}),
        Wire::Ollama => json!({"error": message}),
    }
}

fn refuse_if(is_broken: bool, message: impl Into<String>) -> Result<(), String> {
    if is_broken { Err(message.into()) } else { Ok(()) }
}

/// `None` for what is no image.
fn longest_side(base64: &str) -> Option<u32> {
    let bytes = BASE64_STANDARD.decode(base64).ok()?;
    let reader = image::ImageReader::new(Cursor::new(bytes)).with_guessed_format().ok()?;
    reader.into_dimensions().ok().map(|(width, height)| width.max(height))
}

fn has_broken_image(request: &Request) -> bool {
    request.image_data().into_iter().any(|data| longest_side(data).is_none())
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
