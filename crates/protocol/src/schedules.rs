//! Tasks that run by themselves. Each run is a conversation.

use std::fmt;
use std::path::PathBuf;

use crate::Error;
use crate::chat::{ChatOptions, ChatState, Sent, Verdict};

methods! {
    pub enum SchedulesCall {
        "schedules.list": PassiveRead, ListSchedules => ScheduleList;
        "schedules.get": PassiveRead, GetSchedule => Schedule;
        "schedules.add": Control, AddSchedule => SavedSchedule;
        "schedules.edit": Control, EditSchedule => SavedSchedule;
        "schedules.pause": Control, PauseSchedule => Schedule;
        "schedules.run": Control, RunSchedule => Sent;
        "schedules.clear": Control, ClearSchedule => Schedule;
        "schedules.remove": Control, RemoveSchedule => Schedule;
    }
}

params! {
    /// List the schedules, oldest first.
    pub struct ListSchedules {}

    /// Read one, with its latest runs.
    pub struct GetSchedule {
        pub id: String,
    }

    /// Change a schedule from its next run on. What is absent stays, and so does the browser unless the context names one.
    pub struct EditSchedule {
        pub id: String,
        pub name: Option<String>,
        pub task: Option<String>,
        pub timing: Option<Timing>,
        pub time_zone: Option<String>,
        pub mode: Option<RunMode>,
        #[serde(default)]
        pub options: ChatOptions,
        /// Return every option not named here to its default.
        #[serde(default)]
        pub reset: bool,
        pub images: Option<Vec<PathBuf>>,
        pub record: Option<bool>,
        pub notify: Option<Notify>,
        pub keep_rest: Option<bool>,
    }

    /// Pause or resume. The times that pass in a pause are not made up for.
    pub struct PauseSchedule {
        pub id: String,
        pub paused: bool,
    }

    /// Start a run now, also while paused. The next due time stays.
    pub struct RunSchedule {
        pub id: String,
    }

    /// Say that the unknown run has been reviewed, so that runs may start again.
    pub struct ClearSchedule {
        pub id: String,
    }

    /// Remove a schedule and its key. Its conversations stay, and one that is running goes on.
    pub struct RemoveSchedule {
        pub id: String,
    }
}

