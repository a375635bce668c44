//! What a request's agent is handed: its rights, tools, instructions and history, and the message.

use std::collections::BTreeSet;
use std::sync::Arc;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use tabhand_agent::{Agent, Image, McpLaunch, Options, Turn, after_recap};
use tabhand_protocol::chat::ChatOptions;
use tabhand_protocol::{Context, Error, ErrorCode, Result, SessionSpec};

use super::bridge::Bridge;
use super::memory::{self, Memory};
use super::runner::Request;
use super::{attached, elements, free_sites, replay, scheduled, session, skill, tools};
use crate::agents;
use crate::gate::{Grant, Limits};
use crate::rights::secrets;

impl Request {
    /// The rights of a replay, which are those that an agent would have.
    pub fn rights(&self) -> Result<Arc<Grant>> {
        let skill::Scope { methods, limits, .. } = skill::Scope::of(&self.live, &self.message, &self.options)?;
        self.grant(methods, limits, &memory::recall(self.live.store.memory(&self.live.id)?, "").browser)
    }

    /// `earlier` is the browser that the conversation has used so far.
    fn grant(&self, methods: BTreeSet<String>, limits: Limits, earlier: &SessionSpec) -> Result<Arc<Grant>> {
        let (live, context) = (&self.live, self.live.context());
        let mut session = session::spec(&live.id, context.session, earlier);
        if let Some(page) = &self.message.page {
            (session.browser, session.headed, session.profile) = (Some(page.browser.clone()), false, None);
        }
        if session != *earlier {
            session::check(&self.daemon, &session)?;
            live.commit([], &[Memory::Browser { spec: session.clone() }])?;
        }
        *limits.free_sites.lock() = free_sites::gather(&self.daemon, live, &self.message, limits.skill())?;
        Ok(Arc::new(Grant {
            context: Context { session, ..context },
            tools: methods,
            limits,
            downloads: Some(live.store.folder(&live.id, "downloads")?),
            observer: Some(self.recorder.clone()),
            model_turn: Default::default(),
            revoked: self.cancel.clone(),
        }))
    }

    pub(super) async fn prepare(&self, takeover: Option<replay::Takeover>) -> Result<(Arc<dyn Agent>, Turn)> {
        let (live, context) = (&self.live, self.live.context());
        let chosen = agents::choose(&live.store, &agents::environment(&context.caller), self.options.clone()).await?;
        chosen.key.iter().for_each(|key| live.learn_secret(key));
        let skill::Scope { methods, mut limits, mut text } = skill::Scope::of(live, &self.message, &self.options)?;
        let definitions = tools::definitions(&methods);
        let recall = memory::recall(live.store.memory(&live.id)?, chosen.options.agent.as_deref().unwrap_or_default());
        let briefing =
            [tools::instructions(&methods)].into_iter().chain(limits.briefing()).chain(secrets::briefing(&live.store)?);
        let instructions = briefing.chain(scheduled::briefing(&self.message)).collect::<Vec<_>>().join("\n\n");
        if let Some(takeover) = takeover {
            (text, limits.spent) = (takeover.briefing, takeover.spent);
        }
        let grant = self.grant(methods, limits, &recall.browser)?;
        let mut text = match recall.recap {
            Some(recap) => after_recap(&recap, &text),
            None => text,
        };
        if let Some(page) = &self.message.page {
            text = format!("{}\n\n{text}", attached::introduce(&self.daemon, live, &grant, page).await?);
        }
        let ChatOptions { model, effort, service_tier, max_steps, .. } = chosen.options;
        let turn = Turn {
            mcp: chosen.needs_mcp.then(|| self.mcp_launch(&grant)).transpose()?,
            host: Arc::new(Bridge::new(self.daemon.clone(), grant, self.recorder.clone())),
            cancel: self.cancel.clone(),
            instructions,
            text: elements::introduce(live, &self.message, text)?,
            images: self.images()?,
            tools: definitions,
            options: Options { model, effort, service_tier, max_steps },
            history: recall.history,
            session: recall.session,
            recap: recall.seen,
            folder: live.store.folder(&live.id, "agent")?,
        };
        Ok((chosen.agent, turn))
    }

    fn images(&self) -> Result<Vec<Image>> {
        let kept = self
            .message
            .images
            .iter()
            .chain(elements::pictures(&self.message))
            .map(|image| self.live.read_file(&image.digest));
        kept.map(|kept| {
            kept.map(|(file, bytes)| Image { media_type: file.mime, base64: BASE64_STANDARD.encode(bytes).into() })
        })
        .collect()
    }

    fn mcp_launch(&self, grant: &Arc<Grant>) -> Result<McpLaunch> {
        let lost = |cause| Error::new(ErrorCode::Internal, format!("Tabhand cannot find its own program: {cause}"));
        let token = self.daemon.tokens.issue(grant.clone());
        self.live.learn_secret(&token);
        self.recorder.await_connection();
        let env = [("TABHAND_HOME", self.daemon.home.root().to_string_lossy().into_owned()), ("TABHAND_TOKEN", token)];
        Ok(McpLaunch {
            command: crate::this_program().map_err(lost)?,
            args: vec!["mcp".into()],
            env: env.into_iter().collect(),
        })
    }
}
