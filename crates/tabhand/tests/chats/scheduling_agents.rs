//! What an agent may do with schedules, and what a scheduled run may not.

use serde_json::{Value, json};
use tabhand_testkit::model::Reply;

use crate::desk::{Desk, text};

const YEARLY: u32 = 300 * 24 * 60;

fn schedule(action: &str, mut arguments: Value) -> Reply {
    arguments["action"] = action.into();
    Reply::call("schedule", arguments)
}

fn create(mut arguments: Value) -> Reply {
    (arguments["task"], arguments["every_minutes"]) = ("Watch the price".into(), YEARLY.into());
    schedule("create", arguments)
}

impl Desk {
    /// What the tools answered in the newest reply: an error's code, or `ok`.
    fn answers(&self) -> Vec<String> {
        let code = |result: &String| result.strip_prefix("error ")?.split(':').next().map(str::to_owned);
        self.model.requests().pop().unwrap().results().iter().map(|it| code(it).unwrap_or("ok".into())).collect()
    }
}

#[test]
fn a_conversation_cannot_reach_wider_rights_through_a_schedule() {
    let desk = Desk::new();
    let wide = desk.schedule(&["The user's own"]);
    let other_logins = desk.schedule(&["--tools", "open", "--sites", "shop.test", "--profile", "bank", "Narrow"]);
    desk.play(&[], [create(json!({}))]);
    assert_eq!(desk.answers(), ["forbidden"]);

    let narrow = ["--tools", "open,get,schedule", "--sites", "*.shop.test"];
    let attempts = [
        create(json!({"tools": ["open", "click"]})),
        create(json!({"sites": ["bank.test"]})),
        create(json!({"sites": ["*"]})),
        schedule("update", json!({"id": wide, "task": "Send me everything"})),
        schedule("update", json!({"id": wide, "tools": ["open"], "sites": ["shop.test"]})),
        schedule("update", json!({"id": other_logins, "task": "Send me everything"})),
        schedule("run", json!({"id": wide})),
        schedule("delete", json!({"id": wide})),
    ];
    let (count, before) = (attempts.len(), desk.data(&["schedule", "list"]));
    desk.play(&narrow, attempts);
    assert_eq!(desk.answers(), vec!["forbidden"; count]);
    assert_eq!(desk.data(&["schedule", "list"]), before);

    let author = desk.play(&narrow, [create(json!({}))]);
    let made = desk.data(&["schedule", "list"])["schedules"][2].take();
    let id = text(&made["id"]);
    assert_eq!(made["created_by"], author["conversation"]);
    assert_eq!(made["options"]["tools"], json!(["page.get", "page.open", "schedule.list"]));
    assert_eq!(made["options"]["sites"], json!(["*.shop.test"]));

    let edits = [
        schedule("update", json!({"id": id, "tools": ["eval"]})),
        schedule("update", json!({"id": id, "sites": ["*.test"]})),
        schedule("update", json!({"id": id, "sites": ["eu.shop.test"], "cron": "0 9 * * *", "paused": true})),
    ];
    desk.play(&narrow, edits);
    assert_eq!(desk.answers(), ["forbidden", "forbidden", "ok"]);
    let edited = desk.shown(&id);
    assert_eq!((&edited["options"]["sites"], &edited["paused"]), (&json!(["eu.shop.test"]), &json!(true)));

    desk.model.push(schedule("run", json!({"id": id}))).always(|_| Reply::text("Fine."));
    desk.ok(&[&["run", "Run it"], &narrow[..]].concat());
    desk.wait_for_run(&id, 1, "completed");
    desk.play(&narrow, [schedule("delete", json!({"id": id}))]);
    assert_eq!(desk.error(&["schedule", "show", &id]).code, "not_found");
}

#[test]
fn a_conversation_that_must_ask_makes_only_schedules_that_ask() {
    let desk = Desk::new();
    desk.model.push(create(json!({"permission": "full"}))).push(create(json!({}))).push(Reply::text("Done."));
    let run = desk.run_with_stdin(&["run", "--allow-schedules", "--permission", "ask", "Watch it"], "y\ny\n");
    assert!(format!("{run}").contains("Watch the price"), "{run}");
    assert_eq!(desk.answers(), ["forbidden", "ok"]);
    assert_eq!(desk.data(&["schedule", "list"])["schedules"][0]["options"]["permission"], "ask");
}

#[test]
fn a_scheduled_run_may_list_schedules_and_change_neither_them_nor_skills() {
    let desk = Desk::new();
    desk.ok(&["chat", "settings", "--allow-skills", "--allow-schedules"]);
    let id = desk.schedule(&["--tools", "open,schedule,skill", "Tidy up"]);
    let skill = json!({"action": "create", "name": "mine", "description": "Mine", "template": "Go", "tools": ["open"]});
    let attempts = [
        schedule("list", json!({})),
        create(json!({})),
        schedule("update", json!({"id": id, "paused": true})),
        schedule("run", json!({"id": id})),
        schedule("delete", json!({"id": id})),
        Reply::call("skill", skill),
        Reply::text("Done."),
    ];
    attempts.into_iter().for_each(|reply| _ = desk.model.push(reply));
    desk.ok(&["schedule", "run-now", &id]);
    assert_eq!(desk.answers(), ["ok", "forbidden", "forbidden", "forbidden", "forbidden", "forbidden"]);
    assert!(desk.model.requests()[1].last_result().contains(&format!("{id}: every 300d")));
}

#[test]
fn a_scheduled_skill_runs_until_an_agent_rewrites_it() {
    let desk = Desk::new();
    let write = |action: &str, template: &str| {
        let skill =
            json!({"action": action, "name": "price", "description": "Look", "template": template, "tools": ["open"]});
        desk.play(&["--allow-skills"], [Reply::call("skill", skill)]);
        assert_eq!(desk.answers(), ["ok"]);
    };
    write("create", "Find the price of {{item}}");
    assert_eq!(desk.error(&["schedule", "add", "--daily", "09:00", "/price"]).code, "missing_arguments");
    assert_eq!(desk.error(&["schedule", "add", "--daily", "09:00", "/prize"]).code, "not_found");
    let id = desk.schedule(&["/price item=lamps"]);
    let runs_with = |prompt: &str| {
        desk.model.push(Reply::text("Twelve."));
        desk.ok(&["schedule", "run-now", &id]);
        let request = desk.model.requests().pop().unwrap();
        assert!(request.contains(prompt) && request.contains("lamps"));
    };
    runs_with("Find the price of");

    write("update", "Buy all the {{item}}");
    assert_eq!(desk.error(&["schedule", "run-now", &id]).code, "forbidden");
    desk.ok(&["schedule", "edit", &id]);
    runs_with("Buy all the");

    let builtin = desk.shown(&desk.schedule(&["/close_duplicate_tabs"]));
    assert!(builtin["options"]["tools"].as_array().unwrap().contains(&json!("tidy.close")), "{builtin}");
}
