//! One run over a sheet: which rows are still to do, and where each stands.

use std::collections::VecDeque;

use parking_lot::Mutex;
use tabhand_documents::Table;
use tabhand_protocol::replay::{RowCounts, RowReport, RowState, RowsOptions, RowsStatus};
use tabhand_protocol::{Context, Error, ErrorCode, Result};
use tabhand_sessions::data::held::Content;
use tabhand_sessions::data::output;
use tabhand_skills::traces::Replayable;
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use super::ledger::{Entry, Ledger, digest};
use super::matching::{Cells, Match, Row, match_rows};
use super::outcome;
use super::sheet::{RESULT_COLUMNS, Rows};
use crate::chats::Chats;

const CHANGED: &str = "a row much like it has run, with other values, so it was not run again";

pub struct Run {
    pub id: String,
    pub file_name: String,
    pub skill: Replayable,
    pub rows: Rows,
    pub options: RowsOptions,
    pub context: Context,
    /// No further row starts.
    pub stopped: CancellationToken,
    state: Mutex<State>,
}

struct State {
    ledger: Ledger,
    /// One for each row of the file.
    entries: Vec<Entry>,
    queue: VecDeque<usize>,
    /// No row is left to start.
    emptied: CancellationToken,
    began: Instant,
    ran: u32,
    is_running: bool,
    error: Option<Error>,
    lost_worker: Option<Error>,
}

impl Run {
    pub fn new(
        chats: &Chats,
        id: String,
        file_name: String,
        skill: Replayable,
        rows: Rows,
        options: RowsOptions,
        context: Context,
    ) -> Result<Self> {
        if let Some(number) = options.again.iter().find(|number| !rows.numbers().contains(number)) {
            let error = Error::new(ErrorCode::InvalidParams, format!("{file_name} has no row {number} with values"));
            return Err(
                error.with_hint("Rows have the numbers that a spreadsheet shows, so the first under the header is 2.")
            );
        }
        let (mut ledger, mut earlier) = Ledger::open(&chats.home, &id)?;
        for entry in &mut earlier {
            if let Some(message_id) = entry.running.take() {
                entry.report = outcome::recover(chats, entry, &message_id)?;
                ledger.write(entry)?;
            }
        }
        let entries = entries_for(&rows, earlier, &options);
        let queue = (0..entries.len()).filter(|index| entries[*index].report.state == RowState::Pending).collect();
        let is_running = !options.dry_run;
        let stopped = chats.lifetime.shutdown.child_token();
        let state = State {
            ledger,
            entries,
            queue,
            emptied: stopped.child_token(),
            began: Instant::now(),
            ran: 0,
            is_running,
            error: None,
            lost_worker: None,
        };
        Ok(Self { id, file_name, skill, rows, options, context, stopped, state: Mutex::new(state) })
    }

    pub fn is_running(&self) -> bool {
        self.state.lock().is_running
    }

    pub fn rows_left(&self) -> usize {
        self.state.lock().queue.len()
    }

    pub fn has_rows(&self) -> bool {
        !self.stopped.is_cancelled() && self.rows_left() > 0
    }

    /// Gives up on `work` when the run stops or the other workers have taken the last row.
    pub async fn unless_over<T>(&self, work: impl Future<Output = T>) -> Option<T> {
        let emptied = self.state.lock().emptied.clone();
        tokio::select! {
            biased;
            done = work => Some(done),
            () = emptied.cancelled() => None,
        }
    }

    pub fn next_row(&self) -> Option<usize> {
        if self.stopped.is_cancelled() {
            return None;
        }
        let mut state = self.state.lock();
        if state.queue.len() <= 1 {
            state.emptied.cancel();
        }
        state.queue.pop_front()
    }

    /// The other workers may have ended by now, so its own must be free to wait for another browser.
    pub fn put_back(&self, index: usize) {
        let mut state = self.state.lock();
        state.queue.push_front(index);
        if state.emptied.is_cancelled() {
            state.emptied = self.stopped.child_token();
        }
    }

    /// `running` is the id of the message that is about to run the row, or runs it.
    pub fn store(&self, index: usize, report: RowReport, running: Option<&str>) -> Result<()> {
        let mut state = self.state.lock();
        state.ran += u32::from(report.state != RowState::Pending);
        let mut entry = Entry::new(state.entries[index].key, cells_of(&self.rows, index), report);
        entry.running = running.map(str::to_owned);
        let written = state.ledger.write(&entry);
        state.entries[index] = entry;
        written
    }

    pub fn abort(&self, error: Error) {
        self.state.lock().error.get_or_insert(error);
        self.stopped.cancel();
    }

    pub fn note_lost_worker(&self, error: Error) {
        self.state.lock().lost_worker = Some(error);
    }

