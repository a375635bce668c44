//! A session: its tabs, and what it remembers from one call to the next.

mod diagnose;
mod identify;
mod impact;
mod peek;
mod recover;
mod run;
mod shown;
mod state;

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use parking_lot::{MappedMutexGuard, Mutex};
use tabhand_documents::Reader;
use tabhand_protocol::relay::Parting;
use tabhand_protocol::tools::page::DownloadInfo;
use tabhand_protocol::{Error, ErrorCode, Result};
use tokio::sync::Notify;
use tokio::task::JoinSet;

pub use self::shown::Shown;
use self::state::SessionState;
pub(crate) use self::state::{Download, DownloadState, Slot, TabChange};
use crate::clipboard::Clipboard;
use crate::fault::{EngineResult, Fault, page_gone};
use crate::mirror::{Mirror, until};
use crate::refs::RefTable;
use crate::scope::Fence;
use crate::secrets::Secrets;
use crate::tab::{Emulation, Loads, Tab};
use crate::traffic::Traffic;
use crate::view::SeenNavigation;
use crate::{Host, HostLink, TabId};

/// What the tabs of a session have in common.
pub(crate) struct Shared {
    pub documents: Reader,
    /// Fires on every event of the session or its tabs.
    pub changed: Arc<Notify>,
    pub fence: Arc<Fence>,
    pub loads: Arc<Loads>,
    pub traffic: Arc<Traffic>,
    pub clipboard: Arc<Mutex<Clipboard>>,
    pub is_on_a_mac: OnceLock<bool>,
    pub refs: Mutex<RefTable>,
    pub secrets: Mutex<Secrets>,
    pub emulation: Mutex<Emulation>,
    pub navigation: Mutex<SeenNavigation>,
    pub recording: Mutex<Option<Arc<Mutex<crate::record::ActionLog>>>>,
}

pub struct Session {
    pub(crate) host: Arc<dyn Host>,
    pub(crate) shared: Arc<Shared>,
    state: Arc<Mirror<SessionState>>,
    /// Runs while sites are limited, and ends with the session.
    pub(crate) tab_watcher: Mutex<JoinSet<()>>,
}

impl Session {
    pub fn new(link: HostLink, documents: Reader) -> Self {
        let shared = Arc::new(Shared {
            documents,
            changed: Arc::default(),
            fence: Arc::default(),
            loads: Arc::default(),
            traffic: Arc::default(),
            clipboard: Arc::default(),
            is_on_a_mac: OnceLock::new(),
            refs: Mutex::default(),
            secrets: Mutex::default(),
            emulation: Mutex::default(),
            navigation: Mutex::default(),
            recording: Mutex::default(),
        });
        let state = Mirror::new(SessionState::default(), link.events, Arc::clone(&shared.changed));
        Self { host: link.host, shared, state: Arc::new(state), tab_watcher: Mutex::default() }
    }

    /// Another handle on this session, for a task of its own.
    pub(crate) fn twin(&self) -> Self {
        let host = Arc::clone(&self.host);
        let shared = Arc::clone(&self.shared);
        let state = Arc::clone(&self.state);
        Self { host, shared, state, tab_watcher: Mutex::default() }
    }

    pub fn tabs(&self) -> Vec<TabId> {
        self.state().slots.iter().map(|slot| slot.id.clone()).collect()
    }

    pub fn current_tab(&self) -> Option<TabId> {
        self.state().current.clone()
    }

    /// Whether a page tool would have a page to work on.
    pub fn has_tab(&self) -> bool {
        let state = self.state();
        state.current.is_some() && state.lost.is_none()
    }

    /// Opens a blank tab and makes it current.
    pub async fn new_tab(&self) -> Result<TabId> {
        let tab = self.host.open_tab().await?;
        self.adopt(tab.clone());
        Ok(tab)
    }

    /// Takes in a tab that the host lets this session use, and makes it current.
    pub fn adopt(&self, tab: TabId) {
        self.state().add(tab, None);
    }

    /// Forgets a tab and leaves it open.
    pub fn release(&self, tab: &TabId) {
        self.state().remove(tab);
    }

    pub async fn close_tab(&self, tab: &TabId) -> Result<Parting> {
        self.release(tab);
        self.host.close_tab(tab).await
    }

    /// Lets go of a tab between calls. If it was current, the next call fails with `reason`, and lands in no other tab.
    pub async fn withdraw_from(&self, tab: &TabId, reason: &str) -> Result<Parting> {
        {
            let mut state = self.state();
            if state.current.as_ref() == Some(tab) {
                state.lost = Some(reason.to_owned());
            }
        }
        self.close_tab(tab).await
    }

