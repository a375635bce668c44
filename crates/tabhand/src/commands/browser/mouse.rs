//! The grammar of scrolling and raw mouse input.

use clap::{Args, Subcommand};
use tabhand_protocol::Result;
use tabhand_protocol::tools::PageCall;
use tabhand_protocol::tools::page::{self, Button, MouseAction};

use super::by_name;
use crate::cli::usage;

/// Scroll the page or a target, or bring a target into view
#[derive(Args)]
#[command(override_usage = "tabhand scroll [up|down|left|right|top|bottom] [PIXELS] [TARGET]")]
#[command(
    after_help = "Examples:\n  tabhand scroll down 500\n  tabhand scroll bottom '#messages'\n  tabhand scroll @e40"
)]
pub struct Scroll {
    #[arg(hide = true, num_args = 0..=3)]
    words: Vec<String>,
}

impl Scroll {
    pub fn into_call(self) -> Result<PageCall> {
        let mut scroll = page::Scroll::default();
        for word in self.words {
            let repeated = match (by_name(&word), word.parse()) {
                (Ok(direction), _) => scroll.direction.replace(direction).is_some(),
                (_, Ok(pixels)) => scroll.pixels.replace(pixels).is_some(),
                _ => scroll.target.replace(word).is_some(),
            };
            if repeated {
                return Err(usage("scroll takes one direction, one whole number of pixels and one target"));
            }
        }
        if scroll.target.is_none() || scroll.pixels.is_some() {
            scroll.direction.get_or_insert(page::Direction::Down);
        }
        Ok(scroll.into())
    }
}

/// Raw mouse input at viewport coordinates, for canvases
#[derive(Subcommand)]
#[command(
    after_help = "Examples:\n  tabhand mouse click 320 240\n  tabhand mouse move 10 20\n  tabhand mouse down\n  tabhand mouse wheel -300"
)]
pub enum Mouse {
    /// Move the pointer
    #[command(after_help = "Example:\n  tabhand mouse move 320 240")]
    Move {
        #[arg(value_parser = finite)]
        x: f64,
        #[arg(value_parser = finite)]
        y: f64,
    },
    /// Click at a point
    #[command(after_help = "Example:\n  tabhand mouse click 320 240 right")]
    Click(Point),
    /// Double-click at a point
    #[command(after_help = "Example:\n  tabhand mouse dblclick 320 240")]
    Dblclick(Point),
    /// Press a button where the pointer is
    #[command(after_help = "Example:\n  tabhand mouse down")]
    Down(Held),
    /// Release a button where the pointer is
    #[command(after_help = "Example:\n  tabhand mouse up")]
    Up(Held),
    /// Turn the wheel where the pointer is
    #[command(allow_negative_numbers = true)]
    #[command(after_help = "Example:\n  tabhand mouse wheel -300")]
    Wheel {
        #[arg(value_parser = finite)]
        dy: f64,
        #[arg(value_parser = finite)]
        dx: Option<f64>,
    },
}

#[derive(Args)]
pub struct Point {
    #[arg(value_parser = finite)]
    x: f64,
    #[arg(value_parser = finite)]
    y: f64,
    #[command(flatten)]
    held: Held,
}

#[derive(Args)]
pub struct Held {
    /// left, right or middle
    #[arg(default_value = "left", value_parser = by_name::<Button>)]
    button: Button,
}

impl Mouse {
    pub fn into_call(self) -> PageCall {
        let plain = |action| page::Mouse { action, ..page::Mouse::default() };
        let at =
            |action, Point { x, y, held }| page::Mouse { x: Some(x), y: Some(y), button: held.button, ..plain(action) };
        PageCall::Mouse(match self {
            Self::Move { x, y } => page::Mouse { x: Some(x), y: Some(y), ..plain(MouseAction::Move) },
            Self::Click(point) => at(MouseAction::Click, point),
            Self::Dblclick(point) => at(MouseAction::Dblclick, point),
            Self::Down(Held { button }) => page::Mouse { button, ..plain(MouseAction::Down) },
            Self::Up(Held { button }) => page::Mouse { button, ..plain(MouseAction::Up) },
            Self::Wheel { dy, dx } => page::Mouse { dy: Some(dy), dx, ..plain(MouseAction::Wheel) },
        })
    }
}

/// JSON would turn NaN and infinity into null.
pub fn finite(text: &str) -> Result<f64> {
    text.parse().ok().filter(|number: &f64| number.is_finite()).ok_or_else(|| usage("expected a number"))
}
