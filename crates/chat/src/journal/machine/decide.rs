//! Which commands a state allows, and the events that they cause.

use tabhand_protocol::chat::{
    Approval, ChatEvent as Event, ChatRequest, ChatState as State, Conversation, Drift, Ending, Extent,
    MAX_MESSAGE_BYTES, MAX_QUEUED, Message, Subject, TabState, Video,
};
use tabhand_protocol::remedy::{ChatRemedy, Remedy};
use tabhand_protocol::{Error, ErrorCode, Result};
use tabhand_sessions::origins::same_origin;

use super::{Command, evidence};

const MAX_TITLE_CHARS: usize = 200;

pub fn decide(chat: &Conversation, command: Command) -> Result<Vec<Event>> {
    let when = |condition: bool, event| condition.then_some(event).into_iter().collect();
    Ok(match command {
        Command::Create { options, continues } => when(chat.last_seq == 0, Event::Created { options, continues }),
        Command::Send { message, stop_first } => send(chat, message, stop_first)?,
        Command::Edit { id, text } => {
            check_text(&text)?;
            vec![Event::MessageEdited { id: queued(chat, id)?, text }]
        }
        Command::Remove { id } => vec![Event::MessageRemoved { id: queued(chat, id)? }],
        Command::SetOptions(options) if options == chat.options => vec![],
        Command::SetOptions(options) => {
            idle(chat, "options can be changed")?;
            vec![Event::OptionsChanged { options }]
        }
        Command::Rename(title) => {
            if title.trim().is_empty() || title.chars().count() > MAX_TITLE_CHARS {
                let message = format!("a title has 1 to {MAX_TITLE_CHARS} characters");
                return Err(Error::new(ErrorCode::InvalidParams, message));
            }
            vec![Event::Renamed { title: title.trim().to_owned() }]
        }
        Command::Star(starred) => when(starred != chat.starred, Event::Starred { starred }),
        Command::Archive(archived) if archived == chat.archived_at.is_some() => vec![],
        Command::Archive(archived) => {
            idle(chat, "it can be archived")?;
            vec![Event::Archived { archived }]
        }
        Command::Answer { approval, allow, extent } => vec![answer(chat, approval, allow, extent)?],
        Command::Pause => running(chat).map(|_| when(chat.state == State::Running, Event::PauseRequested))?,
        Command::Resume { tabs, accept_drift } => resume(chat, &tabs, accept_drift)?,
        // A second stop also calls off a pending Stop & send.
        Command::Stop if chat.state == State::StopRequested => {
            when(chat.next_message_id.is_some(), Event::StopRequested)
        }
        Command::Stop => when(chat.state.is_active(), Event::StopRequested),
        Command::ContinueIn(id) => continue_in(chat, id)?,
        Command::Deliver { digest, path } => vec![Event::FileDelivered { digest, path }],

        Command::Say(text) => running(chat).map(|_| vec![Event::Text { text }])?,
        Command::Spend(usage) => running(chat).map(|_| vec![Event::Usage { usage }])?,
        Command::Compact => running(chat).map(|_| vec![Event::Compacted])?,
        Command::Hint(kind, text) => running(chat).map(|_| vec![Event::Hint { kind, text }])?,
        Command::Spawned(process) => running(chat).map(|_| vec![Event::ProcessStarted { process }])?,
        Command::Ask { summary, url, subject } => {
            acting(chat)?;
            vec![Event::ApprovalAsked {
                approval: Approval { number: chat.asked + 1, summary, url, detail: None, subject },
            }]
        }
        Command::BeginStep(call) => vec![Event::StepStarted { step: acting(chat)?.steps + 1, call }],
        Command::EndStep(step, result) => {
            let ChatRequest { open_steps, open_jobs, .. } = running(chat)?;
            when(open_steps.contains(&step) || open_jobs.contains(&step), Event::StepEnded { step, result })
        }
        Command::Hold(tabs) => {
            let still = chat.state == State::PauseRequested && running(chat)?.open_steps.is_empty();
            when(still, Event::Paused { tabs })
        }
        Command::End { ending, left } if left.is_empty() => {
            running(chat)?;
            let mut events: Vec<_> = when(!chat.processes.is_empty(), Event::ProcessesEnded);
            events.push(judged(chat, ending));
            events
        }
        Command::End { left, .. } => {
            running(chat)?;
            let new = left.into_iter().filter(|process| !chat.processes.contains(process));
            let end = unknown(chat, "the agent's processes would not exit, so they may still be working");
            new.map(|process| Event::ProcessStarted { process }).chain([end]).collect()
        }

        Command::Lost => {
            let video = Video::Failed { reason: "Tabhand was interrupted before the video was finished".to_owned() };
            let mut events: Vec<_> =
                chat.pending_videos.iter().map(|&of| Event::Video { of, video: video.clone() }).collect();
            let end = || unknown(chat, "Tabhand was interrupted while this request ran, so its outcome is unknown");
            if chat.state.is_active() {
                events.push(end());
            }
            events
        }
        Command::Film { of, video } => when(chat.pending_videos.contains(&of), Event::Video { of, video }),
        Command::Compare(news) => when(chat.news.is_none(), Event::Compared { news }),
        Command::ProcessesGone => when(!chat.state.is_active() && !chat.processes.is_empty(), Event::ProcessesEnded),
    })
}

