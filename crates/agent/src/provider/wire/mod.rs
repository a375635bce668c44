//! The four wire formats. Each writes a request body from the history, and reads a stream into a [`Draft`].

mod anthropic;
mod chat;
mod gemini;
mod gemini_schema;
mod responses;
#[cfg(test)]
mod tests;
mod think_tags;

use reqwest::{Method, Response};
use serde_json::{Value, json};

use super::{Endpoint, Failure, FailureKind, sse};
use crate::{Call, Event, Image, Item, Options, Part, ToolDefinition, Usage};

/// Far more than any model writes in one reply. It stops a server that never ends.
const MAX_REPLY_BYTES: usize = 64 * 1024 * 1024;
/// Starts the id of a call that came without one.
const MADE_UP_ID: &str = "tabhand_";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Wire {
    Chat,
    Anthropic,
    Responses,
    Gemini,
}

pub(crate) struct Request<'a> {
    pub model: &'a str,
    /// Parts that another origin signed or reasoned are left out.
    pub origin: &'a str,
    pub instructions: &'a str,
    pub tools: &'a [ToolDefinition],
    pub items: &'a [Item],
    pub options: &'a Options,
}

/// A model's reply, as far as it has arrived.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Draft {
    pub parts: Vec<Part>,
    pub usage: Option<Usage>,
    pub stop: Option<Stop>,
    deltas: Vec<Event>,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Stop {
    Finished,
    /// It ran into its output limit, so its last part may be incomplete.
    Length,
    /// It declined, or a filter stopped it.
    Blocked(String),
}

trait Parser: Send {
    fn event(&mut self, event: &Value, draft: &mut Draft) -> Result<(), Failure>;

    /// The stream has ended, with `[DONE]` if `said_done`.
    fn end(&mut self, _said_done: bool, _draft: &mut Draft) {}
}

impl Wire {
    pub(super) fn path(self, model: &str) -> String {
        match self {
            Self::Chat => "/chat/completions".into(),
            Self::Anthropic => "/v1/messages".into(),
            Self::Responses => "/v1/responses".into(),
            Self::Gemini => {
                format!("/v1beta/models/{}:streamGenerateContent?alt=sse", model.trim_start_matches("models/"))
            }
        }
    }

    fn body(self, request: &Request) -> Value {
        let mut body = match self {
            Self::Chat => chat::body(request),
            Self::Anthropic => anthropic::body(request),
            Self::Responses => responses::body(request),
            Self::Gemini => gemini::body(request),
        };
        // Servers refuse null options and empty tool lists.
        if let Some(fields) = body.as_object_mut() {
            fields.retain(|name, value| !value.is_null() && (name != "tools" || !request.tools.is_empty()));
        }
        body
    }
}

impl Request<'_> {
    /// The parts of a reply that may go back to this model.
    fn replayed<'p>(&self, origin: &str, parts: &'p [Part]) -> impl Iterator<Item = &'p Part> + use<'p> {
        let is_own = origin == self.origin;
        parts.iter().filter(move |part| is_own || matches!(part, Part::Text { .. } | Part::Call(_)))
    }
}

impl Draft {
    fn add_text(&mut self, more: &str) {
        if !more.is_empty() {
            match self.parts.last_mut() {
                Some(Part::Text { text }) => text.push_str(more),
                _ => self.parts.push(Part::Text { text: more.into() }),
            }
            self.deltas.push(Event::Text(more.into()));
        }
    }

    fn add_reasoning(&mut self, more: &str) {
        if !more.is_empty() {
            match self.parts.last_mut() {
                Some(Part::Reasoning { text }) => text.push_str(more),
                _ => self.parts.push(Part::Reasoning { text: more.into() }),
            }
            self.note_thinking(more);
        }
    }

    /// For reasoning that is kept in a signed block, or not at all.
    fn note_thinking(&mut self, more: &str) {
        self.deltas.extend((!more.is_empty()).then_some(Event::Thinking));
    }

    /// Returns its place in `parts`.
    fn add_call(&mut self, id: &str, name: &str, arguments: &str) -> usize {
        let id = if id.is_empty() { format!("{MADE_UP_ID}{:016x}", rand::random::<u64>()) } else { id.into() };
        self.parts.push(Part::Call(Call { id, name: name.into(), arguments: arguments.into() }));
        self.parts.len() - 1
    }

    fn call_at(&mut self, place: usize) -> Option<&mut Call> {
        match self.parts.get_mut(place)? {
            Part::Call(call) => Some(call),
            _ => None,
        }
    }

    fn add_signed(&mut self, block: &Value) {
        self.parts.push(Part::Signed { opaque: block.to_string() });
    }
}

/// Turns the bytes of a response into a [`Draft`].
struct Reader {
    decoder: sse::Decoder,
    parser: Box<dyn Parser>,
    draft: Draft,
    /// All that came before the first event, for a server that does not stream.
    head: Vec<u8>,
    bytes: usize,
    saw_event: bool,
    said_done: bool,
}

