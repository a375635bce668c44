//! Our script's isolated world in one frame, and calls into it.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Once, OnceLock};

use futures::future::{join_all, try_join_all};
use parking_lot::Mutex;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tabhand_protocol::inpage::{
    Answer, AsksToStay, LearnFromTree, NodeId, Point, Quiet, Rect, ScriptCall, Through, View,
};
use tabhand_protocol::{Error, ErrorCode};

use super::Tab;
use crate::cdp::answers::{CreatedWorld, DescribedNode, Evaluated, ResolvedNode, Serialized, SerializedNode};
use crate::cdp::objects::RemoteObject;
use crate::cdp::read_answer;
use crate::fault::{EngineResult, Fault};
use crate::view::PdfText;

pub(crate) const WORLD_NAME: &str = "tabhand";

/// The calls that the page script answers without its second half.
const FIRST_CALLS: [&str; 4] = [View::NAME, LearnFromTree::NAME, Quiet::NAME, AsksToStay::NAME];

static DOCUMENTS: AtomicU64 = AtomicU64::new(0);
static CALLS: AtomicU64 = AtomicU64::new(0);

/// Lives as long as its document.
pub(crate) struct World {
    /// Never the same for two documents.
    pub document: u64,
    pub frame_id: String,
    pub child: Option<String>,
    pub unique_context: String,
    pub(super) context: i64,
    tools: Once,
    /// Known once [`Frame::address`] has been asked.
    pub address: OnceLock<String>,
    /// Its script has had to ask the accessibility tree.
    pub needs_tree: AtomicBool,
    /// How often one of its guards has told that input reached its target.
    pub(super) arrivals: AtomicU64,
    /// The mark of the tab's activity when it last came to rest.
    pub(super) rested_at: AtomicU64,
    /// Read once, if the document is a PDF.
    pub pdf: OnceLock<PdfText>,
    /// The document around this frame, and the frame's element in it.
    parent: Option<(Arc<World>, NodeId)>,
    frame_ids: Mutex<HashMap<NodeId, String>>,
}

impl World {
    /// The number of the document that was entered last.
    pub fn latest() -> u64 {
        DOCUMENTS.load(Ordering::Relaxed)
    }
}

#[derive(Clone)]
pub(crate) struct Frame {
    pub tab: Arc<Tab>,
    pub world: Arc<World>,
}

#[derive(Clone)]
pub(crate) struct Element {
    pub frame: Frame,
    pub node: NodeId,
}

impl Frame {
    pub async fn main(tab: &Arc<Tab>) -> EngineResult<Self> {
        let frame_id = tab.state().main_frame.clone();
        Self::enter(tab, frame_id, None).await?.in_scope().await
    }

    /// The document inside a frame element of this one.
    pub async fn inside(&self, node: NodeId) -> EngineResult<Self> {
        let known = self.world.frame_ids.lock().get(&node).cloned();
        // A frame element that is moved in the document gets a new frame.
        let frame_id = match known.filter(|id| self.tab.state().worlds.contains_key(id)) {
            Some(id) => id,
            None => {
                let element = self.handle(&format!("tabhand.node({node})")).await?;
                let described: DescribedNode =
                    read_answer(self.send("DOM.describeNode", json!({"objectId": element})).await?)?;
                self.release_handles();
                let id = described.node.frame_id.ok_or(Fault::DocumentGone)?;
                self.world.frame_ids.lock().insert(node, id.clone());
                id
            }
        };
        Self::enter(&self.tab, frame_id, Some((Arc::clone(&self.world), node))).await?.in_scope().await
    }

