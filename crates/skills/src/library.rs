//! Finding skills. The library's are plain folders under `skills/`, read afresh each time, so a hand edit just works.

use std::collections::BTreeMap;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use parking_lot::Mutex;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tabhand_agent::cli::CliKind;
use tabhand_home::{Home, environment, storage_error};
use tabhand_protocol::remedy::{Listing, Remedy, SkillRemedy};
use tabhand_protocol::skills::{SCRIPT_FILE, STEPS_FILE, SkillAuthor, SkillInfo, SkillList, SkillProblem, SkillSource};
use tabhand_protocol::{Caller, Error, ErrorCode, Result};

use crate::document::{self, Document, short_digest};
use crate::folders::{children, document_in, recover};
use crate::package::Package;
use crate::{Skill, invalid, paths, unpack, whitelist};

pub const FOLDER: &str = "skills";
/// Inside a skill's folder, so that it moves with the files. No package can bring a hidden file.
pub const RECORD: &str = ".tabhand.json";
pub const SWITCHES: &str = "skills/.switches.json";
pub const VERSION: u32 = 1;

const BUILTIN: &[&str] = &[
    include_str!("builtin/auto_group_tabs.md"),
    include_str!("builtin/close_duplicate_tabs.md"),
    include_str!("builtin/close_inactive_tabs.md"),
];

pub struct Library {
    pub(super) home: Home,
    /// Held for each whole read and write, so that nobody sees a folder halfway replaced.
    pub(super) lock: Mutex<()>,
}

/// What the daemon knows of a skill, whatever its files say.
#[derive(Clone, Serialize, Deserialize)]
pub struct Record {
    pub version: u32,
    pub id: String,
    pub author: SkillAuthor,
    pub source: SkillSource,
    pub location: Option<String>,
    /// Its share of the budget for written skills.
    pub written_bytes: usize,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Switches {
    pub version: u32,
    pub disabled: Vec<String>,
    /// The revision that the user allowed, by id. What another hand changes stops running by itself.
    pub automatic: BTreeMap<String, String>,
}

/// A skill of which only SKILL.md has been read.
#[derive(Clone)]
pub struct Listed {
    pub record: Record,
    pub document: Document,
    pub folder: Option<PathBuf>,
}

pub struct Catalog {
    pub skills: Vec<Listed>,
    pub broken: Vec<(PathBuf, Error)>,
    pub switches: Switches,
}

impl Library {
    pub fn new(home: Home) -> Self {
        Self { home, lock: Mutex::default() }
    }

    pub fn list(&self, caller: &Caller) -> Result<SkillList> {
        let _whole = self.lock.lock();
        let catalog = self.catalog(caller)?;
        let problem = |(folder, error): &(PathBuf, Error)| SkillProblem {
            folder: folder.display().to_string(),
            cause: error.message.clone(),
        };
        let skills = catalog.skills.iter().map(|listed| listed.info(&catalog.switches)).collect();
        Ok(SkillList { skills, problems: catalog.broken.iter().map(problem).collect() })
    }

    pub fn find(&self, caller: &Caller, name: &str) -> Result<Skill> {
        let _whole = self.lock.lock();
        let catalog = self.catalog(caller)?;
        let listed = catalog.get(name)?;
        Ok(Skill { info: listed.info(&catalog.switches), package: listed.package()? })
    }

    pub fn find_enabled(&self, caller: &Caller, name: &str) -> Result<Skill> {
        let skill = self.find(caller, name)?;
        if !skill.info.enabled {
            let error = Error::new(ErrorCode::Conflict, format!("the skill {name} is disabled"));
            return Err(error.with_remedy(Remedy::skill(name, SkillRemedy::Enable)));
        }
        Ok(skill)
    }

    /// Built-ins, then the library, then other folders. An earlier one hides a later one of the same name.
    pub(super) fn catalog(&self, caller: &Caller) -> Result<Catalog> {
        let switches = read_versioned(&self.home.path(SWITCHES))?.unwrap_or_default();
        let mut catalog = Catalog { skills: Vec::new(), broken: Vec::new(), switches };
        for text in BUILTIN {
            let document = Document::parse(text.as_bytes(), "")?;
            let record = Record::new(format!("builtin:{}", document.draft.name), SkillSource::Builtin, None);
            catalog.skills.push(Listed {
                record: Record { author: SkillAuthor::Builtin, ..record },
                document,
                folder: None,
            });
        }
        let library = self.home.path(FOLDER);
        recover(&library)?;
        let others = external_folders(caller).into_iter().map(|root| (root, SkillSource::External));
        for (root, source) in [(library, SkillSource::Written)].into_iter().chain(others) {
            for folder in children(&root).into_iter().filter(|folder| !paths::is_hidden(&unpack::name_of(folder))) {
                catalog.add(folder, source);
            }
        }
        Ok(catalog)
    }
}

impl Record {
    /// A folder that was cloned into the library may bring any record, and a built-in has rights that no other skill has.
    fn is_plausible(&self) -> bool {
        self.id.contains(':')
            && self.author != SkillAuthor::Builtin
            && matches!(self.source, SkillSource::Written | SkillSource::Imported)
    }

    pub fn to_json(&self) -> Vec<u8> {
        format!("{:#}\n", serde_json::json!(self)).into()
    }

