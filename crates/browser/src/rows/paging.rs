//! Goes from one page of a list to the next, and tells when there is none.

use std::time::Duration;

use tabhand_protocol::ErrorCode;
use tabhand_protocol::inpage::{FindPager, MARK_END, MARK_START, Pager, RowsAfter, ScrollRows, SelectorFor};
use tokio::time::{Instant, sleep};

use super::screens::{DRAWN_WITHIN, MORE_WITHIN, not_drawn};
use super::{Round, RowCollector};
use crate::call::Call;
use crate::fault::{EngineResult, Fault};
use crate::tab::{Element, Frame};
use crate::target::{Matches, Target};

/// Some sites answer any page past the last with the last again. Fewer pages in a row may really be alike.
const MOST_REPEATED_PAGES: usize = 3;
const LOOK_EVERY: Duration = Duration::from_millis(100);

impl Call<'_> {
    pub(super) async fn end_of_page(&self, collector: &mut RowCollector, frame: &Frame) -> EngineResult<Round> {
        let round = if collector.has_come_round(self.tab.state().url.clone()) {
            collector.ended()
        } else {
            self.way_on(collector, frame).await?
        };
        if !matches!(round, Round::Press(_)) {
            // The next view starts at the viewport.
            drop(frame.call(&ScrollRows { to_start: true }));
        }
        Ok(round)
    }

    async fn way_on(&self, collector: &mut RowCollector, frame: &Frame) -> EngineResult<Round> {
        let Some(written) = collector.extract.next.clone() else {
            return Ok(match frame.call(&FindPager { node: None }).await? {
                Some(Pager { name, node, .. }) => Round::Incomplete(format!(
                    "the page has a control {name:?} {}, which may lead to more rows: give it as `next`",
                    ref_of(frame, node)
                )),
                None => collector.ended(),
            });
        };
        let target = Target::parse(&collector.next_number.map_or(written.clone(), |number| format!("text={number}")))?;
        let mut pagers = self.pagers(&target).await?;
        // A page may keep the control that was pressed switched off for a while after its rows have come.
        let is_resting = |pagers: &[(Frame, Pager)]| {
            let was_pressed = |frame: &Frame, node| collector.last_pressed == Some(ref_of(frame, node));
            pagers.iter().any(|(frame, pager)| !pager.is_usable && was_pressed(frame, pager.node))
        };
        let give_up = Instant::now() + MORE_WITHIN;
        while is_resting(&pagers) && Instant::now() < give_up {
            sleep(LOOK_EVERY).await;
            pagers = self.pagers(&target).await?;
        }
        if pagers.is_empty() && collector.presses == 0 {
            let reason =
                format!("nothing on the first page matches {written}, so these are all only if it has no other");
            return Ok(Round::Incomplete(reason));
        }
        if collector.presses == 0 {
            collector.could_go_back = pagers.iter().any(|(_, pager)| pager.leads_back);
        }
        // A pager that switches its way onward off at the end would have switched its way back off at the start.
        collector.began_late |= collector.could_go_back && pagers.iter().any(|(_, pager)| !pager.is_usable);
        // Where the real one is gone, `text=Next` would also find "Next steps".
        let is_the_same =
            |pager: &Pager| collector.pager_name.as_ref().is_none_or(|name| *name == lasting(&pager.name));
        pagers.retain(|(_, pager)| pager.is_usable && is_the_same(pager));
        let Some((frame, pager)) = pagers.pop() else { return Ok(collector.ended()) };
        if let Some((_, other)) = pagers.iter().find(|(_, other)| lasting(&other.name) != lasting(&pager.name)) {
            let message = format!("{written} matches both {:?} and {:?}", other.name, pager.name);
            return Err(Fault::new(ErrorCode::AmbiguousTarget, message));
        }
        let number = pager.name.parse::<u32>().ok();
        collector.began_late |= collector.presses == 0 && number.is_some_and(|number| number > 2);
        collector.next_number = number.map(|number| number.saturating_add(1));
        if let Target::Ref(_) = target {
            let is_lasting = number.is_some() || (!pager.name.is_empty() && lasting(&pager.name) == pager.name);
            let selector = frame.call(&SelectorFor { node: pager.node });
            collector.extract.next = Some(if is_lasting { format!("text={}", pager.name) } else { selector.await? });
        }
        collector.pager_name = Some(lasting(&pager.name));
        Ok(Round::Press(collector.last_pressed.insert(ref_of(&frame, pager.node)).clone()))
    }

    async fn pagers(&self, target: &Target) -> EngineResult<Vec<(Frame, Pager)>> {
        let mut pagers = Vec::new();
        for element in self.matching(target).await? {
            let pager = element.frame.call(&FindPager { node: Some(element.node) }).await?;
            pagers.extend(pager.map(|pager| (element.frame, pager)));
        }
        Ok(pagers)
    }

    async fn matching(&self, target: &Target) -> EngineResult<Vec<Element>> {
        Ok(match target {
            Target::Ref(number) => vec![self.by_ref(*number)?],
            Target::Query(query) => Matches::of(&self.tab, query).await?.elements(),
            Target::Exact(seek) => Matches::of(&self.tab, &**seek).await?.elements(),
        })
    }

    pub(super) async fn screen_after_press(
        &self,
        collector: &mut RowCollector,
        trouble: Option<String>,
    ) -> EngineResult<Round> {
        const UNCHANGED: &str = "the rows stayed as they were";
        let read = || async {
            let (frame, drawn) = self.draw(&collector.request, RowsAfter::Press).await?;
            match (drawn.from, drawn.rows.is_empty()) {
                (Some(_), true) => Err(not_drawn(UNCHANGED)),
                (None, true) => Err(not_drawn("it has no rows")),
                _ => Ok((frame, drawn)),
            }
        };
        let (frame, drawn) = match (self.retry_for(DRAWN_WITHIN, read).await, trouble) {
            (Err(Fault::NotYet(_)), Some(trouble)) => {
                return Ok(Round::Incomplete(format!("no rows came after the last press: {trouble}")));
            }
            // A control that does nothing, and reports nothing, is how some lists end.
            (Err(Fault::NotYet(why)), None) if why.message == UNCHANGED => {
                collector.presses -= 1;
                return Ok(collector.ended());
            }
            (Err(Fault::NotYet(why)), None) => {
                return Ok(Round::Incomplete(format!("the next page is {}, and {why}", self.tab.state().url)));
            }
            (read, _) => read?,
        };
        match drawn.from {
            Some(from) => collector.take(from as usize, drawn),
            None => {
                let earlier_start = collector.table.page_start;
                self.begin_page(collector, &frame, drawn).await?;
                collector.table.merge_if_it_repeats(earlier_start);
            }
        }
        Ok(Round::GoOn)
    }
}

impl RowCollector {
    /// Notes a page that was read to its end. If the list has begun again, the rows that it repeated are dropped.
    fn has_come_round(&mut self, url: String) -> bool {
        let page = (url, self.table.page_digest());
        let start = self.table.page_start;
        match self.pages.last() {
            Some((_, digest)) if *digest == page.1 => self.repeats.push(start),
            _ => self.repeats.clear(),
        }
        // The first page often has two addresses: with its number, and without.
        let is_first_again = self.repeats.is_empty() && self.pages.first().is_some_and(|first| first.1 == page.1);
        let is_round = is_first_again || self.pages.contains(&page) || self.repeats.len() == MOST_REPEATED_PAGES;
        if is_round {
            self.table.rows.truncate(self.repeats.first().copied().unwrap_or(start));
            self.presses -= self.repeats.len().max(1) as u32;
        }
        self.pages.push(page);
        is_round
    }
}

/// A name without its counts, such as those of "Show 20 more".
fn lasting(name: &str) -> String {
    name.replace(|c: char| c.is_ascii_digit(), "")
}

fn ref_of(frame: &Frame, node: u32) -> String {
    frame.with_refs(&format!("{MARK_START}{node}{MARK_END}"))
}
