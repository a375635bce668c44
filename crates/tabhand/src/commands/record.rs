//! `tabhand record`.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Subcommand;
use tabhand_protocol::replay::{
    DiscardRecording, DraftSteps, GetRecording, RecordingStatus, StartRecording, StepsSource, StopRecording,
};
use tabhand_protocol::{Error, ErrorCode, Result};

use super::skill::steps::{self, SaveFlags};
use crate::app::App;
use crate::output::Origin;

const EXAMPLES: &str = "\
Examples:
  tabhand record start https://shop.example/orders
  tabhand record stop --name reorder";

/// Record what you do in the browser, to replay it as a skill
#[derive(Subcommand)]
#[command(after_help = EXAMPLES)]
pub enum Record {
    /// Start in the tab that is in front, or in this session's page if it has one
    #[command(after_help = "Example:\n  tabhand record start https://shop.example/orders")]
    Start {
        /// Open this page first
        url: Option<String>,
        /// Start in one of your tabs, by its id in `tab list user`
        #[arg(long, value_name = "ID")]
        tab: Option<i32>,
    },
    /// Show the steps so far
    #[command(after_help = "Example:\n  tabhand record status")]
    Status,
    /// End the recording, and show its steps and parameters
    #[command(after_help = "Example:\n  tabhand record stop --name reorder --expect \"Order placed\"")]
    Stop {
        /// Save it as this skill
        #[arg(long)]
        name: Option<String>,
        /// Write its steps to a new file
        #[arg(long, short, value_name = "FILE")]
        output: Option<PathBuf>,
        #[command(flatten)]
        flags: SaveFlags,
    },
    /// End the recording and forget it
    #[command(after_help = "Example:\n  tabhand record discard")]
    Discard,
}

impl Record {
    pub fn run(self, app: &App) -> Result<ExitCode> {
        match self {
            Self::Start { url, tab } => {
                let status = app.call(&StartRecording { url, tab })?;
                let session = status.session.as_deref().unwrap_or_default();
                let text =
                    format!("recording in session {session}: do the task, then run `tabhand record stop --name NAME`");
                app.out.done(&status, text + &steps::notes(&status.notes))
            }
            Self::Status => status(app, &app.call(&GetRecording {})?),
            Self::Stop { name, output, flags } => stop(app, name, output, flags),
            Self::Discard => {
                app.call(&DiscardRecording {}).and_then(|status| app.out.done(&status, "no recording is kept"))
            }
        }
    }
}

fn status(app: &App, status: &RecordingStatus) -> Result<ExitCode> {
    let Some(trace) = &status.trace else { return app.out.done(status, "nothing is being recorded") };
    let heading = match &status.session {
        Some(session) => format!("recording in session {session}"),
        None => "stopped; save it with `tabhand skill from-recording --name NAME`".to_owned(),
    };
    let text = format!("{heading}\n{}{}", steps::numbered(&trace.steps, 1, " "), steps::notes(&status.notes));
    app.out.done_from(Origin::Page, status, text)
}

fn stop(app: &App, name: Option<String>, output: Option<PathBuf>, flags: SaveFlags) -> Result<ExitCode> {
    app.call(&StopRecording {})?;
    let kept = |error: Error| error.and_hint("The recording is kept: run this again.");
    if let Some(path) = output {
        let draft = app.call(&DraftSteps { source: StepsSource::Recording, shape: flags.shape() })?;
        let text = serde_json::to_string_pretty(&draft.trace).expect("a trace has only string keys") + "\n";
        let written =
            std::fs::File::create_new(&path).and_then(|mut file| std::io::Write::write_all(&mut file, text.as_bytes()));
        written.map_err(|cause| {
            kept(Error::new(ErrorCode::FileError, format!("cannot write {}: {cause}", path.display())))
        })?;
    }
    steps::save(app, StepsSource::Recording, name, flags).map_err(kept)
}
