//! Model providers: rows of data over five wire formats.

mod catalogue;
mod endpoint;
mod explain;
mod failure;
mod headers;
mod named_wait;
mod ollama;
mod sse;
mod table;
pub(crate) mod wire;

pub use catalogue::Model;
pub use endpoint::http_client;
pub use endpoint::{Endpoint, parse_base};
pub(crate) use failure::{Failure, FailureKind};
pub use table::{PROVIDERS, Provider};
