//! The user's installed agent CLIs, on their own logins.

use std::path::{Path, PathBuf};

use async_trait::async_trait;
use tabhand_protocol::{Error, ErrorCode, Result};

use crate::provider::Model;
use crate::{Agent, CliSession, Environment, Outcome, Turn};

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

impl CliKind {
    pub const KNOWN: [Self; 4] = [Self::Codex, Self::Claude, Self::OpenCode, Self::Pi];

    pub fn id(&self) -> &str {
        match self {
            Self::Codex => "codex",
            Self::Claude => "claude",
            Self::OpenCode => "opencode",
            Self::Pi => "pi",
            Self::Acp { name, .. } => name,
        }
    }

    pub fn name(&self) -> &str {
        self.id()
    }

    pub fn needs_mcp(&self) -> bool {
        matches!(self, Self::OpenCode | Self::Acp { .. })
    }

    pub fn limits(&self) -> Option<&'static str> {
        None
    }
}

pub struct Cli(PathBuf);

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct CliStatus {
    pub version: Option<String>,
    pub supported: bool,
    pub logged_in: Option<bool>,
    pub models: Vec<Model>,
    pub problem: Option<Error>,
}

impl Cli {
    pub fn find(kind: CliKind, _env: &Environment) -> Result<Self> {
        Err(Error::new(ErrorCode::NoAgent, format!("This version cannot run {}.", kind.name())))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    pub async fn status(&self, _folder: &Path) -> CliStatus {
        CliStatus::default()
    }
}

#[async_trait]
impl Agent for Cli {
    async fn reply(&self, _turn: Turn) -> Outcome {
        Outcome::Failed(Error::new(ErrorCode::Unsupported, "This version runs no agent CLI."))
    }

    async fn takes_images(&self, _model: Option<&str>) -> bool {
        false
    }

    async fn forget(&self, _session: &CliSession) -> Vec<String> {
        Vec::new()
    }
}
