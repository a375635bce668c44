//! Conversations through the real binary: real Chromium and SQLite, and a scripted model.

mod approvals;
mod attachments;
mod desk;
#[cfg(unix)]
mod evaluation;
mod evidence;
#[cfg(target_os = "linux")]
mod faults;
#[cfg(target_os = "linux")]
mod grid;
mod history;
mod honesty;
mod limits;
mod locators;
#[cfg(unix)]
mod old_homes;
mod providers;
mod receipts;
#[cfg(unix)]
mod recording;
#[cfg(unix)]
mod recovery;
mod replay;
mod replay_meaning;
mod replay_targets;
mod results;
#[cfg(unix)]
mod rows;
mod run;
#[cfg(unix)]
mod schedules;
#[cfg(unix)]
mod scheduling_agents;
mod scripts;
mod secrets;
mod skills;
mod steering;
mod verdicts;
#[cfg(unix)]
mod video;
#[cfg(unix)]
mod watching;
mod wires;
