//! The kinds of value, as the file, a variable or the command line spells them.

use std::fmt;
use std::path::Path;
use std::time::Duration;

use schemars::JsonSchema;
use serde::Serialize;
use tabhand_protocol::remedy::Remedy;
use tabhand_protocol::{Error, ErrorCode, MAX_TIMEOUT, Result};

use super::Key;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Kind {
    Switch,
    Count,
    Flags,
    Name,
    Profile,
    Time,
    Program,
    Address,
    Level,
}

#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[serde(untagged)]
#[schemars(rename = "SettingValue")]
pub enum Value {
    Switch(bool),
    Count(u32),
    Text(String),
    Flags(Vec<String>),
}

impl Key {
    /// What `config set` was given. Only a list takes several words.
    pub fn read_words(&self, words: &[String]) -> Result<Value> {
        let value = match (self.kind, words) {
            (Kind::Flags, flags) => Some(Value::Flags(flags.to_vec())),
            (_, [word]) => self.read_text(word),
            _ => None,
        };
        self.checked(value).map_err(|error| {
            let example = self.kind.expectation().1.replace('[', "-- ").replace(['"', ',', ']'], "");
            error.with_remedy(Remedy::SetConfig { key: self.name.to_owned(), value: example })
        })
    }

    /// `None` where the default is no single value.
    pub fn default_value(&self) -> Option<Value> {
        let is_literal = matches!(self.kind, Kind::Switch | Kind::Count | Kind::Time | Kind::Level);
        if is_literal { self.read_text(self.default) } else { None }
    }

    pub(super) fn read_toml(&self, item: &toml_edit::Item) -> Result<Value> {
        let texts = |list: &toml_edit::Array| list.iter().map(|each| each.as_str().map(str::to_owned)).collect();
        let value = match self.kind {
            Kind::Switch => item.as_bool().map(Value::Switch),
            Kind::Count => item.as_integer().and_then(|count| count.try_into().ok()).map(Value::Count),
            Kind::Flags => item.as_array().and_then(texts).map(Value::Flags),
            _ => item.as_str().map(|text| Value::Text(text.to_owned())),
        };
        let example = self.kind.expectation().1;
        self.checked(value).map_err(|error| error.with_hint(format!("Write it like this: {} = {example}", self.name)))
    }

    /// Looser than the file: a variable belongs to one command, so a path in it may be relative, and a time is read as its flag is.
    pub(super) fn read_variable(&self, text: &str) -> Result<Value> {
        match self.kind {
            Kind::Flags => Ok(Value::Flags(text.split_whitespace().map(str::to_owned).collect())),
            Kind::Time if parse_timeout(text).is_ok() => Ok(Value::Text(text.to_owned())),
            Kind::Program => Ok(Value::Text(text.to_owned())),
            _ => self.checked(self.read_text(text)).map_err(|error| error.with_hint("Correct it, or unset it.")),
        }
    }

    fn read_text(&self, text: &str) -> Option<Value> {
        match self.kind {
            Kind::Switch => parse_switch(text).ok().map(Value::Switch),
            Kind::Count => text.parse().ok().map(Value::Count),
            _ => Some(Value::Text(text.to_owned())),
        }
    }

    fn checked(&self, value: Option<Value>) -> Result<Value> {
        value.filter(|value| self.kind.allows(value)).ok_or_else(|| {
            Error::new(ErrorCode::Usage, format!("`{}` must be {}", self.name, self.kind.expectation().0))
        })
    }
}

