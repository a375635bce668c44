//! A yes is for the page and the control that the question showed.

use serde_json::{Value, json};
use tabhand_testkit::{Answer, Home, Latch, wait_for, wait_until};

use crate::asking::Web;

const SHOP: &str = "<form action=/goal target=result><ul><li><span>Lamp</span> <button id=order>Order</button></ul></form>\
    <form action=/goal target=result><button id=other>Delete</button></form><iframe name=result></iframe>\
    <script>order.focus()</script>";

/// Runs a script in the page while the question about a step is open. True if the step then sent its form.
fn is_done_after(web: &Web, step: &str, script: &str) -> bool {
    // The page runs the script when its image is answered, which keeps no action waiting.
    let (latch, changes) = (Latch::default(), web.site.marks("changed").len());
    let image = Answer::text("").behind(&latch).header("cache-control", "no-store");
    web.site.route("/signal", move |_| image.clone());
    let mark = if script.starts_with("location") { "" } else { "mark('changed')" };
    let signal = format!(
        "onload = () => setTimeout(() => Object.assign(new Image(), {{src: '/signal'}}).onerror = () => {{ {script}; {mark} }})"
    );
    web.page("/shop", &format!("{SHOP}<script>{signal}</script>"));
    let sent = web.site.visits("/goal").len();
    web.script(&["open {'url':'{127.0.0.1}/shop'}", step]);
    let id = web.home.data(&["run", "--detach", "Order", "--permission", "ask"])["conversation"]["id"].take();
    let id = id.as_str().unwrap();
    let chat = || web.home.data(&["chat", "show", id, "--limit", "1"])["conversation"].take();
    let wait = |what: &str, holds: &dyn Fn(&Value) -> bool| wait_for(what, || Some(chat()).filter(holds));
    wait("the first question", &|chat| chat["asked"] == 1);
    assert_eq!(web.home.error(&["chat", "allow", id, "--always"]).code, "invalid_params");
    web.home.ok(&["chat", "allow", id]);
    let question = wait("the second question", &|chat| chat["asked"] == 2)["request"]["approvals"][0].take();
    assert_eq!(question["url"], json!(web.site.url("/shop")));
    latch.open();
    wait_until("the page to change", || web.site.marks("changed").len() > changes);
    web.home.ok(&["chat", "allow", id]);
    wait("the end", &|chat| chat["state"] == "completed");
    let result = web.model.requests().pop().unwrap().last_result();
    let is_done = web.site.visits("/goal").len() > sent;
    assert_eq!(is_done, !result.contains("since the user was asked"), "{result}");
    is_done
}

#[test]
fn a_yes_is_not_spent_on_another_page_or_control() {
    let web = Web::new(Home::new());
    web.page("/elsewhere", &format!("{SHOP}<script>mark('changed')</script>"));
    let (click, enter) = ("click {'target':'#order'}", "press {'key':'Enter'}");
    for (step, script, is_done) in [
        (click, "", true),
        (enter, "", true),
        (click, "order.outerHTML = order.outerHTML", true),
        (click, "document.body.append('One more offer')", true),
        (click, "location = '{localhost}/elsewhere'", false),
        (enter, "location = '/elsewhere'", false),
        (click, "history.pushState(0, '', '/shop?cart=2')", false),
        (click, "order.textContent = 'Delete account'", false),
        (click, "order.form.action = '/goal?subscribe'", false),
        (click, "order.removeAttribute('id'); document.getElementById('other').id = 'order'", false),
        (enter, "document.getElementById('other').focus()", false),
    ] {
        assert_eq!(is_done_after(&web, step, script), is_done, "{step} after {script}");
    }
}
