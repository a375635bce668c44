//! The agents through their public interface, against the scripted model.

mod builtin;
#[cfg(unix)]
mod clis;
mod config;
mod conversation;
mod providers;
