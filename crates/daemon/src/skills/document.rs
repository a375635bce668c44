//! A SKILL.md: YAML front matter, then the instructions.

use serde_json::{Map, Value};
use sha2::{Digest, Sha256};
use tabhand_protocol::Result;
use tabhand_protocol::skills::{SkillDraft, is_name_char};
use tabhand_protocol::text::one_line;

use super::pattern::Pattern;
use super::{arguments, invalid, paths, quoted, text, too_large, whitelist};
use crate::rights::allowed_sites;

/// About 64,000 tokens, all of which go into the prompt.
pub const MAX_BYTES: usize = 256 << 10;
/// These two are the Agent Skills format's own.
pub const MAX_NAME_CHARS: usize = 64;
pub const MAX_DESCRIPTION_CHARS: usize = 1024;

// Keys are compared without case, hyphens and underscores.
const TOOLS: &[&str] = &["allowedtools", "tools"];
const PARAMETERS: &[&str] = &["parameters", "inputschema"];
const SITES: &[&str] = &["sites"];
const PATTERNS: &[&str] = &["urlpatterns"];

#[derive(Debug, Clone, PartialEq)]
pub struct Document {
    pub draft: SkillDraft,
    /// The whole file, in UTF-8 with Unix line ends.
    pub text: String,
    pub warnings: Vec<String>,
    /// The keys that mean nothing here, which an edit keeps.
    others: Map<String, Value>,
}

impl Document {
    /// `folder` names a skill whose file does not.
    pub fn parse(bytes: &[u8], folder: &str) -> Result<Self> {
        let unreadable = || invalid("SKILL.md is not text in UTF-8 or UTF-16").with_hint("Save it as UTF-8.");
        let text = text::decode(bytes).ok_or_else(unreadable)?;
        if text.len() > MAX_BYTES {
            return Err(too_large(format!("SKILL.md is larger than {} KB", MAX_BYTES >> 10)));
        }
        let (front, body) = split(&text)?;
        let (mut others, mut warnings) = (front_matter(front)?, Vec::new());
        let template = body.trim_start_matches('\n').trim_end().to_owned();
        if template.is_empty() {
            return Err(invalid("the skill has no instructions"));
        }
        let name = take_own(&mut others, &["name"]).and_then(scalar).unwrap_or_else(|| folder.to_owned());
        let description =
            take_own(&mut others, &["description"]).and_then(scalar).unwrap_or_else(|| summary(&template));
        let mut list = |keys, what| take(&mut others, keys).map(|value| words(value, what)).transpose();
        let draft = SkillDraft {
            name: slug(&name)?,
            description: one_line(&description).chars().take(MAX_DESCRIPTION_CHARS).collect(),
            template,
            tools: list(TOOLS, "allowed-tools")?,
            sites: list(SITES, "sites")?.unwrap_or_default(),
            url_patterns: list(PATTERNS, "url-patterns")?.unwrap_or_default(),
            parameters: take(&mut others, PARAMETERS).map(|value| schema(value, &mut warnings)).transpose()?.flatten(),
        };
        allowed_sites(Some(&draft.sites)).map_err(|error| invalid(error.message).with_hint(error.hint))?;
        draft.url_patterns.iter().try_for_each(|pattern| Pattern::parse(pattern).map(drop))?;
        warnings.extend(whitelist::warning(draft.tools.as_deref()));
        Ok(Self { draft, text, warnings, others })
    }

    /// The file for `draft`. The format allows only text under `metadata` beside its own keys, so ours go there.
    pub fn write(draft: &SkillDraft, earlier: Option<&Self>) -> Result<Self> {
        let description = Some(one_line(&draft.description)).filter(|text| !text.is_empty());
        let mut front = Map::from_iter([
            ("name".to_owned(), draft.name.clone().into()),
            ("description".to_owned(), description.unwrap_or_else(|| summary(&draft.template)).into()),
        ]);
        front.extend(draft.tools.iter().map(|tools| ("allowed-tools".to_owned(), tools.join(" ").into())));
        front.extend(earlier.map(|earlier| earlier.others.clone()).unwrap_or_default());
        let mut metadata = front.shift_remove("metadata").and_then(|it| it.as_object().cloned()).unwrap_or_default();
        let schema = draft.parameters.as_ref().map(Value::to_string).unwrap_or_default();
        let ours =
            [("sites", draft.sites.join(" ")), ("url-patterns", draft.url_patterns.join(" ")), ("parameters", schema)];
        metadata
            .extend(ours.into_iter().filter(|(_, text)| !text.is_empty()).map(|(key, text)| (key.into(), text.into())));
        front.extend((!metadata.is_empty()).then(|| ("metadata".to_owned(), metadata.into())));
        let yaml = serde_saphyr::to_string(&front).map_err(|cause| invalid(format!("cannot write it: {cause}")))?;
        Self::parse(
            format!("---\n{}\n---\n\n{}\n", yaml.trim_end_matches('\n'), draft.template.trim_end()).as_bytes(),
            "",
        )
    }

    pub fn revision(&self) -> String {
        short_digest(&self.text)
    }
}

pub fn short_digest(text: &str) -> String {
    hex::encode(&Sha256::digest(text)[..8])
}

/// The front matter, which may be absent, and the rest.
fn split(text: &str) -> Result<(&str, &str)> {
    let Some(("---", rest)) = text.trim_start().split_once('\n').map(|(first, rest)| (first.trim_end(), rest)) else {
        return Ok(("", text));
    };
    let mut at = 0;
    for line in rest.split_inclusive('\n') {
        if matches!(line.trim_end(), "---" | "...") {
            return Ok((&rest[..at], &rest[at + line.len()..]));
        }
        at += line.len();
    }
    Err(invalid("the front matter of SKILL.md never ends").with_hint("Close it with a line of three dashes."))
}

