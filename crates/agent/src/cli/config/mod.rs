//! Changing a CLI's own default model and effort, only on request, and taking the change back.

mod document;

use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::{Deserialize, Serialize};
use tabhand_protocol::decoding::decode;
use tabhand_protocol::remedy::Listing;
use tabhand_protocol::{Error, ErrorCode, Result};

use self::document::Document;
pub(super) use self::document::parse_json_object;
use super::{CliKind, files};
use crate::Environment;
use crate::dotfile::{MAX_DOTFILE_BYTES, read_up_to, replace_users_file};

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Change {
    pub model: Option<String>,
    pub effort: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Preview {
    pub path: PathBuf,
    /// A unified diff, empty if nothing changes. It has no context lines, since those may hold keys.
    pub diff: String,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Applied {
    pub preview: Preview,
    pub undo: Undo,
}

/// What [`restore`] needs. It holds only the settings that were changed, never a copy of the file.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Undo {
    path: PathBuf,
    created_file: bool,
    settings: Vec<Setting>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
struct Setting {
    key: String,
    before: Option<String>,
    written: String,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Restored {
    pub preview: Preview,
    /// Settings that were edited since, and so were left alone.
    pub kept: Vec<String>,
}

pub fn preview(kind: &CliKind, env: &Environment, change: &Change) -> Result<Preview> {
    plan(kind, env, change).map(|(file, _)| file.preview())
}

/// Writes the change, and reads it back.
pub fn apply(kind: &CliKind, env: &Environment, change: &Change) -> Result<Applied> {
    let (file, settings) = plan(kind, env, change)?;
    file.save()?;
    let saved = File::open(&file.path)?;
    if !settings
        .iter()
        .all(|setting| saved.get(&setting.key).is_ok_and(|value| value.as_ref() == Some(&setting.written)))
    {
        return Err(files::error(&file.path, "it did not read back as written; another program may be changing it"));
    }
    Ok(Applied {
        preview: file.preview(),
        undo: Undo { created_file: file.original.is_none(), path: file.path, settings },
    })
}

/// Puts back each setting that still has the value that [`apply`] wrote.
pub fn restore(undo: &Undo) -> Result<Restored> {
    let mut file = File::open(&undo.path)?;
    let mut kept = Vec::new();
    for Setting { key, before, written } in undo.settings.iter().rev() {
        match file.get(key) {
            Ok(Some(value)) if value == *written => file.document.set(key, before.as_deref()),
            Ok(value) if value == *before => {}
            _ => kept.insert(0, key.clone()),
        }
    }
    if undo.created_file && file.original.is_some() && file.document.is_blank() {
        fs::remove_file(&file.path).map_err(|cause| files::error(&file.path, cause))?;
    } else {
        file.save()?;
    }
    Ok(Restored { preview: file.preview(), kept })
}

pub(super) fn current(kind: &CliKind, env: &Environment, key: &str) -> Option<String> {
    File::open(&path(kind, env).ok()?).ok()?.get(key).ok()?
}

fn path(kind: &CliKind, env: &Environment) -> Result<PathBuf> {
    let folder = kind.config_folder(env)?;
    Ok(folder.join(match kind {
        CliKind::Codex => "config.toml",
        // Where both exist, this one wins.
        CliKind::OpenCode if folder.join("opencode.jsonc").exists() => "opencode.jsonc",
        CliKind::OpenCode => "opencode.json",
        _ => "settings.json",
    }))
}

fn settings<'a>(kind: &CliKind, change: &'a Change) -> Result<Vec<(&'static str, &'a str)>> {
    let refuse = |message: String| {
        Error::new(ErrorCode::Usage, message)
            .with_hint("Pick one of its models and efforts.")
            .and_remedy(Listing::Agents)
    };
    let model = change.model.as_deref();
    let effort = change.effort.as_deref();
    if model.or(effort).is_none()
        || [model, effort].iter().flatten().any(|value| value.trim().is_empty() || value.contains(char::is_control))
    {
        return Err(refuse("name a model or an effort, on one line".into()));
    }
    let halves = model.and_then(|model| model.split_once('/'));
    let settings = match kind {
        CliKind::OpenCode | CliKind::Pi if model.is_some() && halves.is_none() => {
            return Err(refuse(format!("{} names a model as PROVIDER/MODEL", kind.name())));
        }
        CliKind::OpenCode if effort.is_some() => {
            return Err(refuse("OpenCode has no setting for a default effort".into()));
        }
        CliKind::Codex => vec![("model", model), ("model_reasoning_effort", effort)],
        CliKind::Pi => vec![
            ("defaultProvider", halves.unzip().0),
            ("defaultModel", halves.unzip().1),
            ("defaultThinkingLevel", effort),
        ],
        _ => vec![("model", model), ("effortLevel", effort)],
    };
    Ok(settings.into_iter().filter_map(|(key, value)| Some((key, value?))).collect())
}

fn plan(kind: &CliKind, env: &Environment, change: &Change) -> Result<(File, Vec<Setting>)> {
    let mut file = File::open(&path(kind, env)?)?;
    let mut planned = Vec::new();
    for (key, value) in settings(kind, change)? {
        planned.push(Setting { key: key.into(), before: file.get(key)?, written: value.into() });
        file.document.set(key, Some(value));
    }
    Ok((file, planned))
}

struct File {
    path: PathBuf,
    /// `None` if it does not exist.
    original: Option<String>,
    /// What came before the text, which is a byte order mark or nothing. It is written back as it was.
    prefix: String,
    document: Document,
}

impl File {
    fn open(path: &Path) -> Result<Self> {
        let (prefix, original) = match read_up_to(path, MAX_DOTFILE_BYTES) {
            Ok(bytes) => {
                let not_utf8 = || {
                    files::error(path, "it is not UTF-8 text").with_hint("Save it as UTF-8, which the agent needs too.")
                };
                let text = decode(&bytes).ok().filter(|text| !text.contains('\0')).ok_or_else(not_utf8)?;
                // Only a file in UTF-8 ends with the bytes of its own text.
                let prefix = bytes.strip_suffix(text.as_bytes()).and_then(|prefix| str::from_utf8(prefix).ok());
                (prefix.ok_or_else(not_utf8)?.to_owned(), Some(text))
            }
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => (String::new(), None),
            Err(cause) => return Err(files::error(path, cause)),
        };
        let is_toml = path.extension().is_some_and(|extension| extension == "toml");
        let document =
            Document::parse(original.as_deref().unwrap_or_default(), is_toml).map_err(|fault| invalid(path, &fault))?;
        Ok(Self { path: path.into(), original, prefix, document })
    }

    fn get(&self, key: &str) -> Result<Option<String>> {
        self.document.get(key).map_err(|fault| invalid(&self.path, &fault))
    }

    fn preview(&self) -> Preview {
        let name = self.path.display().to_string();
        let edited = self.document.text();
        let diff = similar::TextDiff::from_lines(self.original.as_deref().unwrap_or_default(), &edited);
        Preview {
            path: self.path.clone(),
            diff: diff.unified_diff().context_radius(0).header(&name, &name).to_string(),
        }
    }

    fn save(&self) -> Result<()> {
        let text = self.document.text();
        if text == self.original.as_deref().unwrap_or_default() {
            return Ok(());
        }
        replace_users_file(&self.path, format!("{}{text}", self.prefix).as_bytes())
            .map_err(|cause| files::error(&self.path, cause))
    }
}

fn invalid(path: &Path, fault: &document::Fault) -> Error {
    files::error(path, fault).with_hint("Correct the file, then try again. Nothing was changed.")
}
