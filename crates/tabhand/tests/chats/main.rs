//! Conversations through the real binary: real Chromium and SQLite, and a scripted model.

mod approvals;
mod desk;
mod history;
mod providers;
#[cfg(unix)]
mod recovery;
mod run;
mod secrets;
mod steering;
#[cfg(unix)]
mod watching;
