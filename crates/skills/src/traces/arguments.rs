//! Gives each parameter its value, and puts the values into the steps.

use std::collections::BTreeMap;

use tabhand_browser::MASK;
use tabhand_protocol::remedy::Remedy;
use tabhand_protocol::replay::{Condition, ReplayPlan, Trace, TraceParameter, TraceStep, same_name};
use tabhand_protocol::skills::SkillInfo;
use tabhand_protocol::{Error, ErrorCode, Result};

use super::names::name_from;
use super::recurrence::{Place, Spelling, texts};

pub type Arguments = BTreeMap<String, String>;

/// A field's label names its parameter too.
pub fn named<'a>(trace: &'a Trace, key: &str) -> Option<&'a TraceParameter> {
    let find = |is_it: &dyn Fn(&TraceParameter) -> bool| trace.parameters.iter().find(|it| is_it(it));
    find(&|it| same_name(&it.name, key.trim()))
        .or_else(|| find(&|it| !it.label.is_empty() && same_name(&it.label, key.trim())))
        .or_else(|| find(&|it| same_name(&it.name, &name_from(key))))
        .or_else(|| find(&|it| !it.label.is_empty() && name_from(&it.label) == name_from(key)))
        .or_else(|| find(&|it| same_name(&it.name.replace('_', ""), &name_from(key).replace('_', ""))))
}

/// The same values, each under its parameter's own name.
pub fn by_parameter(skill: &SkillInfo, trace: &Trace, given: &Arguments) -> Result<Arguments> {
    let names = trace.parameters.iter().map(|parameter| parameter.name.as_str()).collect::<Vec<_>>().join(", ");
    let known = if names.is_empty() { "It has none".to_owned() } else { format!("It has: {names}") };
    let mut arguments = Arguments::new();
    for (key, value) in given {
        let Some(parameter) = named(trace, key) else {
            let message = format!("{} has no parameter {key:?}. {known}", skill.name);
            return Err(Error::new(ErrorCode::InvalidParams, message)
                .with_hint("Give each a name and a value.")
                .and_remedy(Remedy::flag("--arg NAME=VALUE")));
        };
        if arguments.insert(parameter.name.clone(), value.clone()).is_some() {
            return Err(Error::new(ErrorCode::InvalidParams, format!("{} is given twice", parameter.name)));
        }
    }
    Ok(arguments)
}

/// Whether a replay must be given it. A default that someone chose is always good, and a recorded one only with `keep_rest`.
pub fn is_needed(skill: &SkillInfo, trace: &Trace, parameter: &TraceParameter, keep_rest: bool) -> bool {
    let declared = skill.parameters.iter().find(|it| it.name == parameter.name);
    let is_chosen = declared.is_some_and(|it| it.default.is_some() && it.default != parameter.default);
    let is_optional =
        trace.script().is_some() && parameter.default.is_none() && declared.is_some_and(|it| !it.required);
    !(is_chosen || is_optional || parameter.same_as.is_some() || (keep_rest && parameter.default.is_some()))
}

/// A default that the user changed in the skill's editor comes before the recorded one.
pub fn complete(skill: &SkillInfo, trace: &Trace, mut arguments: Arguments) -> Arguments {
    for TraceParameter { name, default, same_as, .. } in &trace.parameters {
        let edited = skill.parameters.iter().find(|it| it.name == *name).and_then(|it| it.default.as_ref());
        let earlier = same_as.as_ref().and_then(|other| value_of(&arguments, other));
        let value = arguments.get(name).or(edited).or(earlier).or(default.as_ref()).cloned();
        arguments.extend(value.map(|value| (name.clone(), value)));
    }
    arguments
}

pub fn bound_steps(plan: &ReplayPlan) -> Vec<TraceStep> {
    let mut steps = plan.trace.steps.clone();
    for step in &mut steps {
        for value in step.values_mut() {
            *value = fill(value, Place::Check, &plan.arguments);
        }
        for (place, text) in texts(step) {
            *text = fill(text, place, &plan.arguments);
        }
        for (place, text) in other_texts(step) {
            *text = fill(text, place, &plan.arguments);
        }
    }
    steps
}

