//! Server-sent events. Lines are found in bytes, so a chunk may end anywhere, even inside a character.
//!
//! The standard drops a last event that no blank line follows, and some model servers end that way. So this is not a library's.
//! Ollama's stream, a JSON object on each line, is read here too.

#[derive(Default)]
pub(super) struct Decoder {
    line: Vec<u8>,
    data: Vec<String>,
    after_cr: bool,
    is_json_lines: bool,
}

impl Decoder {
    pub fn of_json_lines() -> Self {
        Self { is_json_lines: true, ..Self::default() }
    }

    /// The data of each event that `chunk` completes.
    pub fn push(&mut self, chunk: &[u8]) -> Vec<String> {
        let mut events = Vec::new();
        for &byte in chunk {
            match byte {
                b'\n' if self.after_cr => {}
                b'\n' | b'\r' => events.extend(self.end_line()),
                _ => self.line.push(byte),
            }
            self.after_cr = byte == b'\r';
        }
        events
    }

    /// The event that the stream ended in, if any.
    pub fn finish(&mut self) -> Option<String> {
        self.end_line().or_else(|| self.end_line())
    }

    fn end_line(&mut self) -> Option<String> {
        let bytes = std::mem::take(&mut self.line);
        let line = String::from_utf8_lossy(&bytes);
        let line = line.trim_start_matches('\u{feff}');
        if self.is_json_lines {
            return line.starts_with('{').then(|| line.to_owned());
        }
        if let Some(data) = line.strip_prefix("data:") {
            self.data.push(data.strip_prefix(' ').unwrap_or(data).to_owned());
        }
        line.is_empty().then(|| std::mem::take(&mut self.data).join("\n")).filter(|data| !data.trim().is_empty())
    }
}
