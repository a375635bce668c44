//! One extension, from its hello until its link ends.

use std::sync::Arc;
use std::time::Duration;

use tabhand_browser::relay::{Inbox, Link, UserBrowser};
use tabhand_protocol::relay::{BrowserHello, Denial, FromExtension, NATIVE_HOST_GREETING, ToExtension};
use tabhand_protocol::{Compatibility, Event, Peer};
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncWrite, BufReader};
use tokio::time::{MissedTickBehavior, interval};

use super::channels::Channels;
use super::wire;
use crate::{Daemon, server};

/// Under the 30 s after which Chrome ends a worker whose WebSocket is silent.
const PING_EVERY: Duration = Duration::from_secs(20);
const MAX_SILENT_PINGS: u8 = 3;

/// Serves whoever connects to the owner's socket: a native host, or else an ordinary client.
pub async fn serve_socket(daemon: Arc<Daemon>, stream: impl AsyncRead + AsyncWrite + Unpin + Send + 'static) {
    let mut stream = BufReader::new(stream);
    if !stream.fill_buf().await.is_ok_and(|start| start.starts_with(NATIVE_HOST_GREETING.as_bytes())) {
        return server::serve(daemon, stream).await;
    }
    let _ = stream.read_line(&mut String::new()).await;
    let (reader, writer) = tokio::io::split(stream);
    let (link, inbox) = Link::open(wire::lines(reader, writer));
    Visit::new(daemon, link, None).run(inbox).await;
}

/// Dropping it, at any point, takes the extension off the books.
pub struct Visit {
    daemon: Arc<Daemon>,
    link: Arc<Link>,
    /// The id that its token is for. `None` behind the native host.
    device: Option<String>,
    standing: Option<Standing>,
    channels: Channels,
}

enum Standing {
    Welcome(Arc<UserBrowser>),
    /// The link stays open, or the extension would keep dialling.
    TurnedAway(String),
}

impl Visit {
    pub fn new(daemon: Arc<Daemon>, link: Arc<Link>, device: Option<String>) -> Self {
        Self { daemon, link, device, standing: None, channels: Channels::default() }
    }

    pub async fn run(mut self, mut inbox: Inbox) {
        let _present = self.daemon.presence.hold();
        let (mut pings, mut unanswered) = (interval(PING_EVERY), 0);
        pings.set_missed_tick_behavior(MissedTickBehavior::Delay);
        while unanswered <= MAX_SILENT_PINGS {
            tokio::select! {
                biased;
                message = inbox.next() => {
                    let Some(message) = message else { return };
                    unanswered = 0;
                    self.receive(message);
                }
                _ = pings.tick(), if self.device.is_some() => {
                    unanswered += 1;
                    self.link.send_urgent(&ToExtension::Ping);
                }
            }
        }
    }

    fn receive(&mut self, message: FromExtension) {
        let Some(Standing::Welcome(browser)) = &self.standing else {
            if let (None, FromExtension::Hello(hello)) = (&self.standing, message) {
                self.greet(hello);
            }
            return;
        };
        match message {
            _ if !browser.uses(&self.link) => {}
            FromExtension::ChannelFrame { channel, frame } => {
                if let Some(client) = self.channels.deliver(&self.link, channel, frame) {
                    tokio::spawn(server::serve_as(self.daemon.clone(), client, Some(server::panel::environment())));
                }
            }
            FromExtension::ChannelClosed { channel } => self.channels.close(channel),
            FromExtension::Stopped { .. } => {
                browser.receive(message);
                apply_stops(&self.daemon, browser);
            }
            _ => browser.receive(message),
        }
    }

    fn greet(&mut self, mut hello: BrowserHello) {
        let (registry, daemon) = (&self.daemon.user_browsers.registry, Peer::for_extension());
        hello.id = self.device.clone().unwrap_or(hello.id);
        let (id, label, version) = (hello.id.clone(), hello.label.clone(), hello.extension.version);
        let verdict = daemon.meets(hello.extension);
        registry.known.send_modify(|known| {
            let twin = known.browsers.get(&id).filter(|other| other.run != hello.run && other.link().is_some());
            if verdict == Compatibility::Reject {
                let problem =
                    format!("the extension in {label:?} is version {version}, and Tabhand is {}", daemon.version);
                known.problems.push(problem.clone());
                self.standing = Some(Standing::TurnedAway(problem));
                self.link.send(&ToExtension::Denied { reason: Denial::Version, daemon });
            } else if self.device.is_none() && twin.is_some_and(|other| !other.is_paired()) {
                // It comes back at once with a new id, and is counted then.
                return self.link.send(&ToExtension::Denied { reason: Denial::DuplicateId, daemon });
            } else {
                let browser = registry.browser_for(known, &hello);
                self.link.send(&ToExtension::Welcome { daemon });
                browser.connect(self.link.clone(), hello, self.device.is_some());
                self.standing = Some(Standing::Welcome(browser));
            }
            known.hosts += usize::from(self.device.is_none());
        });
        tracing::info!(id, %version, ?verdict, paired = self.device.is_some(), "an extension said hello");
        if let Some(Standing::Welcome(browser)) = &self.standing {
            apply_stops(&self.daemon, browser);
            self.daemon.announce(Event::BrowserConnected { id, label });
        }
    }
}

impl Drop for Visit {
    fn drop(&mut self) {
        let Some(standing) = self.standing.take() else { return };
        self.daemon.user_browsers.registry.known.send_modify(|known| {
            known.hosts -= usize::from(self.device.is_none());
            match standing {
                Standing::Welcome(browser) if browser.disconnect(&self.link) => {
                    let (id, label) = (browser.id.clone(), browser.info().label);
                    tracing::info!(id, "an extension's link ended");
                    self.daemon.announce(Event::BrowserDisconnected { id, label });
                }
                Standing::Welcome(_) => {}
                Standing::TurnedAway(problem) => _ = known.problems.extract_if(.., |each| *each == problem).next(),
            }
        });
    }
}

/// Brings the gate in line with what the user has stopped and allowed in this browser.
fn apply_stops(daemon: &Daemon, browser: &UserBrowser) {
    for info in daemon.sessions.list().into_iter().filter(|info| info.browser == browser.id) {
        let stopped = browser.is_stopped(&info.name);
        if let Some(session) = daemon.sessions.get(&info.name).filter(|_| stopped != info.stopped) {
            session.set_stopped(stopped);
        }
    }
}
