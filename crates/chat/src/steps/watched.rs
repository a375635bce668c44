//! A request's result as lines, so that a schedule can tell what has changed since its last run.

use serde_json::Value;
use tabhand_protocol::tools::ToolOutput;

/// More than a schedule keeps of a result.
const MOST_READ_BYTES: usize = 4 << 20;

/// The rows of the last extraction, or the last script's value. For a script that returns nothing, all that it read.
#[derive(Default)]
pub struct WatchedResult {
    lines: Option<String>,
    read_in_job: String,
}

impl WatchedResult {
    pub fn note(&mut self, output: &ToolOutput, is_within_a_job: bool) {
        if is_within_a_job {
            let read = if let ToolOutput::Reading(reading) = output { Some(reading.text()) } else { lines_of(output) };
            if let (Some(read), ..MOST_READ_BYTES) = (read, self.read_in_job.len()) {
                self.read_in_job += &(read + "\n");
            }
            return;
        }
        let read = Some(std::mem::take(&mut self.read_in_job)).filter(|read| !read.is_empty());
        self.lines = lines_of(output).or(read).or(self.lines.take());
    }

    pub fn take(&mut self) -> Option<String> {
        self.lines.take()
    }
}

fn lines_of(output: &ToolOutput) -> Option<String> {
    let plain = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let lines: Vec<_> = match output {
        ToolOutput::Rows(found) => found.rows.iter().map(|row| row.join(" | ")).collect(),
        ToolOutput::Script(report) => match &report.value {
            Value::Null => return None,
            Value::Array(items) => items.iter().map(plain).collect(),
            Value::Object(fields) => fields.iter().map(|(name, value)| format!("{name}: {}", plain(value))).collect(),
            value => vec![plain(value)],
        },
        _ => return None,
    };
    Some(lines.join("\n"))
}
