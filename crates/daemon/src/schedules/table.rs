//! The schedules on disk, one file each, so that a daemon without any opens no database.

use std::collections::BTreeMap;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tabhand_home::{Home, storage_error};
use tabhand_protocol::remedy::Listing;
use tabhand_protocol::schedules::{Job, Schedule, ScheduleList};
use tabhand_protocol::text::clip_line;
use tabhand_protocol::{Error, ErrorCode, Result};
use tabhand_sessions::{Activity, Hold};
use tokio::sync::Notify;

use super::agenda::Agenda;
use super::calendar::{Calendar, in_zone};
use super::surroundings::Surroundings;
use super::watch::Watch;

const FOLDER: &str = "schedules";
pub const VERSION: u32 = 1;
/// All of them may come due at once, after a sleep, and each run takes a tab and an agent.
const MAX_SCHEDULES: usize = 50;
const TITLE_CHARS: usize = 60;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Record {
    pub version: u32,
    pub id: String,
    pub created_at: i64,
    pub created_by: Option<String>,
    pub job: Job,
    /// Of the task's skill, when the schedule was last saved.
    pub skill_revision: Option<String>,
    /// Present when an agent worded the task. Of the sites that it names, these were free for that agent.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub agents_sites: Option<Vec<String>>,
    pub surroundings: Surroundings,
    pub agenda: Agenda,
    #[serde(default, skip_serializing_if = "Watch::is_new")]
    pub watch: Watch,
}

pub struct Schedules {
    home: Home,
    table: Mutex<Table>,
    presence: Activity,
    changed: Notify,
    /// Held while a schedule is saved or removed, which waits for agents and the keychain.
    pub(super) saving: tokio::sync::Mutex<()>,
}

#[derive(Default)]
struct Table {
    /// Each keeps the daemon from an idle exit.
    records: BTreeMap<String, (Record, Hold)>,
    problems: BTreeMap<String, Error>,
}

impl Record {
    pub fn calendar(&self) -> Result<Calendar> {
        Calendar::new(&self.job.timing, &self.job.time_zone)
    }

    pub fn title(&self) -> String {
        self.job.name.clone().unwrap_or_else(|| clip_line(&self.job.task, TITLE_CHARS))
    }

    pub fn view(&self) -> Schedule {
        Schedule {
            id: self.id.clone(),
            title: self.title(),
            job: self.job.clone(),
            browser: tabhand_sessions::browsers::display_name(&self.surroundings.session),
            profile: self.surroundings.session.profile.clone(),
            paused: self.agenda.paused,
            next_run: self.agenda.next.map(|next| in_zone(next, &self.job.time_zone)),
            runs: self.agenda.runs.clone(),
            created_at: self.created_at,
            created_by: self.created_by.clone(),
        }
    }
}

impl Schedules {
    /// A file that cannot be read is left as it is and reported, and the others run.
    pub fn load(home: Home, presence: Activity) -> Self {
        let mut table = Table::default();
        let folder = home.path(FOLDER);
        let files: Vec<_> = match fs::read_dir(&folder) {
            Ok(entries) => entries.flatten().map(|entry| entry.path()).collect(),
            Err(cause) if cause.kind() == ErrorKind::NotFound => Vec::new(),
            Err(cause) => {
                table.problems.insert(String::new(), storage_error("read", &folder)(cause));
                Vec::new()
            }
        };
        for path in files.iter().filter(|path| path.extension().is_some_and(|extension| extension == "json")) {
            let id = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            match read(path, &id) {
                Ok(record) => drop(table.records.insert(id, (record, presence.hold()))),
                Err(error) => drop(table.problems.insert(id, error)),
            }
        }
        table.problems.values().for_each(|error| tracing::warn!(%error, "a schedule will not run"));
        Self { home, table: Mutex::new(table), presence, changed: Notify::new(), saving: Default::default() }
    }

    pub(super) fn ids(&self) -> Vec<String> {
        self.table.lock().records.keys().cloned().collect()
    }

    pub fn list(&self) -> ScheduleList {
        let table = self.table.lock();
        let mut schedules: Vec<_> = table.records.values().map(|(record, _)| record.view()).collect();
        schedules.sort_by_key(|schedule| schedule.created_at);
        ScheduleList { schedules, problems: table.problems.values().cloned().collect() }
    }

