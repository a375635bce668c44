use std::process::ExitCode;

use clap::Args;
use tabhand_protocol::daemon::{self, GetStatus, Role, SessionInfo};
use tabhand_protocol::{Context, Peer, Result};

use crate::app::App;
use crate::client::Client;
use crate::output::warn;

/// Show the daemon and its sessions; starts nothing
#[derive(Args)]
#[command(after_help = "Example:\n  tabhand status --json")]
pub struct Status {}

impl Status {
    pub fn run(self, app: &App) -> Result<ExitCode> {
        app.home.damage_notice().into_iter().for_each(warn);
        match Client::connect(&app.home, Role::Owner)? {
            Some(mut client) => show(app, &mut client),
            None => app.out.done(&daemon::Status { daemon: None, sessions: Vec::new() }, "no daemon is running"),
        }
    }
}

pub fn show(app: &App, client: &mut Client) -> Result<ExitCode> {
    let status = client.call(&GetStatus {}, Context::default())?;
    let mut lines = Vec::new();
    if let Some(daemon) = &status.daemon {
        lines.push(format!("daemon {} is running: pid {}, since {}", daemon.version, daemon.pid, daemon.started));
        if daemon.version != Peer::current().version {
            lines.push(format!("this command is version {}", Peer::current().version));
        }
    }
    lines.extend(status.sessions.iter().map(describe));
    if status.sessions.is_empty() {
        lines.push("no session is open".to_owned());
    }
    app.out.done(&status, lines.join("\n"))
}

fn describe(SessionInfo { name, browser, busy, stopped }: &SessionInfo) -> String {
    let state = match (stopped, busy) {
        (true, _) => "stopped by the user",
        (false, true) => "busy",
        (false, false) => "idle",
    };
    format!("session {name}: browser {browser}, {state}")
}
