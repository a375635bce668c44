//! The browser's own side panel, on a real display.

use serde_json::json;
use tabhand_testkit::model::{Model, Reply};
use tabhand_testkit::screen::Screen;
use tabhand_testkit::{Home, UserBrowserOptions, wait_for, wait_until};

use crate::desk::{Desk, Panel};

#[test]
fn the_icon_and_the_shortcuts_open_the_side_panel() {
    let home = Home::new();
    let screen = Screen::start(&home);
    let options = UserBrowserOptions { display: Some(screen.display.clone()), ..Default::default() };
    let pinned = json!({"extensions": {"pinned_extensions": [tabhand_protocol::relay::EXTENSION_ID]}});
    let profile = options.set_up(&home).join("Default");
    std::fs::create_dir_all(&profile).unwrap();
    std::fs::write(profile.join("Preferences"), pinned.to_string()).unwrap();
    let desk = Desk::with_browser(home, Model::start(), &options);
    desk.save_provider();
    desk.model.always(|_| Reply::text("Fine."));
    let page = desk.visit(&desk.shop);
    let hands = |arguments: &[&str]| drop(screen.xdotool(&desk.home, arguments));
    let wait_for_panels = |count: usize| {
        let open = "(await chrome.runtime.getContexts({contextTypes: ['SIDE_PANEL']})).length";
        wait_until("the side panel", || desk.browser.chrome(open) == count);
    };
    let opened = || {
        wait_for_panels(1);
        Panel(desk.browser.devtools.find("/panel.html"))
    };
    let close = |panel: Panel| {
        panel.eval("setTimeout(close)");
        drop(panel);
        wait_for_panels(0);
    };

    // The pinned icon is just right of the address bar.
    hands(&["getactivewindow", "mousemove", "--window", "%1", "1140", "63", "click", "1"]);
    let panel = opened();
    panel.wait_for_text("Summarise this page");
    close(panel);

    // A click that is still on its way would take the focus back from the panel.
    page.eval("void addEventListener('click', () => { window.wasClicked = true })");
    hands(&["mousemove", "400", "500", "click", "1"]);
    page.wait_until("window.wasClicked === true && document.hasFocus()");
    hands(&["key", "alt+shift+h"]);
    let panel = opened();
    panel.wait_until("document.activeElement === message && document.hasFocus()");
    panel.wait_for_count(".chip[title]", 1);
    hands(&["type", "Hello\n"]);
    panel.wait_for_text("Fine.");
    assert!(desk.model.requests()[0].contains("Lamps cost 12 crowns"));
    close(panel);

    // From the shortcut to the sent message, the hands never leave the keyboard.
    hands(&["key", "alt+shift+e"]);
    let panel = opened();
    page.wait_until("document.activeElement.localName === 'tabhand-picker' && document.hasFocus()");
    hands(&["key", "Tab"]);
    hands(&["key", "Return"]);
    panel.wait_for_count(".element", 1);
    panel.wait_until("document.activeElement === message && document.hasFocus()");
    hands(&["type", "Bigger\n"]);
    panel.wait_for_turns(2);
    assert!(desk.model.requests()[1].contains("Selector: #buy"));
    assert!(desk.site.marks("bought").is_empty());

    // While the user is in another program, an open panel tells them nothing. The notification brings them back.
    let is_focused = || desk.browser.chrome("(await chrome.windows.getLastFocused()).focused") == true;
    hands(&["getactivewindow", "windowminimize"]);
    wait_until("the browser to go behind", || !is_focused());
    desk.home.ok(&["run", "--continue", "last", "Once more"]);
    let name = wait_for("a notification", || {
        desk.browser.chrome("Object.keys(await chrome.notifications.getAll())").get(0).cloned()
    });
    desk.browser.chrome(&format!("chrome.notifications.onClicked.dispatch({name})"));
    wait_until("the browser to come to the front", is_focused);
}
