//! A skill's parameters, and the arguments in a message: `NAME=VALUE` pairs and free text.

use serde_json::{Map, Value, json};
use tabhand_protocol::skills::{ParameterKind, SkillParameter, argument, is_name_char, named_in};
use tabhand_protocol::{Error, ErrorCode, Result};

use super::document::Document;
use super::{invalid, quoted};

#[derive(Debug, Default, PartialEq)]
pub struct Arguments {
    pub values: Map<String, Value>,
    /// The words that belong to no parameter.
    pub text: String,
}

pub fn is_schema(value: &Value) -> bool {
    value["type"] == "object" || (value["type"].is_null() && value["properties"].is_object())
}

pub fn check_schema(schema: &Value) -> Result<()> {
    if !is_schema(schema) {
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
fn validator(schema: &Value) -> Result<jsonschema::Validator> {
    jsonschema::validator_for(schema).map_err(|cause| invalid(format!("the parameters' schema is not valid: {cause}")))
}

/// Each `{{NAME}}` of `template` as a required text.
pub fn schema_for(template: &str) -> Option<Value> {
    let names = template.split("{{").skip(1).filter_map(|rest| Some(rest.split_once("}}")?.0.trim()));
    let properties: Map<_, _> =
        names.filter(|name| is_key(name)).map(|name| (name.to_owned(), json!({"type": "string"}))).collect();
    let required: Vec<_> = properties.keys().cloned().collect();
    (!required.is_empty()).then(|| json!({"type": "object", "properties": properties, "required": required}))
}

fn is_key(name: &str) -> bool {
    !name.is_empty() && name.chars().all(is_name_char)
}

fn parameters(schema: &Value) -> Vec<SkillParameter> {
    let required: Vec<_> = schema["required"].as_array().into_iter().flatten().filter_map(Value::as_str).collect();
    let listed = schema["properties"].as_object().into_iter().flatten().map(|(name, _)| name.as_str());
    let unlisted = required.iter().copied().filter(|name| schema["properties"].get(name).is_none());
    let plain = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let describe = |name: &str| {
        let property = &schema["properties"][name];
        let kind = property["type"].as_str().or(property["type"][0].as_str());
        SkillParameter {
            name: name.to_owned(),
            description: property["description"].as_str().or(property["title"].as_str()).unwrap_or_default().to_owned(),
            kind: match kind {
                Some("integer" | "number") => ParameterKind::Number,
                Some("boolean") => ParameterKind::Boolean,
                Some("array") => ParameterKind::List,
                Some("object") => ParameterKind::Object,
                _ => ParameterKind::Text,
            },
            required: required.contains(&name) && property.get("default").is_none(),
            choices: property["enum"].as_array().into_iter().flatten().map(plain).collect(),
            default: property.get("default").map(plain),
        }
    };
    listed.chain(unlisted).map(describe).collect()
}

impl Document {
    pub fn parameters(&self) -> Vec<SkillParameter> {
        self.draft.parameters.as_ref().map(parameters).unwrap_or_default()
    }

    /// The required parameters that `message` gives no value.
    pub fn missing(&self, message: &str) -> Result<Vec<SkillParameter>> {
        let given = self.given(message)?.values;
        Ok(self.parameters().into_iter().filter(|it| it.required && !given.contains_key(&it.name)).collect())
    }

    /// The arguments of `message`, complete and valid. Its leading `/NAME` may be absent.
    pub fn arguments(&self, message: &str) -> Result<Arguments> {
        let (missing, name) = (self.missing(message)?, &self.draft.name);
        if !missing.is_empty() {
            let describe = |it: &SkillParameter| match it.description.as_str() {
                "" => it.name.clone(),
                description => format!("{} ({description})", it.name),
            };
            let needs = missing.iter().map(describe).collect::<Vec<_>>().join(", ");
            let example = missing.iter().map(|it| argument(&it.name, "…")).collect::<Vec<_>>().join(" ");
            let error = Error::new(ErrorCode::MissingArguments, format!("/{name} needs {needs}"));
            return Err(
                error.with_hint(format!("Add {example} after /{name}, with quotes around a value that has spaces."))
            );
        }
        let mut arguments = self.given(message)?;
        let Some(schema) = &self.draft.parameters else { return Ok(arguments) };
        for (name, property) in schema["properties"].as_object().into_iter().flatten() {
            if let Some(default) = property.get("default") {
                arguments.values.entry(name).or_insert_with(|| default.clone());
            }
        }
        if let Err(cause) = validator(schema)?.validate(&arguments.values.clone().into()) {
            let which = cause.instance_path().to_string().replace('/', " ");
            return Err(self.wrong(format!("the argument{which} is not valid: {cause}")));
        }
        Ok(arguments)
    }

    fn given(&self, message: &str) -> Result<Arguments> {
        let written = named_in(message).map_or(message.trim(), |(_, rest)| rest);
        let (known, mut values) = (self.parameters(), Map::new());
        let Some(schema) = self.draft.parameters.as_ref().filter(|_| !known.is_empty()) else {
            return Ok(Arguments { values, text: written.to_owned() });
        };
        let (pairs, mut text) =
            scan(written).map_err(|key| self.wrong(format!("the quote after {key}= is never closed")))?;
        for (key, value) in pairs {
            if !known.iter().any(|parameter| parameter.name == key) {
                return Err(self.wrong(format!("there is no parameter named {key}")));
            }
            if values.insert(key.to_owned(), coerce(&value, &schema["properties"][key])).is_some() {
                return Err(self.wrong(format!("{key} is given twice")));
            }
        }
        // Free text is a value only where it is plain whose.
        let open: Vec<_> =
            known.iter().filter(|it| !values.contains_key(&it.name) && (it.required || known.len() == 1)).collect();
        if let ([only], false) = (&open[..], text.is_empty()) {
            let (property, value) =
                (&schema["properties"][&only.name], coerce(&text, &schema["properties"][&only.name]));
            if only.required || validator(property).is_ok_and(|validator| validator.is_valid(&value)) {
                values.insert(only.name.clone(), value);
                text.clear();
            }
        }
        Ok(Arguments { values, text })
    }

    fn wrong(&self, message: String) -> Error {
        let name = &self.draft.name;
        Error::new(ErrorCode::InvalidParams, format!("/{name}: {message}"))
            .with_hint(format!("See its parameters with `tabhand skill show {name}`."))
    }
}

type Pairs<'a> = Vec<(&'a str, String)>;

/// The pairs and the free text, or the key whose value never ends.
fn scan(mut rest: &str) -> Result<(Pairs<'_>, String), &str> {
    fn word(text: &str) -> (&str, &str) {
        text.split_at(text.find(char::is_whitespace).unwrap_or(text.len()))
    }
    let (mut pairs, mut free) = (Vec::new(), String::new());
    while !rest.is_empty() {
        let after = match word(rest).0.split_once('=').filter(|(key, _)| is_key(key)) {
            Some((key, _)) => {
                let text = &rest[key.len() + 1..];
                let (value, after) = if text.starts_with(['"', '\'', '“', '‘']) {
                    unquote(text).ok_or(key)?
                } else {
                    let (value, after) = json_start(text).unwrap_or_else(|| word(text));
                    (value.to_owned(), after)
                };
                pairs.push((key, value));
                after
            }
            None => {
                let quotation = unquote(rest).filter(|_| rest.starts_with(['"', '“']));
                let after = quotation.map_or(word(rest).1, |(_, after)| after).trim_start();
                free += &rest[..rest.len() - after.len()];
                after
            }
        };
        rest = after.trim_start();
    }
    let free = free.trim_end();
    Ok((pairs, unquote(free).filter(|(_, after)| after.is_empty()).map_or_else(|| free.to_owned(), |(text, _)| text)))
}

/// A quotation ends at its closing mark before a space. Only that mark and a backslash are escaped, so paths survive.
fn unquote(text: &str) -> Option<(String, &str)> {
    let mut chars = text.chars();
    let close = match chars.next()? {
        '“' => '”',
        '‘' => '’',
        same @ ('"' | '\'') => same,
        _ => return None,
    };
    let mut value = String::new();
    loop {
        match chars.next()? {
            '\\' if chars.as_str().starts_with([close, '\\']) => value.extend(chars.next()),
            c if c == close && chars.clone().next().is_none_or(char::is_whitespace) => {
                return Some((value, chars.as_str()));
            }
            c => value.push(c),
        }
    }
}

fn json_start(text: &str) -> Option<(&str, &str)> {
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<Value>();
    values.next().filter(|_| text.starts_with(['[', '{']))?.ok()?;
    Some(text.split_at(values.byte_offset())).filter(|(_, after)| after.chars().next().is_none_or(char::is_whitespace))
}

/// What cannot be read as its type stays text, for the schema to refuse.
fn coerce(text: &str, property: &Value) -> Value {
    let parsed = serde_json::from_str::<Value>(text).ok();
    let is_choice = |value: &Value| property["enum"].as_array().is_some_and(|choices| choices.contains(value));
    match (property["type"].as_str().or(property["type"][0].as_str()), parsed) {
        (Some("integer" | "number"), Some(number @ Value::Number(_))) => number,
        (Some("object"), Some(object @ Value::Object(_))) => object,
        (Some("array"), Some(array @ Value::Array(_))) => array,
        (Some("array"), _) => {
            let items = text.split(',').map(str::trim).filter(|item| !item.is_empty());
            items.map(|item| coerce(item, &property["items"])).collect()
        }
        (Some("boolean"), _) => match text.to_lowercase().as_str() {
            "true" | "yes" | "y" | "on" => true.into(),
            "false" | "no" | "n" | "off" => false.into(),
            _ => text.into(),
        },
        (None, Some(choice)) if is_choice(&choice) => choice,
        _ => text.into(),
    }
}
