//! Starts the daemon, detached, on first use.

use std::io::{self, BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use serde::Deserialize;
use tabhand_home::{Home, storage_error, this_program};
use tabhand_protocol::daemon::Role;
use tabhand_protocol::{Error, ErrorCode, Result};

use super::{Client, token};
use crate::app::SECRET_VARIABLES;

const LOCK_FILE: &str = "start.lock";

/// They describe one command, and must not stick to the daemon or the agents that it starts.
const COMMAND_VARIABLES: [&str; 7] = [
    "TABHAND_PROXY",
    "TABHAND_SESSION",
    "TABHAND_BROWSER",
    "TABHAND_HEADED",
    "TABHAND_PROFILE",
    "TABHAND_WINDOW",
    "TABHAND_TIMEOUT",
];

/// A daemon started inside a sandbox would be caged with it, and a new daemon knows no token.
pub fn allowed() -> bool {
    let refused =
        std::env::var("TABHAND_NO_AUTOSTART").is_ok_and(|value| !["", "0", "false"].contains(&value.as_str()));
    !refused && token().is_none()
}

pub fn start(home: &Home, role: Role) -> Result<Client> {
    if !allowed() {
        let message = format!("no daemon is running in {}, and this process may not start one", home.root().display());
        return Err(Error::new(ErrorCode::DaemonUnavailable, message)
            .with_hint("Ask the user to run `tabhand daemon start` outside the sandbox, with the same TABHAND_HOME."));
    }
    // Racing commands wait here, and find the first one's daemon.
    let lock = home.lock_file(LOCK_FILE)?;
    lock.lock().map_err(storage_error("lock", &home.path(LOCK_FILE)))?;
    if let Some(client) = Client::connect(home, role)? {
        return Ok(client);
    }
    let started = spawn(home);
    Client::connect(home, role)?.ok_or_else(|| started.err().unwrap_or_else(|| unavailable("it exited at once")))
}

/// Returns when the daemon has printed that it is ready, or why it is not.
fn spawn(home: &Home) -> Result<()> {
    #[derive(Deserialize)]
    struct Report {
        error: Option<Error>,
    }
    let mut command = Command::new(this_program().map_err(unavailable)?);
    command.args(["--json", "daemon", "run", "--detach"]).env("TABHAND_HOME", home.root()).current_dir(home.root());
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null());
    for name in SECRET_VARIABLES.iter().chain(&COMMAND_VARIABLES) {
        command.env_remove(name);
    }
    let mut daemon = spawn_detached(&mut command).map_err(unavailable)?;
    let mut line = String::new();
    BufReader::new(daemon.stdout.take().expect("stdout is piped")).read_line(&mut line).map_err(unavailable)?;
    // A parent that lives long, as the MCP server does, would otherwise keep it as a zombie.
    std::thread::spawn(move || daemon.wait());
    serde_json::from_str::<Report>(&line).map_err(|_| unavailable("it exited at once"))?.error.map_or(Ok(()), Err)
}

fn unavailable(cause: impl std::fmt::Display) -> Error {
    Error::new(ErrorCode::DaemonUnavailable, format!("cannot start the daemon: {cause}"))
}

/// Whoever waits for a pipe that we inherited must not wait for the daemon too. It leaves our session by itself.
#[cfg(unix)]
fn spawn_detached(command: &mut Command) -> io::Result<Child> {
    close_fds::set_fds_cloexec_threadsafe(3, &[]);
    command.spawn()
}

#[cfg(windows)]
#[allow(unsafe_code)]
fn spawn_detached(command: &mut Command) -> io::Result<Child> {
    use std::os::windows::io::AsRawHandle;
    use std::os::windows::process::CommandExt;

    use windows_sys::Win32::Foundation::{HANDLE_FLAG_INHERIT, SetHandleInformation};
    const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
    const CREATE_BREAKAWAY_FROM_JOB: u32 = 0x0100_0000;
    const CREATE_NO_WINDOW: u32 = 0x0800_0000;
    // Whoever reads our output must not wait for the daemon too.
    for handle in
        [std::io::stdin().as_raw_handle(), std::io::stdout().as_raw_handle(), std::io::stderr().as_raw_handle()]
    {
        // SAFETY: the call only changes a flag, and fails harmlessly on a handle that is not open.
        unsafe { SetHandleInformation(handle, HANDLE_FLAG_INHERIT, 0) };
    }
    // Its hidden console is shared by the programs that it starts, so none of them opens a window.
    let flags = CREATE_NEW_PROCESS_GROUP | CREATE_NO_WINDOW;
    // Terminals and agents run commands in a job that ends with them. A job may forbid leaving it.
    match command.creation_flags(flags | CREATE_BREAKAWAY_FROM_JOB).spawn() {
        Err(cause) if cause.kind() == io::ErrorKind::PermissionDenied => {
            crate::output::warn(
                "whatever ran this command may end the daemon with it, and its sessions too. To keep them, run \
                 `tabhand daemon start` in a terminal of your own first",
            );
            command.creation_flags(flags).spawn()
        }
        spawned => spawned,
    }
}
