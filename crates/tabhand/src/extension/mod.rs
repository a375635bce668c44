//! This machine's side of the extension: how browsers find the native host.

pub mod launcher;
pub mod locations;
pub mod registration;
mod registry;