pub fn start_next(chat: &Conversation) -> Vec<Event> {
    let Some(message) = chat.queue.first() else { return vec![] };
    let may_pass = !chat.queue_paused || chat.next_message_id.as_ref() == Some(&message.id);
    if chat.state.is_active() || chat.state == State::Unknown || !may_pass {
        return vec![];
    }
    let restore = chat.archived_at.map(|_| Event::Archived { archived: false });
    let start = Event::RequestStarted { message: message.clone(), options: chat.options.clone() };
    let of = chat.request.as_ref().map_or(0, |last| last.number) + 1;
    let film = message.record.then_some(Event::Video { of, video: Video::Recording });
    restore.into_iter().chain([start]).chain(film).collect()
}

pub fn check_text(text: &str) -> Result<()> {
    if text.trim().is_empty() {
        return Err(Error::new(ErrorCode::InvalidParams, "the message is empty").with_hint("Say what should be done."));
    }
    if text.len() > MAX_MESSAGE_BYTES {
        let message = format!("the message has {} bytes, and the limit is {MAX_MESSAGE_BYTES}", text.len());
        return Err(Error::new(ErrorCode::LimitExceeded, message));
    }
    Ok(())
}

fn send(chat: &Conversation, message: Message, stop_first: bool) -> Result<Vec<Event>> {
    check_text(&message.text)?;
    known(chat)?;
    if chat.queue.len() >= MAX_QUEUED {
        let error = Error::new(ErrorCode::LimitExceeded, format!("the queue is full: it holds {MAX_QUEUED} messages"));
        return Err(error.with_remedy(Remedy::chat(&chat.id, ChatRemedy::EditQueue)));
    }
    let active = chat.state.is_active();
    let stop = (stop_first && active && chat.state != State::StopRequested).then_some(Event::StopRequested);
    // An idle conversation has a queue only when that is paused, and a new message does not wait behind it.
    Ok(stop.into_iter().chain([Event::MessageQueued { message, first: stop_first || !active }]).collect())
}

fn answer(chat: &Conversation, approval: u32, allowed: bool, extent: Option<Extent>) -> Result<Event> {
    let Some(open) = running(chat)?.approvals.iter().find(|open| open.number == approval) else {
        return Err(conflict(chat, "that question is no longer open", ChatRemedy::Show));
    };
    let is_yes_to_a_site = allowed && matches!(open.subject, Some(Subject::Site { .. }));
    if extent.is_some() && !is_yes_to_a_site {
        let error = Error::new(ErrorCode::InvalidParams, "only a yes to a site can be kept for longer, or go further");
        return Err(error.with_remedy(Remedy::chat(&chat.id, ChatRemedy::Allow)));
    }
    Ok(Event::ApprovalAnswered { approval, allowed, extent: is_yes_to_a_site.then(|| extent.unwrap_or_default()) })
}

