//! A TOML or JSON file whose top-level strings can be edited, with its comments, layout and line ends kept.

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstObjectProp, CstRootNode};
use serde_json::Value;
use toml_edit::DocumentMut;

/// None of these quotes the file, which may hold keys.
#[derive(Debug, thiserror::Error)]
pub(super) enum Fault {
    #[error("line {line}: {message}")]
    Syntax { line: usize, message: String },
    #[error("it is not a JSON object")]
    NotAnObject,
    #[error("its {0} is not a string")]
    NotAString(String),
    #[error("it sets {0} twice")]
    Repeated(String),
}

enum Tree {
    Toml(DocumentMut),
    Json(CstRootNode),
}

pub(super) struct Document {
    tree: Tree,
    original: String,
    is_edited: bool,
}

impl Document {
    pub fn parse(text: &str, is_toml: bool) -> Result<Self, Fault> {
        let tree = if is_toml {
            Tree::Toml(text.parse().map_err(|error: toml_edit::TomlError| {
                let before = text.bytes().take(error.span().unwrap_or_default().start);
                Fault::Syntax {
                    line: 1 + before.filter(|&byte| byte == b'\n').count(),
                    message: error.message().into(),
                }
            })?)
        } else {
            Tree::Json(parse_json(text)?)
        };
        Ok(Self { tree, original: text.into(), is_edited: false })
    }

    pub fn get(&self, key: &str) -> Result<Option<String>, Fault> {
        let value = match &self.tree {
            Tree::Toml(document) => document.get(key).map(|item| item.as_str().map(str::to_owned)),
            Tree::Json(root) => match &properties(root, key)[..] {
                [] => None,
                [property] => Some(property.value().and_then(|value| value.as_string_lit()?.decoded_value().ok())),
                _ => return Err(Fault::Repeated(key.into())),
            },
        };
        value.map(|value| value.ok_or_else(|| Fault::NotAString(key.into()))).transpose()
    }

    /// `None` removes it.
    pub fn set(&mut self, key: &str, value: Option<&str>) {
        if self.get(key).is_ok_and(|current| current.as_deref() == value) {
            return;
        }
        self.is_edited = true;
        match (&mut self.tree, value) {
            (Tree::Toml(document), None) => remove_toml(document, key),
            (Tree::Toml(document), Some(text)) => {
                let mut value = toml_edit::Value::from(text);
                if let Some(old) = document.get(key).and_then(|item| item.as_value()) {
                    value = in_single_quotes_like(old, text).unwrap_or(value);
                    *value.decor_mut() = old.decor().clone();
                }
                document[key] = value.into();
            }
            (Tree::Json(root), value) => match (properties(root, key).pop(), value) {
                (Some(property), Some(text)) => property.set_value(text.into()),
                (Some(property), None) => property.remove(),
                (None, Some(text)) => _ = root.object_value_or_set().append(key, text.into()),
                (None, None) => {}
            },
        }
    }

    pub fn is_blank(&self) -> bool {
        self.text().chars().all(|c| c.is_whitespace() || c == '{' || c == '}')
    }

    pub fn text(&self) -> String {
        match &self.tree {
            _ if !self.is_edited => self.original.clone(),
            Tree::Json(root) => root.to_string(),
            Tree::Toml(document) => {
                // toml_edit ends every line, the last included, with a plain line feed.
                let mut text = document.to_string();
                if !self.original.is_empty() && !self.original.ends_with('\n') && text.ends_with('\n') {
                    text.pop();
                }
                if self.original.contains("\r\n") { text.replace("\r\n", "\n").replace('\n', "\r\n") } else { text }
            }
        }
    }
}

fn in_single_quotes_like(old: &toml_edit::Value, text: &str) -> Option<toml_edit::Value> {
    let was_single = old.clone().decorated("", "").to_string().starts_with('\'');
    format!("'{text}'").parse().ok().filter(|new: &toml_edit::Value| was_single && new.as_str() == Some(text))
}

/// toml_edit drops the comments above a key along with it, and the user may have written them since.
fn remove_toml(document: &mut DocumentMut, key: &str) {
    let Some((key, _)) = document.remove_entry(key) else { return };
    let comments = key.leaf_decor().prefix().and_then(|prefix| prefix.as_str()).unwrap_or_default();
    if comments.contains('#') {
        let trailing = format!("{}{comments}", document.trailing().as_str().unwrap_or_default());
        document.set_trailing(trailing);
    }
}

fn parse_json(text: &str) -> Result<CstRootNode, Fault> {
    let options = ParseOptions {
        allow_missing_commas: false,
        allow_loose_object_property_names: false,
        ..ParseOptions::default()
    };
    let root = CstRootNode::parse(text, &options)
        .map_err(|error| Fault::Syntax { line: error.line_display(), message: error.kind().to_string() })?;
    if root.value().is_some() && root.object_value().is_none() { Err(Fault::NotAnObject) } else { Ok(root) }
}

pub(in crate::cli) fn parse_json_object(text: &str) -> Option<Value> {
    parse_json(text).ok()?.to_serde_value()
}

fn properties(root: &CstRootNode, key: &str) -> Vec<CstObjectProp> {
    let all = root.object_value().map(|object| object.properties()).unwrap_or_default();
    all.into_iter().filter(|property| property.decoded_name().as_deref() == Some(key)).collect()
}
