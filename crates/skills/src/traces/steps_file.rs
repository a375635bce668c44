//! A skill's steps: reading them, and writing them with instructions that an agent can follow too.

use serde_json::{Map, Value, json};
use tabhand_protocol::decoding::decode;
use tabhand_protocol::remedy::{Remedy, SkillRemedy};
use tabhand_protocol::replay::{Trace, TraceParameter, TraceStep, same_name};
use tabhand_protocol::skills::{SCRIPT_FILE, STEPS_FILE, SaveSkill, SkillDraft};
use tabhand_protocol::{Caller, Error, ErrorCode, Result};

use super::script_file;
use crate::rules::{MAX_SCHEMA_BYTES, MAX_TEMPLATE_BYTES};
use crate::{Library, Package, Writer};

pub fn steps_of(package: &Package) -> Result<Trace> {
    let name = package.name();
    if !package.files.contains_key(STEPS_FILE)
        && let Some(trace) = script_file::trace_of(package)
    {
        return trace;
    }
    let file = package.files.get(STEPS_FILE).ok_or_else(|| {
        Error::new(ErrorCode::Unsupported, format!("the skill {name} has no steps to replay"))
            .with_remedy(Remedy::skill(name, SkillRemedy::LearnSteps))
    })?;
    let of_the_skill = |error: Error| Error { message: format!("{STEPS_FILE} of {name}: {error}"), ..error };
    let text = decode(file)
        .map_err(|cause| Error::new(ErrorCode::InvalidParams, cause.to_string()).with_hint("Save it as UTF-8."));
    let trace = text.and_then(|text| Trace::parse(&text)).map_err(of_the_skill)?;
    // Whoever imports a skill is told that it holds code, by that file.
    if trace.script().is_some() {
        return Err(of_the_skill(Error::new(ErrorCode::InvalidParams, format!("code belongs in {SCRIPT_FILE}"))));
    }
    Ok(trace)
}

pub fn create(
    library: &Library,
    caller: &Caller,
    trace: &Trace,
    name: String,
    description: Option<String>,
    replace: bool,
) -> Result<String> {
    let start = trace.steps.iter().find_map(|step| match step {
        TraceStep::Open { url } | TraceStep::NewTab { url } => url::Url::parse(url).ok(),
        _ => None,
    });
    let host = start.as_ref().and_then(|url| url.host_str());
    let (template, parameters, file) = match trace.script() {
        Some(script) => {
            let file = (SCRIPT_FILE.to_owned(), script.code.clone().into_bytes());
            (script_file::instructions(&trace.other_sites), script_file::schema(&trace.parameters), file)
        }
        None => (instructions(trace), schema(&trace.parameters), steps_file(trace)),
    };
    let draft = SkillDraft {
        description: description.unwrap_or_else(|| {
            let (what, host) = if trace.script().is_some() {
                ("A script", trace.other_sites.first().map(String::as_str))
            } else {
                ("Recorded steps", host)
            };
            format!("{what}{}.", host.map(|host| format!(" on {host}")).unwrap_or_default())
        }),
        template,
        parameters: Some(parameters),
        name,
        ..SkillDraft::default()
    };
    let old = if replace { library.find(caller, &draft.name).ok() } else { None };
    // Steps that were left beside a script would be replayed in its place.
    if trace.script().is_some() && old.as_ref().is_some_and(|old| old.package.files.contains_key(STEPS_FILE)) {
        let error = Error::new(ErrorCode::Conflict, format!("{} has steps, and this is a script", draft.name));
        return Err(error.with_hint("Delete that skill first, or pick another name."));
    }
    let draft = match &old {
        // Recording a task again does not widen what its skill may do.
        Some(old) => SkillDraft {
            tools: old.info.tools.clone(),
            sites: old.info.sites.clone(),
            url_patterns: old.info.url_patterns.clone(),
            ..draft
        },
        None => draft,
    };
    let save = SaveSkill { skill: old.map(|old| old.info.id), revision: None, draft };
    let saved = library.save(caller, save, Writer::User, vec![file]).map_err(|error| match error.code {
        ErrorCode::Conflict if !replace => {
            error.with_hint("Pick another name, or replace that skill.").and_remedy(Remedy::Replace)
        }
        _ => error,
    })?;
    Ok(saved.name)
}

/// Instructions that the user has edited stay as they are.
pub fn write_steps(library: &Library, caller: &Caller, name: &str, old: &Trace, new: &Trace) -> Result<()> {
    let skill = library.find(caller, name)?;
    if steps_of(&skill.package)? != *old {
        let message = format!("the steps of {name} have changed since that replay, so they were left as they are");
        return Err(Error::new(ErrorCode::Conflict, message).with_hint("Replay it again."));
    }
    let mut draft = skill.package.document.draft.clone();
    if draft.template.trim() == instructions(old) {
        draft.template = instructions(new);
    }
    let save = SaveSkill { skill: Some(skill.info.id), revision: Some(skill.info.revision), draft };
    library.save(caller, save, Writer::User, vec![steps_file(new)]).map(drop)
}

fn steps_file(trace: &Trace) -> (String, Vec<u8>) {
    (STEPS_FILE.to_owned(), format!("{:#}\n", json!(trace)).into_bytes())
}

fn instructions(trace: &Trace) -> String {
    let rest = format!("\n\nThe other steps are in {STEPS_FILE}.");
    let mut text =
        format!("Do these steps in the browser. An argument that is not given has its default in {STEPS_FILE}.\n");
    for (index, step) in trace.steps.iter().enumerate() {
        let line = format!("\n{}. {}", index + 1, step.to_string().replace(char::is_control, " "));
        if text.len() + line.len() + rest.len() > MAX_TEMPLATE_BYTES {
            return text + &rest;
        }
        text += &line;
    }
    text
}

/// Defaults and labels are left out, the longest first, until it fits. The steps' file has them all.
fn schema(parameters: &[TraceParameter]) -> Value {
    let with_texts_up_to = |longest: usize| {
        let property = |TraceParameter { name, label, default, same_as }: &TraceParameter| {
            let texts = [
                ("description", Some(label).filter(|label| !same_name(label, name))),
                ("default", if same_as.is_none() { default.as_ref() } else { None }),
            ];
            let texts = texts
                .into_iter()
                .filter_map(|(key, text)| Some((key.to_owned(), json!(text.filter(|it| it.len() <= longest)?))));
            (name.clone(), Value::Object([("type".to_owned(), json!("string"))].into_iter().chain(texts).collect()))
        };
        let required: Vec<_> = parameters.iter().filter(|it| it.default.is_none()).map(|it| &it.name).collect();
        json!({"type": "object", "properties": parameters.iter().map(property).collect::<Map<_, _>>(), "required": required})
    };
    let fitting = [MAX_SCHEMA_BYTES, 200, 40]
        .map(with_texts_up_to)
        .into_iter()
        .find(|it| it.to_string().len() <= MAX_SCHEMA_BYTES);
    fitting.unwrap_or_else(|| with_texts_up_to(0))
}
