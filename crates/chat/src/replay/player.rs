//! Takes a trace's steps through the gate, one at a time, until one does not hold.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;
use tabhand_browser::TabId;
use tabhand_protocol::replay::{Condition, TraceStep};
use tabhand_protocol::text::clip;
use tabhand_protocol::tools::page::{ActionReport, Busy, Dialog};
use tabhand_protocol::tools::tab::SelectTab;
use tabhand_protocol::tools::task::{Conclude, Requirement};
use tabhand_protocol::tools::{PageCall, ToolCall, ToolOutput};
use tabhand_protocol::{Effect, Error, ErrorCode, Method, Result};
use tabhand_sessions::gate::{Gate, Grant};
use tabhand_sessions::sessions::SessionLink;
use tokio::time::Instant;

use super::final_checks;
use crate::steps::step;

/// A page may ask its server before it opens a tab.
const TAB_OPENS_WITHIN: Duration = Duration::from_secs(5);
/// The report has the whole value.
const LONGEST_ANSWER: usize = 20_000;

pub struct Player<'a> {
    gate: &'a Gate,
    grant: Arc<Grant>,
    /// In the order of their first use.
    tabs: Vec<TabId>,
    /// The tab that the steps mean, whichever a popup has made current.
    meant: Option<TabId>,
    /// The checks that have passed since the last action, which would void them.
    checks: Vec<Requirement>,
    dialog: Option<Dialog>,
    /// What its script returned.
    pub value: Value,
    /// That value, or what it collected, in words.
    pub answer: String,
}

impl<'a> Player<'a> {
    pub fn new(gate: &'a Gate, grant: Arc<Grant>) -> Self {
        Self {
            gate,
            grant,
            tabs: Vec::new(),
            meant: None,
            checks: Vec::new(),
            dialog: None,
            value: Value::Null,
            answer: String::new(),
        }
    }

    /// Fails with the index of the step that did not hold. No step is ever tried twice.
    pub async fn play(&mut self, steps: &[TraceStep], from: usize) -> Result<(), (usize, Error)> {
        let calls: Vec<_> = steps.iter().map(|step| self.call_for(step.clone())).collect();
        // Half a task is worse than none, so a missing right is found before the first step.
        for (at, call) in calls.iter().enumerate().skip(from) {
            if let Some(call) = call.as_ref().filter(|call| !self.may(call.name())) {
                let message = format!("{} is not among this replay's tools, so nothing was done", call.name());
                return Err((at, Error::new(ErrorCode::Forbidden, message)));
            }
        }
        for (at, call) in calls.into_iter().enumerate().skip(from) {
            self.step(&steps[at], call, &steps[at + 1..]).await.map_err(|error| (at, error))?;
        }
        match self.dialog.take() {
            Some(dialog) => {
                Err((steps.len() - 1, Error::new(ErrorCode::DialogOpen, format!("{dialog}, which no step answers"))))
            }
            None => Ok(()),
        }
    }

    /// The verdict comes from the checks that no later step has outdated.
    pub async fn conclude(&mut self) -> Result<()> {
        const MOST_REQUIREMENTS: usize = 30;
        let requirements: Vec<_> = self.checks.drain(..).take(MOST_REQUIREMENTS).collect();
        if !requirements.is_empty() && self.may(Conclude::NAME) {
            self.call(ToolCall::Task(Conclude { requirements, ..Conclude::default() }.into())).await?;
        }
        Ok(())
    }

    async fn step(&mut self, step: &TraceStep, call: Option<ToolCall>, later: &[TraceStep]) -> Result<()> {
        if let TraceStep::SwitchTab { tab, url } = step {
            self.meant = Some(self.tab_numbered(*tab, url.as_deref()).await?);
        }
        let opens_tab = matches!(step, TraceStep::NewTab { .. });
        if !opens_tab {
            self.turn_to_meant_tab().await?;
        }
        let Some(mut call) = call else { return Ok(()) };
        if let (TraceStep::Expect(Condition { selector: Some(selector), target: Some(_), .. }), Some(link)) =
            (step, self.link())
            && let ToolCall::Page(PageCall::Expect(expect)) = &mut call
            && link.engine.identify(selector).await.is_some()
        {
            expect.target = Some(selector.clone());
        }
        if call.effect() > Effect::TransientInput {
            self.checks.clear();
        }
        let output = match self.call(call).await {
            // A list may be shorter than it was, and what a later step needs is scrolled to anyway.
            Err(error)
                if matches!(step, TraceStep::Scroll { direction: Some(_), .. })
                    && error.code == ErrorCode::NotActionable =>
            {
                return Ok(());
            }
            output => output?,
        };
        let mut check = None;
        match &output {
            ToolOutput::Check(passed) => check = Some(passed),
            ToolOutput::Script(report) => {
                check = report.check.as_ref();
                if !report.value.is_null() {
                    self.answer = clip(&report.value_as_text(), LONGEST_ANSWER);
                    self.value = report.value.clone();
                }
            }
            ToolOutput::Rows(found) => match found.cause {
                Some(code) => return Err(Error::new(code, found.summary())),
                None => self.answer = found.summary(),
            },
            _ => {}
        }
        if let Some(check) = check {
            let text = step.to_string().chars().take(200).collect();
            self.checks.push(Requirement {
                text,
                checks: check.id.iter().cloned().collect(),
                already: check.held_before,
            });
        }
        if opens_tab || (self.meant.is_none() && self.link().is_some_and(|link| link.engine.has_tab())) {
            let opened = step::receipt(&output).map(|receipt| TabId(receipt.tab.clone()));
            self.meant = opened.or_else(|| self.link()?.engine.current_tab());
            self.tabs.extend(self.meant.clone());
        }
        let shown = if let ToolOutput::Tab(tab) = &output { tab.page.as_deref() } else { Some(&output) };
        let Some(ToolOutput::Action(report)) = shown else { return Ok(()) };
        self.dialog = report.dialog.clone();
        refusal_in(report, later)
    }

