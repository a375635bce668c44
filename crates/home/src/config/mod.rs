//! Settings that are made once: a flag goes first, then the caller's variable, then `config.toml`, then the default.
//!
//! The file is read from the home and from nowhere else, whenever it is needed. It thus holds for every client,
//! whoever started the daemon, and no working folder has a say.

mod file;
pub mod keys;
#[cfg(test)]
mod tests;
mod value;

use std::path::PathBuf;
use std::time::Duration;

use tabhand_protocol::chat::ChatOptions;
use tabhand_protocol::remedy::Remedy;
use tabhand_protocol::{Caller, Error, Result};

use self::file::{ConfigFile, Entry};
pub use self::file::{edit, forget, path, set};
pub use self::keys::{ANSWERER, Key};
pub use self::value::{Value, parse_duration, parse_switch, parse_timeout};
use crate::folder::Home;

/// The provider of a base URL that comes with no other.
pub const COMPATIBLE: &str = "openai-compatible";

pub struct Config {
    path: PathBuf,
    entries: Vec<Entry>,
    variables: Vec<(&'static Key, String)>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Source {
    Environment,
    File { line: usize },
}

impl Config {
    pub fn load(home: &Home, caller: &Caller) -> Result<Self> {
        Self::with_variables(home, |name| caller.var(name).map(str::to_owned))
    }

    pub fn with_variables(home: &Home, variable: impl Fn(&str) -> Option<String>) -> Result<Self> {
        let entries = ConfigFile::read(home)?.entries()?;
        Ok(Self { entries, ..Self::of_variables(home, variable) })
    }

    /// For the daemon's own settings. It starts despite a bad file, and the requests that need the file say what is wrong.
    pub fn of_daemon(home: &Home) -> Self {
        let variable = |name: &str| std::env::var(name).ok().filter(|value| !value.is_empty());
        Self::with_variables(home, variable).unwrap_or_else(|_| Self::of_variables(home, variable))
    }

    fn of_variables(home: &Home, variable: impl Fn(&str) -> Option<String>) -> Self {
        let variables = keys::ALL.iter().filter_map(|key| Some((*key, variable(key.variable)?))).collect();
        Self { path: path(home), entries: Vec::new(), variables }
    }

    /// `None` leaves it to the default.
    pub fn get(&self, key: &Key) -> Result<Option<(Value, Source)>> {
        if let Some(value) = self.variable(key)? {
            return Ok(Some((value, Source::Environment)));
        }
        // A variable that names another agent or provider leaves the file's model behind.
        if let Some((_, field)) = ANSWERER.iter().find(|(known, _)| *known == key)
            && *field(&mut self.answerer()?) != self.entry(key).map(|entry| entry.value.to_string())
        {
            return Ok(None);
        }
        Ok(self.entry(key).map(|entry| (entry.value.clone(), Source::File { line: entry.line })))
    }

    /// Who answers a new conversation, unless its message names another.
    pub fn answerer(&self) -> Result<ChatOptions> {
        let mut given = ChatOptions::default();
        let mut saved = ChatOptions::default();
        for (key, field) in ANSWERER {
            *field(&mut given) = self.variable(key)?.map(|value| value.to_string());
            *field(&mut saved) = self.entry(key).map(|entry| entry.value.to_string());
        }
        Ok(given.over(&saved.over(&ChatOptions::default())))
    }

    pub fn text(&self, key: &Key) -> Result<Option<String>> {
        Ok(self.get(key)?.map(|(value, _)| value.to_string()))
    }

    pub fn switch(&self, key: &Key) -> Result<Option<bool>> {
        Ok(self.get(key)?.map(|(value, _)| value == Value::Switch(true)))
    }

    pub fn flags(&self, key: &Key) -> Result<Vec<String>> {
        Ok(if let Some((Value::Flags(flags), _)) = self.get(key)? { flags } else { Vec::new() })
    }

    pub fn timeout(&self) -> Result<Option<Duration>> {
        self.text(&keys::TIMEOUT)?.as_deref().map(parse_timeout).transpose()
    }

    /// `caller`, as if the key's variable named the file's program.
    pub fn with_program(&self, key: &Key, caller: &Caller) -> Result<Caller> {
        let mut caller = caller.clone();
        if let Some((value, Source::File { .. })) = self.get(key)? {
            let path = value.to_string();
            let full = value::in_home(&path).zip(std::env::home_dir()).map(|(rest, home)| home.join(rest));
            caller.env.insert(key.variable.to_owned(), full.map_or(path, |full| full.display().to_string()));
            // `PATH` may have relative entries, which must not lead into the folder that the command runs in.
            caller.cwd = self.path.parent().map(PathBuf::from);
        }
        Ok(caller)
    }

    /// Says where the value came from that caused `error`.
    pub fn blame(&self, key: &Key, error: Error) -> Error {
        match self.get(key) {
            Ok(Some((_, Source::File { line }))) => {
                let remedy = Remedy::SetConfig { key: key.name.to_owned(), value: "VALUE".to_owned() };
                file::at_line(&self.path, line, error.and_remedy(remedy))
            }
            Ok(Some((_, Source::Environment))) => in_variable(key, error),
            _ => error,
        }
    }

    fn entry(&self, key: &Key) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.key == key)
    }

    fn variable(&self, key: &Key) -> Result<Option<Value>> {
        let Some((_, text)) = self.variables.iter().find(|(known, _)| *known == key) else { return Ok(None) };
        key.read_variable(text).map(Some).map_err(|error| in_variable(key, error))
    }
}

fn in_variable(key: &Key, error: Error) -> Error {
    Error { message: format!("{}: {error}", key.variable), ..error }
}
