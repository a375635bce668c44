//! Has the harness in `web/apps` try the binary on real applications.

use std::io::Result;
use std::path::{self, PathBuf};
use std::process::Command;

use clap::Args;

use crate::process::{succeed, without_network};
use crate::repository;

/// Node 20 has its WebSocket client behind this flag.
const HARNESS: [&str; 2] = ["--experimental-websocket", "web/apps/dist/apps/main.js"];

#[derive(Args)]
#[command(after_help = "Example:\n  cargo xtask apps gitea --only board")]
pub struct Apps {
    /// Only these applications, such as gitea.
    names: Vec<String>,
    /// Only the screens and tasks whose name matches.
    #[arg(long, value_name = "REGEX")]
    only: Option<String>,
    /// Try this binary, in place of a fresh debug build.
    #[arg(long, value_name = "FILE")]
    binary: Option<PathBuf>,
}

impl Apps {
    pub fn run(self) -> Result<()> {
        let binary = self.binary.map_or_else(build, path::absolute)?;
        if !repository().join("web/node_modules").exists() {
            succeed(Command::new("npm").args(["ci", "--prefix", "web", "--ignore-scripts", "--silent"]))?;
        }
        succeed(Command::new("web/node_modules/.bin/tsc").args(["--project", "web/apps"]))?;
        succeed(Command::new("node").args(HARNESS).arg("--fetch").args(&self.names))?;

        let mut trials = without_network("node");
        trials.args(HARNESS).arg("--binary").arg(binary).arg("--out").arg(repository().join("target/apps"));
        if let Some(only) = self.only {
            trials.arg(format!("--only={only}"));
        }
        succeed(trials.args(self.names))
    }
}

/// Cargo puts it beside this program.
fn build() -> Result<PathBuf> {
    succeed(Command::new("cargo").args(["build", "--package", "tabhand"]))?;
    Ok(std::env::current_exe()?.with_file_name("tabhand"))
}
