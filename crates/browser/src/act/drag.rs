//! Drags one element onto another, whether the page uses native drag and drop or follows the mouse itself.
//!
//! The pointer jumps from the source to the target. Lists that sort while something is dragged over them keep it if the
//! drag ends anywhere else, so it must cross none on the way.

use std::sync::Arc;

use serde_json::{Value, json};
use tabhand_protocol::inpage::{
    AimDrop, CheckDrop, Delivery, Disarm, DragEnd, FindWayBack, FollowDrag, Gesture, NoteHome, PlanDrop, Quiet,
    ReadDrag, Spot,
};
use tabhand_protocol::tools::page::{ActionReport, Button, Drag, Receipt};
use tabhand_protocol::{Error, ErrorCode};

use super::pointer::{Command, Pointer};
use super::reach::{Goal, Judgement};
use super::report::{Action, receipt, unless_opaque};
use crate::call::{Call, USABLE_WITHIN};
use crate::fault::{EngineResult, Fault, past_dialog};
use crate::tab::{Element, Frame, Tab};

/// Some libraries start a drag only after the button has been held still. A long press that opens a menu takes longer.
const LONGEST_HOLD_MS: u32 = 350;
/// Others start one only after the pointer has moved some pixels.
const FIRST_STEPS: [f64; 3] = [3.0, 8.0, 14.0];
/// Pixels short of the goal. Libraries sort only on repeated moves, and by their direction.
const LAST_STEPS: [f64; 3] = [4.0, 2.0, 0.0];
/// A target that shifts under the pointer more often than this will never hold still.
const MOST_APPROACHES: usize = 5;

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
        Some(self.at.drag_event(kind, self.native.as_ref()?))
    }

    /// `kind` is how a native drag ends.
    fn release(&mut self, kind: &str) -> Command {
        self.released = true;
        self.drag_event(kind).unwrap_or_else(|| self.at.up(Button::Left, 1))
    }
}

impl Drop for Grip {
    fn drop(&mut self) {
        if !self.released {
            let (method, params) = self.release("dragCancel");
            self.tab.post(method, params);
        }
        self.tab.post("Input.setInterceptDrags", json!({"enabled": false}));
    }
}

struct Dragging {
    source: Element,
    /// Absent while the page has not drawn it.
    target: Option<Element>,
    written_target: String,
    /// Present while the source is held.
    grip: Option<Grip>,
    progress: Progress,
    /// It may have done something that no text shows.
    may_be_unseen: bool,
}

enum Progress {
    NotMoved,
    AlreadyThere(Box<Receipt>),
    Carried(Box<Carried>),
}

struct Carried {
    frame: Frame,
    grabbed: Spot,
    spot: Spot,
    /// The page saw the drop or the release.
    was_taken: bool,
    /// A mouse button's release arrives anywhere, so only its effect shows that something took it.
    needs_effect: bool,
}

impl Goal for Dragging {
    async fn act(&mut self, call: &Call<'_>, action: &mut Action) -> EngineResult<()> {
        let source = &self.source;
        source.frame.call(&NoteHome { node: source.node }).await?;
        if let Some(target) = &self.target
            && call.plan_drop(Some(source), target, true).await?
        {
            let mut receipt = receipt("did not drag", source.state().await?.target);
            receipt.summary += &format!(": it is already under {}", target.state().await?.target);
            self.progress = Progress::AlreadyThere(Box::new(receipt));
            return Ok(());
        }
        let (grabbed, grip) = call.pick_up(source, action).await?;
        let grip = self.grip.insert(grip);
        let (frame, spot) = match call.carry_to_target(grip, source, self.target.clone(), &self.written_target).await {
            Err(Fault::Failed(error) | Fault::NotYet(error)) => {
                let message = format!("the drag of {} was cancelled: {}", grabbed.target, error.message);
                return Err(Error { message, ..error }.into());
            }
            carried => carried?,
        };
        action.frame = Some(frame.clone());
        let needs_effect = grip.native.is_none() && !grabbed.opaque && !spot.opaque;
        self.progress = Progress::Carried(Box::new(Carried { frame, grabbed, spot, was_taken: false, needs_effect }));
        Ok(())
    }

