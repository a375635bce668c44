//! Finding and signalling the processes that a test started.

use std::process::Command;

pub use rustix::process::Signal;
use rustix::process::{Pid, kill_process};

pub fn signal(pid: u32, signal: Signal) {
    kill_process(Pid::from_raw(pid as i32).unwrap(), signal).unwrap();
}

/// The id and parent of every process that has not exited.
fn table() -> Vec<(u32, u32)> {
    let listing =
        Command::new("ps").args(["-A", "-o", "pid=", "-o", "ppid=", "-o", "stat="]).output().expect("ps is installed");
    let row = |line: &str| match line.split_whitespace().collect::<Vec<_>>()[..] {
        [pid, parent, state] if !state.starts_with('Z') => pid.parse().ok().zip(parent.parse().ok()),
        _ => None,
    };
    String::from_utf8_lossy(&listing.stdout).lines().filter_map(row).collect()
}

pub fn any_running(pids: &[u32]) -> bool {
    table().iter().any(|(pid, _)| pids.contains(pid))
}

pub fn children(of: u32) -> Vec<u32> {
    table().into_iter().filter(|(_, parent)| *parent == of).map(|(pid, _)| pid).collect()
}

pub fn descendants(of: u32) -> Vec<u32> {
    children(of).into_iter().flat_map(|child| descendants(child).into_iter().chain([child])).collect()
}

/// For cleaning up after a process that may have ended by itself.
pub fn kill_if_running(pid: u32) {
    kill_process(Pid::from_raw(pid as i32).unwrap(), Signal::KILL).ok();
}
