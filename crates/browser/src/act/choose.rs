//! Checkboxes, radios and dropdowns, native or custom.

use std::time::Duration;

use tabhand_protocol::ErrorCode;
use tabhand_protocol::inpage::{BeginEdit, Choose, FieldKind, FindOption, Inspect, NodeState, OptionSearch, Paint};
use tabhand_protocol::tools::page::{ActionReport, Outcome};

use super::keys::Key;
use super::report::{Action, failure, had_no_effect, receipt};
use super::text::past_dialog;
use crate::call::{Call, USABLE_WITHIN};
use crate::fault::{Fault, Step};
use crate::tab::Element;

/// How long a virtual list is scrolled through in search of an option.
const SCROLLING_TIME: Duration = Duration::from_secs(8);
const OPTIONS_LISTED: usize = 15;

impl Element {
    pub async fn state(&self) -> Step<NodeState> {
        self.frame.call(&Inspect { node: self.node, as_is: false }).await
    }

    /// Its state, whatever it means by now.
    pub async fn state_as_is(&self) -> Step<NodeState> {
        self.frame.call(&Inspect { node: self.node, as_is: true }).await
    }

    /// `None` when the action took the element away, or the page waits behind a dialog.
    async fn state_afterwards(&self, action: &Action) -> Step<Option<NodeState>> {
        if action.aftermath.in_transit {
            return Ok(None);
        }
        match self.state_as_is().await {
            Err(fault) if fault.is_outdated() => Ok(None),
            state => past_dialog(state),
        }
    }
}

fn quoted(labels: &[String]) -> String {
    labels.iter().map(|label| format!("{label:?}")).collect::<Vec<_>>().join(", ")
}

impl Call<'_> {
    pub async fn set_checked(&self, element: &Element, wanted: bool) -> Step<ActionReport> {
        let NodeState { target, kind, checked, .. } = element.state().await?;
        let word = if wanted { "checked" } else { "unchecked" };
        let Some(checked) = checked else {
            return Err(Fault::new(ErrorCode::NotActionable, format!("{target} is not a checkbox, radio or switch")));
        };
        if checked && !wanted && kind == FieldKind::Radio {
            return Err(Fault::new(
                ErrorCode::NotActionable,
                format!("{target} is unchecked only by checking another"),
            ));
        }
        let mut action = self.begin(Some(&element.frame)).await?;
        action.described = Some(element.clone());
        if checked == wanted {
            return self.finish(action, receipt(&format!("already {word}:"), target)).await;
        }
        self.click_on(element).await?;
        self.settle(&mut action).await?;
        match element.state_afterwards(&action).await?.map(|state| state.checked == Some(wanted)) {
            Some(true) => self.finish(action, receipt(word, target)).await,
            Some(false) => {
                let message = format!("{target} was clicked, but did not become {word}");
                Err(failure(ErrorCode::ValueRejected, &message, self.finish(action, receipt("clicked", target)).await?))
            }
            // The report shows what took its place.
            None => self.finish(action, receipt("clicked", target)).await,
        }
    }

    pub async fn select(&self, element: &Element, labels: &[String]) -> Step<ActionReport> {
        if labels.is_empty() {
            return Err(Fault::new(ErrorCode::InvalidParams, "name at least one option"));
        }
        let state = element.state().await?;
        let mut action = self.begin(Some(&element.frame)).await?;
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
                    chosen.push(self.pick_option(element, label, state.kind, &mut action).await?);
                }
                chosen
            }
        };
        self.settle(&mut action).await?;

        let mut receipt = receipt(&format!("selected {} in", quoted(&chosen)), state.target.clone());
        let Some(NodeState { shown, .. }) = element.state_afterwards(&action).await? else {
            return self.finish(action, receipt).await;
        };
        let native = state.kind == FieldKind::NativeSelect;
        let is_shown = |label: &String| shown.iter().any(|text| text.to_lowercase().contains(&label.to_lowercase()));
        if if native { shown == chosen } else { chosen.iter().all(is_shown) } {
            action.described = Some(element.clone()).filter(|_| native);
            return self.finish(action, receipt).await;
        }
        // A widget may show its choice in a short form, or somewhere else.
        if !native && shown == state.shown {
            receipt.outcome = Outcome::Arrived;
        }
        let report = self.finish(action, receipt).await?;
        if native || (had_no_effect(&report) && !shown.is_empty()) {
            let message =
                format!("{} did not keep the choice: it shows {}", state.target, quoted(&shown[..shown.len().min(3)]));
            return Err(failure(ErrorCode::ValueRejected, &message, report));
        }
        Ok(report)
    }

    async fn choose_natively(&self, Element { frame, node }: &Element, labels: &[String]) -> Step<Vec<String>> {
        let request = Choose { node: *node, labels: labels.to_vec(), exact: self.used.are_exact() };
        // Choosing is one step inside the page, so it counts as sent until the page refuses it.
        self.context.mark_input_sent();
        let chosen = self.patiently(USABLE_WITHIN / 2, || frame.call(&request)).await;
        self.context.set_input_sent(!matches!(chosen, Err(Fault::Failed(_) | Fault::NotYet(_))));
        Ok(past_dialog(chosen)?.unwrap_or(request.labels))
    }

    /// Opens the widget if need be, finds the option and clicks it. Returns the option's name.
    async fn pick_option(&self, widget: &Element, label: &str, kind: FieldKind, action: &mut Action) -> Step<String> {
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
        if let OptionSearch { found: Some(node), selected, name, .. } = found {
            if !selected {
                self.click_on(&Element { frame: frame.clone(), node }).await?;
                self.settle(action).await?;
            }
            return Ok(name);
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
