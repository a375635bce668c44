//! A session's scope at work: it answers the browser's paused requests, and remembers what it turned away.

use std::collections::HashSet;

use parking_lot::Mutex;
use serde_json::{Value, json};
use tabhand_protocol::remedy::Remedy;
use tabhand_protocol::text::clip;
use tabhand_protocol::{Error, ErrorCode, Result};
use url::Url;

use super::survey::Findings;
use super::{NewSite, Reached, Refusal, Scope, Site, Zone, web_address};
use crate::TabId;
use crate::cdp::events::{RequestPaused, abort_request, continue_request};
use crate::relay::as_requested;
use crate::traffic::Rules;

/// A page full of adverts must not fill the reply.
const MOST_REPORTED: usize = 5;
const LOCAL_FILES: &str = "file:*";

#[derive(Default)]
pub struct Fence(Mutex<State>);

#[derive(Default)]
struct State {
    scope: Scope,
    findings: Findings,
    /// What no reply has told of yet.
    unreported: Vec<(Layer, String, Refusal)>,
    new_site: Option<NewSite>,
    /// Tabs whose own page was kept from loading.
    stopped: HashSet<TabId>,
    /// Tabs in which the user went to a site that the agent has yet to be allowed.
    driven: HashSet<TabId>,
    frames_refused: u64,
    /// The last frame that was left out of a view only because the user has not been asked.
    new_frame: Option<NewSite>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Layer {
    Page,
    Frame,
    /// A picture, a script or the like. Only local files are checked.
    Resource,
}

impl Fence {
    pub fn scope(&self) -> Scope {
        self.0.lock().scope.clone()
    }

    /// What the session has read stays read.
    pub(crate) fn set_scope(&self, scope: Scope) {
        let mut state = self.0.lock();
        let read = state.outermost_read();
        state.scope = scope;
        state.note_read(read);
    }

    pub(super) fn let_the_user_drive(&self) {
        self.0.lock().scope.consent.iter_mut().for_each(|consent| consent.user_is_driving = true);
    }

    pub fn outermost_read(&self) -> Zone {
        self.0.lock().outermost_read()
    }

    pub(crate) fn limits_sites(&self) -> bool {
        self.0.lock().scope.limits_sites()
    }

    pub(crate) fn limits_public_sites(&self) -> bool {
        self.0.lock().scope.limits_public_sites()
    }

    pub(crate) fn has_lists(&self) -> bool {
        self.0.lock().scope.has_lists()
    }

    pub(crate) fn limits_files(&self) -> bool {
        self.0.lock().scope.files.is_some()
    }

    /// Whether the page at `address` could have a frame that is out of scope. A web page can load no local file.
    pub(crate) fn limits_frames_of(&self, address: &str) -> bool {
        self.limits_sites() || (self.limits_files() && !address.starts_with("http"))
    }

    /// Only looks. Nothing is noted for the reply.
    pub fn check(&self, address: &str) -> Result<(), Refusal> {
        self.0.lock().check(Layer::Page, address)
    }

    /// For a page that a call is about to load or read.
    pub fn require(&self, address: &str) -> Result<()> {
        let mut state = self.0.lock();
        let Err(refusal) = state.enter(Layer::Page, address) else {
            // The user has only passed through that site, as on the way to signing in.
            if state.user_is_driving() {
                state.new_site = None;
            }
            return Ok(());
        };
        state.note_new_site(address, &refusal, Reached::Named);
        let error = Error::new(ErrorCode::SiteBlocked, describe(Layer::Page, address, &refusal));
        Err(if let Refusal::OutsideFolders(_) = refusal { error.with_remedy(Remedy::AllowFolder) } else { error })
    }

    /// For a frame that is loaded already. The rest of its page can still be used.
    pub(crate) fn require_frame(&self, address: &str) -> Result<()> {
        let mut state = self.0.lock();
        let Err(refusal) = state.enter(Layer::Frame, address) else { return Ok(()) };
        match refusal.question(address, Reached::Framed) {
            Some(new) => state.new_frame = Some(new),
            None => state.frames_refused += 1,
        }
        let error = Error::new(ErrorCode::SiteBlocked, describe(Layer::Frame, address, &refusal));
        state.note(Layer::Frame, address, refusal);
        Err(error)
    }

    /// For a popup that this tab is about to open.
    pub(crate) fn admits_popup(&self, tab: &TabId, address: &str) -> bool {
        self.0.lock().admits(tab, Layer::Page, address, Reached::Otherwise)
    }

    /// For the page that a popup shows.
    pub(crate) fn keeps_popup(&self, tab: &TabId, address: &str) -> bool {
        let mut state = self.0.lock();
        let is_the_users = state.driven.contains(tab) && state.check(Layer::Page, address).is_err_and(needs_a_yes);
        is_the_users || state.admits(tab, Layer::Page, address, Reached::Otherwise)
    }

    /// The command that answers a `Fetch.requestPaused` event, going by what has been found out so far.
    pub(crate) fn answer(&self, tab: &TabId, layer: Layer, paused: &RequestPaused) -> (&'static str, Value) {
        let id = &paused.request_id;
        if self.admits(tab, layer, paused) { continue_request(id) } else { abort_request(id) }
    }

    pub(super) fn admits(&self, tab: &TabId, layer: Layer, paused: &RequestPaused) -> bool {
        let RequestPaused { request, resource_type, .. } = paused;
        let address = [as_requested(&request.url), request.url_fragment.as_deref().unwrap_or_default()].concat();
        let layer = if resource_type == "Document" { layer } else { Layer::Resource };
        let reached = if request.method == "GET" { Reached::Loading(tab.clone()) } else { Reached::Otherwise };
        self.0.lock().admits(tab, layer, &address, reached)
    }

