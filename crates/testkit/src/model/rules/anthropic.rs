//! The Messages API. Paths that start with /docs are on platform.claude.com.

use std::hash::{DefaultHasher, Hash, Hasher};

use serde_json::{Value, json};

use super::{SIGNATURE, longest_side, refuse_if, text};
use crate::model::Request;
use crate::model::request::items;

const UPDATES_BETA: &str = "thinking-display-updates-2026-08-18";

struct Message<'a> {
    role: &'a str,
    blocks: Vec<Value>,
}

pub(super) fn check(request: &Request, window: u64) -> Result<(), String> {
    let messages = messages(request);
    options(request)?;
    order(&messages)?;
    pairing(&messages)?;
    images(request)?;
    if request.model().starts_with("claude") {
        signatures(request, &messages)?;
    }
    // github.com/leookun/cursor-byok/pull/276
    let lacks_thinking = |message: &Message| message.role == "assistant" && !message.blocks.iter().any(is_thinking);
    refuse_if(
        request.model().starts_with("deepseek") && messages.iter().any(lacks_thinking),
        "The `content[].thinking` in the thinking mode must be passed back to the API.",
    )?;
    let tokens = request.tokens();
    refuse_if(tokens > window, format!("prompt is too long: {tokens} tokens > {window} maximum"))
}

/// As the server reads them: neighbours of one role are joined, and cache markers are no part of the content.
fn messages(request: &Request) -> Vec<Message<'_>> {
    let mut messages: Vec<Message> = Vec::new();
    for message in items(&request.body["messages"]) {
        let role = text(&message["role"]);
        let blocks = unmarked(&message["content"]);
        match messages.last_mut() {
            Some(last) if last.role == role => last.blocks.extend(blocks),
            _ => messages.push(Message { role, blocks }),
        }
    }
    messages
}

fn unmarked(content: &Value) -> Vec<Value> {
    if content.is_string() {
        return vec![json!({"type": "text", "text": content})];
    }
    let mut blocks: Vec<_> = items(content).cloned().collect();
    for block in blocks.iter_mut().filter_map(Value::as_object_mut) {
        block.shift_remove("cache_control");
    }
    blocks
}

fn options(request: &Request) -> Result<(), String> {
    let thinking = &request.body["thinking"];
    // /docs/en/models/sonnet-5-5/overview lists each model's kind of thinking and its most output.
    let is_older = request.model().starts_with("claude") && request.model().contains("-4-5");
    refuse_if(is_older && thinking["type"] == "adaptive", "adaptive thinking is not supported on this model")?;
    let max_tokens = request.body["max_tokens"].as_u64().ok_or("max_tokens: Field required")?;
    let most = if is_older { 64_000 } else { 128_000 };
    refuse_if(
        max_tokens > most,
        format!("max_tokens: {max_tokens} > {most}, which is the maximum allowed number of output tokens"),
    )?;
    // `ThinkingConfigEnabled` in @anthropic-ai/sdk.
    refuse_if(
        thinking["budget_tokens"].as_u64() >= Some(max_tokens),
        "`max_tokens` must be greater than `thinking.budget_tokens`",
    )?;
    // /docs/en/build-with-claude/thinking/progress-updates/reference
    let has_beta = request.header("anthropic-beta").is_some_and(|betas| betas.contains(UPDATES_BETA));
    refuse_if(
        thinking["display"] == "updates" && !has_beta,
        "thinking.adaptive.display: Input should be 'summarized' or 'omitted'",
    )
}

/// /docs/en/models/sonnet-5-5/migration-guide has the refusal of a prefilled reply.
fn order(messages: &[Message]) -> Result<(), String> {
    for (place, Message { blocks, .. }) in messages.iter().enumerate() {
        let is_blank = |block: &Value| block["type"] == "text" && text(&block["text"]).trim().is_empty();
        refuse_if(blocks.is_empty(), format!("messages.{place}: all messages must have non-empty content"))?;
        refuse_if(blocks.iter().any(is_blank), "messages: text content blocks must be non-empty")?;
    }
    refuse_if(
        messages.last().is_none_or(|last| last.role == "assistant"),
        "This model does not support assistant message prefill. The conversation must end with a user message.",
    )
}

