//! The flags that `add` and `edit` share.

use std::path::PathBuf;

use clap::{ArgGroup, Args};
use jiff::{Span, SpanRelativeTo};
use tabhand_protocol::schedules::{AddSchedule, EditSchedule, Notify, RunMode, Timing};
use tabhand_protocol::{Error, Result};

use crate::cli::usage;
use crate::commands::browser::by_name;
use crate::commands::chat::flags::OptionFlags;

#[derive(Args)]
#[command(group = ArgGroup::new("when"))]
pub struct JobFlags {
    /// Minute, hour, day, month and weekday, such as '30 9 * * 1-5'
    #[arg(long, group = "when", value_name = "EXPR")]
    cron: Option<String>,
    /// An interval, such as 30m, 6h or 1d
    #[arg(long, group = "when", value_name = "TIME", value_parser = parse_interval)]
    every: Option<u32>,
    /// Every day at this time
    #[arg(long, group = "when", value_name = "HH:MM")]
    daily: Option<String>,
    /// Monday to Friday at this time
    #[arg(long, group = "when", value_name = "HH:MM")]
    weekdays: Option<String>,
    /// Such as Europe/Berlin [default: yours]
    #[arg(long, value_name = "ZONE")]
    time_zone: Option<String>,
    /// What lists and notifications call it
    #[arg(long)]
    name: Option<String>,
    /// Replay the steps of the task's skill, with no model
    #[arg(long, num_args = 0..=1, require_equals = true, default_missing_value = "true", value_name = "BOOL")]
    replay: Option<bool>,
    /// Replay, and let an agent take over from a step that fails
    #[arg(long)]
    takeover: bool,
    /// In a replay, take the recorded values for the arguments that the task does not give
    #[arg(long, num_args = 0..=1, require_equals = true, default_missing_value = "true", value_name = "BOOL")]
    keep_rest: Option<bool>,
    /// When to tell you of a run: always, on a change of its result, or never [default: always]
    #[arg(long, value_name = "always|change|never", value_parser = by_name::<Notify>)]
    notify: Option<Notify>,
    /// Attach this image to each run; up to five, and '' attaches none
    #[arg(long = "image", value_name = "FILE")]
    images: Option<Vec<String>>,
    /// Make a video of each run; needs ffmpeg
    #[arg(long, num_args = 0..=1, require_equals = true, default_missing_value = "true", value_name = "BOOL")]
    record: Option<bool>,
    #[command(flatten)]
    options: OptionFlags,
}

impl JobFlags {
    pub fn add(self, task: String) -> Result<AddSchedule> {
        let EditSchedule { name, timing, time_zone, mode, options, images, record, notify, keep_rest, .. } =
            self.edit(String::new(), None);
        let timing = timing.ok_or_else(|| usage("say when: with --cron, --every, --daily or --weekdays"))?;
        let mode = mode.unwrap_or_default();
        let images = images.unwrap_or_default();
        let record = record == Some(true);
        Ok(AddSchedule {
            name,
            task,
            timing,
            time_zone,
            mode,
            options,
            images,
            record,
            notify: notify.unwrap_or_default(),
            keep_rest: keep_rest == Some(true),
        })
    }

    pub fn edit(self, id: String, task: Option<String>) -> EditSchedule {
        let timing = (self.cron.map(|expression| Timing::Cron { expression }))
            .or(self.every.map(|seconds| Timing::Every { seconds }))
            .or(self.daily.map(|at| Timing::Daily { at }))
            .or(self.weekdays.map(|at| Timing::Weekdays { at }));
        let mode = match (self.replay, self.takeover) {
            (None, false) => None,
            (Some(false), _) => Some(RunMode::Agent),
            (Some(true), false) => Some(RunMode::Replay),
            (_, true) => Some(RunMode::ReplayWithTakeover),
        };
        let absolute = |image: &String| std::path::absolute(image).unwrap_or_else(|_| PathBuf::from(image));
        let images = self.images.map(|images| images.iter().filter(|image| !image.is_empty()).map(absolute).collect());
        let Self { name, time_zone, record, notify, keep_rest, options, .. } = self;
        EditSchedule {
            id,
            name,
            task,
            timing,
            time_zone,
            mode,
            options: options.into(),
            reset: false,
            images,
            record,
            notify,
            keep_rest,
        }
    }
}

fn parse_interval(text: &str) -> Result<u32, Error> {
    let length = text.parse::<Span>().and_then(|span| span.to_duration(SpanRelativeTo::days_are_24_hours()));
    let seconds = length.ok().filter(|length| length.subsec_nanos() == 0).map(|length| length.as_secs());
    seconds.and_then(|seconds| seconds.try_into().ok()).ok_or_else(|| usage("expected a time such as 30m, 6h or 1d"))
}
