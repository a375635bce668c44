//! A PDF's pages as text, or one of them as a picture.

mod glyphs;
mod layout;
mod lines;
mod painter;
mod spelling;

use hayro_interpret::hayro_syntax::object::{Array, Dict, Stream};
use hayro_interpret::hayro_syntax::page::Page;
use hayro_interpret::hayro_syntax::{LoadPdfError, Pdf};
use hayro_interpret::kurbo::{Affine, Rect};
use hayro_interpret::{Context, Device, InterpreterCache, InterpreterSettings, TransformExt, interpret_page};
use memchr::memmem;

use crate::document::{PdfPage, Picture};
use crate::limits::MAX_PDF_PAGES;
use crate::refusal::{Outcome, Refusal};

const DAMAGED_PAGE: &str = "[This page is damaged, and some or all of its text is missing.]";

pub(crate) fn pages(bytes: Vec<u8>) -> Outcome<Vec<PdfPage>> {
    let pdf = open(bytes)?;
    let cache = InterpreterCache::new();
    let mut pages = Vec::new();
    for page in pdf.pages().iter() {
        let mut collector = glyphs::GlyphCollector::new(area_of(page, 1.0));
        play(page, 1.0, &cache, &mut collector);
        let mut text = layout::text(lines::of(&collector.glyphs));
        // Glyphs that name no character are only a drawing of text.
        if text.chars().all(|character| character.is_whitespace() || character == char::REPLACEMENT_CHARACTER) {
            text.clear();
        }
        if has_damaged_content(page) {
            text = format!("{DAMAGED_PAGE}\n{text}").trim_end().to_owned();
        }
        pages.push(PdfPage { is_scanned: text.is_empty() && collector.has_drawing, text });
    }
    Ok(pages)
}

pub(crate) fn picture(bytes: Vec<u8>, number: u32) -> Outcome<Picture> {
    let pdf = open(bytes)?;
    let pages = pdf.pages();
    let page = number.checked_sub(1).and_then(|index| pages.get(index as usize));
    painter::picture_of(page.ok_or(Refusal::NoSuchPage { wanted: number, pages: pages.len() })?)
}

/// The library repairs what it can in silence, so a file with parts missing has to be told here.
fn open(bytes: Vec<u8>) -> Outcome<Pdf> {
    // Servers append all sorts of things to a PDF, but an object after the last end mark belongs to a cut part.
    // A simple writer may stop at the trailer, which also comes after all objects.
    let after_end = memmem::rfind(&bytes, b"%%EOF").or(memmem::rfind(&bytes, b"trailer")).map(|end| &bytes[end..]);
    if after_end.is_none_or(|rest| memmem::find(rest, b" 0 obj").is_some()) {
        return Err(Refusal::damaged("its end is missing"));
    }
    let pdf = Pdf::new(bytes).map_err(|cause| match cause {
        LoadPdfError::Decryption(_) => Refusal::Password,
        LoadPdfError::Invalid => Refusal::damaged("its pages cannot be found"),
    })?;
    let found = pdf.pages().len();
    if found > MAX_PDF_PAGES {
        return Err(Refusal::TooManyPages);
    }
    let catalog = pdf.xref().get::<Dict<'_>>(pdf.xref().root_id());
    let declared = catalog.and_then(|catalog| catalog.get::<Dict<'_>>("Pages")?.get::<usize>("Count")).unwrap_or(found);
    if found < declared || found == 0 {
        return Err(Refusal::damaged(format!("{found} of its {declared} pages are there")));
    }
    Ok(pdf)
}

fn has_damaged_content(page: &Page<'_>) -> bool {
    let is_whole = |stream: &Stream<'_>| stream.raw_data().is_empty() || stream.decoded().is_ok();
    if let Some(streams) = page.raw().get::<Array<'_>>("Contents") {
        return streams.iter::<Stream<'_>>().filter(is_whole).count() < streams.raw_iter().count();
    }
    match page.raw().get::<Stream<'_>>("Contents") {
        Some(stream) => !is_whole(&stream),
        None => page.raw().get_ref("Contents").is_some(),
    }
}

fn area_of(page: &Page<'_>, scale: f64) -> Rect {
    let (width, height) = page.render_dimensions();
    Rect::new(0.0, 0.0, f64::from(width) * scale, f64::from(height) * scale)
}

/// The device gets the page upright, with its origin at the top left.
fn play<'a>(page: &Page<'a>, scale: f64, cache: &InterpreterCache<'a>, device: &mut impl Device<'a>) {
    let transform = Affine::scale(scale) * page.initial_transform(true).to_kurbo();
    let mut context = Context::new(transform, area_of(page, scale), cache, page.xref(), InterpreterSettings::default());
    interpret_page(page, &mut context, device);
}
