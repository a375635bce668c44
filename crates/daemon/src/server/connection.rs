//! One client, from its handshake until it goes.

use std::collections::HashMap;
use std::io;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use futures::{FutureExt, StreamExt};
use parking_lot::Mutex;
use serde_json::Value;
use tabhand_protocol::chat::WatchChats;
use tabhand_protocol::daemon::{DaemonCall, GetStatus, Hello, Role, StopDaemon, Welcome};
use tabhand_protocol::{
    Caller, Compatibility, Error, ErrorCode, Event, EventFrame, Frame, HEARTBEAT, Method, Peer, Request, RequestId,
    Response, Result,
};
use tabhand_sessions::gate::Principal;
use tokio::io::{AsyncRead, AsyncWrite, AsyncWriteExt};
use tokio::sync::mpsc;
use tokio_util::codec::FramedRead;
use tokio_util::sync::CancellationToken;

use super::Daemon;
use super::dispatch::{dispatch, encode};
use super::incoming::{Incoming, Outbox};
use super::lines::Lines;

const MAX_IN_FLIGHT: usize = 256;

/// Frames that may wait for a slow client before their senders do.
const OUTBOX_FRAMES: usize = 256;

/// Serves a client that has the owner's access, over any byte stream.
pub async fn serve(daemon: Arc<Daemon>, stream: impl AsyncRead + AsyncWrite + Send + 'static) {
    serve_as(daemon, stream, None).await;
}

/// `caller` stands in for the surroundings of a client that has none.
pub async fn serve_as(
    daemon: Arc<Daemon>,
    stream: impl AsyncRead + AsyncWrite + Send + 'static,
    caller: Option<Caller>,
) {
    let _present = daemon.lifetime.presence.hold();
    let (reader, writer) = tokio::io::split(stream);
    let (frames, outgoing) = mpsc::channel(OUTBOX_FRAMES);
    let outbox = Outbox { frames, closed: daemon.lifetime.shutdown.child_token() };
    let gone = outbox.closed.clone().drop_guard();
    tokio::spawn(async move {
        let _gone = gone;
        write(writer, outgoing).await
    });

    let mut connection = Connection { daemon, outbox, greeted: None, in_flight: Arc::default(), subscribed: false };
    let mut lines = FramedRead::new(reader, Lines::default());
    while let Some(Ok(line)) = lines.next().await {
        let request = line.map_err(|error| (None, error)).and_then(|line| decode_request(&line));
        match request {
            Ok(mut request) => {
                request.context.caller = caller.clone().unwrap_or(request.context.caller);
                connection.receive(request).await;
            }
            Err((id, error)) => _ = connection.outbox.send(Frame::Response(Response::Failure { id, error })).await,
        }
    }
    connection.end().await;
}

fn decode_request(line: &[u8]) -> Result<Request, (Option<RequestId>, Error)> {
    match Frame::decode(line) {
        Ok(Frame::Request(request)) => Ok(request),
        Ok(_) => Err((None, Error::new(ErrorCode::BadFrame, "the daemon takes only requests"))),
        Err(error) => Err((Frame::salvage_id(line), error)),
    }
}

/// Silence is broken by heartbeats, so that a client can tell a slow call from a frozen daemon.
async fn write(writer: impl AsyncWrite, mut frames: mpsc::Receiver<Frame>) -> io::Result<()> {
    let mut writer = std::pin::pin!(writer);
    loop {
        let frame = match tokio::time::timeout(HEARTBEAT, frames.recv()).await {
            Ok(Some(frame)) => frame,
            Ok(None) => return writer.shutdown().await,
            Err(_) => Frame::Event(EventFrame { event: Event::Heartbeat, request: None }),
        };
        writer.write_all((frame.encode() + "\n").as_bytes()).await?;
        writer.flush().await?;
    }
}

struct Connection {
    daemon: Arc<Daemon>,
    outbox: Outbox,
    greeted: Option<Greeted>,
    in_flight: Arc<Mutex<HashMap<RequestId, CancellationToken>>>,
    subscribed: bool,
}

struct Greeted {
    principal: Principal,
    client: Peer,
}

impl Connection {
    async fn receive(&mut self, request: Request) {
        let id = request.id;
        let answer = match DaemonCall::decode(&request.method, &request.params) {
            Some(call) => call.and_then(|call| self.answer_at_once(call)),
            None => match self.start(request).await {
                Ok(()) => return,
                Err(error) => Err(error),
            },
        };
        self.outbox.send(Frame::Response(Response::new(id, answer))).await;
    }

