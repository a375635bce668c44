//! The results of the conversation commands, in words.

use tabhand_protocol::chat::{
    ChatEvent, ChatList, ChatOptions, ChatPage, ChatState, Conversation, Deleted, FileList, FileReport, KeptFile,
    MODEL_OPTIONS, Message, Permission, Review, Sent,
};
use tabhand_protocol::settings::Settings;

use super::question;
use super::transcript::Transcript;
use crate::layout::{count, local_time, one_line, table};
use crate::output::printable;

pub fn list(list: &ChatList, filtered: bool) -> String {
    if list.conversations.is_empty() {
        return if filtered {
            "no conversation matches"
        } else {
            "no conversations yet: start one with `tabhand run TASK`"
        }
        .into();
    }
    let row = |chat: &Conversation| {
        let star = if chat.starred { "★" } else { "" };
        [chat.id.clone(), local_time(chat.updated_at), state(chat), star.to_owned(), chat.title.clone()]
    };
    let more = list.next.iter().map(|cursor| format!("\nolder ones: add --cursor {cursor}"));
    table(list.conversations.iter().map(row)) + &more.collect::<String>()
}

pub fn history(ChatPage { conversation: chat, entries }: &ChatPage) -> String {
    let mut text = format!("{} · {}\n", chat.id, one_line(&chat.title));
    text.extend(chat.continues.iter().map(|id| format!("goes on from {id}\n")));
    if let Some(first) = entries.first().filter(|first| first.seq > 1) {
        text += &format!("earlier entries: tabhand chat show {} --before {}\n", chat.id, first.seq);
    }
    let mut transcript = Transcript::new(false);
    for entry in entries {
        if let ChatEvent::RequestStarted { message, options } = &entry.event {
            text += &format!("\n{} · {}\n", local_time(entry.at), answerer(message, options));
            text.extend(message.text.lines().map(|line| format!("> {}\n", printable(line))));
            text.extend(message.images.iter().map(|image| format!("> image: {}\n", file(image))));
            text.extend(message.files.iter().map(|attached| format!("> file: {}\n", file(attached))));
            text.extend(message.elements.iter().map(|it| format!("> element: {}\n", one_line(&it.element.label))));
            text.extend(message.page.iter().map(|page| format!("> page: {}\n", one_line(&page.url))));
        }
        text += &transcript.event(&entry.event);
        if let ChatEvent::RequestEnded { ending } = &entry.event {
            text.extend(ending.error.iter().map(|error| format!("{error}\n")));
        }
    }
    if transcript.files > 0 {
        text += &format!("\n{}\n", about_files(&chat.id));
    }
    if chat.state.is_active() || chat.state == ChatState::Unknown || !chat.queue.is_empty() {
        text += &format!("\n{}", standing(chat));
    }
    text
}

pub fn answerer(message: &Message, options: &ChatOptions) -> String {
    message.replay.as_ref().map_or_else(|| options.describe(), |plan| format!("replay of {}", plan.skill))
}

pub fn about_files(id: &str) -> String {
    format!("list the files with `tabhand chat files {id}`, and save one with `tabhand chat file {id} NAME PATH`")
}

pub fn files(FileList { files }: &FileList) -> String {
    let describe = |report: &FileReport| {
        let KeptFile { name, bytes, .. } = &report.file.file;
        let lines = report.describe().into_iter().map(|(label, text)| format!("\n  {label}: {}", one_line(&text)));
        format!("{} · {bytes} bytes · request {}{}", one_line(name), report.request, lines.collect::<String>())
    };
    if files.is_empty() {
        "no result files".to_owned()
    } else {
        files.iter().map(describe).collect::<Vec<_>>().join("\n")
    }
}

/// Where a conversation stands, and what the user can do about it.
pub fn standing(chat: &Conversation) -> String {
    let id = &chat.id;
    let mut lines = vec![format!("{}: {}", chat.id, state(chat))];
    if let Some(request) = &chat.request {
        lines.extend(request.approvals.iter().map(|open| question::waiting(id, open)));
        lines.extend(request.drift.iter().map(|drift| one_line(&drift.to_string())));
    }
    match (chat.state, &chat.continued_in) {
        (ChatState::Unknown, Some(next)) => lines.push(format!("it goes on in {next}")),
        (ChatState::Unknown, None) => lines.push(format!("see what may have happened with `tabhand chat review {id}`")),
        (ChatState::Paused, _) => lines.push(format!("go on with `tabhand chat resume {id}`")),
        _ => {}
    }
    if !chat.queue.is_empty() {
        lines.push(queue(chat));
    }
    lines.join("\n")
}

pub fn queue(chat: &Conversation) -> String {
    let heading = match (chat.queue.is_empty(), chat.state, chat.queue_paused) {
        (true, ..) => return "no message is queued".to_owned(),
        (_, ChatState::Unknown, _) => "queued, and never sent:".to_owned(),
        (_, _, true) => format!("queued, and paused until `tabhand chat resume {}`:", chat.id),
        (_, _, false) => "queued:".to_owned(),
    };
    let line = |(position, message): (usize, &Message)| {
        let images =
            (!message.images.is_empty()).then(|| format!(" ({})", count(message.images.len() as u64, "image")));
        format!("\n  {}. {}{}", position + 1, one_line(&message.text), images.unwrap_or_default())
    };
    heading + &chat.queue.iter().enumerate().map(line).collect::<String>()
}

