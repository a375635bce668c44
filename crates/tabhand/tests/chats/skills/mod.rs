mod builtin;
mod importing;
mod library;
#[cfg(unix)]
mod repository;
mod rules;
mod running;

use std::fs;
use std::path::Path;

use serde_json::Value;
use tabhand_testkit::Home;

use crate::desk::text;

fn write(root: &Path, path: &str, contents: impl AsRef<[u8]>) {
    let path = root.join(path);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, contents).unwrap();
}

/// A SKILL.md with more lines of front matter.
fn document(name: &str, more: &str, template: &str) -> String {
    format!("---\nname: {name}\ndescription: About {name}\n{more}\n---\n\n{template}\n")
}

/// The names of all but the built-in skills.
fn names(home: &Home) -> Vec<String> {
    let skills = home.data(&["skill", "list"])["skills"].take();
    skills.as_array().unwrap().iter().filter(|it| it["author"] != "builtin").map(|it| text(&it["name"])).collect()
}

fn show(home: &Home, name: &str) -> Value {
    home.data(&["skill", "show", name])
}
