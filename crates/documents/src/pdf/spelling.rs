//! Turns characters as they are typeset into characters as they are typed, so that a search finds them.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::compose;

/// Each accent that stands by itself, and the one that combines with a letter.
const ACCENTS: [(&str, char); 13] = [
    ("`", '\u{300}'),
    ("´", '\u{301}'),
    ("ˆ", '\u{302}'),
    ("˜", '\u{303}'),
    ("¯", '\u{304}'),
    ("˘", '\u{306}'),
    ("˙", '\u{307}'),
    ("¨", '\u{308}'),
    ("˚", '\u{30a}'),
    ("˝", '\u{30b}'),
    ("ˇ", '\u{30c}'),
    ("¸", '\u{327}'),
    ("˛", '\u{328}'),
];

pub(super) fn plain(line: &str) -> String {
    if line.bytes().all(|byte| (b' '..=b'~').contains(&byte)) {
        return line.to_owned();
    }
    let mut text = String::with_capacity(line.len());
    for character in in_reading_order(line) {
        match character {
            // Ligatures, the joined forms of Arabic, and radicals that share a glyph with a Chinese character.
            '\u{fb00}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}' | '\u{2e80}'..='\u{2fdf}' => {
                text.extend([character].into_iter().nfkc())
            }
            '\u{ad}' => text.push('-'),
            _ if character.is_whitespace() => text.push(' '),
            _ if character.is_control() => text.push(char::REPLACEMENT_CHARACTER),
            _ => text.push(character),
        }
    }
    text.nfc().collect()
}

/// Hebrew and Arabic are drawn from left to right like all else, so their stretches are turned round. Numbers are not.
fn in_reading_order(line: &str) -> Vec<char> {
    let is_right_to_left = |character: &char| {
        matches!(character, '\u{590}'..='\u{8ff}' | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}')
            && !character.is_numeric()
    };
    let mut characters: Vec<char> = line.chars().collect();
    for stretch in characters.split_mut(|character| character.is_alphabetic() && !is_right_to_left(character)) {
        let Some(first) = stretch.iter().position(is_right_to_left) else { continue };
        let last = stretch.iter().rposition(is_right_to_left).unwrap_or(first);
        let stretch = &mut stretch[first..=last];
        stretch.reverse();
        let words = stretch.split_mut(|character| is_right_to_left(character) || *character == ' ');
        words.filter(|word| word.iter().any(|character| character.is_numeric())).for_each(<[char]>::reverse);
    }
    characters
}

/// For a glyph drawn over the last one of `text`. An accent and its letter become one character.
pub(super) fn put_accent(text: &mut String, overlapping: &str) -> bool {
    let Some((at, _)) = text.char_indices().next_back() else { return false };
    let accented = |letter: &str, accent: &str| {
        let (_, combining) = ACCENTS.iter().find(|(alone, _)| *alone == accent)?;
        compose(letter.replace('ı', "i").parse().ok()?, *combining)
    };
    let Some(letter) = accented(&text[at..], overlapping).or_else(|| accented(overlapping, &text[at..])) else {
        return false;
    };
    text.truncate(at);
    text.push(letter);
    true
}

pub(super) fn is_ideograph(character: char) -> bool {
    matches!(u32::from(character), 0x2e80..=0x9fff | 0xf900..=0xfaff | 0xff00..=0xffef | 0x20000..=0x3ffff)
}

/// Whether a hyphen at the end of `line` only breaks a plain word. Those in codes and addresses belong to them.
pub(super) fn is_broken_word(line: &str, next_line: &str) -> bool {
    let Some(before) = line.strip_suffix(['-', '‐']) else { return false };
    let is_plain = |part: &str| {
        let letters = part.trim_matches(|character| "()[]“”‘’\"'.,;:!?".contains(character));
        letters.chars().count() > 1 && letters.chars().all(char::is_alphabetic)
    };
    before.ends_with(char::is_lowercase)
        && next_line.starts_with(char::is_lowercase)
        && before.rsplit(' ').next().is_some_and(is_plain)
        && next_line.split(' ').next().is_some_and(is_plain)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn typeset_characters_become_typed_ones() {
        assert_eq!(plain("o\u{fb03}ce \u{2f00}月 m²"), "office 一月 m²");
        assert_eq!(plain("Total ח\"ש 12.50 םולש"), "Total שלום 12.50 ש\"ח");
    }
}
