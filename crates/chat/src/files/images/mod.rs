//! Makes an attached image fit for a model: upright, small, and without its metadata.

mod heic;
pub mod screenshots;

use std::io::Cursor;
use std::path::Path;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use image::codecs::jpeg::JpegEncoder;
use image::imageops::FilterType;
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Rgb, RgbImage};
use tabhand_protocol::{Caller, Error, ErrorCode, Result};

const MAX_SIDE: u32 = 2000;
const MAX_BYTES: usize = 512 << 10;
const MAX_INPUT_BYTES: u64 = 50 << 20;
/// Twice a good phone's photo. A small file that claims more is a decompression bomb.
const MAX_PIXELS: u64 = 100_000_000;

pub struct Prepared {
    pub name: String,
    pub mime: &'static str,
    pub bytes: Vec<u8>,
}

pub async fn from_path(path: &Path, caller: &Caller) -> Result<Prepared> {
    let path = caller.cwd.as_deref().map_or_else(|| path.to_owned(), |cwd| cwd.join(path));
    let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let unreadable = |cause| Error::new(ErrorCode::FileError, format!("cannot read {}: {cause}", path.display()));
    let metadata = tokio::fs::metadata(&path).await.map_err(unreadable)?;
    if !metadata.is_file() {
        return Err(Error::new(ErrorCode::FileError, format!("{} is not a file", path.display())));
    }
    if metadata.len() > MAX_INPUT_BYTES {
        return Err(too_large(format!("{name} is larger than {} MiB", MAX_INPUT_BYTES >> 20)));
    }
    prepare(name, tokio::fs::read(&path).await.map_err(unreadable)?, caller).await
}

pub async fn from_base64(name: String, base64: &str, caller: &Caller) -> Result<Prepared> {
    let bytes = BASE64_STANDARD.decode(base64).map_err(|cause| not_an_image(&name, &cause))?;
    prepare(name, bytes, caller).await
}

pub async fn prepare(name: String, mut bytes: Vec<u8>, caller: &Caller) -> Result<Prepared> {
    if heic::is_heic(&bytes) {
        heic::sizes(&bytes).try_for_each(|size| check_size(&name, size))?;
        bytes = heic::to_jpeg(&name, &bytes, caller).await?;
    }
    let work = tokio::task::spawn_blocking(move || {
        let (image, lossless) = decode(&name, &bytes)?;
        let (mime, bytes) = shrink(image, lossless).map_err(|cause| not_an_image(&name, &cause))?;
        Ok(Prepared { name, mime, bytes })
    });
    work.await.map_err(|cause| Error::new(ErrorCode::Internal, format!("reading an image failed: {cause}")))?
}

/// The pixels, upright, and whether they came from a PNG.
fn decode(name: &str, bytes: &[u8]) -> Result<(DynamicImage, bool)> {
    let broken = |cause: ImageError| not_an_image(name, &cause);
    let format = image::guess_format(bytes).map_err(broken)?;
    let mut decoder = ImageReader::with_format(Cursor::new(bytes), format).into_decoder().map_err(broken)?;
    check_size(name, decoder.dimensions())?;
    let orientation = decoder.orientation().map_err(broken)?;
    let mut image = DynamicImage::from_decoder(decoder).map_err(broken)?;
    if image.width().max(image.height()) > MAX_SIDE {
        image = image.resize(MAX_SIDE, MAX_SIDE, FilterType::Triangle);
    }
    image.apply_orientation(orientation);
    Ok((image, format == ImageFormat::Png))
}

/// Encoding the pixels afresh is what drops the metadata.
fn shrink(image: DynamicImage, lossless: bool) -> Result<(&'static str, Vec<u8>), ImageError> {
    let mut image = DynamicImage::from(on_white(&image));
    let mut bytes = Vec::new();
    if lossless {
        image.write_to(Cursor::new(&mut bytes), ImageFormat::Png)?;
        if bytes.len() <= MAX_BYTES {
            return Ok(("image/png", bytes));
        }
    }
    loop {
        for quality in [85, 60] {
            bytes.clear();
            image.write_with_encoder(JpegEncoder::new_with_quality(&mut bytes, quality))?;
            if bytes.len() <= MAX_BYTES {
                return Ok(("image/jpeg", bytes));
            }
        }
        let side = image.width().max(image.height()) * 3 / 4;
        image = image.resize(side, side, FilterType::Triangle);
    }
}

/// Dropping the alpha channel would turn dark text on a clear background into a black square.
fn on_white(image: &DynamicImage) -> RgbImage {
    if !image.color().has_alpha() {
        return image.to_rgb8();
    }
    let pixels = image.to_rgba8();
    RgbImage::from_fn(pixels.width(), pixels.height(), |x, y| {
        let [red, green, blue, alpha] = pixels.get_pixel(x, y).0.map(u16::from);
        Rgb([red, green, blue].map(|channel| (channel * alpha / 255 + 255 - alpha) as u8))
    })
}

