//! Values made from a JSON Schema, for a test that must meet every kind.

use serde_json::{Map, Value, json};

/// Every value that `schema` describes, with `x` for each text.
pub fn samples_of(schema: &Value) -> Vec<Value> {
    samples(schema, schema)
}

fn samples(schema: &Value, root: &Value) -> Vec<Value> {
    if let Some(place) = schema["$ref"].as_str() {
        return samples(root.pointer(&place[1..]).unwrap(), root);
    }
    if let Some(choices) = schema["oneOf"].as_array() {
        return choices.iter().flat_map(|choice| samples(choice, root)).collect();
    }
    if let Some(fields) = schema["properties"].as_object() {
        let mut objects = vec![Map::new()];
        for (name, field) in fields {
            let with_each_value = |object: &Map<String, Value>| {
                let with = |value| object.clone().into_iter().chain([(name.clone(), value)]).collect();
                samples(field, root).into_iter().map(with).collect::<Vec<_>>()
            };
            objects = objects.iter().flat_map(with_each_value).collect();
        }
        return objects.into_iter().map(Value::Object).collect();
    }
    match (schema["enum"].as_array(), schema.get("const")) {
        (Some(values), _) => values.clone(),
        (_, Some(value)) => vec![value.clone()],
        _ if schema["type"] == "array" => vec![json!(["x"])],
        _ => vec![json!("x")],
    }
}
