//! Clicks and hovers, and the aiming that every pointer action shares.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use futures::future::try_join_all;
use serde_json::{Value, json};
use tabhand_protocol::inpage::{Aim, Aimed, Delivery, Disarm, Gesture, Hovered, Paint, Point, Spot};
use tabhand_protocol::tools::page::{ActionReport, Button, Click, DoubleClick, Hover, Receipt};
use tabhand_protocol::{Error, ErrorCode};
use tokio::time::Instant;

use super::keys::Modifiers;
use super::report::{failure, never_reached, receipt, unless_opaque, with_report};
use crate::call::{Call, USABLE_WITHIN};
use crate::fault::{EngineResult, Fault};
use crate::tab::{Element, Frame};

/// A button that pulses is never still. After this it is pressed anyway, and the guard checks the press.
const STILL_WITHIN: Duration = Duration::from_millis(1500);
/// Input that missed its target changed nothing, so it is safe to aim again, but a page should not see much of it.
const MOST_MISSES: usize = 3;

pub(crate) type Command = (&'static str, Value);

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Pointer {
    pub x: f64,
    pub y: f64,
    pub held: Option<Button>,
    pub modifiers: Modifiers,
}

impl Pointer {
    pub fn at(point: Point) -> Self {
        Self { x: point.x, y: point.y, ..Self::default() }
    }

    pub fn event(self, kind: &str, button: Option<Button>, clicks: u8) -> Command {
        let buttons = self.held.map_or(0, |held| match held {
            Button::Left => 1,
            Button::Right => 2,
            Button::Middle => 4,
        });
        let button = button.or(self.held).map_or(json!("none"), |button| json!(button));
        let params = json!({
            "type": kind, "x": self.x, "y": self.y, "button": button, "buttons": buttons,
            "clickCount": clicks, "modifiers": self.modifiers.0, "force": if buttons == 0 { 0.0 } else { 0.5 },
        });
        ("Input.dispatchMouseEvent", params)
    }

    pub fn wheel(self, dx: f64, dy: f64) -> Command {
        let (method, mut params) = self.event("mouseWheel", None, 0);
        params["deltaX"] = dx.into();
        params["deltaY"] = dy.into();
        (method, params)
    }

    /// An event of a native drag that carries `data`.
    pub fn drag_event(self, kind: &str, data: &Value) -> Command {
        ("Input.dispatchDragEvent", json!({"type": kind, "x": self.x, "y": self.y, "data": data}))
    }

    pub fn moved(self) -> Command {
        self.event("mouseMoved", None, 0)
    }

    pub fn down(self, button: Button, clicks: u8) -> Command {
        Self { held: Some(button), ..self }.event("mousePressed", Some(button), clicks)
    }

    pub fn up(self, button: Button, clicks: u8) -> Command {
        Self { held: None, ..self }.event("mouseReleased", Some(button), clicks)
    }

    pub fn clicks(self, button: Button, count: u8) -> Vec<Command> {
        let presses = (1..=count).flat_map(|nth| [self.down(button, nth), self.up(button, nth)]);
        [self.moved()].into_iter().chain(presses).collect()
    }
}

/// A gesture that reached its target.
pub(crate) struct Landed {
    pub spot: Spot,
    /// The target took the press, but no click followed on it.
    pub press_only: bool,
}

fn landing(delivery: Delivery, spot: Spot) -> EngineResult<Landed> {
    let target = &spot.target;
    let why = match delivery {
        Delivery::Arrived => return Ok(Landed { spot, press_only: false }),
        Delivery::Pressed => return Ok(Landed { spot, press_only: true }),
        Delivery::Unseen => return Err(never_reached(format!("the input never reached {target}"))),
        Delivery::Slipped => {
            format!(
                "{target} moved away, or was removed or covered, between the press and the release, so it was not clicked"
            )
        }
        Delivery::ClickedOnce => {
            format!("{target} was clicked once, and then was no longer there, so the second click was held back")
        }
        Delivery::Blocked { by } => {
            format!("the press would have landed on {by}, not on {target}, so it was held back")
        }
    };
    Err(Fault::new(ErrorCode::InputNotDelivered, why))
}

impl Frame {
    /// What its armed guard saw. Call this before the input is sent, and await it afterwards.
    pub(super) fn delivery(&self) -> impl Future<Output = EngineResult<Delivery>> {
        let earlier = self.arrivals();
        async move {
            // A guard that has told of an arrival holds nothing back, and is left for the action's end to disarm.
            let asked = async { self.call(&Disarm {}).await };
            tokio::select! {
                biased;
                () = self.arrival_after(earlier) => Ok(Delivery::Arrived),
                // The page may have been left between its telling and our question.
                verdict = asked => if self.arrivals() > earlier { Ok(Delivery::Arrived) } else { verdict },
            }
        }
    }
}

impl Call<'_> {
    pub async fn click(&self, Click { target, button, modifiers }: Click) -> EngineResult<ActionReport> {
        let modifiers = match modifiers {
            Some(written) => Modifiers::parse(&written, self.is_on_a_mac().await?)?,
            None => Modifiers::default(),
        };
        let verb = match button {
            Button::Left => "clicked",
            Button::Right => "right-clicked",
            Button::Middle => "middle-clicked",
        };
        self.pointer_action(&target, verb, Gesture::Click, |at| Pointer { modifiers, ..at }.clicks(button, 1)).await
    }

    pub async fn double_click(&self, DoubleClick { target }: DoubleClick) -> EngineResult<ActionReport> {
        self.pointer_action(&target, "double-clicked", Gesture::DoubleClick, |at| at.clicks(Button::Left, 2)).await
    }

    pub async fn hover(&self, Hover { target }: Hover) -> EngineResult<ActionReport> {
        self.pointer_action(&target, "hovered over", Gesture::Hover, |at| vec![at.moved()]).await
    }

    async fn pointer_action(
        &self,
        target: &str,
        verb: &str,
        gesture: Gesture,
        input: impl Fn(Pointer) -> Vec<Command>,
    ) -> EngineResult<ActionReport> {
        let element = self.element(target).await?;
        let action = self.begin(Some(&element.frame)).await?;
        let Landed { spot, press_only } = match self.land(&element, gesture, input).await {
            // A press alone may have changed the page.
            Err(Fault::Failed(error)) if error.code == ErrorCode::InputNotDelivered && self.context.input_sent() => {
                return Err(with_report(error, self.finish(action, Receipt::default()).await?));
            }
            landed => landed?,
        };
        if !press_only && !spot.opaque {
            return self.finish(action, receipt(verb, spot.target)).await;
        }
        let (report, changed_nothing) = self.finish_in_doubt(action, receipt(verb, spot.target.clone())).await?;
        if press_only && changed_nothing && !spot.opaque {
            let whole = if gesture == Gesture::DoubleClick { "double click" } else { "click" };
            let message =
                format!("{} took the press, but was replaced or covered before it became a {whole}", spot.target);
            return Err(failure(ErrorCode::InputNotDelivered, &message, report));
        }
        Ok(unless_opaque(report, spot.opaque))
    }

    /// A plain click, as a step of another action.
    pub async fn click_on(&self, element: &Element) -> EngineResult<Landed> {
        self.land(element, Gesture::Click, |at| at.clicks(Button::Left, 1)).await
    }

    /// The one loop of every pointer action: aim, send, and start again for as long as nothing has reached the page.
    pub async fn land(
        &self,
        element: &Element,
        gesture: Gesture,
        input: impl Fn(Pointer) -> Vec<Command>,
    ) -> EngineResult<Landed> {
        let started = Instant::now();
        let attempts = AtomicUsize::new(0);
        let misses = AtomicUsize::new(0);
        let attempt = || async {
            let is_first = attempts.fetch_add(1, Ordering::Relaxed) == 0;
            let aim = Aim { node: element.node, gesture, still: started.elapsed() < STILL_WITHIN, is_first };
            let (spot, at) = self.aim(&element.frame, &aim).await?;
            let earlier_input = self.context.input_sent();
            let delivery = self.deliver(&element.frame, input(at)).await?;
            let was_held_back = matches!(delivery, Delivery::Blocked { .. });
            if was_held_back {
                self.context.set_input_sent(earlier_input);
            }
            let missed = was_held_back || (delivery == Delivery::Unseen && gesture == Gesture::Hover);
            match landing(delivery, spot) {
                Err(Fault::Failed(error)) if missed && misses.fetch_add(1, Ordering::Relaxed) + 1 < MOST_MISSES => {
                    Err(Fault::NotYet(error))
                }
                landed => landed,
            }
        };
        self.retry_for(USABLE_WITHIN, attempt).await
    }

    /// Finds where the target can be hit now, and arms its guard.
    async fn aim(&self, frame: &Frame, aim: &Aim) -> EngineResult<(Spot, Pointer)> {
        let spot = match frame.call(aim).await? {
            Aimed::Ready { spot } => spot,
            Aimed::HoverFirst { point, reason } => {
                self.rest_pointer(Pointer::at(frame.to_viewport(point, true).await?)).await?;
                return Err(Fault::NotYet(Error::new(ErrorCode::NotActionable, frame.with_refs(&reason))));
            }
        };
        let at = Pointer::at(frame.to_viewport(spot.point, true).await?);
        // The browser routes input to frames by what it last drew, and a guard only sees its own frame.
        if frame.owner().is_some() {
            self.rest_pointer(at).await?;
            if !frame.call(&Hovered {}).await? {
                Frame::main(&self.tab).await?.call(&Paint {}).await?;
                let message = format!("the pointer does not reach {} in its frame", spot.target);
                return Err(Fault::NotYet(Error::new(ErrorCode::InputNotDelivered, message)));
            }
        }
        *self.tab.pointer.lock() = at;
        Ok((spot, at))
    }

    /// A move on the way to a target, which does not count as the action's input.
    async fn rest_pointer(&self, at: Pointer) -> EngineResult<()> {
        *self.tab.pointer.lock() = at;
        let (method, params) = at.moved();
        self.tab.send(method, params).await.map(drop)
    }

    /// Sends input in one burst: waiting for each event would cost a frame apiece.
    pub async fn send_input(&self, input: Vec<Command>) -> EngineResult<()> {
        self.context.mark_input_sent();
        let sent: Vec<_> = input.into_iter().map(|(method, params)| self.tab.send(method, params)).collect();
        try_join_all(sent).await.map(drop)
    }

    /// Sends input, and asks the frame's armed guard what became of it.
    pub async fn deliver(&self, frame: &Frame, input: Vec<Command>) -> EngineResult<Delivery> {
        let delivery = frame.delivery();
        let sent = self.send_input(input).await;
        match (delivery.await, sent) {
            // Only the page's own handlers open a dialog in answer to input.
            (Ok(Delivery::Arrived) | Err(Fault::Dialog(_)), _) | (_, Err(Fault::Dialog(_))) => Ok(Delivery::Arrived),
            (Ok(verdict), Ok(())) => Ok(verdict),
            (Err(fault), _) | (_, Err(fault)) => Err(fault),
        }
    }
}
