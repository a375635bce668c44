//! A conversation as it stands now: the projection of its journal.

use std::fmt;

use super::{AttachedPage, ChatOptions, Evidence, SentElement, SiteQuestion, StepCall};
use crate::Error;
use crate::schedules::Notify;

wire! {
    #[derive(Default)]
    pub struct Conversation {
        pub id: String,
        pub title: String,
        pub state: ChatState,
        pub options: ChatOptions,
        /// Messages that wait for their turn.
        pub queue: Vec<Message>,
        /// Set by a failure or interruption, until the user resumes.
        pub queue_paused: bool,
        /// The queued message that may pass a paused queue.
        pub next_message_id: Option<String>,
        /// The running request, or else the last one.
        pub request: Option<ChatRequest>,
        /// Processes of an agent CLI that are not known to have exited.
        pub processes: Vec<AgentProcess>,
        /// How many approvals it has asked for.
        pub asked: u32,
        /// How many checks it has made.
        #[serde(default)]
        pub checked: u32,
        /// The requests whose video is being recorded or processed.
        #[serde(default)]
        pub pending_videos: Vec<u32>,
        /// Of a run of a schedule that tells only of changes, once it has been compared with the last.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub news: Option<News>,
        pub starred: bool,
        /// Times are milliseconds since the Unix epoch.
        pub archived_at: Option<i64>,
        pub created_at: i64,
        pub updated_at: i64,
        pub continues: Option<String>,
        pub continued_in: Option<String>,
        /// The number of its newest journal entry.
        pub last_seq: u64,
    }

    #[derive(Copy, Default, Eq)]
    #[serde(rename_all = "snake_case")]
    pub enum ChatState {
        /// Nothing has run yet.
        #[default]
        Idle,
        Running,
        /// The step in flight finishes, and no other starts.
        PauseRequested,
        Paused,
        /// Asked to stop, but not yet confirmed.
        StopRequested,
        /// The agent ended its turn. That does not say that the goal was met.
        Completed,
        Failed,
        Stopped,
        /// Tabhand lost track of the request. It is never retried.
        Unknown,
    }

    #[derive(Default)]
    #[serde(default)]
    pub struct News {
        /// What the user is to be told, in English. Absent if nothing has changed.
        pub text: Option<String>,
        /// No earlier run has a result to compare with.
        pub is_first: bool,
        /// This run failed.
        pub failed: bool,
        /// The last one failed, and this one did not.
        pub recovered: bool,
        /// The first of the lines that differ, and how many others do.
        pub changes: Vec<ChangedLine>,
        pub more_changes: u32,
    }

    pub struct ChangedLine {
        /// Else it is gone.
        pub is_new: bool,
        pub text: String,
    }

    /// One message and the work that answers it.
    #[derive(Default)]
    pub struct ChatRequest {
        /// Counts from 1.
        pub number: u32,
        pub message_id: String,
        /// Where its message came from.
        #[serde(default, skip_serializing_if = "MessageOrigin::is_client")]
        pub origin: MessageOrigin,
        /// Where its entries start in the journal.
        pub first_seq: u64,
        /// How many steps it has started.
        pub steps: u32,
        /// Steps with an intent and no outcome.
        pub open_steps: Vec<u32>,
        /// The steps of a `script` or `extract` that is running. They send nothing themselves, so they can be paused.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub open_jobs: Vec<u32>,
        /// Questions that wait for the user.
        pub approvals: Vec<Approval>,
        /// Its tabs when it was paused.
        pub tabs: Vec<TabState>,
        /// What changed during the pause. Resuming needs the user to accept it.
        pub drift: Vec<Drift>,
        pub usage: TokenUsage,
        /// So far. When the request ends, it moves into the ending.
        pub evidence: Option<Evidence>,
        pub ending: Option<Ending>,
    }

    pub struct Ending {
        /// completed, failed, stopped or unknown.
        pub state: ChatState,
        /// The agent's last words, after its last step.
        pub answer: Option<String>,
        pub verdict: Verdict,
        /// Absent when it was not recorded.
        pub evidence: Option<Box<Evidence>>,
        pub error: Option<Error>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub replay: Option<Box<crate::replay::ReplayReport>>,
    }

    /// What the daemon's own checks say about a request, whatever the agent claims.
    #[derive(Copy, Default, Eq)]
    #[serde(rename_all = "snake_case")]
    pub enum Verdict {
        ChecksPassed,
        SomeChecksPassed,
        /// All that was asked holds, but no check shows that the request's actions did anything.
        AlreadySo,
        #[default]
        NotChecked,
        Blocked,
    }

    #[derive(Default)]
    pub struct Message {
        pub id: String,
        pub text: String,
        /// The steps that answer it, in place of an agent.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub replay: Option<Box<crate::replay::ReplayPlan>>,
        pub images: Vec<KeptFile>,
        /// The agent can read and upload them by their names.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub files: Vec<KeptFile>,
        #[serde(default)]
        pub elements: Vec<SentElement>,
        pub page: Option<Box<AttachedPage>>,
        pub skill: Option<Box<crate::skills::SentSkill>>,
        /// It asks for a video.
        #[serde(default)]
        pub record: bool,
        #[serde(default, skip_serializing_if = "MessageOrigin::is_client")]
        pub origin: MessageOrigin,
    }

    /// Who sent a message. The daemon sets it, so no client can pass for a schedule.
    #[derive(Default)]
    #[serde(tag = "type", rename_all = "snake_case")]
    pub enum MessageOrigin {
        #[default]
        Client,
        /// A run of a schedule, which nobody may be watching.
        Schedule {
            id: String,
            /// Present when an agent worded the task. Then only these sites are free, and not all that the task names.
            #[serde(default, skip_serializing_if = "Option::is_none")]
            free_sites: Option<Vec<String>>,
            #[serde(default, skip_serializing_if = "Notify::is_always")]
            notify: Notify,
        },
        /// One row of a sheet, for which a skill is replayed.
        Row { number: u32 },
    }

    /// A file kept with its conversation, and verified on every read.
    pub struct KeptFile {
        pub name: String,
        pub mime: String,
        pub bytes: u64,
        /// SHA-256, in hex.
        pub digest: String,
    }

    pub struct Approval {
        /// Unique in its conversation.
        pub number: u32,
        /// In plain words, such as `click button "Pay"`.
        pub summary: String,
        /// The page that it would act on.
        pub url: Option<String>,
        /// What it would type or run. Shown while the question is open, and never stored.
        pub detail: Option<String>,
        /// What `summary` says, for a client that words it itself.
        pub subject: Option<Subject>,
    }

    /// What an approval is asked for.
    #[serde(tag = "type", rename_all = "snake_case")]
    pub enum Subject {
        Step { call: Box<StepCall> },
        Site {
            #[serde(flatten)]
            question: SiteQuestion,
        },
        /// A tool of the agent CLI itself.
        OwnTool { tool: String },
    }

    pub struct TabState {
        pub id: String,
        pub url: String,
    }

    pub struct Drift {
        pub was: String,
        /// Absent when the tab has closed.
        pub now: Option<String>,
    }

    pub struct AgentProcess {
        pub pid: u32,
        /// Its start time in the system's terms, which tells it from a later process with the same number.
        pub started: String,
    }

    #[derive(Copy, Default, Eq)]
    pub struct TokenUsage {
        /// All input, cached or not.
        pub input: u64,
        pub cached: u64,
        pub output: u64,
    }
}

