//! A conversation's rules, with no I/O and no clock: a command becomes events, and events become the next state.

mod decide;
pub mod evidence;
mod fold;
#[cfg(test)]
mod tests;

use tabhand_protocol::Result;
use tabhand_protocol::chat::{
    AgentProcess, ChatEvent, ChatOptions, Conversation, Ending, HintKind, JOURNAL_VERSION, JournalEntry, Message,
    StepCall, StepResult, TabState, TokenUsage, Video,
};

pub use decide::{check_text, stopped};

#[derive(Debug, Clone)]
pub enum Command {
    // From the user.
    Create {
        options: ChatOptions,
        continues: Option<String>,
    },
    Send {
        message: Message,
        stop_first: bool,
    },
    Edit {
        id: String,
        text: String,
    },
    Remove {
        id: String,
    },
    SetOptions(ChatOptions),
    Rename(String),
    Star(bool),
    Archive(bool),
    Answer {
        approval: u32,
        allow: bool,
        extent: Option<tabhand_protocol::chat::Extent>,
    },
    Pause,
    /// `tabs` are the session's tabs now.
    Resume {
        tabs: Vec<TabState>,
        accept_drift: bool,
    },
    Stop,
    ContinueIn(String),
    Deliver {
        digest: String,
        path: String,
    },

    // From the running reply.
    Say(String),
    Spend(TokenUsage),
    Compact,
    Hint(HintKind, String),
    Spawned(AgentProcess),
    Ask {
        summary: String,
        url: Option<String>,
        subject: Option<tabhand_protocol::chat::Subject>,
    },
    BeginStep(StepCall),
    EndStep(u32, Box<StepResult>),
    /// The pause took hold, with these tabs.
    Hold(Vec<TabState>),
    /// `left` are the processes that would not exit.
    End {
        ending: Ending,
        left: Vec<AgentProcess>,
    },

    // From the daemon.
    /// Nothing runs this conversation's request any more.
    Lost,
    ProcessesGone,
    Compare(tabhand_protocol::chat::News),
    Film {
        of: u32,
        video: Video,
    },
}

/// A conversation, and the entries that it has gained.
pub struct Change {
    pub conversation: Conversation,
    pub entries: Vec<JournalEntry>,
}

impl Change {
    pub fn of(conversation: &Conversation) -> Self {
        Self { conversation: conversation.clone(), entries: Vec::new() }
    }

    /// Carries out `command`, then starts the next message if its turn has come. A refusal changes nothing.
    pub fn run(&mut self, command: Command, now: i64) -> Result<()> {
        for event in decide::decide(&self.conversation, command)? {
            self.push(event, now);
        }
        for event in decide::start_next(&self.conversation) {
            self.push(event, now);
        }
        Ok(())
    }

    fn push(&mut self, event: ChatEvent, at: i64) {
        let number = self.conversation.request.as_ref().map(|request| request.number);
        let request = match event {
            ChatEvent::RequestStarted { .. } => Some(number.unwrap_or(0) + 1),
            _ if self.conversation.state.is_active() => number,
            _ => None,
        };
        let entry = JournalEntry { seq: self.conversation.last_seq + 1, version: JOURNAL_VERSION, at, request, event };
        fold::apply(&mut self.conversation, &entry);
        self.entries.push(entry);
    }
}
