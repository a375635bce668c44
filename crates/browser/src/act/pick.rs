//! Dropdowns and groups of options that a page draws itself.

use std::collections::VecDeque;
use std::time::Duration;

use tabhand_protocol::inpage::{
    BeginChoice, BeginEdit, Choice, ChoiceVerdict, FindOption, OptionSearch, Plan, ReadChoice,
};
use tabhand_protocol::text::clip;
use tabhand_protocol::tools::page::{Did, Receipt, TargetInfo};
use tabhand_protocol::{Error, ErrorCode};
use tokio::time::Instant;

use super::reach::{Goal, Judgement};
use super::report::{Action, receipt};
use crate::call::{Call, USABLE_WITHIN, ms_until};
use crate::fault::{EngineResult, Fault};
use crate::tab::Element;

/// How long a list is scrolled through in search of an option.
const SCROLLING_TIME: Duration = Duration::from_secs(15);
const OPTIONS_LISTED: usize = 15;
const LONGEST_LISTED: usize = 60;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Commas {
    AreText,
    /// In a list that takes several options, and has none by the whole label.
    MayPartLabels,
}

pub(super) struct Picking {
    widget: Element,
    target: TargetInfo,
    /// As they were given, and after a round the options' whole names.
    labels: Vec<String>,
    commas: Commas,
    rounds: u8,
    /// Puts back what a search box held, while it holds our search.
    search_undo: Option<BeginEdit>,
    pub left_open: bool,
}

pub(super) fn quoted(labels: &[String]) -> String {
    let listed: Vec<_> =
        labels.iter().take(OPTIONS_LISTED).map(|label| format!("{:?}", clip(label, LONGEST_LISTED))).collect();
    match labels.len() - listed.len() {
        _ if listed.is_empty() => "nothing".to_owned(),
        0 => listed.join(", "),
        more => format!("{}, and {more} more", listed.join(", ")),
    }
}

pub(super) fn selected(names: &[String], target: &TargetInfo, changed: bool) -> Receipt {
    let verb = format!("{}selected {} in", if changed { "" } else { "already " }, quoted(names));
    Receipt { did: Some(Did::Selected { labels: names.to_vec() }), ..receipt(&verb, target.clone()) }
}

impl Picking {
    pub fn new(widget: Element, target: TargetInfo, labels: &[String], commas: Commas) -> Self {
        Self { widget, target, labels: labels.to_vec(), commas, rounds: 0, search_undo: None, left_open: false }
    }

    /// Looks at what is drawn, then tries the list's search box, then scrolls to the list's end.
    async fn find(&mut self, call: &Call<'_>, action: &mut Action, label: &str) -> EngineResult<OptionSearch> {
        let frame = self.widget.frame.clone();
        let give_up = call.after(SCROLLING_TIME);
        let mut longest = Vec::new();
        let mut may_filter = true;
        loop {
            let exact = call.used.are_exact();
            match frame.call(&FindOption { label: label.to_owned(), exact, may_filter, ms: ms_until(give_up) }).await? {
                found @ OptionSearch::Found { .. } => return Ok(found),
                OptionSearch::Filter { node, options } => {
                    let request = BeginEdit { node, text: label.to_owned(), append: false, part: None };
                    let before = call.enter_text(&frame, &request, action).await?.before;
                    // The same text is no change to the page, and starts no search.
                    if before == label && options.is_empty() {
                        call.enter_text(&frame, &BeginEdit { text: String::new(), part: None, ..request }, action)
                            .await?;
                        call.enter_text(&frame, &request, action).await?;
                    }
                    self.search_undo.get_or_insert(BeginEdit { text: before, ..request });
                    longest = options;
                    may_filter = false;
                    call.settle(action).await?;
                }
                OptionSearch::Missing { unfinished: true, .. } if Instant::now() < give_up => {
                    call.settle(action).await?
                }
                OptionSearch::Missing { options, unfinished, multiple } => {
                    if options.len() > longest.len() {
                        longest = options;
                    }
                    // A search box may go by something other than the labels.
                    if !self.undo_search(call, action).await? {
                        return Ok(OptionSearch::Missing { options: longest, unfinished, multiple });
                    }
                }
            }
        }
    }

