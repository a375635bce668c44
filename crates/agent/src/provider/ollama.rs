//! Where an Ollama server is, and what it says of its models.

use futures::future::join_all;
use reqwest::Method;
use serde_json::{Value, json};
use url::Url;

use super::catalogue::LIST_TIMEOUT;
use super::{Endpoint, Model};
use crate::json::Lenient;

pub(super) const HOST_VARIABLE: &str = "OLLAMA_HOST";
pub(super) const WINDOW_VARIABLE: &str = "OLLAMA_CONTEXT_LENGTH";

/// The answer of `/api/show`. It is empty if the server gave none, and the request for a reply then finds out why.
pub(super) struct Description(Value);

impl Description {
    /// `None` where the server does not say.
    pub fn can(&self, capability: &str) -> Option<bool> {
        Some(self.0["capabilities"].as_array()?.iter().any(|listed| listed == capability))
    }

    /// The user's choice, or else the usual window or a larger one from the model's own file. The model caps them all.
    pub fn window(&self, chosen: Option<u64>, usual: u64) -> u64 {
        let mut parameters = self.0["parameters"].text().lines();
        let in_file = parameters.find_map(|line| line.strip_prefix("num_ctx")?.trim().parse::<u64>().ok());
        let wanted = chosen.unwrap_or(usual.max(in_file.unwrap_or(0)));
        let info = &self.0["model_info"];
        match info[format!("{}.context_length", info["general.architecture"].text())].count() {
            0 => wanted,
            trained => wanted.min(trained),
        }
    }
}

impl Endpoint {
    pub(super) async fn describe_ollama_model(&self, model: &str) -> Description {
        let request = self.request(Method::POST, self.url(self.base_path(), "/api/show"), self.provider().auth);
        let Ok(response) = self.send(request.timeout(LIST_TIMEOUT).json(&json!({"model": model}))).await else {
            return Description(Value::Null);
        };
        Description(response.json().await.unwrap_or_default())
    }

    /// Ollama lists every model that it has, but one without tools can do nothing in a browser.
    pub(super) async fn ollama_models_with_tools(&self, listed: Vec<Model>) -> Vec<Model> {
        let descriptions = join_all(listed.iter().map(|model| self.describe_ollama_model(&model.id))).await;
        let usable = listed.into_iter().zip(descriptions).filter(|(_, it)| it.can("tools") != Some(false));
        usable.map(|(model, description)| Model { takes_images: description.can("vision"), ..model }).collect()
    }
}

/// `OLLAMA_HOST` is a host with an optional scheme and port, and may be the address that the server binds.
pub(super) fn base_of_host(host: &str) -> String {
    let host = host.trim().trim_end_matches('/').replace("0.0.0.0", "127.0.0.1");
    if host.contains("://") {
        return host;
    }
    match host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok()) {
        Some(("", port)) => format!("http://127.0.0.1:{port}"),
        Some(_) => format!("http://{host}"),
        None => format!("http://{host}:11434"),
    }
}

/// People give the address of its OpenAI wire, which lies under `/v1` beside its own.
pub(super) fn strip_openai_path(base: &mut Url) {
    let path =
        base.path().trim_end_matches('/').trim_end_matches("/chat/completions").trim_end_matches("/v1").to_owned();
    base.set_path(&path);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ollama_host_is_read_in_each_of_its_forms() {
        for (host, base) in [
            ("box", "http://box:11434"),
            ("0.0.0.0:9", "http://127.0.0.1:9"),
            (":9", "http://127.0.0.1:9"),
            ("[::1]", "http://[::1]:11434"),
            ("https://box/", "https://box"),
        ] {
            assert_eq!(base_of_host(host), base);
        }
    }
}
