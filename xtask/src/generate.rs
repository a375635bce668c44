//! JSON Schemas and TypeScript types, from the protocol's declarations.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::{fs, io};

use serde_json::Value;
use tabhand_protocol::catalog;

use crate::repository;

const FOLDERS: [&str; 2] = ["schema", "web/protocol"];

/// Contents by path from the repository's root.
type Files = BTreeMap<PathBuf, String>;

pub fn write() -> io::Result<()> {
    let (wanted, present) = (render()?, on_disk()?);
    for path in present.keys().filter(|path| !wanted.contains_key(*path)) {
        fs::remove_file(repository().join(path))?;
    }
    // An untouched file does not trigger a rebuild of the bundles.
    for (path, text) in wanted.iter().filter(|(path, text)| present.get(*path) != Some(text)) {
        fs::write(repository().join(path), text)?;
        println!("wrote {}", path.display());
    }
    Ok(())
}

fn render() -> io::Result<Files> {
    let schemas: BTreeMap<&str, Value> = catalog::groups().iter().map(|group| (group.name, group.schema())).collect();
    let types = typescript(&schemas)?.into_iter().map(|(name, text)| (format!("web/protocol/{name}.ts").into(), text));
    let schemas = schemas.iter().map(|(name, schema)| (format!("schema/{name}.json").into(), format!("{schema:#}\n")));
    let trace = ("schema/trace.json".into(), format!("{:#}\n", tabhand_protocol::replay::Trace::schema()));
    Ok(schemas.chain(types).chain([trace]).collect())
}

fn typescript(schemas: &BTreeMap<&str, Value>) -> io::Result<BTreeMap<String, String>> {
    let mut node = Command::new("node")
        .arg("scripts/protocol-types.mjs")
        .current_dir(repository().join("web"))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .map_err(|cause| io::Error::other(format!("cannot run node: {cause}")))?;
    let sent = serde_json::to_writer(io::BufWriter::new(node.stdin.take().expect("stdin is piped")), schemas);
    let output = node.wait_with_output()?;
    if !output.status.success() {
        return Err(io::Error::other("the TypeScript generator failed; has `npm ci` run in web/?"));
    }
    sent?;
    Ok(serde_json::from_slice(&output.stdout)?)
}

fn on_disk() -> io::Result<Files> {
    let mut files = Files::new();
    for folder in FOLDERS {
        fs::create_dir_all(repository().join(folder))?;
        for entry in fs::read_dir(repository().join(folder))? {
            let entry = entry?;
            files.insert(PathBuf::from(folder).join(entry.file_name()), fs::read_to_string(entry.path())?);
        }
    }
    Ok(files)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn generated_files_are_fresh() {
        let (wanted, present) = (render().unwrap(), on_disk().unwrap());
        let paths = wanted.keys().chain(present.keys());
        let stale: BTreeSet<_> = paths.filter(|path| wanted.get(*path) != present.get(*path)).collect();
        assert!(stale.is_empty(), "run `cargo xtask generate`; these are stale: {stale:?}");
    }
}
