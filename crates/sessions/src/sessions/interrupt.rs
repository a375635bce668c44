//! Ends one call early, with a reason.

use std::sync::OnceLock;

use tabhand_protocol::{Error, Result};
use tokio_util::sync::CancellationToken;

#[derive(Default)]
pub struct Interrupt {
    reason: OnceLock<Error>,
    token: CancellationToken,
}

impl Interrupt {
    /// The first reason stands.
    pub fn fire(&self, reason: Error) {
        let _ = self.reason.set(reason);
        self.token.cancel();
    }

    pub fn token(&self) -> &CancellationToken {
        &self.token
    }

    pub fn check(&self) -> Result<()> {
        self.reason.get().map_or(Ok(()), |reason| Err(reason.clone()))
    }

    /// Runs `work`, or drops it when this fires.
    pub async fn or<T>(&self, work: impl Future<Output = T>) -> Result<T> {
        tokio::select! {
            biased;
            () = self.token.cancelled() => Err(self.reason.wait().clone()),
            output = work => Ok(output),
        }
    }
}
