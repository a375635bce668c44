use std::path::Path;
use std::process::ExitCode;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use tabhand_protocol::chat::{
    AnswerApproval, ChatOptions, Conversation, DeleteChat, EditMessage, EndChatProcess, ExportChat, ExportFormat,
    Extent, GetChat, ListChatFiles, ListChats, PauseChat, ReadChatFile, RemoveMessage, ResumeChat, ReviewChat,
    SaveChatFile, SavedFile, SendMessage, SendMode, SetChatOptions, StopChat, UpdateChat,
};
use tabhand_protocol::settings::{GetSettings, UpdateSettings};
use tabhand_protocol::{Error, ErrorCode, Method, Result};

use super::{Chat, Deletion, Format, describe, follow, question, whole_context};
use crate::app::App;
use crate::cli::usage;
use crate::client::Client;
use crate::output::{Origin, warn};

impl Chat {
    pub fn run(self, app: &App) -> Result<ExitCode> {
        let mut chats = Chats { app, client: app.connect()? };
        let update = |id| UpdateChat { id, ..UpdateChat::default() };
        match self {
            Self::List { archived, search, limit, cursor } => {
                app.home.damage_notice().into_iter().for_each(warn);
                let filtered = archived || search.is_some();
                let list = ListChats { archived, search, cursor, limit: Some(limit) };
                chats.print(Origin::Ours, &list, |list| describe::list(list, filtered))
            }
            Self::Show { id, before, limit } => {
                chats.print(Origin::Page, &GetChat { id, before, after: None, limit: Some(limit) }, describe::history)
            }
            Self::Watch { id } => chats.get(id).and_then(|chat| follow::request(app, chats.client, &chat)),
            Self::Send { id, text, stop, message } => {
                let mode = if stop { SendMode::StopAndSend } else { SendMode::Queue };
                let text = crate::commands::skill::with_missing_arguments(app, text)?;
                let send = SendMessage { id: Some(id), mode, ..message.with(text) };
                chats.print(Origin::Ours, &send, |sent| describe::sent(sent, &send.message_id))
            }
            Self::Retry { id } => chats.get(id).and_then(|chat| super::retry::retry(app, chats.client, chat)),
            Self::Queue { id, edit, text, remove } => chats.queue(id, edit.or(remove), text),
            Self::Allow { id, always, every_site } => {
                chats.answer(id, true, always.then_some(Extent::Always).or(every_site.then_some(Extent::EverySite)))
            }
            Self::Decline { id } => chats.answer(id, false, None),
            Self::Pause { id } => chats.print(Origin::Ours, &PauseChat { id }, describe::standing),
            Self::Resume { id, accept_drift } => chats.resume(ResumeChat { id, accept_drift }),
            Self::Stop { id } => chats.stop(id),
            Self::Review { id } => chats.print(Origin::Page, &ReviewChat { id }, describe::review),
            Self::EndProcess { id } => chats.print(Origin::Page, &EndChatProcess { id }, describe::review),
            Self::Options { id, reset, options } => {
                chats.options(SetChatOptions { id, options: options.into(), reset })
            }
            Self::Rename { id, title } => chats.update("renamed", &UpdateChat { title: Some(title), ..update(id) }),
            Self::Star { id } => chats.update("starred", &UpdateChat { starred: Some(true), ..update(id) }),
            Self::Unstar { id } => chats.update("unstarred", &UpdateChat { starred: Some(false), ..update(id) }),
            Self::Archive { id } => chats.update("archived", &UpdateChat { archived: Some(true), ..update(id) }),
            Self::Restore { id } => chats.update("restored", &UpdateChat { archived: Some(false), ..update(id) }),
            Self::Delete { id } => chats.print(Origin::Ours, &DeleteChat { id }, describe::deleted),
            Self::Export { id, format, output } => chats.export(id, format, output.as_deref()),
            Self::Files { id, request } => chats.print(Origin::Page, &ListChatFiles { id, request }, describe::files),
            Self::File { id, file, path: None } => chats.print_file(&ReadChatFile { id, digest: file }),
            Self::File { id, file, path: Some(path) } => {
                path.to_str().ok_or_else(|| usage("a path must be valid UTF-8"))?;
                chats.print(Origin::Ours, &SaveChatFile { id, file, path }, saved)
            }
            Self::Settings { storage_budget_mb, keep_archived_days, reset, options } => {
                let defaults = Box::new(options.into());
                let mut update =
                    UpdateSettings { defaults, reset_defaults: reset, storage_budget_mb, ..Default::default() };
                match keep_archived_days {
                    Some(Deletion::Never) => update.delete_archived = Some(false),
                    Some(Deletion::AfterDays(days)) => update.keep_archived_days = Some(days),
                    None => {}
                }
                if update == UpdateSettings::default() {
                    return chats.print(Origin::Ours, &GetSettings {}, describe::settings);
                }
                chats.print(Origin::Ours, &update, describe::settings)
            }
        }
    }
}

struct Chats<'a> {
    app: &'a App,
    client: Client,
}

