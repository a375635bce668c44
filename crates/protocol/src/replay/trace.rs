//! The steps of a recording or a skill, as `steps.json` holds them.

use std::fmt;

use schemars::generate::SchemaSettings;
use serde_json::Value;

use super::Locator;
use crate::text::counted;
use crate::tools::data::{Extract, ReadDocument, RunScript};
use crate::tools::page::{Button, Direction, Expect, Get};
use crate::{Error, ErrorCode, Result};

/// It rises when an older Tabhand would misread a trace.
pub const TRACE_VERSION: u32 = 1;
/// Far more than a person does in one task, and few enough to review.
pub const MAX_TRACE_STEPS: usize = 500;
/// A trace is stored again with each replay.
pub const MAX_TRACE_BYTES: usize = 512 * 1024;

wire! {
    /// Steps that Tabhand can replay. In any text, `{{NAME}}` stands for a parameter.
    #[serde(deny_unknown_fields)]
    pub struct Trace {
        #[schemars(range(min = 1, max = TRACE_VERSION))]
        pub version: u32,
        #[serde(default)]
        pub parameters: Vec<TraceParameter>,
        #[schemars(length(max = MAX_TRACE_STEPS))]
        pub steps: Vec<TraceStep>,
        /// Sites that the steps come to by a link or redirect. Like those that they open, these need no question.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub other_sites: Vec<String>,
    }

    #[serde(deny_unknown_fields)]
    pub struct TraceParameter {
        /// Letters, digits and `_`.
        pub name: String,
        /// The label of the field that it is typed into.
        #[serde(default)]
        pub label: String,
        /// Absent when an argument must be given.
        pub default: Option<String>,
        /// Unless it is given, it takes the value of this earlier parameter.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub same_as: Option<String>,
    }

    #[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
    pub enum TraceStep {
        Open { url: String },
        NewTab { url: String },
        /// Tabs count from 1, in the order of their first use. A new number means the newest unused tab.
        SwitchTab {
            tab: u32,
            /// Where several tabs are unused, the one at this address is meant instead.
            #[serde(default, skip_serializing_if = "Option::is_none")]
            url: Option<String>,
        },
        Back {},
        Forward {},
        Reload {},
        Click {
            target: Locator,
            #[serde(default, skip_serializing_if = "Option::is_none")]
            button: Option<Button>,
            #[serde(default, skip_serializing_if = "Option::is_none")]
            modifiers: Option<String>,
        },
        Dblclick { target: Locator },
        Hover { target: Locator },
        Focus { target: Locator },
        Check { target: Locator },
        Uncheck { target: Locator },
        /// `{{secret:NAME}}` in the text stands for a stored secret.
        Fill {
            target: Locator,
            text: String,
            /// Replace only this part of the field's text.
            #[serde(default, skip_serializing_if = "Option::is_none")]
            replace: Option<String>,
        },
        /// Add to the field's text.
        Type { target: Locator, text: String },
        /// Set a field of any kind.
        Set { target: Locator, value: String },
        Select { target: Locator, labels: Vec<String> },
        Drag { from: Locator, to: Locator },
        Press { key: String },
        Keyboard { text: String },
        Scroll { target: Option<Locator>, direction: Option<Direction>, pixels: Option<u32> },
        Upload { target: Locator, files: Vec<String> },
        Download { target: Locator, path: String },
        Dialog { accept: bool, text: Option<String> },
        /// Wait for the user to do something in the tab.
        Ask { message: String, text: Option<String>, url: Option<String> },
        /// Collect rows, as the tool of that name does. Its targets are CSS selectors or `text=WORDS`.
        Extract(Extract),
        /// Read a part of the page, or a document, for the next `save`.
        Get(Get),
        Read(ReadDocument),
        /// Save what was last read or collected.
        Save {
            name: String,
            #[serde(default, skip_serializing_if = "std::ops::Not::not")]
            append: bool,
        },
        /// The skill's `script.js`, which takes the place of all steps. `steps.json` cannot hold one.
        Script(RunScript),
        Wait(Condition),
        /// A check. The replay stops unless it holds.
        Expect(Condition),
    }

    /// All that is given must hold. A target alone must be visible.
    #[derive(Default)]
    #[serde(default, deny_unknown_fields)]
    pub struct Condition {
        #[serde(skip_serializing_if = "Option::is_none")]
        pub target: Option<Locator>,
        /// A CSS selector or `text=WORDS`, for a part of the page that has no role and name.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub selector: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        pub text: Option<String>,
        /// Part of the URL; `*` is a wildcard.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub url: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        pub count: Option<u32>,
        #[serde(skip_serializing_if = "Option::is_none")]
        pub value: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        pub download: Option<String>,
        #[serde(skip_serializing_if = "std::ops::Not::not")]
        pub gone: bool,
    }
}

