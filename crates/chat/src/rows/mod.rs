//! Replays a skill for each row of a sheet.
//!
//! A row's claim is on disk before its message, and the message before anything can act. So after a kill, a claim with
//! no message has done nothing and may start, and one with a message takes that request's outcome.

mod ledger;
mod matching;
mod outcome;
mod run;
mod sheet;
mod worker;

use std::collections::HashMap;
use std::sync::Arc;

use futures::future::join_all;
use parking_lot::Mutex;
use tabhand_protocol::chat::FileInput;
use tabhand_protocol::replay::{GetRows, RowsStatus, StartRows};
use tabhand_protocol::{Error, ErrorCode, Result};
use tabhand_sessions::data::output;

use self::run::Run;
use self::sheet::Rows;
use self::worker::Worker;
use crate::chats::Chats;
use crate::files::attachments;
use crate::request::send::{self, Sender};
use crate::tools::check_options;

/// Each has a session, of which a daemon holds 64.
const MOST_WORKERS: u32 = 32;
/// Runs that have ended stay in memory for their clients to ask about.
const MOST_ENDED_RUNS: usize = 8;

#[derive(Default)]
pub struct RowRuns(Mutex<HashMap<String, Arc<Run>>>);

impl RowRuns {
    pub async fn start(
        &self,
        chats: &Arc<Chats>,
        sender: &Sender,
        StartRows { skill, file, mut options }: StartRows,
    ) -> Result<RowsStatus> {
        let workers = options.parallel.unwrap_or(1);
        if !(1..=MOST_WORKERS).contains(&workers) {
            return Err(Error::new(ErrorCode::LimitExceeded, format!("1 to {MOST_WORKERS} rows can run at once")));
        }
        check_options(&options.chat)?;
        let mut context = sender.context.clone();
        context.session = chats.gate.browsers.complete(context.session, &context.caller)?;
        let cwd = context.caller.cwd.clone().unwrap_or_default();
        let source = if let FileInput::Path(path) = &file { dunce::canonicalize(cwd.join(path)).ok() } else { None };
        if let Some(path) = &mut options.output {
            *path = cwd.join(&*path);
            output::format_of(path)?;
            if source.is_some() && dunce::canonicalize(&*path).ok() == source {
                return Err(Error::new(ErrorCode::InvalidParams, "the output would replace the sheet itself")
                    .with_hint("Name another file."));
            }
        }
        let skill = send::replayable(chats, &context.caller, &skill)?;
        let file = attachments::load(&file, None, &context.caller).await?;
        let file_name = file.name.clone();
        let rows = Rows::read(file, &skill, &options).await?;
        // By the names of the skill and the file, so that saving either again changes nothing.
        let place = source.map_or(file_name.clone(), |path| path.display().to_string());
        let known_as = options.known_as.clone().unwrap_or_else(|| format!("{place}\n{}", rows.sheet.name));
        let id = format!("{:016x}", ledger::digest(&format!("{}\n{known_as}", skill.info.name)));

        let with_results = options.with_results;
        let status_of = |run: &Run| {
            let mut status = run.status(chats, true);
            if with_results {
                let table = run.results();
                status.results = [table.headers].into_iter().chain(table.rows).collect();
            }
            status
        };
        let mut runs = self.0.lock();
        if let Some(running) = runs.get(&id).filter(|run| run.is_running()) {
            let busy = Error::new(ErrorCode::Conflict, format!("the rows of {file_name} are being run already"));
            return if options.dry_run { Ok(status_of(running)) } else { Err(busy) };
        }
        let run = Arc::new(Run::new(chats, id.clone(), file_name, skill, rows, options, context)?);
        if !run.options.dry_run {
            if runs.len() > MOST_ENDED_RUNS {
                runs.retain(|_, run| run.is_running());
            }
            runs.insert(id, Arc::clone(&run));
            chats.lifetime.tasks.spawn(carry_out(Arc::clone(chats), Arc::clone(&run), workers, sender.gone.clone()));
        }
        Ok(status_of(&run))
    }

    pub fn status(&self, chats: &Chats, GetRows { id, counts_only }: &GetRows) -> Result<RowsStatus> {
        Ok(self.find(id)?.status(chats, !counts_only))
    }

    pub fn stop(&self, chats: &Chats, id: &str) -> Result<RowsStatus> {
        let run = self.find(id)?;
        run.stopped.cancel();
        Ok(run.status(chats, false))
    }

    fn find(&self, id: &str) -> Result<Arc<Run>> {
        let missing = || {
            Error::new(ErrorCode::NotFound, "those rows are not being run")
                .with_hint("Start them again: they go on where they stopped.")
        };
        self.0.lock().get(id).cloned().ok_or_else(missing)
    }
}

async fn carry_out(
    chats: Arc<Chats>,
    run: Arc<Run>,
    workers: u32,
    client_gone: Option<tokio_util::sync::CancellationToken>,
) {
    let _working = chats.lifetime.work.hold();
    let workers = (0..run.rows_left().min(workers as usize))
        .map(|_| tokio::spawn(Worker::new(Arc::clone(&chats), Arc::clone(&run)).work()));
    let stop_with_the_client = async {
        if let (Some(gone), true) = (client_gone, run.options.attached) {
            gone.cancelled().await;
            run.stopped.cancel();
        }
        std::future::pending().await
    };
    tokio::select! {
        ended = join_all(workers) => {
            ended.into_iter().filter_map(Result::err).for_each(|cause| run.abort(Error::new(ErrorCode::Internal, cause.to_string())));
        }
        () = stop_with_the_client => {}
    }
    chats.gate.browsers.pool.close_unused().await;
    run.finish().await;
}
