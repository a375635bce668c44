//! A blocking connection to the daemon. A command needs no runtime and no thread.

mod shared;
mod start;

use std::io::{self, BufRead, BufReader, Write};
use std::sync::Arc;

use interprocess::local_socket::Stream;
use interprocess::local_socket::traits::Stream as _;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tabhand_home::Home;
use tabhand_protocol::daemon::{CancelRequest, Hello, Role, StopDaemon, Welcome};
use tabhand_protocol::tools::ToolCall;
use tabhand_protocol::{
    Compatibility, Context, Effect, Error, ErrorCode, Event, Frame, HEARTBEAT, MAX_REQUEST_BYTES, Method, Peer,
    Request, RequestId, Result,
};

pub use self::shared::SharedClient;
use crate::output::warn;

/// A daemon that misses this many heartbeats is frozen.
const MISSED_HEARTBEATS: u32 = 4;

pub struct Client {
    reader: BufReader<Shared>,
    last_id: RequestId,
    pub welcome: Welcome,
}

/// Lets another thread write while one reads.
struct Shared(Arc<Stream>);

impl io::Read for Shared {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        (&*self.0).read(buffer)
    }
}

impl Client {
    /// `None` when no daemon is running. The daemon may be of any version.
    pub fn connect(home: &Home, role: Role) -> Result<Option<Self>> {
        let stream = match tabhand_home::socket::connect(home) {
            Ok(stream) => stream,
            Err(cause) if is_absent(&cause) => return Ok(None),
            Err(cause) => {
                let message = format!("cannot reach the daemon of {}: {cause}", home.root().display());
                return Err(Error::new(ErrorCode::DaemonUnavailable, message)
                    .with_hint("Check TABHAND_HOME, and that this user or sandbox may use its socket."));
            }
        };
        // Named pipes have no timeouts.
        let _ = stream.set_recv_timeout(Some(HEARTBEAT * MISSED_HEARTBEATS));
        let _ = stream.set_send_timeout(Some(HEARTBEAT * MISSED_HEARTBEATS));
        let mut reader = BufReader::with_capacity(64 << 10, Shared(Arc::new(stream)));
        let hello = encode(Request::new(0, &Hello::new(role, token()), Context::default()))?;
        match write(&reader.get_ref().0, &hello).and_then(|()| read_answer(&mut reader, 0, |_| {})) {
            Ok(welcome) => Ok(Some(Self { reader, last_id: 0, welcome: decode(welcome?)? })),
            // It was on its way out.
            Err(cause) if is_absent(&cause) => Ok(None),
            Err(cause) => Err(lost(&cause, Effect::PassiveRead)),
        }
    }

    /// Connects to a daemon that this version can work with. An idle older one is replaced.
    pub fn connect_or_start(home: &Home, role: Role) -> Result<Self> {
        let mut client = Self::connect(home, role)?.map_or_else(|| start::start(home, role), Ok)?;
        let ours = Peer::current();
        if client.welcome.daemon.version < ours.version && start::allowed() && client.stop(true).is_ok() {
            client = start::start(home, role)?;
        }
        match ours.meets(client.welcome.daemon) {
            Compatibility::Same => {}
            Compatibility::Skew => warn(format_args!(
                "the daemon is version {} and this is {}; `tabhand daemon stop` ends its sessions and lets this one start",
                client.welcome.daemon.version, ours.version
            )),
            Compatibility::Reject => return Err(ours.mismatch(client.welcome.daemon)),
        }
        Ok(client)
    }

    pub fn call<M: Method>(&mut self, params: &M, context: Context) -> Result<M::Output> {
        self.call_streaming(params, context, |_| {})
    }

    /// Hands each event to `on_event` until the answer comes.
    pub fn call_streaming<M: Method>(
        &mut self,
        params: &M,
        context: Context,
        on_event: impl FnMut(Event),
    ) -> Result<M::Output> {
        let id = self.send(M::NAME, json!(params), context)?;
        decode(self.answer(id, M::EFFECT, on_event)?)
    }

    /// The result is left as JSON, so that `--json` passes on the fields of a newer daemon.
    pub fn call_tool(&mut self, call: &ToolCall, context: Context) -> Result<Value> {
        let id = self.send(call.name(), call.params(), context)?;
        self.answer(id, call.effect(), |_| {})
    }

