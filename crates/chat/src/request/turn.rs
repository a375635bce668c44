//! What a request's agent is handed: its rights, tools, instructions and history, and the message.

use std::sync::Arc;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use tabhand_agent::{Agent, Image, McpLaunch, Turn, after_recap};
use tabhand_home::environment;
use tabhand_protocol::Method;
use tabhand_protocol::tools::data::ReadDocument;
use tabhand_protocol::{Context, Error, ErrorCode, Result, SessionSpec};
use tabhand_sessions::gate::Grant;
use tabhand_sessions::rights::secrets;

use super::agent_host::AgentHost;
use super::own_tools::OwnTools;
use super::replaying::Takeover;
use super::runner::RunningRequest;
use super::skill::Assignment;
use super::{attached, date_line, free_sites, opening, unattended};
use crate::files::attachments;
use crate::journal::memory::{self, Memory};
use crate::{agents, elements, session, tools};

impl RunningRequest {
    /// The rights of a replay, which are those that an agent would have.
    pub fn rights(&self) -> Result<Arc<Grant>> {
        let assignment = Assignment::of(&self.journal, &self.message, &self.options)?;
        self.grant(assignment, &memory::recall(self.journal.store.memory(&self.journal.id)?, "").browser)
    }

    /// `earlier` is the browser that the conversation has used so far.
    fn grant(&self, assignment: Assignment, earlier: &SessionSpec) -> Result<Arc<Grant>> {
        let Assignment { methods, limits, skill, .. } = assignment;
        let journal = &self.journal;
        let context = self.journal.context();
        let mut session = session::spec(&journal.id, context.session, earlier);
        if let Some(page) = &self.message.page {
            session.browser = Some(page.browser.clone());
            session.headed = false;
            session.profile = None;
        }
        if session != *earlier {
            session::check(&self.chats.gate.sessions, &session)?;
            journal.commit([], &[Memory::Browser { spec: session.clone() }])?;
        }
        *limits.free_sites.lock() = free_sites::gather(journal, &self.message, skill.as_ref())?;
        let own_tools = OwnTools {
            writer: self.writer.clone(),
            library: self.chats.skills.clone(),
            skill,
            schedules: self.chats.schedule_tools.clone(),
        };
        Ok(Arc::new(Grant {
            context: Context { session, ..context },
            tools: methods,
            limits,
            downloads: Some(journal.store.folder(&journal.id, "downloads")?),
            attached_files: Some(attachments::lay_out(journal, &self.message.files)?),
            attached_page: self.message.page.as_deref().cloned(),
            supervisor: self.writer.clone(),
            own_tools: Arc::new(own_tools),
            token_used: Default::default(),
            model_turn: Default::default(),
            baselines: self.baselines.clone(),
            revoked: self.cancel.clone(),
        }))
    }

    pub(super) async fn prepare(&self, takeover: Option<Takeover>) -> Result<(Arc<dyn Agent>, Turn)> {
        let journal = &self.journal;
        let context = self.journal.context();
        let chosen = agents::choose(&journal.store, &environment(&context.caller), self.options.clone()).await?;
        chosen.key.iter().for_each(|key| journal.learn_secret(key));
        let mut assignment = Assignment::of(journal, &self.message, &self.options)?;
        let definitions = tools::definitions(&assignment.methods);
        let recall =
            memory::recall(journal.store.memory(&journal.id)?, chosen.options.agent.as_deref().unwrap_or_default());
        let briefing = [tools::instructions(&assignment.methods)]
            .into_iter()
            .chain(assignment.limits.briefing())
            .chain(secrets::briefing(&journal.store)?);
        let instructions = briefing.chain(unattended::briefing(&self.message)).collect::<Vec<_>>().join("\n\n");
        let is_plain_message = takeover.is_none() && self.message.skill.is_none();
        if let Some(takeover) = takeover {
            assignment.text = takeover.briefing;
            assignment.limits.spent = takeover.spent;
        }
        let text = std::mem::take(&mut assignment.text);
        let grant = self.grant(assignment, &recall.browser)?;
        let mut text = match recall.recap {
            Some(recap) => after_recap(&recap, &text),
            None => text,
        };
        let files = attachments::introduce(journal, &self.message.files, grant.tools.contains(ReadDocument::NAME));
        text.extend(files.await?.map(|files| format!("\n\n{files}")));
        if let Some(page) = &self.message.page {
            text = format!("{}\n\n{text}", attached::introduce(&self.chats.gate, journal, &grant, page).await?);
        } else if is_plain_message
            && let Some(opened) = opening::open_named(&self.chats.gate, &grant, &self.message.text).await
        {
            text = format!("{text}\n\n{opened}");
        }
        let turn = Turn {
            mcp: chosen.needs_mcp.then(|| self.mcp_launch(&grant)).transpose()?,
            host: Arc::new(AgentHost::new(self.chats.gate.clone(), grant, self.writer.clone())),
            conversation: journal.id.clone(),
            cancel: self.cancel.clone(),
            instructions,
            text: format!(
                "{}\n\n{}",
                elements::introduce(journal, &self.message, text)?,
                date_line::now(&context.caller)
            ),
            images: self.images()?,
            tools: definitions,
            options: chosen.options.for_agent(),
            history: recall.history,
            session: recall.session,
            recap: recall.seen,
            folder: journal.store.folder(&journal.id, "agent")?,
        };
        Ok((chosen.agent, turn))
    }

    fn images(&self) -> Result<Vec<Image>> {
        let kept = self
            .message
            .images
            .iter()
            .chain(elements::pictures(&self.message))
            .map(|image| self.journal.read_file(&image.digest));
        kept.map(|kept| {
            kept.map(|(file, bytes)| Image { media_type: file.mime, base64: BASE64_STANDARD.encode(bytes).into() })
        })
        .collect()
    }

    fn mcp_launch(&self, grant: &Arc<Grant>) -> Result<McpLaunch> {
        let lost = |cause| Error::new(ErrorCode::Internal, format!("Tabhand cannot find its own program: {cause}"));
        let token = self.chats.gate.tokens.issue(grant.clone());
        self.journal.learn_secret(&token);
        *self.mcp_grant.lock() = Some(grant.clone());
        let env = [("TABHAND_HOME", self.chats.home.root().to_string_lossy().into_owned()), ("TABHAND_TOKEN", token)];
        Ok(McpLaunch {
            command: tabhand_home::this_program().map_err(lost)?,
            args: vec!["mcp".into()],
            env: env.into_iter().collect(),
        })
    }
}
