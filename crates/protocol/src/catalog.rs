//! Every group of methods and types. Each becomes `schema/NAME.json` and `web/protocol/NAME.ts`.

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde_json::{Map, Value, json};

use crate::MethodInfo;

pub fn groups() -> Vec<Group> {
    vec![
        Group::new("frames").with_type::<crate::Frame>(),
        Group::new("inpage")
            .with_type::<crate::inpage::ScriptCalls>()
            .with_type::<crate::inpage::Refusal>()
            .with_type::<crate::inpage::UserAction>(),
        Group::new("browsers").with_methods(crate::browsers::BrowsersCall::TABLE),
        Group::new("relay")
            .with_methods(crate::relay::RelayCall::TABLE)
            .with_type::<crate::relay::ToExtension>()
            .with_type::<crate::relay::FromExtension>(),
        Group::new("daemon").with_methods(crate::daemon::DaemonCall::TABLE),
        Group::new("chat").with_methods(crate::chat::ChatCall::TABLE).with_type::<crate::chat::ChatUpdate>(),
        Group::new("agents").with_methods(crate::agents::AgentsCall::TABLE),
        Group::new("replay").with_methods(crate::replay::ReplayCall::TABLE),
        Group::new("rights").with_methods(crate::rights::RightsCall::TABLE),
        Group::new("schedules").with_methods(crate::schedules::SchedulesCall::TABLE),
        Group::new("settings").with_methods(crate::settings::SettingsCall::TABLE),
        Group::new("skills").with_methods(crate::skills::SkillsCall::TABLE),
        Group::new("tools").with_methods(crate::tools::ToolCall::table()).with_type::<crate::tools::ToolOutput>(),
    ]
}

pub struct Group {
    pub name: &'static str,
    pub methods: Vec<MethodInfo>,
    types: Vec<fn(&mut SchemaGenerator) -> Schema>,
}

impl Group {
    fn new(name: &'static str) -> Self {
        Self { name, methods: Vec::new(), types: Vec::new() }
    }

    fn with_methods(mut self, table: impl IntoIterator<Item = &'static MethodInfo>) -> Self {
        self.methods.extend(table);
        self
    }

    /// Adds a type and all that it contains.
    fn with_type<T: JsonSchema>(mut self) -> Self {
        self.types.push(SchemaGenerator::subschema_for::<T>);
        self
    }

    /// One property for each method, with its effect, parameters and result; the types are in `definitions`.
    pub fn schema(&self) -> Value {
        let mut generator = SchemaSettings::draft07().into_generator();
        let mut methods = Map::new();
        for method in &self.methods {
            let params = (method.params)(&mut generator);
            let result = (method.result)(&mut generator);
            let properties = json!({"effect": {"const": method.effect}, "params": params, "result": result});
            let row = json!({"type": "object", "properties": properties, "required": ["effect", "params", "result"]});
            methods.insert(method.name.to_owned(), row);
        }
        for define in &self.types {
            define(&mut generator);
        }
        let mut definitions = generator.take_definitions(true);
        definitions.sort_keys();
        json!({
            "$schema": generator.settings().meta_schema,
            "title": format!("{}{}Methods", self.name[..1].to_uppercase(), &self.name[1..]),
            "type": "object",
            "properties": methods,
            "required": methods.keys().collect::<Vec<_>>(),
            "definitions": definitions,
        })
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn method_names_are_namespaced_and_unique_in_their_group() {
        for group in groups() {
            let mut seen = HashSet::new();
            for method in group.methods {
                assert!(method.name.contains('.'), "{} has no namespace", method.name);
                assert!(seen.insert(method.name), "{} is declared twice", method.name);
            }
        }
    }
}
