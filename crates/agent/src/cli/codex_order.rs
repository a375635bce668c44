//! The order in which a model wrote its calls. Codex starts those of one turn side by side and sends whichever is first,
//! so `[fill, click]` can arrive as `[click, fill]`. It writes each into the thread's rollout file before it starts it.

use std::collections::VecDeque;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Seek, SeekFrom};
use std::path::PathBuf;
use std::time::Duration;

use serde::Deserialize;
use tokio::time::{Instant, sleep};

const WRITTEN_WITHIN: Duration = Duration::from_secs(3);
const BETWEEN_READS: Duration = Duration::from_millis(5);

pub(super) struct CallOrder {
    /// Absent once it has proved of no use. Calls then run as they come.
    file: Option<PathBuf>,
    namespace: &'static str,
    read_up_to: u64,
    /// Written, and neither run nor answered.
    waiting: VecDeque<WrittenCall>,
}

#[derive(Debug, Deserialize)]
pub(super) struct WrittenCall {
    pub call_id: String,
    pub name: String,
    /// JSON text, if the model wrote it well.
    pub arguments: String,
    namespace: Option<String>,
}

#[derive(Deserialize)]
struct Line {
    payload: Item,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Item {
    FunctionCall(WrittenCall),
    FunctionCallOutput { call_id: String },
}

impl CallOrder {
    /// What the file holds already belongs to earlier replies.
    pub fn new(file: Option<PathBuf>, namespace: &'static str) -> Self {
        let read_up_to = file.as_ref().and_then(|file| fs::metadata(file).ok()).map_or(0, |about| about.len());
        Self { file, namespace, read_up_to, waiting: VecDeque::new() }
    }

    /// The calls that this one has overtaken, in order. Each is given once.
    pub async fn overtaken_by(&mut self, call_id: &str) -> Vec<WrittenCall> {
        let give_up = Instant::now() + WRITTEN_WITHIN;
        while self.file.is_some() {
            // A new thread's file may not be there yet.
            self.read_on().ok();
            if let Some(place) = self.waiting.iter().position(|call| call.call_id == call_id) {
                let overtaken = self.waiting.drain(..place).collect();
                self.waiting.pop_front();
                return overtaken;
            }
            if Instant::now() >= give_up {
                self.file = None;
            }
            sleep(BETWEEN_READS).await;
        }
        Vec::new()
    }

    fn read_on(&mut self) -> io::Result<()> {
        let Some(file) = &self.file else { return Ok(()) };
        let mut reader = BufReader::new(File::open(file)?);
        reader.seek(SeekFrom::Start(self.read_up_to))?;
        let mut line = Vec::new();
        while reader.read_until(b'\n', &mut line)? > 0 && line.ends_with(b"\n") {
            self.read_up_to += line.len() as u64;
            match serde_json::from_slice(&line).map(|line: Line| line.payload) {
                Ok(Item::FunctionCall(call)) if call.namespace.as_deref() == Some(self.namespace) => {
                    self.waiting.push_back(call);
                }
                Ok(Item::FunctionCallOutput { call_id }) => self.waiting.retain(|call| call.call_id != call_id),
                _ => {}
            }
            line.clear();
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use serde_json::json;

    use super::*;

    #[tokio::test]
    async fn a_call_that_comes_early_names_those_that_were_written_before_it() {
        let call = |id: &str, namespace: &str| {
            let item = json!({"type": "function_call", "call_id": id, "name": "fill", "arguments": "{}", "namespace": namespace});
            format!("{}\n", json!({"type": "response_item", "payload": item}))
        };
        let mut file = tempfile::NamedTempFile::new().unwrap();
        write!(file, "{}", call("of an earlier reply", "ours")).unwrap();
        let mut order = CallOrder::new(Some(file.path().to_owned()), "ours");
        let answered = json!({"payload": {"type": "function_call_output", "call_id": "refused", "output": "no"}});
        write!(file, "{}{answered}\n{}", call("refused", "ours"), call("foreign", "theirs")).unwrap();
        write!(file, "{}", ["a", "b", "c", "d"].map(|id| call(id, "ours")).concat()).unwrap();

        let overtaken = order.overtaken_by("c").await;
        assert_eq!(overtaken.iter().map(|call| call.call_id.as_str()).collect::<Vec<_>>(), ["a", "b"]);
        assert!(order.overtaken_by("d").await.is_empty());
        assert!(order.file.is_some());
    }
}
