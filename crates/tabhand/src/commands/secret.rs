use std::process::ExitCode;

use clap::Subcommand;
use tabhand_protocol::Result;
use tabhand_protocol::rights::{ListSecrets, RemoveSecret, SecretInfo, SecretValue, SetSecret, placeholder};

use super::provider::read_hidden;
use crate::app::App;
use crate::layout::table;

const EXAMPLES: &str = "\
Examples:
  tabhand secret set shop-password --site shop.example
  tabhand fill '#password' '{{secret:shop-password}}'";

/// Store passwords that agents can have typed, but never see
#[derive(Subcommand)]
#[command(after_help = EXAMPLES)]
pub enum Secret {
    /// Store a secret; its value comes from a prompt or stdin
    #[command(after_help = "Example:\n  tabhand secret set shop-password --site shop.example")]
    Set {
        name: String,
        /// The only site that it is typed into; repeatable
        #[arg(long, required = true, value_delimiter = ',', value_name = "HOST")]
        site: Vec<String>,
        /// Allow it in any one-line field, not only a password, card or code field or a sign-in form
        #[arg(long)]
        any_field: bool,
    },
    /// List the secrets and their sites, without the values
    #[command(after_help = "Example:\n  tabhand secret list")]
    List,
    /// Forget a secret
    #[command(after_help = "Example:\n  tabhand secret remove shop-password")]
    Remove { name: String },
}

impl Secret {
    pub fn run(self, app: &App) -> Result<ExitCode> {
        match self {
            Self::Set { name, site, any_field } => {
                let typed = read_hidden(&format!("Value of {name} (not shown): "))?;
                // Spaces may be part of a password. A file's last line break is not.
                let value = SecretValue(typed.trim_end_matches(['\r', '\n']).to_owned());
                let saved = app.call(&SetSecret { name, sites: site, value, any_field })?;
                let text =
                    format!("saved; agents enter it as {} on {}", placeholder(&saved.name), saved.sites.join(", "));
                app.out.done(&saved, text)
            }
            Self::List => app.call(&ListSecrets {}).and_then(|list| app.out.done(&list, describe(&list.secrets))),
            Self::Remove { name } => {
                let removed = app.call(&RemoveSecret { name })?;
                app.out.done(&removed, format!("removed {}", removed.name))
            }
        }
    }
}

fn describe(secrets: &[SecretInfo]) -> String {
    if secrets.is_empty() {
        return "No secret is stored. Add one with `tabhand secret set NAME --site HOST`.".to_owned();
    }
    table(secrets.iter().map(|secret| {
        let fields = if secret.any_field { " (any field)" } else { "" };
        [secret.name.clone(), secret.sites.join(", ") + fields]
    }))
}
