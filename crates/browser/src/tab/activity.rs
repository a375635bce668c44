//! The requests and navigations that an action set off, told apart from those that were running anyway.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use serde_json::Value;
use tabhand_protocol::text::clip;
use tokio::time::Instant;

use super::LoadFailure;
use crate::cdp::events::{
    self, Disposition, Event, FileChooser, FrameId, NavigatedWithinDocument, RequestWillBeSent, Response,
};

/// A navigation that was asked for but has not started by then never will, as with a `mailto:` link.
const START_GRACE: Duration = Duration::from_millis(1000);
/// The browser may never report the end of a fetched body that the page does not read. A page that reads it starts
/// within this time.
const UNREAD_BODY_GRACE: Duration = Duration::from_millis(120);
/// A URL that the page asked for on its own twice, within this time, is taken to be polled.
const POLL_MEMORY: Duration = Duration::from_secs(30);
/// A request that starts this soon after an answer to one of the action's is its next step.
const NEXT_STEP_WITHIN: Duration = Duration::from_millis(30);
/// While a page loads, this many finished requests for one URL show a loop.
const REPEATS_OF_A_LOOP: usize = 2;
const MOST_TRACKED: usize = 2000;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Navigation {
    Requested(Instant),
    /// Until it commits, the browser holds back every command for the page.
    Fetching {
        request: String,
        url: String,
    },
}

struct Request {
    url: String,
    /// Method and URL without the query, which pollers vary.
    endpoint: String,
    caused: bool,
    is_fetch: bool,
    is_write: bool,
    /// The URL that answered, after any redirects, and when the latest part of its answer came.
    answer: Option<(String, Instant)>,
    /// The page is reading the answer's body.
    is_read: bool,
    /// Its place in the order in which requests ended.
    ended: Option<u64>,
    failure: Option<LoadFailure>,
}

impl Request {
    /// It has not ended, and the page is not known to be done with it.
    fn is_awaited(&self) -> bool {
        self.ended.is_none() && (self.answer.is_none() || self.is_read)
    }

    fn is_running(&self) -> bool {
        let is_fresh = self.answer.as_ref().is_some_and(|(_, at)| at.elapsed() < UNREAD_BODY_GRACE);
        self.is_awaited() || (self.ended.is_none() && is_fresh)
    }
}

#[derive(Default)]
pub(crate) struct Activity {
    watching: bool,
    /// A new document has loaded in this watch.
    loading: bool,
    requests: HashMap<String, Request>,
    polled: HashMap<String, Instant>,
    asked_once: HashMap<String, Instant>,
    last_answer: Option<Instant>,
    /// The first error that the page's scripts did not catch.
    pub thrown: Option<String>,
    ended: u64,
    navigation: Option<Navigation>,
    document_failure: Option<LoadFailure>,
    loading_frames: HashSet<String>,
    /// The address of a window that the page opened.
    pub popup: Option<String>,
    /// A navigation or link seems to have turned into a download.
    pub expects_download: bool,
    /// A file chooser that opened.
    pub chooser: Option<FileChooser>,
    /// The URL of a request of the action's that was running when the debugger came off.
    pub unwatched: Option<String>,
    /// The data of a native drag that started.
    pub drag: Option<Value>,
}

impl Activity {
    pub fn begin(&mut self) {
        self.end();
        self.watching = true;
    }

    pub fn end(&mut self) {
        // What outlasts a watch is a long poll or a stream, and will be renewed.
        for request in self.requests.values().filter(|request| request.is_awaited()) {
            self.polled.insert(request.endpoint.clone(), Instant::now());
        }
        let [polled, asked_once] = [&mut self.polled, &mut self.asked_once].map(|endpoints| {
            endpoints.retain(|_, seen| seen.elapsed() < POLL_MEMORY);
            std::mem::take(endpoints)
        });
        *self = Self { polled, asked_once, navigation: self.navigation.take(), ..Self::default() };
    }

    pub fn new_document(&mut self) {
        self.navigation = None;
        self.loading = true;
        self.expects_download = false;
        self.unwatched = None;
        self.requests.clear();
        self.polled.clear();
        self.asked_once.clear();
        self.loading_frames.clear();
    }

    /// The debugger is off, so the end of what is under way will never be heard of.
    pub fn lose_sight(&mut self) {
        // A page that loads has many requests, and its own state says when it is ready.
        if !self.loading
            && let Some(url) = self.pending_request()
        {
            self.unwatched = Some(url.to_owned());
        }
        self.requests.retain(|_, request| request.ended.is_some());
        self.navigation = None;
        self.loading_frames.clear();
    }

