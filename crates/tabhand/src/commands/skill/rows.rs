//! `skill replay --each`: starts the rows, shows their progress, and says how each stands.

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::mpsc;
use std::time::Duration;

use clap::Args;
use tabhand_protocol::chat::FileInput;
use tabhand_protocol::replay::{GetRows, RowState, RowsOptions, RowsStatus, StartReplay, StartRows, StopRows};
use tabhand_protocol::{Context, Error, ErrorCode, Result};

use crate::app::App;
use crate::cli::name_and_value;
use crate::client::Client;
use crate::commands::chat::whole_context;
use crate::output::Origin;
use crate::terminal::{on_interrupt, spinner};

const LOOK_EVERY: Duration = Duration::from_millis(200);
const MOST_ROWS_LISTED: usize = 20;

#[derive(Args)]
#[command(next_help_heading = "For each row of a sheet")]
pub struct RowFlags {
    /// Replay once for each row; the same command goes on where it stopped
    #[arg(long, value_name = "FILE")]
    each: Option<PathBuf>,
    /// This sheet of a workbook [default: the first]
    #[arg(long, value_name = "NAME", requires = "each")]
    sheet: Option<String>,
    /// Take a parameter from a column of another name; repeatable
    #[arg(long = "column", value_name = "NAME=HEADER", value_parser = name_and_value, requires = "each")]
    columns: Vec<(String, String)>,
    /// Take an empty cell as an empty value
    #[arg(long, requires = "each")]
    allow_empty: bool,
    /// Write the rows back with their state, error and value
    #[arg(long, value_name = "FILE", requires = "each")]
    output: Option<PathBuf>,
    /// Run this many rows at once, each in a session of its own
    #[arg(long, value_name = "N", requires = "each")]
    parallel: Option<u32>,
    /// Go on after a row that fails
    #[arg(long, requires = "each")]
    keep_going: bool,
    /// Run these rows although they have had their turn, such as 4,7-9
    #[arg(long, value_name = "ROWS|all", value_parser = rows_named, requires = "each")]
    again: Option<Again>,
    /// Only check the file, and say where its rows stand
    #[arg(long, requires = "each")]
    dry_run: bool,
}

#[derive(Clone)]
enum Again {
    All,
    Rows(Vec<u32>),
}

fn rows_named(written: &str) -> Result<Again, &'static str> {
    /// More than any sheet has.
    const LAST_ROW: u32 = 1 << 21;
    if written.eq_ignore_ascii_case("all") {
        return Ok(Again::All);
    }
    let number = |text: &str| text.trim().parse::<u32>().ok().filter(|number| *number <= LAST_ROW);
    let range = |part: &str| {
        let (first, last) = part.split_once('-').unwrap_or((part, part));
        Some(number(first)?..=number(last)?).filter(|range| !range.is_empty())
    };
    let ranges: Option<Vec<_>> = written.split(',').map(range).collect();
    Ok(Again::Rows(ranges.ok_or("expected rows such as 4,7-9, or all")?.into_iter().flatten().collect()))
}

impl RowFlags {
    pub fn is_given(&self) -> bool {
        self.each.is_some()
    }

    pub fn run(self, app: &App, replay: StartReplay) -> Result<ExitCode> {
        let Self { each, sheet, columns, allow_empty, output, parallel, keep_going, again, dry_run } = self;
        let options = RowsOptions {
            known_as: None,
            with_results: false,
            again_all: matches!(again, Some(Again::All)),
            again: if let Some(Again::Rows(rows)) = again { rows } else { Vec::new() },
            arguments: replay.arguments,
            columns: columns.into_iter().collect(),
            keep_rest: replay.keep_rest,
            chat: replay.options,
            attached: true,
            sheet,
            allow_empty,
            keep_going,
            parallel,
            output,
            dry_run,
        };
        let mut client = app.connect()?;
        let start = StartRows { skill: replay.skill, file: FileInput::Path(each.unwrap_or_default()), options };
        let mut status = client.call(&start, whole_context(app))?;
        if status.running && !dry_run {
            status = match follow(&mut client, &status.id) {
                Ok(ended) => ended,
                Err(cause) => return Ok(app.out.fail_with(&status_unseen(status), &daemon_lost(&cause))),
            };
        }
        let error = if dry_run { None } else { failure(&status) };
        match error {
            Some(error) if app.out.json => Ok(app.out.fail_with(&status, &error)),
            Some(error) => app.out.done_from(Origin::Page, &status, describe(&status)).map(|_| app.out.fail(&error)),
            None => app.out.done_from(Origin::Page, &status, describe(&status)),
        }
    }
}

