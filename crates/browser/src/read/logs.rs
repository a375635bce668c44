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
        let log = &mut self.tab.state().logs.console;
        let wanted =
            log.entries.iter().filter(|message| !errors || matches!(message.level.as_str(), "error" | "assert"));
        let (messages, earlier) = latest(wanted.cloned().collect(), |message| message.text.len());
        let dropped = log.dropped + earlier;
        if clear {
            std::mem::take(log);
        }
        ConsoleLog { messages, dropped }
    }

    pub fn network(&self, Network { filter, clear }: Network) -> NetworkLog {
        let log = &mut self.tab.state().logs.network;
        let all = log.entries.iter().map(|(_, request)| request);
        let wanted = all.filter(|request| filter.as_ref().is_none_or(|part| request.url.contains(part)));
        let (requests, earlier) = latest(wanted.cloned().collect(), |request| request.url.len());
        let dropped = log.dropped + earlier;
        if clear {
            std::mem::take(log);
        }
        NetworkLog { requests, dropped }
    }
}
