//! Screenshots and PDFs.

use std::io::Cursor;
use std::path::{Path, PathBuf};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use futures::future::try_join_all;
use serde_json::json;
use tabhand_protocol::ErrorCode;
use tabhand_protocol::inpage::{Dress, Measure, NodeId, Paint, Place, Rect};
use tabhand_protocol::tools::page::{Capture, ImageSize, Pdf, Refs, Screenshot};

use super::panes::ExpandedPanes;
use crate::act::{outline, save};
use crate::call::Call;
use crate::cdp::answers::{Base64File, LayoutMetrics};
use crate::fault::{EngineResult, Fault};
use crate::files::{file_error, make_parent};
use crate::tab::{Frame, PDF};

/// Models scale anything larger down themselves, and charge for it first.
const LONGEST_SIDE: f64 = 1568.0;
/// The most that model providers accept, for a picture of a whole page.
const TALLEST: f64 = 7900.0;
/// Text in a whole page that is scaled down further could not be read, so the rest is cut off.
const SMALLEST_SCALE: f64 = 0.5;

/// Takes the masks and labels off the page again, however the call ends.
struct Dressed(Vec<Frame>);

impl Drop for Dressed {
    fn drop(&mut self) {
        self.0.iter().for_each(|frame| drop(frame.call(&Dress { labels: None })));
    }
}

