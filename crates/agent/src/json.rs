//! Lenient reading of other programs' JSON, where any field may be missing or null.

use serde_json::Value;

pub(crate) trait Lenient {
    fn text(&self) -> &str;
    fn count(&self) -> u64;
    fn items(&self) -> std::slice::Iter<'_, Value>;
}

impl Lenient for Value {
    fn text(&self) -> &str {
        self.as_str().unwrap_or_default()
    }

    fn count(&self) -> u64 {
        // No real count comes near this, and sums of such counts cannot overflow.
        self.as_u64().unwrap_or_default().min(u32::MAX.into())
    }

    fn items(&self) -> std::slice::Iter<'_, Value> {
        self.as_array().map(|items| items.iter()).unwrap_or_default()
    }
}
