//! Gives each parameter its value, and puts the values into the steps.

use std::collections::BTreeMap;

use tabhand_protocol::replay::{ReplayPlan, Trace, TraceParameter, TraceStep, same_name};
use tabhand_protocol::skills::SkillInfo;
use tabhand_protocol::{Error, ErrorCode, Result};

use super::recurrence::{Place, Spelling, texts};

pub type Arguments = BTreeMap<String, String>;

/// A default that the user changed in the skill's editor comes before the recorded one.
pub fn complete(skill: &SkillInfo, trace: &Trace, given: &Arguments) -> Result<Arguments> {
    let names = trace.parameters.iter().map(|parameter| parameter.name.as_str()).collect::<Vec<_>>().join(", ");
    let known = if names.is_empty() { "It has none".to_owned() } else { format!("It has: {names}") };
    let mut arguments = Arguments::new();
    for (key, value) in given {
        // A field's label names its parameter too.
        let by_label = || trace.parameters.iter().find(|it| same_name(&it.name, &super::shape::name_from(key)));
        let Some(parameter) = trace.parameters.iter().find(|it| same_name(&it.name, key)).or_else(by_label) else {
            let message = format!("{} has no parameter {key:?}. {known}", skill.name);
            return Err(Error::new(ErrorCode::InvalidParams, message).with_hint("Give each as --arg NAME=VALUE."));
        };
        if arguments.insert(parameter.name.clone(), value.clone()).is_some() {
            return Err(Error::new(ErrorCode::InvalidParams, format!("{} is given twice", parameter.name)));
        }
    }
    for TraceParameter { name, default, same_as, .. } in &trace.parameters {
        let edited = skill.parameters.iter().find(|it| it.name == *name).and_then(|it| it.default.as_ref());
        let earlier = same_as.as_ref().and_then(|other| arguments.get(other));
        let value = arguments.get(name).or(edited).or(earlier).or(default.as_ref()).cloned().ok_or_else(|| {
            Error::new(ErrorCode::MissingArguments, format!("{} needs {name}", skill.name))
                .with_hint(format!("Add --arg {name}=VALUE."))
        })?;
        arguments.insert(name.clone(), value);
    }
    Ok(arguments)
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
    }
    steps
}

/// In one pass, so that a value is never read as a placeholder. Braces that name no parameter are text.
fn fill(template: &str, place: Place, arguments: &Arguments) -> String {
    let (mut filled, mut rest) = (String::new(), template);
    while let Some(start) = rest.find("{{") {
        let placeholder = rest[start + 2..].split_once("}}").and_then(|(inside, after)| {
            let (name, filter) = inside.split_once('|').unwrap_or((inside, ""));
            Some((Spelling::named(filter)?.of(arguments.get(name)?), after))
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
    }
}