    async fn end(&mut self, call: &Call<'_>, _action: &mut Action, _gave_up: bool) -> EngineResult<()> {
        let Some(mut grip) = self.grip.take() else { return Ok(()) };
        let Progress::Carried(carried) = &mut self.progress else {
            return call.put_back(grip, &self.source.frame).await;
        };
        carried.was_taken = call.deliver(&carried.frame, vec![grip.release("drop")]).await? == Delivery::Arrived;
        self.may_be_unseen = grip.native.is_none() || !carried.was_taken;
        Ok(())
    }

    async fn judge(&mut self, action: &Action) -> EngineResult<Option<Judgement>> {
        let carried = match &self.progress {
            Progress::NotMoved => return Err(Fault::new(ErrorCode::Internal, "the drag never began")),
            Progress::AlreadyThere(receipt) => return Ok(Some(Judgement::Reached(Receipt::clone(receipt), None))),
            Progress::Carried(carried) => carried,
        };
        let Carried { frame, grabbed, spot, was_taken, needs_effect } = &**carried;
        let end = if action.aftermath.in_transit { None } else { past_dialog(frame.call(&ReadDrag {}).await)? };
        let made_a_request = frame.tab.state().activity.made_a_request();
        let dragged = &grabbed.target;
        let target = &spot.target;
        let mut receipt = receipt("dragged", dragged.clone());
        receipt.summary += &format!(" onto {target}");
        let rejected = |message: String| Judgement::Missed(Error::new(ErrorCode::ValueRejected, message));
        let not_taken = format!("{target} did not take the drop, and {dragged} has not moved");
        let not_taken = Error::new(ErrorCode::InputNotDelivered, not_taken);
        if end == Some(DragEnd::AtTarget) {
            self.may_be_unseen = false;
        }
        Ok(Some(match end {
            Some(DragEnd::Returned) => rejected(format!("{dragged} reached {target}, but the page put it back")),
            Some(DragEnd::Elsewhere { title }) => {
                rejected(format!("{dragged} ended under {title:?}, and not at {target}"))
            }
            Some(DragEnd::Unmoved { .. }) if !*was_taken => Judgement::Missed(not_taken),
            Some(DragEnd::Unmoved { left_trace: false }) if *needs_effect && !made_a_request => {
                Judgement::Doubtful(receipt, not_taken)
            }
            // Whatever else changed may only have followed the pointer.
            Some(DragEnd::Unmoved { .. }) if self.may_be_unseen => Judgement::Unread(receipt),
            _ => Judgement::Reached(receipt, None),
        }))
    }
}

