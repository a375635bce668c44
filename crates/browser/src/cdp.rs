//! The DevTools protocol for one tab, whatever carries it.

use futures::future::BoxFuture;
use serde_json::Value;

/// Sends commands to one tab and its out-of-process frames.
pub trait Cdp: Send + Sync {
    /// `child` is the flattened session of a frame; `None` is the tab itself.
    ///
    /// The command is queued before this returns, so commands arrive in the order of the calls,
    /// whether or not their answers are awaited.
    fn send(&self, child: Option<&str>, method: &str, params: Value) -> BoxFuture<'static, Result<Value, CdpError>>;
}

/// An event of a tab. It is delivered before the answer to any command that the browser answered after it.
#[derive(Debug, Clone)]
pub struct CdpEvent {
    pub child: Option<String>,
    pub method: String,
    pub params: Value,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum CdpError {
    /// The browser answered with an error.
    #[error("{0}")]
    Refused(String),
    /// The link to the tab ended before the answer came.
    #[error("{0}")]
    Lost(String),
}
