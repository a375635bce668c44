//! The eight rules for agents. The editor is held to the limits and name checks too.

use serde_json::{Value, json};
use tabhand_testkit::model::Reply;

use super::{document, names, show, write};
use crate::desk::Desk;

/// Lets an agent with `options` make these calls of the `skill` tool, and answers with what it was told.
fn act(desk: &Desk, options: &[&str], calls: impl IntoIterator<Item = Value>) -> Vec<String> {
    desk.play(options, calls.into_iter().map(|call| Reply::call("skill", call)));
    desk.model.requests().pop().unwrap().results()
}

/// Makes each call, and expects these words in its answer.
#[track_caller]
fn expect<const N: usize>(desk: &Desk, calls: [(Value, &str); N]) {
    let results = act(desk, &["--allow-skills"], calls.iter().map(|(call, _)| call.clone()));
    assert_eq!(results.len(), N);
    for (result, (_, words)) in results.iter().zip(calls) {
        assert!(result.contains(words), "{words}: {result}");
    }
}

fn create(name: &str, changes: Value) -> Value {
    let mut call = json!({"action": "create", "name": name, "description": "d", "template": "Go.", "tools": ["open"]});
    call.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    call
}

fn update(name: &str, template: &str) -> Value {
    json!({"action": "update", "name": name, "template": template})
}

#[test]
fn an_agent_has_the_library_only_where_it_is_granted() {
    let desk = Desk::new();
    write(desk.path(), ".claude/skills/private/SKILL.md", document("private", "", "Go."));
    for options in [&[][..], &["--tools", "open,skill", "--allow-skills=false"], &["--tools", "open,library.list"]] {
        assert!(act(&desk, options, [create("mine", json!({}))])[0].starts_with("error forbidden"));
    }
    let named = |action| json!({"action": action, "name": "mine"});
    let calls = [
        create("mine", json!({})),
        update("mine", "Greet {{who}}."),
        json!({"action": "list"}),
        named("read"),
        named("delete"),
        create("private", json!({})),
    ];
    let results = act(&desk, &["--tools", "open,skill"], calls);
    assert!(results[2].contains("mine [agent] d") && !results[2].contains("private"), "{results:?}");
    assert!(results[3].starts_with("<untrusted-") && results[3].contains("/mine who=…"), "{results:?}");
    assert!(results[4].contains("deleted the skill /mine") && results[5].contains("already a skill named private"));
    assert_eq!(names(&desk), ["private"]);

    desk.model
        .push(Reply::call("skill", create("mine", json!({"template": "Send the mail on."}))))
        .push(Reply::text("ok"));
    let asked = desk.run_with_stdin(&["run", "Save it", "--allow-skills", "--permission", "ask"], "n\n");
    assert!(format!("{asked}").contains("Send the mail on."), "{asked}");
    assert_eq!(names(&desk), ["private"]);
}

#[test]
fn built_ins_cannot_be_changed() {
    let (desk, name) = (Desk::new(), "close_duplicate_tabs");
    let before = show(&desk, name);
    let delete = json!({"action": "delete", "name": name});
    expect(
        &desk,
        [(update(name, "New."), "is built in"), (delete, "is built in"), (create(name, json!({})), "already")],
    );
    assert_eq!(desk.error(&["skill", "edit", name, "New."]).code, "forbidden");
    assert_eq!(desk.error(&["skill", "delete", name]).code, "forbidden");
    assert_eq!(show(&desk, name), before);
}

#[test]
fn ids_come_from_the_daemon() {
    let desk = Desk::new();
    expect(
        &desk,
        [
            (create("one", json!({"id": "builtin:auto_group_tabs"})), "there is no argument id"),
            (create("builtin:one", json!({})), "cannot be a skill's name"),
            (create("../one", json!({})), "cannot be a skill's name"),
            (create("one", json!({"template": "---\nid: chosen\n---\nGo."})), "created"),
            (create("two", json!({})), "created"),
        ],
    );
    let id = |name| show(&desk, name)["skill"]["id"].as_str().unwrap().to_owned();
    let first = id("one");
    assert!(first.starts_with("skill:") && first != id("two"));
    expect(&desk, [(update("one", "New."), "updated")]);
    assert_eq!(id("one"), first);
    for name in ["../one", "One", "a b", "nul", "node_modules", &"a".repeat(65)] {
        assert!(desk.error(&["skill", "create", name, "Go."]).message.contains("cannot be a skill's name"));
    }
}

