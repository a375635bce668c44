//! Which session each tab, popup and download of a browser belongs to.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use tokio::sync::mpsc::{self, UnboundedReceiver, UnboundedSender};
use tokio::sync::oneshot;

use super::popups::{Command, PopupGuard};
use super::strays::Strays;
use crate::cdp::events::{DownloadProgress, DownloadState, DownloadWillBegin, Event, RequestPaused, Target};
use crate::scope::Fence;
use crate::{HostEvent, TabId};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct HostId(u64);

#[derive(Default)]
pub struct Targets {
    last_host: u64,
    hosts: HashMap<HostId, Owner>,
    tabs: HashMap<TabId, HostId>,
    /// Downloads name only the frame that started them.
    frames: HashMap<String, TabId>,
    downloads: HashMap<String, HostId>,
    /// Each is dropped when the browser has destroyed its tab.
    closing: Vec<(TabId, oneshot::Sender<()>)>,
    pub popups: PopupGuard,
    pub strays: Option<Strays>,
}

struct Owner {
    events: UnboundedSender<HostEvent>,
    context: Option<String>,
    download_folder: PathBuf,
    /// Tabs that we have asked for and that are not yet named, so are no popups.
    opening: usize,
    /// The tab that was last used or popped up.
    front: Option<TabId>,
    /// A popup has shared a window with its opener, so one of them may be hidden.
    stacked: bool,
}

impl Targets {
    pub fn add_host(
        &mut self,
        context: Option<String>,
        download_folder: PathBuf,
    ) -> (HostId, UnboundedReceiver<HostEvent>) {
        let (events, receiver) = mpsc::unbounded_channel();
        self.last_host += 1;
        let owner = Owner { events, context, download_folder, opening: 0, front: None, stacked: false };
        self.hosts.insert(HostId(self.last_host), owner);
        (HostId(self.last_host), receiver)
    }

    /// Returns the tabs that it had, or nothing if it was removed before.
    pub fn remove_host(&mut self, host: HostId) -> Option<Vec<TabId>> {
        self.hosts.remove(&host)?;
        self.downloads.retain(|_, owner| *owner != host);
        let tabs: Vec<_> = self.tabs.extract_if(|_, owner| *owner == host).map(|(tab, _)| tab).collect();
        self.frames.retain(|_, tab| !tabs.contains(tab));
        Some(tabs)
    }

    pub fn begin_opening(&mut self, host: HostId) {
        self.hosts.entry(host).and_modify(|owner| owner.opening += 1);
    }

    /// False when the host has closed meanwhile.
    pub fn end_opening(&mut self, host: HostId, tab: Option<&TabId>) -> bool {
        let Some(owner) = self.hosts.get_mut(&host) else { return false };
        owner.opening -= 1;
        self.tabs.extend(tab.map(|tab| (tab.clone(), host)));
        true
    }

    pub fn contains(&self, tab: &TabId) -> bool {
        self.tabs.contains_key(tab)
    }

    pub fn owns(&self, host: HostId, tab: &TabId) -> bool {
        self.tabs.get(tab) == Some(&host)
    }

    /// Notes that `tab` is in use. True when another tab may be hiding it.
    pub fn move_to_front(&mut self, tab: &TabId) -> bool {
        let Some(owner) = self.tabs.get(tab).and_then(|host| self.hosts.get_mut(host)) else { return false };
        if owner.front.as_ref() == Some(tab) {
            return false;
        }
        owner.front = Some(tab.clone());
        owner.stacked
    }

    pub fn end(&mut self, reason: &str) {
        for (_, owner) in self.hosts.drain() {
            let _ = owner.events.send(HostEvent::Gone { reason: reason.to_owned() });
        }
    }

    /// Resolves when the browser has destroyed the tab, whether or not a session still has it.
    pub fn await_end_of(&mut self, tab: &TabId) -> oneshot::Receiver<()> {
        let (sender, ended) = oneshot::channel();
        self.closing.retain(|(_, earlier)| !earlier.is_closed());
        self.closing.push((tab.clone(), sender));
        ended
    }

    pub fn tab_closed(&mut self, tab: &TabId) {
        if let Some(host) = self.tabs.remove(tab) {
            self.popups.release(tab);
            self.frames.retain(|_, holder| holder != tab);
            self.tell(host, HostEvent::TabClosed { tab: tab.clone() });
        }
    }

