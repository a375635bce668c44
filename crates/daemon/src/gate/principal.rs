//! Who is calling, and what they were granted.

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use async_trait::async_trait;
use parking_lot::Mutex;
use tabhand_browser::Shown;
use tabhand_protocol::chat::{Extent, SiteQuestion};
use tabhand_protocol::tools::{TaskCall, ToolCall, ToolOutput};
use tabhand_protocol::{Context, Error, ErrorCode, Result};
use tokio_util::sync::CancellationToken;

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
    pub observer: Option<Arc<dyn Observer>>,
    pub model_turn: super::ModelTurn,
    /// Cancelling it ends the call in flight, and refuses the token and every later call.
    pub revoked: CancellationToken,
}

/// Sees each step that is within its grant, while the session's queue is held.
#[async_trait]
pub trait Observer: Send + Sync {
    /// A connection has presented the grant's token.
    fn connected(&self) {}

    /// Asks the user about the site that has the page at `url`. `None` is a no.
    async fn ask_about_site(&self, _question: SiteQuestion, _url: &str) -> Result<Option<Extent>> {
        Ok(None)
    }

    /// Stores them for the conversation's later requests.
    fn keep_free_sites(&self, _free: &super::FreeSites) -> Result<()> {
        Ok(())
    }

    /// Approves the step and stores the intent; an error refuses it. The step's deadline has not started.
    /// This is never dropped, so it must return when `cancel` fires. The number is handed to `after`.
    async fn before(&self, call: &ToolCall, cancel: &CancellationToken) -> Result<u64>;

    /// The page that the user was shown, if `before` asked them.
    fn take_shown(&self, _ticket: u64) -> Option<Shown> {
        None
    }

    /// Runs a tool that works on the conversation's own record.
    fn task(&self, _call: TaskCall) -> Result<ToolOutput> {
        Err(not_in_a_conversation())
    }

    /// Whether the user attached this tab, on this site, to the message.
    fn attached(&self, _tab: i32, _url: &str) -> bool {
        false
    }

    /// May add to an outcome before anyone sees it, as a check gets its id.
    fn stamp(&self, _call: &ToolCall, _outcome: &mut Result<ToolOutput>) {}

    /// Called once for every step that `before` let through, also when it was cancelled.
    async fn after(&self, ticket: u64, call: &ToolCall, outcome: &Result<ToolOutput>);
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

    pub fn observer(&self) -> Option<&dyn Observer> {
        self.grant()?.observer.as_deref()
    }

    pub fn run_task(&self, call: TaskCall) -> Result<ToolOutput> {
        self.observer().ok_or_else(not_in_a_conversation)?.task(call)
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
        grant.observer.iter().for_each(|observer| observer.connected());
        grant.check_live().map(|()| grant)
    }
}

fn not_in_a_conversation() -> Error {
    Error::new(ErrorCode::Unsupported, "only the agent of a conversation has this tool")
        .with_hint("Start one with `tabhand run TASK`.")
}

fn bad_token() -> Error {
    Error::new(ErrorCode::Forbidden, "this agent's token is wrong or was revoked")
}
