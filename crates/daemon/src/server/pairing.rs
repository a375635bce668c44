//! The loopback WebSocket for browsers that cannot reach the native host. It is open only while one is expected.

use std::net::{Ipv4Addr, SocketAddr};
use std::ops::Range;
use std::sync::Arc;
use std::time::{Duration, Instant};

use tabhand_browser::relay::{Inbox, Link};
use tabhand_home::Home;
use tabhand_home::extension::is_our_extension;
use tabhand_protocol::browsers::{PairingLink, StartPairing};
use tabhand_protocol::relay::{Denial, FromExtension, ToExtension};
use tabhand_protocol::remedy::Remedy;
use tabhand_protocol::{Error, ErrorCode, Peer, Result};
use tabhand_sessions::browsers::Browsers;
use tabhand_sessions::user_browsers::devices::{Admission, CODE_LIFE, PairedDevice};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{Semaphore, broadcast};
use tokio::task::JoinHandle;
use tokio::time::{sleep, timeout};
use tokio_tungstenite::tungstenite::handshake::server::{Callback, ErrorResponse, Request, Response};
use tokio_tungstenite::tungstenite::http::{StatusCode, header};
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use url::Url;

use super::extension::ExtensionConnection;
use super::{Daemon, wire};

/// Bounds what callers can hold before they have shown a secret.
const MAX_STRANGERS: usize = 16;
const STRANGER_WAIT: Duration = Duration::from_secs(10);

const ANY_PORT: u16 = 0;
/// Paired browsers come back to the same port. Systems lend the ports above these to any program, and could lend ours
/// while the daemon is stopped.
const LASTING_PORTS: Range<u16> = 20_000..32_768;
const PORTS_TRIED: usize = 20;

pub struct Pairing {
    browsers: Arc<Browsers>,
    listening: tokio::sync::Mutex<Option<(u16, JoinHandle<()>)>>,
    revoked: broadcast::Sender<String>,
}

impl Pairing {
    pub fn new(browsers: Arc<Browsers>) -> Self {
        Self { browsers, listening: tokio::sync::Mutex::default(), revoked: broadcast::Sender::new(64) }
    }

    pub async fn port(&self) -> Option<u16> {
        self.listening.lock().await.as_ref().map(|(port, _)| *port)
    }

    pub async fn resume(&self, daemon: &Arc<Daemon>) -> Result<()> {
        if let Some(port) = self
            .browsers
            .user
            .with_devices(|devices| Ok(if devices.all().is_empty() { None } else { devices.port() }))?
        {
            self.listen(daemon, port).await?;
        }
        Ok(())
    }

    pub async fn start(&self, daemon: &Arc<Daemon>, StartPairing { port, url }: StartPairing) -> Result<PairingLink> {
        let url = url.as_deref().map(public_address).transpose()?;
        let (earlier, in_use) =
            self.browsers.user.with_devices(|devices| Ok((devices.port(), !devices.all().is_empty())))?;
        let port = match self.listen(daemon, port.or(earlier).unwrap_or(ANY_PORT)).await {
            Err(_) if port.is_none() && !in_use => self.listen(daemon, ANY_PORT).await?,
            bound => bound?,
        };
        let code = self.browsers.user.with_devices(|devices| devices.new_code(port, Instant::now()));
        let waiting = daemon.lifetime.presence.hold();
        let daemon = daemon.clone();
        tokio::spawn(async move {
            sleep(CODE_LIFE).await;
            daemon.pairing.close_if_unused().await;
            drop(waiting);
        });
        let link = format!("{}#{}", url.unwrap_or_else(|| format!("ws://127.0.0.1:{port}/")), code?);
        Ok(PairingLink { link, port, expires_in_seconds: CODE_LIFE.as_secs() })
    }

    pub async fn revoke(&self, id: &str) -> Result<PairedDevice> {
        let device = self.browsers.user.with_devices(|devices| devices.revoke(id))?;
        let _ = self.revoked.send(id.to_owned());
        self.close_if_unused().await;
        Ok(device)
    }

    async fn listen(&self, daemon: &Arc<Daemon>, wanted: u16) -> Result<u16> {
        let mut listening = self.listening.lock().await;
        if listening.as_ref().is_some_and(|(port, _)| *port == wanted) {
            return Ok(wanted);
        }
        let refused = |cause| {
            Error::new(ErrorCode::Conflict, format!("cannot listen on 127.0.0.1:{wanted}: {cause}"))
                .with_hint("Free that port, or pair again on another.")
                .and_remedy(Remedy::flag("--port"))
        };
        let ports = match wanted {
            ANY_PORT => std::iter::repeat_with(|| rand::random_range(LASTING_PORTS)).take(PORTS_TRIED).collect(),
            port => vec![port],
        };
        let addresses: Vec<_> = ports.into_iter().map(|port| SocketAddr::from((Ipv4Addr::LOCALHOST, port))).collect();
        let listener = TcpListener::bind(&addresses[..]).await.map_err(refused)?;
        let port = listener.local_addr().map_err(refused)?.port();
        if let Some((_, earlier)) = listening.replace((port, tokio::spawn(accept(daemon.clone(), listener)))) {
            earlier.abort();
        }
        Ok(port)
    }

