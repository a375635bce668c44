//! The answers that the engine reads, each with only the fields that it uses. An `Option` is optional in the protocol.

use serde::Deserialize;

use super::objects::{ExceptionDetails, RemoteObject};

messages! {
    pub struct Evaluated {
        pub result: RemoteObject,
        pub exception_details: Option<ExceptionDetails>,
    }

    /// Must require no field: the extension answers `{}` if the debugger came off while the command ran.
    pub struct Navigated {
        pub error_text: Option<String>,
    }

    pub struct NavigationHistory {
        /// -1 while there is no entry.
        pub current_index: i64,
        pub entries: Vec<HistoryEntry>,
    }

    pub struct HistoryEntry {
        pub id: i64,
        pub url: String,
        pub title: String,
        pub transition_type: String,
    }

    pub struct CreatedWorld {
        pub execution_context_id: i64,
    }

    pub struct AddedScript {
        pub identifier: String,
    }

    pub struct DescribedNode {
        pub node: Node,
    }

    pub struct Node {
        /// Of the frame that the element shows.
        pub frame_id: Option<String>,
    }

    pub struct ResolvedNode {
        pub object: RemoteObject,
    }

    /// Part of a deep serialization. What occurred before, or lies too deep, has no value.
    pub struct Serialized<T> {
        pub value: Option<T>,
    }

    pub struct SerializedNode {
        pub backend_node_id: Option<i64>,
        pub shadow_root: Option<Box<Serialized<SerializedNode>>>,
    }

    pub struct LayoutMetrics {
        pub css_visual_viewport: VisualViewport,
    }

    pub struct VisualViewport {
        pub zoom: Option<f64>,
    }

    /// A screenshot or a PDF.
    pub struct BodyStream {
        pub stream: String,
    }

    pub struct StreamPiece {
        #[serde(default)]
        pub base64_encoded: bool,
        pub data: String,
        pub eof: bool,
    }

    pub struct Base64File {
        pub data: String,
    }

    pub struct Cookies {
        pub cookies: Vec<Cookie>,
    }

    pub struct Cookie {
        pub path: String,
    }

    pub struct ResponseBody {
        pub body: String,
        pub base64_encoded: bool,
    }

    pub struct PostData {
        pub post_data: String,
    }

    pub struct InvocationId {
        pub invocation_id: String,
    }

    pub struct BrowserContextId {
        pub browser_context_id: String,
    }

    pub struct WindowId {
        pub window_id: i64,
    }
}

impl NavigationHistory {
    pub fn up_to_current(mut self) -> Vec<HistoryEntry> {
        self.entries.truncate(usize::try_from(self.current_index + 1).unwrap_or(0));
        self.entries
    }

    /// The entry that is `steps` from the current one. The blank page that a tab starts on is no place to go back to.
    pub fn entry_at(&self, steps: i64) -> Option<&HistoryEntry> {
        let index = usize::try_from(self.current_index + steps).ok()?;
        self.entries.get(index).filter(|entry| index > 0 || entry.url != "about:blank")
    }
}

impl SerializedNode {
    pub fn shadow_root_id(self) -> Option<i64> {
        self.shadow_root?.value?.backend_node_id
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::CdpError;
    use crate::cdp::read_answer;

    #[test]
    fn an_empty_answer_is_an_error_except_to_a_navigation_that_was_cut_off() {
        let refusal = CdpError::Refused("its answer cannot be read: missing field `data`".to_owned());
        assert_eq!(read_answer::<Base64File>(json!({})).unwrap_err(), refusal);
        assert_eq!(read_answer::<Navigated>(json!({})).unwrap().error_text, None);
    }
}
