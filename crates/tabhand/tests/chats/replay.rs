use serde_json::{Value, json};
use tabhand_testkit::Home;
use tabhand_testkit::model::Reply;

use crate::desk::{Desk, click, on_disk, open, text};

/// `ID` varies the ids and classes, and an odd one turns the order round.
fn shop(id: u32, button: &str) -> String {
    let mut parts = [
        "<p><label>Item <input id=itemID class=cID></label>",
        "<p><label>Colour <select id=colourID><option>Red<option>Blue sky<option>Green tea</select></label>",
        "<p><label><input type=checkbox id=giftID> Gift</label>",
        "<p><button id=draftID onclick='mark(`draft`)'>Add later</button>",
        "<p><button id=addID onclick='add()'>BUTTON</button>",
    ];
    if id % 2 == 1 {
        parts.reverse();
    }
    let script = "<table id=cart><tr><td>Sofa<td><button onclick='mark(`wrong`)'>Order</button></table><p id=saidID></p><script>
        function add() {
          const order = [itemID.value, colourID.value, giftID.checked];
          mark('added', order[0]);
          const row = cart.insertRow(ID % 2 ? 0 : -1);
          row.innerHTML = '<td></td><td><button>Order</button></td>';
          row.cells[0].textContent = order[0];
          row.querySelector('button').onclick = () => { mark('ordered', order); saidID.textContent = `Ordered ${order[0]}`; };
        }</script>";
    format!("<title>Shop</title>{}{script}", parts.concat()).replace("ID", &id.to_string()).replace("BUTTON", button)
}

/// A conversation that orders a lamp after two failed attempts, saved as the skill `order`.
fn with_order_skill() -> Desk {
    let desk = Desk::new();
    let fields = json!([{"label": "Item", "value": "Lamp"}, {"label": "Colour", "value": "Blue"}, {"label": "Gift", "value": "yes"}]);
    let order = json!([
        r##"click {"target": "#cart tr:last-child button"}"##,
        r##"expect {"target": "#said0", "text": "Ordered"}"##
    ]);
    let replies = [
        open(&desk.site.page("/shop", &shop(0, "Add"))),
        click("button"),
        Reply::call("fill", json!({"target": "#item0", "text": "Lmap"})),
        Reply::call("form", json!({"fields": fields, "submit": "#add0"})),
        Reply::call("snapshot", json!({})),
        Reply::call("batch", json!({"steps": order})),
    ];
    desk.play(&[], replies);
    let listing = desk.ok(&["skill", "from-chat", "last", "--name", "order"]);
    let steps = [
        &format!("open {}", desk.site.url("/shop")),
        r#"fill textbox "Item" = "{{item}}""#,
        r#"select "{{colour}}" in combobox "Colour""#,
        r#"check checkbox "Gift""#,
        r#"click button "Add""#,
        r#"click button "Order" row "{{item}}""#,
        r#"expect that role=generic "Ordered {{item}}" shows "Ordered""#,
    ];
    let steps: String = steps.iter().zip(1..).map(|(step, number)| format!("  {number}. {step}\n")).collect();
    assert!(listing.starts_with(&steps) && listing.contains("colour = \"Blue sky\""), "{listing}");
    desk
}

fn steps_of(desk: &Home, name: &str) -> Value {
    serde_json::from_slice(&std::fs::read(desk.state().join("skills").join(name).join("steps.json")).unwrap()).unwrap()
}

#[test]
fn a_conversation_replays_without_a_model_and_stops_at_a_renamed_target() {
    let desk = with_order_skill();
    let asked = desk.model.requests().len();
    desk.site.page("/shop", &shop(7, "Add"));
    let data = desk.data(&["skill", "replay", "order", "--arg", "ITEM=Desk \"&\" {{colour}}", "--arg", "colour=Red"]);
    assert_eq!(
        (&data["state"], &data["verdict"], &data["replay"]["steps"]),
        (&json!("completed"), &json!("checks_passed"), &json!(7))
    );
    assert_eq!(desk.site.mark("ordered"), json!(["Desk \"&\" {{colour}}", "Red", true]));

    let unknown = desk.error(&["skill", "replay", "order", "--arg", "size=2"]);
    assert_eq!((unknown.exit, unknown.message.as_str()), (2, "order has no parameter \"size\". It has: item, colour"));
    let near_option = desk.error(&["skill", "replay", "order", "--arg", "colour=Green", "--keep-rest"]);
    assert!(
        near_option.code == "no_such_option" && near_option.message.starts_with("stopped at step 3 of 7"),
        "{near_option:?}"
    );
    let narrowed = desk.error(&["skill", "replay", "order", "--tools", "open,fill,select,check,expect"]);
    assert!(narrowed.code == "forbidden" && narrowed.message.contains("nothing was done"), "{narrowed:?}");
    assert_eq!(desk.error(&["skill", "replay", "order", "--sites", "shop.example"]).code, "site_blocked");

    desk.site.page("/shop", &shop(2, "Add to cart"));
    let renamed = desk.error(&["skill", "replay", "order"]);
    assert_eq!((renamed.exit, renamed.code.as_str()), (1, "target_not_found"));
    assert!(renamed.message.starts_with("stopped at step 5 of 7, click button \"Add\": nothing"), "{renamed:?}");
    desk.site.page("/shop", &(shop(4, "Add") + "<p><button onclick='mark(`wrong`)'>Add</button>"));
    assert_eq!(desk.error(&["skill", "replay", "order"]).code, "ambiguous_target");
    assert_eq!(["added", "ordered", "draft", "wrong"].map(|key| desk.site.marks(key).len()), [2, 2, 0, 0]);

    desk.site.page("/shop", &shop(0, "Add").replace("`Ordered ", "`Sold out: "));
    let unmet = desk.error(&["skill", "replay", "order", "--takeover"]);
    assert!(unmet.code == "check_failed" && unmet.message.starts_with("stopped at step 7"), "{unmet:?}");
    assert_eq!(desk.model.requests().len(), asked);

    // Someone with no agent at all.
    desk.site.page("/shop", &shop(1, "Add"));
    let other = Home::new();
    other.ok(&["skill", "import", desk.state().join("skills/order").to_str().unwrap()]);
    assert!(
        other
            .ok(&["skill", "replay", "order", "--arg", "item=Rug", "--keep-rest"])
            .contains("replayed · checks passed")
    );
    assert_eq!(desk.site.mark("ordered"), json!(["Rug", "Blue sky", true]));
}

