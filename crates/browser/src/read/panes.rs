//! Makes a page's scrolling panes and frames as tall as their content, for the time of one picture.

use std::collections::HashMap;

use futures::future::join_all;
use tabhand_protocol::inpage::{CountPartialPanes, ExpandPanes, Measure, NodeId, RestorePanes, TallFrame};

use crate::fault::EngineResult;
use crate::tab::Frame;
use crate::view::PageView;

/// A frame with less of the viewport than this is a part of the page, and not where the page's content is.
const LARGE_SHARE: f64 = 0.25;

/// Puts the page back as it was, however the call ends.
pub(super) struct ExpandedPanes {
    /// The innermost first.
    frames: Vec<Frame>,
    most: f64,
}

impl Drop for ExpandedPanes {
    fn drop(&mut self) {
        self.frames.iter().for_each(|frame| drop(frame.call(&RestorePanes {})));
    }
}

impl ExpandedPanes {
    /// No pane grows by more than `most` pixels.
    pub fn new(most: f64) -> Self {
        Self { frames: Vec::new(), most }
    }

    /// Answers with the number of panes that still show only a part.
    pub async fn expand_for_element(&mut self, frame: &Frame, node: NodeId, full: bool) -> EngineResult<u32> {
        let node = Some(node);
        self.frames.push(frame.clone());
        frame.call(&ExpandPanes { node, full, frames: Vec::new(), most: self.most }).await?;
        frame.call(&CountPartialPanes { node }).await
    }

    /// Answers with the number of panes and frames that still show only a part.
    pub async fn expand_page(&mut self, view: &PageView) -> EngineResult<u32> {
        let mut tall_frames: HashMap<u64, Vec<TallFrame>> = HashMap::new();
        for frame in frames_to_expand(view).await?.into_iter().rev() {
            let frames = tall_frames.remove(&frame.world.document).unwrap_or_default();
            self.frames.push(frame.clone());
            frame.call(&ExpandPanes { node: None, full: true, frames, most: self.most }).await?;
            if let Some(owner) = frame.owner() {
                let tall = TallFrame { node: owner.node, hidden_height: hidden_height(frame).await? };
                tall_frames.entry(owner.frame.world.document).or_default().push(tall);
            }
        }
        let counts = join_all(view.frames.iter().map(|frame| count_partial(frame, view))).await;
        // A frame that has gone meanwhile, as adverts do, hides nothing.
        Ok(counts.into_iter().flatten().sum())
    }

    /// Ends once every pane is scrolled to where it was. A frame that has gone needs nothing.
    pub async fn restore(mut self) {
        let restoring: Vec<_> = self.frames.drain(..).rev().map(|frame| frame.call(&RestorePanes {})).collect();
        join_all(restoring).await;
    }
}

/// The page and its large frames, the outermost first. Chromium would not draw the rest of a frame in another process.
async fn frames_to_expand(view: &PageView) -> EngineResult<Vec<&Frame>> {
    let Some((main, inner)) = view.frames.split_first() else { return Ok(Vec::new()) };
    let viewport = main.call(&Measure { node: None, reveal: false }).await?.visible;
    let mut frames = vec![main];
    for frame in inner.iter().filter(|frame| frame.world.child.is_none()) {
        let Ok(page) = frame.call(&Measure { node: None, reveal: false }).await else { continue };
        if page.visible.width * page.visible.height >= LARGE_SHARE * viewport.width * viewport.height {
            frames.push(frame);
        }
    }
    Ok(frames)
}

async fn hidden_height(frame: &Frame) -> EngineResult<f64> {
    let page = frame.call(&Measure { node: None, reveal: false }).await?;
    Ok(page.page_height - page.visible.height)
}

async fn count_partial(frame: &Frame, view: &PageView) -> EngineResult<u32> {
    let is_blank = frame.world.child.is_some() && !view.on_screen.contains(&frame.world.document);
    if is_blank || (frame.owner().is_some() && hidden_height(frame).await? > 1.0) {
        return Ok(1);
    }
    frame.call(&CountPartialPanes { node: None }).await
}
