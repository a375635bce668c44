//! Whether a text says some words. The page's script has the same rule for targets, and both are held to one list of cases.

/// Case, spacing and table marks do not matter. A match must not begin or end inside a word or number.
pub(crate) fn holds_words(shown: &str, wanted: &str) -> bool {
    let comparable = |text: &str| {
        let words = text.replace(['[', ']', '\\'], "").replace('|', " ").to_lowercase();
        words.split_whitespace().collect::<Vec<_>>().join(" ")
    };
    let (shown, wanted) = (comparable(shown), comparable(wanted));
    // Scripts without case, such as Chinese, may put no space between words.
    let joins = |left: Option<char>, right: Option<char>| {
        left.zip(right).is_some_and(|(left, right)| {
            (left.is_lowercase() && right.is_lowercase()) || (left.is_ascii_digit() && right.is_ascii_digit())
        })
    };
    let stands_alone = |start: usize| {
        let (before, after) = (&shown[..start], &shown[start + wanted.len()..]);
        !joins(before.chars().next_back(), wanted.chars().next())
            && !joins(wanted.chars().next_back(), after.chars().next())
            && !cuts_a_number(before, &wanted, after)
    };
    !wanted.is_empty() && shown.match_indices(&wanted).any(|(start, _)| stands_alone(start))
}

/// 12 is not 12,500, 0.12 or -12. It is 12.00, and the end of 10-12.
fn cuts_a_number(before: &str, wanted: &str, after: &str) -> bool {
    let (digit, marks) = (|c: char| c.is_ascii_digit(), ['.', ',']);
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
            assert_eq!(holds_words(&shown, &wanted), holds, "{wanted} in {shown}");
        }
    }

    #[test]
    fn the_marks_of_a_view_are_not_text() {
        assert!(holds_words("| [Lamp] | 2 |", "Lamp 2") && !holds_words("anything", "[]"));
    }
}
