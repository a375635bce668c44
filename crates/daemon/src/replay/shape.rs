//! Turns typed values into parameters, and secrets into placeholders.

use std::collections::BTreeSet;

use tabhand_browser::RecordedStep;
use tabhand_protocol::replay::{
    Condition, Locator, NeededSecret, ReplayPlan, Shape, StepsDraft, Trace, TraceParameter, TraceStep, same_name,
};
use tabhand_protocol::rights::{placeholder, secrets_named};
use tabhand_protocol::{Error, ErrorCode, Result};

use super::Performance;
use super::recurrence::{self, Place, SHORTEST_BYTES, words};

/// A label may be a whole sentence.
const LONGEST_NAME_WORDS: usize = 4;
const LONGEST_NAME_CHARS: usize = 30;
/// A field with one of these in its label asks for the value before it again.
const REPEATS: [&str; 5] = ["confirm", "confirmation", "repeat", "retype", "again"];

/// `Email:` becomes `email`, and `First name (required)` becomes `first_name`.
pub fn name_from(label: &str) -> String {
    let label = label.to_lowercase();
    let main = label.split(['(', '[', '（']).find(|part| words(part).next().is_some()).unwrap_or_default();
    let name = words(main).take(LONGEST_NAME_WORDS).collect::<Vec<_>>().join("_");
    name.chars().take(LONGEST_NAME_CHARS).collect::<String>().trim_end_matches('_').to_owned()
}

fn label_of(step: &mut TraceStep) -> String {
    let fallback = match step {
        TraceStep::Dialog { .. } => "answer",
        TraceStep::Upload { .. } => "file",
        _ => "text",
    };
    let labels = |Locator { name, row, after, group, .. }: &Locator| {
        [Some(name), after.as_ref(), row.as_ref(), group.as_ref()].map(|label| label.cloned().unwrap_or_default())
    };
    let labels = step.targets_mut().first().map(|target| labels(target)).unwrap_or_default();
    labels
        .into_iter()
        .find(|label| name_from(label).contains(char::is_alphabetic))
        .unwrap_or_else(|| fallback.to_owned())
}

struct Shaper<'a> {
    shape: &'a Shape,
    parameters: Vec<TraceParameter>,
    secrets: Vec<NeededSecret>,
    /// Each parameter that has been typed so far, with its value.
    typed: Vec<(String, String)>,
    /// The names that `shape` may speak of.
    offered: Vec<String>,
}

/// With `parameters`, the steps have been shaped before, and their other values stay as they are.
pub fn shape(performance: Performance, parameters: Vec<TraceParameter>, shape: &Shape) -> Result<StepsDraft> {
    let Performance { steps: recorded, mut notes } = performance;
    let is_shaped = !parameters.is_empty();
    let recorded = if is_shaped { recorded } else { without_corrected(recorded) };
    let mut shaper = Shaper { shape, parameters, secrets: Vec::new(), typed: Vec::new(), offered: Vec::new() };
    let wanted = shape.expect.iter().map(|text| Condition { text: Some(text.clone()), ..Condition::default() });
    let mut steps = Vec::new();
    for RecordedStep { mut step, located, secret_on } in
        recorded.into_iter().chain(wanted.map(|it| TraceStep::Expect(it).into()))
    {
        let (label, is_upload) = (label_of(&mut step), matches!(step, TraceStep::Upload { .. }));
        recurrence::mark(&mut step, located.as_ref(), &shaper.typed);
        for value in step.values_mut() {
            if secret_on.is_some() || secrets_named(value).next().is_some() {
                shaper.secret(value, &label, secret_on.as_deref());
            } else if !is_shaped && !value.trim().is_empty() {
                shaper.parameter(value, &label, is_upload);
            }
        }
        if located.is_some_and(|located| !located.unique) {
            notes.push(format!(
                "step {}: nothing tells its target from another, so a replay will stop there",
                steps.len() + 1
            ));
        }
        if let TraceStep::Wait(condition) | TraceStep::Expect(condition) = &step
            && let Some(selector) =
                condition.selector.as_ref().filter(|it| condition.target.is_none() && !it.starts_with("text="))
        {
            notes.push(format!("step {}: it depends on the selector {selector}", steps.len() + 1));
        }
        steps.push(step);
    }
    shaper.check_all_were_offered()?;
    if !steps.last().is_some_and(TraceStep::is_check) {
        notes.push("no check follows the last action, so a replay cannot tell whether the task worked".to_owned());
    }
    let trace = Trace { parameters: shaper.parameters, ..Trace::of(steps) };
    trace.check()?;
    Ok(StepsDraft { name: None, trace, secrets: shaper.secrets, notes })
}