/// Those that hold a parameter only if someone wrote it there.
fn other_texts(step: &mut TraceStep) -> Vec<(Place, &mut String)> {
    match step {
        TraceStep::Fill { replace: Some(text), .. }
        | TraceStep::Download { path: text, .. }
        | TraceStep::Save { name: text, .. }
        | TraceStep::Press { key: text } => {
            vec![(Place::Check, text)]
        }
        TraceStep::Read(read) => vec![(Place::Address, &mut read.source)],
        TraceStep::Ask { message, text, url } => {
            let said = [message].into_iter().chain(text).map(|text| (Place::Check, text));
            said.chain(url.iter_mut().map(|url| (Place::Pattern, url))).collect()
        }
        TraceStep::Wait(Condition { selector: Some(selector), .. })
        | TraceStep::Expect(Condition { selector: Some(selector), .. })
            if !selector.starts_with("text=") =>
        {
            vec![(Place::Css, selector)]
        }
        _ => Vec::new(),
    }
}

/// Refuses steps that would type a mask, or take anything without a name for what an empty argument names.
pub fn check_bound(plan: &ReplayPlan) -> Result<()> {
    // A label's marks are ignored when names are compared.
    let is_blank = |text: &str| text.chars().all(|c| c.is_whitespace() || "*:：".contains(c));
    for (mut step, number) in plan.trace.steps.iter().cloned().zip(1..) {
        let refuse = |why: String, hint: &str| {
            let message = format!("step {number} of {} {why}, so nothing was done", plan.skill);
            Err(Error::new(ErrorCode::InvalidParams, message).with_hint(hint))
        };
        let types_a_mask = step.is_typing() && step.values_mut().iter().any(|value| value.contains(MASK));
        if types_a_mask || matches!(&step, TraceStep::Open { url } | TraceStep::NewTab { url } if url.contains(MASK)) {
            return refuse(
                format!("has {MASK} in place of a secret"),
                "Put a parameter or a secret there, in steps.json.",
            );
        }
        if matches!(&step, TraceStep::Script(script) if script.code.contains(MASK)) {
            return refuse(
                format!("has {MASK} in place of a secret"),
                "Put an argument or {{secret:NAME}} there, in script.js.",
            );
        }
        let may_be_empty = matches!(step, TraceStep::Expect(Condition { value: Some(_), .. }));
        for (place, text) in texts(&mut step) {
            let names_something = place == Place::Target || (place == Place::Check && !may_be_empty);
            if names_something && !is_blank(text) && is_blank(&fill(text, place, &plan.arguments)) {
                return refuse(format!("looks for {text}, which is empty"), "Give that argument a value.");
            }
        }
    }
    Ok(())
}

fn value_of<'a>(arguments: &'a Arguments, name: &str) -> Option<&'a String> {
    arguments.iter().find(|(known, _)| same_name(known, name)).map(|(_, value)| value)
}

/// In one pass, so that a value is never read as a placeholder. Braces that name no parameter are text.
fn fill(template: &str, place: Place, arguments: &Arguments) -> String {
    let mut filled = String::new();
    let mut rest = template;
    while let Some(start) = rest.find("{{") {
        let placeholder = rest[start + 2..].split_once("}}").and_then(|(inside, after)| {
            let mut parts = inside.split('|').map(str::trim);
            let value = value_of(arguments, parts.next()?)?.clone();
            Some((parts.try_fold(value, |value, filter| Some(Spelling::named(filter)?.of(&value)))?, after))
        });
        match placeholder {
            Some((value, after)) => {
                let is_whole_address = place == Place::Address && filled.is_empty() && start == 0;
                filled += &rest[..start];
                filled += &if is_whole_address { value } else { place.escape(&value) };
                rest = after;
            }
            None => {
                filled += &rest[..=start];
                rest = &rest[start + 1..];
            }
        }
    }
    filled + rest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_written_as_its_place_needs_and_never_read_again() {
        let arguments = Arguments::from([("a".into(), "Tea & {{b}}/é".into()), ("b".into(), "x".into())]);
        let filled = |template, place| fill(template, place, &arguments);
        assert_eq!(filled("{{{a}}} {{stub}} {{b|no}} {{", Place::Check), "{Tea & {{b}}/é} {{stub}} {{b|no}} {{");
        assert_eq!(filled("/?q={{a}}", Place::Address), "/?q=Tea%20%26%20%7B%7Bb%7D%7D%2F%C3%A9");
        assert_eq!(filled("/{{a|slug}}", Place::Address), "/tea-b-%C3%A9");
        assert_eq!(filled("/wiki/{{a}}", Place::Pattern), "/wiki/Tea*b*%C3%A9");
        assert_eq!(filled("{{ A|filename }} {{B}}", Place::Target), "é x");
        assert_eq!(filled("[id='{{b}}']", Place::Css), "[id='\\78 ']");
    }
}
