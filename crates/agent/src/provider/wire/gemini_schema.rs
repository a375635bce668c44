//! Rewrites a JSON Schema into the subset of OpenAPI that Gemini accepts. The gate still checks the full one.

use serde_json::{Map, Value, json};

use crate::json::Lenient;

const KEPT: &[&str] = &["description", "minimum", "maximum", "minItems", "maxItems"];
/// Ends a schema that refers to itself.
const MAX_DEPTH: usize = 8;

/// `None` for a tool without arguments, since Gemini refuses an empty object there.
pub(super) fn parameters(schema: &Value) -> Option<Value> {
    Some(convert(schema, schema, 0)).filter(|converted| converted.get("properties").is_some())
}

fn convert(schema: &Value, root: &Value, depth: usize) -> Value {
    if depth > MAX_DEPTH {
        return json!({"type": "object"});
    }
    let inner = |schema: &Value| convert(schema, root, depth + 1);
    let referred = schema["$ref"].as_str().and_then(|path| root.pointer(path.strip_prefix('#')?));
    let choices = schema["anyOf"].items().chain(schema["oneOf"].items()).chain(schema["allOf"].items()).chain(referred);
    let mut choices: Vec<_> = choices.filter(|choice| choice["type"] != "null").map(inner).collect();
    let mut converted = match choices.len() {
        _ if schema.get("properties").is_some() => plain(schema, inner),
        0 => plain(schema, inner),
        1 => choices.remove(0),
        _ if choices.iter().all(|choice| choice.get("enum").is_some()) => {
            json!({"type": "string", "enum": choices.iter().flat_map(|choice| choice["enum"].items().cloned()).collect::<Value>()})
        }
        _ => json!({"anyOf": choices}),
    };
    for (name, value) in KEPT.iter().filter_map(|name| Some((name, schema.get(name)?))) {
        converted[name] = value.clone();
    }
    converted
}

fn plain(schema: &Value, inner: impl Fn(&Value) -> Value) -> Value {
    let mut kinds = schema["type"].items().chain([&schema["type"]]).filter_map(Value::as_str);
    let properties = schema["properties"].as_object().filter(|properties| !properties.is_empty());
    let kind = kinds.find(|kind| *kind != "null").unwrap_or(if properties.is_some() { "object" } else { "string" });
    let mut converted = json!({"type": kind});
    let words: Vec<_> = schema["enum"].items().chain([&schema["const"]]).filter(|word| word.is_string()).collect();
    if !words.is_empty() {
        converted["enum"] = json!(words);
    }
    if kind == "array" {
        converted["items"] = inner(schema.get("items").unwrap_or(&schema["prefixItems"][0]));
    }
    if let Some(properties) = properties {
        converted["properties"] =
            properties.iter().map(|(name, schema)| (name.clone(), inner(schema))).collect::<Map<_, _>>().into();
        converted["required"] =
            schema["required"].items().filter(|name| properties.contains_key(name.text())).cloned().collect();
    }
    converted
}
