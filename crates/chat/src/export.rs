//! A whole conversation as a document.

use std::collections::HashSet;

use tabhand_protocol::Result;
use tabhand_protocol::chat::{
    ChatEvent, ChatPage, Evidence, Export, ExportFormat, Extent, FileReport, Message, StepOutcome,
};

use crate::elements;
use crate::files::results;
use crate::journal::Journal;
use crate::journal::feed::entries_after;
use crate::markdown::{fenced, inline};

pub fn export(journal: &Journal, format: ExportFormat) -> Result<Export> {
    let conversation = journal.view();
    let mut entries = entries_after(&journal.store, &journal.id, 0)?;
    entries.retain(|entry| entry.seq <= conversation.last_seq);
    let page = ChatPage { conversation, entries };
    let text = match format {
        ExportFormat::Markdown => markdown(&page) + &files(&results::list(journal, None)?.files),
        ExportFormat::Json => format!("{:#}\n", serde_json::json!(page)),
    };
    Ok(Export { format, text })
}

fn markdown(page: &ChatPage) -> String {
    let ended = page.entries.iter().filter_map(|entry| match entry.event {
        ChatEvent::StepEnded { step, .. } => Some((entry.request, step)),
        _ => None,
    });
    let ended: HashSet<_> = ended.collect();
    let mut document = format!("# {}\n", inline(&page.conversation.title));
    let mut in_list = false;
    for entry in &page.entries {
        let block = match &entry.event {
            ChatEvent::RequestStarted { message, options } => {
                let when = jiff::Timestamp::from_millisecond(entry.at).unwrap_or_default().strftime("%F %R UTC");
                format!("## You, {when}\n\n{}\n\n## {}", request(message), inline(&options.describe()))
            }
            ChatEvent::Text { text } => fenced(text),
            ChatEvent::StepStarted { step, call } if !ended.contains(&(entry.request, *step)) => {
                format!("- {}: {}", StepOutcome::Unknown, inline(&call.summary))
            }
            ChatEvent::StepEnded { result, .. } => format!("- {}: {}", result.outcome, inline(&result.summary)),
            ChatEvent::ApprovalAsked { approval } => format!("- asked: {}", inline(&approval.summary)),
            ChatEvent::ApprovalAnswered { allowed, extent, .. } => match (allowed, extent) {
                (false, _) => "- declined",
                (true, None) => "- allowed",
                (true, Some(Extent::Conversation)) => "- allowed in this conversation",
                (true, Some(Extent::Always)) => "- allowed always",
                (true, Some(Extent::EverySite)) => "- allowed every site in this conversation",
            }
            .to_owned(),
            ChatEvent::Hint { text, .. } => format!("- hint: {}", inline(text)),
            ChatEvent::Compacted => "- earlier steps were summarised for the model".to_owned(),
            ChatEvent::Compared { news } => {
                format!("- compared with the last run: {}", inline(news.text.as_deref().unwrap_or("no change")))
            }
            ChatEvent::RequestEnded { ending } => {
                let cause = ending.error.iter().map(|error| format!(" {}", inline(&error.message)));
                let evidence = Evidence::describe(ending.evidence.as_deref());
                let headline = ending.headline();
                let gap = if evidence.is_empty() { "" } else { "\n" };
                format!("**{headline}, {}.**{}{gap}{}", ending.verdict, cause.collect::<String>(), items(evidence))
            }
            ChatEvent::Video { of, video } if !video.is_pending() => {
                format!("- video of request {of}: {}", inline(&video.to_string()))
            }
            ChatEvent::StepStarted { .. }
            | ChatEvent::Video { .. }
            | ChatEvent::Created { .. }
            | ChatEvent::OptionsChanged { .. }
            | ChatEvent::Renamed { .. }
            | ChatEvent::Starred { .. }
            | ChatEvent::Archived { .. }
            | ChatEvent::Continued { .. }
            | ChatEvent::MessageQueued { .. }
            | ChatEvent::MessageEdited { .. }
            | ChatEvent::MessageRemoved { .. }
            | ChatEvent::QueueResumed
            | ChatEvent::ProcessStarted { .. }
            | ChatEvent::ProcessesEnded
            | ChatEvent::Usage { .. }
            | ChatEvent::PauseRequested
            | ChatEvent::Paused { .. }
            | ChatEvent::DriftFound { .. }
            | ChatEvent::Resumed
            | ChatEvent::StopRequested
            | ChatEvent::FileDelivered { .. } => continue,
        };
        let is_item = block.starts_with("- ");
        document += &format!("{}{block}\n", if in_list && is_item { "" } else { "\n" });
        in_list = is_item;
    }
    for message in &page.conversation.queue {
        document += &format!("\n## You, queued\n\n{}\n", request(message));
    }
    document
}

fn files(files: &[FileReport]) -> String {
    let describe = |report: &FileReport| {
        let name = inline(&report.file.file.name);
        let request = report.request;
        format!("\n### {name}, from request {request}\n{}\n", items(report.describe()))
    };
    let described: String = files.iter().map(describe).collect();
    if described.is_empty() { described } else { format!("\n## Result files\n{described}") }
}

fn items(lines: Vec<(&str, String)>) -> String {
    lines.iter().map(|(label, text)| format!("\n- {label}: {}", inline(text))).collect()
}

fn request(message: &Message) -> String {
    let images = message.images.iter().map(|image| format!("\n\nImage: {}", inline(&image.name)));
    let images = images.chain(message.files.iter().map(|file| format!("\n\nFile: {}", inline(&file.name))));
    let elements = message.elements.iter().map(|sent| format!("\n\n{}", elements::markdown(&sent.element)));
    fenced(&message.text) + &images.chain(elements).collect::<String>()
}
