//! Errors, and the one table from an error's code to its exit code and usual next step.

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};

use crate::Effect;
use crate::remedy::{ModelReader, Remedy, ToolRemedy};

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure as every client sees it. `message` may quote a page; `hint` never does.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    pub code: ErrorCode,
    pub message: String,
    /// What to do next, for a terminal: `advice`, then `remedy` as a command.
    pub hint: String,
    /// Beside a `remedy`, the part of `hint` that suits every client.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub advice: Option<String>,
    /// The next step, for a client that words it itself. Without one, `hint` suits every client.
    #[serde(default, skip_serializing_if = "Option::is_none", deserialize_with = "known_remedy")]
    pub remedy: Option<Box<Remedy>>,
    /// The outcome is unknown, although `code` names the cause instead of saying `outcome_unknown`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub may_have_happened: bool,
}

/// A remedy from a later version must not make its error unreadable, since `hint` says the same.
fn known_remedy<'de, D: Deserializer<'de>>(source: D) -> Result<Option<Box<Remedy>>, D::Error> {
    Ok(serde_json::from_value(serde_json::Value::deserialize(source)?).ok())
}

fn sentences(first: &str, second: &str) -> String {
    format!("{first} {second}").trim().to_owned()
}

impl Error {
    /// An error with its code's usual next step.
    pub fn new(code: ErrorCode, message: impl Into<String>) -> Self {
        let message = message.into();
        let (advice, remedy) = code.next_step();
        let bare = Self { code, message, hint: String::new(), advice: None, remedy: None, may_have_happened: false };
        bare.with_next_step(advice.to_owned(), remedy)
    }

    /// Replaces the next step with plain words. They name no command or flag, since a model or the panel may show them.
    #[must_use]
    pub fn with_hint(self, advice: impl Into<String>) -> Self {
        self.with_next_step(advice.into(), None)
    }

    /// Replaces the next step with one that each client words itself.
    #[must_use]
    pub fn with_remedy(self, remedy: impl Into<Remedy>) -> Self {
        self.with_next_step(String::new(), Some(remedy.into()))
    }

    /// Adds to the plain words, and keeps the remedy.
    #[must_use]
    pub fn and_hint(mut self, more: &str) -> Self {
        let advice = sentences(self.plain_words(), more);
        let remedy = self.remedy.take().map(|remedy| *remedy);
        self.with_next_step(advice, remedy)
    }

    /// Sets the remedy, and keeps the plain words.
    #[must_use]
    pub fn and_remedy(self, remedy: impl Into<Remedy>) -> Self {
        let advice = self.plain_words().to_owned();
        self.with_next_step(advice, Some(remedy.into()))
    }

    fn with_next_step(self, advice: String, remedy: Option<Remedy>) -> Self {
        let Some(remedy) = remedy else { return Self { hint: advice, advice: None, remedy: None, ..self } };
        let hint = sentences(&advice, &remedy.for_terminal());
        let advice = if advice.is_empty() { None } else { Some(advice) };
        Self { hint, advice, remedy: Some(Box::new(remedy)), ..self }
    }

    fn plain_words(&self) -> &str {
        if self.remedy.is_some() { self.advice.as_deref().unwrap_or_default() } else { &self.hint }
    }

    pub fn hint_for_model(&self, reader: ModelReader) -> String {
        let remedy = self.remedy.as_ref().and_then(|remedy| remedy.for_model(reader));
        sentences(self.plain_words(), &remedy.unwrap_or_default())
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
    ($($code:ident => $exit:literal, $advice:literal $(, $remedy:expr)?;)+) => {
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

            fn next_step(self) -> (&'static str, Option<Remedy>) {
                match self {
                    $(Self::$code => ($advice, None$(.or(Some(Remedy::from($remedy))))?),)+
                    Self::Other => ("Update Tabhand.", None),
                }
            }
        }
    };
}

error_codes! {
    Usage => 2, "", Remedy::ReadHelp;
    BadFrame => 2, "Send one JSON object a line, as schema/ describes.";
    FrameTooLarge => 2, "Send less at once, or pass a file's path.";
    UnknownMethod => 2, "See schema/ for the methods of this version.";
    InvalidParams => 2, "Correct the arguments and try again.";
    InvalidUrl => 2, "Give a full address, such as https://example.com.";
    InvalidSelector => 2, "A target is a ref (@e3), a CSS selector or text=Save.";
    MissingArguments => 2, "Give them after the skill's name, as NAME=VALUE.";
    VersionMismatch => 5, "", Remedy::RestartDaemon;

    DaemonUnavailable => 3, "", Remedy::ReadLog;
    BrowserNotFound => 3, "Install Chrome or Chromium, or give its path.", Remedy::variable("TABHAND_CHROME");
    BrowserUnavailable => 3, "", Remedy::RunDoctor;
    AmbiguousBrowser => 3, "Pick one of these browsers.", Remedy::flag("--browser LABEL");
    NoAgent => 3, "", Remedy::SetUpModel;
    ModelAuth => 3, "Check the key.", Remedy::StoreKey { provider: None };
    ModelUnreachable => 3, "Check the base URL and the network.";

    NoPage => 1, "", ToolRemedy::Open;
    PageGone => 1, "Start again.", ToolRemedy::Open;
    PageBlocked => 1, "Close what blocks the tab, or open another page.";
    NavigationFailed => 1, "Check the address, and that the site is up.";
    TargetNotFound => 1, "", ToolRemedy::Find;
    AmbiguousTarget => 1, "Use one of these refs.";
    StaleRef => 1, "Take a new snapshot, and use its refs.";
    NotActionable => 1, "Take a snapshot to see what can be used now.";
    Covered => 1, "Close or answer what is in the way, then try again.";
    InputNotDelivered => 1, "Take a snapshot before you try again.";
    ValueRejected => 1, "Give a value that the field accepts.";
    NoSuchOption => 1, "Pick one of the options listed.";
    SubmitBlocked => 1, "Correct these fields, then submit again.";
    DialogOpen => 1, "", ToolRemedy::AnswerDialog;
    NoDialog => 1, "Take a snapshot to see the page.";
    ScriptFailed => 1, "Correct the script and try again.";
    DownloadFailed => 1, "Check that the target starts a download.";
    FileError => 1, "Check the path and its permissions.";
    CheckFailed => 1, "Take a snapshot to see the page.";
    InvalidSkill => 1, "Correct the skill, and try again.";
    LimitExceeded => 1, "Ask for less at once.";

    Forbidden => 1, "Only the user can widen these rights.";
    SiteBlocked => 1, "Stay on the allowed sites, or ask the user to allow this one.";
    TabNotOwned => 1, "", ToolRemedy::BorrowTab;
    Declined => 1, "Do not try again unless the user asks.";
    StoppedByUser => 1, "Wait until the user allows it again.";
    Cancelled => 1, "Run it again if you still need it.";
    NotFound => 1, "List what exists, and use an id from there.";
    Conflict => 1, "Wait until it is idle, then try again.";
    Unsupported => 1, "", Remedy::ReadHelp;
    ModelFailed => 1, "Try again later, or pick another model.", Remedy::PickModel;
    AgentFailed => 1, "The log has the agent's own output.", Remedy::ReadLog;
    Storage => 1, "Tabhand's folder must be writable, and its disk not full.", Remedy::variable("TABHAND_HOME");
    Internal => 1, "This is a bug in Tabhand. Please report it, with the log.", Remedy::ReadLog;

    Timeout => 4, "Look at the page.", Remedy::AllowMoreTime;
    PageUnresponsive => 4, "Leave this page.", ToolRemedy::Open;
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
