//! A tab for work that nobody is to see. It closes when it is dropped, and so also when its call is.

use std::sync::Arc;

use tabhand_protocol::Result;

use crate::{Attachment, Host, TabId};

pub(crate) struct SpareTab {
    host: Arc<dyn Host>,
    id: TabId,
    attachment: Option<Attachment>,
}

impl SpareTab {
    pub async fn open(host: &Arc<dyn Host>) -> Result<Self> {
        Ok(Self { host: Arc::clone(host), id: host.open_tab().await?, attachment: None })
    }

    pub async fn attach(&mut self) -> Result<&mut Attachment> {
        Ok(self.attachment.insert(self.host.attach(&self.id).await?))
    }
}

impl Drop for SpareTab {
    fn drop(&mut self) {
        let host = Arc::clone(&self.host);
        let tab = self.id.clone();
        // A paused request would go on, unchecked, once the debugger has left.
        let attachment = self.attachment.take();
        tokio::spawn(async move {
            host.close_tab(&tab).await.ok();
            drop(attachment);
        });
    }
}
