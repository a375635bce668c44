//! Changing the library, and the rules that every writer is held to.

use std::collections::BTreeSet;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use tabhand_browser::scope::Site;
use tabhand_protocol::skills::{SaveSkill, SkillAuthor, SkillDraft, SkillInfo, SkillSource, SwitchSkill};
use tabhand_protocol::{Caller, Error, ErrorCode, Result};

use super::document::{Document, MAX_DESCRIPTION_CHARS, bad_name, slug};
use super::library::{
    FOLDER, Library, Listed, RECORD, RETIRED, Record, STAGED, SWITCHES, Shelf, Switches, VERSION, document_in,
};
use super::package::{DOCUMENT, Package};
use super::pattern::Pattern;
use super::{arguments, invalid, paths, too_large, unpack, whitelist};
use crate::gate::narrowed_sites;
use crate::storage_error;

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

impl Library {
    /// `files` are added or replaced, and the skill's others stay.
    pub fn save(
        &self,
        caller: &Caller,
        save: SaveSkill,
        writer: Writer,
        files: Vec<(String, Vec<u8>)>,
    ) -> Result<SkillInfo> {
        let _whole = self.lock.lock();
        let shelf = self.shelf(caller)?;
        let old = save.skill.as_deref().map(|name| shelf.get(name).and_then(changeable)).transpose()?;
        if old.zip(save.revision).is_some_and(|(old, seen)| old.document.revision() != seen) {
            let error = Error::new(ErrorCode::Conflict, "the skill has changed since you read it");
            return Err(error.with_hint("Read it again, and repeat your change."));
        }
        let (earlier, mut draft) = (old.map(|old| &old.document), save.draft);
        if follows_template(&draft, old) {
            draft.parameters = arguments::schema_for(&draft.template);
        }
        let document = Document::write(&checked(draft, earlier.map(|it| &it.draft), writer)?, earlier)?;
        let name = document.draft.name.clone();
        if let Some(other) = shelf.named(&name).filter(|other| old.is_none_or(|old| old.record.id != other.record.id)) {
            return Err(taken(other));
        }
        let mut package =
            Package { document, files: old.map(Listed::package).transpose()?.map(|old| old.files).unwrap_or_default() };
        let files = files.into_iter().map(|(path, bytes)| Ok((paths::checked(&path)?, bytes)));
        let files = files.collect::<Result<Vec<_>>>()?;
        package.files.extend(files.iter().cloned());
        paths::check_together(package.contents().map(|(path, _)| path))?;
        unpack::check_size(package.contents().map(|(_, bytes)| bytes.len() as u64))?;

        let mut record = old.map_or_else(|| new_record(SkillSource::Written, None), |old| old.record.clone());
        record.author = if let Writer::User = writer { SkillAuthor::User } else { SkillAuthor::Agent };
        let counted = if record.source == SkillSource::Written { usize::MAX } else { 1 };
        record.written_bytes = package.contents().take(counted).map(|(_, bytes)| bytes.len()).sum();
        let others = shelf.skills.iter().filter(|other| other.record.id != record.id);
        if others.map(|other| other.record.written_bytes).sum::<usize>() + record.written_bytes > MAX_WRITTEN_BYTES {
            let error = too_large(format!(
                "written skills may total {} MB, and this one does not fit",
                MAX_WRITTEN_BYTES >> 20
            ));
            return Err(error.with_hint("Delete a skill that is no longer needed."));
        }
        let stays_automatic =
            old.is_some_and(|old| old.info(&shelf.switches).auto_run) && matches!(writer, Writer::User);
        let place = old.and_then(|old| old.folder.clone()).map_or_else(|| self.free_folder(&name), Ok)?;
        match old {
            Some(_) => self.rewrite(&place, &package.document, files, &record)?,
            None => replace(&place, self.stage(&package, &record)?.path())?,
        }
        // The folder follows a new name where it can. The skill is whole either way.
        let place = self.free_folder(&name).ok().filter(|new| fs::rename(&place, new).is_ok()).unwrap_or(place);

        let (listed, mut switches) =
            (Listed { record, document: package.document, folder: Some(place) }, shelf.switches);
        if switches.automatic.remove(&listed.record.id).is_some() {
            switches.automatic.extend(stays_automatic.then(|| (listed.record.id.clone(), listed.document.revision())));
            self.store(&mut switches)?;
        }
        Ok(listed.info(&switches))
    }

