//! The result of any tool. Its `Display` is the short text that people and models read.

use std::fmt;

use super::data::{DocumentContent, Extraction, ScriptReport, WrittenFile};
use super::devtools::{Applied, ClipboardText, CookieList, Exchange, StorageItems};
use super::page::{ActionReport, Capture, Checked, ConsoleLog, NetworkLog, Reading, Snapshot};
use super::schedule::ScheduleReport;
use super::sequence::SequenceReport;
use super::skill::{SkillChange, SkillText};
use super::tab::{Closed, TabList, TabReport, TabText};
use super::task::Conclusion;
use crate::skills::{SkillDetail, SkillList};

macro_rules! tool_outputs {
    ($($kind:ident($output:ty),)+) => {
        wire! {
            /// A tool's result, with its type named in `kind`.
            #[serde(tag = "kind", rename_all = "snake_case")]
            pub enum ToolOutput {
                $($kind(Box<$output>),)+
            }
        }

        impl fmt::Display for ToolOutput {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                match self { $(Self::$kind(output) => output.fmt(f),)+ }
            }
        }

        $(impl From<$output> for ToolOutput {
            fn from(output: $output) -> Self {
                Self::$kind(Box::new(output))
            }
        })+
    };
}

tool_outputs! {
    Action(ActionReport),
    Snapshot(Snapshot),
    Reading(Reading),
    Capture(Capture),
    Console(ConsoleLog),
    Network(NetworkLog),
    Sequence(SequenceReport),
    Closed(Closed),
    Skills(SkillList),
    Skill(SkillDetail),
    SkillChange(SkillChange),
    SkillText(SkillText),
    Tabs(TabList),
    TabText(TabText),
    Tab(TabReport),
    Check(Checked),
    Conclusion(Conclusion),
    Schedules(ScheduleReport),
    Document(DocumentContent),
    Rows(Extraction),
    Written(WrittenFile),
    Script(ScriptReport),
    Applied(Applied),
    Exchange(Exchange),
    Cookies(CookieList),
    Storage(StorageItems),
    Clipboard(ClipboardText),
}
