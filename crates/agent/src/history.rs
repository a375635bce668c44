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
    /// Stands in for everything before it, except the user's messages and the last `kept` items that the model was being sent.
    Summary {
        text: String,
        kept: usize,
        /// What is left of each earlier message, where together they would fill the window.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        message_bytes: Option<usize>,
    },
    /// What Tabhand itself tells the model. It goes as a message of the user's.
    Note {
        text: String,
    },
    /// The provider no longer accepted the reasoning so far, so none of it is sent again.
    ReasoningRefused,
    /// The provider refused an image, so those so far are not sent again, except the latest message's.
    ImagesRefused,
}

impl Item {
    pub(crate) fn images(&self) -> &[Image] {
        match self {
            Self::User { images, .. } => images,
            Self::Result { result, .. } => &result.images,
            _ => &[],
        }
    }

    pub(crate) fn is_message(&self) -> bool {
        matches!(self, Self::User { .. })
    }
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
    /// What the model told the user between steps, where that came inside a signed block. Only the block goes back.
    Progress {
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
