//! Notices when a reply seems stuck. A hint only tells the user: it never stops or retries anything.

use std::time::Duration;

use tabhand_protocol::chat::{ChatState, Conversation, HintKind, StepOutcome, StepResult};
use tokio::sync::watch;

use crate::journal::Journal;
use crate::journal::machine::Command;

/// Twice can be a fair retry.
const STREAK: u32 = 3;

/// Longer than a slow model usually thinks.
pub const SILENCE: Duration = Duration::from_secs(90);

#[derive(Default)]
pub struct Streaks {
    last: Option<(serde_json::Value, String)>,
    repeats: u32,
    failures: u32,
}

impl Streaks {
    /// Hints once for each streak.
    pub fn note(&mut self, result: &StepResult) -> Option<(HintKind, String)> {
        if matches!(result.outcome, StepOutcome::Failed | StepOutcome::Unknown) {
            self.last = None;
            self.failures += 1;
            let text = || format!("{STREAK} steps in a row have failed. The agent may be stuck.");
            return (self.failures == STREAK).then(|| (HintKind::RepeatedFailure, text()));
        }
        let this = Some((result.call.params.clone(), result.output.clone()));
        self.repeats = if this == self.last { self.repeats + 1 } else { 1 };
        self.last = this;
        self.failures = 0;
        let text = || format!("The same step gave the same result {STREAK} times. The agent may be going in circles.");
        (self.repeats == STREAK).then(|| (HintKind::RepeatedResult, text()))
    }
}

/// Hints once for each silence. Time spent on a step, a pause or a question is not the agent's.
pub async fn notice_silence(journal: &Journal, mut signs_of_life: watch::Receiver<()>, limit: Duration) {
    let waits_for_the_agent = |chat: &Conversation| {
        chat.state == ChatState::Running
            && chat
                .request
                .iter()
                .all(|it| it.open_steps.is_empty() && it.open_jobs.is_empty() && it.approvals.is_empty())
    };
    let text = format!("Nothing from the agent for {} seconds. It may still be thinking.", limit.as_secs());
    loop {
        let sign = match tokio::time::timeout(limit, signs_of_life.changed()).await {
            Ok(sign) => sign,
            Err(_) => {
                journal.run_if(waits_for_the_agent, Command::Hint(HintKind::Silence, text.clone())).ok();
                signs_of_life.changed().await
            }
        };
        if sign.is_err() {
            return;
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use tabhand_protocol::chat::{ChatEvent, Message};
    use tabhand_store::{Page, Store};

    use super::*;

    #[test]
    fn silence_is_hinted_only_once_and_not_while_the_user_is_asked() {
        let home = tempfile::tempdir().unwrap();
        let chat = Conversation { id: "a".into(), ..Conversation::default() };
        let journal =
            Journal::new(chat, Arc::new(Store::open(home.path()).unwrap()), tokio::sync::broadcast::Sender::new(1));
        let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build().unwrap();
        let hints_after_a_silence = || {
            let signs = watch::Sender::new(());
            let noticing = notice_silence(&journal, signs.subscribe(), Duration::from_millis(1));
            runtime.block_on(async { tokio::time::timeout(Duration::from_millis(50), noticing).await.unwrap_err() });
            let entries = journal.store.entries("a", Page::Before(u64::MAX), 99).unwrap();
            entries
                .iter()
                .filter(|entry| matches!(entry.event, ChatEvent::Hint { kind: HintKind::Silence, .. }))
                .count()
        };
        journal
            .run(Command::Send { message: Message { text: "go".into(), ..Message::default() }, stop_first: false })
            .unwrap();
        assert_eq!((hints_after_a_silence(), journal.view().state), (1, ChatState::Running));
        journal.run(Command::Ask { summary: String::new(), url: None, subject: None }).unwrap();
        assert_eq!(hints_after_a_silence(), 1);
    }
}