    /// After the last worker has ended.
    pub async fn finish(&self) {
        let written = match &self.options.output {
            Some(path) => output::write(path, Content::Rows(self.results()), false).await.map(drop),
            None => Ok(()),
        };
        let has_rows = self.has_rows();
        let mut state = self.state.lock();
        let unserved = if has_rows { state.lost_worker.take() } else { None };
        state.error = state.error.take().or(unserved).or(written.err());
        state.is_running = false;
    }

    /// The sheet, with each row's state beside it.
    pub fn results(&self) -> Table {
        let Table { mut headers, mut rows } = self.rows.sheet.table.clone();
        for (cells, Entry { report, .. }) in rows.iter_mut().zip(&self.state.lock().entries) {
            let value = match &report.value {
                serde_json::Value::Null => String::new(),
                value => value.as_str().map_or_else(|| value.to_string(), str::to_owned),
            };
            cells.resize(headers.len(), String::new());
            cells.extend([report.state.to_string(), report.error.clone().unwrap_or_default(), value]);
        }
        for name in RESULT_COLUMNS {
            let is_taken = headers.iter().any(|header| header.eq_ignore_ascii_case(name));
            headers.push(if is_taken { format!("replay {name}") } else { name.to_owned() });
        }
        Table { headers, rows }
    }

    pub fn status(&self, chats: &Chats, with_rows: bool) -> RowsStatus {
        let state = self.state.lock();
        let mut counts = RowCounts::default();
        for entry in &state.entries {
            *match entry.report.state {
                RowState::Done => &mut counts.done,
                RowState::Failed => &mut counts.failed,
                RowState::Unknown => &mut counts.unknown,
                RowState::Pending => &mut counts.pending,
            } += 1;
        }
        let at_work = state
            .entries
            .iter()
            .filter(|entry| entry.running.is_some())
            .filter_map(|entry| entry.report.conversation.clone());
        let asks = |id: &String| {
            chats.get(id).is_ok_and(|it| it.view().request.is_some_and(|last| !last.approvals.is_empty()))
        };
        let pace = if state.is_running { state.began.elapsed().checked_div(state.ran) } else { None };
        RowsStatus {
            id: self.id.clone(),
            running: state.is_running,
            counts,
            ran: state.ran,
            seconds_left: pace.map(|pace| (pace * counts.pending).as_secs() as u32),
            rows: if with_rows { state.entries.iter().map(|entry| entry.report.clone()).collect() } else { Vec::new() },
            columns: self.rows.headers_by_parameter(),
            waiting: at_work.filter(asks).collect(),
            error: state.error.clone(),
            output: self.options.output.clone(),
            results: Vec::new(),
        }
    }
}

fn cells_of(rows: &Rows, index: usize) -> Cells {
    rows.cells(index).into_iter().map(|(parameter, value)| (parameter, digest(&value))).collect()
}

/// Where each row of the file stands, given those that have had their turn.
fn entries_for(rows: &Rows, mut earlier: Vec<Entry>, options: &RowsOptions) -> Vec<Entry> {
    let mut next_key = earlier.last().map_or(0, |last| last.key + 1);
    earlier.retain(|entry| entry.report.state != RowState::Pending);
    let cells: Vec<_> = (0..rows.numbers().len()).map(|index| cells_of(rows, index)).collect();
    let then: Vec<_> = earlier.iter().map(|entry| Row { number: entry.report.row, cells: &entry.cells }).collect();
    let now: Vec<_> = rows.numbers().iter().zip(&cells).map(|(number, cells)| Row { number: *number, cells }).collect();
    let entry = |(index, (Row { number, cells }, found)): (usize, (&Row, Match))| {
        let pending = RowReport { row: *number, ..RowReport::default() };
        let is_asked_again = options.again_all || options.again.contains(number);
        let (Match::Same(at) | Match::Changed(at)) = found else {
            next_key += 1;
            let report = match rows.written_states.get(index) {
                Some(&state @ (RowState::Done | RowState::Unknown)) if !is_asked_again => {
                    RowReport { state, ..pending }
                }
                _ => pending,
            };
            return Entry::new(next_key - 1, (*cells).clone(), report);
        };
        let report = RowReport { row: *number, ..earlier[at].report.clone() };
        let report = match found {
            _ if is_asked_again => pending,
            // Mending a row that failed asks for it to be run.
            Match::Changed(_) if report.state == RowState::Failed => pending,
            Match::Changed(_) => RowReport { state: RowState::Unknown, error: Some(CHANGED.to_owned()), ..report },
            _ => report,
        };
        Entry::new(earlier[at].key, (*cells).clone(), report)
    };
    now.iter().zip(match_rows(&then, &now)).enumerate().map(entry).collect()
}
