//! The licences of the crates in the program, most of which ask that their text travel with it.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{Error, Result};
use std::path::Path;
use std::process::Command;
use std::{env, fs};

use serde_json::Value;

use crate::process::output_of;
use crate::repository;

const LICENCE_NAMES: [&str; 5] = ["license", "licence", "copying", "notice", "unlicense"];

/// Each crate with its licence's name, and then each different text once.
pub fn of_crates() -> Result<String> {
    let cargo = |arguments: &str| {
        let mut cargo = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
        output_of(cargo.args(arguments.split(' ')).current_dir(repository()))
    };
    let tree = cargo("tree --locked --package tabhand --edges normal,no-proc-macro --prefix none")?;
    let linked: BTreeSet<_> = tree.lines().map(|line| line.trim_end_matches(" (*)")).collect();
    let metadata: Value = serde_json::from_str(&cargo("metadata --locked --format-version 1")?)?;

    let mut notices = "Tabhand contains these crates. The sources of each are on crates.io.\n\n".to_owned();
    let mut texts: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for package in metadata["packages"].as_array().into_iter().flatten() {
        let field = |name: &str| package[name].as_str().unwrap_or_default();
        let title = format!("{} v{}", field("name"), field("version"));
        // Our own are listed with their folder, and so are passed over.
        if !linked.contains(title.as_str()) {
            continue;
        }
        notices += &format!("{title}: {} {}\n", field("license"), field("repository"));
        let folder = Path::new(field("manifest_path")).parent().ok_or_else(|| Error::other("a crate has no folder"))?;
        for text in licences_in(folder)? {
            texts.entry(text).or_default().push(title.clone());
        }
    }
    for (text, crates) in texts {
        notices += &format!("\n==== {} ====\n\n{text}\n", crates.join(", "));
    }
    Ok(notices)
}

/// Fonts, tables and C sources that a crate brings along have their own, further down.
fn licences_in(folder: &Path) -> Result<BTreeSet<String>> {
    let mut texts = BTreeSet::new();
    for entry in walkdir::WalkDir::new(folder).into_iter().filter_entry(|entry| entry.file_name() != "tests") {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().to_lowercase();
        if entry.file_type().is_file() && LICENCE_NAMES.iter().any(|start| name.starts_with(start)) {
            texts.insert(String::from_utf8_lossy(&fs::read(entry.path())?).trim().to_owned());
        }
    }
    Ok(texts)
}

#[cfg(test)]
mod tests {
    #[test]
    fn what_is_linked_is_credited_with_what_it_brings_along() {
        let notices = super::of_crates().unwrap();
        for part in ["\ntokio v1.", "Fabrice Bellard", "PDFium Authors", "Adobe"] {
            assert!(notices.contains(part), "{part}");
        }
        assert!(!notices.contains("proptest v") && !notices.contains("tabhand-protocol"));
    }
}
