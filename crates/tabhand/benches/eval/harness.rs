//! Plays MiniWoB++ episodes through `tabhand run`, and scores each by its page's own reward.

use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{fmt, fs, io, thread};

use serde::{Deserialize, Serialize};
use tabhand_protocol::chat::{ChatState, TokenUsage, Verdict};
use tabhand_testkit::process::{Signal, signal};
use tabhand_testkit::{Answer, Run, Site};

const SCRIPT: &str = include_str!("episode.js");
const PREVIEW_SESSION: &str = "eval-preview";

pub struct Harness<'a> {
    /// The suite's `html` folder.
    suite: PathBuf,
    site: Site,
    /// Makes the command that starts `tabhand`.
    tabhand: &'a dyn Fn() -> Command,
    run_options: Vec<String>,
    time_limit: Duration,
}

#[derive(Debug, Serialize)]
pub struct Episode {
    pub task: String,
    pub seed: u32,
    pub instruction: String,
    /// The page's first, without its time penalty. Absent if the agent never ended the episode.
    pub reward: Option<f64>,
    #[serde(flatten)]
    pub run: Outcome,
}

/// What `tabhand run --json` reports.
#[derive(Debug, Serialize, Deserialize)]
pub struct Outcome {
    pub conversation: String,
    pub state: ChatState,
    pub verdict: Verdict,
    pub steps: u32,
    pub usage: TokenUsage,
}

impl Episode {
    /// The suite's own binary measure, under which partial credit is a failure.
    pub fn succeeded(&self) -> bool {
        self.reward == Some(1.0)
    }
}

impl<'a> Harness<'a> {
    pub fn new(
        suite: PathBuf,
        tabhand: &'a dyn Fn() -> Command,
        run_options: Vec<String>,
        time_limit: Duration,
    ) -> Self {
        let site = Site::start();
        ["core", "common"].iter().for_each(|folder| site.folder(&format!("/{folder}/"), suite.join(folder)));
        Self { suite, site, tabhand, run_options, time_limit }
    }

    pub fn tasks(&self) -> io::Result<Vec<String>> {
        let files = fs::read_dir(self.suite.join("miniwob"))?.flatten().map(|entry| entry.file_name());
        let mut tasks: Vec<_> =
            files.filter_map(|name| Some(name.to_str()?.strip_suffix(".html")?.to_owned())).collect();
        tasks.sort();
        Ok(tasks)
    }

