//! Checks that the top-level modules of a crate form no cycle. The compiler checks that only between crates.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use regex::Regex;
use walkdir::WalkDir;

/// For each top-level module, the others that it names.
type Graph = BTreeMap<String, BTreeSet<String>>;

#[test]
fn modules_form_no_cycle() {
    for name in ["sessions", "chat", "daemon"] {
        let graph = graph_of(&Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(name).join("src"));
        assert!(graph.values().any(|used| !used.is_empty()), "no import was found in {name}");
        assert_eq!(cycles_in(graph), Graph::new(), "these modules of {name} use each other");
    }
}

#[test]
fn a_cycle_is_found_however_its_imports_are_written() {
    let source = tempfile::tempdir().unwrap();
    fs::create_dir(source.path().join("c")).unwrap();
    for (file, text) in [
        ("a.rs", "use crate::{\n    b::{One, Two},\n    leaf,\n};"),
        ("b.rs", "fn run() { super::c::run() }"),
        ("c/mod.rs", "mod inner;"),
        ("c/inner.rs", "use super::Own;\nuse super::super::a::Thing;"),
        ("leaf.rs", "// crate::a is only mentioned\n#[cfg(test)]\nmod tests {\n    use crate::a;\n}"),
        ("top.rs", "use crate::a;"),
    ] {
        fs::write(source.path().join(file), text).unwrap();
    }
    assert_eq!(cycles_in(graph_of(source.path())).into_keys().collect::<Vec<_>>(), ["a", "b", "c"]);
}

fn graph_of(source: &Path) -> Graph {
    let mut graph = Graph::new();
    for entry in WalkDir::new(source) {
        let file = entry.unwrap().into_path();
        if file.extension() != Some("rs".as_ref()) || file.ends_with("lib.rs") || file.ends_with("tests.rs") {
            continue;
        }
        let relative = file.strip_prefix(source).unwrap().with_extension("");
        let path: Vec<_> = relative.iter().map(|part| part.to_str().unwrap()).filter(|part| *part != "mod").collect();
        if path != ["layers"] {
            let used = named_from_root(&fs::read_to_string(&file).unwrap(), path.len());
            graph.entry(path[0].to_owned()).or_default().extend(used.into_iter().filter(|name| name != path[0]));
        }
    }
    for (module, used) in &graph {
        for name in used {
            assert!(graph.contains_key(name), "{module} must import {name} from its own module, not from lib.rs");
        }
    }
    graph
}

/// The names that code at `depth` below the crate's root takes from that root. Comments and tests do not count.
fn named_from_root(text: &str, depth: usize) -> BTreeSet<String> {
    let text = text.split("\nmod tests {").next().unwrap();
    let code = text.lines().filter(|line| !line.trim_start().starts_with("//")).collect::<String>();
    let root = Regex::new(&format!(r"\bcrate::|\b(super::){{{depth}}}")).unwrap();
    let mut names = BTreeSet::new();
    for found in root.find_iter(&code) {
        let rest = &code[found.end()..];
        let Some(group) = rest.strip_prefix('{') else {
            names.insert(first_word(rest));
            continue;
        };
        names.insert(first_word(group));
        let mut nesting = 0;
        for (at, character) in group.char_indices() {
            match character {
                '{' => nesting += 1,
                '}' if nesting == 0 => break,
                '}' => nesting -= 1,
                ',' if nesting == 0 => _ = names.insert(first_word(&group[at + 1..])),
                _ => {}
            }
        }
    }
    // What follows a trailing comma.
    names.remove("");
    names
}

fn first_word(text: &str) -> String {
    text.trim_start().chars().take_while(|character| character.is_alphanumeric() || *character == '_').collect()
}

/// What is left once every module that uses no other, or that no other uses, has been taken away.
fn cycles_in(mut graph: Graph) -> Graph {
    loop {
        let is_outside = |name: &&String| graph[*name].is_empty() || graph.values().all(|used| !used.contains(*name));
        let Some(name) = graph.keys().find(is_outside).cloned() else { return graph };
        graph.remove(&name);
        for used in graph.values_mut() {
            used.remove(&name);
        }
    }
}
