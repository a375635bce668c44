//! The command line's grammar, above the single commands.

use std::process::ExitCode;
use std::time::Duration;

use clap::error::ErrorKind;
use clap::parser::ValueSource;
use clap::{Args, CommandFactory, FromArgMatches, Parser, Subcommand};
pub use tabhand_home::config::parse_duration;
use tabhand_home::config::{parse_switch, parse_timeout};
use tabhand_protocol::{Error, ErrorCode};

use crate::commands::Command;
use crate::commands::browser::BrowserCommand;
use crate::help;
use crate::output::Output;

/// The flags that the config file has a key for.
const SETTINGS: [&str; 5] = ["browser", "headed", "profile", "window", "timeout"];

/// Lets an AI agent work in the browser where you are logged in, and proves what happened
#[derive(Parser)]
#[command(name = "tabhand", version)]
pub struct Cli {
    #[command(flatten)]
    pub options: Options,
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Shared options")]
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
    #[arg(long, global = true, env = "TABHAND_HEADED", hide_env_values = true, hide_possible_values = true)]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "true", value_name = "BOOL", value_parser = parse_switch)]
    pub headed: Option<bool>,
    /// Keep the launched browser's logins under this name
    #[arg(long, global = true, env = "TABHAND_PROFILE", value_name = "NAME", hide_env_values = true)]
    pub profile: Option<String>,
    /// Send the launched browser's traffic through this proxy, such as http://proxy.example:3128
    #[arg(long, global = true, env = "TABHAND_PROXY", value_name = "URL", hide_env_values = true)]
    pub proxy: Option<String>,
    /// Work in a separate window of your own browser
    #[arg(long, global = true, env = "TABHAND_WINDOW", hide_env_values = true, hide_possible_values = true)]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "true", value_name = "BOOL", value_parser = parse_switch)]
    pub window: Option<bool>,
    /// Visit only these sites, such as shop.example,*.bank.example
    #[arg(long, global = true, value_delimiter = ',', value_name = "HOST,…")]
    pub sites: Option<Vec<String>>,
    /// The deadline, such as 800ms, 40s or 2m [default: 25s]
    #[arg(long, global = true, env = "TABHAND_TIMEOUT", value_name = "TIME", value_parser = parse_timeout, hide_env_values = true)]
    pub timeout: Option<Duration>,
    /// Those of `SETTINGS` that were on the command line, and not in a variable.
    #[arg(skip)]
    typed: Vec<&'static str>,
}

impl Options {
    /// The settings given as flags, each under its name and as its variable would hold it.
    pub fn typed_settings(&self) -> impl Iterator<Item = (&'static str, String)> {
        let values = [
            self.browser.clone().filter(|browser| !browser.is_empty()),
            self.headed.map(|on| on.to_string()),
            self.profile.clone(),
            self.window.map(|on| on.to_string()),
            self.timeout.map(|time| format!("{}ms", time.as_millis())),
        ];
        let typed = SETTINGS.into_iter().zip(values).filter(|(name, _)| self.typed.contains(name));
        typed.filter_map(|(name, value)| Some((name, value?)))
    }
}

/// Every command with its arguments. A browser command gets its own only when it is called, or here.
pub fn whole_grammar() -> clap::Command {
    let mut grammar = Cli::command().disable_help_subcommand(true);
    grammar.build();
    grammar
}

/// On failure, help or the error has been printed.
pub fn parse() -> Result<Cli, ExitCode> {
    let matches = named_browser_commands().try_get_matches();
    let parsed = matches.or_else(|_| Cli::command().try_get_matches()).and_then(|matches| {
        let mut cli = Cli::from_arg_matches(&matches)?;
        let is_typed = |name: &&str| matches.value_source(name) == Some(ValueSource::CommandLine);
        cli.options.typed = SETTINGS.into_iter().filter(is_typed).collect();
        Ok(cli)
    });
    parsed.map_err(|error| {
        // Laying the help out takes time, which a command that runs must not pay.
        let error = help::for_people(Cli::command()).try_get_matches().err().unwrap_or(error);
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

/// For clap: reads `NAME=VALUE`.
pub fn name_and_value(written: &str) -> Result<(String, String), &'static str> {
    let (name, value) = written.split_once('=').filter(|(name, _)| !name.is_empty()).ok_or("it needs a name and =")?;
    Ok((name.to_owned(), value.to_owned()))
}

/// Browser commands come by the hundred, and building the whole grammar would be half of each one's start.
fn named_browser_commands() -> clap::Command {
    let all = BrowserCommand::augment_subcommands(clap::Command::new("tabhand"));
    let words: Vec<_> = std::env::args_os().collect();
    let is_named = |command: &&clap::Command| {
        command.get_all_aliases().chain([command.get_name()]).any(|name| words.iter().any(|word| word == name))
    };
    let named = all.get_subcommands().filter(is_named).cloned();
    Options::augment_args(clap::Command::new("tabhand")).subcommands(named).subcommand_required(true)
}
