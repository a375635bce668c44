//! The system's clipboard is the user's.

use serde_json::json;
use tabhand_testkit::lived_in::LivedIn;

use crate::{assert_has, new_tab, start};

const PAGE: &str = r#"<script>for (const type of ['paste', 'keydown']) addEventListener(type, (event) => {
      const text = event.clipboardData?.getData('text/plain'); if (text) mark('seen', text) }, true)</script>
    <textarea id=from>Order 17</textarea> <textarea id=into></textarea>
    <button onclick="navigator.clipboard.writeText('by script')">Write</button>
    <button onclick="navigator.clipboard.write([new ClipboardItem({ 'text/plain': Promise.resolve('as item') })])">Item</button>
    <button onclick="from.select(); document.execCommand('copy')">Command</button>
    <button onclick="navigator.clipboard.readText().then((text) => mark('seen', text), () => {})">Read</button>
    <iframe src={other}/widget allow=clipboard-write></iframe>
    <button style="position:fixed;inset:50% 0 0 0" onclick="navigator.clipboard.writeText('for the user')">Mine</button>"#;

#[test]
fn a_session_neither_reads_nor_replaces_it() {
    let user = &start();
    let LivedIn { home, site, browser, .. } = user;
    site.page("/widget", r#"<button onclick="navigator.clipboard.writeText('in a frame')">Framed</button>"#);
    let granted = json!({"origin": site.url(""), "permissions": ["clipboardReadWrite", "clipboardSanitizedWrite"]});
    assert_eq!(browser.devtools.send(None, "Browser.grantPermissions", granted)["result"], json!({}));
    let tab = new_tab(user, "default", &site.page("/orders", PAGE));

    home.ok(&["focus", "#into"]);
    for chord in ["Control+v", "Control+Shift+v", "Shift+Insert", "Meta+v"] {
        assert_has(&home.ok(&["press", chord]), "nothing was pasted");
    }
    home.ok(&["click", "--button", "middle", "#into"]);
    assert_has(&home.ok(&["click", "text=Read"]), "it asked to read the clipboard, which was refused");
    assert_eq!((site.marks("seen"), home.data(&["get", "value", "#into"])["value"].take()), (vec![], json!("")));

    for (button, text) in
        [("Write", "by script"), ("Item", "as item"), ("Command", "Order 17"), ("Framed", "in a frame")]
    {
        assert_has(&home.ok(&["click", &format!("text={button}")]), &format!("clipboard: {text:?}"));
    }
    home.ok(&["focus", "#from"]);
    home.ok(&["press", "Control+a"]);
    for chord in ["Control+c", "Control+Insert", "Control+x"] {
        assert_has(&home.ok(&["press", chord]), "clipboard: \"Order 17\"");
    }
    assert_eq!(user.clipboard(), "Dear Grace");

    // What the user copies there is theirs.
    user.click_in(&tab, "/orders");
    assert_eq!(user.clipboard(), "for the user");
}
