use std::process::ExitCode;

use clap::Subcommand;
use schemars::JsonSchema;
use serde::Serialize;
use tabhand_protocol::Result;
use tabhand_protocol::daemon::Role;

use super::status;
use crate::app::App;
use crate::client::Client;

/// Start or stop the daemon; other commands start it when they need it
#[derive(Subcommand)]
#[command(after_help = "Example:\n  tabhand daemon stop")]
pub enum Daemon {
    /// Start it in the background, unless it is running
    #[command(after_help = "Example:\n  tabhand daemon start")]
    Start,
    /// Close every session, and wait until it has exited
    #[command(after_help = "Example:\n  tabhand daemon stop")]
    Stop,
    /// Run it in the foreground, as a service manager wants
    #[command(after_help = "Example:\n  tabhand daemon run")]
    Run {
        /// Leave the terminal's session
        #[arg(long, hide = true)]
        detach: bool,
    },
}

#[derive(Serialize, JsonSchema)]
pub struct Stopped {
    /// False when none was running.
    stopped: bool,
}

#[derive(Serialize, JsonSchema)]
pub struct Running {
    pid: u32,
}

impl Daemon {
    pub fn run(self, app: &App) -> Result<ExitCode> {
        match self {
            Self::Start => status::show(app, &mut app.connect()?),
            Self::Stop => {
                let stopped = Client::connect(&app.home, Role::Owner)?
                    .map(|mut client| client.stop(false))
                    .transpose()?
                    .is_some();
                app.out.done(&Stopped { stopped }, if stopped { "stopped the daemon" } else { "no daemon is running" })
            }
            Self::Run { detach } => {
                if detach {
                    #[cfg(unix)]
                    let _ = rustix::process::setsid();
                }
                let pid = std::process::id();
                let ready = || drop(app.out.done(&Running { pid }, format_args!("the daemon is running: pid {pid}")));
                tabhand_daemon::run(app.home.clone(), ready).map(|()| ExitCode::SUCCESS)
            }
        }
    }
}