    /// An error is the harness's or the setup's, never the agent's, and so must not be scored.
    pub fn play(&self, task: &str, seed: u32) -> io::Result<Episode> {
        let html = fs::read_to_string(self.suite.join(format!("miniwob/{task}.html")))?;
        let page = format!(r#"{html}<script id="episode" data-seed="{seed}">{SCRIPT}</script>"#);
        let serve = |path: &str| {
            let page = page.clone();
            self.site.route(path, move |_| Answer::new("text/html; charset=utf-8", page.clone()))
        };
        let marks = |what: &str, path: &str| self.site.marks(&format!("{what} {path}"));

        // The task must come from the user's side, as page text is only data. The seed makes both loads alike.
        let (preview, path) = (format!("/preview/{task}-{seed}"), format!("/task/{task}-{seed}"));
        let opened = self.tabhand(&["--session", PREVIEW_SESSION, "open", &serve(&preview)]).output()?;
        let instruction = marks("instruction", &preview).pop().and_then(|said| said.as_str().map(str::to_owned));
        let not_shown =
            || io::Error::other(format!("{task} did not start: {}", String::from_utf8_lossy(&opened.stdout)));
        let instruction = instruction.ok_or_else(not_shown)?;

        let url = serve(&path);
        let prompt =
            format!("Open {url} and do this there: {instruction}\nYou have one attempt, so do not reload the page.");
        let run = self.run(&prompt)?;
        if marks("instruction", &path).iter().any(|said| *said != instruction) {
            return Err(io::Error::other(format!("{task} does not give the same problem twice for seed {seed}")));
        }
        let reward = marks("reward", &path).first().and_then(|reward| reward.as_f64());
        Ok(Episode { task: task.to_owned(), seed, instruction, reward, run })
    }

    fn run(&self, prompt: &str) -> io::Result<Outcome> {
        #[derive(Deserialize)]
        struct Report {
            data: Option<Outcome>,
        }
        let only_here = format!("127.0.0.1:{}", self.site.port());
        let child = self.tabhand(&["run", prompt, "--sites", &only_here]).args(&self.run_options).spawn()?;
        let (pid, (ended, waiting)) = (child.id(), mpsc::channel());
        thread::spawn(move || ended.send(Run::finish(child)));
        let run = match waiting.recv_timeout(self.time_limit) {
            Err(RecvTimeoutError::Timeout) => {
                // As Ctrl-C: the run stops, and still reports.
                signal(pid, Signal::INT);
                waiting.recv().map_err(io::Error::other)?
            }
            run => run.map_err(io::Error::other)?,
        };
        // Exit 3 is a missing browser, model or key.
        let outcome = serde_json::from_str::<Report>(&run.stdout).ok().and_then(|report| report.data);
        match outcome {
            Some(outcome) if run.code != 3 => Ok(outcome),
            _ => Err(io::Error::other(format!("tabhand run could not work: {run}"))),
        }
    }

    fn tabhand(&self, arguments: &[&str]) -> Command {
        let mut command = (self.tabhand)();
        command.args(["--json", "--browser", "launch"]).args(arguments);
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }
}

impl Drop for Harness<'_> {
    fn drop(&mut self) {
        self.tabhand(&["--session", PREVIEW_SESSION, "close"]).output().ok();
    }
}

/// The totals, as Markdown.
pub struct Summary<'a>(pub &'a [Episode]);

impl fmt::Display for Summary<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (episodes, all) = (self.0, self.0.len().max(1) as f64);
        let count = |holds: &dyn Fn(&Episode) -> bool| episodes.iter().filter(|episode| holds(episode)).count();
        let share = |count: usize| format!("{count} of {} ({:.1}%)", episodes.len(), 100.0 * count as f64 / all);
        let mean = |of: fn(&Outcome) -> u64| episodes.iter().map(|episode| of(&episode.run)).sum::<u64>() as f64 / all;
        let with = |verdict, succeeded| count(&|it| it.run.verdict == verdict && it.succeeded() == succeeded);
        // The other two verdicts claim neither success nor failure.
        let disagreed = with(Verdict::ChecksPassed, false) + with(Verdict::Blocked, true);

        writeln!(f, "| | |\n|---|--:|")?;
        writeln!(f, "| Succeeded, by the page's reward | {} |", share(count(&Episode::succeeded)))?;
        writeln!(f, "| The verdict disagreed with the reward | {} |", share(disagreed))?;
        writeln!(
            f,
            "| The run failed or was stopped | {} |",
            share(count(&|it| it.run.state != ChatState::Completed))
        )?;
        writeln!(f, "| Steps an episode | {:.1} |", mean(|run| run.steps.into()))?;
        writeln!(f, "| Input tokens an episode | {:.0} |", mean(|run| run.usage.input))?;
        writeln!(f, "| Of those, cached | {:.0} |", mean(|run| run.usage.cached))?;
        writeln!(f, "| Output tokens an episode | {:.0} |", mean(|run| run.usage.output))?;
        write!(f, "\n| Verdict | Succeeded | Did not |\n|---|--:|--:|")?;
        for verdict in [
            Verdict::ChecksPassed,
            Verdict::SomeChecksPassed,
            Verdict::AlreadySo,
            Verdict::NotChecked,
            Verdict::Blocked,
        ] {
            write!(f, "\n| {verdict} | {} | {} |", with(verdict, true), with(verdict, false))?;
        }
        Ok(())
    }
}
