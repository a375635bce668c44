use std::process::ExitCode;

use clap::Args;
use tabhand_protocol::Result;
use tabhand_protocol::chat::{ChatState, GetChat, SendMessage, SendMode};

use super::chat::flags::{MessageFlags, OptionFlags};
use super::chat::{describe, follow, whole_context};
use crate::app::App;

const EXAMPLES: &str = "\
Examples:
  tabhand run \"Find the cheapest desk lamp on shop.example\"
  tabhand run --continue last --permission ask \"Now order it\"";

/// Give an agent a task in plain words, and watch it work
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Run {
    /// What to do, or /NAME and its arguments to run a skill
    task: String,
    /// Go on in this conversation, or in `last`
    #[arg(long = "continue", value_name = "ID")]
    conversation: Option<String>,
    /// Print the conversation's id and leave it working
    #[arg(long)]
    detach: bool,
    #[command(flatten)]
    message: MessageFlags,
    #[command(flatten)]
    options: OptionFlags,
}

impl Run {
    pub fn run(self, app: &App) -> Result<ExitCode> {
        let task = super::skill::with_missing_arguments(app, self.task)?;
        let mut client = app.connect()?;
        let mut send = SendMessage { options: self.options.into(), attached: !self.detach, ..self.message.with(task) };
        if let Some(id) = self.conversation {
            let chat = client.call(&GetChat { id, limit: Some(1), ..GetChat::default() }, app.context())?.conversation;
            send.mode = if chat.state == ChatState::Unknown { SendMode::Recover } else { SendMode::Queue };
            send.id = Some(chat.id);
        }
        let sent = client.call(&send, whole_context(app))?;
        if self.detach {
            return app.out.done(&sent, describe::sent(&sent, &send.message_id));
        }
        follow::message(app, client, &sent, &send.message_id)
    }
}
