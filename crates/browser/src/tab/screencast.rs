//! A tab has one screencast, which background rendering and cameras share.

use std::sync::Arc;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::emulation::SIDES;
use crate::Cdp;
use crate::cdp::events::ScreencastFrame;

/// How every JPEG starts in base64. The frames that only keep a tab rendering are PNG.
const JPEG: &str = "/9j/";

/// The browser drops frames while this many await their acknowledgement.
const MOST_IN_FLIGHT: u32 = 3;

/// A start is refused while the tab is between two documents. The wait doubles, so that a slow browser gets its time.
const FIRST_PICTURE_WITHIN: Duration = Duration::from_millis(300);

/// A tab stops drawing if its shorter side shrinks to no pixels. At this size, that of the slimmest viewport does not.
const SMALLEST_FRAME: u32 = 2 * *SIDES.end() / *SIDES.start();

pub(crate) struct Screencast {
    cdp: Arc<dyn Cdp>,
    /// Without a screencast, a tab that is not on screen draws a frame a second.
    background: bool,
    /// Screenshots under way. Each gives the tab its own shape, which may be too slim to shrink at all.
    screenshots: u32,
    /// The width that each wants. All get the largest.
    cameras: Vec<u32>,
    /// The newest picture, in base64, while a camera is on.
    picture: Option<Arc<str>>,
    /// How many have come since the start, and how many had at the last look.
    pictures: u32,
    seen: u32,
    started: Instant,
    patience: Duration,
}

impl Screencast {
    pub fn new(cdp: Arc<dyn Cdp>) -> Self {
        let (started, patience) = (Instant::now(), FIRST_PICTURE_WITHIN);
        Self {
            cdp,
            background: false,
            screenshots: 0,
            cameras: Vec::new(),
            picture: None,
            pictures: 0,
            seen: 0,
            started,
            patience,
        }
    }

    pub fn keep_rendering(&mut self) {
        self.background = true;
        self.start();
    }

    pub fn add_camera(&mut self, width: u32) {
        let is_widest = self.cameras.iter().all(|other| *other < width);
        self.cameras.push(width);
        if is_widest {
            self.restart();
        }
    }

    pub fn remove_camera(&mut self, width: u32) {
        if let Some(place) = self.cameras.iter().position(|wanted| *wanted == width) {
            self.cameras.swap_remove(place);
        }
        if self.cameras.iter().all(|other| *other < width) {
            self.picture = None;
            self.restart();
        }
    }

    /// Call it just after the screenshot was asked for: a start takes its size from the shape that the tab has then.
    pub fn add_screenshot(&mut self) {
        self.screenshots += 1;
        self.restart_in_background();
    }

    pub fn remove_screenshot(&mut self) {
        self.screenshots -= 1;
        self.restart_in_background();
    }

    pub fn take_frame(&mut self, frame: ScreencastFrame) {
        self.post("Page.screencastFrameAck", json!({"sessionId": frame.session_id}));
        if !self.cameras.is_empty() && frame.data.starts_with(JPEG) {
            self.picture = Some(frame.data.into());
            self.pictures += 1;
            self.patience = FIRST_PICTURE_WITHIN;
        }
    }

    /// When a burst ends, its last frame may have been dropped. A new start sends the page as it is.
    pub fn look(&mut self) -> Option<Arc<str>> {
        if self.pictures >= MOST_IN_FLIGHT && self.pictures == self.seen {
            self.restart();
        } else if self.pictures == 0 && self.started.elapsed() > self.patience {
            self.patience *= 2;
            self.restart();
        }
        self.seen = self.pictures;
        self.picture.clone()
    }

    fn restart_in_background(&mut self) {
        if self.background {
            self.restart();
        }
    }

    fn restart(&mut self) {
        (self.pictures, self.started) = (0, Instant::now());
        self.post("Page.stopScreencast", json!({}));
        self.start();
    }

    fn start(&self) {
        let params = match (self.cameras.iter().max(), self.background) {
            (None, false) => return,
            (_, true) if self.screenshots > 0 => json!({"everyNthFrame": 1000}),
            (None, true) => json!({"maxWidth": SMALLEST_FRAME, "maxHeight": SMALLEST_FRAME, "everyNthFrame": 1000}),
            (Some(width), _) => json!({"format": "jpeg", "quality": 70, "maxWidth": width, "maxHeight": width * 5 / 8}),
        };
        self.post("Page.startScreencast", params);
    }

    fn post(&self, method: &str, params: Value) {
        drop(self.cdp.send(None, method, params));
    }
}
