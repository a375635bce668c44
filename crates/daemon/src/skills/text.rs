//! Text files as editors save them.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

/// The text with Unix line ends, or `None` if it is neither UTF-8 nor UTF-16.
pub fn decode(bytes: &[u8]) -> Option<String> {
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or(match bytes {
        [1..=255, 0, ..] => (UTF_16LE, 0),
        [0, 1..=255, ..] => (UTF_16BE, 0),
        _ => (UTF_8, 0),
    });
    let text = encoding.decode_without_bom_handling_and_without_replacement(&bytes[mark..])?;
    // Some tools add a second mark, and DOS ends a file with Ctrl-Z.
    let text = text.trim_start_matches('\u{feff}').trim_end_matches(['\u{1a}', '\0']);
    (!text.contains('\0')).then(|| text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n"))
}
