use async_trait::async_trait;
use tabhand_protocol::{Error, ErrorCode};

use crate::provider::Endpoint;
use crate::{Agent, CliSession, Outcome, Turn};

pub struct Builtin;

impl Builtin {
    pub fn new(_endpoint: Endpoint) -> Self {
        Self
    }
}

#[async_trait]
impl Agent for Builtin {
    async fn reply(&self, _turn: Turn) -> Outcome {
        Outcome::Failed(Error::new(ErrorCode::Unsupported, "This version has no built-in agent."))
    }

    async fn takes_images(&self, _model: Option<&str>) -> bool {
        false
    }

    async fn forget(&self, _session: &CliSession) -> Vec<String> {
        Vec::new()
    }
}
