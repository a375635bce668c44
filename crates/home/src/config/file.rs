//! `config.toml` as text. An edit changes only its own characters, so comments and layout stay.

use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};

use tabhand_protocol::chat::BUILTIN;
use tabhand_protocol::decoding::decode;
use tabhand_protocol::remedy::Remedy;
use tabhand_protocol::{Error, ErrorCode, Result};
use toml_edit::{Document, Item};

use super::keys::{AGENT, BASE_URL, PROVIDER};
use super::{ANSWERER, COMPATIBLE, Key, Value};
use crate::files;
use crate::folder::{Home, storage_error};

const NAME: &str = "config.toml";
const LOCK_FILE: &str = "config.lock";
const VERSION_KEY: &str = "version";
const VERSION: i64 = 1;

/// It is read for each call, and every setting with a page of comments takes a tenth of this.
const MAX_BYTES: u64 = 64 << 10;

const HEADER: &str = "# Tabhand's settings. `tabhand config` lists them all. Flags and TABHAND_* variables go first.";

pub fn path(home: &Home) -> PathBuf {
    home.path(NAME)
}

pub(super) struct Entry {
    pub key: &'static Key,
    pub value: Value,
    pub line: usize,
}

/// Valid TOML, of a version that we know.
pub(super) struct ConfigFile {
    path: PathBuf,
    document: Document<String>,
}

impl ConfigFile {
    /// A missing file is an empty one.
    pub fn read(home: &Home) -> Result<Self> {
        let path = path(home);
        let bytes = match files::read_up_to(&path, MAX_BYTES) {
            Ok(bytes) => bytes,
            Err(cause) => match cause.kind() {
                io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => Vec::new(),
                io::ErrorKind::FileTooLarge => return Err(too_large(&path)),
                _ => return Err(storage_error("read", &path)(cause).with_hint("Check the file and its permissions.")),
            },
        };
        let text = decode(&bytes).map_err(|damage| {
            let error = Error::new(ErrorCode::Usage, "this is not UTF-8 text").with_hint("Save the file as UTF-8.");
            at_line(&path, damage.line, error)
        })?;
        Self::parse(path, &text)
    }

    fn parse(path: PathBuf, text: &str) -> Result<Self> {
        // The parser's own report quotes the line, which may hold a key pasted by mistake.
        let document = Document::parse(text.to_owned()).map_err(|cause| {
            let error = Error::new(ErrorCode::Usage, cause.message().trim()).with_hint(
                r#"Write each setting once, as name = "value". Put a Windows path in single quotes: 'C:\dir'."#,
            );
            at_line(&path, line_of(text, cause.span().unwrap_or_default().start), error)
        })?;
        let file = Self { path, document };
        let error = match file.document.get(VERSION_KEY).map(Item::as_integer) {
            None | Some(Some(VERSION)) => return Ok(file),
            Some(Some(newer)) if newer > VERSION => {
                let message = format!("the file has format {newer}, and this Tabhand reads only {VERSION}");
                Error::new(ErrorCode::VersionMismatch, message).with_hint("Update Tabhand. The file was not changed.")
            }
            Some(_) => Error::new(ErrorCode::Usage, "`version` is the number of the file's format")
                .with_hint(format!("Write: {VERSION_KEY} = {VERSION}")),
        };
        Err(at_line(&file.path, file.line(VERSION_KEY), error))
    }

    pub fn entries(&self) -> Result<Vec<Entry>> {
        let entry = |(name, item): (&str, &Item)| {
            let line = self.line(name);
            let read = Key::named(name).and_then(|key| Ok(Entry { key, value: key.read_toml(item)?, line }));
            read.map_err(|error| at_line(&self.path, line, if item.is_value() { error } else { no_sections(name) }))
        };
        let settings = self.document.iter().filter(|(name, _)| *name != VERSION_KEY);
        let entries = settings.map(entry).collect::<Result<_>>()?;
        self.contradiction().map_or(Ok(entries), |(key, error)| Err(at_line(&self.path, self.line(key.name), error)))
    }

    fn contradiction(&self) -> Option<(&'static Key, Error)> {
        let agent = self.document.get(AGENT.name)?.as_str().filter(|agent| *agent != BUILTIN)?;
        let key = [&PROVIDER, &BASE_URL].into_iter().find(|key| self.document.contains_key(key.name))?;
        let error = Error::new(ErrorCode::Usage, format!("{agent} runs on its own login, so it takes no {}", key.name));
        Some((
            key,
            error.with_hint("Keep one of the two.").and_remedy(Remedy::UnsetConfig { key: key.name.to_owned() }),
        ))
    }

    fn line(&self, name: &str) -> usize {
        let span = self.document.key(name).and_then(toml_edit::Key::span);
        line_of(self.document.raw(), span.unwrap_or_default().start)
    }

    /// Where a setting's name and its value are.
    fn spans(&self, name: &str) -> Option<(Range<usize>, Range<usize>)> {
        let (key, item) = self.document.get_key_value(name)?;
        key.span().zip(item.as_value()?.span())
    }

