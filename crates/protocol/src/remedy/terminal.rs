//! A remedy as a command to type. It is here, and not in the CLI, because every error's `hint` holds these words.

use super::{ChatRemedy, Listing, Remedy, ScheduleRemedy, SkillRemedy, ToolRemedy};

impl Remedy {
    pub fn for_terminal(&self) -> String {
        match self {
            Self::Tool { tool: remedy } => tool(*remedy).to_owned(),
            Self::List { what } => format!("See `tabhand {}`.", listing(*what)),
            Self::Chat { id, action } => chat(id, *action),
            Self::Schedule { id, action } => schedule(id, *action),
            Self::Skill { name, action } => skill(name, *action),
            Self::ClearRun { schedule, conversation } => {
                let conversation = conversation.as_deref().unwrap_or("ID");
                format!(
                    "Review it with `tabhand chat review {conversation}`, then `tabhand schedule clear {schedule}`."
                )
            }
            Self::StartChat => "Start a conversation with `tabhand run TASK`.".to_owned(),
            Self::CreateSkill => "Make a skill of instructions with `tabhand skill create NAME`.".to_owned(),
            Self::StartRecording => "Make one with `tabhand record start`.".to_owned(),
            Self::StopRecording => "End it with `tabhand record stop`.".to_owned(),

            Self::SetUpModel => "Store a key with `tabhand provider add anthropic` (or another of \
                `tabhand provider list`),\nor see `tabhand agents` for the agent CLIs."
                .to_owned(),
            Self::StoreKey { provider } => {
                let id = provider.as_deref().unwrap_or("ID");
                let quote = if id.contains([' ', '\'', '(', ')']) { "\"" } else { "" };
                format!("Store a key with `tabhand provider add {quote}{id}{quote}`.")
            }
            Self::StoreSecret => "Store it with `tabhand secret set NAME --site HOST`.".to_owned(),
            Self::GrantSites { sites } => {
                let commands: Vec<_> = sites.iter().map(|site| format!("`tabhand site grant {site}`")).collect();
                format!("If the task needs that, run {}.", commands.join(" and "))
            }
            Self::AllowFolder => "To allow another folder, add --folder DIR.".to_owned(),
            Self::SetRights => "Set an agent's rights with `tabhand chat settings`.".to_owned(),
            Self::SetConfig { key, value } => format!("Set it with `tabhand config set {key} {value}`."),
            Self::UnsetConfig { key } => format!("Remove {key} with `tabhand config unset {key}`."),
            Self::FixVariable { name } => format!("Check {name}."),
            Self::PickModel => "Use --model.".to_owned(),
            Self::Replace => "Use --replace.".to_owned(),
            Self::TakeOver { .. } => "Use --takeover.".to_owned(),

            Self::AllowMoreTime => "To allow more time, use --timeout.".to_owned(),
            Self::Flag { flag } => format!("Use {flag}."),
            Self::ReadHelp => "See `tabhand --help`.".to_owned(),
            Self::ReadLog => "See `tabhand logs` for the cause.".to_owned(),
            Self::RunDoctor => "Run `tabhand doctor` to find the broken link.".to_owned(),
            Self::RestartDaemon => "Run `tabhand daemon stop`, then try again.".to_owned(),
            Self::SetUpExtension => {
                "Run `tabhand setup`, then load or reload the extension in chrome://extensions.".to_owned()
            }
        }
    }
}

fn tool(remedy: ToolRemedy) -> &'static str {
    match remedy {
        ToolRemedy::Open => "Open a page with `tabhand open URL`.",
        ToolRemedy::Find => "Look with `tabhand snapshot --find TEXT`, and use the ref that it shows.",
        ToolRemedy::AnswerDialog => "Answer it with `tabhand dialog accept` or `tabhand dialog dismiss`.",
        ToolRemedy::TypeText => "For text, use `tabhand keyboard type TEXT`.",
        ToolRemedy::AwaitDownload => "`tabhand wait 5000` reports where it is saved once it ends.",
        ToolRemedy::ListAllTabs => "See the tabs with `tabhand tab list --all`.",
        ToolRemedy::ListUserTabs => "See the user's tabs with `tabhand tab list --user`.",
        ToolRemedy::NewTab => "Open a tab of your own with `tabhand tab new URL`.",
        ToolRemedy::SelectTab => "Switch to that tab with `tabhand tab select ID`.",
        ToolRemedy::BorrowTab => "Ask for the tab with `tabhand tab borrow ID`, or open your own.",
        ToolRemedy::ReturnTab => "Give it back with `tabhand tab return`.",
        ToolRemedy::CloseTab => "Close a tab with `tabhand tab close ID`.",
        ToolRemedy::CloseUserTab => "If the user asked for that, use `tabhand tab close --user ID`.",
        ToolRemedy::ActivateUserTab => "If the user asked for that, use `tabhand tab activate --user ID`.",
    }
}

fn listing(what: Listing) -> &'static str {
    match what {
        Listing::Agents => "agents",
        Listing::Providers => "provider list",
        Listing::Chats => "chat list",
        Listing::Schedules => "schedule list",
        Listing::Skills => "skill list",
        Listing::Sites => "site list",
        Listing::Sessions => "status",
        Listing::PairedBrowsers => "pair list",
    }
}

fn chat(id: &str, action: ChatRemedy) -> String {
    match action {
        ChatRemedy::Show => format!("See where it stands with `tabhand chat show {id}`."),
        ChatRemedy::Review => format!("See what may have happened with `tabhand chat review {id}`."),
        ChatRemedy::Stop => format!("Wait for it, or stop it with `tabhand chat stop {id}`."),
        ChatRemedy::Resume => format!("Go on with `tabhand chat resume {id}`."),
        ChatRemedy::Continue => format!("Go on with `tabhand run --continue {id} TASK`."),
        ChatRemedy::Allow => format!("Allow just this with `tabhand chat allow {id}`."),
        ChatRemedy::EditQueue => {
            format!("See what waits with `tabhand chat queue {id}`, and change it with --edit N TEXT or --remove N.")
        }
        ChatRemedy::ListFiles => format!("See the names and digests with `tabhand chat files {id}`."),
        ChatRemedy::EndProcess => format!("End it with `tabhand chat end-process {id}`."),
    }
}

fn schedule(id: &str, action: ScheduleRemedy) -> String {
    match action {
        ScheduleRemedy::Show => format!("See its runs with `tabhand schedule show {id}`."),
        ScheduleRemedy::AcceptSkill => format!("Read the skill, and accept it with `tabhand schedule edit {id}`."),
    }
}

fn skill(name: &str, action: SkillRemedy) -> String {
    match action {
        SkillRemedy::Show => format!("See its parameters with `tabhand skill show {name}`."),
        SkillRemedy::Enable => format!("Switch it on with `tabhand skill enable {name}`."),
        SkillRemedy::LearnSteps => {
            format!("Let an agent run it with `tabhand run \"/{name}\"`, then use `tabhand skill from-chat last`.")
        }
    }
}
