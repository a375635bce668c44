//! What both events and answers carry: frames, and values of the page's scripts.

use serde::Deserialize;
use serde_json::Value;

messages! {
    pub struct FrameTree {
        pub frame_tree: FrameTreeRoot,
    }

    pub struct FrameTreeRoot {
        pub frame: FrameInfo,
    }

    pub struct FrameInfo {
        pub id: String,
        pub parent_id: Option<String>,
        pub loader_id: String,
        pub url: String,
        pub url_fragment: Option<String>,
        pub mime_type: String,
        /// The address that failed, while the frame shows the browser's error page.
        pub unreachable_url: Option<String>,
    }

    pub struct RemoteObject {
        #[serde(rename = "type")]
        pub kind: String,
        pub subtype: Option<String>,
        /// `None` for `null` too, which has the subtype `null`.
        pub value: Option<Value>,
        /// Such as `NaN` or `1n`.
        pub unserializable_value: Option<String>,
        pub deep_serialized_value: Option<Value>,
        pub description: Option<String>,
        pub object_id: Option<String>,
        pub preview: Option<Preview>,
    }

    pub struct Preview {
        pub properties: Vec<PropertyPreview>,
    }

    pub struct PropertyPreview {
        pub name: String,
        #[serde(rename = "type")]
        pub kind: String,
        /// A getter has none.
        pub value: Option<String>,
    }

    pub struct ExceptionDetails {
        pub text: String,
        pub exception: Option<RemoteObject>,
    }
}

impl RemoteObject {
    /// `None` unless it is a string.
    pub fn into_string(self) -> Option<String> {
        match self.value {
            Some(Value::String(text)) => Some(text),
            _ => None,
        }
    }
}

impl ExceptionDetails {
    /// The first line of a thrown error, without its stack.
    pub fn headline(&self) -> Option<&str> {
        self.exception.as_ref()?.description.as_ref()?.lines().next()
    }
}
