//! The tools and instructions that a conversation's agent is given.

use std::collections::BTreeSet;

use tabhand_agent::{Image, ToolDefinition, ToolResult};
use tabhand_protocol::chat::ChatOptions;
use tabhand_protocol::remedy::ModelReader;
use tabhand_protocol::tools::page::{Eval, Keyboard};
use tabhand_protocol::tools::task::Conclude;
use tabhand_protocol::tools::{DevtoolsCall, ScheduleCall, SkillCall, ToolCall, ToolOutput};
use tabhand_protocol::{Error, ErrorCode, Method, Result, boundary, toolset};
use tabhand_sessions::gate::Limits;

/// Rearranging the user's own tabs is a right that they grant by name.
const ONLY_ON_REQUEST: &str = "tidy.";

const ROLE: &str = "You do tasks for the user in their web browser, where they may be logged in. \
    Do what they asked and no more: ask before a purchase, message or deletion that they did not clearly ask for, \
    or when only they can know a needed detail. \
    With no address given, start at the open page, the implied site or a search engine. \
    Answer briefly, with only what the tools showed, and say so if you could not finish or cannot tell.";

const PROOF: &str = "The user sees a verdict that comes from checks, not from your words. \
    Finish in one turn: the last actions, `expect` for what they changed, then `conclude` with your `answer`. \
    Checks are numbered c1, c2… through the conversation. \
    One that held before you acted proves nothing, and acting on its page again voids it. \
    For a login or human verification use `ask_human`; if that fails, conclude with `blocked`. \
    A question that you answer by reading needs no check.";

pub fn instructions(methods: &BTreeSet<String>) -> String {
    let proof = methods.contains(Conclude::NAME).then_some(PROOF);
    [ROLE, toolset::GUIDE].into_iter().chain(proof).chain([boundary::EXPLANATION]).collect::<Vec<_>>().join("\n\n")
}

/// The conversation's tool scope.
pub fn methods(options: &ChatOptions) -> Result<BTreeSet<String>> {
    let mut methods = match &options.tools {
        Some(names) => toolset::methods_named(names.iter().map(String::as_str))?,
        None => {
            let names = ToolCall::table().map(|method| method.name);
            names
                .filter(|name| !name.starts_with(ONLY_ON_REQUEST) && !DevtoolsCall::has(name))
                .map(str::to_owned)
                .collect()
        }
    };
    methods.extend(toolset::methods_allowed(options.allow.as_deref().unwrap_or_default())?);
    // These two act on no named element, so no receipt can say what they did.
    for (method, allowed) in [(Eval::NAME, options.allow_eval), (Keyboard::NAME, options.allow_keyboard)] {
        let is_it = |name: &String| name == method || method.strip_prefix("page.") == Some(name);
        if !allowed.unwrap_or_else(|| options.tools.iter().flatten().any(is_it)) {
            methods.remove(method);
        }
    }
    // A skill outlasts the conversation that wrote it. Its own files come with running it.
    let has_library = options.allow_skills.unwrap_or(options.tools.is_some());
    methods.retain(|method| !SkillCall::has(method) || (has_library && SkillCall::is_library(method)));
    // So does a schedule. Whoever is given the tool by name may list them in any case.
    let named = options.tools.is_some();
    let may_schedule = options.allow_schedules.unwrap_or(options.tools.is_some());
    methods.retain(|method| !ScheduleCall::has(method) || may_schedule || (named && !ScheduleCall::writes(method)));
    Ok(methods)
}

pub fn definitions(methods: &BTreeSet<String>) -> Vec<ToolDefinition> {
    let define = |tool: toolset::Definition| ToolDefinition {
        name: tool.name.to_owned(),
        description: tool.description,
        schema: tool.schema.into(),
    };
    toolset::definitions(methods).into_iter().map(define).collect()
}

pub fn present(outcome: &Result<ToolOutput>) -> ToolResult {
    let toolset::Content { text, images, is_error } =
        toolset::present(outcome, ModelReader::Conversation, rand::random());
    let images = images.into_iter().map(|picture| Image { media_type: picture.mime, base64: picture.base64.into() });
    ToolResult { text, images: images.collect(), is_error }
}

/// Refuses options that no reply could run with, whatever its agent.
pub fn check_options(options: &ChatOptions) -> Result<()> {
    if options.max_steps == Some(0) {
        return Err(Error::new(ErrorCode::InvalidParams, "the step budget must be at least 1"));
    }
    Limits::of(options)?;
    methods(options).map(drop)
}
