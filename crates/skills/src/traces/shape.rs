//! Turns typed values into parameters, and secrets into placeholders.

use std::collections::BTreeSet;

use tabhand_browser::scope::Site;
use tabhand_browser::{MASK, RecordedStep};
use tabhand_protocol::replay::{
    Condition, Locator, NeededSecret, ReplayPlan, ReviewNote, Shape, StepsDraft, Trace, TraceParameter, TraceStep,
    same_name,
};
use tabhand_protocol::rights::{placeholder, secrets_named};
use tabhand_protocol::{Error, ErrorCode, Result};

use super::names::{is_repeat, label_of, name_from, secret_name, unused};
use super::place::Places;
use super::recurrence::{self, Place, SHORTEST_BYTES, Spelling, words};
use super::{RecordedSteps, script_file};

#[derive(Default)]
struct Shaper {
    shape: Shape,
    parameters: Vec<TraceParameter>,
    secrets: Vec<NeededSecret>,
    notes: Vec<ReviewNote>,
    /// Each parameter that has been typed so far, with its value. A file's has a filter, and only the file's name.
    typed: Vec<(String, String)>,
    /// Each secret that was typed in the clear, with the name that it got.
    entered: Vec<(Entered, String)>,
    /// The names that `shape` may speak of.
    offered: Vec<String>,
    places: Places,
}

/// Where a secret was typed, and what tells it from the others there.
#[derive(PartialEq)]
enum Entered {
    Numbered { site: String, number: usize },
    Labelled { site: String, label: String },
}

/// With `parameters`, the steps have been shaped before, and their other values stay as they are.
pub fn shape(performed: RecordedSteps, parameters: Vec<TraceParameter>, shape: &Shape) -> Result<StepsDraft> {
    let RecordedSteps { steps: recorded, notes, mut sites, attached } = performed;
    if recorded.iter().any(|it| matches!(it.step, TraceStep::Script(_))) {
        return shape_script(recorded, notes, sites, &attached, shape);
    }
    for RecordedStep { step, .. } in &recorded {
        if let TraceStep::Open { url } | TraceStep::NewTab { url } = step {
            Site::of_page(url).iter().for_each(|opened| _ = sites.remove(&opened.to_string()));
        }
    }
    let mut shaper = Shaper { shape: shape.clone(), parameters, notes, ..Shaper::default() };
    let mut steps = Vec::new();
    if shaper.parameters.is_empty() {
        for mut recorded in without_corrected(recorded) {
            let summary = recorded.step.to_string();
            if shaper.places.keeps(&mut recorded.step) {
                steps.push(shaper.step(recorded, steps.len() as u32 + 1));
            } else {
                shaper.notes.push(ReviewNote::RowCheck { summary });
            }
        }
    } else {
        steps.extend(recorded.into_iter().map(|recorded| recorded.step));
        steps.iter_mut().flat_map(TraceStep::values_mut).for_each(|value| shaper.note_secrets(value, None));
        let originals = shaper.parameters.iter().filter(|it| it.same_as.is_none());
        shaper.typed = originals.filter_map(|it| Some((it.name.clone(), it.default.clone()?))).collect();
    }
    steps.extend(shape.expect.iter().map(|text| {
        let text = Some(recurrence::marked(text, Place::Check, &shaper.typed));
        TraceStep::Expect(Condition { text, ..Condition::default() })
    }));
    shaper.check_all_were_offered()?;
    if let Some(number) = shape.by_place.iter().chain(&shape.by_text).find(|it| !shaper.places.offered.contains(it)) {
        return Err(Error::new(ErrorCode::InvalidParams, format!("the target of step {number} is in no list")));
    }
    let Shaper { parameters, secrets, mut notes, .. } = shaper;
    let shows_its_result =
        |step: &TraceStep| matches!(step, TraceStep::Expect(_) | TraceStep::Extract(_) | TraceStep::Save { .. });
    if !steps.last().is_some_and(shows_its_result) {
        notes.push(ReviewNote::NoFinalCheck {});
    }
    let trace = Trace { parameters, other_sites: sites.into_iter().collect(), ..Trace::of(steps) };
    trace.check()?;
    Ok(StepsDraft { name: None, trace, secrets, notes })
}

