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
mod terminal;

use std::process::ExitCode;

use crate::app::App;
use crate::cli::Cli;
use crate::output::Output;

fn main() -> ExitCode {
    if let Some(exit) = extension::launcher::run_if_launcher() {
        return exit;
    }
    // The daemon starts these with no environment, so they need no home and no options.
    match std::env::args_os().nth(1).as_deref().and_then(std::ffi::OsStr::to_str) {
        Some(tabhand_sessions::data::READ_DOCUMENT) => return tabhand_documents::serve(),
        Some(tabhand_sessions::data::RUN_SCRIPT) => return tabhand_script::serve(),
        _ => {}
    }
    let Cli { options, command } = match cli::parse() {
        Ok(cli) => cli,
        Err(exit) => return exit,
    };
    let out = Output { json: options.json, raw: options.raw };
    App::new(options, out).and_then(|app| command.run(&app)).unwrap_or_else(|error| out.fail(&error))
}
