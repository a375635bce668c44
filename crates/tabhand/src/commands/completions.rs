use std::process::ExitCode;

use clap::{ArgAction, Args, Command};
use clap_complete::Shell;
use schemars::JsonSchema;
use serde::Serialize;
use tabhand_home::config::keys;
use tabhand_protocol::Result;

use crate::app::App;
use crate::cli::whole_grammar;

const EXAMPLES: &str = "\
Examples:
  tabhand completions bash > ~/.local/share/bash-completion/completions/tabhand
  tabhand completions zsh > ~/.zfunc/_tabhand
  tabhand completions fish > ~/.config/fish/completions/tabhand.fish
  tabhand completions powershell | Out-String | Invoke-Expression";

/// Print a script that teaches your shell to complete commands and flags
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Completions {
    shell: Shell,
}

#[derive(Serialize, JsonSchema)]
pub struct CompletionScript {
    script: String,
}

impl Completions {
    pub fn run(self, app: &App) -> Result<ExitCode> {
        // The generators would offer hidden commands, and repeat the whole tree under `help`.
        let all = whole_grammar();
        let offered = all.get_subcommands().filter(|command| !command.is_hide_set()).cloned();
        let grammar = Command::new("tabhand")
            .version(env!("CARGO_PKG_VERSION"))
            .disable_help_subcommand(true)
            .args(all.get_arguments().filter(|flag| flag.is_global_set()).cloned())
            .subcommands(offered);
        let mut bytes = Vec::new();
        clap_complete::generate(self.shell, &mut for_shells(grammar), "tabhand", &mut bytes);
        let completions = CompletionScript { script: String::from_utf8_lossy(&bytes).into_owned() };
        app.out.done(&completions, &completions.script)
    }
}

fn for_shells(command: Command) -> Command {
    let is_about_a_setting = ["get", "set", "unset"].contains(&command.get_name());
    let command = command.mut_args(|argument| match argument.get_long() {
        // A shell would take the word after `--headed` for its value.
        Some(_) if argument.is_require_equals_set() => {
            let plain = argument.require_equals(false).default_missing_value(None).value_name(None);
            plain.hide_possible_values(false).num_args(0).action(ArgAction::SetTrue)
        }
        None if is_about_a_setting && argument.get_id() == "key" => {
            argument.value_parser(keys::ALL.iter().map(|key| key.name).collect::<Vec<_>>())
        }
        _ => argument,
    });
    command.mut_subcommands(for_shells)
}
