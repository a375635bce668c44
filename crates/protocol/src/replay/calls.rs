//! From a call to the step that a skill stores, and from that step back to a call.

use super::{Condition, Located, Locator, ReviewNote, TraceStep};
use crate::chat::StepResult;
use crate::remedy::Remedy;
use crate::tools::page::{self, Button, Did, Expect, Wait};
use crate::tools::tab::{AskHuman, NewTab};
use crate::tools::task::SaveResult;
use crate::tools::{PageCall, ToolCall};
use crate::{Error, ErrorCode, Result};

impl TraceStep {
    /// The step that repeats a call which succeeded. `None` if a replay leaves it out, with a note where that matters.
    pub fn from_call(call: PageCall, result: &StepResult, notes: &mut Vec<ReviewNote>) -> Result<Option<Self>> {
        let nth = |index: usize| {
            let located = result.receipt.as_ref().and_then(|receipt| receipt.located.get(index));
            located.map(|it| it.locator.clone()).ok_or_else(|| unfit(result, "has no receipt that names its target"))
        };
        let target = || nth(0);
        let did = result.receipt.as_ref().and_then(|receipt| receipt.did.clone());
        Ok(Some(match call {
            PageCall::Open(open) => Self::Open { url: open.url },
            PageCall::Back(_) => Self::Back {},
            PageCall::Forward(_) => Self::Forward {},
            PageCall::Reload(_) => Self::Reload {},
            PageCall::Click(click) => {
                let button = Some(click.button).filter(|button| *button != Button::Left);
                Self::Click { target: target()?, button, modifiers: click.modifiers }
            }
            PageCall::DoubleClick(_) => Self::Dblclick { target: target()? },
            PageCall::Hover(_) => Self::Hover { target: target()? },
            PageCall::Focus(_) => Self::Focus { target: target()? },
            PageCall::Check(_) => Self::Check { target: target()? },
            PageCall::Uncheck(_) => Self::Uncheck { target: target()? },
            PageCall::Fill(fill) => Self::Fill { target: target()?, text: fill.text, replace: fill.replace },
            PageCall::Type(typing) => Self::Type { target: target()?, text: typing.text },
            PageCall::Select(select) => {
                let labels = if let Some(Did::Selected { labels }) = did { labels } else { select.labels };
                Self::Select { target: target()?, labels }
            }
            PageCall::SetField(field) => match did {
                Some(Did::Checked) => Self::Check { target: target()? },
                Some(Did::Unchecked) => Self::Uncheck { target: target()? },
                Some(Did::Filled) => Self::Fill { target: target()?, text: field.value, replace: None },
                Some(Did::Selected { labels }) => Self::Select { target: target()?, labels },
                None => Self::Set { target: target()?, value: field.value },
            },
            PageCall::Drag(_) => Self::Drag { from: target()?, to: nth(1)? },
            PageCall::Press(press) => Self::Press { key: press.key },
            PageCall::Keyboard(typing) => Self::Keyboard { text: typing.text },
            PageCall::Scroll(scroll) => {
                Self::Scroll { target: target().ok(), direction: scroll.direction, pixels: scroll.pixels }
            }
            PageCall::Upload(upload) => Self::Upload {
                target: target()?,
                files: upload.files.iter().map(|file| file.display().to_string()).collect(),
            },
            PageCall::Download(download) => {
                Self::Download { target: target()?, path: download.path.display().to_string() }
            }
            PageCall::AnswerDialog(answer) => Self::Dialog { accept: answer.accept, text: answer.text },
            PageCall::Wait(Wait { target, text, url, gone, .. })
                if target.is_some() || text.is_some() || url.is_some() =>
            {
                let expect = Expect { target, text, url, gone, ..Expect::default() };
                return Ok(condition(expect, None, notes).map(Self::Wait));
            }
            PageCall::Expect(expect) => return Ok(condition(expect, result.located.as_ref(), notes).map(Self::Expect)),
            PageCall::Mouse(_) => {
                return Err(unfit(result, "acts on coordinates, where another visit may have something else"));
            }
            PageCall::Eval(_) | PageCall::Invoke(_) | PageCall::Emulate(_) | PageCall::Window(_) | PageCall::Pdf(_) => {
                notes.push(ReviewNote::UnreplayableStep { summary: result.call.summary.clone() });
                return Ok(None);
            }
            PageCall::Wait(_)
            | PageCall::TakeSnapshot(_)
            | PageCall::Get(_)
            | PageCall::Screenshot(_)
            | PageCall::Console(_)
            | PageCall::Network(_) => return Ok(None),
        }))
    }

