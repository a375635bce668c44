//! Carries out a request: starts its agent, keeps it to the user's pause and stop, and stores how it ended.

use std::collections::BTreeSet;
use std::convert::Infallible;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use futures::FutureExt;
use tabhand_agent::{Agent, Image, McpLaunch, Options, Outcome, Turn};
use tabhand_protocol::chat::{ChatEvent, ChatOptions, ChatState, Conversation, Ending, JournalEntry, Message, Video};
use tabhand_protocol::replay::ReplayReport;
use tabhand_protocol::{Context, Error, ErrorCode, Event, Result, SessionSpec, boundary};
use tokio_util::sync::CancellationToken;

use super::bridge::Bridge;
use super::live::Live;
use super::machine::Command;
use super::memory::{self, Memory};
use super::recorder::Recorder;
use super::{attached, delete, hints, replay, review, scheduled, session, skill, tools, video};
use crate::gate::{Grant, Limits};
use crate::rights::secrets;
use crate::{Daemon, agents};

/// The gate ends a revoked call at once. This is for when it does not, and the step then stays unknown.
const STEP_GRACE: Duration = Duration::from_secs(5);

/// Runs the request that `entries` started, if they started one.
pub fn start(daemon: &Arc<Daemon>, live: &Arc<Live>, entries: Vec<JournalEntry>) {
    for entry in entries {
        if let ChatEvent::Video { of, video: Video::Recording } = entry.event {
            video::start(daemon, live, of);
        }
        if let ChatEvent::RequestStarted { message, options } = entry.event {
            let (working, owner, live) = (daemon.work.hold(), daemon.clone(), live.clone());
            daemon.tasks.spawn(async move {
                let request = Request::new(owner, live, message, options);
                let ended = AssertUnwindSafe(request.run()).catch_unwind().await;
                request
                    .hand_on(ended.unwrap_or_else(|_| Err(Error::new(ErrorCode::Internal, "the reply panicked"))))
                    .await;
                drop(working);
            });
        }
    }
}

pub struct Request {
    pub daemon: Arc<Daemon>,
    pub live: Arc<Live>,
    message: Message,
    options: ChatOptions,
    pub recorder: Arc<Recorder>,
    /// Stops the agent and revokes its rights.
    pub cancel: CancellationToken,
}

impl Request {
    fn new(daemon: Arc<Daemon>, live: Arc<Live>, message: Message, options: ChatOptions) -> Self {
        let recorder = Arc::new(Recorder::new(&daemon, live.clone(), options.clone()));
        Self { daemon, live, message, options, recorder, cancel: CancellationToken::new() }
    }

    async fn run(&self) -> Result<Vec<JournalEntry>> {
        let (outcome, replay) = tokio::select! {
            biased;
            never = self.supervise() => match never {},
            ended = self.answer() => ended,
        };
        self.cancel.cancel();
        tokio::time::timeout(STEP_GRACE, self.live.until(no_step_is_open)).await.ok();

        let (ending, left) = match outcome {
            // An ACP agent whose MCP server did not start says nothing of it, and answers as if it had looked.
            Outcome::Completed { .. } if self.recorder.lacks_tools() => {
                let message =
                    format!("{} never connected to Tabhand's tools, so it had no browser", self.options.describe());
                let error = Error::new(ErrorCode::AgentFailed, message);
                (Ending::new(ChatState::Failed, None, Some(error)), vec![])
            }
            Outcome::Completed { answer } if let Some(error) = self.recorder.witness.missing_browser(&self.message) => {
                (Ending::new(ChatState::Failed, Some(answer), Some(error)), vec![])
            }
            Outcome::Completed { answer } => {
                let answer = Some(answer).filter(|answer| replay.is_none() || !answer.is_empty());
                (Ending::new(ChatState::Completed, answer, None), vec![])
            }
            Outcome::Stopped => (Ending::new(ChatState::Stopped, None, None), vec![]),
            Outcome::Failed(error) if error.code == ErrorCode::OutcomeUnknown && replay.is_some() => {
                (Ending::new(ChatState::Unknown, None, Some(error)), vec![])
            }
            Outcome::Failed(error) => (Ending::new(ChatState::Failed, None, Some(error)), vec![]),
            Outcome::StillRunning(left) => (Ending::new(ChatState::Unknown, None, None), left),
        };
        let (words, mut memory) = self.recorder.finish(ending.answer.as_deref());
        if left.is_empty() {
            // No agent has seen a replay, so the next one is told how far it came.
            let stop = ending.error.as_ref().filter(|_| replay.is_some()).map(ToString::to_string);
            let result = ending.answer.clone().or(stop).unwrap_or_else(|| ending.state.to_string());
            memory.push(Memory::Turn {
                agent_id: self.options.agent.clone().filter(|_| replay.is_none()),
                message: self.message.text.clone(),
                result,
            });
        }
        let ending = Ending { replay, ..ending };
        let end = Command::End { ending, left: left.into_iter().map(review::agent_process).collect() };
        self.live.commit(words.into_iter().chain([end]), &memory)
    }

