//! Raw mouse input, for canvases and whatever else has no element to name.

use tabhand_protocol::ErrorCode;
use tabhand_protocol::inpage::{Delivery, Listen, Listener, Paint, Point};
use tabhand_protocol::tools::page::{ActionReport, Mouse, MouseAction, Receipt};

use super::pointer::Pointer;
use super::report::{plain_receipt, unless_opaque};
use crate::call::Call;
use crate::fault::{EngineResult, Fault};
use crate::tab::Frame;

/// Past any page, and well within the 32-bit floats that the browser turns coordinates into.
const MAX_PIXELS: f64 = 1e8;

impl Call<'_> {
    /// Arms a guard in the frame that will get the input: the one at a point, or else the one with the focus.
    pub async fn listen(&self, mut at: Option<Point>) -> EngineResult<(Frame, Listener)> {
        let mut frame = Frame::main(&self.tab).await?;
        loop {
            let listener = frame.call(&Listen { at }).await?;
            let Some(inner) = listener.frame else { return Ok((frame, listener)) };
            (frame, at) = (frame.inside(inner).await?, listener.at);
        }
    }

    pub async fn mouse(&self, Mouse { action: kind, x, y, button, dx, dy }: Mouse) -> EngineResult<ActionReport> {
        if [x, y, dx, dy].into_iter().flatten().any(|pixels| pixels.abs() > MAX_PIXELS) {
            return Err(Fault::new(ErrorCode::InvalidParams, format!("a mouse distance is at most {MAX_PIXELS} px")));
        }
        let last = *self.tab.pointer.lock();
        let mut at = match (x, y) {
            (Some(x), Some(y)) => Pointer { x, y, ..last },
            (None, None) if kind != MouseAction::Move => last,
            _ => return Err(Fault::new(ErrorCode::InvalidParams, "give both x and y")),
        };
        let mut action = self.begin(None).await?;
        let (frame, listener) = self.listen(Some(Point { x: at.x, y: at.y, width: 0.0, height: 0.0 })).await?;
        let (verb, input) = match kind {
            MouseAction::Move => ("moved the mouse to", vec![at.moved()]),
            MouseAction::Click => ("clicked at", at.clicks(button, 1)),
            MouseAction::Dblclick => ("double-clicked at", at.clicks(button, 2)),
            MouseAction::Down => ("pressed the mouse at", vec![at.moved(), at.down(button, 1)]),
            MouseAction::Up => ("released the mouse at", vec![at.moved(), at.up(button, 1)]),
            MouseAction::Wheel => {
                ("turned the wheel at", vec![at.moved(), at.wheel(dx.unwrap_or(0.0), dy.unwrap_or(0.0))])
            }
        };
        let place = format!("{},{}", at.x.round(), at.y.round());
        // While a button is held, events go to the frame where it went down.
        if self.deliver(&frame, input).await? != Delivery::Arrived && at.held.is_none() {
            return Err(Fault::new(ErrorCode::InputNotDelivered, format!("the page saw no mouse event at {place}")));
        }
        at.held = match kind {
            MouseAction::Down => Some(button),
            MouseAction::Move | MouseAction::Wheel => at.held,
            _ => None,
        };
        *self.tab.pointer.lock() = at;
        if kind == MouseAction::Wheel {
            frame.call(&Paint {}).await?;
            action.shows_view = !listener.opaque;
        }
        action.frame = Some(frame);
        let on = listener.target.as_ref().map(|target| format!(" on {target}")).unwrap_or_default();
        let receipt = Receipt { target: listener.target, ..plain_receipt(format!("{verb} {place}{on}")) };
        Ok(unless_opaque(self.finish(action, receipt).await?, listener.opaque))
    }
}
