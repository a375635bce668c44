//! Collects the rows of a list, a screen or a page at a time. It scrolls by itself, and asks its caller for each press.

mod fields;
mod paging;
mod screens;
mod table;

use tabhand_protocol::Result;
use tabhand_protocol::inpage::{ReadRows, RowsAfter};
use tabhand_protocol::tools::data::{Extract, Extraction};
use tabhand_protocol::tools::page::ActionReport;

use self::table::Collected;
use crate::call::Call;
use crate::fault::EngineResult;
use crate::{CallContext, Session};

/// As many as a sheet can have and still be read.
const MOST_ROWS: usize = 100_000;
const MOST_BYTES: usize = 64 << 20;

pub struct RowCollector {
    /// `target` and `next` lose their refs on the first page.
    extract: Extract,
    request: ReadRows,
    table: Collected,
    stage: Stage,
    /// The address and the digest of each page that has been read to its end.
    pages: Vec<(String, u64)>,
    /// Where the pages begin that have each had the same rows as the one before.
    repeats: Vec<usize>,
    /// As the first page names it, without digits.
    pager_name: Option<String>,
    /// The control that was last pressed, as a ref.
    last_pressed: Option<String>,
    /// The number of the next page, if `next` named a page by its number.
    next_number: Option<u32>,
    presses: u32,
    /// Scrolling has brought rows, so the list is one that loads or draws them late.
    grows_by_scrolling: bool,
    stated_total: Option<u32>,
    began_late: bool,
    /// The first page's pager had its way back switched on.
    could_go_back: bool,
    has_later_page: bool,
    lacks_columns: bool,
}

enum Stage {
    Start,
    Scrolling,
    /// With what went wrong after the press, if anything did.
    Pressed {
        trouble: Option<String>,
    },
}

/// What the caller is to do next.
pub enum Round {
    /// Ask for another round.
    GoOn,
    /// Click this target, report that with [`RowCollector::pressed`], and go on.
    Press(String),
    Complete,
    Incomplete(String),
}

impl RowCollector {
    pub fn new(extract: Extract) -> Result<Self> {
        let fields = fields::parse(&extract.fields)?;
        Ok(Self {
            extract,
            request: ReadRows {
                selector: None,
                is_each: None,
                is_table: false,
                holder: None,
                fields,
                after: RowsAfter::Nothing,
            },
            table: Collected::default(),
            stage: Stage::Start,
            pages: Vec::new(),
            repeats: Vec::new(),
            pager_name: None,
            last_pressed: None,
            next_number: None,
            presses: 0,
            grows_by_scrolling: false,
            stated_total: None,
            began_late: false,
            could_go_back: false,
            has_later_page: false,
            lacks_columns: false,
        })
    }

    pub fn count(&self) -> usize {
        self.table.rows.len().min(self.limit())
    }

    pub fn has_begun(&self) -> bool {
        !matches!(self.stage, Stage::Start)
    }

    pub fn pressed(&mut self, report: &ActionReport) {
        let status = report.status.filter(|status| *status >= 400).map(|status| format!("HTTP {status}"));
        let dialog = report.dialog.as_ref().map(ToString::to_string);
        let trouble = status.or(dialog).or(report.busy.clone()).or(report.notes.first().cloned());
        self.presses += 1;
        self.stage = Stage::Pressed { trouble };
    }

    /// `reason` says why the end was not reached. Nothing in it is masked yet.
    pub fn finish(mut self, reason: Option<String>) -> Extraction {
        let count = self.count();
        self.table.rows.truncate(count);
        if self.table.is_inferred() {
            self.table.join_alternative_columns();
        }
        let is_empty = |place: &usize| count > 0 && self.table.rows.iter().all(|row| row[*place].is_empty());
        let empty_fields = (0..self.request.fields.len()).filter(is_empty);
        let notes =
            empty_fields.map(|place| format!("the field {} is empty in every row", self.request.fields[place].name));
        Extraction {
            headers: self.table.headers(self.table.is_inferred()),
            count: count as u32,
            complete: reason.is_none(),
            reason,
            pages: self.presses + 1,
            notes: notes.collect(),
            target: self.extract.target,
            next: self.extract.next,
            rows: self.table.rows,
            ..Extraction::default()
        }
    }

    fn limit(&self) -> usize {
        self.extract.limit.map_or(MOST_ROWS, |limit| MOST_ROWS.min(limit as usize))
    }

    fn at_limit(&self) -> Round {
        Round::Incomplete(format!("the limit of {} rows was reached, and there are more", self.limit()))
    }

    /// The list has ended, as far as scrolling and pressing can tell.
    fn ended(&self) -> Round {
        match self.stated_total {
            _ if self.began_late => Round::Incomplete(
                "the list was not at its first page, or a page was skipped: go to the first, and collect again"
                    .to_owned(),
            ),
            Some(total) if total as usize > self.table.rows.len() => {
                Round::Incomplete(format!("the page says that there are {total} rows, and showed no more"))
            }
            _ if self.has_later_page => Round::Incomplete(
                "the page says that another page follows: give the control that leads there as `next`".to_owned(),
            ),
            _ if self.lacks_columns => Round::Incomplete(
                "the grid draws only the columns that are in view: a wider window shows more".to_owned(),
            ),
            _ => Round::Complete,
        }
    }
}

impl Session {
    /// Takes one round. The collector keeps its rows if this fails or is dropped.
    pub async fn collect(&self, collector: &mut RowCollector, context: &CallContext) -> Result<Round> {
        self.read_with(context, async |call| call.collect(collector).await).await
    }
}

impl Call<'_> {
    async fn collect(&self, collector: &mut RowCollector) -> EngineResult<Round> {
        let round = match &collector.stage {
            Stage::Start => self.first_screen(collector).await?,
            Stage::Scrolling => self.next_screen(collector).await?,
            Stage::Pressed { trouble } => {
                let trouble = trouble.clone();
                self.screen_after_press(collector, trouble).await?
            }
        };
        Ok(match round {
            _ if collector.table.rows.len() > collector.limit() => collector.at_limit(),
            Round::Press(_) if collector.table.rows.len() == collector.limit() => collector.at_limit(),
            Round::GoOn | Round::Press(_) if collector.table.bytes > MOST_BYTES => {
                Round::Incomplete(format!("the rows have reached the limit of {} MiB", MOST_BYTES >> 20))
            }
            round => round,
        })
    }
}
