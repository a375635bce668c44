//! Dropdowns, native or custom.

use std::time::Duration;

use tabhand_protocol::ErrorCode;
use tabhand_protocol::inpage::{BeginEdit, Choose, FieldKind, FindOption, NodeState, OptionSearch, Paint};
use tabhand_protocol::tools::page::{ActionReport, Did, Outcome};

use super::keys::Key;
use super::report::{Action, failure, receipt};
use crate::call::{Call, USABLE_WITHIN};
use crate::fault::{Fault, Step, past_dialog};
use crate::tab::Element;
use crate::words::{Mention, mention};

/// How long a virtual list is scrolled through in search of an option.
const SCROLLING_TIME: Duration = Duration::from_secs(8);
const OPTIONS_LISTED: usize = 15;

/// A widget may show several choices, or more about one. "Female" does not show "Male".
fn shows(shown: &[String], label: &str) -> bool {
    shown.iter().any(|text| mention(text, label) == Mention::Plain)
}

fn quoted(labels: &[String]) -> String {
    labels.iter().map(|label| format!("{label:?}")).collect::<Vec<_>>().join(", ")
}

impl Call<'_> {
    pub async fn select(&self, element: &Element, labels: &[String]) -> Step<ActionReport> {
        if labels.is_empty() {
            return Err(Fault::new(ErrorCode::InvalidParams, "name at least one option"));
        }
        let state = element.state().await?;
        let mut action = self.begin(Some(&element.frame)).await?;
        let mut others = Vec::new();
        let chosen = match state.kind {
            FieldKind::Toggle | FieldKind::Radio | FieldKind::File => {
                return Err(Fault::new(
                    ErrorCode::NotActionable,
                    format!("{} has no options to select from", state.target),
                ));
            }
            FieldKind::NativeSelect => self.choose_natively(element, labels).await?,
            _ => {
                let mut chosen = Vec::new();
                for label in labels {
                    let picked = self.pick_option(element, label, state.kind, &mut action).await?;
                    chosen.push(picked.name);
                    others = picked.options;
                }
                chosen
            }
        };
        self.settle(&mut action).await?;
        if let Some(node) = state.stand_in {
            self.bring_into_line(&Element { frame: element.frame.clone(), node }, &chosen, &mut action).await?;
        }

        let mut receipt = receipt(&format!("selected {} in", quoted(&chosen)), state.target.clone());
        receipt.did = Some(Did::Selected { labels: chosen.clone() });
        let Some(NodeState { shown, .. }) = element.state_afterwards(&action).await? else {
            let receipt = element.unverified(&action, receipt);
            return self.finish(action, receipt).await;
        };
        let native = state.kind == FieldKind::NativeSelect;
        let shows_another =
            shown.first().is_some_and(|text| !chosen.contains(text) && others.contains(&format!("{text:?}")));
        let stuck = shows_another && shown == state.shown;
        if if native { shown == chosen } else { !stuck && chosen.iter().all(|label| shows(&shown, label)) } {
            action.described = Some(element.clone()).filter(|_| native);
            return self.finish(action, receipt).await;
        }
        // A widget may show its choice in a short form, or somewhere else.
        if !native && shown == state.shown {
            receipt.outcome = Outcome::Arrived;
        }
        let (report, in_vain) = self.finish_in_doubt(action, receipt).await?;
        if native || stuck || (in_vain && !shown.is_empty()) {
            let message =
                format!("{} did not keep the choice: it shows {}", state.target, quoted(&shown[..shown.len().min(3)]));
            return Err(failure(ErrorCode::ValueRejected, &message, report));
        }
        Ok(report)
    }

    /// Some widgets never look at their hidden select again, and the page asks them for the value.
    async fn bring_into_line(&self, widget: &Element, chosen: &[String], action: &mut Action) -> Step<()> {
        for label in chosen {
            if let Some(state) = widget.state_afterwards(action).await?.filter(|state| !shows(&state.shown, label)) {
                self.pick_option(widget, label, state.kind, action).await?;
            }
        }
        Ok(())
    }

    async fn choose_natively(&self, Element { frame, node }: &Element, labels: &[String]) -> Step<Vec<String>> {
        let request = Choose { node: *node, labels: labels.to_vec(), exact: self.used.are_exact() };
        // Choosing is one step inside the page, so it counts as sent until the page refuses it.
        self.context.mark_input_sent();
        let chosen = self.patiently(USABLE_WITHIN / 2, || frame.call(&request)).await;
        self.context.set_input_sent(!matches!(chosen, Err(Fault::Failed(_) | Fault::NotYet(_))));
        Ok(past_dialog(chosen)?.unwrap_or(request.labels))
    }

    /// Opens the widget if need be, finds the option and clicks it.
    async fn pick_option(
        &self,
        widget: &Element,
        label: &str,
        kind: FieldKind,
        action: &mut Action,
    ) -> Step<OptionSearch> {
        let Element { frame, node } = widget;
        let exact = self.used.are_exact();
        let search = |opened| frame.call(&FindOption { node: *node, label: label.to_owned(), opened, exact });
        let mut found = search(false).await?;
        let opens = found.found.is_none() && found.options.is_empty();
        if opens {
            self.click_on(widget).await?;
            self.settle(action).await?;
            found = search(true).await?;
        }
        let offered = found.options.clone();
        let mut typed_over = None;
        let filter = if matches!(kind, FieldKind::Autocomplete | FieldKind::Text) { Some(*node) } else { found.filter };
        if let Some(node) = filter.filter(|_| found.found.is_none()) {
            let request = BeginEdit { node, text: label.to_owned(), append: false, part: None };
            typed_over = Some(BeginEdit { text: self.enter_text(frame, &request).await?.before, ..request });
            self.settle(action).await?;
            found = search(true).await?;
        }
        let give_up = self.after(SCROLLING_TIME);
        while found.found.is_none() && found.scrolled && tokio::time::Instant::now() < give_up {
            frame.call(&Paint {}).await?;
            found = search(true).await?;
        }
        if let Some(node) = found.found {
            if !found.selected {
                self.click_on(&Element { frame: frame.clone(), node }).await?;
                self.settle(action).await?;
            }
            return Ok(found);
        }

        if let Some(restore) = typed_over {
            self.enter_text(frame, &restore).await?;
        }
        if opens && !offered.is_empty() {
            self.send_input(Key::named("Escape").unwrap_or_default().stroke()).await?;
        }
        // After typing, a single line is likelier "No results" than an option.
        let options = if found.options.len() <= 1 && !offered.is_empty() { offered } else { found.options };
        let more = options.len().saturating_sub(OPTIONS_LISTED);
        let listed = match (options.len(), more) {
            (0, _) => "It showed no options".to_owned(),
            (_, 0) => format!("It has: {}", options.join(", ")),
            _ => format!("It has: {}, and {more} more", options[..OPTIONS_LISTED].join(", ")),
        };
        Err(Fault::new(ErrorCode::NoSuchOption, format!("there is no single option {label:?}. {listed}")))
    }
}
