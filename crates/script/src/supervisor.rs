//! Starts the interpreter, carries out the calls that its program makes, and holds it to the limits.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::process::Stdio;

use async_trait::async_trait;
use serde::Serialize;
use serde_json::Value;
use tabhand_protocol::{Error, ErrorCode, Result};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::{Child, ChildStdin, ChildStdout, Command};
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

use crate::messages::{Answer, Call, Pause, Program, State};
use crate::{COMPUTES_WITHIN, MAX_CALLS, MAX_CODE_BYTES, MAX_MEMORY_BYTES, MAX_MESSAGE_BYTES};

const MOST_LOGS: usize = 1000;
/// A program that catches errors by the thousand can still throw one of the latest on.
const MOST_ERRORS_KEPT: usize = 50;

#[async_trait]
pub trait Tools: Send {
    async fn call(&mut self, call: &Call) -> Result<Value, Failure>;

    /// Whether it changes nothing, so that it may be made before an earlier call has been awaited.
    fn only_reads(&self, call: &Call) -> bool;
}

pub enum Failure {
    /// The program gets it as an exception.
    Thrown(Error),
    /// It ends the program, which never sees it.
    Final(Error),
}

pub struct Ending {
    pub value: Result<Value, Stop>,
    pub calls: u32,
    pub logs: Vec<String>,
}

/// Why a program gave no value, and where in its code.
pub struct Stop {
    pub error: Error,
    pub line: Option<u32>,
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self { error, line: None }
    }
}

/// A program, with the arguments that make it call [`crate::serve`].
#[derive(Clone)]
pub struct Interpreter {
    pub program: PathBuf,
    pub arguments: &'static [&'static str],
}

#[derive(Default)]
struct Progress {
    calls: u32,
    logs: VecDeque<String>,
    errors: VecDeque<(u32, Error)>,
}

impl Interpreter {
    /// `stop` ends the program while it computes. A call that is running is always awaited.
    pub async fn run(&self, program: &Program, tools: &mut dyn Tools, stop: &CancellationToken) -> Ending {
        let mut progress = Progress::default();
        let value = self.converse(program, tools, stop, &mut progress).await;
        Ending { value, calls: progress.calls, logs: progress.logs.into() }
    }

    async fn converse(
        &self,
        program: &Program,
        tools: &mut dyn Tools,
        stop: &CancellationToken,
        progress: &mut Progress,
    ) -> Result<Value, Stop> {
        if program.code.len() > MAX_CODE_BYTES {
            return Err(past_limit(format!("a script has at most {} KiB", MAX_CODE_BYTES >> 10)).into());
        }
        let mut process = Process::start(self)?;
        let mut pause = process.exchange(program, stop).await?;
        loop {
            progress.logs.extend(pause.logs);
            progress.logs.drain(..progress.logs.len().saturating_sub(MOST_LOGS));
            let calls = match pause.state {
                State::Waiting { calls } => calls,
                State::Returned { value } => return Ok(value),
                State::OutOfTime { line } => return Err(Stop { error: out_of_time(), line }),
                State::Threw { message, line, call } => {
                    let own = progress.errors.iter().find(|(number, _)| Some(*number) == call);
                    return Err(Stop { error: own.map_or_else(|| thrown(message), |(_, error)| error.clone()), line });
                }
            };
            // `rows.forEach(async …)` would fill in every row first, and only then press Save for each.
            if let Some(call) = calls.iter().find(|call| calls.len() > 1 && !tools.only_reads(call)) {
                let message =
                    format!("{} was called while another call had not been awaited, so neither was made", call.tool);
                let hint = "Await each call, and loop with for…of in place of forEach or map.";
                return Err(Stop {
                    error: Error::new(ErrorCode::ScriptFailed, message).with_hint(hint),
                    line: call.line,
                });
            }
            let mut answers = Vec::new();
            for call in &calls {
                answers.push(progress.answer(call, tools).await.map_err(|error| Stop { error, line: call.line })?);
            }
            pause = process.exchange(&answers, stop).await?;
        }
    }
}