    fn with(&self, name: &str, value: Option<&Value>) -> Result<Self> {
        if let Some((section, _)) = self.document.iter().find(|(_, item)| !item.is_value()) {
            return Err(at_line(&self.path, self.line(section), no_sections(section)));
        }
        let mut text = self.document.raw().to_owned();
        let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
        match (self.spans(name), value.map(Value::to_toml)) {
            (Some((_, old)), Some(value)) => text.replace_range(old, &value.to_string()),
            (Some((key, old)), None) => {
                let rest = text[old.end..].trim_start_matches([' ', '\t']);
                let rest = rest.strip_prefix("\r\n").or_else(|| rest.strip_prefix('\n')).unwrap_or(rest);
                text = [text[..key.start].trim_end_matches([' ', '\t']), rest].concat();
            }
            (None, Some(value)) => {
                if text.is_empty() {
                    text = format!("{HEADER}\n{VERSION_KEY} = {VERSION}\n\n");
                }
                text += &format!("{}{name} = {value}{newline}", if text.ends_with('\n') { "" } else { newline });
            }
            (None, None) => {}
        }
        if text.len() as u64 > MAX_BYTES { Err(too_large(&self.path)) } else { Self::parse(self.path.clone(), &text) }
    }

    /// The agent or provider that the file chooses, by name or by what else it sets.
    fn chosen(&self, key: &Key) -> Option<&str> {
        let has = |key: &Key| self.document.contains_key(key.name);
        match self.document.get(key.name) {
            _ if ![&AGENT, &PROVIDER].contains(&key) => None,
            Some(named) => named.as_str(),
            None if *key == AGENT => (has(&PROVIDER) || has(&BASE_URL)).then_some(BUILTIN),
            None => has(&BASE_URL).then_some(COMPATIBLE),
        }
    }

    /// The file's settings that belong to its agent or provider.
    fn belonging_to(&self, key: &Key) -> Vec<&'static str> {
        let later = ANSWERER.iter().skip_while(|(known, _)| *known != key).skip(1);
        later.map(|(key, _)| key.name).filter(|name| self.document.contains_key(name)).collect()
    }
}

/// Another agent or provider takes the place of the last one's settings too, or its key would go to that one's address.
/// Answers with those that it removed, as they were written.
pub fn set(home: &Home, key: &Key, value: Value) -> Result<Vec<String>> {
    let file = ConfigFile::read(home)?;
    let is_another = file.chosen(key).is_some_and(|chosen| chosen != value.to_string());
    let removed = if is_another { file.belonging_to(key) } else { Vec::new() };
    let changes = removed.iter().map(|name| (*name, None)).chain([(key.name, Some(value))]);
    edit(home, &changes.collect::<Vec<_>>())?;
    let spans = removed.iter().filter_map(|name| file.spans(name));
    Ok(spans.map(|(name, value)| file.document.raw()[name.start..value.end].to_owned()).collect())
}

/// The agent or provider `id` is going, so it is no longer the default.
pub fn forget(home: &Home, key: &Key, id: &str) -> Result<()> {
    let file = ConfigFile::read(home)?;
    if file.document.get(key.name).and_then(Item::as_str) != Some(id) {
        return Ok(());
    }
    edit(home, &file.belonging_to(key).into_iter().chain([key.name]).map(|name| (name, None)).collect::<Vec<_>>())
}

/// Sets each key, or removes it for `None`. It works beside a bad setting too, so that it can mend one.
pub fn edit(home: &Home, changes: &[(&str, Option<Value>)]) -> Result<()> {
    let lock = home.lock_file(LOCK_FILE)?;
    lock.lock().map_err(storage_error("lock", &home.path(LOCK_FILE)))?;
    let mut file = ConfigFile::read(home)?;
    let before = file.document.raw().to_owned();
    let was_sound = file.contradiction().is_none();
    for (name, value) in changes {
        let removes_a_typo = value.is_none() && *name != VERSION_KEY && file.document.contains_key(name);
        if !removes_a_typo {
            Key::named(name)?;
        }
        file = file.with(name, value.as_ref())?;
    }
    match file.contradiction() {
        Some((_, error)) if was_sound => Err(error),
        _ if file.document.raw() == before => Ok(()),
        _ => tabhand_agent::replace_users_file(&file.path, file.document.raw().as_bytes())
            .map_err(storage_error("write", &file.path)),
    }
}

pub(super) fn at_line(path: &Path, line: usize, error: Error) -> Error {
    Error { message: format!("{}, line {line}: {error}", path.display()), ..error }
}

fn line_of(text: &str, offset: usize) -> usize {
    text.bytes().take(offset).filter(|byte| *byte == b'\n').count() + 1
}

fn no_sections(name: &str) -> Error {
    Error::new(ErrorCode::Usage, format!("the file has no sections, and `{name}` starts one"))
        .with_hint(r#"Write each setting at the top level, as name = "value"."#)
}

fn too_large(path: &Path) -> Error {
    Error::new(ErrorCode::LimitExceeded, format!("{} may have at most {} KiB", path.display(), MAX_BYTES >> 10))
        .with_hint("Shorten it, or move it away.")
}