    /// Once this returns, the next daemon can take the port.
    pub async fn close(&self) {
        self.close_unless(|| false).await;
    }

    async fn close_if_unused(&self) {
        let user = &self.browsers.user;
        self.close_unless(|| user.with_devices(|devices| Ok(devices.expects_callers(Instant::now()))) == Ok(true))
            .await;
    }

    async fn close_unless(&self, is_needed: impl FnOnce() -> bool) {
        let mut listening = self.listening.lock().await;
        if let Some((_, accepting)) = listening.take_if(|_| !is_needed()) {
            accepting.abort();
            let _ = accepting.await;
        }
    }

    /// The id of the browser that showed a good secret.
    async fn authenticate(&self, link: &Link, inbox: &mut Inbox) -> Option<String> {
        let FromExtension::Challenge { browser, nonce } = inbox.next_short().await? else { return None };
        let digests =
            self.browsers.user.with_devices(|devices| Ok(devices.proofs(&browser, &nonce, Instant::now()))).ok()?;
        link.send_urgent(&ToExtension::Proof { digests });
        let FromExtension::Authenticate { secret } = inbox.next_short().await? else { return None };
        let admission = self.browsers.user.with_devices(|devices| devices.admit(&browser, &secret, Instant::now()));
        let token = match admission.inspect_err(|error| tracing::warn!(%error, "cannot pair")).ok()? {
            Admission::Refused => return None,
            Admission::Known => None,
            Admission::Paired(token) => Some(token),
        };
        link.send_urgent(&ToExtension::Admitted { token });
        Some(browser)
    }
}

/// The extension applies the same rule to a link.
fn public_address(text: &str) -> Result<String> {
    let is_loopback = |url: &Url| matches!(url.host_str(), Some("127.0.0.1" | "localhost" | "[::1]"));
    let usable =
        |url: &Url| url.fragment().is_none() && (url.scheme() == "wss" || url.scheme() == "ws" && is_loopback(url));
    Url::parse(text).ok().filter(usable).map(String::from).ok_or_else(|| {
        Error::new(ErrorCode::InvalidUrl, format!("a browser cannot pair with {text:?}"))
            .with_hint("Give wss://HOST/PATH for a TLS proxy, or ws://127.0.0.1:PORT for a tunnel.")
    })
}

async fn accept(daemon: Arc<Daemon>, listener: TcpListener) {
    let strangers = Arc::new(Semaphore::new(MAX_STRANGERS));
    while let Ok(place) = strangers.clone().acquire_owned().await {
        match listener.accept().await {
            Ok((stream, _)) => drop(tokio::spawn(serve(daemon.clone(), stream, place))),
            Err(_) => sleep(Duration::from_secs(1)).await,
        }
    }
}

async fn serve(daemon: Arc<Daemon>, stream: TcpStream, stranger: impl Send) -> Option<()> {
    let pairing = &daemon.pairing;
    let mut revoked = pairing.revoked.subscribe();
    stream.set_nodelay(true).ok()?;
    let limit = Some(wire::MAX_TEXT_BYTES);
    let config = WebSocketConfig::default().max_message_size(limit).max_frame_size(limit);
    let upgrade = tokio_tungstenite::accept_hdr_async_with_config(stream, OnlyOurExtension(&daemon.home), Some(config));
    let (link, mut inbox) = Link::open(wire::websocket(timeout(STRANGER_WAIT, upgrade).await.ok()?.ok()?));
    let deny = || link.send_urgent(&ToExtension::Denied { reason: Denial::Credential, daemon: Peer::current() });
    let Some(id) = timeout(STRANGER_WAIT, pairing.authenticate(&link, &mut inbox)).await.ok()? else {
        deny();
        return None;
    };
    drop(stranger);

    let was_revoked = async {
        while revoked.recv().await.is_err() || pairing.browsers.user.device_ids().contains(&id) {}
        deny();
    };
    tokio::select! {
        biased;
        () = was_revoked => {}
        () = ExtensionConnection::new(daemon.clone(), link.clone(), Some(id.clone())).run(inbox) => {}
    }
    Some(())
}

/// A page cannot forge its origin. Any other program can, which is why a secret is needed too.
struct OnlyOurExtension<'a>(&'a Home);

impl Callback for OnlyOurExtension<'_> {
    fn on_request(self, request: &Request, response: Response) -> Result<Response, ErrorResponse> {
        let origin = request.headers().get(header::ORIGIN).and_then(|origin| origin.to_str().ok());
        if origin.is_some_and(|origin| is_our_extension(self.0.root(), origin)) {
            return Ok(response);
        }
        let mut refusal = ErrorResponse::new(Some("only the Tabhand extension may connect".to_owned()));
        *refusal.status_mut() = StatusCode::FORBIDDEN;
        Err(refusal)
    }
}
