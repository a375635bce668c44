//! The tools that wait for the user: borrowing a tab, and asking for help.

use std::future::pending;
use std::path::PathBuf;
use std::time::Duration;

use tabhand_browser::relay::{ClaimKind, UserHost, chrome_tab};
use tabhand_browser::scope::Site;
use tabhand_browser::{CallContext, TabId, is_ref};
use tabhand_protocol::chat::AttachedPage;
use tabhand_protocol::relay::PromptKind;
use tabhand_protocol::remedy::{Remedy, ToolRemedy};
use tabhand_protocol::tools::page::Wait;
use tabhand_protocol::tools::tab::{AskHuman, BorrowTab, TabReport};
use tabhand_protocol::{Error, ErrorCode, Result};
use tokio::time::{Instant, sleep, timeout_at};

use super::listing::shown_id;
use super::{Tabs, report};
use crate::origins::is_still_attached;

const MAX_MESSAGE_CHARS: usize = 1000;

/// A page that is stuck must not keep the question from the user.
const LOOKS_WITHIN: Duration = Duration::from_secs(15);
const BETWEEN_LOOKS: Duration = Duration::from_millis(300);

impl Tabs<'_> {
    pub(super) async fn borrow(
        &self,
        BorrowTab { tab: name, reason }: BorrowTab,
        attached: Option<&AttachedPage>,
    ) -> Result<TabReport> {
        reason.as_deref().map(check_message).transpose()?;
        let user_host = self.user_browser()?;
        let tab = self.any_tab(&name).await?;
        let reservation = user_host.reserve(tab.id)?;
        if user_host.require(tab.id)? != ClaimKind::Reserved {
            return self.select(&name).await;
        }
        if !tab.offered && !attached.is_some_and(|page| is_still_attached(page, tab.id, &tab.url)) {
            let answer = timeout_at(self.deadline, user_host.ask(PromptKind::Borrow, tab.id, reason)).await;
            if !answer.map_err(|_| no_answer())?? {
                return Err(Error::new(ErrorCode::Declined, format!("the user declined to lend tab {}", tab.id)));
            }
            if Site::of_page(&self.any_tab(&name).await?.url) != Site::of_page(&tab.url) {
                let message =
                    format!("tab {} was not borrowed: it has gone to another site since the user was asked", tab.id);
                return Err(Error::new(ErrorCode::Conflict, message).with_remedy(ToolRemedy::ListUserTabs));
            }
        }
        self.engine.adopt(reservation.borrow().await?);
        Ok(self.with_view(report("borrowed", [tab.id], "")).await)
    }

    pub(super) async fn ask_human(&self, ask: AskHuman) -> Result<TabReport> {
        check_message(&ask.message)?;
        let tab = self.own_tab(None).await?;
        let condition = ask.condition();
        self.check_someone_can_answer(condition.is_some())?;
        let finish = |summary: &str| {
            self.with_view(TabReport { summary: summary.to_owned(), tabs: vec![shown_id(&tab)], page: None })
        };
        if let Some(condition) = &condition
            && self.holds_already(condition).await?
        {
            return Ok(finish("the condition holds already, so the user was not asked").await);
        }

        self.show(&tab).await?;
        let answered = async {
            let Some(user_host) = self.user_host else { return pending().await };
            match user_host.ask(PromptKind::Help, chrome_tab(&tab)?, Some(ask.message)).await? {
                true => Ok("the user says that it is done"),
                false => Err(Error::new(ErrorCode::Declined, "the user cancelled the request for help")),
            }
        };
        let summary = tokio::select! {
            biased;
            () = tokio::time::sleep_until(self.deadline) => Err(no_answer()),
            met = self.wait_for(&tab, condition) => met.map(|()| "the condition holds now"),
            answer = answered => answer,
        };
        Ok(finish(summary?).await)
    }

    fn check_someone_can_answer(&self, has_condition: bool) -> Result<()> {
        let spec = &self.link.spec;
        let refuse = |message: &str, hint: &str, flags: &str| {
            Err(Error::new(ErrorCode::Unsupported, message).with_hint(hint).and_remedy(Remedy::flag(flags)))
        };
        match self.user_host {
            None if !spec.headed && spec.browser.as_deref() == Some("launch") => refuse(
                "nobody can see a headless browser",
                "This needs a session in a browser that the user sees.",
                "--headed or --browser user",
            ),
            None if !has_condition => refuse(
                "without the extension, the user has no Done button",
                "Give a text, a URL or a target to wait for.",
                "--text, --url or --target",
            ),
            _ => Ok(()),
        }
    }

    async fn holds_already(&self, condition: &Wait) -> Result<bool> {
        let glance = CallContext::new(self.deadline.min(Instant::now() + LOOKS_WITHIN), PathBuf::new(), PathBuf::new());
        let once = Wait { ms: Some(0), ..condition.clone() };
        match self.engine.run(once.into(), &glance).await {
            Err(error) if is_final(&error) => Err(error),
            outcome => Ok(outcome.is_ok()),
        }
    }

    async fn wait_for(&self, tab: &TabId, condition: Option<Wait>) -> Result<()> {
        // Only the debugger can see a ref, or learn that a dialog has closed.
        let needs_debugger =
            !self.engine.prepare_handover(tab) || condition.iter().flat_map(|wait| &wait.target).any(|it| is_ref(it));
        match (self.user_host, condition) {
            (Some(user_host), condition) if !needs_debugger => self.wait_from_outside(user_host, tab, condition).await,
            (_, Some(condition)) => self.wait_inside(condition).await,
            (_, None) => pending().await,
        }
    }

    /// The user may be answering a challenge, or using a password manager, and neither works beside a debugger.
    async fn wait_from_outside(&self, user_host: &UserHost, tab: &TabId, condition: Option<Wait>) -> Result<()> {
        let tab = chrome_tab(tab)?;
        let mut pause = BETWEEN_LOOKS;
        loop {
            // A link that drops takes the debugger off too.
            let handover = user_host.hand_over(tab).await;
            let Some(condition) = &condition else { return pending().await };
            loop {
                sleep(pause).await;
                if user_host.seems_to_show(tab, condition).await.unwrap_or(false) {
                    break;
                }
            }
            drop(handover);
            if self.holds_already(condition).await? {
                return Ok(());
            }
            // Each false alarm disturbs the page.
            pause *= 2;
        }
    }

    /// A dialog may block the page for a while.
    async fn wait_inside(&self, condition: Wait) -> Result<()> {
        loop {
            match self.engine.run(condition.clone().into(), self.context).await {
                Err(error) if !is_final(&error) => sleep(BETWEEN_LOOKS).await,
                outcome => return outcome.map(drop),
            }
        }
    }
}

fn is_final(error: &Error) -> bool {
    use ErrorCode::{InvalidParams, InvalidSelector, NoPage, StaleRef};
    matches!(error.code, InvalidParams | InvalidSelector | NoPage | StaleRef | ErrorCode::PageGone)
}

fn check_message(message: &str) -> Result<()> {
    if !message.trim().is_empty() && message.chars().count() <= MAX_MESSAGE_CHARS {
        return Ok(());
    }
    Err(Error::new(ErrorCode::InvalidParams, format!("a message to the user has 1 to {MAX_MESSAGE_CHARS} characters")))
}

fn no_answer() -> Error {
    Error::new(ErrorCode::Timeout, "the user did not answer in time")
        .with_hint("Tell the user to look at Tabhand's side panel, then ask again.")
        .and_remedy(Remedy::AllowMoreTime)
}
