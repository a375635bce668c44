//! A session's own clipboard. The system's belongs to the user, and is neither read nor written.

use tabhand_protocol::inpage::ClipboardPart;
use tabhand_protocol::text::clip;
use tabhand_protocol::tools::devtools::ClipboardText;
use tabhand_protocol::{Error, ErrorCode, Result};

const MOST_BYTES: usize = 4 << 20;
const LONGEST_TOLD: usize = 1000;
const PLAIN: &str = "text/plain";
const HTML: &str = "text/html";

#[derive(Default)]
pub(crate) struct Clipboard {
    parts: Vec<ClipboardPart>,
    /// The last copy, until a reply has told of it.
    news: Option<News>,
}

enum News {
    Copied,
    TooLarge,
}

impl Clipboard {
    /// `parts` is JSON from a page, and need not make sense.
    pub fn copy(&mut self, parts: &str) {
        if parts.len() > MOST_BYTES {
            // What it held before must not be pasted in the belief that it is this.
            *self = Self { parts: Vec::new(), news: Some(News::TooLarge) };
        } else if let Ok(parts) = serde_json::from_str(parts) {
            *self = Self { parts, news: Some(News::Copied) };
        }
    }

    pub fn write(&mut self, ClipboardText { text, html }: ClipboardText) -> Result<()> {
        if text.len() + html.as_ref().map_or(0, String::len) > MOST_BYTES {
            let message = format!("the session's clipboard holds at most {} MiB", MOST_BYTES >> 20);
            return Err(Error::new(ErrorCode::LimitExceeded, message).with_hint("Paste it in parts."));
        }
        let parts = [(PLAIN, Some(text)), (HTML, html)].into_iter();
        let parts = parts.filter_map(|(mime, text)| Some(ClipboardPart { mime: mime.to_owned(), text: text? }));
        *self = Self { parts: parts.collect(), news: None };
        Ok(())
    }

    pub fn read(&self) -> ClipboardText {
        let of = |mime| self.parts().into_iter().find(|part| part.mime == mime).map(|part| part.text);
        ClipboardText { text: of(PLAIN).unwrap_or_default(), html: of(HTML) }
    }

    pub fn parts(&self) -> Vec<ClipboardPart> {
        self.parts.iter().filter(|part| !part.text.is_empty()).cloned().collect()
    }

    /// `mask` comes before the text is cut short, which could leave half of a secret.
    pub fn take_note(&mut self, mask: impl Fn(String) -> String) -> Option<String> {
        if let News::TooLarge = self.news.take()? {
            return Some(format!("it copied over {} MiB, which the session's clipboard cannot hold", MOST_BYTES >> 20));
        }
        let parts = self.parts();
        let Some(part) = parts.iter().find(|part| part.mime == PLAIN).or(parts.first()) else {
            return Some("it copied no text, so the session's clipboard is empty".to_owned());
        };
        let text = mask(part.text.clone());
        let length = text.chars().count();
        let extent = if length > LONGEST_TOLD { format!(" ({length} characters)") } else { String::new() };
        Some(format!("copied to the session's clipboard{extent}: {:?}", clip(&text, LONGEST_TOLD)))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn copied(clipboard: &mut Clipboard, mime: &str, text: &str) -> String {
        clipboard.copy(&json!([{"mime": mime, "text": text}]).to_string());
        clipboard.take_note(|text| text).unwrap()
    }

    #[test]
    fn a_copy_that_cannot_be_kept_leaves_nothing_older_to_paste() {
        let mut clipboard = Clipboard::default();
        for (mime, text, note) in [(PLAIN, &*"x".repeat(MOST_BYTES), "over 4 MiB"), ("image/png", "", "no text")] {
            assert_eq!(copied(&mut clipboard, PLAIN, "a\nb"), r#"copied to the session's clipboard: "a\nb""#);
            assert!(copied(&mut clipboard, mime, text).contains(note));
            assert_eq!(clipboard.parts(), []);
        }
        assert!(copied(&mut clipboard, PLAIN, &"é".repeat(1001)).contains("(1001 characters)"));
        clipboard.copy("{");
        assert_eq!((clipboard.take_note(|text| text), clipboard.parts().len()), (None, 1));
    }
}
