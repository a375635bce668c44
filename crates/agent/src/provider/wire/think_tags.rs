//! Splits a leading `<think>…</think>` from streamed text. A tag may be split across chunks.

use super::Draft;

const OPEN: &str = "<think>";
const CLOSE: &str = "</think>";

#[derive(Default, PartialEq)]
enum Place {
    #[default]
    Start,
    Thinking,
    /// Past the closing tag, before the first visible character.
    After,
    /// From here on a tag is only text, such as a quotation from a page.
    Text,
}

#[derive(Default)]
pub(super) struct ThinkTags {
    place: Place,
    held: String,
}

impl ThinkTags {
    pub fn push(&mut self, chunk: &str, draft: &mut Draft) {
        self.held.push_str(chunk);
        if self.place == Place::Start {
            match self.held.trim_start().strip_prefix(OPEN) {
                Some(rest) => (self.place, self.held) = (Place::Thinking, rest.to_owned()),
                None if OPEN.starts_with(self.held.trim_start()) => return,
                None => self.place = Place::Text,
            }
        }
        if self.place == Place::Thinking {
            let Some((thought, rest)) = self.held.split_once(CLOSE) else {
                let partial = self.held.rfind('<').filter(|&start| CLOSE.starts_with(&self.held[start..]));
                return draft.add_reasoning(self.held.drain(..partial.unwrap_or(self.held.len())).as_str());
            };
            draft.add_reasoning(thought);
            (self.place, self.held) = (Place::After, rest.to_owned());
        }
        if self.place == Place::After {
            self.held = self.held.trim_start().to_owned();
            if !self.held.is_empty() {
                self.place = Place::Text;
            }
        }
        self.flush(draft);
    }

    pub fn flush(&mut self, draft: &mut Draft) {
        let held = std::mem::take(&mut self.held);
        if self.place == Place::Thinking { draft.add_reasoning(&held) } else { draft.add_text(&held) }
    }
}
