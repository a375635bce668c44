//! The tools that a page offers to agents through WebMCP, and their answers.

use serde_json::Value;
use tabhand_protocol::text::clip_line;

use crate::cdp::events::{Event, PageTool, ToolResponded};

/// A page can register tools without end.
const MOST_KEPT: usize = 200;
const MOST_IN_VIEW: usize = 12;
const MOST_ANSWERS: usize = 20;

#[derive(Default)]
pub(crate) struct PageTools {
    tools: Vec<PageTool>,
    answers: Vec<ToolResponded>,
}

impl PageTools {
    pub(super) fn apply(&mut self, event: &Event) {
        match event {
            Event::ToolsAdded(changed) | Event::ToolsRemoved(changed) => {
                let is_same = |a: &PageTool, b: &PageTool| a.name == b.name && a.frame_id == b.frame_id;
                self.tools.retain(|known| !changed.tools.iter().any(|tool| is_same(known, tool)));
                if let Event::ToolsAdded(_) = event {
                    self.tools.extend(changed.tools.iter().cloned());
                    self.tools.truncate(MOST_KEPT);
                }
            }
            Event::FrameNavigated(navigated) => self.tools.retain(|tool| tool.frame_id != navigated.frame.id),
            Event::ToolResponded(answer) => {
                self.answers.insert(0, answer.clone());
                self.answers.truncate(MOST_ANSWERS);
            }
            _ => {}
        }
    }

    /// Only the top page's are offered: a frame may be an advert, or belong to a site that is out of scope.
    pub fn of<'a>(&'a self, main_frame: &'a str) -> impl Iterator<Item = &'a PageTool> {
        self.tools.iter().filter(move |tool| tool.frame_id == main_frame)
    }

    pub fn answer_to(&self, invocation: &str) -> Option<ToolResponded> {
        self.answers.iter().find(|answer| answer.invocation_id == invocation).cloned()
    }

    /// Lines to end a view with. Empty for a page that has no tools.
    pub fn in_view(&self, main_frame: &str) -> String {
        let tools: Vec<_> = self.of(main_frame).collect();
        if tools.is_empty() {
            return String::new();
        }
        let mut text = "\n(the page offers tools, for `invoke`; `get tools` has their schemas)".to_owned();
        for tool in tools.iter().take(MOST_IN_VIEW) {
            text += &format!("\n{}: {}", clip_line(&signature(tool), 160), clip_line(&tool.description, 160));
        }
        if tools.len() > MOST_IN_VIEW {
            text += &format!("\n(and {} more tools)", tools.len() - MOST_IN_VIEW);
        }
        text
    }
}

/// Such as `add(sku: string, count?: number)`.
fn signature(tool: &PageTool) -> String {
    let schema = &tool.input_schema;
    let describe = |(name, property): (&String, &Value)| {
        let is_required = schema["required"].as_array().is_some_and(|names| names.iter().any(|it| it == name));
        format!("{name}{}: {}", if is_required { "" } else { "?" }, property["type"].as_str().unwrap_or("any"))
    };
    let parameters: Vec<_> = schema["properties"].as_object().into_iter().flatten().map(describe).collect();
    format!("{}({})", tool.name, parameters.join(", "))
}
