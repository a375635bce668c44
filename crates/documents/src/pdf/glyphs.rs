//! Collects the characters of a page with their places, in the order in which they are drawn.

use std::collections::HashSet;

use hayro_interpret::font::{Glyph, GlyphRun};
use hayro_interpret::hayro_cmap::{BfString, WritingMode};
use hayro_interpret::hayro_syntax::object::{self, Dict};
use hayro_interpret::kurbo::{Affine, BezPath, Point, Rect, Vec2};
use hayro_interpret::{BlendMode, ClipPath, Device, DrawMode, DrawProps, Image, ImageDrawProps, Paint, SoftMask};
use tabhand_protocol::decoding::decode;

/// A glyph's own coordinates have this many units to the size of its font.
const UNITS: f64 = 1000.0;

pub(super) struct PlacedGlyph {
    pub text: String,
    pub origin: Point,
    /// Of writing. Its length is 1.
    pub direction: Vec2,
    pub width: f64,
    pub size: f64,
}

pub(super) struct GlyphCollector {
    pub glyphs: Vec<PlacedGlyph>,
    pub has_drawing: bool,
    page: Rect,
    /// Each run's text and rounded place. Bold type and shadows are often made by drawing a run twice.
    drawn_runs: HashSet<(String, i64, i64)>,
    /// For each open span of marked content: the text that it stands for, if it says, and its first glyph.
    spans: Vec<Option<(String, usize)>>,
}

impl GlyphCollector {
    pub(super) fn new(page: Rect) -> Self {
        Self { glyphs: Vec::new(), has_drawing: false, page, drawn_runs: HashSet::new(), spans: Vec::new() }
    }

    fn is_repeated(&mut self, run: &[PlacedGlyph]) -> bool {
        let Some(first) = run.first() else { return false };
        let step = first.size / 20.0;
        let text = run.iter().map(|glyph| glyph.text.as_str()).collect();
        let (x, y) = ((first.origin.x / step) as i64, (first.origin.y / step) as i64);
        let mut key = (text, x, y);
        for (right, down) in (-1..=1).flat_map(|right| (-1..=1).map(move |down| (right, down))) {
            (key.1, key.2) = (x.saturating_add(right), y.saturating_add(down));
            if self.drawn_runs.contains(&key) {
                return true;
            }
        }
        self.drawn_runs.insert((key.0, x, y));
        false
    }
}

fn placed(glyph: &Glyph<'_>, transform: Affine, mode: WritingMode) -> PlacedGlyph {
    let [right_x, right_y, up_x, up_y, x, y] = transform.as_coeffs();
    let right = Vec2::new(right_x, right_y);
    let up = Vec2::new(up_x, up_y);
    let advance = match glyph {
        Glyph::Outline(outline) => outline.advance_width(),
        Glyph::Type3(drawn) => drawn.advance_width(),
    };
    let width = advance.map_or(UNITS / 2.0, f64::from) * right.length();
    let mut size = up.length() * UNITS;
    // A font of drawn glyphs may use any scale, and then only its widths tell its size.
    if matches!(glyph, Glyph::Type3(_)) && width > 0.0 && !(0.15..1.6).contains(&(width / size)) {
        size = width * 2.0;
    }
    let (direction, width) = if mode == WritingMode::Vertical { (-up, size) } else { (right, width) };
    PlacedGlyph { text: text_of(glyph), origin: Point::new(x, y), direction: direction.normalize(), width, size }
}

fn text_of(glyph: &Glyph<'_>) -> String {
    match (glyph.as_unicode(), glyph) {
        (Some(BfString::Char(character)), _) => character.to_string(),
        (Some(BfString::String(text)), _) => text,
        // Bitmap fonts name no characters, but keep letters and digits at their usual codes.
        (None, Glyph::Type3(_)) if (0x20..0x7f).contains(&glyph.char_code()) => {
            char::from(glyph.char_code() as u8).to_string()
        }
        (None, _) => char::REPLACEMENT_CHARACTER.to_string(),
    }
}

impl<'a> Device<'a> for GlyphCollector {
    /// Invisible text counts too, since that is how a scan carries its recognised words.
    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, 'a>, props: DrawProps<'a>, _: &DrawMode) {
        let glyphs =
            run.glyphs().iter().map(|glyph| placed(glyph, props.transform * glyph.transform(), run.writing_mode()));
        let is_on_page = |glyph: &PlacedGlyph| {
            glyph.size > 0.0
                && glyph.direction.is_finite()
                && self.page.inflate(glyph.size, glyph.size).contains(glyph.origin)
        };
        let glyphs: Vec<PlacedGlyph> = glyphs.filter(is_on_page).collect();
        self.has_drawing |= glyphs.iter().any(|glyph| !glyph.text.trim().is_empty());
        if !self.is_repeated(&glyphs) {
            self.glyphs.extend(glyphs);
        }
    }

    fn begin_marked_content(&mut self, _: &[u8], properties: Option<&Dict<'_>>) {
        let actual_text = properties.and_then(|properties| properties.get::<object::String<'_>>("ActualText"));
        let text = actual_text.and_then(|text| decode(text.as_bytes()).ok());
        self.spans.push(text.map(|text| (text, self.glyphs.len())));
    }

    fn end_marked_content(&mut self) {
        let Some(Some((text, start))) = self.spans.pop() else { return };
        let mut replaced = self.glyphs.split_off(start.min(self.glyphs.len())).into_iter();
        if let Some(first) = replaced.next() {
            let end_of = |glyph: PlacedGlyph| (glyph.origin - first.origin).dot(first.direction) + glyph.width;
            let width = replaced.map(end_of).fold(first.width, f64::max);
            self.glyphs.push(PlacedGlyph { text, width, ..first });
        }
    }

    fn draw_path(&mut self, _: &BezPath, props: DrawProps<'a>, _: &DrawMode) {
        // Browsers paint even an empty page white.
        self.has_drawing |= !matches!(props.paint, Paint::Color(color) if color.to_rgba().to_rgba8()[..3] == [255; 3]);
    }

    fn draw_image(&mut self, _: Image<'a, '_>, _: ImageDrawProps<'a>) {
        self.has_drawing = true;
    }

    fn push_clip_path(&mut self, _: &ClipPath) {}
    fn pop_clip(&mut self) {}
    fn push_transparency_group(&mut self, _: f32, _: Option<SoftMask<'a>>, _: BlendMode, _: bool, _: bool) {}
    fn pop_transparency_group(&mut self) {}
}
