//! The providers. A new one is one more row.

use tabhand_protocol::{Error, ErrorCode, Result};

use super::wire::Wire;
use super::{headers, ollama};

/// It goes in the `Authorization` header.
pub(super) const ANTHROPIC_TOKEN: &str = "ANTHROPIC_AUTH_TOKEN";
/// These are often set for Claude Code or for another of Google's services, so they count only once their provider is named.
pub(super) const KEYS_OF_OTHER_PROGRAMS: [&str; 2] = [ANTHROPIC_TOKEN, "GOOGLE_API_KEY"];

#[derive(Debug)]
pub struct Provider {
    pub id: &'static str,
    pub name: &'static str,
    /// `None` where only the user knows it.
    pub base_url: Option<&'static str>,
    /// Where its users usually keep its key.
    pub key_variables: &'static [&'static str],
    /// `None` takes the first that it lists.
    pub default_model: Option<&'static str>,
    /// Where its own clients look for another base. A key from the environment belongs to that base.
    pub base_variable: Option<&'static str>,
    /// The other settings that are read from the environment.
    pub other_variables: &'static [&'static str],
    /// The same service in another part of the world, where its keys do not work.
    pub(crate) other_region: Option<&'static str>,
    pub(crate) wire: Wire,
    pub(crate) auth: Auth,
    /// The path of its model list. It replaces an `/anthropic` at the end of the base.
    pub(crate) models_path: &'static str,
    /// Tokens. Low for its largest models, which keeps long tasks cheap; an overflow lowers it further.
    pub(crate) context_window: u32,
    /// Tokens of one reply, its reasoning included. `None` leaves that to the wire.
    pub(crate) max_output: Option<u32>,
    pub(crate) reasoning: Reasoning,
    pub(crate) vision: Vision,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Auth {
    /// `x-api-key`, with `anthropic-version`.
    Anthropic,
    Google,
    Bearer,
    OptionalBearer,
    None,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reasoning {
    Usual,
    OffUnlessAsked,
    /// Each earlier reply must come back with its reasoning, if need be an empty one.
    DemandedBack,
}

/// How to tell beforehand that a model takes no images. Any other is found out by its refusal.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Vision {
    AllBut(&'static [&'static str]),
    Listed,
    /// Ollama says it of each model. It drops the images of one that takes none, and never refuses them.
    Described,
}

const USUAL: Provider = Provider {
    id: "",
    name: "",
    base_url: None,
    key_variables: &[],
    default_model: None,
    base_variable: None,
    other_variables: &[],
    other_region: None,
    wire: Wire::Chat,
    auth: Auth::Bearer,
    models_path: "/models",
    context_window: 200_000,
    max_output: None,
    reasoning: Reasoning::Usual,
    vision: Vision::AllBut(&[]),
};

/// Room for long thinking. Every current model of the providers that have it allows as much.
const LONG_OUTPUT: Option<u32> = Some(64_000);

const MINIMAX: Provider = Provider {
    id: "minimax",
    name: "MiniMax",
    base_url: Some("https://api.minimaxi.com/anthropic"),
    key_variables: &["MINIMAX_API_KEY"],
    default_model: Some("MiniMax-M3"),
    other_region: Some("minimax-intl"),
    wire: Wire::Anthropic,
    auth: Auth::Anthropic,
    models_path: "/v1/models",
    max_output: LONG_OUTPUT,
    reasoning: Reasoning::OffUnlessAsked,
    vision: Vision::AllBut(&["MiniMax-M2.7", "MiniMax-M2.7-highspeed"]),
    ..USUAL
};

const GLM: Provider = Provider {
    id: "glm",
    name: "GLM",
    base_url: Some("https://open.bigmodel.cn/api/paas/v4"),
    key_variables: &["ZHIPUAI_API_KEY", "ZHIPU_API_KEY"],
    default_model: Some("glm-5.3-flash"),
    other_region: Some("glm-intl"),
    vision: Vision::AllBut(&["glm-4.7", "glm-5-turbo", "glm-5.2", "glm-5.3"]),
    ..USUAL
};

const BAILIAN: Provider = Provider {
    id: "bailian",
    name: "Bailian",
    base_url: Some("https://dashscope.aliyuncs.com/compatible-mode/v1"),
    key_variables: &["DASHSCOPE_API_KEY"],
    default_model: Some("qwen3.7-plus"),
    other_region: Some("bailian-intl"),
    vision: Vision::AllBut(&["qwen3.7-max"]),
    ..USUAL
};

const MOONSHOT: Provider = Provider {
    id: "moonshot",
    name: "Moonshot",
    base_url: Some("https://api.moonshot.ai/v1"),
    key_variables: &["MOONSHOT_API_KEY"],
    default_model: Some("kimi-k3"),
    other_region: Some("moonshot-cn"),
    reasoning: Reasoning::DemandedBack,
    ..USUAL
};

