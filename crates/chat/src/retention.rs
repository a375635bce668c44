//! Which conversations to archive and delete. Starred and running ones are never touched.

use serde::{Deserialize, Serialize};
use tabhand_protocol::Result;
use tabhand_protocol::settings::Settings;
use tabhand_store::{Footprint, Store};

const DAY_MS: i64 = 24 * 60 * 60 * 1000;

const CLOCK_DOCUMENT: &str = "retention_clock";

/// Two readings of the clock, at least a day apart.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Readings {
    confirmed: i64,
    latest: i64,
}

impl Readings {
    fn after(self, now: i64) -> Self {
        match now - self.latest {
            ..0 => Self { confirmed: self.confirmed.min(now), latest: now },
            0..DAY_MS => self,
            _ => Self { confirmed: self.latest, latest: now },
        }
    }
}

/// The time to delete by. A clock that has jumped ahead is believed only once it has stayed there for a day.
pub fn believed_time(store: &Store, now: i64) -> Result<i64> {
    let known: Option<Readings> = store.document(CLOCK_DOCUMENT, "")?;
    let readings = known.map_or(Readings { confirmed: now, latest: now }, |known| known.after(now));
    if known != Some(readings) {
        store.set_document(CLOCK_DOCUMENT, "", &readings)?;
    }
    Ok(now.min(readings.confirmed + 2 * DAY_MS))
}

#[derive(Debug, Default, PartialEq)]
pub struct Plan {
    pub archive: Vec<String>,
    pub delete: Vec<String>,
}

/// `all` is least recently used first. The last one always stays, however large it is.
pub fn plan(all: &[Footprint], settings: &Settings, now: i64) -> Plan {
    let mut plan = Plan::default();
    let kept_ms = settings.days_until_deletion().map(|days| i64::from(days) * DAY_MS);
    let mut used: u64 = all.iter().filter(|chat| chat.archived_at.is_none()).map(|chat| chat.bytes).sum();
    for (position, chat) in all.iter().enumerate().filter(|(_, chat)| !chat.starred && !chat.active) {
        match chat.archived_at {
            Some(at) if kept_ms.is_some_and(|kept| (now - at).max(0) >= kept) => plan.delete.push(chat.id.clone()),
            None if used > u64::from(settings.storage_budget_mb) << 20 && position + 1 < all.len() => {
                used -= chat.bytes;
                plan.archive.push(chat.id.clone());
            }
            _ => {}
        }
    }
    plan
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chat(id: &str) -> Footprint {
        Footprint { id: id.into(), bytes: 1 << 20, ..Footprint::default() }
    }

    #[test]
    fn the_oldest_are_archived_until_the_rest_fits() {
        let all = [Footprint { starred: true, ..chat("a") }, Footprint { active: true, ..chat("b") }];
        let all = [&all[..], &[chat("c"), chat("d"), chat("e")]].concat();
        let archived =
            |storage_budget_mb| plan(&all, &Settings { storage_budget_mb, ..Settings::default() }, 0).archive;
        assert!(archived(5).is_empty());
        assert_eq!(archived(4), ["c"]);
        assert_eq!(archived(0), ["c", "d"]);
    }

    #[test]
    fn a_jump_ahead_is_believed_after_a_day_and_steady_time_at_once() {
        let home = tempfile::tempdir().unwrap();
        let store = Store::open(home.path()).unwrap();
        let believed = |day: i64| believed_time(&store, day * DAY_MS).unwrap() / DAY_MS;
        assert_eq!([0, 1, 2, 3].map(believed), [0, 1, 2, 3]);
        assert_eq!([400, 400, 4, 5].map(believed), [5, 5, 4, 5]);
        assert_eq!([50, 51].map(believed), [7, 51]);
    }

    #[test]
    fn archived_ones_go_only_if_the_user_chose_so_and_never_when_starred() {
        let archived = |id| Footprint { archived_at: Some(0), ..chat(id) };
        let all = [archived("a"), Footprint { starred: true, ..archived("b") }];
        assert_eq!(plan(&all, &Settings::default(), 10_000 * DAY_MS), Plan::default());
        let chosen = Settings { delete_archived: true, keep_archived_days: 30, ..Settings::default() };
        assert_eq!(plan(&all, &chosen, 30 * DAY_MS - 1), Plan::default());
        assert_eq!(plan(&all, &chosen, 30 * DAY_MS).delete, ["a"]);
    }
}
