//! What each session last read, so that it can be saved without being written out, or paged without being read again.

use std::collections::VecDeque;
use std::sync::Arc;

use parking_lot::Mutex;
use tabhand_documents::{Document, File, Table};
use tabhand_protocol::tools::ToolOutput;

/// Each may be a large sheet.
const MOST_SESSIONS: usize = 8;

#[derive(Clone)]
pub enum Content {
    Text(String),
    Rows(Table),
}

pub struct ReadDocument {
    /// As the call wrote it.
    pub source: String,
    pub file: File,
    pub document: Document,
}

/// The latest value of each of the sessions that were last active.
pub struct Latest<T>(Mutex<VecDeque<(String, Arc<T>)>>);

impl<T> Default for Latest<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T> Latest<T> {
    pub fn get(&self, session: &str) -> Option<Arc<T>> {
        self.0.lock().iter().find(|(name, _)| name == session).map(|(_, value)| Arc::clone(value))
    }

    pub fn set(&self, session: &str, value: Option<Arc<T>>) {
        let mut values = self.0.lock();
        values.retain(|(name, _)| name != session);
        values.extend(value.map(|value| (session.to_owned(), value)));
        if values.len() > MOST_SESSIONS {
            values.pop_front();
        }
    }
}

impl Content {
    /// All that a tool has read, of which its caller may have been shown only a part.
    pub fn of(output: &ToolOutput) -> Option<Self> {
        let rows =
            |headers: &Vec<String>, rows: &Vec<_>| Self::Rows(Table { headers: headers.clone(), rows: rows.clone() });
        match output {
            ToolOutput::Reading(reading) => Some(Self::Text(reading.text())),
            ToolOutput::Rows(found) => Some(rows(&found.headers, &found.rows)),
            ToolOutput::Document(read) => match (&read.headers, &read.rows) {
                (Some(headers), Some(cells)) => Some(rows(headers, cells)),
                _ => read.text.clone().map(Self::Text),
            },
            ToolOutput::Script(report) if !report.value.is_null() => Some(Self::Text(report.value_as_text())),
            _ => None,
        }
    }
}
