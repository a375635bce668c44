//! How a session's recent documents were loaded. It outlasts a tab's attachment, which the PDF viewer ends.

mod writes;

use std::collections::VecDeque;
use std::time::Duration;

use parking_lot::Mutex;
use serde_json::Value;
use tokio::time::Instant;

use self::writes::Writes;
use super::text;
use crate::CdpEvent;

pub(crate) const PDF: &str = "application/pdf";
const VIEWER_STARTS_WITHIN: Duration = Duration::from_secs(10);
/// Frames count too, and a page may have dozens.
const MOST_REMEMBERED: usize = 500;

#[derive(Default)]
pub(crate) struct Loads {
    state: Mutex<State>,
    pub writes: Writes,
}

#[derive(Default)]
struct State {
    /// Each loader's id, and whether its last request was a POST. The newest is first.
    posted: VecDeque<(String, bool)>,
    last_pdf: Option<Instant>,
}

impl Loads {
    pub fn apply(&self, CdpEvent { method, params, .. }: &CdpEvent) {
        match method.as_str() {
            "Network.requestWillBeSent" if params["type"] == "Document" => {
                let posted = &mut self.state.lock().posted;
                posted.push_front((text(&params["loaderId"]).to_owned(), params["request"]["method"] == "POST"));
                posted.truncate(MOST_REMEMBERED);
            }
            "Page.frameNavigated" => self.note_type(text(&params["frame"]["mimeType"])),
            _ => {}
        }
    }

    pub fn note_type(&self, mime: &str) {
        if mime == PDF {
            self.state.lock().last_pdf = Some(Instant::now());
        }
    }

    /// `None` if the request went unseen.
    pub fn was_posted(&self, loader: &str) -> Option<bool> {
        self.state.lock().posted.iter().find(|(known, _)| known == loader).map(|(_, posted)| *posted)
    }

    /// The viewer is an extension. As it starts, Chrome takes the debugger of any other extension off the tab.
    pub fn expects_pdf_viewer(&self) -> bool {
        self.state.lock().last_pdf.is_some_and(|shown| shown.elapsed() < VIEWER_STARTS_WITHIN)
    }
}

/// The history does not tell a search from a payment, and a reload hides how an entry came. A `#fragment` keeps the POST.
pub(super) fn may_be_posted(history: &[Value]) -> bool {
    let document = |entry: &Value| text(&entry["url"]).split('#').next().map(str::to_owned);
    let current = history.last().and_then(document);
    let mut entries = history.iter().rev().take_while(|entry| document(entry) == current);
    entries.any(|entry| matches!(text(&entry["transitionType"]), "form_submit" | "reload"))
}
