//! Why a model request failed, sorted by what can be done about it.

use std::time::Duration;

use reqwest::Response;
use reqwest::header::HeaderMap;
use serde_json::Value;

use super::named_wait;
use super::wire::extras;
use crate::json::Lenient;

const MAX_ERROR_BYTES: usize = 64 * 1024;

// Providers share no codes for these causes, only phrases.
const OVERFLOW: &[&str] = &[
    "context length",
    "context_length",
    "context window",
    "context size",
    "context limit",
    "prompt is too long",
    "prompt too long",
    "input is too long",
    "exceeds the maximum number of tokens",
    "model token limit",
    "range of input length",
    "prompt exceeds max length",
];
const NO_IMAGES: &[&str] = &[
    "image input",
    "support image",
    "support vision",
    "support multimodal",
    "images are not supported",
    "image_url is only supported",
    "unknown variant `image",
    "not a multimodal",
    "at most 0 image",
];
const STALE_REASONING: &[&str] = &[
    "signature` in `thinking",
    "signature in thinking",
    "thought signature",
    "thought_signature",
    "encrypted content",
];
const BAD_KEY: &[&str] = &["api key not valid", "api_key_invalid", "authentication_error", "invalid_api_key"];
/// Most of these come with status 429, but waiting does not help.
const OUT_OF_CREDIT: &[&str] = &[
    "insufficient_quota",
    "insufficient balance",
    "exceeded_current_quota",
    "credit balance",
    "specified api usage limits",
    "余额不足",
    // Gemini names a wait of under a minute even for a day's quota, and for one of zero.
    "perday",
    "limit: 0,",
];
const AGAINST_POLICY: &[&str] = &["_policy", "invalid_prompt"];

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Failure {
    pub kind: FailureKind,
    /// The server's own words, which may quote the key. Only `Endpoint::explain` may show them.
    pub detail: String,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum FailureKind {
    Auth,
    /// The key serves several of Anthropic's workspaces, and the request named none.
    NoWorkspace,
    OutOfCredit,
    OutOfMemory,
    AgainstPolicy,
    Unreachable,
    WrongAddress,
    Overflow,
    /// The model takes no images at all.
    NoImages,
    /// One image is too large or cannot be read.
    BadImage,
    /// Signed reasoning in the history is no longer accepted.
    StaleReasoning,
    /// The server names one of the [`extras`].
    UnknownExtra,
    /// The same request may work later.
    Passing {
        retry_after: Option<Duration>,
    },
    /// The server failed, and says not to try again.
    Lasting,
    Refused,
}

impl Failure {
    pub fn new(kind: FailureKind, detail: impl Into<String>) -> Self {
        Self { kind, detail: detail.into() }
    }

    pub fn passing(detail: impl Into<String>) -> Self {
        Self::new(FailureKind::Passing { retry_after: None }, detail)
    }

    pub async fn from_response(mut response: Response) -> Self {
        let status = response.status();
        if status.is_redirection() {
            let target =
                response.headers().get("location").and_then(|value| value.to_str().ok()).unwrap_or("another address");
            return Self::new(
                FailureKind::WrongAddress,
                format!("it redirects to {target}, and a key never follows a redirect"),
            );
        }
        let mut body = Vec::new();
        while let (true, Ok(Some(chunk))) = (body.len() < MAX_ERROR_BYTES, response.chunk().await) {
            body.extend_from_slice(&chunk);
        }
        let body = serde_json::from_slice(&body).unwrap_or_else(|_| Value::from(String::from_utf8_lossy(&body)));
        let Self { kind, detail } = Self::sort(status.as_u16(), &body, response.headers());
        let words = if detail.is_empty() { status.canonical_reason().unwrap_or("no reason given") } else { &detail };
        Self::new(kind, format!("{words} (HTTP {})", status.as_u16()))
    }

    /// An error inside a response whose status was 200.
    pub fn in_stream(event: &Value) -> Self {
        let error = event.get("error").unwrap_or(event);
        let names = names(error);
        let is_our_fault = ["invalid", "image", "mismatch"].iter().any(|word| names.contains(word));
        let status = match error["code"].as_u64() {
            Some(code @ 400..600) => code as u16,
            _ if is_our_fault => 400,
            _ => 500,
        };
        Self::sort(status, event, &HeaderMap::new())
    }

    fn sort(status: u16, body: &Value, headers: &HeaderMap) -> Self {
        let body = body.get(0).unwrap_or(body);
        let error = body.get("error").unwrap_or(body);
        let detail = message(error);
        let names = names(error);
        // The rest of a body may quote the request, so a common word counts only in the error's own.
        let words = format!("{names} {detail}").to_lowercase();
        let words_say = |phrases: &[&str]| body.is_object() && phrases.iter().any(|phrase| words.contains(phrase));
        let all = body.to_string().to_lowercase();
        let says = |phrases: &[&str]| phrases.iter().any(|phrase| all.contains(phrase));
        let retry_after = named_wait::in_headers(headers).or_else(|| named_wait::in_error(error, &words));
        let should_retry = headers.get("x-should-retry").map(|value| value == "true");
        let kind = match status {
            _ if status == 401 || says(BAD_KEY) => FailureKind::Auth,
            403 if says(&["key", "auth"]) => FailureKind::Auth,
            400 if words_say(&["anthropic-workspace-id"]) => FailureKind::NoWorkspace,
            _ if status == 402 || says(OUT_OF_CREDIT) => FailureKind::OutOfCredit,
            _ if words_say(&["requires more system memory"]) => FailureKind::OutOfMemory,
            _ if AGAINST_POLICY.iter().any(|name| names.contains(name)) => FailureKind::AgainstPolicy,
            _ if status == 413 || (status != 429 && says(OVERFLOW)) => FailureKind::Overflow,
            // One request is larger than OpenAI's limit for a minute, so only a smaller one helps.
            _ if words_say(&["request too large for"]) => FailureKind::Overflow,
            400 if words_say(STALE_REASONING) => FailureKind::StaleReasoning,
            400 | 404 | 415 | 422 | 500 if words_say(NO_IMAGES) => FailureKind::NoImages,
            400 | 415 | 422 if words_say(&["image"]) => FailureKind::BadImage,
            400 | 422 if words_say(extras::NAMES) => FailureKind::UnknownExtra,
            _ if should_retry == Some(true) => FailureKind::Passing { retry_after },
            404 | 405 => FailureKind::WrongAddress,
            408 | 409 | 429 | 500.. if should_retry == Some(false) => FailureKind::Lasting,
            408 | 409 | 429 | 500.. => FailureKind::Passing { retry_after },
            _ => FailureKind::Refused,
        };
        Self { kind, detail }
    }
}

impl From<reqwest::Error> for Failure {
    fn from(error: reqwest::Error) -> Self {
        let mut cause: &dyn std::error::Error = &error;
        while let Some(deeper) = cause.source() {
            cause = deeper;
        }
        let detail = cause.to_string();
        if error.is_connect() || error.is_builder() {
            Self::new(FailureKind::Unreachable, detail)
        } else {
            Self::passing(detail)
        }
    }
}

fn names(error: &Value) -> String {
    format!("{} {}", error["type"].text(), error["code"].text())
}

fn message(error: &Value) -> String {
    let own = [error, &error["message"], &error["detail"]].into_iter().find_map(Value::as_str);
    let own = own.map_or_else(|| error.to_string(), |message| message.trim().to_owned());
    // OpenRouter passes on the answer of the provider behind it, which has the cause.
    let Some(raw) = error["metadata"]["raw"].as_str() else { return own };
    let inner = serde_json::from_str(raw).unwrap_or(Value::Null);
    format!("{own}: {}", inner["error"]["message"].as_str().unwrap_or(raw))
}
