//! A loopback web site that knows what really happened in its pages.

use std::collections::HashMap;
use std::net::{Ipv4Addr, TcpListener};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use axum::body::{Body, to_bytes};
use axum::extract::State;
use axum::response::Response;
use parking_lot::Mutex;
use serde_json::Value;
use tokio::runtime::Runtime;
use tokio::sync::watch;

use crate::wait_for;

/// `mark(key, value)` returns once the server has it, so marks keep their order and outlive the page.
/// While a page unloads, only a beacon can leave it.
const MARK_SCRIPT: &str = "<script>window.mark = (key, value = true) => {
  const [url, body] = ['/mark', JSON.stringify([key, value])];
  try { const request = new XMLHttpRequest(); request.open('POST', url, false); request.send(body); }
  catch { navigator.sendBeacon(url, body); }
};</script>";

type Handler = Arc<dyn Fn(&Visit) -> Answer + Send + Sync>;

/// Serves until dropped. `/lib/` holds the packages of `web/node_modules`.
pub struct Site {
    port: u16,
    shared: Arc<Shared>,
    runtime: Option<Runtime>,
}

#[derive(Default)]
struct Shared {
    routes: Mutex<HashMap<String, Handler>>,
    folders: Mutex<Vec<(String, PathBuf)>>,
    visits: Mutex<Vec<Visit>>,
    marks: Mutex<Vec<(String, Value)>>,
}

/// A request that the site received.
#[derive(Debug, Clone)]
pub struct Visit {
    pub method: String,
    pub path: String,
    pub query: String,
    /// By lower-case name.
    pub headers: HashMap<String, String>,
    pub body: Vec<u8>,
}

#[derive(Clone)]
pub struct Answer {
    status: u16,
    headers: Vec<(String, String)>,
    body: Vec<u8>,
    delay: Duration,
    latch: Option<Latch>,
    hangs_up: bool,
}

/// Holds answers back until a test opens it.
#[derive(Clone, Default)]
pub struct Latch(watch::Sender<bool>);

impl Site {
    pub fn start() -> Self {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
        listener.set_nonblocking(true).unwrap();
        let (port, shared) = (listener.local_addr().unwrap().port(), Arc::<Shared>::default());
        let router = axum::Router::new().fallback(respond).with_state(Arc::clone(&shared));
        let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
        runtime.spawn(async { axum::serve(tokio::net::TcpListener::from_std(listener)?, router).await });
        let site = Self { port, shared, runtime: Some(runtime) };
        site.folder("/lib/", repository().join("web/node_modules"));
        site
    }

    pub fn port(&self) -> u16 {
        self.port
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://127.0.0.1:{}{path}", self.port)
    }

    /// The same path on another site, as far as a browser can tell.
    pub fn other_url(&self, path: &str) -> String {
        format!("http://localhost:{}{path}", self.port)
    }

    /// Serves `html` with a doctype and `mark`, and returns its URL. `{other}` in it becomes the other origin.
    pub fn page(&self, path: &str, html: &str) -> String {
        let answer = Answer::html(&html.replace("{other}", &self.other_url("")));
        self.route(path, move |_| answer.clone())
    }

    /// Returns its URL.
    pub fn route(&self, path: &str, handler: impl Fn(&Visit) -> Answer + Send + Sync + 'static) -> String {
        self.shared.routes.lock().insert(path.to_owned(), Arc::new(handler));
        self.url(path)
    }

    /// Serves the files of `folder`, unchanged, under `prefix` (such as `/docs/`).
    pub fn folder(&self, prefix: &str, folder: impl Into<PathBuf>) {
        self.shared.folders.lock().push((prefix.to_owned(), folder.into()));
    }

    /// Every value that pages gave to `mark(key, value)`, in order.
    pub fn marks(&self, key: &str) -> Vec<Value> {
        self.shared.marks.lock().iter().filter(|(marked, _)| marked == key).map(|(_, value)| value.clone()).collect()
    }

    /// The last value, or null.
    pub fn mark(&self, key: &str) -> Value {
        self.marks(key).pop().unwrap_or_default()
    }

    #[track_caller]
    pub fn wait_for_mark(&self, key: &str) -> Value {
        wait_for(&format!("the mark {key}"), || self.marks(key).pop())
    }

    pub fn visits(&self, path: &str) -> Vec<Visit> {
        self.shared.visits.lock().iter().filter(|visit| visit.path == path).cloned().collect()
    }

    #[track_caller]
    pub fn wait_for_visit(&self, path: &str) -> Visit {
        wait_for(&format!("a request for {path}"), || self.visits(path).pop())
    }
}

