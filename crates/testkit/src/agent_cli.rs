//! The real agent CLIs from `scripts/install-agents`, set up in a scratch home to use the scripted model.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::json;
use tempfile::TempDir;

use crate::model::Model;

/// Its tools are offered only in code mode, as with most of Codex's models.
pub const CODEX_MODEL: &str = "gpt-6.3-astra";
pub const KEY: &str = "made-up-key-456";

/// Keeps each CLI from looking for updates, catalogues or telemetry servers.
const OFFLINE: &[&str] = &[
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC",
    "OPENCODE_DISABLE_MODELS_FETCH",
    "OPENCODE_DISABLE_DEFAULT_PLUGINS",
    "PI_OFFLINE",
];

/// A user who has logged in to all four.
pub struct User {
    root: TempDir,
    model_url: String,
}

/// The folder that holds `codex`, `claude`, `opencode`, `pi` and `node`.
pub fn programs() -> PathBuf {
    let variable = |name| std::env::var_os(name).map(PathBuf::from);
    let cache = || variable("XDG_CACHE_HOME").unwrap_or_else(|| std::env::home_dir().unwrap().join(".cache"));
    let folder = variable("TABHAND_TEST_AGENTS").unwrap_or_else(|| cache().join("tabhand/test-agents"));
    assert!(folder.join("installed").exists(), "run scripts/install-agents first");
    folder.join("bin")
}

impl User {
    pub fn new(model: &Model) -> Self {
        model.ignore_requests_without_tools();
        let user = Self { root: TempDir::new().unwrap(), model_url: model.url().into() };
        fs::create_dir(user.root().join("tmp")).unwrap();
        let base = format!("{}/v1", model.url());
        user.write(
            ".codex/config.toml",
            &format!(
                "model = '{CODEX_MODEL}'\nmodel_provider = 'mock'\nanalytics.enabled = false\n\
                 [features]\nplugins = false\napps = false\napi_key_model_discovery = false\n\
                 [model_providers.mock]\nname = 'mock'\nbase_url = '{base}'\nwire_api = 'responses'\nenv_key = 'MOCK_KEY'\n\
                 request_max_retries = 0\nstream_max_retries = 0\n"
            ),
        );
        let seeing = json!({"modalities": {"input": ["text", "image"], "output": ["text"]}});
        let options = json!({"baseURL": base, "apiKey": KEY});
        let mock =
            json!({"npm": "@ai-sdk/openai-compatible", "options": options, "models": {"seeing": seeing, "blind": {}}});
        let opencode = json!({"model": "mock/seeing", "enabled_providers": ["mock"], "provider": {"mock": mock}});
        user.write(".config/opencode/opencode.json", &opencode.to_string());
        let models = json!([{"id": "seeing", "input": ["text", "image"]}, {"id": "blind", "input": ["text"]}]);
        let mock = json!({"baseUrl": base, "api": "openai-completions", "apiKey": KEY, "models": models});
        user.write(".pi/agent/models.json", &json!({"providers": {"mock": mock}}).to_string());
        user.write(".pi/agent/settings.json", r#"{"defaultProvider": "mock", "defaultModel": "seeing"}"#);
        user
    }

    /// Holds the home and the temporary folder.
    pub fn root(&self) -> &Path {
        self.root.path()
    }

    pub fn home(&self) -> PathBuf {
        self.root().join("home")
    }

    pub fn write(&self, path_in_home: &str, content: &str) {
        let path = self.home().join(path_in_home);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    /// The whole environment, with nothing of this machine's in it.
    pub fn env(&self) -> Vec<(String, String)> {
        let variables = [
            ("HOME", self.home().display().to_string()),
            ("TMPDIR", self.root().join("tmp").display().to_string()),
            ("PATH", format!("{}:/usr/bin:/bin", programs().display())),
            ("MOCK_KEY", KEY.into()),
            ("ANTHROPIC_AUTH_TOKEN", KEY.into()),
            ("ANTHROPIC_BASE_URL", self.model_url.clone()),
            ("npm_config_offline", "true".into()),
        ];
        let offline = OFFLINE.iter().map(|name| (*name, "1".to_owned()));
        variables.into_iter().chain(offline).map(|(name, value)| (name.to_owned(), value)).collect()
    }

    /// The files in the home and the temporary folder whose bytes hold `text`.
    pub fn files_holding(&self, text: &str) -> Vec<PathBuf> {
        let (mut found, mut paths) = (Vec::new(), vec![self.root().to_owned()]);
        while let Some(path) = paths.pop() {
            let Ok(metadata) = path.symlink_metadata() else { continue };
            if metadata.is_dir() {
                paths.extend(fs::read_dir(&path).unwrap().map(|entry| entry.unwrap().path()));
            } else if metadata.is_file() && String::from_utf8_lossy(&fs::read(&path).unwrap()).contains(text) {
                found.push(path);
            }
        }
        found
    }
}
