//! The providers. A new one is one more row.

use tabhand_protocol::{Error, ErrorCode, Result};

use super::wire::Wire;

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
    pub(crate) wire: Wire,
    pub(crate) auth: Auth,
    /// The path of its model list. It replaces an `/anthropic` at the end of the base.
    pub(crate) models_path: &'static str,
    /// Tokens. Low for its largest models, which keeps long tasks cheap; an overflow lowers it further.
    pub(crate) context_window: u32,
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

/// How to tell beforehand that a model takes no images. Any other is found out by its refusal.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Vision {
    AllBut(&'static [&'static str]),
    Listed,
}

const USUAL: Provider = Provider {
    id: "",
    name: "",
    base_url: None,
    key_variables: &[],
    default_model: None,
    base_variable: None,
    wire: Wire::Chat,
    auth: Auth::Bearer,
    models_path: "/models",
    context_window: 200_000,
    vision: Vision::AllBut(&[]),
};

/// With no configuration, the first whose key is in the environment is used.
pub const PROVIDERS: &[Provider] = &[
    Provider {
        id: "anthropic",
        name: "Anthropic",
        base_url: Some("https://api.anthropic.com"),
        key_variables: &["ANTHROPIC_API_KEY"],
        default_model: Some("claude-sonnet-5-5"),
        base_variable: Some("ANTHROPIC_BASE_URL"),
        wire: Wire::Anthropic,
        auth: Auth::Anthropic,
        models_path: "/v1/models?limit=1000",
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
        key_variables: &["GEMINI_API_KEY"],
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
        vision: Vision::AllBut(&["deepseek-v4-pro", "deepseek-chat", "deepseek-reasoner"]),
        ..USUAL
    },
    Provider {
        id: "minimax",
        name: "MiniMax",
        base_url: Some("https://api.minimaxi.com/anthropic"),
        key_variables: &["MINIMAX_API_KEY"],
        default_model: Some("MiniMax-M3"),
        wire: Wire::Anthropic,
        auth: Auth::Anthropic,
        models_path: "/v1/models",
        vision: Vision::AllBut(&["MiniMax-M2.7", "MiniMax-M2.7-highspeed"]),
        ..USUAL
    },
    Provider {
        id: "glm",
        name: "GLM",
        base_url: Some("https://open.bigmodel.cn/api/paas/v4"),
        key_variables: &["ZHIPUAI_API_KEY", "ZHIPU_API_KEY"],
        default_model: Some("glm-5.3-flash"),
        vision: Vision::AllBut(&["glm-4.7", "glm-5-turbo", "glm-5.2", "glm-5.3"]),
        ..USUAL
    },
    Provider {
        id: "bailian",
        name: "Bailian",
        base_url: Some("https://dashscope.aliyuncs.com/compatible-mode/v1"),
        key_variables: &["DASHSCOPE_API_KEY"],
        default_model: Some("qwen3.7-plus"),
        vision: Vision::AllBut(&["qwen3.7-max"]),
        ..USUAL
    },
    Provider {
        id: "mimo",
        name: "MiMo",
        base_url: Some("https://api.xiaomimimo.com/anthropic"),
        key_variables: &["MIMO_API_KEY", "XIAOMI_API_KEY"],
        default_model: Some("mimo-v2.6-pro"),
        wire: Wire::Anthropic,
        models_path: "/v1/models",
        ..USUAL
    },
    Provider {
        id: "moonshot",
        name: "Moonshot",
        base_url: Some("https://api.moonshot.ai/v1"),
        key_variables: &["MOONSHOT_API_KEY"],
        default_model: Some("kimi-k3"),
        ..USUAL
    },
    Provider {
        id: "moonshot-cn",
        name: "Moonshot (China)",
        base_url: Some("https://api.moonshot.cn/v1"),
        key_variables: &["MOONSHOT_API_KEY"],
        default_model: Some("kimi-k3"),
        ..USUAL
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
        base_url: Some("http://127.0.0.1:11434/v1"),
        auth: Auth::None,
        context_window: 32_000,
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
