//! Finds a secret in a text, however each of its characters was escaped on the way: for a URL, JSON or HTML.

use std::ops::Range;

/// A run of letters, or of digits, that is shorter than this may be part of an innocent word or number.
const UNMISTAKABLE: usize = 9;

#[derive(Debug, Clone)]
pub struct Spellings {
    value: String,
    /// The escapes of each character.
    escapes: Vec<Vec<String>>,
    /// Its longest part that nothing escapes. Most texts lack it, and need no closer look.
    anchor: Range<usize>,
    only_alone: bool,
}

enum Reach {
    Whole {
        bytes: usize,
    },
    /// The text ends inside a spelling.
    Cut,
    No,
}

impl Spellings {
    pub fn of(value: &str) -> Self {
        let anchor = value.split(|c: char| !c.is_ascii_alphanumeric()).max_by_key(|run| run.len()).unwrap_or_default();
        let start = value.find(anchor).unwrap_or_default();
        let is_one_kind =
            value.bytes().all(|it| it.is_ascii_alphabetic()) || value.bytes().all(|it| it.is_ascii_digit());
        Self {
            value: value.to_owned(),
            escapes: value.chars().map(escapes).collect(),
            anchor: start..start + anchor.len(),
            only_alone: is_one_kind && value.len() < UNMISTAKABLE,
        }
    }

    pub fn value(&self) -> &str {
        &self.value
    }

    pub fn may_be_in(&self, text: &str) -> bool {
        !self.value.is_empty() && text.contains(&self.value[self.anchor.clone()])
    }

    pub fn replace(&self, text: &str, mask: &str) -> String {
        let mut masked = String::with_capacity(text.len());
        let mut copied = 0;
        for (start, _) in text.char_indices() {
            if start >= copied
                && let Reach::Whole { bytes } = self.reach(&text[start..])
                && !(self.only_alone && is_in_word(&text[..start], &text[start + bytes..]))
            {
                masked.extend([&text[copied..start], mask]);
                copied = start + bytes;
            }
        }
        masked + &text[copied..]
    }

    /// Where an ending starts that more text could make into the value.
    pub fn begun_at(&self, text: &str) -> Option<usize> {
        text.char_indices().map(|(start, _)| start).find(|start| matches!(self.reach(&text[*start..]), Reach::Cut))
    }

    fn reach(&self, text: &str) -> Reach {
        let text = text.as_bytes();
        let first = |(c, escapes): (char, &Vec<String>)| !escapes.is_empty() || text.first() == Some(&(c as u8));
        if !self.value.chars().zip(&self.escapes).next().is_some_and(first) {
            return Reach::No;
        }
        // `%` may stand for itself or begin `%25`, so several readings are followed at once.
        let mut ends = vec![0];
        let mut cut = false;
        for (character, escapes) in self.value.chars().zip(&self.escapes) {
            let mut buffer = [0; 4];
            let literal = character.encode_utf8(&mut buffer).as_bytes();
            let mut next = Vec::new();
            for end in ends {
                let rest = &text[end..];
                if rest.starts_with(literal) {
                    next.push(end + literal.len());
                }
                cut |= rest.is_empty();
                for escape in escapes.iter().map(String::as_bytes) {
                    let shared = rest.len().min(escape.len());
                    if rest[..shared].eq_ignore_ascii_case(&escape[..shared]) {
                        if shared == escape.len() {
                            next.push(end + shared);
                        }
                        cut |= shared < escape.len();
                    }
                }
            }
            if next.is_empty() {
                return if cut { Reach::Cut } else { Reach::No };
            }
            next.sort_unstable();
            next.dedup();
            ends = next;
        }
        Reach::Whole { bytes: ends[ends.len() - 1] }
    }
}

fn escapes(character: char) -> Vec<String> {
    if character.is_ascii_alphanumeric() {
        return Vec::new();
    }
    let code = u32::from(character);
    let percent = |sign: &str| character.to_string().bytes().map(|byte| format!("{sign}{byte:02X}")).collect();
    let in_json = character.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04X}")).collect();
    // A URL that is the parameter of another is escaped twice.
    let mut all = vec![percent("%"), percent("%25"), in_json, format!("&#{code};"), format!("&#x{code:X};")];
    // A form on a page that names no character set is sent in Latin-1.
    if (0x80..=0xff).contains(&code) {
        all.push(format!("%{code:02X}"));
    }
    let named: &[&str] = match character {
        ' ' => &["+", "%2B"],
        '"' => &["\\\"", "&quot;"],
        '\'' => &["&apos;", "&#039;"],
        '\\' => &["\\\\"],
        '/' => &["\\/"],
        '\n' => &["\\n", "%0D%0A"],
        '\t' => &["\\t"],
        '\r' => &["\\r"],
        '&' => &["&amp;"],
        '<' => &["&lt;"],
        '>' => &["&gt;"],
        _ => &[],
    };
    all.extend(named.iter().map(|escape| (*escape).to_owned()));
    all
}

/// The letter or digit that ends an escape, as in `%3D` or `\n`, is no part of a word.
fn is_in_word(before: &str, after: &str) -> bool {
    let after_escape = matches!(before.as_bytes(), [.., b'%', _, _] | [.., b'\\', _]);
    let is_letter = |c: char| c.is_ascii_alphanumeric() || c.is_lowercase() || c.is_uppercase();
    (before.ends_with(is_letter) && !after_escape) || after.starts_with(is_letter)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn escapes_of_any_kind_may_be_mixed() {
        for text in ["P@ss é!", "P%40ss%20%C3%A9!", "P%40ss+%e9%21", "P@ss \\u00e9&#33;", "P%2540ss%2B%25C3%25A9!"] {
            assert_eq!(Spellings::of("P@ss é!").replace(&format!("?p={text}&"), "*"), "?p=*&", "{text}");
        }
    }

    #[test]
    fn a_short_word_or_number_is_found_only_alone() {
        let text = "admin, administrator, u%3Dadmin, \\nadmin, 是admin的";
        assert_eq!(Spellings::of("admin").replace(text, "*"), "*, administrator, u%3D*, \\n*, 是*的");
        assert_eq!(Spellings::of("hunter22").replace("myhunter22s", "*"), "my*s");
    }

    proptest! {
            #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

            #[test]
            fn every_spelling_is_found_whole_and_every_start_of_one_is_noticed(
                value in "x[a%&\\\\\" é🙂25]{1,6}1",
                choices in prop::collection::vec(any::<prop::sample::Index>(), 8),
                cut in any::<prop::sample::Index>(),
            ) {
                let spell = |(c, choice): (char, &prop::sample::Index)| choice.get(&[escapes(c), vec![c.into()]].concat()).clone();
                let spellings = Spellings::of(&value);
    let text = value.chars().zip(&choices).map(spell).collect::<String>();
                prop_assert!(spellings.may_be_in(&text));
                prop_assert_eq!(spellings.replace(&format!("({text})"), "*"), "(*)");
                let start = &text[..text.floor_char_boundary(1 + cut.index(text.len() - 1))];
                prop_assert_eq!(spellings.begun_at(&format!("({start}")), Some(1));
            }
        }
}
