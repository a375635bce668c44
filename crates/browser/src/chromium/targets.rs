//! Which session each tab, popup and download of a browser belongs to.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use serde_json::Value;
use tokio::sync::mpsc::{self, UnboundedReceiver, UnboundedSender};

use super::popups::{Command, PopupGuard};
use super::strays::Strays;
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

    pub fn tab_closed(&mut self, tab: &TabId) {
        if let Some(host) = self.tabs.remove(tab) {
            self.popups.release(tab);
            self.frames.retain(|_, holder| holder != tab);
            self.tell(host, HostEvent::TabClosed { tab: tab.clone() });
        }
    }

    pub fn tab_event(&mut self, tab: &TabId, method: &str, params: &Value) {
        match method {
            "Page.frameAttached" | "Page.downloadWillBegin" => {
                drop(self.frames.insert(text(params, "frameId"), tab.clone()))
            }
            "Page.frameDetached" if params["reason"] != "swap" => drop(self.frames.remove(&text(params, "frameId"))),
            _ => {}
        }
    }

    pub fn browser_event(&mut self, method: &str, params: &Value) {
        match method {
            "Target.targetCreated" => _ = self.adopt_popup(&params["targetInfo"]),
            "Target.targetDestroyed" => self.tab_closed(&TabId(text(params, "targetId"))),
            "Browser.downloadWillBegin" => {
                if let (None, Some(strays)) = (self.download_started(params), &mut self.strays) {
                    strays.started(text(params, "guid"), text(params, "suggestedFilename"));
                }
            }
            "Browser.downloadProgress" if params["state"] != "inProgress" => {
                if let (None, Some(strays)) = (self.download_ended(params), &mut self.strays) {
                    strays.ended(&text(params, "guid"));
                }
            }
            _ => {}
        }
    }

    /// The answer to a request that the whole browser's interception has paused, unless it must wait.
    pub fn undecided(&self, paused: &Value) -> Option<Arc<Fence>> {
        self.popups.undecided(self.tabs.get(&TabId(text(paused, "frameId"))).copied(), paused)
    }

    pub fn request_paused(&mut self, paused: &Value) -> Option<Command> {
        let tab = TabId(text(paused, "frameId"));
        self.popups.answer(self.tabs.get(&tab).copied(), &tab, paused)
    }

    fn adopt_popup(&mut self, target: &Value) -> Option<()> {
        let tab = TabId(text(target, "targetId"));
        // A page with a subtype is a prerender, which nobody sees.
        if target["type"] != "page" || target["subtype"].is_string() || self.contains(&tab) {
            return None;
        }
        let opener = TabId(text(target, "openerId"));
        let (host, opener) = match self.tabs.get(&opener) {
            Some(host) => (*host, opener),
            // A link opened with Control or the middle button names no opener.
            None => {
                let context = target["browserContextId"].as_str()?;
                let (host, owner) = self.hosts.iter().find(|(_, owner)| owner.context.as_deref() == Some(context))?;
                (*host, owner.front.clone().filter(|_| owner.opening == 0)?)
            }
        };
        let owner = self.hosts.get_mut(&host)?;
        (owner.front, owner.stacked) = (Some(tab.clone()), true);
        self.tabs.insert(tab.clone(), host);
        self.popups.popup_opened(host, &tab);
        self.tell(host, HostEvent::Popup { tab, opener });
        Some(())
    }

    fn download_started(&mut self, download: &Value) -> Option<()> {
        // A tab's main frame has the tab's id.
        let frame = text(download, "frameId");
        let host = *self.tabs.get(&self.frames.get(&frame).cloned().unwrap_or(TabId(frame)))?;
        let (id, url, name) = (text(download, "guid"), text(download, "url"), text(download, "suggestedFilename"));
        self.downloads.insert(id.clone(), host);
        self.tell(host, HostEvent::DownloadStarted { id, url, name });
        Some(())
    }

    fn download_ended(&mut self, download: &Value) -> Option<()> {
        let (id, host) = self.downloads.remove_entry(&text(download, "guid"))?;
        // The id comes from the endpoint, and must not lead out of the folder.
        let path = self.hosts.get(&host)?.download_folder.join(PathBuf::from(&id).file_name()?);
        let event = match (download["state"] == "completed", path.exists()) {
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

fn text(params: &Value, field: &str) -> String {
    params[field].as_str().unwrap_or_default().to_owned()
}
