//! The folders in which the user and the agent CLIs keep skills of their own.

use std::path::PathBuf;

use tabhand_protocol::Caller;

/// The first that has a name wins.
pub fn folders(caller: &Caller) -> Vec<PathBuf> {
    let environment = crate::agents::environment(caller);
    let Some(home) = environment.home() else { return Vec::new() };
    let folder = |variable, default| environment.get(variable).map_or_else(|| home.join(default), PathBuf::from);
    let owners = [
        home.join(".agents"),
        folder("CLAUDE_CONFIG_DIR", ".claude"),
        folder("CODEX_HOME", ".codex"),
        folder("XDG_CONFIG_HOME", ".config").join("opencode"),
        folder("PI_CODING_AGENT_DIR", ".pi/agent"),
    ];
    owners.into_iter().map(|owner| owner.join("skills")).collect()
}
