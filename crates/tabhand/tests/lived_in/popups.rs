//! A page's new tabs, its windows and its "Leave site?" stay behind the user's tab.

use tabhand_testkit::lived_in::LivedIn;

use crate::{assert_has, start};

const OPENER: &str = r#"<a href=/popup target=_blank onclick="event.stopPropagation()">Link</a>
    <a href=/popup>Plain</a>
    <form method=post action=/popup target=_blank onsubmit="setTimeout(() => this.reset())"><input name=q><button name=go value=1>Form</button></form>
    <button onclick="window.open('/popup', '_blank', 'noopener')">Detached</button>
    <button onclick="const popup = window.open('/popup', 'sign-in', 'width=400'); popup.focus();
      onmessage = (event) => mark('answered', [event.source === popup, popup.closed])">Window</button>
    <button onclick="const popup = window.open(); setTimeout(() => popup.location = '/popup', 300)">Later</button>
    <a href={other}/elsewhere target=_blank>Away</a> <button onclick="window.open('{other}/elsewhere')">Off</button>"#;

#[test]
fn no_key_of_the_users_is_lost_to_one_and_none_is_asked_for_out_of_scope() {
    let user = &start();
    let LivedIn { home, site, browser, .. } = user;
    site.page("/popup", "<p>Receipt</p><script>opener?.postMessage('done')</script>");
    site.page("/elsewhere", "Elsewhere");
    let opener = site.page("/opener", OPENER) + "?manager=none";
    home.ok(&["--sites", "127.0.0.1", "open", &opener]);
    home.ok(&["fill", "input", "lamps"]);
    browser.chrome("void chrome.tabs.onActivated.addListener((front) => globalThis.cameToFront = front)");
    user.while_typing(|| {
        let clicks: [&[&str]; 6] = [
            &["text=Form"],
            &["text=Link"],
            &["--button", "middle", "text=Plain"],
            &["text=Detached"],
            &["text=Window"],
            &["text=Later"],
        ];
        for click in clicks {
            assert_has(&home.ok(&[&["click"], click].concat()), "is the session's tab now");
            home.ok(&["wait", "--text", "Receipt"]);
            if click == ["text=Window"] {
                assert_eq!(site.wait_for_mark("answered"), serde_json::json!([true, false]));
            }
            home.ok(&["tab", "close"]);
        }
        for control in ["text=Away", "text=Off"] {
            assert_has(&home.ok(&["click", control]), "the allowed sites are 127.0.0.1");
        }
    });
    assert!(browser.chrome("globalThis.cameToFront").is_null());
    let visits = site.visits("/popup");
    assert_eq!((visits.len(), visits[0].text().as_str()), (6, "q=lamps&go=1"));
    assert_eq!(site.visits("/elsewhere").len(), 0);

    home.ok(&["--session", "free", "open", &opener]);
    assert_has(&home.ok(&["--session", "free", "click", "text=Away"]), "Elsewhere");
}

#[test]
fn a_page_with_unsaved_changes_asks_the_agent_and_not_the_user() {
    let user = &start();
    let LivedIn { home, site, browser, .. } = user;
    let next = site.page("/next", "Next page");
    let html = "<textarea></textarea> <a href=/next>Onward</a> <script>onbeforeunload = (event) => {
        localStorage.asked = Number(localStorage.asked ?? 0) + 1; if (document.querySelector('textarea').value) event.preventDefault() }</script>";
    let draft = site.page("/draft", html);
    browser.chrome("void chrome.tabs.onActivated.addListener((front) => globalThis.cameToFront = front)");
    home.ok(&["open", &next]);
    user.while_typing(|| {
        for leaving in [&["open", &next][..], &["click", "text=Onward"], &["back"]] {
            home.ok(&["open", &draft]);
            home.ok(&["fill", "textarea", "Half a thought"]);
            assert_has(&home.run(leaving).to_string(), "dialog");
            assert_has(&home.ok(&["dialog", "dismiss"]), "stayed on the page");
            assert_eq!(home.ok(&["get", "value", "textarea"]), "Half a thought");
            assert_has(&home.run(leaving).to_string(), "dialog");
            home.ok(&["dialog", "accept"]);
            home.ok(&["wait", "--text", "Next page"]);
        }
        // With nothing to lose, the page is asked once and the agent not at all.
        home.ok(&["open", &draft]);
        assert_has(&home.ok(&["click", "text=Onward"]), "Next page");
    });
    assert_eq!(home.ok(&["eval", "Number(localStorage.asked)"]), "7");
    assert!(browser.chrome("globalThis.cameToFront").is_null());
}
