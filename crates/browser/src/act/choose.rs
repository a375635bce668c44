//! `select`, and the native dropdown. Those that a page draws itself are in `pick.rs`.

use tabhand_protocol::inpage::{Choose, Chosen, FieldKind, NodeState};
use tabhand_protocol::tools::page::{ActionReport, TargetInfo};
use tabhand_protocol::{Error, ErrorCode};

use super::pick::{Commas, Picking, quoted, selected};
use super::reach::{Goal, Judgement};
use super::report::Action;
use crate::call::{Call, USABLE_WITHIN};
use crate::fault::{EngineResult, Fault, past_dialog};
use crate::tab::Element;
use crate::words::{Mention, mention};

struct Choosing<'a> {
    select: &'a Element,
    target: TargetInfo,
    /// What was asked for, until the page has said which options those are.
    chosen: Chosen,
    /// The widget that is drawn in place of a hidden select.
    stand_in: Option<Element>,
    in_stand_in: Option<Picking>,
}

impl Goal for Choosing<'_> {
    async fn act(&mut self, call: &Call<'_>, action: &mut Action) -> EngineResult<()> {
        let Element { frame, node } = self.select;
        let request = Choose { node: *node, labels: self.chosen.names.clone(), exact: call.used.are_exact() };
        // Choosing is one step inside the page, so it counts as sent until the page refuses it.
        let was_sent = call.context.set_input_sent(true);
        let chosen = call.retry_for(USABLE_WITHIN / 2, || frame.call(&request)).await;
        if chosen.as_ref().is_err_and(Fault::is_refusal) {
            call.context.set_input_sent(was_sent);
        }
        if let Some(chosen) = past_dialog(chosen)? {
            self.chosen = chosen;
        }
        let Some(widget) = &self.stand_in else { return Ok(()) };
        call.settle(action).await?;
        // Some widgets never look at their hidden select again, and the page asks them for the value.
        let Some(NodeState { shown, .. }) = widget.state_afterwards(action).await? else { return Ok(()) };
        let shows = |label: &String| shown.iter().any(|text| mention(text, label) == Mention::Plain);
        if self.chosen.labels.iter().all(shows) {
            return Ok(());
        }
        let picking = Picking::new(widget.clone(), self.target.clone(), &self.chosen.names, Commas::AreText);
        self.in_stand_in.insert(picking).act(call, action).await
    }

    async fn end(&mut self, call: &Call<'_>, action: &mut Action, gave_up: bool) -> EngineResult<()> {
        match &mut self.in_stand_in {
            Some(picking) => picking.end(call, action, gave_up).await,
            None => Ok(()),
        }
    }

    async fn judge(&mut self, action: &Action) -> EngineResult<Option<Judgement>> {
        if let Some(picking) = &mut self.in_stand_in
            && let Some(missed @ Judgement::Missed(_)) = picking.judge(action).await?
        {
            return Ok(Some(missed));
        }
        let Chosen { labels, names, dropped, changed } = &self.chosen;
        let mut receipt = selected(names, &self.target, *changed || self.in_stand_in.is_some());
        if !dropped.is_empty() {
            receipt.summary += &format!(", in place of {}", quoted(dropped));
        }
        Ok(Some(match self.select.state_afterwards(action).await? {
            None => self.select.frame.judge_unanswered(action, receipt),
            Some(now) if now.shown == *labels => Judgement::Reached(receipt, Some(self.select.clone())),
            Some(now) => {
                let message = format!("{} did not keep the choice: it shows {}", self.target, quoted(&now.shown));
                Judgement::Missed(Error::new(ErrorCode::ValueRejected, message))
            }
        }))
    }
}

impl Call<'_> {
    pub async fn select(&self, element: &Element, labels: &[String]) -> EngineResult<ActionReport> {
        if labels.is_empty() {
            return Err(Fault::new(ErrorCode::InvalidParams, "name at least one option"));
        }
        self.select_in(element, element.state().await?, labels, Commas::AreText).await
    }

    pub(super) async fn select_in(
        &self,
        element: &Element,
        NodeState { kind, target, stand_in, .. }: NodeState,
        labels: &[String],
        commas: Commas,
    ) -> EngineResult<ActionReport> {
        let frame = &element.frame;
        match kind {
            FieldKind::Toggle | FieldKind::Radio | FieldKind::File => {
                Err(Fault::new(ErrorCode::NotActionable, format!("{target} has no options to select from")))
            }
            // A press to open it would move it.
            _ if target.role == "slider" => {
                let error = Error::new(ErrorCode::NotActionable, format!("{target} has no options to select from"));
                Err(error.with_hint("Fill it with a number.").into())
            }
            FieldKind::NativeSelect => {
                let chosen =
                    Chosen { labels: labels.to_vec(), names: labels.to_vec(), dropped: Vec::new(), changed: true };
                let stand_in = stand_in.map(|node| Element { frame: frame.clone(), node });
                self.reach(frame, &mut Choosing { select: element, target, chosen, stand_in, in_stand_in: None }).await
            }
            _ => {
                let mut picking = Picking::new(element.clone(), target, labels, commas);
                let mut report = self.reach(frame, &mut picking).await?;
                if picking.left_open {
                    report.notes.push("its list would not close, so the choice may not be saved yet".to_owned());
                }
                Ok(report)
            }
        }
    }
}