    async fn call(&self, call: ToolCall) -> Result<ToolOutput> {
        self.gate.call_granted(&self.grant, call).await
    }

    fn may(&self, method: &str) -> bool {
        self.grant.tools.contains(method)
    }

    fn link(&self) -> Option<Arc<SessionLink>> {
        self.gate.sessions.get(&self.grant.context.session.name)?.current_link()
    }

    async fn tab_numbered(&mut self, number: u32, url: Option<&str>) -> Result<TabId> {
        if let Some(known) = (number as usize).checked_sub(1).and_then(|index| self.tabs.get(index)) {
            return Ok(known.clone());
        }
        let give_up = Instant::now() + TAB_OPENS_WITHIN;
        loop {
            let found = self.unused_tab(url).await;
            if found.is_ok() || Instant::now() >= give_up || self.grant.revoked.is_cancelled() {
                return found.inspect(|tab| self.tabs.push(tab.clone()));
            }
            tokio::time::sleep(TAB_OPENS_WITHIN / 100).await;
        }
    }

    /// The newest, unless `url` picks another.
    async fn unused_tab(&self, url: Option<&str>) -> Result<TabId> {
        let none = || Error::new(ErrorCode::TargetNotFound, "no new tab has opened");
        let link = self.link().ok_or_else(none)?;
        let mut unused: Vec<_> = link.engine.tabs().into_iter().filter(|tab| !self.tabs.contains(tab)).collect();
        let url = match url {
            Some(url) if unused.len() > 1 => url,
            _ => return unused.pop().ok_or_else(none),
        };
        let mut there = Vec::new();
        for tab in &unused {
            there.extend(link.engine.tab_location(tab).await.filter(|(now, _)| now == url).map(|_| tab));
        }
        match there[..] {
            [only] => Ok(only.clone()),
            _ => {
                let message = format!("{} of {} new tabs are at that address", there.len(), unused.len());
                Err(Error::new(ErrorCode::AmbiguousTarget, message))
            }
        }
    }

    async fn turn_to_meant_tab(&self) -> Result<()> {
        let Some((link, meant)) = self.link().zip(self.meant.as_ref()) else { return Ok(()) };
        if link.engine.current_tab().as_ref() != Some(meant) {
            self.call(ToolCall::Tab(SelectTab { tab: meant.0.clone() }.into())).await?;
        }
        link.engine.forget_news();
        Ok(())
    }

    /// `None` for a step that needs no call of its own.
    fn call_for(&self, step: TraceStep) -> Option<ToolCall> {
        let mut call = step.into_call()?;
        if let ToolCall::Page(PageCall::Upload(upload)) = &mut call {
            upload.files = upload.files.iter().map(|file| self.path(file)).collect();
        }
        Some(call)
    }

    /// The gate still decides whether the file may be read.
    fn path(&self, file: &Path) -> PathBuf {
        let beside_caller = self.grant.context.caller.cwd.as_ref().map(|cwd| cwd.join(file));
        beside_caller.filter(|path| path.exists()).unwrap_or_else(|| file.into())
    }
}

/// The action itself was done, but the page would not have it.
fn refusal_in(report: &ActionReport, later: &[TraceStep]) -> Result<()> {
    // The next step would land on the page that is being left, or on its successor.
    if let (Some(Busy::Navigation), Some(busy)) = (report.busy_with, &report.busy) {
        return Err(Error::new(ErrorCode::OutcomeUnknown, format!("time ran out while {busy}")));
    }
    match report.status.filter(|status| !may_be_on_the_way(*status, later)) {
        Some(status) => {
            Err(Error::new(ErrorCode::NavigationFailed, format!("{} answered with HTTP {status}", report.url)))
        }
        None => Ok(()),
    }
}

/// Whether a page that came with `status` can be part of a task that goes on with the `later` steps.
fn may_be_on_the_way(status: u16, later: &[TraceStep]) -> bool {
    let acts_again = final_checks(later) > 0;
    match status {
        ..400 => true,
        // A wiki offers to create the page, and a check may want it gone.
        404 | 410 => acts_again || later.iter().any(TraceStep::is_check),
        // It may be the form to log in with.
        401 | 403 => acts_again,
        // The recorded form was refused too, and was then corrected.
        400..500 => later.first().is_some_and(|next| !next.clone().values_mut().is_empty()),
        _ => false,
    }
}
