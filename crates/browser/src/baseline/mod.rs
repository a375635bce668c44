//! What pages showed before a request acted in them. A check that held then too is no proof of the actions.

mod judge;

use std::collections::VecDeque;
use std::sync::Arc;

use parking_lot::Mutex;
use tabhand_protocol::chat::Impact;

/// The oldest pages are forgotten past this.
const MOST_BYTES: usize = 32 << 20;
/// The first, and the latest.
const MOST_LOOKS_AT_A_PAGE: usize = 4;
/// A request that only reads must not pay for a second look at each of a thousand pages.
const MOST_PAGES_BEFORE_ACTING: usize = 20;

/// One request's looks at its pages.
#[derive(Default)]
pub struct Baselines(Mutex<State>);

#[derive(Default)]
struct State {
    acted: bool,
    pages: VecDeque<Page>,
}

struct Page {
    url: String,
    looks: Vec<Arc<Look>>,
    /// The next action here starts something new, such as undoing what a check has just shown.
    needs_another: bool,
}

pub(crate) struct Look {
    url: String,
    /// As a check of the page's text reads it.
    text: String,
    is_whole: bool,
    /// The elements of each frame, by its document. `None` if one was too large.
    records: Option<Vec<(u64, String)>>,
}

impl Look {
    fn bytes(&self) -> usize {
        self.text.len() + self.records.iter().flatten().map(|(_, record)| record.len()).sum::<usize>()
    }
}

impl Baselines {
    /// Whether to look at the page at `url` before a call that may change it, or that `leaves` it.
    pub(crate) fn wants_look(&self, url: &str, leaves: bool) -> bool {
        let mut state = self.0.lock();
        if leaves {
            return !state.acted && state.pages.len() < MOST_PAGES_BEFORE_ACTING && state.page(url).is_none();
        }
        state.page(url).is_none_or(|page| page.needs_another)
    }

    /// Takes note of a call that began at `from` and ended at `to`.
    pub(crate) fn note(&self, look: Option<Look>, impact: Option<Impact>, from: &str, to: &str) {
        let mut state = self.0.lock();
        let is_action = impact.is_some_and(Impact::is_an_action);
        // A page that is merely passed after an action may already show what that did.
        if let Some(look) = look
            && (is_action || !state.acted)
        {
            state.keep(look, !is_action);
        }
        state.acted |= is_action;
        // Had the action done nothing, a check would have met the page that it began on.
        if is_action && state.page(to).is_none() {
            let looks = state.page(from).map(|page| page.looks.clone()).unwrap_or_default();
            state.pages.push_back(Page { url: to.to_owned(), looks, needs_another: true });
        }
        while state.pages.iter().flat_map(|page| &page.looks).map(|look| look.bytes()).sum::<usize>() > MOST_BYTES {
            state.pages.pop_front();
        }
    }

    /// The looks that a check of the page at `url` is compared with. There are none until the request has acted.
    /// A script's checks ask for no further look, or each turn of its loop would take one.
    fn for_check_at(&self, url: &str, in_script: bool) -> Vec<Arc<Look>> {
        let mut state = self.0.lock();
        let acted = state.acted;
        let Some(page) = state.page(url) else { return Vec::new() };
        page.needs_another |= !in_script;
        if acted { page.looks.clone() } else { Vec::new() }
    }
}

impl State {
    fn page(&mut self, url: &str) -> Option<&mut Page> {
        self.pages.iter_mut().find(|page| page.url == url)
    }

    fn keep(&mut self, look: Look, needs_another: bool) {
        let url = look.url.clone();
        let Some(page) = self.page(&url) else {
            return self.pages.push_back(Page { url, looks: vec![Arc::new(look)], needs_another });
        };
        if page.looks.len() == MOST_LOOKS_AT_A_PAGE {
            page.looks.remove(1);
        }
        page.looks.push(Arc::new(look));
        page.needs_another = needs_another;
    }
}
