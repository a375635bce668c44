//! A remedy as a model can follow it: a tool call, written like a step of `batch`, or a word to its user.

use super::{Listing, Remedy, ScheduleRemedy, SkillRemedy, ToolRemedy};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ModelReader {
    /// The agent of a conversation. Its user sees the error too, with a command or a button.
    Conversation,
    /// The model of an MCP client. Its user learns only what the model passes on.
    McpClient,
}

impl Remedy {
    /// `None` when there is nothing in it for a model, which then has the error's advice alone.
    pub fn for_model(&self, reader: ModelReader) -> Option<String> {
        let words = match self {
            Self::Tool { tool: remedy } => tool(*remedy),
            Self::List { what: Listing::Skills } | Self::Skill { action: SkillRemedy::Show, .. } => {
                r#"See the skills with `skill {"action":"list"}`."#
            }
            Self::List { what: Listing::Schedules } | Self::Schedule { action: ScheduleRemedy::Show, .. } => {
                r#"See the schedules with `schedule {"action":"list"}`."#
            }
            Self::ReadHelp => "Use the tools as their descriptions say.",
            Self::AllowMoreTime | Self::Flag { .. } | Self::PickModel | Self::Replace | Self::TakeOver { .. } => {
                return None;
            }

            Self::List { .. }
            | Self::Chat { .. }
            | Self::Schedule { .. }
            | Self::Skill { .. }
            | Self::ClearRun { .. }
            | Self::StartChat
            | Self::CreateSkill
            | Self::StartRecording
            | Self::StopRecording
            | Self::SetUpModel
            | Self::StoreKey { .. }
            | Self::StoreSecret
            | Self::GrantSites { .. }
            | Self::AllowFolder
            | Self::SetRights
            | Self::SetConfig { .. }
            | Self::UnsetConfig { .. }
            | Self::FixVariable { .. }
            | Self::ReadLog
            | Self::RunDoctor
            | Self::RestartDaemon
            | Self::SetUpExtension => match reader {
                ModelReader::Conversation => {
                    "If the task cannot go on, tell the user what failed: only they can mend it."
                }
                ModelReader::McpClient => return Some(format!("Pass this on to the user: {}", self.for_terminal())),
            },
        };
        Some(words.to_owned())
    }
}

fn tool(remedy: ToolRemedy) -> &'static str {
    match remedy {
        ToolRemedy::Open => r#"Open a page with `open {"url":"URL"}`."#,
        ToolRemedy::Find => r#"Look with `snapshot {"find":"TEXT"}`, and use the ref that it shows."#,
        ToolRemedy::AnswerDialog => r#"Answer it with `dialog {"accept":true}` or `dialog {"accept":false}`."#,
        ToolRemedy::TypeText => r#"For text, use `interact {"action":"keyboard","text":"TEXT"}`."#,
        ToolRemedy::AwaitDownload => r#"`wait {"ms":5000}` reports where it is saved once it ends."#,
        ToolRemedy::ListAllTabs => r#"See the tabs with `tab {"action":"list","scope":"all"}`."#,
        ToolRemedy::ListUserTabs => r#"See the user's tabs with `tab {"action":"list","scope":"user"}`."#,
        ToolRemedy::NewTab => r#"Open a tab of your own with `tab {"action":"new","url":"URL"}`."#,
        ToolRemedy::SelectTab => r#"Switch to that tab with `tab {"action":"select","tab":"ID"}`."#,
        ToolRemedy::BorrowTab => r#"Ask for the tab with `tab {"action":"borrow","tab":"ID"}`, or open your own."#,
        ToolRemedy::ReturnTab => r#"Give it back with `tab {"action":"return"}`."#,
        ToolRemedy::CloseTab => r#"Close a tab with `tab {"action":"close","tab":"ID"}`."#,
        ToolRemedy::CloseUserTab => r#"If the user asked for that, use `tidy {"action":"close","tabs":["ID"]}`."#,
        ToolRemedy::ActivateUserTab => r#"If the user asked for that, use `tidy {"action":"activate","tab":"ID"}`."#,
    }
}
