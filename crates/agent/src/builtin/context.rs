//! The part of the history that the model is sent, and how large it is.

use std::borrow::Cow;

use crate::{Call, Image, Item, Part, Usage};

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
        let Item::Summary { kept, .. } = item else { return self.items.push(item) };
        let kept = self.items.split_off(self.items.len().saturating_sub(kept));
        // The summary is untrusted, so the request being worked on stays in the user's own words.
        let is_user = |item: &Item| matches!(item, Item::User { .. });
        let request = self.items.drain(..).rfind(is_user).filter(|_| !kept.iter().any(is_user));
        self.items.extend(request.into_iter().chain([item]).chain(kept));
        self.measured = None;
    }

    pub fn items(&self, with_images: bool) -> Cow<'_, [Item]> {
        let mut items = Cow::Borrowed(self.items.as_slice());
        if !with_images {
            for item in items.to_mut() {
                let (text, images) = match item {
                    Item::User { text, images } => (text, images),
                    Item::Result { result, .. } => (&mut result.text, &mut result.images),
                    _ => continue,
                };
                if !std::mem::take(images).is_empty() {
                    text.push_str("\n[Image left out: this model takes no images.]");
                }
            }
        }
        items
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
        self.items.iter().map(|item| images_of(item).len()).sum()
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

fn images_of(item: &Item) -> &[Image] {
    match item {
        Item::User { images, .. } => images,
        Item::Result { result, .. } => &result.images,
        _ => &[],
    }
}

pub(super) fn estimate_items(items: &[Item]) -> u64 {
    let part = |part: &Part| match part {
        Part::Text { text } | Part::Reasoning { text } | Part::Signed { opaque: text } => estimate(text),
        Part::Call(call) => estimate(&call.name) + estimate(&call.arguments),
    };
    let text = |item: &Item| match item {
        Item::User { text, .. } | Item::Summary { text, .. } => estimate(text),
        Item::Assistant { parts, .. } => parts.iter().map(part).sum(),
        Item::Result { result, .. } => estimate(&result.text),
    };
    items.iter().map(|item| text(item) + images_of(item).len() as u64 * IMAGE_TOKENS).sum()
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
