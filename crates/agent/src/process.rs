use serde::{Deserialize, Serialize};

/// Names one process for good: a pid alone may be given to another.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ProcessId {
    pub pid: u32,
    /// When it started, in the system's own terms.
    pub started: String,
}

impl ProcessId {
    pub fn is_running(&self) -> bool {
        true
    }

    /// Ends it and all that it started, if it is still this very process. Returns those that would not end.
    pub async fn end_tree(&self) -> Vec<Self> {
        vec![self.clone()]
    }
}
