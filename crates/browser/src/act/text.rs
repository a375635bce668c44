//! Puts text into a field or editor, and reads it back.

use tabhand_protocol::ErrorCode;
use tabhand_protocol::inpage::{BeginEdit, Commit, Disarm, Editing, Entry, FieldText, Paste, ReadBack};
use tabhand_protocol::text::clip;
use tabhand_protocol::tools::page::{ActionReport, Did, Fill, Outcome, Type};

use super::keyboard::check_typable;
use super::keys::{Key, Modifiers};
use super::readback::{Verdict, judge};
use super::report::{Action, failure, outline, receipt};
use crate::call::{Call, USABLE_WITHIN};
use crate::fault::{Fault, Step, past_dialog};
use crate::secrets::MASK;
use crate::tab::{Element, Frame};
use crate::view::Difference;

/// A value up to this long is repeated in the receipt, and typed key by key if a mask will not take it whole.
const SHORT_VALUE: usize = 80;
/// A one-time code of letters may well be set in capitals.
const LONGEST_CODE: usize = 6;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Then {
    Stay,
    /// A box with suggestions or a calendar takes or drops plain text only when it is left.
    Leave,
}

impl Call<'_> {
    pub async fn fill(&self, Fill { target, text, replace }: Fill) -> Step<ActionReport> {
        if replace.as_deref() == Some("") {
            return Err(Fault::new(ErrorCode::InvalidParams, "the text to replace is empty"));
        }
        self.fill_element(self.element(&target).await?, text, replace, Then::Stay).await
    }

    pub async fn fill_element(
        &self,
        element: Element,
        text: String,
        part: Option<String>,
        then: Then,
    ) -> Step<ActionReport> {
        if !self.context.secrets.is_empty() {
            return self.enter_secret(element, &text, false).await;
        }
        let frame = &element.frame;
        let mut action = self.begin(Some(frame)).await?;
        let request = BeginEdit { node: element.node, text, append: false, part };
        let editing = self.enter_text(frame, &request).await?;
        let mut field = self.read_back(frame, &mut action).await?;

        let is_wrong = |field: &Option<FieldText>| {
            field
                .as_ref()
                .and_then(|field| field.value.as_ref())
                .is_some_and(|held| judge(&editing.expected, held, &editing.before) == Verdict::Different)
        };
        let typable = !editing.expected.is_empty()
            && editing.expected.len() <= SHORT_VALUE
            && !editing.expected.contains(['\n', '\t']);
        if is_wrong(&field)
            && editing.entry == Entry::Insert
            && typable
            && self.only_the_field_changed(&action, &element).await?
        {
            // Many input masks only understand one key at a time.
            frame.call(&BeginEdit { text: editing.expected.clone(), part: None, ..request }).await?;
            self.type_keys(frame, &editing.expected).await?;
            field = self.read_back(frame, &mut action).await?;
        }
        let acts_on_leave = field.as_ref().is_some_and(|field| field.acts_on_leave);
        let come_back = then == Then::Stay;
        if !is_wrong(&field)
            && (!come_back || (acts_on_leave && self.only_the_field_changed(&action, &element).await?))
        {
            past_dialog(frame.call(&Commit { come_back }).await)?;
            field = self.read_back(frame, &mut action).await?;
        }
        // Text that ran on into other fields does not count for `fill`.
        let field = field.map(|field| FieldText { spread: None, ..field });
        let mut report = self.conclude(action, element.clone(), "filled", &editing, field).await?;
        report.receipt.did = Some(Did::Filled);
        Ok(report)
    }

    /// Replaces the field's text, or a part of it, with no check of the result.
    pub async fn enter_text(&self, frame: &Frame, request: &BeginEdit) -> Step<Editing> {
        let editing = self.start_editing(frame, request).await?;
        if editing.entry == Entry::Assigned {
            return Ok(editing);
        }
        if editing.entry == Entry::Steps {
            self.slide(frame, request, &editing).await?;
            return Ok(editing);
        }
        if editing.select_by_keys {
            self.send_input(Key::character('a').with(Modifiers::primary(editing.mac)).stroke()).await?;
        }
        self.context.mark_input_sent();
        if editing.text.is_empty() {
            self.deliver_keys(frame, Key::named("Backspace").unwrap_or_default().stroke()).await?;
        } else if editing.entry == Entry::Paste && frame.call(&Paste { text: editing.text.clone() }).await? {
            drop(frame.call(&Disarm {}));
        } else {
            self.deliver_keys(frame, Key::insertion(&editing.text)).await?;
        }
        Ok(editing)
    }

    async fn start_editing(&self, frame: &Frame, request: &BeginEdit) -> Step<Editing> {
        let editing = self.patiently(USABLE_WITHIN, || frame.call(request)).await?;
        if editing.target.sensitive {
            self.session.keep_secret(&editing.expected);
        }
        if editing.entry == Entry::Assigned {
            self.context.mark_input_sent();
            drop(frame.call(&Disarm {}));
        }
        Ok(editing)
    }

    pub async fn type_text(&self, Type { target, text }: Type) -> Step<ActionReport> {
        check_typable(&text)?;
        let element = self.element(&target).await?;
        if !self.context.secrets.is_empty() {
            return self.enter_secret(element, &text, true).await;
        }
        let frame = &element.frame;
        let mut action = self.begin(Some(frame)).await?;
        let mut editing =
            self.start_editing(frame, &BeginEdit { node: element.node, text, append: true, part: None }).await?;
        if editing.select_by_keys {
            let to_end = Key::named(if editing.mac { "ArrowDown" } else { "End" }).unwrap_or_default();
            self.send_input(to_end.with(Modifiers::primary(editing.mac)).stroke()).await?;
        }
        if editing.entry != Entry::Assigned {
            self.type_keys(frame, &editing.text).await?;
        }
        let field = self.read_back(frame, &mut action).await?;
        // A final Enter or Tab is a command, not text.
        editing.expected.truncate(editing.expected.trim_end_matches(['\n', '\t']).len());
        self.conclude(action, element.clone(), "typed into", &editing, field).await
    }

    /// `None` when the page has moved on, or waits behind a dialog.
    pub(super) async fn read_back(&self, frame: &Frame, action: &mut Action) -> Step<Option<FieldText>> {
        self.settle(action).await?;
        if action.aftermath.in_transit || !frame.is_alive() {
            return Ok(None);
        }
        past_dialog(frame.call(&ReadBack {}).await)
    }

    async fn only_the_field_changed(&self, action: &Action, field: &Element) -> Step<bool> {
        let now = outline(&self.tab, None).await?;
        Ok(action.before.as_ref().is_some_and(|before| {
            Difference::between(&before.lines, &now.lines).is_only_about(field.frame.world.document, field.node)
        }))
    }

    pub(super) async fn conclude(
        &self,
        mut action: Action,
        element: Element,
        verb: &str,
        editing: &Editing,
        field: Option<FieldText>,
    ) -> Step<ActionReport> {
        let Editing { target, expected, before, .. } = editing;
        let shown = |value: &str| {
            if target.sensitive { MASK.to_owned() } else { format!("{:?}", clip(value, SHORT_VALUE * 2)) }
        };
        let mut receipt = receipt(verb, target.clone());
        let Some(FieldText { value: Some(held), partial, spread, .. }) = field else {
            receipt.outcome = Outcome::Arrived;
            return self.finish(action, receipt).await;
        };
        // A password that is written in another way is another password.
        let is_exact =
            target.sensitive && expected.contains(char::is_alphabetic) && expected.chars().count() > LONGEST_CODE;
        let fits = |held: &str| match judge(expected, held, before) {
            Verdict::Reformatted if is_exact => Verdict::Different,
            verdict => verdict,
        };
        let squeezed = |text: &str| text.split_whitespace().collect::<String>();
        match fits(&held) {
            Verdict::Different if spread.is_some_and(|all| fits(&all) != Verdict::Different) => {
                receipt.summary += " and the fields after it"
            }
            Verdict::Different
                if partial && !held.trim().is_empty() && squeezed(expected).contains(&squeezed(&held)) =>
            {
                receipt.outcome = Outcome::Arrived;
            }
            Verdict::Different => {
                let report = self.finish(action, receipt).await?;
                // Tag fields and chat boxes hand their text on to the page and empty themselves.
                let added =
                    report.changes.iter().flat_map(|changes| changes.lines()).filter(|line| line.starts_with('+'));
                let wanted = expected.trim().trim_end_matches([',', ';']);
                let handed_on = editing.text.ends_with(['\n', '\t', ',', ';'])
                    && (report.snapshot.is_some() || added.clone().any(|line| line.contains(wanted)));
                if held.is_empty() && handed_on {
                    return Ok(report);
                }
                let what = if held == *before { "went back to" } else { "holds" };
                return Err(failure(
                    ErrorCode::ValueRejected,
                    &format!("{target} did not keep the text: it {what} {}", shown(&held)),
                    report,
                ));
            }
            verdict => {
                if verdict == Verdict::Reformatted && held.len() <= SHORT_VALUE * 2 {
                    receipt.summary += &format!(", which the page wrote as {}", shown(&held));
                } else if held.len() <= SHORT_VALUE {
                    receipt.summary += &format!(" = {}", shown(&held));
                } else {
                    let how = if verdict == Verdict::Same { "read back" } else { "with the page's own spacing" };
                    receipt.summary += &format!(": {} characters, {how}", held.chars().count());
                }
                action.described = Some(element);
            }
        }
        self.finish(action, receipt).await
    }
}
