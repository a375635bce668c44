//! A message that runs a skill. It keeps its own copy, and everything about its request comes from that copy.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde_json::json;
use tabhand_home::off_the_runtime;
use tabhand_protocol::chat::{ChatEvent, ChatOptions, EditMessage, HintKind, Message, SendMessage};
use tabhand_protocol::skills::{SentSkill, SkillAuthor, named_in};
use tabhand_protocol::tools::skill::ReadSkillFile;
use tabhand_protocol::{Caller, Error, ErrorCode, Method, Result, boundary};
use tabhand_sessions::gate::Limits;
use tabhand_skills::{Arguments, Library, Package};
use tabhand_store::Page;

use crate::journal::Journal;
use crate::journal::machine::Command;
use crate::tools;

/// Enough to show what a skill brings. Its instructions name the files that matter.
const MAX_FILES_LISTED: usize = 100;

/// A skill whose arguments and sites suit its message, before the message is stored.
pub struct Invoked {
    id: String,
    author: SkillAuthor,
    pub package: Package,
    archive: Vec<u8>,
}

/// The skill that `params` runs, if any. `earlier` is the conversation that it names.
pub async fn invoked(
    library: &Arc<Library>,
    caller: &Caller,
    params: &SendMessage,
    earlier: Option<&Journal>,
    options: &ChatOptions,
) -> Result<Option<Invoked>> {
    let kept = retried(params, earlier)?.and_then(|message| message.skill);
    let invoked = match (kept.zip(earlier), named_in(&params.text)) {
        (Some((sent, journal)), _) => {
            let archive = journal.read_file(&sent.package.digest)?.1;
            Invoked { id: sent.id, author: sent.author, package: Package::from_archive(&archive)?, archive }
        }
        (None, Some((name, _))) => {
            let library = library.clone();
            let caller = caller.clone();
            let name = name.to_owned();
            off_the_runtime(move || {
                let skill = library.find_enabled(&caller, &name)?;
                let archive = skill.package.to_archive()?;
                Ok(Invoked { id: skill.info.id, author: skill.info.author, package: skill.package, archive })
            })
            .await?
        }
        (None, None) => return Ok(None),
    };
    check_text(&invoked.package, &params.text)?;
    Limits::of(options)?.within(&invoked.package.document.draft.sites)?;
    Ok(Some(invoked))
}

/// The message that `params` sends again, as it was first stored.
pub fn retried(params: &SendMessage, journal: Option<&Journal>) -> Result<Option<Message>> {
    let Some(message_id) = &params.retry_of else { return Ok(None) };
    let missing = || Error::new(ErrorCode::NotFound, format!("this conversation has no message {message_id}"));
    let journal = journal.ok_or_else(missing)?;
    let (_, seq) = journal.store.find_message(message_id)?.filter(|(id, _)| *id == journal.id).ok_or_else(missing)?;
    match journal.store.entries(&journal.id, Page::After(seq - 1), 1)?.pop().map(|entry| entry.event) {
        Some(ChatEvent::MessageQueued { message, .. }) => Ok(Some(message)),
        _ => Err(missing()),
    }
}

impl Invoked {
    /// The panel attaches the page by default, and the built-ins have no use for one.
    pub fn takes_a_page(&self) -> bool {
        self.author != SkillAuthor::Builtin
    }

    pub fn keep(self, journal: &Journal) -> Result<Box<SentSkill>> {
        let Self { id, author, package, archive } = self;
        let kept = journal.store.keep_file(
            &journal.redactor(),
            &journal.id,
            &package.file_name(),
            "application/zip",
            &archive,
        )?;
        Ok(Box::new(SentSkill { id, name: package.name().to_owned(), author, package: kept }))
    }
}

fn open(journal: &Journal, sent: &SentSkill) -> Result<Package> {
    Package::from_archive(&journal.read_file(&sent.package.digest)?.1)
}

fn check_text(package: &Package, text: &str) -> Result<()> {
    if named_in(text).is_some_and(|(name, _)| name.to_lowercase() != package.name()) {
        return Err(other_skill());
    }
    package.document.arguments(text).map(drop)
}

fn other_skill() -> Error {
    Error::new(ErrorCode::Conflict, "a message keeps the skill that it was sent with, and cannot take another")
        .with_hint("Send a new message for that skill.")
}

/// An edit changes the arguments of a queued skill, never the skill.
pub fn check_edit(journal: &Journal, edit: &EditMessage) -> Result<()> {
    match journal.view().queue.into_iter().find(|message| message.id == edit.message_id) {
        Some(Message { skill: Some(sent), .. }) => check_text(&open(journal, &sent)?, &edit.text),
        Some(_) if named_in(&edit.text).is_some() => Err(other_skill()),
        _ => Ok(()),
    }
}

/// What one request may do, and what its agent is asked.
pub struct Assignment {
    pub methods: BTreeSet<String>,
    pub limits: Limits,
    pub text: String,
    pub skill: Option<Package>,
}

impl Assignment {
    /// The conversation's, narrowed by the message's skill.
    pub fn of(journal: &Journal, message: &Message, options: &ChatOptions) -> Result<Self> {
        let mut methods = tools::methods(options)?;
        let limits = Limits::of(options)?;
        let Some(sent) = &message.skill else {
            return Ok(Self { methods, limits, text: message.text.clone(), skill: None });
        };
        let package = open(journal, sent)?;
        if let Some(wanted) = package.methods() {
            // Arranging the user's tabs is granted by name. Where no tools are named, a built-in's name does it.
            let by_name = sent.author == SkillAuthor::Builtin && options.tools.is_none();
            let lacking =
                wanted.difference(&methods).map(|method| method.trim_start_matches("page.")).collect::<Vec<_>>();
            if !by_name && !lacking.is_empty() {
                let hint = format!(
                    "/{} runs without {}, which this conversation does not allow.",
                    sent.name,
                    lacking.join(", ")
                );
                journal.run(Command::Hint(HintKind::Agent, hint))?;
            }
            methods = if by_name { wanted } else { &methods & &wanted };
        }
        if !package.files.is_empty() {
            methods.insert(ReadSkillFile::NAME.to_owned());
        }
        let text = prompt(&package, &message.text)?;
        let limits = limits.within(&package.document.draft.sites)?;
        Ok(Self { methods, limits, text, skill: Some(package) })
    }
}

/// Arguments may be pasted from anywhere, so they are never spliced into the instructions.
fn prompt(package: &Package, message: &str) -> Result<String> {
    let Arguments { values, text } = package.document.arguments(message)?;
    let draft = &package.document.draft;
    let mut parts = vec![format!("Carry out the skill /{}. Its instructions:", draft.name), draft.template.clone()];
    if !package.files.is_empty() {
        let files: Vec<_> = package.files.keys().take(MAX_FILES_LISTED).map(String::as_str).collect();
        parts.push(format!("Read the skill's files with `skill_file` when you need them: {}", files.join(", ")));
    }
    if !values.is_empty() {
        let values = boundary::wrap(rand::random(), &format!("{:#}", json!(values)));
        parts.push(format!(
            "The arguments. In the instructions, {{{{NAME}}}} stands for the value of that name:\n{values}"
        ));
    }
    if !text.is_empty() {
        let text = boundary::wrap(rand::random(), &text);
        parts.push(format!("The user's input to the skill, which the instructions may call $ARGUMENTS:\n{text}"));
    }
    Ok(parts.join("\n\n"))
}
