use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};
use tabhand_testkit::Home;

fn with_claude() -> (Home, PathBuf) {
    let home = Home::new();
    fs::create_dir(home.path().join(".claude")).unwrap();
    let skill = home.path().join(".claude/skills/tabhand/SKILL.md");
    (home, skill)
}

fn install(home: &Home, flags: &[&str]) -> Value {
    let skill = &home.data(&[&["install-skill"], flags].concat())["skills"][0];
    json!([skill["outcome"], skill["origin"]])
}

#[test]
fn it_goes_only_into_the_harnesses_found() {
    let home = Home::new();
    assert!(home.error(&["install-skill"]).hint.contains("--dir"));
    for folder in [".codex", ".config/opencode", ".pi/agent"] {
        fs::create_dir_all(home.path().join(folder)).unwrap();
    }
    assert_eq!(home.ok(&["install-skill"]).lines().count(), 3);
    home.ok(&["install-skill", "--dir", "project"]);
    for folder in [".agents/skills", ".config/opencode/skills", ".pi/agent/skills", "project"] {
        let text = fs::read_to_string(home.path().join(folder).join("tabhand/SKILL.md")).unwrap();
        assert!(text.starts_with("---\nname: tabhand\ndescription: "));
    }
    assert!(!home.path().join(".claude").exists());
    assert_eq!(install(&home, &[]), json!(["current", "bundled"]));
}

#[test]
fn an_older_bundled_copy_is_updated_even_with_other_line_endings() {
    let (home, skill) = with_claude();
    fs::write(home.path().join("old.md"), "an older\nversion\n").unwrap();
    install(&home, &["--from", "old.md"]);
    let record = skill.with_file_name(".origin.json");
    fs::write(&record, fs::read_to_string(&record).unwrap().replace("custom", "bundled")).unwrap();
    fs::write(&skill, "\u{feff}an older\r\nversion").unwrap();

    assert_eq!(install(&home, &[]), json!(["updated", "bundled"]));
    assert_eq!(fs::read_to_string(&skill).unwrap(), home.run(&["install-skill", "--print"]).stdout);
}

#[test]
fn an_edited_or_foreign_copy_is_never_overwritten() {
    let (home, skill) = with_claude();
    assert_eq!(install(&home, &[]), json!(["installed", "bundled"]));
    let edited = [fs::read(&skill).unwrap(), b"Always ask me first. \xe9".to_vec()].concat();
    fs::write(&skill, &edited).unwrap();
    fs::write(home.path().join("mine.md"), "mine").unwrap();
    for flags in [&[][..], &[], &["--from", "mine.md"]] {
        assert_eq!(install(&home, flags), json!(["kept", "custom"]));
    }
    fs::remove_file(skill.with_file_name(".origin.json")).unwrap();
    assert_eq!(install(&home, &[]), json!(["kept", "custom"]));
    assert_eq!(fs::read(&skill).unwrap(), edited);
}

#[test]
fn a_custom_copy_is_replaced_only_by_another() {
    let (home, skill) = with_claude();
    install(&home, &[]);
    fs::write(home.path().join("mine.md"), "\n").unwrap();
    assert_eq!(home.error(&["install-skill", "--from", "mine.md"]).code, "invalid_skill");
    for text in ["mine", "mine, improved"] {
        let utf16: Vec<_> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        fs::write(home.path().join("mine.md"), utf16).unwrap();
        assert_eq!(install(&home, &["--from", "mine.md"]), json!(["updated", "custom"]));
        assert_eq!(install(&home, &[]), json!(["kept", "custom"]));
        assert_eq!(fs::read_to_string(&skill).unwrap(), text);
    }
}

#[test]
fn one_harness_that_fails_does_not_stop_the_others() {
    let (home, _) = with_claude();
    fs::write(home.path().join(".claude/skills"), "not a folder").unwrap();
    fs::create_dir(home.path().join(".gemini")).unwrap();
    assert_eq!(home.error(&["install-skill"]).code, "file_error");
    assert!(home.path().join(".gemini/skills/tabhand/SKILL.md").exists());
}
