//! A launched browser's process tree, which never outlives ours.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::Arc;
use std::time::Duration;
use std::{fs, io, thread};

use parking_lot::Mutex;
use process_wrap::tokio::{ChildWrapper, CommandWrap, KillOnDrop};
use tabhand_protocol::remedy::Remedy;
use tabhand_protocol::{Error, ErrorCode, Result};
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::{ChildStderr, Command};
use tokio::runtime::Handle;
use tokio::sync::{mpsc, oneshot};

use super::flags::flags;
use super::pipe::{self, Pipes};
use super::{Launch, scratch_profile};

/// Enough of the browser's complaints to name why it did not start.
const KEPT_LINES: usize = 4;

type LastLines = Arc<Mutex<VecDeque<String>>>;

/// Dropping it kills the browser.
pub struct Process {
    /// A message asks for the kill; the channel closes once the browser is gone and cleaned up after.
    keeper: mpsc::UnboundedSender<()>,
    last_lines: LastLines,
    executable: PathBuf,
    headed: bool,
}

impl Process {
    pub async fn spawn(launch: Launch) -> Result<(Self, Pipes)> {
        let (keeper, mut kill) = mpsc::unbounded_channel();
        let (started, start) = oneshot::channel();
        let process =
            Self { keeper, last_lines: Arc::default(), executable: launch.executable.clone(), headed: launch.headed };
        let runtime = Handle::current();
        let last_lines = Arc::clone(&process.last_lines);
        // Linux ties the child's life to the thread that spawned it, so that thread must be ours to keep.
        thread::spawn(move || {
            runtime.block_on(async {
                match start_browser(&launch) {
                    Ok((child, pipes)) => {
                        let _ = started.send(Ok(pipes));
                        keep(child, &mut kill, last_lines).await;
                    }
                    Err(cause) => drop(started.send(Err(cause))),
                }
            });
            remove_scratch(&launch.scratch);
        });
        match start.await.unwrap_or_else(|cause| Err(io::Error::other(cause))) {
            Ok(pipes) => Ok((process, pipes)),
            Err(cause) => Err(Error::new(
                ErrorCode::BrowserNotFound,
                format!("cannot run {}: {cause}", process.executable.display()),
            )),
        }
    }

    pub fn kill(&self) {
        let _ = self.keeper.send(());
    }

    pub async fn ended(&self) {
        self.keeper.closed().await;
    }

    /// Why the browser closed its pipe without a word.
    pub async fn failure_to_start(&self) -> Error {
        let _ = tokio::time::timeout(Duration::from_secs(1), self.ended()).await;
        let said: String = self.last_lines.lock().iter().flat_map(|line| ["\n", line]).collect();
        let error = Error::new(
            ErrorCode::BrowserUnavailable,
            format!("{} exited as it started{said}", self.executable.display()),
        );
        if said.contains("sandbox") {
            return error
                .with_hint(
                    "Its sandbox needs user namespaces, which some systems allow only to a packaged Chrome. Install \
                     one, or name its chrome-sandbox in CHROME_DEVEL_SANDBOX. In a container that you trust, turn the \
                     sandbox off.",
                )
                .and_remedy(Remedy::set_config("chrome_args", "-- --no-sandbox"));
        }
        let hint = if self.headed {
            "A headed browser needs a display. Without one, launch it headless."
        } else {
            "Check that it is Chrome or Chromium, and that no other browser has this profile open."
        };
        error.with_hint(hint)
    }
}

fn start_browser(launch: &Launch) -> io::Result<(Box<dyn ChildWrapper>, Pipes)> {
    fs::create_dir_all(&launch.scratch)?;
    let mut command = Command::new(&launch.executable);
    command.args(flags(launch)).envs(&launch.env).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::piped());
    let (pipes, _their_ends) = pipe::attach(&mut command)?;
    let mut command = CommandWrap::from(command);
    command.wrap(KillOnDrop);
    #[cfg(unix)]
    command.wrap(process_wrap::tokio::ProcessGroup::leader());
    #[cfg(windows)]
    command.wrap(process_wrap::tokio::JobObject);
    #[cfg(target_os = "linux")]
    {
        use rustix::process::Signal;
        // A kept profile gets the chance to write its cookies.
        let signal = if launch.profile.is_some() { Signal::TERM } else { Signal::KILL };
        command.wrap(process_wrap::tokio::PropagateThreadDeath::new(signal.as_raw())?);
    }
    Ok((command.spawn()?, pipes))
}

async fn keep(mut child: Box<dyn ChildWrapper>, kill: &mut mpsc::UnboundedReceiver<()>, last_lines: LastLines) {
    tracing::info!(pid = child.id(), "launched a browser");
    let listening = child.stderr().take().map(|stderr| tokio::spawn(remember_last_lines(stderr, last_lines)));
    tokio::select! {
        status = child.wait() => tracing::info!(?status, "the browser exited"),
        _ = kill.recv() => {}
    }
    // Also after an exit, since a stuck renderer can outlive its browser.
    let _ = child.start_kill();
    let _ = child.wait().await;
    // Every process of the browser holds stderr, so its end means that none still writes to the profile.
    if let Some(listening) = listening {
        let _ = tokio::time::timeout(Duration::from_secs(2), listening).await;
    }
}

async fn remember_last_lines(stderr: ChildStderr, last_lines: LastLines) {
    let mut lines = BufReader::new(stderr).split(b'\n');
    while let Ok(Some(line)) = lines.next_segment().await {
        let mut kept = last_lines.lock();
        if kept.len() == KEPT_LINES {
            kept.pop_front();
        }
        kept.push_back(String::from_utf8_lossy(&line).chars().take(300).collect());
    }
}

/// Removes the passing files of a browser that has ended.
pub fn remove_scratch(scratch: &Path) {
    // A killed Chromium leaves a socket in the temporary folder, which its profile points to.
    if let Ok(socket) = fs::read_link(scratch_profile(scratch).join("SingletonSocket")) {
        let _ = fs::remove_file(socket.with_file_name("SingletonCookie"));
        let _ = fs::remove_file(&socket);
        let _ = socket.parent().map(fs::remove_dir);
    }
    let _ = fs::remove_dir_all(scratch);
}
