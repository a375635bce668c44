//! The two things that carry the extension's messages.

use std::io;

use futures::future::ready;
use futures::{SinkExt, StreamExt};
use tabhand_browser::relay::Wire;
use tabhand_protocol::relay::CHUNK_BYTES;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::Message;
use tokio_util::codec::{FramedRead, FramedWrite, LinesCodec};

/// The extension counts a chunk in UTF-16 units, each of which may take several bytes.
pub const MAX_TEXT_BYTES: usize = 8 * CHUNK_BYTES;

/// The native host passes on each message as one line.
pub fn lines(reader: impl AsyncRead + Send + 'static, writer: impl AsyncWrite + Send + 'static) -> Wire {
    let lines = FramedRead::with_capacity(reader, LinesCodec::new_with_max_length(MAX_TEXT_BYTES), CHUNK_BYTES);
    let incoming = lines.scan((), |(), line| ready(line.ok())).boxed();
    let outgoing = SinkExt::<String>::sink_map_err(FramedWrite::new(writer, LinesCodec::new()), io::Error::other);
    Wire { incoming, outgoing: Box::pin(outgoing) }
}

pub fn websocket(socket: WebSocketStream<TcpStream>) -> Wire {
    let (sink, stream) = socket.split();
    let texts = stream.scan((), |(), message| ready(message.ok())).filter_map(|message| match message {
        Message::Text(text) => ready(Some(text.as_str().to_owned())),
        _ => ready(None),
    });
    let outgoing = sink.sink_map_err(io::Error::other).with(|text: String| ready(Ok(Message::text(text))));
    Wire { incoming: texts.boxed(), outgoing: Box::pin(outgoing) }
}