fn resume(chat: &Conversation, tabs: &[TabState], accept_drift: bool) -> Result<Vec<Event>> {
    known(chat)?;
    Ok(match chat.state {
        State::PauseRequested => vec![Event::Resumed],
        State::Paused => {
            let request = running(chat)?;
            let drift: Vec<_> = request.tabs.iter().filter_map(|was| drift(was, tabs)).collect();
            // Only what the user was shown can be accepted.
            if drift.is_empty() || (accept_drift && drift == request.drift) {
                vec![Event::Resumed]
            } else {
                vec![Event::DriftFound { drift }]
            }
        }
        State::StopRequested => return Err(conflict(chat, "it is stopping", ChatRemedy::Show)),
        _ => chat.queue_paused.then_some(Event::QueueResumed).into_iter().collect(),
    })
}

fn drift(was: &TabState, tabs: &[TabState]) -> Option<Drift> {
    let now = tabs.iter().find(|tab| tab.id == was.id).map(|tab| tab.url.clone());
    (!now.as_ref().is_some_and(|now| same_origin(&was.url, now))).then(|| Drift { was: was.url.clone(), now })
}

fn continue_in(chat: &Conversation, id: String) -> Result<Vec<Event>> {
    if chat.state != State::Unknown {
        return Err(conflict(chat, "its last request is not unknown", ChatRemedy::Continue));
    }
    if let Some(next) = &chat.continued_in {
        let error = Error::new(ErrorCode::Conflict, format!("it already goes on in conversation {next}"));
        return Err(error.with_remedy(Remedy::chat(next, ChatRemedy::Continue)));
    }
    if !chat.processes.is_empty() {
        return Err(conflict(chat, "its old agent process is still running", ChatRemedy::EndProcess));
    }
    Ok(vec![Event::Continued { id }])
}

fn unknown(chat: &Conversation, message: &str) -> Event {
    let error = Error::new(ErrorCode::OutcomeUnknown, message).with_remedy(Remedy::chat(&chat.id, ChatRemedy::Review));
    judged(chat, Ending::new(State::Unknown, None, Some(error)))
}

/// The verdict comes from the request's evidence alone, whatever `ending` brought along.
fn judged(chat: &Conversation, ending: Ending) -> Event {
    let close = |request: &ChatRequest| {
        Some(Box::new(evidence::close(request.evidence.clone()?, request.open_steps.len(), ending.state)))
    };
    let evidence = chat.request.as_ref().and_then(close);
    let verdict = evidence.as_ref().map(|evidence| evidence.verdict()).unwrap_or_default();
    Event::RequestEnded { ending: Ending { verdict, evidence, ..ending } }
}

fn known(chat: &Conversation) -> Result<()> {
    match chat.state {
        State::Unknown => Err(conflict(chat, "the outcome of its last request is unknown", ChatRemedy::Review)),
        _ => Ok(()),
    }
}

fn idle(chat: &Conversation, what: &str) -> Result<()> {
    if chat.state.is_active() {
        return Err(conflict(chat, &format!("{what} only between replies"), ChatRemedy::Stop));
    }
    Ok(())
}

fn running(chat: &Conversation) -> Result<&ChatRequest> {
    match &chat.request {
        Some(request) if chat.state.is_active() => Ok(request),
        _ => Err(conflict(chat, "no reply is running", ChatRemedy::Show)),
    }
}

fn acting(chat: &Conversation) -> Result<&ChatRequest> {
    match chat.state {
        State::Running => running(chat),
        State::PauseRequested | State::Paused => Err(conflict(chat, "the task is paused", ChatRemedy::Resume)),
        _ => Err(stopped()),
    }
}

pub fn stopped() -> Error {
    Error::new(ErrorCode::Cancelled, "the request was stopped").with_hint("Do nothing more.")
}

fn queued(chat: &Conversation, id: String) -> Result<String> {
    if chat.queue.iter().any(|message| message.id == id) {
        return Ok(id);
    }
    Err(conflict(chat, "that message is not in the queue; it may have started", ChatRemedy::EditQueue))
}

fn conflict(chat: &Conversation, message: &str, action: ChatRemedy) -> Error {
    Error::new(ErrorCode::Conflict, message).with_remedy(Remedy::chat(&chat.id, action))
}
