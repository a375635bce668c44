//! Puts text into a field or editor, and reads it back.

use tabhand_protocol::inpage::{
    BeginEdit, Delivery, Disarm, Editing, Entry, FieldText, Paint, Paste, PickerToOpen, Plan, ReadBack,
};
use tabhand_protocol::text::clip;
use tabhand_protocol::tools::page::{ActionReport, Did, Fill, Type};
use tabhand_protocol::{Error, ErrorCode};

use super::keyboard::{check_typable, keys_arrived};
use super::keys::{Key, Modifiers};
use super::pick::quoted;
use super::reach::{Goal, Judgement};
use super::readback::{Verdict, is_iso_date_or_range, judge, with_country_code};
use super::report::{Action, receipt};
use crate::call::{Call, USABLE_WITHIN};
use crate::fault::{EngineResult, Fault};
use crate::secrets::MASK;
use crate::tab::{Element, Frame};

/// A value up to this long is repeated in the receipt, and typed key by key if a mask will not take it whole.
const SHORT_VALUE: usize = 80;
/// A one-time code of letters may well be set in capitals.
const LONGEST_CODE: usize = 6;

struct Filling<'a> {
    element: &'a Element,
    request: BeginEdit,
    leaving: Plan,
    editing: Option<Editing>,
    /// As it was last read.
    field: Option<FieldText>,
}

impl Filling<'_> {
    /// The field holds something else, and the page has not made entries of the text either.
    fn is_wrong(&self) -> bool {
        let (Some(editing), Some(field)) = (&self.editing, &self.field) else { return false };
        let differs = |held: &String| judge(&editing.expected, held, &editing.before) == Verdict::Different;
        field.value.as_ref().is_some_and(differs) && field.entries.is_empty() && !field.handed_on
    }

    /// An editor took a pasted line for Markdown or HTML, and dropped its signs. Inserted text it leaves alone.
    fn was_read_as_markup(&self) -> bool {
        let (Some(editing), Some(FieldText { value: Some(held), .. })) = (&self.editing, &self.field) else {
            return false;
        };
        let is_whole_line =
            editing.entry == Entry::Paste && self.request.part.is_none() && !editing.text.contains('\n');
        is_whole_line && self.is_wrong() && *held != editing.before && (1..editing.text.len()).contains(&held.len())
    }

    /// What to type over a wrong result. Many input masks only understand one key at a time.
    fn correction(&self) -> Option<String> {
        let Editing { expected, before, entry, .. } = self.editing.as_ref()?;
        let is_typable = (1..=SHORT_VALUE).contains(&expected.len()) && !expected.contains(['\n', '\t']);
        if !self.is_wrong() || *entry != Entry::Insert || !is_typable {
            return None;
        }
        let held = self.field.as_ref()?.value.as_ref()?;
        Some(with_country_code(expected, held, before).unwrap_or_else(|| expected.clone()))
    }
}

impl Goal for Filling<'_> {
    async fn act(&mut self, call: &Call<'_>, action: &mut Action) -> EngineResult<()> {
        let frame = &self.element.frame;
        // A picker may open only on a click, and take a typed date only while it is open.
        if is_iso_date_or_range(&self.request.text)
            && let Some(node) =
                frame.call(&PickerToOpen { node: self.element.node, date: self.request.text.clone() }).await?
        {
            call.click_on(&Element { frame: frame.clone(), node }).await?;
            call.settle(action).await?;
        }
        self.editing = Some(call.enter_text(frame, &self.request, action).await?);
        self.field = call.read_back(frame, action).await?;
        if self.was_read_as_markup() {
            let editing = Editing { entry: Entry::Insert, ..call.start_editing(frame, &self.request).await? };
            keys_arrived(call.replace_selection(frame, &editing).await?)?;
            self.field = call.read_back(frame, action).await?;
        }
        let Some(text) = self.correction() else { return Ok(()) };
        // A field that the page has drawn anew has given its answer.
        let again = BeginEdit { text, part: None, ..self.request };
        if frame.call_afterwards(&again, action).await?.is_some() {
            call.type_keys(frame, &again.text).await?;
            self.field = call.read_back(frame, action).await?;
        }
        Ok(())
    }

    async fn end(&mut self, call: &Call<'_>, action: &mut Action, gave_up: bool) -> EngineResult<()> {
        let frame = &self.element.frame;
        let may_leave = self.field.as_ref().is_some_and(|field| !field.is_at_rest || self.leaving == Plan::LeaveAlways);
        if !gave_up && may_leave && call.follow(self.leaving, frame, action).await? {
            self.field = frame.call_afterwards(&ReadBack {}, action).await?;
            call.follow(Plan::ComeBack, frame, action).await?;
        }
        Ok(())
    }

    async fn judge(&mut self, _action: &Action) -> EngineResult<Option<Judgement>> {
        // Text that ran on into other fields does not count for `fill`.
        let field = self.field.clone().map(|field| FieldText { spread: None, ..field });
        let editing = self.editing.as_ref().expect("a goal is judged only after it has acted");
        Ok(Some(judge_text(self.element, "filled", editing, field)))
    }
}

