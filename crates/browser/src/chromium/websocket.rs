//! The transport to a browser that someone else runs.

use std::sync::Arc;

use futures::{SinkExt, StreamExt};
use tabhand_protocol::{Error, ErrorCode, Result};
use tokio::sync::mpsc::UnboundedReceiver;
use tokio_tungstenite::connect_async_with_config;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use url::Url;

use super::connection::Connection;

/// Chromium's own limit, far above any screenshot or page.
const MAX_MESSAGE_BYTES: usize = 256 << 20;

/// The address as it may be shown. Browser farms put their key in the query, the path or the user name.
pub fn without_secrets(address: &str) -> String {
    Url::parse(address).map_or_else(|_| "ws://…".to_owned(), |url| url.origin().ascii_serialization())
}

pub async fn carry(address: &str, connection: Arc<Connection>, mut outgoing: UnboundedReceiver<String>) -> Result<()> {
    #[cfg(not(any(windows, target_os = "macos")))]
    #[allow(deprecated, reason = "the provider with post-quantum key exchange adds minutes of C to a build")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let config =
        WebSocketConfig::default().max_message_size(Some(MAX_MESSAGE_BYTES)).max_frame_size(Some(MAX_MESSAGE_BYTES));
    let (socket, _) = connect_async_with_config(address, Some(config), true).await.map_err(|cause| {
        Error::new(ErrorCode::BrowserUnavailable, format!("cannot connect to {}: {cause}", without_secrets(address)))
            .with_hint("Check that the browser is running, and use the webSocketDebuggerUrl of its /json/version.")
    })?;
    let (mut sink, mut stream) = socket.split();
    let write = async move {
        while let Some(command) = outgoing.recv().await {
            sink.send(Message::text(command)).await?;
        }
        sink.close().await
    };
    tokio::spawn(async move {
        let read = async {
            while let Some(Ok(message)) = stream.next().await {
                if let Message::Text(text) = message {
                    connection.receive(text.as_bytes());
                }
            }
        };
        tokio::select! {
            _ = write => {}
            () = read => {}
        }
        connection.end("the connection to the browser was lost");
    });
    Ok(())
}
