//! Options that nobody asked for, which make a provider's replies cheaper or better.
//!
//! A gateway or an older model may not know them. A request works without, so a server that refuses one gets none.

use serde_json::{Value, json};

use super::{Request, Wire, versions};
use crate::provider::table::Reasoning;

/// How a server's refusal names them.
pub(in crate::provider) const NAMES: &[&str] =
    &["max_tokens", "prompt_cache_key", "cache_control", "display", "anthropic-beta", "adaptive"];

pub(super) const PROGRESS_BETA: &str = "thinking-display-updates-2026-08-18";

pub(super) fn add(body: &mut Value, request: &Request) {
    let provider = request.provider;
    if let Some(tokens) = provider.max_output {
        body["max_tokens"] = tokens.into();
    }
    match provider.wire {
        Wire::Responses => body["prompt_cache_key"] = request.conversation.into(),
        // Through OpenRouter, Anthropic's models cache only when asked.
        Wire::Chat if provider.id == "openrouter" && request.model.contains("anthropic/") => {
            body["cache_control"] = json!({"type": "ephemeral"});
        }
        Wire::Anthropic if hides_progress(request.model) => {
            body["thinking"] = json!({"type": "adaptive", "display": "updates"});
        }
        Wire::Anthropic if provider.reasoning == Reasoning::OffUnlessAsked => {
            body["thinking"] = json!({"type": "adaptive"});
        }
        _ => {}
    }
}

pub(super) fn asks_for_progress(body: &Value) -> bool {
    body["thinking"]["display"] == "updates"
}

/// These write their notes between steps as thinking blocks, which come empty unless they are asked for.
fn hides_progress(model: &str) -> bool {
    let first = if model.contains("fable") { (5, 0) } else { (5, 5) };
    versions::of("claude-", model) >= Some(first) && !model.contains("haiku")
}
