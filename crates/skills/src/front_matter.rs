//! The YAML at the top of a SKILL.md, as people and other harnesses write it.

use serde_json::{Map, Value};
use tabhand_protocol::Result;

use crate::invalid;

/// The front matter, which may be absent, and the rest.
pub fn split(text: &str) -> Result<(&str, &str)> {
    let Some(("---", rest)) = text.trim_start().split_once('\n').map(|(first, rest)| (first.trim_end(), rest)) else {
        return Ok(("", text));
    };
    let mut at = 0;
    for line in rest.split_inclusive('\n') {
        if matches!(line.trim_end(), "---" | "...") {
            return Ok((&rest[..at], &rest[at + line.len()..]));
        }
        at += line.len();
    }
    Err(invalid("the front matter of SKILL.md never ends").with_hint("Close it with a line of three dashes."))
}

pub fn parse(yaml: &str) -> Result<Map<String, Value>> {
    // Otherwise the NO of `enum: [NO, SE]` would be false.
    let options = || serde_saphyr::options! { strict_booleans: true };
    // The blank line makes an error's line number the file's.
    let read = |yaml: &str| serde_saphyr::from_str_with_options::<Value>(&format!("\n{yaml}"), options());
    match read(yaml).or_else(|cause| read(&mended(yaml)).map_err(|_| cause)) {
        Ok(Value::Object(keys)) => Ok(keys),
        Ok(Value::Null) => Ok(Map::new()),
        Ok(_) => Err(invalid("the front matter of SKILL.md is not a list of `key: value` lines")),
        Err(cause) => {
            let cause = cause.to_string();
            let cause = cause.lines().next().unwrap_or_default().trim_start_matches("error: ");
            Err(invalid(format!("the front matter of SKILL.md is not valid YAML: {cause}")))
        }
    }
}

/// Other harnesses accept `description: Use when: …`, `sites: *.example.com` and tabs, so skills have them.
/// No-break spaces come with text that was copied from a page.
fn mended(yaml: &str) -> String {
    const PROSE: &[&str] = &["description", "argumenthint", "whentouse", "compatibility", "license"];
    let mend = |line: &str| {
        let content = line.trim_start();
        let indent = line[..line.len() - content.len()].replace('\t', "  ");
        let (head, value) = match (content.strip_prefix("- "), content.split_once(": ")) {
            (Some(item), _) => ("-".to_owned(), item.trim()),
            (None, Some((key, value))) => (format!("{key}:"), value.trim()),
            (None, None) => return indent + content,
        };
        let is_prose = indent.is_empty() && is_one_of(head.trim_end_matches(':'), PROSE);
        if value.starts_with('*') || (is_prose && !value.is_empty() && !value.starts_with(['"', '\'', '>', '|'])) {
            format!("{indent}{head} {}", Value::from(value))
        } else {
            indent + content
        }
    };
    yaml.replace('\u{a0}', " ").lines().map(mend).collect::<Vec<_>>().join("\n")
}

/// Keys are compared without case, hyphens and underscores.
pub fn plain(key: &str) -> String {
    key.trim().to_lowercase().replace(['-', '_', ' '], "")
}

fn is_one_of(key: &str, keys: &[&str]) -> bool {
    keys.contains(&plain(key).as_str())
}

/// Removes every spelling of the key, and answers with the value of the first of `keys` that is there.
pub fn take_own(front: &mut Map<String, Value>, keys: &[&str]) -> Option<Value> {
    let found = keys.iter().find_map(|wanted| front.iter().find(|(key, _)| is_one_of(key, &[wanted])));
    let found = found.map(|(_, value)| value.clone());
    front.retain(|key, _| !is_one_of(key, keys));
    found
}

/// The same for a key that may also be under `metadata`.
pub fn take(front: &mut Map<String, Value>, keys: &[&str]) -> Option<Value> {
    let nested = front.get_mut("metadata").and_then(Value::as_object_mut).and_then(|nested| take_own(nested, keys));
    take_own(front, keys).or(nested)
}

pub fn scalar(value: Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text).filter(|text| !text.trim().is_empty()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    }
}

/// A list, or one text with commas or spaces between its items. `Bash(git add:*)` is one item.
pub fn words(value: Value, what: &str) -> Result<Vec<String>> {
    match value {
        Value::Null => Ok(Vec::new()),
        Value::Array(items) => {
            Ok(items.into_iter().map(|item| words(item, what)).collect::<Result<Vec<_>>>()?.concat())
        }
        Value::String(text) => {
            let mut depth = 0u32;
            let ends_word = |c: char| {
                depth = (depth + u32::from(c == '(')).saturating_sub(u32::from(c == ')'));
                depth == 0 && (c.is_whitespace() || c == ',')
            };
            Ok(text.split(ends_word).filter(|word| !word.is_empty()).map(str::to_owned).collect())
        }
        _ => Err(invalid(format!("{what} is not a list of names"))),
    }
}
