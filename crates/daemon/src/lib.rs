//! The one process that serves every client, and runs schedules and recordings. It wires the other crates together.

mod automatic_skills;
mod drafts;
mod inherited;
#[cfg(test)]
mod layers;
mod lifecycle;
mod recording;
mod schedules;
mod server;

pub use lifecycle::run;