fn check_size(name: &str, (width, height): (u32, u32)) -> Result<()> {
    if u64::from(width) * u64::from(height) > MAX_PIXELS {
        let limit = MAX_PIXELS / 1_000_000;
        return Err(too_large(format!("{name} claims {width}×{height} pixels, and the limit is {limit} million")));
    }
    Ok(())
}

fn too_large(message: String) -> Error {
    Error::new(ErrorCode::LimitExceeded, message).with_hint("Attach a smaller copy.")
}

fn not_an_image(name: &str, cause: &dyn std::error::Error) -> Error {
    Error::new(ErrorCode::InvalidParams, format!("{name} cannot be read as an image: {cause}"))
        .with_hint("Attach a PNG, JPEG, WebP or HEIC file.")
}

#[cfg(test)]
mod tests {
    use image::{ImageEncoder, Rgba, RgbaImage};

    use super::*;

    async fn prepared(image: impl Into<DynamicImage>, format: ImageFormat) -> Prepared {
        let mut bytes = Vec::new();
        image.into().write_to(Cursor::new(&mut bytes), format).unwrap();
        prepare("a".into(), bytes, &Caller::default()).await.unwrap()
    }

    async fn refusal(bytes: Vec<u8>) -> Error {
        prepare("a".into(), bytes, &Caller::default()).await.err().unwrap()
    }

    #[tokio::test]
    async fn a_photo_is_turned_upright_and_loses_its_exif() {
        let turn_right = b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0at home";
        let left_is_white = RgbImage::from_fn(64, 32, |x, _| Rgb([if x < 32 { 255 } else { 0 }; 3]));
        let mut photo = Vec::new();
        let mut encoder = JpegEncoder::new(&mut photo);
        encoder.set_exif_metadata(turn_right.to_vec()).unwrap();
        left_is_white.write_with_encoder(encoder).unwrap();

        let bytes = prepare("a".into(), photo, &Caller::default()).await.unwrap().bytes;
        let upright = image::load_from_memory(&bytes).unwrap().to_luma8();
        assert_eq!(upright.dimensions(), (32, 64));
        assert!(upright.get_pixel(16, 4).0[0] > 200 && upright.get_pixel(16, 60).0[0] < 50);
        assert!(!String::from_utf8_lossy(&bytes).contains("at home"));
    }

    #[tokio::test]
    async fn a_large_noisy_image_is_cut_to_both_limits() {
        let mut state = 1u32;
        let noise = RgbImage::from_fn(2010, 120, |_, _| {
            state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            Rgb([(state >> 24) as u8, (state >> 16) as u8, (state >> 8) as u8])
        });
        let result = prepared(noise, ImageFormat::Png).await;
        assert!(result.bytes.len() <= MAX_BYTES && result.mime == "image/jpeg");
        assert_eq!(image::load_from_memory(&result.bytes).unwrap().width(), MAX_SIDE);
    }

    #[tokio::test]
    async fn a_clear_background_becomes_white() {
        let result = prepared(RgbaImage::from_pixel(8, 8, Rgba([0; 4])), ImageFormat::WebP).await;
        assert!(image::load_from_memory(&result.bytes).unwrap().to_luma8().get_pixel(0, 0).0[0] > 250);
    }

    #[tokio::test]
    async fn a_decompression_bomb_is_refused_by_its_header() {
        let mut jpeg = prepared(RgbImage::new(8, 8), ImageFormat::Jpeg).await.bytes;
        let frame = jpeg.windows(2).position(|marker| marker == [0xff, 0xc0]).unwrap();
        jpeg[frame + 5..frame + 9].copy_from_slice(&[0x27, 0x11, 0x27, 0x10]);
        assert!(refusal(jpeg).await.message.contains("10000×10001"));
        let heic = b"\0\0\0\x10ftypheic\0\0\0\0\0\0\0\x14ispe\0\0\0\0\0\x01\0\0\0\x01\0\0";
        assert_eq!(refusal(heic.to_vec()).await.code, ErrorCode::LimitExceeded);
    }

    #[tokio::test]
    async fn other_files_are_refused_with_the_formats_that_work() {
        for bytes in [&b""[..], b"GIF89a", b"\x89PNG\r\n\x1a\ncut"] {
            assert!(refusal(bytes.to_vec()).await.hint.contains("PNG, JPEG, WebP or HEIC"));
        }
    }

    #[tokio::test]
    async fn heic_without_a_converter_names_what_to_install() {
        assert!(refusal(b"\0\0\0\x10ftypheic\0\0\0\0".to_vec()).await.hint.contains("ImageMagick"));
    }
}
