//! What a conversation's last request did, or may have done.

use tabhand_agent::ProcessId;
use tabhand_protocol::chat::{AgentProcess, ChatEvent, Conversation, Review, ReviewedAction, StepOutcome};
use tabhand_protocol::remedy::{ChatRemedy, Remedy};
use tabhand_protocol::tools::data::is_job;
use tabhand_protocol::{Effect, Error, ErrorCode, Result};

use crate::journal::Journal;
use crate::journal::feed::entries_after;
use crate::journal::machine::Command;

const MOST_ACTIONS_TOLD: usize = 100;

pub fn review(journal: &Journal) -> Result<Review> {
    let running = running(journal)?;
    let conversation = journal.view();
    let first = conversation.request.as_ref().map_or(1, |request| request.first_seq);
    let mut review = Review { conversation, message: None, actions: vec![], last_page: None, files: vec![], running };
    for entry in entries_after(&journal.store, &journal.id, first - 1)? {
        match entry.event {
            ChatEvent::RequestStarted { message, .. } => review.message = Some(message),
            ChatEvent::StepStarted { step, call } if call.effect > Effect::TransientInput && !is_job(&call.method) => {
                let summary = call.summary.clone();
                review.actions.push(ReviewedAction { step, call, outcome: StepOutcome::Unknown, summary });
            }
            ChatEvent::StepEnded { step, result } => {
                if let Some(action) = review.actions.iter_mut().rfind(|action| action.step == step) {
                    *action =
                        ReviewedAction { step, call: result.call, outcome: result.outcome, summary: result.summary };
                }
                review.last_page = result.url.or(review.last_page);
                review.files.extend(result.files.into_iter().map(|result| result.file));
            }
            _ => {}
        }
    }
    Ok(review)
}

/// The review in words, for the agent of the conversation that goes on from it.
pub fn account(review: &Review) -> String {
    let mut lines = vec!["Interrupted, so its outcome is unknown. Check the page before repeating a step.".to_owned()];
    // A script may have taken thousands.
    let earlier = review.actions.len().saturating_sub(MOST_ACTIONS_TOLD);
    if earlier > 0 {
        lines.push(format!("- ({earlier} earlier actions)"));
    }
    lines.extend(review.actions[earlier..].iter().map(|action| format!("- {}: {}", action.outcome, action.summary)));
    lines.extend(review.last_page.iter().map(|url| format!("Last page: {url}")));
    lines.join("\n")
}

/// Ends what a crash left behind.
pub async fn end_processes(journal: &Journal) -> Result<()> {
    let mut left = Vec::new();
    for process in leftovers(&journal.view()) {
        left.extend(process_id(process).end_tree().await.into_iter().map(agent_process));
    }
    match left.first() {
        None => journal.run(Command::ProcessesGone).map(drop),
        Some(AgentProcess { pid, .. }) => {
            Err(Error::new(ErrorCode::AgentFailed, format!("agent process {pid} would not exit"))
                .with_hint("End it with your system's tools, then try again."))
        }
    }
}

pub fn confirm_gone(journal: &Journal) -> Result<()> {
    running(journal)?;
    match leftovers(&journal.view()).first() {
        None => Ok(()),
        Some(AgentProcess { pid, .. }) => {
            Err(Error::new(ErrorCode::Conflict, format!("agent process {pid} is still running"))
                .with_remedy(Remedy::chat(&journal.id, ChatRemedy::EndProcess)))
        }
    }
}

fn running(journal: &Journal) -> Result<Vec<AgentProcess>> {
    let view = journal.view();
    let running: Vec<_> = view.processes.iter().filter(|process| process_id(process).is_running()).cloned().collect();
    if running.is_empty() && !leftovers(&view).is_empty() {
        journal.run(Command::ProcessesGone)?;
    }
    Ok(running)
}

/// While a request runs, its processes are its runner's business.
fn leftovers(chat: &Conversation) -> &[AgentProcess] {
    if chat.state.is_active() { &[] } else { &chat.processes }
}

fn process_id(process: &AgentProcess) -> ProcessId {
    ProcessId { pid: process.pid, started: process.started.clone() }
}

pub fn agent_process(process: ProcessId) -> AgentProcess {
    AgentProcess { pid: process.pid, started: process.started }
}
