use std::process::ExitCode;

use clap::{Args, CommandFactory};
use clap_complete::Shell;
use schemars::JsonSchema;
use serde::Serialize;
use tabhand_protocol::Result;

use crate::app::App;
use crate::cli::Cli;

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
        let all = Cli::command();
        let offered = all.get_subcommands().filter(|command| !command.is_hide_set()).cloned();
        let mut grammar = clap::Command::new("tabhand")
            .version(env!("CARGO_PKG_VERSION"))
            .disable_help_subcommand(true)
            .args(all.get_arguments().cloned())
            .subcommands(offered);
        let mut bytes = Vec::new();
        clap_complete::generate(self.shell, &mut grammar, "tabhand", &mut bytes);
        let completions = CompletionScript { script: String::from_utf8_lossy(&bytes).into_owned() };
        app.out.done(&completions, &completions.script)
    }
}
