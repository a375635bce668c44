//! A scripted model on loopback. It answers on whichever wire it is asked, and refuses what that wire's provider would.

mod reply;
mod request;
mod rules;
mod wire;

use std::collections::VecDeque;
use std::io::Cursor;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, State};
use axum::http::{HeaderMap, Method, Uri};
use axum::response::Response;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use parking_lot::{Condvar, Mutex};
use serde_json::{Value, json};
use tokio::sync::oneshot;

pub use reply::{Gate, Reply};
pub use request::{Request, Wire};

const PATIENCE: Duration = Duration::from_secs(120);
/// Tokens, unless a test sets another.
const WINDOW: u64 = 1_000_000;

type Step = Box<dyn FnOnce(&Request) -> Reply + Send>;
type Fallback = Box<dyn FnMut(&Request) -> Reply + Send>;

#[derive(Default)]
struct Script {
    steps: VecDeque<Step>,
    fallback: Option<Fallback>,
    requests: Vec<Request>,
    refusals: Vec<String>,
    catalogue: Option<Value>,
    window: Option<u64>,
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

    /// Sets the body of `GET …/models`. Ollama's models are the entries of its `data`, and each may have the
    /// `capabilities` and `parameters` of `/api/show`.
    pub fn list(&self, catalogue: Value) -> &Self {
        self.shared.script.lock().catalogue = Some(catalogue);
        self
    }

    /// Sets the model's window, at four bytes of text to a token.
    pub fn window(&self, tokens: u64) -> &Self {
        self.shared.script.lock().window = Some(tokens);
        self
    }

    /// The message for each request that broke a provider's rule. Such a request takes no reply from the script.
    pub fn refusals(&self) -> Vec<String> {
        self.shared.script.lock().refusals.clone()
    }

    /// The requests that kept the rules, as the model saw them.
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

/// A blank PNG, in base64.
pub fn png(width: u32, height: u32) -> String {
    let mut bytes = Vec::new();
    image::GrayImage::new(width, height).write_to(&mut Cursor::new(&mut bytes), image::ImageFormat::Png).unwrap();
    BASE64_STANDARD.encode(bytes)
}

fn refusal(status: u16, wire: Wire, message: &str) -> Response {
    reply::plain(status, rules::error_body(wire, message).to_string())
}

async fn answer(
    State(shared): State<Arc<Shared>>,
    method: Method,
    uri: Uri,
    headers: HeaderMap,
    body: Bytes,
) -> Response {
    let mut script = shared.script.lock();
    let catalogue = script.catalogue.clone().unwrap_or_else(|| json!({"data": [{"id": Model::ID}]}));
    let window = script.window.unwrap_or(WINDOW);
    match (method, uri.path()) {
        (Method::GET, path) if path.ends_with("/models") => return reply::plain(200, catalogue.to_string()),
        (Method::GET, "/api/tags") => return reply::plain(200, rules::ollama::tags(&catalogue).to_string()),
        _ => {}
    }
    let Some(mut request) = Request::parse(&uri, headers, &body) else {
        return reply::plain(404, "{}".into());
    };
    let mut verdict = Ok(());
    if request.wire == Wire::Ollama {
        match rules::ollama::show(&catalogue, request.model(), window) {
            Err(message) => return refusal(404, Wire::Ollama, &message),
            Ok(shown) if uri.path() == "/api/show" => return reply::plain(200, shown.to_string()),
            Ok(shown) => verdict = rules::ollama::prepare(&mut request, &shown, window),
        }
    }
    if let Err(message) = verdict.and_then(|()| rules::check(&request, window)) {
        // Shown if the test fails, since an agent CLI may not pass it on.
        eprintln!("the scripted model refused a request: {message}");
        script.refusals.push(message.clone());
        return refusal(400, request.wire, &message);
    }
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
