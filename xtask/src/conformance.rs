//! Installs the component libraries in `web/conformance`, and runs the matrix there on a debug build.

use std::env;
use std::io::Result;
use std::path::PathBuf;
use std::process::Command;

use clap::Args;

use crate::process::succeed;
use crate::repository;

#[derive(Args)]
#[command(after_help = "Example:\n  cargo xtask conformance --library antd --widget date --trace")]
pub struct Conformance {
    /// Only this library, named as in web/conformance/libraries. May be repeated.
    #[arg(long)]
    library: Vec<String>,
    /// Only this kind of widget, such as select or date. May be repeated.
    #[arg(long)]
    widget: Vec<String>,
    /// Print each command and its reply.
    #[arg(long)]
    trace: bool,
}

impl Conformance {
    pub fn run(self) -> Result<()> {
        let install = ["install", "--prefix", "web/conformance", "--no-save", "--ignore-scripts", "--silent"];
        succeed(Command::new("npm").args(install))?;
        succeed(Command::new("cargo").args(["build", "--locked", "--package", "tabhand"]))?;
        let target = env::var_os("CARGO_TARGET_DIR").map_or_else(|| repository().join("target"), PathBuf::from);
        let mut node = Command::new("node");
        node.arg("web/conformance/run.js").arg(target.join("debug/tabhand"));
        node.args(self.library.iter().map(|name| format!("--library={name}")));
        node.args(self.widget.iter().map(|kind| format!("--widget={kind}")));
        if self.trace {
            node.arg("--trace");
        }
        succeed(&mut node)
    }
}
