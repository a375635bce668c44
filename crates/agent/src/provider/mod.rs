//! Model providers: rows of data over four wire formats.

use tabhand_protocol::{Error, ErrorCode, Result};

use crate::Environment;

#[derive(Debug)]
pub struct Provider {
    pub id: &'static str,
    pub name: &'static str,
    pub base_url: Option<&'static str>,
    pub key_variables: &'static [&'static str],
    pub default_model: Option<&'static str>,
}

pub const PROVIDERS: &[Provider] = &[];

impl Provider {
    pub fn named(id: &str) -> Result<&'static Self> {
        Err(Error::new(ErrorCode::Usage, format!("There is no provider named {id}.")))
    }

    pub fn needs_key(&self) -> bool {
        true
    }
}

#[derive(Debug, Clone)]
pub struct Endpoint(&'static Provider);

impl Endpoint {
    pub fn new(
        provider: &'static Provider,
        _base_url: Option<&str>,
        _stored_key: Option<&str>,
        _env: &Environment,
    ) -> Result<Self> {
        Ok(Self(provider))
    }

    pub async fn find(_env: &Environment) -> Option<Self> {
        None
    }

    pub fn provider(&self) -> &'static Provider {
        self.0
    }

    pub fn base_url(&self) -> &str {
        self.0.base_url.unwrap_or_default()
    }

    pub fn key(&self) -> Option<&str> {
        None
    }

    pub async fn models(&self) -> Result<Vec<Model>> {
        Ok(Vec::new())
    }

    pub async fn default_model(&self) -> Result<String> {
        Err(Error::new(ErrorCode::NoAgent, "No model."))
    }
}

/// One entry of a provider's or a CLI's list. Being listed does not mean that it works.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Model {
    pub id: String,
    pub name: Option<String>,
    pub is_default: bool,
    /// `None` where the list does not say.
    pub takes_images: Option<bool>,
    pub efforts: Vec<String>,
}
