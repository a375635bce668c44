//! The DevTools protocol for one tab, whatever carries it.

/// Gives each item what it takes to be read from the browser's JSON.
macro_rules! messages {
    ($($item:item)+) => {
        $(
            #[derive(Debug, Clone, Deserialize)]
            #[serde(rename_all = "camelCase")]
            $item
        )+
    };
}

pub(crate) mod answers;
pub(crate) mod events;
pub(crate) mod headers;
pub(crate) mod objects;

use futures::future::BoxFuture;
use serde::de::DeserializeOwned;
use serde_json::Value;

use self::events::Event;

/// Sends commands to one tab and its out-of-process frames.
pub trait Cdp: Send + Sync {
    /// `child` is the flattened session of a frame; `None` is the tab itself.
    ///
    /// The command is queued before this returns, so commands arrive in the order of the calls,
    /// whether or not their answers are awaited.
    fn send(&self, child: Option<&str>, method: &str, params: Value) -> BoxFuture<'static, Result<Value, CdpError>>;
}

/// An event of a tab. It is delivered before the answer to any command that the browser answered after it.
#[derive(Debug)]
pub struct CdpEvent {
    pub(crate) child: Option<String>,
    pub(crate) event: Event,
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

/// Why a message does not have the expected shape. It quotes no value, since a value may be a page's text.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(crate) struct Unreadable(String);

impl From<serde_json::Error> for Unreadable {
    fn from(cause: serde_json::Error) -> Self {
        let cause = cause.to_string();
        // Most of serde's other messages quote the value that it found.
        if cause.starts_with("missing field") {
            return Self(cause);
        }
        Self("a value is not of the expected form".to_owned())
    }
}

fn read<T: DeserializeOwned>(params: &Value) -> Result<T, Unreadable> {
    Ok(T::deserialize(params)?)
}

pub(crate) fn read_answer<T: DeserializeOwned>(answer: Value) -> Result<T, CdpError> {
    serde_json::from_value(answer)
        .map_err(|cause| CdpError::Refused(format!("its answer cannot be read: {}", Unreadable::from(cause))))
}
