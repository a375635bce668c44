use std::io::{self, IsTerminal, Read};
use std::process::ExitCode;

use clap::Subcommand;
use tabhand_home::config::keys;
use tabhand_protocol::agents::{
    AddProvider, ApiKey, KeyPlace, ListModels, ListProviders, ModelInfo, ProviderInfo, ProviderList, RemoveProvider,
};
use tabhand_protocol::{Error, ErrorCode, Result};

use super::chat::whole_context;
use super::config::removal;
use crate::app::App;
use crate::layout::table;

const EXAMPLES: &str = "\
Examples:
  tabhand provider add anthropic
  tabhand provider add work --kind openai < key.txt
  tabhand provider add local --base-url http://127.0.0.1:8080/v1";

/// Far more than any key, so that a wrong file is refused without being read whole.
const MAX_INPUT_BYTES: u64 = 16 << 10;

/// Save the model providers and keys of the built-in agent
#[derive(Subcommand)]
#[command(after_help = EXAMPLES)]
pub enum Provider {
    /// Save a provider; the key comes from a prompt or stdin
    #[command(
        after_help = "Examples:\n  tabhand provider add anthropic\n  tabhand provider add work --kind openai < key.txt"
    )]
    Add {
        /// A provider from `provider list`, or a name of your own with --kind or --base-url
        id: String,
        /// Which provider it is, when ID is your own name for it
        #[arg(long)]
        kind: Option<String>,
        /// Reach it at this address
        #[arg(long, value_name = "URL")]
        base_url: Option<String>,
        /// The model to use unless a task names another
        #[arg(long)]
        model: Option<String>,
        /// The workspace to use, for an Anthropic key that serves several
        #[arg(long, value_name = "ID")]
        workspace: Option<String>,
    },
    /// List the saved providers, and those that can be added
    #[command(after_help = "Example:\n  tabhand provider list")]
    List,
    /// Ask a provider for its models, which also tests its key
    #[command(after_help = "Example:\n  tabhand provider models anthropic")]
    Models { id: String },
    /// Forget a provider and its key
    #[command(after_help = "Example:\n  tabhand provider remove work")]
    Remove { id: String },
}

impl Provider {
    pub fn run(self, app: &App) -> Result<ExitCode> {
        let mut client = app.connect()?;
        let context = whole_context(app);
        match self {
            Self::Add { id, kind, base_url, model, workspace } => {
                let list = client.call(&ListProviders {}, context.clone())?;
                let saved = list.providers.iter().find(|saved| saved.id == id).map(|saved| &saved.kind);
                let known = list.kinds.iter().find(|known| known.id == *kind.as_ref().or(saved).unwrap_or(&id));
                // The daemon refuses a provider that does not exist, and nobody should paste a key first.
                let key = match known {
                    Some(known) => read_key(&known.name, known.needs_key)?,
                    None if kind.is_none() && base_url.is_some() => read_key(&id, false)?,
                    None => None,
                };
                let added =
                    client.call(&AddProvider { id, kind, base_url, model, workspace, key, verify: false }, context)?;
                let text =
                    format!("saved {0}, {1}\ntry it: tabhand run --provider {0} TASK", added.id, key_place(&added));
                app.out.done(&added, text)
            }
            Self::List => client.call(&ListProviders {}, context).and_then(|list| app.out.done(&list, describe(&list))),
            Self::Models { id } => {
                client.call(&ListModels { id }, context).and_then(|list| app.out.done(&list, models(&list.models)))
            }
            Self::Remove { id } => {
                let text = removal(app, &keys::PROVIDER, &id)?;
                app.out.done(&client.call(&RemoveProvider { id }, context)?, text)
            }
        }
    }
}

fn read_key(provider: &str, required: bool) -> Result<Option<ApiKey>> {
    let prompt = format!("API key for {provider} (not shown{}): ", if required { "" } else { "; Enter for none" });
    read_hidden(&prompt).map(|key| Some(ApiKey(key)))
}

/// From a prompt that does not echo, or else from stdin.
pub fn read_hidden(prompt: &str) -> Result<String> {
    let key = if io::stdin().is_terminal() {
        let terminal = if io::stderr().is_terminal() { console::Term::stderr() } else { console::Term::stdout() };
        terminal.write_str(prompt).and_then(|()| terminal.read_secure_line())
    } else {
        read_text(io::stdin().take(MAX_INPUT_BYTES))
    };
    key.map_err(|cause| Error::new(ErrorCode::FileError, format!("cannot read the value: {cause}")))
}

/// Another encoding is refused, since a guess would store something that the user never wrote.
pub fn read_text(mut source: io::Take<impl Read>) -> io::Result<String> {
    let mut bytes = Vec::new();
    source.read_to_end(&mut bytes)?;
    tabhand_protocol::decoding::decode_document(&bytes).map_err(io::Error::other)
}

fn key_place(provider: &ProviderInfo) -> &'static str {
    match provider.key {
        Some(KeyPlace::Keychain) => "key in the system's keychain",
        Some(KeyPlace::Encrypted) => "key encrypted in Tabhand's home",
        None => "no key",
    }
}

fn describe(list: &ProviderList) -> String {
    let saved = list.providers.iter().map(|saved| {
        let kind = if saved.kind == saved.id { String::new() } else { saved.kind.clone() };
        let base_url = saved.base_url.clone().unwrap_or_default();
        let model = saved.model.clone().unwrap_or_default();
        [saved.id.clone(), kind, base_url, model, key_place(saved).to_owned()]
    });
    let kinds = list.kinds.iter().map(|kind| {
        let found = kind.key_variable.as_ref().map(|name| format!("ready: {name} is set"));
        let name = if kind.base_url.is_some() { kind.name.clone() } else { "Any server, by --base-url".to_owned() };
        [kind.id.clone(), name, found.unwrap_or_default()]
    });
    let saved = if list.providers.is_empty() {
        "No provider is saved.".to_owned()
    } else {
        format!("Saved:\n{}", table(saved))
    };
    format!("{saved}\n\nAdd one with `tabhand provider add ID`:\n{}", table(kinds))
}

pub fn models(models: &[ModelInfo]) -> String {
    if models.is_empty() {
        return "no models are listed; any id can be given with --model".to_owned();
    }
    let rows = models.iter().map(|model| {
        let notes = [
            model.is_default.then(|| "default".to_owned()),
            (model.takes_images == Some(false)).then(|| "no images".to_owned()),
            (!model.efforts.is_empty()).then(|| format!("effort: {}", model.efforts.join(" "))),
        ];
        let name = model.name.clone().filter(|name| *name != model.id).unwrap_or_default();
        [model.id.clone(), name, notes.into_iter().flatten().collect::<Vec<_>>().join(", ")]
    });
    format!("{}\nA listed model has not been tried. Any other id can be given with --model.", table(rows))
}
