//! What the scripted model answers, and how the answer can go wrong.

use std::convert::Infallible;
use std::sync::Arc;

use axum::body::Body;
use axum::http::{HeaderName, HeaderValue};
use axum::response::Response;
use futures::{StreamExt, stream};
use serde_json::{Value, json};
use tokio::sync::watch;

use super::{Request, wire};

#[derive(Debug, Clone)]
pub(super) enum Piece {
    Text(String),
    Reasoning(String),
    Progress(String),
    Call { name: String, arguments: String },
}

#[derive(Debug, Clone)]
enum Content {
    Pieces(Vec<Piece>),
    Raw(String),
    Status(u16, String),
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Ending {
    Whole,
    Cut,
    Stall,
}

#[derive(Debug, Clone)]
pub struct Reply {
    content: Content,
    ending: Ending,
    headers: Vec<(&'static str, String)>,
    gate: Option<Gate>,
    input_tokens: u64,
}

/// Holds replies back until the test opens it.
#[derive(Debug, Clone, Default)]
pub struct Gate(Arc<watch::Sender<bool>>);

impl Gate {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn open(&self) {
        self.0.send_replace(true);
    }
}

impl Reply {
    /// The usage that a reply reports. Of its input, `CACHED_TOKENS` were read from the cache.
    pub const INPUT_TOKENS: u64 = 100;
    pub const CACHED_TOKENS: u64 = 40;
    pub const OUTPUT_TOKENS: u64 = 10;

    fn new(content: Content) -> Self {
        Self { content, ending: Ending::Whole, headers: Vec::new(), gate: None, input_tokens: Self::INPUT_TOKENS }
    }

    pub fn text(text: impl Into<String>) -> Self {
        Self::new(Content::Pieces(Vec::new())).and_text(text)
    }

    pub fn reasoning(text: impl Into<String>) -> Self {
        Self::new(Content::Pieces(vec![Piece::Reasoning(text.into())]))
    }

    /// A note on what it does next. On Anthropic's wire that is a thinking block, which is empty unless it was asked for.
    pub fn progress(text: impl Into<String>) -> Self {
        Self::new(Content::Pieces(vec![Piece::Progress(text.into())]))
    }

    /// Calls a tool, under whatever prefix or namespace the request offers it.
    pub fn call(name: &str, arguments: Value) -> Self {
        Self::call_raw(name, &arguments.to_string())
    }

    /// The arguments need not be JSON.
    pub fn call_raw(name: &str, arguments: &str) -> Self {
        Self::new(Content::Pieces(vec![Piece::Call { name: name.into(), arguments: arguments.into() }]))
    }

    /// Status 200 with exactly this body.
    pub fn raw(body: impl Into<String>) -> Self {
        Self::new(Content::Raw(body.into()))
    }

    pub fn status(status: u16, message: &str) -> Self {
        Self::error(status, json!({"message": message}))
    }

    /// With more to its `error` than a message.
    pub fn error(status: u16, error: Value) -> Self {
        Self::new(Content::Status(status, json!({"type": "error", "error": error}).to_string()))
    }

    pub fn and_text(self, text: impl Into<String>) -> Self {
        self.and(Piece::Text(text.into()))
    }

    pub fn and_call(self, name: &str, arguments: Value) -> Self {
        self.and(Piece::Call { name: name.into(), arguments: arguments.to_string() })
    }

    fn and(mut self, piece: Piece) -> Self {
        let Content::Pieces(pieces) = &mut self.content else { panic!("only text, reasoning and calls combine") };
        pieces.push(piece);
        self
    }

    pub fn header(mut self, name: &'static str, value: &str) -> Self {
        self.headers.push((name, value.into()));
        self
    }

    pub fn input_tokens(self, input_tokens: u64) -> Self {
        Self { input_tokens, ..self }
    }

    /// Sends its content, then closes without saying that it has finished.
    pub fn cut(self) -> Self {
        Self { ending: Ending::Cut, ..self }
    }

    /// Sends its content, then stays open and silent for good.
    pub fn stall(self) -> Self {
        Self { ending: Ending::Stall, ..self }
    }

    /// Sends none of its content until `gate` opens.
    pub fn hold(self, gate: &Gate) -> Self {
        Self { gate: Some(gate.clone()), ..self }
    }

    /// The whole event stream, for tests of parsers.
    pub fn events(&self, wire: super::Wire) -> String {
        let Content::Pieces(pieces) = &self.content else { panic!("this reply has no events") };
        let (content, closing) = wire::encode(&Request::empty(wire), pieces, 1, self.input_tokens);
        content + &closing
    }

    pub(super) fn into_response(self, request: &Request, serial: usize) -> Response {
        let mut response = match self.content {
            Content::Status(status, body) => plain(status, body),
            Content::Raw(body) => streamed(body, self.gate, self.ending),
            Content::Pieces(mut pieces) => {
                for piece in &mut pieces {
                    if let Piece::Call { name, .. } = piece {
                        *name = offered_name(request, name);
                    }
                }
                let (content, closing) = wire::encode(request, &pieces, serial, self.input_tokens);
                streamed(
                    if self.ending == Ending::Whole { content + &closing } else { content },
                    self.gate,
                    self.ending,
                )
            }
        };
        for (name, value) in self.headers {
            response.headers_mut().insert(HeaderName::from_static(name), HeaderValue::try_from(value).unwrap());
        }
        response
    }
}

fn offered_name(request: &Request, name: &str) -> String {
    let is_prefixed = |tool: &String| tool.strip_suffix(name).is_some_and(|prefix| prefix.ends_with(['_', '.']));
    let offered = request.tools().into_iter().filter(|tool| tool == name || is_prefixed(tool));
    offered.min_by_key(String::len).unwrap_or_else(|| name.to_owned())
}

pub(super) fn plain(status: u16, body: String) -> Response {
    Response::builder().status(status).header("content-type", "application/json").body(body.into()).unwrap()
}

fn streamed(body: String, gate: Option<Gate>, ending: Ending) -> Response {
    let content = stream::once(async move {
        if let Some(gate) = gate {
            gate.0.subscribe().wait_for(|open| *open).await.ok();
        }
        Ok::<_, Infallible>(body)
    });
    let silence = stream::pending().take(usize::from(ending == Ending::Stall));
    Response::builder()
        .header("content-type", "text/event-stream")
        .body(Body::from_stream(content.chain(silence)))
        .unwrap()
}
