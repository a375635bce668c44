//! The one place that every tool call passes, whoever makes it.

mod asking;
mod conversation;
mod data;
mod files;
mod free_sites;
mod limits;
mod model_turn;
mod principal;
mod sequence;
mod step;
mod tab_calls;

use std::sync::Arc;
use std::time::Duration;

use tabhand_browser::Shown;
use tabhand_home::Home;
use tabhand_home::config::Config;
use tabhand_protocol::chat::Impact;
use tabhand_protocol::remedy::Remedy;
use tabhand_protocol::tools::page::Wait;
use tabhand_protocol::tools::tab::BorrowTab;
use tabhand_protocol::tools::{DataCall, DevtoolsCall, PageCall, TabCall, ToolCall, ToolOutput};
use tabhand_protocol::{Context, DEFAULT_TIMEOUT, Effect, Error, ErrorCode, MAX_TIMEOUT, Result};
use tokio::time::{Instant, timeout};
use tokio_util::sync::CancellationToken;

pub use self::conversation::{BegunStep, ConversationTools, PageReader, Preview, Supervisor};
pub use self::free_sites::FreeSites;
pub use self::limits::Limits;
pub use self::model_turn::ModelTurn;
pub use self::principal::{Grant, Principal, Tokens};
use crate::browsers::Browsers;
use crate::data::held::{Content, Latest, ReadDocument};
use crate::rights::Rights;
use crate::sessions::{Interrupt, SessionUse, Sessions, check_name};

/// A person needs time to notice a question and act on it.
const USER_TIMEOUT: Duration = Duration::from_secs(5 * 60);
/// A long document takes a while, and the reader has a limit of its own.
const READ_TIMEOUT: Duration = Duration::from_secs(3 * 60);

pub struct Gate {
    home: Home,
    pub sessions: Arc<Sessions>,
    pub browsers: Arc<Browsers>,
    pub rights: Arc<Rights>,
    pub tokens: Tokens,
    held: Latest<Content>,
    documents: Latest<ReadDocument>,
    shutdown: CancellationToken,
}

impl Gate {
    pub fn new(
        home: Home,
        sessions: Arc<Sessions>,
        browsers: Arc<Browsers>,
        rights: Arc<Rights>,
        shutdown: CancellationToken,
    ) -> Self {
        Self {
            home,
            sessions,
            browsers,
            rights,
            tokens: Tokens::default(),
            held: Latest::default(),
            documents: Latest::default(),
            shutdown,
        }
    }

    /// Runs one tool call of a conversation, until its grant is revoked.
    pub async fn call_granted(&self, grant: &Arc<Grant>, call: ToolCall) -> Result<ToolOutput> {
        self.call_tool(&Principal::Conversation(grant.clone()), &grant.context, &grant.revoked, call).await
    }

    /// Runs one tool call. To cancel it, fire `cancel` and keep awaiting: the error then says whether input was sent.
    pub async fn call_tool(
        &self,
        principal: &Principal,
        context: &Context,
        cancel: &CancellationToken,
        call: ToolCall,
    ) -> Result<ToolOutput> {
        let context = principal.grant().map_or(context, |grant| &grant.context);
        let model_turn = principal.grant().map(|grant| (&grant.model_turn, grant.model_turn.known_failures()));
        let note_failure = |_: &Error| model_turn.iter().for_each(|(model_turn, _)| model_turn.note_failure());
        check_rights(principal, context, &call).inspect_err(note_failure)?;
        check_name(&context.session.name)?;
        // What frees a session must work while the config file is broken.
        let configured = Config::load(&self.home, &context.caller).and_then(|config| config.timeout());
        let usual_timeout = if skips_queue(&call) { configured.unwrap_or_default() } else { configured? };
        let session = self.sessions.enter(principal.session_prefix().unwrap_or_default() + &context.session.name)?;
        let interrupt = session.interruptible();
        let mut session_call = SessionCall {
            gate: self,
            principal,
            context,
            session: &session,
            interrupt: &interrupt,
            queued: Duration::ZERO,
            usual_timeout,
            approved: None,
            impact: None,
            is_in_job: false,
            told_progress: None,
        };

        // Boxed, since its size would otherwise add up in every caller, to more than a debug build's stack.
        let mut work = Box::pin(async {
            let _front_of_queue = if skips_queue(&call) {
                None
            } else {
                Some(session_call.wait_in_queue(&call).await.inspect_err(note_failure)?)
            };
            if let Some((model_turn, known)) = model_turn {
                model_turn.admit(&call, known)?;
            }
            let outcome = match call {
                ToolCall::Sequence(sequence) => sequence::run(&mut session_call, sequence).await,
                step => session_call.step(step).await,
            };
            // Before the queue is let go, so that the next call finds it.
            outcome.inspect_err(note_failure)
        });
        let revoked = principal.grant().map(|grant| grant.revoked.clone()).unwrap_or_default();
        let why = tokio::select! {
            biased;
            () = self.shutdown.cancelled() => "the daemon is stopping",
            () = cancel.cancelled() => "the call was cancelled",
            () = revoked.cancelled() => "the agent was stopped",
            outcome = &mut work => return outcome,
        };
        interrupt.fire(Error::new(ErrorCode::Cancelled, why));
        work.await
    }
}

/// One call's use of a session. It holds the queue once, however many steps it takes.
struct SessionCall<'a> {
    gate: &'a Gate,
    principal: &'a Principal,
    context: &'a Context,
    session: &'a SessionUse<'a>,
    interrupt: &'a Interrupt,
    /// Time spent in the queue, which counts against the first step.
    queued: Duration,
    usual_timeout: Option<Duration>,
    /// What the user was shown when they allowed the step that is being taken.
    approved: Option<Arc<Shown>>,
    /// What the step that was just performed did to its page.
    impact: Option<Impact>,
    /// The step is one of a script's or an extraction's, so nobody reads its view.
    is_in_job: bool,
    told_progress: Option<Instant>,
}

