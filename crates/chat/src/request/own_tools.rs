//! The tools of a request's agent that use no browser.

use std::sync::{Arc, Weak};

use async_trait::async_trait;
use tabhand_protocol::tools::task::{Conclude, Conclusion};
use tabhand_protocol::tools::{ScheduleCall, SkillCall, ToolOutput};
use tabhand_protocol::{Error, ErrorCode, Result};
use tabhand_sessions::gate::{ConversationTools, Grant};
use tabhand_skills::{AgentRights, Library, Package};

use crate::chats::ScheduleTools;
use crate::steps::evidence;
use crate::steps::writer::ReplyWriter;

pub struct OwnTools {
    pub writer: Arc<ReplyWriter>,
    pub library: Arc<Library>,
    /// The request's copy of the skill that it runs.
    pub skill: Option<Package>,
    pub schedules: Weak<dyn ScheduleTools>,
}

#[async_trait]
impl ConversationTools for OwnTools {
    fn conclude(&self, conclusion: Conclude) -> Result<Conclusion> {
        evidence::conclude(&self.writer.journal, conclusion)
    }

    fn redact(&self, text: &str) -> String {
        self.writer.journal.redactor().text(text)
    }

    fn skill(&self, grant: &Grant, call: SkillCall) -> Result<ToolOutput> {
        let rights = AgentRights {
            caller: &grant.context.caller,
            tools: &grant.tools,
            sites: grant.limits.sites(),
            running: self.skill.as_ref(),
        };
        tabhand_skills::run_tool(&self.library, &rights, call)
    }

    async fn schedule(&self, grant: &Grant, call: ScheduleCall) -> Result<ToolOutput> {
        let stopping = || Error::new(ErrorCode::Cancelled, "the daemon is stopping");
        self.schedules.upgrade().ok_or_else(stopping)?.run(self.writer.journal.view(), grant, call).await
    }
}
