//! Joins glyphs that follow each other along a baseline. A PDF often has no spaces, so gaps tell where words end.
//!
//! Distances are in parts of the font's size.

use hayro_interpret::kurbo::Vec2;

use super::glyphs::PlacedGlyph;
use super::spelling;

const WORD_GAP: f64 = 0.12;
/// Chinese and Japanese have no spaces, and justified lines spread their characters.
const IDEOGRAPH_GAP: f64 = 0.5;
const CELL_GAP: f64 = 1.2;
/// Indices and exponents are within this of the baseline.
const BASELINE_SHIFT: f64 = 0.5;
/// An accent is drawn over its letter, which takes a step back.
const BACKWARD_STEP: f64 = 1.0;
pub(super) const BETWEEN_CELLS: &str = "  ";

/// Measured along its direction of writing and across it, as if the page were turned to read it.
pub(super) struct Line {
    pub text: String,
    pub direction: Vec2,
    pub start: f64,
    pub end: f64,
    /// It grows towards the following lines.
    pub baseline: f64,
    pub size: f64,
}

impl Line {
    fn of(glyph: &PlacedGlyph, direction: Vec2) -> Self {
        let start = direction.dot(glyph.origin.to_vec2());
        let baseline = direction.cross(glyph.origin.to_vec2());
        Self { text: glyph.text.clone(), direction, start, end: start + glyph.width, baseline, size: glyph.size }
    }

    pub(super) fn is_parallel_to(&self, other: &Self) -> bool {
        self.direction.dot(other.direction) > 0.99
    }
}

pub(super) fn of(glyphs: &[PlacedGlyph]) -> Vec<Line> {
    let mut lines: Vec<Line> = Vec::new();
    let mut is_after_space = false;
    let mut previous = None;
    for glyph in glyphs {
        if glyph.text.trim().is_empty() {
            is_after_space |= !glyph.text.is_empty();
            continue;
        }
        match lines.last_mut().zip(previous) {
            Some((line, previous)) if continues(line, previous, glyph) => extend(line, previous, glyph, is_after_space),
            _ => lines.push(Line::of(glyph, glyph.direction)),
        }
        is_after_space = false;
        previous = Some(glyph);
    }
    for line in &mut lines {
        line.text = spelling::plain(&line.text);
    }
    lines
}

fn continues(line: &Line, previous: &PlacedGlyph, glyph: &PlacedGlyph) -> bool {
    let size = line.size.max(glyph.size);
    let step = glyph.origin - previous.origin;
    let shift = (line.direction.cross(glyph.origin.to_vec2()) - line.baseline).abs();
    previous.direction.dot(glyph.direction) > 0.95
        && shift.min(previous.direction.cross(step).abs()) < BASELINE_SHIFT * size
        && previous.direction.dot(step) > -BACKWARD_STEP * size
}

fn extend(line: &mut Line, previous: &PlacedGlyph, glyph: &PlacedGlyph, is_after_space: bool) {
    let next = Line::of(glyph, line.direction);
    let size = previous.size.max(glyph.size);
    let gap = (next.start - line.end) / size;
    let is_among_ideographs =
        line.text.ends_with(spelling::is_ideograph) && next.text.starts_with(spelling::is_ideograph);
    // A footnote's mark must not become one more digit of an amount.
    let is_raised = (previous.size - glyph.size).abs() > 0.1 * size
        && previous.direction.cross(glyph.origin - previous.origin).abs() > 0.15 * size;
    if gap < -0.2 && spelling::put_accent(&mut line.text, &next.text) {
        line.end = line.end.max(next.end);
        return;
    }
    if gap > CELL_GAP {
        line.text.push_str(BETWEEN_CELLS);
    } else if is_after_space
        || gap > if is_among_ideographs { IDEOGRAPH_GAP } else { WORD_GAP }
        || (is_raised && line.text.ends_with(char::is_numeric) && next.text.starts_with(char::is_numeric))
    {
        line.text.push(' ');
    }
    line.text.push_str(&next.text);
    line.end = line.end.max(next.end);
    if next.size > line.size * 1.1 && line.text.chars().nth(4).is_none() {
        // The line began with a footnote's mark, or the like.
        line.baseline = next.baseline;
        line.size = next.size;
    }
}
