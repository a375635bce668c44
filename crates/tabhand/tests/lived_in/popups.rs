//! A page's new tabs and windows open behind the user's.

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
