//! A request to the scripted model, readable the same way on every wire.

use axum::http::{HeaderMap, Uri};
use serde_json::Value;

use super::{WINDOW, rules};

const IMAGE_TOKENS: usize = 1000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Wire {
    Chat,
    Anthropic,
    Responses,
    Gemini,
    Ollama,
}

#[derive(Debug, Clone)]
pub struct Request {
    pub wire: Wire,
    /// With its query.
    pub path: String,
    pub body: Value,
    headers: HeaderMap,
}

impl Request {
    pub(super) fn parse(uri: &Uri, headers: HeaderMap, body: &[u8]) -> Option<Self> {
        let endings = [
            ("/chat/completions", Wire::Chat),
            ("/messages", Wire::Anthropic),
            ("/responses", Wire::Responses),
            (":streamGenerateContent", Wire::Gemini),
        ];
        let wire = match uri.path() {
            "/api/chat" | "/api/show" => Wire::Ollama,
            path => endings.into_iter().find(|(ending, _)| path.ends_with(ending))?.1,
        };
        Some(Self { wire, path: uri.to_string(), body: serde_json::from_slice(body).ok()?, headers })
    }

    pub(super) fn empty(wire: Wire) -> Self {
        Self { wire, path: String::new(), body: Value::Null, headers: HeaderMap::new() }
    }

    /// Why the provider would refuse it, for a test that has changed its body.
    pub fn refusal(&self) -> Option<String> {
        rules::check(self, WINDOW).err()
    }

    pub fn model(&self) -> &str {
        let in_path = || Some(self.path.split_once("/models/")?.1.split_once(':')?.0);
        self.body["model"].as_str().or_else(in_path).unwrap_or_default()
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    /// Whether any string in the request holds `text`.
    pub fn contains(&self, text: &str) -> bool {
        nodes(&self.body).into_iter().filter_map(Value::as_str).any(|string| string.contains(text))
    }

    /// The names of the tools offered. One in a namespace is `NAMESPACE.NAME`.
    pub fn tools(&self) -> Vec<String> {
        let added = items(&self.body["input"]).filter(|item| item["type"] == "additional_tools");
        let mut names = Vec::new();
        for tool in items(&self.body["tools"]).chain(added.flat_map(|item| items(&item["tools"]))) {
            names.extend(items(&tool["functionDeclarations"]).map(name));
            match tool["type"].as_str() {
                Some("namespace") => {
                    names.extend(items(&tool["tools"]).map(|inner| format!("{}.{}", name(tool), name(inner))))
                }
                _ => names.push(name(tool.get("function").unwrap_or(tool))),
            }
        }
        names.retain(|name| !name.is_empty());
        names
    }

    /// The text of every tool result, oldest first.
    pub fn results(&self) -> Vec<String> {
        let result = |node: &Value| {
            if node["role"] == "tool" || node["type"] == "tool_result" {
                Some(text(&node["content"]))
            } else if node["type"] == "function_call_output" {
                Some(text(&node["output"]))
            } else {
                let response = &node.get("functionResponse")?["response"];
                Some(text(response.get("output").unwrap_or(&response["error"])))
            }
        };
        nodes(&self.body).into_iter().filter_map(result).collect()
    }

    pub fn last_result(&self) -> String {
        self.results().pop().expect("the request holds no tool result")
    }

    /// The ref that follows `label` on its line, in the newest result that has one. With its `@`.
    pub fn find_ref(&self, label: &str) -> String {
        let results = self.results();
        let found = results.iter().rev().flat_map(|result| result.lines()).find_map(|line| {
            let (_, number) = line.split_once(label)?.1.split_once("@e")?;
            Some(format!("@e{}", number.split(|c: char| !c.is_ascii_digit()).next()?))
        });
        found.unwrap_or_else(|| panic!("no ref follows {label:?} in {results:#?}"))
    }

    /// How many images it carries.
    pub fn images(&self) -> usize {
        self.image_data().len()
    }

    /// Each image, in base64.
    pub fn image_data(&self) -> Vec<&str> {
        let mut found = Vec::new();
        for node in nodes(&self.body) {
            match node["type"].as_str() {
                Some("image") => found.push(&node["source"]["data"]),
                Some("image_url") => found.push(&node["image_url"]["url"]),
                Some("input_image") => found.push(&node["image_url"]),
                _ => found.extend(node["inlineData"].get("data").into_iter().chain(items(&node["images"]))),
            }
        }
        let texts = found.into_iter().map(|data| data.as_str().unwrap_or_default());
        texts.map(|text| text.split_once(";base64,").map_or(text, |(_, data)| data)).collect()
    }

    pub(super) fn tokens(&self) -> u64 {
        let bytes: usize = nodes(&self.body).into_iter().filter_map(Value::as_str).map(str::len).sum();
        let images = self.image_data();
        let text_bytes = bytes - images.iter().map(|data| data.len()).sum::<usize>();
        (text_bytes / 4 + images.len() * IMAGE_TOKENS) as u64
    }
}

pub(super) fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn name(tool: &Value) -> String {
    tool["name"].as_str().or(tool["type"].as_str()).unwrap_or_default().to_owned()
}

fn text(content: &Value) -> String {
    match content.as_str() {
        Some(text) => text.to_owned(),
        None => items(content).filter_map(|block| block["text"].as_str()).collect::<Vec<_>>().join("\n"),
    }
}

fn nodes(value: &Value) -> Vec<&Value> {
    let children = items(value).chain(value.as_object().into_iter().flat_map(|object| object.values()));
    std::iter::once(value).chain(children.flat_map(nodes)).collect()
}
