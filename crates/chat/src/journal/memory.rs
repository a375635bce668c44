//! What an agent needs to go on from one reply to the next.

use serde::{Deserialize, Serialize};
use tabhand_agent::{CliSession, Item};
use tabhand_protocol::SessionSpec;
use tabhand_sessions::gate::FreeSites;

/// Enough to follow the thread, and small beside any model's window.
const RECAP_TURNS: usize = 20;

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Memory {
    /// A piece of the built-in agent's history.
    Item {
        item: Item,
    },
    Session {
        agent_id: String,
        session: CliSession,
    },
    /// The browser and profile that the conversation was given.
    Browser {
        spec: SessionSpec,
    },
    /// The newest replaces those before it.
    Sites {
        free: FreeSites,
    },
    /// What a run of a schedule collected or computed, to be compared with the last run's.
    Result {
        text: String,
    },
    /// A finished request, for an agent that did not take part in it.
    Turn {
        agent_id: Option<String>,
        message: String,
        result: String,
    },
}

#[derive(Default)]
pub struct Recall {
    pub history: Vec<Item>,
    pub session: Option<CliSession>,
    pub browser: SessionSpec,
    /// The requests that this agent has not seen. It may quote pages.
    pub recap: Option<String>,
    /// The requests before those, which its own record should hold.
    pub seen: Option<String>,
}

pub fn recall(memory: Vec<Memory>, agent: &str) -> Recall {
    let mut recall = Recall::default();
    let mut turns = Vec::new();
    let mut seen = 0;
    for piece in memory {
        match piece {
            Memory::Item { item } => recall.history.push(item),
            Memory::Session { agent_id, session } if agent_id == agent => recall.session = Some(session),
            Memory::Session { .. } | Memory::Sites { .. } | Memory::Result { .. } => {}
            Memory::Browser { spec } => recall.browser = spec,
            Memory::Turn { agent_id, message, result } => {
                turns.push(format!("Request: {message}\nResult: {result}"));
                if agent_id.as_deref() == Some(agent) {
                    seen = turns.len();
                }
            }
        }
    }
    let recent =
        |turns: &[String]| (!turns.is_empty()).then(|| turns[turns.len().saturating_sub(RECAP_TURNS)..].join("\n\n"));
    recall.seen = recent(&turns[..seen]);
    recall.recap = recent(&turns[seen..]);
    recall
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_agent_is_told_only_what_it_missed() {
        let turn = |agent: &str, message: &str| Memory::Turn {
            agent_id: Some(agent.into()),
            message: message.into(),
            result: "ok".into(),
        };
        let memory = vec![turn("pi", "one"), turn("codex", "two"), turn("pi", "three")];
        assert_eq!(recall(memory.clone(), "codex").recap.as_deref(), Some("Request: three\nResult: ok"));
        assert!(recall(memory.clone(), "codex").seen.unwrap().ends_with("Result: ok\n\nRequest: two\nResult: ok"));
        assert_eq!(recall(memory, "pi").recap, None);
    }
}
