//! Puts the reports of all tabs and frames into one list of steps.

use tabhand_protocol::inpage::UserAction;
use tabhand_protocol::replay::{Located, MAX_TRACE_STEPS, TraceStep};

use crate::TabId;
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
}

#[derive(Debug, Clone, serde::Serialize, serde::Deserialize)]
pub struct RecordedStep {
    pub step: TraceStep,
    /// Its first target.
    pub located: Option<Located>,
    /// It entered a secret on this site, and its text is blank.
    pub secret_on: Option<String>,
}

impl From<TraceStep> for RecordedStep {
    fn from(step: TraceStep) -> Self {
        Self { step, located: None, secret_on: None }
    }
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
    /// The page that the tab showed, unless a step opened that tab.
    opens: Option<String>,
}

#[derive(Default)]
pub(crate) struct Tape {
    entries: Vec<Entry>,
    pub first_text: String,
    full: bool,
    ending: Option<(TabId, String, String)>,
}

impl Tape {
    pub fn begin(&mut self, tab: &TabId, url: &str) {
        self.browser_step(Place { tab, is_popup: false, url }, TraceStep::Open { url: url.to_owned() });
    }

    pub fn end(&mut self, tab: &TabId, url: String, shown: String) {
        self.ending = Some((tab.clone(), url, shown));
    }

    pub fn browser_step(&mut self, place: Place, step: TraceStep) {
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
        let (gesture, located, sensitive, site) = Default::default();
        self.report(place, UserAction { gesture, step: Some(step), located, sensitive, site });
    }

    pub fn report(&mut self, Place { tab, is_popup, url }: Place, action: UserAction) {
        // A field's gesture goes on only while nothing else has happened. Any gesture can be taken back.
        let reach = if action.step.is_some() { 1 } else { self.entries.len() };
        let from = self.entries.len().saturating_sub(reach);
        let same = |entry: &Entry| !action.gesture.is_empty() && entry.action.gesture == action.gesture;
        if let Some(at) = self.entries[from..].iter().rposition(same).filter(|_| !self.full) {
            self.entries.remove(from + at);
        }
        self.full |= self.entries.len() >= MOST_STEPS;
        if action.step.is_some() && !self.full {
            self.entries.push(Entry { tab: tab.clone(), action, opens: (!is_popup).then(|| url.to_owned()) });
        }
    }

    pub fn tabs_by_last_use(&self) -> Vec<TabId> {
        self.entries.iter().rev().map(|entry| entry.tab.clone()).collect()
    }

    /// No secret that was typed is left in it, wherever a page or an address repeated one.
    pub fn recorded(&self, masked: &dyn Fn(String) -> String) -> Recorded {
        let mut secrets = Secrets::default();
        let mut actions: Vec<_> = self.entries.iter().map(|entry| entry.action.clone()).collect();
        for action in actions.iter_mut().filter(|action| action.sensitive) {
            action.step.iter_mut().flat_map(TraceStep::values_mut).for_each(|value| secrets.learn_typed(value));
        }
        let hide = |text: &mut String| {
            secrets.scrub(text);
            *text = masked(std::mem::take(text));
        };

        let (mut route, mut steps) = (Route::default(), Vec::new());
        for (entry, UserAction { step, mut located, mut sensitive, site, .. }) in self.entries.iter().zip(actions) {
            let Some(mut step) = step else { continue };
            let is_address = matches!(step, TraceStep::Open { .. });
            let opens = if let TraceStep::Open { url } = &step { Some(url.clone()) } else { entry.opens.clone() };
            let way = route.to(&entry.tab, opens);
            let is_there = is_address && matches!(way, Some(TraceStep::Open { .. } | TraceStep::NewTab { .. }));
            steps.extend(way.map(RecordedStep::from));
            for value in step.values_mut() {
                let typed = value.clone();
                hide(value);
                // A card number is a secret in whatever field it is typed.
                sensitive |= *value != typed && !typed.contains('\n') && !value.contains(char::is_alphabetic);
                if sensitive {
                    value.clear();
                }
            }
            located.iter_mut().flat_map(Located::texts_mut).for_each(&hide);
            steps.extend((!is_there).then(|| RecordedStep { step, located, secret_on: sensitive.then_some(site) }));
        }
        let last_page = self.ending.clone().map(|(tab, mut url, mut shown)| {
            steps.extend(route.to(&tab, None).map(RecordedStep::from));
            [&mut url, &mut shown].into_iter().for_each(&hide);
            (url, shown)
        });
        for RecordedStep { step, .. } in &mut steps {
            step.targets_mut().into_iter().flat_map(|target| target.texts_mut()).for_each(&hide);
            if let TraceStep::Open { url } | TraceStep::NewTab { url } = step {
                hide(url);
            }
        }
        Recorded { steps, full: self.full, first_text: self.first_text.clone(), last_page }
    }
}

/// Numbers tabs in the order of their first use.
#[derive(Default)]
pub struct Route {
    used: Vec<TabId>,
    current: Option<TabId>,
}

impl Route {
    /// The step that leads to `tab`, if one is needed. `opens` is the address of a tab that no step has opened.
    pub fn to(&mut self, tab: &TabId, opens: Option<String>) -> Option<TraceStep> {
        if self.current.replace(tab.clone()).as_ref() == Some(tab) {
            return None;
        }
        let known = self.used.iter().position(|used| used == tab);
        self.used.extend(known.is_none().then(|| tab.clone()));
        Some(match (known, opens) {
            (None, Some(url)) if self.used.len() == 1 => TraceStep::Open { url },
            (None, Some(url)) => TraceStep::NewTab { url },
            _ => TraceStep::SwitchTab { tab: known.map_or(self.used.len(), |index| index + 1) as u32 },
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_tape_keeps_its_start_and_says_so() {
        let (mut tape, tab) = (Tape::default(), TabId("1".to_owned()));
        tape.begin(&tab, "https://shop.test/");
        let mut press = |times| {
            let place = Place { tab: &tab, is_popup: false, url: "" };
            (0..times).for_each(|_| tape.browser_step(place, TraceStep::Press { key: "j".to_owned() }));
            let Recorded { steps, full, .. } = tape.recorded(&|text| text);
            (steps.len(), full)
        };
        assert_eq!(press(MOST_STEPS - 1), (MOST_STEPS, false));
        assert_eq!(press(1), (MOST_STEPS, true));
    }
}