#[test]
fn an_agent_takes_over_from_the_broken_step_and_the_user_accepts_its_repair() {
    let desk = with_order_skill();
    let before = steps_of(&desk, "order");
    desk.site.page("/shop", &shop(0, "Put in cart"));
    desk.model.push(click("text=Put in cart")).push(click("#cart tr:last-child button")).push(Reply::text("Done."));
    let data = desk.data(&["skill", "replay", "order", "--arg", "item=Desk", "--keep-rest", "--takeover"]);
    assert_eq!((&data["verdict"], &data["replay"]["stopped_at"]), (&json!("checks_passed"), &json!(5)));
    assert!(desk.model.requests().pop().unwrap().contains("Do not repeat any of them"));
    assert_eq!((desk.site.visits("/shop").len(), desk.site.marks("added")), (2, vec![json!("Lamp"), json!("Desk")]));

    let id = text(&data["conversation"]);
    let proposal = desk.ok(&["skill", "repair", &id]);
    assert!(proposal.starts_with("- 5. click button \"Add\"\n+ 5. click button \"Put in cart\"\n\n"), "{proposal}");
    assert_eq!(steps_of(&desk, "order"), before);
    desk.ok(&["skill", "repair", &id, "--accept"]);
    let asked = desk.model.requests().len();
    desk.ok(&["skill", "replay", "order", "--arg", "item=Rug", "--keep-rest", "--takeover"]);
    assert_eq!((&desk.site.mark("ordered")[0], desk.model.requests().len()), (&json!("Rug"), asked));

    // The agent cannot press again what the replay has pressed, and its word is not enough.
    desk.site.page("/shop", &shop(0, "Put in cart").replace("<button>Order", "<button>Buy"));
    desk.model.push(click("#add0")).push(Reply::text("All done!"));
    let idle = desk.error(&["skill", "replay", "order", "--takeover"]);
    assert!(idle.message.ends_with("the agent did not finish the task either"), "{idle:?}");
    assert_eq!(desk.error(&["skill", "repair", "last", "--accept"]).code, "not_found");
    assert!(desk.model.requests().pop().unwrap().last_result().contains("has pressed button \"Put in cart\" already"));
    assert_eq!((desk.site.marks("added").len(), desk.site.marks("wrong").len()), (4, 0));
}

#[test]
fn a_password_becomes_a_stored_secret_and_an_unknown_outcome_ends_the_replay() {
    const LOGIN: &str = "<label>Password <input id=p type=password></label><button onclick=\"mark('in', p.value); THEN\">Enter</button>";
    let desk = Desk::new();
    let fill = Reply::call("fill", json!({"target": "#p", "text": "made-up-first"}));
    desk.play(&[], [open(&desk.site.page("/login", &LOGIN.replace("THEN", ""))), fill, click("text=Enter")]);
    let listing = desk.ok(&["skill", "from-chat", "last", "--name", "login"]);
    assert!(listing.contains("tabhand secret set 127.0.0.1-password --site 127.0.0.1"), "{listing}");
    assert!(desk.error(&["skill", "replay", "login"]).message.ends_with("nothing was done"));

    desk.run_with_stdin(&["secret", "set", "127.0.0.1-password", "--site", "127.0.0.1"], "made-up-second");
    assert_eq!(desk.data(&["skill", "replay", "login"])["verdict"], "not_checked");
    assert_eq!(desk.site.mark("in"), "made-up-second");
    assert!(!on_disk(&desk.state(), "made-up-first") && !on_disk(&desk.state(), "made-up-second"));

    let asked = desk.model.requests().len();
    desk.site.page("/login", &LOGIN.replace("THEN", "location = '/never'"));
    let latch = tabhand_testkit::Latch::default();
    desk.site.route("/never", move |_| tabhand_testkit::Answer::text("").behind(&latch));
    let run = desk.run(&["--json", "skill", "replay", "login", "--takeover", "--timeout", "6s"]);
    assert_eq!((run.code, &run.json()["data"]["state"]), (4, &json!("unknown")), "{run}");
    assert_eq!((desk.site.marks("in").len(), desk.model.requests().len()), (3, asked));

    // Neither a card number nor the journal's mask becomes part of a step.
    let address = desk.site.page("/pay", "<input aria-label=Reference>") + "?access_token=made-up-token";
    desk.play(&[], [open(&address), Reply::call("fill", json!({"target": "input", "text": "4111 1111 1111 1111"}))]);
    let listing = desk.ok(&["skill", "from-chat", "last"]);
    assert!(listing.contains("={{access_token}}\n") && listing.contains("{{secret:127.0.0.1-reference}}"), "{listing}");
}
