use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Args;
use schemars::JsonSchema;
use serde::Serialize;
use tabhand_home::extension::{extension_folder, unpack_extension};
use tabhand_protocol::relay::EXTENSION_ID;
use tabhand_protocol::{Error, ErrorCode, Result};

use crate::app::App;
use crate::extension::locations::{self, Registration};
use crate::extension::registration::Installation;

/// How this system's file dialog takes a path.
const PASTE_A_PATH: &str = if cfg!(target_os = "macos") {
    "press Cmd+Shift+G and paste its path"
} else if cfg!(windows) {
    "paste its path into the Folder box"
} else {
    "press Ctrl+L and paste its path"
};

/// Connect Tabhand to your own browser
#[derive(Args)]
#[command(
    after_help = "Examples:\n  tabhand setup\n  tabhand setup --user-data-dir ./profile\n  tabhand setup --remove"
)]
pub struct Setup {
    /// Only for the browser that keeps its data in this folder, which is created if need be
    #[arg(long, value_name = "DIR")]
    user_data_dir: Option<PathBuf>,
    /// Also accept the extension with this id, as chrome://extensions shows it: one from a store has its own
    #[arg(long, value_name = "ID", value_parser = extension_id, conflicts_with = "remove")]
    extension_id: Option<String>,
    /// Only write the extension into this folder, for a browser on another machine
    #[arg(long, value_name = "DIR", conflicts_with_all = ["user_data_dir", "extension_id", "remove"])]
    unpack_to: Option<PathBuf>,
    /// Undo it
    #[arg(long)]
    remove: bool,
}

#[derive(Serialize, JsonSchema)]
pub struct SetUp {
    extension_id: String,
    extension_path: PathBuf,
    registered: Vec<Registration>,
}

#[derive(Serialize, JsonSchema)]
pub struct Removed {
    removed: Vec<Registration>,
}

impl Setup {
    pub fn run(self, app: &App) -> Result<ExitCode> {
        let extension_id = self.extension_id.clone().unwrap_or_else(|| EXTENSION_ID.to_owned());
        if let Some(extension_path) = self.unpack_to {
            unpack_extension(&extension_path).map_err(failed)?;
            let text = format!("wrote the extension to {}; load it, then run `tabhand pair`", extension_path.display());
            return app.out.done(&SetUp { extension_id, extension_path, registered: Vec::new() }, text);
        }
        let installation = Installation { home: app.home.root() };
        let record = installation.record()?;
        let folder = self.user_data_dir.map(std::path::absolute).transpose().map_err(failed)?;
        let chosen = folder.as_deref().map(locations::for_user_data_dir);
        if self.remove {
            let removed = record
                .map_or(Ok(Vec::new()), |record| installation.remove(record, chosen.as_deref()))
                .map_err(failed)?;
            let text = match names(&removed) {
                names if names.is_empty() => "no browser was registered".to_owned(),
                names => format!("Unregistered from {names}.\nTo finish, remove Tabhand in chrome://extensions."),
            };
            return app.out.done(&Removed { removed }, text);
        }
        app.home.folder("")?;
        let registered = chosen.unwrap_or_else(locations::installed_browsers);
        let extension_path = extension_folder(app.home.root());
        let again = extension_path.exists();
        let other_build = self.extension_id.filter(|id| id != EXTENSION_ID);
        let text = match &other_build {
            Some(id) if !registered.is_empty() => format!(
                "Registered with {}, also for the extension {id}.\nTurn that off and on in chrome://extensions, then check with `tabhand browsers`.",
                names(&registered)
            ),
            _ => instructions(&registered, &extension_path, again),
        };
        installation.install(record, &registered, other_build).map_err(failed)?;
        app.out.done(&SetUp { extension_id, extension_path, registered }, text)
    }
}

fn instructions(registered: &[Registration], folder: &Path, again: bool) -> String {
    let found = match registered {
        [] => "Found no Chrome, Chromium, Edge, Brave or Arc. Start yours once and run this again, or name its data\n\
               with --user-data-dir. For a Snap or Flatpak browser, load the extension and then run `tabhand pair`."
            .to_owned(),
        registered => format!("Registered with {}.", names(registered)),
    };
    let reload = if again { "If it is loaded already, just press its reload button there.\n" } else { "" };
    format!(
        "{found}\n\n\
         One step is yours, once in each browser profile:\n  \
         1. Open chrome://extensions and turn on Developer mode. Leave it on, or the browser turns Tabhand off.\n  \
         2. Press \"Load unpacked\" and choose this folder. It is hidden, so {PASTE_A_PATH}:\n     {}\n\
         {reload}\n\
         Then check with `tabhand browsers`. New sessions now use your browser; `--browser launch` uses a separate one.\n\
         A session that you have used before keeps its browser until `tabhand close`.",
        folder.display()
    )
}

fn names(registrations: &[Registration]) -> String {
    let mut names: Vec<&str> = registrations.iter().map(|each| each.browser.as_str()).collect();
    names.dedup();
    names.join(", ")
}

fn extension_id(text: &str) -> Result<String> {
    let is_id = text.len() == EXTENSION_ID.len() && text.bytes().all(|letter| matches!(letter, b'a'..=b'p'));
    is_id.then(|| text.to_owned()).ok_or_else(|| crate::cli::usage("an extension's id is 32 letters from a to p"))
}

fn failed(cause: io::Error) -> Error {
    let error = Error::new(ErrorCode::FileError, format!("setup did not finish: {cause}"));
    match cause.kind() {
        io::ErrorKind::DirectoryNotEmpty => error.with_hint("Use a new or empty folder, or move those files away."),
        _ => error,
    }
}
