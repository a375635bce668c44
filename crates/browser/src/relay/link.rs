//! One connection to the extension: requests matched to answers, and long messages cut into chunks.

use std::collections::HashMap;
use std::io;
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use futures::future::BoxFuture;
use futures::stream::BoxStream;
use futures::{FutureExt, Sink, SinkExt, StreamExt};
use parking_lot::Mutex;
use serde_json::Value;
use tabhand_protocol::relay::{CHUNK_BYTES, Chunk, FromExtension, MAX_MESSAGE_BYTES, ToExtension};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::sync::oneshot;

use crate::CdpError;

type Outgoing = Pin<Box<dyn Sink<String, Error = io::Error> + Send>>;
type Answer = Result<Value, CdpError>;

/// Whatever carries whole texts in order.
pub struct Wire {
    pub incoming: BoxStream<'static, String>,
    pub outgoing: Outgoing,
}

pub struct Link {
    ordinary: UnboundedSender<String>,
    urgent: UnboundedSender<String>,
    /// `None` once the link has ended.
    pending: Mutex<Option<HashMap<u64, oneshot::Sender<Answer>>>>,
    next_id: AtomicU64,
}

/// The receiving half of a link. Dropping it ends the link, and fails every request in flight.
pub struct Inbox {
    link: Arc<Link>,
    incoming: BoxStream<'static, String>,
    joined: String,
    _keeps_writer: oneshot::Sender<()>,
}

impl Link {
    pub fn open(wire: Wire) -> (Arc<Self>, Inbox) {
        let ((ordinary, ordinary_queue), (urgent, urgent_queue)) = (unbounded_channel(), unbounded_channel());
        let (keeps_writer, ended) = oneshot::channel();
        tokio::spawn(write(wire.outgoing, ordinary_queue, urgent_queue, ended));
        let pending = Mutex::new(Some(HashMap::new()));
        let link = Arc::new(Self { ordinary, urgent, pending, next_id: AtomicU64::new(1) });
        (link.clone(), Inbox { link, incoming: wire.incoming, joined: String::new(), _keeps_writer: keeps_writer })
    }

    pub fn send(&self, message: &ToExtension) {
        let _ = self.ordinary.send(message.encode());
    }

    /// For a short message that must not wait behind bulk data. It is sent even if the link ends right after.
    pub fn send_urgent(&self, message: &ToExtension) {
        let _ = self.urgent.send(message.encode());
    }

    /// Queues the message that `build` makes from a fresh id. It is never sent again.
    pub(super) fn request(&self, build: impl FnOnce(u64) -> ToExtension) -> BoxFuture<'static, Answer> {
        let id = self.next_id.fetch_add(1, Ordering::Relaxed);
        let (answer, answered) = oneshot::channel();
        let text = build(id).encode();
        if text.len() > MAX_MESSAGE_BYTES {
            let limit = format!("a message to the browser may be at most {} MiB", MAX_MESSAGE_BYTES >> 20);
            let _ = answer.send(Err(CdpError::Refused(limit)));
        } else if let Some(pending) = self.pending.lock().as_mut() {
            pending.insert(id, answer);
            let _ = self.ordinary.send(text);
        }
        let lost = |_| Err(CdpError::Lost("the link to the browser dropped".to_owned()));
        answered.map(move |answer| answer.unwrap_or_else(lost)).boxed()
    }

    /// Those in flight and all later ones.
    pub(super) fn fail_requests(&self) {
        self.pending.lock().take();
    }

    fn answer(&self, id: u64, answer: Answer) {
        if let Some(waiting) = self.pending.lock().as_mut().and_then(|pending| pending.remove(&id)) {
            let _ = waiting.send(answer);
        }
    }
}

impl Inbox {
    /// The very next message, for a caller who may not yet fill our memory with chunks.
    pub async fn next_short(&mut self) -> Option<FromExtension> {
        decode(&self.incoming.next().await?)
    }

    /// The next message that is not an answer. Safe to cancel.
    pub async fn next(&mut self) -> Option<FromExtension> {
        loop {
            let mut message = decode(&self.incoming.next().await?);
            if let Some(FromExtension::Chunk(chunk)) = message {
                if self.joined.len() + chunk.text.len() > MAX_MESSAGE_BYTES {
                    tracing::warn!("the extension sent a message of over {} MiB", MAX_MESSAGE_BYTES >> 20);
                    return None;
                }
                self.link.send_urgent(&ToExtension::ChunkReceived);
                self.joined.push_str(&chunk.text);
                message = if chunk.last { decode(&std::mem::take(&mut self.joined)) } else { None };
            }
            match message {
                Some(FromExtension::Done { id, result }) => self.link.answer(id, Ok(result)),
                Some(FromExtension::Failed { id, message }) => self.link.answer(id, Err(CdpError::Refused(message))),
                Some(message) => return Some(message),
                None => {}
            }
        }
    }
}

impl Drop for Inbox {
    fn drop(&mut self) {
        self.link.fail_requests();
    }
}

fn decode(text: &str) -> Option<FromExtension> {
    // Serde's own message may quote a page, which must stay out of the log.
    serde_json::from_str(text)
        .inspect_err(|cause| tracing::warn!("ignored a message from the extension: {:?} error", cause.classify()))
        .ok()
}

