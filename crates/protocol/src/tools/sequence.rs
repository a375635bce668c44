//! Tools made of several steps, each of which passes the gate on its own.

use std::fmt;

use super::page::SetField;
use super::{ToolCall, ToolOutput};

/// Enough for any form or scripted flow, and small enough to refuse a runaway quickly.
pub const MAX_STEPS: usize = 100;

methods! {
    pub enum SequenceCall {
        "page.form": BrowserMutation, Form => SequenceReport;
        "page.batch": BrowserMutation, Batch => SequenceReport;
    }
}

params! {
    /// Set many fields of any kind by label, then submit.
    pub struct Form {
        pub fields: Vec<SetField>,
        /// Target to click afterwards.
        pub submit: Option<String>,
    }

    /// Run steps in order. Stops at the first failure.
    pub struct Batch {
        pub steps: Vec<ToolCall>,
    }
}

wire! {
    pub struct SequenceReport {
        pub steps: Vec<ToolOutput>,
    }
}

impl fmt::Display for SequenceReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.steps.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n"))
    }
}
