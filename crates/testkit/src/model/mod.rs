//! A scripted model on loopback. It answers on whichever of the four wires it is asked.

mod reply;
mod request;
mod wire;

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, State};
use axum::http::{HeaderMap, Method, Uri};
use axum::response::Response;
use parking_lot::{Condvar, Mutex};
use serde_json::{Value, json};
use tokio::sync::oneshot;

pub use reply::{Gate, Reply};
pub use request::{Request, Wire};

const PATIENCE: Duration = Duration::from_secs(120);

type Step = Box<dyn FnOnce(&Request) -> Reply + Send>;
type Fallback = Box<dyn FnMut(&Request) -> Reply + Send>;

#[derive(Default)]
struct Script {
    steps: VecDeque<Step>,
    fallback: Option<Fallback>,
    requests: Vec<Request>,
    catalogue: Option<Value>,
    ignore_toolless: bool,
}

#[derive(Default)]
struct Shared {
    script: Mutex<Script>,
    asked: Condvar,
}

/// Runs on a thread of its own until dropped, so it serves plain and async tests alike.
pub struct Model {
    url: String,
    shared: Arc<Shared>,
    _stop: oneshot::Sender<()>,
}

impl Model {
    /// The one model that it lists, unless told otherwise.
    pub const ID: &str = "scripted";

    pub fn start() -> Self {
        let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let shared = Arc::<Shared>::default();
        let app = Router::new().fallback(answer).layer(DefaultBodyLimit::disable()).with_state(shared.clone());
        let (stop, stopped) = oneshot::channel();
        std::thread::spawn(move || {
            tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(async {
                tokio::spawn(axum::serve(tokio::net::TcpListener::from_std(listener).unwrap(), app).into_future());
                stopped.await.ok();
            });
        });
        Self { url, shared, _stop: stop }
    }

    /// The base URL, for every wire.
    pub fn url(&self) -> &str {
        &self.url
    }

    pub fn push(&self, reply: Reply) -> &Self {
        self.push_with(|_| reply)
    }

    pub fn push_with(&self, step: impl FnOnce(&Request) -> Reply + Send + 'static) -> &Self {
        self.shared.script.lock().steps.push_back(Box::new(step));
        self
    }

    /// Answers whenever no pushed reply is left. Without it, such a request gets status 400.
    pub fn always(&self, fallback: impl FnMut(&Request) -> Reply + Send + 'static) -> &Self {
        self.shared.script.lock().fallback = Some(Box::new(fallback));
        self
    }

    /// Agent CLIs ask for titles on the side. Such requests then get a word, and are neither scripted nor recorded.
    pub fn ignore_requests_without_tools(&self) -> &Self {
        self.shared.script.lock().ignore_toolless = true;
        self
    }

    /// Sets the body of `GET …/models`.
    pub fn list(&self, catalogue: Value) -> &Self {
        self.shared.script.lock().catalogue = Some(catalogue);
        self
    }

    pub fn requests(&self) -> Vec<Request> {
        self.shared.script.lock().requests.clone()
    }

    /// Blocks until `count` requests have arrived in all.
    pub fn wait_for_requests(&self, count: usize) -> Vec<Request> {
        let mut script = self.shared.script.lock();
        self.shared.asked.wait_while_for(&mut script, |script| script.requests.len() < count, PATIENCE);
        assert!(script.requests.len() >= count, "the model got {} of {count} requests", script.requests.len());
        script.requests.clone()
    }
}

async fn answer(
    State(shared): State<Arc<Shared>>,
    method: Method,
    uri: Uri,
    headers: HeaderMap,
    body: Bytes,
) -> Response {
    let mut script = shared.script.lock();
    if method == Method::GET && uri.path().ends_with("/models") {
        let catalogue = script.catalogue.clone().unwrap_or_else(|| json!({"data": [{"id": Model::ID}]}));
        return reply::plain(200, catalogue.to_string());
    }
    let Some(request) = Request::parse(&uri, headers, &body) else {
        return reply::plain(404, "{}".into());
    };
    if script.ignore_toolless && request.tools().is_empty() {
        return Reply::text("Aside").into_response(&request, 0);
    }
    script.requests.push(request.clone());
    shared.asked.notify_all();
    let reply = catch_unwind(AssertUnwindSafe(|| match (script.steps.pop_front(), &mut script.fallback) {
        (Some(step), _) => step(&request),
        (None, Some(fallback)) => fallback(&request),
        (None, None) => Reply::status(400, "the script has no reply left"),
    }));
    reply.unwrap_or_else(|_| Reply::status(400, "the script panicked")).into_response(&request, script.requests.len())
}
