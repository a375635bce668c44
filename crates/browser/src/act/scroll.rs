use tabhand_protocol::inpage::{Disarm, Measure, Point, ScrollBy, Scrolled};
use tabhand_protocol::tools::page::{ActionReport, Direction, Scroll};

use super::report::{plain_receipt, receipt};
use crate::call::Call;
use crate::fault::Step;
use crate::tab::Frame;

impl Call<'_> {
    pub async fn scroll(&self, Scroll { direction, pixels, target }: Scroll) -> Step<ActionReport> {
        let (frame, node) = self.scope_of(target.as_deref()).await?;
        let mut action = self.begin(Some(&frame)).await?;
        let request = ScrollBy { node, direction, pixels };
        let mut scrolled = frame.call(&request).await?;
        if scrolled.moved == 0
            && node.is_none()
            && let Some(inner) = self.frame_that_is_the_page(&frame).await?
        {
            scrolled = inner.call(&request).await?;
            action.frame = Some(inner);
        }
        let Scrolled { target, moved, at_end } = scrolled;
        action.shows_view = moved > 0;
        let (way, end) = match direction.unwrap_or(Direction::Down) {
            Direction::Up | Direction::Top => ("up", "top"),
            Direction::Down | Direction::Bottom => ("down", "bottom"),
            Direction::Left => ("left", "left edge"),
            Direction::Right => ("right", "right edge"),
        };
        let receipt = match (target, moved, at_end) {
            (Some(target), ..) if direction.is_none() => receipt("scrolled to", target),
            (_, 0, true) => plain_receipt(format!("did not scroll: already at the {end}")),
            (_, _, true) => plain_receipt(format!("scrolled {way} {moved} px, to the {end}")),
            (_, _, false) => plain_receipt(format!("scrolled {way} {moved} px")),
        };
        self.finish(action, receipt).await
    }

    /// Many applications are a frame in the middle of a page that has nothing to scroll.
    async fn frame_that_is_the_page(&self, main: &Frame) -> Step<Option<Frame>> {
        let page = main.call(&Measure { node: None, reveal: false }).await?;
        let (width, height) = (page.visible.width, page.visible.height);
        if page.page_height > height + 1.0 {
            return Ok(None);
        }
        let middle = Point { x: width / 2.0, y: height / 2.0, width, height };
        let Ok((frame, _)) = self.listen(Some(middle)).await else { return Ok(None) };
        drop(frame.call(&Disarm {}));
        Ok(frame.owner().map(|_| frame))
    }
}
