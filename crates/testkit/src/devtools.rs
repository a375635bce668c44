//! A test's own DevTools connection to the user's browser: its eyes, and the user's hands.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;

use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::{self, Message, WebSocket};

use crate::{PATIENCE, wait_for};

pub struct DevTools {
    pub address: String,
    /// With the last command's id.
    socket: Mutex<(WebSocket<TcpStream>, u64)>,
}

/// A page or a worker. Dropping it detaches.
pub struct Target<'a> {
    devtools: &'a DevTools,
    session: String,
    pub id: String,
}

impl DevTools {
    pub(crate) fn connect(port: u16, path: &str) -> Self {
        let stream = TcpStream::connect(("127.0.0.1", port)).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream.set_nodelay(true).unwrap();
        let address = format!("ws://127.0.0.1:{port}{path}");
        Self { socket: Mutex::new((tungstenite::client(&address, stream).unwrap().0, 0)), address }
    }

    /// The whole answer, with `result` or `error`.
    pub fn send(&self, session: Option<&str>, method: &str, params: Value) -> Value {
        let (socket, id) = &mut *self.socket.lock();
        *id += 1;
        let mut command = json!({"id": id, "method": method, "params": params});
        if let Some(session) = session {
            command["sessionId"] = session.into();
        }
        socket.send(Message::text(command.to_string())).unwrap();
        loop {
            let message = socket.read().unwrap_or_else(|cause| panic!("no answer to {method}: {cause}"));
            let answer: Value = serde_json::from_slice(&message.into_data()).unwrap_or_default();
            if answer["id"] == *id {
                return answer;
            }
        }
    }

    /// Waits for a page or worker whose address ends so.
    #[track_caller]
    pub fn find(&self, url_end: &str) -> Target<'_> {
        wait_for(url_end, || {
            let targets = self.send(None, "Target.getTargets", json!({}));
            let mut targets = targets["result"]["targetInfos"].as_array()?.iter();
            let found = targets.find(|target| target["url"].as_str().is_some_and(|url| url.ends_with(url_end)))?;
            self.attach(found["targetId"].as_str()?)
        })
    }

    pub(crate) fn open_in_background(&self, url: &str) -> Target<'_> {
        let created = self.send(None, "Target.createTarget", json!({"url": url, "background": true}));
        self.attach(created["result"]["targetId"].as_str().unwrap()).unwrap()
    }

    fn attach(&self, id: &str) -> Option<Target<'_>> {
        let attached = self.send(None, "Target.attachToTarget", json!({"targetId": id, "flatten": true}));
        Some(Target {
            devtools: self,
            session: attached["result"]["sessionId"].as_str()?.to_owned(),
            id: id.to_owned(),
        })
    }
}

impl Target<'_> {
    #[track_caller]
    pub fn send(&self, method: &str, params: Value) -> Value {
        let mut answer = self.devtools.send(Some(&self.session), method, params);
        assert!(answer["error"].is_null(), "{method}: {answer}");
        answer["result"].take()
    }

    /// Awaits the expression, and returns its value.
    #[track_caller]
    pub fn eval(&self, expression: &str) -> Value {
        self.try_eval(expression).unwrap_or_else(|answer| panic!("{expression}: {answer}"))
    }

    /// Fails while a page is still loading, too.
    pub fn try_eval(&self, expression: &str) -> Result<Value, Value> {
        let params =
            json!({"expression": expression, "awaitPromise": true, "returnByValue": true, "userGesture": true});
        let mut answer = self.devtools.send(Some(&self.session), "Runtime.evaluate", params);
        let failed = !answer["error"].is_null() || !answer["result"]["exceptionDetails"].is_null();
        if failed { Err(answer) } else { Ok(answer["result"]["result"]["value"].take()) }
    }

    #[track_caller]
    pub fn wait_until(&self, expression: &str) {
        crate::wait_until(expression, || self.try_eval(expression) == Ok(Value::Bool(true)));
    }

    #[track_caller]
    pub fn wait_for_text(&self, text: &str) {
        self.wait_until(&format!("document.body.innerText.includes({})", json!(text)));
    }

    /// Waits for an enabled button with this text or label, and presses it.
    #[track_caller]
    pub fn press(&self, label: &str) {
        let named = format!("(b) => !b.disabled && [b.innerText, b.ariaLabel].includes({})", json!(label));
        self.wait_until(&format!("([...document.querySelectorAll('button')].find({named}).click(), true)"));
    }

    /// Real input, which a page cannot tell from a person's.
    pub fn click_at(&self, x: u32, y: u32) {
        for kind in ["mousePressed", "mouseReleased"] {
            self.send(
                "Input.dispatchMouseEvent",
                json!({"type": kind, "x": x, "y": y, "button": "left", "clickCount": 1}),
            );
        }
    }

    /// Replaces a field's text, as typing would.
    #[track_caller]
    pub fn fill(&self, selector: &str, text: &str) {
        self.wait_until(&format!(
            "((field) => (field.focus(), field.select(), field.checkVisibility()))(document.querySelector({}))",
            json!(selector)
        ));
        self.send("Input.insertText", json!({ "text": text }));
    }
}

impl Drop for Target<'_> {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            self.devtools.send(None, "Target.detachFromTarget", json!({"sessionId": self.session}));
        }
    }
}

/// The address of each tab, by the word of the browser that listens on `port`. `None` when none does.
pub fn tabs_listed_at(port: u16) -> Option<Vec<String>> {
    let mut stream = TcpStream::connect(("127.0.0.1", port)).ok()?;
    stream.write_all(b"GET /json/list HTTP/1.1\r\nHost: localhost\r\n\r\n").ok()?;
    let mut answer = BufReader::new(stream);
    answer.by_ref().lines().map_while(Result::ok).find(String::is_empty)?;
    let targets: Vec<Value> = serde_json::Deserializer::from_reader(answer).into_iter().next()?.ok()?;
    let pages = targets.iter().filter(|target| target["type"] == "page");
    pages.map(|page| page["url"].as_str().map(str::to_owned)).collect()
}
