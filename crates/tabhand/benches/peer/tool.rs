//! The tools that are compared, behind one way of calling them.

use std::path::PathBuf;
use std::time::Instant;

use tabhand_testkit::{Home, Run, UserBrowser, binary};

pub const NAMES: [&str; 3] = ["Launched", "Extension", "agent-browser"];

pub struct Tool {
    /// Its column, as an index into [`NAMES`].
    pub column: usize,
    program: PathBuf,
    _browser: Option<UserBrowser>,
    home: Home,
}

pub struct Timed {
    pub output: String,
    pub ms: f64,
}

impl Tool {
    pub fn launched() -> Self {
        Self { column: 0, program: binary(), _browser: None, home: Home::new() }
    }

    pub fn through_extension() -> Self {
        let home = Home::new();
        Self { column: 1, program: binary(), _browser: Some(UserBrowser::start(&home)), home }
    }

    pub fn peer() -> Self {
        let path = |name| PathBuf::from(std::env::var_os(name).expect("run this through `cargo xtask bench`"));
        let mut home = Home::new().with_env("AGENT_BROWSER_EXECUTABLE_PATH", path("TABHAND_CHROME"));
        if rustix::process::geteuid().is_root() {
            home = home.with_env("AGENT_BROWSER_ARGS", "--no-sandbox");
        }
        Self { column: 2, program: path("TABHAND_BENCH_PEER"), _browser: None, home }
    }

    fn is_peer(&self) -> bool {
        self.column == 2
    }

    /// Times the whole command, from the start of its process.
    pub fn try_run(&self, arguments: &[&str]) -> Result<Timed, Run> {
        let start = Instant::now();
        let run = Run::finish(self.home.program(&self.program).args(arguments).spawn().unwrap());
        let ms = start.elapsed().as_secs_f64() * 1000.0;
        if run.code == 0 { Ok(Timed { output: run.stdout, ms }) } else { Err(run) }
    }

    #[track_caller]
    pub fn run(&self, arguments: &[&str]) -> Timed {
        self.try_run(arguments).unwrap_or_else(|run| panic!("{} {arguments:?}: {run}", NAMES[self.column]))
    }

    pub fn whole_page(&self) -> &'static [&'static str] {
        if self.is_peer() { &["snapshot"] } else { &["snapshot", "--all"] }
    }

    /// The ref on the line of the control with this name.
    pub fn ref_of(&self, name: &str) -> String {
        let view = self.run(self.whole_page()).output;
        let named = view.lines().filter_map(|line| line.split_once(&format!("\"{name}"))).map(|(_, rest)| rest);
        let mut numbers = named.filter_map(|rest| rest.split_once(if self.is_peer() { "ref=e" } else { "@e" }));
        let digits = numbers.next().unwrap_or_else(|| panic!("no {name} in {view}")).1;
        format!("@e{}", digits.split(|c: char| !c.is_ascii_digit()).next().unwrap())
    }

    /// Afterwards nothing of the tool runs, but for the user's own browser.
    pub fn go_cold(&self) {
        self.run(if self.column == 0 { &["daemon", "stop"] } else { &["close"] });
    }

    /// The most memory that its daemon has held. Read from `/proc`, so on Linux only.
    pub fn daemon_peak_mib(&self) -> Option<f64> {
        let pid = if self.is_peer() {
            std::fs::read_to_string(self.home.path().join(".agent-browser/default.pid")).ok()?.trim().parse().ok()?
        } else {
            self.home.daemon_pid()?
        };
        let status = std::fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
        let kib: f64 =
            status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?.trim().strip_suffix(" kB")?.parse().ok()?;
        Some(kib / 1024.0)
    }
}

impl Drop for Tool {
    fn drop(&mut self) {
        if self.is_peer() {
            self.try_run(&["close"]).ok();
        }
    }
}
