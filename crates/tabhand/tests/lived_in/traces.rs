//! What a page can notice of Tabhand.

use serde_json::json;
use tabhand_testkit::lived_in::LivedIn;
use tabhand_testkit::{Run, wait_until};

use crate::{IS_UNTOUCHED, assert_has, has_debugger, new_tab, start};

const HAS_BAR: &str = "!passwords.hasAttribute('srcdoc') && passwords.checkVisibility() && !passwords.contentDocument";

#[test]
fn a_tab_that_is_only_read_and_a_frame_that_guards_itself_are_not_changed() {
    let user = &start();
    let LivedIn { home, site, browser, notes, .. } = user;
    let page = user.notes_page();
    let entries = page.eval("history.length");
    assert_has(&home.ok(&["tab", "read", notes]), "Dear Grace");
    page.wait_until(HAS_BAR);
    assert_eq!(page.eval("history.length"), entries);
    assert_eq!(page.eval(IS_UNTOUCHED), true);
    user.while_typing(|| home.ok(&["--session", "limited", "--sites", "127.0.0.1", "tab", "read", notes]));

    let frame = |name: &str, extra: &str| {
        let report = format!("mark('{name}', {IS_UNTOUCHED})");
        site.page(
            &format!("/{name}"),
            &format!("{extra}<button onclick=\"{report}\">{name}</button><script>{report}</script>"),
        );
    };
    frame("card", "<input autocomplete=cc-number>");
    frame("wallet", "");
    frame("captcha", "");
    frame("editor", "");
    let frames = "<iframe src={other}/card></iframe><iframe src={other}/wallet allow=payment></iframe>
        <iframe src={other}/captcha></iframe><iframe src={other}/editor></iframe>";
    home.ok(&["open", &site.page("/checkout", frames)]);
    assert_eq!(browser.devtools.find("/checkout").eval(IS_UNTOUCHED), false);
    for (name, stays_untouched) in [("card", true), ("wallet", true), ("captcha", true), ("editor", false)] {
        home.ok(&["click", &format!("text={name}")]);
        assert_eq!(site.marks(name), [true, stays_untouched], "{name}");
    }
}

#[test]
fn the_user_has_the_tab_to_themselves_while_they_are_asked_for_help() {
    let user = &start();
    let LivedIn { home, site, browser, .. } = user;
    let html = r#"<button onclick="mark('went on')">Go on</button><input id=code style="position:fixed;inset:30% 0 0 0;height:60%"
        onkeydown="if (event.key === 'Enter') { said.innerHTML = `<b class=${value}>Thanks, ${value}</b>`; location.hash = value }"><p id=said>"#;
    let tab = new_tab(user, "default", &site.page("/check", html));
    let refs = home.data(&["snapshot"])["refs"].take();
    let button = format!("@{}", refs.as_object().unwrap().keys().next().unwrap());
    let page = browser.devtools.find("/check");

    let conditions = [("one", "--text", "Thanks, one"), ("two", "--target", "b.two"), ("three", "--url", "#three")];
    for (answer, flag, condition) in conditions {
        assert_eq!(page.eval(IS_UNTOUCHED), false);
        let asking = home.spawn(&["ask-human", "Please answer", flag, condition]);
        page.wait_until(IS_UNTOUCHED);
        page.wait_until(HAS_BAR);
        page.eval("code.value = ''; code.blur()");
        wait_until("the password manager's menu", || {
            user.screen.xdotool(home, &["mousemove", "100", "500", "click", "1"]);
            page.eval("document.querySelector('password-menu')?.checkVisibility()") == true
        });
        user.type_text(answer);
        page.wait_until(&format!("code.value === '{answer}'"));
        assert!(!has_debugger(user, &tab));
        assert_eq!(page.eval("document.querySelector('password-menu').checkVisibility()"), true);
        user.press(&["Return"]);
        let run = Run::finish(asking);
        assert_has(&run.to_string(), "the condition holds now");
        home.ok(&["click", &button]);
    }
    assert_eq!(site.marks("went on"), [json!(true), json!(true), json!(true)]);
}
