//! The headers that Anthropic's own clients add: a key's workspace, and any others from the environment.

use reqwest::header::{HeaderMap, HeaderName, HeaderValue};
use tabhand_protocol::{Error, ErrorCode, Result};

use super::Provider;
use crate::Environment;

pub(super) const VARIABLE: &str = "ANTHROPIC_CUSTOM_HEADERS";
pub(super) const WORKSPACE: &str = "anthropic-workspace-id";

impl Provider {
    pub fn check_workspace(&self, workspace: Option<&str>) -> Result<()> {
        let problem = match workspace {
            Some(_) if !self.other_variables.contains(&VARIABLE) => format!("{} has no workspaces", self.name),
            Some(id) if !id.bytes().all(|byte| byte.is_ascii_graphic()) => "that is not the id of a workspace".into(),
            _ => return Ok(()),
        };
        Err(Error::new(ErrorCode::InvalidParams, problem)
            .with_hint("Only Anthropic's keys have a workspace, whose id starts with wrkspc_."))
    }
}

/// They may hold the secrets of the gateway in the environment, so with a key or an address from elsewhere only the
/// workspace is taken.
pub(super) fn custom(provider: &Provider, env: &Environment, is_all_from_env: bool) -> Result<HeaderMap> {
    let mut headers = HeaderMap::new();
    if !provider.other_variables.contains(&VARIABLE) {
        return Ok(headers);
    }
    for line in env.get(VARIABLE).unwrap_or_default().lines().filter(|line| !line.trim().is_empty()) {
        let (name, value) = parse(line).ok_or_else(|| {
            Error::new(ErrorCode::Usage, format!("a line of {VARIABLE} is not a header"))
                .with_hint("Write each as NAME: VALUE, on a line of its own.")
        })?;
        if is_all_from_env || name == WORKSPACE {
            headers.insert(name, value);
        }
    }
    Ok(headers)
}

fn parse(line: &str) -> Option<(HeaderName, HeaderValue)> {
    let (name, value) = line.split_once(':')?;
    let mut value = HeaderValue::from_str(value.trim()).ok()?;
    value.set_sensitive(true);
    Some((name.trim().parse().ok()?, value))
}