    /// Everything is checked and written out before the first skill moves in.
    pub(super) fn import(
        &self,
        packages: Vec<Package>,
        from: Option<String>,
        may_replace: bool,
    ) -> Result<Vec<SkillInfo>> {
        let _whole = self.lock.lock();
        // Without the other folders: a copy in the library is how one of their skills becomes editable.
        let shelf = self.shelf(&Caller::default())?;
        let (mut names, mut ready) = (BTreeSet::new(), Vec::new());
        for package in packages {
            if !names.insert(package.name().to_owned()) {
                let error = invalid(format!("it holds two skills named {}", package.name()));
                return Err(error.with_hint("Import the folder of the one that you want."));
            }
            let mut record = new_record(SkillSource::Imported, from.clone());
            let place = match shelf.named(package.name()).map(changeable).transpose()? {
                Some(old) if !may_replace && old.package()? != package => {
                    return Err(taken(old).with_hint("Replace it with --replace, or rename it first."));
                }
                Some(Listed { record: old, folder: Some(folder), .. }) => {
                    record = if may_replace { Record { id: old.id.clone(), ..record } } else { old.clone() };
                    folder.clone()
                }
                _ => self.free_folder(package.name())?,
            };
            ready.push((
                self.stage(&package, &record)?,
                Listed { record, document: package.document, folder: Some(place) },
            ));
        }
        let move_in = |(staged, listed): (tempfile::TempDir, Listed)| {
            listed.folder.iter().try_for_each(|place| replace(place, staged.path()))?;
            Ok(listed.info(&shelf.switches))
        };
        ready.into_iter().map(move_in).collect()
    }

    pub(super) fn delete(&self, caller: &Caller, name: &str) -> Result<SkillInfo> {
        let _whole = self.lock.lock();
        let mut shelf = self.shelf(caller)?;
        let listed = changeable(shelf.get(name)?)?;
        let (info, bin) = (listed.info(&shelf.switches), self.scratch()?);
        if let Some(folder) = &listed.folder {
            fs::rename(folder, bin.path().join("skill")).map_err(storage_error("remove", folder))?;
        }
        shelf.switches.disabled.retain(|id| *id != info.id);
        shelf.switches.automatic.remove(&info.id);
        self.store(&mut shelf.switches).map(|()| info)
    }

    pub(super) fn switch(&self, caller: &Caller, switch: &SwitchSkill) -> Result<SkillInfo> {
        let _whole = self.lock.lock();
        let mut shelf = self.shelf(caller)?;
        let SkillInfo { id, revision, .. } = shelf.get(&switch.skill)?.info(&shelf.switches);
        if let Some(enabled) = switch.enabled {
            shelf.switches.disabled.retain(|other| *other != id);
            shelf.switches.disabled.extend((!enabled).then(|| id.clone()));
        }
        match switch.auto_run {
            Some(true) => {
                check_automatic(&shelf, &id)?;
                shelf.switches.automatic.insert(id.clone(), revision);
            }
            Some(false) => drop(shelf.switches.automatic.remove(&id)),
            None => {}
        }
        self.store(&mut shelf.switches)?;
        Ok(shelf.get(&id)?.info(&shelf.switches))
    }

    fn store(&self, switches: &mut Switches) -> Result<()> {
        switches.version = VERSION;
        self.home.folder(FOLDER)?;
        self.home.write(SWITCHES, format!("{:#}\n", serde_json::json!(switches)).as_bytes())
    }

    fn free_folder(&self, name: &str) -> Result<PathBuf> {
        let folder = self.home.folder(FOLDER)?.join(name);
        if folder.symlink_metadata().is_ok() {
            let error = Error::new(ErrorCode::Conflict, format!("{} is in the way", folder.display()));
            return Err(error.with_hint("Mend, move or remove it, or pick another name."));
        }
        Ok(folder)
    }

