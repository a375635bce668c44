//! The frame around every action: the look before it, and the report after it.

use std::sync::Arc;

use serde_json::json;
use tabhand_protocol::inpage::{LineKind, Phase, View, ViewStyle};
use tabhand_protocol::text::clip;
use tabhand_protocol::tools::page::{ActionReport, Busy, Outcome, Receipt, TargetInfo};
use tabhand_protocol::{Error, ErrorCode};

use super::navigate::not_loaded;
use super::settle::Aftermath;
use super::upload::chooser_note;
use crate::call::Call;
use crate::fault::{EngineResult, Fault};
use crate::refs::without_marks;
use crate::tab::{Element, Frame, LoadFailure, Tab, World};
use crate::view::{Difference, PageView, Scope};

const MOST_ALERTS: usize = 5;
const LONGEST_ALERT: usize = 300;

pub(crate) struct Action {
    /// Absent when the page could not be read, or is about to be left.
    pub before: Option<PageView>,
    /// The frame that takes the input.
    pub frame: Option<Frame>,
    /// A control whose new state the receipt gives.
    pub described: Option<Element>,
    /// The viewport moved, so a fresh view says more than a difference.
    pub shows_view: bool,
    /// The document whose field is to be read when the page has settled.
    pub read_in: Option<u64>,
    pub aftermath: Aftermath,
    pub settled: bool,
    pub navigations_followed: u32,
    /// How often the document or the tab that it watched gave way to another.
    pub handovers: u32,
    pub popups_before: u64,
    /// Documents with a higher number were loaded since the action began.
    last_document: u64,
    url: String,
    _choosers: HeldChoosers,
}

impl Action {
    /// The HTTP status, which is news only for a document that the action loaded.
    fn status_of(&self, page: &PageView) -> Option<u16> {
        if page.document() > self.last_document { page.status } else { None }
    }
}

/// While an action runs, a file chooser opens no window. Afterwards the user's own clicks must open one again.
struct HeldChoosers(Vec<(Arc<Tab>, Option<String>)>);

impl HeldChoosers {
    fn hold(tab: &Arc<Tab>, frame: Option<&Frame>) -> Self {
        let inner = frame.and_then(|frame| frame.world.child.clone()).map(Some);
        let held = Self([None].into_iter().chain(inner).map(|child| (Arc::clone(tab), child)).collect());
        held.intercept(true);
        held
    }

    fn intercept(&self, enabled: bool) {
        for (tab, child) in &self.0 {
            drop(tab.send_to(child.as_deref(), "Page.setInterceptFileChooserDialog", json!({"enabled": enabled})));
        }
    }
}

impl Drop for HeldChoosers {
    fn drop(&mut self) {
        self.intercept(false);
    }
}

pub(crate) async fn outline(tab: &Arc<Tab>, phase: Option<Phase>) -> EngineResult<PageView> {
    PageView::take(Frame::main(tab).await?, View { near: true, phase, ..View::default() }).await
}

/// Marks the start or the end of an action, and reads nothing of the page.
pub(crate) async fn bare_view(frame: &Frame, phase: Phase) -> EngineResult<PageView> {
    PageView::take(frame.clone(), View { style: ViewStyle::Bare, phase: Some(phase), ..View::default() }).await
}

pub(crate) fn receipt(verb: &str, target: TargetInfo) -> Receipt {
    let shown = TargetInfo { name: clip(&target.name, 80), ..target.clone() };
    Receipt { summary: format!("{verb} {shown}"), target: Some(target), ..Receipt::default() }
}

pub(crate) fn plain_receipt(summary: impl Into<String>) -> Receipt {
    Receipt { summary: summary.into(), ..Receipt::default() }
}

/// Nothing is known to have come of it.
pub(crate) fn had_no_effect(report: &ActionReport) -> bool {
    report.changes.as_deref() == Some("") && has_no_news(report)
}

fn has_no_news(report: &ActionReport) -> bool {
    report.notes.is_empty() && report.downloads.is_empty() && report.dialog.is_none()
}

/// Input to a canvas changes nothing that can be read, which is not the same as changing nothing.
pub(crate) fn unless_opaque(mut report: ActionReport, opaque: bool) -> ActionReport {
    if opaque && had_no_effect(&report) {
        report.receipt.outcome = Outcome::Arrived;
    }
    report
}

/// A failure that came to light after the input, with what the page did instead.
pub(crate) fn failure(code: ErrorCode, message: &str, report: ActionReport) -> Fault {
    with_report(Error::new(code, message), report)
}

