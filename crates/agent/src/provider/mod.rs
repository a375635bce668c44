//! Model providers: rows of data over four wire formats.

mod catalogue;
mod endpoint;
mod failure;
mod sse;
mod table;
pub(crate) mod wire;

pub use catalogue::Model;
pub use endpoint::{Endpoint, parse_base};
pub(crate) use failure::{Failure, FailureKind};
pub use table::{PROVIDERS, Provider};
