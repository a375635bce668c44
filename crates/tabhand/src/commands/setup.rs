use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Args;
use serde::Serialize;
use tabhand_daemon::user_browsers::extension_folder;
use tabhand_protocol::relay::EXTENSION_ID;
use tabhand_protocol::{Error, ErrorCode, Result};

use crate::app::App;
use crate::extension::locations::{self, Registration};
use crate::extension::registration::Installation;

/// Connect Tabhand to your own browser
#[derive(Args)]
#[command(
    after_help = "Examples:\n  tabhand setup\n  tabhand setup --user-data-dir ./profile\n  tabhand setup --remove"
)]
pub struct Setup {
    /// Only for the browser that keeps its data in this folder, which is created if need be
    #[arg(long, value_name = "DIR")]
    user_data_dir: Option<PathBuf>,
    /// Undo it
    #[arg(long)]
    remove: bool,
}

#[derive(Serialize)]
struct Installed {
    extension_id: &'static str,
    extension_path: PathBuf,
    registered: Vec<Registration>,
}

#[derive(Serialize)]
struct Removed {
    removed: Vec<Registration>,
}

impl Setup {
    pub fn run(self, app: &App) -> Result<ExitCode> {
        let installation = Installation { home: app.home.root() };
        let folder = self.user_data_dir.map(std::path::absolute).transpose().map_err(failed)?;
        let chosen = folder.as_deref().map(locations::for_user_data_dir);
        if self.remove {
            let removed = installation.remove(chosen.as_deref()).map_err(failed)?;
            let text = match names(&removed) {
                names if names.is_empty() => "no browser was registered".to_owned(),
                names => format!("Unregistered from {names}.\nTo finish, remove Tabhand in chrome://extensions."),
            };
            return app.out.done(&Removed { removed }, text);
        }
        app.home.folder("")?;
        let (registered, extension_path) =
            (chosen.unwrap_or_else(locations::installed_browsers), extension_folder(app.home.root()));
        let again = extension_path.exists();
        installation.install(&registered).map_err(failed)?;
        let text = instructions(&registered, &extension_path, again);
        app.out.done(&Installed { extension_id: EXTENSION_ID, extension_path, registered }, text)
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
         1. Open chrome://extensions and turn on Developer mode.\n  \
         2. Press \"Load unpacked\" and choose this folder:\n     {}\n\
         {reload}\n\
         Then check with `tabhand browsers`. New sessions now use your browser; `--browser launch` uses a separate one.",
        folder.display()
    )
}

fn names(registrations: &[Registration]) -> String {
    let mut names: Vec<&str> = registrations.iter().map(|each| each.browser.as_str()).collect();
    names.dedup();
    names.join(", ")
}

fn failed(cause: io::Error) -> Error {
    Error::new(ErrorCode::FileError, format!("setup did not finish: {cause}"))
}