/// The script's own arguments are the parameters, and the steps around it keep their values.
fn shape_script(
    recorded: Vec<RecordedStep>,
    notes: Vec<ReviewNote>,
    sites: BTreeSet<String>,
    attached: &BTreeSet<String>,
    shape: &Shape,
) -> Result<StepsDraft> {
    let mut shaper = Shaper { shape: shape.clone(), notes, ..Shaper::default() };
    let mut steps = Vec::new();
    for (mut recorded, number) in without_corrected(recorded).into_iter().zip(1..) {
        shaper.name_secret(&mut recorded);
        let RecordedStep { mut step, located, secret_on, .. } = recorded;
        shaper.places.choose(&mut step, located.as_ref(), number, &Shape::default());
        step.values_mut().into_iter().for_each(|value| shaper.note_secrets(value, secret_on.as_deref()));
        if let TraceStep::Script(script) = &mut step {
            shaper.note_secrets(&mut script.code, None);
        }
        steps.push(step);
    }
    steps.extend(
        shape
            .expect
            .iter()
            .map(|text| TraceStep::Expect(Condition { text: Some(text.clone()), ..Condition::default() })),
    );
    shaper.check_all_were_offered()?;
    let trace = Trace { other_sites: sites.into_iter().collect(), ..script_file::as_one_script(steps, attached) };
    Ok(StepsDraft { name: None, trace, secrets: shaper.secrets, notes: shaper.notes })
}

/// With secrets as placeholders, and no parameters.
pub fn as_typed(steps: Vec<RecordedStep>) -> Trace {
    let mut shaper = Shaper::default();
    let hidden = without_corrected(steps).into_iter().map(|mut recorded| {
        shaper.name_secret(&mut recorded);
        recorded.step
    });
    Trace::of(hidden.collect())
}

/// Steps that an agent took with a replay's arguments, written with that skill's parameters.
pub fn reshape(steps: Vec<RecordedStep>, plan: &ReplayPlan) -> Vec<TraceStep> {
    let parameters = &plan.trace.parameters;
    let mut shaper = Shaper::default();
    let typed = parameters.iter().rev().filter_map(|it| Some((it.name.clone(), plan.arguments.get(&it.name)?.clone())));
    let typed: Vec<_> = typed.collect();
    let reshape = |mut recorded: RecordedStep| {
        shaper.name_secret(&mut recorded);
        let RecordedStep { mut step, located, .. } = recorded;
        let label = label_of(&mut step);
        recurrence::mark(&mut step, located.as_ref(), &typed);
        for value in step.values_mut() {
            let fitting = || parameters.iter().filter(|it| plan.arguments.get(&it.name) == Some(&*value));
            *value = match fitting().find(|it| it.label == label).or_else(|| fitting().next()) {
                Some(parameter) => format!("{{{{{}}}}}", parameter.name),
                None => recurrence::marked(value, Place::Target, &typed),
            };
        }
        step
    };
    without_corrected(steps).into_iter().map(reshape).collect()
}

impl Shaper {
    fn step(&mut self, mut recorded: RecordedStep, number: u32) -> TraceStep {
        self.name_secret(&mut recorded);
        let RecordedStep { mut step, located, secret_on, .. } = recorded;
        let label = label_of(&mut step);
        let is_typing = step.is_typing();
        let is_upload = matches!(step, TraceStep::Upload { .. });
        recurrence::mark(&mut step, located.as_ref(), &self.typed);
        let kept = self.places.choose(&mut step, located.as_ref(), number, &self.shape);
        let is_by_place = matches!(kept, Some(ReviewNote::ByPlace { .. }));
        self.notes.extend(kept);
        let fixed = recurrence::left_in_target(&mut step, &self.typed);
        self.notes.extend(fixed.map(|parameter| ReviewNote::FixedTarget { step: number, parameter }));
        for value in step.values_mut() {
            if secrets_named(value).next().is_some() {
                self.note_secrets(value, secret_on.as_deref());
            } else if is_typing && value.contains(MASK) {
                *value = self.withheld(&label);
            } else if is_upload {
                self.file(value, &label);
            } else if !value.trim().is_empty() {
                self.parameter(value, &label);
            }
        }
        match &mut step {
            TraceStep::Open { url } | TraceStep::NewTab { url } => {
                while let Some((before, after)) = url.split_once(MASK) {
                    let key = before.strip_suffix('=').and_then(|before| before.rsplit(['?', '&', '#']).next());
                    let label = key.filter(|key| words(key).next().is_some()).unwrap_or("password");
                    *url = format!("{before}{}{after}", self.withheld(label));
                }
            }
            TraceStep::Wait(Condition { target: None, selector: Some(selector), .. })
            | TraceStep::Expect(Condition { target: None, selector: Some(selector), .. })
                if !selector.starts_with("text=") =>
            {
                self.notes.push(ReviewNote::Selector { step: number, selector: selector.clone() });
            }
            _ => {}
        }
        self.notes.extend(
            located.filter(|located| !located.unique && !is_by_place).map(|_| ReviewNote::Twin { step: number }),
        );
        step
    }

