//! Lets the extension's panel be an ordinary client, over the extension's link.

use std::collections::HashMap;
use std::sync::Arc;

use tabhand_browser::relay::Link;
use tabhand_protocol::relay::ToExtension;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, DuplexStream};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

const BUFFER_BYTES: usize = 64 << 10;

/// Dropping it disconnects every client.
#[derive(Default)]
pub struct Channels(HashMap<u32, UnboundedSender<String>>);

impl Channels {
    /// Returns the daemon's end of a new connection, when this frame opens one.
    pub fn deliver(&mut self, link: &Arc<Link>, channel: u32, frame: String) -> Option<DuplexStream> {
        let mut opened = None;
        let frames = self.0.entry(channel).or_insert_with(|| {
            let (frames, queue) = unbounded_channel();
            let (ours, theirs) = tokio::io::duplex(BUFFER_BYTES);
            tokio::spawn(carry(link.clone(), channel, queue, ours));
            opened = Some(theirs);
            frames
        });
        let _ = frames.send(frame + "\n");
        opened
    }

    pub fn close(&mut self, channel: u32) {
        self.0.remove(&channel);
    }
}

async fn carry(link: Arc<Link>, channel: u32, mut queue: UnboundedReceiver<String>, stream: DuplexStream) {
    let (reader, mut writer) = tokio::io::split(stream);
    let to_daemon = async {
        while let Some(line) = queue.recv().await
            && writer.write_all(line.as_bytes()).await.is_ok()
        {}
    };
    let to_panel = async {
        let mut lines = BufReader::new(reader).lines();
        while let Ok(Some(frame)) = lines.next_line().await {
            link.send(&ToExtension::ChannelFrame { channel, frame });
        }
    };
    tokio::select! {
        () = to_daemon => {}
        () = to_panel => {}
    }
    link.send(&ToExtension::ChannelClosed { channel });
}
