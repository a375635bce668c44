//! Holds what scripts and agents rely on against the files in `baseline/`, which may only grow.
//!
//! Each line there is one promise, as `NAME = SHAPE`. What is new passes without being listed, and becomes a promise
//! with `cargo xtask baseline`.

mod grammar;
mod promises;
mod schemas;

use std::fs;
use std::path::Path;

use schemars::generate::SchemaSettings;
use serde_json::{Value, json};
use tabhand_home::config::keys;
use tabhand_protocol::{ErrorCode, catalog, toolset};

use self::promises::{Promises, Way};
use self::schemas::Walk;
use crate::cli::whole_grammar;

fn command_line() -> Promises {
    let mut promises = grammar::promises(&whole_grammar());
    for code in ErrorCode::ALL {
        promises.fix(format!("exit code of {}", json!(code)), code.exit_code());
    }
    for key in keys::ALL {
        promises.fix(format!("setting {}", key.name), key.variable);
    }
    promises
}

/// The JSON that the command line builds itself. The rest of what it prints is the protocol's.
fn printed_json() -> Promises {
    let mut generator = SchemaSettings::draft07().for_serialize().into_generator();
    let printed: Vec<_> =
        crate::commands::printed::TYPES.iter().map(|(by, schema)| (by, schema(&mut generator))).collect();
    let definitions = Value::from(generator.take_definitions(true));
    let mut promises = Promises::default();
    let mut walk = Walk::new(&mut promises, "json", &definitions);
    for (command, schema) in printed {
        walk.root(Way::Out, command, schema.as_value());
    }
    promises
}

fn mcp_tools() -> Promises {
    let mut promises = Promises::default();
    let every_method = tabhand_protocol::tools::ToolCall::table().map(|method| method.name.to_owned());
    for (scope, allowed) in [("mcp", toolset::usual_methods()), ("conversation", every_method.collect())] {
        for definition in toolset::definitions(&allowed) {
            let tool = crate::commands::mcp::describe(definition, scope == "mcp");
            Walk::new(&mut promises, scope, &Value::Null).root(Way::In, &tool.name, &json!(tool.input_schema));
        }
    }
    promises
}

/// Only our own page script and extension speak these.
const INTERNAL_GROUPS: &[&str] = &["inpage", "relay"];

/// Only the panel calls these, and no command prints their results.
const INTERNAL_METHODS: &[&str] = &["chat.describe_element", "skill.visit"];

/// A type that several groups use is promised once.
fn protocol() -> Promises {
    let mut definitions = serde_json::Map::new();
    let mut methods = Vec::new();
    for group in catalog::groups().iter().filter(|group| !INTERNAL_GROUPS.contains(&group.name)) {
        let schema = group.schema();
        for (name, definition) in schema["definitions"].as_object().unwrap() {
            let earlier = definitions.insert(name.clone(), definition.clone());
            assert!(earlier.is_none_or(|earlier| earlier == *definition), "two types are named {name}");
        }
        let public = group.methods.iter().filter(|method| !INTERNAL_METHODS.contains(&method.name));
        methods.extend(public.map(|method| (*method, schema["properties"][method.name]["properties"].clone())));
    }
    let mut promises = Promises::default();
    for (method, _) in &methods {
        promises.fix(format!("effect of {}", method.name), json!(method.effect));
    }
    let definitions = Value::from(definitions);
    let mut walk = Walk::new(&mut promises, "wire", &definitions);
    for (method, parts) in &methods {
        walk.root(Way::In, method.name, &parts["params"]);
        walk.root(Way::Out, method.name, &parts["result"]);
    }
    walk.definition(Way::In, "Request");
    walk.definition(Way::Out, "Response");
    walk.definition(Way::Out, "EventFrame");
    promises
}

#[test]
fn every_promise_of_the_baseline_is_kept() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("baseline");
    let parts = [("cli", command_line()), ("json", printed_json()), ("mcp", mcp_tools()), ("protocol", protocol())];
    let parts = parts.map(|(name, present)| (folder.join(format!("{name}.txt")), present));
    let grow = std::env::var_os("TABHAND_GROW_BASELINE").is_some();
    let mut broken = Vec::new();
    for (path, present) in &parts {
        let promised: Promises = fs::read_to_string(path).unwrap().lines().collect();
        assert!(grow || !promised.is_empty(), "{} is empty", path.display());
        broken.extend(promised.broken_by(present));
    }
    assert!(broken.is_empty(), "this would break what was released:\n{}", broken.join("\n"));
    if grow {
        for (path, present) in parts {
            fs::write(path, present.to_string()).unwrap();
        }
    }
}