impl<'a> SessionCall<'a> {
    async fn wait_in_queue(&mut self, call: &ToolCall) -> Result<tokio::sync::MutexGuard<'a, ()>> {
        let start = Instant::now();
        let front = self.interrupt.or(timeout(self.timeout(call), self.session.queue.lock())).await?.map_err(|_| {
            Error::new(ErrorCode::Timeout, "the session was busy with an earlier call, so this one was not started")
                .with_hint("Try again, or work in another session.")
                .and_remedy(Remedy::flag("--session NAME"))
        })?;
        self.queued = start.elapsed();
        Ok(front)
    }

    /// Checks, runs and records one step, under a deadline of its own.
    pub async fn step(&mut self, call: ToolCall) -> Result<ToolOutput> {
        self.admit(&call)?;
        if let Some(borrow) = self.borrow_for(&call) {
            self.admitted_step(borrow).await?;
        }
        self.admitted_step(call).await
    }

    /// With no page of its own, an agent means the one that the user attached. That spares it a turn to borrow it.
    fn borrow_for(&self, call: &ToolCall) -> Option<ToolCall> {
        let page = self.principal.grant()?.attached_page.as_ref()?;
        let needs_page = matches!(call, ToolCall::Page(call) if !step::starts_afresh(call, false))
            || matches!(call, ToolCall::Devtools(call) if !call.needs_no_page())
            || matches!(call, ToolCall::Data(DataCall::Extract(_)));
        let borrow = ToolCall::Tab(BorrowTab { tab: page.tab.to_string(), reason: None }.into());
        (needs_page && !self.session.has_tab() && self.check_rights(&borrow).is_ok()).then_some(borrow)
    }

    async fn admitted_step(&mut self, call: ToolCall) -> Result<ToolOutput> {
        if self.asks_about_sites() { Box::pin(self.step_asking(call)).await } else { self.supervised_step(call).await }
    }

    async fn supervised_step(&mut self, call: ToolCall) -> Result<ToolOutput> {
        let Some(grant) = self.principal.grant() else { return self.perform(call).await };
        let page = PageReader(self.session);
        let step = grant.supervisor.begin_step(&call, &page, self.interrupt.token()).await?;
        self.approved = step.shown.map(Arc::new);
        // An approval takes time, in which the rights may have gone.
        let outcome = match self.admit(&call).and_then(|()| self.allow_approved_address(&call)) {
            Ok(()) => self.perform(call.clone()).await,
            Err(refusal) => Err(refusal),
        };
        grant.supervisor.end_step(step.number, &call, &page, outcome, self.impact.take())
    }

    /// Whether the caller's rights cover `call`, so that a sequence can refuse before its first step.
    pub fn check_rights(&self, call: &ToolCall) -> Result<()> {
        check_rights(self.principal, self.context, call)
    }

    fn admit(&self, call: &ToolCall) -> Result<()> {
        self.interrupt.check()?;
        self.check_rights(call)?;
        // An agent that could close its session could start afresh, without the Stop.
        let owner_closes = matches!((self.principal, call), (Principal::Owner, ToolCall::Tab(TabCall::Close(_))));
        if call.effect() == Effect::PassiveRead || owner_closes { Ok(()) } else { self.session.check_not_stopped() }
    }

    fn timeout(&self, call: &ToolCall) -> Duration {
        self.context.timeout().unwrap_or_else(|| default_timeout(call, self.usual_timeout.unwrap_or(DEFAULT_TIMEOUT)))
    }
}

fn check_rights(principal: &Principal, context: &Context, call: &ToolCall) -> Result<()> {
    principal.grant().map_or(Ok(()), Grant::check_live)?;
    if principal.tools().is_some_and(|tools| !tools.contains(call.name())) {
        return Err(Error::new(
            ErrorCode::Forbidden,
            format!("{} is not among this conversation's tools", call.name()),
        ));
    }
    let ToolCall::Devtools(call) = call else { return Ok(()) };
    match principal {
        Principal::Owner => Ok(()),
        _ if call.reveals() || !DevtoolsCall::is_grantable(call.name()) => {
            Err(Error::new(ErrorCode::Forbidden, "only the user may see, save or load credentials"))
        }
        Principal::McpClient(_) if !context.mcp_allowed.iter().any(|allowed| allowed == call.name()) => {
            let tool = call.name().split('.').next().unwrap_or_default();
            Err(Error::new(ErrorCode::Forbidden, format!("the user has not allowed {}", call.name()))
                .with_hint(format!("They can, by starting this server with `--allow {tool}`.")))
        }
        Principal::McpClient(_) | Principal::Conversation(_) => Ok(()),
    }
}

/// These free a session whose current call is stuck, so they cannot wait for that call.
fn skips_queue(call: &ToolCall) -> bool {
    matches!(call, ToolCall::Page(PageCall::AnswerDialog(_)) | ToolCall::Tab(TabCall::Close(_)))
}

fn default_timeout(call: &ToolCall, usual: Duration) -> Duration {
    match call {
        ToolCall::Page(PageCall::Wait(Wait { ms: Some(ms), .. })) => {
            Duration::from_millis(*ms).min(MAX_TIMEOUT) + usual
        }
        ToolCall::Data(DataCall::ReadDocument(_)) => READ_TIMEOUT.max(usual),
        ToolCall::Tab(call) if call.waits_for_user() => USER_TIMEOUT.max(usual),
        _ => usual,
    }
}
