use std::fs;
use std::path::Path;

use serde_json::json;
use tabhand_testkit::model::{Gate, Reply};
use tabhand_testkit::{wait_for, wait_until};

use crate::desk::{Desk, Panel};

fn key(panel: &Panel, key: &str) {
    panel.send("Input.dispatchKeyEvent", json!({"type": "keyDown", "key": key}));
}

fn pick(panel: &Panel, field: &str, path: &Path) {
    panel.press("Import");
    panel.wait_for_count("dialog [type=file]", 2);
    let input =
        panel.send("Runtime.evaluate", json!({"expression": format!("document.querySelector('[name={field}]')")}));
    panel.send("DOM.setFileInputFiles", json!({"objectId": input["result"]["objectId"], "files": [path]}));
}

#[test]
fn a_skill_is_written_in_the_library_and_run_from_the_slash_menu() {
    let desk = Desk::new();
    let panel = desk.panel();
    panel.press("Skill library");
    panel.press("New skill");
    panel.fill("[name=name]", "price");
    panel.fill("[name=template]", "Find the price of {{item}}.");
    panel.press("Advanced");
    panel.fill("[name=tools]", "open, teleport");
    panel.press("Save");
    panel.wait_for_text("no tool named teleport");
    panel.fill("[name=tools]", "open");
    panel.press("Save");
    panel.press_part("/price");
    panel.press("Edit");
    panel.press("Advanced");
    panel.fill("[name=parameters]", r#"{"properties": {"item": {"minLength": 3}}, "required": ["item"]}"#);
    panel.press("Save");
    panel.wait_for_text("Your skills");
    panel.press("Back");

    panel.write("/");
    panel.wait_for_count("[role=option]", 4);
    key(&panel, "ArrowUp");
    panel.wait_until("document.querySelector('[aria-selected=true]').innerText.startsWith('/price')");
    key(&panel, "Escape");
    panel.wait_for_count("[role=option]", 0);
    panel.write("/pri");
    panel.wait_for_count("[role=option]", 1);
    panel.enter(0);
    panel.wait_for_draft("/price ");

    desk.model.push(Reply::status(400, "no")).push(Reply::text("Twelve crowns."));
    panel.enter(0);
    panel.fill("dialog input", "x");
    panel.click("dialog [type=submit]");
    panel.wait_for_text("the argument item is not valid");
    panel.fill("dialog input", r#"a "red" lamp"#);
    panel.click("dialog [type=submit]");
    panel.wait_for_turns(1);
    desk.home.ok(&["skill", "edit", "price", "Changed since."]);
    panel.press("Try again");
    panel.wait_for_text("Twelve crowns.");
    assert_eq!(desk.started(), [r#"/price item="a \"red\" lamp""#; 2]);
    let last = desk.model.requests().pop().unwrap();
    assert!(last.tools() == ["open"] && !last.contains("Changed since."));

    panel.write("/");
    panel.press("Open the skill library");
    panel.press_part("/price");
    panel.click("[name=enabled]");
    panel.wait_for_count(".skill-mark", 1);
    let saved = desk.home.path().join("saved");
    let behavior = json!({"behavior": "allow", "downloadPath": saved});
    desk.browser.devtools.send(None, "Browser.setDownloadBehavior", behavior);
    panel.press("Export");
    wait_until("the export", || saved.join("price.skill").metadata().is_ok_and(|file| file.len() > 0));
    panel.press("Delete…");
    panel.press("Delete");
    panel.wait_until_gone("/price");

    pick(&panel, "file", &saved.join("price.skill"));
    panel.wait_for_text("Imported /price");
    let folder = desk.home.path().join("notes");
    fs::create_dir_all(folder.join("references")).unwrap();
    fs::write(folder.join("references/empty.md"), "").unwrap();
    fs::write(folder.join("SKILL.md"), "Take notes.").unwrap();
    panel.wait_for_count("dialog", 0);
    pick(&panel, "folder", &folder);
    panel.wait_for_text("Imported /notes");
    assert_eq!(desk.home.data(&["skill", "show", "notes"])["files"], json!(["references/empty.md"]));
}

#[test]
fn a_skill_is_suggested_on_its_pages_and_runs_by_itself_only_when_switched_on_and_never_in_a_loop() {
    let (desk, gate) = (Desk::new(), Gate::new());
    let order = |number: u32| {
        desk.site.page(&format!("/orders/{number}"), &format!("<title>Order {number}</title>Sum {number}"))
    };
    desk.home.ok(&["skill", "create", "sum", "Add it up.", "--url-patterns", "*/orders/*"]);
    let (tab, panel) = (desk.browser.open_tab(&desk.shop), desk.panel());
    let go = |url: &str, title: &str| {
        desk.browser.chrome(&format!("chrome.tabs.update({tab}, {})", json!({"url": url})));
        wait_until(url, || desk.browser.tabs().iter().any(|tab| tab["title"] == title && tab["status"] == "complete"));
    };
    let conversations = || desk.home.data(&["chat", "list"])["conversations"].as_array().unwrap().len();
    go(&order(1), "Order 1");
    panel.click(".skill-suggestions button");
    panel.wait_for_draft("/sum ");
    go(&desk.shop, "Shop");
    panel.write("");
    panel.wait_for_count(".skill-suggestions", 0);
    assert_eq!(conversations(), 0);

    panel.press("Skill library");
    panel.press_part("/sum");
    panel.click("[name=auto_run]");
    panel.wait_for_count(".skill-mark", 1);
    panel.escape();
    panel.press("Back");
    desk.model.push(Reply::call("tab", json!({"action": "borrow", "tab": tab})));
    desk.model.push(Reply::call("open", json!({"url": order(3)})));
    desk.model.push(Reply::call("tab", json!({"action": "return"})).hold(&gate)).always(|_| Reply::text("Added."));
    go(&order(2), "Order 2");
    panel.wait_for_text("/sum started automatically");
    assert!(desk.model.wait_for_requests(3)[0].contains("Sum 2"));
    gate.open();
    panel.wait_for_turns(1);

    // Neither the page that had its run, nor the one that the run led to, starts another. A new page does.
    go(&order(2), "Order 2");
    go(&order(3), "Order 3");
    go(&order(4), "Order 4");
    let next = wait_for("the next run", || desk.model.requests().get(4).cloned());
    assert!(next.contains("Sum 4"));
    assert_eq!(conversations(), 2);
}