    pub fn new(id: String, source: SkillSource, location: Option<String>) -> Self {
        Self { version: VERSION, id, author: SkillAuthor::User, source, location, written_bytes: 0 }
    }
}

impl Catalog {
    fn add(&mut self, folder: PathBuf, source: SkillSource) {
        let Some(file) = document_in(&folder) else { return };
        let external = source == SkillSource::External;
        let location = folder.display().to_string();
        let read = || {
            let stored =
                if external { None } else { read_versioned(&folder.join(RECORD))?.filter(Record::is_plausible) };
            let found = || {
                Record::new(format!("folder:{}", short_digest(&location)), source, external.then(|| location.clone()))
            };
            // UTF-16 takes twice the room.
            let bytes = unpack::read_file(&file, 2 * document::MAX_BYTES as u64 + 2)?;
            let document = Document::parse(&bytes, &unpack::name_of(&folder))?;
            // A folder that was copied by hand brings its original's record along.
            let is_own = |record: &Record| self.skills.iter().all(|other| other.record.id != record.id);
            let record = stored.map_or_else(found, |it| if is_own(&it) { it } else { Record { id: found().id, ..it } });
            Ok(Listed { record, document, folder: Some(folder.clone()) })
        };
        match read() {
            // The user's own copy may have limits that this one lacks, so this must not run in its place.
            Ok(listed) if external && self.broken_in(&listed.document.draft.name).is_some() => {}
            Ok(listed) if self.named(&listed.document.draft.name).is_none() => self.skills.push(listed),
            Ok(_) if external => {}
            Ok(listed) => {
                self.broken.push((folder, invalid(format!("another skill is named {}", listed.document.draft.name))))
            }
            Err(error) => self.broken.push((folder, error)),
        }
    }

    pub fn named(&self, name: &str) -> Option<&Listed> {
        self.skills.iter().find(|listed| listed.document.draft.name == name.to_lowercase() || listed.record.id == name)
    }

    fn broken_in(&self, name: &str) -> Option<&(PathBuf, Error)> {
        self.broken.iter().find(|(folder, _)| unpack::name_of(folder).to_lowercase() == name.to_lowercase())
    }

    pub fn get(&self, name: &str) -> Result<&Listed> {
        let name = name.strip_prefix('/').unwrap_or(name);
        self.named(name).ok_or_else(|| match self.broken_in(name) {
            Some((folder, error)) => Error { message: format!("{}: {error}", folder.display()), ..error.clone() }
                .and_hint("To be rid of it, remove its folder."),
            None => Error::new(ErrorCode::NotFound, format!("there is no skill named {name}"))
                .with_hint("It may have been deleted or renamed. If you meant a message that starts with a slash, put a space before it.")
                .and_remedy(Listing::Skills),
        })
    }
}

impl Listed {
    pub fn is_read_only(&self) -> bool {
        matches!(self.record.source, SkillSource::Builtin | SkillSource::External)
    }

    pub fn has_steps(&self) -> bool {
        self.holds(STEPS_FILE) || self.holds(SCRIPT_FILE)
    }

    fn holds(&self, file: &str) -> bool {
        self.folder.as_ref().is_some_and(|folder| folder.join(file).is_file())
    }

    pub fn info(&self, switches: &Switches) -> SkillInfo {
        let Record { id, author, source, location, .. } = self.record.clone();
        let draft = &self.document.draft;
        let revision = self.document.revision();
        SkillInfo {
            name: draft.name.clone(),
            description: draft.description.clone(),
            read_only: self.is_read_only(),
            enabled: !switches.disabled.contains(&id),
            auto_run: switches.automatic.get(&id) == Some(&revision),
            has_steps: self.has_steps(),
            has_script: self.holds(SCRIPT_FILE),
            parameters: self.document.parameters(),
            tools: whitelist::usable(draft.tools.as_deref()),
            sites: draft.sites.clone(),
            url_patterns: draft.url_patterns.clone(),
            warnings: self.document.warnings.clone(),
            id,
            author,
            source,
            location,
            revision,
        }
    }

    pub fn package(&self) -> Result<Package> {
        let read = self.folder.as_ref().map(|folder| unpack::folder(folder, None, true)).transpose()?;
        let files = read.into_iter().flatten().next().map(|package| package.files).unwrap_or_default();
        Ok(Package { document: self.document.clone(), files })
    }
}

/// Where the user and the agent CLIs keep skills of their own. The first that has a name wins.
fn external_folders(caller: &Caller) -> Vec<PathBuf> {
    let env = environment(caller);
    let clis =
        [CliKind::Claude, CliKind::Codex, CliKind::OpenCode, CliKind::Pi].map(|kind| kind.config_folder(&env).ok());
    let owners = [env.home().map(|home| home.join(".agents"))].into_iter().chain(clis);
    owners.flatten().map(|owner| owner.join("skills")).collect()
}

fn read_versioned<T: DeserializeOwned>(path: &Path) -> Result<Option<T>> {
    let damaged = |cause: serde_json::Error| {
        Error::new(ErrorCode::Storage, format!("cannot read {}: {cause}", path.display()))
            .with_hint("Mend or remove that file.")
    };
    let stored: Value = match fs::read(path) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(None),
        read => serde_json::from_slice(&read.map_err(storage_error("read", path))?).map_err(damaged)?,
    };
    if stored["version"].as_u64() > Some(VERSION.into()) {
        let message = format!("{} was written by a newer Tabhand; it is untouched", path.display());
        return Err(Error::new(ErrorCode::VersionMismatch, message).with_hint("Update Tabhand."));
    }
    serde_json::from_value(stored).map(Some).map_err(damaged)
}