/// With secrets as placeholders, and no parameters.
pub fn as_typed(steps: Vec<RecordedStep>) -> Trace {
    let plan = ReplayPlan {
        skill: String::new(),
        trace: Trace::of(Vec::new()),
        arguments: Default::default(),
        takeover: false,
    };
    Trace::of(reshape(steps, &plan))
}

/// Steps that an agent took with a replay's arguments, written with that skill's parameters.
pub fn reshape(steps: Vec<RecordedStep>, plan: &ReplayPlan) -> Vec<TraceStep> {
    let (parameters, shape) = (&plan.trace.parameters, &Shape::default());
    let typed = parameters.iter().rev().filter_map(|it| Some((it.name.clone(), plan.arguments.get(&it.name)?.clone())));
    let mut shaper =
        Shaper { shape, parameters: Vec::new(), secrets: Vec::new(), typed: typed.collect(), offered: Vec::new() };
    let reshape = |RecordedStep { mut step, located, secret_on }| {
        let label = label_of(&mut step);
        recurrence::mark(&mut step, located.as_ref(), &shaper.typed);
        for value in step.values_mut() {
            let fitting = || parameters.iter().filter(|it| plan.arguments.get(&it.name) == Some(&*value));
            match fitting().find(|it| it.label == label).or_else(|| fitting().next()) {
                _ if secret_on.is_some() => shaper.secret(value, &label, secret_on.as_deref()),
                Some(parameter) => *value = format!("{{{{{}}}}}", parameter.name),
                None => *value = recurrence::marked(value, Place::Target, &shaper.typed),
            }
        }
        step
    };
    without_corrected(steps).into_iter().map(reshape).collect()
}

impl Shaper<'_> {
    fn parameter(&mut self, value: &mut String, label: &str, is_upload: bool) {
        let earlier = self.typed.iter().find(|(_, typed)| typed == value).map(|(name, _)| name.clone());
        let same_field = |name: &String| self.parameters.iter().any(|it| it.name == *name && it.label == label);
        if let Some(name) = earlier.as_ref().filter(|name| same_field(name) || is_repeat(label)) {
            *value = format!("{{{{{name}}}}}");
            return;
        }
        let base = name_from(label);
        let numbered = (1..).map(|number| if number == 1 { base.clone() } else { format!("{base}_{number}") });
        let offered = numbered.into_iter().find(|name| !self.offered.contains(name)).unwrap_or_default();
        self.offered.push(offered.clone());
        if self.shape.literal.iter().any(|name| same_name(name, &offered)) {
            return;
        }
        let name = self.renamed(&offered);
        let typed = std::mem::replace(value, format!("{{{{{name}}}}}"));
        // A page is told only a file's name, so a recording does not know its path.
        let default = Some(typed.clone()).filter(|path| !is_upload || path.contains(['/', '\\']));
        let same_as = earlier.filter(|_| typed.len() >= SHORTEST_BYTES);
        self.typed.extend(same_as.is_none().then(|| (name.clone(), typed)));
        self.parameters.push(TraceParameter { name, label: label.to_owned(), default, same_as });
    }

    /// `site` is given for a value that was typed in the clear, and has no placeholder yet.
    fn secret(&mut self, value: &mut String, label: &str, site: Option<&str>) {
        if let Some(site) = site {
            if let Some(earlier) = self.secrets.last().filter(|_| is_repeat(label)) {
                *value = placeholder(&earlier.name);
                return;
            }
            let plain = |text: &str| text.replace(|c: char| !c.is_ascii_alphanumeric() && !"._-".contains(c), "");
            let what = Some(plain(&name_from(label))).filter(|it| it.contains(char::is_alphanumeric));
            let site = plain(site.trim_start_matches("www."));
            let name = format!("{}-{}", &site[..site.len().min(32)], what.as_deref().unwrap_or("secret"));
            *value = placeholder(name.trim_start_matches('-'));
        }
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

fn is_repeat(label: &str) -> bool {
    words(&label.to_lowercase()).any(|word| REPEATS.contains(&word))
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
        RecordedStep { step, located: Some(Located { locator, unique: true, beside }), secret_on: None }
    }

    fn shaped(steps: Vec<RecordedStep>, choices: &Shape) -> Result<Trace> {
        shape(Performance { steps, notes: vec![] }, vec![], choices).map(|draft| draft.trace)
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
            Shape { rename: [("E_mail".into(), "to".into())].into(), literal: vec!["tag".into()], expect: vec![] };
        assert_eq!(names(shaped(steps(), &choices).unwrap()), [own("to"), own("tag_2"), search("to")]);
        let misspelt = shaped(steps(), &Shape { literal: vec!["tga".into()], ..Shape::default() }).unwrap_err();
        assert!(misspelt.message.ends_with("e_mail, search, tag, tag_2"), "{misspelt}");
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
