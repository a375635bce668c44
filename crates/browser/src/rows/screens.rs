//! Reads one page of a list to its end, by scrolling.

use std::time::Duration;

use tabhand_protocol::inpage::{DrawnRows, Find, FindBy, Paint, Phase, ReadRows, RowsAfter, ScrollRows, SelectorFor};
use tabhand_protocol::{Error, ErrorCode};

use super::{Round, RowCollector, Stage};
use crate::act::bare_view;
use crate::call::Call;
use crate::fault::{EngineResult, Fault};
use crate::tab::{Element, Frame};
use crate::target::{Matches, Target};
use crate::view::PageView;

/// How long rows may take to be drawn after the page has gone quiet.
pub(super) const DRAWN_WITHIN: Duration = Duration::from_secs(3);
/// The same, at the end of a list that has loaded more before. Every endless feed that does end costs this once.
pub(super) const MORE_WITHIN: Duration = Duration::from_secs(2);

impl Call<'_> {
    pub(super) async fn first_screen(&self, collector: &mut RowCollector) -> EngineResult<Round> {
        if let Some(cause) = &self.tab.state().load_error {
            return Err(Fault::new(ErrorCode::NavigationFailed, format!("the page did not load: {cause}")));
        }
        if let Some(written) = collector.extract.target.clone() {
            let selector = match Target::parse(&written)? {
                Target::Query(Find { by: FindBy::Css, query }) => query,
                _ => {
                    let Element { frame, node } = self.element(&written).await?;
                    frame.call(&SelectorFor { node }).await?
                }
            };
            collector.extract.target = Some(selector.clone());
            collector.request.selector = Some(selector);
        }
        let (frame, drawn) = self.retry_for(DRAWN_WITHIN, || self.draw(&collector.request, RowsAfter::Nothing)).await?;
        collector.request.is_each = Some(drawn.is_each);
        collector.request.is_table = drawn.is_table;
        collector.request.holder.clone_from(&drawn.holder);
        collector.began_late = drawn.is_later_page;
        self.begin_page(collector, &frame, drawn).await?;
        Ok(Round::GoOn)
    }

    /// A list that was scrolled may not have drawn its first rows.
    pub(super) async fn begin_page(
        &self,
        collector: &mut RowCollector,
        frame: &Frame,
        mut drawn: DrawnRows,
    ) -> EngineResult<()> {
        if self.scroll_rows(frame, true).await?.has_moved {
            drawn = self.retry_for(DRAWN_WITHIN, || self.draw(&collector.request, RowsAfter::Nothing)).await?.1;
        }
        collector.table.page_start = collector.table.rows.len();
        collector.take(0, drawn);
        Ok(())
    }

    pub(super) async fn next_screen(&self, collector: &mut RowCollector) -> EngineResult<Round> {
        let frame = self.frame_with_rows(&collector.request).await?;
        let Scrolled { has_moved, trouble } = self.scroll_rows(&frame, false).await?;
        let known = collector.table.rows.len() - collector.table.page_start;
        let may_come_late = !has_moved && collector.grows_by_scrolling && collector.extract.next.is_none();
        let request = collector.request.clone();
        // Each reading tells only what has changed since the last, so none may be dropped.
        let collector = parking_lot::Mutex::new(collector);
        let read = || async {
            let (_, drawn) = self.draw(&request, RowsAfter::Scroll).await?;
            let from = drawn.from.ok_or_else(|| not_drawn("the list skipped rows as it was scrolled"))? as usize;
            let has_grown = from + drawn.rows.len() > known;
            let has_room = drawn.has_room;
            collector.lock().take(from, drawn);
            match has_grown {
                false if has_room && !has_moved => Err(not_drawn("the list keeps room for rows that it does not draw")),
                false if may_come_late || has_room => Err(not_drawn("")),
                _ => Ok(has_grown),
            }
        };
        let read = self.retry_for(if may_come_late { MORE_WITHIN } else { DRAWN_WITHIN }, read).await;
        let collector = collector.into_inner();
        let has_grown = match read {
            Err(Fault::NotYet(why)) if why.message.is_empty() => false,
            Err(Fault::NotYet(why)) => return Ok(Round::Incomplete(why.message)),
            read => read?,
        };
        collector.grows_by_scrolling |= has_grown;
        match trouble {
            _ if has_grown => Ok(Round::GoOn),
            Some(trouble) => Ok(Round::Incomplete(format!("no more rows came as it was scrolled: {trouble}"))),
            None if has_moved => Ok(Round::GoOn),
            None => self.end_of_page(collector, &frame).await,
        }
    }

    /// Scrolls, and waits for what that sets off.
    pub(super) async fn scroll_rows(&self, frame: &Frame, to_start: bool) -> EngineResult<Scrolled> {
        let mut action = self.begin_unseen(Some(frame));
        bare_view(frame, Phase::Before).await?;
        let has_moved = frame.call(&ScrollRows { to_start }).await?;
        if has_moved {
            // Scroll events and observers come with the next frames.
            frame.call(&Paint {}).await?;
            self.settle(&mut action).await?;
        }
        bare_view(frame, Phase::After).await?;
        let mut state = self.tab.state();
        let pending = state.activity.pending_request().map(|url| format!("it is still waiting for {url}"));
        let trouble = state.activity.failures().into_iter().next().or(pending);
        state.activity.end();
        Ok(Scrolled { has_moved, trouble })
    }

    pub(super) async fn draw(&self, request: &ReadRows, after: RowsAfter) -> EngineResult<(Frame, DrawnRows)> {
        let read = async {
            let frame = self.frame_with_rows(request).await?;
            let drawn = frame.call(&ReadRows { after, ..request.clone() }).await?;
            Ok((frame, drawn))
        };
        match read.await {
            Err(Fault::DocumentGone) => Err(not_drawn("the page is still navigating")),
            read => read,
        }
    }

    /// Without a target, a page that is little more than a frame means that frame.
    async fn frame_with_rows(&self, request: &ReadRows) -> EngineResult<Frame> {
        let main = Frame::main(&self.tab).await?;
        let query = |query: &str| Find { by: FindBy::Css, query: query.to_owned() };
        let Some(selector) = &request.selector else {
            if !Matches::of(&self.tab, &query("iframe, frame")).await?.any_rendered() {
                return Ok(main);
            }
            return Ok(PageView::take(main, Default::default()).await?.fullest_frame());
        };
        let found = Matches::of(&self.tab, &query(selector)).await?.elements();
        Ok(found.into_iter().next().map_or(main, |element| element.frame))
    }
}

pub(super) struct Scrolled {
    has_moved: bool,
    /// A request that failed, or that has not been answered.
    trouble: Option<String>,
}

impl RowCollector {
    pub(super) fn take(&mut self, from: usize, drawn: DrawnRows) {
        self.stated_total = drawn.total.or(self.stated_total);
        self.has_later_page = drawn.has_later_page.unwrap_or(self.has_later_page);
        self.lacks_columns |= drawn.lacks_columns;
        self.table.put(from, &drawn.columns, drawn.rows);
        self.stage = Stage::Scrolling;
    }
}

pub(super) fn not_drawn(why: &str) -> Fault {
    Fault::NotYet(Error::new(ErrorCode::TargetNotFound, why))
}
