//! What a watcher is sent. Entries are read back from the store, so a slow or returning watcher misses none.

use tabhand_protocol::Result;
use tabhand_protocol::chat::{ChatEvent, ChatUpdate, Conversation, JournalEntry, MAX_PAGE};
use tabhand_store::{Page, Store};

use super::Journal;

pub struct Feed {
    after: u64,
    said: String,
    shown: Option<Conversation>,
}

impl Feed {
    pub fn new(after: u64) -> Self {
        Self { after, said: String::new(), shown: None }
    }

    /// Empty once the watcher has caught up.
    pub fn next(&mut self, journal: &Journal) -> Result<Vec<ChatUpdate>> {
        let (conversation, saying) = journal.moment()?;
        let id = || journal.id.clone();
        let mut updates = Vec::new();
        let behind = conversation.last_seq.saturating_sub(self.after).min(MAX_PAGE.into()) as u32;
        let entries =
            if behind > 0 { journal.store.entries(&journal.id, Page::After(self.after), behind)? } else { vec![] };
        for entry in entries {
            if matches!(entry.event, ChatEvent::Text { .. }) {
                self.said.clear();
            }
            self.after = entry.seq;
            updates.push(ChatUpdate::Entry { id: id(), entry: Box::new(entry) });
        }
        if self.after < conversation.last_seq {
            return Ok(updates);
        }
        if !saying.starts_with(&self.said) {
            self.said.clear();
            updates.push(ChatUpdate::Retracted { id: id() });
        }
        if saying.len() > self.said.len() {
            updates.push(ChatUpdate::Delta { id: id(), text: saying[self.said.len()..].to_owned() });
            self.said = saying;
        }
        if self.shown.as_ref() != Some(&conversation) {
            self.shown = Some(conversation.clone());
            updates.push(ChatUpdate::Changed { conversation: Box::new(conversation) });
        }
        Ok(updates)
    }
}

/// Every entry after `seq`, a page at a time so that writers get their turns.
pub fn entries_after(store: &Store, id: &str, mut seq: u64) -> Result<Vec<JournalEntry>> {
    let mut all = Vec::new();
    loop {
        let page = store.entries(id, Page::After(seq), MAX_PAGE)?;
        let Some(last) = page.last() else { return Ok(all) };
        seq = last.seq;
        all.extend(page);
    }
}