    /// `None` for a step that needs no call of its own.
    pub fn into_call(self) -> Option<ToolCall> {
        let call: PageCall = match self {
            Self::SwitchTab { .. } => return None,
            Self::NewTab { url } => return Some(ToolCall::Tab(NewTab { url: Some(url) }.into())),
            Self::Ask { message, text, url } => {
                return Some(ToolCall::Tab(AskHuman { message, text, url, target: None }.into()));
            }
            Self::Extract(extract) => return Some(ToolCall::Data(extract.into())),
            Self::Read(read) => return Some(ToolCall::Data(read.into())),
            Self::Script(script) => return Some(ToolCall::Data(script.into())),
            Self::Save { name, append } => return Some(ToolCall::Task(SaveResult { name, text: None, append }.into())),
            Self::Get(get) => get.into(),
            Self::Open { url } => page::Open { url }.into(),
            Self::Back {} => page::Back {}.into(),
            Self::Forward {} => page::Forward {}.into(),
            Self::Reload {} => page::Reload {}.into(),
            Self::Click { target, button, modifiers } => {
                page::Click { target: target.target(), button: button.unwrap_or_default(), modifiers }.into()
            }
            Self::Dblclick { target } => page::DoubleClick { target: target.target() }.into(),
            Self::Hover { target } => page::Hover { target: target.target() }.into(),
            Self::Focus { target } => page::Focus { target: target.target() }.into(),
            Self::Check { target } => page::Check { target: target.target() }.into(),
            Self::Uncheck { target } => page::Uncheck { target: target.target() }.into(),
            Self::Fill { target, text, replace } => page::Fill { target: target.target(), text, replace }.into(),
            Self::Type { target, text } => page::Type { target: target.target(), text }.into(),
            Self::Set { target, value } => page::SetField { label: target.target(), value }.into(),
            Self::Select { target, labels } => page::Select { target: target.target(), labels }.into(),
            Self::Drag { from, to } => page::Drag { from: from.target(), to: to.target() }.into(),
            Self::Press { key } => page::Press { key }.into(),
            Self::Keyboard { text } => page::Keyboard { text }.into(),
            Self::Scroll { target, direction, pixels } => {
                page::Scroll { direction, pixels, target: target.map(|it| it.target()) }.into()
            }
            Self::Upload { target, files } => {
                page::Upload { target: target.target(), files: files.into_iter().map(Into::into).collect() }.into()
            }
            Self::Download { target, path } => page::Download { target: target.target(), path: path.into() }.into(),
            Self::Dialog { accept, text } => page::AnswerDialog { accept, text }.into(),
            Self::Wait(condition) => {
                let Expect { target, text, url, gone, .. } = condition.expect();
                Wait { target, text, url, gone, ms: None }.into()
            }
            // An empty argument leaves nothing to look for.
            Self::Expect(Condition { selector: Some(words), .. }) if words.trim() == "text=" => return None,
            Self::Expect(condition) => condition.expect().into(),
        };
        Some(ToolCall::Page(call))
    }
}

fn condition(expect: Expect, located: Option<&Located>, notes: &mut Vec<ReviewNote>) -> Option<Condition> {
    let summary = expect.to_string();
    let Expect { target: written, text, url, count, value, download, gone } = expect;
    // Words are a target already, and say better what was looked for than the element that held them.
    let is_words = written.as_ref().is_some_and(|it| it.starts_with("text="));
    let mut target = located.filter(|it| it.unique && !is_words).map(|it| it.locator.clone());
    let is_ref = |written: &String| {
        let number = written.trim_start_matches("ref=").trim_start_matches('@').strip_prefix('e');
        number.is_some_and(|it| it.parse::<u64>().is_ok())
    };
    // Text that is being checked may differ next time, so it names its element only when the selector no longer does.
    let by_its_text =
        |target: &mut Locator| text.is_some() && !target.name.is_empty() && !is_field_or_region(&target.role);
    let named_by_text = target.take_if(by_its_text);
    let fallback = if gone || written.as_ref().is_some_and(is_ref) { None } else { named_by_text };
    let selector = if target.is_none() { written } else { None };
    let target = target.or(fallback);
    let selector = match selector {
        Some(written) if is_ref(&written) && text.is_some() && !gone && count.is_none() && value.is_none() => {
            notes.push(ReviewNote::WidenedCheck { summary });
            None
        }
        Some(written) if is_ref(&written) => {
            notes.push(ReviewNote::DroppedCheck { summary });
            return None;
        }
        selector => selector,
    };
    Some(Condition { target, selector, text, url, count, value, download, gone })
}

/// These are named by a label, and never by what they show.
fn is_field_or_region(role: &str) -> bool {
    role.ends_with("box")
        || ["status", "alert", "log", "table", "grid", "list", "dialog", "region", "form", "group"].contains(&role)
}

fn unfit(result: &StepResult, why: &str) -> Error {
    Error::new(ErrorCode::Unsupported, format!("({}) {why}, so the task cannot be replayed", result.call.summary))
        .with_remedy(Remedy::CreateSkill)
}
