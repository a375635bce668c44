//! Agents: the built-in loop over a model provider, and adapters for installed agent CLIs.
//!
//! Each is an [`Agent`], and reaches a browser only through the tools that its [`Host`] runs.

mod agent;
mod builtin;
pub mod cli;
mod dotfile;
mod environment;
mod history;
mod json;
mod process;
pub mod provider;

pub use agent::*;
pub use builtin::Builtin;
pub use dotfile::{read_up_to, replace_users_file};
pub use environment::Environment;
pub use history::{Call, Image, Item, Part};
pub use process::ProcessId;
