//! Carries out a step that the gate has admitted.

use std::sync::Arc;
use std::time::Duration;

use tabhand_browser::CallContext;
use tabhand_protocol::remedy::{Listing, Remedy};
use tabhand_protocol::tools::tab::Closed;
use tabhand_protocol::tools::{PageCall, TabCall, TaskCall, ToolCall, ToolOutput};
use tabhand_protocol::{Error, ErrorCode, Result, SessionSpec};
use tokio::time::{Instant, timeout_at};

use super::{Grant, SessionCall, data, tab_calls};
use crate::rights::secrets;
use crate::sessions::SessionLink;

/// The engine keeps the deadline itself and names the cause. This is for when it does not.
const BACKSTOP: Duration = Duration::from_secs(2);

impl SessionCall<'_> {
    pub(super) async fn perform(&mut self, call: ToolCall) -> Result<ToolOutput> {
        let is_a_read = data::is_a_read(&call);
        let outcome = match call {
            ToolCall::Data(call) => self.run_data_tool(call).await,
            ToolCall::Task(TaskCall::SaveResult(save)) => self.save(save).await.map(Into::into),
            call => self.perform_in_time(call).await,
        };
        self.hold(is_a_read, &outcome);
        outcome
    }

    /// The deadline, folders and secrets of a step that starts now.
    pub(super) async fn call_context(&mut self, call: &ToolCall) -> Result<CallContext> {
        let deadline = Instant::now() + self.timeout(call).saturating_sub(std::mem::take(&mut self.queued));
        let home = &self.gate.home;
        let cwd = self.context.caller.cwd.clone().unwrap_or_else(|| home.path("downloads"));
        let downloads = self.principal.grant().and_then(|grant| grant.downloads.clone());
        let engine_context = CallContext::new(deadline, cwd, downloads.unwrap_or_else(|| home.path("downloads")));
        self.interrupt.or(self.equip(engine_context, call)).await?
    }

    async fn perform_in_time(&mut self, call: ToolCall) -> Result<ToolOutput> {
        let allowed = self.timeout(&call);
        let effect = call.effect();
        let engine_context = self.call_context(&call).await?;
        let deadline = engine_context.deadline;
        let running = timeout_at(deadline + BACKSTOP, self.route(call, &engine_context, deadline));
        let ended = self.interrupt.or(running).await;
        self.impact = engine_context.impact();
        let cause = match ended {
            // The page may have acted on the input before it went.
            Ok(Ok(Err(loss))) if loss.code == ErrorCode::PageGone => loss,
            Ok(Ok(outcome)) => return outcome,
            Ok(Err(_)) => Error::new(ErrorCode::Timeout, format!("the browser did not answer within {allowed:?}")),
            Err(interruption) => interruption,
        };
        Err(cause.cut_short(effect, engine_context.input_sent()))
    }

    async fn route(&self, call: ToolCall, engine_context: &CallContext, deadline: Instant) -> Result<ToolOutput> {
        if let ToolCall::Tab(call) = &call {
            engine_context.set_impact(tab_calls::impact(call));
        }
        match call {
            ToolCall::Page(call) => {
                let link = if starts_afresh(&call, self.session.was_lost()) {
                    self.connect(deadline).await?
                } else {
                    self.link()?
                };
                link.engine
                    .run(call, engine_context)
                    .await
                    .map(|output| crate::tabs::note_dropped_link(&link.lease, output))
            }
            ToolCall::Devtools(call) => {
                let may_start = call.needs_no_page() && !self.session.was_lost();
                let link = if may_start { self.connect(deadline).await? } else { self.link()? };
                link.engine.run_devtools(call, engine_context).await
            }
            ToolCall::Tab(TabCall::Close(_)) => Ok(Closed { was_open: self.close().await }.into()),
            ToolCall::Tab(call) => tab_calls::run(self, call, engine_context, deadline).await,
            ToolCall::Task(TaskCall::Conclude(conclusion)) => {
                self.require_grant(Remedy::StartChat)?.own_tools.conclude(conclusion).map(Into::into)
            }
            ToolCall::Skill(call) => {
                let grant = self.require_grant(Listing::Skills.into())?;
                grant.own_tools.skill(grant, call)
            }
            ToolCall::Schedule(call) => {
                let grant = self.require_grant(Listing::Schedules.into())?;
                engine_context.mark_input_sent();
                grant.own_tools.schedule(grant, call).await
            }
            call @ (ToolCall::Sequence(_) | ToolCall::Data(_) | ToolCall::Task(TaskCall::SaveResult(_))) => {
                Err(Error::new(ErrorCode::InvalidParams, format!("{} cannot be a step of itself", call.name())))
            }
        }
    }

    fn require_grant(&self, remedy: Remedy) -> Result<&Grant> {
        let refusal =
            || Error::new(ErrorCode::Unsupported, "only the agent of a conversation has this tool").with_remedy(remedy);
        self.principal.grant().ok_or_else(refusal)
    }

    /// The session's browser, or why it has none.
    pub fn link(&self) -> Result<Arc<SessionLink>> {
        let link = self.session.link(&self.context.session)?;
        self.hold_to_scope(&link).map(|()| link)
    }

    /// The session's browser, which is started or joined first if need be.
    pub async fn connect(&self, deadline: Instant) -> Result<Arc<SessionLink>> {
        if self.session.is_open() {
            return self.link();
        }
        let spec = self.spec()?;
        let scope = self.gate.rights.with_site_lists(self.scope(&spec)?)?;
        timeout_at(deadline, secrets::mask_stored(&self.gate.rights, &self.context.caller)).await.map_err(|_| {
            Error::new(ErrorCode::Timeout, "the stored secrets, which pages must not show, could not be read in time")
                .with_hint("Unlock your system's keychain, then try again.")
        })?;
        let opening = self.gate.browsers.open(self.session.name(), spec, &self.context.caller);
        let opened = timeout_at(deadline, opening).await.map_err(|_| {
            Error::new(ErrorCode::Timeout, "the browser did not start in time")
                .with_hint("Try again.")
                .and_remedy(Remedy::AllowMoreTime)
        })??;
        // A session that ends with its connection has nobody to tell after a crash.
        let link = self.session.bind(opened, self.principal.session_prefix().is_none());
        self.gate.rights.confine(&link.engine, scope).map(|()| link)
    }

    /// The browser that the session has, or would get, spelled out.
    pub(super) fn spec(&self) -> Result<SessionSpec> {
        if self.session.is_open()
            && let Some(link) = self.session.current_link()
        {
            return Ok(link.spec.clone());
        }
        let fresh = self.gate.browsers.complete(self.context.session.clone(), &self.context.caller)?;
        Ok(self.session.inherit(&self.context.session, fresh))
    }

    async fn close(&self) -> bool {
        self.gate.held.set(self.session.name(), None);
        self.gate.documents.set(self.session.name(), None);
        let was_open = self.session.close(Some(self.interrupt)).await;
        self.gate.browsers.pool.close_unused().await;
        was_open
    }
}

/// Whether the call makes sense without a page. Settings may come before the first `open`, but must not hide a loss.
pub(super) fn starts_afresh(call: &PageCall, page_was_lost: bool) -> bool {
    match call {
        PageCall::Open(_) => true,
        PageCall::Emulate(_) | PageCall::Window(_) => !page_was_lost,
        _ => false,
    }
}
