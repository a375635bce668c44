//! Names a target without acting on it, for whoever is asked to allow the action.

use std::path::PathBuf;
use std::time::Duration;

use tabhand_protocol::inpage::Identify;
use tabhand_protocol::tools::page::TargetInfo;
use tokio::time::{Instant, timeout};

use super::Session;
use crate::CallContext;
use crate::call::Call;
use crate::fault::EngineResult;
use crate::tab::Element;

/// A page that is stuck must not keep the question from the user.
pub(super) const PATIENCE: Duration = Duration::from_secs(3);

impl Session {
    /// `None` unless the target means exactly one element now.
    pub async fn identify(&self, written: &str) -> Option<TargetInfo> {
        let target = self.look_at(written, |Element { frame, node }| frame.call(&Identify { node })).await?;
        Some(self.masked_target(target))
    }

    pub fn masked_target(&self, target: TargetInfo) -> TargetInfo {
        let context = target.context.map(|context| self.masked(context));
        TargetInfo { name: self.masked(target.name), context, ..target }
    }

    pub(super) async fn look_at<T, F>(&self, written: &str, look: impl FnOnce(Element) -> F) -> Option<T>
    where
        F: Future<Output = EngineResult<T>>,
    {
        let tab = self.attached_now().filter(|tab| tab.state().interruption(None).is_none())?;
        let url = tab.state().url.clone();
        self.fence().check(&url).ok()?;
        let context = CallContext::new(Instant::now() + PATIENCE, PathBuf::new(), PathBuf::new());
        let call = Call { session: self, context: &context, tab, wrap_up: Instant::now(), used: &Default::default() };
        timeout(PATIENCE, Box::pin(async { look(call.element(written).await?).await })).await.ok()?.ok()
    }
}
