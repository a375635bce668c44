//! One conversation in memory. Every change is stored first, and only then seen by anyone.

pub mod feed;
pub(crate) mod machine;
pub(crate) mod memory;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use parking_lot::Mutex;
use tabhand_protocol::chat::{ChatEvent, ChatUpdate, Conversation, Evidence, Extent, JournalEntry, KeptFile, Subject};
use tabhand_protocol::remedy::{ChatRemedy, Remedy};
use tabhand_protocol::{Context, Error, ErrorCode, Result};
use tabhand_store::{MASK, Redactor, Store};
use tokio::sync::{broadcast, watch};

use self::machine::{Change, Command};
use self::memory::Memory;

pub struct Journal {
    pub id: String,
    pub store: Arc<Store>,
    news: broadcast::Sender<ChatUpdate>,
    changed: watch::Sender<()>,
    inner: Mutex<Inner>,
}

#[derive(Default)]
struct Inner {
    /// As the user wrote it, which is what the agent must be sent.
    chat: Conversation,
    /// As it was stored, which is what clients are shown.
    shown: Conversation,
    redactor: Redactor,
    /// The agent's words that are not in the journal yet.
    saying: String,
    approval_details: HashMap<u32, String>,
    approval_answers: HashMap<u32, Option<Extent>>,
    /// Of the client that sent the running message, and of those whose messages wait. Never stored.
    context: Context,
    waiting_contexts: HashMap<String, Context>,
    /// The queued messages that came back from the store with a mask in place of some of their words.
    altered: HashSet<String>,
    /// Why this copy is no longer in use.
    closed: Option<Error>,
}

impl Journal {
    pub fn new(chat: Conversation, store: Arc<Store>, news: broadcast::Sender<ChatUpdate>) -> Self {
        let altered = chat.queue.iter().filter(|it| it.text.contains(MASK)).map(|it| it.id.clone()).collect();
        let id = chat.id.clone();
        let inner = Inner { shown: chat.clone(), chat, altered, ..Inner::default() };
        Self { id, store, news, changed: watch::Sender::new(()), inner: Mutex::new(inner) }
    }

    /// Carries out all the commands or none, and answers with the entries as they were before redaction.
    pub(crate) fn commit(
        &self,
        commands: impl IntoIterator<Item = Command>,
        memory: &[Memory],
    ) -> Result<Vec<JournalEntry>> {
        self.commit_in(&mut self.inner.lock(), commands, memory)
    }

    pub(crate) fn run(&self, command: Command) -> Result<Vec<JournalEntry>> {
        self.commit([command], &[])
    }

    /// Answers whether `condition` held.
    pub(crate) fn run_if(&self, condition: impl FnOnce(&Conversation) -> bool, command: Command) -> Result<bool> {
        let mut inner = self.inner.lock();
        let holds = condition(&inner.chat);
        self.commit_in(&mut inner, holds.then_some(command), &[]).map(|_| holds)
    }

    fn commit_in(
        &self,
        inner: &mut Inner,
        commands: impl IntoIterator<Item = Command>,
        memory: &[Memory],
    ) -> Result<Vec<JournalEntry>> {
        inner.check_open()?;
        let mut change = Change::of(&inner.chat);
        let now = jiff::Timestamp::now().as_millisecond();
        commands.into_iter().try_for_each(|command| change.run(command, now))?;
        if change.entries.is_empty() && memory.is_empty() {
            return Ok(Vec::new());
        }
        // A queue that comes back from the store is paused, so this is the only way on.
        if change.entries.iter().any(|entry| matches!(entry.event, ChatEvent::QueueResumed)) {
            inner.check_queue_unaltered()?;
        }
        inner.shown = self.store.append(&inner.redactor, &change.conversation, &change.entries, memory)?;
        inner.chat = change.conversation;
        for entry in &change.entries {
            match entry.event {
                ChatEvent::Text { .. } => inner.saying.clear(),
                ChatEvent::RequestStarted { ref message, .. } => {
                    if let Some(context) = inner.waiting_contexts.remove(&message.id) {
                        inner.context = context;
                    }
                }
                ChatEvent::MessageEdited { ref id, .. } => drop(inner.altered.remove(id)),
                ChatEvent::MessageRemoved { ref id } => drop(inner.waiting_contexts.remove(id)),
                ChatEvent::ApprovalAnswered { approval, allowed, extent } => {
                    inner.approval_answers.insert(approval, allowed.then(|| extent.unwrap_or_default()));
                }
                ChatEvent::RequestEnded { .. } => {
                    (inner.saying, inner.approval_details, inner.approval_answers) = Default::default();
                }
                _ => {}
            }
        }
        self.changed.send_replace(());
        self.news.send(ChatUpdate::Changed { conversation: Box::new(inner.view()) }).ok();
        Ok(change.entries)
    }

