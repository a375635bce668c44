//! The requests of all a session's tabs, kept with their bodies for a HAR file.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use parking_lot::Mutex;
use serde_json::json;
use tabhand_protocol::tools::devtools::HarContent;
use tokio::task::JoinSet;

use super::Record;
use crate::Cdp;
use crate::cdp::answers::ResponseBody;
use crate::cdp::read_answer;

const MOST_REQUESTS: usize = 10_000;
const MOST_BODY_BYTES: usize = 100 << 20;

pub(crate) struct Recording {
    content: HarContent,
    pub records: Vec<Arc<Mutex<Record>>>,
    /// Requests past the limit.
    pub left_out: usize,
    body_bytes: Arc<AtomicUsize>,
    /// Bodies on their way from the browser.
    pub fetching: JoinSet<()>,
}

impl Recording {
    pub fn new(content: HarContent) -> Self {
        Self { content, records: Vec::new(), left_out: 0, body_bytes: Arc::default(), fetching: JoinSet::new() }
    }

    pub(super) fn add(&mut self, record: &Arc<Mutex<Record>>) {
        if self.records.len() < MOST_REQUESTS {
            self.records.push(Arc::clone(record));
        } else {
            self.left_out += 1;
        }
    }

    /// At once, since the browser forgets a page's bodies when the page is left.
    pub(super) fn keep_body(&mut self, record: &Arc<Mutex<Record>>, cdp: &dyn Cdp) {
        let is_recorded = self.records.iter().rev().any(|known| Arc::ptr_eq(known, record));
        if !is_recorded || self.content == HarContent::None {
            return;
        }
        let answer = {
            let record = record.lock();
            cdp.send(record.child.as_deref(), "Network.getResponseBody", json!({"requestId": record.request_id}))
        };
        let record = Arc::clone(record);
        let body_bytes = Arc::clone(&self.body_bytes);
        let keeps_all = self.content == HarContent::All;
        self.fetching.spawn(async move {
            let Ok(body) = answer.await.and_then(read_answer::<ResponseBody>) else { return };
            let is_wanted = keeps_all || !body.base64_encoded;
            if is_wanted && body_bytes.fetch_add(body.body.len(), Ordering::Relaxed) < MOST_BODY_BYTES {
                record.lock().body = Some(body);
            }
        });
    }
}
