//! A request's result as lines, so that a schedule can tell what has changed since its last run.

use serde_json::Value;
use tabhand_protocol::tools::ToolOutput;

/// A script's value, or the rows of an extraction.
pub fn result_of(output: &ToolOutput) -> Option<String> {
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