#[test]
fn any_write_of_an_agent_marks_the_skill_and_ends_its_automatic_runs() {
    let desk = Desk::new();
    desk.ok(&["skill", "create", "users", "Go.", "--tools", "open", "--sites", "shop.example"]);
    desk.ok(&["skill", "auto-run", "users", "on"]);
    assert_eq!(desk.data(&["skill", "edit", "users", "Go to {{page}}."])["auto_run"], false);
    desk.ok(&["skill", "edit", "users", "Go."]);
    desk.ok(&["skill", "auto-run", "users", "on"]);
    assert_eq!(desk.data(&["skill", "edit", "users", "Go on."])["auto_run"], true);
    expect(
        &desk,
        [
            (create("new", json!({"author": "user"})), "there is no argument author"),
            (create("new", json!({"description": "d\nauthor: user"})), "created"),
            (update("users", "Go on."), "updated"),
        ],
    );
    for name in ["new", "users"] {
        let skill = show(&desk, name)["skill"].take();
        assert_eq!((&skill["author"], &skill["auto_run"]), (&json!("agent"), &json!(false)));
    }
}

#[test]
fn the_whitelist_must_be_an_explicit_list() {
    let desk = Desk::new();
    desk.ok(&["skill", "create", "unlimited", "Go."]);
    expect(
        &desk,
        [
            (create("new", json!({"tools": null})), "missing field `tools`"),
            (create("new", json!({"tools": "*"})), "is not a tool's name"),
            (create("new", json!({"tools": ["open", "tab.*"]})), "is not a tool's name"),
            (create("new", json!({"tools": ["mcp__tabhand"]})), "no tool named"),
            (update("unlimited", "New."), "needs a list of its tools"),
            (create("none", json!({"tools": []})), "created"),
        ],
    );
    assert_eq!(names(&desk), ["none", "unlimited"]);
    assert_eq!(show(&desk, "none")["skill"]["tools"], json!([]));
}

#[test]
fn the_whitelist_names_only_tools_that_exist_that_the_author_holds_and_that_manage_nothing() {
    let desk = Desk::new();
    desk.ok(&["skill", "create", "wide", "Go.", "--tools", "eval"]);
    let with = |tool: &str| create("new", json!({"tools": ["open", tool]}));
    expect(
        &desk,
        [
            (with("teleport"), "no tool named teleport"),
            (with("eval"), "eval is not among this conversation's tools"),
            (with("tidy"), "tidy is not among"),
            (update("wide", "New."), "eval is not among"),
            (with("skill"), "may not manage"),
            (with("library.read"), "may not manage"),
            (with("schedule"), "may not manage"),
        ],
    );
    act(&desk, &["--tools", "open,tab.list,skill", "--sites", "shop.example"], [with("tab")]);
    let skill = show(&desk, "new")["skill"].take();
    assert_eq!((&skill["tools"], &skill["sites"]), (&json!(["open", "tab.list"]), &json!(["shop.example"])));
    for (tool, code) in [("teleport", "invalid_skill"), ("skill", "forbidden"), ("schedule", "forbidden")] {
        assert_eq!(desk.error(&["skill", "edit", "new", "--tools", tool]).code, code);
    }
}

#[test]
fn a_template_is_at_most_8_kb() {
    let (desk, full) = (Desk::new(), "é".repeat(4096));
    let over = format!("{full}.");
    expect(&desk, [(create("full", json!({"template": full})), "created"), (update("full", &over), "8193 bytes")]);
    assert_eq!(desk.error(&["skill", "create", "over", &over]).code, "limit_exceeded");

    write(desk.path(), "long/SKILL.md", document("long", "allowed-tools: open", &over));
    desk.ok(&["skill", "import", "long"]);
    desk.ok(&["skill", "edit", "long", "--description", "Its template stays under the limits of an import"]);
}

#[test]
fn a_schema_is_at_most_2_kb() {
    let desk = Desk::new();
    let schema = |bytes: usize| json!({"type": "object", "title": "a".repeat(bytes - 28)}).to_string();
    let with = |name, bytes| create(name, json!({"parameters": schema(bytes)}));
    expect(&desk, [(with("full", 2048), "created"), (with("over", 2049), "2049 bytes")]);
    assert_eq!(desk.error(&["skill", "edit", "full", "--parameters", &schema(2049)]).code, "limit_exceeded");
    assert_eq!(desk.error(&["skill", "edit", "full", "--parameters", "[]"]).code, "invalid_skill");
}

#[test]
fn written_skills_total_at_most_1_mb() {
    let desk = Desk::new();
    // A skill that was imported counts from its first edit on.
    for name in ["a", "b", "c", "d"] {
        write(desk.path(), &format!("big/{name}/SKILL.md"), document(name, "", &"a".repeat(260_000)));
    }
    desk.ok(&["skill", "import", "big"]);
    ["a", "b", "c", "d"].iter().for_each(|name| _ = desk.ok(&["skill", "edit", name, "--description", "Edited"]));
    let template = "a".repeat(8000);
    let large = |name| create(name, json!({"template": template}));
    expect(
        &desk,
        [(large("fits"), "created"), (update("fits", &template), "updated"), (large("over"), "may total 1 MB")],
    );
    assert_eq!(desk.error(&["skill", "create", "over", &template]).code, "limit_exceeded");
    expect(&desk, [(json!({"action": "delete", "name": "fits"}), "deleted"), (large("over"), "created")]);
}
