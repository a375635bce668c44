//! The console and network logs, newest last.

use tabhand_protocol::tools::page::{Console, ConsoleLog, Network, NetworkLog};

use crate::call::Call;

/// Bytes of entries in one answer. A filter reaches older ones.
const MOST_BYTES: usize = 6000;

/// The latest entries that fit, and how many do not.
fn latest<T>(mut entries: Vec<T>, size: impl Fn(&T) -> usize) -> (Vec<T>, u64) {
    let mut bytes = 0;
    let fitting = entries.iter().rev().take_while(|entry| {
        bytes += size(entry) + 16;
        bytes <= MOST_BYTES
    });
    let earlier = entries.len() - fitting.count();
    (entries.split_off(earlier), earlier as u64)
}

impl Call<'_> {
    pub fn console(&self, Console { errors, clear }: Console) -> ConsoleLog {
        let log = &mut self.tab.state().console;
        let wanted =
            log.entries.iter().filter(|message| !errors || matches!(message.level.as_str(), "error" | "assert"));
        let (messages, earlier) = latest(wanted.cloned().collect(), |message| message.text.len());
        let dropped = log.dropped + earlier;
        if clear {
            std::mem::take(log);
        }
        ConsoleLog { messages, dropped }
    }

    pub fn network(&self, Network { filter, types, method, status, clear }: Network) -> NetworkLog {
        let log = &mut self.tab.state().requests.records;
        let wanted = log.entries.iter().map(|record| record.lock().listed()).filter(|request| {
            filter.as_ref().is_none_or(|part| request.url.contains(part))
                && (types.is_empty() || types.iter().any(|kind| kind.eq_ignore_ascii_case(&request.resource)))
                && method.as_ref().is_none_or(|method| method.eq_ignore_ascii_case(&request.method))
                && status.is_none_or(|(low, high)| request.status.is_some_and(|it| (low..=high).contains(&it)))
        });
        let (requests, earlier) = latest(wanted.collect(), |request| request.url.len());
        let dropped = log.dropped + earlier;
        if clear {
            std::mem::take(log);
        }
        NetworkLog { requests, dropped }
    }
}