    /// The name of the parameter for a field, unless its value is to stay as it was typed.
    fn offer(&mut self, label: &str) -> Option<String> {
        let offered = unused(&name_from(label), &self.offered);
        self.offered.push(offered.clone());
        self.shape.literal.iter().all(|name| !same_name(name, &offered)).then(|| self.renamed(&offered))
    }

    /// Answers with its placeholder.
    fn declare(&mut self, name: String, label: &str, default: Option<String>, same_as: Option<String>) -> String {
        let written = format!("{{{{{name}}}}}");
        self.parameters.push(TraceParameter { name, label: label.to_owned(), default, same_as });
        written
    }

    fn parameter(&mut self, value: &mut String, label: &str) {
        let earlier = self.typed.iter().filter(|(_, typed)| typed == value);
        let earlier = earlier.filter_map(|(name, _)| self.parameters.iter().find(|it| it.name == *name)).next();
        if let Some(earlier) = earlier.filter(|it| it.label == label || is_repeat(label)) {
            *value = format!("{{{{{}}}}}", earlier.name);
            return;
        }
        let same_as = if value.len() >= SHORTEST_BYTES { earlier.map(|it| it.name.clone()) } else { None };
        let Some(name) = self.offer(label) else { return };
        if same_as.is_none() {
            self.typed.push((name.clone(), value.clone()));
        }
        *value = self.declare(name, label, Some(value.clone()), same_as);
    }

    /// A page is told only a file's name, so that is all that it shows, and all that a recording knows.
    fn file(&mut self, path: &mut String, label: &str) {
        let Some(name) = self.offer(label) else { return };
        let file_name = Spelling::FileName.of(path);
        let default = Some(path.clone()).filter(|path| *path != file_name);
        self.typed.push((format!("{name}|filename"), file_name));
        *path = self.declare(name, label, default, None);
    }

    /// What stands for a text that has a mask in it. A replay must not type that mask.
    fn withheld(&mut self, label: &str) -> String {
        let offered = unused(&name_from(label), &self.offered);
        let name = self.renamed(&offered);
        self.offered.push(offered);
        self.notes.push(ReviewNote::Withheld { parameter: name.clone() });
        self.declare(name, label, None, None)
    }

    /// Gives a secret that was typed in the clear its placeholder. Two different ones never share it.
    fn name_secret(&mut self, RecordedStep { step, secret_on, secret_number, .. }: &mut RecordedStep) {
        let (Some(site), label) = (secret_on.clone(), label_of(step)) else { return };
        let base = secret_name(&site, &label);
        let repeated = if secret_number.is_none() && is_repeat(&label) { self.entered.last() } else { None };
        let entered = match *secret_number {
            Some(number) => Entered::Numbered { site, number },
            None => Entered::Labelled { site, label },
        };
        let known = repeated.or_else(|| self.entered.iter().find(|(earlier, _)| *earlier == entered));
        let taken: Vec<_> = self.entered.iter().map(|(_, name)| name.clone()).collect();
        let name = known.map_or_else(|| unused(&base, &taken), |(_, name)| name.clone());
        step.values_mut().into_iter().for_each(|value| *value = placeholder(&name));
        self.entered.push((entered, name));
    }

