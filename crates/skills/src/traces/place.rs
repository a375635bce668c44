//! Whether a target in a list is kept by its row's place or by what the row says, and what follows from that.

use std::sync::LazyLock;

use regex::Regex;
use tabhand_protocol::replay::{ByPlace, Condition, Located, ReviewNote, Shape, TraceStep};

use super::recurrence::holds;

/// How a request says that it means a row by its place.
static PLACE_WORDS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)(?-u:\b)(newest|latest|most recent|oldest|earliest|first|last|top|topmost|bottom)(?-u:\b)|最新|最近|最早|最后|第一")
        .expect("the pattern is constant, and tested")
});

/// An agent that was asked for "the newest" clicks a ref, which does not say why. The user's words do.
pub fn is_asked_for_by_place(message: &str, by_place: &ByPlace) -> bool {
    let is_at_an_end = by_place.locator.place.as_ref().is_some_and(|place| place.nth.abs() == 1);
    let names_the_row = own_texts(by_place).take(2).any(|text| holds(&message.to_lowercase(), &text.to_lowercase()));
    is_at_an_end && PLACE_WORDS.is_match(message) && !names_the_row
}

fn own_texts(by_place: &ByPlace) -> impl Iterator<Item = &String> {
    by_place.texts.iter().filter(|text| text.chars().count() > 2 && **text != by_place.locator.name)
}

#[derive(Default)]
pub(super) struct Places {
    /// What the rows said that are now taken by their place.
    texts: Vec<String>,
    /// The steps that can be kept either way.
    pub offered: Vec<u32>,
}

impl Places {
    /// Gives the step the target that is meant, and says which that is.
    pub fn choose(
        &mut self,
        step: &mut TraceStep,
        located: Option<&Located>,
        number: u32,
        shape: &Shape,
    ) -> Option<ReviewNote> {
        if step.is_check() {
            return None;
        }
        let by_place = located?.by_place.as_deref()?;
        let target = step.targets_mut().into_iter().next()?;
        self.offered.push(number);
        let row = target.row.clone().or_else(|| target.with.first().cloned());
        // A row that is named by what was just typed is meant by that, wherever the page has put it.
        let is_typed_value = row.as_ref().is_some_and(|row| row.starts_with("{{") && row.ends_with("}}"));
        if !shape.by_place.contains(&number)
            && (!by_place.is_meant || is_typed_value || shape.by_text.contains(&number))
        {
            return row.filter(|row| !row.contains("{{")).map(|row| ReviewNote::ByText { step: number, row });
        }
        target.clone_from(&by_place.locator);
        self.texts.extend(own_texts(by_place).cloned());
        if let TraceStep::Download { path, .. } = step
            && self.is_in(path)
        {
            // The next file gets its own name, and not that of the recorded one.
            *path = format!("{}/", path.rsplit_once(['/', '\\']).map_or(".", |(folder, _)| folder));
        }
        Some(ReviewNote::ByPlace { step: number, nth: by_place.locator.place.as_ref()?.nth })
    }

    /// Takes what only the recorded row would show out of a check. False if nothing is left of it.
    pub fn keeps(&self, step: &mut TraceStep) -> bool {
        let (TraceStep::Expect(condition) | TraceStep::Wait(condition)) = step else { return true };
        if self.texts.is_empty() {
            return true;
        }
        if let Some(name) = condition.download.as_mut().filter(|name| self.is_in(name)) {
            *name = name.rsplit('.').next().unwrap_or_default().to_owned();
        }
        for part in [&mut condition.text, &mut condition.url, &mut condition.selector] {
            part.take_if(|text| self.is_in(text));
        }
        condition.target.take_if(|target| target.texts_mut().any(|text| self.is_in(text)));
        let lacks_its_element = condition.target.is_none()
            && condition.selector.is_none()
            && (condition.count.is_some() || condition.value.is_some());
        condition.gone &= condition.download.is_none() || condition.text.is_some();
        !lacks_its_element && *condition != Condition { gone: condition.gone, ..Condition::default() }
    }

    /// Only a text with a digit, or the row's first, tells one row from the next. "Paid" does not.
    fn is_in(&self, text: &str) -> bool {
        let mut telling =
            self.texts.iter().enumerate().filter(|(at, it)| *at == 0 || it.contains(|c: char| c.is_ascii_digit()));
        telling.any(|(_, said)| text.to_lowercase().contains(&said.to_lowercase()))
    }
}

#[cfg(test)]
mod tests {
    use tabhand_protocol::replay::{ListPlace, Locator};

    use super::*;

    #[test]
    fn only_a_row_at_an_end_that_the_user_did_not_name_is_meant_by_its_place() {
        let asked = |message: &str, nth: i32| {
            let locator = Locator {
                name: "PDF".into(),
                place: Some(ListPlace { nth, among: String::new() }),
                ..Locator::default()
            };
            let texts = vec!["INV-1120".into(), "2025-12-28".into(), "PDF".into()];
            is_asked_for_by_place(message, &ByPlace { locator, texts, is_meant: false })
        };
        assert!(asked("Download the newest invoice as PDF", 1) && asked("下载最早的发票", -1));
        assert!(!asked("Download the newest open invoice", 3));
        assert!(!asked("Download the newest invoice, inv-1120", 1));
        assert!(!asked("Download the invoice for the blast furnace", 1));
    }
}
