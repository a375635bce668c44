//! The part of the history that the model is sent, and how large it is.

use std::borrow::Cow;

use tabhand_protocol::boundary;

use crate::{Call, Item, Part, Usage};

/// About what the providers charge for a 1280×800 screenshot.
const IMAGE_TOKENS: u64 = 1500;

#[derive(Default)]
pub(super) struct Context {
    items: Vec<Item>,
    /// The provider's own count of the last request and its reply, and how many items that covers.
    measured: Option<(u64, usize)>,
}

impl Context {
    pub fn new(history: Vec<Item>) -> Self {
        let mut context = Self::default();
        history.into_iter().for_each(|item| context.push(item));
        context
    }

    pub fn push(&mut self, item: Item) {
        match item {
            Item::Summary { kept, message_bytes, .. } => self.replace_with(item, kept, message_bytes),
            Item::ReasoningRefused => {
                for item in &mut self.items {
                    if let Item::Assistant { parts, .. } = item {
                        parts.retain(|part| !is_reasoning(part));
                    }
                }
            }
            Item::ImagesRefused => {
                let latest = self.latest_message();
                for (_, item) in self.items.iter_mut().enumerate().filter(|(place, _)| Some(*place) != latest) {
                    leave_images_out(item, "the provider refused an image");
                }
            }
            item => self.items.push(item),
        }
    }

    /// The summary is untrusted, so what the user asked stays in their own words.
    fn replace_with(&mut self, summary: Item, kept: usize, message_bytes: Option<usize>) {
        let latest = self.latest_message();
        let kept = self.items.split_off(self.items.len().saturating_sub(kept));
        for (place, mut item) in std::mem::take(&mut self.items).into_iter().enumerate() {
            let Item::User { text, .. } = &mut item else { continue };
            if Some(place) != latest {
                *text = boundary::shorten(text, message_bytes.unwrap_or(usize::MAX));
                leave_images_out(&mut item, "it came with an earlier message");
            }
            self.items.push(item);
        }
        self.items.push(summary);
        self.items.extend(kept);
        self.measured = None;
    }

    fn latest_message(&self) -> Option<usize> {
        self.items.iter().rposition(Item::is_message)
    }

    pub fn items(&self, with_images: bool) -> Cow<'_, [Item]> {
        let mut items = Cow::Borrowed(self.items.as_slice());
        if !with_images {
            items.to_mut().iter_mut().for_each(|item| leave_images_out(item, "this model takes no images"));
        }
        items
    }

    pub fn has_reasoning(&self) -> bool {
        self.items.iter().any(|item| matches!(item, Item::Assistant { parts, .. } if parts.iter().any(is_reasoning)))
    }

    /// The calls of the last reply that have no result yet. Results are stored in the order of their calls.
    pub fn unanswered(&self) -> Vec<Call> {
        let answered = self.items.iter().rev().take_while(|item| matches!(item, Item::Result { .. })).count();
        let Some(Item::Assistant { parts, .. }) = self.items.iter().rev().nth(answered) else { return Vec::new() };
        let calls = parts.iter().filter_map(|part| if let Part::Call(call) = part { Some(call.clone()) } else { None });
        calls.skip(answered).collect()
    }

    pub fn awaits_answer(&self) -> bool {
        self.items.last().is_some_and(|item| !matches!(item, Item::Assistant { .. }))
    }

    pub fn images(&self) -> usize {
        self.items.iter().map(|item| item.images().len()).sum()
    }

    pub fn measure(&mut self, usage: Option<Usage>) {
        self.measured =
            usage.filter(|usage| usage.input > 0).map(|usage| (usage.input + usage.output, self.items.len()));
    }

    /// `preamble` is the size of the instructions and tools.
    pub fn tokens(&self, preamble: u64) -> u64 {
        let (known, covered) = self.measured.unwrap_or((preamble, 0));
        known + estimate_items(&self.items[covered..])
    }
}

fn is_reasoning(part: &Part) -> bool {
    matches!(part, Part::Signed { .. } | Part::Reasoning { .. })
}

fn leave_images_out(item: &mut Item, reason: &str) {
    let (text, images) = match item {
        Item::User { text, images } => (text, images),
        Item::Result { result, .. } => (&mut result.text, &mut result.images),
        _ => return,
    };
    if !std::mem::take(images).is_empty() {
        text.push_str(&format!("\n[Image left out: {reason}.]"));
    }
}

pub(super) fn estimate_items(items: &[Item]) -> u64 {
    let part = |part: &Part| match part {
        Part::Text { text } | Part::Reasoning { text } | Part::Signed { opaque: text } => estimate(text),
        Part::Progress { .. } => 0,
        Part::Call(call) => estimate(&call.name) + estimate(&call.arguments),
    };
    let text = |item: &Item| match item {
        Item::User { text, .. } | Item::Summary { text, .. } | Item::Note { text } => estimate(text),
        Item::ReasoningRefused | Item::ImagesRefused => 0,
        Item::Assistant { parts, .. } => parts.iter().map(part).sum(),
        Item::Result { result, .. } => estimate(&result.text),
    };
    items.iter().map(|item| text(item) + item.images().len() as u64 * IMAGE_TOKENS).sum()
}

/// Page views run at about 2.5 characters a token, and Chinese, Japanese and Korean at 1.2.
pub(super) fn estimate(text: &str) -> u64 {
    text.chars().map(|c| if c >= '\u{2e80}' { 25 } else { 12 }).sum::<u64>().div_ceil(30)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cjk_text_counts_for_more_tokens() {
        assert_eq!((estimate(&"a".repeat(300)), estimate(&"字".repeat(300))), (120, 250));
    }
}