pub(crate) fn with_report(error: Error, mut report: ActionReport) -> Fault {
    report.receipt = plain_receipt(error.message);
    report.changes = report.changes.filter(|changes| !changes.is_empty());
    Error { message: report.to_string(), ..error }.into()
}

/// A question of the browser's own blocks a tab, and nothing tells us that it is there.
pub(crate) fn never_reached(message: String) -> Fault {
    let hint = "Take a snapshot before you try again. If the browser is asking about a sign-in or another app, \
                leave that to the user, or go on with `tab new URL`.";
    Error::new(ErrorCode::InputNotDelivered, message).with_hint(hint).into()
}

impl Call<'_> {
    pub async fn begin(&self, frame: Option<&Frame>) -> EngineResult<Action> {
        // The browser sees to the choosers while the view's answer is on its way.
        let (before, choosers) =
            futures::join!(outline(&self.tab, Some(Phase::Before)), async { HeldChoosers::hold(&self.tab, frame) });
        Ok(Action { before: Some(before?), ..self.begin_holding(frame, choosers) })
    }

    pub fn begin_unseen(&self, frame: Option<&Frame>) -> Action {
        self.begin_holding(frame, HeldChoosers::hold(&self.tab, frame))
    }

    fn begin_holding(&self, frame: Option<&Frame>, choosers: HeldChoosers) -> Action {
        let url = {
            let mut state = self.tab.state();
            state.activity.begin();
            state.url.clone()
        };
        Action {
            before: None,
            frame: frame.cloned(),
            described: None,
            shows_view: false,
            read_in: None,
            aftermath: Aftermath::default(),
            settled: false,
            navigations_followed: 0,
            handovers: 0,
            popups_before: self.session.state().popups,
            last_document: World::latest(),
            url,
            _choosers: choosers,
        }
    }

    pub async fn finish(&self, action: Action, receipt: Receipt) -> EngineResult<ActionReport> {
        Ok(self.report(action, receipt, !self.context.is_unseen).await?.0)
    }

    /// Also answers whether the input came to nothing, which a clock that ticks on does not disprove.
    pub async fn finish_in_doubt(&self, action: Action, receipt: Receipt) -> EngineResult<(ActionReport, bool)> {
        self.report(action, receipt, true).await
    }

    /// Only with `looks` is the page read, and compared with what it was.
    async fn report(&self, mut action: Action, receipt: Receipt, looks: bool) -> EngineResult<(ActionReport, bool)> {
        let (tab, after) = loop {
            if !action.settled {
                self.settle(&mut action).await?;
            }
            let tab = self.session.tab().await?;
            if action.aftermath.in_transit || tab.state().dialog.is_some() {
                break (tab, None);
            }
            let after = async {
                if looks {
                    outline(&tab, Some(Phase::After)).await
                } else {
                    bare_view(&Frame::main(&tab).await?, Phase::After).await
                }
            };
            match after.await {
                Ok(after) => break (tab, Some(after)),
                Err(Fault::Dialog(_)) => break (tab, None),
                Err(fault) => {
                    self.go_on_after(fault, &mut action).await?;
                    action.settled = false;
                }
            }
        };

        let document =
            action.before.as_ref().or(after.as_ref()).map(|view| view.frames[0].world.unique_context.clone());
        let (url, document) = (action.url.clone(), document.unwrap_or_default());
        let receipt = Receipt { url, document, tab: self.tab.id.0.clone(), located: self.used.located(), ..receipt };
        let mut report = ActionReport { receipt, notes: self.session.state().take_news(), ..ActionReport::default() };
        let (load_error, thrown, unseen) = {
            let mut state = tab.state();
            report.url = state.url.clone();
            report.dialog = state.dialog.clone();
            report.notes.extend(state.activity.failures());
            report.notes.extend(state.activity.chooser.as_ref().map(|chooser| chooser_note(chooser).to_owned()));
            let thrown = state.activity.thrown.take();
            tab.shared.loads.writes.forget(state.activity.background());
            let unseen = state.activity.unwatched.take();
            state.activity.end();
            (state.load_error.clone(), thrown, unseen)
        };
        let unwatched = {
            let mut state = self.tab.state();
            let request = if state.is_detached() { state.activity.pending_request().map(str::to_owned) } else { None };
            state.activity.end();
            request
                .or(unseen)
                .map(|url| (Busy::Request, format!("the answer to {} could not be watched for", clip(&url, 150))))
        };
        self.collect_downloads(&mut report).await;
        let Aftermath { busy, invalid, flashes, later, prompts, .. } = std::mem::take(&mut action.aftermath);
        report.notes.extend(flashes.iter().map(|flash| format!("shown for a moment: {flash}")));
        report.notes.extend(prompts);
        report.notes.extend(tab.shared.traffic.rules.lock().take_note());
        report.notes.extend(tab.shared.clipboard.lock().take_note(|text| self.session.masked(text)));
        (report.busy_with, report.busy) = busy.or(unwatched).unzip();
        report.invalid_fields = invalid;

        if let Some(slot) = self.session.state().slot(&self.tab.id) {
            slot.before_dialog = action.before.take_if(|_| report.dialog.is_some());
        }
        let Some(after) = after else { return Ok((report, false)) };
        let is_new = action.before.as_ref().is_none_or(|before| before.document() != after.document());
        // A popup that was attached while it loaded may have failed with no event to say so.
        let load_error = load_error.or_else(|| {
            after.url.starts_with("chrome-error:").then(|| LoadFailure::other("the browser shows its error page"))
        });
        if let Some(cause) = load_error
            && is_new
        {
            let mut error = not_loaded(if report.url.is_empty() { "the page" } else { &report.url }, &cause);
            // A popup may send its form before its requests can be watched.
            let loader = tab.state().loader.clone();
            let went_unseen = tab.id != self.tab.id && tab.shared.loads.was_posted(&loader).is_none();
            if went_unseen && tab.may_answer_a_form().await? {
                error = Error::new(ErrorCode::OutcomeUnknown, format!("{error}, and its form may have been sent"));
            }
            return Err(Error { message: format!("{}, but {}", report.receipt.summary, error.message), ..error }.into());
        }
        if !looks {
            report.status = action.status_of(&after);
            report.title = after.title;
            return Ok((report, false));
        }
        compare(&action, &after, &mut report)?;
        report.snapshot.iter_mut().for_each(|view| *view += &tab.state().tools_in_view());
        if let Some(later) = later
            && had_no_effect(&report)
            && report.busy.is_none()
        {
            report.busy_with = Some(Busy::Timer);
            report.busy = Some(format!("it set a timer that fires in {:.1} s", f64::from(later) / 1000.0));
        }
        let changed_nothing =
            has_no_news(&report) && action.before.is_some_and(|before| before.says_the_same_as(&after));
        if let Some(thrown) = thrown
            && changed_nothing
        {
            report.notes.push(format!("the page's script failed: {thrown}"));
        }
        Ok((report, changed_nothing))
    }
}

