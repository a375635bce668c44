//! What the tests share. Nothing here ships.

#[cfg(unix)]
pub mod accessibility;
pub mod agent_cli;
#[cfg(unix)]
mod devtools;
pub mod fixtures;
pub mod fuzz;
mod home;
#[cfg(target_os = "linux")]
pub mod lived_in;
pub mod model;
mod ports;
#[cfg(unix)]
pub mod process;
pub mod samples;
pub mod screen;
mod site;
#[cfg(unix)]
mod user_browser;
mod wait;

#[cfg(unix)]
pub use devtools::{DevTools, Target, tabs_listed_at};
pub use home::{Failure, Home, Run, binary};
pub use ports::free_port;
pub use site::{Answer, Latch, Site, Visit, repository};
#[cfg(unix)]
pub use user_browser::{UserBrowser, UserBrowserOptions, extension_origin};
pub use wait::{PATIENCE, wait_for, wait_until};