impl Call<'_> {
    pub async fn screenshot(&self, Screenshot { target, full, labels, path }: Screenshot) -> EngineResult<Capture> {
        image_format(path.as_deref())?;
        let (frame, node) = self.scope_of(target.as_deref()).await?;
        let mut panes = ExpandedPanes::new(TALLEST / SMALLEST_SCALE);
        let partial_panes = match node {
            Some(node) => panes.expand_for_element(&frame, node, full).await?,
            None if full => panes.expand_page(&outline(&self.tab, None).await?).await?,
            None => 0,
        };
        let mut capture = self.take_picture(&frame, node, full, labels, path).await?;
        panes.restore().await;
        capture.image = capture.image.map(|image| ImageSize { partial_panes, ..image });
        Ok(capture)
    }

    async fn take_picture(
        &self,
        frame: &Frame,
        node: Option<NodeId>,
        full: bool,
        labels: bool,
        path: Option<PathBuf>,
    ) -> EngineResult<Capture> {
        let format = image_format(path.as_deref())?;
        let corners = frame.call(&Measure { node, reveal: true }).await?.corners;
        let metrics = self.tab.ask::<LayoutMetrics>("Page.getLayoutMetrics", json!({}));
        let page = Frame::main(&self.tab).await?.call(&Measure { node: None, reveal: false }).await?;
        let mut area = match (node, full) {
            (Some(_), _) => {
                let area = frame.area_in_viewport(&corners).await?;
                Rect {
                    x: (area.x + page.visible.x).floor(),
                    y: (area.y + page.visible.y).floor(),
                    width: area.width.ceil(),
                    height: area.height.ceil(),
                }
            }
            (None, true) => Rect { x: 0.0, y: 0.0, width: page.page_width.min(TALLEST), height: page.page_height },
            (None, false) => page.visible,
        };
        if area.width < 1.0 || area.height < 1.0 {
            return Err(Fault::new(ErrorCode::NotActionable, "the target takes up no room on the page"));
        }
        let tallest = if full || node.is_some() { TALLEST } else { LONGEST_SIDE };
        let scale = (LONGEST_SIDE / area.width).min((tallest / area.height).max(SMALLEST_SCALE)).min(1.0);
        let cut = area.height * scale > TALLEST + 1.0;
        area.height = area.height.min(TALLEST / scale);
        let inside = |start: f64, size: f64, visible_start: f64, visible_size: f64| {
            start >= visible_start && start + size <= visible_start + visible_size + 1.0
        };
        let beyond = !inside(area.x, area.width, page.visible.x, page.visible.width)
            || !inside(area.y, area.height, page.visible.y, page.visible.height);

        let (_dressed, refs) = self.dress(labels, beyond).await?;
        // The clip is measured before the browser's zoom, which the user may have set for this site.
        let zoom = metrics.await?.css_visual_viewport.zoom.unwrap_or(1.0);
        let [x, y, width, height] = [area.x, area.y, area.width, area.height].map(|length| (length * zoom).round());
        let clip = json!({"x": x, "y": y, "width": width, "height": height, "scale": scale / page.pixel_ratio});
        let params = json!({"format": format, "quality": 85, "clip": clip, "captureBeyondViewport": beyond, "optimizeForSpeed": false});
        let (mut capture, bytes) =
            self.keep(self.tab.screenshot(params).await?, format!("image/{format}"), path).await?;
        let size = image::ImageReader::new(Cursor::new(bytes))
            .with_guessed_format()
            .ok()
            .and_then(|reader| reader.into_dimensions().ok());
        let (width, height) = size.ok_or_else(|| Fault::Browser("its screenshot is not a picture".to_owned()))?;
        let scale = (f64::from(width) / area.width * 1000.0).round() / 1000.0;
        capture.image = Some(ImageSize { width, height, scale, cut, partial_panes: 0 });
        Ok(Capture { refs, ..capture })
    }

    pub async fn pdf(&self, Pdf { path }: Pdf) -> EngineResult<Capture> {
        // Printing it would give a picture of the viewer.
        if self.tab.state().shows_pdf() {
            let path = self.context.unless_taken(self.context.destination(&path)?);
            let bytes = save(self.copy_shown_file().await?, &path).await?.bytes.unwrap_or_default();
            let (mime, path) = (PDF.to_owned(), Some(path));
            return Ok(Capture { mime, bytes, path, data: None, image: None, refs: Refs::new() });
        }
        let _dressed = self.dress(false, false).await?;
        let printed = self.tab.ask("Page.printToPDF", json!({"printBackground": true})).await?;
        Ok(self.keep(printed, PDF.to_owned(), Some(path)).await?.0)
    }

    async fn dress(&self, with_labels: bool, whole_page: bool) -> EngineResult<(Dressed, Refs)> {
        let view = outline(&self.tab, None).await?;
        let (mut labels, refs) =
            view.labels(|line| with_labels && !line.covered && (whole_page || line.place == Place::On));
        let dressed = Dressed(view.frames);
        let dress = |frame: &Frame| {
            frame.call(&Dress { labels: Some(labels.remove(&frame.world.document).unwrap_or_default()) })
        };
        let dressing: Vec<_> = dressed.0.iter().map(dress).collect();
        let changed = try_join_all(dressing).await?;
        // A frame in another process draws on its own time. Off screen it does not, and the wait takes seconds: only
        // a mask or a label is worth that, in case the frame shows after all.
        let behind = dressed.0.iter().zip(changed).filter(|(frame, changed)| {
            frame.world.child.is_some() && (*changed || view.on_screen.contains(&frame.world.document))
        });
        let painting: Vec<_> = behind.map(|(frame, _)| frame.call(&Paint {})).collect();
        try_join_all(painting).await?;
        Ok((dressed, refs))
    }

    async fn keep(&self, file: Base64File, mime: String, path: Option<PathBuf>) -> EngineResult<(Capture, Vec<u8>)> {
        let bytes = BASE64_STANDARD
            .decode(&file.data)
            .map_err(|cause| Fault::Browser(format!("its file is damaged: {cause}")))?;
        let path = path.map(|path| self.context.destination(&path)).transpose()?;
        let path = path.map(|path| self.context.unless_taken(path));
        if let Some(path) = &path {
            make_parent(path).await?;
            tokio::fs::write(path, &bytes).await.map_err(file_error("write", path))?;
        }
        let data = path.is_none().then_some(file.data);
        Ok((Capture { mime, bytes: bytes.len() as u64, path, data, image: None, refs: Refs::new() }, bytes))
    }
}

fn image_format(path: Option<&Path>) -> EngineResult<&'static str> {
    match path.and_then(Path::extension).map(|extension| extension.to_string_lossy().to_lowercase()).as_deref() {
        None | Some("png") => Ok("png"),
        Some("jpg" | "jpeg") => Ok("jpeg"),
        Some("webp") => Ok("webp"),
        Some(other) => {
            Err(Fault::new(ErrorCode::InvalidParams, format!("a screenshot is .png, .jpg or .webp, not .{other}")))
        }
    }
}
