//! Fetches MiniWoB++, and has the harness in `crates/tabhand/benches/eval` play it.

use std::fs::{self, File};
use std::io::{Error, Result};
use std::path::{self, PathBuf};
use std::process::Command;

use clap::Args;

use crate::process::succeed;
use crate::repository;

const VERSION: &str = "1.1.0";
const SHA256: &str = "297006e84219d56ad037e843527ed773a4a82509dc43b6031ec4a3ad3e3e61d9";
const CREDIT: &str = "MiniWoB++ is by OpenAI, Stanford University and the Farama Foundation, under the MIT License: \
    https://miniwob.farama.org";

#[derive(Args)]
#[command(after_help = "Example:\n  cargo xtask eval click-button login-user --episodes 3 -- --agent codex")]
pub struct Eval {
    /// Only these tasks, such as click-button.
    tasks: Vec<String>,
    /// Of each task.
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=1000))]
    episodes: u32,
    /// The first episode's seed. Each further one counts up.
    #[arg(long, default_value_t = 0)]
    seed: u32,
    /// Stop an episode after this many seconds.
    #[arg(long, default_value_t = 300, value_parser = clap::value_parser!(u64).range(1..))]
    seconds: u64,
    /// Write each episode as a line of JSON here [default: target/eval.jsonl].
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// The `html` folder of a copy of MiniWoB++, in place of the one that is fetched.
    #[arg(long, value_name = "DIR")]
    suite: Option<PathBuf>,
    /// Options for `tabhand run`, such as --agent or --model.
    #[arg(last = true)]
    run_options: Vec<String>,
}

impl Eval {
    pub fn run(self) -> Result<()> {
        let Self { tasks, episodes, seed, seconds, out, suite, run_options } = self;
        eprintln!("{CREDIT}");
        let suite = suite.map_or_else(fetch, path::absolute)?;
        let out = out.map_or_else(|| Ok(repository().join("target/eval.jsonl")), path::absolute)?;
        let plan = serde_json::json!({
            "suite": suite, "out": out, "tasks": tasks, "episodes": episodes, "seed": seed, "seconds": seconds,
            "run_options": run_options,
        });
        let bench = ["bench", "--package", "tabhand", "--bench", "eval"];
        succeed(Command::new("cargo").args(bench).env("TABHAND_EVAL_PLAN", plan.to_string()))
    }
}

/// Its pages come in its makers' Python package. Nothing of that is installed or run.
fn fetch() -> Result<PathBuf> {
    let folder = repository().join(format!("target/miniwob-{VERSION}"));
    let unpacked = folder.join("unpacked");
    if !unpacked.exists() {
        let (wanted, partial) = (folder.join("requirements.txt"), folder.join("partial"));
        fs::create_dir_all(&folder)?;
        fs::write(&wanted, format!("miniwob=={VERSION} --hash=sha256:{SHA256}\n"))?;
        let download =
            ["-m", "pip", "download", "--quiet", "--no-deps", "--only-binary=:all:", "--ignore-requires-python"];
        succeed(Command::new("python3").args(download).arg("--dest").arg(&folder).arg("--requirement").arg(wanted))
            .map_err(|cause| {
                Error::other(format!("cannot fetch MiniWoB++ with pip ({cause}); name a copy with --suite"))
            })?;
        let wheel = File::open(folder.join(format!("miniwob-{VERSION}-py3-none-any.whl")))?;
        zip::ZipArchive::new(wheel)?.extract(&partial)?;
        fs::rename(partial, &unpacked)?;
    }
    Ok(unpacked.join("miniwob/html"))
}
