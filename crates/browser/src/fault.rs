//! Why a step of a call did not finish. Some faults are news to report, and some are cured by starting over.

use tabhand_protocol::tools::page::Dialog;
use tabhand_protocol::{Error, ErrorCode};

use crate::CdpError;

pub(crate) type EngineResult<T> = Result<T, Fault>;

#[derive(Debug, Clone, thiserror::Error)]
pub(crate) enum Fault {
    #[error("{0}")]
    Dialog(Dialog),
    #[error("the page navigated away")]
    DocumentGone,
    /// The tab crashed or closed, or the link to it ended.
    #[error("{0}")]
    TabLost(String),
    /// The page's state forbids it now, but may not in a moment.
    #[error("{0}")]
    NotYet(Error),
    #[error("the browser refused: {0}")]
    Browser(String),
    #[error(transparent)]
    Failed(#[from] Error),
}

impl Fault {
    pub fn new(code: ErrorCode, message: impl Into<String>) -> Self {
        Self::Failed(Error::new(code, message))
    }

    /// The node or its document was replaced, so looking again may find its successor.
    pub fn is_outdated(&self) -> bool {
        matches!(self, Self::DocumentGone | Self::Failed(Error { code: ErrorCode::StaleRef, .. }))
    }

    /// The page's script declined, and so did nothing.
    pub fn is_refusal(&self) -> bool {
        matches!(self, Self::NotYet(_) | Self::Failed(_))
    }

    /// The page or the browser went away under the call, which therefore cannot tell how far it got.
    pub fn is_loss(&self) -> bool {
        match self {
            Self::Failed(error) => matches!(error.code, ErrorCode::BrowserUnavailable | ErrorCode::PageGone),
            Self::Dialog(_) | Self::NotYet(_) => false,
            Self::DocumentGone | Self::TabLost(_) | Self::Browser(_) => true,
        }
    }

    pub fn into_error(self) -> Error {
        let code = match self {
            Self::Failed(error) | Self::NotYet(error) => return error,
            Self::TabLost(reason) => return page_gone(&reason),
            Self::Dialog(_) => ErrorCode::DialogOpen,
            Self::DocumentGone => ErrorCode::StaleRef,
            Self::Browser(_) => ErrorCode::PageBlocked,
        };
        Error::new(code, self.to_string())
    }
}

/// A dialog or a navigation is the input's doing, and the report will tell of it.
pub(crate) fn past_dialog<T>(step: EngineResult<T>) -> EngineResult<Option<T>> {
    match step {
        Ok(value) => Ok(Some(value)),
        Err(Fault::Dialog(_) | Fault::DocumentGone) => Ok(None),
        Err(fault) => Err(fault),
    }
}

pub(crate) fn page_gone(reason: &str) -> Error {
    Error::new(ErrorCode::PageGone, format!("the session's page is gone: {reason}"))
}

/// The ways in which Chromium says that a document went away under a command.
const DOCUMENT_GONE: [&str; 8] = [
    "Cannot find context",
    "uniqueContextId not found",
    "context was destroyed",
    "navigated or closed",
    "No frame for given id",
    "Session with given id not found",
    "Could not find object with given id",
    "Promise was collected",
];

impl From<CdpError> for Fault {
    fn from(error: CdpError) -> Self {
        match error {
            CdpError::Lost(reason) => Self::TabLost(reason),
            CdpError::Refused(message) if DOCUMENT_GONE.iter().any(|sign| message.contains(sign)) => Self::DocumentGone,
            CdpError::Refused(message) => Self::Browser(message),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_page_or_browser_that_is_gone_is_a_loss_and_a_refusal_is_not() {
        for lost in [ErrorCode::BrowserUnavailable, ErrorCode::PageGone] {
            assert!(Fault::new(lost, "gone").is_loss());
        }
        assert!(Fault::TabLost("crashed".to_owned()).is_loss());
        assert!(!Fault::new(ErrorCode::ValueRejected, "cut").is_loss());
    }
}