    /// Asks the user, and waits. `None` is a no, and so is a stop.
    pub async fn ask(&self, subject: Subject, url: Option<String>, detail: Option<String>) -> Result<Option<Extent>> {
        let number = {
            let mut inner = self.inner.lock();
            let number = inner.chat.asked + 1;
            inner.approval_details.extend(detail.map(|detail| (number, detail)));
            self.commit_in(
                &mut inner,
                [Command::Ask { summary: subject.to_string(), url, subject: Some(subject) }],
                &[],
            )?;
            number
        };
        let _question = Question { journal: self, number };
        let open = |chat: &Conversation| chat.request.iter().flat_map(|it| &it.approvals).any(|it| it.number == number);
        self.until(|chat| !open(chat)).await?;
        Ok(self.inner.lock().approval_answers.remove(&number).flatten())
    }

    pub async fn until(&self, condition: impl Fn(&Conversation) -> bool) -> Result<()> {
        let mut changes = self.changes();
        loop {
            {
                let inner = self.inner.lock();
                inner.check_open()?;
                if condition(&inner.chat) {
                    return Ok(());
                }
            }
            changes.changed().await.ok();
        }
    }

    pub fn changes(&self) -> watch::Receiver<()> {
        self.changed.subscribe()
    }

    pub fn view(&self) -> Conversation {
        self.inner.lock().view()
    }

    /// Of the running request, before redaction.
    pub fn evidence(&self) -> Evidence {
        self.inner.lock().chat.request.as_ref().and_then(|request| request.evidence.clone()).unwrap_or_default()
    }

    /// The conversation, and the words that come after its newest entry.
    pub fn moment(&self) -> Result<(Conversation, String)> {
        let inner = self.inner.lock();
        inner.check_open()?;
        Ok((inner.view(), inner.redactor.so_far(&inner.saying)))
    }

    pub fn read_file(&self, digest: &str) -> Result<(KeptFile, Vec<u8>)> {
        let missing = || Error::new(ErrorCode::NotFound, "this conversation keeps no such file");
        self.store.read_file(&self.id, digest)?.ok_or_else(missing)
    }

    pub fn saying(&self) -> String {
        self.inner.lock().saying.clone()
    }

    pub fn edit_saying(&self, edit: impl FnOnce(&mut String)) {
        edit(&mut self.inner.lock().saying);
        self.changed.send_replace(());
    }

    pub fn learn_secret(&self, value: &str) {
        tabhand_home::logging::hide(value);
        self.inner.lock().redactor.learn(value);
    }

    pub fn redactor(&self) -> Redactor {
        self.inner.lock().redactor.clone()
    }

    pub fn context(&self) -> Context {
        self.inner.lock().context.clone()
    }

    pub fn set_context(&self, context: &Context) {
        self.inner.lock().context = context.clone();
    }

    /// It applies once that message runs.
    pub fn keep_context(&self, message_id: &str, context: &Context) {
        self.inner.lock().waiting_contexts.insert(message_id.to_owned(), context.clone());
    }

    /// Every later use fails with `cause`. Does nothing, and answers false, if `condition` does not hold.
    pub fn close_if(&self, cause: Error, condition: impl FnOnce(&Conversation) -> bool) -> bool {
        let mut inner = self.inner.lock();
        let close = condition(&inner.chat);
        if close {
            inner.closed = Some(cause);
            self.changed.send_replace(());
        }
        close
    }
}

impl Inner {
    fn check_open(&self) -> Result<()> {
        self.closed.clone().map_or(Ok(()), Err)
    }

    fn check_queue_unaltered(&self) -> Result<()> {
        let Some(at) = self.chat.queue.iter().position(|message| self.altered.contains(&message.id)) else {
            return Ok(());
        };
        let id = &self.chat.id;
        let number = at + 1;
        let message =
            format!("queued message {number} has {MASK} in place of a key or password, which is never stored");
        let error = Error::new(ErrorCode::Conflict, message).with_hint("Edit it to write that again, or remove it.");
        Err(error.and_remedy(Remedy::chat(id, ChatRemedy::EditQueue)))
    }

    fn view(&self) -> Conversation {
        let mut view = self.shown.clone();
        for approval in view.request.iter_mut().flat_map(|request| &mut request.approvals) {
            approval.detail = self.approval_details.get(&approval.number).map(|detail| self.redactor.text(detail));
        }
        view
    }
}

/// Declines a question whose asker has gone, so that nobody is left looking at it.
struct Question<'a> {
    journal: &'a Journal,
    number: u32,
}

impl Drop for Question<'_> {
    fn drop(&mut self) {
        self.journal.run(Command::Answer { approval: self.number, allow: false, extent: None }).ok();
    }
}
