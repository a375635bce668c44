//! A tab's recent console messages and requests.

use std::collections::VecDeque;

use serde_json::Value;
use tabhand_protocol::text::clip;
use tabhand_protocol::tools::page::{ConsoleMessage, NetworkRequest};

use crate::cdp::events::{Event, Response};
use crate::cdp::objects::{PropertyPreview, RemoteObject};

const MOST_KEPT: usize = 500;
const LONGEST_ENTRY: usize = 1000;
const LONGEST_URL: usize = 300;

pub(crate) struct Log<T> {
    pub entries: VecDeque<T>,
    pub dropped: u64,
}

impl<T> Default for Log<T> {
    fn default() -> Self {
        Self { entries: VecDeque::new(), dropped: 0 }
    }
}

impl<T> Log<T> {
    fn push(&mut self, entry: T) {
        if self.entries.len() == MOST_KEPT {
            self.entries.pop_front();
            self.dropped += 1;
        }
        self.entries.push_back(entry);
    }
}

#[derive(Default)]
pub(crate) struct Logs {
    pub console: Log<ConsoleMessage>,
    /// With the browser's id of each request.
    pub network: Log<(String, NetworkRequest)>,
}

impl Logs {
    pub fn apply(&mut self, event: &Event) {
        match event {
            Event::ConsoleCalled(call) => {
                let words: Vec<_> = call.args.iter().map(describe).collect();
                self.say(&call.level, &words.join(" "));
            }
            Event::ExceptionThrown(thrown) => {
                let details = &thrown.exception_details;
                match &details.exception {
                    Some(exception) => self.say("error", &format!("{} {}", details.text, describe(exception))),
                    None => self.say("error", &details.text),
                }
            }
            Event::RequestWillBeSent(sent) => {
                if let Some(redirect) = &sent.redirect_response {
                    self.set_status(&sent.request_id, redirect);
                }
                let request = NetworkRequest {
                    method: sent.request.method.clone(),
                    url: clip(&sent.request.url, LONGEST_URL),
                    resource: sent.resource_type.as_deref().unwrap_or("other").to_lowercase(),
                    status: None,
                    failure: None,
                };
                self.network.push((sent.request_id.clone(), request));
            }
            Event::ResponseReceived(received) => self.set_status(&received.request_id, &received.response),
            Event::LoadingFailed(failed) => {
                if let Some(request) = self.request(&failed.request_id).filter(|request| request.status.is_none()) {
                    request.failure = Some(failed.error_text.clone());
                }
            }
            _ => {}
        }
    }

    fn say(&mut self, level: &str, message: &str) {
        self.console.push(ConsoleMessage { level: level.to_owned(), text: clip(message, LONGEST_ENTRY) });
    }

    fn request(&mut self, id: &str) -> Option<&mut NetworkRequest> {
        self.network.entries.iter_mut().rev().find(|(known, _)| known == id).map(|(_, request)| request)
    }

    fn set_status(&mut self, id: &str, response: &Response) {
        let Ok(status) = u16::try_from(response.status) else { return };
        if let Some(request) = self.request(id) {
            request.status = Some(status);
        }
    }
}

/// A remote object as a console would print it.
fn describe(object: &RemoteObject) -> String {
    let subtype = object.subtype.as_deref();
    let shown = |property: &PropertyPreview| property.value.as_ref().unwrap_or(&property.kind).clone();
    match (&object.value, &object.preview) {
        (Some(Value::String(text)), _) => text.clone(),
        (Some(value), _) => value.to_string(),
        (None, Some(preview)) if subtype == Some("array") => {
            format!("[{}]", preview.properties.iter().map(shown).collect::<Vec<_>>().join(", "))
        }
        (None, Some(preview)) if subtype != Some("error") => {
            let pairs = preview.properties.iter().map(|field| format!("{}: {}", field.name, shown(field)));
            format!("{{{}}}", pairs.collect::<Vec<_>>().join(", "))
        }
        (None, _) => object.description.as_deref().or(subtype).unwrap_or(&object.kind).to_owned(),
    }
}