    pub fn navigation(&self) -> Option<&Navigation> {
        self.navigation
            .as_ref()
            .filter(|navigation| !matches!(navigation, Navigation::Requested(at) if at.elapsed() > START_GRACE))
    }

    pub fn document_failure(&self) -> Option<LoadFailure> {
        self.document_failure.clone()
    }

    /// The page's own account of who asked for a URL outranks our guess.
    pub fn attribute(&mut self, action_urls: &[String], background_urls: &[String]) {
        for request in self.requests.values_mut() {
            if action_urls.contains(&request.url) {
                request.caused = true;
            } else if background_urls.contains(&request.url) {
                request.caused = false;
            }
        }
    }

    /// Only the page can tell whether it reads a fetched body, since the browser takes in the first part anyway.
    pub fn note_read(&mut self, urls: &[String]) {
        for request in self.requests.values_mut() {
            request.is_read |= request.answer.as_ref().is_some_and(|(url, _)| urls.contains(url));
        }
    }

    fn caused(&self) -> impl Iterator<Item = &Request> {
        self.requests.values().filter(|request| request.caused)
    }

    /// The first word on a request that is about to be sent. [`Self::background`] has the last.
    pub fn may_be_caused(&self, request: &events::Request) -> bool {
        if self.watching { !self.loading } else { !self.polled.contains_key(&endpoint_of(request)) }
    }

    /// The ids of the requests that the page made by itself during this watch.
    pub fn background(&self) -> impl Iterator<Item = &String> {
        self.requests.iter().filter(|(_, request)| !request.caused).map(|(id, _)| id)
    }

    pub fn made_a_request(&self) -> bool {
        self.caused().next().is_some()
    }

    /// The URL of a request of the action's that is still running.
    pub fn pending_request(&self) -> Option<&str> {
        self.caused().find(|request| request.is_running()).map(|request| request.url.as_str())
    }

    pub fn has_loading_frames(&self) -> bool {
        !self.loading_frames.is_empty()
    }

    /// A mark for [`Self::ended_since`].
    pub fn mark(&self) -> u64 {
        self.ended
    }

    pub fn ended_since(&self, mark: u64) -> bool {
        self.caused().any(|request| request.ended > Some(mark))
    }

    /// The action sent something to a server, and every such request was answered with an error.
    pub fn were_writes_refused(&self) -> bool {
        let mut writes = self.caused().filter(|request| request.is_write).peekable();
        writes.peek().is_some() && writes.all(|request| matches!(request.failure, Some(LoadFailure::Status(_))))
    }

    /// Requests of the action's that failed. A page that loads has many, and they are not news.
    pub fn failures(&self) -> Vec<String> {
        if self.loading {
            return Vec::new();
        }
        let failed = self.caused().filter_map(|request| {
            request
                .failure
                .as_ref()
                .map(|failure| format!("a request failed: {} → {failure}", clip(&request.endpoint, 150)))
        });
        let mut failures: Vec<_> = failed.collect();
        failures.sort();
        failures.dedup();
        failures.truncate(3);
        failures
    }

    pub fn apply(&mut self, event: &Event, main_frame: &str) {
        match event {
            Event::RequestWillBeSent(sent) if sent.is_document() && sent.frame_id.as_deref() == Some(main_frame) => {
                let url = sent.request.url.clone();
                self.navigation = Some(Navigation::Fetching { request: sent.request_id.clone(), url });
                self.document_failure = None;
            }
            Event::RequestWillBeSent(sent) => self.started(sent),
            Event::ResponseReceived(received) => self.answered(&received.request_id, &received.response),
            Event::DataReceived(received) => {
                if let Some(request) = self.requests.get_mut(&received.request_id) {
                    request.is_read |= !request.is_fetch;
                    request.answer.iter_mut().for_each(|(_, at)| *at = Instant::now());
                }
            }
            Event::LoadingFinished(finished) => self.finished(&finished.request_id, None),
            Event::LoadingFailed(failed) => self.finished(&failed.request_id, Some(&failed.error_text)),
            Event::FrameRequestedNavigation(requested) => match requested.disposition {
                Disposition::CurrentTab => self.frame_started(&requested.frame_id, main_frame),
                Disposition::Download => self.expects_download = true,
                Disposition::NewTabOrWindow => self.popup = Some(requested.url.clone()),
            },
            Event::FrameStartedLoading(frame) => self.frame_started(&frame.frame_id, main_frame),
            Event::NavigatedWithinDocument(NavigatedWithinDocument { frame_id, .. })
            | Event::FrameStoppedLoading(FrameId { frame_id }) => {
                self.loading_frames.remove(frame_id);
                if frame_id == main_frame && matches!(self.navigation, Some(Navigation::Requested(_))) {
                    self.navigation = None;
                }
            }
            Event::FrameDetached(frame) if frame.is_removed() => drop(self.loading_frames.remove(&frame.frame_id)),
            Event::ExceptionThrown(thrown) if self.watching && self.thrown.is_none() => {
                self.thrown = thrown.exception_details.headline().map(|line| clip(line, 150));
            }
            Event::WindowOpen(window) => self.popup = Some(window.url.clone()),
            Event::FrameStartedDownload(_) => self.expects_download = true,
            Event::FileChooserOpened(chooser) => self.chooser = Some(chooser.clone()),
            Event::DragIntercepted(drag) => self.drag = Some(drag.data.clone()),
            _ => {}
        }
    }