    /// A name that is refused anyway is never looked up, since a lookup would carry it off the machine.
    pub(crate) fn name_to_resolve(&self, layer: Layer, address: &str) -> Option<String> {
        let address = as_requested(address);
        let state = self.0.lock();
        state.scope.consent.as_ref()?;
        let site = Site::of(&web_address(address)?)?;
        (state.findings.zones(&site).is_none() && state.check(layer, address).is_ok()).then(|| site.host().to_string())
    }

    /// Whether its site would need a yes as a page. As a frame it needs one only if the user is signed in there.
    pub(super) fn is_new_site(&self, url: &Url) -> bool {
        matches!(self.check(url.as_str()), Err(Refusal::New(_)))
    }

    pub(super) fn findings<T>(&self, work: impl FnOnce(&mut Findings) -> T) -> T {
        work(&mut self.0.lock().findings)
    }

    pub(crate) fn take_new_frame(&self) -> Option<NewSite> {
        self.0.lock().new_frame.take()
    }

    /// Has the user asked about a frame that the call cannot do without.
    pub(crate) fn ask_about(&self, frame: NewSite) {
        self.0.lock().new_site = Some(frame);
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
    fn check(&self, layer: Layer, address: &str) -> Result<(), Refusal> {
        self.scope.check_knowing(&self.findings, layer, address)
    }

    /// A document that may load counts as read, since it can redirect or frame another before any call looks at it.
    fn enter(&mut self, layer: Layer, address: &str) -> Result<(), Refusal> {
        self.check(layer, address)?;
        let site = self.scope.consent.as_ref().and_then(|_| Site::of(&web_address(address)?));
        if let Some(zones) = site.and_then(|site| self.findings.zones(&site)) {
            self.note_read(zones.outermost);
        }
        Ok(())
    }

    fn admits(&mut self, tab: &TabId, layer: Layer, address: &str, reached: Reached) -> bool {
        let Err(refusal) = self.enter(layer, address) else { return true };
        if self.user_is_driving() && needs_a_yes(refusal.clone()) {
            self.driven.insert(tab.clone());
            return true;
        }
        if layer == Layer::Page {
            self.note_new_site(address, &refusal, reached);
            self.stopped.insert(tab.clone());
        }
        self.note(layer, address, refusal);
        false
    }

    fn user_is_driving(&self) -> bool {
        self.scope.consent.as_ref().is_some_and(|consent| consent.user_is_driving)
    }

    fn outermost_read(&self) -> Zone {
        self.scope.consent.as_ref().map(|consent| consent.outermost_read).unwrap_or_default()
    }

    fn note_read(&mut self, zone: Zone) {
        self.scope.consent.iter_mut().for_each(|consent| consent.outermost_read = consent.outermost_read.max(zone));
    }

    fn note(&mut self, layer: Layer, address: &str, refusal: Refusal) {
        let alike = || self.unreported.iter().filter(|(known, ..)| *known == layer);
        if alike().count() < MOST_REPORTED && alike().all(|(_, known, _)| known != address) {
            self.unreported.push((layer, address.to_owned(), refusal));
        }
    }

    fn note_new_site(&mut self, address: &str, refusal: &Refusal, reached: Reached) {
        self.new_site = refusal.question(address, reached).or(self.new_site.take());
    }
}

fn needs_a_yes(refusal: Refusal) -> bool {
    matches!(refusal, Refusal::New(_) | Refusal::Private(_))
}

fn describe(layer: Layer, address: &str, refusal: &Refusal) -> String {
    let address = clip(address, 300);
    match (layer, refusal) {
        (Layer::Page | Layer::Resource, _) => format!("blocked {address}: {refusal}"),
        (Layer::Frame, Refusal::New(_) | Refusal::Private(_)) => {
            format!("blocked a frame of {address}: {refusal} (if the task needs it, opening that site asks them)")
        }
        (Layer::Frame, _) => format!("blocked a frame of {address}: {refusal}"),
    }
}

/// The command that starts or ends the pausing of document requests, redirects included, and of local files.
pub(crate) fn interception(on: bool) -> (&'static str, Value) {
    if on {
        ("Fetch.enable", json!({"patterns": [{"resourceType": "Document"}, {"urlPattern": LOCAL_FILES}]}))
    } else {
        ("Fetch.disable", json!({}))
    }
}

/// The commands for a tab, or for one of its out-of-process frames.
pub(crate) fn interception_for(fence: &Fence, rules: &Rules) -> [(&'static str, Value); 2] {
    let pausing = if rules.needs_every_request() {
        (
            "Fetch.enable",
            json!({"patterns": [{"urlPattern": "*"}], "handleAuthRequests": !rules.credentials.is_empty()}),
        )
    } else if fence.limits_files() && !fence.limits_sites() {
        // This costs web pages nothing.
        ("Fetch.enable", json!({"patterns": [{"urlPattern": LOCAL_FILES}]}))
    } else {
        interception(fence.limits_sites())
    };
    // A site's service worker would answer or fetch its pages unseen. Some sites break without theirs, so that is
    // allowed where only private addresses are limited.
    let bypass = fence.limits_public_sites() || rules.needs_every_request();
    [pausing, ("Network.setBypassServiceWorker", json!({"bypass": bypass}))]
}
