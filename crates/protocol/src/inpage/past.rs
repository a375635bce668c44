//! A frame's elements as they were, so that a check can be put to the past.

use super::NodeId;

wire! {
    /// Answers with a record that only `Recall` reads, or with none for a document that is too large.
    pub struct Remember {}

    /// Looks up a selector in a record, or else the element that a node was.
    pub struct Recall {
        pub record: String,
        pub selector: Option<String>,
        pub node: Option<NodeId>,
        /// The record is of the document that this call runs in.
        pub is_own: bool,
    }

    #[derive(Default)]
    pub struct Recalled {
        pub count: u32,
        /// A match was visible. For a node, an element just like it was.
        pub visible: bool,
        pub text: String,
        /// The ways to write what the matches held.
        pub values: Vec<String>,
    }
}
