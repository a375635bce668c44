//! One extension, from its hello until its link ends.

use std::sync::Arc;
use std::time::Duration;

use tabhand_browser::relay::{Inbox, Link, UserBrowser};
use tabhand_protocol::relay::{BrowserHello, Denial, FromExtension, NATIVE_HOST_GREETING, ToExtension};
use tabhand_protocol::{Compatibility, Event, Peer};
use tabhand_sessions::sessions::Sessions;
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncWrite, BufReader};
use tokio::time::{MissedTickBehavior, interval};

use super::channels::Channels;
use super::{Daemon, connection, wire};
use crate::inherited::panel_caller;

/// Under the 30 s after which Chrome ends a worker whose WebSocket is silent.
const PING_EVERY: Duration = Duration::from_secs(20);
const MAX_SILENT_PINGS: u8 = 3;

/// Serves whoever connects to the owner's socket: a native host, or else an ordinary client.
pub async fn serve_socket(daemon: Arc<Daemon>, stream: impl AsyncRead + AsyncWrite + Unpin + Send + 'static) {
    let mut stream = BufReader::new(stream);
    if !stream.fill_buf().await.is_ok_and(|start| start.starts_with(NATIVE_HOST_GREETING.as_bytes())) {
        return connection::serve(daemon, stream).await;
    }
    let _ = stream.read_line(&mut String::new()).await;
    let (reader, writer) = tokio::io::split(stream);
    let (link, inbox) = Link::open(wire::lines(reader, writer));
    ExtensionConnection::new(daemon, link, None).run(inbox).await;
}

/// Dropping it, at any point, marks the extension's browser as disconnected.
pub struct ExtensionConnection {
    daemon: Arc<Daemon>,
    link: Arc<Link>,
    /// The id that its token is for. `None` behind the native host.
    device: Option<String>,
    greeting: Option<Greeting>,
    channels: Channels,
}

enum Greeting {
    Welcome(Arc<UserBrowser>),
    /// The link stays open, or the extension would keep dialling.
    TurnedAway(String),
}

impl ExtensionConnection {
    pub fn new(daemon: Arc<Daemon>, link: Arc<Link>, device: Option<String>) -> Self {
        Self { daemon, link, device, greeting: None, channels: Channels::default() }
    }

    pub async fn run(mut self, mut inbox: Inbox) {
        let _present = self.daemon.lifetime.presence.hold();
        let mut pings = interval(PING_EVERY);
        let mut unanswered = 0;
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
        let Some(Greeting::Welcome(browser)) = &self.greeting else {
            if let (None, FromExtension::Hello(hello)) = (&self.greeting, message) {
                self.greet(hello);
            }
            return;
        };
        match message {
            _ if !browser.uses(&self.link) => {}
            FromExtension::ChannelFrame { channel, frame } => {
                if let Some(client) = self.channels.deliver(&self.link, channel, frame) {
                    tokio::spawn(connection::serve_as(self.daemon.clone(), client, Some(panel_caller())));
                }
            }
            FromExtension::ChannelClosed { channel } => self.channels.close(channel),
            FromExtension::Stopped { .. } => {
                browser.receive(message);
                apply_stops(&self.daemon.sessions, browser);
            }
            _ => browser.receive(message),
        }
    }

    fn greet(&mut self, mut hello: BrowserHello) {
        let registry = &self.daemon.browsers.user.registry;
        let daemon = Peer::for_extension();
        hello.id = self.device.clone().unwrap_or(hello.id);
        let id = hello.id.clone();
        let label = hello.label.clone();
        let version = hello.extension.version;
        let verdict = daemon.meets(hello.extension);
        registry.known.send_modify(|known| {
            let twin = known.browsers.get(&id).filter(|other| other.run != hello.run && other.link().is_some());
            if verdict == Compatibility::Reject {
                let problem =
                    format!("the extension in {label:?} is version {version}, and Tabhand is {}", daemon.version);
                known.problems.push(problem.clone());
                self.greeting = Some(Greeting::TurnedAway(problem));
                self.link.send(&ToExtension::Denied { reason: Denial::Version, daemon });
            } else if self.device.is_none() && twin.is_some_and(|other| !other.is_paired()) {
                // It comes back at once with a new id, and is counted then.
                return self.link.send(&ToExtension::Denied { reason: Denial::DuplicateId, daemon });
            } else {
                let browser = registry.browser_for(known, &hello);
                self.link.send(&ToExtension::Welcome { daemon });
                browser.connect(self.link.clone(), hello, self.device.is_some());
                self.greeting = Some(Greeting::Welcome(browser));
            }
            known.hosts += usize::from(self.device.is_none());
        });
        tracing::info!(id, %version, ?verdict, paired = self.device.is_some(), "an extension said hello");
        if let Some(Greeting::Welcome(browser)) = &self.greeting {
            apply_stops(&self.daemon.sessions, browser);
            self.daemon.announce(Event::BrowserConnected { id, label });
        }
    }
}

impl Drop for ExtensionConnection {
    fn drop(&mut self) {
        let Some(greeting) = self.greeting.take() else { return };
        self.daemon.browsers.user.registry.known.send_modify(|known| {
            known.hosts -= usize::from(self.device.is_none());
            match greeting {
                Greeting::Welcome(browser) if browser.disconnect(&self.link) => {
                    let id = browser.id.clone();
                    let label = browser.info().label;
                    tracing::info!(id, "an extension's link ended");
                    self.daemon.announce(Event::BrowserDisconnected { id, label });
                }
                Greeting::Welcome(_) => {}
                Greeting::TurnedAway(problem) => _ = known.problems.extract_if(.., |each| *each == problem).next(),
            }
        });
    }
}

/// Brings the gate in line with what the user has stopped and allowed in this browser.
fn apply_stops(sessions: &Sessions, browser: &UserBrowser) {
    for info in sessions.list().into_iter().filter(|info| info.browser == browser.id) {
        let stopped = browser.is_stopped(&info.name);
        if stopped != info.stopped
            && let Some(session) = sessions.get(&info.name)
        {
            session.set_stopped(stopped);
        }
    }
}
