//! A session's scope at work: it answers the browser's paused requests, and remembers what it turned away.

use std::collections::HashSet;

use parking_lot::Mutex;
use serde_json::{Value, json};
use tabhand_protocol::text::clip;
use tabhand_protocol::{Error, ErrorCode, Result};

use super::{Refusal, Scope, Site};
use crate::relay::as_requested;
use crate::tab::text;
use crate::{Cdp, TabId};

/// A page full of adverts must not fill the reply.
const MOST_REPORTED: usize = 5;

#[derive(Default)]
pub struct Fence(Mutex<State>);

#[derive(Default)]
struct State {
    scope: Scope,
    /// What no reply has told of yet.
    unreported: Vec<(Layer, String, Refusal)>,
    new_site: Option<NewSite>,
    /// Tabs whose own page was kept from loading.
    stopped: HashSet<TabId>,
    frames_refused: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Layer {
    Page,
    Frame,
}

/// A page that was refused only because the user has not been asked about its site.
#[derive(Debug, Clone)]
pub struct NewSite {
    pub site: Site,
    pub url: String,
}

impl Fence {
    pub fn scope(&self) -> Scope {
        self.0.lock().scope.clone()
    }

    pub(crate) fn set_scope(&self, scope: Scope) {
        self.0.lock().scope = scope;
    }

    pub(crate) fn limits_sites(&self) -> bool {
        self.0.lock().scope.limits_sites()
    }

    /// Only looks. Nothing is noted for the reply.
    pub fn check(&self, address: &str) -> Result<(), Refusal> {
        self.0.lock().scope.check(address)
    }

    /// For a page that a call is about to load or read.
    pub fn require(&self, address: &str) -> Result<()> {
        let mut state = self.0.lock();
        let Err(refusal) = state.scope.check(address) else { return Ok(()) };
        state.note_new_site(address, &refusal);
        Err(Error::new(ErrorCode::SiteBlocked, describe(Layer::Page, address, &refusal)))
    }

    /// For a frame that is loaded already. The rest of its page can still be used.
    pub(crate) fn require_frame(&self, address: &str) -> Result<()> {
        let mut state = self.0.lock();
        let Err(refusal) = state.scope.check(address) else { return Ok(()) };
        state.frames_refused += 1;
        let error = Error::new(ErrorCode::SiteBlocked, describe(Layer::Frame, address, &refusal));
        state.note(Layer::Frame, address, refusal);
        Err(error)
    }

    /// For a document that the browser is about to request, or that a popup shows.
    pub(crate) fn admits(&self, tab: &TabId, layer: Layer, address: &str) -> bool {
        let mut state = self.0.lock();
        let Err(refusal) = state.scope.check(address) else { return true };
        if layer == Layer::Page {
            state.note_new_site(address, &refusal);
            state.stopped.insert(tab.clone());
        }
        state.note(layer, address, refusal);
        false
    }

    /// The command that answers a `Fetch.requestPaused` event.
    pub(crate) fn answer(&self, tab: &TabId, layer: Layer, paused: &Value) -> (&'static str, Value) {
        let id = &paused["requestId"];
        if self.admits(tab, layer, as_requested(text(&paused["request"]["url"]))) {
            return ("Fetch.continueRequest", json!({"requestId": id}));
        }
        // Any other reason would replace the page with an error page.
        ("Fetch.failRequest", json!({"requestId": id, "errorReason": "Aborted"}))
    }

    pub(crate) fn has_stopped(&self, tab: &TabId) -> bool {
        self.0.lock().stopped.contains(tab)
    }

    pub(crate) fn frames_refused(&self) -> u64 {
        self.0.lock().frames_refused
    }

    pub(crate) fn has_unreported_page(&self) -> bool {
        self.0.lock().unreported.iter().any(|(layer, ..)| *layer == Layer::Page)
    }

    pub(crate) fn take_reports(&self) -> Vec<String> {
        let unreported = std::mem::take(&mut self.0.lock().unreported);
        unreported.iter().map(|(layer, address, refusal)| describe(*layer, address, refusal)).collect()
    }

    pub fn take_new_site(&self) -> Option<NewSite> {
        self.0.lock().new_site.take()
    }
}

impl State {
    fn note(&mut self, layer: Layer, address: &str, refusal: Refusal) {
        let alike = || self.unreported.iter().filter(|(known, ..)| *known == layer);
        if alike().count() < MOST_REPORTED && alike().all(|(_, known, _)| known != address) {
            self.unreported.push((layer, address.to_owned(), refusal));
        }
    }

    fn note_new_site(&mut self, address: &str, refusal: &Refusal) {
        if let Refusal::New(site) = refusal {
            self.new_site = Some(NewSite { site: site.clone(), url: address.to_owned() });
        }
    }
}

fn describe(layer: Layer, address: &str, refusal: &Refusal) -> String {
    format!("blocked {}{}: {refusal}", if layer == Layer::Frame { "a frame of " } else { "" }, clip(address, 300))
}

/// The command that starts or ends the pausing of document requests, redirects included.
pub(crate) fn interception(on: bool) -> (&'static str, Value) {
    if on {
        ("Fetch.enable", json!({"patterns": [{"resourceType": "Document"}]}))
    } else {
        ("Fetch.disable", json!({}))
    }
}

/// For a tab, or one of its out-of-process frames.
pub(crate) fn intercept(cdp: &dyn Cdp, child: Option<&str>, on: bool) {
    let (method, params) = interception(on);
    drop(cdp.send(child, method, params));
    // A site's service worker would answer or fetch its pages unseen.
    drop(cdp.send(child, "Network.setBypassServiceWorker", json!({"bypass": on})));
}
