//! A tab's recent console messages, and the kind of list that holds them and its requests.

use std::collections::VecDeque;

use serde_json::Value;
use tabhand_protocol::text::clip;
use tabhand_protocol::tools::page::ConsoleMessage;

use crate::cdp::events::Event;
use crate::cdp::objects::{PropertyPreview, RemoteObject};

const MOST_KEPT: usize = 500;
const LONGEST_ENTRY: usize = 1000;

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
    pub fn push(&mut self, entry: T) {
        if self.entries.len() == MOST_KEPT {
            self.entries.pop_front();
            self.dropped += 1;
        }
        self.entries.push_back(entry);
    }
}

impl Log<ConsoleMessage> {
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
            _ => {}
        }
    }

    fn say(&mut self, level: &str, message: &str) {
        self.push(ConsoleMessage { level: level.to_owned(), text: clip(message, LONGEST_ENTRY) });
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
