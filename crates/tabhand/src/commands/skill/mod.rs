//! `tabhand skill`: the grammar, and the commands that take one call.

mod ask;
mod edit;
mod rows;
pub mod steps;
mod transfer;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::builder::NonEmptyStringValueParser;
use clap::{Subcommand, ValueEnum};
use tabhand_protocol::skills::{DeleteSkill, GetSkill, ListSkills, SkillInfo, SkillList, SkillSource, SwitchSkill};
use tabhand_protocol::text::clip;
use tabhand_protocol::{Method, Result};

pub use self::ask::with_missing_arguments;
use self::edit::SkillFlags;
#[cfg(test)]
pub use self::transfer::ExportedSkill;
use super::chat::whole_context;
use crate::app::App;
use crate::layout::table;
use crate::output::warn;

const EXAMPLES: &str = "\
Examples:
  tabhand skill create price \"Find the price of {{item}} on shop.example\"
  tabhand run \"/price desk lamp\"";

/// Enough to tell skills apart, and to keep each on one line.
const DESCRIPTION_CHARS: usize = 70;

/// Keep tasks as skills, which `run "/NAME"` runs
#[derive(Subcommand)]
#[command(after_help = EXAMPLES)]
pub enum Skill {
    /// List the built-in skills, yours, and those in the agent CLIs' folders
    #[command(after_help = "Example:\n  tabhand skill list --url https://shop.example/orders")]
    List {
        /// Only those that are suggested on this page
        #[arg(long)]
        url: Option<String>,
    },
    /// Show a skill's instructions, parameters and limits
    #[command(after_help = "Example:\n  tabhand skill show close_inactive_tabs")]
    Show { name: String },
    /// Write a new skill
    #[command(
        after_help = "Example:\n  tabhand skill create price \"Find the price of {{item}}\" --tools open,snapshot"
    )]
    Create {
        name: String,
        #[command(flatten)]
        flags: SkillFlags,
    },
    /// Change the given parts of a skill, or its instructions in your editor
    #[command(after_help = "Example:\n  tabhand skill edit price --sites shop.example")]
    Edit {
        name: String,
        /// Give it another name
        #[arg(long, value_name = "NAME")]
        rename: Option<String>,
        #[command(flatten)]
        flags: SkillFlags,
    },
    /// Let a disabled skill run again
    #[command(after_help = "Example:\n  tabhand skill enable price")]
    Enable { name: String },
    /// Keep a skill from running and from being suggested
    #[command(after_help = "Example:\n  tabhand skill disable price")]
    Disable { name: String },
    /// Run a skill by itself when one of its pages is beside the open panel
    #[command(after_help = "Example:\n  tabhand skill auto-run summary on")]
    AutoRun { name: String, state: State },
    /// Remove a skill from the library
    #[command(after_help = "Example:\n  tabhand skill delete price")]
    Delete { name: String },
    /// Copy skills from a folder, a SKILL.md, a ZIP or .skill archive, or an HTTPS Git repository
    #[command(
        after_help = "Examples:\n  tabhand skill import price.skill\n  tabhand skill import https://git.example/team/skills.git --only price"
    )]
    Import {
        #[arg(value_name = "PATH_OR_URL", value_parser = NonEmptyStringValueParser::new())]
        source: String,
        /// Only the skill in the folder of this name or path
        #[arg(long, value_name = "FOLDER")]
        only: Option<String>,
        /// Replace skills of the same names
        #[arg(long)]
        replace: bool,
    },
    #[command(flatten)]
    Steps(steps::Steps),
    /// Write a skill and its files as a .skill archive
    #[command(after_help = "Example:\n  tabhand skill export price")]
    Export {
        name: String,
        /// A file that does not exist yet, or a folder [default: NAME.skill]
        path: Option<PathBuf>,
    },
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum State {
    On,
    Off,
}

impl Skill {
    pub fn run(self, app: &App) -> Result<ExitCode> {
        let switch =
            |skill, enabled, auto_run, done| report(app, done, &call(app, &SwitchSkill { skill, enabled, auto_run })?);
        match self {
            Self::List { url } => list(app, &call(app, &ListSkills { url })?),
            Self::Show { name } => call(app, &GetSkill { skill: name }).and_then(|it| app.out.done(&it, &it)),
            Self::Create { name, flags } => edit::create(app, name, flags),
            Self::Edit { name, rename, flags } => edit::edit(app, name, rename, flags),
            Self::Enable { name } => switch(name, Some(true), None, "enabled"),
            Self::Disable { name } => switch(name, Some(false), None, "disabled"),
            Self::AutoRun { name, state: State::On } => switch(name, None, Some(true), "automatic runs are on for"),
            Self::AutoRun { name, state: State::Off } => switch(name, None, Some(false), "automatic runs are off for"),
            Self::Delete { name } => report(app, "deleted", &call(app, &DeleteSkill { skill: name })?),
            Self::Import { source, only, replace } => transfer::import(app, source, only, replace),
            Self::Steps(command) => command.run(app),
            Self::Export { name, path } => transfer::export(app, name, path),
        }
    }
}

/// The user's home says where other programs keep skills, and Git needs their settings.
fn call<M: Method>(app: &App, params: &M) -> Result<M::Output> {
    app.connect()?.call(params, whole_context(app))
}

fn report(app: &App, done: &str, skill: &SkillInfo) -> Result<ExitCode> {
    app.out.done(skill, format!("{done} {}", skill.name))
}

fn with_warnings(text: String, skill: &SkillInfo) -> String {
    skill.warnings.iter().fold(text, |text, warning| text + "\n  warning: " + warning)
}

fn list(app: &App, list: &SkillList) -> Result<ExitCode> {
    let row = |skill: &SkillInfo| {
        let marks = [
            (skill.source == SkillSource::Imported, "imported"),
            (skill.source == SkillSource::External, "read-only"),
            (skill.has_steps, if skill.has_script { "script" } else { "steps" }),
            (skill.auto_run, "automatic"),
            (!skill.enabled, "disabled"),
        ];
        let marks = marks.iter().filter(|(set, _)| *set).map(|(_, mark)| format!(", {mark}")).collect::<String>();
        let description = clip(&skill.description, DESCRIPTION_CHARS);
        [format!("/{}", skill.name), format!("{}{marks}", skill.author), description]
    };
    if !app.out.json {
        for problem in &list.problems {
            warn(format!("{} is left out: {}", problem.folder, problem.cause));
        }
    }
    app.out.done(
        list,
        if list.skills.is_empty() { "no skill suits that page".into() } else { table(list.skills.iter().map(row)) },
    )
}
