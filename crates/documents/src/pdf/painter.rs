//! Draws a page well enough to read a scan: pictures, shapes and glyphs, with their clips. Gradients and patterns are
//! grey, and blending is left out. The library's own renderer does all that, but has large dependencies.

use hayro_interpret::font::{Glyph, GlyphRun};
use hayro_interpret::hayro_syntax::page::Page;
use hayro_interpret::kurbo::{Affine, BezPath, PathEl, Vec2};
use hayro_interpret::{
    BlendMode, ClipPath, Device, DrawMode, DrawProps, FillRule, Image, ImageData, ImageDrawProps, InterpreterCache,
    LumaData, Paint, SoftMask,
};
use image::codecs::jpeg::JpegEncoder;
use image::{ExtendedColorType, RgbaImage};
use tiny_skia::{FilterQuality, IntSize, Mask, PathBuilder, Pixmap, PixmapPaint, Stroke, Transform};

use super::{area_of, play};
use crate::document::Picture;
use crate::limits::MAX_PICTURE_SIDE;
use crate::refusal::{Outcome, Refusal};

const JPEG_QUALITY: u8 = 85;
const GREY: [u8; 4] = [128, 128, 128, 96];

pub(super) fn picture_of(page: &Page<'_>) -> Outcome<Picture> {
    let scale = f64::from(MAX_PICTURE_SIDE) / area_of(page, 1.0).size().max_side();
    let area = area_of(page, scale);
    let [width, height] = [area.width(), area.height()].map(|side| (side.round() as u32).clamp(1, MAX_PICTURE_SIDE));
    let mut canvas = Pixmap::new(width, height).expect("the size is small and not zero");
    canvas.fill(tiny_skia::Color::WHITE);
    let mut painter = Painter { canvas, clips: Vec::new(), opacities: Vec::new(), has_lost_picture: false };
    play(page, scale, &InterpreterCache::new(), &mut painter);
    if painter.has_lost_picture {
        return Err(Refusal::damaged("a picture on the page cannot be decoded"));
    }

    let colors: Vec<u8> = painter.canvas.data().chunks(4).flat_map(|pixel| &pixel[..3]).copied().collect();
    let mut bytes = Vec::new();
    let mut encoder = JpegEncoder::new_with_quality(&mut bytes, JPEG_QUALITY);
    encoder.encode(&colors, width, height, ExtendedColorType::Rgb8).map_err(Refusal::damaged)?;
    Ok(Picture { media_type: "image/jpeg".to_owned(), bytes, width, height })
}

struct Painter {
    canvas: Pixmap,
    /// Each is already cut by those before it.
    clips: Vec<Mask>,
    opacities: Vec<f32>,
    has_lost_picture: bool,
}

impl Painter {
    fn opacity(&self) -> f32 {
        self.opacities.iter().product()
    }

    /// `transform` takes the square from 0 to 1 to the picture's place.
    fn draw_pixels(&mut self, mut pixels: RgbaImage, transform: Affine) {
        // Sampling a large scan would drop its thin strokes, so it is averaged down first.
        let [right_x, right_y, down_x, down_y, ..] = transform.as_coeffs();
        let width = (Vec2::new(right_x, right_y).length().ceil() as u32).min(pixels.width()).max(1);
        let height = (Vec2::new(down_x, down_y).length().ceil() as u32).min(pixels.height()).max(1);
        if (width, height) != pixels.dimensions() {
            pixels = image::imageops::thumbnail(&pixels, width, height);
        }
        let Some(pixmap) = IntSize::from_wh(width, height).and_then(|size| Pixmap::from_vec(pixels.into_raw(), size))
        else {
            return;
        };
        let transform = transform * Affine::scale_non_uniform(1.0 / f64::from(width), 1.0 / f64::from(height));
        let paint = PixmapPaint { opacity: self.opacity(), quality: FilterQuality::Bilinear, ..PixmapPaint::default() };
        self.canvas.draw_pixmap(0, 0, pixmap.as_ref(), &paint, converted_transform(transform), self.clips.last());
    }
}

