//! The models that a provider lists.

use std::time::Duration;

use reqwest::Method;
use serde_json::Value;
use tabhand_protocol::remedy::Remedy;
use tabhand_protocol::{Error, ErrorCode, Result};

use super::table::{Auth, Vision};
use super::wire::Wire;
use super::{Endpoint, Failure, FailureKind};
use crate::json::Lenient;

pub(super) const LIST_TIMEOUT: Duration = Duration::from_secs(30);

/// One entry of a provider's or a CLI's list. Being listed does not mean that it works.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Model {
    pub id: String,
    pub name: Option<String>,
    pub is_default: bool,
    /// `None` where the list does not say.
    pub takes_images: Option<bool>,
    pub efforts: Vec<String>,
}

impl Endpoint {
    pub async fn models(&self) -> Result<Vec<Model>> {
        self.fetch_models().await.map_err(|failure| self.explain(&failure))
    }

    async fn fetch_models(&self) -> Result<Vec<Model>, Failure> {
        let provider = self.provider();
        let base = self.base_path().trim_end_matches("/chat/completions");
        // Those that copy Anthropic's wire under /anthropic list their models beside it, in OpenAI's way.
        let (base, auth) = match base.strip_suffix("/anthropic") {
            Some(parent) if provider.base_variable.is_none() => (parent, Auth::Bearer),
            _ => (base, provider.auth),
        };
        let request = self.request(Method::GET, self.url(base, provider.models_path), auth).timeout(LIST_TIMEOUT);
        let list: Value = serde_json::from_slice(&self.send(request).await?.bytes().await?)
            .map_err(|_| Failure::new(FailureKind::WrongAddress, "its model list is not JSON"))?;
        let entries = list.get("data").or(list.get("models")).unwrap_or(&list).items();
        let mut models: Vec<_> = entries.filter_map(read_entry).collect();
        if provider.wire == Wire::Ollama {
            models = self.ollama_models_with_tools(models).await;
        }
        let default = provider.default_model.map(str::to_owned).or_else(|| Some(models.first()?.id.clone()));
        for model in &mut models {
            model.is_default = Some(&model.id) == default.as_ref();
        }
        Ok(models)
    }

    pub async fn default_model(&self) -> Result<String> {
        if let Some(model) = self.provider().default_model {
            return Ok(model.to_owned());
        }
        match self.fetch_models().await {
            Ok(models) if !models.is_empty() => Ok(models[0].id.clone()),
            Err(failure) if failure.kind != FailureKind::WrongAddress => Err(self.explain(&failure)),
            Ok(_) if self.provider().wire == Wire::Ollama => {
                Err(Error::new(ErrorCode::NoAgent, "Ollama has no model that takes tools")
                    .with_hint("Pull one that its library marks with \"tools\"."))
            }
            _ => Err(Error::new(ErrorCode::NoAgent, format!("{} lists no model.", self.provider().name))
                .with_hint("Check the base URL, and name a model.")
                .and_remedy(Remedy::PickModel)),
        }
    }

    /// In tokens.
    pub(crate) async fn window(&self, model: &str) -> u64 {
        let usual = self.provider().context_window.into();
        match self.provider().wire {
            Wire::Ollama => self.describe_ollama_model(model).await.window(self.chosen_window, usual),
            _ => usual,
        }
    }

    /// False only where it is known that `model` takes none.
    pub(crate) async fn takes_images(&self, model: &str) -> bool {
        match self.provider().vision {
            Vision::AllBut(blind) => !blind.iter().any(|id| id.eq_ignore_ascii_case(model)),
            Vision::Described => self.describe_ollama_model(model).await.can("vision") != Some(false),
            Vision::Listed => {
                let models = self.fetch_models().await.unwrap_or_default();
                !models.iter().any(|listed| listed.id == model && listed.takes_images == Some(false))
            }
        }
    }
}

fn read_entry(entry: &Value) -> Option<Model> {
    let id = entry["id"].as_str().or(entry["name"].as_str())?.trim_start_matches("models/");
    let methods = entry["supportedGenerationMethods"].as_array();
    let chats = methods.is_none_or(|methods| methods.contains(&"generateContent".into())) && !id.contains("embed");
    let name = [&entry["display_name"], &entry["displayName"], &entry["name"]].into_iter().find_map(Value::as_str);
    chats.then(|| Model {
        id: id.to_owned(),
        name: name.map(str::to_owned),
        takes_images: entry["architecture"]["input_modalities"].as_array().map(|kinds| kinds.contains(&"image".into())),
        ..Model::default()
    })
}
