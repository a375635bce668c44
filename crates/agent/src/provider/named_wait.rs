//! How long a provider asks to be left alone. Each says it in another place.

use std::time::{Duration, SystemTime};

use reqwest::header::HeaderMap;
use serde_json::Value;

use crate::json::Lenient;

pub(super) fn in_headers(headers: &HeaderMap) -> Option<Duration> {
    let header = |name| headers.get(name)?.to_str().ok();
    let date = |text| Some(httpdate::parse_http_date(text).ok()?.duration_since(SystemTime::now()).unwrap_or_default());
    let millis = header("retry-after-ms").and_then(seconds).map(|wait| wait / 1000);
    millis.or_else(|| header("retry-after").and_then(|text| seconds(text).or_else(|| date(text))))
}

/// Gemini has a field for it. An error inside one of OpenAI's streams has it only in `words`, which are in lower case.
pub(super) fn in_error(error: &Value, words: &str) -> Option<Duration> {
    let field = error["details"].items().find_map(|detail| leading_duration(detail["retryDelay"].text()));
    let after = |phrase| leading_duration(words.split_once(phrase)?.1);
    field.or_else(|| ["try again in ", "retry in ", "retry after "].into_iter().find_map(after))
}

fn seconds(text: &str) -> Option<Duration> {
    Duration::try_from_secs_f64(text.trim().parse().ok()?).ok()
}

/// Such as `2.5s`, `750ms`, `1m30s` or `20 seconds`.
fn leading_duration(mut text: &str) -> Option<Duration> {
    let mut total = None;
    loop {
        let after_number = text.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
        let Ok(number) = text[..text.len() - after_number.len()].parse::<f64>() else { break };
        let unit_onward = after_number.trim_start();
        text = unit_onward.trim_start_matches(|c: char| c.is_ascii_alphabetic());
        let unit = match &unit_onward[..unit_onward.len() - text.len()] {
            "ms" => 0.001,
            "s" | "second" | "seconds" => 1.0,
            "m" | "minute" | "minutes" => 60.0,
            "h" | "hour" | "hours" => 3600.0,
            _ => break,
        };
        total = Some(total.unwrap_or(0.0) + number * unit);
    }
    Duration::try_from_secs_f64(total?).ok()
}
