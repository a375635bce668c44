//! MiniWoB++ with the user's own agent. `cargo xtask eval` fetches the suite and runs this.

mod harness;

use std::fs::File;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::{Command, ExitCode};
use std::time::Duration;

use serde::Deserialize;

use crate::harness::{Harness, Summary};

/// As `xtask` hands it over. Arguments would be mixed with Cargo's own.
#[derive(Deserialize)]
struct Plan {
    suite: PathBuf,
    out: PathBuf,
    tasks: Vec<String>,
    episodes: u32,
    seed: u32,
    seconds: u64,
    run_options: Vec<String>,
}

fn main() -> ExitCode {
    // A plain `cargo bench` must not spend anyone's tokens.
    let Ok(plan) = std::env::var("TABHAND_EVAL_PLAN") else {
        eprintln!("skipped: run this through `cargo xtask eval`");
        return ExitCode::SUCCESS;
    };
    match serde_json::from_str(&plan).map_err(io::Error::from).and_then(run) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(Plan { suite, out, tasks, episodes, seed, seconds, run_options }: Plan) -> io::Result<()> {
    let tabhand = || Command::new(env!("CARGO_BIN_EXE_tabhand"));
    let harness = Harness::new(suite, &tabhand, run_options, Duration::from_secs(seconds));
    let known = harness.tasks()?;
    if let Some(unknown) = tasks.iter().find(|task| !known.contains(task)) {
        return Err(io::Error::other(format!("there is no task {unknown}; the tasks are {}", known.join(", "))));
    }
    let (mut log, mut played) = (File::create(&out)?, Vec::new());
    for task in if tasks.is_empty() { &known } else { &tasks } {
        for seed in seed..seed.saturating_add(episodes) {
            let episode = harness.play(task, seed)?;
            writeln!(log, "{}", serde_json::json!(episode))?;
            let reward = episode.reward.map_or("no reward".to_owned(), |reward| format!("reward {reward}"));
            eprintln!("{task}, seed {seed}: {reward}, {}, steps: {}", episode.run.verdict, episode.run.steps);
            played.push(episode);
        }
    }
    println!("{}\n\nEach episode is a line of {}.", Summary(&played), out.display());
    Ok(())
}
