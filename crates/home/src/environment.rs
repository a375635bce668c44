//! The variables that a request brings along.

use tabhand_agent::Environment;
use tabhand_protocol::Caller;

/// The caller's variables, which count in place of the daemon's own.
pub fn environment(caller: &Caller) -> Environment {
    caller.env.iter().collect()
}
