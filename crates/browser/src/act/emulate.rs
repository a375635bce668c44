//! Device emulation and the window's size.

use futures::future::try_join_all;
use tabhand_protocol::inpage::{Measure, Paint};
use tabhand_protocol::tools::page::{ActionReport, Emulate, Window};
use tabhand_protocol::{Error, ErrorCode};

use super::report::plain_receipt;
use crate::call::Call;
use crate::fault::{EngineResult, Fault};
use crate::tab::{Emulation, Frame};

impl Call<'_> {
    pub async fn emulate(&self, change: Emulate) -> EngineResult<ActionReport> {
        let wanted = self.tab.shared.emulation.lock().with(change)?;
        let action = self.begin(None).await?;
        self.apply_emulation(&wanted).await?;
        Frame::main(&self.tab).await?.call(&Paint {}).await?;
        self.finish(action, plain_receipt(wanted.describe())).await
    }

    pub async fn resize(&self, Window { width, height }: Window) -> EngineResult<ActionReport> {
        let sized = self.tab.shared.emulation.lock().with_size(width, height)?;
        let action = self.begin(None).await?;
        // A window that the user shares is not ours to resize, so the page alone gets the size.
        if !self.session.host.resize_window(&self.tab.id, width, height).await? || self.tab.viewport.is_some() {
            self.apply_emulation(&sized).await?;
        }
        let main = Frame::main(&self.tab).await?;
        main.call(&Paint {}).await?;
        let size = main.call(&Measure { node: None, reveal: false }).await?.visible;
        self.finish(action, plain_receipt(format!("the viewport is now {}×{}", size.width, size.height))).await
    }

    /// For every tab of the session. Those that attach later take it from the session.
    pub async fn apply_emulation(&self, wanted: &Emulation) -> EngineResult<()> {
        let applied = self.tab.shared.emulation.lock().clone();
        let tabs = self.session.attached_tabs();
        let change = |to: &Emulation, from: &Emulation| {
            let commands = tabs.iter().flat_map(|tab| {
                to.commands(tab.viewport, from).into_iter().map(|(method, params)| tab.send(method, params))
            });
            try_join_all(commands.collect::<Vec<_>>())
        };
        if let Err(Fault::Browser(why)) = change(wanted, &applied).await {
            change(&applied, wanted).await?;
            let hint = "Name a locale such as de-DE, and a time zone such as Europe/Berlin or Asia/Shanghai.";
            let error = Error::new(ErrorCode::InvalidParams, format!("the browser cannot emulate that: {why}"));
            return Err(error.with_hint(hint).into());
        }
        wanted.clone_into(&mut self.tab.shared.emulation.lock());
        Ok(())
    }
}
