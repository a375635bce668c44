//! The `tabhand` binary.

mod app;
#[cfg(test)]
mod baseline;
mod cli;
mod client;
mod commands;
mod extension;
mod help;
mod layout;
mod output;

use std::process::ExitCode;

use crate::app::App;
use crate::cli::Cli;
use crate::output::Output;

fn main() -> ExitCode {
    let Cli { options, command } = match cli::parse() {
        Ok(cli) => cli,
        Err(exit) => return exit,
    };
    let out = Output { json: options.json, raw: options.raw };
    App::new(options, out).and_then(|app| command.run(&app)).unwrap_or_else(|error| out.fail(&error))
}
