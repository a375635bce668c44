//! Clients and extensions: their connections, and the methods they call. Nothing else sees a frame.

mod browsers;
mod channels;
mod connection;
mod dispatch;
mod extension;
mod incoming;
mod lines;
mod pairing;
#[cfg(test)]
mod tests;
mod watch;
mod wire;
mod wiring;

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use interprocess::local_socket::tokio::Listener;
use interprocess::local_socket::traits::tokio::Listener as _;

pub use self::wiring::Daemon;

pub async fn accept(daemon: &Arc<Daemon>, listener: Listener) -> Infallible {
    loop {
        match listener.accept().await {
            Ok(stream) => drop(tokio::spawn(extension::serve_socket(Arc::clone(daemon), stream))),
            Err(cause) => {
                // Most likely out of descriptors, which only time mends.
                tracing::warn!(%cause, "cannot accept a connection");
                tokio::time::sleep(Duration::from_secs(1)).await;
            }
        }
    }
}

/// Opens the pairing port again if a browser is paired.
pub async fn resume_pairing(daemon: &Arc<Daemon>) {
    if let Err(error) = daemon.pairing.resume(daemon).await {
        tracing::warn!(%error, "paired browsers cannot connect");
    }
}