impl Trace {
    pub fn of(steps: Vec<TraceStep>) -> Self {
        Self { version: TRACE_VERSION, parameters: Vec::new(), steps, other_sites: Vec::new() }
    }

    pub fn script(&self) -> Option<&RunScript> {
        self.steps.iter().find_map(|step| if let TraceStep::Script(script) = step { Some(script) } else { None })
    }

    /// The schema of a trace file.
    pub fn schema() -> Value {
        SchemaSettings::draft07().into_generator().into_root_schema_for::<Self>().to_value()
    }

    /// The version is read first, so that a newer trace is not reported as a broken one.
    pub fn parse(text: &str) -> Result<Self> {
        #[derive(serde::Deserialize)]
        struct Versioned {
            version: u32,
        }
        let broken = |cause: serde_json::Error| invalid(format!("the steps cannot be read: {cause}"));
        check_version(serde_json::from_str::<Versioned>(text).map_err(broken)?.version)?;
        let trace: Self = serde_json::from_str(text).map_err(broken)?;
        trace.check().map(|()| trace)
    }

    pub fn check(&self) -> Result<()> {
        check_version(self.version)?;
        if self.steps.is_empty() {
            return Err(invalid("there are no steps".to_owned()));
        }
        if self.steps.len() > MAX_TRACE_STEPS || serde_json::json!(self).to_string().len() > MAX_TRACE_BYTES {
            let message = format!("a trace has at most {MAX_TRACE_STEPS} steps and {} KB", MAX_TRACE_BYTES / 1024);
            return Err(Error::new(ErrorCode::LimitExceeded, message).with_hint("Split the task into several skills."));
        }
        for (index, TraceParameter { name, same_as, .. }) in self.parameters.iter().enumerate() {
            let is_earlier = |name: &str| self.parameters[..index].iter().any(|it| same_name(&it.name, name));
            if name.is_empty() || !name.chars().all(|c| c.is_alphanumeric() || c == '_') {
                return Err(invalid(format!("a parameter's name has letters, digits and _, unlike {name:?}")));
            }
            if is_earlier(name) {
                return Err(invalid(format!("two parameters are named {name}")));
            }
            if let Some(other) = same_as.as_ref().filter(|other| !is_earlier(other)) {
                return Err(invalid(format!("{name} follows {other}, which is no earlier parameter")));
            }
        }
        let mut flaws = self.steps.iter().zip(1..).filter_map(|(step, number)| Some((number, step.flaw()?)));
        flaws.next().map_or(Ok(()), |(number, flaw)| Err(invalid(format!("step {number}: {flaw}"))))
    }
}

/// Parameters are told apart by their letters, whatever their case.
pub fn same_name(left: &str, right: &str) -> bool {
    left.to_lowercase() == right.to_lowercase()
}

fn check_version(version: u32) -> Result<()> {
    match version {
        0 => Err(invalid("the steps have no version".to_owned())),
        1..=TRACE_VERSION => Ok(()),
        _ => Err(Error::new(ErrorCode::VersionMismatch, format!("the steps are of version {version}, which is newer"))
            .with_hint("Update Tabhand.")),
    }
}

fn invalid(message: String) -> Error {
    Error::new(ErrorCode::InvalidParams, message).with_hint("The format is in schema/trace.json.")
}

impl Condition {
    pub fn expect(&self) -> Expect {
        let Self { target, selector, text, url, count, value, download, gone } = self.clone();
        Expect { target: target.map(|it| it.target()).or(selector), text, url, count, value, download, gone }
    }
}

impl TraceStep {
    pub fn is_check(&self) -> bool {
        matches!(self, Self::Expect(_))
    }

    /// It enters text of its own, and does not pick among the page's.
    pub fn is_typing(&self) -> bool {
        self.clone().into_call().is_some_and(|mut call| !call.typed_mut().is_empty())
    }

