use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use schemars::JsonSchema;
use serde::Serialize;
use tabhand_home::logging::{last_lines, log_files};
use tabhand_protocol::Result;

use crate::app::App;

/// Show the end of the daemon's log
#[derive(Args)]
#[command(after_help = "Example:\n  tabhand logs -n 200")]
pub struct Logs {
    /// How many lines
    #[arg(short = 'n', long, default_value_t = 50)]
    lines: usize,
}

#[derive(Serialize, JsonSchema)]
pub struct LogTail {
    files: Vec<PathBuf>,
    lines: Vec<String>,
}

impl Logs {
    pub fn run(self, app: &App) -> Result<ExitCode> {
        let files = log_files(&app.home);
        let lines = last_lines(&app.home, self.lines)?;
        let text = if files.is_empty() { "there is no log yet".to_owned() } else { lines.join("\n") };
        app.out.done(&LogTail { files, lines }, text)
    }
}
