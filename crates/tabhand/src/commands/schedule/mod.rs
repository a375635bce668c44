//! `tabhand schedule`.

mod describe;
mod flags;

use std::process::ExitCode;

use clap::Subcommand;
use tabhand_protocol::Result;
use tabhand_protocol::schedules::{
    ClearSchedule, GetSchedule, ListSchedules, PauseSchedule, RemoveSchedule, RunSchedule, SavedSchedule,
};

use self::flags::JobFlags;
use super::chat::{self, follow, whole_context};
use crate::app::App;
use crate::output::warn;

const EXAMPLES: &str = "\
Examples:
  tabhand schedule add --weekdays 08:30 --sites shop.example \"List yesterday's orders\"
  tabhand schedule list";

const ADD_EXAMPLES: &str = "\
The schedule keeps its agent, model, browser and rights as they are now. A key from the environment goes to the credential store.

Examples:
  tabhand schedule add --cron '0 9 * * 1' \"Download last week's invoices\"
  tabhand schedule add --every 6h --replay \"/check_stock item=lamp\"";

/// Run a task by itself: at an interval, at a time of day, or by cron
#[derive(Subcommand)]
#[command(after_help = EXAMPLES)]
pub enum Schedule {
    /// Add a schedule; it takes run's options
    #[command(after_help = ADD_EXAMPLES, mut_group("when", |group| group.required(true)))]
    Add {
        /// What to do, or /NAME for a skill
        task: String,
        #[command(flatten)]
        job: Box<JobFlags>,
    },
    /// List the schedules, with their next and last runs
    #[command(after_help = "Example:\n  tabhand schedule list --json")]
    List,
    /// Show a schedule's task, rights and latest runs
    #[command(after_help = "Example:\n  tabhand schedule show ID")]
    Show { id: String },
    /// Change a schedule from its next run on; what you leave out stays
    #[command(after_help = "Example:\n  tabhand schedule edit ID --daily 07:00")]
    Edit {
        id: String,
        /// A new task
        task: Option<String>,
        #[command(flatten)]
        job: Box<JobFlags>,
    },
    /// Start no runs until it is resumed
    #[command(after_help = "Example:\n  tabhand schedule pause ID")]
    Pause { id: String },
    /// Go on from the next due time
    #[command(after_help = "Example:\n  tabhand schedule resume ID")]
    Resume { id: String },
    /// Run it now, and watch; the next due time stays
    #[command(after_help = "Example:\n  tabhand schedule run-now ID")]
    RunNow {
        id: String,
        /// Print the conversation's id and leave it working
        #[arg(long)]
        detach: bool,
    },
    /// Let it run again, once you have reviewed its unknown run
    #[command(after_help = "Example:\n  tabhand schedule clear ID")]
    Clear { id: String },
    /// Remove a schedule and its key; its conversations stay
    #[command(after_help = "Example:\n  tabhand schedule remove ID")]
    Remove { id: String },
}

impl Schedule {
    pub fn run(self, app: &App) -> Result<ExitCode> {
        let told = |verb, schedule| app.out.done(&schedule, describe::changed(verb, &schedule));
        match self {
            Self::Add { task, job } => saved(app, "added", app.connect()?.call(&job.add(task)?, whole_context(app))?),
            Self::Edit { id, task, job } => {
                saved(app, "saved", app.connect()?.call(&job.edit(id, task), whole_context(app))?)
            }
            Self::List => {
                let list = app.call(&ListSchedules {})?;
                list.problems.iter().for_each(|problem| warn(format_args!("{problem}. {}", problem.hint)));
                app.out.done(&list, describe::list(&list.schedules))
            }
            Self::Show { id } => {
                let schedule = app.call(&GetSchedule { id })?;
                app.out.done(&schedule, describe::whole(&schedule))
            }
            Self::Pause { id } => told("paused", app.call(&PauseSchedule { id, paused: true })?),
            Self::Resume { id } => told("resumed", app.call(&PauseSchedule { id, paused: false })?),
            Self::Clear { id } => told("cleared the unknown run of", app.call(&ClearSchedule { id })?),
            Self::RunNow { id, detach } => run_now(app, id, detach),
            Self::Remove { id } => {
                let schedule = app.call(&RemoveSchedule { id })?;
                app.out.done(&schedule, describe::removed(&schedule))
            }
        }
    }
}

fn saved(app: &App, verb: &str, saved: SavedSchedule) -> Result<ExitCode> {
    if let Some(cause) = &saved.warning {
        warn(format_args!("a run would fail now: {}. {}", cause.message.trim_end_matches('.'), cause.hint));
    }
    app.out.done(&saved, describe::changed(verb, &saved.schedule))
}

fn run_now(app: &App, id: String, detach: bool) -> Result<ExitCode> {
    let mut client = app.connect()?;
    let sent = client.call(&RunSchedule { id }, app.context())?;
    let request = sent.conversation.request.clone().unwrap_or_default();
    // One that failed at once is reported, also to whoever would not wait.
    if detach && request.ending.is_none() {
        return app.out.done(&sent, chat::describe::sent(&sent, &request.message_id));
    }
    follow::message(app, client, &sent, &request.message_id)
}
