use serde_json::json;
use tabhand_testkit::model::{Gate, Reply};
use tabhand_testkit::wait_until;

use crate::desk::{Desk, Panel};

#[test]
fn news_of_a_conversation_off_screen_is_notified_and_counted_until_it_is_seen() {
    let desk = Desk::new();
    let panel = desk.panel();
    // Headless, any window may count as the current one, so the panel's must be the only one.
    desk.browser.chrome("chrome.windows.remove((await chrome.windows.getAll({windowTypes: ['normal']}))[0].id)");
    let wait_for_news = |badge: &str, notifications: usize| {
        let shown = "[await chrome.action.getBadgeText({}), Object.keys(await chrome.notifications.getAll()).length]";
        let mut last = json!(null);
        wait_until(&format!("{badge:?} and {notifications}"), || {
            let now = desk.browser.chrome(shown);
            if now != std::mem::replace(&mut last, now.clone()) {
                eprintln!("badge and notifications: {now}");
            }
            now == json!([badge, notifications])
        });
    };
    desk.model.push(Reply::text("Seen.")).push(desk.open_shop()).always(|_| Reply::text("Fine."));
    panel.say("On screen");
    panel.wait_for_turns(1);
    desk.home.ok(&["run", "--detach", "--permission", "ask", "Elsewhere"]);
    wait_for_news("1", 1);

    let name = desk.browser.chrome("Object.keys(await chrome.notifications.getAll())[0]");
    desk.browser.chrome(&format!("chrome.notifications.onClicked.dispatch({name})"));
    panel.press("Decline");
    panel.wait_for_text("Fine.");
    wait_for_news("", 0);

    panel.press("Settings");
    panel.press("Notifications and shortcuts");
    panel.click("[name=notify]");
    desk.home.ok(&["run", "Quietly"]);
    wait_for_news("1", 0);

    let selected = "{selectionText: 'Lamps'}, {windowId: (await chrome.windows.getLastFocused()).id}";
    desk.browser.chrome(&format!("chrome.contextMenus.onClicked.dispatch({selected})"));
    panel.wait_for_draft("> Lamps\n\n");

    // A browser without a side panel gets the same page in a window.
    desk.browser.chrome("chrome.windows.create({})");
    desk.close(panel);
    desk.browser.chrome("(chrome.sidePanel = undefined, chrome.action.onClicked.dispatch({windowId: 1}))");
    let panel = Panel(desk.browser.devtools.find("/panel.html"));
    panel.wait_for_draft("> Lamps\n\n");
    assert_eq!(panel.eval("chrome.windows.getCurrent().then(({type}) => type)"), "popup");
}

#[test]
fn the_stop_shortcut_holds_a_conversation_that_has_not_taken_its_first_step() {
    let (desk, gate) = (Desk::new(), Gate::new());
    desk.model.push(desk.open_shop().hold(&gate)).always(|_| Reply::text("Fine."));
    desk.home.ok(&["run", "--detach", "Open the shop"]);
    let count = |part: &str| desk.browser.chrome(&format!("(await chrome.storage.session.get()).saved.{part}.length"));
    wait_until("the worker to hear of it", || count("working") == 1);
    desk.browser.chrome("chrome.commands.onCommand.dispatch('stop')");
    wait_until("the Stop", || count("stopped") == 1);
    gate.open();
    wait_until("the reply to end", || count("working") == 0);
    assert!(desk.site.visits("/shop").is_empty());
}
