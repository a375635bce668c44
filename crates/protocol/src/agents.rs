//! Methods about who can answer: model providers with their keys, and installed agent CLIs.

use std::fmt;
use std::path::PathBuf;

use crate::Error;
use crate::chat::ChatOptions;

methods! {
    pub enum AgentsCall {
        "provider.list": PassiveRead, ListProviders => ProviderList;
        "provider.models": PassiveRead, ListModels => ModelList;
        "provider.add": Control, AddProvider => ProviderInfo;
        "provider.remove": Control, RemoveProvider => ProviderInfo;

        "agents.list": PassiveRead, ListAgents => AgentList;
        "agents.add": Control, AddAgent => AgentInfo;
        "agents.remove": Control, RemoveAgent => ();
        "agents.configure": Control, ConfigureAgent => ConfigChange;
        "agents.restore": Control, RestoreAgent => ConfigChange;
    }
}

params! {
    /// List the saved providers, and the kinds that can be added.
    pub struct ListProviders {}

    /// Ask a provider for its models. This also tests the key.
    pub struct ListModels {
        pub id: String,
    }

    /// Save a provider, or replace what was saved under this id.
    pub struct AddProvider {
        pub id: String,
        /// Which provider it is, when `id` is a name of the user's own.
        pub kind: Option<String>,
        pub base_url: Option<String>,
        /// The model to use when a conversation names none.
        pub model: Option<String>,
        /// For a key that serves several of Anthropic's workspaces. An empty text removes it.
        pub workspace: Option<String>,
        pub key: Option<ApiKey>,
        /// Ask the provider first, and change nothing if it refuses the key or cannot be reached.
        #[serde(default)]
        pub verify: bool,
    }

    /// Forget a provider and its key.
    pub struct RemoveProvider {
        pub id: String,
    }

    /// Report which agents are installed, supported and logged in, and their models.
    pub struct ListAgents {
        /// Only this one.
        pub id: Option<String>,
        /// Ask the agents again instead of using their last answers.
        #[serde(default)]
        pub reload: bool,
    }

    /// Add an agent that speaks the Agent Client Protocol on stdio.
    pub struct AddAgent {
        pub id: String,
        pub command: String,
        #[serde(default)]
        pub args: Vec<String>,
    }

    /// Forget an added agent.
    pub struct RemoveAgent {
        pub id: String,
    }

    /// Preview a change to an agent CLI's own configuration, or write it and read it back.
    pub struct ConfigureAgent {
        pub id: String,
        pub model: Option<String>,
        pub effort: Option<String>,
        #[serde(default)]
        pub apply: bool,
    }

    /// Undo the last change to an agent CLI's configuration, keeping edits made since.
    pub struct RestoreAgent {
        pub id: String,
    }
}

wire! {
    pub struct ProviderList {
        pub providers: Vec<ProviderInfo>,
        pub kinds: Vec<ProviderKind>,
    }

    pub struct ProviderInfo {
        pub id: String,
        pub kind: String,
        /// Absent for the kind's usual address.
        pub base_url: Option<String>,
        pub model: Option<String>,
        pub workspace: Option<String>,
        /// Where its key is kept. The key itself is never sent back.
        pub key: Option<KeyPlace>,
    }

    #[derive(Copy, Eq)]
    #[serde(rename_all = "snake_case")]
    pub enum KeyPlace {
        Keychain,
        /// In Tabhand's home, encrypted under a key made on this machine.
        Encrypted,
    }

    pub struct ProviderKind {
        pub id: String,
        pub name: String,
        pub base_url: Option<String>,
        pub needs_key: bool,
        /// The variable of the caller's environment that holds a key for it.
        pub key_variable: Option<String>,
    }

    pub struct ModelList {
        pub models: Vec<ModelInfo>,
    }

    /// Being listed does not mean that it works.
    pub struct ModelInfo {
        pub id: String,
        pub name: Option<String>,
        pub is_default: bool,
        pub takes_images: Option<bool>,
        pub efforts: Vec<String>,
    }

    pub struct AgentList {
        pub agents: Vec<AgentInfo>,
        /// What a new conversation uses unless it says otherwise.
        pub defaults: ChatOptions,
    }

    #[derive(Default)]
    pub struct AgentInfo {
        pub id: String,
        pub name: String,
        pub installed: bool,
        pub path: Option<PathBuf>,
        pub version: Option<String>,
        pub supported: bool,
        /// Absent when the agent does not say. For the built-in agent: whether a provider is at hand.
        pub logged_in: Option<bool>,
        /// The provider that the built-in agent would use.
        pub provider: Option<String>,
        pub models: Vec<ModelInfo>,
        /// What Tabhand cannot restrict in this agent.
        pub limits: Option<String>,
        pub problem: Option<Error>,
    }

    pub struct ConfigChange {
        pub path: PathBuf,
        /// A unified diff. Empty when nothing changes.
        pub diff: String,
        pub written: bool,
        /// Settings that were edited since, and so left alone.
        pub kept: Vec<String>,
    }
}

/// Never shown by `Debug`, so that it cannot reach a log by accident.
#[derive(Clone, PartialEq, Eq, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
pub struct ApiKey(pub String);

impl fmt::Debug for ApiKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("ApiKey(..)")
    }
}
