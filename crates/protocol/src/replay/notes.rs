//! What the user should know before they rely on some steps. The panel words each in its own language.

use std::fmt;

use crate::chat::ChatState;

wire! {
    /// Steps count from 1.
    #[serde(tag = "kind", rename_all = "snake_case")]
    pub enum ReviewNote {
        /// Nobody can see the browser that is being recorded.
        Headless {},
        /// The recording's last tab closed, or Stop was pressed in the browser.
        TabsClosed {},
        DaemonStopped {},
        HourPassed {},
        /// The recording had no room for its later steps.
        Full {},
        /// The conversation's last request did not complete.
        Unfinished { state: ChatState },
        /// A file that the agent wrote is left out.
        WrittenFile { name: String },
        /// A step of unknown outcome is left out.
        UnknownStep { summary: String },
        /// A step that cannot be replayed is left out.
        UnreplayableStep { summary: String },
        /// A check whose target has no name is made on the whole page.
        WidenedCheck { summary: String },
        /// A check whose target has no name is left out.
        DroppedCheck { summary: String },
        /// Another element fits the step's target.
        Twin { step: u32 },
        /// The step depends on a CSS selector.
        Selector { step: u32, selector: String },
        /// The step's target holds what was typed for this parameter, and does not change with it.
        FixedTarget { step: u32, parameter: String },
        /// The parameter held a password or key, so it has no default.
        Withheld { parameter: String },
        NoFinalCheck {},
        /// The step's target is in a list, and is kept by its row's place: 1 is the first, and -1 the last.
        ByPlace { step: u32, nth: i32 },
        /// The step's target is in a list, and is kept by what its row says.
        ByText { step: u32, row: String },
        /// A check of what the recorded row said is left out, since a replay takes another row.
        RowCheck { summary: String },
    }
}

impl fmt::Display for ReviewNote {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Headless {} => {
                f.write_str("nobody can see this browser, so only commands in its session are recorded")
            }
            Self::TabsClosed {} => f.write_str("it ended when its last tab closed, or Stop was pressed"),
            Self::DaemonStopped {} => f.write_str("it ended when the daemon stopped"),
            Self::HourPassed {} => f.write_str("it ended by itself after an hour"),
            Self::Full {} => f.write_str("the recording was full, so its later steps are missing"),
            Self::Unfinished { state } => write!(f, "its last request ended as {state}, so the task may be incomplete"),
            Self::WrittenFile { name } => write!(f, "left out, since the agent wrote it: the file {name}"),
            Self::UnknownStep { summary } => write!(f, "left out, since its outcome is unknown: {summary}"),
            Self::UnreplayableStep { summary } => write!(f, "left out, since it cannot be replayed: {summary}"),
            Self::WidenedCheck { summary } => {
                write!(f, "checked on the whole page, since its target has no name: {summary}")
            }
            Self::DroppedCheck { summary } => write!(f, "left out, since its target has no name: {summary}"),
            Self::Twin { step } => {
                write!(f, "step {step}: nothing tells its target from another, so a replay will stop there")
            }
            Self::Selector { step, selector } => write!(f, "step {step}: it depends on the selector {selector}"),
            Self::FixedTarget { step, parameter } => {
                write!(f, "step {step}: its target stays as it was recorded, whatever is given for {parameter}")
            }
            Self::Withheld { parameter } => {
                write!(f, "{parameter} held a password, card number or key, so each replay must be given it")
            }
            Self::ByPlace { step, nth: 1 } => write!(f, "step {step}: it takes the first row, whatever that says"),
            Self::ByPlace { step, nth: -1 } => write!(f, "step {step}: it takes the last row, whatever that says"),
            Self::ByPlace { step, nth } => {
                write!(
                    f,
                    "step {step}: it takes row {} from the {}, whatever that says",
                    nth.abs(),
                    if *nth > 0 { "top" } else { "end" }
                )
            }
            Self::ByText { step, row } => write!(f, "step {step}: it takes the row {row:?}, wherever that is"),
            Self::RowCheck { summary } => write!(f, "left out, since it is about the recorded row: {summary}"),
            Self::NoFinalCheck {} => {
                f.write_str("no check follows the last action, so a replay cannot tell whether the task worked")
            }
        }
    }
}
