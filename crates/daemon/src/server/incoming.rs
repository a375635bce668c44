//! What a method's handler is given.

use std::sync::Arc;

use tabhand_protocol::{Context, Event, EventFrame, Frame, RequestId};
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

use crate::Daemon;
use crate::gate::Principal;

pub struct Incoming {
    pub daemon: Arc<Daemon>,
    pub id: RequestId,
    pub principal: Principal,
    pub context: Context,
    /// Fires on `daemon.cancel`, when the client goes, and when the daemon stops. A handler is never dropped.
    pub cancel: CancellationToken,
    pub outbox: Outbox,
}

impl Incoming {
    /// A request that the daemon makes in the owner's name. Nobody hears its events.
    pub fn from_within(daemon: &Arc<Daemon>, context: Context) -> Self {
        let outbox = Outbox { frames: mpsc::channel(1).0, closed: daemon.shutdown.clone() };
        let cancel = daemon.shutdown.child_token();
        Self { daemon: daemon.clone(), id: 0, principal: Principal::Owner, context, cancel, outbox }
    }
}

/// The way back to one client. A clone may outlive the request.
#[derive(Clone)]
pub struct Outbox {
    pub(super) frames: mpsc::Sender<Frame>,
    /// Fires when the client has gone or the daemon stops.
    pub closed: CancellationToken,
}

impl Outbox {
    /// Sends an event, as part of `request` if one is given. It waits for a slow client; false means that it has gone.
    pub async fn emit(&self, event: Event, request: Option<RequestId>) -> bool {
        self.send(Frame::Event(EventFrame { event, request })).await
    }

    /// Waits until all that was sent has been written. The writer takes a frame only after it has flushed the last.
    pub async fn flush(&self) {
        self.emit(Event::Heartbeat, None).await;
        self.frames.reserve_many(self.frames.max_capacity()).await.ok();
    }

    pub(super) async fn send(&self, frame: Frame) -> bool {
        tokio::select! {
            biased;
            sent = self.frames.send(frame) => sent.is_ok(),
            () = self.closed.cancelled() => false,
        }
    }
}
