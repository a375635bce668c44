//! The one table from error code to exit code and hint.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Effect;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure as every client sees it. `message` may quote a page; `hint` never does.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    pub code: ErrorCode,
    pub message: String,
    /// What to do next.
    pub hint: String,
    /// The outcome is unknown, although `code` names the cause instead of saying `outcome_unknown`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub may_have_happened: bool,
}

impl Error {
    pub fn new(code: ErrorCode, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), hint: code.hint().to_owned(), may_have_happened: false }
    }

    /// Replaces the table's hint with a more exact one.
    #[must_use]
    pub fn with_hint(self, hint: impl Into<String>) -> Self {
        Self { hint: hint.into(), ..self }
    }

    /// The error for a call that this one cut short: its time ran out, it was stopped, or the page or a link was lost.
    /// If it could change something and `was_sent`, its outcome is unknown. Nothing else decides that for such a call.
    #[must_use]
    pub fn cut_short(self, effect: Effect, was_sent: bool) -> Self {
        if !was_sent || self.is_outcome_unknown() {
            return self;
        }
        let sent = match effect {
            Effect::PassiveRead | Effect::TransientInput => return self,
            Effect::BrowserMutation => "input",
            Effect::Control => "request",
        };
        let message = format!("the {sent} was sent and its outcome is unknown: {self}");
        // The caller needs this code's hint to get away from the page.
        if self.code == ErrorCode::PageUnresponsive {
            return Self { message, may_have_happened: true, ..self };
        }
        Self::new(ErrorCode::OutcomeUnknown, message)
    }

    /// Whether what was asked may have happened all the same, and so must not be tried again unchecked.
    pub fn is_outcome_unknown(&self) -> bool {
        self.code == ErrorCode::OutcomeUnknown || self.may_have_happened
    }
}

macro_rules! error_codes {
    ($($code:ident => $exit:literal, $hint:literal;)+) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
        #[serde(rename_all = "snake_case")]
        pub enum ErrorCode {
            $($code,)+
            /// A code from a newer version.
            #[serde(other)]
            Other,
        }

        impl ErrorCode {
            pub const ALL: &[Self] = &[$(Self::$code,)+ Self::Other];

            pub fn exit_code(self) -> u8 {
                match self { $(Self::$code => $exit,)+ Self::Other => 1 }
            }

            pub fn hint(self) -> &'static str {
                match self { $(Self::$code => $hint,)+ Self::Other => "Update Tabhand." }
            }
        }
    };
}

error_codes! {
    Usage => 2, "See `tabhand --help`.";
    BadFrame => 2, "Send one JSON object a line, as schema/ describes.";
    FrameTooLarge => 2, "Send less at once, or pass a file's path.";
    UnknownMethod => 2, "See schema/ for the methods of this version.";
    InvalidParams => 2, "Correct the arguments and try again.";
    InvalidUrl => 2, "Give a full address, such as https://example.com.";
    InvalidSelector => 2, "A target is a ref (@e3), a CSS selector or text=Save.";
    MissingArguments => 2, "Give them after the skill's name, as NAME=VALUE.";
    VersionMismatch => 5, "Run `tabhand daemon stop`, then try again.";

    DaemonUnavailable => 3, "See `tabhand logs` for the cause.";
    BrowserNotFound => 3, "Install Chrome or Chromium, or set TABHAND_CHROME to its path.";
    BrowserUnavailable => 3, "Run `tabhand doctor` to find the broken link.";
    AmbiguousBrowser => 3, "Pick one with --browser LABEL.";
    NoAgent => 3, "Add a model with `tabhand provider add ID`, or see `tabhand agents`.";
    ModelAuth => 3, "Check the key, and store a new one with `tabhand provider add ID`.";
    ModelUnreachable => 3, "Check the base URL and the network.";

    NoPage => 1, "Open one with `open URL`.";
    PageGone => 1, "Start again with `open URL`.";
    PageBlocked => 1, "Close what blocks the tab, or open another page.";
    NavigationFailed => 1, "Check the address, and that the site is up.";
    TargetNotFound => 1, "Look with `snapshot --find TEXT`, and use the ref that it shows.";
    AmbiguousTarget => 1, "Use one of these refs.";
    StaleRef => 1, "Take a new snapshot, and use its refs.";
    NotActionable => 1, "Take a snapshot to see what can be used now.";
    Covered => 1, "Close or answer what is in the way, then try again.";
    InputNotDelivered => 1, "Take a snapshot before you try again.";
    ValueRejected => 1, "Give a value that the field accepts.";
    NoSuchOption => 1, "Pick one of the options listed.";
    SubmitBlocked => 1, "Correct these fields, then submit again.";
    DialogOpen => 1, "Answer it with `dialog accept` or `dialog dismiss`.";
    NoDialog => 1, "Take a snapshot to see the page.";
    ScriptFailed => 1, "Correct the script and try again.";
    DownloadFailed => 1, "Check that the target starts a download.";
    FileError => 1, "Check the path and its permissions.";
    CheckFailed => 1, "Take a snapshot to see the page.";
    InvalidSkill => 1, "Correct the skill, and try again.";
    LimitExceeded => 1, "Ask for less at once.";

    Forbidden => 1, "Only the user can widen these rights.";
    SiteBlocked => 1, "Stay on the allowed sites, or ask the user to allow this one.";
    TabNotOwned => 1, "Ask for the tab with `tab borrow ID`, or open your own.";
    Declined => 1, "Do not try again unless the user asks.";
    StoppedByUser => 1, "Wait until the user allows it again.";
    Cancelled => 1, "Run it again if you still need it.";
    NotFound => 1, "List what exists, and use an id from there.";
    Conflict => 1, "Wait until it is idle, then try again.";
    Unsupported => 1, "See `tabhand --help` for what this version can do.";
    ModelFailed => 1, "Try again later, or pick another model.";
    AgentFailed => 1, "See `tabhand logs` for the agent's own output.";
    Storage => 1, "Check that TABHAND_HOME is writable and its disk is not full.";
    Internal => 1, "This is a bug in Tabhand. Please report it with `tabhand logs`.";

    Timeout => 4, "Look at the page, or allow more time with --timeout.";
    PageUnresponsive => 4, "Leave the page with `open URL`.";
    OutcomeUnknown => 4, "It may have happened. Check before you try again.";
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_change_that_was_sent_has_an_unknown_outcome() {
        for cause in [ErrorCode::Timeout, ErrorCode::PageUnresponsive, ErrorCode::PageGone, ErrorCode::Cancelled] {
            let cause = Error::new(cause, "it ended");
            let cut_short = |effect, was_sent| cause.clone().cut_short(effect, was_sent);
            assert_eq!(cut_short(Effect::BrowserMutation, false), cause);
            assert_eq!(cut_short(Effect::TransientInput, true), cause);
            assert!(!cause.is_outcome_unknown());
            let unknown = cut_short(Effect::BrowserMutation, true);
            assert!(unknown.is_outcome_unknown() && unknown.code.exit_code() == 4, "{unknown:?}");
            assert_eq!(unknown.clone().cut_short(Effect::BrowserMutation, true), unknown);
        }
    }
}
