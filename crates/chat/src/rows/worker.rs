//! Takes rows from a run's queue, one at a time, each as a request of its own in a fresh session.

use std::sync::Arc;

use tabhand_protocol::chat::{ChatState, Ending, MessageOrigin, SendMessage};
use tabhand_protocol::replay::{RowReport, RowState};
use tabhand_protocol::{Context, Error, ErrorCode, Result};
use tabhand_sessions::browsers::{GridSession, is_grid};

use super::outcome;
use super::run::Run;
use crate::chats::{Chats, new_id};
use crate::journal::machine::Command;
use crate::request::send::{self, Sender};
use crate::{scheduled, session};

/// Each request reads what its conversation remembers, so one conversation for all rows would slow down.
const ROWS_IN_A_CONVERSATION: u32 = 100;

pub struct Worker {
    chats: Arc<Chats>,
    run: Arc<Run>,
    /// With how many rows it has had.
    conversation: Option<(String, u32)>,
    /// Starting one takes seconds, so it serves all of this worker's rows.
    grid: Option<GridSession>,
}

impl Worker {
    pub fn new(chats: Arc<Chats>, run: Arc<Run>) -> Self {
        Self { chats, run, conversation: None, grid: None }
    }

    pub async fn work(mut self) {
        let run = Arc::clone(&self.run);
        while run.has_rows() {
            // Where a Grid has fewer browsers than the run has workers, the others go on without this one.
            let context = match run.unless_over(self.context()).await {
                Some(Ok(context)) => context,
                Some(Err(error)) => return self.run.note_lost_worker(error),
                None => return,
            };
            let Some(index) = self.run.next_row() else { return };
            if let Err(error) = self.run_row(index, context).await {
                return self.run.abort(error);
            }
        }
    }

    async fn context(&mut self) -> Result<Context> {
        let mut context = self.run.context.clone();
        if let Some(grid) = context.session.browser.as_deref().filter(|browser| is_grid(browser)) {
            let session = match self.grid.take() {
                Some(session) => session,
                None => GridSession::start(grid).await?,
            };
            context.session.browser = Some(self.grid.insert(session).cdp.clone());
        }
        Ok(context)
    }

    async fn run_row(&mut self, index: usize, context: Context) -> Result<()> {
        let run = Arc::clone(&self.run);
        let row = run.rows.numbers()[index];
        let planned = run.skill.plan(&run.rows.arguments(index, &run.options), run.options.keep_rest, false)?;
        let message_id = format!("rows-{}-{}", run.id, new_id());
        let pending = RowReport { row, ..RowReport::default() };
        run.store(index, pending.clone(), Some(&message_id))?;

        let (earlier, count) = self.conversation.take().filter(|(_, count)| *count < ROWS_IN_A_CONVERSATION).unzip();
        let sender =
            Sender { context, origin: MessageOrigin::Row { number: row }, cancel: Default::default(), gone: None };
        let message = SendMessage {
            id: earlier,
            message_id: message_id.clone(),
            options: run.options.chat.clone(),
            ..SendMessage::default()
        };
        let id = match send::send_replay(&self.chats, &sender, message, planned).await {
            Ok(sent) => sent.conversation.id,
            Err(error) => {
                run.store(index, pending, None)?;
                return Err(Error { message: format!("row {row} could not start: {error}"), ..error });
            }
        };
        if count.is_none() {
            scheduled::rename(
                &self.chats,
                &id,
                format!("/{} from row {row} of {}", run.skill.info.name, run.file_name),
            );
        }
        run.store(index, RowReport { conversation: Some(id.clone()), ..pending }, Some(&message_id))?;

        let ending = self.see_out(&id).await?;
        let node_died = match &self.grid {
            Some(grid) if ending.state != ChatState::Completed => !grid.is_alive().await,
            _ => false,
        };
        let report = outcome::report(&self.chats, row, &id, &ending, node_died)?;
        let state = report.state;
        run.store(index, report, None)?;
        session::close(&self.chats.gate.sessions, &id).await;
        if state == RowState::Done {
            self.conversation = Some((id, count.unwrap_or_default() + 1));
        }
        if self.conversation.is_none() || count.is_none() {
            scheduled::unload_finished(&self.chats);
        }
        self.go_on_after(index, state, ending, node_died)
    }

    /// A row that has begun is finished, unless it waits for an answer that a stopped run will not get.
    async fn see_out(&self, id: &str) -> Result<Ending> {
        let journal = self.chats.get(id)?;
        let withdraw_question = async {
            self.run.stopped.cancelled().await;
            journal.until(|chat| chat.request.iter().any(|request| !request.approvals.is_empty())).await?;
            journal.run(Command::Stop)?;
            std::future::pending().await
        };
        tokio::select! {
            ending = scheduled::until_ended(&self.chats, id) => ending,
            failed = withdraw_question => failed,
        }
    }

    fn go_on_after(&mut self, index: usize, state: RowState, ending: Ending, node_died: bool) -> Result<()> {
        if state == RowState::Done {
            return Ok(());
        }
        // A node that dies takes only its own row with it.
        if node_died {
            self.grid = None;
            if state == RowState::Pending {
                self.run.put_back(index);
            }
            return Ok(());
        }
        match (state, ending.error) {
            (RowState::Pending, Some(error)) if ending.state != ChatState::Stopped => Err(error),
            _ if ending.state == ChatState::Stopped => Err(Error::new(ErrorCode::Cancelled, "a row was stopped")),
            _ => {
                if !self.run.options.keep_going {
                    self.run.stopped.cancel();
                }
                Ok(())
            }
        }
    }
}
