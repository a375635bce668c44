//! The user's installed agent CLIs, on their own logins. A CLI's process lives for one reply.

mod acp;
mod claude;
mod codex;
mod codex_order;
pub mod config;
mod exchange;
mod files;
mod kind;
mod locate;
mod opencode;
mod peer;
mod pi;

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use async_trait::async_trait;
use parking_lot::Mutex;
use tabhand_protocol::text::clip;
use tabhand_protocol::{Error, ErrorCode, Result};
use tokio::process::Command;

use self::exchange::Exchange;
pub use self::kind::CliKind;
use self::peer::Peer;
use crate::agent::Halt;
use crate::provider::Model;
use crate::{Agent, CliSession, Environment, Outcome, Turn};

/// How CLIs and their providers say that a login is missing or refused.
const NOT_LOGGED_IN: &[&str] = &["401", "/login", "not logged in", "authentication", "api key", "unauthorized"];

/// Programs whose version has passed. Asking takes up to a second, too long to pay for every reply.
static SUPPORTED: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

#[async_trait]
trait Adapter: Sync {
    /// The command that serves `turn`.
    async fn command(&self, cli: &Cli, turn: &Turn) -> Result<Command>;

    /// Sends the message, and serves the CLI until it has ended its turn.
    async fn converse(&self, exchange: &mut Exchange<'_>) -> Result<(), Halt>;

    /// Fills in the login and the models, without asking any model.
    async fn inspect(&self, cli: &Cli, folder: &Path, status: &mut CliStatus) -> Result<()>;

    /// Returns what remains.
    async fn forget(&self, cli: &Cli, session: &CliSession) -> Result<Vec<String>>;
}

pub struct Cli {
    kind: CliKind,
    program: PathBuf,
    search_path: OsString,
    env: Environment,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct CliStatus {
    pub version: Option<String>,
    pub supported: bool,
    /// Whether it says that it has a login or needs none. That login may still be refused.
    pub logged_in: Option<bool>,
    pub models: Vec<Model>,
    pub problem: Option<Error>,
}

impl Cli {
    pub fn find(kind: CliKind, env: &Environment) -> Result<Self> {
        let command = if let CliKind::Acp { command, .. } = &kind { command } else { kind.id() };
        let (program, folders) = locate::locate(command, env).ok_or_else(|| {
            let hint = match kind.facts() {
                Some(facts) => format!("Install it with `npm install -g {}`, or put it on PATH.", facts.package),
                None => format!("Check its command, {command}."),
            };
            Error::new(ErrorCode::NoAgent, format!("{} is not installed", kind.name())).with_hint(hint)
        })?;
        Ok(Self { kind, program, search_path: std::env::join_paths(folders).unwrap_or_default(), env: env.clone() })
    }

    pub fn path(&self) -> &Path {
        &self.program
    }

    /// Starts the CLI in `folder`, which takes up to a few seconds.
    pub async fn status(&self, folder: &Path) -> CliStatus {
        let mut status = CliStatus::default();
        status.problem = self.fill_status(folder, &mut status).await.err().map(|error| self.explain(error));
        status
    }

    async fn fill_status(&self, folder: &Path, status: &mut CliStatus) -> Result<()> {
        self.check_version(folder, status).await?;
        self.kind.adapter().inspect(self, folder, status).await
    }

    /// An older CLI may ignore our restrictions without a word, and keep its shell.
    async fn check_version(&self, folder: &Path, status: &mut CliStatus) -> Result<()> {
        let Some(facts) = self.kind.facts() else { return Ok(()) };
        let printed = self.print(folder, &["--version"]).await?;
        let version = printed.split_whitespace().find(|word| locate::numbers(word).len() >= 3).unwrap_or_default();
        status.version = (!version.is_empty()).then(|| version.into());
        status.supported = locate::numbers(version) >= locate::numbers(facts.oldest_supported);
        if !status.supported {
            return Err(Error::new(
                ErrorCode::NoAgent,
                format!("Tabhand needs {} {} or later", facts.name, facts.oldest_supported),
            )
            .with_hint(format!("Update it, for example with `npm install -g {}`.", facts.package)));
        }
        SUPPORTED.lock().insert(self.program.clone());
        Ok(())
    }