    async fn undo_search(&mut self, call: &Call<'_>, action: &mut Action) -> EngineResult<bool> {
        let Some(undo) = self.search_undo.take() else { return Ok(false) };
        call.enter_text(&self.widget.frame, &undo, action).await?;
        call.settle(action).await?;
        Ok(true)
    }

    fn no_such_option(&self, label: &str, options: &[String], unfinished: bool) -> Fault {
        let target = &self.target;
        let message = match options {
            [] => format!("{target} has no option {label:?}. It showed no options"),
            _ if unfinished => format!("{target} has no option {label:?} as far as there was time to scroll"),
            _ => format!("{target} has no option {label:?}. It has: {}", quoted(options)),
        };
        Fault::new(ErrorCode::NoSuchOption, message)
    }
}

impl Goal for Picking {
    async fn act(&mut self, call: &Call<'_>, action: &mut Action) -> EngineResult<()> {
        let Element { frame, node } = self.widget.clone();
        if self.rounds == 0 {
            let begin = BeginChoice { node, label: self.labels.first().cloned().unwrap_or_default() };
            call.retry_for(USABLE_WITHIN, || frame.call(&begin)).await?;
        }
        self.rounds += 1;
        let mut wanted = VecDeque::from(std::mem::take(&mut self.labels));
        while let Some(label) = wanted.pop_front() {
            call.follow(Plan::OpenList, &frame, action).await?;
            match self.find(call, action, &label).await? {
                OptionSearch::Found { name } => self.labels.push(name),
                OptionSearch::Missing { multiple: true, .. }
                    if self.commas == Commas::MayPartLabels && label.contains(',') =>
                {
                    wanted.extend(label.split(',').map(|part| part.trim().to_owned()));
                    continue;
                }
                OptionSearch::Missing { options, unfinished, .. } => {
                    return Err(self.no_such_option(&label, &options, unfinished));
                }
                OptionSearch::Filter { options, .. } => return Err(self.no_such_option(&label, &options, false)),
            }
            if call.follow(Plan::Pick, &frame, action).await? {
                self.search_undo = None;
            }
            self.undo_search(call, action).await?;
        }
        Ok(())
    }

    async fn end(&mut self, call: &Call<'_>, action: &mut Action, gave_up: bool) -> EngineResult<()> {
        self.undo_search(call, action).await?;
        let plan = if gave_up { Plan::CancelList } else { Plan::CloseList };
        call.follow(plan, &self.widget.frame, action).await.map(drop)
    }

    async fn judge(&mut self, action: &Action) -> EngineResult<Option<Judgement>> {
        let Self { widget: Element { frame, .. }, target, labels, .. } = &*self;
        let Some(Choice { verdict, shown, picked, left_open }) = frame.call_afterwards(&ReadChoice {}, action).await?
        else {
            return Ok(Some(frame.judge_unanswered(action, selected(labels, target, true))));
        };
        let receipt = selected(labels, target, picked);
        let not_kept = |names: &[String]| {
            let message = format!("{target} did not keep the choice {}: it shows {}", quoted(names), quoted(&shown));
            Error::new(ErrorCode::ValueRejected, message)
        };
        let judgement = match verdict {
            ChoiceVerdict::Held => Judgement::Reached(receipt, None),
            ChoiceVerdict::Reopen if self.rounds == 1 => return Ok(None),
            ChoiceVerdict::Reopen | ChoiceVerdict::Unknown => Judgement::Doubtful(receipt, not_kept(labels)),
            ChoiceVerdict::NotHeld { name } => Judgement::Missed(not_kept(&[name])),
            ChoiceVerdict::Branch { name, options } => {
                let message = format!("{name:?} is no value of {target}, and only leads on to {}", quoted(&options));
                let hint = "Give the whole path as the labels, from the branch to the option.";
                Judgement::Missed(Error::new(ErrorCode::NoSuchOption, message).with_hint(hint))
            }
            ChoiceVerdict::Dropped { names } => {
                let message = format!("{target} took {}, but dropped {}", quoted(labels), quoted(&names));
                Judgement::Missed(Error::new(ErrorCode::ValueRejected, message))
            }
        };
        self.left_open = left_open;
        Ok(Some(judgement))
    }
}
