//! A session's tabs and downloads, as its host reports them.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use tabhand_protocol::inpage::NodeState;
use tabhand_protocol::tools::page::DownloadInfo;

use crate::mirror::Follow;
use crate::tab::{Element, Tab};
use crate::view::PageView;
use crate::{HostEvent, TabId};

pub(crate) struct Slot {
    pub id: TabId,
    pub opener: Option<TabId>,
    pub attaching: Arc<tokio::sync::Mutex<()>>,
    /// Absent until it is first used.
    pub tab: Option<Arc<Tab>>,
    /// The page as it was before the action that opened a dialog.
    pub before_dialog: Option<PageView>,
}

#[derive(Debug, Clone)]
pub(crate) struct Download {
    pub id: String,
    pub name: String,
    pub url: String,
    pub state: DownloadState,
    /// A reply has said that it is still running.
    pub announced: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum DownloadState {
    Running,
    Finished(PathBuf),
    Failed(String),
}

#[derive(Debug, PartialEq)]
pub(crate) enum TabChange {
    PopupOpened(TabId),
    PopupClosed,
    PopupOutOfScope,
    /// This tab could not be reached, so the session went on in a new one.
    Replaced(TabId),
}

impl fmt::Display for TabChange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::PopupOpened(tab) => write!(f, "a new tab ({}) opened, and is the session's tab now", tab.0),
            Self::PopupClosed => f.write_str("the popup closed, and its opener is the session's tab again"),
            Self::PopupOutOfScope => f.write_str("a popup to a site out of scope was closed"),
            Self::Replaced(tab) => write!(f, "tab {} is out of reach and was left open; this is a new tab", tab.0),
        }
    }
}

#[derive(Default)]
pub(crate) struct SessionState {
    pub slots: Vec<Slot>,
    pub current: Option<TabId>,
    /// Why there is no page to work on.
    pub lost: Option<String>,
    /// Why there is no browser.
    pub gone: Option<String>,
    /// Those that no reply has yet reported the end of.
    pub downloads: Vec<Download>,
    /// The latest that were saved, oldest first, for checks.
    pub saved: Vec<DownloadInfo>,
    /// Changes of tab that no reply has yet reported.
    pub news: Vec<TabChange>,
    /// The fields of an unbroken run of `page.set` calls, as each was left.
    pub set_fields: Vec<(Element, NodeState)>,
    /// Counts the popups ever opened.
    pub popups: u64,
}

impl SessionState {
    pub fn slot(&mut self, id: &TabId) -> Option<&mut Slot> {
        self.slots.iter_mut().find(|slot| slot.id == *id)
    }

    pub fn add(&mut self, id: TabId, opener: Option<TabId>) {
        if self.slot(&id).is_none() {
            self.slots.push(Slot { id: id.clone(), opener, attaching: Arc::default(), tab: None, before_dialog: None });
        }
        self.current = Some(id);
        self.lost = None;
    }

    /// If it was current, its opener is now, or else the session's latest tab.
    pub fn remove(&mut self, id: &TabId) -> Option<Slot> {
        let slot = self.slots.remove(self.slots.iter().position(|slot| slot.id == *id)?);
        self.set_fields.clear();
        if self.current.as_ref() == Some(id) {
            let opener = self.slots.iter().find(|other| Some(&other.id) == slot.opener.as_ref());
            self.current = opener.or(self.slots.last()).map(|next| next.id.clone());
        }
        Some(slot)
    }

    pub fn forget_tabs(&mut self) {
        self.slots.clear();
        self.set_fields.clear();
        self.current = None;
    }

    /// The changes of tab in words, for the one reply that reports them.
    pub fn take_news(&mut self) -> Vec<String> {
        self.news.drain(..).map(|change| change.to_string()).collect()
    }

    fn closed(&mut self, id: &TabId) {
        let was_current = self.current.as_ref() == Some(id);
        match self.remove(id) {
            Some(slot) if was_current && slot.opener.is_some() && slot.opener == self.current => {
                self.news.push(TabChange::PopupClosed);
            }
            // Carrying on in some other tab would send input to a page that the caller does not expect.
            Some(_) if was_current => self.lost = Some("its tab was closed".to_owned()),
            _ => {}
        }
    }

    pub fn note_saved(&mut self, download: &DownloadInfo) {
        const REMEMBERED: usize = 100;
        if download.path.is_some() {
            // A file that was written over is no longer that download.
            self.saved.retain(|earlier| earlier.path != download.path);
            self.saved.push(download.clone());
            self.saved.drain(..self.saved.len().saturating_sub(REMEMBERED));
        }
    }

    fn download_ended(&mut self, id: &str, state: DownloadState) {
        if let Some(download) = self.downloads.iter_mut().find(|download| download.id == id) {
            download.state = state;
        }
    }
}

impl Follow for SessionState {
    type Event = HostEvent;

    fn apply(&mut self, event: HostEvent) {
        match event {
            HostEvent::Popup { tab, opener } => {
                self.news.push(TabChange::PopupOpened(tab.clone()));
                self.popups += 1;
                self.add(tab, Some(opener));
            }
            HostEvent::TabClosed { tab } => self.closed(&tab),
            HostEvent::DownloadStarted { id, url, name } => {
                self.downloads.push(Download { id, name, url, state: DownloadState::Running, announced: false });
            }
            HostEvent::DownloadFinished { id, path } => self.download_ended(&id, DownloadState::Finished(path)),
            HostEvent::DownloadFailed { id, reason } => self.download_ended(&id, DownloadState::Failed(reason)),
            HostEvent::Gone { reason } => {
                self.gone = Some(reason);
                self.forget_tabs();
            }
        }
    }

    fn end(&mut self) {
        self.gone.get_or_insert_with(|| "its browser closed".to_owned());
    }
}
