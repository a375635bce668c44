//! The variables that outlast a caller. The side panel, which has none to send, borrows these from the daemon, and a
//! schedule keeps them for its runs.

use tabhand_protocol::{Caller, is_browser_variable};

/// Enough to find and run the agent CLIs. No provider's key is among them, since the daemon's own are an accident.
const INHERITED: &[&str] = &[
    "HOME",
    "USER",
    "LOGNAME",
    "SHELL",
    "TMPDIR",
    "XDG_CONFIG_HOME",
    "XDG_DATA_HOME",
    "DBUS_SESSION_BUS_ADDRESS",
    "USERPROFILE",
    "APPDATA",
    "LOCALAPPDATA",
    "SYSTEMROOT",
    "COMSPEC",
    "PATHEXT",
    "TEMP",
    "TMP",
    "TABHAND_KEYCHAIN",
];

pub fn panel_caller() -> Caller {
    let text = std::env::vars_os().filter_map(|(name, value)| name.into_string().ok().zip(value.into_string().ok()));
    Caller { cwd: None, env: text.filter(|(name, _)| is_inherited(name)).collect() }
}

pub fn is_inherited(name: &str) -> bool {
    is_browser_variable(name) || INHERITED.iter().any(|known| known.eq_ignore_ascii_case(name))
}

#[cfg(test)]
mod tests {
    use super::is_inherited;

    #[test]
    fn keys_are_not_inherited() {
        assert!(["HOME", "Path", "https_proxy"].into_iter().all(is_inherited));
        assert!(!["TABHAND_API_KEY", "ANTHROPIC_API_KEY", "TABHAND_TOKEN"].into_iter().any(is_inherited));
    }
}
