//! Cuts a parameter type's JSON Schema down to what every model provider takes.

use schemars::generate::SchemaSettings;
use serde_json::{Map, Value};

use crate::MethodInfo;

/// The method's description, and the schema of its parameters.
pub fn of(method: &MethodInfo) -> (String, Map<String, Value>) {
    let mut generator = SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true).into_generator();
    let mut schema = compact((method.params)(&mut generator).as_value());
    let description = schema.shift_remove("description");
    (description.as_ref().and_then(Value::as_str).unwrap_or_default().to_owned(), schema)
}

pub fn object(properties: Map<String, Value>, required: Vec<Value>) -> Map<String, Value> {
    let mut schema = Map::from_iter([("type".into(), "object".into()), ("properties".into(), properties.into())]);
    if !required.is_empty() {
        schema.insert("required".into(), required.into());
    }
    schema
}

fn compact(full: &Value) -> Map<String, Value> {
    let is_real = |value: &&Value| !value.is_null() && **value != "null" && value["type"] != "null";
    let choices: Vec<_> = list(&full["anyOf"]).chain(list(&full["oneOf"])).filter(is_real).collect();
    let kind = list(&full["type"]).find(is_real);

    let mut schema = match (kind.and_then(Value::as_str), &choices[..]) {
        (None, [only]) => compact(only),
        (Some("object"), _) => {
            let properties = full["properties"].as_object().into_iter().flatten();
            object(
                properties.map(|(name, property)| (name.clone(), compact(property).into())).collect(),
                list(&full["required"]).cloned().collect(),
            )
        }
        (kind, _) => Map::from_iter([("type".into(), kind.unwrap_or("string").into())]),
    };
    // An enum with a documented variant comes as a choice among constants.
    let holders = choices.iter().copied().chain([full]);
    let values: Vec<_> =
        holders.flat_map(|holder| list(&holder["enum"]).chain([&holder["const"]])).filter(is_real).cloned().collect();
    if !values.is_empty() {
        schema.insert("enum".into(), values.into());
    }
    if let Some(items) = full.get("items") {
        let mut items = compact(items);
        items.shift_remove("description");
        schema.insert("items".into(), items.into());
    }
    if let Some(description) = full["description"].as_str() {
        schema.insert("description".into(), description.replace('\n', " ").into());
    }
    schema
}

/// An array's items, a single value, or nothing for null.
fn list(value: &Value) -> std::slice::Iter<'_, Value> {
    match value {
        Value::Array(items) => items.iter(),
        Value::Null => [].iter(),
        single => std::slice::from_ref(single).iter(),
    }
}
