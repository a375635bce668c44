//! A skill whose `script.js` takes the place of steps: making one from a request, and reading one back.

use std::collections::BTreeSet;

use serde_json::{Map, Value, json};
use tabhand_protocol::decoding::decode_document;
use tabhand_protocol::replay::{Trace, TraceParameter, TraceStep};
use tabhand_protocol::skills::SCRIPT_FILE;
use tabhand_protocol::tools::data::RunScript;
use tabhand_protocol::{Error, ErrorCode, Result, toolset};

use crate::Package;

/// In a parameter's schema: its default is what the recorded request used, and no choice of the skill's author.
const RECORDED: &str = "recorded";
/// The label, and in the schema the `format`, of a parameter whose value is a file to attach.
pub const FILE: &str = "file";

pub(super) fn trace_of(package: &Package) -> Option<Result<Trace>> {
    let code = decode_document(package.files.get(SCRIPT_FILE)?).map_err(|cause| {
        Error::new(ErrorCode::InvalidParams, format!("{SCRIPT_FILE} of {}: {cause}", package.name()))
            .with_hint("Save it as UTF-8.")
    });
    let parameters = package.document.parameters().into_iter().map(|declared| TraceParameter {
        default: if property(package, &declared.name)[RECORDED] == true { declared.default } else { None },
        name: declared.name,
        label: declared.description,
        same_as: None,
    });
    let parameters = parameters.collect();
    Some(
        code.map(|code| Trace {
            parameters,
            ..Trace::of(vec![TraceStep::Script(RunScript { code, args: Map::new() })])
        }),
    )
}

pub(super) fn takes_a_file(package: &Package, parameter: &str) -> bool {
    property(package, parameter)["format"] == FILE
}

fn property<'a>(package: &'a Package, name: &str) -> &'a Value {
    package.document.draft.parameters.as_ref().map_or(&Value::Null, |schema| &schema["properties"][name])
}

pub(super) fn schema(parameters: &[TraceParameter]) -> Value {
    let property = |TraceParameter { name, label, default, .. }: &TraceParameter| {
        let mut property = json!({"type": "string"});
        if let Some(default) = default {
            property["default"] = default.clone().into();
            property[RECORDED] = true.into();
        }
        if label == FILE {
            property["format"] = FILE.into();
        }
        (name.clone(), property)
    };
    let required: Vec<_> = parameters.iter().filter(|it| it.default.is_none()).map(|it| &it.name).collect();
    json!({"type": "object", "properties": parameters.iter().map(property).collect::<Map<_, _>>(), "required": required})
}

pub(super) fn instructions(sites: &[String]) -> String {
    let sites = if sites.is_empty() { String::new() } else { format!(" It works on {}.", sites.join(", ")) };
    format!("Read {SCRIPT_FILE}, and run it as it is with the `script` tool, with the arguments as its `args`.{sites}")
}

/// All the steps as one script. `attached` are the names of the files that the request was given.
pub(super) fn as_one_script(steps: Vec<TraceStep>, attached: &BTreeSet<String>) -> Trace {
    let mut parameters: Vec<TraceParameter> = Vec::new();
    let mut declare = |name: &str, value: &str| {
        if parameters.iter().all(|known| known.name != name) {
            let label = if attached.contains(value) { FILE } else { "" }.to_owned();
            let default = Some(value.to_owned()).filter(|value| !value.contains(tabhand_browser::MASK));
            parameters.push(TraceParameter { name: name.to_owned(), label, default, same_as: None });
        }
    };
    let last_script = steps.iter().rposition(|step| matches!(step, TraceStep::Script(_)));
    let count = steps.len();
    let mut lines = Vec::new();
    for (at, step) in steps.into_iter().enumerate() {
        let TraceStep::Script(RunScript { code, args }) = step else {
            lines.extend(statement(step));
            continue;
        };
        for (name, value) in args {
            match value.as_str() {
                Some(text) if name.chars().all(|c| c.is_alphanumeric() || c == '_') => declare(&name, text),
                _ => lines.push(format!("args[{}] = {value};", json!(name))),
            }
        }
        lines.push(match Some(at) == last_script {
            true if at + 1 == count => code.trim_end().to_owned(),
            true => format!("const result = await (async () => {{\n{}\n}})();", code.trim_end()),
            false => format!("await (async () => {{\n{}\n}})();", code.trim_end()),
        });
    }
    if last_script != Some(count - 1) {
        lines.push("return result;".to_owned());
    }
    let mut code = lines.join("\n") + "\n";
    for (file, number) in attached.iter().zip(1..) {
        let name = if number == 1 { FILE.to_owned() } else { format!("{FILE}_{number}") };
        let with_argument = with_literal_replaced(&code, file, &format!("args.{name}"));
        if with_argument != code {
            declare(&name, file);
            code = with_argument;
        }
    }
    Trace { parameters, ..Trace::of(vec![TraceStep::Script(RunScript { code, args: Map::new() })]) }
}

fn statement(step: TraceStep) -> Option<String> {
    let (tool, arguments) = match step {
        TraceStep::SwitchTab { tab, .. } => ("tab", json!({"action": "select", "tab": format!("t{tab}")})),
        step => toolset::written(&step.into_call()?)?,
    };
    Some(format!("await {tool}({arguments});"))
}

/// Replaces each string in `code` that is exactly `text`, whichever quotes it has.
pub fn with_literal_replaced(code: &str, text: &str, expression: &str) -> String {
    ['\'', '"', '`']
        .iter()
        .fold(code.to_owned(), |code, quote| code.replace(&format!("{quote}{text}{quote}"), expression))
}