impl Drop for Site {
    fn drop(&mut self) {
        self.runtime.take().into_iter().for_each(Runtime::shutdown_background);
    }
}

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap()
}

impl Visit {
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.body).into_owned()
    }
}

impl Answer {
    pub fn new(content_type: &str, body: impl Into<Vec<u8>>) -> Self {
        let answer = Self {
            status: 200,
            headers: Vec::new(),
            body: body.into(),
            delay: Duration::ZERO,
            latch: None,
            hangs_up: false,
        };
        answer.header("content-type", content_type)
    }

    /// With a doctype and `mark`.
    pub fn html(html: &str) -> Self {
        Self::new("text/html; charset=utf-8", format!("<!doctype html>{MARK_SCRIPT}{html}"))
    }

    pub fn text(text: &str) -> Self {
        Self::new("text/plain; charset=utf-8", text)
    }

    pub fn redirect(location: &str) -> Self {
        Self::text("").status(302).header("location", location)
    }

    /// Takes the request, and closes the connection without a word.
    pub fn hang_up() -> Self {
        Self { hangs_up: true, ..Self::text("") }
    }

    pub fn attachment(name: &str, body: impl Into<Vec<u8>>) -> Self {
        Self::new("application/octet-stream", body)
            .header("content-disposition", &format!("attachment; filename=\"{name}\""))
    }

    #[must_use]
    pub fn status(self, status: u16) -> Self {
        Self { status, ..self }
    }

    #[must_use]
    pub fn header(mut self, name: &str, value: &str) -> Self {
        self.headers.push((name.to_owned(), value.to_owned()));
        self
    }

    /// Answers slowly.
    #[must_use]
    pub fn after(self, delay: Duration) -> Self {
        Self { delay, ..self }
    }

    /// Answers only once `latch` is open.
    #[must_use]
    pub fn behind(self, latch: &Latch) -> Self {
        Self { latch: Some(latch.clone()), ..self }
    }
}

impl Latch {
    pub fn open(&self) {
        self.0.send_replace(true);
    }
}

async fn respond(State(shared): State<Arc<Shared>>, request: axum::extract::Request) -> Response {
    let (head, body) = request.into_parts();
    let headers =
        head.headers.iter().map(|(name, value)| (name.to_string(), String::from_utf8_lossy(value.as_bytes()).into()));
    let visit = Visit {
        method: head.method.to_string(),
        path: head.uri.path().to_owned(),
        query: head.uri.query().unwrap_or_default().to_owned(),
        headers: headers.collect(),
        body: to_bytes(body, usize::MAX).await.unwrap_or_default().to_vec(),
    };
    shared.visits.lock().push(visit.clone());
    let answer = shared.answer(&visit);
    if !answer.delay.is_zero() {
        tokio::time::sleep(answer.delay).await;
    }
    if let Some(latch) = &answer.latch {
        let _ = latch.0.subscribe().wait_for(|open| *open).await;
    }
    if answer.hangs_up {
        // This ends the connection's task, and prints nothing as a panic would.
        std::panic::resume_unwind(Box::new(()));
    }
    let head = Response::builder().status(answer.status);
    answer
        .headers
        .iter()
        .fold(head, |head, (name, value)| head.header(name, value))
        .body(Body::from(answer.body))
        .unwrap()
}

impl Shared {
    fn answer(&self, visit: &Visit) -> Answer {
        let handler = self.routes.lock().get(&visit.path).cloned();
        match (handler, visit.path.as_str()) {
            (Some(handler), _) => handler(visit),
            (None, "/mark") => {
                self.marks.lock().extend(serde_json::from_slice(&visit.body).ok());
                // A sandboxed frame has an origin of its own.
                Answer::text("").header("access-control-allow-origin", "*")
            }
            (None, "/favicon.ico") => Answer::text("").status(204),
            (None, path) => self.file(path).unwrap_or_else(|| Answer::text("not found").status(404)),
        }
    }

    fn file(&self, path: &str) -> Option<Answer> {
        let folders = self.folders.lock();
        let (rest, folder) =
            folders.iter().find_map(|(prefix, folder)| path.strip_prefix(prefix.as_str()).zip(Some(folder)))?;
        let content_type = match rest.rsplit('.').next()? {
            "html" => "text/html; charset=utf-8",
            "js" | "mjs" => "text/javascript; charset=utf-8",
            "css" => "text/css; charset=utf-8",
            "svg" => "image/svg+xml",
            "png" => "image/png",
            _ => "application/octet-stream",
        };
        let inside = !rest.starts_with('/') && !rest.contains("..");
        inside.then(|| std::fs::read(folder.join(rest)).ok())?.map(|bytes| Answer::new(content_type, bytes))
    }
}