    /// Renames the secrets that `value` names, and lists them.
    fn note_secrets(&mut self, value: &mut String, site: Option<&str>) {
        for offered in secrets_named(&value.clone()) {
            let name = self.renamed(offered);
            *value = value.replace(&placeholder(offered), &placeholder(&name));
            self.offered.push(offered.to_owned());
            if self.secrets.iter().all(|known| known.name != name) {
                self.secrets.push(NeededSecret { name, site: site.map(str::to_owned), stored: false });
            }
        }
    }

    fn renamed(&self, offered: &str) -> String {
        let new = self.shape.rename.iter().find(|(old, _)| same_name(old, offered));
        new.map_or(offered, |(_, new)| new).to_owned()
    }

    fn check_all_were_offered(&self) -> Result<()> {
        let mut named = self.shape.rename.keys().chain(&self.shape.literal);
        let Some(unknown) = named.find(|name| !self.offered.iter().any(|offered| same_name(offered, name))) else {
            return Ok(());
        };
        if self.parameters.iter().any(|it| same_name(&it.name, unknown))
            && self.shape.rename.values().all(|new| new != unknown)
        {
            let message = format!("these steps have the parameter {unknown} already");
            return Err(Error::new(ErrorCode::InvalidParams, message).with_hint("Change it in their file."));
        }
        let offered = self.offered.iter().map(String::as_str).collect::<BTreeSet<_>>().into_iter().collect::<Vec<_>>();
        let there = if offered.is_empty() { "none".to_owned() } else { offered.join(", ") };
        Err(Error::new(ErrorCode::InvalidParams, format!("no typed value is named {unknown:?}. There are: {there}")))
    }
}

/// A value that was replaced before anything was sent is a failed attempt, and the click into a field no step.
fn without_corrected(recorded: Vec<RecordedStep>) -> Vec<RecordedStep> {
    fn field(step: &TraceStep) -> Option<&Locator> {
        match step {
            TraceStep::Click { target, .. } if matches!(target.role.as_str(), "textbox" | "searchbox") => Some(target),
            TraceStep::Fill { target, .. }
            | TraceStep::Type { target, .. }
            | TraceStep::Select { target, .. }
            | TraceStep::Check { target }
            | TraceStep::Uncheck { target } => Some(target),
            _ => None,
        }
    }
    let mut steps: Vec<RecordedStep> = Vec::new();
    for next in recorded {
        if let TraceStep::Fill { target, replace: None, .. } = &next.step {
            let since = steps.iter().rposition(|earlier| field(&earlier.step).is_none()).map_or(0, |last| last + 1);
            steps.extract_if(since.., |earlier| field(&earlier.step) == Some(target)).for_each(drop);
        }
        steps.push(next);
    }
    steps
}

#[cfg(test)]
mod tests {
    use tabhand_protocol::replay::Located;

    use super::*;

    fn fill(label: &str, text: &str) -> RecordedStep {
        let target = Locator { role: "textbox".into(), name: label.into(), ..Locator::default() };
        TraceStep::Fill { target, text: text.into(), replace: None }.into()
    }

    fn click(target: &str, beside: &[&str]) -> RecordedStep {
        let locator: Locator = target.parse().unwrap();
        let step = TraceStep::Click { target: locator.clone(), button: None, modifiers: None };
        let beside = beside.iter().map(|text| text.to_string()).collect();
        RecordedStep { located: Some(Located { locator, unique: true, beside, by_place: None }), ..step.into() }
    }

    fn shaped(steps: Vec<RecordedStep>, choices: &Shape) -> Result<Trace> {
        shape(RecordedSteps { steps, ..RecordedSteps::default() }, vec![], choices).map(|draft| draft.trace)
    }

