//! The project's chores: `cargo xtask --help`.

mod bench;
mod generate;

use std::path::Path;
use std::process::ExitCode;

use clap::Parser;

#[derive(Parser)]
enum Chore {
    /// Write schema/ and web/protocol/ from the protocol crate.
    Generate,
    /// Measure the release binary beside agent-browser.
    Bench {
        /// Only these parts.
        #[arg(value_parser = ["speed", "tables", "agreement"])]
        parts: Vec<String>,
    },
}

fn main() -> ExitCode {
    let outcome = match Chore::parse() {
        Chore::Generate => generate::write(),
        Chore::Bench { parts } => bench::run(&parts),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is in the workspace")
}
