//! One file for each command.

mod agents;
pub mod browser;
mod browsers;
mod chat;
mod completions;
mod config;
mod daemon;
mod doctor;
mod install_skill;
mod logs;
pub mod mcp;
mod native_host;
mod pair;
#[cfg(test)]
pub mod printed;
mod provider;
mod record;
mod run;
mod schedule;
mod secret;
mod setup;
mod site;
pub mod skill;
mod status;

use std::process::ExitCode;

use clap::Subcommand;
use tabhand_protocol::Result;

use crate::app::App;

#[derive(Subcommand)]
pub enum Command {
    Run(run::Run),
    #[command(subcommand)]
    Chat(chat::Chat),
    #[command(subcommand)]
    Skill(skill::Skill),
    #[command(subcommand)]
    Record(record::Record),
    #[command(subcommand)]
    Schedule(schedule::Schedule),
    #[command(subcommand)]
    Provider(provider::Provider),
    Agents(agents::Agents),
    #[command(subcommand)]
    Site(site::Site),
    #[command(subcommand)]
    Secret(secret::Secret),

    #[command(flatten)]
    Browser(browser::BrowserCommand),

    Setup(setup::Setup),
    Browsers(browsers::Browsers),
    Pair(pair::Pair),
    NativeHost(native_host::NativeHost),

    Mcp(mcp::Mcp),
    InstallSkill(install_skill::InstallSkill),
    Doctor(doctor::Doctor),
    Status(status::Status),
    #[command(subcommand)]
    Daemon(daemon::Daemon),
    Logs(logs::Logs),
    Config(config::ConfigCommand),
    Completions(completions::Completions),
}

impl Command {
    pub fn run(self, app: &App) -> Result<ExitCode> {
        match self {
            Self::Run(command) => command.run(app),
            Self::Chat(command) => command.run(app),
            Self::Skill(command) => command.run(app),
            Self::Record(command) => command.run(app),
            Self::Schedule(command) => command.run(app),
            Self::Provider(command) => command.run(app),
            Self::Agents(command) => command.run(app),
            Self::Site(command) => command.run(app),
            Self::Secret(command) => command.run(app),

            Self::Browser(command) => command.run(app),

            Self::Setup(command) => command.run(app),
            Self::Browsers(command) => command.run(app),
            Self::Pair(command) => command.run(app),
            Self::NativeHost(command) => command.run(app),

            Self::Mcp(command) => command.run(app),
            Self::InstallSkill(command) => command.run(app),
            Self::Doctor(command) => command.run(app),
            Self::Status(command) => command.run(app),
            Self::Daemon(command) => command.run(app),
            Self::Logs(command) => command.run(app),
            Self::Config(command) => command.run(app),
            Self::Completions(command) => command.run(app),
        }
    }
}
