//! The home folder and what lies in it: the config file, the database, the log, the socket and the extension's files.

mod blocking;
pub mod config;
mod database;
mod environment;
pub mod extension;
pub mod files;
mod folder;
mod keychain;
pub mod logging;
mod names;
pub mod owner_only;
mod program;
pub mod socket;

pub use blocking::off_the_runtime;
pub use database::Database;
pub use environment::environment;
pub use folder::{Home, storage_error};
pub use keychain::with_keychain;
pub use names::{check_name, check_profile_name, check_provider_name};
pub use program::this_program;