impl Kind {
    fn allows(self, value: &Value) -> bool {
        let is_plain = |text: &str| !text.is_empty() && text.trim() == text && !text.contains(char::is_control);
        match (self, value) {
            (_, Value::Switch(_)) => true,
            (_, Value::Count(count)) => *count > 0,
            (_, Value::Flags(flags)) => {
                flags.iter().all(|flag| flag.starts_with('-') && !flag.contains(" --") && is_plain(flag))
            }
            (_, Value::Text(text)) if !is_plain(text) => false,
            (Self::Profile, Value::Text(name)) => crate::names::check_profile_name(name).is_ok(),
            (Self::Time, Value::Text(time)) => time.ends_with(char::is_alphabetic) && parse_timeout(time).is_ok(),
            // A relative path would let whichever folder a command runs in supply the program.
            (Self::Program, Value::Text(path)) => {
                Path::new(path).is_absolute() || in_home(path).is_some() || !path.contains(['/', '\\'])
            }
            (Self::Address, Value::Text(url)) => tabhand_agent::provider::parse_base(url).is_ok(),
            (Self::Level, Value::Text(level)) => {
                level.parse::<tracing::Level>().is_ok_and(|known| known.as_str().eq_ignore_ascii_case(level))
            }
            (_, Value::Text(_)) => true,
        }
    }

    /// In words, and as an example in TOML.
    fn expectation(self) -> (&'static str, &'static str) {
        match self {
            Self::Switch => ("true or false", "true"),
            Self::Count => ("a whole number above 0", "600"),
            Self::Flags => ("a list of flags, each on its own", r#"["--lang=de", "--disable-gpu"]"#),
            Self::Name => ("one name, with no space around it", r#""NAME""#),
            Self::Profile => ("a name of letters, digits, - and _", r#""work""#),
            Self::Time => ("a time from 1ms to 24h, with its unit", r#""40s""#),
            Self::Program => ("a full path, a path from ~/, or a program's name", r#""~/bin/PROGRAM""#),
            Self::Address => {
                ("an http or https address that holds no password or key", r#""http://127.0.0.1:8080/v1""#)
            }
            Self::Level => ("error, warn, info, debug or trace", r#""debug""#),
        }
    }
}

impl Value {
    pub(super) fn to_toml(&self) -> toml_edit::Value {
        match self {
            Self::Switch(on) => (*on).into(),
            Self::Count(count) => i64::from(*count).into(),
            Self::Text(text) => text.into(),
            Self::Flags(flags) => flags.iter().collect(),
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Switch(on) => on.fmt(f),
            Self::Count(count) => count.fmt(f),
            Self::Text(text) => text.fmt(f),
            Self::Flags(flags) => flags.join(" ").fmt(f),
        }
    }
}

/// The rest of a path that starts in the user's home folder.
pub(super) fn in_home(path: &str) -> Option<&str> {
    path.strip_prefix("~/").or_else(|| path.strip_prefix(r"~\"))
}

pub fn parse_switch(text: &str) -> Result<bool> {
    match text.to_lowercase().as_str() {
        "true" | "t" | "1" | "on" | "yes" | "y" => Ok(true),
        "false" | "f" | "0" | "off" | "no" | "n" | "" => Ok(false),
        _ => Err(Error::new(ErrorCode::Usage, "expected true or false")),
    }
}

/// A bare number is milliseconds.
pub fn parse_duration(text: &str) -> Option<Duration> {
    let (number, unit) = text.split_at(text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len()));
    let seconds = match unit {
        "" | "ms" => 0.001,
        "s" => 1.0,
        "m" => 60.0,
        "h" => 3600.0,
        _ => return None,
    };
    Some(Duration::from_millis((number.parse::<f64>().ok()? * seconds * 1000.0).round() as u64))
}

pub fn parse_timeout(text: &str) -> Result<Duration> {
    let problem = match parse_duration(text) {
        // Nothing finishes that fast, so seconds were meant.
        _ if text.parse::<u8>().is_ok_and(|number| (1..100).contains(&number)) => format!("write {text}s or {text}ms"),
        Some(time) if !time.is_zero() && time <= MAX_TIMEOUT => return Ok(time),
        _ => "expected a time from 1ms to 24h, such as 40s".to_owned(),
    };
    Err(Error::new(ErrorCode::Usage, problem))
}
