//! Which answers may hold text that a page wrote, and so go inside the boundary. Unless listed here, they all may.

use super::{ToolCall, ToolOutput};
use crate::{Error, ErrorCode};

impl ToolOutput {
    pub fn may_quote_page(&self) -> bool {
        !matches!(self, Self::Closed(_) | Self::Capture(_) | Self::SkillText(_))
    }
}

impl ToolCall {
    pub fn error_may_quote_page(&self, error: &Error) -> bool {
        use ErrorCode::{BrowserNotFound, DaemonUnavailable, FrameTooLarge, NoPage, VersionMismatch};
        // A sequence's error also reports the steps before it.
        matches!(self, Self::Sequence(_))
            || !matches!(error.code, BrowserNotFound | DaemonUnavailable | FrameTooLarge | NoPage | VersionMismatch)
    }
}
