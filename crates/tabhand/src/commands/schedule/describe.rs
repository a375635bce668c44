//! Schedules in words.

use tabhand_protocol::chat::{ChatState, Permission};
use tabhand_protocol::schedules::{Notify, RunMode, Schedule, ScheduleRun, Trigger};

use crate::layout::{count, local_time, table};

pub fn changed(verb: &str, schedule: &Schedule) -> String {
    let next = if schedule.paused { String::new() } else { format!(", next run {}", next(schedule)) };
    format!("{verb} schedule {}: {}{next}", schedule.id, schedule.job.when())
}

pub fn removed(schedule: &Schedule) -> String {
    let running = schedule.runs.iter().filter(|run| run.state == ChatState::Running).flat_map(|run| &run.conversation);
    let notes = running.map(|id| format!("\nits last run goes on: stop it with `tabhand chat stop {id}`"));
    format!("removed schedule {}{}", schedule.id, notes.collect::<String>())
}

pub fn list(schedules: &[Schedule]) -> String {
    if schedules.is_empty() {
        return "no schedules yet: add one with `tabhand schedule add --daily 09:00 TASK`".to_owned();
    }
    let row = |schedule: &Schedule| {
        let last = schedule.runs.first().map_or_else(|| "none".to_owned(), ScheduleRun::headline);
        [schedule.id.clone(), schedule.job.when(), next(schedule), last, schedule.title.clone()]
    };
    let heading = ["ID", "WHEN", "NEXT RUN", "LAST RUN", "TASK"].map(str::to_owned);
    let notes = schedules.iter().filter_map(|schedule| Some(format!("\n{}: {}", schedule.id, trouble(schedule)?)));
    table([heading].into_iter().chain(schedules.iter().map(row))) + &notes.collect::<String>()
}

pub fn whole(schedule: &Schedule) -> String {
    let job = &schedule.job;
    let options = &schedule.job.options;
    let joined = |names: &Option<Vec<String>>| names.as_deref().unwrap_or_default().join(", ");
    let agent = Some(options.describe()).filter(|agent| !agent.is_empty()).unwrap_or("the default".to_owned());
    let paths = |paths: &[std::path::PathBuf]| paths.iter().map(|it| it.display().to_string()).collect::<Vec<_>>();
    let facts = [
        ("when", job.when()),
        ("next run", next(schedule)),
        (
            "done by",
            match job.mode {
                RunMode::Agent => agent,
                RunMode::Replay => "a replay, with no model".to_owned(),
                RunMode::ReplayWithTakeover => format!("a replay, and if that stops, {agent}"),
            },
        ),
        ("browser", schedule.profile.iter().fold(schedule.browser.clone(), |text, it| format!("{text}, profile {it}"))),
        (
            "asks about",
            match options.permission.unwrap_or_default() {
                Permission::Auto => "nothing; it is refused the sites that a conversation would ask about".to_owned(),
                Permission::Full => "nothing".to_owned(),
                Permission::Ask => "each change".to_owned(),
                Permission::AskNewSites => "nothing; it is refused each new site".to_owned(),
            },
        ),
        ("sites", Some(joined(&options.sites)).filter(|sites| sites != "*").unwrap_or("any".to_owned())),
        ("tools", joined(&options.tools).replace("page.", "")),
        ("folders", paths(options.folders.as_deref().unwrap_or_default()).join(", ")),
        (
            "tells you",
            match job.notify {
                Notify::Always => "",
                Notify::Change => "only of a changed result, a first failure and the recovery",
                Notify::Never => "nothing",
            }
            .to_owned(),
        ),
        ("images", paths(&job.images).join(", ")),
        ("made by", schedule.created_by.iter().map(|id| format!("the agent of conversation {id}")).collect()),
    ];
    let mut lines = vec![format!("{} · {}", schedule.id, schedule.title)];
    lines.extend(job.task.lines().map(|line| format!("> {line}")));
    lines.extend(facts.iter().filter(|(_, value)| !value.is_empty()).map(|(name, value)| format!("{name:11} {value}")));
    if !schedule.runs.is_empty() {
        let heading = ["RUN", "STARTED", "CONVERSATION", "OUTCOME"].map(str::to_owned);
        lines.extend([String::new(), table([heading].into_iter().chain(schedule.runs.iter().map(run_row)))]);
    }
    lines.extend(trouble(schedule));
    lines.join("\n")
}

fn run_row(run: &ScheduleRun) -> [String; 4] {
    let why = match run.trigger {
        Trigger::Due => "",
        Trigger::Missed => " (late)",
        Trigger::Manual => " (run now)",
    };
    let mut outcome = run.headline();
    match (&run.error, &run.news) {
        (Some(error), _) => outcome += &format!(": {error}"),
        (None, Some(news)) => outcome += &format!("; {}", news.replace('\n', " ")),
        (None, None) => {}
    }
    if run.skipped > 0 {
        outcome += &format!("; {} skipped", count(run.skipped.into(), "due time"));
    }
    [run.number.to_string(), local_time(run.started_at) + why, run.conversation.clone().unwrap_or_default(), outcome]
}

/// By the schedule's own clock, which `when` names.
fn next(schedule: &Schedule) -> String {
    let minute = |time: &String| time.chars().take("2000-01-01T00:00".len()).collect::<String>().replace('T', " ");
    schedule.next_run.as_ref().map_or_else(|| "paused".to_owned(), minute)
}

fn trouble(schedule: &Schedule) -> Option<String> {
    let last = schedule.runs.first()?;
    if last.needs_review() {
        let review = last.conversation.iter().map(|id| format!("see `tabhand chat review {id}`, then "));
        let review = review.collect::<String>();
        let id = &schedule.id;
        return Some(format!("nothing runs while the last run is unknown: {review}`tabhand schedule clear {id}`"));
    }
    let error = last.error.as_ref()?;
    let how = match last.state {
        ChatState::Failed => "failed",
        ChatState::Completed => "ended, but",
        _ => return None,
    };
    Some(format!("the last run {how}: {}. {}", error.message.trim_end_matches('.'), error.hint))
}
