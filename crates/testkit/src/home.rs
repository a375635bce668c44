//! A scratch user: a home folder, a cleared environment and the real binary.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::{env, fmt, thread};

use serde_json::Value;
use tempfile::TempDir;

/// What programs need to start at all. Keys and logins are not among them.
const INHERITED: [&str; 5] = ["PATH", "TABHAND_CHROME", "TABHAND_CHROME_ARGS", "SYSTEMROOT", "TMPDIR"];

/// Stops its daemon when dropped.
pub struct Home {
    folder: TempDir,
    env: BTreeMap<OsString, OsString>,
}

impl Home {
    #[expect(clippy::new_without_default, reason = "it creates a folder")]
    pub fn new() -> Self {
        let folder = tempfile::Builder::new().prefix("tabhand-").tempdir().unwrap();
        let (user, state) = (folder.path().to_owned(), folder.path().join("state"));
        let env = INHERITED.iter().filter_map(|name| Some((name.into(), env::var_os(name)?))).collect();
        let home =
            Self { folder, env }.with_env("HOME", &user).with_env("USERPROFILE", &user).with_env("TABHAND_HOME", state);
        home.with_env("LANG", "C.UTF-8").with_env("TABHAND_KEYCHAIN", "off")
    }

    /// Sets a variable for every later command.
    #[must_use]
    pub fn with_env(mut self, name: &str, value: impl AsRef<OsStr>) -> Self {
        self.env.insert(name.into(), value.as_ref().into());
        self
    }

    /// `HOME`, and the working folder of every command.
    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    /// `TABHAND_HOME`.
    pub fn state(&self) -> PathBuf {
        self.env[OsStr::new("TABHAND_HOME")].clone().into()
    }

    /// Any program, as this user.
    pub fn program(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.env_clear().envs(&self.env).current_dir(self.path());
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = self.program(binary());
        command.args(arguments);
        command
    }

    pub fn spawn(&self, arguments: &[&str]) -> Child {
        self.command(arguments).spawn().unwrap()
    }

    pub fn run(&self, arguments: &[&str]) -> Run {
        Run::finish(self.spawn(arguments))
    }

    pub fn run_with_stdin(&self, arguments: &[&str], input: impl AsRef<[u8]>) -> Run {
        let mut child = self.command(arguments).stdin(Stdio::piped()).spawn().unwrap();
        let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref().to_vec());
        thread::spawn(move || stdin.write_all(&input));
        Run::finish(child)
    }

    /// Runs a command that must succeed, and returns its text without the boundary or the last line break.
    #[track_caller]
    pub fn ok(&self, arguments: &[&str]) -> String {
        let run = self.run(&[&["--raw"], arguments].concat());
        assert_eq!(run.code, 0, "{arguments:?}: {run}");
        run.stdout.strip_suffix('\n').unwrap_or(&run.stdout).to_owned()
    }

    /// Runs a command that must succeed, and returns its `data`.
    #[track_caller]
    pub fn data(&self, arguments: &[&str]) -> Value {
        let run = self.run(&[&["--json"], arguments].concat());
        assert_eq!(run.code, 0, "{arguments:?}: {run}");
        run.json()["data"].take()
    }

    /// Runs a command that must fail.
    #[track_caller]
    pub fn error(&self, arguments: &[&str]) -> Failure {
        self.run(&[&["--json"], arguments].concat()).failure()
    }

    pub fn daemon_pid(&self) -> Option<u32> {
        self.data(&["status"])["daemon"]["pid"].as_u64().map(|pid| pid as u32)
    }
}

impl Drop for Home {
    fn drop(&mut self) {
        if thread::panicking() {
            eprintln!("the daemon's log:\n{}", self.run(&["logs"]).stdout);
        }
        let _ = self.command(&["daemon", "stop"]).env_remove("TABHAND_TOKEN").output();
    }
}

/// The `tabhand` that Cargo built beside the running test.
pub fn binary() -> PathBuf {
    let test = env::current_exe().unwrap();
    test.ancestors().nth(2).unwrap().join(format!("tabhand{}", env::consts::EXE_SUFFIX))
}

/// A finished command.
#[derive(Debug)]
pub struct Run {
    /// -1 after a signal.
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

#[derive(Debug)]
pub struct Failure {
    pub exit: i32,
    pub code: String,
    pub message: String,
    pub hint: String,
}

impl Run {
    pub fn finish(child: Child) -> Self {
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        Self { code: output.status.code().unwrap_or(-1), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|cause| panic!("stdout is not JSON ({cause}): {self}"))
    }

    /// The error of a `--json` command.
    #[track_caller]
    pub fn failure(&self) -> Failure {
        let json = self.json();
        assert!(self.code != 0 && json["success"] == false, "expected a failure: {self}");
        let field = |name: &str| json["error"][name].as_str().unwrap().to_owned();
        Failure { exit: self.code, code: field("code"), message: field("message"), hint: field("hint") }
    }
}

impl fmt::Display for Run {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "exit {}\nstdout: {}\nstderr: {}", self.code, self.stdout, self.stderr)
    }
}
