//! A connection that carries many calls at once, for a process that lives long.

use std::collections::HashMap;
use std::io;
use std::sync::Arc;

use interprocess::local_socket::Stream;
use parking_lot::Mutex;
use serde_json::Value;
use tabhand_protocol::daemon::CancelRequest;
use tabhand_protocol::tools::{ToolCall, ToolOutput};
use tabhand_protocol::{Context, Effect, Frame, Request, RequestId, Result};
use tokio::sync::oneshot;

use super::{Client, decode, encode, lost, read_line, write};

pub struct SharedClient {
    stream: Arc<Stream>,
    state: Mutex<State>,
}

struct State {
    last_id: RequestId,
    /// `None` once the daemon has gone.
    waiting: Option<HashMap<RequestId, Waiting>>,
}

struct Waiting {
    effect: Effect,
    answer: oneshot::Sender<Result<Value>>,
}

impl SharedClient {
    pub fn new(Client { mut reader, last_id, .. }: Client) -> Arc<Self> {
        let state = Mutex::new(State { last_id, waiting: Some(HashMap::new()) });
        let client = Arc::new(Self { stream: Arc::clone(&reader.get_ref().0), state });
        let shared = Arc::clone(&client);
        std::thread::spawn(move || {
            let cause = loop {
                match read_line(&mut reader) {
                    Ok(line) => shared.deliver(&line),
                    Err(cause) => break cause,
                }
            };
            for Waiting { effect, answer } in shared.state.lock().waiting.take().unwrap_or_default().into_values() {
                let _ = answer.send(Err(lost(&cause, effect)));
            }
        });
        client
    }

    pub fn is_connected(&self) -> bool {
        self.state.lock().waiting.is_some()
    }

    /// When `cancelled` completes, the daemon is told, and its answer says how far the call got.
    pub async fn call_tool(
        &self,
        call: &ToolCall,
        context: Context,
        cancelled: impl Future<Output = ()>,
    ) -> Result<ToolOutput> {
        let (answer, mut answered) = oneshot::channel();
        let id = self.register(Waiting { effect: call.effect(), answer })?;
        self.send(Request { id, method: call.name().to_owned(), params: call.params(), context })
            .inspect_err(|_| drop(self.take(id)))?;
        let answer = tokio::select! {
            answer = &mut answered => answer,
            () = cancelled => {
                let _ = self.send(Request::new(0, &CancelRequest { id }, Context::default()));
                answered.await
            }
        };
        decode(answer.expect("every waiting call is answered")?)
    }

    fn register(&self, call: Waiting) -> Result<RequestId> {
        let State { last_id, waiting } = &mut *self.state.lock();
        let waiting = waiting.as_mut().ok_or_else(|| lost(&io::ErrorKind::BrokenPipe.into(), Effect::PassiveRead))?;
        *last_id += 1;
        waiting.insert(*last_id, call);
        Ok(*last_id)
    }

    fn send(&self, request: Request) -> Result<()> {
        write(&self.stream, &encode(request)?).map_err(|cause| lost(&cause, Effect::PassiveRead))
    }

    fn take(&self, id: RequestId) -> Option<Waiting> {
        self.state.lock().waiting.as_mut()?.remove(&id)
    }

    fn deliver(&self, line: &[u8]) {
        let (id, result) = match Frame::decode(line) {
            Ok(Frame::Response(response)) => (response.id(), Ok(response.into_result())),
            Ok(_) => return,
            Err(error) => (Frame::salvage_id(line), Err(io::Error::other(error))),
        };
        if let Some(Waiting { effect, answer }) = id.and_then(|id| self.take(id)) {
            let _ = answer.send(result.unwrap_or_else(|cause| Err(lost(&cause, effect))));
        }
    }
}