impl Progress {
    async fn answer(&mut self, call: &Call, tools: &mut dyn Tools) -> Result<Answer> {
        if self.calls == MAX_CALLS {
            return Err(past_limit(format!("a script may make {MAX_CALLS} calls")));
        }
        self.calls += 1;
        match tools.call(call).await {
            Ok(data) => Ok(Answer::Data(data)),
            Err(Failure::Final(error)) => Err(error),
            Err(Failure::Thrown(error)) => {
                let Error { code, message, hint, .. } = error.clone();
                self.errors.push_back((self.calls, error));
                self.errors.drain(..self.errors.len().saturating_sub(MOST_ERRORS_KEPT));
                Ok(Answer::Error { call: self.calls, code, message, hint })
            }
        }
    }
}

/// Dropping it kills the interpreter.
struct Process {
    _child: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
}

impl Process {
    fn start(interpreter: &Interpreter) -> Result<Self> {
        let mut command = Command::new(&interpreter.program);
        command.args(interpreter.arguments).env_clear().kill_on_drop(true);
        // Windows cannot start a program without this variable, and would open a window for it without this flag.
        command.envs(std::env::var_os("SystemRoot").map(|root| ("SystemRoot", root)));
        #[cfg(windows)]
        command.creation_flags(0x0800_0000);
        let started = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
        let mut child = started
            .map_err(|cause| Error::new(ErrorCode::Internal, format!("cannot start the interpreter: {cause}")))?;
        let input = child.stdin.take().expect("it is piped");
        let output = BufReader::new(child.stdout.take().expect("it is piped"));
        Ok(Self { _child: child, input, output })
    }

    async fn exchange(&mut self, message: &(impl Serialize + Sync), stop: &CancellationToken) -> Result<Pause> {
        let mut line = serde_json::to_vec(message).expect("its keys are strings");
        line.push(b'\n');
        let exchange = async {
            self.input.write_all(&line).await?;
            line.clear();
            (&mut self.output).take(MAX_MESSAGE_BYTES as u64).read_until(b'\n', &mut line).await
        };
        // The interpreter keeps the time itself, but cannot within a single operation such as a huge sort.
        let ended = stop.run_until_cancelled(timeout(COMPUTES_WITHIN * 3, exchange)).await;
        match ended.ok_or_else(|| Error::new(ErrorCode::Cancelled, "the script was stopped"))? {
            Err(_) => Err(out_of_time()),
            Ok(Ok(MAX_MESSAGE_BYTES)) => {
                Err(past_limit(format!("a script may give or return {} MiB at once", MAX_MESSAGE_BYTES >> 20)))
            }
            // With no memory left, the interpreter cannot even say so.
            Ok(Ok(0) | Err(_)) => Err(out_of_memory()),
            Ok(Ok(_)) => serde_json::from_slice(&line).map_err(|cause| {
                Error::new(ErrorCode::ScriptFailed, format!("the script gave a value that cannot be read: {cause}"))
            }),
        }
    }
}

fn thrown(message: String) -> Error {
    // QuickJS throws null when there is no room for the error itself.
    if ["InternalError: out of memory", "null"].contains(&message.as_str()) {
        return out_of_memory();
    }
    let error = Error::new(ErrorCode::ScriptFailed, message);
    if ["document", "window", "fetch", "require", "setTimeout", "URL", "URLSearchParams"]
        .iter()
        .any(|name| error.message.ends_with(&format!(": {name} is not defined")))
    {
        return error.with_hint(
            "A script runs outside the page, and has only plain JavaScript and the tools, such as get, read and wait.",
        );
    }
    error
}

fn out_of_time() -> Error {
    past_limit(format!("the script computed for {} seconds without a call", COMPUTES_WITHIN.as_secs()))
}

fn out_of_memory() -> Error {
    past_limit(format!("the script used up its {} MiB of memory", MAX_MEMORY_BYTES >> 20))
}

fn past_limit(message: String) -> Error {
    Error::new(ErrorCode::LimitExceeded, message).with_hint("Look for a loop that does not end, or do less at once.")
}