async fn write(
    mut sink: Outgoing,
    mut ordinary: UnboundedReceiver<String>,
    mut urgent: UnboundedReceiver<String>,
    mut ended: oneshot::Receiver<()>,
) -> io::Result<()> {
    let mut long = Chunks::default();
    loop {
        let text = tokio::select! {
            biased;
            Some(text) = urgent.recv() => text,
            // What still waits is dropped: its callers have been told that it failed.
            _ = &mut ended => return sink.close().await,
            Some(chunk) = async { long.next() } => ToExtension::Chunk(chunk).encode(),
            Some(text) = ordinary.recv() => {
                if text.len() > CHUNK_BYTES {
                    long = Chunks { text, sent: 0 };
                    continue;
                }
                text
            }
        };
        sink.send(text).await?;
    }
}

#[derive(Default)]
struct Chunks {
    text: String,
    sent: usize,
}

impl Iterator for Chunks {
    type Item = Chunk;

    fn next(&mut self) -> Option<Chunk> {
        let end = self.text.floor_char_boundary(self.sent + CHUNK_BYTES);
        let chunk = Chunk { text: self.text[self.sent..end].to_owned(), last: end == self.text.len() };
        self.sent = end;
        if chunk.last {
            *self = Self::default();
        }
        (!chunk.text.is_empty()).then_some(chunk)
    }
}

#[cfg(test)]
mod tests {
    use futures::channel::mpsc;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use serde_json::json;
    use tabhand_protocol::relay::CommandKind;

    use super::*;

    /// A link, with the extension's two ends of its wire. The wire holds one text at a time.
    fn link() -> (Arc<Link>, Inbox, mpsc::UnboundedSender<String>, mpsc::Receiver<String>) {
        let ((say, incoming), (outgoing, heard)) = (mpsc::unbounded(), mpsc::channel(0));
        let outgoing = Box::pin(outgoing.sink_map_err(io::Error::other));
        let (link, inbox) = Link::open(Wire { incoming: incoming.boxed(), outgoing });
        (link, inbox, say, heard)
    }

    fn command(text: &str) -> impl FnOnce(u64) -> ToExtension {
        let params = json!({ "text": text });
        |id| ToExtension::Cdp {
            id,
            tab: 1,
            child: None,
            method: "Input.insertText".to_owned(),
            params,
            kind: CommandKind::Input,
        }
    }

    #[tokio::test]
    async fn an_urgent_message_overtakes_chunks_and_an_ordinary_one_does_not() {
        let (link, _inbox, _say, mut heard) = link();
        drop(link.request(command(&"x".repeat(8 * CHUNK_BYTES))));
        link.send(&ToExtension::Withdraw { prompt: 1 });
        heard.next().await;
        link.send_urgent(&ToExtension::Ping);
        let rest: Vec<ToExtension> = heard.take(10).map(|text| serde_json::from_str(&text).unwrap()).collect().await;
        assert!(rest[..2].contains(&ToExtension::Ping));
        assert_eq!(rest[9], ToExtension::Withdraw { prompt: 1 });
    }

    #[tokio::test]
    async fn nonsense_is_skipped_and_the_end_fails_what_is_in_flight() {
        let (link, mut inbox, say, _heard) = link();
        let first = link.request(command("a"));
        let second = link.request(command("b"));
        let done = r#"{"type":"done","data":{"id":1,"result":7}}"#;
        for text in ["{", r#"{"type":"from_the_future"}"#, done] {
            say.unbounded_send(text.to_owned()).unwrap();
        }
        drop(say);
        assert_eq!(inbox.next().await, None);
        drop(inbox);
        assert_eq!(first.await, Ok(json!(7)));
        assert!(matches!(second.await, Err(CdpError::Lost(_))));
        assert!(matches!(link.request(command("c")).await, Err(CdpError::Lost(_))));
    }

    #[tokio::test]
    async fn chunks_that_join_to_more_than_the_limit_end_the_link() {
        let (_link, mut inbox, say, _heard) = link();
        let chunk = r#"{"type":"chunk","data":{"text":" ","last":false}}"#;
        inbox.joined = " ".repeat(MAX_MESSAGE_BYTES - 1);
        for text in [chunk, r#"{"type":"pong"}"#, chunk, r#"{"type":"pong"}"#] {
            say.unbounded_send(text.to_owned()).unwrap();
        }
        assert_eq!((inbox.next().await, inbox.next().await), (Some(FromExtension::Pong), None));
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 12, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn chunks_join_to_the_text_and_fit_a_native_message(unit in "[a\"\\\\é漢😀]{1,5}", extra in 0..9usize) {
            let text = unit.repeat(2 * CHUNK_BYTES / unit.len() + extra);
            let chunks: Vec<Chunk> = Chunks { text: text.clone(), sent: 0 }.collect();
            prop_assert!(chunks.iter().map(|chunk| chunk.text.as_str()).collect::<String>() == text);
            prop_assert_eq!(chunks.iter().position(|chunk| chunk.last), Some(chunks.len() - 1));
            prop_assert!(chunks.into_iter().all(|chunk| ToExtension::Chunk(chunk).encode().len() < 1_000_000));
        }
    }
}