    /// What a replay would find only once it had done the steps before.
    fn flaw(&self) -> Option<&'static str> {
        match self {
            Self::SwitchTab { tab: 0, .. } => Some("tabs count from 1"),
            Self::Wait(it) if it.count.is_some() || it.value.is_some() || it.download.is_some() => {
                Some("only a check takes a count, value or download")
            }
            Self::Expect(it) if *it == Condition::default() => Some("a check needs a target, text, URL or download"),
            _ if self.clone().targets_mut().iter().any(|target| !target.has_valid_role()) => {
                Some("a role is one word in lower case, such as button")
            }
            _ => None,
        }
    }

    pub fn targets_mut(&mut self) -> Vec<&mut Locator> {
        match self {
            Self::Click { target, .. }
            | Self::Dblclick { target }
            | Self::Hover { target }
            | Self::Focus { target }
            | Self::Check { target }
            | Self::Uncheck { target }
            | Self::Fill { target, .. }
            | Self::Type { target, .. }
            | Self::Set { target, .. }
            | Self::Select { target, .. }
            | Self::Upload { target, .. }
            | Self::Download { target, .. } => vec![target],
            Self::Drag { from, to } => vec![from, to],
            Self::Scroll { target, .. }
            | Self::Wait(Condition { target, .. })
            | Self::Expect(Condition { target, .. }) => target.iter_mut().collect(),
            Self::Open { .. }
            | Self::NewTab { .. }
            | Self::SwitchTab { .. }
            | Self::Back {}
            | Self::Forward {}
            | Self::Reload {}
            | Self::Press { .. }
            | Self::Keyboard { .. }
            | Self::Dialog { .. }
            | Self::Extract(_)
            | Self::Get(_)
            | Self::Read(_)
            | Self::Save { .. }
            | Self::Script(_)
            | Self::Ask { .. } => Vec::new(),
        }
    }

    pub fn address_mut(&mut self) -> Option<&mut String> {
        match self {
            Self::Open { url } | Self::NewTab { url } => Some(url),
            Self::SwitchTab { url, .. } => url.as_mut(),
            _ => None,
        }
    }

    /// What it enters into the page.
    pub fn values_mut(&mut self) -> Vec<&mut String> {
        match self {
            Self::Fill { text, .. } | Self::Type { text, .. } | Self::Keyboard { text } => vec![text],
            Self::Set { value, .. } => vec![value],
            Self::Select { labels: values, .. } | Self::Upload { files: values, .. } => values.iter_mut().collect(),
            Self::Dialog { text, .. } => text.iter_mut().collect(),
            Self::Open { .. }
            | Self::NewTab { .. }
            | Self::SwitchTab { .. }
            | Self::Back { .. }
            | Self::Forward { .. }
            | Self::Reload { .. }
            | Self::Click { .. }
            | Self::Dblclick { .. }
            | Self::Hover { .. }
            | Self::Focus { .. }
            | Self::Check { .. }
            | Self::Uncheck { .. }
            | Self::Drag { .. }
            | Self::Press { .. }
            | Self::Scroll { .. }
            | Self::Download { .. }
            | Self::Ask { .. }
            | Self::Extract(_)
            | Self::Get(_)
            | Self::Read(_)
            | Self::Save { .. }
            | Self::Script(_)
            | Self::Wait(_)
            | Self::Expect(_) => Vec::new(),
        }
    }
}

