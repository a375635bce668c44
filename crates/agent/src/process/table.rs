//! The system's running processes. One that has exited but was not yet collected is left out.
//!
//! `read` gives `None` when the system will not tell, which must never be taken for "gone".

use super::ProcessId;

pub(super) struct Row {
    pub id: ProcessId,
    pub parent: Option<u32>,
    pub group: Option<u32>,
}

/// A start is the boot's id and the clock ticks since, which setting the clock does not change.
#[cfg(target_os = "linux")]
pub(super) fn read() -> Option<Vec<Row>> {
    use std::fs;

    let boot = fs::read_to_string("/proc/sys/kernel/random/boot_id").unwrap_or_default();
    let row = |entry: fs::DirEntry| {
        let pid = entry.file_name().to_str()?.parse().ok()?;
        let stat = fs::read(entry.path().join("stat")).ok()?;
        let stat = String::from_utf8_lossy(&stat);
        // The name before the fields may hold anything, brackets included.
        let fields: Vec<_> = stat.rsplit_once(')')?.1.split_whitespace().collect();
        let id = ProcessId { pid, started: format!("{}+{}", boot.trim(), fields.get(19)?) };
        (!matches!(fields[0], "Z" | "X")).then(|| Row {
            id,
            parent: fields[1].parse().ok(),
            group: fields[2].parse().ok(),
        })
    };
    Some(fs::read_dir("/proc").ok()?.flatten().filter_map(row).collect())
}

#[cfg(not(target_os = "linux"))]
pub(super) fn read() -> Option<Vec<Row>> {
    use sysinfo::{Process, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System};

    let mut system = System::new().ok()?;
    system.refresh_processes_specifics(ProcessesToUpdate::All, true, ProcessRefreshKind::nothing());
    let row = |process: &Process| {
        let pid = process.pid().as_u32();
        // Windows keeps naming a parent after its pid has gone to a younger process.
        let is_older = |parent: &&Process| parent.start_time() <= process.start_time();
        let parent = process.parent().and_then(|parent| system.process(parent)).filter(is_older);
        let id = ProcessId { pid, started: process.start_time().to_string() };
        Row { id, parent: parent.map(|parent| parent.pid().as_u32()), group: group_of(pid) }
    };
    Some(system.processes().values().filter(|process| process.status() != ProcessStatus::Zombie).map(row).collect())
}

#[cfg(all(unix, not(target_os = "linux")))]
fn group_of(pid: u32) -> Option<u32> {
    let group = rustix::process::getpgid(Some(rustix::process::Pid::from_raw(pid.cast_signed())?)).ok()?;
    Some(group.as_raw_pid().cast_unsigned())
}

#[cfg(windows)]
fn group_of(_pid: u32) -> Option<u32> {
    None
}

#[cfg(unix)]
pub(super) fn kill(pid: u32) {
    use rustix::process::{Pid, Signal, kill_process};

    if let Some(pid) = Pid::from_raw(pid.cast_signed()) {
        kill_process(pid, Signal::KILL).ok();
    }
}

#[cfg(windows)]
pub(super) fn kill(pid: u32) {
    let (Ok(mut system), pid) = (sysinfo::System::new(), sysinfo::Pid::from_u32(pid)) else { return };
    system.refresh_processes(sysinfo::ProcessesToUpdate::Some(&[pid]), true);
    if let Some(process) = system.process(pid) {
        process.kill();
    }
}