wire! {
    /// Add a schedule. The context gives its browser, and the variables that its agent and browser need.
    #[serde(deny_unknown_fields)]
    pub struct AddSchedule {
        /// Absent takes the start of the task.
        pub name: Option<String>,
        /// `/NAME ARGUMENTS` runs a skill.
        pub task: String,
        pub timing: Timing,
        /// An IANA name. Absent takes the caller's `TZ`, or else the system's zone.
        pub time_zone: Option<String>,
        #[serde(default)]
        pub mode: RunMode,
        /// Laid over the saved defaults as they are now.
        #[serde(default)]
        pub options: ChatOptions,
        /// Absolute paths, read at each run.
        #[serde(default)]
        pub images: Vec<PathBuf>,
        /// Make a video of each run.
        #[serde(default)]
        pub record: bool,
        #[serde(default)]
        pub notify: Notify,
        /// A replay that is given only some arguments may take the recorded values for the rest.
        #[serde(default)]
        pub keep_rest: bool,
    }

    /// When the user is told of a run.
    #[derive(Copy, Default, Eq)]
    #[serde(rename_all = "snake_case")]
    pub enum Notify {
        #[default]
        Always,
        /// When its result differs from the last, when runs begin to fail, and when they work again.
        Change,
        Never,
    }

    #[serde(tag = "kind", rename_all = "snake_case")]
    pub enum Timing {
        Every { seconds: u32 },
        /// `at` is a time of day, such as 09:30.
        Daily { at: String },
        /// Monday to Friday.
        Weekdays { at: String },
        /// Five fields: minute, hour, day, month and weekday.
        Cron { expression: String },
    }

    #[derive(Copy, Default, Eq)]
    #[serde(rename_all = "snake_case")]
    pub enum RunMode {
        /// An agent does the task.
        #[default]
        Agent,
        /// The steps of the task's skill are replayed, with no model.
        Replay,
        /// An agent takes over from a step that cannot be replayed.
        ReplayWithTakeover,
    }

    /// What a schedule does, and when.
    pub struct Job {
        /// Absent when the task names it.
        pub name: Option<String>,
        pub task: String,
        pub timing: Timing,
        pub time_zone: String,
        pub mode: RunMode,
        /// With every right spelled out, so that no later default widens them.
        pub options: ChatOptions,
        pub images: Vec<PathBuf>,
        pub record: bool,
        #[serde(default)]
        pub notify: Notify,
        /// A schedule that was stored without it has always taken the recorded values.
        #[serde(default = "stored_keep_rest")]
        pub keep_rest: bool,
    }

    pub struct Schedule {
        pub id: String,
        /// Its name, or else the start of its task.
        pub title: String,
        #[serde(flatten)]
        pub job: Job,
        /// `launch`, `user`, a browser's label or id, or an address without its secrets.
        pub browser: String,
        pub profile: Option<String>,
        pub paused: bool,
        /// RFC 3339, in its time zone. Absent while it is paused.
        pub next_run: Option<String>,
        /// The latest, newest first.
        pub runs: Vec<ScheduleRun>,
        /// Milliseconds since the Unix epoch.
        pub created_at: i64,
        /// The conversation whose agent made it.
        pub created_by: Option<String>,
    }

    #[derive(Default)]
    pub struct ScheduleRun {
        /// Counts from 1.
        pub number: u32,
        pub trigger: Trigger,
        /// running, completed, failed, stopped or unknown.
        pub state: ChatState,
        pub conversation: Option<String>,
        /// Times are milliseconds since the Unix epoch.
        pub started_at: i64,
        pub ended_at: Option<i64>,
        pub verdict: Option<Verdict>,
        pub error: Option<Error>,
        /// How many due times were passed over because it was running or unknown.
        pub skipped: u32,
        /// It is unknown, and the user has reviewed it.
        pub cleared: bool,
        /// What the user was told, by a schedule that tells only of changes.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub news: Option<String>,
    }

    #[derive(Copy, Default, Eq)]
    #[serde(rename_all = "snake_case")]
    pub enum Trigger {
        #[default]
        Due,
        /// One run for all the times that passed while the machine slept or the daemon was stopped.
        Missed,
        /// Run now.
        Manual,
    }

    pub struct ScheduleList {
        pub schedules: Vec<Schedule>,
        /// Files that cannot be read or written. Their schedules do not run.
        pub problems: Vec<Error>,
    }

    pub struct SavedSchedule {
        #[serde(flatten)]
        pub schedule: Schedule,
        /// Why a run would fail if it started now.
        pub warning: Option<Error>,
    }
}

fn stored_keep_rest() -> bool {
    true
}

impl Notify {
    pub fn is_always(&self) -> bool {
        *self == Self::Always
    }
}

impl ScheduleRun {
    /// While this holds, no other run of its schedule starts.
    pub fn needs_review(&self) -> bool {
        self.state == ChatState::Unknown && !self.cleared
    }

    /// How it stands, in words. "Completed" would be read as saying that the goal was met.
    pub fn headline(&self) -> String {
        match (self.state, self.verdict) {
            (ChatState::Completed, Some(verdict)) => format!("ended, {verdict}"),
            (ChatState::Unknown, _) if self.cleared => "unknown, cleared".to_owned(),
            (state, _) => state.to_string(),
        }
    }
}

impl Job {
    /// Such as `daily at 09:00 (Europe/Berlin)`.
    pub fn when(&self) -> String {
        match self.timing {
            Timing::Every { .. } => self.timing.to_string(),
            _ => format!("{} ({})", self.timing, self.time_zone),
        }
    }
}

impl fmt::Display for Timing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Every { seconds } => {
                let units = [(86_400, "d"), (3600, "h"), (60, "m")];
                let (size, unit) = units.into_iter().find(|(size, _)| seconds % size == 0).unwrap_or((1, "s"));
                write!(f, "every {}{unit}", seconds / size)
            }
            Self::Daily { at } => write!(f, "daily at {at}"),
            Self::Weekdays { at } => write!(f, "weekdays at {at}"),
            Self::Cron { expression } => write!(f, "cron {expression}"),
        }
    }
}
