//! Keeps a screenshot of photos within what providers take. Its size in pixels stays, since the model points by them.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use image::codecs::jpeg::JpegEncoder;
use tabhand_agent::Image;

/// In base64. A page of text stays well below it, and so stays a sharp PNG.
const LARGE: usize = 1 << 20;
/// Anthropic's limit on one image, which is the lowest.
const MAX_BASE64_BYTES: usize = 5 << 20;

/// One that cannot be compressed stays as it is, and the agent goes on without it if the provider refuses it.
pub async fn compress_if_large(image: &mut Image) {
    if image.base64.len() <= LARGE {
        return;
    }
    let original = image.base64.clone();
    if let Ok(Some(jpeg)) = tokio::task::spawn_blocking(move || to_jpeg(&original)).await
        && jpeg.len() < image.base64.len()
    {
        *image = Image { media_type: "image/jpeg".into(), base64: jpeg.into() };
    }
}

fn to_jpeg(base64: &str) -> Option<String> {
    let pixels = image::load_from_memory(&BASE64_STANDARD.decode(base64).ok()?).ok()?.into_rgb8();
    [80, 50, 20].into_iter().find_map(|quality| {
        let mut bytes = Vec::new();
        pixels.write_with_encoder(JpegEncoder::new_with_quality(&mut bytes, quality)).ok()?;
        Some(BASE64_STANDARD.encode(bytes)).filter(|jpeg| jpeg.len() <= MAX_BASE64_BYTES)
    })
}
