//! What a conversation runs with.

use std::path::PathBuf;

use crate::{Error, ErrorCode};

params! {
    /// An absent option keeps its earlier value, and an empty text returns it to its default.
    pub struct ChatOptions {
        /// builtin, or the id of an agent CLI.
        pub agent: Option<String>,
        /// The built-in agent's provider, or a saved instance of one.
        pub provider: Option<String>,
        pub base_url: Option<String>,
        pub model: Option<String>,
        /// The tools that the agent may use. Absent means the default set.
        pub tools: Option<Vec<String>>,
        /// Reasoning effort, in the model's own words, such as low or high.
        pub effort: Option<String>,
        /// Codex's service tier.
        pub service_tier: Option<String>,
        pub permission: Option<Permission>,
        /// The only sites that it may visit: hosts, with a port or `*.` if need be. Empty or `*` means any.
        pub sites: Option<Vec<String>>,
        /// Folders that it may upload from and save into, beside its own. Absolute paths.
        pub folders: Option<Vec<PathBuf>>,
        /// Offer raw keyboard input, for canvas editors. If absent, only when `tools` names `keyboard`.
        pub allow_keyboard: Option<bool>,
        /// Offer `eval`. If absent, only when `tools` names it.
        pub allow_eval: Option<bool>,
        /// Tools for traffic, cookies and the like, which it has only if they are named here or in `tools`.
        pub allow: Option<Vec<String>>,
        /// Let the agent read and change the skill library. If absent, only when `tools` names `skill`.
        pub allow_skills: Option<bool>,
        /// Let the agent make, change and start schedules. If absent, only when `tools` names `schedule`.
        pub allow_schedules: Option<bool>,
        /// The most tool calls that one reply may make. A batch counts as one.
        pub max_steps: Option<u32>,
    }
}

wire! {
    /// Whether calls inside the tool scope are approved automatically. It never widens the scope.
    #[derive(Copy, Default, Eq)]
    #[serde(rename_all = "snake_case")]
    pub enum Permission {
        /// Ask on new sites in a browser with logins, and elsewhere only about private addresses.
        #[default]
        Auto,
        /// Never ask.
        Full,
        /// Ask as `auto` does, and also before each step that may change something.
        Ask,
        /// Ask about each site that the user did not name, in any browser.
        AskNewSites,
    }
}

/// An option that says how the model answers. Flags, listings and schedules go by [`MODEL_OPTIONS`].
pub struct ModelOption {
    /// Without its dashes.
    pub flag: &'static str,
    pub value_name: &'static str,
    pub help: &'static str,
    pub field: fn(&mut ChatOptions) -> &mut Option<String>,
}

pub const MODEL_OPTIONS: &[ModelOption] = &[
    ModelOption {
        flag: "model",
        value_name: "MODEL",
        help: "Any model id, listed or not",
        field: |options| &mut options.model,
    },
    ModelOption {
        flag: "effort",
        value_name: "EFFORT",
        help: "Reasoning effort, such as low or high",
        field: |options| &mut options.effort,
    },
    ModelOption {
        flag: "service-tier",
        value_name: "TIER",
        help: "Codex's service tier",
        field: |options| &mut options.service_tier,
    },
];

/// The part of a conversation's options that its agent is given. It holds no rights.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct AgentOptions {
    /// `None` is the agent's default.
    pub model: Option<String>,
    /// Reasoning effort, in the agent's own words, such as `low` or `high`.
    pub effort: Option<String>,
    pub service_tier: Option<String>,
    /// The most tool calls in one reply. `None` is [`AgentOptions::DEFAULT_MAX_STEPS`].
    pub max_steps: Option<u32>,
}

impl AgentOptions {
    pub const DEFAULT_MAX_STEPS: u32 = 100;

    pub fn step_budget(&self) -> u32 {
        self.max_steps.unwrap_or(Self::DEFAULT_MAX_STEPS)
    }

    pub fn out_of_steps(&self) -> Error {
        let message = format!("the agent used all {} of its steps and has not finished", self.step_budget());
        Error::new(ErrorCode::LimitExceeded, message)
            .with_hint("Send another message to let it go on, or allow more steps.")
    }
}