/// /docs/en/agents-and-tools/tool-use/handle-tool-calls: the results open the message that follows their calls.
fn pairing(messages: &[Message]) -> Result<(), String> {
    let mut calls: Vec<&str> = Vec::new();
    for (place, Message { blocks, .. }) in messages.iter().enumerate() {
        let is_result = |block: &&Value| block["type"] == "tool_result";
        let opening: Vec<_> = blocks.iter().take_while(is_result).map(|block| text(&block["tool_use_id"])).collect();
        if let Some(id) = calls.iter().find(|id| !opening.contains(id)) {
            return Err(format!(
                "messages.{}: `tool_use` ids were found without `tool_result` blocks immediately after: {id}",
                place - 1
            ));
        }
        let mut answered = blocks.iter().filter(is_result).map(|block| text(&block["tool_use_id"]));
        if let Some(id) = answered.find(|id| !calls.contains(id)) {
            return Err(format!("messages.{place}: unexpected `tool_use_id` found in `tool_result` blocks: {id}"));
        }
        calls = blocks.iter().filter(|block| block["type"] == "tool_use").map(|block| text(&block["id"])).collect();
    }
    Ok(())
}

/// /docs/en/build-with-claude/vision
fn images(request: &Request) -> Result<(), String> {
    let images = request.image_data();
    let (longest, scope) = if images.len() > 20 { (2000, " for many-image requests") } else { (8000, "") };
    for data in images {
        refuse_if(data.len() > 5 << 20, format!("image exceeds 5 MB maximum: {} bytes > 5242880 bytes", data.len()))?;
        refuse_if(
            longest_side(data).ok_or("Could not process image")? > longest,
            format!("At least one of the image dimensions exceed max allowed size{scope}: {longest} pixels"),
        )?;
    }
    Ok(())
}

/// /docs/en/build-with-claude/preserved-thinking/prefix-checks: nothing before a block may have changed, and no
/// block between two others may be left out. The oldest blocks may be.
fn signatures(request: &Request, messages: &[Message]) -> Result<(), String> {
    let mut previous = None;
    for (place, message) in messages.iter().enumerate() {
        for (index, block) in message.blocks.iter().enumerate().filter(|(_, block)| is_thinking(block)) {
            let invalid = format!("messages.{place}.content.{index}: Invalid `signature` in `thinking` block");
            let signature = text(&block["signature"]);
            let [SIGNATURE, content, prefix, follows] = signature.split('.').collect::<Vec<_>>()[..] else {
                return Err(invalid);
            };
            refuse_if(content != digest(text(&block["thinking"])), &invalid)?;
            refuse_if(
                prefix != prefix_digest(request, &messages[..place])
                    || previous.is_some_and(|previous: &str| follows != digest(previous)),
                format!("{invalid}. The block is bound to a different conversation."),
            )?;
            previous = Some(signature);
        }
    }
    Ok(())
}

/// Signs the thinking blocks of one reply.
pub(in crate::model) struct Signer {
    prefix: String,
    previous: String,
}

impl Signer {
    pub fn new(request: &Request) -> Self {
        let messages = messages(request);
        let last = messages.iter().flat_map(|message| &message.blocks).rfind(|block| is_thinking(block));
        let previous = last.map_or("", |block| text(&block["signature"])).to_owned();
        Self { prefix: prefix_digest(request, &messages), previous }
    }

    pub fn sign(&mut self, thinking: &str) -> String {
        self.previous = format!("{SIGNATURE}.{}.{}.{}", digest(thinking), self.prefix, digest(&self.previous));
        self.previous.clone()
    }
}

fn prefix_digest(request: &Request, messages: &[Message]) -> String {
    let content = messages.iter().map(|message| {
        json!([message.role, message.blocks.iter().filter(|block| !is_thinking(block)).collect::<Vec<_>>()])
    });
    let system = unmarked(&request.body["system"]);
    digest(&json!([system, unmarked(&request.body["tools"]), content.collect::<Value>()]).to_string())
}

fn digest(text: &str) -> String {
    let mut hasher = DefaultHasher::new();
    text.hash(&mut hasher);
    format!("{:x}", hasher.finish())
}

fn is_thinking(block: &Value) -> bool {
    block["type"] == "thinking"
}