impl Call<'_> {
    pub async fn fill(&self, Fill { target, text, replace }: Fill) -> EngineResult<ActionReport> {
        if replace.as_deref() == Some("") {
            return Err(Fault::new(ErrorCode::InvalidParams, "the text to replace is empty"));
        }
        self.fill_element(self.element(&target).await?, text, replace, Plan::Leave).await
    }

    pub(super) async fn fill_element(
        &self,
        element: Element,
        text: String,
        part: Option<String>,
        leaving: Plan,
    ) -> EngineResult<ActionReport> {
        if !self.context.secrets.is_empty() {
            return self.enter_secret(element, &text, false).await;
        }
        let request = BeginEdit { node: element.node, text, append: false, part };
        let mut filling = Filling { element: &element, request, leaving, editing: None, field: None };
        let mut report = self.reach(&element.frame, &mut filling).await?;
        report.receipt.did = Some(Did::Filled);
        if filling.field.is_some_and(|field| field.searches) {
            report.notes.push("that is only text in its box, and no option is chosen yet".to_owned());
        }
        Ok(report)
    }

    /// Replaces the field's text, or a part of it, with no check of the result.
    pub(super) async fn enter_text(
        &self,
        frame: &Frame,
        request: &BeginEdit,
        action: &mut Action,
    ) -> EngineResult<Editing> {
        let editing = self.start_editing(frame, request).await?;
        match editing.entry {
            Entry::Assigned => {}
            Entry::Steps => self.slide(frame, &editing, action).await?,
            Entry::Keys => drop(self.follow(Plan::Keys, frame, action).await?),
            // In an empty field, Backspace would remove the tag before it.
            Entry::Insert if editing.text.is_empty() && editing.before.is_empty() => drop(frame.call(&Disarm {})),
            Entry::Insert | Entry::Paste => {
                let mut delivery = self.replace_selection(frame, &editing).await?;
                // A picker may take the focus as it opens, and leaves it alone once it is open.
                if matches!(delivery, Delivery::Blocked { .. }) && request.part.is_none() {
                    self.settle(action).await?;
                    delivery = self.replace_selection(frame, &self.start_editing(frame, request).await?).await?;
                }
                keys_arrived(delivery)?;
            }
        }
        Ok(editing)
    }

    async fn replace_selection(&self, frame: &Frame, editing: &Editing) -> EngineResult<Delivery> {
        if editing.select_by_keys {
            self.send_input(Key::character('a').with(Modifiers::primary(editing.mac)).stroke()).await?;
        }
        self.context.mark_input_sent();
        if editing.text.is_empty() {
            self.deliver(frame, Key::named("Backspace").unwrap_or_default().stroke()).await
        } else if editing.entry == Entry::Paste && frame.call(&Paste { text: editing.text.clone() }).await? {
            drop(frame.call(&Disarm {}));
            Ok(Delivery::Arrived)
        } else {
            self.deliver(frame, Key::insertion(&editing.text)).await
        }
    }

    async fn start_editing(&self, frame: &Frame, request: &BeginEdit) -> EngineResult<Editing> {
        let mut editing = self.retry_for(USABLE_WITHIN, || frame.call(request)).await?;
        if let Some(node) = editing.click_first {
            match self.click_on(&Element { frame: frame.clone(), node }).await {
                Err(fault) if !fault.is_refusal() => return Err(fault),
                // A field that no pointer reaches may still take the keys.
                _ => {}
            }
            editing = frame.call(request).await?;
        }
        if editing.target.sensitive {
            self.session.keep_secret(&editing.expected);
        }
        if editing.select_by_keys {
            // An editor hears late of the caret that came with the focus, and would put that over what our keys select.
            frame.call(&Paint {}).await?;
        }
        if editing.entry == Entry::Assigned {
            self.context.mark_input_sent();
            drop(frame.call(&Disarm {}));
        }
        Ok(editing)
    }

    pub async fn type_text(&self, Type { target, text }: Type) -> EngineResult<ActionReport> {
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
        match editing.entry {
            Entry::Assigned => {}
            Entry::Keys => drop(self.follow(Plan::Keys, frame, &mut action).await?),
            _ => self.type_keys(frame, &editing.text).await?,
        }
        let field = self.read_back(frame, &mut action).await?;
        // A final Enter or Tab is a command, not text.
        editing.expected.truncate(editing.expected.trim_end_matches(['\n', '\t']).len());
        self.conclude(action, judge_text(&element, "typed into", &editing, field)).await
    }

    /// `None` when the page has moved on, or waits behind a dialog.
    pub(super) async fn read_back(&self, frame: &Frame, action: &mut Action) -> EngineResult<Option<FieldText>> {
        action.read_in = Some(frame.world.document);
        self.settle(action).await?;
        action.read_in = None;
        match action.aftermath.field.take() {
            None => frame.call_afterwards(&ReadBack {}, action).await,
            field => Ok(field),
        }
    }
}

