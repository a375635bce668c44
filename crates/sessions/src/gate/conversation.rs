//! What the gate needs from the conversation that a grant belongs to.
//!
//! A call travels one way: from its caller through the gate, to the engine or to a conversation's own tool. Around each
//! step the gate consults the supervisor, which can refuse the step and look at the page, but cannot act in it.

use async_trait::async_trait;
use tabhand_browser::Shown;
use tabhand_protocol::Result;
use tabhand_protocol::chat::{Extent, Impact, SiteQuestion};
use tabhand_protocol::tools::page::TargetInfo;
use tabhand_protocol::tools::task::{Conclude, Conclusion};
use tabhand_protocol::tools::{PageCall, ScheduleCall, SkillCall, ToolCall, ToolOutput};
use tokio_util::sync::CancellationToken;

use super::{FreeSites, Grant};
use crate::sessions::Session;

/// Approves and journals each step that is within its grant. The session's queue is held meanwhile.
#[async_trait]
pub trait Supervisor: Send + Sync {
    /// Asks the user if need be, and stores the intent. An error refuses the step. Its deadline has not started.
    /// This is never dropped, so it must return when `cancel` fires.
    async fn begin_step(&self, call: &ToolCall, page: &PageReader<'_>, cancel: &CancellationToken)
    -> Result<BegunStep>;

    /// Stores the outcome of a step that was begun, also of a cancelled one. Answers with the outcome that the caller
    /// gets, in which a check has its id.
    fn end_step(
        &self,
        number: u32,
        call: &ToolCall,
        page: &PageReader<'_>,
        outcome: Result<ToolOutput>,
        impact: Option<Impact>,
    ) -> Result<ToolOutput>;

    /// Asks the user about the site that has the page at `url`. `None` is a no.
    async fn approve_site(&self, question: SiteQuestion, url: &str, page: &PageReader<'_>) -> Result<Option<Extent>>;

    /// Stores them for the conversation's later requests.
    fn store_free_sites(&self, free: &FreeSites) -> Result<()>;
}

pub struct BegunStep {
    pub number: u32,
    /// The page that the user was shown, if they were asked. Their yes holds only for that page.
    pub shown: Option<Shown>,
}

/// The tools that use no browser, and that only a conversation's agent has. The gate has admitted each call.
#[async_trait]
pub trait ConversationTools: Send + Sync {
    fn conclude(&self, conclusion: Conclude) -> Result<Conclusion>;

    /// Masks the keys and passwords that the conversation knows of, in a text that its agent saves.
    fn redact(&self, text: &str) -> String;

    fn skill(&self, grant: &Grant, call: SkillCall) -> Result<ToolOutput>;

    async fn schedule(&self, grant: &Grant, call: ScheduleCall) -> Result<ToolOutput>;
}

/// Looks at a session's page, and sends it no input. All that it answers with has its secrets masked.
pub struct PageReader<'a>(pub(super) &'a Session);

impl PageReader<'_> {
    pub fn url(&self) -> Option<String> {
        self.0.current_link()?.engine.current_url()
    }

    pub async fn identify(&self, target: &str) -> Option<TargetInfo> {
        self.0.current_link()?.engine.identify(target).await
    }

    /// The page and the targets of `call` as they are now, to be put to the user. `None` without a browser.
    pub async fn preview(&self, call: &PageCall, targets: &[String]) -> Option<Preview> {
        let engine = &self.0.current_link()?.engine;
        let shown = engine.show(call, targets).await;
        let url = shown.url().map(|url| engine.masked(url.to_owned()));
        let element = |written: &String| shown.target(written).map(|target| engine.masked_target(target.clone()));
        let elements = targets.iter().map(element).collect();
        Some(Preview { url, elements, shown })
    }

    pub fn is_secret(&self, text: &str) -> bool {
        self.0.current_link().is_some_and(|link| link.engine.is_secret(text))
    }

    pub fn masked(&self, text: &str) -> String {
        match self.0.current_link() {
            Some(link) => link.engine.masked(text.to_owned()),
            None => text.to_owned(),
        }
    }
}

pub struct Preview {
    pub url: Option<String>,
    /// What each target means, in the order of the targets.
    pub elements: Vec<Option<TargetInfo>>,
    /// To be handed back in [`BegunStep`].
    pub shown: Shown,
}
