//! Puts the reports of all tabs and frames into one list of steps.

use std::collections::BTreeSet;

use tabhand_protocol::inpage::UserAction;
use tabhand_protocol::replay::{MAX_TRACE_STEPS, TraceStep};

use super::step::{FirstUse, RecordedStep, Route};
use crate::TabId;
use crate::scope::Site;
use crate::secrets::Secrets;

/// Leaves room for the checks that end a recording.
const MOST_STEPS: usize = MAX_TRACE_STEPS - 20;

#[derive(Debug, Clone, Default)]
pub struct Recorded {
    pub steps: Vec<RecordedStep>,
    /// Later steps did not fit.
    pub full: bool,
    /// What the page showed when it began.
    pub first_text: String,
    /// The address and the text of the page that it ended on.
    pub last_page: Option<(String, String)>,
    /// Of the pages that it was on.
    pub sites: BTreeSet<String>,
}

#[derive(Clone, Copy)]
pub(crate) struct Place<'a> {
    pub tab: &'a TabId,
    pub is_popup: bool,
    pub url: &'a str,
}

struct Entry {
    tab: TabId,
    action: UserAction,
    is_popup: bool,
    /// The page that the tab showed.
    url: String,
    /// How many tabs had joined by then.
    joined: usize,
}

#[derive(Default)]
pub(crate) struct ActionLog {
    entries: Vec<Entry>,
    /// Oldest first.
    joined: Vec<TabId>,
    pub first_text: String,
    full: bool,
    ending: Option<(TabId, String, String)>,
}

impl ActionLog {
    pub fn begin(&mut self, tab: &TabId, url: &str) {
        self.browser_step(Place { tab, is_popup: false, url }, TraceStep::Open { url: url.to_owned() }, false);
    }

    pub fn join(&mut self, tab: &TabId) {
        if !self.joined.contains(tab) {
            self.joined.push(tab.clone());
        }
    }

    pub fn end(&mut self, tab: &TabId, url: String, shown: String) {
        self.ending = Some((tab.clone(), url, shown));
    }

    pub fn browser_step(&mut self, place: Place, step: TraceStep, sensitive: bool) {
        let last = self.entries.last().filter(|last| last.tab == *place.tab).and_then(|last| last.action.step.as_ref());
        match (&step, last) {
            (TraceStep::Open { url }, _) if !url.starts_with("http") && !url.starts_with("file:") => return,
            // A popup's first page follows from the step that opened it.
            (TraceStep::Open { .. }, _) if place.is_popup && self.entries.iter().all(|it| it.tab != *place.tab) => {
                return;
            }
            (TraceStep::Reload {}, Some(TraceStep::Open { .. } | TraceStep::Reload {})) => return,
            _ => {}
        }
        let (gesture, located, site) = Default::default();
        self.report(place, UserAction { gesture, step: Some(step), located, sensitive, site });
    }

    pub fn report(&mut self, Place { tab, is_popup, url }: Place, action: UserAction) {
        // A field's gesture goes on only while nothing else has happened. Any gesture can be taken back.
        let reach = if action.step.is_some() { 1 } else { self.entries.len() };
        let from = self.entries.len().saturating_sub(reach);
        let same = |entry: &Entry| !action.gesture.is_empty() && entry.action.gesture == action.gesture;
        if !self.full
            && let Some(at) = self.entries[from..].iter().rposition(same)
        {
            self.entries.remove(from + at);
        }
        self.full |= self.entries.len() >= MOST_STEPS;
        if action.step.is_some() && !self.full {
            self.entries.push(Entry {
                tab: tab.clone(),
                action,
                is_popup,
                url: url.to_owned(),
                joined: self.joined.len(),
            });
        }
    }

    pub fn tabs_by_last_use(&self) -> Vec<TabId> {
        self.entries.iter().rev().map(|entry| entry.tab.clone()).collect()
    }

    /// No secret that was typed is left in it, wherever a page or an address repeated one.
    pub fn recorded(&self, also_hide: &dyn Fn(&mut String)) -> Recorded {
        let mut secrets = Secrets::default();
        let mut actions: Vec<_> = self.entries.iter().map(|entry| entry.action.clone()).collect();
        for action in actions.iter_mut().filter(|action| action.sensitive) {
            action.step.iter_mut().flat_map(TraceStep::values_mut).for_each(|value| secrets.learn_typed(value));
        }
        let hide = |text: &mut String| {
            secrets.scrub(text);
            also_hide(text);
        };

        let mut route = Route::default();
        let mut steps = Vec::new();
        let mut entered = Vec::new();
        for (entry, UserAction { step, located, sensitive, site, .. }) in self.entries.iter().zip(actions) {
            let Some(mut step) = step else { continue };
            let way = route.to(&entry.tab, self.first_use(entry, &route));
            let is_there = matches!(step, TraceStep::Open { .. })
                && matches!(way, Some(TraceStep::Open { .. } | TraceStep::NewTab { .. }));
            if let Some(mut way) = way.map(RecordedStep::from) {
                way.conceal(&site, false, &hide);
                steps.push(way);
            }
            let typed = step.values_mut().pop().cloned();
            let mut recorded = RecordedStep { located, ..step.into() };
            recorded.conceal(&site, sensitive, &hide);
            if recorded.secret_on.is_some()
                && let Some(secret) = typed
            {
                entered.push(secret);
                recorded.secret_number = entered.iter().position(|earlier| Some(earlier) == entered.last());
            }
            if !is_there {
                steps.push(recorded);
            }
        }
        let last_page = self.ending.clone().map(|(tab, mut url, mut shown)| {
            steps.extend(route.to(&tab, FirstUse::Newest).map(RecordedStep::from));
            [&mut url, &mut shown].into_iter().for_each(&hide);
            (url, shown)
        });
        let pages = self.entries.iter().map(|entry| &entry.url).chain(self.ending.iter().map(|(_, url, _)| url));
        let sites = pages.filter_map(|page| Site::of_page(page)).map(|site| site.to_string()).collect();
        Recorded { steps, full: self.full, first_text: self.first_text.clone(), last_page, sites }
    }

    fn first_use(&self, entry: &Entry, route: &Route) -> FirstUse {
        let mut newer = self.joined[..entry.joined].iter().skip_while(|tab| **tab != entry.tab).skip(1);
        match &entry.action.step {
            Some(TraceStep::Open { url }) => FirstUse::Open(url.clone()),
            _ if !entry.is_popup => FirstUse::Open(entry.url.clone()),
            _ if newer.any(|tab| !route.has_used(tab)) => FirstUse::At(entry.url.clone()),
            _ => FirstUse::Newest,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_tape_keeps_its_start_and_says_so() {
        let mut action_log = ActionLog::default();
        let tab = TabId("1".to_owned());
        action_log.begin(&tab, "https://shop.test/");
        let mut press = |times| {
            let place = Place { tab: &tab, is_popup: false, url: "" };
            (0..times).for_each(|_| action_log.browser_step(place, TraceStep::Press { key: "j".to_owned() }, false));
            let Recorded { steps, full, .. } = action_log.recorded(&|_| ());
            (steps.len(), full)
        };
        assert_eq!(press(MOST_STEPS - 1), (MOST_STEPS, false));
        assert_eq!(press(1), (MOST_STEPS, true));
    }
}
