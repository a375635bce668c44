//! The project's chores: `cargo xtask --help`.

mod apps;
mod baseline;
mod bench;
mod conformance;
mod dist;
mod eval;
mod generate;
mod process;

use std::path::Path;
use std::process::ExitCode;

use clap::Parser;

#[derive(Parser)]
enum Chore {
    /// Write schema/ and web/protocol/ from the protocol crate.
    Generate,
    /// Add what is new in the CLI, its JSON, the MCP tools and the protocol to the baseline. It never shrinks.
    Baseline,
    /// Make this platform's archive and the extension's store zip.
    Dist(dist::Dist),
    /// Measure the release binary beside agent-browser.
    Bench {
        /// Only these parts.
        #[arg(value_parser = ["speed", "tables", "agreement", "panel", "soak"])]
        parts: Vec<String>,
    },
    /// Read and set the widgets of real component libraries, and judge by each library's own state.
    Conformance(conformance::Conformance),
    /// Play MiniWoB++ with a real agent, and score it by the pages' own reward.
    Eval(eval::Eval),
    /// Judge views and actions in real applications, by their pixels, their accessibility tree and their data.
    Apps(apps::Apps),
}

fn main() -> ExitCode {
    let outcome = match Chore::parse() {
        Chore::Generate => generate::write(),
        Chore::Baseline => baseline::grow(),
        Chore::Dist(dist) => dist.run(),
        Chore::Bench { parts } => bench::run(&parts),
        Chore::Conformance(conformance) => conformance.run(),
        Chore::Eval(eval) => eval.run(),
        Chore::Apps(apps) => apps.run(),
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
