//! A SKILL.md: YAML front matter, then the instructions.

use serde_json::{Map, Value};
use sha2::{Digest, Sha256};
use tabhand_browser::scope::allowed_sites;
use tabhand_protocol::decoding::decode_document;
use tabhand_protocol::skills::{SkillDraft, is_name_char};
use tabhand_protocol::text::one_line;
use tabhand_protocol::{Error, ErrorCode, Result};

use crate::front_matter::{self, plain, scalar, split, take, take_own, words};
use crate::pattern::Pattern;
use crate::{invalid, paths, quoted, schema, too_large, whitelist};

/// About 64,000 tokens, all of which go into the prompt.
pub const MAX_BYTES: usize = 256 << 10;
/// These two are the Agent Skills format's own.
pub const MAX_NAME_CHARS: usize = 64;
pub const MAX_DESCRIPTION_CHARS: usize = 1024;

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
        let text = decode_document(bytes).map_err(|_| unreadable())?;
        if text.len() > MAX_BYTES {
            return Err(too_large(format!("SKILL.md is larger than {} KB", MAX_BYTES >> 10)));
        }
        let (front, body) = split(&text)?;
        let mut others = front_matter::parse(front)?;
        let mut warnings = Vec::new();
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
            parameters: take_schema(&mut others, &mut warnings)?,
        };
        allowed_sites(Some(&draft.sites)).map_err(|error| Error { code: ErrorCode::InvalidSkill, ..error })?;
        draft.url_patterns.iter().try_for_each(|pattern| Pattern::parse(pattern).map(drop))?;
        warnings.extend(whitelist::warning(draft.tools.as_deref()));
        warnings.extend(stray_limits(&draft, &others));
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
        if draft.parameters.is_some() {
            take(&mut front, PARAMETERS);
        }
        let schema = draft.parameters.as_ref().map(Value::to_string).unwrap_or_default();
        let ours =
            [("sites", draft.sites.join(" ")), ("url-patterns", draft.url_patterns.join(" ")), ("parameters", schema)];
        for (key, text) in ours.into_iter().filter(|(_, text)| !text.is_empty()) {
            match front.entry("metadata").or_insert(Value::Null) {
                metadata @ (Value::Null | Value::Object(_)) => metadata[key] = text.into(),
                _ => _ = front.insert(key.to_owned(), text.into()),
            }
        }
        front.retain(|key, value| key != "metadata" || *value != Value::Object(Map::new()));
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

/// Parameters in another program's format stay in `front`, so that an edit keeps them.
fn take_schema(front: &mut Map<String, Value>, warnings: &mut Vec<String>) -> Result<Option<Value>> {
    let mut rest = front.clone();
    let value = match take(&mut rest, PARAMETERS) {
        None | Some(Value::Null) => return Ok(None),
        Some(Value::String(json)) if json.trim_start().starts_with('{') => schema::parse(&json)?,
        Some(value) => value,
    };
    if !schema::is_of_object(&value) && !value["properties"].is_object() {
        warnings.push("its parameters are not a JSON Schema of an object, so it takes free text only".to_owned());
        return Ok(None);
    }
    *front = rest;
    schema::check(&value).map(|()| Some(value))
}

/// Warns of what looks like a limit and is none: a key that is nearly one of ours, or one of ours among the instructions.
fn stray_limits(draft: &SkillDraft, others: &Map<String, Value>) -> Vec<String> {
    let is_near = |key: &&String| {
        let limits = [("allowedtools", 3), ("allowedsites", 3), ("sites", 1)];
        limits.iter().any(|(limit, edits)| strsim::osa_distance(&plain(key), limit) <= *edits)
    };
    let nested = others.get("metadata").and_then(Value::as_object).into_iter().flat_map(Map::keys);
    let misspelt = others
        .keys()
        .chain(nested)
        .filter(is_near)
        .map(|key| format!("the key {} limits nothing here; allowed-tools and sites do", quoted(key)));
    let unset = [("allowed-tools:", draft.tools.is_none()), ("sites:", draft.sites.is_empty())];
    let misplaced =
        unset.into_iter().filter(|(key, unset)| *unset && draft.template.lines().any(|line| line.starts_with(key)));
    let misplaced = misplaced.map(|(key, _)| {
        format!("the line `{key}` limits nothing, since it is not in front matter at the very top of SKILL.md")
    });
    misspelt.chain(misplaced).collect()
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
    if !fits || written.contains(['/', '\\']) || paths::is_device(&name) || paths::is_clutter(&name) {
        return Err(bad_name(written));
    }
    Ok(name)
}

pub fn bad_name(written: &str) -> Error {
    invalid(format!("{} cannot be a skill's name", quoted(written)))
        .with_hint(format!("Use up to {MAX_NAME_CHARS} lowercase letters, digits, - and _, such as order-lamp."))
}
