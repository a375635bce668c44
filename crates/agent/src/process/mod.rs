//! Starting an agent's process so that all it starts can be ended, and proving that it has.

mod table;

use std::io;
use std::process::{ExitStatus, Stdio};
use std::time::Duration;

use process_wrap::tokio::{ChildWrapper, CommandWrap, KillOnDrop};
use serde::{Deserialize, Serialize};
use tokio::process::Command;
use tokio::time::{Instant, sleep, timeout};

/// A killed process is gone in milliseconds, unless it is stuck in the kernel or not ours to kill.
const KILL_TIMEOUT: Duration = Duration::from_secs(10);
/// There is no portable way to wait for a process that is not our child.
const POLL: Duration = Duration::from_millis(20);

/// Names one process for good: a pid alone may be given to another.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ProcessId {
    pub pid: u32,
    /// When it started, in the system's own terms.
    pub started: String,
}

impl ProcessId {
    pub fn is_running(&self) -> bool {
        table::read().is_none_or(|rows| rows.iter().any(|row| row.id == *self))
    }

    /// Ends it and all that it started, if it is still this very process. Returns those that would not end.
    pub async fn end_tree(&self) -> Vec<Self> {
        end(vec![self.clone()], None).await
    }
}

/// A child process with piped streams. Its whole tree dies when this is dropped, or the daemon is killed.
pub(crate) struct Tree {
    pub child: Box<dyn ChildWrapper>,
    /// `None` if it exited at once.
    pub id: Option<ProcessId>,
    watchdog: Option<tokio::process::Child>,
    known: Vec<ProcessId>,
}

impl Tree {
    pub fn spawn(mut command: Command) -> io::Result<Self> {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let watchdog = watch(&mut command)?;
        let mut command = CommandWrap::from(command);
        command.wrap(KillOnDrop);
        #[cfg(windows)]
        command.wrap(process_wrap::tokio::JobObject);
        let child = command.spawn()?;
        let id = table::read().into_iter().flatten().map(|row| row.id).find(|id| Some(id.pid) == child.id());
        Ok(Self { child, known: id.iter().cloned().collect(), id, watchdog })
    }

    fn group(&self) -> Option<u32> {
        self.watchdog.as_ref()?.id()
    }

    /// Call it before asking the process to exit: afterwards, a child that left its group can no longer be traced to it.
    pub fn note_descendants(&mut self) {
        if let Some(living) = living(&self.known, self.group()) {
            self.known = living;
        }
    }

    pub async fn exit_within(&mut self, grace: Duration) -> Option<ExitStatus> {
        timeout(grace, self.child.wait()).await.ok()?.ok()
    }

    /// Kills whatever is left, and returns those that would not end.
    pub async fn end(mut self) -> Vec<ProcessId> {
        #[cfg(windows)]
        self.child.start_kill().ok();
        let left = end(self.known.clone(), self.group()).await;
        if left.is_empty() {
            self.exit_within(KILL_TIMEOUT).await;
            if let Some(watchdog) = &mut self.watchdog {
                watchdog.wait().await.ok();
            }
        }
        left
    }
}

/// Puts `command` in the process group of a shell that kills the group when its pipe from us closes.
/// Unlike a parent-death signal, that reaches grandchildren, and works on macOS.
#[cfg(unix)]
fn watch(command: &mut Command) -> io::Result<Option<tokio::process::Child>> {
    let mut shell = Command::new("/bin/sh");
    shell
        .args(["-c", "trap '' HUP INT TERM; read line; kill -s KILL 0", "tabhand-watchdog"])
        .env_clear()
        .current_dir("/")
        .process_group(0);
    let watchdog = shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
    command.process_group(watchdog.id().map_or(0, u32::cast_signed));
    Ok(Some(watchdog))
}

/// The job object does the watchdog's work.
#[cfg(windows)]
fn watch(_command: &mut Command) -> io::Result<Option<tokio::process::Child>> {
    Ok(None)
}

/// Those of `known` that still run, the members of `group`, and all their descendants.
fn living(known: &[ProcessId], group: Option<u32>) -> Option<Vec<ProcessId>> {
    let is_root = |row: &table::Row| known.contains(&row.id) || (group.is_some() && row.group == group);
    let (mut found, mut others): (Vec<_>, Vec<_>) = table::read()?.into_iter().partition(is_root);
    let mut next = 0;
    while let Some(pid) = found.get(next).map(|row| row.id.pid) {
        found.extend(others.extract_if(.., |row| row.parent == Some(pid)));
        next += 1;
    }
    Some(found.into_iter().map(|row| row.id).collect())
}

async fn end(mut known: Vec<ProcessId>, group: Option<u32>) -> Vec<ProcessId> {
    let deadline = Instant::now() + KILL_TIMEOUT;
    loop {
        let Some(living) = living(&known, group) else { return known };
        known = living;
        if known.is_empty() || Instant::now() > deadline {
            return known;
        }
        known.iter().for_each(|process| table::kill(process.pid));
        sleep(POLL).await;
    }
}

#[cfg(all(test, unix))]
mod tests {
    use tokio::io::{AsyncBufReadExt, BufReader};

    use super::*;

    /// A shell that ignores its input and SIGTERM, with a child in the background.
    async fn stubborn(child: &str) -> (Tree, Vec<ProcessId>) {
        let mut command = Command::new("/bin/sh");
        command.args(["-c", &format!("trap '' TERM; {child} sh -c 'echo up; exec sleep 300' & wait")]);
        let mut tree = Tree::spawn(command).unwrap();
        BufReader::new(tree.child.stdout().take().unwrap()).read_line(&mut String::new()).await.unwrap();
        let processes = living(&tree.known, None).unwrap();
        assert_eq!(processes.len(), 2);
        (tree, processes)
    }

    #[tokio::test]
    async fn ending_a_tree_reaches_a_child_that_left_the_group() {
        let (tree, processes) = stubborn("perl -e 'setpgrp; exec @ARGV'").await;
        assert_eq!(tree.end().await, []);
        assert!(!processes.iter().any(ProcessId::is_running));
    }

    #[tokio::test]
    async fn the_tree_dies_when_the_daemons_pipes_close() {
        let (mut tree, processes) = stubborn("").await;
        tree.watchdog.as_mut().unwrap().stdin.take();
        let all_gone = async {
            while processes.iter().any(ProcessId::is_running) {
                sleep(POLL).await;
            }
        };
        timeout(Duration::from_secs(60), all_gone).await.unwrap();
    }

    #[tokio::test]
    async fn a_reused_pid_is_left_alone() {
        let (_tree, processes) = stubborn("").await;
        let earlier = ProcessId { started: "earlier".into(), ..processes[0].clone() };
        assert!(!earlier.is_running() && earlier.end_tree().await.is_empty() && processes[0].is_running());
        assert_eq!(processes[0].end_tree().await, []);
        assert!(!processes.iter().any(ProcessId::is_running));
    }
}