    async fn hand_on(&self, ended: Result<Vec<JournalEntry>>) {
        self.cancel.cancel();
        match ended {
            Ok(entries) => start(&self.daemon, &self.live, entries),
            // On disk the request is still running, so whoever loads it next finds it unknown.
            Err(error) => {
                tracing::error!(id = self.live.id, %error, "cannot store how a request ended");
                self.live.close_if(error, |_| true);
                self.daemon.chats.forget(&self.live.id);
            }
        }
        if !self.daemon.shutdown.is_cancelled() {
            session::close_surplus(&self.daemon).await;
            delete::tidy(&self.daemon, &self.live.context().caller).await;
        }
    }

    async fn answer(&self) -> (Outcome, Option<Box<ReplayReport>>) {
        let Some(plan) = &self.message.replay else { return (self.reply(None).await, None) };
        let (outcome, report) = replay::run(self, plan).await;
        (outcome, Some(Box::new(report)))
    }

    pub async fn reply(&self, takeover: Option<replay::Takeover>) -> Outcome {
        match self.cancel.run_until_cancelled(self.prepare(takeover)).await {
            Some(Ok((agent, turn))) => agent.reply(turn).await,
            Some(Err(error)) => Outcome::Failed(error),
            None => Outcome::Stopped,
        }
    }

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
        Ok(Arc::new(Grant {
            context: Context { session, ..context },
            tools: Some(methods),
            limits,
            downloads: Some(live.store.folder(&live.id, "downloads")?),
            observer: Some(self.recorder.clone()),
            revoked: self.cancel.clone(),
        }))
    }

    async fn prepare(&self, takeover: Option<replay::Takeover>) -> Result<(Arc<dyn Agent>, Turn)> {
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
            Some(recap) => {
                format!("Earlier in this conversation:\n{}\n\n{text}", boundary::wrap(rand::random(), &recap))
            }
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
            text: super::elements::introduce(live, &self.message, text)?,
            images: self.images()?,
            tools: definitions,
            options: Options { model, effort, service_tier, max_steps, ..Options::default() },
            history: recall.history,
            session: recall.session,
            folder: live.store.folder(&live.id, "agent")?,
        };
        Ok((chosen.agent, turn))
    }

    fn images(&self) -> Result<Vec<Image>> {
        let kept = self
            .message
            .images
            .iter()
            .chain(super::elements::pictures(&self.message))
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

    async fn supervise(&self) -> Infallible {
        let silence = hints::notice_silence(&self.live, self.recorder.signs_of_life(), hints::SILENCE);
        tokio::join!(self.obey_stop(), self.hold_pauses(), silence);
        std::future::pending().await
    }

    async fn obey_stop(&self) {
        let (mut events, name) = (self.daemon.events.subscribe(), session::name(&self.live.id));
        let stopped_in_the_browser =
            async { while !matches!(events.recv().await, Ok(Event::UserInterrupt { session }) if session == name) {} };
        tokio::select! {
            _ = self.live.until(|chat| chat.state == ChatState::StopRequested) => {}
            () = stopped_in_the_browser => drop(self.live.run(Command::Stop)),
            () = self.daemon.shutdown.cancelled() => drop(self.live.run(Command::Stop)),
        }
        self.cancel.cancel();
    }

    /// The tabs are noted only once the step in flight has ended, or its own navigation would count as drift.
    async fn hold_pauses(&self) {
        while self.live.until(|chat| chat.state == ChatState::PauseRequested && no_step_is_open(chat)).await.is_ok() {
            if self.live.run(Command::Hold(session::tabs(&self.daemon, &self.live.id).await)).is_err() {
                return self.cancel.cancel();
            }
        }
    }
}

fn no_step_is_open(chat: &Conversation) -> bool {
    chat.request.iter().all(|request| request.open_steps.is_empty())
}
