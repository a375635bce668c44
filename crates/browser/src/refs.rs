//! The refs of a session. One is given out only when its node is shown, so numbers stay short, and never twice.

use std::collections::HashMap;
use std::fmt::Write;
use std::sync::{Arc, Weak};

use tabhand_protocol::inpage::{MARK_END, MARK_START, NodeId};
use tabhand_protocol::{Error, ErrorCode, Result};

use crate::tab::{Element, Frame, Tab, World};

struct Document {
    tab: Weak<Tab>,
    world: Weak<World>,
    refs: HashMap<NodeId, u64>,
}

#[derive(Default)]
pub(crate) struct RefTable {
    last: u64,
    documents: HashMap<u64, Document>,
    nodes: HashMap<u64, (u64, NodeId)>,
}

impl RefTable {
    pub fn number(&mut self, frame: &Frame, node: NodeId) -> u64 {
        let id = frame.world.document;
        if !self.documents.contains_key(&id) {
            self.forget_dead_documents();
        }
        let document = self.documents.entry(id).or_insert_with(|| Document {
            tab: Arc::downgrade(&frame.tab),
            world: Arc::downgrade(&frame.world),
            refs: HashMap::new(),
        });
        *document.refs.entry(node).or_insert_with(|| {
            self.last += 1;
            self.nodes.insert(self.last, (id, node));
            self.last
        })
    }

    fn forget_dead_documents(&mut self) {
        for (_, dead) in self.documents.extract_if(|_, document| document.world.strong_count() == 0) {
            for number in dead.refs.values() {
                self.nodes.remove(number);
            }
        }
    }

    /// Replaces each node mark with its ref, and tells `shown` of it.
    pub fn expand(&mut self, frame: &Frame, marked: &str, mut shown: impl FnMut(u64, NodeId)) -> String {
        let mut text = String::with_capacity(marked.len() + 8);
        for (words, node) in pieces(marked) {
            text.push_str(words);
            if let Some(node) = node {
                let number = self.number(frame, node);
                let _ = write!(text, "@e{number}");
                shown(number, node);
            }
        }
        text
    }

    pub fn element(&self, number: u64) -> Result<Element> {
        if number == 0 || number > self.last {
            return Err(Error::new(ErrorCode::TargetNotFound, format!("this session has shown no ref @e{number}")));
        }
        let element = self.nodes.get(&number).and_then(|(document, node)| {
            let document = self.documents.get(document)?;
            Some(Element {
                frame: Frame { tab: document.tab.upgrade()?, world: document.world.upgrade()? },
                node: *node,
            })
        });
        element.ok_or_else(|| outdated(number))
    }
}

pub(crate) fn outdated(number: u64) -> Error {
    Error::new(ErrorCode::StaleRef, format!("@e{number} is from a page that has since been left or reloaded"))
}

/// Each run of text, with the node whose mark follows it.
pub(crate) fn pieces(marked: &str) -> impl Iterator<Item = (&str, Option<NodeId>)> {
    marked.split(MARK_END).map(|piece| match piece.split_once(MARK_START) {
        Some((words, node)) => (words, node.parse().ok()),
        None => (piece, None),
    })
}

pub(crate) fn nodes_in(marked: &str) -> impl Iterator<Item = NodeId> {
    pieces(marked).filter_map(|(_, node)| node)
}

pub(crate) fn without_marks(marked: &str) -> String {
    pieces(marked).map(|(words, node)| if node.is_some() { words.trim_end() } else { words }).collect()
}