pub fn sent(Sent { conversation: chat, duplicate, .. }: &Sent, message_id: &str) -> String {
    match chat.queue.iter().position(|message| message.id == message_id) {
        _ if *duplicate => format!("{} already has this message, so nothing was sent", chat.id),
        Some(_) if chat.next_message_id.as_deref() == Some(message_id) => {
            "it goes next, once the stop is confirmed".to_owned()
        }
        Some(_) => queue(chat),
        None => format!("started: follow it with `tabhand chat watch {}`", chat.id),
    }
}

pub fn review(review: &Review) -> String {
    let chat = &review.conversation;
    let id = &review.conversation.id;
    let mut lines = vec![format!("{id}: {}", chat.state)];
    lines.extend(review.message.iter().map(|message| format!("request: {}", one_line(&message.text))));
    lines.push(if review.actions.is_empty() { "no action was sent" } else { "actions:" }.to_owned());
    lines.extend(review.actions.iter().map(|action| format!("  {:7} {}", action.outcome, one_line(&action.summary))));
    lines.push(format!("last page: {}", review.last_page.as_deref().map_or("not recorded".to_owned(), one_line)));
    lines.extend(review.files.iter().map(|kept| format!("file: {}", file(kept))));
    lines.extend(review.running.iter().map(|process| format!("agent process {} is still running", process.pid)));
    if !chat.queue.is_empty() {
        lines.push(queue(chat));
    }
    if chat.state == ChatState::Unknown {
        lines.push(match &chat.continued_in {
            Some(next) => format!("it goes on in {next}"),
            None if review.running.is_empty() => {
                format!("go on in a new conversation with `tabhand run --continue {id} TASK`")
            }
            None => format!("end it with `tabhand chat end-process {id}`"),
        });
    }
    lines.join("\n")
}

pub fn deleted(Deleted { id, remaining }: &Deleted) -> String {
    format!("deleted {id}") + &remaining.iter().map(|what| format!("\nremains: {what}")).collect::<String>()
}

pub fn options(options: &ChatOptions) -> String {
    table(option_rows(options))
}

pub fn settings(settings: &Settings) -> String {
    let days = settings.days_until_deletion().map_or_else(|| "never deleted".to_owned(), |days| days.to_string());
    let storage = [
        ["storage-budget-mb".to_owned(), settings.storage_budget_mb.to_string()],
        ["keep-archived-days".to_owned(), days],
    ];
    table(option_rows(&settings.defaults).into_iter().chain(storage))
}

fn option_rows(options: &ChatOptions) -> Vec<[String; 2]> {
    let ChatOptions { agent, provider, base_url, tools, permission, sites, folders, max_steps, .. } = options.clone();
    let permission = match permission.unwrap_or_default() {
        Permission::Auto => "auto (ask-new-sites in a browser with logins)",
        Permission::Full => "full",
        Permission::Ask => "ask",
        Permission::AskNewSites => "ask-new-sites",
    };
    let folders: Vec<_> = folders.iter().flatten().map(|folder| folder.display().to_string()).collect();
    let switch = |allowed: Option<bool>| allowed.map(|allowed| allowed.to_string());
    let who = [("agent", agent), ("provider", provider), ("base-url", base_url)];
    let model = MODEL_OPTIONS.iter().map(|option| (option.flag, (option.field)(&mut options.clone()).take()));
    let rights = [
        ("tools", tools.map(|tools| tools.join(","))),
        ("permission", Some(permission.to_owned())),
        ("sites", sites.map(|sites| sites.join(",")).filter(|sites| !sites.is_empty())),
        ("folder", (!folders.is_empty()).then(|| folders.join(", "))),
        ("allow-keyboard", switch(options.allow_keyboard)),
        ("allow-eval", switch(options.allow_eval)),
        ("allow", options.allow.as_ref().map(|tools| tools.join(",")).filter(|tools| !tools.is_empty())),
        ("allow-skills", switch(options.allow_skills)),
        ("allow-schedules", switch(options.allow_schedules)),
        ("max-steps", max_steps.map(|steps| steps.to_string())),
    ];
    let rows = who.into_iter().chain(model).chain(rights);
    rows.map(|(name, value)| [name.to_owned(), value.unwrap_or_else(|| "(default)".to_owned())]).collect()
}

fn state(chat: &Conversation) -> String {
    let asks = chat.request.iter().any(|request| !request.approvals.is_empty());
    match chat.request.as_ref().and_then(|request| request.ending.as_ref()) {
        _ if asks && chat.state == ChatState::Running => "needs approval".to_owned(),
        Some(ending) if ending.state == ChatState::Completed => format!("{} · {}", ending.headline(), ending.verdict),
        _ => chat.state.to_string(),
    }
}

fn file(file: &KeptFile) -> String {
    format!("{} ({} bytes, {})", one_line(&file.name), file.bytes, file.digest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_option_is_left_out_of_what_the_user_is_shown() {
        let none = ChatOptions::default();
        assert_eq!(option_rows(&none).len(), serde_json::json!(none).as_object().unwrap().len());
    }

    #[test]
    fn the_rights_that_outlast_a_conversation_are_shown() {
        let given = ChatOptions { allow_skills: Some(true), allow_schedules: Some(false), ..ChatOptions::default() };
        assert!(options(&given).contains("allow-skills     true\nallow-schedules  false"));
    }
}