impl Call<'_> {
    pub async fn drag(&self, Drag { from, to }: Drag) -> EngineResult<ActionReport> {
        let source = self.element(&from).await?;
        let target = self.target_before_drag(&to).await?;
        let frame = target.as_ref().unwrap_or(&source).frame.clone();
        let progress = Progress::NotMoved;
        let mut dragging = Dragging { source, target, written_target: to, grip: None, progress, may_be_unseen: false };
        let report = self.reach(&frame, &mut dragging).await?;
        // A drag that only moves something about leaves the text as it was.
        Ok(unless_opaque(report, dragging.may_be_unseen))
    }

    /// `None` for one that the page may draw only once the drag has started.
    async fn target_before_drag(&self, written: &str) -> EngineResult<Option<Element>> {
        let was_shown = self.context.approved.as_ref().is_some_and(|shown| shown.target(written).is_some());
        match self.element(written).await {
            Err(Fault::NotYet(error)) if error.code == ErrorCode::TargetNotFound && !was_shown => Ok(None),
            found => found.map(Some),
        }
    }

    /// True if the source is there already. Files have no source.
    pub(super) async fn plan_drop(
        &self,
        source: Option<&Element>,
        target: &Element,
        is_early: bool,
    ) -> EngineResult<bool> {
        let is_local = source.is_some_and(|source| source.frame.world.document == target.frame.world.document);
        let plan = PlanDrop { node: target.node, is_local, is_early };
        self.retry_for(USABLE_WITHIN, || target.frame.call(&plan)).await
    }

    /// Waits until the planned target is in sight, and arms its guard.
    pub(super) async fn aim_drop(&self, frame: &Frame, is_literal: bool) -> EngineResult<(Spot, Pointer)> {
        let attempt = || async {
            let spot = frame.call(&AimDrop { is_literal }).await?;
            let at = Pointer::at(frame.to_viewport(spot.point, true).await?);
            Ok((spot, at))
        };
        self.retry_for(USABLE_WITHIN, attempt).await
    }

    async fn pick_up(&self, source: &Element, action: &mut Action) -> EngineResult<(Spot, Grip)> {
        let grabbed = self.land(source, Gesture::Grab, |at| vec![at.moved(), at.down(Button::Left, 1)]).await?;
        let start = Pointer { held: Some(Button::Left), ..*self.tab.pointer.lock() };
        let mut grip = Grip { tab: Arc::clone(&self.tab), at: start, native: None, released: false };
        self.tab.send("Input.setInterceptDrags", json!({"enabled": true})).await?;
        let activity = source.frame.call(&Quiet { ms: LONGEST_HOLD_MS }).await?;
        action.aftermath.absorb(&source.frame, activity);
        for step in FIRST_STEPS {
            if grip.native.is_none() {
                self.carry(&mut grip, &source.frame, start.x + step, start.y + step / 2.0).await?;
            }
        }
        Ok((grabbed.spot, grip))
    }

    /// Leaves the pointer where the drop belongs.
    async fn carry_to_target(
        &self,
        grip: &mut Grip,
        source: &Element,
        known: Option<Element>,
        written: &str,
    ) -> EngineResult<(Frame, Spot)> {
        let Element { frame, .. } = match known {
            Some(target) => target,
            None => {
                let target = self.element(written).await?;
                self.plan_drop(Some(source), &target, false).await?;
                target
            }
        };
        let mut is_literal = false;
        for _ in 0..MOST_APPROACHES {
            let (spot, goal) = self.aim_drop(&frame, is_literal).await?;
            self.approach(grip, &frame, goal).await?;
            let check = frame.call(&CheckDrop {}).await?;
            if !check.is_on_target {
                continue;
            }
            // Some pages accept no drop, and act on where the drag ends. So the last try is released in any case.
            if grip.native.is_none() || check.is_accepted || is_literal {
                return Ok((frame, spot));
            }
            is_literal = true;
        }
        Err(Fault::new(ErrorCode::NotActionable, "its target keeps moving away from the pointer"))
    }

    /// Lets go where the drag began, which also undoes any sorting on the way.
    async fn put_back(&self, mut grip: Grip, frame: &Frame) -> EngineResult<()> {
        let home = frame.to_viewport(frame.call(&FindWayBack {}).await?, false).await?;
        self.approach(&mut grip, frame, Pointer::at(home)).await?;
        self.deliver(frame, vec![grip.release("dragCancel")]).await?;
        // This guard holds back clicks even after the release.
        drop(frame.call(&Disarm {}));
        Ok(())
    }

    async fn approach(&self, grip: &mut Grip, frame: &Frame, goal: Pointer) -> EngineResult<()> {
        let dx = goal.x - grip.at.x;
        let dy = goal.y - grip.at.y;
        let distance = dx.hypot(dy).max(1.0);
        for short in LAST_STEPS {
            self.carry(grip, frame, goal.x - dx * short / distance, goal.y - dy * short / distance).await?;
        }
        *self.tab.pointer.lock() = goal;
        Ok(())
    }

    async fn carry(&self, grip: &mut Grip, frame: &Frame, x: f64, y: f64) -> EngineResult<()> {
        grip.at = Pointer { x, y, ..grip.at };
        self.send_input(vec![grip.drag_event("dragOver").unwrap_or_else(|| grip.at.moved())]).await?;
        frame.call(&FollowDrag {}).await?;
        let started = self.tab.state().activity.drag.take();
        if started.is_some() {
            grip.native = started;
            self.send_input(grip.drag_event("dragEnter").into_iter().collect()).await?;
        }
        Ok(())
    }
}
