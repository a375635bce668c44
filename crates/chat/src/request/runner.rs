//! Carries out a request: starts its agent, keeps it to the user's pause and stop, and stores how it ended.

use std::convert::Infallible;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use futures::FutureExt;
use parking_lot::Mutex;
use tabhand_agent::Outcome;
use tabhand_browser::Baselines;
use tabhand_protocol::chat::{ChatEvent, ChatOptions, ChatState, Conversation, Ending, JournalEntry, Message, Video};
use tabhand_protocol::replay::ReplayReport;
use tabhand_protocol::{Error, ErrorCode, Event, Result};
use tabhand_sessions::gate::Grant;
use tokio_util::sync::CancellationToken;

use super::{replaying, unattended};
use crate::chats::Chats;
use crate::files::video;
use crate::journal::Journal;
use crate::journal::machine::Command;
use crate::journal::memory::Memory;
use crate::steps::hints;
use crate::steps::writer::ReplyWriter;
use crate::{delete, review, session};

/// The gate ends a revoked call at once. This is for when it does not, and the step then stays unknown.
const STEP_GRACE: Duration = Duration::from_secs(5);

/// Runs the request that `entries` started, if they started one.
pub fn start(chats: &Arc<Chats>, journal: &Arc<Journal>, entries: Vec<JournalEntry>) {
    for entry in entries {
        if let ChatEvent::Video { of, video: Video::Recording } = entry.event {
            video::start(&chats.home, &chats.gate.sessions, &chats.lifetime, journal, of);
        }
        if let ChatEvent::RequestStarted { message, options } = entry.event {
            let working = chats.lifetime.work.hold();
            let shared = chats.clone();
            let journal = journal.clone();
            chats.lifetime.tasks.spawn(async move {
                let request = RunningRequest::new(shared, journal, message, options);
                let ended = AssertUnwindSafe(request.run()).catch_unwind().await;
                request
                    .hand_on(ended.unwrap_or_else(|_| Err(Error::new(ErrorCode::Internal, "the reply panicked"))))
                    .await;
                drop(working);
            });
        }
    }
}

pub struct RunningRequest {
    pub chats: Arc<Chats>,
    pub journal: Arc<Journal>,
    pub(super) message: Message,
    pub(super) options: ChatOptions,
    pub writer: Arc<ReplyWriter>,
    /// Stops the agent and revokes its rights.
    pub cancel: CancellationToken,
    /// The grant of an agent that gets its tools over MCP.
    pub(super) mcp_grant: Mutex<Option<Arc<Grant>>>,
    pub(super) baselines: Arc<Baselines>,
}

impl RunningRequest {
    fn new(chats: Arc<Chats>, journal: Arc<Journal>, message: Message, options: ChatOptions) -> Self {
        let writer = Arc::new(ReplyWriter::new(journal.clone(), options.clone(), &message.origin));
        Self {
            chats,
            journal,
            message,
            options,
            writer,
            cancel: CancellationToken::new(),
            mcp_grant: Mutex::default(),
            baselines: Arc::default(),
        }
    }

    fn agent_never_connected(&self) -> bool {
        self.mcp_grant.lock().as_ref().is_some_and(|grant| !grant.token_used.load(Ordering::Relaxed))
    }

    async fn run(&self) -> Result<Vec<JournalEntry>> {
        let (outcome, replay) = tokio::select! {
            biased;
            never = self.supervise() => match never {},
            ended = self.answer() => ended,
        };
        self.cancel.cancel();
        let is_at_rest =
            |chat: &Conversation| no_step_is_open(chat) && chat.request.iter().all(|it| it.open_jobs.is_empty());
        tokio::time::timeout(STEP_GRACE, self.journal.until(is_at_rest)).await.ok();
        if self.message.record {
            video::await_a_picture(&self.chats.gate.sessions, &self.journal.id).await;
        }
        session::rest(&self.chats.gate.sessions, &self.journal.id).await;

        let (ending, left) = match outcome {
            // An ACP agent whose MCP server did not start says nothing of it, and answers as if it had looked.
            Outcome::Completed { .. } if self.agent_never_connected() => {
                let message =
                    format!("{} never connected to Tabhand's tools, so it had no browser", self.options.describe());
                let error = Error::new(ErrorCode::AgentFailed, message);
                (Ending::new(ChatState::Failed, None, Some(error)), vec![])
            }
            Outcome::Completed { answer } if let Some(error) = self.writer.collector.missing_browser(&self.message) => {
                (Ending::new(ChatState::Failed, Some(answer), Some(error)), vec![])
            }
            Outcome::Completed { answer } => {
                let answer = Some(answer).filter(|answer| replay.is_none() || !answer.is_empty());
                (Ending::new(ChatState::Completed, answer, None), vec![])
            }
            Outcome::Unfinished { report, error } => {
                (Ending::new(ChatState::Failed, Some(report), Some(error)), vec![])
            }
            Outcome::Stopped => (Ending::new(ChatState::Stopped, None, None), vec![]),
            Outcome::Failed(error) if error.is_outcome_unknown() && replay.is_some() => {
                (Ending::new(ChatState::Unknown, None, Some(error)), vec![])
            }
            Outcome::Failed(error) => (Ending::new(ChatState::Failed, None, Some(error)), vec![]),
            Outcome::StillRunning(left) => (Ending::new(ChatState::Unknown, None, None), left),
        };
        let ending = unattended::with_refusals(ending, &self.writer.refused_sites(), self.journal.evidence().verdict());
        self.let_the_user_drive();
        let (words, mut memory) = self.writer.finish(ending.answer.as_deref());
        if left.is_empty() {
            // No agent has seen a replay, so the next one is told how far it came.
            let stop = if replay.is_some() { ending.error.as_ref().map(ToString::to_string) } else { None };
            let result = ending.answer.clone().or(stop).unwrap_or_else(|| ending.state.to_string());
            memory.push(Memory::Turn {
                agent_id: if replay.is_some() { None } else { self.options.agent.clone() },
                message: self.message.text.clone(),
                result,
            });
        }
        let ending = Ending { replay, ..ending };
        let end = Command::End { ending, left: left.into_iter().map(review::agent_process).collect() };
        self.journal.commit(words.into_iter().chain([end]), &memory)
    }