    fn frame_started(&mut self, frame: &str, main_frame: &str) {
        if frame == main_frame && self.navigation().is_none() {
            self.navigation = Some(Navigation::Requested(Instant::now()));
        } else if frame != main_frame && self.watching {
            self.loading_frames.insert(frame.to_owned());
        }
    }

    fn started(&mut self, sent: &RequestWillBeSent) {
        let id = sent.request_id.as_str();
        let url = sent.request.url.as_str();
        let resource_type = sent.resource_type.as_deref();
        let shapes_the_page = matches!(resource_type, Some("XHR" | "Fetch" | "Script" | "Stylesheet"));
        // A worker's script is asked for here, but its end is reported to the worker.
        let for_a_worker = sent.loader_id.is_empty() || (resource_type == Some("Script") && url.starts_with("blob:"));
        if !shapes_the_page || for_a_worker || self.requests.contains_key(id) || self.requests.len() >= MOST_TRACKED {
            return;
        }
        let endpoint = endpoint_of(&sent.request);
        let repeats = self.requests.values().filter(|earlier| earlier.endpoint == endpoint && earlier.ended.is_some());
        let loops = self.loading && repeats.filter(|earlier| earlier.url == url).count() >= REPEATS_OF_A_LOOP;
        if (!self.watching || loops) && self.polled.len() + self.asked_once.len() < MOST_TRACKED {
            let again = self.asked_once.insert(endpoint.clone(), Instant::now()).is_some();
            self.polled.extend((again || loops).then(|| (endpoint.clone(), Instant::now())));
        }
        if self.watching {
            let follows = !self.loading && self.last_answer.take().is_some_and(|at| at.elapsed() < NEXT_STEP_WITHIN);
            let caused = follows || !self.polled.contains_key(&endpoint);
            let request = Request {
                url: url.to_owned(),
                endpoint,
                caused,
                is_fetch: resource_type == Some("Fetch"),
                answer: None,
                is_read: false,
                ended: None,
                failure: None,
                is_write: matches!(sent.request.method.as_str(), "POST" | "PUT" | "PATCH"),
            };
            self.requests.insert(id.to_owned(), request);
        }
    }

    fn answered(&mut self, id: &str, response: &Response) {
        let status = response.status;
        let failure = (status >= 400).then_some(LoadFailure::Status(status));
        if self.is_document(id) {
            // If it then ends with no new page, it was a file.
            self.expects_download = status != 204 && status != 205 && response.mime_type != "text/html";
            self.document_failure.clone_from(&failure);
        }
        if let Some(request) = self.requests.get_mut(id) {
            request.answer = Some((response.url.clone(), Instant::now()));
            request.failure = failure;
            request.caused &= !(self.loading && response.mime_type == "text/event-stream");
            self.last_answer = request.caused.then(Instant::now).or(self.last_answer);
        }
    }

    fn is_document(&self, id: &str) -> bool {
        matches!(&self.navigation, Some(Navigation::Fetching { request, .. }) if request == id)
    }

    fn finished(&mut self, id: &str, error: Option<&str>) {
        let failure =
            error.filter(|error| *error != "net::ERR_ABORTED").map(|error| LoadFailure::Network(error.to_owned()));
        if self.is_document(id) && error.is_some() {
            // An error page is about to commit, unless the navigation was simply dropped.
            self.navigation = failure.is_some().then(|| Navigation::Requested(Instant::now()));
            self.document_failure = self.document_failure.take().or(failure);
        } else if let Some(request) = self.requests.get_mut(id) {
            self.ended += 1;
            request.ended = Some(self.ended);
            request.failure = request.failure.take().or(failure);
        }
    }
}

fn endpoint_of(events::Request { method, url, .. }: &events::Request) -> String {
    format!("{method} {}", url.split('?').next().unwrap_or(url))
}