/// With no configuration, the first whose key is in the environment is used.
pub const PROVIDERS: &[Provider] = &[
    Provider {
        id: "anthropic",
        name: "Anthropic",
        base_url: Some("https://api.anthropic.com"),
        key_variables: &["ANTHROPIC_API_KEY", ANTHROPIC_TOKEN],
        default_model: Some("claude-sonnet-5-6"),
        base_variable: Some("ANTHROPIC_BASE_URL"),
        other_variables: &[headers::VARIABLE],
        wire: Wire::Anthropic,
        auth: Auth::Anthropic,
        models_path: "/v1/models?limit=1000",
        max_output: LONG_OUTPUT,
        ..USUAL
    },
    Provider {
        id: "openai",
        name: "OpenAI",
        base_url: Some("https://api.openai.com"),
        key_variables: &["OPENAI_API_KEY"],
        default_model: Some("gpt-6.2-sol"),
        base_variable: Some("OPENAI_BASE_URL"),
        wire: Wire::Responses,
        models_path: "/v1/models",
        ..USUAL
    },
    Provider {
        id: "gemini",
        name: "Gemini",
        base_url: Some("https://generativelanguage.googleapis.com"),
        key_variables: &["GEMINI_API_KEY", "GOOGLE_API_KEY"],
        default_model: Some("gemini-flash-latest"),
        base_variable: Some("GOOGLE_GEMINI_BASE_URL"),
        wire: Wire::Gemini,
        auth: Auth::Google,
        models_path: "/v1beta/models?pageSize=1000",
        ..USUAL
    },
    Provider {
        id: "openrouter",
        name: "OpenRouter",
        base_url: Some("https://openrouter.ai/api/v1"),
        key_variables: &["OPENROUTER_API_KEY"],
        default_model: Some("anthropic/claude-sonnet-5.5"),
        // Without a limit, it wants credit for the most that the model could write.
        max_output: Some(16_384),
        vision: Vision::Listed,
        ..USUAL
    },
    Provider {
        id: "deepseek",
        name: "DeepSeek",
        base_url: Some("https://api.deepseek.com/anthropic"),
        key_variables: &["DEEPSEEK_API_KEY"],
        default_model: Some("deepseek-flash"),
        wire: Wire::Anthropic,
        auth: Auth::Anthropic,
        max_output: LONG_OUTPUT,
        reasoning: Reasoning::DemandedBack,
        vision: Vision::AllBut(&["deepseek-v4-pro", "deepseek-chat", "deepseek-reasoner"]),
        ..USUAL
    },
    MINIMAX,
    Provider {
        id: "minimax-intl",
        name: "MiniMax (international)",
        base_url: Some("https://api.minimax.io/anthropic"),
        other_region: Some("minimax"),
        ..MINIMAX
    },
    GLM,
    Provider {
        id: "glm-intl",
        name: "GLM (Z.ai)",
        base_url: Some("https://api.z.ai/api/paas/v4"),
        key_variables: &["ZAI_API_KEY", "ZHIPUAI_API_KEY", "ZHIPU_API_KEY"],
        other_region: Some("glm"),
        ..GLM
    },
    BAILIAN,
    Provider {
        id: "bailian-intl",
        name: "Bailian (international)",
        base_url: Some("https://dashscope-intl.aliyuncs.com/compatible-mode/v1"),
        other_region: Some("bailian"),
        ..BAILIAN
    },
    Provider {
        id: "mimo",
        name: "MiMo",
        base_url: Some("https://api.xiaomimimo.com/anthropic"),
        key_variables: &["MIMO_API_KEY", "XIAOMI_API_KEY"],
        default_model: Some("mimo-v2.6-pro"),
        wire: Wire::Anthropic,
        models_path: "/v1/models",
        max_output: LONG_OUTPUT,
        ..USUAL
    },
    MOONSHOT,
    Provider {
        id: "moonshot-cn",
        name: "Moonshot (China)",
        base_url: Some("https://api.moonshot.cn/v1"),
        other_region: Some("moonshot"),
        ..MOONSHOT
    },
    Provider {
        id: "stepfun",
        name: "StepFun",
        base_url: Some("https://api.stepfun.com"),
        key_variables: &["STEPFUN_API_KEY", "STEP_API_KEY"],
        default_model: Some("step-3.7-flash"),
        wire: Wire::Anthropic,
        models_path: "/v1/models",
        vision: Vision::AllBut(&["step-3.5-flash"]),
        ..USUAL
    },
    Provider {
        id: "ollama",
        name: "Ollama",
        base_url: Some("http://127.0.0.1:11434"),
        other_variables: &[ollama::HOST_VARIABLE, ollama::WINDOW_VARIABLE],
        wire: Wire::Ollama,
        auth: Auth::None,
        models_path: "/api/tags",
        context_window: 32_768,
        vision: Vision::Described,
        ..USUAL
    },
    Provider {
        id: "openai-compatible",
        name: "the model server",
        auth: Auth::OptionalBearer,
        context_window: 128_000,
        ..USUAL
    },
];

impl Provider {
    pub fn named(id: &str) -> Result<&'static Self> {
        PROVIDERS.iter().find(|provider| provider.id == id).ok_or_else(|| {
            let ids: Vec<_> = PROVIDERS.iter().map(|provider| provider.id).collect();
            Error::new(ErrorCode::Usage, format!("there is no provider named {id:?}"))
                .with_hint(format!("Use one of: {}.", ids.join(", ")))
        })
    }

    pub fn needs_key(&self) -> bool {
        !matches!(self.auth, Auth::OptionalBearer | Auth::None)
    }
}