fn new_alerts(before: Option<&PageView>, after: &PageView) -> Vec<String> {
    let alerts = |view: &PageView| -> Vec<String> {
        let lines = view.lines.iter().filter(|line| line.kind == Some(LineKind::Alert) && !line.covered);
        lines.map(|line| clip(without_marks(&line.text).trim(), LONGEST_ALERT)).collect()
    };
    let earlier = before.map(alerts).unwrap_or_default();
    alerts(after).into_iter().filter(|alert| !alert.is_empty() && !earlier.contains(alert)).take(MOST_ALERTS).collect()
}

/// Shows what changed, or the page itself where that says more.
fn compare(action: &Action, after: &PageView, report: &mut ActionReport) -> EngineResult<()> {
    report.title.clone_from(&after.title);
    let before = action.before.as_ref().filter(|before| before.document() == after.document());
    report.alerts = new_alerts(before, after);
    let difference = before.and_then(|before| {
        if action.shows_view {
            return None;
        }
        let mut difference = Difference::between(&before.lines, &after.lines);
        let (changed, moved) = (!difference.is_empty(), before.url != after.url);
        let modal_opened = after.is_behind_modal() && !before.is_behind_modal();
        if modal_opened || difference.is_a_new_page(&after.lines) || (moved && !changed) {
            return None;
        }
        if moved || before.title != after.title {
            report.notes.push(format!("now at {}", after.header()));
        }
        if after.unread > 0 && !changed {
            report.notes.push("nothing changed near the viewport; the page is too long to compare whole".to_owned());
        }
        if let Some(Element { frame, node }) = &action.described
            && !after.is_invalid(frame.world.document, *node)
        {
            difference.omit(frame.world.document, *node);
        }
        Some(difference)
    });
    let printed = match difference {
        Some(difference) => {
            let printed = difference.print(after);
            report.changes = Some(printed.text).filter(|text| !text.is_empty() || action.described.is_none());
            printed.refs
        }
        None => {
            let printed = after.print(Scope::Glance, true)?;
            report.status = action.status_of(after);
            report.snapshot = Some(printed.text);
            printed.refs
        }
    };
    report.refs = printed;
    Ok(())
}