/// The first Ctrl-C lets the running rows finish. The second leaves that to the daemon.
fn follow(client: &mut Client, id: &str) -> Result<RowsStatus> {
    let (interrupt, interrupted) = mpsc::channel();
    on_interrupt(move || _ = interrupt.send(()));
    let progress = io::stderr().is_terminal().then(spinner);
    let mut is_stopping = false;
    let mut asked = Vec::new();
    loop {
        let status = client.call(&GetRows { id: id.to_owned(), counts_only: true }, Context::default())?;
        if !status.running {
            progress.iter().for_each(indicatif::ProgressBar::finish_and_clear);
            return client.call(&GetRows { id: id.to_owned(), counts_only: false }, Context::default());
        }
        for conversation in status.waiting.iter().filter(|id| !asked.contains(*id)) {
            eprintln!("a row waits for your answer: see `tabhand chat show {conversation}`");
        }
        asked.clone_from(&status.waiting);
        let outlook = match status.seconds_left {
            _ if is_stopping => " · stopping after the running rows".to_owned(),
            Some(seconds) => format!(" · about {:#} left", jiff::SignedDuration::from_secs(seconds.into())),
            None => String::new(),
        };
        progress.iter().for_each(|progress| progress.set_message(format!("{}{outlook}", status.counts)));
        if interrupted.recv_timeout(LOOK_EVERY).is_ok() {
            if std::mem::replace(&mut is_stopping, true) {
                eprintln!("the running rows go on without this command; run it again to see how they ended");
                std::process::exit(130);
            }
            if progress.is_none() {
                eprintln!("stopping after the running rows");
            }
            client.call(&StopRows { id: id.to_owned() }, Context::default())?;
        }
    }
}

/// Rows that were pending when the daemon was last heard from may have run since.
fn status_unseen(mut status: RowsStatus) -> RowsStatus {
    status.rows.iter_mut().filter(|row| row.state == RowState::Pending).for_each(|row| row.state = RowState::Unknown);
    status.counts.unknown += std::mem::take(&mut status.counts.pending);
    RowsStatus { running: false, ..status }
}

fn daemon_lost(cause: &Error) -> Error {
    Error::new(ErrorCode::OutcomeUnknown, format!("how far the rows have come is unknown: {cause}"))
        .with_hint("Run the same command again. It finds out, and repeats no row.")
}

fn failure(status: &RowsStatus) -> Option<Error> {
    const GO_ON: &str = "Run the same command to go on with the pending rows.";
    let counts = status.counts;
    let first = |state| status.rows.iter().find(|row| row.state == state).map(|row| row.row);
    let rest = if counts.pending > 0 { GO_ON } else { "" };
    let error = match (&status.error, first(RowState::Unknown), first(RowState::Failed)) {
        (Some(error), ..) => error.clone(),
        (None, Some(row), _) if counts.unknown == 1 => {
            Error::new(ErrorCode::OutcomeUnknown, format!("row {row} may or may not have happened"))
                .with_hint(format!("Look whether it did, and if not, add --again {row}."))
        }
        (None, Some(row), _) => {
            Error::new(ErrorCode::OutcomeUnknown, format!("{} rows may or may not have happened", counts.unknown))
                .with_hint(format!("Look at each, and name those that did not, as in --again {row}."))
        }
        (None, None, Some(row)) => Error::new(ErrorCode::CheckFailed, format!("row {row} failed"))
            .with_hint(format!("Mend that row and run the same command, or add --again {row} to try it as it is.")),
        (None, None, None) if counts.pending > 0 => {
            return Some(Error::new(ErrorCode::Cancelled, "the rows were stopped").with_hint(GO_ON));
        }
        (None, None, None) => return None,
    };
    Some(error.and_hint(rest))
}

fn describe(status: &RowsStatus) -> String {
    let troubled: Vec<_> =
        status.rows.iter().filter(|row| matches!(row.state, RowState::Failed | RowState::Unknown)).collect();
    let mut lines: Vec<_> = (troubled.iter().take(MOST_ROWS_LISTED))
        .map(|row| {
            let chat = row.conversation.iter().map(|id| format!(" (conversation {id})")).collect::<String>();
            format!("row {} {}: {}{chat}", row.row, row.state, row.error.as_deref().unwrap_or_default())
        })
        .collect();
    if troubled.len() > MOST_ROWS_LISTED {
        lines.push(format!("and {} more", troubled.len() - MOST_ROWS_LISTED));
    }
    let counts = status.counts;
    let earlier = (counts.done + counts.failed + counts.unknown).saturating_sub(status.ran);
    lines.push(if earlier > 0 { format!("{counts} ({earlier} in an earlier run)") } else { counts.to_string() });
    if status.ran == 0 && counts.pending == 0 && troubled.is_empty() {
        lines.push("no row was run now; to run them all once more, add --again all".to_owned());
    }
    lines.extend(status.output.iter().map(|path| format!("their states are in {}", path.display())));
    lines.join("\n")
}
