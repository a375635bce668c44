//! Which methods appear as which tool. A method that is not named here is a tool of its own.

use std::sync::LazyLock;

use serde_json::{Map, Value, json};

use super::schema;
use crate::tools::data::RunScript;
use crate::tools::page::{Click, Invoke, Screenshot, SetField};
use crate::tools::skill::ReadSkillFile;
use crate::tools::tab::AskHuman;
use crate::tools::{Batch, ToolCall};
use crate::{Effect, Method, MethodInfo};

/// Rare methods share a tool, which keeps the definitions small. An entry may be a whole namespace.
const GROUPS: &[(&str, &[&str])] = &[
    ("history", &["page.back", "page.forward", "page.reload"]),
    (
        "interact",
        &[
            "page.check",
            "page.uncheck",
            "page.hover",
            "page.focus",
            "page.dblclick",
            "page.drag",
            "page.keyboard",
            "page.invoke",
        ],
    ),
    ("file", &["page.upload", "page.download", "page.pdf", "page.screenshot"]),
    ("logs", &["page.console", "page.network"]),
    ("device", &["page.emulate", "page.window"]),
    ("tab", &["tab."]),
    ("skill", &["library."]),
    ("schedule", &["schedule."]),
    ("tidy", &["tidy."]),
    ("traffic", &["traffic."]),
    ("cookies", &["cookies."]),
    ("storage", &["storage."]),
    ("state", &["state."]),
    ("permit", &["permit."]),
    ("clipboard", &["clipboard."]),
];

pub struct Tool {
    pub name: &'static str,
    pub members: Vec<Member>,
}

pub struct Member {
    /// The method's name without its namespace.
    pub action: &'static str,
    pub method: &'static str,
    pub effect: Effect,
    pub description: String,
    pub schema: Map<String, Value>,
}

pub static TOOLS: LazyLock<Vec<Tool>> = LazyLock::new(|| {
    let in_group = |entries: &[&str], method: &str| {
        entries.iter().any(|entry| *entry == method || (entry.ends_with('.') && method.starts_with(entry)))
    };
    let stands_alone = |info: &&MethodInfo| match info.name {
        Screenshot::NAME => true,
        // `form` with one field does the same.
        SetField::NAME => false,
        method => !GROUPS.iter().any(|(_, entries)| in_group(entries, method)),
    };
    let groups = GROUPS.iter().map(|(name, entries)| Tool {
        name,
        members: ToolCall::table().filter(|info| in_group(entries, info.name)).map(Member::new).collect(),
    });
    ToolCall::table().filter(stands_alone).map(single).chain(groups).collect()
});

fn single(info: &MethodInfo) -> Tool {
    let mut member = Member::new(info);
    let mut name = member.action;
    match info.name {
        AskHuman::NAME => name = "ask_human",
        ReadSkillFile::NAME => name = "skill_file",
        // Some clients never show a server's instructions to their model.
        Click::NAME => member.description += " Any target is a ref (@e3), a CSS selector or text=Save.",
        // Clients run read-only tools without asking, so the one that writes a file is in the `file` group.
        Screenshot::NAME => {
            _ = member.schema["properties"].as_object_mut().map(|properties| properties.shift_remove("path"))
        }
        _ => {}
    }
    Tool { name, members: vec![member] }
}

pub fn tool(name: &str) -> Option<&'static Tool> {
    TOOLS.iter().find(|tool| tool.name == name)
}

/// By its method's name, or by its command's name if it works on the page.
pub fn member(name: &str) -> Option<&'static Member> {
    let mut members = TOOLS.iter().flat_map(|tool| &tool.members);
    members.find(|member| member.method == name || member.method.strip_prefix("page.") == Some(name))
}

impl Tool {
    pub fn is_group(&self) -> bool {
        self.members.len() > 1
    }
}

impl Member {
    fn new(info: &MethodInfo) -> Self {
        let (description, mut schema) = schema::of(info);
        if info.name == Batch::NAME {
            // Strings, since Gemini refuses an object whose properties are not listed.
            let description = r#"Each is a tool and its JSON arguments: click {"target":"@e3"}"#;
            schema["properties"]["steps"] =
                json!({"type": "array", "description": description, "items": {"type": "string"}});
        }
        if info.name == RunScript::NAME {
            schema["properties"]["args"] = json!({"type": "string", "description": "A JSON object"});
        }
        if info.name == Invoke::NAME {
            schema["properties"]["args"] = json!({"type": "string"});
        }
        let action = info.name.rsplit('.').next().unwrap_or(info.name);
        Self { action, method: info.name, effect: info.effect, description, schema }
    }

    pub fn properties(&self) -> &Map<String, Value> {
        self.schema["properties"].as_object().expect("every tool's schema lists its properties")
    }

    pub fn requires(&self, name: &str) -> bool {
        self.schema.get("required").and_then(Value::as_array).is_some_and(|required| required.contains(&name.into()))
    }

    /// Such as `borrow(tab,reason?)`.
    pub fn signature(&self) -> String {
        let names =
            self.properties().keys().map(|name| format!("{name}{}", if self.requires(name) { "" } else { "?" }));
        match names.collect::<Vec<_>>().join(",") {
            none if none.is_empty() => self.action.to_owned(),
            names => format!("{}({names})", self.action),
        }
    }
}
