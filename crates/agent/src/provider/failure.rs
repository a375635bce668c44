//! Why a model request failed, sorted by what can be done about it.

use std::time::{Duration, SystemTime};

use reqwest::Response;
use reqwest::header::HeaderMap;
use serde_json::Value;

use crate::json::Lenient;

const MAX_ERROR_BYTES: usize = 64 * 1024;

/// Providers share no code for an overflow, only these phrases.
const OVERFLOW: &[&str] = &[
    "context length",
    "context_length",
    "context window",
    "context size",
    "prompt is too long",
    "prompt too long",
    "input is too long",
    "exceeds the maximum number of tokens",
    "model token limit",
    "range of input length",
    "prompt exceeds max length",
];
const ABOUT_IMAGES: &[&str] = &["image", "vision", "multimodal", "multi-modal"];
const BAD_KEY: &[&str] = &["api key not valid", "api_key_invalid", "authentication_error", "invalid_api_key"];
/// These come with status 429, but waiting does not help.
const OUT_OF_CREDIT: &[&str] = &["insufficient_quota", "insufficient balance", "exceeded_current_quota"];

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Failure {
    pub kind: FailureKind,
    /// The server's own words, which may quote the key. Only `Endpoint::explain` may show them.
    pub detail: String,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum FailureKind {
    Auth,
    Unreachable,
    WrongAddress,
    Overflow,
    NoImages,
    /// The same request may work later.
    Passing {
        retry_after: Option<Duration>,
    },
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
        let Self { kind, detail } = Self::sort(status.as_u16(), &body, retry_after(response.headers()));
        let words = if detail.is_empty() { status.canonical_reason().unwrap_or("no reason given") } else { &detail };
        Self::new(kind, format!("{words} (HTTP {})", status.as_u16()))
    }

    /// An error inside a response whose status was 200.
    pub fn in_stream(event: &Value) -> Self {
        let error = event.get("error").unwrap_or(event);
        let names = format!("{} {}", error["type"].text(), error["code"].text());
        let status = error["code"].as_u64().filter(|code| (400..600).contains(code));
        Self::sort(status.map_or(if names.contains("invalid") { 400 } else { 500 }, |code| code as u16), event, None)
    }

    fn sort(status: u16, body: &Value, retry_after: Option<Duration>) -> Self {
        let body = body.get(0).unwrap_or(body);
        let error = body.get("error").unwrap_or(body);
        let message = [error, &error["message"], &error["detail"]].into_iter().find_map(Value::as_str);
        let detail = message.map_or_else(|| error.to_string(), |message| message.trim().to_owned());
        let all = body.to_string().to_lowercase();
        let says = |phrases: &[&str]| phrases.iter().any(|phrase| all.contains(phrase));
        // Gemini names its wait in the body.
        let delay = error["details"].items().find_map(|detail| seconds(detail["retryDelay"].text().strip_suffix('s')?));
        let kind = match status {
            _ if status == 401 || says(BAD_KEY) => FailureKind::Auth,
            403 if says(&["key", "auth"]) => FailureKind::Auth,
            _ if says(OUT_OF_CREDIT) => FailureKind::Refused,
            _ if status == 413 || (status != 429 && says(OVERFLOW)) => FailureKind::Overflow,
            400 | 404 | 415 | 422 | 500 if body.is_object() && says(ABOUT_IMAGES) => FailureKind::NoImages,
            404 | 405 => FailureKind::WrongAddress,
            408 | 409 | 429 | 500.. => FailureKind::Passing { retry_after: retry_after.or(delay) },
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

fn seconds(text: &str) -> Option<Duration> {
    Duration::try_from_secs_f64(text.trim().parse().ok()?).ok()
}

fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let header = |name| headers.get(name)?.to_str().ok();
    let date = |text| Some(httpdate::parse_http_date(text).ok()?.duration_since(SystemTime::now()).unwrap_or_default());
    let millis = header("retry-after-ms").and_then(seconds).map(|wait| wait / 1000);
    millis.or_else(|| header("retry-after").and_then(|text| seconds(text).or_else(|| date(text))))
}
