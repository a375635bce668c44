//! The `skill` commands that make, replay and repair steps.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, Subcommand};
use tabhand_protocol::replay::{
    AcceptRepair, DraftSteps, GetRepair, NeededSecret, Repair, ReviewNote, SaveSteps, Shape, StartReplay, StepsDraft,
    StepsSource, Trace, TraceParameter, TraceStep,
};
use tabhand_protocol::text::clip_line;
use tabhand_protocol::{Error, ErrorCode, Result};

use super::call;
use super::rows::RowFlags;
use crate::app::App;
use crate::cli::name_and_value;
use crate::commands::chat::describe;
use crate::commands::chat::flags::{OptionFlags, new_message_id};
use crate::commands::chat::{follow, whole_context};
use crate::layout::count;
use crate::output::Origin;

/// Enough to recognise a value, and to keep a step on a line or two.
const LONGEST_LINE: usize = 200;

/// Room for the largest trace, indented and in UTF-16.
const MAX_TRACE_FILE_BYTES: u64 = 8 << 20;

#[derive(Subcommand)]
pub enum Steps {
    /// Run a skill's recorded steps, without a model
    #[command(after_help = "Examples:
  tabhand skill replay reorder --arg item=\"Desk lamp\"
  tabhand skill replay add-user --each users.xlsx --output results.xlsx")]
    Replay(Box<Replay>),
    /// Make a skill of the steps that a conversation's receipts confirm
    #[command(after_help = "Example:\n  tabhand skill from-chat last --name reorder")]
    FromChat {
        /// The conversation, or `last`
        id: String,
        /// Take these requests, counted from 1 [default: the one that acted]
        #[arg(long = "request", value_delimiter = ',', value_name = "N,…")]
        requests: Vec<u32>,
        /// Save it as this skill; without a name it is only shown
        #[arg(long)]
        name: Option<String>,
        #[command(flatten)]
        flags: SaveFlags,
    },
    /// Make a skill of the last recording, or of a file of steps
    #[command(after_help = "Example:\n  tabhand skill from-recording --name reorder --literal quantity")]
    FromRecording {
        /// As `record stop --output` writes it
        file: Option<PathBuf>,
        /// Save it as this skill; without a name it is only shown
        #[arg(long)]
        name: Option<String>,
        #[command(flatten)]
        flags: SaveFlags,
    },
    /// Show how the agent that took over a replay would change the skill
    #[command(after_help = "Example:\n  tabhand skill repair last --accept")]
    Repair {
        /// The replay's conversation, or `last`
        id: String,
        /// Save the change
        #[arg(long)]
        accept: bool,
    },
}

#[derive(Args)]
pub struct Replay {
    name: String,
    /// A parameter's value; repeatable
    #[arg(long = "arg", value_name = "NAME=VALUE", value_parser = name_and_value)]
    arguments: Vec<(String, String)>,
    /// With only some arguments given, take the recorded values for the rest
    #[arg(long)]
    keep_rest: bool,
    #[command(flatten)]
    rows: RowFlags,
    /// Let an agent go on from a step whose target cannot be found or used
    #[arg(long, conflicts_with = "each")]
    takeover: bool,
    /// Print the conversation's id and leave it working
    #[arg(long, conflicts_with = "each")]
    detach: bool,
    #[command(flatten)]
    options: OptionFlags,
}

#[derive(Args)]
pub struct SaveFlags {
    /// What the skill is for
    #[arg(long)]
    description: Option<String>,
    /// Give a parameter or a secret another name; repeatable
    #[arg(long, value_name = "OLD=NEW", value_parser = name_and_value)]
    rename: Vec<(String, String)>,
    /// Keep these values as they were typed, and make no parameters of them
    #[arg(long, value_delimiter = ',', value_name = "NAME,…")]
    literal: Vec<String>,
    /// Add a check that the last page shows this text; repeatable
    #[arg(long, value_name = "TEXT", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    expect: Vec<String>,
    /// Keep these steps' targets by their rows' places, such as first or last
    #[arg(long, value_delimiter = ',', value_name = "STEP,…")]
    by_place: Vec<u32>,
    /// Keep these steps' targets by what their rows say
    #[arg(long, value_delimiter = ',', value_name = "STEP,…")]
    by_text: Vec<u32>,
    #[arg(skip)]
    requests: Vec<u32>,
    /// Replace a skill of that name
    #[arg(long)]
    replace: bool,
}

impl SaveFlags {
    pub fn shape(&self) -> Shape {
        Shape {
            rename: self.rename.iter().cloned().collect(),
            literal: self.literal.clone(),
            expect: self.expect.clone(),
            requests: self.requests.clone(),
            by_place: self.by_place.clone(),
            by_text: self.by_text.clone(),
        }
    }
}

