//! What Tabhand's parts say to each other. This crate does no I/O.

#[macro_use]
mod method;

pub mod boundary;
mod error;
pub mod tools;

pub use error::{Error, ErrorCode, Result};
pub use method::{Effect, Method, MethodInfo};
