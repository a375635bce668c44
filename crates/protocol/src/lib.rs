//! What Tabhand's parts say to each other. This crate does no I/O.

#[macro_use]
mod method;

pub mod agents;
pub mod boundary;
pub mod browsers;
pub mod catalog;
pub mod chat;
mod context;
pub mod daemon;
pub mod decoding;
mod error;
mod event;
mod frame;
mod handshake;
pub mod inpage;
pub mod relay;
pub mod remedy;
pub mod replay;
pub mod rights;
pub mod schedules;
pub mod settings;
pub mod skills;
pub mod spelling;
pub mod text;
pub mod tools;
pub mod toolset;

pub use context::{
    Caller, Context, DEFAULT_SESSION, DEFAULT_TIMEOUT, MAX_TIMEOUT, McpFolders, SessionSpec, is_browser_variable,
};
pub use error::{Error, ErrorCode, Result};
pub use event::{Event, HEARTBEAT};
pub use frame::{EventFrame, Frame, MAX_REQUEST_BYTES, Request, RequestId, Response};
pub use handshake::{Compatibility, Peer, Version};
pub use method::{Effect, Method, MethodInfo};