impl Steps {
    pub fn run(self, app: &App) -> Result<ExitCode> {
        match self {
            Self::Replay(replay) => replay.run(app),
            Self::FromChat { id, requests, name, flags } => {
                save(app, StepsSource::Chat(id), name, SaveFlags { requests, ..flags })
            }
            Self::FromRecording { file: None, name, flags } => save(app, StepsSource::Recording, name, flags),
            Self::FromRecording { file: Some(path), name, flags } => {
                let text = tabhand_home::files::read_document(&path, MAX_TRACE_FILE_BYTES)?;
                save(app, StepsSource::Trace(Trace::parse(&text)?), name, flags)
            }
            Self::Repair { id, accept } => {
                let repair = if accept {
                    call(app, &AcceptRepair { id: id.clone() })
                } else {
                    call(app, &GetRepair { id: id.clone() })
                }?;
                app.out.done_from(Origin::Page, &repair, describe_repair(&repair, &id))
            }
        }
    }
}

impl Replay {
    fn run(self, app: &App) -> Result<ExitCode> {
        let Self { name: skill, arguments: given, keep_rest, rows, takeover, detach, options } = self;
        let mut start = StartReplay {
            skill,
            keep_rest,
            options: options.into(),
            takeover,
            attached: !detach,
            ..StartReplay::default()
        };
        start.message_id = new_message_id();
        for (name, value) in given {
            if start.arguments.insert(name.clone(), value).is_some() {
                return Err(Error::new(ErrorCode::Usage, format!("{name} is given twice")));
            }
        }
        if rows.is_given() {
            return rows.run(app, start);
        }
        let mut client = app.connect()?;
        let sent = client.call(&start, whole_context(app))?;
        if detach {
            return app.out.done(&sent, describe::sent(&sent, &start.message_id));
        }
        follow::message(app, client, &sent, &start.message_id)
    }
}

pub fn save(app: &App, source: StepsSource, name: Option<String>, flags: SaveFlags) -> Result<ExitCode> {
    let again = match &source {
        StepsSource::Recording => "`tabhand skill from-recording --name NAME`",
        StepsSource::Chat(_) | StepsSource::Trace(_) => "--name NAME",
    };
    let (shape, SaveFlags { description, replace, .. }) = (flags.shape(), flags);
    let draft = match name {
        Some(name) => call(app, &SaveSteps { source, shape, name, description, replace })?,
        None => call(app, &DraftSteps { source, shape })?,
    };
    let next = match &draft.name {
        Some(name) => {
            let example: String = draft
                .trace
                .parameters
                .iter()
                .filter(|it| it.same_as.is_none())
                .map(|it| format!(" --arg {}=VALUE", it.name))
                .collect();
            format!("saved; run it with `tabhand skill replay {name}{example}`")
        }
        None => format!("not saved as a skill yet; do that with {again}"),
    };
    app.out.done_from(Origin::Page, &draft, format!("{}\n\n{next}", describe_draft(&draft)))
}

fn describe_draft(StepsDraft { trace, secrets, notes: remarks, .. }: &StepsDraft) -> String {
    let parameter = |TraceParameter { name, default, same_as, .. }: &TraceParameter| match (same_as, default) {
        (Some(other), _) => format!("\n  {name} = the value of {other}"),
        (None, Some(default)) => format!("\n  {name} = {}", clip_line(&format!("{default:?}"), LONGEST_LINE)),
        (None, None) => format!("\n  {name} (required)"),
    };
    let secret = |NeededSecret { name, site, .. }: &NeededSecret| {
        format!(
            "\nbefore a replay, store its secret: tabhand secret set {name} --site {}",
            site.as_deref().unwrap_or("HOST")
        )
    };
    let mut text =
        trace.script().map_or_else(|| numbered(&trace.steps, 1, " "), |script| script.code.trim_end().to_owned());
    if !trace.parameters.is_empty() {
        text += &format!("\n\n{}:", count(trace.parameters.len() as u64, "parameter"));
        text.extend(trace.parameters.iter().map(parameter));
    }
    text.extend(secrets.iter().filter(|secret| !secret.stored).map(secret));
    text += &notes(remarks);
    if remarks.iter().any(|note| matches!(note, ReviewNote::ByPlace { .. } | ReviewNote::ByText { .. })) {
        text += "\nto take a row the other way, save it with --by-place STEP or --by-text STEP";
    }
    text
}

fn describe_repair(Repair { skill, from, removed, added, notes: remarks, accepted, .. }: &Repair, id: &str) -> String {
    let changes =
        [numbered(removed, *from, "-"), numbered(added, *from, "+")].into_iter().filter(|lines| !lines.is_empty());
    let next = match accepted {
        true => format!("{skill} has this change now"),
        false => format!("{skill} is unchanged; save this with `tabhand skill repair {id} --accept`"),
    };
    format!("{}{}\n\n{next}", changes.collect::<Vec<_>>().join("\n"), notes(remarks))
}

pub fn numbered(steps: &[TraceStep], first: u32, sign: &str) -> String {
    let lines = steps
        .iter()
        .zip(first..)
        .map(|(step, number)| format!("{sign}{number:>2}. {}", clip_line(&step.to_string(), LONGEST_LINE)));
    lines.collect::<Vec<_>>().join("\n")
}

pub fn notes(notes: &[ReviewNote]) -> String {
    notes.iter().map(|note| format!("\nnote: {}", clip_line(&note.to_string(), LONGEST_LINE))).collect()
}
