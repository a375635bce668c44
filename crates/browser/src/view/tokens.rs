//! Estimates what a text costs a model. It errs high, most of all on what tokenizers do badly: ids and rare scripts.

use tabhand_protocol::inpage::{MARK_END, MARK_START};

/// In tenths of a token.
fn weight(c: char) -> usize {
    match c {
        ' ' => 0,
        // A ref's number may grow by a few digits when the mark is replaced.
        MARK_START | MARK_END => 10,
        _ if c.is_ascii() => 8,
        '\u{80}'..='\u{6ff}' | '\u{900}'..='\u{97f}' | '\u{e00}'..='\u{e7f}' => 9,
        '\u{2010}'..='\u{2027}' | '\u{3000}'..='\u{30ff}' => 11,
        '\u{4e00}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}' => 20,
        _ => 10 * c.len_utf8(),
    }
}

fn word_weight(word: &[u8]) -> usize {
    let vowels = word.iter().filter(|letter| b"aeiouyAEIOUY".contains(letter)).count();
    let inner_capitals = word[1..].iter().filter(|letter| letter.is_ascii_uppercase()).count();
    let reads_as_a_word =
        vowels * 4 >= word.len().saturating_sub(2) && inner_capitals * 4 < word.len() && word.len() < 16;
    if reads_as_a_word { 10 + 3 * word.len().saturating_sub(4) } else { 5 + 6 * word.len() }
}

/// Includes the line break after it.
pub fn estimate(text: &str) -> usize {
    let mut tenths = 10;
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let run = |test: fn(&u8) -> bool| rest.bytes().take_while(test).count();
        let (length, cost) = match first {
            _ if first.is_ascii_alphabetic() => {
                let length = run(u8::is_ascii_alphabetic);
                (length, word_weight(&rest.as_bytes()[..length]))
            }
            // The space before a number is a token of its own.
            _ if first.is_ascii_digit() => {
                let length = run(u8::is_ascii_digit);
                let spaced = text[..text.len() - rest.len()].ends_with(' ');
                (length, 10 * (length.div_ceil(3) + usize::from(spaced)))
            }
            _ => (first.len_utf8(), weight(first)),
        };
        tenths += cost;
        rest = &rest[length..];
    }
    tenths.div_ceil(10)
}

/// The start of a line that fits `budget`, cut outside any node mark.
pub(crate) fn shorten(text: &str, budget: usize) -> String {
    let cost = estimate(text);
    if cost <= budget {
        return text.to_owned();
    }
    let mut end = text.len() * budget / cost;
    loop {
        end = text.floor_char_boundary(end);
        let head = &text[..end];
        let head =
            head.rfind(MARK_START).filter(|open| !head[*open..].contains(MARK_END)).map_or(head, |open| &head[..open]);
        if head.is_empty() || estimate(head) + 2 <= budget {
            return format!("{head}…");
        }
        end = end * 9 / 10;
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn noise_costs_more_than_prose_of_the_same_length() {
        let prose = estimate("the quick brown fox jumps over the lazy dog");
        assert!((9..=14).contains(&prose), "{prose}");
        assert!(estimate("xK9fQ2mZpL7vRtB4wYhN8cJdG3sVqX6kTfM1bWzP5nH") > 2 * prose);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(5), ..ProptestConfig::default() })]

        #[test]
        fn a_shortened_line_fits_and_has_whole_marks(text in "([a-z ]{1,9}|\u{1}[0-9]{1,4}\u{2}|語|🏠){0,60}", budget in 5usize..80) {
            let short = shorten(&text, budget);
            prop_assert!(estimate(&short) <= budget);
            prop_assert_eq!(short.matches(MARK_START).count(), short.matches(MARK_END).count());
        }
    }
}
