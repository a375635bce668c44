//! Tools that work on a conversation's record of a request. Only its agent has them.

use std::fmt;

use super::data::WrittenFile;
use crate::chat::{JudgedRequirement, Verdict};

methods! {
    pub enum TaskCall {
        "task.conclude": PassiveRead, Conclude => Conclusion;
        "task.save": PassiveRead, SaveResult => WrittenFile;
    }
}

params! {
    /// Cite checks for what was asked, or say what blocks you.
    pub struct Conclude {
        #[serde(default)]
        pub requirements: Vec<Requirement>,
        pub blocked: Option<Blocker>,
        /// Your final words. Ends the reply if all cited checks count.
        pub answer: Option<String>,
    }

    pub struct Requirement {
        pub text: String,
        #[serde(default)]
        pub checks: Vec<String>,
        /// It was so before you acted.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        pub already: bool,
    }

    /// Keep a file for the user: this text, or else all that you last read or extracted.
    pub struct SaveResult {
        /// Such as orders.xlsx.
        pub name: String,
        pub text: Option<String>,
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        pub append: bool,
    }
}

wire! {
    #[derive(Copy, Eq)]
    #[serde(rename_all = "snake_case")]
    pub enum Blocker {
        Login,
        HumanVerification,
        MissingInput,
    }

    /// As it stands. The verdict is computed again when the turn ends.
    pub struct Conclusion {
        pub verdict: Verdict,
        pub requirements: Vec<JudgedRequirement>,
        /// Whether the answer that came with it stands.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub answer_stands: Option<bool>,
    }
}

impl TaskCall {
    pub fn has(method: &str) -> bool {
        Self::TABLE.iter().any(|info| info.name == method)
    }
}

impl fmt::Display for Blocker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Login => "a login",
            Self::HumanVerification => "human verification",
            Self::MissingInput => "more input",
        })
    }
}

impl fmt::Display for Conclusion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "verdict so far: {}", self.verdict)?;
        let mut unbacked = self.requirements.iter().filter(|requirement| !requirement.is_backed());
        unbacked.try_for_each(|requirement| write!(f, "\n{requirement}"))?;
        f.write_str(match self.answer_stands {
            Some(true) => "\nthe user gets your answer, so end your turn without another word",
            Some(false) if self.requirements.is_empty() => {
                "\nyour answer was not given: after acting, cite checks in `requirements`, or tell the user what is unproven"
            }
            Some(false) => "\nyour answer was not given: each requirement needs checks that count. Check again, or tell the user what is unproven",
            None => "",
        })
    }
}
