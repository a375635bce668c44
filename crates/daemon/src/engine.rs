//! The daemon's view of the engine.

use std::path::PathBuf;

use tabhand_browser::HostLink;
use tabhand_protocol::tools::{PageCall, ToolOutput};
use tabhand_protocol::{Error, ErrorCode, Result};

pub struct CallContext;

impl CallContext {
    pub fn new(_deadline: tokio::time::Instant, _cwd: PathBuf, _downloads: PathBuf) -> Self {
        Self
    }

    pub fn input_sent(&self) -> bool {
        false
    }
}

pub struct Engine(HostLink);

impl Engine {
    pub fn new(link: HostLink) -> Self {
        Self(link)
    }

    pub async fn run(&self, call: PageCall, _: &CallContext) -> Result<ToolOutput> {
        let tab = self.0.host.open_tab().await?;
        self.0.host.attach(&tab).await?;
        Err(Error::new(ErrorCode::Unsupported, format!("this build cannot run {}", call.name())))
    }

    pub fn is_gone(&self) -> bool {
        false
    }

    pub async fn close(&self) {
        self.0.host.close().await;
    }
}
