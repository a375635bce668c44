//! Who is calling, and what they were granted.

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use parking_lot::Mutex;
use tabhand_browser::Baselines;
use tabhand_protocol::chat::AttachedPage;
use tabhand_protocol::{Context, Error, ErrorCode, Result};
use tokio_util::sync::CancellationToken;

use super::{ConversationTools, Supervisor};

#[derive(Clone)]
pub enum Principal {
    Owner,
    /// May call tools, in sessions that no other connection can name.
    McpClient(u64),
    /// May call the tools of its grant, in its grant's session.
    Conversation(Arc<Grant>),
}

/// The rights of a conversation's agent.
pub struct Grant {
    /// Used in place of whatever a request says.
    pub context: Context,
    /// Method names.
    pub tools: BTreeSet<String>,
    pub limits: super::Limits,
    /// Where unasked-for downloads go, if not to the home's folder for them.
    pub downloads: Option<PathBuf>,
    /// The folder that has the files which the user attached, under their names.
    pub attached_files: Option<PathBuf>,
    /// The page that the user sent with their message.
    pub attached_page: Option<AttachedPage>,
    pub supervisor: Arc<dyn Supervisor>,
    pub own_tools: Arc<dyn ConversationTools>,
    /// Set once a connection has presented this grant's token.
    pub token_used: AtomicBool,
    pub model_turn: super::ModelTurn,
    /// What the request's checks are compared with.
    pub baselines: Arc<Baselines>,
    /// Cancelling it ends the call in flight, and refuses the token and every later call.
    pub revoked: CancellationToken,
}

impl Principal {
    pub fn new_mcp_client() -> Self {
        static LAST: AtomicU64 = AtomicU64::new(0);
        Self::McpClient(LAST.fetch_add(1, Ordering::Relaxed) + 1)
    }

    pub fn grant(&self) -> Option<&Grant> {
        match self {
            Self::Conversation(grant) => Some(grant),
            Self::Owner | Self::McpClient(_) => None,
        }
    }

    pub fn tools(&self) -> Option<&BTreeSet<String>> {
        self.grant().map(|grant| &grant.tools)
    }

    /// What the names of its sessions start with. Nobody can ask for a name with a colon.
    pub fn session_prefix(&self) -> Option<String> {
        match self {
            Self::McpClient(number) => Some(format!("mcp-{number}:")),
            Self::Owner | Self::Conversation(_) => None,
        }
    }

    pub fn require_owner(&self, method: &str) -> Result<()> {
        match self {
            Self::Owner => Ok(()),
            _ => {
                Err(Error::new(ErrorCode::Forbidden, format!("an agent may call only tools, and {method} is not one")))
            }
        }
    }
}

impl Grant {
    pub fn check_live(&self) -> Result<()> {
        if self.revoked.is_cancelled() { Err(bad_token()) } else { Ok(()) }
    }
}

/// Tokens for agents in other processes. They live in memory only, so a restart revokes them all.
#[derive(Default)]
pub struct Tokens(Mutex<HashMap<String, Arc<Grant>>>);

impl Tokens {
    pub fn issue(&self, grant: Arc<Grant>) -> String {
        let token = hex::encode(rand::random::<[u8; 32]>());
        let mut grants = self.0.lock();
        grants.retain(|_, grant| !grant.revoked.is_cancelled());
        grants.insert(token.clone(), grant);
        token
    }

    pub fn redeem(&self, token: &str) -> Result<Arc<Grant>> {
        let grant = self.0.lock().get(token).cloned().ok_or_else(bad_token)?;
        grant.token_used.store(true, Ordering::Relaxed);
        grant.check_live().map(|()| grant)
    }
}

fn bad_token() -> Error {
    Error::new(ErrorCode::Forbidden, "this agent's token is wrong or was revoked")
}