    pub fn get(&self, id: &str) -> Result<Record> {
        self.table.lock().find(id).cloned()
    }

    pub(super) fn running(&self) -> Vec<Record> {
        let table = self.table.lock();
        table.records.values().map(|(record, _)| record).filter(|it| it.agenda.running().is_some()).cloned().collect()
    }

    pub(super) fn check_room(&self) -> Result<()> {
        if self.table.lock().records.len() < MAX_SCHEDULES {
            return Ok(());
        }
        Err(Error::new(ErrorCode::LimitExceeded, format!("there are {MAX_SCHEDULES} schedules, which is the limit"))
            .with_hint("Remove one.")
            .and_remedy(Listing::Schedules))
    }

    pub(super) fn insert(&self, record: Record) -> Result<()> {
        self.write(&record)?;
        self.table.lock().records.insert(record.id.clone(), (record, self.presence.hold()));
        self.changed.notify_one();
        Ok(())
    }

    /// Stores the change before anyone can see it. If `change` or the write fails, nothing has changed.
    pub(super) fn update<T>(&self, id: &str, change: impl FnOnce(&mut Record) -> Result<T>) -> Result<(Record, T)> {
        let mut table = self.table.lock();
        let mut record = table.find(id)?.clone();
        let answer = change(&mut record)?;
        if record == *table.find(id)? {
            return Ok((record, answer));
        }
        if let Err(error) = self.write(&record) {
            if table.problems.insert(id.to_owned(), error.clone()).is_none() {
                tracing::error!(id, %error, "cannot store a schedule");
            }
            return Err(error);
        }
        table.problems.remove(id);
        table.records.entry(id.to_owned()).and_modify(|(kept, _)| kept.clone_from(&record));
        self.changed.notify_one();
        Ok((record, answer))
    }

    pub(super) fn remove(&self, id: &str) -> Result<Record> {
        let mut table = self.table.lock();
        let record = table.find(id)?.clone();
        let path = self.path(id);
        match fs::remove_file(&path) {
            Err(cause) if cause.kind() != ErrorKind::NotFound => return Err(storage_error("remove", &path)(cause)),
            _ => {}
        }
        table.records.remove(id);
        table.problems.remove(id);
        self.changed.notify_one();
        Ok(record)
    }

    pub(super) async fn changed(&self) {
        self.changed.notified().await;
    }

    fn write(&self, record: &Record) -> Result<()> {
        self.home.folder(FOLDER)?;
        let text = format!("{:#}\n", serde_json::json!(record));
        Ok(tabhand_store::write_durably(&self.path(&record.id), text.as_bytes())?)
    }

    fn path(&self, id: &str) -> PathBuf {
        self.home.path(FOLDER).join(format!("{id}.json"))
    }
}

impl Table {
    fn find(&self, id: &str) -> Result<&Record> {
        self.records.get(id).map(|(record, _)| record).ok_or_else(|| {
            self.problems.get(id).cloned().unwrap_or_else(|| {
                Error::new(ErrorCode::NotFound, format!("there is no schedule {}", clip_line(id, TITLE_CHARS)))
                    .with_remedy(Listing::Schedules)
            })
        })
    }
}

fn read(path: &Path, id: &str) -> Result<Record> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }
    let damaged = |cause: &dyn std::fmt::Display| {
        Error::new(ErrorCode::Storage, format!("cannot read the schedule in {}: {cause}", path.display()))
            .with_hint("Mend or remove that file, then restart the daemon.")
    };
    let bytes = fs::read(path).map_err(|cause| damaged(&cause))?;
    let Versioned { version } = serde_json::from_slice(&bytes).map_err(|cause| damaged(&cause))?;
    if version > VERSION {
        let message = format!("the schedule in {} is from a newer Tabhand, and was left untouched", path.display());
        return Err(Error::new(ErrorCode::VersionMismatch, message).with_hint("Update Tabhand."));
    }
    let record: Record = serde_json::from_slice(&bytes).map_err(|cause| damaged(&cause))?;
    record.calendar().map_err(|cause| damaged(&cause))?;
    // A copy of the file would share the original's runs and key.
    if record.id == id { Ok(record) } else { Err(damaged(&"the file is not named after its id")) }
}
