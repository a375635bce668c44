//! Makes other people's text fit a message, a title or a row.

/// At most `most` characters, and an ellipsis if any were cut.
pub fn clip(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", text[..end].trim_end()),
        None => text.to_owned(),
    }
}

/// The words with one space between them, so that the text cannot start a line of its own.
pub fn one_line(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ")
}

pub fn clip_line(text: &str, most: usize) -> String {
    clip(&one_line(text), most)
}

/// Such as `1 row` or `2 rows`.
pub fn counted(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Every string in a JSON value, but for the names of its fields.
pub fn texts_in(value: &mut serde_json::Value) -> Vec<&mut String> {
    use serde_json::Value;
    match value {
        Value::String(text) => vec![text],
        Value::Array(items) => items.iter_mut().flat_map(texts_in).collect(),
        Value::Object(fields) => fields.values_mut().flat_map(texts_in).collect(),
        Value::Null | Value::Bool(_) | Value::Number(_) => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_characters_and_marks_only_a_real_cut() {
        assert_eq!(clip("台灯台灯", 4), "台灯台灯");
        assert_eq!(clip("台灯 台灯", 3), "台灯…");
        assert_eq!(clip_line(" a\r\n\u{1b}b\u{2028}c\u{85}d ", 5), "a b c…");
    }
}
