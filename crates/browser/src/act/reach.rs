//! The routine of every action that sets something: read the state, do the least, end the gesture as a person would,
//! settle, and read the state again.

use std::time::Duration;

use tabhand_protocol::Error;
use tabhand_protocol::inpage::AwaitScripts;
use tabhand_protocol::tools::page::{ActionReport, Busy, Outcome, Receipt};

use super::report::{Action, with_report};
use crate::call::{Call, ms_until};
use crate::fault::{EngineResult, Fault};
use crate::tab::{Element, Frame};

/// A page that its server drew takes input at once, and forgets it when its own script arrives.
const SCRIPTS_WITHIN: Duration = Duration::from_secs(4);

/// A state to bring the page to.
pub(super) trait Goal {
    /// Reads the state, and does the least that should reach the wanted one. That may be nothing.
    async fn act(&mut self, call: &Call<'_>, action: &mut Action) -> EngineResult<()>;

    /// Releases the button, closes the list or leaves the field. Also runs when `act` gave up after some input.
    async fn end(&mut self, _call: &Call<'_>, _action: &mut Action, _gave_up: bool) -> EngineResult<()> {
        Ok(())
    }

    /// Reads the state again, once the page has settled.
    /// `None` asks for another round, as a mixed checkbox does that went the other way. A goal bounds its own rounds.
    async fn judge(&mut self, action: &Action) -> EngineResult<Option<Judgement>>;
}

pub(super) enum Judgement {
    /// The control's own line is left out of the difference, if it is given, since the receipt has its state.
    Reached(Receipt, Option<Element>),
    /// The input arrived, but the state cannot be read.
    Unread(Receipt),
    /// The same, but it is this failure if nothing at all changed on the page.
    Doubtful(Receipt, Error),
    Missed(Error),
}

impl Call<'_> {
    /// `frame` is the one that takes the input.
    pub(super) async fn reach(&self, frame: &Frame, goal: &mut impl Goal) -> EngineResult<ActionReport> {
        let mut action = self.begin(Some(frame)).await?;
        let has_loaded = action.before.as_ref().is_some_and(|page| !page.is_loading);
        let has_scripts = has_loaded || frame.call(&AwaitScripts { ms: ms_until(self.after(SCRIPTS_WITHIN)) }).await?;
        let judgement = loop {
            if let Some(judgement) = self.round(goal, &mut action).await? {
                break judgement;
            }
        };
        if !has_scripts && action.aftermath.busy.is_none() {
            let words = "the page is still loading a script, which may reset what was set".to_owned();
            action.aftermath.busy = Some((Busy::Page, words));
        }
        self.conclude(action, judgement).await
    }

    async fn round(&self, goal: &mut impl Goal, action: &mut Action) -> EngineResult<Option<Judgement>> {
        action.settled = false;
        let refusal = match goal.act(self, action).await {
            Ok(()) => None,
            Err(Fault::Failed(error) | Fault::NotYet(error)) if self.context.input_sent() => Some(error),
            Err(fault) => return Err(fault),
        };
        let ended = goal.end(self, action, refusal.is_some()).await;
        match (refusal, ended) {
            (Some(error), _) | (None, Err(Fault::Failed(error) | Fault::NotYet(error))) => {
                Ok(Some(Judgement::Missed(error)))
            }
            (None, Err(fault)) => Err(fault),
            (None, Ok(())) => {
                if !action.settled {
                    self.settle(action).await?;
                }
                goal.judge(action).await
            }
        }
    }

    /// Turns a judgement into the reply. A failure says what changed anyway.
    pub(super) async fn conclude(&self, mut action: Action, judgement: Judgement) -> EngineResult<ActionReport> {
        let unread = |receipt| Receipt { outcome: Outcome::Arrived, ..receipt };
        match judgement {
            Judgement::Reached(receipt, described) => {
                action.described = described;
                self.finish(action, receipt).await
            }
            Judgement::Unread(receipt) => self.finish(action, unread(receipt)).await,
            Judgement::Doubtful(receipt, error) => {
                let (report, changed_nothing) = self.finish_in_doubt(action, unread(receipt)).await?;
                if changed_nothing { Err(with_report(error, report)) } else { Ok(report) }
            }
            Judgement::Missed(error) => Err(with_report(error, self.finish(action, Receipt::default()).await?)),
        }
    }
}
