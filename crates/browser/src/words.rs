//! Whether a text says some words. The page's script has the same rule for targets, and both are held to one list of cases.

use std::sync::LazyLock;

use regex::Regex;

/// "Not yet been", "no changes were" or "未", at the end of a text. A bare "no" is the first group.
static DENIAL: LazyLock<Regex> = LazyLock::new(|| {
    let denial = "not|never|cannot|nothing|unable to|failed to|[a-z]*n't";
    let subject = "(?:no|none|nothing)(?: [a-z]+){0,3} (?:is|are|was|were|has|have)";
    let fillers = "(?: (?:yet|be|been|being|fully|successfully)){0,3}";
    let chinese = "不要|不能|未能|没有|无法|不|未|没";
    Regex::new(&format!(r"(?:(?-u:\b)(?:(?:{denial}|{subject}){fillers}|(no)) |{chinese})$"))
        .expect("the pattern is constant, and tested")
});

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Mention {
    Absent,
    /// Only in a phrase such as this "not saved", which proves neither that the words hold nor that they are gone.
    Denied(String),
    Plain,
}

impl Mention {
    pub fn proves(&self, gone: bool) -> bool {
        *self == if gone { Self::Absent } else { Self::Plain }
    }
}

/// Case, spacing and table marks do not matter. A match must not begin or end inside a word or number.
pub(crate) fn mention(shown: &str, wanted: &str) -> Mention {
    let lines = comparable(shown);
    let shown = lines.replace('\n', " ");
    let wanted = comparable(wanted).replace('\n', " ");
    // Scripts without case, such as Chinese, may put no space between words.
    let joins = |left: Option<char>, right: Option<char>| {
        left.zip(right).is_some_and(|(left, right)| {
            (left.is_lowercase() && right.is_lowercase()) || (left.is_ascii_digit() && right.is_ascii_digit())
        })
    };
    let stands_alone = |start: &usize| {
        let before = &shown[..*start];
        let after = &shown[start + wanted.len()..];
        !wanted.is_empty()
            && !joins(before.chars().next_back(), wanted.chars().next())
            && !joins(wanted.chars().next_back(), after.chars().next())
            && !cuts_a_number(before, &wanted, after)
    };
    let mut found = Mention::Absent;
    for start in shown.match_indices(&wanted).map(|(start, _)| start).filter(stands_alone) {
        let Some(denial) = denial_ending(&lines[..start], &wanted) else { return Mention::Plain };
        found = Mention::Denied(format!("{denial}{wanted}"));
    }
    found
}

/// In lower case, with one space between words, and one newline between lines or cells.
fn comparable(text: &str) -> String {
    let text = text.replace(['[', ']', '\\'], "").replace('’', "'").to_lowercase();
    let lines = text.split(['\n', '|']).map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "));
    lines.filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n")
}

/// The end of `before`, if it denies what follows.
fn denial_ending<'a>(before: &'a str, wanted: &str) -> Option<&'a str> {
    let found = DENIAL.captures(before)?;
    // "Invoice No A12" is a number.
    let is_code = || wanted.split(' ').next().is_some_and(|word| word.contains(|c: char| c.is_ascii_digit()));
    if found.get(1).is_some() && is_code() {
        return None;
    }
    found.get(0).map(|denial| denial.as_str())
}

/// 12 is not 12,500, 0.12 or -12. It is 12.00, and the end of 10-12.
fn cuts_a_number(before: &str, wanted: &str, after: &str) -> bool {
    let digit = |c: char| c.is_ascii_digit();
    let marks = ['.', ','];
    let is_signed = before.strip_suffix(['-', '−']).is_some_and(|rest| !rest.ends_with(char::is_alphanumeric));
    let has_head = before.strip_suffix(marks).is_some_and(|rest| rest.ends_with(digit));
    let tail = after.strip_prefix(marks).and_then(|rest| rest.split(|c| !digit(c)).next()).unwrap_or_default();
    let starts_number = wanted.trim_start_matches(['$', '€', '£', '¥']).starts_with(digit);
    (starts_number && (is_signed || has_head)) || (wanted.ends_with(digit) && !["", "0", "00"].contains(&tail))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_words_and_numbers_match() {
        let cases = include_str!("../../../web/page/src/dom/words.test.json");
        for (shown, wanted, holds) in serde_json::from_str::<Vec<(String, String, bool)>>(cases).unwrap() {
            assert_eq!(mention(&shown, &wanted) == Mention::Plain, holds, "{wanted} in {shown}");
        }
    }

    #[test]
    fn the_marks_of_a_view_are_not_text() {
        assert_eq!(mention("| [Lamp] | 2 |", "Lamp 2"), Mention::Plain);
        assert_eq!(mention("anything", "[]"), Mention::Absent);
    }

    #[test]
    fn a_denial_is_quoted_and_ends_with_its_line_or_cell() {
        assert_eq!(mention("It hasn’t yet been  Paid.", "paid"), Mention::Denied("hasn't yet been paid".into()));
        assert_eq!(mention("订单未能提交", "提交"), Mention::Denied("未能提交".into()));
        for shown in ["| Lamp | No | Paid |", "Expires: never\nPaid"] {
            assert_eq!(mention(shown, "paid"), Mention::Plain, "{shown}");
        }
    }
}
