use std::fs;

use serde_json::json;
use tabhand_testkit::Home;

use super::{document, names, show, write};

#[test]
fn a_skill_is_created_edited_switched_exported_and_deleted() {
    let home = Home::new();
    let listed = home.data(&["skill", "list"])["skills"].take();
    let builtin: Vec<_> = listed.as_array().unwrap().iter().map(|it| json!([it["name"], it["author"]])).collect();
    assert_eq!(
        builtin,
        ["auto_group_tabs", "close_duplicate_tabs", "close_inactive_tabs"].map(|it| json!([it, "builtin"]))
    );

    let created = home.ok(&["skill", "create", "price", "Find the price of {{item}}", "--tools", "open,snapshot"]);
    assert_eq!(created, "saved; run it with: tabhand run \"/price item=…\"");
    let first = show(&home, "price")["skill"].take();
    assert_eq!((&first["author"], &first["tools"]), (&json!("user"), &json!(["open", "snapshot"])));
    assert_eq!(home.error(&["skill", "create", "price", "Again"]).code, "conflict");

    home.ok(&["skill", "edit", "price", "--rename", "cost", "--tools", "*", "--url-patterns", "*.shop.example/item/*"]);
    let edited = show(&home, "cost");
    assert_eq!((&edited["skill"]["id"], &edited["skill"]["tools"]), (&first["id"], &json!(null)));
    assert_eq!(edited["draft"]["template"], "Find the price of {{item}}");
    assert!(home.state().join("skills/cost/SKILL.md").is_file() && !home.state().join("skills/price").exists());

    let suggested = |url| home.data(&["skill", "list", "--url", url])["skills"].as_array().unwrap().len();
    assert_eq!(
        ["https://www.shop.example/item/7", "shop.example/item/7", "https://shop.example/cart"].map(suggested),
        [1, 1, 0]
    );
    assert!(home.error(&["skill", "auto-run", "cost", "on"]).message.contains("needs arguments"));
    home.ok(&["skill", "disable", "cost"]);
    home.ok(&["daemon", "stop"]);
    assert_eq!(suggested("https://shop.example/item/7"), 0);
    assert_eq!(home.error(&["run", "/cost lamp"]).message, "the skill cost is disabled");
    home.ok(&["skill", "enable", "cost"]);
    assert_eq!(suggested("https://shop.example/item/7"), 1);

    assert_eq!(home.ok(&["skill", "export", "cost"]), "wrote cost.skill");
    assert_eq!(home.error(&["skill", "export", "cost"]).code, "file_error");
    home.ok(&["skill", "delete", "cost"]);
    assert_eq!(home.error(&["skill", "show", "cost"]).code, "not_found");
    home.ok(&["skill", "import", "cost.skill"]);
    assert_eq!(show(&home, "cost")["draft"], edited["draft"]);
}

#[test]
fn skills_in_other_programs_folders_are_listed_but_never_changed() {
    let home = Home::new();
    let folders = [".agents", ".claude", ".codex", ".config/opencode", ".pi/agent"];
    for (number, folder) in folders.iter().enumerate() {
        write(home.path(), &format!("{folder}/skills/s{number}/SKILL.md"), document(&format!("s{number}"), "", "Go."));
    }
    write(home.path(), ".claude/skills/s0/SKILL.md", document("s0", "", "A later folder's."));
    write(home.path(), ".claude/skills/broken/SKILL.md", "---\nname: broken\n");
    assert_eq!(names(&home), ["s0", "s1", "s2", "s3", "s4"]);
    assert!(
        home.run(&["skill", "list"]).stderr.contains("broken is left out: the front matter of SKILL.md never ends")
    );
    assert_eq!(show(&home, "s0")["draft"]["template"], "Go.");

    assert_eq!(home.error(&["skill", "edit", "s1", "New."]).code, "forbidden");
    assert_eq!(home.error(&["skill", "delete", "s1"]).code, "forbidden");
    assert_eq!(home.data(&["skill", "disable", "s1"])["enabled"], false);
    home.ok(&["skill", "import", ".claude/skills/s1"]);
    home.ok(&["skill", "edit", "s1", "New."]);
    let original = home.path().join(".claude/skills/s1");
    assert_eq!(fs::read_to_string(original.join("SKILL.md")).unwrap(), document("s1", "", "Go."));
    assert_eq!(fs::read_dir(original).unwrap().count(), 1);
    write(&home.state(), "skills/s1/SKILL.md", "---\nallowed-tools: open\n");
    assert!(home.error(&["skill", "show", "s1"]).message.contains("never ends"));
}

#[test]
fn an_edit_keeps_the_rest_of_a_folder_and_the_parameters_follow_the_instructions() {
    let home = Home::new();
    let folder = home.state().join("skills/cloned");
    write(&folder, "skill.md", document("cloned", "", "Go."));
    write(&folder, ".git/HEAD", "main");
    write(&folder, "picture.png", vec![0; 2 << 20]);
    let claim = json!({"version": 1, "id": "skill:1", "author": "builtin", "source": "written", "written_bytes": 0});
    write(&folder, ".tabhand.json", claim.to_string());
    assert_eq!(show(&home, "cloned")["skill"]["author"], "user");
    let latin = home.run_with_stdin(&["--json", "skill", "edit", "cloned", "-"], b"Order caf\xe9.");
    assert!(latin.failure().message.contains("not text in UTF-8"));
    let usage = |arguments: &[&str]| home.ok(&[&["skill", "edit", "cloned"], arguments].concat());
    assert!(usage(&["Order {{item}}."]).ends_with("/cloned item=…\""));
    assert!(usage(&["Order {{count}}."]).ends_with("/cloned count=…\""));
    usage(&["--parameters", r#"{"properties": {"count": {"default": 1}}}"#]);
    assert!(usage(&["Order {{other}}."]).ends_with("/cloned [count=…]\""));
    assert!(usage(&["--parameters", ""]).ends_with("/cloned other=…\""));
    assert!(folder.join(".git/HEAD").is_file());
    assert!(fs::read_to_string(folder.join("skill.md")).unwrap().ends_with("Order {{other}}.\n"));
}

#[test]
fn a_crash_in_mid_write_loses_no_skill_and_a_newer_format_is_left_alone() {
    let home = Home::new();
    home.ok(&["skill", "create", "kept", "Go."]);
    let library = home.state().join("skills");
    fs::rename(library.join("kept"), library.join(".old-kept")).unwrap();
    assert_eq!(names(&home), ["kept"]);

    let newer = r#"{"version": 2}"#;
    write(&library, "kept/.tabhand.json", newer);
    assert_eq!(home.error(&["skill", "edit", "kept", "New."]).exit, 5);
    assert_eq!(home.error(&["skill", "create", "kept", "New."]).code, "conflict");
    write(&library, ".switches.json", newer);
    assert_eq!(home.error(&["skill", "disable", "auto_group_tabs"]).exit, 5);
    for file in ["kept/.tabhand.json", ".switches.json"] {
        assert_eq!(fs::read_to_string(library.join(file)).unwrap(), newer);
    }
}