    async fn enter(tab: &Arc<Tab>, frame_id: String, parent: Option<(Arc<World>, NodeId)>) -> EngineResult<Self> {
        let child = {
            let state = tab.state();
            if let Some(world) = state.worlds.get(&frame_id) {
                return Ok(Self { tab: Arc::clone(tab), world: Arc::clone(world) });
            }
            state
                .children
                .get(&frame_id)
                .cloned()
                .or_else(|| parent.as_ref().and_then(|(world, _)| world.child.clone()))
        };
        let params = json!({"frameId": frame_id, "worldName": WORLD_NAME});
        let created = tab.send_to(child.as_deref(), "Page.createIsolatedWorld", params).await?;
        let CreatedWorld { execution_context_id: context } = read_answer(created)?;

        let mut state = tab.state();
        if let Some(world) = state.worlds.get(&frame_id) {
            return Ok(Self { tab: Arc::clone(tab), world: Arc::clone(world) });
        }
        let unique_context = state.unique_context(child.as_deref(), context).ok_or(Fault::DocumentGone)?;
        // Commands run in order, so the first call need not wait for this one.
        let script = json!({"expression": tabhand_assets::page_script(), "uniqueContextId": unique_context});
        drop(tab.send_to(child.as_deref(), "Runtime.evaluate", script));
        let document = DOCUMENTS.fetch_add(1, Ordering::Relaxed) + 1;
        let world = World {
            document,
            frame_id: frame_id.clone(),
            child,
            unique_context,
            context,
            tools: Once::new(),
            address: OnceLock::new(),
            needs_tree: AtomicBool::new(false),
            arrivals: AtomicU64::new(0),
            rested_at: AtomicU64::new(0),
            pdf: OnceLock::new(),
            parent,
            frame_ids: Mutex::default(),
        };
        let world = Arc::new(world);
        state.worlds.insert(frame_id, Arc::clone(&world));
        Ok(Self { tab: Arc::clone(tab), world })
    }

    /// The frame element that shows this document.
    pub fn owner(&self) -> Option<Element> {
        let (world, node) = self.world.parent.clone()?;
        Some(Element { frame: Self { tab: Arc::clone(&self.tab), world }, node })
    }

    /// The document's origin, or its URL if it has none. Asked in our own world, where the page cannot forge it.
    pub async fn address(&self) -> EngineResult<&str> {
        if let Some(known) = self.world.address.get() {
            return Ok(known);
        }
        let address = self.evaluate_string("/^https?:/.test(origin) ? origin : location.href").await?;
        Ok(self.world.address.get_or_init(|| address))
    }

    pub async fn evaluate_string(&self, expression: &str) -> EngineResult<String> {
        string_in(self.evaluate(expression, json!({})).await?)
    }

    pub fn is_alive(&self) -> bool {
        self.tab.state().is_alive(&self.world)
    }

    pub fn send(&self, method: &str, params: Value) -> impl Future<Output = EngineResult<Value>> + Send + use<> {
        self.tab.send_to(self.world.child.as_deref(), method, params)
    }

    /// Sends the page script's second half, which most frames never need. Later calls wait behind it.
    pub fn load_tools(&self) {
        self.world.tools.call_once(|| drop(self.evaluate(tabhand_assets::page_tools_script(), json!({}))));
    }

    /// Sent at once, like a command.
    pub fn call<C: ScriptCall>(&self, params: &C) -> impl Future<Output = EngineResult<C::Output>> + Send + use<C> {
        if !FIRST_CALLS.contains(&C::NAME) {
            self.load_tools();
        }
        let id = CALLS.fetch_add(1, Ordering::Relaxed);
        let expression = format!("tabhand.call({id},\"{}\",{})", C::NAME, json!(params));
        let options = json!({"awaitPromise": true, "returnByValue": true});
        let evaluated = tracing::trace_span!("script", call = C::NAME).in_scope(|| self.evaluate(&expression, options));
        let frame = self.clone();
        async move {
            let answer = serde_json::from_str(&string_in(evaluated.await?)?).map_err(|cause| {
                Error::new(ErrorCode::Internal, format!("the page script's {} answer: {cause}", C::NAME))
            })?;
            match answer {
                Answer::Ok(output) => Ok(output),
                Answer::Refused(refusal) => {
                    let error = Error::new(refusal.code, frame.with_refs(&refusal.message));
                    Err(if refusal.transient { Fault::NotYet(error) } else { Fault::Failed(error) })
                }
            }
        }
    }

    /// Turns the script's node marks into refs.
    pub fn with_refs(&self, marked: &str) -> String {
        self.tab.shared.refs.lock().expand(self, marked, |_, _| {})
    }

