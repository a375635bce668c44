//! `script`, from the command line and in a conversation.

use std::fs;

use serde_json::{Value, json};
use tabhand_testkit::model::Reply;
use tabhand_testkit::{Answer, Failure, Home, Latch, Run, wait_until};

use crate::desk::{Desk, SHOP, on_disk};

pub const SIGN_UP: &str = "<title>Sign up</title><label>Name <input id=who></label><label>Town <input id=town></label>
    <button onclick='mark(`user`, `${who.value} of ${town.value}`); said.textContent = `Added ${who.value}`'>Add</button><p id=said>";

fn run_script(home: &Home, code: &str) -> Run {
    home.run_with_stdin(&["--json", "script", "-"], code)
}

#[track_caller]
fn value_of(home: &Home, code: &str) -> Value {
    let run = run_script(home, code);
    assert_eq!(run.code, 0, "{run}");
    run.json()["data"]["value"].take()
}

pub fn script(code: &str) -> Reply {
    Reply::call("script", json!({"code": code}))
}

#[test]
fn tools_are_functions_and_a_failure_names_its_line_and_what_was_done() {
    let desk = Desk::new();
    let code = "await open({url: args.url});
        await click({target: '#buy'});
        const code = await click({target: '@e999'}).catch((error) => error.code);
        console.log('caught', {code});
        return [(await get({what: 'title'})).value, code];";
    fs::write(desk.path().join("buy.js"), format!("\u{feff}{}", code.replace('\n', "\r\n"))).unwrap();
    let data = desk.data(&["script", "buy.js", "--arg", &format!("url={}", desk.site.page("/shop", SHOP))]);
    assert_eq!((&data["value"][0], &data["steps"]), (&json!("Shop"), &json!(4)));
    assert_eq!(data["logs"], json!([format!(r#"caught {{"code":{}}}"#, data["value"][1])]));

    let Failure { code, message, .. } =
        run_script(&desk, "await click({target: '#buy'});\nawait click({target: 'a[['});").failure();
    assert_eq!(code, "invalid_selector");
    for part in ["line 2 of the script failed", "1 action had been done", "clicked button \"Buy\"", "the page now"] {
        assert!(message.contains(part), "{part} is not in {message}");
    }
    let overlapping = run_script(&desk, "[1, 2].forEach(() => click({target: '#buy'}))").failure();
    assert!(overlapping.hint.contains("for…of"), "{overlapping:?}");
    assert_eq!(desk.site.marks("bought").len(), 2);
}

#[test]
fn a_script_has_no_way_out_and_cannot_harm_the_daemon() {
    let home = Home::new();
    let outside = "return ['fetch', 'require', 'process', 'std', 'os', 'XMLHttpRequest', 'setTimeout']
        .filter((name) => name in globalThis).concat(await import('os').then(() => 'import', () => []))";
    assert_eq!(value_of(&home, outside), json!([]));
    let daemon = home.daemon_pid();
    let runs = [
        ("try { for (;;); } catch {} return 1", "limit_exceeded", "seconds"),
        ("const again = () => { Promise.resolve().then(again) }; again(); await 0", "limit_exceeded", "seconds"),
        ("const all = []; for (;;) all.push(new Uint8Array(1 << 24))", "limit_exceeded", "memory"),
        ("for (;;) await click({}).catch(() => {})", "limit_exceeded", "20000 calls"),
        ("const deeper = () => deeper() + 1; deeper()", "script_failed", "stack"),
        ("await new Promise(() => {})", "script_failed", "no tool will bring"),
        ("let a = 1;\nreturn (", "script_failed", "SyntaxError"),
    ];
    std::thread::scope(|scope| {
        for (number, (code, error_code, cause)) in runs.into_iter().enumerate() {
            let home = &home;
            scope.spawn(move || {
                let command = ["--json", "--session", &format!("s{number}"), "script", "-"];
                let failure = home.run_with_stdin(&command, code).failure();
                assert!(failure.code == error_code && failure.message.contains(cause), "{code}: {failure:?}");
            });
        }
    });
    assert_eq!((home.daemon_pid(), value_of(&home, "return new Set([6 * 7])")), (daemon, json!([42])));
}

#[test]
fn a_script_has_only_its_conversations_rights() {
    let desk = Desk::new();
    let outside = tempfile::tempdir().unwrap();
    fs::write(outside.path().join("private.txt"), "not for agents").unwrap();
    let (shop, other) = (desk.site.page("/shop", SHOP), desk.site.other_url("/other"));
    let code = format!(
        "await open({{url: '{shop}'}});
        const attempts = [() => open({{url: '{other}'}}), () => read({{source: '{other}'}}), () => eval({{script: '1'}}),
          () => read({{source: {}}}), () => script({{code: '1'}})];
        let refused = 0;
        for (const attempt of attempts) await attempt().catch(() => refused++);
        return `refused ${{refused}}`;",
        json!(outside.path().join("private.txt"))
    );
    let data = desk.play(&["--sites", "127.0.0.1"], [script(&code)]);
    let told = desk.model.requests().pop().unwrap().last_result();
    assert!(told.contains("returned: refused 5") && !told.contains("Shop"), "{told}");
    assert!(desk.site.visits("/other").is_empty());
    let steps = desk.events(data["id"].as_str().unwrap_or("last"), "step_started");
    assert_eq!([&steps[0]["call"]["method"], &steps[1]["call"]["method"]], ["data.script", "page.open"]);
}

#[test]
fn a_declined_step_and_an_unknown_outcome_cannot_be_caught() {
    let desk = Desk::new();
    let shop = desk.site.page("/shop", SHOP);
    let stubborn = "for (const n of [1, 2, 3]) try { await click({target: '#buy'}) } catch {}";
    desk.model.push(script(&format!("await open({{url: '{shop}'}}); {stubborn}"))).push(Reply::text("Declined."));
    let run = desk.run_with_stdin(&["run", "Buy", "--permission", "ask"], "y\ny\nn\ny\ny\n");
    assert!(desk.model.requests()[1].last_result().starts_with("error declined"), "{run}");
    assert_eq!(desk.site.marks("bought").len(), 1, "{run}");

    desk.site.route("/order", |_| Answer::hang_up());
    let form = desk.site.page("/form", "<form method=post action=/order><button id=buy>Order</button></form>");
    let code = format!(
        "for (const n of [1, 2]) try {{ await open({{url: '{form}'}}); await click({{target: '#buy'}}) }} catch {{}}"
    );
    assert_eq!(run_script(&desk, &code).failure().code, "outcome_unknown");
    assert_eq!(desk.site.visits("/form").len(), 1);
}

#[test]
fn stop_ends_a_script_and_its_passwords_are_never_stored() {
    let desk = Desk::new();
    let login = desk.site.page("/login", &format!("<input type=password id=pass>{SHOP}"));
    desk.model.push(script(&format!(
        "await open({{url: '{login}'}});
        await fill({{target: '#pass', text: 'made-up-Pass-77'}});
        for (let n = 0; n < 5000; n++) try {{ await click({{target: '#buy'}}) }} catch {{}}"
    )));
    let id = desk.start(&["Buy"]);
    desk.site.wait_for_mark("bought");
    assert_ne!(desk.data(&["chat", "stop", &id])["state"], "running");
    let steps = desk.events(&id, "step_started").len();
    assert!(steps < 5000 && steps == desk.events(&id, "step_ended").len());
    desk.ok(&["daemon", "stop"]);
    assert!(!on_disk(&desk.state(), "made-up-Pass-77"));
}

#[test]
fn a_pause_holds_a_script_between_two_calls_and_a_secret_in_it_stays_a_name() {
    let (desk, answer) = (Desk::new(), Latch::default());
    desk.run_with_stdin(&["secret", "set", "shop", "--site", "127.0.0.1"], "made-up-stored");
    let waiting = answer.clone();
    desk.site
        .route("/slow", move |_| Answer::html("<input type=password oninput='mark(`typed`, value)'>").behind(&waiting));
    desk.model.push(script(&format!(
        "await open({{url: '{}'}});
        await fill({{target: 'input', text: '{{{{secret:shop}}}}'}});
        return (await get({{what: 'value', target: 'input'}})).value",
        desk.site.url("/slow")
    )));
    desk.model.push(Reply::text("Signed in."));
    let id = desk.start(&["Sign in"]);
    wait_until("the page to be asked for", || !desk.site.visits("/slow").is_empty());
    let pausing = desk.spawn(&["chat", "pause", &id]);
    desk.wait(&id, "the pause to be taken", |chat| chat["state"] != "running");
    answer.open();
    Run::finish(pausing);
    desk.wait_for_state(&id, "paused");
    assert!(desk.site.marks("typed").is_empty());

    desk.ok(&["chat", "resume", &id]);
    let seen = desk.model.wait_for_requests(2).pop().unwrap();
    assert_eq!(desk.site.marks("typed"), ["made-up-stored"]);
    assert!(seen.last_result().contains("returned") && !seen.contains("made-up-stored"), "{}", seen.last_result());
}

#[cfg(unix)]
#[test]
fn ctrl_c_ends_an_extraction_and_keeps_its_rows() {
    use tabhand_testkit::process::{Signal, signal};

    let desk = Desk::new();
    let endless = desk.site.route("/pages", |visit| {
        let number = visit.query.parse().unwrap_or(1);
        Answer::html(&format!(
            "<table><tr><th>No.<th>Kind<tr><td>R{number}<td>Lamp</table><a href='?{}'>Next</a>",
            number + 1
        ))
    });
    desk.ok(&["open", &endless]);
    let client = desk.spawn(&["extract", "--next", "text=Next", "--output", "rows.csv"]);
    wait_until("a third page", || desk.site.visits("/pages").len() > 3);
    signal(client.id(), Signal::INT);
    let run = Run::finish(client);
    assert!(format!("{run}").contains("incomplete"), "{run}");
    assert!(fs::read_to_string(desk.path().join("rows.csv")).unwrap().contains("R1,Lamp\r\nR2,Lamp\r\nR3,Lamp"));
}

#[test]
fn a_script_that_worked_becomes_a_skill_that_replays_on_another_file() {
    let desk = Desk::new();
    fs::write(desk.path().join("users.csv"), "Name,Town\nOlga,Bern\nIvo,Graz\n").unwrap();
    let code = format!(
        "const {{rows}} = await read({{source: 'users.csv'}});
        await open({{url: '{}'}});
        for (const [name, town] of rows) {{
          await form({{fields: [{{label: 'Name', value: name}}, {{label: 'Town', value: town}}], submit: 'text=Add'}});
          await expect({{text: `Added ${{name}}`}});
        }}
        return rows.length;",
        desk.site.page("/join", SIGN_UP)
    );
    desk.model.push(script("await nothing()")).push(script(&code)).push_with(|seen| {
        let told = seen.last_result();
        let check = told.split("check ").nth(1).and_then(|rest| rest.split(' ').next()).expect(&told);
        Reply::call(
            "conclude",
            json!({"requirements": [{"text": "Added", "checks": [check]}], "answer": "Both are in."}),
        )
    });
    let data = desk.data(&["run", "Add these users", "--file", "users.csv"]);
    assert_eq!(data["verdict"], "checks_passed", "{data}");

    desk.ok(&["skill", "from-chat", "last", "--name", "join"]);
    assert!(desk.state().join("skills/join/script.js").exists());
    fs::write(desk.path().join("more.csv"), "Name;Town\r\nTom;Ulm\r\n").unwrap();
    let asked = desk.model.requests().len();
    assert_eq!(desk.data(&["skill", "replay", "join", "--arg", "file=more.csv"])["state"], "completed");
    desk.ok(&["schedule", "run-now", &desk.schedule(&["--replay", "/join file=more.csv"])]);
    assert_eq!(desk.site.marks("user"), ["Olga of Bern", "Ivo of Graz", "Tom of Ulm", "Tom of Ulm"]);
    assert_eq!(desk.model.requests().len(), asked);

    let folder = desk.state().join("skills/join");
    let imported = Home::new().ok(&["skill", "import", folder.to_str().unwrap()]);
    assert!(imported.contains("script.js"), "{imported}");
}
