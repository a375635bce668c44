//! A skill's JSON Schema: which parameters it describes, and what a typed word means for each.

use serde_json::{Map, Value, json};
use tabhand_protocol::Result;
use tabhand_protocol::skills::{ParameterKind, SkillParameter, is_name_char};

use crate::{invalid, quoted};

/// Ends a schema that refers to itself.
const MAX_FORMS: usize = 100;

pub fn parse(json: &str) -> Result<Value> {
    serde_json::from_str(json).map_err(|cause| invalid(format!("the parameters are not valid JSON: {cause}")))
}

fn referred<'a>(root: &'a Value, schema: &Value) -> Option<&'a Value> {
    root.pointer(schema["$ref"].as_str()?.strip_prefix('#')?)
}

/// The part that lists the properties, which some generators put among the definitions.
fn object(root: &Value) -> &Value {
    if root["properties"].is_null() { referred(root, root).unwrap_or(root) } else { root }
}

pub fn is_of_object(schema: &Value) -> bool {
    let value = object(schema);
    value["type"] == "object" || (value["type"].is_null() && value["properties"].is_object())
}

pub fn check(schema: &Value) -> Result<()> {
    if !is_of_object(schema) {
        return Err(invalid("the parameters are not a JSON Schema of an object")
            .with_hint(r#"Write one such as {"type":"object","properties":{"city":{"type":"string"}}}."#));
    }
    validator(schema)?;
    match parameters(schema).iter().find(|parameter| !is_key(&parameter.name)) {
        Some(odd) => Err(invalid(format!("{} cannot be a parameter's name", quoted(&odd.name)))
            .with_hint("Use letters, digits, - and _.")),
        None => Ok(()),
    }
}

/// It never fetches a `$ref`: the library is built without that.
pub fn validator(schema: &Value) -> Result<jsonschema::Validator> {
    jsonschema::validator_for(schema).map_err(|cause| invalid(format!("the parameters' schema is not valid: {cause}")))
}

/// Each `{{NAME}}` of `template` as a required text.
pub fn of_template(template: &str) -> Option<Value> {
    let names = template.split("{{").skip(1).filter_map(|rest| Some(rest.split_once("}}")?.0.trim()));
    let properties: Map<_, _> =
        names.filter(|name| is_key(name)).map(|name| (name.to_owned(), json!({"type": "string"}))).collect();
    let required: Vec<_> = properties.keys().cloned().collect();
    (!required.is_empty()).then(|| json!({"type": "object", "properties": properties, "required": required}))
}

pub fn is_key(name: &str) -> bool {
    !name.is_empty() && name.chars().all(is_name_char)
}

pub fn parameters(root: &Value) -> Vec<SkillParameter> {
    let schema = object(root);
    let required: Vec<_> = schema["required"].as_array().into_iter().flatten().filter_map(Value::as_str).collect();
    let listed = schema["properties"].as_object().into_iter().flatten().map(|(name, _)| name.as_str());
    let unlisted = required.iter().copied().filter(|name| schema["properties"].get(name).is_none());
    let plain = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let describe = |name: &str| {
        let property = Property::named(root, name);
        let description = property.all("description").chain(property.all("title")).next();
        let default = property.default();
        SkillParameter {
            name: name.to_owned(),
            description: description.map(plain).unwrap_or_default(),
            kind: property.kind().unwrap_or(ParameterKind::Text),
            required: required.contains(&name) && default.is_none(),
            choices: property.each("enum").map(plain).collect(),
            default: default.as_ref().map(plain),
        }
    };
    listed.chain(unlisted).map(describe).collect()
}

/// One parameter, or the items of a list.
pub struct Property<'a> {
    root: &'a Value,
    /// Its own schema, then what that refers to and its alternatives. Generators write an optional value that way.
    forms: Vec<&'a Value>,
}

impl<'a> Property<'a> {
    pub fn named(root: &'a Value, name: &str) -> Self {
        Self::new(root, &object(root)["properties"][name])
    }

    fn new(root: &'a Value, own: &'a Value) -> Self {
        let mut forms = vec![own];
        for next in 0..MAX_FORMS {
            let Some(&form) = forms.get(next) else { break };
            forms.extend(referred(root, form));
            forms.extend(
                ["allOf", "anyOf", "oneOf"].iter().filter_map(|key| form[key].as_array()).flatten().take(MAX_FORMS),
            );
        }
        Self { root, forms }
    }

    /// The values that its forms have for `key`.
    fn all(&self, key: &'static str) -> impl Iterator<Item = &'a Value> {
        self.forms.iter().map(move |&form| &form[key]).filter(|value| !value.is_null())
    }

    /// The same, with lists taken apart.
    fn each(&self, key: &'static str) -> impl Iterator<Item = &'a Value> {
        let items = self.all(key).flat_map(|value| value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice));
        items.filter(|item| !item.is_null())
    }

    fn kind(&self) -> Option<ParameterKind> {
        Some(match self.each("type").filter_map(Value::as_str).find(|kind| *kind != "null")? {
            "integer" | "number" => ParameterKind::Number,
            "boolean" => ParameterKind::Boolean,
            "array" => ParameterKind::List,
            "object" => ParameterKind::Object,
            _ => ParameterKind::Text,
        })
    }

    /// A null is none, and `yes` may stand for true as it does in an argument.
    pub fn default(&self) -> Option<Value> {
        let written = self.all("default").next()?;
        Some(written.as_str().map_or_else(|| written.clone(), |text| self.read(text)))
    }

    /// What cannot be read as its type stays text, for the schema to refuse.
    pub fn read(&self, text: &str) -> Value {
        match self.read_whole(text) {
            Value::String(_) if self.kind() == Some(ParameterKind::List) => {
                let item = Self::new(self.root, self.all("items").next().unwrap_or(&Value::Null));
                text.split(',')
                    .map(str::trim)
                    .filter(|word| !word.is_empty())
                    .map(|word| item.read_whole(word))
                    .collect()
            }
            value => value,
        }
    }

    fn read_whole(&self, text: &str) -> Value {
        match (self.kind(), serde_json::from_str::<Value>(text).ok()) {
            (Some(ParameterKind::Number), Some(value @ Value::Number(_)))
            | (Some(ParameterKind::Object), Some(value @ Value::Object(_)))
            | (Some(ParameterKind::List), Some(value @ Value::Array(_))) => value,
            (Some(ParameterKind::Boolean), _) => match text.to_lowercase().as_str() {
                "true" | "yes" | "y" | "on" => true.into(),
                "false" | "no" | "n" | "off" => false.into(),
                _ => text.into(),
            },
            (None, Some(value)) if self.each("enum").any(|choice| *choice == value) => value,
            _ => text.into(),
        }
    }
}