    /// On the library's own file system, so that a rename moves it.
    fn scratch(&self) -> Result<tempfile::TempDir> {
        let library = self.home.folder(FOLDER)?;
        tempfile::Builder::new().prefix(STAGED).tempdir_in(&library).map_err(storage_error("write in", &library))
    }

    fn stage(&self, package: &Package, record: &Record) -> Result<tempfile::TempDir> {
        let staged = self.scratch()?;
        package.contents().try_for_each(|(name, bytes)| self.put(&staged.path().join(name), bytes))?;
        self.put(&staged.path().join(RECORD), &record.to_json()).map(|()| staged)
    }

    /// File by file, so that whatever else the user keeps in the folder stays.
    fn rewrite(&self, place: &Path, document: &Document, files: Vec<(String, Vec<u8>)>, record: &Record) -> Result<()> {
        let mut writes: Vec<_> = files.into_iter().map(|(name, bytes)| (place.join(name), bytes)).collect();
        writes.push((document_in(place).unwrap_or_else(|| place.join(DOCUMENT)), document.text.clone().into()));
        // Wherever a crash stops this, an agent's words never stand under the user's name.
        let at = if record.author == SkillAuthor::Agent { 0 } else { writes.len() };
        writes.insert(at, (place.join(RECORD), record.to_json()));
        writes.iter().try_for_each(|(path, bytes)| self.put(path, bytes))
    }

    /// Whole or not at all, by way of a name that no file of a skill has.
    fn put(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        let folder = self.home.folder(path.parent().unwrap_or(path))?;
        let write = || {
            let mut draft = tempfile::NamedTempFile::new_in(folder)?;
            draft.write_all(bytes).and_then(|()| draft.as_file().sync_data())?;
            draft.persist(path).map(drop).map_err(|refused| refused.error)
        };
        write().map_err(storage_error("write", path))
    }
}

fn replace(place: &Path, staged: &Path) -> Result<()> {
    let retired = place.with_file_name(format!("{RETIRED}{}", unpack::name_of(place)));
    if place.exists() {
        fs::rename(place, &retired).map_err(storage_error("replace", place))?;
    }
    fs::rename(staged, place).map_err(storage_error("write", place))?;
    // If it stays, the next listing removes it.
    fs::remove_dir_all(retired).ok();
    Ok(())
}

fn new_record(source: SkillSource, location: Option<String>) -> Record {
    // No name has a colon.
    Record::new(format!("skill:{:016x}", rand::random::<u64>()), source, location)
}

fn changeable(listed: &Listed) -> Result<&Listed> {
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

fn taken(other: &Listed) -> Error {
    Error::new(ErrorCode::Conflict, format!("there is already a skill named {}", other.document.draft.name))
        .with_hint("Pick another name, or change that one.")
}

fn check_automatic(shelf: &Shelf, id: &str) -> Result<()> {
    let document = &shelf.get(id)?.document;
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
fn follows_template(draft: &SkillDraft, old: Option<&Listed>) -> bool {
    match old.filter(|old| old.document.draft.parameters == draft.parameters) {
        // Steps use parameters that the template may not name.
        Some(old) => !old.has_steps() && draft.parameters == arguments::schema_for(&old.document.draft.template),
        None => draft.parameters.is_none(),
    }
}

/// The draft as it may be stored. What the user leaves as it was imported stays under the import's limits.
fn checked(mut draft: SkillDraft, old: Option<&SkillDraft>, writer: Writer) -> Result<SkillDraft> {
    if slug(&draft.name)? != draft.name {
        return Err(bad_name(&draft.name));
    }
    if draft.description.chars().count() > MAX_DESCRIPTION_CHARS {
        return Err(too_large(format!("a description has at most {MAX_DESCRIPTION_CHARS} characters")));
    }
    let kept = old.filter(|_| matches!(writer, Writer::User));
    if kept.is_none_or(|old| old.template != draft.template) {
        check_size("template", draft.template.len(), MAX_TEMPLATE_BYTES)?;
    }
    if let Some(schema) =
        draft.parameters.as_ref().filter(|_| kept.is_none_or(|old| old.parameters != draft.parameters))
    {
        check_size("schema", schema.to_string().len(), MAX_SCHEMA_BYTES)?;
        arguments::check_schema(schema)?;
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
