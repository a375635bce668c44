//! A request to the scripted model, readable the same way on every wire.

use axum::http::{HeaderMap, Uri};
use serde_json::Value;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Wire {
    Chat,
    Anthropic,
    Responses,
    Gemini,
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
        let (_, wire) = endings.into_iter().find(|(ending, _)| uri.path().ends_with(ending))?;
        Some(Self { wire, path: uri.to_string(), body: serde_json::from_slice(body).ok()?, headers })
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
        let is_image = |node: &&Value| {
            matches!(node["type"].as_str(), Some("image" | "image_url" | "input_image"))
                || node.get("inlineData").is_some()
        };
        nodes(&self.body).into_iter().filter(is_image).count()
    }
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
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
