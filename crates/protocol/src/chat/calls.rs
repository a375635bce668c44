//! Parameters and results of the conversation methods.

use std::path::PathBuf;

use super::{AgentProcess, ChatOptions, Conversation, JournalEntry, KeptFile, Message, StepCall, StepOutcome};

params! {
    /// List conversations, most recently used first.
    pub struct ListChats {
        /// The archived ones instead.
        #[serde(default)]
        pub archived: bool,
        /// Only those with this text in their title or in a message.
        pub search: Option<String>,
        /// The `next` of the page before.
        pub cursor: Option<String>,
        pub limit: Option<u32>,
    }

    /// Read a conversation and one page of its journal: by default the newest.
    pub struct GetChat {
        pub id: String,
        /// The page that ends just before this entry.
        pub before: Option<u64>,
        /// The page that starts just after this entry.
        pub after: Option<u64>,
        pub limit: Option<u32>,
    }

    /// Stream `chat` events until the request is cancelled. It only reads, so it is how a client reconnects.
    pub struct WatchChats {
        /// Send this conversation's entries and deltas. Without it, only changes to the list are sent.
        pub id: Option<String>,
        /// Start with the entries after this one.
        #[serde(default)]
        pub after: u64,
    }

    /// Stream `picture` events of the tab that a conversation works in, until the request is cancelled. None is stored.
    pub struct WatchTab {
        pub id: String,
    }

    /// Read a kept file, after checking it against its digest.
    pub struct ReadChatFile {
        pub id: String,
        /// For a result file also the start of it, or the file's name.
        pub digest: String,
    }

    /// Show what the last request did or may have done.
    pub struct ReviewChat {
        pub id: String,
    }

    /// Write a whole conversation as a document.
    pub struct ExportChat {
        pub id: String,
        #[serde(default)]
        pub format: ExportFormat,
    }

    /// Send a message. It starts at once if the conversation is idle, and queues up if not.
    pub struct SendMessage {
        /// Absent starts a new conversation.
        pub id: Option<String>,
        /// Chosen by the client. Sending the same one again does nothing.
        pub message_id: String,
        /// `/NAME ARGUMENTS` runs a skill.
        pub text: String,
        /// An earlier message of this conversation, whose copy of its skill is used in place of the library's.
        pub retry_of: Option<String>,
        #[serde(default)]
        pub images: Vec<FileInput>,
        /// Files of any kind, for the agent to read or upload.
        #[serde(default)]
        pub files: Vec<FileInput>,
        /// Elements that the user picked. Unlike `tab`, they give the agent no right to their page.
        #[serde(default)]
        pub elements: Vec<super::ElementInput>,
        /// Attach this tab of the user's browser: the agent gets its text, and may borrow it without asking.
        pub tab: Option<i32>,
        /// Make a video of this request.
        #[serde(default)]
        pub record: bool,
        /// Changes to the options, which only an idle conversation takes.
        #[serde(default)]
        pub options: ChatOptions,
        #[serde(default)]
        pub mode: SendMode,
        /// If this connection closes first, stop the message's request or take it out of the queue.
        #[serde(default)]
        pub attached: bool,
    }

    /// Change the text of a queued message. Its images and its copy of a skill stay.
    pub struct EditMessage {
        pub id: String,
        pub message_id: String,
        pub text: String,
    }

    /// Take a message out of the queue.
    pub struct RemoveMessage {
        pub id: String,
        pub message_id: String,
    }

    /// Change an idle conversation's options, from its next reply on.
    pub struct SetChatOptions {
        pub id: String,
        pub options: ChatOptions,
        /// Return every option not named here to its default.
        #[serde(default)]
        pub reset: bool,
    }

    /// Allow or decline a step or a site that waits for approval.
    pub struct AnswerApproval {
        pub id: String,
        pub approval: u32,
        pub allow: bool,
        /// How far a yes to a site goes. If absent, it is for this conversation.
        pub extent: Option<super::Extent>,
    }

    /// Hold the task before its next step.
    pub struct PauseChat {
        pub id: String,
    }

    /// Resume a paused task, or else a paused queue. If a tab has drifted, the task stays paused and lists the drift.
    pub struct ResumeChat {
        pub id: String,
        /// Go on despite the drift that was last reported.
        #[serde(default)]
        pub accept_drift: bool,
    }

    /// Stop the running request, and answer once that is confirmed.
    pub struct StopChat {
        pub id: String,
    }

    /// End the agent process that a crash left behind, if it is provably ours.
    pub struct EndChatProcess {
        pub id: String,
    }

    /// Rename, star, archive or restore.
    pub struct UpdateChat {
        pub id: String,
        pub title: Option<String>,
        pub starred: Option<bool>,
        pub archived: Option<bool>,
    }

    /// Stop a conversation and remove its history, files, browser session and the agent CLI's record of it.
    pub struct DeleteChat {
        pub id: String,
    }
}

wire! {
    #[derive(Copy, Default, Eq)]
    #[serde(rename_all = "snake_case")]
    pub enum SendMode {
        #[default]
        Queue,
        /// Stop the running request, and go first once that is confirmed. The rest of the queue stays paused.
        StopAndSend,
        /// Start a new conversation, linked to this one, whose last request is unknown.
        Recover,
    }

    #[serde(rename_all = "snake_case")]
    pub enum FileInput {
        Path(PathBuf),
        Data { name: String, base64: String },
        /// The digest of a file that this conversation already keeps.
        Kept(String),
    }

    pub struct Sent {
        pub conversation: Conversation,
        /// The number of the entry that holds the message.
        pub seq: u64,
        /// It had been sent before, so nothing happened.
        pub duplicate: bool,
    }

    pub struct ChatList {
        pub conversations: Vec<Conversation>,
        /// The cursor of the next page.
        pub next: Option<String>,
    }

    pub struct ChatPage {
        pub conversation: Conversation,
        /// Oldest first.
        pub entries: Vec<JournalEntry>,
    }

    pub struct ChatFile {
        pub file: KeptFile,
        pub base64: String,
    }

    pub struct Review {
        pub conversation: Conversation,
        pub message: Option<Message>,
        /// The steps that may have changed something.
        pub actions: Vec<ReviewedAction>,
        pub last_page: Option<String>,
        pub files: Vec<KeptFile>,
        /// Agent processes that still run, and are provably ours.
        pub running: Vec<AgentProcess>,
    }

    pub struct ReviewedAction {
        pub step: u32,
        pub call: StepCall,
        pub outcome: StepOutcome,
        pub summary: String,
    }

    #[derive(Copy, Default, Eq)]
    #[serde(rename_all = "snake_case")]
    pub enum ExportFormat {
        #[default]
        Markdown,
        /// The conversation and all its entries, shaped as `chat.get` answers.
        Json,
    }

    pub struct Export {
        pub format: ExportFormat,
        pub text: String,
    }

    pub struct Deleted {
        pub id: String,
        /// What could not be removed, in plain words.
        pub remaining: Vec<String>,
    }
}
