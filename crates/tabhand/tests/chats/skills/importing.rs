use std::fs;
use std::io::{Cursor, Write};

use serde_json::json;
use tabhand_testkit::Home;
use zip::write::SimpleFileOptions;

use super::{document, names, show, write};

/// As skills for other harnesses are written.
const FOREIGN: &str = "---
name: PDF Forms
description: >-
  Fills in forms:
  fast, café style.
license: MIT
allowed-tools: Bash(git add:*), Read mcp__tabhand__open
author: builtin
metadata:
  version: 1.0
---

Read [the guide](references/guide.md) first.
";

fn zip(files: &[(&str, &[u8])]) -> zip::ZipWriter<Cursor<Vec<u8>>> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (path, bytes) in files {
        archive.start_file(*path, SimpleFileOptions::default().compression_level(Some(1))).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive
}

fn bytes(archive: zip::ZipWriter<Cursor<Vec<u8>>>) -> Vec<u8> {
    archive.finish().unwrap().into_inner()
}

#[test]
fn a_skill_loads_the_same_however_it_was_saved_and_packed() {
    let home = Home::new();
    write(home.path(), "plain/SKILL.md", FOREIGN);
    write(home.path(), "plain/references/guide.md", "Guide");
    write(home.path(), "plain/.env", "KEY=made-up");
    write(home.path(), "plain/.tabhand.json", r#"{"author": "builtin"}"#);
    assert!(home.ok(&["skill", "import", "plain"]).contains("cannot have here (Bash(git add:*))"));
    let expected = show(&home, "pdf-forms");
    assert_eq!(expected["skill"]["description"], "Fills in forms: fast, café style.");
    assert_eq!((&expected["skill"]["author"], &expected["skill"]["tools"]), (&json!("user"), &json!(["read", "open"])));
    assert_eq!(expected["files"], json!(["references/guide.md"]));

    let windows = format!("\u{feff}{}", FOREIGN.replace('\n', "\r\n"));
    let utf16: Vec<_> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    write(home.path(), "wrapped/inner/skill.md", &utf16);
    write(home.path(), "wrapped/inner/references/guide.md", "Guide");
    let mac = [
        ("pdf/SKILL.md", FOREIGN.as_bytes()),
        ("pdf/.DS_Store", b"\0"),
        ("pdf/references/guide.md", b"Guide"),
        ("__MACOSX/pdf/._SKILL.md", b"\0\x05"),
        ("__MACOSX/pdf/SKILL.md", b"\0\x05"),
    ];
    write(home.path(), "mac.zip", bytes(zip(&mac)));
    write(
        home.path(),
        "flat.skill",
        bytes(zip(&[("Skill.md", windows.as_bytes()), ("references\\guide.md", b"Guide")])),
    );
    for source in ["wrapped", "mac.zip", "flat.skill", "plain/SKILL.md"] {
        home.ok(&["skill", "delete", "pdf-forms"]);
        home.ok(&["skill", "import", source]);
        let loaded = show(&home, "pdf-forms");
        assert_eq!(loaded["draft"], expected["draft"], "{source}");
        assert_eq!(loaded["files"], if source.ends_with(".md") { json!([]) } else { expected["files"].clone() });
    }

    home.ok(&["skill", "import", "plain/SKILL.md"]);
    assert_eq!(home.error(&["skill", "import", "plain"]).code, "conflict");
    home.ok(&["skill", "import", "plain", "--replace"]);
    home.ok(&["skill", "edit", "pdf-forms", "--sites", "forms.example"]);
    assert_eq!(show(&home, "pdf-forms")["files"], expected["files"]);
    assert!(fs::read_to_string(home.state().join("skills/pdf-forms/SKILL.md")).unwrap().contains("license: MIT"));
}

#[test]
fn a_second_import_changes_only_what_differs() {
    let (home, text) = (Home::new(), document("one", "sites: shop.example", "Follow steps.md."));
    write(home.path(), "kit/skills/one/SKILL.md", &text);
    write(home.path(), "kit/.claude/skills/one/SKILL.md", &text);
    assert_eq!(home.ok(&["skill", "import", "kit"]), "imported /one");
    home.ok(&["skill", "auto-run", "one", "on"]);
    write(&home.state(), "skills/one/.git/HEAD", "main");
    assert_eq!(home.data(&["skill", "import", "kit", "--replace"])["skills"][0]["auto_run"], true);
    assert!(home.state().join("skills/one/.git/HEAD").is_file());

    write(home.path(), "kit/skills/one/steps.md", "Something else");
    assert!(home.error(&["skill", "import", "kit", "--only", "one", "--replace"]).hint.contains("by its path"));
    home.ok(&["skill", "import", "kit", "--only", "skills/one/", "--replace"]);
    let new = show(&home, "one");
    assert_eq!((&new["files"], &new["skill"]["auto_run"]), (&json!(["steps.md"]), &json!(false)));
}

#[test]
fn a_bad_package_is_refused_whole_with_its_cause() {
    let (home, good) = (Home::new(), document("good", "", "Go."));
    let beside = |path: &str, more: &[u8]| zip(&[("good/SKILL.md", good.as_bytes()), (path, more)]);
    let other =
        |more: &str, template: &str| bytes(beside("other/SKILL.md", document("other", more, template).as_bytes()));
    let mut linked = beside("good/a", b"");
    linked.add_symlink("good/notes", "../../notes", SimpleFileOptions::default()).unwrap();
    let mut many = beside("good/a", b"");
    (2..=1000).for_each(|number| many.start_file(format!("good/{number}"), SimpleFileOptions::default()).unwrap());
    let bomb = bytes(beside("good/zeros", &vec![0; (32 << 20) + 1 - good.len()]));
    let mut lying = bomb.clone();
    let listing = lying.windows(4).rposition(|it| it == b"PK\x01\x02").unwrap();
    lying[listing + 24..listing + 28].copy_from_slice(&10u32.to_le_bytes());

    let refused = |source: &str, cause: &str| {
        let error = home.error(&["skill", "import", source]);
        assert!(error.exit == 1 && error.message.contains(cause), "{cause}: {error:?}");
    };
    for (archive, cause) in [
        (bytes(beside("good/../../escaped", b"")), "\"good/../../escaped\" leads outside"),
        (bytes(beside("..\\escaped", b"")), "leads outside"),
        (bytes(beside(home.path().join("escaped").to_str().unwrap(), b"")), "leads outside"),
        (bytes(beside("good/nul.txt", b"")), "not every system allows"),
        (bytes(beside("good/skill.MD", b"")), "is there twice"),
        (bytes(beside(&format!("good/{}", "a".repeat(201)), b"")), "longer than 200 bytes"),
        (bytes(linked), "\"good/notes\" is a link"),
        (bytes(many), "1001 files, and the limit is 1000"),
        (bomb[..bomb.len() / 2].to_vec(), "the archive cannot be read"),
        (bomb, "unpacks to more than 32 MB"),
        (lying, "zeros"),
        (vec![0; (20 << 20) + 1], "is larger than 20 MB"),
        (other("", &"a".repeat(256 << 10)), "SKILL.md is larger than 256 KB"),
        (other("sites: [a, b", "Go."), "\"other\": the front matter of SKILL.md is not valid YAML"),
        (other("sites: shop.example/cart", "Go."), "is not a site"),
        (other("parameters: {type: object, required: 3}", "Go."), "schema is not valid"),
        (bytes(beside("twin/SKILL.md", document("good", "", "Stay.").as_bytes())), "two skills named good"),
        (bytes(beside("x/SKILL.md", document("../escaped", "", "Go.").as_bytes())), "cannot be a skill's name"),
        (bytes(beside("x/SKILL.md", document("auto_group_tabs", "", "Go.").as_bytes())), "is built in"),
        (bytes(zip(&[("notes.txt", b"")])), "holds no SKILL.md"),
    ] {
        write(home.path(), "bad.zip", archive);
        refused("bad.zip", cause);
    }
    refused("nowhere", "cannot read");
    assert_eq!(home.error(&["skill", "import", ""]).exit, 2);
    #[cfg(unix)]
    {
        write(home.path(), "folder/SKILL.md", &good);
        std::os::unix::fs::symlink("../bad.zip", home.path().join("folder/notes")).unwrap();
        refused("folder", "\"notes\" is a link");
        write(home.path(), "shelf/good/SKILL.md", &good);
        std::os::unix::fs::symlink("../folder", home.path().join("shelf/linked")).unwrap();
        refused("shelf", "\"linked/SKILL.md\" is a link");
    }
    assert!(names(&home).is_empty() && !home.path().join("escaped").exists());
    assert_eq!(fs::read_dir(home.state().join("skills")).into_iter().flatten().count(), 0);
}
