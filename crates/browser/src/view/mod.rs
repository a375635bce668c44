//! The page as text: gathered from all its frames, cut to a budget, and compared.

mod diff;
mod fold;
mod layout;
mod pdf;
mod print;
mod tokens;
mod tree;

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use futures::FutureExt;
use futures::future::{BoxFuture, join_all};
use tabhand_protocol::inpage::{FrameView, Line, LineKind, NodeId, NodeLabel, Place, View, ViewStyle};
use tabhand_protocol::tools::page::{RefInfo, Refs};
use tabhand_protocol::{Error, ErrorCode};
use tokio::time::timeout;

pub(crate) use self::diff::Difference;
pub(crate) use self::fold::SeenNavigation;
pub(crate) use self::pdf::PdfText;
pub(crate) use self::print::{Printed, Scope};
pub use self::tokens::estimate as estimate_tokens;
use crate::fault::{EngineResult, Fault};
use crate::refs::without_marks;
use crate::tab::Frame;

/// Each closed shadow root inside another takes one more look.
pub(crate) const MOST_CLOSED_ROOT_DEPTH: usize = 8;
/// One stuck advert must not take the whole page's view with it.
const CHILD_FRAME_PATIENCE: Duration = Duration::from_secs(4);

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct ViewLine {
    /// With the script's node marks.
    pub text: String,
    pub document: u64,
    pub place: Place,
    pub kind: Option<LineKind>,
    pub covered: bool,
    pub ticking: bool,
}

impl ViewLine {
    /// It is ours, about the page, and so proves nothing.
    pub fn is_remark(&self) -> bool {
        self.kind == Some(LineKind::Remark)
    }

    fn is_main_content(&self) -> bool {
        !matches!(self.kind, Some(LineKind::Navigation | LineKind::Aside))
    }
}

pub(crate) struct PageView {
    pub url: String,
    pub title: String,
    pub status: Option<u16>,
    /// Any of its frames is.
    pub is_loading: bool,
    pub lines: Vec<ViewLine>,
    /// The outermost first.
    pub frames: Vec<Frame>,
    /// The documents of those that are in the viewport.
    pub on_screen: Vec<u64>,
    nodes: HashMap<(u64, NodeId), RefInfo>,
    /// The fields that are marked as invalid.
    invalid: HashSet<(u64, NodeId)>,
    /// Items of a huge page that were too far from the viewport to be read.
    pub unread: u32,
    /// It shows a PDF of which some words could not be read.
    pub lacks_pdf_text: bool,
}