    pub fn send(&mut self, method: &str, params: Value, context: Context) -> Result<RequestId> {
        self.last_id += 1;
        let line = encode(Request { id: self.last_id, method: method.to_owned(), params, context })?;
        // The daemon acts only on a whole line, so a failed write has done nothing.
        write(&self.reader.get_ref().0, &line).map_err(|cause| lost(&cause, Effect::PassiveRead))?;
        Ok(self.last_id)
    }

    /// Lets another thread ask the daemon to cut request `id` short. Its answer still comes.
    pub fn canceller(&self, id: RequestId) -> impl FnOnce() + Send + use<> {
        let stream = Arc::clone(&self.reader.get_ref().0);
        move || {
            let request = encode(Request::new(0, &CancelRequest { id }, Context::default()));
            request.iter().for_each(|line| drop(write(&stream, line)));
        }
    }

    /// Waits for the answer to `id`. If the daemon goes first, `effect` decides whether the outcome is unknown.
    pub fn answer(&mut self, id: RequestId, effect: Effect, on_event: impl FnMut(Event)) -> Result<Value> {
        read_answer(&mut self.reader, id, on_event).map_err(|cause| lost(&cause, effect))?
    }

    /// Returns once the daemon's process has ended.
    pub fn stop(&mut self, if_idle: bool) -> Result<()> {
        let id = self.send(StopDaemon::NAME, json!(StopDaemon { if_idle }), Context::default())?;
        let answered = read_answer(&mut self.reader, id, |_| {});
        let ended = match answered {
            Ok(answer) => answer.map(|_| io::copy(&mut self.reader, &mut io::sink()).map(drop))?,
            Err(cause) => Err(cause),
        };
        ended.or_else(|cause| if is_absent(&cause) { Ok(()) } else { Err(lost(&cause, Effect::PassiveRead)) })
    }
}

/// A conversation's token. It never travels in arguments, which other users can read.
pub fn token() -> Option<String> {
    std::env::var("TABHAND_TOKEN").ok()
}

fn encode(request: Request) -> Result<String> {
    let line = Frame::Request(request).encode();
    if line.len() > MAX_REQUEST_BYTES { Err(Frame::too_large()) } else { Ok(line + "\n") }
}

fn write(mut stream: &Stream, line: &str) -> io::Result<()> {
    stream.write_all(line.as_bytes())
}

fn read_line(reader: &mut impl BufRead) -> io::Result<Vec<u8>> {
    let mut line = Vec::new();
    reader.read_until(b'\n', &mut line)?;
    if line.ends_with(b"\n") { Ok(line) } else { Err(io::ErrorKind::UnexpectedEof.into()) }
}

fn read_answer(reader: &mut impl BufRead, id: RequestId, mut on_event: impl FnMut(Event)) -> io::Result<Result<Value>> {
    loop {
        let line = read_line(reader)?;
        match Frame::decode(&line) {
            Ok(Frame::Response(response)) if response.id().is_none_or(|answered| answered == id) => {
                return Ok(response.into_result());
            }
            Ok(Frame::Event(frame)) => on_event(frame.event),
            Err(error) if Frame::salvage_id(&line) == Some(id) => return Err(io::Error::other(error)),
            // A newer daemon may know more events.
            Ok(_) | Err(_) => {}
        }
    }
}

pub fn decode<T: DeserializeOwned>(result: Value) -> Result<T> {
    serde_json::from_value(result).map_err(|cause| {
        Error::new(
            ErrorCode::VersionMismatch,
            format!("the call was done, but this version cannot read its answer: {cause}"),
        )
    })
}

fn is_absent(cause: &io::Error) -> bool {
    use io::ErrorKind::{BrokenPipe, ConnectionRefused, ConnectionReset, NotFound, UnexpectedEof};
    matches!(cause.kind(), NotFound | ConnectionRefused | ConnectionReset | BrokenPipe | UnexpectedEof)
}

fn lost(cause: &io::Error, effect: Effect) -> Error {
    let frozen = matches!(cause.kind(), io::ErrorKind::WouldBlock | io::ErrorKind::TimedOut);
    let what = match cause {
        _ if frozen => "the daemon has stopped answering".to_owned(),
        _ if is_absent(cause) => "the daemon exited before it answered".to_owned(),
        _ => format!("the daemon's answer cannot be read ({cause})"),
    };
    let error = if frozen {
        Error::new(ErrorCode::Timeout, what).with_hint("End its process, whose id is in daemon.json in TABHAND_HOME.")
    } else {
        Error::new(ErrorCode::DaemonUnavailable, what)
    };
    error.cut_short(effect, true)
}