    #[test]
    fn parameters_are_named_after_their_fields_unless_the_user_says_otherwise() {
        let steps = || {
            let typed = [
                ("E-mail:", "a@b.c"),
                ("Confirm e-mail", "a@b.c"),
                ("Tag (optional)", "x"),
                ("Tag", "y"),
                ("Search", "a@b.c"),
            ];
            typed.map(|(label, text)| fill(label, text)).to_vec()
        };
        let names = |trace: Trace| trace.parameters.into_iter().map(|it| (it.name, it.same_as)).collect::<Vec<_>>();
        let own = |name: &str| (name.to_owned(), None);
        let search = |follows: &str| ("search".to_owned(), Some(follows.to_owned()));
        assert_eq!(
            names(shaped(steps(), &Shape::default()).unwrap()),
            [own("e_mail"), own("tag"), own("tag_2"), search("e_mail")]
        );
        let choices =
            Shape { rename: [("E_mail".into(), "to".into())].into(), literal: vec!["tag".into()], ..Shape::default() };
        assert_eq!(names(shaped(steps(), &choices).unwrap()), [own("to"), own("tag_2"), search("to")]);
        let misspelt = shaped(steps(), &Shape { literal: vec!["tga".into()], ..Shape::default() }).unwrap_err();
        assert!(misspelt.message.ends_with("e_mail, search, tag, tag_2"), "{misspelt}");
    }

    fn draft(steps: Vec<RecordedStep>) -> (Vec<String>, Vec<ReviewNote>) {
        let draft = shape(RecordedSteps { steps, ..RecordedSteps::default() }, vec![], &Shape::default()).unwrap();
        (draft.trace.steps.iter().map(ToString::to_string).collect(), draft.notes)
    }

    #[test]
    fn a_target_follows_a_value_in_any_case_and_one_that_does_not_is_noted() {
        let (lines, notes) = draft(vec![
            fill("Item", "lamp"),
            fill("Comment", "Approve"),
            fill("Number", "42"),
            click(r#"button "Order" row "Lamp""#, &[]),
            click(r#"button "Approve""#, &[]),
            click(r##"button "Pay" row "Invoice #42""##, &[]),
        ]);
        assert_eq!(lines[3..5], [r#"click button "Order" row "{{item}}""#, r#"click button "Approve""#]);
        let fixed = |step, name: &str| ReviewNote::FixedTarget { step, parameter: name.to_owned() };
        assert_eq!(notes, [fixed(5, "comment"), fixed(6, "number"), ReviewNote::NoFinalCheck {}]);
    }

    #[test]
    fn different_secrets_get_different_names() {
        let names = |typed: &[(&str, Option<usize>)]| {
            let secret = |&(label, secret_number)| {
                [
                    RecordedStep { secret_on: Some("a".into()), secret_number, ..fill(label, "") },
                    click(r#"link "On""#, &[]),
                ]
            };
            let lines = draft(typed.iter().flat_map(secret).collect()).0.join("");
            secrets_named(&lines).collect::<Vec<_>>().join(" ")
        };
        assert_eq!(names(&[("旧密码", None), ("新密码", None), ("确认密码", None)]), "a-secret a-secret_2 a-secret_2");
        assert_eq!(names(&[("PIN", Some(0)), ("PIN", Some(1)), ("Confirm", Some(0))]), "a-pin a-pin_2 a-pin");
    }

    #[test]
    fn a_check_that_is_added_to_saved_steps_follows_their_parameters() {
        let Trace { parameters, steps, .. } = shaped(vec![fill("Item", "Lamp")], &Shape::default()).unwrap();
        let performed =
            RecordedSteps { steps: steps.into_iter().map(Into::into).collect(), ..RecordedSteps::default() };
        let draft = shape(performed, parameters, &Shape { expect: vec!["Sold Lamp".into()], ..Shape::default() });
        assert_eq!(draft.unwrap().trace.steps[1].to_string(), r#"expect that the page shows "Sold {{item}}""#);
    }

    #[test]
    fn a_row_that_holds_a_typed_value_is_named_by_it_and_not_by_its_id() {
        let steps = vec![
            fill("Item", "Lamp"),
            click(r#"button "Edit" row "Lamp" with "1042""#, &[]),
            click(r#"button "Edit" row "ORD-7""#, &["Ada", "Lamp"]),
            click(r#"button "Edit" row "Desk" with "1043""#, &[]),
        ];
        let lines: Vec<_> = shaped(steps, &Shape::default()).unwrap().steps.iter().map(ToString::to_string).collect();
        assert_eq!(
            lines[1..],
            [
                r#"click button "Edit" row "{{item}}""#,
                r#"click button "Edit" with "{{item}}""#,
                r#"click button "Edit" row "Desk" with "1043""#
            ]
        );
    }
}
