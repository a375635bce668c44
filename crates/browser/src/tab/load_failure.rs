//! Why a page did not load.

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub(crate) enum LoadFailure {
    #[error("HTTP {0}")]
    Status(i64),
    /// The browser's name for the cause, such as `net::ERR_CONNECTION_REFUSED`.
    #[error("{0}")]
    Network(String),
    /// Only for people to read.
    #[error("{0}")]
    Other(String),
}

impl LoadFailure {
    pub fn other(cause: &str) -> Self {
        Self::Other(cause.to_owned())
    }
}
