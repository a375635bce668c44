//! JSON as text that can be searched and paged: a record to a line, and `é` for `\u00e9`. Numbers keep their digits.

use serde::de::IgnoredAny;

use crate::refusal::{Outcome, Refusal};

/// What is not strictly JSON, such as a file with comments or with a value on each line, is given as it is.
pub(crate) fn text(source: String) -> Outcome<String> {
    match serde_json::from_str::<IgnoredAny>(&source) {
        Ok(_) => Ok(in_lines(&source)),
        Err(cause) if cause.is_eof() && !source.trim().is_empty() => Err(Refusal::damaged(cause)),
        Err(_) => Ok(source),
    }
}

/// A line begins at each outermost member, and at each object or array within an array.
fn in_lines(valid_json: &str) -> String {
    let mut text = String::with_capacity(valid_json.len());
    let mut depth = 0_usize;
    let mut rest = valid_json.trim_start();
    while let Some(mark) = rest.chars().next() {
        let length = if mark == '"' { string_length(rest) } else { mark.len_utf8() };
        let (token, after) = rest.split_at(length);
        rest = after.trim_start();
        match mark {
            '[' | '{' => depth += 1,
            ']' | '}' => depth -= 1,
            _ => {}
        }
        if token.contains('\\') {
            let plain = serde_json::from_str::<String>(token).and_then(|string| serde_json::to_string(&string));
            text.push_str(plain.as_deref().unwrap_or(token));
        } else {
            text.push_str(token);
        }
        let is_before_member = matches!(mark, '[' | '{' | ',') && !rest.starts_with([']', '}']);
        if is_before_member && (depth == 1 || rest.starts_with(['[', '{'])) {
            text.push('\n');
        } else if matches!(mark, ',' | ':') {
            text.push(' ');
        }
    }
    text
}

/// With both quotes.
fn string_length(from_quote: &str) -> usize {
    let bytes = from_quote.as_bytes();
    let mut at = 1;
    while bytes[at] != b'"' {
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    at + 1
}
