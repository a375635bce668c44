//! Clients: their connections, and the methods they call.

mod connection;
mod dispatch;
mod incoming;
mod lines;
pub mod panel;

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use interprocess::local_socket::tokio::Listener;
use interprocess::local_socket::traits::tokio::Listener as _;

pub use self::connection::{serve, serve_as};
pub use self::incoming::{Incoming, Outbox};
use crate::Daemon;

pub async fn accept(daemon: &Arc<Daemon>, listener: Listener) -> Infallible {
    loop {
        match listener.accept().await {
            Ok(stream) => drop(tokio::spawn(crate::user_browsers::serve_socket(Arc::clone(daemon), stream))),
            Err(cause) => {
                // Most likely out of descriptors, which only time mends.
                tracing::warn!(%cause, "cannot accept a connection");
                tokio::time::sleep(Duration::from_secs(1)).await;
            }
        }
    }
}
