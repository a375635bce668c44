//! Runs a JavaScript program against a set of tools, which are its only way out.
//!
//! The interpreter is QuickJS, in a process of its own, so that no program can hang or crash the one that runs it.

mod interpreter;
mod messages;
mod supervisor;

use std::time::Duration;

pub use self::interpreter::serve;
pub use self::messages::{Call, Program};
pub use self::supervisor::{Ending, Failure, Interpreter, Stop, Tools};

pub const MAX_CODE_BYTES: usize = 256 << 10;
/// Room for thousands of rows of several steps each.
pub const MAX_CALLS: u32 = 20_000;
const MAX_MEMORY_BYTES: usize = 256 << 20;
/// Of a call's arguments, and of the value that a program returns.
const MAX_MESSAGE_BYTES: usize = 32 << 20;
/// How long a program may compute between two calls. Waiting for a tool does not count.
const COMPUTES_WITHIN: Duration = Duration::from_secs(5);