    pub(super) fn tab_event(&mut self, tab: &TabId, event: &Event) {
        match event {
            Event::FrameAttached(frame) | Event::FrameStartedDownload(frame) => {
                self.frames.insert(frame.frame_id.clone(), tab.clone());
            }
            Event::FrameDetached(frame) if frame.is_removed() => drop(self.frames.remove(&frame.frame_id)),
            _ => {}
        }
    }

    pub(super) fn browser_event(&mut self, event: Event) {
        match event {
            Event::TargetCreated(created) => _ = self.adopt_popup(created.target_info),
            Event::TargetDestroyed(target) => {
                let tab = TabId(target.target_id);
                self.tab_closed(&tab);
                self.closing.retain(|(closing, _)| *closing != tab);
            }
            Event::DownloadWillBegin(download) => {
                if let (None, Some(strays)) = (self.download_started(download.clone()), &mut self.strays) {
                    strays.started(download.guid, download.suggested_filename);
                }
            }
            Event::DownloadProgress(download) if download.state != DownloadState::InProgress => {
                if let (None, Some(strays)) = (self.download_ended(&download), &mut self.strays) {
                    strays.ended(&download.guid);
                }
            }
            _ => {}
        }
    }

    /// The fence that must resolve a name before it can answer this request.
    pub(super) fn undecided(&self, paused: &RequestPaused) -> Option<Arc<Fence>> {
        self.popups.undecided(self.tabs.get(&TabId(paused.frame_id.clone())).copied(), paused)
    }

    /// The answer to a request that the whole browser's interception has paused, unless it must wait.
    pub(super) fn request_paused(&mut self, paused: &RequestPaused) -> Option<Command> {
        let tab = TabId(paused.frame_id.clone());
        self.popups.answer(self.tabs.get(&tab).copied(), &tab, paused)
    }

    fn adopt_popup(&mut self, target: Target) -> Option<()> {
        let tab = TabId(target.target_id);
        // A page with a subtype is a prerender, which nobody sees.
        if target.kind != "page" || target.subtype.is_some() || self.contains(&tab) {
            return None;
        }
        let (host, opener) = match target.opener_id.and_then(|id| self.tabs.get_key_value(&TabId(id))) {
            Some((opener, host)) => (*host, opener.clone()),
            // A link opened with Control or the middle button names no opener.
            None => {
                let context = target.browser_context_id.as_deref()?;
                let (host, owner) = self.hosts.iter().find(|(_, owner)| owner.context.as_deref() == Some(context))?;
                if owner.opening > 0 {
                    return None;
                }
                (*host, owner.front.clone()?)
            }
        };
        let owner = self.hosts.get_mut(&host)?;
        (owner.front, owner.stacked) = (Some(tab.clone()), true);
        self.tabs.insert(tab.clone(), host);
        self.popups.popup_opened(host, &tab);
        self.tell(host, HostEvent::Popup { tab, opener });
        Some(())
    }

    fn download_started(&mut self, download: DownloadWillBegin) -> Option<()> {
        let DownloadWillBegin { guid: id, frame_id: frame, url, suggested_filename: name } = download;
        // A tab's main frame has the tab's id.
        let host = *self.tabs.get(&self.frames.get(&frame).cloned().unwrap_or(TabId(frame)))?;
        self.downloads.insert(id.clone(), host);
        self.tell(host, HostEvent::DownloadStarted { id, url, name });
        Some(())
    }

    fn download_ended(&mut self, download: &DownloadProgress) -> Option<()> {
        let (id, host) = self.downloads.remove_entry(&download.guid)?;
        // The id comes from the endpoint, and must not lead out of the folder.
        let path = self.hosts.get(&host)?.download_folder.join(PathBuf::from(&id).file_name()?);
        let event = match (download.state == DownloadState::Completed, path.exists()) {
            (true, true) => HostEvent::DownloadFinished { id, path },
            (true, false) => {
                HostEvent::DownloadFailed { id, reason: "it was saved on the browser's own machine".into() }
            }
            (false, _) => HostEvent::DownloadFailed { id, reason: "it was cancelled or broke off".into() },
        };
        self.tell(host, event);
        Some(())
    }

    fn tell(&self, host: HostId, event: HostEvent) {
        if let Some(owner) = self.hosts.get(&host) {
            let _ = owner.events.send(event);
        }
    }
}
