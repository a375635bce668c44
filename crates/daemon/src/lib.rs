//! The one process that holds sessions and browsers, and enforces who may do what.

mod activity;
mod agents;
mod blocking;
mod browsers;
mod chat;
pub mod config;
mod daemon;
mod gate;
mod home;
mod lifecycle;
mod logging;
mod owner_only;
mod program;
mod replay;
mod rights;
mod schedules;
mod sequence;
mod server;
mod sessions;
mod settings;
mod skills;
mod socket;
mod tabs;
pub mod user_browsers;

pub use browsers::{default_browser, shown_browser};
pub use chat::save_new;
pub use daemon::Daemon;
pub use home::{Home, storage_error};
pub use lifecycle::run;
pub use logging::log_files;
pub use program::this_program;
pub use skills::decode as decode_text;
pub use socket::connect;
pub use tabhand_store::replace_file;
