//! One file for each command.

pub mod browser;
mod browsers;
mod daemon;
mod logs;
mod native_host;
mod pair;
mod setup;
mod status;

use std::process::ExitCode;

use clap::Subcommand;
use tabhand_protocol::Result;

use crate::app::App;

#[derive(Subcommand)]
pub enum Command {
    #[command(flatten)]
    Browser(browser::BrowserCommand),

    Setup(setup::Setup),
    Browsers(browsers::Browsers),
    Pair(pair::Pair),
    NativeHost(native_host::NativeHost),

    Status(status::Status),
    #[command(subcommand)]
    Daemon(daemon::Daemon),
    Logs(logs::Logs),
}

impl Command {
    pub fn run(self, app: &App) -> Result<ExitCode> {
        match self {
            Self::Browser(command) => command.run(app),

            Self::Setup(command) => command.run(app),
            Self::Browsers(command) => command.run(app),
            Self::Pair(command) => command.run(app),
            Self::NativeHost(command) => command.run(app),

            Self::Status(command) => command.run(app),
            Self::Daemon(command) => command.run(app),
            Self::Logs(command) => command.run(app),
        }
    }
}
