//! The one step that everything passes before it is written.

use std::cmp::Reverse;
use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use tabhand_protocol::spelling::Spellings;

use crate::{Result, credentials};

pub const MASK: &str = "[hidden]";

/// A shorter value, such as a card's three digits, occurs in too much innocent text. It is masked only in quotes or alone.
const SHORTEST_SUBSTRING: usize = 4;

/// Fields that give a record its shape or name something, where a mask would break it. Every other string is
/// redacted, so a new field is safe by default. `opaque` is a provider's signed block.
const STRUCTURAL: &[&str] = &[
    "base64",
    "blocked",
    "code",
    "continued_in",
    "continues",
    "digest",
    "effect",
    "file",
    "folder",
    "id",
    "kind",
    "media_type",
    "method",
    "mime",
    "opaque",
    "options",
    "origin",
    "outcome",
    "started",
    "state",
    "type",
    "type_match",
    "verdict",
];

/// Masks credentials of known shapes, and the values that it has learnt, which live in memory only.
#[derive(Clone, Default)]
pub struct Redactor {
    /// Longest first, so that a value that holds another is masked whole.
    values: Vec<Arc<Spellings>>,
    short: Vec<String>,
}

impl Redactor {
    /// Hides `value` from now on, however it is escaped.
    pub fn learn(&mut self, value: &str) {
        let value = value.trim();
        if value.chars().count() < SHORTEST_SUBSTRING {
            if !value.is_empty() {
                self.short.push(value.to_owned());
            }
        } else if self.values.iter().all(|known| known.value() != value) {
            self.values.push(Arc::new(Spellings::of(value)));
            self.values.sort_by_key(|known| Reverse(known.value().len()));
        }
    }

    pub fn text(&self, text: &str) -> String {
        if self.short.iter().any(|value| value == text.trim()) {
            return MASK.to_owned();
        }
        let mut text = text.to_owned();
        for value in &self.values {
            if value.may_be_in(&text) {
                // Splitting at masks keeps a value such as "hidden" from growing them.
                text = text.split(MASK).map(|part| value.replace(part, MASK)).collect::<Vec<_>>().join(MASK);
            }
        }
        let text = self.short.iter().fold(text, |text, value| text.replace(&quoted(value), &quoted(MASK)));
        credentials::mask(&text).into_owned()
    }

    /// Like [`Redactor::text`] for a stream: an ending that the next chunk could make into a value is held back.
    pub fn so_far(&self, text: &str) -> String {
        let short = self.short.iter().map(|value| Arc::new(Spellings::of(&quoted(value))));
        let values: Vec<_> = self.values.iter().cloned().chain(short).collect();
        // The next letter decides whether a whole value at the end stands alone.
        let undecided = values.iter().filter_map(|value| text.strip_suffix(value.value())).map(str::len).min();
        let mut text = self.text(&text[..undecided.unwrap_or(text.len())]);
        let begun = values.iter().filter_map(|value| value.begun_at(&text)).min();
        text.truncate(credentials::settled(&text).min(begun.unwrap_or(text.len())));
        text
    }

    pub fn finds_in(&self, text: &str) -> bool {
        self.text(text) != text
    }

    /// A copy of `record` with every text in it redacted.
    pub fn record<T: Serialize + DeserializeOwned>(&self, record: &T) -> Result<T> {
        Ok(serde_json::from_value(self.json(record)?)?)
    }

    pub(crate) fn json(&self, record: &impl Serialize) -> Result<Value> {
        let mut value = serde_json::to_value(record)?;
        self.walk(&mut value);
        Ok(value)
    }

    fn walk(&self, value: &mut Value) {
        match value {
            Value::String(text) => *text = self.text(text),
            Value::Array(items) => items.iter_mut().for_each(|item| self.walk(item)),
            Value::Object(fields) => fields
                .iter_mut()
                .filter(|(name, _)| !name.ends_with("_id") && !STRUCTURAL.contains(&name.as_str()))
                .for_each(|(_, field)| self.walk(field)),
            Value::Null | Value::Bool(_) | Value::Number(_) => {}
        }
    }
}

fn quoted(text: &str) -> String {
    Value::from(text).to_string()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use serde_json::json;
    use tabhand_protocol::chat::{ChatEvent, ChatState, Ending};

    use super::*;

    fn knowing(value: &str) -> Redactor {
        let mut redactor = Redactor::default();
        redactor.learn(value);
        redactor
    }

    #[test]
    fn a_value_is_masked_in_every_spelling() {
        let text = r#"p@ss "w" {"text":"p@ss \"w\""} /?p=p%40ss+%22w%22 /p%40ss%20%22w%22"#;
        assert_eq!(knowing(r#"p@ss "w""#).text(text), r#"[hidden] {"text":"[hidden]"} /?p=[hidden] /[hidden]"#);
    }

    #[test]
    fn a_short_value_is_masked_only_where_it_stands_alone() {
        let redactor = knowing("123");
        assert_eq!(redactor.text("123"), MASK);
        assert_eq!(redactor.text(r#"order 51234 = "123""#), r#"order 51234 = "[hidden]""#);
    }

    #[test]
    fn a_value_that_is_also_a_tag_does_not_break_the_record() {
        let ended = |answer: &str| ChatEvent::RequestEnded {
            ending: Ending::new(ChatState::Completed, Some(answer.to_owned()), None),
        };
        for value in ["completed", "request_ended", "checked", "hidden"] {
            let redactor = knowing(value);
            assert_eq!(redactor.record(&redactor.record(&ended(value)).unwrap()).unwrap(), ended(MASK));
        }
    }

    #[test]
    fn a_stream_never_shows_the_start_of_a_value() {
        let redactor = knowing("hunter22");
        let shown = ["it is hun", "it is hunter22 ", "it is hungry"].map(|text| redactor.so_far(text));
        assert_eq!(shown, ["it is ", "it is [hidden] ", "it is hungry"]);
    }

    #[test]
    fn signed_blocks_stay_opaque() {
        let block = json!({"opaque": "hunter22", "text": "hunter22"});
        assert_eq!(knowing("hunter22").record(&block).unwrap(), json!({"opaque": "hunter22", "text": MASK}));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn no_learnt_value_survives(value in "[A-C\"\\\\é&]{3,7}[1&]", around in prop::collection::vec("[A-C ]{0,6}", 2..5)) {
            prop_assert!(!knowing(&value).text(&around.join(&value)).contains(&value));
        }
    }
}