    /// Readies a tab for being left to the user. False while it shows a dialog, which no later debugger could answer.
    pub fn prepare_handover(&self, tab: &TabId) -> bool {
        let tab = self.state().slot(tab).and_then(|slot| slot.tab.clone());
        tab.is_none_or(|tab| {
            let mut state = tab.state();
            state.withdraw_own_question();
            state.dialog.is_none()
        })
    }

    pub async fn close(&self) {
        self.state().forget_tabs();
        self.host.close().await;
    }

    /// For a caller that has looked at the tabs itself, and chosen the one that it means.
    pub fn forget_news(&self) {
        self.state().news.clear();
    }

    /// Its browser is gone, so it can never be used again.
    pub fn is_gone(&self) -> bool {
        self.state().gone.is_some()
    }

    /// Where the newest download of that name was saved.
    pub fn download_named(&self, name: &str) -> Option<PathBuf> {
        let is_meant =
            |path: &PathBuf, own_name: &str| own_name == name || path.file_name().is_some_and(|it| it == name);
        self.state().saved.iter().rev().find_map(|saved| saved.path.clone().filter(|path| is_meant(path, &saved.name)))
    }

    /// Lets a check of a download look at a file that a tool has written.
    pub fn note_written(&self, path: &Path) {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let bytes = path.metadata().ok().map(|file| file.len());
        self.state().note_saved(&DownloadInfo { name, url: String::new(), path: Some(path.to_owned()), bytes });
    }

    /// Masks this value in all that the session answers from now on.
    pub fn keep_secret(&self, value: &str) {
        self.shared.secrets.lock().learn_typed(value);
    }

    /// Whether `text` is nothing but a card number, or a secret that the session knows.
    pub fn is_secret(&self, text: &str) -> bool {
        let masked = self.masked(text.to_owned());
        masked != text && !masked.contains(char::is_alphabetic)
    }

    /// Masks the secrets that the session knows, in text that did not come through it.
    pub fn masked(&self, mut text: String) -> String {
        self.shared.secrets.lock().scrub(&mut text);
        text
    }

    pub(crate) fn state(&self) -> MappedMutexGuard<'_, SessionState> {
        self.state.lock()
    }

    pub(crate) async fn until<T>(&self, mut check: impl FnMut() -> Option<T>) -> T {
        until(&self.shared.changed, &mut check).await
    }

    pub(crate) fn attached_now(&self) -> Option<Arc<Tab>> {
        let mut state = self.state();
        let id = state.current.clone()?;
        state.slot(&id)?.tab.clone()
    }

    pub(crate) fn attached_tabs(&self) -> Vec<Arc<Tab>> {
        self.state().slots.iter().filter_map(|slot| slot.tab.clone()).collect()
    }

    /// The current tab, attached.
    pub(crate) async fn tab(&self) -> EngineResult<Arc<Tab>> {
        loop {
            let tab = self.current_attached().await;
            if !self.dismiss_stray_popups() && tab.as_ref().ok().is_none_or(|tab| self.state().slot(&tab.id).is_some())
            {
                return tab;
            }
        }
    }

    async fn current_attached(&self) -> EngineResult<Arc<Tab>> {
        let id = {
            let state = self.state();
            if let Some(reason) = state.gone.as_ref().or(state.lost.as_ref()) {
                return Err(page_gone(reason).into());
            }
            state.current.clone().ok_or_else(|| Error::new(ErrorCode::NoPage, "this session has no page open"))?
        };
        self.attached(&id).await
    }

    /// A tab that is not the session's own is detached again when the result is dropped.
    pub(crate) async fn attached(&self, id: &TabId) -> EngineResult<Arc<Tab>> {
        let turn = self.state().slot(id).map(|slot| Arc::clone(&slot.attaching)).unwrap_or_default();
        let _one_at_a_time = turn.lock().await;
        let known = self.state().slot(id).and_then(|slot| slot.tab.clone());
        if let Some(tab) = known {
            // By the answer to a ping, the tab's state has caught up.
            let is_unwatched = tab.state().is_unwatched;
            let caught_up = if is_unwatched { tab.ping().await } else { Ok(()) };
            match caught_up {
                Err(refusal @ Fault::Browser(_)) => return Err(refusal),
                Err(Fault::TabLost(_)) if !tab.state().is_crashed() => {}
                _ if tab.state().is_detached() => {}
                _ => return Ok(tab),
            }
        }
        // The old attachment must end before a new one begins.
        drop(self.state().slot(id).map(|slot| (slot.tab.take(), slot.before_dialog.take())));
        let tab = Tab::attach(id.clone(), self.host.attach(id).await?, Arc::clone(&self.shared)).await?;
        if let Some(slot) = self.state().slot(id) {
            slot.tab = Some(Arc::clone(&tab));
        }
        Ok(tab)
    }
}
