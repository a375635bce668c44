//! The next step after an error, as a fact that each client words for its own user.
//!
//! `terminal.rs` words it as a command, `model.rs` as a tool call, and the panel's `remedies.ts` as a button.

mod model;
mod terminal;
#[cfg(test)]
mod tests;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::model::ModelReader;

/// A next step. Later versions add kinds: for one that you do not know, show the error's `hint`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Remedy {
    /// Call one of the browser tools.
    Tool {
        tool: ToolRemedy,
    },
    /// See what exists.
    List {
        what: Listing,
    },
    Chat {
        id: String,
        action: ChatRemedy,
    },
    Schedule {
        id: String,
        action: ScheduleRemedy,
    },
    Skill {
        name: String,
        action: SkillRemedy,
    },
    /// Review the run whose outcome is unknown, then let its schedule go on.
    ClearRun {
        schedule: String,
        conversation: Option<String>,
    },
    StartChat,
    CreateSkill,
    StartRecording,
    StopRecording,

    SetUpModel,
    StoreKey {
        provider: Option<String>,
    },
    StoreSecret,
    GrantSites {
        sites: Vec<String>,
    },
    AllowFolder,
    SetRights,
    SetConfig {
        key: String,
        value: String,
    },
    UnsetConfig {
        key: String,
    },

    /// Correct this variable of the caller's environment.
    FixVariable {
        name: String,
    },
    PickModel,
    /// Do it again, and replace what has that name.
    Replace,
    /// Let an agent go on from the step at which this conversation's replay stopped.
    TakeOver {
        conversation: String,
    },

    AllowMoreTime,
    /// A flag of the command line does what the advice says. Other clients show only the advice.
    Flag {
        flag: String,
    },
    ReadHelp,
    ReadLog,
    RunDoctor,
    RestartDaemon,
    SetUpExtension,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ToolRemedy {
    Open,
    Find,
    AnswerDialog,
    TypeText,
    AwaitDownload,
    ListAllTabs,
    ListUserTabs,
    NewTab,
    SelectTab,
    BorrowTab,
    ReturnTab,
    CloseTab,
    CloseUserTab,
    ActivateUserTab,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Listing {
    Agents,
    Providers,
    Chats,
    Schedules,
    Skills,
    Sites,
    Sessions,
    PairedBrowsers,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ChatRemedy {
    Show,
    Review,
    Stop,
    Resume,
    Continue,
    Allow,
    EditQueue,
    ListFiles,
    EndProcess,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ScheduleRemedy {
    Show,
    /// Saving it again accepts its skill as that is now.
    AcceptSkill,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum SkillRemedy {
    Show,
    Enable,
    /// Let an agent run it, and save the steps that it took.
    LearnSteps,
}

impl Remedy {
    pub fn chat(id: &str, action: ChatRemedy) -> Self {
        Self::Chat { id: id.to_owned(), action }
    }

    pub fn schedule(id: &str, action: ScheduleRemedy) -> Self {
        Self::Schedule { id: id.to_owned(), action }
    }

    pub fn skill(name: &str, action: SkillRemedy) -> Self {
        Self::Skill { name: name.to_owned(), action }
    }

    pub fn variable(name: &str) -> Self {
        Self::FixVariable { name: name.to_owned() }
    }

    pub fn set_config(key: &str, value: &str) -> Self {
        Self::SetConfig { key: key.to_owned(), value: value.to_owned() }
    }

    pub fn flag(flag: impl Into<String>) -> Self {
        Self::Flag { flag: flag.into() }
    }
}

impl From<ToolRemedy> for Remedy {
    fn from(tool: ToolRemedy) -> Self {
        Self::Tool { tool }
    }
}

impl From<Listing> for Remedy {
    fn from(what: Listing) -> Self {
        Self::List { what }
    }
}
