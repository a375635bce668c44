//! One file for each command.

pub mod browser;
mod daemon;
mod logs;
mod status;

use std::process::ExitCode;

use clap::Subcommand;
use tabhand_protocol::Result;

use crate::app::App;

#[derive(Subcommand)]
pub enum Command {
    #[command(flatten)]
    Browser(browser::BrowserCommand),

    Status(status::Status),
    #[command(subcommand)]
    Daemon(daemon::Daemon),
    Logs(logs::Logs),
}

impl Command {
    pub fn run(self, app: &App) -> Result<ExitCode> {
        match self {
            Self::Browser(command) => command.run(app),

            Self::Status(command) => command.run(app),
            Self::Daemon(command) => command.run(app),
            Self::Logs(command) => command.run(app),
        }
    }
}
