//! Sessions, their browsers and tabs, the user's rules for them, and the gate that every tool call passes.

mod activity;
pub mod browsers;
pub mod data;
pub mod gate;
mod lifetime;
pub mod origins;
pub mod rights;
pub mod sessions;
mod tabs;
pub mod user_browsers;

pub use activity::{Activity, Hold};
pub use lifetime::Lifetime;
