//! Carries out a request: starts its agent, keeps it to the user's pause and stop, and stores how it ended.

use std::convert::Infallible;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::Duration;

use futures::FutureExt;
use tabhand_agent::Outcome;
use tabhand_protocol::chat::{ChatEvent, ChatOptions, ChatState, Conversation, Ending, JournalEntry, Message, Video};
use tabhand_protocol::replay::ReplayReport;
use tabhand_protocol::{Error, ErrorCode, Event, Result};
use tokio_util::sync::CancellationToken;

use super::live::Live;
use super::machine::Command;
use super::memory::Memory;
use super::recorder::Recorder;
use super::{delete, hints, replay, review, scheduled, session, video};
use crate::Daemon;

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
    pub(super) message: Message,
    pub(super) options: ChatOptions,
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
        session::rest(&self.daemon, &self.live.id).await;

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
        let ending = scheduled::with_refusals(ending, &self.recorder.refused_sites(), self.live.evidence().verdict());
        self.let_the_user_drive();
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
            self.daemon.chats.forget_surplus();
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

    /// While no agent acts, whoever follows a link in the conversation's tabs is the user.
    fn let_the_user_drive(&self) {
        self.recorder.witness.link().iter().for_each(|link| link.engine.let_the_user_drive());
    }

    /// The tabs are noted only once the step in flight has ended, or its own navigation would count as drift.
    async fn hold_pauses(&self) {
        while self.live.until(|chat| chat.state == ChatState::PauseRequested && no_step_is_open(chat)).await.is_ok() {
            self.let_the_user_drive();
            if self.live.run(Command::Hold(session::tabs(&self.daemon, &self.live.id).await)).is_err() {
                return self.cancel.cancel();
            }
        }
    }
}

fn no_step_is_open(chat: &Conversation) -> bool {
    chat.request.iter().all(|request| request.open_steps.is_empty())
}
