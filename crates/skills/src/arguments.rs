//! The arguments in a message: `NAME=VALUE` pairs and free text.

use serde_json::{Map, Value, json};
use tabhand_protocol::remedy::{Remedy, SkillRemedy};
use tabhand_protocol::skills::{SkillParameter, argument, named_in};
use tabhand_protocol::{Error, ErrorCode, Result};

use crate::document::Document;
use crate::schema::{Property, is_key, parameters, validator};

#[derive(Debug, Default, PartialEq)]
pub struct Arguments {
    pub values: Map<String, Value>,
    /// The words that belong to no parameter.
    pub text: String,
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
        let missing = self.missing(message)?;
        let name = &self.draft.name;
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
        let given: Vec<_> = arguments.values.keys().cloned().collect();
        for SkillParameter { name, .. } in self.parameters() {
            if let Some(default) = Property::named(schema, &name).default() {
                arguments.values.entry(name).or_insert(default);
            }
        }
        if let Err(cause) = validator(schema)?.validate(&arguments.values.clone().into()) {
            let which = cause.instance_path().to_string().replace('/', " ");
            let is_default = which.split(' ').nth(1).is_some_and(|name| !given.iter().any(|given| given == name));
            let what = if is_default { "the skill's default for" } else { "the argument" };
            return Err(self.wrong(format!("{what}{which} is not valid: {cause}")));
        }
        Ok(arguments)
    }

    /// Only those that `message` has, with no default.
    pub fn given(&self, message: &str) -> Result<Arguments> {
        let written = named_in(message).map_or(message.trim(), |(_, rest)| rest);
        let known = self.parameters();
        let mut values = Map::new();
        let schema = match &self.draft.parameters {
            Some(schema) if !known.is_empty() => schema,
            _ => return Ok(Arguments { values, text: written.to_owned() }),
        };
        let (pairs, mut text) =
            scan(written).map_err(|key| self.wrong(format!("the quote after {key}= is never closed")))?;
        for (key, value) in pairs {
            if !known.iter().any(|parameter| parameter.name == key) {
                let error = self.wrong(format!("there is no parameter named {key}"));
                return Err(error.and_hint("Put text that holds = in double quotes."));
            }
            if values.insert(key.to_owned(), Property::named(schema, key).read(&value)).is_some() {
                return Err(self.wrong(format!("{key} is given twice")));
            }
        }
        // Free text is a value only where it is plain whose.
        let open: Vec<_> =
            known.iter().filter(|it| !values.contains_key(&it.name) && (it.required || known.len() == 1)).collect();
        if let ([only], false) = (&open[..], text.is_empty()) {
            let value = Property::named(schema, &only.name).read(&text);
            if only.required || validator(schema)?.is_valid(&json!({&only.name: value})) {
                values.insert(only.name.clone(), value);
                text.clear();
            }
        }
        Ok(Arguments { values, text })
    }

    fn wrong(&self, message: String) -> Error {
        let name = &self.draft.name;
        Error::new(ErrorCode::InvalidParams, format!("/{name}: {message}"))
            .with_remedy(Remedy::skill(name, SkillRemedy::Show))
    }
}

type Pairs<'a> = Vec<(&'a str, String)>;

/// The pairs and the free text, or the key whose value never ends.
fn scan(mut rest: &str) -> Result<(Pairs<'_>, String), &str> {
    fn word(text: &str) -> (&str, &str) {
        text.split_at(text.find(char::is_whitespace).unwrap_or(text.len()))
    }
    let mut pairs = Vec::new();
    let mut free = String::new();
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
                let quotation = if rest.starts_with(['"', '“']) { unquote(rest) } else { None };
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
    if !text.starts_with(['[', '{']) {
        return None;
    }
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<Value>();
    values.next()?.ok()?;
    Some(text.split_at(values.byte_offset())).filter(|(_, after)| after.chars().next().is_none_or(char::is_whitespace))
}
