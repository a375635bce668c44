//! Changing the library: saving, importing, deleting and switching.

use std::collections::BTreeMap;
use std::fs;

use tabhand_home::storage_error;
use tabhand_protocol::remedy::Remedy;
use tabhand_protocol::skills::{SaveSkill, SkillAuthor, SkillInfo, SkillSource, SwitchSkill};
use tabhand_protocol::{Caller, Error, ErrorCode, Result};

use crate::document::Document;
use crate::folders::replace;
use crate::library::{FOLDER, Library, Listed, Record, SWITCHES, Switches, VERSION};
use crate::package::Package;
use crate::rules::{Writer, changeable, check_automatic, check_budget, checked, follows_template, written_bytes};
use crate::{invalid, paths, schema, unpack};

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
        let catalog = self.catalog(caller)?;
        let old = save.skill.as_deref().map(|name| catalog.get(name).and_then(changeable)).transpose()?;
        if old.zip(save.revision).is_some_and(|(old, seen)| old.document.revision() != seen) {
            let error = Error::new(ErrorCode::Conflict, "the skill has changed since you read it");
            return Err(error.with_hint("Read it again, and repeat your change."));
        }
        let earlier = old.map(|old| &old.document);
        let mut draft = save.draft;
        if follows_template(&draft, old) {
            draft.parameters = schema::of_template(&draft.template);
        }
        let document = Document::write(&checked(draft, earlier.map(|it| &it.draft), writer)?, earlier)?;
        let name = document.draft.name.clone();
        if let Some(other) = catalog.named(&name).filter(|other| old.is_none_or(|old| old.record.id != other.record.id))
        {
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
        record.written_bytes = written_bytes(&package, record.source);
        check_budget(&catalog, &record)?;
        let stays_automatic = old.is_some_and(|old| old.info(&catalog.switches).auto_run)
            && matches!(writer, Writer::User)
            && check_automatic(&package.document).is_ok();
        let place = old.and_then(|old| old.folder.clone()).map_or_else(|| self.free_folder(&name), Ok)?;
        match old {
            Some(_) => self.rewrite(&place, &package.document, files, &record)?,
            None => replace(&place, self.stage(&package, &record)?.path())?,
        }
        // The folder follows a new name where it can. The skill is whole either way.
        let place = self.free_folder(&name).ok().filter(|new| fs::rename(&place, new).is_ok()).unwrap_or(place);

        let listed = Listed { record, document: package.document, folder: Some(place) };
        let mut switches = catalog.switches;
        if switches.automatic.remove(&listed.record.id).is_some() {
            if stays_automatic {
                switches.automatic.insert(listed.record.id.clone(), listed.document.revision());
            }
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
        let mut catalog = self.catalog(&Caller::default())?;
        let mut ready = Vec::new();
        for package in one_of_each(packages)? {
            let old = catalog.named(package.name()).map(changeable).transpose()?;
            // Its folder may hold what no package does, such as a .git, so it is replaced only for a difference.
            if let Some(same) = old.filter(|old| old.package().is_ok_and(|old| old == package)) {
                ready.push((None, same.clone()));
                continue;
            }
            if !may_replace && let Some(old) = old {
                return Err(taken(old).with_hint("Rename it first, or replace it.").and_remedy(Remedy::Replace));
            }
            let new = new_record(SkillSource::Imported, from.clone());
            let record = Record { id: old.map_or(new.id, |old| old.record.id.clone()), ..new };
            let place = old.and_then(|old| old.folder.clone()).map_or_else(|| self.free_folder(package.name()), Ok)?;
            let staged = self.stage(&package, &record)?;
            ready.push((Some(staged), Listed { record, document: package.document, folder: Some(place) }));
        }
        let move_in = |(staged, listed): (Option<tempfile::TempDir>, Listed)| {
            if let Some((staged, place)) = staged.zip(listed.folder.as_ref()) {
                // The revision covers only SKILL.md, and the other files instruct too.
                if catalog.switches.automatic.remove(&listed.record.id).is_some() {
                    self.store(&mut catalog.switches)?;
                }
                replace(place, staged.path())?;
            }
            Ok(listed.info(&catalog.switches))
        };
        ready.into_iter().map(move_in).collect()
    }

    pub fn delete(&self, caller: &Caller, name: &str) -> Result<SkillInfo> {
        let _whole = self.lock.lock();
        let mut catalog = self.catalog(caller)?;
        let listed = changeable(catalog.get(name)?)?;
        let info = listed.info(&catalog.switches);
        let bin = self.scratch()?;
        if let Some(folder) = &listed.folder {
            fs::rename(folder, bin.path().join("skill")).map_err(storage_error("remove", folder))?;
        }
        catalog.switches.disabled.retain(|id| *id != info.id);
        catalog.switches.automatic.remove(&info.id);
        self.store(&mut catalog.switches).map(|()| info)
    }

    pub fn switch(&self, caller: &Caller, switch: &SwitchSkill) -> Result<SkillInfo> {
        let _whole = self.lock.lock();
        let mut catalog = self.catalog(caller)?;
        let SkillInfo { id, revision, .. } = catalog.get(&switch.skill)?.info(&catalog.switches);
        if let Some(enabled) = switch.enabled {
            catalog.switches.disabled.retain(|other| *other != id);
            if !enabled {
                catalog.switches.disabled.push(id.clone());
            }
        }
        match switch.auto_run {
            Some(true) => {
                check_automatic(&catalog.get(&id)?.document)?;
                catalog.switches.automatic.insert(id.clone(), revision);
            }
            Some(false) => drop(catalog.switches.automatic.remove(&id)),
            None => {}
        }
        self.store(&mut catalog.switches)?;
        Ok(catalog.get(&id)?.info(&catalog.switches))
    }

    fn store(&self, switches: &mut Switches) -> Result<()> {
        switches.version = VERSION;
        self.home.folder(FOLDER)?;
        self.home.write(SWITCHES, format!("{:#}\n", serde_json::json!(switches)).as_bytes())
    }
}

fn new_record(source: SkillSource, location: Option<String>) -> Record {
    // No name has a colon.
    Record::new(format!("skill:{:016x}", rand::random::<u64>()), source, location)
}

fn taken(other: &Listed) -> Error {
    Error::new(ErrorCode::Conflict, format!("there is already a skill named {}", other.document.draft.name))
        .with_hint("Pick another name, or change that one.")
}

/// A repository often holds a copy of the same skill for each agent.
fn one_of_each(packages: Vec<Package>) -> Result<impl Iterator<Item = Package>> {
    let mut by_name = BTreeMap::new();
    for package in packages {
        let name = package.name().to_owned();
        if by_name.insert(name.clone(), package).is_some_and(|twin| twin != by_name[&name]) {
            let error = invalid(format!("it holds two skills named {name}, which differ"));
            return Err(error
                .with_hint("Pick one by its path, such as skills/NAME.")
                .and_remedy(Remedy::flag("--only PATH")));
        }
    }
    Ok(by_name.into_values())
}
