//! Names a target without acting on it, for whoever is asked to allow the action.

use std::path::PathBuf;
use std::time::Duration;

use tabhand_protocol::inpage::Identify;
use tabhand_protocol::tools::page::TargetInfo;
use tokio::time::{Instant, timeout};

use super::Session;
use crate::CallContext;
use crate::call::Call;
use crate::tab::Element;

/// A page that is stuck must not keep the question from the user.
const PATIENCE: Duration = Duration::from_secs(3);

impl Session {
    /// `None` unless the target means exactly one element now.
    pub async fn identify(&self, written: &str) -> Option<TargetInfo> {
        let tab = self.attached_now().filter(|tab| tab.state().interruption(None).is_none())?;
        self.fence().scope().check(&tab.state().url.clone()).ok()?;
        let context = CallContext::new(Instant::now() + PATIENCE, PathBuf::new(), PathBuf::new());
        let call = Call { session: self, context: &context, tab, wrap_up: Instant::now(), used: &Default::default() };
        let look = async {
            let Element { frame, node } = call.element(written).await?;
            frame.call(&Identify { node }).await
        };
        let target = timeout(PATIENCE, Box::pin(look)).await.ok()?.ok()?;
        let context = target.context.map(|context| self.masked(context));
        Some(TargetInfo { name: self.masked(target.name), context, ..target })
    }
}
