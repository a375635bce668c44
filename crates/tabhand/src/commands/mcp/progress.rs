//! Tells a client that a long call, such as `ask_human`, is still under way. Some clients then keep waiting for it.

use std::convert::Infallible;
use std::time::Duration;

use rmcp::RoleServer;
use rmcp::model::ProgressNotificationParam;
use rmcp::service::RequestContext;
use tokio::time::{Instant, interval_at};

/// Most calls have ended by then.
const FIRST: Duration = Duration::from_secs(1);
/// Well within the minute after which the official clients give up.
const PERIOD: Duration = Duration::from_secs(10);

/// Reports the seconds so far, if the client asked for progress.
pub async fn keep_reporting(context: &RequestContext<RoleServer>) -> Infallible {
    let Some(token) = context.meta.get_progress_token() else { return std::future::pending().await };
    let start = Instant::now();
    let mut ticks = interval_at(start + FIRST, PERIOD);
    loop {
        let seconds = (ticks.tick().await - start).as_secs_f64();
        context.peer.notify_progress(ProgressNotificationParam::new(token.clone(), seconds)).await.ok();
    }
}
