//! The agents through their public interface, against the scripted model.

mod builtin;
#[cfg(unix)]
mod clis;
mod compaction;
mod config;
mod conversation;
mod failures;
mod images;
mod ollama;
mod providers;
mod reasoning;
mod rules;