    fn answer_at_once(&mut self, call: DaemonCall) -> Result<Value> {
        match call {
            DaemonCall::Hello(hello) => return self.greet(hello).map(encode::<Hello>),
            DaemonCall::CancelRequest(cancel) => {
                self.in_flight.lock().get(&cancel.id).into_iter().for_each(|token| token.cancel())
            }
            DaemonCall::Subscribe(_) => {
                self.principal(call.name())?.require_owner(call.name())?;
                self.subscribe();
            }
            DaemonCall::GetStatus(_) => {
                self.principal(call.name())?.require_owner(call.name())?;
                return Ok(encode::<GetStatus>(self.daemon.status()));
            }
            DaemonCall::StopDaemon(ref stop) => {
                self.principal(call.name())?.require_owner(call.name())?;
                self.daemon.begin_stop(stop.if_idle)?;
            }
        }
        Ok(Value::Null)
    }

    fn greet(&mut self, Hello { client, role, token }: Hello) -> Result<Welcome> {
        if self.greeted.is_some() {
            return Err(Error::new(ErrorCode::Forbidden, "a connection says hello only once"));
        }
        let principal = match (token, role) {
            (Some(token), _) => Principal::Conversation(self.daemon.gate.tokens.redeem(&token)?),
            (None, Role::Mcp) => Principal::new_mcp_client(),
            (None, Role::Owner) => Principal::Owner,
        };
        let daemon = Peer::current();
        let tools = principal.tools().map(|tools| tools.iter().cloned().collect());
        self.greeted = Some(Greeted { principal, client });
        Ok(Welcome { daemon, compatibility: daemon.meets(client), pid: self.daemon.info.pid, tools })
    }

    /// Who is calling `method`, if the handshake allows it at all.
    fn principal(&self, method: &str) -> Result<&Principal> {
        let Some(Greeted { principal, client }) = &self.greeted else {
            return Err(Error::new(ErrorCode::BadFrame, format!("the first request must be {}", Hello::NAME)));
        };
        let daemon = Peer::current();
        // Any version must be able to find and stop a daemon, or it could never replace it.
        if daemon.meets(*client) == Compatibility::Reject && ![GetStatus::NAME, StopDaemon::NAME].contains(&method) {
            return Err(client.mismatch(daemon));
        }
        Ok(principal)
    }

    fn subscribe(&mut self) {
        if std::mem::replace(&mut self.subscribed, true) {
            return;
        }
        let mut events = self.daemon.events.subscribe();
        let outbox = self.outbox.clone();
        tokio::spawn(async move {
            loop {
                tokio::select! {
                    biased;
                    event = events.recv() => if let Ok(event) = event { outbox.emit(event, None).await; },
                    () = outbox.closed.cancelled() => return,
                }
            }
        });
    }

    async fn start(&mut self, Request { id, method, params, context }: Request) -> Result<()> {
        let principal = self.principal(&method)?.clone();
        let cancel = self.register(id)?;
        let request = Incoming { id, principal, context, cancel, outbox: self.outbox.clone() };
        // An open panel watches for hours, which must not keep an upgrade from replacing the daemon.
        let working = (method != WatchChats::NAME).then(|| self.daemon.lifetime.work.hold());
        let in_flight = Arc::clone(&self.in_flight);
        let daemon = Arc::clone(&self.daemon);
        let mut handling = Box::pin(async move {
            let answer = AssertUnwindSafe(dispatch(&daemon, &request, &method, params)).catch_unwind().await;
            let answer = answer.unwrap_or_else(|_| Err(Error::new(ErrorCode::Internal, format!("{method} panicked"))));
            tracing::debug!(method, error = ?answer.as_ref().err().map(|error| error.code), "answered");
            in_flight.lock().remove(&id);
            drop(working);
            request.outbox.send(Frame::Response(Response::new(id, answer))).await;
        });
        // Starting it here puts the calls of one connection into a session's queue in the order they were sent.
        if futures::poll!(&mut handling).is_pending() {
            self.daemon.lifetime.tasks.spawn(handling);
        }
        Ok(())
    }

    fn register(&self, id: RequestId) -> Result<CancellationToken> {
        let mut in_flight = self.in_flight.lock();
        if in_flight.len() >= MAX_IN_FLIGHT {
            return Err(Error::new(
                ErrorCode::LimitExceeded,
                format!("a connection may have {MAX_IN_FLIGHT} requests in flight"),
            ));
        }
        if in_flight.contains_key(&id) {
            return Err(Error::new(ErrorCode::BadFrame, format!("request {id} is still in flight")));
        }
        Ok(in_flight.entry(id).or_insert(self.outbox.closed.child_token()).clone())
    }

    async fn end(self) {
        self.outbox.closed.cancel();
        if let Some(prefix) = self.greeted.and_then(|greeted| greeted.principal.session_prefix()) {
            self.daemon.sessions.close_where(|name| name.starts_with(&prefix)).await;
        }
    }
}
