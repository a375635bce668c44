//! The promises that a JSON Schema makes.

use std::collections::BTreeSet;

use serde_json::Value;

use super::promises::{PART, Promises, Types, Way};

/// Types that only Tabhand's own parts read, although results carry them. Neither they nor their fields are promised.
const INTERNAL_TYPES: &[&str] = &[
    // The engine's notes for a replay, and what the page script reports.
    "Busy",
    "Delivery",
    "Did",
    "Located",
    "NamedTarget",
    "ReviewNote",
    // What a request keeps in order to go on.
    "AgentProcess",
    "MessageOrigin",
    "ReplayPlan",
    "SentSkill",
    "TabState",
    // What the panel draws.
    "ElementInput",
    "Remedy",
    "SentElement",
    "Subject",
];

pub struct Walk<'a> {
    promises: &'a mut Promises,
    group: &'a str,
    definitions: &'a Value,
    seen: BTreeSet<(Way, String)>,
}

impl<'a> Walk<'a> {
    pub fn new(promises: &'a mut Promises, group: &'a str, definitions: &'a Value) -> Self {
        Self { promises, group, definitions, seen: BTreeSet::new() }
    }

    pub fn root(&mut self, way: Way, name: &str, schema: &Value) {
        self.part(way, &format!("{} {name}", self.group), false, schema);
    }

    pub fn definition(&mut self, way: Way, name: &str) {
        if let Some(schema) = self.definitions.get(name)
            && !INTERNAL_TYPES.contains(&name)
            && self.seen.insert((way, name.to_owned()))
        {
            self.root(way, name, schema);
        }
    }

    fn part(&mut self, way: Way, name: &str, required: bool, schema: &Value) {
        let types = self.types(way, name, schema);
        if !types.iter().any(|name| INTERNAL_TYPES.contains(&name.as_str())) {
            self.promises.add(way, name, required, &types);
        }
    }

    /// What `schema` may be. Its parts become promises below `name`.
    fn types(&mut self, way: Way, name: &str, schema: &Value) -> Types {
        if let Some(defined) = referenced(schema) {
            self.definition(way, defined);
            return Types::from([defined.to_owned()]);
        }
        for (field, inner) in schema["properties"].as_object().into_iter().flatten() {
            let required = list(&schema["required"]).iter().any(|each| each == field);
            self.part(way, &format!("{name}{PART}{field}"), required, inner);
        }
        for (keyword, label) in [("items", "[]"), ("additionalProperties", "{}")] {
            if schema[keyword].is_object() {
                self.part(way, &format!("{name}{PART}{label}"), false, &schema[keyword]);
            }
        }
        let mut types: Types = list(&schema["type"]).iter().filter_map(|each| each.as_str().map(Into::into)).collect();
        for value in list(&schema["enum"]).iter().chain(schema.get("const")) {
            self.promises.offer(way, &format!("{name} {value}"));
            // Whether its values have descriptions decides how an enum is written, and must not count.
            types = Types::from(["choice".to_owned()]);
        }
        for inner in list(&schema["allOf"]) {
            types.extend(self.types(way, name, inner));
        }
        let choices = [list(&schema["anyOf"]), list(&schema["oneOf"])].concat();
        let is_nullable = choices.len() == 2 && choices.iter().any(|choice| choice["type"] == "null");
        for choice in &choices {
            if is_nullable || choice.get("enum").or(choice.get("const")).is_some() {
                types.extend(self.types(way, name, choice));
            } else {
                self.part(way, &format!("{name} {}", label(choice)), false, choice);
                types.insert("choice".to_owned());
            }
        }
        if types.is_empty() { Types::from(["any".to_owned()]) } else { types }
    }
}

/// What tells a variant from the others, wherever it stands among them.
fn label(variant: &Value) -> String {
    let mut fields = variant["properties"].as_object().into_iter().flatten();
    let tag = fields.find_map(|(_, field)| field.get("const"));
    let wrapped = list(&variant["allOf"]).first().unwrap_or(variant);
    let name = tag.or(list(&variant["required"]).first()).unwrap_or(&variant["type"]);
    let defined = if tag.is_none() { referenced(wrapped) } else { None };
    format!("({})", defined.or(name.as_str()).map_or(name.to_string(), Into::into))
}

fn referenced(schema: &Value) -> Option<&str> {
    schema["$ref"].as_str()?.rsplit('/').next()
}

/// A single value counts as a list of one.
fn list(value: &Value) -> &[Value] {
    match value {
        Value::Null => &[],
        Value::Array(values) => values,
        single => std::slice::from_ref(single),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn broken(way: Way, change: impl FnOnce(&mut Value)) -> String {
        let promises = |definitions: &Value| {
            let mut promises = Promises::default();
            Walk::new(&mut promises, "g", definitions).definition(way, "Order");
            promises
        };
        let order = json!({"type": "object", "required": ["id"], "properties": {
            "id": {"type": "string"}, "note": {"type": ["string", "null"]},
            "states": {"type": "array", "items": {"$ref": "#/definitions/State"}}}});
        let mut definitions = json!({"Order": order, "State": {"type": "string", "enum": ["open", "paid"]}});
        let promised: Promises = promises(&definitions).to_string().lines().collect();
        change(&mut definitions);
        promised.broken_by(&promises(&definitions)).join("\n")
    }

    #[test]
    fn what_is_removed_retyped_or_newly_required_breaks_a_promise() {
        let remove = |all: &mut Value| _ = all["Order"]["properties"].as_object_mut().unwrap().remove("note");
        assert_eq!(broken(Way::Out, remove), "removed: out g Order / note");
        assert_eq!(broken(Way::In, |all| all["State"]["enum"] = json!(["open"])), r#"removed: in g State "paid""#);
        for (way, types) in [(Way::In, json!("integer")), (Way::Out, json!(["string", "null"]))] {
            assert!(broken(way, |all| all["Order"]["properties"]["id"]["type"] = types).starts_with("changed: "));
        }
        assert!(broken(Way::Out, |all| all["Order"]["required"] = json!([])).starts_with("changed: out g Order / id"));
        assert!(broken(Way::In, |all| all["Order"]["required"] = json!(["id", "note"])).starts_with("changed: "));
        let demand = |all: &mut Value| {
            all["Order"]["properties"]["more"] = json!({"type": "string"});
            all["Order"]["required"] = json!(["id", "more"]);
        };
        assert_eq!(broken(Way::In, demand), "newly required: in g Order / more");
        assert_eq!(broken(Way::Out, demand), "");
    }

    #[test]
    fn an_internal_type_and_a_field_that_holds_one_are_not_promised() {
        let fields = json!({"id": {"type": "string"}, "at": {"$ref": "#/definitions/Located"}});
        let definitions = json!({"Order": {"type": "object", "properties": fields}, "Located": {"type": "object"}});
        let mut promises = Promises::default();
        Walk::new(&mut promises, "g", &definitions).definition(Way::Out, "Order");
        assert_eq!(promises.to_string(), "out g Order = optional object\nout g Order / id = optional string\n");
    }

    #[test]
    fn what_is_added_breaks_none() {
        for way in [Way::In, Way::Out] {
            let grown = broken(way, |all| {
                let late = json!({"type": "object", "required": ["late"], "properties": {"late": {"type": "integer"}}});
                let paid = json!({"type": "string", "const": "paid", "description": "Now described."});
                all["State"] = json!({"oneOf": [late, {"type": "string", "enum": ["open", "lost"]}, paid]});
                all["Order"]["properties"]["more"] = late;
            });
            assert_eq!(grown, "");
        }
    }
}