impl Reader {
    fn new(wire: Wire) -> Self {
        let parser: Box<dyn Parser> = match wire {
            Wire::Chat => Box::<chat::Stream>::default(),
            Wire::Anthropic => Box::<anthropic::Stream>::default(),
            Wire::Responses => Box::<responses::Stream>::default(),
            Wire::Gemini => Box::new(gemini::Stream),
        };
        let (decoder, draft, head) = Default::default();
        Self { decoder, parser, draft, head, bytes: 0, saw_event: false, said_done: false }
    }

    fn push(&mut self, chunk: &[u8]) -> Result<Vec<Event>, Failure> {
        if !self.saw_event {
            self.head.extend(chunk);
        }
        self.bytes += chunk.len();
        if self.bytes > MAX_REPLY_BYTES {
            return Err(Failure::new(FailureKind::WrongAddress, "its reply is larger than 64 MiB"));
        }
        for data in self.decoder.push(chunk) {
            self.event(&data)?;
        }
        Ok(std::mem::take(&mut self.draft.deltas))
    }

    fn event(&mut self, data: &str) -> Result<(), Failure> {
        self.saw_event = true;
        self.said_done |= data.trim() == "[DONE]";
        if self.said_done {
            return Ok(());
        }
        let event: Value =
            serde_json::from_str(data).map_err(|_| Failure::passing("its reply broke off in mid-event"))?;
        if !event["error"].is_null() || event["type"] == "error" {
            return Err(Failure::in_stream(&event));
        }
        self.parser.event(&event, &mut self.draft)
    }

    /// A reply that never said it had finished is a failure, so none of its calls runs.
    fn finish(&mut self) -> Result<(Vec<Event>, Draft), Failure> {
        if let Some(last) = self.decoder.finish().filter(|last| self.draft.stop.is_none() || last.ends_with('}')) {
            self.event(&last).or_else(|failure| if self.draft.stop.is_some() { Ok(()) } else { Err(failure) })?;
        }
        let whole = serde_json::from_slice::<Value>(&self.head).ok().filter(|_| !self.saw_event);
        if let Some(reply) = whole.filter(|body| body["choices"][0].is_object() || body["candidates"][0].is_object()) {
            self.parser.event(&reply, &mut self.draft)?;
            self.said_done = true;
        }
        self.parser.end(self.said_done, &mut self.draft);
        if self.draft.stop.is_some() {
            return Ok((std::mem::take(&mut self.draft.deltas), std::mem::take(&mut self.draft)));
        }
        Err(match (self.saw_event, self.head.trim_ascii_start().first(), serde_json::from_slice::<Value>(&self.head)) {
            (false, _, Ok(body)) if !body["error"].is_null() => Failure::in_stream(&body),
            (false, Some(b'{' | b'[' | b'<'), _) => {
                Failure::new(FailureKind::WrongAddress, "its reply is not an event stream")
            }
            _ => Failure::passing("its reply was cut off"),
        })
    }
}

pub(crate) struct Streaming {
    response: Response,
    reader: Reader,
}

impl Endpoint {
    pub(crate) async fn ask(&self, request: &Request<'_>) -> Result<Streaming, Failure> {
        let provider = self.provider();
        let mut body = provider.wire.body(request);
        if provider.id == "openrouter" {
            chat::mark_for_caching(&mut body);
        }
        let url = self.url(self.base_path(), &provider.wire.path(request.model));
        let post = self.request(Method::POST, url, provider.auth).header("accept", "text/event-stream").json(&body);
        Ok(Streaming { response: self.send(post).await?, reader: Reader::new(provider.wire) })
    }
}

impl Streaming {
    /// The next deltas, and with the last of them the whole reply.
    pub async fn next(&mut self) -> Result<(Vec<Event>, Option<Draft>), Failure> {
        let chunk = if self.reader.said_done { Ok(None) } else { self.response.chunk().await };
        match chunk {
            Ok(Some(chunk)) => Ok((self.reader.push(&chunk)?, None)),
            Err(error) if self.reader.draft.stop.is_none() => Err(error.into()),
            _ => self.reader.finish().map(|(deltas, draft)| (deltas, Some(draft))),
        }
    }
}

/// Servers parse the calls in the history, so broken arguments go back as none.
fn replayed_arguments(call: &Call) -> Value {
    call.object().unwrap_or_else(|_| json!({}))
}

/// Adds `content` to the last message if that has the same role: these wires want the roles to alternate.
fn append(messages: &mut Vec<Value>, role: &str, field: &str, content: Vec<Value>) {
    match messages.last_mut().filter(|last| last["role"] == role).and_then(|last| last[field].as_array_mut()) {
        Some(earlier) => earlier.extend(content),
        None if content.is_empty() => {}
        None => messages.push(json!({"role": role, field: content})),
    }
}

/// Text, unless it is blank, and then the images.
fn blocks(text: &str, images: &[Image], of_text: fn(&str) -> Value, of_image: fn(&Image) -> Value) -> Vec<Value> {
    (!text.trim().is_empty()).then(|| of_text(text)).into_iter().chain(images.iter().map(of_image)).collect()
}

fn text_block(text: &str) -> Value {
    json!({"type": "text", "text": text})
}