impl ChatState {
    /// A request has started and not ended.
    pub fn is_active(self) -> bool {
        matches!(self, Self::Running | Self::PauseRequested | Self::Paused | Self::StopRequested)
    }
}

impl TokenUsage {
    pub fn add(&mut self, more: Self) {
        self.input = self.input.saturating_add(more.input);
        self.cached = self.cached.saturating_add(more.cached);
        self.output = self.output.saturating_add(more.output);
    }
}

impl Ending {
    pub fn new(state: ChatState, answer: Option<String>, error: Option<Error>) -> Self {
        Self { state, answer, verdict: Verdict::NotChecked, evidence: None, error, replay: None }
    }

    /// The state in words. "Completed" would be read as saying that the goal was met.
    pub fn headline(&self) -> String {
        match (self.state, &self.replay) {
            (ChatState::Completed, Some(replay)) if replay.agent_from.is_none() => "replayed".to_owned(),
            (ChatState::Completed, _) => "turn ended".to_owned(),
            (state, _) => state.to_string(),
        }
    }
}

impl fmt::Display for ChatState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Idle => "idle",
            Self::Running => "running",
            Self::PauseRequested => "pause requested",
            Self::Paused => "paused",
            Self::StopRequested => "stop requested",
            Self::Completed => "completed",
            Self::Failed => "failed",
            Self::Stopped => "stopped",
            Self::Unknown => "unknown",
        })
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::ChecksPassed => "checks passed",
            Self::SomeChecksPassed => "some checks passed",
            Self::AlreadySo => "already so",
            Self::NotChecked => "not checked",
            Self::Blocked => "blocked",
        })
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Step { call } => f.write_str(&call.summary),
            Self::Site { question } => write!(f, "use the site {}", question.site),
            Self::OwnTool { tool } => write!(f, "use its own tool {tool}"),
        }
    }
}

impl fmt::Display for Drift {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.now {
            Some(now) => write!(f, "a tab was on {} and is now on {now}", self.was),
            None => write!(f, "the tab that was on {} has closed", self.was),
        }
    }
}

impl MessageOrigin {
    pub fn is_client(&self) -> bool {
        matches!(self, Self::Client)
    }

    pub fn is_watch(&self) -> bool {
        matches!(self, Self::Schedule { notify: Notify::Change, .. })
    }

    pub fn is_schedule(&self) -> bool {
        matches!(self, Self::Schedule { .. })
    }
}
