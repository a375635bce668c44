//! A step as it was taken, by a person or an agent, and the way from one of its tabs to the next.

use serde::{Deserialize, Serialize};
use tabhand_protocol::replay::{Located, TraceStep};

use crate::TabId;
use crate::secrets::MASK;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct RecordedStep {
    pub step: TraceStep,
    /// Its first target.
    pub located: Option<Located>,
    /// It entered a secret on this site, and its text is blank.
    pub secret_on: Option<String>,
    /// Steps that entered the same secret have the same number. Absent where that is not known.
    pub secret_number: Option<usize>,
}

impl From<TraceStep> for RecordedStep {
    fn from(step: TraceStep) -> Self {
        Self { step, located: None, secret_on: None, secret_number: None }
    }
}

impl RecordedStep {
    /// Passes its texts through `hide`. What it typed on `site` is a secret if its field is `sensitive`, or if `hide`
    /// leaves no word of it, as of a card number. A secret that no replay could fill in leaves a mask.
    pub fn conceal(&mut self, site: &str, mut sensitive: bool, hide: &dyn Fn(&mut String)) {
        let step = &mut self.step;
        let is_typing = step.is_typing();
        let fills_a_field =
            matches!(step, TraceStep::Fill { replace: None, .. } | TraceStep::Type { .. } | TraceStep::Set { .. });
        for value in step.values_mut() {
            let is_line = !value.contains('\n');
            hide(value);
            sensitive |= is_typing && is_line && value.contains(MASK) && !value.contains(char::is_alphabetic);
            if sensitive {
                *value = if fills_a_field { String::new() } else { MASK.to_owned() };
            }
        }
        self.secret_on = (sensitive && fills_a_field).then(|| site.to_owned());
        self.located.iter_mut().flat_map(Located::texts_mut).for_each(hide);
        step.targets_mut().into_iter().flat_map(|target| target.texts_mut()).for_each(hide);
        step.address_mut().into_iter().for_each(hide);
    }
}

/// How a replay comes by a tab that it has not used yet.
pub enum FirstUse {
    /// No step opened it, so the replay does, at this address.
    Open(String),
    /// A page opened it, and none since.
    Newest,
    /// A page opened it at this address, and there may be newer ones.
    At(String),
}

/// Numbers tabs in the order of their first use.
#[derive(Default)]
pub struct Route {
    used: Vec<TabId>,
    current: Option<TabId>,
}

impl Route {
    pub fn has_used(&self, tab: &TabId) -> bool {
        self.used.contains(tab)
    }

    /// The step that leads to `tab`, if one is needed.
    pub fn to(&mut self, tab: &TabId, first_use: FirstUse) -> Option<TraceStep> {
        if self.current.replace(tab.clone()).as_ref() == Some(tab) {
            return None;
        }
        if let Some(index) = self.used.iter().position(|used| used == tab) {
            return Some(TraceStep::SwitchTab { tab: index as u32 + 1, url: None });
        }
        self.used.push(tab.clone());
        let tab = self.used.len() as u32;
        Some(match first_use {
            FirstUse::Open(url) if tab == 1 => TraceStep::Open { url },
            FirstUse::Open(url) => TraceStep::NewTab { url },
            FirstUse::Newest => TraceStep::SwitchTab { tab, url: None },
            FirstUse::At(url) => TraceStep::SwitchTab { tab, url: Some(url) },
        })
    }
}