    async fn start(&self, turn: &Turn) -> Result<Peer, Halt> {
        if !SUPPORTED.lock().contains(&self.program) {
            let checked = turn.unless_stopped(self.check_version(&turn.folder, &mut CliStatus::default())).await?;
            checked.map_err(|error| self.explain(error))?;
        }
        Ok(Peer::start(self.kind.name(), self.kind.adapter().command(self, turn).await?)?)
    }

    /// It gets the client's environment, less Tabhand's own settings and key.
    fn command(&self, folder: &Path, args: &[&str]) -> Command {
        let mut command = Command::new(&self.program);
        command.env_clear().envs(self.env.iter().filter(|(name, _)| !name.starts_with("TABHAND_")));
        command.env("PATH", &self.search_path).env("PWD", folder).env("NO_COLOR", "1").current_dir(folder).args(args);
        // npm's .cmd launchers run in cmd.exe, which would look for `node` in that folder first.
        command.envs(cfg!(windows).then_some(("NoDefaultCurrentDirectoryInExePath", "1")));
        command
    }

    /// Runs the CLI for the length of `work`, outside any reply.
    async fn briefly<T>(&self, command: Command, work: impl AsyncFnOnce(&mut Peer) -> Result<T>) -> Result<T> {
        let mut peer = Peer::start(self.kind.name(), command)?;
        let done = work(&mut peer).await;
        peer.end(Duration::from_secs(2)).await;
        done
    }

    async fn print(&self, folder: &Path, args: &[&str]) -> Result<String> {
        self.briefly(self.command(folder, args), Peer::printed).await
    }

    /// A CLI's errors may quote a key from its environment.
    fn mask(&self, text: &str) -> String {
        let is_secret = |name: &str| ["KEY", "TOKEN", "SECRET", "PASSWORD"].iter().any(|word| name.contains(word));
        let secrets = self.env.iter().filter(|(name, value)| is_secret(name) && value.len() >= 8);
        clip(&secrets.fold(text.to_owned(), |text, (_, secret)| text.replace(secret, "[key]")), 600)
    }

    fn explain(&self, error: Error) -> Error {
        let message = self.mask(&error.message);
        let lowercase = error.message.to_lowercase();
        let says = |phrase: &&str| {
            lowercase.match_indices(*phrase).any(|(at, _)| !lowercase[..at].ends_with(char::is_numeric))
        };
        if error.code == ErrorCode::AgentFailed && NOT_LOGGED_IN.iter().any(says) {
            let login = self.kind.facts().map_or("its own command", |facts| facts.login);
            return Error::new(ErrorCode::ModelAuth, message).with_hint(format!("Log in with {login}."));
        }
        Error { message, ..error }
    }
}

#[async_trait]
impl Agent for Cli {
    async fn reply(&self, turn: Turn) -> Outcome {
        match self.start(&turn).await {
            Ok(peer) => Exchange::run(self, &turn, peer).await,
            Err(halt) => Outcome::of(Err(halt)),
        }
    }

    async fn takes_images(&self, model: Option<&str>) -> bool {
        let mut status = CliStatus::default();
        if let (false, Ok(folder)) = (self.kind == CliKind::Claude, tempfile::tempdir()) {
            // If this fails, the reply will fail too, and name the cause.
            self.kind.adapter().inspect(self, folder.path(), &mut status).await.ok();
        }
        let is_chosen = |listed: &&Model| model.map_or(listed.is_default, |model| listed.id == model);
        status.models.iter().find(is_chosen).and_then(|listed| listed.takes_images).unwrap_or(true)
    }

    async fn forget(&self, session: &CliSession) -> Vec<String> {
        self.kind.adapter().forget(self, session).await.unwrap_or_else(|error| {
            vec![format!(
                "{}'s session {} could not be deleted: {}",
                self.kind.name(),
                session.id,
                self.mask(&error.message)
            )]
        })
    }
}
