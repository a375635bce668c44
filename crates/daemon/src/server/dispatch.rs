//! From a method's name to its handler.

use serde_json::{Value, json};
use tabhand_protocol::agents::AgentsCall;
use tabhand_protocol::chat::ChatCall;
use tabhand_protocol::settings::SettingsCall;
use tabhand_protocol::tools::ToolCall;
use tabhand_protocol::{Error, ErrorCode, Result};

use super::Incoming;
use crate::gate;

pub async fn dispatch(request: &Incoming, method: &str, params: Value) -> Result<Value> {
    if let Some(call) = ToolCall::decode(method, &params) {
        drop(params);
        let Incoming { daemon, principal, context, cancel, .. } = request;
        return gate::call_tool(daemon, principal, context, cancel, call?).await.map(|output| json!(output));
    }

    // Everything below is for the owner alone.
    request.principal.require_owner(method)?;

    if let Some(call) = tabhand_protocol::browsers::BrowsersCall::decode(method, &params) {
        return crate::user_browsers::answer(&request.daemon, call?).await;
    }
    if let Some(call) = ChatCall::decode(method, &params) {
        return crate::chat::handle(request, call?).await;
    }
    if let Some(call) = tabhand_protocol::skills::SkillsCall::decode(method, &params) {
        return crate::skills::handle(request, call?).await;
    }
    if let Some(call) = tabhand_protocol::replay::ReplayCall::decode(method, &params) {
        return Box::pin(crate::replay::handle(request, call?)).await;
    }
    if let Some(call) = AgentsCall::decode(method, &params) {
        return crate::agents::handle(request, call?).await;
    }
    if let Some(call) = tabhand_protocol::rights::RightsCall::decode(method, &params) {
        return crate::rights::handle(request, call?).await;
    }
    if let Some(call) = tabhand_protocol::schedules::SchedulesCall::decode(method, &params) {
        return crate::schedules::handle(request, call?).await;
    }
    if let Some(call) = SettingsCall::decode(method, &params) {
        return crate::settings::handle(request, call?).await;
    }

    Err(Error::new(ErrorCode::UnknownMethod, format!("there is no method named {method}")))
}
