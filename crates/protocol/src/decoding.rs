//! The one place where the bytes of a user's file become text.

#[derive(Debug, PartialEq, thiserror::Error)]
#[error("it is not text in UTF-8 or UTF-16")]
pub struct NotText {
    /// Of the first bytes that could not be read. It counts from 1.
    pub line: usize,
}

/// UTF-8, or UTF-16 if a byte order mark says so, as Windows PowerShell writes it. Nothing is guessed.
pub fn decode(bytes: &[u8]) -> Result<String, NotText> {
    let (text, is_damaged) = decode_with_damage(bytes);
    if is_damaged { Err(NotText::at(&text, char::REPLACEMENT_CHARACTER)) } else { Ok(text) }
}

/// For bytes that may be cut short. Also answers whether any had to be replaced.
pub fn decode_with_damage(bytes: &[u8]) -> (String, bool) {
    let (text, _, is_damaged) = encoding_rs::UTF_8.decode(bytes);
    (text.into_owned(), is_damaged)
}

/// For a document, whose line ends mean nothing: they become `\n`. One with a NUL is a binary file.
pub fn decode_document(bytes: &[u8]) -> Result<String, NotText> {
    let text = decode(bytes)?;
    if text.contains('\0') {
        return Err(NotText::at(&text, '\0'));
    }
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

impl NotText {
    fn at(text: &str, culprit: char) -> Self {
        let before = text.split(culprit).next().unwrap_or_default();
        Self { line: before.matches('\n').count() + 1 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_byte_order_mark_makes_it_utf_16() {
        assert_eq!(decode(b"\xff\xfea\0\r\0\n\0").as_deref(), Ok("a\r\n"));
        assert_eq!(decode_document(b"\xfe\xff\0a\0\r\0\n").as_deref(), Ok("a\n"));
        assert_eq!(decode_document(b"a\0b\0"), Err(NotText { line: 1 }));
        assert_eq!(decode(b"\xef\xbb\xbfone\ncaf\xe9"), Err(NotText { line: 2 }));
    }
}
