//! A tab's recent requests, put together from the browser's events.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use parking_lot::Mutex;
use tabhand_protocol::text::clip;
use tabhand_protocol::tools::devtools::Header;
use tabhand_protocol::tools::page::NetworkRequest;

use super::Traffic;
use super::route::MOCK_HEADER;
use crate::Cdp;
use crate::cdp::answers::ResponseBody;
use crate::cdp::events::{Event, Request, RequestWillBeSent, Response, WireHeaders};
use crate::cdp::headers::Headers;
use crate::devtools::masked_address;
use crate::tab::Log;

const LONGEST_LISTED_URL: usize = 300;
/// A `data:` address holds a whole file.
const LONGEST_KEPT_URL: usize = 8000;
const MOST_EARLY: usize = 100;

/// One request. Each hop of a redirect has a record of its own.
#[derive(Clone)]
pub(crate) struct Record {
    pub number: u64,
    /// The browser's id, which the hops of a redirect share.
    pub request_id: String,
    /// The out-of-process frame that made it.
    pub child: Option<String>,
    pub resource: String,
    pub request: Request,
    pub response: Option<Response>,
    pub failure: Option<String>,
    pub is_redirect: bool,
    /// The request's and the response's headers as they crossed the network. Only these have the cookies.
    on_wire: [Option<Headers>; 2],
    /// Unix time.
    pub started_at: f64,
    /// Seconds on the browser's clock: the start, the first of the answer and its end.
    pub times: [Option<f64>; 3],
    pub transferred: Option<f64>,
    /// Kept only while recording.
    pub body: Option<ResponseBody>,
}

#[derive(Default)]
pub(crate) struct RequestLog {
    pub records: Log<Arc<Mutex<Record>>>,
    /// Headers that the browser reported before their request, each with its side.
    early: VecDeque<(usize, WireHeaders)>,
}

impl Record {
    pub fn listed(&self) -> NetworkRequest {
        NetworkRequest {
            id: format!("r{}", self.number),
            method: self.request.method.clone(),
            url: clip(&masked_address(&self.request.url), LONGEST_LISTED_URL),
            resource: self.resource.clone(),
            status: self.response.as_ref().and_then(|response| u16::try_from(response.status).ok()),
            failure: self.failure.clone(),
            mocked: self.response.as_ref().is_some_and(|response| response.headers.get(MOCK_HEADER).is_some()),
        }
    }

    pub fn request_headers(&self) -> Vec<Header> {
        self.on_wire[0].as_ref().unwrap_or(&self.request.headers).to_vec()
    }

    pub fn response_headers(&self) -> Vec<Header> {
        let seen_by_page = self.response.as_ref().map(|response| &response.headers);
        self.on_wire[1].as_ref().or(seen_by_page).map(Headers::to_vec).unwrap_or_default()
    }
}

impl RequestLog {
    pub fn apply(&mut self, event: &Event, child: Option<&str>, traffic: &Traffic, cdp: &dyn Cdp) {
        let latest = match event {
            Event::DataReceived(_) => None,
            _ => event.request_id().and_then(|id| self.hops(id).next_back().cloned()),
        };
        match (event, latest) {
            (Event::RequestWillBeSent(sent), earlier) => {
                if let Some((earlier, redirect)) = earlier.zip(sent.redirect_response.as_ref()) {
                    earlier.lock().redirected(redirect, sent);
                }
                self.add(sent, child, traffic);
            }
            (Event::RequestWentOut(headers), _) => self.note_wire(0, headers.clone()),
            (Event::ResponseCameIn(headers), _) => self.note_wire(1, headers.clone()),
            (Event::ResponseReceived(received), Some(record)) => {
                let mut record = record.lock();
                record.response = Some(received.response.clone());
                record.times[1] = Some(received.timestamp);
                record.drop_second_copies();
                // A frame's document goes on loading in the frame's own process.
                record.child = child.map(str::to_owned);
            }
            (Event::LoadingFinished(finished), Some(record)) => {
                {
                    let mut record = record.lock();
                    record.times[2] = Some(finished.timestamp);
                    record.transferred = Some(finished.encoded_data_length);
                }
                traffic.recording.lock().iter_mut().for_each(|recording| recording.keep_body(&record, cdp));
            }
            (Event::LoadingFailed(failed), Some(record)) => {
                let mut record = record.lock();
                if record.response.is_none() {
                    record.failure = Some(failed.error_text.clone());
                }
            }
            _ => {}
        }
    }

    fn hops<'a>(&'a self, id: &'a str) -> impl DoubleEndedIterator<Item = &'a Arc<Mutex<Record>>> {
        self.records.entries.iter().filter(move |record| record.lock().request_id == id)
    }

    fn add(&mut self, sent: &RequestWillBeSent, child: Option<&str>, traffic: &Traffic) {
        let record = Arc::new(Mutex::new(Record {
            number: traffic.last_number.fetch_add(1, Ordering::Relaxed) + 1,
            request_id: sent.request_id.clone(),
            child: child.map(str::to_owned),
            resource: sent.resource_type.as_deref().unwrap_or("other").to_lowercase(),
            request: Request { url: clip(&sent.request.url, LONGEST_KEPT_URL), ..sent.request.clone() },
            response: None,
            failure: None,
            is_redirect: false,
            on_wire: [None, None],
            started_at: sent.wall_time,
            times: [Some(sent.timestamp), None, None],
            transferred: None,
            body: None,
        }));
        traffic.recording.lock().iter_mut().for_each(|recording| recording.add(&record));
        self.records.push(record);
        let (its_own, others) = self.early.drain(..).partition(|(_, headers)| headers.request_id == sent.request_id);
        self.early = others;
        VecDeque::into_iter(its_own).for_each(|(side, headers)| self.note_wire(side, headers));
    }

    /// They come in the order of the hops, but in none with the other events.
    fn note_wire(&mut self, side: usize, wire: WireHeaders) {
        let waiting = self.hops(&wire.request_id).find(|record| record.lock().on_wire[side].is_none()).cloned();
        match waiting {
            Some(record) => {
                let mut record = record.lock();
                record.on_wire[side] = Some(wire.headers);
                record.drop_second_copies();
            }
            None => {
                self.early.push_back((side, wire));
                self.early.drain(..self.early.len().saturating_sub(MOST_EARLY));
            }
        }
    }
}

impl Record {
    /// The headers that crossed the network include those that the page saw.
    fn drop_second_copies(&mut self) {
        if self.on_wire[0].is_some() {
            self.request.headers = Headers::default();
        }
        if let (Some(_), Some(response)) = (&self.on_wire[1], &mut self.response) {
            response.headers = Headers::default();
        }
    }

    fn redirected(&mut self, redirect: &Response, next: &RequestWillBeSent) {
        self.is_redirect = true;
        self.response = Some(redirect.clone());
        self.times[1..].fill(Some(next.timestamp));
        if !next.redirect_has_extra_info {
            self.on_wire[0].get_or_insert_with(|| self.request.headers.clone());
            self.on_wire[1].get_or_insert_with(|| redirect.headers.clone());
        }
    }
}
