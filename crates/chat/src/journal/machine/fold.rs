//! How each event changes a conversation. Applying its whole journal gives its projection.

use tabhand_protocol::chat::{
    ChatEvent as Event, ChatRequest, ChatState as State, Conversation, Evidence, JournalEntry,
};
use tabhand_protocol::text::clip_line;
use tabhand_protocol::tools::data::is_job;

use super::evidence;

const TITLE_CHARS: usize = 60;

pub fn apply(chat: &mut Conversation, entry: &JournalEntry) {
    chat.last_seq = entry.seq;
    match &entry.event {
        Event::Created { options, continues } => {
            chat.options = options.clone();
            chat.continues = continues.clone();
            chat.created_at = entry.at;
            chat.updated_at = entry.at;
        }
        Event::OptionsChanged { options } => chat.options = options.clone(),
        Event::Renamed { title } => chat.title = title.clone(),
        Event::Starred { starred } => chat.starred = *starred,
        Event::Archived { archived: true } => chat.archived_at = Some(entry.at),
        // Restoring counts as use, or the storage budget would archive it again at once.
        Event::Archived { archived: false } => (chat.archived_at, chat.updated_at) = (None, entry.at),
        Event::Compared { news } => chat.news = Some(news.clone()),
        Event::Continued { id } => chat.continued_in = Some(id.clone()),

        Event::MessageQueued { message, first } => {
            if chat.title.is_empty() {
                chat.title = clip_line(&message.text, TITLE_CHARS);
            }
            chat.queue.insert(if *first { 0 } else { chat.queue.len() }, message.clone());
            if *first {
                chat.next_message_id = Some(message.id.clone());
            }
            chat.updated_at = entry.at;
        }
        Event::MessageEdited { id, text } => {
            chat.queue.iter_mut().filter(|message| message.id == *id).for_each(|message| message.text = text.clone());
        }
        Event::MessageRemoved { id } => dequeue(chat, id),
        Event::QueueResumed => chat.queue_paused = false,

        Event::RequestStarted { message, .. } => {
            dequeue(chat, &message.id);
            let number = entry.request.unwrap_or_default();
            let evidence = Some(Evidence { sent_with: message.page.as_deref().cloned(), ..Evidence::default() });
            chat.request = Some(ChatRequest {
                number,
                message_id: message.id.clone(),
                origin: message.origin.clone(),
                first_seq: entry.seq,
                evidence,
                ..ChatRequest::default()
            });
            chat.state = State::Running;
            chat.updated_at = entry.at;
        }
        Event::ProcessStarted { process } => chat.processes.push(process.clone()),
        Event::ProcessesEnded => chat.processes.clear(),
        Event::ApprovalAsked { approval } => chat.asked = approval.number,
        Event::PauseRequested => chat.state = State::PauseRequested,
        Event::Paused { .. } => chat.state = State::Paused,
        Event::Resumed => chat.state = State::Running,
        Event::StopRequested => (chat.state, chat.next_message_id) = (State::StopRequested, None),
        Event::RequestEnded { ending } => {
            let interrupted = chat.state != State::Running || ending.state != State::Completed;
            chat.queue_paused = (chat.queue_paused || interrupted) && !chat.queue.is_empty();
            chat.state = ending.state;
            chat.updated_at = entry.at;
        }
        Event::StepEnded { result, .. } => chat.checked += u32::from(result.check.is_some()),
        Event::Video { of, video } => {
            chat.pending_videos.retain(|pending| pending != of);
            if video.is_pending() {
                chat.pending_videos.push(*of);
            }
        }

        Event::Text { .. }
        | Event::Usage { .. }
        | Event::Compacted
        | Event::Hint { .. }
        | Event::ApprovalAnswered { .. }
        | Event::StepStarted { .. }
        | Event::FileDelivered { .. }
        | Event::DriftFound { .. } => {}
    }
    if let Some(request) = &mut chat.request {
        apply_to_request(request, &entry.event);
    }
}

fn apply_to_request(request: &mut ChatRequest, event: &Event) {
    match event {
        Event::Usage { usage } => request.usage.add(*usage),
        Event::ApprovalAsked { approval } => request.approvals.push(approval.clone()),
        Event::ApprovalAnswered { approval, .. } => request.approvals.retain(|open| open.number != *approval),
        Event::StepStarted { step, call } => {
            request.evidence.iter_mut().for_each(|so_far| evidence::begin_step(so_far, call));
            request.steps = *step;
            if is_job(&call.method) { &mut request.open_jobs } else { &mut request.open_steps }.push(*step);
        }
        Event::StepEnded { step, result } => {
            request.evidence.iter_mut().for_each(|so_far| evidence::end_step(so_far, result, request.steps > *step));
            request.open_steps.retain(|open| open != step);
            request.open_jobs.retain(|open| open != step);
        }
        Event::Paused { tabs } => request.tabs = tabs.clone(),
        Event::DriftFound { drift } => request.drift = drift.clone(),
        Event::Resumed => (request.tabs, request.drift) = Default::default(),
        Event::StopRequested => (request.approvals, request.drift) = Default::default(),
        Event::RequestEnded { ending } => {
            (request.approvals, request.drift) = Default::default();
            request.evidence = None;
            request.ending = Some(ending.clone());
        }
        _ => {}
    }
}

fn dequeue(chat: &mut Conversation, id: &str) {
    chat.queue.retain(|message| message.id != id);
    chat.next_message_id.take_if(|next| next == id);
    chat.queue_paused &= !chat.queue.is_empty();
}
