//! Tools that work on a conversation's record of a request. Only its agent has them.

use std::fmt;

use crate::chat::{JudgedRequirement, ResultFile, Verdict};

methods! {
    pub enum TaskCall {
        "task.conclude": PassiveRead, Conclude => Conclusion;
        "task.save": PassiveRead, SaveResult => ResultFile;
    }
}

params! {
    /// State what the request required and cite checks, or say what blocks you.
    pub struct Conclude {
        #[serde(default)]
        pub requirements: Vec<Requirement>,
        pub blocked: Option<Blocker>,
    }

    pub struct Requirement {
        pub text: String,
        /// Ids from expect, such as c1.
        #[serde(default)]
        pub checks: Vec<String>,
    }

    /// Keep a file for the user: this text, or else all that your last get read.
    pub struct SaveResult {
        /// Such as orders.csv.
        pub name: String,
        pub text: Option<String>,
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
        unbacked.try_for_each(|requirement| write!(f, "\n{requirement}"))
    }
}
