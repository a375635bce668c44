//! Asks Chromium's accessibility tree about the few elements whose role or state script cannot read.

use std::sync::atomic::Ordering;

use futures::future::join_all;
use serde::Deserialize;
use serde_json::{Value, json};
use tabhand_protocol::inpage::{LearnFromTree, TreeNode, TreeProperty};

use crate::cdp::answers::{Serialized, SerializedNode};
use crate::cdp::read_answer;
use crate::fault::{EngineResult, Fault};
use crate::tab::Frame;

/// A script object that holds each element under its key.
type KeyedElements = Serialized<Vec<(String, Serialized<SerializedNode>)>>;

#[derive(Deserialize)]
struct PartialTree {
    nodes: Vec<AxNode>,
}

#[derive(Deserialize)]
struct AxNode {
    ignored: bool,
    #[serde(default)]
    role: AxValue,
    #[serde(default)]
    name: AxValue,
    #[serde(default)]
    value: AxValue,
    #[serde(default)]
    properties: Vec<AxProperty>,
}

#[derive(Deserialize)]
struct AxProperty {
    name: String,
    value: AxValue,
}

#[derive(Default, Deserialize)]
struct AxValue {
    #[serde(default)]
    value: Value,
}

impl AxValue {
    fn into_text(self) -> String {
        match self.value {
            Value::String(text) => text,
            Value::Null => String::new(),
            other => other.to_string(),
        }
    }
}

impl AxNode {
    fn for_script(self, key: String) -> TreeNode {
        let properties =
            self.properties.into_iter().chain([AxProperty { name: "value".to_owned(), value: self.value }]);
        let properties = properties.map(|it| TreeProperty { name: it.name, value: it.value.into_text() }).collect();
        TreeNode { key, role: self.role.into_text(), name: self.name.into_text(), properties }
    }
}

impl Frame {
    /// Tells the script what the tree has for the elements that it is unsure of. True if any of that is news.
    pub async fn ask_tree(&self) -> EngineResult<bool> {
        self.world.needs_tree.store(true, Ordering::Relaxed);
        let unsure: Option<KeyedElements> = self.serialized("tabhand.unsureElements()").await?;
        self.release_handles();
        let elements = unsure.and_then(|object| object.value).into_iter().flatten();
        let questions =
            elements.filter_map(|(key, element)| Some(self.tree_node(key, element.value?.backend_node_id?)));
        let nodes = join_all(questions).await.into_iter().filter_map(Result::transpose).collect::<EngineResult<_>>()?;
        self.call(&LearnFromTree { nodes }).await
    }

    /// A state that came from the tree changes with no sign that script could see, so it is asked for before each use.
    pub async fn refresh_from_tree(&self) -> EngineResult<()> {
        if self.world.needs_tree.load(Ordering::Relaxed) {
            self.ask_tree().await?;
        }
        Ok(())
    }

    async fn tree_node(&self, key: String, backend_node: i64) -> EngineResult<Option<TreeNode>> {
        let params = json!({"backendNodeId": backend_node, "fetchRelatives": false});
        let tree: PartialTree = match self.send("Accessibility.getPartialAXTree", params).await {
            Ok(answer) => read_answer(answer)?,
            // The element has left the page.
            Err(Fault::Browser(_)) => return Ok(None),
            Err(fault) => return Err(fault),
        };
        Ok(tree.nodes.into_iter().next().filter(|node| !node.ignored).map(|node| node.for_script(key)))
    }
}