    async fn hand_on(&self, ended: Result<Vec<JournalEntry>>) {
        self.cancel.cancel();
        match ended {
            Ok(entries) => start(&self.chats, &self.journal, entries),
            // On disk the request is still running, so whoever loads it next finds it unknown.
            Err(error) => {
                tracing::error!(id = self.journal.id, %error, "cannot store how a request ended");
                self.journal.close_if(error, |_| true);
                self.chats.forget(&self.journal.id);
            }
        }
        if !self.chats.lifetime.shutdown.is_cancelled() {
            let loaded: Vec<_> = self.chats.loaded.lock().values().cloned().collect();
            session::close_surplus(&self.chats.gate.sessions, loaded).await;
            self.chats.forget_surplus();
            delete::tidy(&self.chats, &self.journal.context().caller).await;
        }
    }

    async fn answer(&self) -> (Outcome, Option<Box<ReplayReport>>) {
        let Some(plan) = &self.message.replay else { return (self.reply(None).await, None) };
        let (outcome, report) = replaying::run(self, plan).await;
        (outcome, Some(Box::new(report)))
    }

    pub async fn reply(&self, takeover: Option<replaying::Takeover>) -> Outcome {
        match self.cancel.run_until_cancelled(self.prepare(takeover)).await {
            Some(Ok((agent, turn))) => agent.reply(turn).await,
            Some(Err(error)) => Outcome::Failed(error),
            None => Outcome::Stopped,
        }
    }

    async fn supervise(&self) -> Infallible {
        let silence = hints::notice_silence(&self.journal, self.writer.signs_of_life(), hints::SILENCE);
        tokio::join!(self.obey_stop(), self.hold_pauses(), silence);
        std::future::pending().await
    }

    async fn obey_stop(&self) {
        let mut events = self.chats.gate.sessions.subscribe();
        let name = session::name(&self.journal.id);
        let stopped_in_the_browser =
            async { while !matches!(events.recv().await, Ok(Event::UserInterrupt { session }) if session == name) {} };
        tokio::select! {
            _ = self.journal.until(|chat| chat.state == ChatState::StopRequested) => {}
            () = stopped_in_the_browser => drop(self.journal.run(Command::Stop)),
            () = self.chats.lifetime.shutdown.cancelled() => drop(self.journal.run(Command::Stop)),
        }
        self.cancel.cancel();
    }

    /// While no agent acts, whoever follows a link in the conversation's tabs is the user.
    fn let_the_user_drive(&self) {
        if let Some(link) = session::link(&self.chats.gate.sessions, &self.journal.id) {
            link.engine.let_the_user_drive();
        }
    }

    /// The tabs are noted only once the step in flight has ended, or its own navigation would count as drift.
    async fn hold_pauses(&self) {
        while self.journal.until(|chat| chat.state == ChatState::PauseRequested && no_step_is_open(chat)).await.is_ok()
        {
            self.let_the_user_drive();
            if self
                .journal
                .run(Command::Hold(session::tabs(&self.chats.gate.sessions, &self.journal.id).await))
                .is_err()
            {
                return self.cancel.cancel();
            }
        }
    }
}

fn no_step_is_open(chat: &Conversation) -> bool {
    chat.request.iter().all(|request| request.open_steps.is_empty())
}
