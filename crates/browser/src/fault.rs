//! Why a step of a call did not finish. Some faults are news to report, and some are cured by starting over.

use tabhand_protocol::tools::page::Dialog;
use tabhand_protocol::{Error, ErrorCode};

use crate::CdpError;

pub(crate) type Step<T> = Result<T, Fault>;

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

    pub fn into_error(self, input_sent: bool) -> Error {
        let code = match self {
            Self::Failed(error) | Self::NotYet(error) => return error,
            Self::Dialog(_) => ErrorCode::DialogOpen,
            _ if input_sent => {
                let message = format!("the outcome is unknown: the input was sent, and then {self}");
                return Error::new(ErrorCode::OutcomeUnknown, message);
            }
            Self::DocumentGone => ErrorCode::StaleRef,
            Self::TabLost(reason) => return page_gone(&reason),
            Self::Browser(_) => ErrorCode::PageBlocked,
        };
        Error::new(code, self.to_string())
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
