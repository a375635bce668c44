//! How a session's recent documents were loaded. It outlasts a tab's attachment, which a dropped link ends.

mod writes;

use std::collections::{BTreeSet, VecDeque};

use parking_lot::Mutex;

use self::writes::Writes;
use crate::cdp::answers::HistoryEntry;
use crate::cdp::events::Event;

pub(crate) const PDF: &str = "application/pdf";
/// Frames count too, and a page may have dozens.
const MOST_REMEMBERED: usize = 500;

#[derive(Default)]
pub(crate) struct Loads {
    /// Each loader's id, and whether its last request was a POST. The newest is first.
    posted: Mutex<VecDeque<(String, bool)>>,
    pub writes: Writes,
    /// Those whose local storage is part of a saved login.
    origins: Mutex<BTreeSet<String>>,
}

impl Loads {
    pub fn apply(&self, event: &Event) {
        if let Event::RequestWillBeSent(sent) = event
            && sent.is_document()
        {
            let mut posted = self.posted.lock();
            posted.push_front((sent.loader_id.clone(), sent.request.method == "POST"));
            posted.truncate(MOST_REMEMBERED);
        }
        if let Event::FrameNavigated(navigated) = event {
            self.note_origin(&navigated.frame.url);
        }
    }

    pub fn note_origin(&self, address: &str) {
        let mut origins = self.origins.lock();
        if address.starts_with("http") && origins.len() < MOST_REMEMBERED {
            origins.extend(url::Url::parse(address).map(|url| url.origin().ascii_serialization()));
        }
    }

    pub fn origins(&self) -> BTreeSet<String> {
        self.origins.lock().clone()
    }

    /// `None` if the request went unseen.
    pub fn was_posted(&self, loader: &str) -> Option<bool> {
        self.posted.lock().iter().find(|(known, _)| known == loader).map(|(_, posted)| *posted)
    }
}

/// The history does not tell a search from a payment, and a reload hides how an entry came. A `#fragment` keeps the POST.
pub(super) fn may_be_posted(history: &[HistoryEntry]) -> bool {
    let document = |entry: &HistoryEntry| entry.url.split('#').next().map(str::to_owned);
    let current = history.last().and_then(document);
    let mut entries = history.iter().rev().take_while(|entry| document(entry) == current);
    entries.any(|entry| matches!(entry.transition_type.as_str(), "form_submit" | "reload"))
}
