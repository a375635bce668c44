//! What the interpreter's process and its supervisor say to each other, one JSON value a line.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use tabhand_protocol::ErrorCode;

/// The supervisor's first line.
#[derive(Serialize, Deserialize)]
pub struct Program {
    /// The body of an async function.
    pub code: String,
    pub args: Map<String, Value>,
    /// Each becomes a global function.
    pub tools: Vec<String>,
}

#[derive(Deserialize)]
pub struct Call {
    pub tool: String,
    pub arguments: Value,
    pub line: Option<u32>,
}

/// The interpreter's line, each time that the program can go no further by itself.
#[derive(Deserialize)]
pub(crate) struct Pause {
    /// What it has logged since its last pause.
    pub logs: Vec<String>,
    #[serde(flatten)]
    pub state: State,
}

#[derive(Deserialize)]
#[serde(tag = "state", rename_all = "snake_case")]
pub(crate) enum State {
    /// The supervisor's next line is a list of answers, in this order.
    Waiting {
        calls: Vec<Call>,
    },
    Returned {
        value: Value,
    },
    /// With `call`, it is the error of the call of that number that was not caught.
    Threw {
        message: String,
        line: Option<u32>,
        call: Option<u32>,
    },
    OutOfTime {
        line: Option<u32>,
    },
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Answer {
    Data(Value),
    Error { call: u32, code: ErrorCode, message: String, hint: String },
}
