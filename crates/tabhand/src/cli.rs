//! The command line's grammar, above the single commands.

use std::process::ExitCode;
use std::time::Duration;

use clap::builder::FalseyValueParser;
use clap::error::ErrorKind;
use clap::{Args, Parser};
use tabhand_protocol::{Error, ErrorCode, MAX_TIMEOUT};

use crate::commands::Command;
use crate::output::Output;

const AFTER_HELP: &str = "\
A TARGET is a ref from a snapshot (@e3), a CSS selector, or text=Save.
Exit codes: 0 done, 1 refused or failed, 2 usage, 3 no browser or agent, 4 timed out or outcome unknown, 5 version mismatch.

Example:
  tabhand open https://example.com
  tabhand click @e1";

/// Lets an AI agent work in the browser where you are logged in, and proves what happened
#[derive(Parser)]
#[command(name = "tabhand", version, after_help = AFTER_HELP)]
pub struct Cli {
    #[command(flatten)]
    pub options: Options,
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Options for every command")]
pub struct Options {
    /// Print one JSON object
    #[arg(long, global = true)]
    pub json: bool,
    /// Print page text exactly, without the untrusted-text boundary
    #[arg(long, global = true)]
    pub raw: bool,
    /// The session to work in; it is created on first use
    #[arg(long, global = true, env = "TABHAND_SESSION", value_name = "NAME", hide_env_values = true)]
    pub session: Option<String>,
    /// A new session's browser: launch, user, a label or ws://…
    #[arg(long, global = true, env = "TABHAND_BROWSER", hide_env_values = true)]
    pub browser: Option<String>,
    /// Show the launched browser
    #[arg(long, global = true, env = "TABHAND_HEADED", value_parser = FalseyValueParser::new(), hide_env_values = true)]
    pub headed: bool,
    /// Keep the launched browser's logins under this name
    #[arg(long, global = true, env = "TABHAND_PROFILE", value_name = "NAME", hide_env_values = true)]
    pub profile: Option<String>,
    /// Work in a separate window of your own browser
    #[arg(long, global = true)]
    pub window: bool,
    /// Visit only these sites, such as shop.example,*.bank.example
    #[arg(long, global = true, value_delimiter = ',', value_name = "HOST,…")]
    pub sites: Option<Vec<String>>,
    /// The deadline, such as 800ms, 40s or 2m [default: 25s]
    #[arg(long, global = true, env = "TABHAND_TIMEOUT", value_name = "TIME", value_parser = parse_timeout, hide_env_values = true)]
    pub timeout: Option<Duration>,
}

/// On failure, help or the error has been printed.
pub fn parse() -> Result<Cli, ExitCode> {
    Cli::try_parse().map_err(|error| {
        let mut flags = std::env::args_os().take_while(|argument| argument != "--");
        if error.use_stderr() && flags.any(|argument| argument == "--json") {
            return Output { json: true, raw: false }.fail(&usage_error(&error));
        }
        let _ = error.print();
        ExitCode::from(if error.use_stderr() { ErrorCode::Usage.exit_code() } else { 0 })
    })
}

/// Clap's first paragraph as the message, and its advice as the hint.
pub fn usage_error(error: &clap::Error) -> Error {
    if error.kind() == ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand || !error.use_stderr() {
        return usage("a command is needed");
    }
    let text = error.render().to_string();
    let mut paragraphs = text.split("\n\n").map(|paragraph| paragraph.split_whitespace().collect::<Vec<_>>().join(" "));
    let problem = usage(paragraphs.next().unwrap_or_default().trim_start_matches("error: "));
    match paragraphs.find(|paragraph| paragraph.starts_with("tip:") || paragraph.starts_with("Usage:")) {
        Some(advice) => problem.with_hint(advice),
        None => problem,
    }
}

pub fn usage(message: impl Into<String>) -> Error {
    Error::new(ErrorCode::Usage, message)
}

/// A bare number is milliseconds.
pub fn parse_duration(text: &str) -> Option<Duration> {
    let (number, unit) = text.split_at(text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len()));
    let seconds = match unit {
        "" | "ms" => 0.001,
        "s" => 1.0,
        "m" => 60.0,
        "h" => 3600.0,
        _ => return None,
    };
    Some(Duration::from_millis((number.parse::<f64>().ok()? * seconds * 1000.0).round() as u64))
}

fn parse_timeout(text: &str) -> Result<Duration, Error> {
    match parse_duration(text) {
        // Nothing finishes that fast, so seconds were meant.
        _ if text.parse::<u8>().is_ok_and(|number| (1..100).contains(&number)) => {
            Err(usage(format!("write {text}s or {text}ms")))
        }
        Some(time) if !time.is_zero() && time <= MAX_TIMEOUT => Ok(time),
        _ => Err(usage("expected a time from 1ms to 24h, such as 40s")),
    }
}