    fn evaluate(
        &self,
        expression: &str,
        mut params: Value,
    ) -> impl Future<Output = EngineResult<RemoteObject>> + Send + use<> {
        params["expression"] = json!(expression);
        params["uniqueContextId"] = json!(self.world.unique_context);
        let answer = self.send("Runtime.evaluate", params);
        async move {
            let Evaluated { result, exception_details } = read_answer(answer.await?)?;
            let Some(thrown) = exception_details else { return Ok(result) };
            let cause = thrown.headline().unwrap_or(&thrown.text);
            Err(Fault::new(ErrorCode::Internal, format!("the page script failed: {cause}")))
        }
    }

    /// A handle on a DOM object, valid until [`Self::release_handles`].
    pub async fn handle(&self, expression: &str) -> EngineResult<String> {
        let guarded = format!("try{{{expression}}}catch{{}}");
        let object = self.evaluate(&guarded, json!({"objectGroup": WORLD_NAME})).await?;
        object.object_id.ok_or(Fault::DocumentGone)
    }

    pub fn release_handles(&self) {
        drop(self.send("Runtime.releaseObjectGroup", json!({"objectGroup": WORLD_NAME})));
    }

    /// Hands the script a node that only the browser can reach.
    pub async fn hand_over(&self, backend_node: i64, function: &str) -> EngineResult<()> {
        let params =
            json!({"backendNodeId": backend_node, "executionContextId": self.world.context, "objectGroup": WORLD_NAME});
        let node: ResolvedNode = read_answer(self.send("DOM.resolveNode", params).await?)?;
        let object = node.object.object_id.ok_or(Fault::DocumentGone)?;
        let declaration = format!("function(){{{function}(this)}}");
        let params = json!({"objectId": object, "functionDeclaration": declaration});
        self.send("Runtime.callFunctionOn", params).await.map(drop)
    }

    /// A list or an object of elements, with the browser's id for each. Call [`Self::release_handles`] afterwards.
    pub async fn serialized<T: DeserializeOwned>(&self, expression: &str) -> EngineResult<Option<T>> {
        let options = json!({"serialization": "deep", "maxDepth": 2, "additionalParameters": {"maxNodeDepth": 0}});
        let params = json!({"serializationOptions": options, "objectGroup": WORLD_NAME});
        Ok(self.evaluate(expression, params).await?.deep_serialized_value.map(read_answer).transpose()?)
    }

    /// Opens the closed shadow roots of the elements that the script suspects. True if there were any.
    pub async fn open_closed_roots(&self) -> EngineResult<bool> {
        let suspects: Option<Serialized<Vec<Serialized<SerializedNode>>>> =
            self.serialized("tabhand.takeSuspects()").await?;
        let elements = suspects.and_then(|list| list.value).into_iter().flatten();
        let roots = elements.filter_map(|element| element.value?.shadow_root_id());
        let opened = join_all(roots.map(|root| self.hand_over(root, "tabhand.adoptRoot"))).await;
        self.release_handles();
        Ok(opened.iter().any(Result::is_ok))
    }

    /// Where a point of this frame is in the tab's viewport. With `reach` it is brought into view, uncovered.
    pub async fn to_viewport(&self, mut point: Point, reach: bool) -> EngineResult<Point> {
        let mut owner = self.owner();
        while let Some(Element { frame, node }) = owner {
            point = frame.call(&Through { frame: node, point, reach }).await?;
            owner = frame.owner();
        }
        Ok(point)
    }

    /// The smallest box in the tab's viewport around these points of this frame.
    pub async fn area_in_viewport(&self, points: &[Point]) -> EngineResult<Rect> {
        let points = try_join_all(points.iter().map(|point| self.to_viewport(*point, false))).await?;
        let span = |of: fn(&Point) -> f64| {
            let low = points.iter().map(of).fold(f64::INFINITY, f64::min);
            (low, points.iter().map(of).fold(low, f64::max) - low)
        };
        let ((x, width), (y, height)) = (span(|point| point.x), span(|point| point.y));
        Ok(Rect { x, y, width, height })
    }
}

fn string_in(result: RemoteObject) -> EngineResult<String> {
    result.into_string().ok_or_else(|| Fault::new(ErrorCode::Internal, "the page script did not answer with a string"))
}
