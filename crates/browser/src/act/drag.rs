//! Drags one element onto another, whether the page uses native drag and drop or follows the mouse itself.

use std::sync::Arc;

use serde_json::{Value, json};
use tabhand_protocol::ErrorCode;
use tabhand_protocol::inpage::{Delivery, Footprint, Gesture, Paint, Spot};
use tabhand_protocol::tools::page::{ActionReport, Button, Drag};

use super::pointer::{Command, Pointer};
use super::report::{failure, receipt, unless_opaque};
use crate::call::Call;
use crate::fault::Step;
use crate::tab::{Element, Frame, Tab};

/// Libraries start a drag only after the pointer has moved some pixels, and sort only on repeated moves.
const FIRST_STEPS: [f64; 3] = [3.0, 8.0, 14.0];
const STEPS_ON_THE_WAY: u8 = 4;

/// Ends the drag however the call ends, so that the page is not left holding something.
struct Grip {
    tab: Arc<Tab>,
    at: Pointer,
    /// The payload, once the browser has started a native drag.
    native: Option<Value>,
    released: bool,
}

impl Grip {
    fn drag_event(&self, kind: &str) -> Option<Command> {
        let data = self.native.as_ref()?;
        Some(("Input.dispatchDragEvent", json!({"type": kind, "x": self.at.x, "y": self.at.y, "data": data})))
    }
}

impl Drop for Grip {
    fn drop(&mut self) {
        if !self.released {
            let (method, params) = self.drag_event("dragCancel").unwrap_or_else(|| self.at.up(Button::Left, 1));
            self.tab.post(method, params);
        }
        self.tab.post("Input.setInterceptDrags", json!({"enabled": false}));
    }
}

/// What was dragged and let snap back keeps stray attributes, so its markup says nothing.
async fn footprints(source: &Element, destination: &Element) -> Step<(String, String)> {
    let of = |Element { frame, node }: &Element, with_markup| frame.call(&Footprint { node: *node, with_markup });
    futures::try_join!(of(source, false), of(destination, true))
}

impl Call<'_> {
    pub async fn drag(&self, Drag { from, to }: Drag) -> Step<ActionReport> {
        let (source, destination) = (self.element(&from).await?, self.element(&to).await?);
        let mut action = self.begin(Some(&destination.frame)).await?;
        // Nothing is picked up until it is known that there is somewhere to put it.
        self.aim(&destination, Gesture::Drop).await?;
        let untouched = footprints(&source, &destination).await?;
        let grabbed = self.land(&source, Gesture::Grab, |at| vec![at.moved(), at.down(Button::Left, 1)]).await?;
        let start = Pointer { held: Some(Button::Left), ..*self.tab.pointer.lock() };
        let mut grip = Grip { tab: Arc::clone(&self.tab), at: start, native: None, released: false };
        self.tab.send("Input.setInterceptDrags", json!({"enabled": true})).await?;
        for step in FIRST_STEPS {
            self.carry(&mut grip, &source.frame, start.x + step, start.y + step / 2.0).await?;
        }
        let (spot, dropped) = self.carry_to(&mut grip, &destination).await?;
        let was_native = grip.native.is_some();
        drop(grip);

        self.settle(&mut action).await?;
        let may_have_unseen_effect = grabbed.spot.opaque || spot.opaque || self.tab.state().activity.made_a_request();
        let mut receipt = receipt("dragged", grabbed.spot.target);
        receipt.summary += &format!(" onto {}", spot.target);
        let (report, in_vain) = self.finish_in_doubt(action, receipt).await?;
        // A mouse button's release arrives anywhere, so only its effect shows that something took it.
        let left_no_trace = async || footprints(&source, &destination).await.is_ok_and(|now| now == untouched);
        if in_vain && (!dropped || (!was_native && !may_have_unseen_effect && left_no_trace().await)) {
            let message = format!("{} did not take the drop", spot.target);
            return Err(failure(ErrorCode::InputNotDelivered, &message, report));
        }
        // A drag that only moves something about leaves the text as it was.
        Ok(unless_opaque(report, !was_native))
    }

    async fn carry_to(&self, grip: &mut Grip, destination: &Element) -> Step<(Spot, bool)> {
        let frame = &destination.frame;
        let (spot, goal) = self.aim(destination, Gesture::Drop).await?;
        let from = grip.at;
        for step in 1..=STEPS_ON_THE_WAY {
            let part = f64::from(step) / f64::from(STEPS_ON_THE_WAY);
            self.carry(grip, frame, from.x + (goal.x - from.x) * part, from.y + (goal.y - from.y) * part).await?;
        }
        self.carry(grip, frame, goal.x, goal.y).await?;
        let release = grip.drag_event("drop").unwrap_or_else(|| grip.at.up(Button::Left, 1));
        grip.released = true;
        let dropped = self.deliver(frame, vec![release]).await? == Delivery::Arrived;
        Ok((spot, dropped))
    }

    async fn carry(&self, grip: &mut Grip, frame: &Frame, x: f64, y: f64) -> Step<()> {
        (grip.at.x, grip.at.y) = (x, y);
        self.send_input(vec![grip.drag_event("dragOver").unwrap_or_else(|| grip.at.moved())]).await?;
        frame.call(&Paint {}).await?;
        let started = self.tab.state().activity.drag.take();
        if started.is_some() {
            grip.native = started;
            self.send_input(grip.drag_event("dragEnter").into_iter().collect()).await?;
        }
        Ok(())
    }
}
