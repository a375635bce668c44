//! Tells browsers how to start the native host, and keeps a record so that it can be undone.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::{Deserialize, Serialize};
use serde_json::json;
use tabhand_home::extension::{extension_folder, setup_record, unpack_extension};
use tabhand_home::files::replace_file;
use tabhand_home::storage_error;
use tabhand_protocol::relay::{EXTENSION_ID, NATIVE_HOST_NAME};
use tabhand_protocol::{Error, ErrorCode, Result};

use super::locations::{Place, Registration};
use super::{launcher, registry};

const FORMAT: u32 = 1;

/// The content of `setup.json`.
#[derive(Debug, Serialize, Deserialize)]
pub struct Record {
    format: u32,
    /// The program that the launcher runs.
    pub program: PathBuf,
    pub registrations: Vec<Registration>,
    /// Builds of the extension beside our own, such as a store's. The daemon lets them pair too.
    #[serde(default)]
    extension_ids: BTreeSet<String>,
}

pub struct Installation<'a> {
    pub home: &'a Path,
}

impl Installation<'_> {
    pub fn launcher(&self) -> PathBuf {
        self.folder().join(launcher::NAME)
    }

    pub fn record(&self) -> Result<Option<Record>> {
        #[derive(Deserialize)]
        struct Versioned {
            format: u32,
        }
        let path = setup_record(self.home);
        let bytes = match fs::read(&path) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(None),
            read => read.map_err(storage_error("read", &path))?,
        };
        if serde_json::from_slice(&bytes).is_ok_and(|Versioned { format }| format > FORMAT) {
            let message = format!("{} was written by a newer version", path.display());
            return Err(Error::new(ErrorCode::VersionMismatch, message).with_hint("Update Tabhand."));
        }
        serde_json::from_slice(&bytes).map(Some).map_err(|cause| {
            Error::new(ErrorCode::Storage, format!("{} is damaged: {cause}", path.display()))
                .with_hint("Delete that file, then run `tabhand setup`.")
        })
    }

    /// Adds to what was registered `before`.
    pub fn install(
        &self,
        before: Option<Record>,
        wanted: &[Registration],
        extension_id: Option<String>,
    ) -> io::Result<()> {
        let (mut registrations, mut extension_ids) =
            before.map(|record| (record.registrations, record.extension_ids)).unwrap_or_default();
        extension_ids.extend(extension_id);
        let program = lasting_path_of_this_program()?;
        unpack_extension(&extension_folder(self.home))?;
        launcher::write(&self.launcher(), utf8(self.home)?, utf8(&program)?)?;
        let mut outcome = Ok(());
        for registration in wanted {
            match self.register(&registration.place, &extension_ids) {
                Ok(()) if registrations.contains(registration) => {}
                Ok(()) => registrations.push(registration.clone()),
                Err(cause) => outcome = Err(io::Error::other(format!("{}: {cause}", registration.browser))),
            }
        }
        // What did get registered must be on record, for `--remove`.
        if outcome.is_ok() || !registrations.is_empty() {
            self.save(Record { format: FORMAT, program, registrations, extension_ids })?;
        }
        outcome
    }

    /// Removes `only` those registrations, or all. The extension's files go with the last one.
    pub fn remove(&self, record: Record, only: Option<&[Registration]>) -> io::Result<Vec<Registration>> {
        let chosen = |each: &Registration| only.is_none_or(|only| only.iter().any(|one| one.place == each.place));
        let (removed, registrations): (Vec<_>, Vec<_>) = record.registrations.into_iter().partition(chosen);
        // Another home may have taken a registration over since.
        for Registration { place, .. } in removed.iter().filter(|each| self.is_registered(&each.place)) {
            match place {
                Place::File(path) => fs::remove_file(path)?,
                Place::RegistryKey(key) => registry::remove(key)?,
            }
        }
        if registrations.is_empty() && (only.is_none() || !removed.is_empty()) {
            // First, since sessions choose the user's browser for as long as it is there.
            fs::remove_file(setup_record(self.home))?;
            // Windows locks the folder of a host that is running. Nothing starts what is left in it.
            fs::remove_dir_all(self.folder()).ok();
            if extension_folder(self.home).exists() {
                fs::remove_dir_all(extension_folder(self.home))?;
            }
        } else {
            self.save(Record { registrations, ..record })?;
        }
        Ok(removed)
    }

    /// The browser would start this home's host.
    pub fn is_registered(&self, place: &Place) -> bool {
        #[derive(Deserialize)]
        struct Manifest {
            path: PathBuf,
        }
        match place {
            Place::File(path) => fs::read(path).is_ok_and(|bytes| {
                serde_json::from_slice(&bytes).is_ok_and(|Manifest { path }| path == self.launcher())
            }),
            Place::RegistryKey(key) => registry::get(key).is_ok_and(|path| self.shared_manifest() == Path::new(&path)),
        }
    }

    fn register(&self, place: &Place, extension_ids: &BTreeSet<String>) -> io::Result<()> {
        let ids = [EXTENSION_ID].into_iter().chain(extension_ids.iter().map(String::as_str));
        let manifest = json!({
            "name": NATIVE_HOST_NAME,
            "description": "Tabhand",
            "type": "stdio",
            "path": utf8(&self.launcher())?,
            "allowed_origins": ids.map(|id| format!("chrome-extension://{id}/")).collect::<Vec<_>>(),
        });
        let write = |path: &Path| replace_file(path, format!("{manifest:#}\n").as_bytes());
        match place {
            Place::File(path) => write(path),
            Place::RegistryKey(key) => {
                write(&self.shared_manifest())?;
                registry::set(key, utf8(&self.shared_manifest())?)
            }
        }
    }

    fn save(&self, record: Record) -> io::Result<()> {
        replace_file(&setup_record(self.home), &serde_json::to_vec_pretty(&record)?)
    }

    fn folder(&self) -> PathBuf {
        self.home.join("native-host")
    }

    fn shared_manifest(&self) -> PathBuf {
        self.folder().join("manifest.json")
    }
}

/// A package manager's link on `PATH` outlasts the versioned file behind it.
fn lasting_path_of_this_program() -> io::Result<PathBuf> {
    let running = std::env::current_exe()?;
    let same = |found: &PathBuf| found.is_absolute() && found.canonicalize().ok() == running.canonicalize().ok();
    Ok(which::which("tabhand").ok().filter(same).unwrap_or(running))
}

fn utf8(path: &Path) -> io::Result<&str> {
    path.to_str().ok_or_else(|| io::Error::other(format!("browsers need a Unicode path, unlike {}", path.display())))
}
