//! What keeps the daemon running, and tells its parts when it stops.

use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use crate::activity::Activity;

/// Clones share their state.
#[derive(Clone, Default)]
pub struct Lifetime {
    /// Held by work that neither an idle exit nor a newer version may cut short: requests, replies, open sessions.
    pub work: Activity,
    /// Held by whoever is connected, and by each schedule. It prevents an idle exit only.
    pub presence: Activity,
    /// Cancelled when the daemon starts to stop.
    pub shutdown: CancellationToken,
    /// Tasks that get a few seconds to end after `shutdown`.
    pub tasks: TaskTracker,
}
