//! Scrolls what a wheel would move. A plain pane is moved by script, which is exact. Anything else gets a real wheel.

use tabhand_protocol::ErrorCode;
use tabhand_protocol::inpage::{NodeId, Paint, ReadScroll, ScrollBy, ScrollStep, ScrollTo, Scrolled};
use tabhand_protocol::tools::page::{ActionReport, Direction, Outcome, Receipt, Scroll};

use super::pointer::Pointer;
use super::report::{Action, failure, plain_receipt, receipt};
use crate::call::Call;
use crate::fault::{EngineResult, past_dialog};
use crate::tab::Frame;

impl Call<'_> {
    pub async fn scroll(&self, Scroll { direction, pixels, target }: Scroll) -> EngineResult<ActionReport> {
        let (frame, node) = self.scope_of(target.as_deref()).await?;
        if let (Some(node), None) = (node, direction) {
            return self.scroll_to(&frame, node).await;
        }
        let direction = direction.unwrap_or(Direction::Down);
        let mut action = self.begin(Some(&frame)).await?;
        let Scrolled { pane, moved, at_end, opaque, others } =
            self.move_pane(&mut action, frame, ScrollBy { node, direction, pixels }).await?;
        let (way, end) = match direction {
            Direction::Up | Direction::Top => ("up", "top"),
            Direction::Down | Direction::Bottom => ("down", "bottom"),
            Direction::Left => ("left", "left edge"),
            Direction::Right => ("right", "right edge"),
        };
        if let Some(pane) = pane.as_ref()
            && moved > 0
        {
            action.shows_view = true;
            let reached = if at_end { format!(", to the {end}") } else { String::new() };
            return self.finish(action, plain_receipt(format!("scrolled {way} {moved} px in {pane}{reached}"))).await;
        }

        let (report, changed_nothing) =
            self.finish_in_doubt(action, plain_receipt(format!("turned the wheel {way}"))).await?;
        if !changed_nothing {
            return Ok(report);
        }
        if opaque {
            return Ok(ActionReport { receipt: Receipt { outcome: Outcome::Arrived, ..report.receipt }, ..report });
        }
        let mut message = match pane {
            Some(pane) => format!("did not scroll: already at the {end} of {pane}"),
            None => format!("did not scroll: nothing there moves {way}"),
        };
        if !others.is_empty() {
            message += &format!(". These can, as the target: {}", others.join(", "));
        }
        Err(failure(ErrorCode::NotActionable, &message, report))
    }

    async fn scroll_to(&self, frame: &Frame, node: NodeId) -> EngineResult<ActionReport> {
        let mut action = self.begin(Some(frame)).await?;
        let revealed = frame.call(&ScrollTo { node }).await?;
        action.shows_view = revealed.has_moved;
        self.finish(action, receipt("scrolled to", revealed.target)).await
    }

    async fn move_pane(&self, action: &mut Action, mut frame: Frame, mut request: ScrollBy) -> EngineResult<Scrolled> {
        let mut outer_frames = Vec::new();
        let wheel = loop {
            action.frame = Some(frame.clone());
            match frame.call(&request).await? {
                ScrollStep::Done { scrolled } => return Ok(scrolled),
                ScrollStep::Inside { frame: node } => {
                    outer_frames.push(frame.clone());
                    frame = frame.inside(node).await?;
                    request.node = None;
                }
                ScrollStep::Wheel { point, dx, dy } => {
                    break Pointer::at(frame.to_viewport(point, false).await?).wheel(dx, dy);
                }
            }
        };
        // The pointer is not moved there first, since what a hover shows would pass for the wheel's effect.
        past_dialog(self.send_input(vec![wheel]).await)?;
        past_dialog(frame.call(&Paint {}).await)?;
        self.settle(action).await?;
        if action.aftermath.in_transit {
            return Ok(Scrolled::default());
        }
        // What a frame cannot use of the wheel goes to the document around it.
        for outer in outer_frames.iter().rev() {
            let scrolled = read_scroll(outer, false).await?;
            if scrolled.moved > 0 {
                return Ok(scrolled);
            }
        }
        // A spare pane that is scrolled now may load more.
        action.settled = false;
        read_scroll(&frame, true).await
    }
}

async fn read_scroll(frame: &Frame, may_use_spare: bool) -> EngineResult<Scrolled> {
    let scrolled = past_dialog(frame.call(&ReadScroll { may_use_spare }).await)?.unwrap_or_default();
    Ok(Scrolled { others: scrolled.others.iter().map(|pane| frame.with_refs(pane)).collect(), ..scrolled })
}
