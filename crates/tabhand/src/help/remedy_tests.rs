//! Commands in errors: only a remedy may name one, and each that it names exists.

use std::fs;
use std::path::Path;

use tabhand_protocol::remedy::Remedy;
use tabhand_testkit::samples::samples_of;

use super::tests::faults_in;

#[test]
fn every_command_that_a_remedy_names_parses() {
    let schema = schemars::schema_for!(Remedy).to_value();
    let remedies = samples_of(&schema).into_iter().map(|sample| serde_json::from_value::<Remedy>(sample).unwrap());
    let (seen, faults) = faults_in(&remedies.map(|remedy| remedy.for_terminal() + "\n").collect::<String>());
    assert!(faults.is_empty() && seen > 50, "of {seen} command lines:\n{}", faults.join("\n"));
}

#[test]
fn below_the_command_line_only_a_remedy_names_a_command() {
    let crates = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let names = ["protocol", "browser", "agent", "store", "home", "skills", "sessions", "chat", "daemon"];
    let mut unread: Vec<_> = names.iter().map(|name| crates.join(name).join("src")).collect();
    let mut found = Vec::new();
    while let Some(path) = unread.pop() {
        if path.is_dir() && !path.ends_with("remedy") {
            unread.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension() == Some("rs".as_ref()) {
            // The second kind of comment is one that is written into the config file.
            let is_comment = |line: &str| line.trim_start().starts_with("//") || line.contains("\"# ");
            let source = fs::read_to_string(&path).unwrap();
            let is_for_a_terminal = |line: &str| line.contains("`tabhand ") || line.contains(" TABHAND_");
            let naming = source.lines().filter(|line| is_for_a_terminal(line) && !is_comment(line));
            found.extend(naming.map(|line| format!("{}: {}", path.display(), line.trim())));
        }
    }
    assert!(found.is_empty(), "a model or the panel would show these, so use a `Remedy`:\n{}", found.join("\n"));
}
