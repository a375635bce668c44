//! What a conversation's agent may do with schedules. These tools are granted apart, and are offered to nobody else.

use std::fmt;

use crate::Effect;
use crate::chat::Permission;
use crate::schedules::Notify;

methods! {
    pub enum ScheduleCall {
        "schedule.list": PassiveRead, ReadSchedules => ScheduleReport;
        "schedule.create": Control, CreateSchedule => ScheduleReport;
        "schedule.update": Control, UpdateSchedule => ScheduleReport;
        "schedule.run": Control, TriggerSchedule => ScheduleReport;
        "schedule.delete": Control, DeleteSchedule => ScheduleReport;
    }
}

params! {
    /// List the tasks that run by themselves.
    pub struct ReadSchedules {}

    /// Have a task run again and again, by cron or every_minutes. It gets your rights, or fewer.
    pub struct CreateSchedule {
        /// Complete in itself: a run knows nothing of this conversation.
        pub task: String,
        /// Five fields, in the user's time zone.
        pub cron: Option<String>,
        pub every_minutes: Option<u32>,
        pub name: Option<String>,
        /// Only if the user names one, such as Europe/Berlin.
        pub time_zone: Option<String>,
        pub tools: Option<Vec<String>>,
        pub sites: Option<Vec<String>>,
        pub permission: Option<Permission>,
        /// change tells the user only when the result differs.
        pub notify: Option<Notify>,
    }

    /// Change or pause one.
    pub struct UpdateSchedule {
        pub id: String,
        pub task: Option<String>,
        pub cron: Option<String>,
        pub every_minutes: Option<u32>,
        pub name: Option<String>,
        pub time_zone: Option<String>,
        pub tools: Option<Vec<String>>,
        pub sites: Option<Vec<String>>,
        pub permission: Option<Permission>,
        pub notify: Option<Notify>,
        pub paused: Option<bool>,
    }

    /// Start a run now.
    pub struct TriggerSchedule {
        pub id: String,
    }

    /// Remove one.
    pub struct DeleteSchedule {
        pub id: String,
    }
}

wire! {
    pub struct ScheduleReport {
        /// What was done.
        pub summary: String,
        pub schedules: Vec<ScheduleLine>,
    }

    pub struct ScheduleLine {
        pub id: String,
        pub name: Option<String>,
        /// Its start, if it is long.
        pub task: String,
        pub when: String,
        /// Absent while it is paused.
        pub next_run: Option<String>,
        /// How the last run stands.
        pub last_run: Option<String>,
    }
}

impl ScheduleCall {
    pub fn has(method: &str) -> bool {
        Self::TABLE.iter().any(|info| info.name == method)
    }

    pub fn writes(method: &str) -> bool {
        Self::TABLE.iter().any(|info| info.name == method && info.effect > Effect::PassiveRead)
    }
}

impl fmt::Display for ScheduleReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.summary)?;
        for ScheduleLine { id, name, task, when, next_run, last_run } in &self.schedules {
            write!(f, "\n{id}")?;
            name.iter().try_for_each(|name| write!(f, " {name:?}"))?;
            write!(f, ": {when}, {}", next_run.as_ref().map_or("paused".to_owned(), |next| format!("next {next}")))?;
            last_run.iter().try_for_each(|last| write!(f, ", last run {last}"))?;
            write!(f, ", task {task:?}")?;
        }
        Ok(())
    }
}