impl ChatOptions {
    pub fn for_agent(self) -> AgentOptions {
        AgentOptions {
            model: self.model,
            effort: self.effort,
            service_tier: self.service_tier,
            max_steps: self.max_steps,
        }
    }

    /// Who answers, such as `anthropic · MODEL` or `codex`.
    pub fn describe(&self) -> String {
        let names = [self.provider.as_ref().or(self.agent.as_ref()), self.model.as_ref()];
        names.into_iter().flatten().cloned().collect::<Vec<_>>().join(" · ")
    }

    /// These options, with the gaps filled from `base`. A model belongs to its agent and provider,
    /// so naming another of those leaves the old model behind.
    #[must_use]
    pub fn over(self, base: &Self) -> Self {
        let differs = |new: &Option<String>, old: &Option<String>| new.is_some() && new != old;
        let agent =
            self.agent.or_else(|| self.provider.as_ref().or(self.base_url.as_ref()).map(|_| BUILTIN.to_owned()));
        // A saved key must not follow an address that was given without naming its provider.
        let bare_address = self.provider.is_none()
            && self.base_url.as_ref().is_some_and(|url| !url.is_empty() && base.base_url.as_ref() != Some(url))
            && base.provider.as_ref().is_some_and(|provider| provider != "openai-compatible");
        let moved = differs(&agent, &base.agent) || differs(&self.provider, &base.provider) || bare_address;
        let pick = |new: Option<String>, old: &Option<String>| new.or_else(|| old.clone()).filter(|it| !it.is_empty());
        let fresh = Self::default();
        let source = if moved { &fresh } else { base };
        Self {
            agent: agent.or_else(|| base.agent.clone()),
            provider: pick(self.provider, &source.provider),
            base_url: pick(self.base_url, &source.base_url),
            model: pick(self.model, &source.model),
            effort: pick(self.effort, &source.effort),
            service_tier: pick(self.service_tier, &source.service_tier),
            tools: self.tools.or_else(|| base.tools.clone()),
            permission: self.permission.or(base.permission),
            sites: self.sites.or_else(|| base.sites.clone()),
            folders: self.folders.or_else(|| base.folders.clone()),
            allow_keyboard: self.allow_keyboard.or(base.allow_keyboard),
            allow_eval: self.allow_eval.or(base.allow_eval),
            allow: self.allow.or_else(|| base.allow.clone()),
            allow_skills: self.allow_skills.or(base.allow_skills),
            allow_schedules: self.allow_schedules.or(base.allow_schedules),
            max_steps: self.max_steps.or(base.max_steps),
        }
    }
}

/// The id of the agent that runs inside the daemon, on the user's own key.
pub const BUILTIN: &str = "builtin";

#[cfg(test)]
mod tests {
    use super::*;

    fn saved() -> ChatOptions {
        ChatOptions {
            agent: Some(BUILTIN.into()),
            provider: Some("ollama".into()),
            base_url: Some("http://box/v1".into()),
            model: Some("small".into()),
            tools: Some(vec!["open".into()]),
            permission: Some(Permission::Ask),
            ..ChatOptions::default()
        }
    }

    #[test]
    fn gaps_are_filled() {
        let merged = ChatOptions { model: Some("big".into()), ..ChatOptions::default() }.over(&saved());
        assert_eq!(merged, ChatOptions { model: Some("big".into()), ..saved() });
    }

    #[test]
    fn another_provider_keeps_the_rights_but_not_the_model_or_address() {
        let merged = ChatOptions { provider: Some("openai".into()), ..ChatOptions::default() }.over(&saved());
        assert_eq!(merged, ChatOptions { provider: Some("openai".into()), base_url: None, model: None, ..saved() });
    }

    #[test]
    fn a_bare_address_leaves_the_provider_behind() {
        let base_url = Some("http://other/v1".to_owned());
        let merged = ChatOptions { base_url: base_url.clone(), ..ChatOptions::default() }.over(&saved());
        assert_eq!(merged, ChatOptions { provider: None, base_url, model: None, ..saved() });
    }

    #[test]
    fn a_provider_implies_the_built_in_agent() {
        let base = ChatOptions { agent: Some("codex".into()), ..ChatOptions::default() };
        let merged = ChatOptions { provider: Some("openai".into()), ..ChatOptions::default() }.over(&base);
        assert_eq!(merged.agent.as_deref(), Some(BUILTIN));
    }
}
