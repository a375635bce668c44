//! The project's chores: `cargo xtask --help`.

mod generate;

use std::path::Path;
use std::process::ExitCode;

use clap::Parser;

#[derive(Parser)]
enum Chore {
    /// Write schema/ and web/protocol/ from the protocol crate.
    Generate,
}

fn main() -> ExitCode {
    let outcome = match Chore::parse() {
        Chore::Generate => generate::write(),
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