pub(super) fn judge_text(element: &Element, verb: &str, editing: &Editing, field: Option<FieldText>) -> Judgement {
    let Editing { target, expected, before, .. } = editing;
    let shown =
        |value: &str| if target.sensitive { MASK.to_owned() } else { format!("{:?}", clip(value, SHORT_VALUE * 2)) };
    let mut receipt = receipt(verb, target.clone());
    let Some(FieldText { value: Some(held), partial, fits: known_to_fit, spread, entries, handed_on, refused, .. }) =
        field
    else {
        return Judgement::Unread(receipt);
    };
    if refused {
        let message = format!("{target} now holds {}, but marks that as invalid", shown(&held));
        return Judgement::Missed(Error::new(ErrorCode::ValueRejected, message));
    }
    // A password that is written in another way is another password.
    let is_exact =
        target.sensitive && expected.contains(char::is_alphabetic) && expected.chars().count() > LONGEST_CODE;
    let fits = |held: &str| match judge(expected, held, before) {
        Verdict::Reformatted if is_exact => Verdict::Different,
        verdict => verdict,
    };
    let verdict = match known_to_fit {
        Some(true) if held != *expected => Verdict::Reformatted,
        Some(false) => Verdict::Different,
        _ => fits(&held),
    };
    if verdict != Verdict::Different {
        if verdict == Verdict::Reformatted && held.len() <= SHORT_VALUE * 2 {
            receipt.summary += &format!(", which the page wrote as {}", shown(&held));
        } else if held.len() <= SHORT_VALUE {
            receipt.summary += &format!(" = {}", shown(&held));
        } else {
            let how = if verdict == Verdict::Same { "read back" } else { "with the page's own spacing" };
            receipt.summary += &format!(": {} characters, {how}", held.chars().count());
        }
        return Judgement::Reached(receipt, Some(element.clone()));
    }
    if spread.is_some_and(|all| fits(&all) != Verdict::Different) {
        receipt.summary += " and the fields after it";
        return Judgement::Reached(receipt, None);
    }
    let made = if entries.is_empty() { String::new() } else { format!(", and the page added {}", quoted(&entries)) };
    if handed_on {
        receipt.summary += &made;
        return Judgement::Reached(receipt, None);
    }
    let squeezed = |text: &str| text.split_whitespace().collect::<String>();
    if partial && !held.trim().is_empty() && squeezed(expected).contains(&squeezed(&held)) {
        return Judgement::Unread(receipt);
    }
    let what = if held == *before { "went back to" } else { "holds" };
    let message = format!("{target} did not keep the text: it {what} {}{made}", shown(&held));
    let error = Error::new(ErrorCode::ValueRejected, message);
    // Enter may have sent the text somewhere that does not show it.
    if held.is_empty() && editing.text.ends_with('\n') {
        return Judgement::Doubtful(receipt, error);
    }
    Judgement::Missed(error)
}