impl Chats<'_> {
    fn call<M: Method>(&mut self, params: &M) -> Result<M::Output> {
        self.client.call(params, whole_context(self.app))
    }

    fn print<M: Method>(
        &mut self,
        origin: Origin,
        params: &M,
        text: impl FnOnce(&M::Output) -> String,
    ) -> Result<ExitCode> {
        let output = self.call(params)?;
        self.app.out.done_from(origin, &output, text(&output))
    }

    fn get(&mut self, id: String) -> Result<Conversation> {
        Ok(self.call(&GetChat { id, limit: Some(1), ..GetChat::default() })?.conversation)
    }

    fn update(&mut self, verb: &str, params: &UpdateChat) -> Result<ExitCode> {
        self.print(Origin::Ours, params, |chat| format!("{verb} {}: {}", chat.id, chat.title))
    }

    /// With `text`, message `number` is edited. Without, it is removed.
    fn queue(&mut self, id: String, number: Option<usize>, text: Option<String>) -> Result<ExitCode> {
        let chat = self.get(id)?;
        let Some(number) = number else { return self.app.out.done(&chat, describe::queue(&chat)) };
        let missing = || {
            Error::new(ErrorCode::NotFound, format!("the queue has no message {number}"))
                .with_hint(format!("See `tabhand chat queue {}`.", chat.id))
        };
        let message_id = chat.queue.get(number.wrapping_sub(1)).ok_or_else(missing)?.id.clone();
        match text {
            Some(text) => self.print(Origin::Ours, &EditMessage { id: chat.id, message_id, text }, describe::queue),
            None => self.print(Origin::Ours, &RemoveMessage { id: chat.id, message_id }, describe::queue),
        }
    }

    fn answer(&mut self, id: String, allow: bool, extent: Option<Extent>) -> Result<ExitCode> {
        let chat = self.get(id)?;
        let Some(open) = chat.request.iter().flat_map(|request| &request.approvals).next() else {
            return Err(Error::new(ErrorCode::Conflict, "no step waits for approval")
                .with_hint(format!("See where it stands with `tabhand chat show {}`.", chat.id)));
        };
        let answer = AnswerApproval { id: chat.id.clone(), approval: open.number, allow, extent };
        self.print(Origin::Page, &answer, |_| question::answered(open, &answer))
    }

    fn resume(&mut self, params: ResumeChat) -> Result<ExitCode> {
        let chat = self.call(&params)?;
        let drift: Vec<_> = chat.request.iter().flat_map(|request| &request.drift).map(ToString::to_string).collect();
        if drift.is_empty() {
            return self.app.out.done(&chat, describe::standing(&chat));
        }
        let error = Error::new(ErrorCode::Conflict, format!("the task stays paused: {}", drift.join("; ")))
            .with_hint(format!("To go on all the same: `tabhand chat resume {} --accept-drift`.", chat.id));
        Ok(self.app.out.fail_with(&chat, &error))
    }

    fn stop(&mut self, id: String) -> Result<ExitCode> {
        let chat = self.call(&StopChat { id })?;
        let error = chat.request.iter().flat_map(|request| &request.ending).find_map(|ending| ending.error.as_ref());
        match error {
            Some(unconfirmed) if !chat.processes.is_empty() => Ok(self.app.out.fail_with(&chat, unconfirmed)),
            _ => self.app.out.done(&chat, describe::standing(&chat)),
        }
    }

    fn options(&mut self, params: SetChatOptions) -> Result<ExitCode> {
        let only_show = params.options == ChatOptions::default() && !params.reset;
        let chat = if only_show { self.get(params.id)? } else { self.call(&params)? };
        self.app.out.done(&chat, describe::options(&chat.options))
    }

    fn print_file(&mut self, params: &ReadChatFile) -> Result<ExitCode> {
        let kept = self.call(params)?;
        let text = BASE64_STANDARD.decode(&kept.base64).ok().and_then(|bytes| String::from_utf8(bytes).ok());
        if text.is_none() && !self.app.out.json {
            return Err(usage("that file is not UTF-8 text").with_hint("Give a path to save it to."));
        }
        let origin = if kept.file.mime == "text/csv" { Origin::Data } else { Origin::Page };
        self.app.out.done_from(origin, &kept, text.unwrap_or_default())
    }

    fn export(&mut self, id: String, format: Format, output: Option<&Path>) -> Result<ExitCode> {
        let format = match format {
            Format::Markdown => ExportFormat::Markdown,
            Format::Json => ExportFormat::Json,
        };
        let export = self.call(&ExportChat { id, format })?;
        match output {
            Some(path) => {
                let file = tabhand_home::files::save_new(path, export.text.as_bytes())?;
                self.app.out.done(&file, saved(&file))
            }
            None => self.app.out.done_from(Origin::Data, &export, &export.text),
        }
    }
}

fn saved(SavedFile { path, bytes }: &SavedFile) -> String {
    format!("saved {path} ({bytes} bytes)")
}
