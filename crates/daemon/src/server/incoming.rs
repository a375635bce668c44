//! A request that is being answered, and the way back to its client.

use tabhand_chat::request::send::Sender;
use tabhand_protocol::chat::MessageOrigin;
use tabhand_protocol::{Context, Error, ErrorCode, Event, EventFrame, Frame, RequestId, Result};
use tabhand_sessions::gate::Principal;
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

pub struct Incoming {
    pub id: RequestId,
    pub principal: Principal,
    pub context: Context,
    /// Fires on `daemon.cancel`, when the client goes, and when the daemon stops. A handler is never dropped.
    pub cancel: CancellationToken,
    pub outbox: Outbox,
}

impl Incoming {
    /// This client as the sender of a message.
    pub fn sender(&self) -> Sender {
        Sender {
            context: self.context.clone(),
            origin: MessageOrigin::Client,
            cancel: self.cancel.clone(),
            gone: Some(self.outbox.closed.clone()),
        }
    }

    pub async fn unless_cancelled<T>(&self, work: impl Future<Output = Result<T>>) -> Result<T> {
        self.cancel
            .run_until_cancelled(work)
            .await
            .unwrap_or_else(|| Err(Error::new(ErrorCode::Cancelled, "cancelled")))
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
