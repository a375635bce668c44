use tabhand_protocol::inpage::{ScrollBy, Scrolled};
use tabhand_protocol::tools::page::{ActionReport, Direction, Scroll};

use super::report::{plain_receipt, receipt};
use crate::call::Call;
use crate::fault::Step;

impl Call<'_> {
    pub async fn scroll(&self, Scroll { direction, pixels, target }: Scroll) -> Step<ActionReport> {
        let (frame, node) = self.scope_of(target.as_deref()).await?;
        let mut action = self.begin(Some(&frame)).await?;
        let Scrolled { target, moved, at_end } = frame.call(&ScrollBy { node, direction, pixels }).await?;
        action.shows_view = moved > 0;
        let (way, end) = match direction.unwrap_or(Direction::Down) {
            Direction::Up | Direction::Top => ("up", "top"),
            Direction::Down | Direction::Bottom => ("down", "bottom"),
            Direction::Left => ("left", "left edge"),
            Direction::Right => ("right", "right edge"),
        };
        let receipt = match (target, moved, at_end) {
            (Some(target), ..) if direction.is_none() => receipt("scrolled to", target),
            (_, 0, _) => plain_receipt(format!("did not scroll: already at the {end}")),
            (_, _, true) => plain_receipt(format!("scrolled {way} {moved} px, to the {end}")),
            (_, _, false) => plain_receipt(format!("scrolled {way} {moved} px")),
        };
        self.finish(action, receipt).await
    }
}
