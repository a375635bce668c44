//! What a file really is, whatever its name claims.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use serde::de::IgnoredAny;
use tabhand_protocol::chat::TypeMatch;
use tabhand_protocol::decoding::decode_with_damage;

pub const UNKNOWN: &str = "application/octet-stream";
/// Signatures are at the start. JSON is parsed only if it ends within this.
const HEAD_BYTES: usize = 1 << 20;

const EMPTY: &str = "empty";
const HTML: &str = "text/html";
const JSON: &str = "application/json";
const TEXT: &str = "text/plain";
const ZIP: &str = "application/zip";

pub struct FileType {
    /// The type that the name claims.
    pub claimed: String,
    /// The type that the bytes show.
    pub found: Option<&'static str>,
    pub type_match: TypeMatch,
}

/// `name` is a file name or just its extension.
pub fn judge(name: &str, bytes: &[u8]) -> FileType {
    let extension = name.rsplit('.').next().unwrap_or_default().to_lowercase();
    let claimed = mime_guess::from_ext(&extension).first_raw();
    let head = &bytes[..bytes.len().min(HEAD_BYTES)];
    let found = sniff(head);
    let is_text = text_of(head).is_some();
    let same_kind = |found: &str| found == claimed.unwrap_or(UNKNOWN) || signature_is(head, &extension);
    let type_match = match (claimed, found) {
        (None, _) | (Some(UNKNOWN), _) => TypeMatch::Unknown,
        (_, Some(found)) if same_kind(found) => TypeMatch::Matches,
        (_, Some(HTML | EMPTY)) => TypeMatch::Differs,
        (Some(JSON), Some(TEXT)) if head.len() == HEAD_BYTES => TypeMatch::Unknown,
        // An error from an API is JSON, and no table.
        (Some(JSON), _) | (Some("text/csv"), Some(JSON)) => TypeMatch::Differs,
        (Some(HTML), Some(TEXT)) => TypeMatch::Unknown,
        (Some(claimed), _) if claimed.starts_with("text/") || claimed.ends_with("xml") => {
            let is_markup = text_of(head).is_some_and(|text| text.trim_start().starts_with('<'));
            let fits = is_text && (is_markup || !claimed.ends_with("xml"));
            if fits { TypeMatch::Matches } else { TypeMatch::Differs }
        }
        (Some(ZIP), _) if infer::archive::is_zip(head) => TypeMatch::Matches,
        // Office files are archives, and not every writer orders their parts so that the start tells which.
        (Some(claimed), Some(ZIP)) if claimed.contains("document") => TypeMatch::Unknown,
        _ if infer::is_supported(&extension) || claimed.is_some_and(infer::is_mime_supported) => TypeMatch::Differs,
        _ => TypeMatch::Unknown,
    };
    FileType { claimed: claimed.unwrap_or(UNKNOWN).to_owned(), found, type_match }
}

/// As much as [`judge`] looks at.
pub fn read_head(path: &Path) -> io::Result<Vec<u8>> {
    let mut head = Vec::new();
    File::open(path)?.take(HEAD_BYTES as u64).read_to_end(&mut head)?;
    Ok(head)
}

/// The text, if the bytes are UTF-16 or an 8-bit encoding.
pub(crate) fn text_of(bytes: &[u8]) -> Option<String> {
    if bytes.starts_with(b"%PDF-") {
        return None;
    }
    // Damage is let through: the bytes may be cut short, or in an 8-bit encoding.
    let (text, _) = decode_with_damage(bytes);
    (!text.contains(|c: char| c < ' ' && !"\t\n\r\x0c\x1a\x1b".contains(c))).then_some(text)
}

fn signature_is(head: &[u8], extension: &str) -> bool {
    sniff(head) != Some(HTML) && infer::is(head, extension)
}

/// Text comes first, because a table that starts with `BMW` has the signature of a bitmap.
fn sniff(head: &[u8]) -> Option<&'static str> {
    let Some(text) = text_of(head) else { return infer::get(head).map(|kind| kind.mime_type()) };
    let text = text.trim_start();
    let start = text.chars().take(2000).collect::<String>().to_lowercase();
    let tags = ["<!doctype html", "<html", "<head>", "<body", "<meta ", "<form"];
    let opens_as_html = infer::text::is_html(text.as_bytes()) && !start.starts_with("<!--");
    Some(if text.is_empty() {
        EMPTY
    } else if opens_as_html || (start.starts_with('<') && tags.iter().any(|tag| start.contains(tag))) {
        HTML
    } else if start.starts_with(['{', '[']) && serde_json::from_str::<IgnoredAny>(text).is_ok() {
        JSON
    } else {
        TEXT
    })
}

#[cfg(test)]
mod tests {
    use TypeMatch::{Differs, Matches, Unknown};

    use super::*;

    #[test]
    fn the_bytes_decide() {
        let cases: &[(&str, &[u8], TypeMatch)] = &[
            ("a.PDF", b"%PDF-1.7\n", Matches),
            ("a.pdf", b"\xef\xbb\xbf\n <!DOCTYPE html><title>Sign in</title>", Differs),
            ("a.pdf", b"Access denied", Differs),
            ("a.pdf", b"", Differs),
            ("a.csv", b"BMW,3\r\nM\xfcller,4", Matches),
            ("a.csv", b"\xff\xfea\0,\0b\0", Matches),
            ("a.csv", b"<!-- sso --><html><body>Sign in", Differs),
            ("a.csv", b"\xff\xfe<\0h\0t\0m\0l\0>\0", Differs),
            ("a.csv", br#"{"error":"expired"}"#, Differs),
            ("a.csv", b"%PDF-1.7\n", Differs),
            ("a.json", b"[1, 2]", Matches),
            ("a.json", b"[1, 2", Differs),
            ("a.html", b"<h1>Hello</h1>", Matches),
            ("a.svg", b"<!-- logo --><svg/>", Matches),
            ("a.xml", b"Forbidden", Differs),
            ("a.jpeg", b"\xff\xd8\xff\xe0\0\x10JFIF\0", Matches),
            ("a.jpeg", b"\x89PNG\r\n\x1a\n\0\0", Differs),
            ("a.zip", b"PK\x03\x04\0\0\0\0", Matches),
            ("a.xlsx", b"PK\x03\x04\0\0\0\0", Unknown),
            ("a.xlsx", b"a,b\n1,2", Differs),
            ("export", b"a,b", Unknown),
        ];
        for (name, bytes, expected) in cases {
            assert_eq!(judge(name, bytes).type_match, *expected, "{name}: {}", bytes.escape_ascii());
        }
    }
}