fn front_matter(yaml: &str) -> Result<Map<String, Value>> {
    // The blank line makes an error's line number the file's.
    let read = |yaml: &str| serde_saphyr::from_str::<Value>(&format!("\n{yaml}"));
    match read(yaml).or_else(|cause| read(&mended(yaml)).map_err(|_| cause)) {
        Ok(Value::Object(keys)) => Ok(keys),
        Ok(Value::Null) => Ok(Map::new()),
        Ok(_) => Err(invalid("the front matter of SKILL.md is not a list of `key: value` lines")),
        Err(cause) => {
            let cause = cause.to_string();
            let cause = cause.lines().next().unwrap_or_default().trim_start_matches("error: ");
            Err(invalid(format!("the front matter of SKILL.md is not valid YAML: {cause}")))
        }
    }
}

/// Other harnesses accept `description: Use when: …`, `sites: *.example.com` and tabs, so skills have them.
/// No-break spaces come with text that was copied from a page.
fn mended(yaml: &str) -> String {
    const PROSE: &[&str] = &["description", "argumenthint", "whentouse", "compatibility", "license"];
    let mend = |line: &str| {
        let content = line.trim_start();
        let indent = line[..line.len() - content.len()].replace('\t', "  ");
        let (head, value) = match (content.strip_prefix("- "), content.split_once(": ")) {
            (Some(item), _) => ("-".to_owned(), item.trim()),
            (None, Some((key, value))) => (format!("{key}:"), value.trim()),
            (None, None) => return indent + content,
        };
        let is_prose = indent.is_empty() && is_one_of(head.trim_end_matches(':'), PROSE);
        if value.starts_with('*') || (is_prose && !value.is_empty() && !value.starts_with(['"', '\'', '>', '|'])) {
            format!("{indent}{head} {}", Value::from(value))
        } else {
            indent + content
        }
    };
    yaml.replace('\u{a0}', " ").lines().map(mend).collect::<Vec<_>>().join("\n")
}

fn is_one_of(key: &str, keys: &[&str]) -> bool {
    keys.contains(&key.trim().to_lowercase().replace(['-', '_', ' '], "").as_str())
}

/// Removes every spelling of the key, and answers with the value of the first of `keys` that is there.
fn take_own(front: &mut Map<String, Value>, keys: &[&str]) -> Option<Value> {
    let found = keys.iter().find_map(|wanted| front.iter().find(|(key, _)| is_one_of(key, &[wanted])));
    let found = found.map(|(_, value)| value.clone());
    front.retain(|key, _| !is_one_of(key, keys));
    found
}

fn take(front: &mut Map<String, Value>, keys: &[&str]) -> Option<Value> {
    let nested = front.get_mut("metadata").and_then(Value::as_object_mut).and_then(|nested| take_own(nested, keys));
    take_own(front, keys).or(nested)
}

fn scalar(value: Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text).filter(|text| !text.trim().is_empty()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    }
}

/// A list, or one text with commas or spaces between its items. `Bash(git add:*)` is one item.
fn words(value: Value, what: &str) -> Result<Vec<String>> {
    match value {
        Value::Null => Ok(Vec::new()),
        Value::Array(items) => {
            Ok(items.into_iter().map(|item| words(item, what)).collect::<Result<Vec<_>>>()?.concat())
        }
        Value::String(text) => {
            let mut depth = 0u32;
            let ends_word = |c: char| {
                depth = (depth + u32::from(c == '(')).saturating_sub(u32::from(c == ')'));
                depth == 0 && (c.is_whitespace() || c == ',')
            };
            Ok(text.split(ends_word).filter(|word| !word.is_empty()).map(str::to_owned).collect())
        }
        _ => Err(invalid(format!("{what} is not a list of names"))),
    }
}

fn schema(value: Value, warnings: &mut Vec<String>) -> Result<Option<Value>> {
    let value = match value {
        Value::Null => return Ok(None),
        Value::String(json) if json.trim_start().starts_with('{') => serde_json::from_str(&json)
            .map_err(|cause| invalid(format!("the parameters are not valid JSON: {cause}")))?,
        value => value,
    };
    if !arguments::is_schema(&value) && !value["properties"].is_object() {
        warnings.push("its parameters are not a JSON Schema of an object, so it takes free text only".to_owned());
        return Ok(None);
    }
    arguments::check_schema(&value).map(|()| Some(value))
}

fn summary(template: &str) -> String {
    one_line(template.trim_start_matches(|c: char| c == '#' || c.is_whitespace()).lines().next().unwrap_or_default())
}

/// `Order Lamps!` becomes `order-lamps`. A name that looks like a path is refused, not mended.
pub fn slug(written: &str) -> Result<String> {
    // macOS spells a folder's accents as marks of their own.
    let lower = icu_normalizer::ComposingNormalizerBorrowed::new_nfkc().normalize(written).to_lowercase();
    let name = lower.split(|c| !is_name_char(c)).filter(|part| !part.is_empty()).collect::<Vec<_>>().join("-");
    let fits = name.starts_with(char::is_alphanumeric) && name.chars().count() <= MAX_NAME_CHARS;
    if !fits || written.contains(['/', '\\']) || paths::is_device(&name) {
        return Err(bad_name(written));
    }
    Ok(name)
}

pub fn bad_name(written: &str) -> tabhand_protocol::Error {
    invalid(format!("{} cannot be a skill's name", quoted(written)))
        .with_hint(format!("Use up to {MAX_NAME_CHARS} lowercase letters, digits, - and _, such as order-lamp."))
}
