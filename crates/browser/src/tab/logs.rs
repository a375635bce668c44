//! A tab's recent console messages and requests.

use std::collections::VecDeque;

use serde_json::Value;
use tabhand_protocol::text::clip;
use tabhand_protocol::tools::page::{ConsoleMessage, NetworkRequest};

use super::text;
use crate::CdpEvent;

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
    pub fn apply(&mut self, CdpEvent { method, params, .. }: &CdpEvent) {
        let id = text(&params["requestId"]);
        match method.as_str() {
            "Runtime.consoleAPICalled" => {
                let words: Vec<_> = params["args"].as_array().into_iter().flatten().map(describe).collect();
                self.say(text(&params["type"]), &words.join(" "));
            }
            "Runtime.exceptionThrown" => {
                let details = &params["exceptionDetails"];
                self.say("error", &format!("{} {}", text(&details["text"]), describe(&details["exception"])));
            }
            "Network.requestWillBeSent" => {
                self.set_status(id, &params["redirectResponse"]);
                let request = NetworkRequest {
                    method: text(&params["request"]["method"]).to_owned(),
                    url: clip(text(&params["request"]["url"]), LONGEST_URL),
                    resource: text(&params["type"]).to_lowercase(),
                    status: None,
                    failure: None,
                };
                self.network.push((id.to_owned(), request));
            }
            "Network.responseReceived" => self.set_status(id, &params["response"]),
            "Network.loadingFailed" => {
                if let Some(request) = self.request(id).filter(|request| request.status.is_none()) {
                    request.failure = Some(text(&params["errorText"]).to_owned());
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

    fn set_status(&mut self, id: &str, response: &Value) {
        let Some(status) = response["status"].as_u64().and_then(|status| u16::try_from(status).ok()) else { return };
        if let Some(request) = self.request(id) {
            request.status = Some(status);
        }
    }
}

/// A remote object as a console would print it.
fn describe(object: &Value) -> String {
    let properties = object["preview"]["properties"].as_array().filter(|_| object["subtype"] != "error");
    match (&object["value"], properties) {
        (Value::String(string), _) => string.clone(),
        (Value::Null, Some(properties)) if object["subtype"] == "array" => {
            format!("[{}]", properties.iter().map(|item| text(&item["value"])).collect::<Vec<_>>().join(", "))
        }
        (Value::Null, Some(properties)) => {
            let pairs = properties.iter().map(|field| format!("{}: {}", text(&field["name"]), text(&field["value"])));
            format!("{{{}}}", pairs.collect::<Vec<_>>().join(", "))
        }
        (Value::Null, None) => [&object["description"], &object["subtype"], &object["type"]]
            .into_iter()
            .find_map(Value::as_str)
            .unwrap_or_default()
            .to_owned(),
        (value, _) => value.to_string(),
    }
}