impl fmt::Display for TraceStep {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Open { url } => write!(f, "open {url}"),
            Self::NewTab { url } => write!(f, "open {url} in a new tab"),
            Self::SwitchTab { tab, url: None } => write!(f, "switch to tab {tab}"),
            Self::SwitchTab { tab, url: Some(url) } => write!(f, "switch to tab {tab} at {url}"),
            Self::Back {} => f.write_str("go back"),
            Self::Forward {} => f.write_str("go forward"),
            Self::Reload {} => f.write_str("reload"),
            Self::Click { target, button, modifiers } => {
                modifiers.iter().try_for_each(|keys| write!(f, "{keys}+"))?;
                match button {
                    Some(Button::Right) => write!(f, "right-click {target}"),
                    Some(Button::Middle) => write!(f, "middle-click {target}"),
                    Some(Button::Left) | None => write!(f, "click {target}"),
                }
            }
            Self::Dblclick { target } => write!(f, "double-click {target}"),
            Self::Hover { target } => write!(f, "hover over {target}"),
            Self::Focus { target } => write!(f, "focus {target}"),
            Self::Check { target } => write!(f, "check {target}"),
            Self::Uncheck { target } => write!(f, "uncheck {target}"),
            Self::Fill { target, text, replace: None } => write!(f, "fill {target} = {text:?}"),
            Self::Fill { target, text, replace: Some(part) } => write!(f, "replace {part:?} by {text:?} in {target}"),
            Self::Type { target, text } => write!(f, "add {text:?} to {target}"),
            Self::Set { target, value } => write!(f, "set {target} = {value:?}"),
            Self::Select { target, labels } => write!(f, "select {:?} in {target}", labels.join(", ")),
            Self::Drag { from, to } => write!(f, "drag {from} onto {to}"),
            Self::Press { key } => write!(f, "press {key}"),
            Self::Keyboard { text } => write!(f, "type {text:?}"),
            Self::Scroll { target: Some(target), .. } => write!(f, "scroll {target}"),
            Self::Scroll { target: None, .. } => f.write_str("scroll the page"),
            Self::Upload { target, files } => write!(f, "upload {} with {target}", files.join(", ")),
            Self::Download { target, path } => write!(f, "download {path} with {target}"),
            Self::Dialog { accept: true, text: Some(text) } => write!(f, "answer the dialog with {text:?}"),
            Self::Dialog { accept: true, text: None } => f.write_str("accept the dialog"),
            Self::Dialog { accept: false, .. } => f.write_str("dismiss the dialog"),
            Self::Ask { message, .. } => write!(f, "ask the user: {message:?}"),
            Self::Extract(Extract { target, next, output, .. }) => {
                write!(f, "collect the rows of {}", target.as_deref().unwrap_or("the page"))?;
                next.iter().try_for_each(|next| write!(f, ", pressing {next} for more"))?;
                output.iter().try_for_each(|file| write!(f, ", into {}", file.display()))
            }
            Self::Get(Get { target, .. }) => write!(f, "read {}", target.as_deref().unwrap_or("the page")),
            Self::Read(ReadDocument { source, .. }) => write!(f, "read {source}"),
            Self::Save { name, append } => write!(f, "{} {name}", if *append { "add that to" } else { "save that as" }),
            Self::Script(RunScript { code, .. }) => {
                write!(f, "run a script of {}", counted(code.lines().count(), "line"))
            }
            Self::Wait(condition) => write!(f, "wait until {}", condition.expect()),
            Self::Expect(condition) => write!(f, "expect that {}", condition.expect()),
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn traces_that_cannot_be_replayed_are_refused_with_the_cause() {
        let code = |trace: Value| Trace::parse(&trace.to_string()).map(drop).map_err(|error| error.code);
        let steps = |count| vec![json!({"type": "reload"}); count];
        assert_eq!(code(json!({"version": 1, "steps": steps(MAX_TRACE_STEPS)})), Ok(()));
        assert_eq!(code(json!({"version": 1, "steps": steps(MAX_TRACE_STEPS + 1)})), Err(ErrorCode::LimitExceeded));
        let long = json!({"type": "keyboard", "text": "a".repeat(MAX_TRACE_BYTES)});
        assert_eq!(code(json!({"version": 1, "steps": [long]})), Err(ErrorCode::LimitExceeded));
        assert_eq!(code(json!({"version": 2, "moves": []})), Err(ErrorCode::VersionMismatch));
        for broken in [
            json!({"version": 1, "steps": []}),
            json!({"version": 1, "steps": [{"type": "click", "target": {"role": "button", "rows": "Lamp"}}]}),
            json!({"version": 1, "steps": [{"type": "expect", "txet": "Saved"}]}),
            json!({"version": 1, "steps": [{"type": "expect"}]}),
            json!({"version": 1, "steps": [{"type": "wait", "selector": "li", "count": 2}]}),
            json!({"version": 1, "steps": [{"type": "switch_tab", "tab": 0}]}),
            json!({"version": 1, "steps": [{"type": "click", "target": {"role": "Button"}}]}),
            json!({"version": 1, "steps": steps(1), "parameters": [{"name": "a"}, {"name": "A"}]}),
            json!({"version": 1, "steps": steps(1), "parameters": [{"name": "a", "same_as": "a"}]}),
        ] {
            assert_eq!(code(broken.clone()), Err(ErrorCode::InvalidParams), "{broken}");
        }
    }
}
