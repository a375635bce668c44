//! Moves a slider or spin button that the page draws itself. Its arrow keys are the most exact way, and only trying
//! them tells its step.

use tabhand_protocol::inpage::{Disarm, Editing, Paint, Plan, ReadSlider};
use tabhand_protocol::{Error, ErrorCode};

use super::keys::Key;
use super::report::Action;
use crate::call::Call;
use crate::fault::EngineResult;
use crate::tab::Frame;

/// A slider should take both pairs, but many take only those of their own axis.
const ARROWS: [[&str; 2]; 2] = [["ArrowRight", "ArrowLeft"], ["ArrowUp", "ArrowDown"]];
/// An uneven scale takes a few corrections.
const MOST_ROUNDS: usize = 6;
const MOST_STEPS: f64 = 1000.0;
/// A page may take up only one key a frame. Beyond this many, waiting for each would be too slow.
const MOST_SINGLE_STEPS: usize = 30;

/// How many keys to send at a time.
fn bursts(presses: usize) -> Vec<usize> {
    if presses <= MOST_SINGLE_STEPS { vec![1; presses] } else { vec![presses] }
}

impl Call<'_> {
    /// Gets as near as it can. Reading it back tells whether that was near enough.
    pub(super) async fn slide(&self, frame: &Frame, editing: &Editing, action: &mut Action) -> EngineResult<()> {
        let number = |text: &str| text.trim().parse().unwrap_or(f64::NAN);
        let (wanted, mut at) = (number(&editing.expected), number(&editing.before));
        // Sideways, a spin button hands the focus to its neighbour.
        let arrows = if editing.target.role == "spinbutton" { &ARROWS[1..] } else { &ARROWS };
        let mut has_moved = false;
        'keys: for [more, less] in arrows {
            let mut step = None;
            for _ in 0..MOST_ROUNDS {
                let presses = step.map_or((wanted - at).signum(), |step: f64| ((wanted - at) / step).round());
                if at == wanted || !presses.is_normal() {
                    break 'keys;
                }
                if presses.abs() > MOST_STEPS {
                    let message =
                        format!("{} is now at {at}, and more than {MOST_STEPS} steps from {wanted}", editing.target);
                    let error = Error::new(ErrorCode::LimitExceeded, message);
                    return Err(error.with_hint("Get nearer with `press PageUp`, `press End` or the mouse.").into());
                }
                let key = Key::named(if presses > 0.0 { more } else { less }).unwrap_or_default();
                let mut now = at;
                for burst in bursts(presses.abs() as usize) {
                    self.deliver_keys(frame, (0..burst).flat_map(|_| key.stroke()).collect()).await?;
                    frame.call(&Paint {}).await?;
                    now = number(&frame.call(&ReadSlider {}).await?);
                }
                if now == at {
                    break;
                }
                has_moved = true;
                (step, at) = (Some((now - at) / presses), now);
            }
        }
        drop(frame.call(&Disarm {}));
        if at != wanted && !has_moved {
            self.follow(Plan::PressTrack, frame, action).await?;
        }
        Ok(())
    }
}
