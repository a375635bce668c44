//! Gives an entry of an older journal version the fields that it lacks, as it is read. What is stored stays as it was.

use tabhand_protocol::chat::{ChatEvent, JournalEntry};

pub fn complete(entry: &mut JournalEntry) {
    if let (1, ChatEvent::StepEnded { result, .. }) = (entry.version, &mut entry.event)
        && result.receipt.is_some()
    {
        result.status = result.status.or(error_status(&result.summary));
    }
}

/// Version 1 kept a page's HTTP error only as the end of the step's summary.
fn error_status(summary: &str) -> Option<u16> {
    summary.strip_suffix(')')?.rsplit_once(" (HTTP ")?.1.parse().ok()
}

#[cfg(test)]
mod tests {
    use serde_json::json;
    use tabhand_protocol::tools::page::Receipt;

    use super::*;

    #[test]
    fn only_version_1_has_its_status_in_its_summary() {
        let status = |version: u32| {
            let call = json!({"method": "page.open", "effect": "browser_mutation", "summary": "open", "params": {}});
            let summary = "opened https://shop.example/ (HTTP 404)";
            let result = json!({"outcome": "done", "summary": summary, "call": call, "receipt": Receipt::default(), "output": "", "files": []});
            let event = json!({"type": "step_ended", "step": 1, "result": result});
            let mut entry =
                serde_json::from_value(json!({"seq": 1, "version": version, "at": 0, "event": event})).unwrap();
            complete(&mut entry);
            json!(entry)["event"]["result"]["status"].as_u64()
        };
        assert_eq!([status(1), status(2)], [Some(404), None]);
    }
}
