//! A document's web storage.

use crate::tools::devtools::{StorageArea, StorageItem};

wire! {
    /// Clears the area if asked, sets `items`, and answers with all that it then holds.
    pub struct UseStorage {
        pub area: StorageArea,
        pub clear: bool,
        pub items: Vec<StorageItem>,
    }
}
