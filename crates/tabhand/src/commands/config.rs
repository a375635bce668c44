//! `tabhand config`. It works on the file itself, so it needs no daemon and can mend what stops one.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, Subcommand};
use schemars::JsonSchema;
use serde::Serialize;
use tabhand_home::config::{self, Config, Key, Value, keys};
use tabhand_protocol::{Caller, Error, ErrorCode, Result};
use tabhand_sessions::browsers::{default_browser, shown_browser};

use crate::app::App;
use crate::client::token;
use crate::layout::table;
use crate::output::warn;

const EXAMPLES: &str = "\
A flag goes first, then the variable TABHAND_ and the key in capitals, then the config file, then the default.

Examples:
  tabhand config
  tabhand config set timeout 60s";

/// Show each setting and where it comes from, or change the config file
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct ConfigCommand {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(Subcommand)]
enum Action {
    /// Print the value in effect; nothing if Tabhand chooses it each time
    #[command(after_help = "Example:\n  tabhand config get browser")]
    Get { key: String },
    /// Write a setting to the config file, whose comments stay
    #[command(
        after_help = "Examples:\n  tabhand config set headed true\n  tabhand config set chrome_args -- --lang=de --disable-gpu"
    )]
    Set {
        key: String,
        #[arg(required = true)]
        value: Vec<String>,
    },
    /// Remove a setting from the config file
    #[command(after_help = "Example:\n  tabhand config unset headed")]
    Unset { key: String },
    /// Print where the config file is
    #[command(after_help = "Example:\n  tabhand config path")]
    Path,
}

#[derive(Serialize, JsonSchema)]
pub struct ConfigReport {
    path: PathBuf,
    /// Those that the command was about.
    settings: Vec<Setting>,
}

#[derive(Serialize, JsonSchema)]
struct Setting {
    key: &'static str,
    /// Null when Tabhand chooses it each time.
    value: Option<Value>,
    source: SettingSource,
    /// Its line in the file, if it comes from there.
    line: Option<usize>,
    variable: &'static str,
    #[serde(skip)]
    default: &'static str,
}

#[derive(Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum SettingSource {
    Flag,
    Environment,
    File,
    Default,
}

impl ConfigCommand {
    pub fn run(self, app: &App) -> Result<ExitCode> {
        let path = config::path(&app.home);
        let (settings, text) = match self.action {
            None => {
                let settings = effective(app, keys::ALL)?;
                let state = if path.exists() { "" } else { " (not there yet; `tabhand config set` makes it)" };
                let text = format!("{}\n\nFile: {}{state}", table(settings.iter().map(Setting::row)), path.display());
                (settings, text)
            }
            Some(Action::Get { key }) => {
                let settings = effective(app, &[Key::named(&key)?])?;
                let text = settings.iter().flat_map(|setting| &setting.value).map(ToString::to_string).collect();
                (settings, text)
            }
            Some(Action::Set { key, value }) => change(app, &key, Some(Key::named(&key)?.read_words(&value)?))?,
            Some(Action::Unset { key }) => change(app, &key, None)?,
            Some(Action::Path) => (Vec::new(), path.display().to_string()),
        };
        app.out.done(&ConfigReport { path, settings }, text)
    }
}

fn change(app: &App, name: &str, value: Option<Value>) -> Result<(Vec<Setting>, String)> {
    if token().is_some() {
        return Err(Error::new(ErrorCode::Forbidden, "an agent may not change the settings"));
    }
    let mut text = format!("{} {name}", if value.is_some() { "set" } else { "unset" });
    let removed = match value {
        Some(value) => config::set(&app.home, Key::named(name)?, value)?,
        None => config::edit(&app.home, &[(name, None)]).map(|()| Vec::new())?,
    };
    if !removed.is_empty() {
        warn(format_args!("unset what belonged to the last {name}: {}", removed.join(", ")));
    }
    let settings = effective(app, Key::named(name).ok().as_slice()).unwrap_or_else(|error| {
        warn(format_args!("{error}. {}", error.hint));
        Vec::new()
    });
    for setting in &settings {
        let [_, value, source] = setting.row();
        text += &format!("; in effect: {value} ({source})");
        if [keys::LOG.name, keys::IDLE_SECONDS.name].contains(&setting.key) {
            text += "\nThe daemon reads it when it starts; `tabhand daemon stop` ends a running one.";
        }
    }
    Ok((settings, text))
}

/// What to print for the removal of the agent or provider `id`. Ask before it goes.
pub fn removal(app: &App, key: &Key, id: &str) -> Result<String> {
    let default = Config::load(&app.home, &Caller::default())?.get(key)?;
    Ok(match default.filter(|(value, _)| value.to_string() == id) {
        Some(_) => format!("removed {id}; it was the default, so new conversations use the first that is ready"),
        None => format!("removed {id}"),
    })
}

fn effective(app: &App, keys: &[&'static Key]) -> Result<Vec<Setting>> {
    let caller = app.context().caller;
    let config = Config::load(&app.home, &caller)?;
    let setting = |key: &&'static Key| {
        // An empty name asks for no profile.
        let is_lifted = **key == keys::PROFILE && caller.env.get(key.variable).is_some_and(String::is_empty);
        let (value, mut source, line) = match config.get(key)? {
            _ if is_lifted => (None, SettingSource::Environment, None),
            Some((value, config::Source::Environment)) => (Some(value), SettingSource::Environment, None),
            Some((value, config::Source::File { line })) => (Some(value), SettingSource::File, Some(line)),
            None if **key == keys::BROWSER => {
                (Some(Value::Text(default_browser(&app.home).to_owned())), SettingSource::Default, None)
            }
            None => (key.default_value(), SettingSource::Default, None),
        };
        if app.options.typed_settings().any(|(name, _)| name == key.name) {
            source = SettingSource::Flag;
        }
        let shown = |value: Value| Value::Text(shown_browser(&value.to_string()));
        let value = if **key == keys::BROWSER { value.map(shown) } else { value };
        Ok(Setting { key: key.name, value, source, line, variable: key.variable, default: key.default })
    };
    keys.iter().map(setting).collect()
}

impl Setting {
    fn row(&self) -> [String; 3] {
        let source = match self.source {
            SettingSource::Flag => format!("flag --{}", self.key),
            SettingSource::Environment => self.variable.to_owned(),
            SettingSource::File => format!("file, line {}", self.line.unwrap_or_default()),
            SettingSource::Default => "default".to_owned(),
        };
        [self.key.to_owned(), self.value.as_ref().map_or(self.default.to_owned(), ToString::to_string), source]
    }
}
