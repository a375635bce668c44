//! Which CLIs there are, and the plain facts about each.

use std::path::{Path, PathBuf};

use tabhand_protocol::{Error, ErrorCode, Result};

use super::Adapter;
use super::{acp::Acp, claude::Claude, codex::Codex, opencode::OpenCode, pi::Pi};
use crate::Environment;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum CliKind {
    Codex,
    Claude,
    OpenCode,
    Pi,
    /// Any agent that speaks the Agent Client Protocol on stdio.
    Acp {
        name: String,
        command: String,
        args: Vec<String>,
    },
}

pub(super) struct Facts {
    /// Also the name of its command.
    pub id: &'static str,
    pub name: &'static str,
    pub package: &'static str,
    pub login: &'static str,
    /// The oldest version that the tests have run. An older one may ignore our restrictions.
    pub oldest_supported: &'static str,
}

impl CliKind {
    pub const KNOWN: [Self; 4] = [Self::Codex, Self::Claude, Self::OpenCode, Self::Pi];

    pub(super) fn facts(&self) -> Option<Facts> {
        let (id, name, package, login, oldest_supported) = match self {
            Self::Codex => ("codex", "Codex", "@openai/codex", "`codex login`", "0.177"),
            Self::Claude => ("claude", "Claude Code", "@anthropic-ai/claude-code", "`claude auth login`", "2.1.257"),
            Self::OpenCode => ("opencode", "OpenCode", "opencode-ai", "`opencode auth login`", "1.19"),
            Self::Pi => ("pi", "Pi", "@earendil-works/pi-coding-agent", "`pi auth login PROVIDER`", "1.10"),
            Self::Acp { .. } => return None,
        };
        Some(Facts { id, name, package, login, oldest_supported })
    }

    pub(super) fn adapter(&self) -> &'static dyn Adapter {
        match self {
            Self::Codex => &Codex,
            Self::Claude => &Claude,
            Self::OpenCode => &OpenCode,
            Self::Pi => &Pi,
            Self::Acp { .. } => &Acp,
        }
    }

    pub fn id(&self) -> &str {
        match self {
            Self::Acp { name, .. } => name,
            known => known.facts().map_or("", |facts| facts.id),
        }
    }

    pub fn name(&self) -> &str {
        self.facts().map_or_else(|| self.id(), |facts| facts.name)
    }

    /// Where it keeps its configuration and its skills.
    pub fn config_folder(&self, env: &Environment) -> Result<PathBuf> {
        let (variable, inside, usual) = match self {
            Self::Codex => ("CODEX_HOME", "", ".codex"),
            Self::Claude => ("CLAUDE_CONFIG_DIR", "", ".claude"),
            Self::OpenCode => ("XDG_CONFIG_HOME", "opencode", ".config/opencode"),
            Self::Pi => ("PI_CODING_AGENT_DIR", "", ".pi/agent"),
            Self::Acp { name, .. } => {
                return Err(Error::new(
                    ErrorCode::Unsupported,
                    format!("Tabhand does not know where {name} keeps its configuration"),
                )
                .with_hint("Change it in that agent itself."));
            }
        };
        let moved = env.get(variable).map(|folder| Path::new(folder).join(inside));
        moved
            .or_else(|| Some(env.home()?.join(usual)))
            .ok_or_else(|| Error::new(ErrorCode::FileError, "the environment names no home folder"))
    }

    /// Whether its tool calls come through [`Turn::mcp`](crate::Turn::mcp), not [`Host::call_tool`](crate::Host::call_tool).
    pub fn needs_mcp(&self) -> bool {
        matches!(self, Self::OpenCode | Self::Acp { .. })
    }

    /// What Tabhand cannot take away from it.
    pub fn limits(&self) -> Option<&'static str> {
        match self {
            Self::Codex => {
                Some("It keeps a JavaScript scratch pad and a patch tool, but has no shell and cannot write files.")
            }
            Self::Acp { .. } => {
                Some("It keeps its own tools. With a shell it can do all that you can, in any browser session.")
            }
            Self::Claude | Self::OpenCode | Self::Pi => None,
        }
    }
}
