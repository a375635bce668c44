//! The requests of an action that may change something on a server, followed until they are answered.
//!
//! If the connection is lost after one left, the server may have acted on it, and nobody can tell.

use std::collections::{HashMap, HashSet};

use parking_lot::Mutex;
use tabhand_protocol::text::clip;

use crate::cdp::events::{Event, LoadingFailed, Request};

const SAFE_METHODS: [&str; 3] = ["GET", "HEAD", "OPTIONS"];
const MOST_TRACKED: usize = 2000;

#[derive(Default)]
pub(crate) struct Writes(Mutex<State>);

#[derive(Default)]
struct State {
    /// How many calls that may change something are running. A dialog's answer runs beside another call.
    acting: usize,
    requests: HashMap<String, Write>,
    /// How many there have ever been.
    count: u64,
    /// The requests that were put on a connection. The browser may say so before it announces them.
    sent: HashSet<String>,
}

struct Write {
    /// Its method and address.
    name: String,
    /// An answer has begun to come, which may be a redirect.
    answered: bool,
    failure: Option<String>,
}

/// While it lives, new requests count as the call's.
pub(crate) struct Acting<'a>(&'a Writes);

impl Drop for Acting<'_> {
    fn drop(&mut self) {
        let mut state = self.0.0.lock();
        state.acting -= 1;
        // An answer that is still coming is a stream, which the page renews when it breaks.
        state.requests.retain(|_, write| !write.answered || write.failure.is_some());
        let State { requests, sent, .. } = &mut *state;
        sent.retain(|id| requests.contains_key(id));
    }
}

impl Writes {
    pub fn begin_action(&self) -> Acting<'_> {
        self.0.lock().acting += 1;
        Acting(self)
    }

    pub fn count(&self) -> u64 {
        self.0.lock().count
    }

    /// `may_be_ours` judges a script's request.
    pub fn apply(&self, event: &Event, may_be_ours: impl Fn(&Request) -> bool) {
        let Some(id) = event.request_id() else { return };
        let mut state = self.0.lock();
        let is_known = state.requests.contains_key(id);
        let has_failed = state.requests.get(id).is_some_and(|write| write.failure.is_some());
        let is_watching = state.acting > 0 && state.requests.len() < MOST_TRACKED;
        match event {
            Event::RequestWillBeSent(_) | Event::ResponseReceived(_) if is_known => {
                state.requests.entry(id.to_owned()).and_modify(|write| write.answered = true);
            }
            Event::RequestWillBeSent(sent) if is_watching => {
                let Request { method, url, .. } = &sent.request;
                let is_ours = match sent.resource_type.as_deref() {
                    Some("Document") => true,
                    Some("XHR" | "Fetch") => may_be_ours(&sent.request),
                    _ => false,
                };
                if is_ours && !SAFE_METHODS.contains(&method.as_str()) {
                    let name = format!("{method} {}", clip(url.split('?').next().unwrap_or(url), 150));
                    state.requests.insert(id.to_owned(), Write { name, answered: false, failure: None });
                    state.count += 1;
                }
            }
            Event::RequestWentOut(_) if is_watching || is_known => drop(state.sent.insert(id.to_owned())),
            // The error page loads under the id of the request that failed.
            Event::LoadingFinished(_) | Event::LoadingFailed(_) if has_failed => {}
            Event::LoadingFailed(failed) if is_the_networks_fault(failed) => {
                state.requests.entry(id.to_owned()).and_modify(|write| write.failure = Some(failed.error_text.clone()));
            }
            Event::LoadingFinished(_) | Event::LoadingFailed(_) => drop(state.requests.remove(id)),
            _ => {}
        }
    }

    /// The load of this document failed while no debugger was there to see why, or how far its request had come.
    pub fn failed_unseen(&self, loader: &str) {
        let State { requests, sent, .. } = &mut *self.0.lock();
        if let Some(write) = requests.get_mut(loader) {
            write.failure = Some("the page did not load".to_owned());
            sent.insert(loader.to_owned());
        }
    }

    /// For requests that the page turns out to have made by itself.
    pub fn forget<'a>(&self, ids: impl Iterator<Item = &'a String>) {
        let requests = &mut self.0.lock().requests;
        ids.for_each(|id| drop(requests.remove(id)));
    }

    /// Words for a request whose connection was lost after it left. Each is told once.
    pub fn take_lost(&self) -> Option<String> {
        let State { requests, sent, .. } = &mut *self.0.lock();
        let failed = requests.extract_if(|_, write| write.failure.is_some());
        let lost = failed.filter_map(|(id, Write { name, answered, failure })| {
            let failure = failure?;
            // A service worker sends it unseen, and passes on no cause.
            let may_have_left = answered || sent.contains(&id) || failure == "net::ERR_FAILED";
            may_have_left.then(|| format!("the connection was lost after {name} was sent ({failure})"))
        });
        lost.min()
    }
}

/// Neither did the page call it off, nor did one of the browser's rules stop it.
fn is_the_networks_fault(failed: &LoadingFailed) -> bool {
    failed.error_text != "net::ERR_ABORTED" && failed.blocked_reason.is_none() && failed.cors_error_status.is_none()
}
