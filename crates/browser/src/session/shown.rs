//! What the user is shown when asked to allow a step. The step is then done to exactly that, or not at all.

use std::sync::Arc;

use tabhand_protocol::inpage::{Destination, FindFocus, Identify, Locate, NodeId};
use tabhand_protocol::replay::Located;
use tabhand_protocol::tools::page::{Dialog, PageCall, TargetInfo};
use tabhand_protocol::{Error, ErrorCode};
use tokio::time::timeout;

use super::Session;
use super::identify::PATIENCE;
use crate::TabId;
use crate::fault::{EngineResult, Fault};
use crate::tab::{Element, Frame, Tab};
use crate::target::Target;

#[derive(Default)]
pub struct Shown {
    page: Option<Page>,
    /// By how each is written. One that meant no single element has no control.
    targets: Vec<(String, Option<Control>)>,
    /// For keys, which go to whatever has the focus.
    focus: Option<Control>,
}

#[derive(PartialEq)]
struct Page {
    tab: TabId,
    /// Tells a reload, or a return to the address, from the document that was shown.
    loader: String,
    url: String,
    dialog: Option<Dialog>,
}

/// It holds no `Element`, which would keep the tab attached for as long as the user takes.
struct Control {
    document: u64,
    node: NodeId,
    info: TargetInfo,
    located: Option<Located>,
    /// The addresses of its document, and of the link or form that it belongs to.
    destination: Vec<String>,
}

impl Page {
    fn of(tab: &Tab) -> Self {
        let state = tab.state();
        Self { tab: tab.id.clone(), loader: state.loader.clone(), url: state.url.clone(), dialog: state.dialog.clone() }
    }
}

impl Control {
    async fn of(Element { frame, node }: &Element) -> EngineResult<Self> {
        let node = *node;
        Ok(Self {
            document: frame.world.document,
            node,
            info: frame.call(&Identify { node }).await?,
            located: frame.call(&Locate { node, region: false, checked: false, selector: None }).await?,
            destination: frame.call(&Destination { node }).await?,
        })
    }

    /// A node keeps its number only while it means the same. A page may also draw the same control anew.
    async fn is(&self, element: &Element) -> EngineResult<bool> {
        let now = Self::of(element).await?;
        if now.destination != self.destination {
            return Ok(false);
        }
        if now.document == self.document {
            if now.node == self.node {
                return Ok(true);
            }
            let is_still_there = Element { frame: element.frame.clone(), node: self.node }.state_as_is().await.is_ok();
            if is_still_there {
                return Ok(false);
            }
        }
        Ok(now.info == self.info && now.located == self.located)
    }
}

impl Session {
    /// The page, and the elements that `targets` mean in it, as they are now.
    pub async fn show(&self, call: &PageCall, targets: &[String]) -> Shown {
        let Ok(Ok(tab)) = timeout(PATIENCE, Box::pin(self.tab())).await else { return Shown::default() };
        let mut shown = Shown { page: Some(Page::of(&tab)), ..Shown::default() };
        for written in targets {
            let control = self.look_at(written, |element| async move { Control::of(&element).await }).await;
            shown.targets.push((written.clone(), control));
        }
        if goes_to_the_focus(call) {
            let control = async { Control::of(&focused(&tab).await?).await };
            shown.focus = timeout(PATIENCE, Box::pin(control)).await.ok().and_then(Result::ok);
        }
        shown
    }
}

impl Shown {
    /// Not masked.
    pub fn url(&self) -> Option<&str> {
        self.page.as_ref().map(|page| page.url.as_str())
    }

    /// Not masked.
    pub fn target(&self, written: &str) -> Option<&TargetInfo> {
        self.targets.iter().find(|(known, _)| known == written)?.1.as_ref().map(|control| &control.info)
    }

    pub(crate) async fn require_page(&self, tab: &Arc<Tab>, call: &PageCall) -> EngineResult<()> {
        if self.page != Some(Page::of(tab)) {
            return Err(changed("the page has moved or changed"));
        }
        if !goes_to_the_focus(call) {
            return Ok(());
        }
        let is_same = match (&self.focus, focused(tab).await) {
            (Some(shown), Ok(now)) => shown.is(&now).await?,
            (None, Err(_)) => true,
            _ => false,
        };
        if is_same { Ok(()) } else { Err(changed("the focus has moved")) }
    }

    pub(crate) async fn require_target(&self, target: &Target, written: &str, element: &Element) -> EngineResult<()> {
        if self.page != Some(Page::of(&element.frame.tab)) {
            return Err(changed("the page has moved or changed"));
        }
        match self.targets.iter().find(|(known, _)| known == written).map(|(_, control)| control) {
            Some(Some(control)) if control.is(element).await? => Ok(()),
            // The question spelt out its role and name.
            Some(None) if matches!(target, Target::Exact(_)) => Ok(()),
            Some(_) => Err(changed(&format!("{written} has come to mean something else"))),
            // A field that is named by its label.
            None => Ok(()),
        }
    }
}

fn goes_to_the_focus(call: &PageCall) -> bool {
    matches!(call, PageCall::Press(_) | PageCall::Keyboard(_))
}

/// The body, where nothing else has the focus.
async fn focused(tab: &Arc<Tab>) -> EngineResult<Element> {
    let mut frame = Frame::main(tab).await?;
    loop {
        let focus = frame.call(&FindFocus {}).await?;
        if !focus.is_frame {
            return Ok(Element { frame, node: focus.node });
        }
        frame = frame.inside(focus.node).await?;
    }
}

fn changed(what: &str) -> Fault {
    Error::new(ErrorCode::Conflict, format!("nothing was done: {what} since the user was asked"))
        .with_hint("Look at the page. If the step is still right, take it again, and the user is asked anew.")
        .into()
}
