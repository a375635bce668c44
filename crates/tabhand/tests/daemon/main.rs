//! The daemon, the command line and the MCP server, through the real binary.
#![cfg(unix)]

mod browsers;
mod config;
mod doctor;
mod faults;
mod fuzzing;
mod install_skill;
mod launched;
mod lifecycle;
mod mcp;
mod output;
mod sessions;
mod versions;
mod wire;

use tabhand_testkit::{Home, wait_until};

const COUNTER: &str = "<title>Counter</title><script>count = 0</script>
    <button onclick='mark(location.search, ++count); total.textContent = `${location.search} has ${count}`'>Add</button>
    <p id=total>None</p>";

fn sessions(home: &Home) -> Vec<String> {
    let status = home.data(&["status"]);
    status["sessions"].as_array().unwrap().iter().map(|session| session["name"].as_str().unwrap().to_owned()).collect()
}

fn wait_until_busy(home: &Home) {
    wait_until("a busy session", || home.data(&["status"])["sessions"][0]["busy"] == true);
}
