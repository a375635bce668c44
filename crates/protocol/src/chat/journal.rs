//! The journal: a conversation is this append-only, numbered list of events.

use serde_json::Value;

use super::{
    AgentProcess, Approval, ChatOptions, Conversation, Drift, Ending, Message, RecordedCheck, ResultFile, TabState,
    TokenUsage, Video,
};
use crate::tools::page::{Receipt, TargetInfo};
use crate::{Effect, Error};

/// The format of the events below. It rises when an event of one version would be misread as one of another.
pub const JOURNAL_VERSION: u32 = 2;

wire! {
    pub struct JournalEntry {
        /// Counts from 1 in each conversation, without gaps.
        pub seq: u64,
        pub version: u32,
        /// Milliseconds since the Unix epoch.
        pub at: i64,
        /// The request that it belongs to.
        pub request: Option<u32>,
        pub event: ChatEvent,
    }

    #[serde(tag = "type", rename_all = "snake_case")]
    pub enum ChatEvent {
        Created { options: ChatOptions, continues: Option<String> },
        OptionsChanged { options: ChatOptions },
        Renamed { title: String },
        Starred { starred: bool },
        Archived { archived: bool },
        /// The work went on in a new conversation, after a request with an unknown outcome.
        Continued { id: String },

        /// With `first`, it goes ahead of the queue as soon as the running request has stopped.
        MessageQueued { message: Message, first: bool },
        MessageEdited { id: String, text: String },
        MessageRemoved { id: String },
        QueueResumed,

        RequestStarted { message: Message, options: ChatOptions },
        ProcessStarted { process: AgentProcess },
        /// The processes and all their children are known to be gone.
        ProcessesEnded,
        /// A finished stretch of the agent's words.
        Text { text: String },
        Usage { usage: TokenUsage },
        /// The model now sees a summary of what came before. The journal keeps all of it.
        Compacted,
        Hint { kind: HintKind, text: String },

        ApprovalAsked { approval: Approval },
        ApprovalAnswered {
            approval: u32,
            allowed: bool,
            /// Of a yes to a site.
            #[serde(default, skip_serializing_if = "Option::is_none")]
            extent: Option<super::Extent>,
        },
        /// The intent, stored before anything is sent. With no `step_ended` after it, the outcome is unknown.
        StepStarted { step: u32, call: StepCall },
        StepEnded { step: u32, result: Box<StepResult> },

        PauseRequested,
        Paused { tabs: Vec<TabState> },
        DriftFound { drift: Vec<Drift> },
        Resumed,
        StopRequested,
        RequestEnded { ending: Ending },

        /// The video of request number `of`. Its last states may come after that request has ended.
        Video { of: u32, video: Video },
        /// A schedule has compared this run's result with the last.
        Compared { news: super::News },
        /// The user saved a copy of a kept file.
        FileDelivered { digest: String, path: String },
    }

    /// A tool call as it may be stored.
    pub struct StepCall {
        pub method: String,
        pub effect: Effect,
        /// In plain words, such as `fill @e3`.
        pub summary: String,
        /// Text to type is withheld until a receipt shows that its field is not sensitive.
        pub params: Value,
        /// The address of the page that it is aimed at.
        pub page: Option<String>,
        /// Those of its targets whose elements were known before it ran.
        #[serde(default)]
        pub targets: Vec<NamedTarget>,
        /// The step of the `script` or `extract` that took this one.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub within: Option<u32>,
    }

    pub struct NamedTarget {
        /// As the call has it, such as `@e3`.
        pub written: String,
        pub element: TargetInfo,
    }

    pub struct StepResult {
        pub outcome: StepOutcome,
        /// In plain words: the receipt, or the cause of the failure.
        pub summary: String,
        /// The call again, with whatever its receipt allows to be kept.
        pub call: StepCall,
        pub receipt: Option<Receipt>,
        pub error: Option<Error>,
        /// The start of what the agent was told.
        pub output: String,
        /// The page on show afterwards.
        pub url: Option<String>,
        /// The HTTP status of that page, when the step loaded it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub status: Option<u16>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub impact: Option<super::Impact>,
        pub files: Vec<ResultFile>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub rows: Option<super::CollectedRows>,
        pub check: Option<RecordedCheck>,
        /// A check's target, named so that a replay finds it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub located: Option<crate::replay::Located>,
    }

    #[derive(Copy, Eq)]
    #[serde(rename_all = "snake_case")]
    pub enum StepOutcome {
        Done,
        /// The input arrived, but its effect cannot be read.
        Arrived,
        /// Refused, or never arrived.
        Failed,
        /// It may have happened.
        Unknown,
    }

    #[derive(Copy, Eq)]
    #[serde(rename_all = "snake_case")]
    pub enum HintKind {
        RepeatedResult,
        RepeatedFailure,
        Silence,
        /// A request to the model failed, and is made again after a wait.
        Retry,
        PageNotRead,
        /// The attached page was read, but may no longer say what it said when it was attached.
        PageChanged,
        /// Said by the agent itself.
        Agent,
    }

    /// What a watcher is sent.
    #[serde(tag = "type", rename_all = "snake_case")]
    pub enum ChatUpdate {
        /// A journal entry of the watched conversation, in order and exactly once.
        Entry { id: String, entry: Box<JournalEntry> },
        /// More of the agent's words. The next `text` entry replaces all deltas before it.
        Delta { id: String, text: String },
        /// The deltas since the last `text` entry are void, because the model is being asked again.
        Retracted { id: String },
        Changed { conversation: Box<Conversation> },
        Deleted { id: String },
    }
}

impl std::fmt::Display for StepOutcome {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(match self {
            Self::Done => "done",
            Self::Arrived => "arrived",
            Self::Failed => "failed",
            Self::Unknown => "unknown",
        })
    }
}
