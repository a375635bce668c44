//! The rules that every writer of the library is held to.

use std::collections::BTreeSet;

use tabhand_browser::scope::{Site, narrowed_sites};
use tabhand_protocol::skills::{SCRIPT_FILE, STEPS_FILE, SkillDraft, SkillSource};
use tabhand_protocol::{Error, ErrorCode, Result};

use crate::document::{Document, MAX_DESCRIPTION_CHARS, bad_name, slug};
use crate::library::{Catalog, Listed, Record};
use crate::package::Package;
use crate::pattern::Pattern;
use crate::{invalid, schema, too_large, whitelist};

/// What is written here is read by a person before they trust it, and by a model on every run.
pub const MAX_TEMPLATE_BYTES: usize = 8 << 10;
pub const MAX_SCHEMA_BYTES: usize = 2 << 10;
/// Keeps an agent that loops from filling the disk.
const MAX_WRITTEN_BYTES: usize = 1 << 20;

#[derive(Clone, Copy)]
pub enum Writer<'a> {
    User,
    /// With the methods and sites that it holds.
    Agent {
        tools: &'a BTreeSet<String>,
        sites: Option<&'a [Site]>,
    },
}

pub fn changeable(listed: &Listed) -> Result<&Listed> {
    let name = &listed.document.draft.name;
    let (what, hint) = match listed.record.source {
        SkillSource::Builtin => ("is built in", "Make a skill of another name, or disable this one."),
        SkillSource::External => {
            ("is in another program's folder", "Import its folder to get a copy that can be changed.")
        }
        SkillSource::Written | SkillSource::Imported => return Ok(listed),
    };
    Err(Error::new(ErrorCode::Forbidden, format!("the skill {name} {what}, so it cannot be changed")).with_hint(hint))
}

/// What `package` counts against the budget: the files that are written here, not those that the user put beside them.
pub fn written_bytes(package: &Package, source: SkillSource) -> usize {
    let ours = if source == SkillSource::Written { &[STEPS_FILE, SCRIPT_FILE][..] } else { &[] };
    package.document.text.len() + ours.iter().filter_map(|name| package.files.get(*name)).map(Vec::len).sum::<usize>()
}

pub fn check_budget(catalog: &Catalog, record: &Record) -> Result<()> {
    let others = catalog.skills.iter().filter(|other| other.record.id != record.id);
    if others.fold(record.written_bytes, |sum, other| sum.saturating_add(other.record.written_bytes))
        > MAX_WRITTEN_BYTES
    {
        let message = format!("written skills may total {} MB, and this one does not fit", MAX_WRITTEN_BYTES >> 20);
        return Err(too_large(message).with_hint("Delete a skill that is no longer needed."));
    }
    Ok(())
}

pub fn check_automatic(document: &Document) -> Result<()> {
    let refuse = |why: &str, hint: &str| {
        Err(Error::new(ErrorCode::Conflict, format!("{} cannot run automatically: {why}", document.draft.name))
            .with_hint(hint))
    };
    if document.draft.url_patterns.is_empty() && document.draft.sites.is_empty() {
        return refuse("it names no page to run on", "Give it a URL pattern or a site.");
    }
    if document.parameters().iter().any(|parameter| parameter.required) {
        return refuse("it needs arguments", "Give each required parameter a default.");
    }
    Ok(())
}

/// Whether the schema comes from the template: none is given, or the one that came from it is untouched.
pub fn follows_template(draft: &SkillDraft, old: Option<&Listed>) -> bool {
    match old.filter(|old| old.document.draft.parameters == draft.parameters) {
        // Steps use parameters that the template may not name.
        Some(old) => !old.has_steps() && draft.parameters == schema::of_template(&old.document.draft.template),
        None => draft.parameters.is_none(),
    }
}

/// The draft as it may be stored. What the user leaves as it was imported stays under the import's limits.
pub fn checked(mut draft: SkillDraft, old: Option<&SkillDraft>, writer: Writer) -> Result<SkillDraft> {
    if slug(&draft.name)? != draft.name {
        return Err(bad_name(&draft.name));
    }
    if draft.description.chars().count() > MAX_DESCRIPTION_CHARS {
        return Err(too_large(format!("a description has at most {MAX_DESCRIPTION_CHARS} characters")));
    }
    let kept = if matches!(writer, Writer::User) { old } else { None };
    if kept.is_none_or(|old| old.template != draft.template) {
        check_size("template", draft.template.len(), MAX_TEMPLATE_BYTES)?;
    }
    if let Some(schema) = &draft.parameters
        && kept.is_none_or(|old| old.parameters != draft.parameters)
    {
        check_size("schema", schema.to_string().len(), MAX_SCHEMA_BYTES)?;
        schema::check(schema)?;
    }
    draft.url_patterns.iter().try_for_each(|pattern| Pattern::parse(pattern).map(drop))?;
    match writer {
        Writer::User if kept.is_some_and(|old| old.tools == draft.tools) => {}
        Writer::User => draft.tools = draft.tools.map(|names| whitelist::checked(&names, None)).transpose()?,
        Writer::Agent { tools, sites } => {
            let unlisted =
                || invalid("a skill that an agent writes needs a list of its tools").with_hint("Give `tools`.");
            draft.tools = Some(whitelist::checked(&draft.tools.ok_or_else(unlisted)?, Some(tools))?);
            draft.sites = narrowed_sites(sites, &draft.sites)?.iter().flatten().map(Site::to_string).collect();
        }
    }
    Ok(draft)
}

fn check_size(what: &str, bytes: usize, limit: usize) -> Result<()> {
    if bytes > limit {
        return Err(too_large(format!("the {what} has {bytes} bytes, and the limit is {} KB", limit >> 10)));
    }
    Ok(())
}
