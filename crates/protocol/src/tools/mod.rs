//! The tools: every method that works on a session's browser, and so passes the gate.

pub mod data;
pub mod devtools;
mod output;
pub mod page;
mod parameter;
pub mod schedule;
mod sequence;
pub mod skill;
pub mod tab;
pub mod task;
mod trust;

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, de};
use serde_json::Value;

pub use data::DataCall;
pub use devtools::DevtoolsCall;
pub use output::ToolOutput;
pub use page::PageCall;
pub use parameter::Parameter;
pub use schedule::ScheduleCall;
pub use sequence::*;
pub use skill::SkillCall;
pub use tab::TabCall;
pub use task::TaskCall;

use crate::{Effect, MethodInfo, Result};

/// A call of any tool, as `{method, params}`.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[serde(untagged)]
pub enum ToolCall {
    Page(PageCall),
    Tab(TabCall),
    Sequence(SequenceCall),
    Data(DataCall),
    Devtools(DevtoolsCall),
    Task(TaskCall),
    Skill(SkillCall),
    Schedule(ScheduleCall),
}

impl ToolCall {
    pub fn table() -> impl Iterator<Item = &'static MethodInfo> {
        [
            PageCall::TABLE,
            TabCall::TABLE,
            SequenceCall::TABLE,
            DataCall::TABLE,
            DevtoolsCall::TABLE,
            TaskCall::TABLE,
            SkillCall::TABLE,
            ScheduleCall::TABLE,
        ]
        .into_iter()
        .flatten()
    }

    /// `None` when the method is not a tool.
    pub fn decode(method: &str, params: &Value) -> Option<Result<Self>> {
        (PageCall::decode(method, params).map(|call| call.map(Self::Page)))
            .or_else(|| TabCall::decode(method, params).map(|call| call.map(Self::Tab)))
            .or_else(|| SequenceCall::decode(method, params).map(|call| call.map(Self::Sequence)))
            .or_else(|| DataCall::decode(method, params).map(|call| call.map(Self::Data)))
            .or_else(|| DevtoolsCall::decode(method, params).map(|call| call.map(Self::Devtools)))
            .or_else(|| TaskCall::decode(method, params).map(|call| call.map(Self::Task)))
            .or_else(|| SkillCall::decode(method, params).map(|call| call.map(Self::Skill)))
            .or_else(|| ScheduleCall::decode(method, params).map(|call| call.map(Self::Schedule)))
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::Page(call) => call.name(),
            Self::Tab(call) => call.name(),
            Self::Sequence(call) => call.name(),
            Self::Data(call) => call.name(),
            Self::Devtools(call) => call.name(),
            Self::Task(call) => call.name(),
            Self::Skill(call) => call.name(),
            Self::Schedule(call) => call.name(),
        }
    }

    pub fn effect(&self) -> Effect {
        match self {
            Self::Page(call) => call.effect(),
            Self::Tab(call) => call.effect(),
            Self::Sequence(call) => call.effect(),
            Self::Data(call) => call.effect(),
            Self::Devtools(call) => call.effect(),
            Self::Task(call) => call.effect(),
            Self::Skill(call) => call.effect(),
            Self::Schedule(call) => call.effect(),
        }
    }

    /// See [`data::is_job`].
    pub fn is_job(&self) -> bool {
        data::is_job(self.name())
    }

    /// Whether it writes a file at a place of the caller's choice, as a screenshot with a path does.
    pub fn writes_file(&self) -> bool {
        ["path", "output"].iter().any(|name| self.params()[name].is_string())
    }

    pub fn params(&self) -> Value {
        match self {
            Self::Page(call) => call.params(),
            Self::Tab(call) => call.params(),
            Self::Sequence(call) => call.params(),
            Self::Data(call) => call.params(),
            Self::Devtools(call) => call.params(),
            Self::Task(call) => call.params(),
            Self::Skill(call) => call.params(),
            Self::Schedule(call) => call.params(),
        }
    }
}

// An untagged derive would hide which parameter was wrong.
impl<'de> Deserialize<'de> for ToolCall {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        struct Named {
            method: String,
            #[serde(default)]
            params: Value,
        }
        let Named { method, params } = Named::deserialize(deserializer)?;
        Self::decode(&method, &params)
            .ok_or_else(|| de::Error::custom(format!("there is no tool named {method}")))?
            .map_err(de::Error::custom)
    }
}
