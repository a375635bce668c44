//! What the names in `allowed-tools` mean here. One that means nothing allows nothing.

use std::collections::BTreeSet;

use tabhand_protocol::tools::SkillCall;
use tabhand_protocol::{Error, ErrorCode, Result, toolset};

use crate::{invalid, quoted};

/// Claude Code's name for our MCP server. It adds `__TOOL` for one tool.
const MCP_SERVER: &str = "mcp__tabhand";
/// Starts its rule for our command line, such as `Bash(tabhand:*)` or `Bash(tabhand tab list:*)`.
const SHELL_RULE: &str = "bash(tabhand";

/// A skill that could write skills or schedules could outlive its own limits.
fn is_management(method: &str) -> bool {
    SkillCall::is_library(method) || method.starts_with("schedule")
}

/// The name as `--tools` takes it, or `*` for all.
fn ours(name: &str) -> String {
    let name = name.to_lowercase();
    match (name.strip_prefix(MCP_SERVER), name.strip_prefix(SHELL_RULE)) {
        (Some(""), _) => "*".to_owned(),
        (Some(tool), _) if tool.starts_with("__") && tool.len() > 2 => tool[2..].to_owned(),
        (_, Some(command)) if command.starts_with([' ', ':', '*', ')']) => {
            match command.trim_end_matches([' ', ':', '*', ')']).split_whitespace().collect::<Vec<_>>()[..] {
                [] => "*".to_owned(),
                ref words => words.join(".").replace('-', "_"),
            }
        }
        _ => name.clone(),
    }
}

fn methods_of(name: &str) -> Option<BTreeSet<String>> {
    toolset::methods_named([ours(name).as_str()]).ok().filter(|methods| !methods.iter().any(|it| is_management(it)))
}

/// The names that count, or `None` if the skill sets no limit.
pub fn usable(written: Option<&[String]>) -> Option<Vec<String>> {
    let names = written.filter(|names| !names.iter().any(|name| ours(name) == "*"))?;
    Some(names.iter().filter(|name| methods_of(name).is_some()).map(|name| ours(name)).collect())
}

/// The methods that the skill allows, or `None` for any.
pub fn methods(written: Option<&[String]>) -> Option<BTreeSet<String>> {
    Some(usable(written)?.iter().filter_map(|name| methods_of(name)).flatten().collect())
}

pub fn warning(written: Option<&[String]>) -> Option<String> {
    let left = usable(written)?;
    let unknown: Vec<_> = written?.iter().filter(|name| methods_of(name).is_none()).map(String::as_str).collect();
    let outcome = if left.is_empty() { "; that leaves it no browser tool" } else { "" };
    (!unknown.is_empty())
        .then(|| format!("allowed-tools names tools that a skill cannot have here ({}){outcome}", unknown.join(", ")))
}

/// The list as it is stored for a writer who holds `held`, or who is the user. Of a group, an agent gets the part it holds.
pub fn checked(names: &[String], held: Option<&BTreeSet<String>>) -> Result<Vec<String>> {
    let mut kept = Vec::new();
    for name in names.iter().map(|name| name.trim()) {
        if name.is_empty() || name.contains('*') {
            return Err(invalid(format!("{} is not a tool's name", quoted(name))).with_hint("List each tool by name."));
        }
        let methods = toolset::methods_named([name]);
        if name.starts_with("schedule") || methods.iter().flatten().any(|method| is_management(method)) {
            let error =
                Error::new(ErrorCode::Forbidden, format!("a skill may not manage skills or schedules ({name})"));
            return Err(error.with_hint("Take it off the list."));
        }
        let methods = methods.map_err(|error| Error { code: ErrorCode::InvalidSkill, ..error })?;
        let Some(held) = held.filter(|held| !methods.is_subset(held)) else {
            kept.push(name.to_owned());
            continue;
        };
        if methods.is_disjoint(held) {
            let error = Error::new(ErrorCode::Forbidden, format!("{name} is not among this conversation's tools"));
            return Err(error.with_hint("A skill that you write can name only tools that you have."));
        }
        let stays_within = |method: &&String| methods_of(method).is_some_and(|all| all.is_subset(held));
        kept.extend(methods.intersection(held).filter(stays_within).cloned());
    }
    let mut seen = BTreeSet::new();
    kept.retain(|name| seen.insert(name.clone()));
    Ok(kept)
}