impl<'a> Device<'a> for Painter {
    fn draw_path(&mut self, path: &BezPath, props: DrawProps<'a>, mode: &DrawMode) {
        let Some(path) = converted_path(path) else { return };
        let [red, green, blue, alpha] = color_of(&props.paint);
        let mut paint = tiny_skia::Paint::default();
        paint.set_color_rgba8(red, green, blue, (f32::from(alpha) * self.opacity()) as u8);
        let transform = converted_transform(props.transform);
        if let DrawMode::Fill(rule) | DrawMode::FillAndStroke(rule, _) = mode {
            self.canvas.fill_path(&path, &paint, converted_rule(*rule), transform, self.clips.last());
        }
        if let DrawMode::Stroke(stroke) | DrawMode::FillAndStroke(_, stroke) = mode {
            let stroke = Stroke { width: stroke.line_width, ..Stroke::default() };
            self.canvas.stroke_path(&path, &paint, &stroke, transform, self.clips.last());
        }
    }

    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, 'a>, props: DrawProps<'a>, mode: &DrawMode) {
        if matches!(mode, DrawMode::Invisible) {
            return;
        }
        for glyph in run.glyphs() {
            match &**glyph {
                Glyph::Outline(outline) => {
                    self.draw_path(&(glyph.transform() * outline.outline()), props.clone(), mode)
                }
                Glyph::Type3(drawn) => drawn.interpret(self, props.transform, glyph.transform(), &props.paint),
            }
        }
    }

    fn draw_image(&mut self, image: Image<'a, '_>, props: ImageDrawProps<'a>) {
        let transform = props.transform * Affine::scale_non_uniform(image.width().into(), image.height().into());
        let mut pixels = None;
        match image {
            Image::Stencil(stencil) => {
                stencil.with_stencil(|mask, paint| pixels = Some(stencil_pixels(&mask, paint)), None)
            }
            Image::Raster(raster) => {
                raster.with_rgba(|colors, mask| pixels = Some(raster_pixels(&colors, mask.as_ref())), None)
            }
        }
        match pixels {
            Some(pixels) => self.draw_pixels(pixels, transform),
            None => self.has_lost_picture = true,
        }
    }

    fn push_clip_path(&mut self, clip: &ClipPath) {
        let mut mask = Mask::new(self.canvas.width(), self.canvas.height()).expect("the canvas has this size");
        if let Some(path) = converted_path(&clip.path) {
            let rule = converted_rule(clip.fill);
            match self.clips.last() {
                Some(outer) => {
                    mask.clone_from(outer);
                    mask.intersect_path(&path, rule, false, Transform::identity());
                }
                None => mask.fill_path(&path, rule, false, Transform::identity()),
            }
        }
        self.clips.push(mask);
    }

    fn pop_clip(&mut self) {
        self.clips.pop();
    }

    fn push_transparency_group(&mut self, opacity: f32, _: Option<SoftMask<'a>>, _: BlendMode, _: bool, _: bool) {
        self.opacities.push(opacity);
    }

    fn pop_transparency_group(&mut self) {
        self.opacities.pop();
    }
}

fn stencil_pixels(mask: &LumaData, paint: &Paint<'_>) -> RgbaImage {
    let [red, green, blue, _] = color_of(paint);
    RgbaImage::from_fn(mask.width, mask.height, |x, y| {
        premultiplied([red, green, blue], mask.data[y as usize * mask.width as usize + x as usize])
    })
}

/// Scanners often put a sharp mask of the letters over coarse colours, so the finer of the two sets the size.
fn raster_pixels(colors: &ImageData, mask: Option<&LumaData>) -> RgbaImage {
    let width = colors.width().max(mask.map_or(0, |mask| mask.width)) as usize;
    let height = colors.height().max(mask.map_or(0, |mask| mask.height)) as usize;
    RgbaImage::from_fn(width as u32, height as u32, |x, y| {
        let index_in = |own_width: u32, own_height: u32| {
            y as usize * own_height as usize / height * own_width as usize + x as usize * own_width as usize / width
        };
        let index = index_in(colors.width(), colors.height());
        let color = match colors {
            ImageData::Rgb(rgb) => [rgb.data[index * 3], rgb.data[index * 3 + 1], rgb.data[index * 3 + 2]],
            ImageData::Luma(grey) => [grey.data[index]; 3],
        };
        premultiplied(color, mask.map_or(u8::MAX, |mask| mask.data[index_in(mask.width, mask.height)]))
    })
}

fn premultiplied([red, green, blue]: [u8; 3], alpha: u8) -> image::Rgba<u8> {
    let faded = |channel: u8| (u16::from(channel) * u16::from(alpha) / 255) as u8;
    image::Rgba([faded(red), faded(green), faded(blue), alpha])
}

fn color_of(paint: &Paint<'_>) -> [u8; 4] {
    match paint {
        Paint::Color(color) => color.to_rgba().to_rgba8(),
        Paint::Pattern(_) => GREY,
    }
}

fn converted_rule(rule: FillRule) -> tiny_skia::FillRule {
    match rule {
        FillRule::NonZero => tiny_skia::FillRule::Winding,
        FillRule::EvenOdd => tiny_skia::FillRule::EvenOdd,
    }
}

fn converted_transform(transform: Affine) -> Transform {
    let [right_x, right_y, down_x, down_y, x, y] = transform.as_coeffs().map(|number| number as f32);
    Transform::from_row(right_x, right_y, down_x, down_y, x, y)
}

fn converted_path(path: &BezPath) -> Option<tiny_skia::Path> {
    let mut builder = PathBuilder::new();
    for element in path.elements() {
        match *element {
            PathEl::MoveTo(to) => builder.move_to(to.x as f32, to.y as f32),
            PathEl::LineTo(to) => builder.line_to(to.x as f32, to.y as f32),
            PathEl::QuadTo(via, to) => builder.quad_to(via.x as f32, via.y as f32, to.x as f32, to.y as f32),
            PathEl::CurveTo(first, second, to) => {
                builder.cubic_to(
                    first.x as f32,
                    first.y as f32,
                    second.x as f32,
                    second.y as f32,
                    to.x as f32,
                    to.y as f32,
                );
            }
            PathEl::ClosePath => builder.close(),
        }
    }
    builder.finish()
}
