//! Conversations through the real binary: real Chromium and SQLite, and a scripted model.

mod approvals;
mod desk;
mod evidence;
mod history;
mod providers;
#[cfg(unix)]
mod recovery;
mod results;
mod run;
mod secrets;
mod steering;
mod verdicts;
#[cfg(unix)]
mod video;
#[cfg(unix)]
mod watching;
