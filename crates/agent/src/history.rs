//! The built-in loop's history. It is stored, only ever appended to, and the same for every wire.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::ToolResult;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Item {
    User {
        text: String,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        images: Vec<Image>,
    },
    Assistant {
        /// The provider and model that wrote it. Signed parts go back only there.
        origin: String,
        parts: Vec<Part>,
    },
    Result {
        call_id: String,
        name: String,
        result: ToolResult,
    },
    /// Stands in for everything before it, except the last `kept` items that the model was being sent.
    Summary {
        text: String,
        kept: usize,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Part {
    Text {
        text: String,
    },
    Reasoning {
        text: String,
    },
    Call(Call),
    /// A provider's own block or signature. It must go back byte for byte, so nothing may edit or redact it.
    Signed {
        opaque: String,
    },
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Call {
    pub id: String,
    pub name: String,
    /// As the model wrote them, which may not be JSON.
    pub arguments: String,
}

impl Call {
    /// The arguments as a JSON object. Models write nothing at all for a tool that takes none.
    pub(crate) fn object(&self) -> serde_json::Result<Value> {
        let text = Some(self.arguments.trim()).filter(|text| !text.is_empty()).unwrap_or("{}");
        serde_json::from_str(text).map(Value::Object)
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Image {
    /// Such as `image/png`.
    pub media_type: String,
    pub base64: Arc<str>,
}

impl Image {
    pub fn data_url(&self) -> String {
        format!("data:{};base64,{}", self.media_type, self.base64)
    }
}