impl PageView {
    /// The view of a frame, with those of the frames inside it in their places.
    pub fn take(frame: Frame, request: View) -> BoxFuture<'static, EngineResult<Self>> {
        async move {
            let mut own = frame.call(&request).await?;
            for _ in 0..MOST_CLOSED_ROOT_DEPTH {
                if !own.suspects || !frame.open_closed_roots().await? {
                    break;
                }
                own = frame.call(&request).await?;
            }
            if own.unsure && frame.ask_tree().await? {
                own = frame.call(&request).await?;
            }
            if own.is_pdf && request.style != ViewStyle::Bare {
                let (lines, is_whole) = pdf::lines(&frame, &own.url, request.near).await;
                let viewer = Self::assemble(frame, FrameView { lines: Vec::new(), ..own }, Vec::new());
                return Ok(Self { lines, lacks_pdf_text: !is_whole, ..viewer });
            }
            let inner = View { root: None, ..request };
            let children = (own.lines.iter().filter_map(|line| line.frame))
                .map(|node| in_child_frame(&frame, node, |child| Self::take(child, inner.clone())));
            let children = join_all(children).await.into_iter().collect::<EngineResult<Vec<_>>>()?;
            Ok(Self::assemble(frame, own, children))
        }
        .boxed()
    }

    fn assemble(frame: Frame, own: FrameView, children: Vec<Option<Self>>) -> Self {
        let FrameView { url, title, status, is_loading, lines, nodes, secrets, unread, .. } = own;
        secrets.iter().for_each(|secret| frame.tab.shared.secrets.lock().learn(secret));
        let document = frame.world.document;
        let invalid = nodes.iter().filter(|node| node.invalid).map(|node| (document, node.id)).collect();
        let nodes =
            nodes.into_iter().map(|node| ((document, node.id), RefInfo { role: node.role, name: node.name })).collect();
        let (frames, on_screen) = (vec![frame], vec![document]);
        let mut view = Self {
            url,
            title,
            status,
            is_loading,
            lines: Vec::new(),
            frames,
            on_screen,
            nodes,
            invalid,
            unread,
            lacks_pdf_text: false,
        };
        let mut children = children.into_iter();
        for Line { text, place, kind, covered, ticking, frame } in lines {
            let line = ViewLine { text, document, place, kind, covered, ticking };
            match frame.and_then(|_| children.next()) {
                None => view.lines.push(line),
                Some(None) => {
                    view.lines.push(ViewLine { text: line.text + " (not loaded, or not responding)", ..line })
                }
                Some(Some(child)) => view.splice(line, child),
            }
        }
        view
    }

    fn splice(&mut self, owner: ViewLine, child: Self) {
        let (place, covered, indent) = (owner.place, owner.covered, if owner.text.is_empty() { "" } else { "  " });
        if !child.lines.is_empty() {
            self.lines.push(owner);
        }
        self.lines.extend(child.lines.into_iter().map(|line| ViewLine {
            text: format!("{indent}{}", line.text),
            place: if place == Place::On { line.place } else { place },
            covered: covered || line.covered,
            ..line
        }));
        self.frames.extend(child.frames);
        if place == Place::On {
            self.on_screen.extend(child.on_screen);
        }
        self.nodes.extend(child.nodes);
        self.invalid.extend(child.invalid);
        self.unread += child.unread;
        self.is_loading |= child.is_loading;
        self.lacks_pdf_text |= child.lacks_pdf_text;
    }

    /// Nothing sets them apart but clocks, and elements that were drawn anew as they were.
    pub fn says_the_same_as(&self, other: &Self) -> bool {
        let same = |(ours, theirs): (&ViewLine, &ViewLine)| {
            let words = |line: &ViewLine| without_marks(&line.text);
            let without_digits = |line: &ViewLine| words(line).replace(|c: char| c.is_ascii_digit(), "");
            ours.text == theirs.text
                || words(ours) == words(theirs)
                || ((ours.ticking || theirs.ticking) && without_digits(ours) == without_digits(theirs))
        };
        (self.document(), &self.url, self.lines.len()) == (other.document(), &other.url, other.lines.len())
            && self.lines.iter().zip(&other.lines).all(same)
    }

    pub fn is_invalid(&self, document: u64, node: NodeId) -> bool {
        self.invalid.contains(&(document, node))
    }

    pub fn document(&self) -> u64 {
        self.frames[0].world.document
    }

    /// The refs on the chosen lines, as labels to draw in each document.
    pub fn labels(&self, chosen: impl Fn(&ViewLine) -> bool) -> (HashMap<u64, Vec<NodeLabel>>, Refs) {
        let (mut labels, mut refs) = (HashMap::<_, Vec<_>>::new(), Refs::new());
        for line in self.lines.iter().filter(|line| chosen(line)) {
            self.expand(line, |id, node, info| {
                labels.entry(line.document).or_default().push(NodeLabel { node, text: id.clone() });
                refs.insert(id, info.clone());
            });
        }
        (labels, refs)
    }

    /// A line with its marks turned into refs, each of which `shown` is told of.
    fn expand(&self, line: &ViewLine, mut shown: impl FnMut(String, NodeId, &RefInfo)) -> String {
        let frame = self.frames.iter().find(|frame| frame.world.document == line.document).unwrap_or(&self.frames[0]);
        frame.tab.shared.refs.lock().expand(frame, &line.text, |number, node| {
            if let Some(info) = self.nodes.get(&(line.document, node)) {
                shown(format!("e{number}"), node, info);
            }
        })
    }

    /// The frame that has the most lines.
    pub fn fullest_frame(mut self) -> Frame {
        let lines_in = |frame: &Frame| self.lines.iter().filter(|line| line.document == frame.world.document).count();
        let fullest = (0..self.frames.len()).rev().max_by_key(|at| lines_in(&self.frames[*at]));
        self.frames.swap_remove(fullest.unwrap_or_default())
    }

    pub fn is_behind_modal(&self) -> bool {
        self.lines.iter().any(|line| line.covered)
    }

    /// What a dialog covers is not shown, but neither is it gone: "Delete it?" must not pass for the deletion.
    pub fn uncovered_if(mut self, wanted: bool) -> Self {
        self.lines.iter_mut().for_each(|line| line.covered &= !wanted);
        self
    }

    /// All that a person could read, without refs.
    pub fn words(&self) -> String {
        let lines = self.lines.iter().filter(|line| !line.covered && !line.is_remark());
        lines.map(|line| without_marks(&line.text)).collect::<Vec<_>>().join("\n")
    }

    /// The lines of a view in the Markdown style, with single blank lines between blocks.
    pub fn markdown(&self) -> String {
        let mut lines: Vec<&str> = Vec::new();
        let mut fenced = false;
        for line in self.lines.iter().filter(|line| !line.covered) {
            let follows_text = lines.last().is_some_and(|last| !last.is_empty());
            if line.kind == Some(LineKind::Heading) && follows_text {
                lines.push("");
            }
            fenced ^= line.text == "```";
            if !line.text.is_empty() || follows_text || fenced {
                lines.push(&line.text);
            }
        }
        lines.join("\n").trim_end().to_owned()
    }
}

/// Does some work in a child frame. `None` if that frame is stuck or on its way to another document.
pub(crate) async fn in_child_frame<T, F: Future<Output = EngineResult<T>>>(
    parent: &Frame,
    node: NodeId,
    work: impl Fn(Frame) -> F,
) -> EngineResult<Option<T>> {
    // A frame that has just navigated has a new document to look at.
    for _ in 0..2 {
        match timeout(CHILD_FRAME_PATIENCE, async { work(parent.inside(node).await?).await }).await {
            Ok(Ok(done)) => return Ok(Some(done)),
            Ok(Err(Fault::DocumentGone)) => {}
            Ok(Err(Fault::Browser(_) | Fault::Failed(Error { code: ErrorCode::SiteBlocked, .. }))) | Err(_) => break,
            Ok(Err(fault)) => return Err(fault),
        }
    }
    Ok(None)
}
