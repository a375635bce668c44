//! What the tests share. Nothing here ships.

pub mod agent_cli;
mod home;
pub mod model;
#[cfg(unix)]
pub mod process;
mod site;
mod wait;

pub use home::{Failure, Home, Run, binary};
pub use site::{Answer, Latch, Site, Visit, repository};
pub use wait::{PATIENCE, wait_for, wait_until};
