//! Teaches shell agents to use Tabhand.

mod copy;

use std::env;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Args;
use schemars::JsonSchema;
use serde::Serialize;
use tabhand_protocol::{Error, ErrorCode, Result};

use self::copy::{Origin, Outcome, Skill};
use crate::app::App;

const BUNDLED: &str = include_str!("SKILL.md");

/// Install Tabhand's SKILL.md into the agent harnesses found; your edits are never overwritten
#[derive(Args)]
#[command(
    after_help = "Examples:\n  tabhand install-skill\n  tabhand install-skill --dir .agents/skills\n  tabhand install-skill --from my/SKILL.md"
)]
pub struct InstallSkill {
    /// Install into this skills folder only
    #[arg(long)]
    dir: Option<PathBuf>,
    /// Install this file of yours, which later runs then leave alone
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// Print the bundled skill, and install nothing
    #[arg(long, conflicts_with_all = ["dir", "from"])]
    print: bool,
}

#[derive(Serialize, JsonSchema)]
pub struct BundledSkill {
    skill: &'static str,
}

#[derive(Serialize, JsonSchema)]
pub struct InstalledSkills<'a> {
    skills: &'a [Installed],
}

#[derive(Serialize, JsonSchema)]
struct Installed {
    harness: &'static str,
    path: PathBuf,
    #[serde(flatten)]
    state: State,
}

#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
enum State {
    Present { outcome: Outcome, origin: Origin },
    Failed { error: Error },
}

impl InstallSkill {
    pub fn run(self, app: &App) -> Result<ExitCode> {
        if self.print {
            return app.out.done(&BundledSkill { skill: BUNDLED }, BUNDLED);
        }
        let skill = match &self.from {
            Some(path) => Skill { text: read_own(path)?, origin: Origin::Custom },
            None => Skill { text: BUNDLED.into(), origin: Origin::Bundled },
        };
        let folders = self.dir.map_or_else(found_harnesses, |dir| vec![("folder", dir)]);
        if folders.is_empty() {
            return Err(Error::new(ErrorCode::NotFound, "found no agent harness in your home folder")
                .with_hint("Name its skills folder with --dir, such as --dir ~/.agents/skills."));
        }
        let skills: Vec<_> = folders.into_iter().map(|(harness, folder)| install(&skill, harness, &folder)).collect();
        let text = skills.iter().map(describe).collect::<Vec<_>>().join("\n");
        let data = InstalledSkills { skills: &skills };
        match skills
            .iter()
            .find_map(|skill| if let State::Failed { error } = &skill.state { Some(error) } else { None })
        {
            Some(error) => app.out.partly_done(&data, text, error),
            None => app.out.done(&data, text),
        }
    }
}

/// As UTF-8, which is all that the harnesses read.
fn read_own(path: &Path) -> Result<String> {
    let text = tabhand_home::files::read_document(path, copy::MAX_BYTES)?;
    if text.trim().is_empty() {
        return Err(Error::new(ErrorCode::InvalidSkill, format!("{} is empty", path.display())));
    }
    Ok(text)
}

fn install(skill: &Skill, harness: &'static str, skills_folder: &Path) -> Installed {
    let path = skills_folder.join("tabhand").join("SKILL.md");
    let state = match skill.install_at(&path) {
        Ok((outcome, origin)) => State::Present { outcome, origin },
        Err(cause) => State::Failed { error: file_error(&path, &cause) },
    };
    Installed { harness, path, state }
}

fn describe(Installed { harness, path, state }: &Installed) -> String {
    let path = path.display();
    match state {
        State::Present { outcome: Outcome::Installed, .. } => format!("{harness}: installed {path}"),
        State::Present { outcome: Outcome::Updated, .. } => format!("{harness}: updated {path}"),
        State::Present { outcome: Outcome::Current, .. } => format!("{harness}: {path} is up to date"),
        State::Present { outcome: Outcome::Kept, .. } => {
            format!("{harness}: kept your own {path}; to replace it, delete it and run this again")
        }
        State::Failed { error } => format!("{harness}: failed, {error}"),
    }
}

fn file_error(path: &Path, cause: &std::io::Error) -> Error {
    Error::new(ErrorCode::FileError, format!("cannot use {}: {cause}", path.display()))
}

/// Each harness whose own folder exists, and where it looks for the user's skills.
fn found_harnesses() -> Vec<(&'static str, PathBuf)> {
    let Some(home) = env::home_dir() else { return Vec::new() };
    let folder = |variable, default| {
        env::var_os(variable).filter(|path| !path.is_empty()).map_or(home.join(default), PathBuf::from)
    };
    let codex = [folder("CODEX_HOME", ".codex"), home.join(".agents")].iter().any(|folder| folder.is_dir());
    let others = [
        ("Claude Code", folder("CLAUDE_CONFIG_DIR", ".claude")),
        ("Cursor", home.join(".cursor")),
        ("Gemini CLI", home.join(".gemini")),
        ("OpenCode", folder("XDG_CONFIG_HOME", ".config").join("opencode")),
        ("Pi", folder("PI_CODING_AGENT_DIR", ".pi/agent")),
        ("OpenClaw", home.join(".openclaw")),
        ("CodeBuddy", home.join(".codebuddy")),
        ("Kimi Code", home.join(".kimi-code")),
    ];
    let found = codex
        .then(|| ("Codex", home.join(".agents")))
        .into_iter()
        .chain(others.into_iter().filter(|(_, folder)| folder.is_dir()));
    found.map(|(harness, folder)| (harness, folder.join("skills"))).collect()
}
