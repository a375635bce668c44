use std::process::ExitCode;

use clap::{Args, Subcommand};
use tabhand_home::config::keys;
use tabhand_protocol::Result;
use tabhand_protocol::agents::{
    AddAgent, AgentInfo, AgentList, ConfigChange, ConfigureAgent, ListAgents, RemoveAgent, RestoreAgent,
};
use tabhand_protocol::chat::{BUILTIN, ChatOptions};
use tabhand_protocol::settings::UpdateSettings;

use super::chat::whole_context;
use super::config::removal;
use super::provider::models;
use crate::app::App;
use crate::layout::{count, table};

const EXAMPLES: &str = "\
Examples:
  tabhand agents
  tabhand agents show codex
  tabhand agents use claude --model sonnet";

/// Show which agents are installed, supported and logged in
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Agents {
    /// Ask the agents again instead of using their last answers
    #[arg(long, global = true)]
    reload: bool,
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(Subcommand)]
enum Action {
    /// Show one agent, its models, and what cannot be restricted in it
    #[command(after_help = "Example:\n  tabhand agents show codex")]
    Show { id: String },
    /// Make an agent the default of new conversations
    #[command(after_help = "Example:\n  tabhand agents use claude --model sonnet")]
    Use {
        id: String,
        /// Any model id; without it, the agent's own default
        #[arg(long)]
        model: Option<String>,
    },
    /// Add an agent that speaks the Agent Client Protocol
    #[command(after_help = "Example:\n  tabhand agents add mine -- my-agent --acp")]
    Add {
        id: String,
        /// Its command and arguments, after --
        #[arg(required = true, last = true)]
        command: Vec<String>,
    },
    /// Forget an added agent
    #[command(after_help = "Example:\n  tabhand agents remove mine")]
    Remove { id: String },
    /// Preview a change to an agent CLI's own configuration
    #[command(after_help = "Example:\n  tabhand agents configure codex --effort high --apply")]
    Configure {
        id: String,
        #[arg(long, required_unless_present = "effort")]
        model: Option<String>,
        #[arg(long)]
        effort: Option<String>,
        /// Write the change, and read it back
        #[arg(long)]
        apply: bool,
    },
    /// Undo the last such change, keeping edits made since
    #[command(after_help = "Example:\n  tabhand agents restore codex")]
    Restore { id: String },
}

impl Agents {
    pub fn run(self, app: &App) -> Result<ExitCode> {
        let mut client = app.connect()?;
        let context = whole_context(app);
        let reload = self.reload;
        match self.action {
            None => client
                .call(&ListAgents { id: None, reload }, context)
                .and_then(|list| app.out.done(&list, overview(&list))),
            Some(Action::Show { id }) => {
                let list = client.call(&ListAgents { id: Some(id), reload }, context)?;
                app.out.done(&list, list.agents.iter().map(details).collect::<String>())
            }
            Some(Action::Use { id, model }) => {
                // An empty model clears the saved one.
                let defaults =
                    ChatOptions { agent: Some(id), model: Some(model.unwrap_or_default()), ..ChatOptions::default() };
                let settings = client
                    .call(&UpdateSettings { defaults: Box::new(defaults), ..UpdateSettings::default() }, context)?;
                app.out.done(&settings, format!("new conversations use {}", settings.defaults.describe()))
            }
            Some(Action::Add { id, mut command }) => {
                let added =
                    client.call(&AddAgent { id, command: anchored(command.remove(0)), args: command }, context)?;
                app.out.done(&added, details(&added))
            }
            Some(Action::Remove { id }) => {
                let text = removal(app, &keys::AGENT, &id)?;
                let remove = RemoveAgent { id };
                client.call(&remove, context).and_then(|()| app.out.done(&remove, text))
            }
            Some(Action::Configure { id, model, effort, apply }) => {
                let next = if apply {
                    format!("undo it with `tabhand agents restore {id}`")
                } else {
                    "add --apply to write it".into()
                };
                let change = client.call(&ConfigureAgent { id, model, effort, apply }, context)?;
                app.out.done(&change, config_change(&change, &next))
            }
            Some(Action::Restore { id }) => {
                let change = client.call(&RestoreAgent { id }, context)?;
                app.out.done(&change, config_change(&change, "the change is undone"))
            }
        }
    }
}

/// A relative path is meant from here, and the agent will be started from elsewhere.
fn anchored(command: String) -> String {
    let full = command.contains(std::path::is_separator).then(|| std::path::absolute(&command).ok()).flatten();
    full.map_or(command, |full| full.display().to_string())
}

fn overview(list: &AgentList) -> String {
    let rows = list.agents.iter().map(|agent| {
        let models = (!agent.models.is_empty()).then(|| count(agent.models.len() as u64, "model") + " listed");
        let default = (list.defaults.agent.as_ref() == Some(&agent.id)).then(|| "default".to_owned());
        let notes = [models, agent.limits.as_ref().map(|_| "not fully restricted".to_owned()), default];
        let notes =
            if agent.installed { notes.into_iter().flatten().collect::<Vec<_>>().join(", ") } else { String::new() };
        [agent.id.clone(), agent.version.clone().unwrap_or_default(), status(agent), notes]
    });
    format!("{}\n\nNo model was called to find this out. Details: tabhand agents show ID", table(rows))
}

fn status(agent: &AgentInfo) -> String {
    match (agent.logged_in, &agent.provider) {
        _ if !agent.installed => "not installed".to_owned(),
        (_, Some(provider)) => format!("uses {provider}"),
        _ if agent.id == BUILTIN => "no provider yet".to_owned(),
        _ if !agent.supported => "not supported".to_owned(),
        (Some(false), _) => "not logged in".to_owned(),
        _ if agent.problem.is_some() => "has a problem".to_owned(),
        (Some(true), _) => "logged in".to_owned(),
        (None, _) => "installed, login unknown".to_owned(),
    }
}

fn details(agent: &AgentInfo) -> String {
    let version = agent.version.iter().map(|version| format!(" {version}")).collect::<String>();
    let mut lines = vec![format!("{}{version}: {}", agent.name, status(agent))];
    lines.extend(agent.path.iter().map(|path| path.display().to_string()));
    lines.extend(agent.limits.clone());
    match &agent.problem {
        Some(problem) => lines.push(format!("{problem}\n{}", problem.hint)),
        None => lines.push(format!("\n{}", models(&agent.models))),
    }
    lines.join("\n")
}

fn config_change(change: &ConfigChange, next: &str) -> String {
    let kept: String = change.kept.iter().map(|setting| format!("\nkept {setting}, which was edited since")).collect();
    let path = change.path.display();
    match (change.diff.trim_end(), change.written) {
        ("", _) => format!("{path} needs no change{kept}"),
        (diff, true) => format!("{diff}\nwrote {path}; {next}{kept}"),
        (diff, false) => format!("{diff}\n{path} is unchanged; {next}"),
    }
}
