//! The tools as models and MCP clients see them, derived from the method tables.

mod arguments;
mod content;
mod layout;
mod schema;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use serde_json::{Map, Value, json};

pub use self::arguments::parse;
pub use self::content::{Content, Picture, present};
use self::layout::{Member, TOOLS, Tool};
use crate::tools::page::{Expect, SetField};
use crate::tools::task::Conclude;
use crate::tools::{DevtoolsCall, Form, ScheduleCall, SkillCall, TaskCall, ToolCall};
use crate::{Effect, Error, ErrorCode, Method, Result};

/// How to use the tools well. It goes with `boundary::EXPLANATION`.
pub const GUIDE: &str = "`open` shows the page and each action shows what changed, so a snapshot is rarely needed. \
    Turns are slow: make all the calls that you can foresee in one. \
    If an outcome is unknown, check the page before you repeat the action.";

#[derive(Debug, Clone, PartialEq)]
pub struct Definition {
    pub name: &'static str,
    pub description: String,
    /// Only `type`, `description`, `enum`, `items`, `properties` and `required`, which every provider takes.
    pub schema: Map<String, Value>,
    /// The most that any of its actions can change.
    pub effect: Effect,
}

/// The methods that an MCP client has without being granted any.
pub fn usual_methods() -> BTreeSet<String> {
    let names = ToolCall::table().map(|method| method.name);
    names.filter(|name| !needs_conversation(name) && !DevtoolsCall::has(name)).map(str::to_owned).collect()
}

/// The tools that offer at least one of the `allowed` methods.
pub fn definitions(allowed: &BTreeSet<String>) -> Vec<Definition> {
    let offered = |member: &&Member| allowed.contains(member.method);
    TOOLS.iter().filter_map(|tool| define(tool, &tool.members.iter().filter(offered).collect::<Vec<_>>())).collect()
}

/// The names by which [`parse`] knows a tool: those of the tools, and of the page commands that a group holds.
pub fn names() -> BTreeSet<&'static str> {
    let commands = TOOLS.iter().flat_map(|tool| &tool.members).filter_map(|it| it.method.strip_prefix("page."));
    TOOLS.iter().map(|tool| tool.name).chain(commands).collect()
}

/// The name and arguments that [`parse`] reads as this call. `None` if no tool offers it.
pub fn written(call: &ToolCall) -> Option<(&'static str, Value)> {
    let mut given = call.params().as_object()?.clone();
    given.retain(|name, value| !value.is_null() && (*value != false || name == "accept") && *value != json!([]));
    if call.name() == SetField::NAME {
        return Some(("form", json!({"fields": [given]})));
    }
    let (tool, member) =
        TOOLS.iter().find_map(|tool| Some((tool, tool.members.iter().find(|it| it.method == call.name())?)))?;
    let command = member.method.strip_prefix("page.");
    if command.is_none() && tool.is_group() {
        given.shift_insert(0, "action".to_owned(), member.action.into());
    }
    Some((command.unwrap_or(tool.name), given.into()))
}

fn needs_conversation(method: &str) -> bool {
    TaskCall::has(method) || SkillCall::has(method) || ScheduleCall::has(method)
}

fn define(tool: &Tool, members: &[&Member]) -> Option<Definition> {
    let effect = members.iter().map(|member| member.effect).max()?;
    if !tool.is_group() {
        return Some(Definition {
            name: tool.name,
            description: members[0].description.clone(),
            schema: members[0].schema.clone(),
            effect,
        });
    }
    let actions: Vec<_> = members.iter().map(|member| member.action).collect();
    let mut properties = Map::from_iter([("action".to_owned(), json!({"type": "string", "enum": actions}))]);
    for (name, property) in members.iter().flat_map(|member| member.properties()) {
        properties.entry(name).or_insert_with(|| property.clone());
    }
    // One that is also a tool by itself is described there.
    let description = members.iter().map(|member| match layout::tool(member.action) {
        Some(alone) if alone.members[0].method == member.method => format!("{}.", member.signature()),
        _ => format!("{}: {}", member.signature(), member.description),
    });
    let schema = schema::object(properties, vec!["action".into()]);
    Some(Definition { name: tool.name, description: description.collect::<Vec<_>>().join(" "), schema, effect })
}

/// The methods behind names that a user wrote: tools (`click`, `tab`), commands (`hover`) or methods (`tab.list`).
pub fn methods_named<'a>(names: impl IntoIterator<Item = &'a str>) -> Result<BTreeSet<String>> {
    let mut methods = BTreeSet::new();
    for name in names.into_iter().map(str::trim).filter(|name| !name.is_empty()) {
        match (layout::tool(name), layout::member(name)) {
            (Some(tool), _) => methods.extend(tool.members.iter().map(|member| member.method)),
            (None, Some(member)) => methods.extend([member.method]),
            (None, None) if name == SetField::NAME => methods.extend([SetField::NAME]),
            (None, None) => return Err(no_such_tool(name)),
        }
    }
    if methods.iter().any(|method| DevtoolsCall::has(method) && !DevtoolsCall::is_grantable(method)) {
        return Err(Error::new(
            ErrorCode::InvalidParams,
            "no agent can be given `state`: a saved login is for you alone",
        )
        .with_hint("Load the login into a profile yourself, and let the agent use that profile."));
    }
    if methods.contains(Form::NAME) {
        methods.insert(SetField::NAME);
    }
    if methods.contains(Expect::NAME) {
        methods.insert(Conclude::NAME);
    }
    Ok(methods.into_iter().map(str::to_owned).collect())
}

/// Like [`methods_named`], for the tools that an agent has only when the user allows them.
pub fn methods_allowed(names: &[String]) -> Result<BTreeSet<String>> {
    let refusal = |what: &str| {
        let grantable = TOOLS.iter().filter(|tool| DevtoolsCall::is_grantable(tool.members[0].method));
        let names: Vec<_> = grantable.map(|tool| tool.name).collect();
        Error::new(ErrorCode::InvalidParams, format!("{what} is not among the tools that can be allowed"))
            .with_hint(format!("They are {}.", names.join(", ")))
    };
    let mut allowed = BTreeSet::new();
    for name in names {
        let methods = methods_named([name.as_str()])
            .map_err(|error| if error.code == ErrorCode::UnknownMethod { refusal(name) } else { error })?;
        if !methods.iter().all(|method| DevtoolsCall::has(method)) {
            return Err(refusal(name));
        }
        allowed.extend(methods);
    }
    Ok(allowed)
}

fn no_such_tool(name: &str) -> Error {
    let names: Vec<_> = TOOLS.iter().map(|tool| tool.name).collect();
    Error::new(ErrorCode::UnknownMethod, format!("there is no tool named {name}"))
        .with_hint(format!("The tools are {}.", names.join(", ")))
}
