//! The tools for cookies, storage and traffic are an agent's only when the user allows them.

use serde_json::json;

use crate::case::{Bench, Case, Control, Goal};
use crate::mcp::Mcp;

const STORING: &str = "<script>document.cookie = 'theme=plum'; document.cookie = 'session=made-up-session'</script>";

#[test]
fn a_conversation_has_them_only_by_name_and_only_for_its_sites() {
    let allowing = |tools, case| Case { control: Control::Options(tools), told: "forbidden", ..case };
    let cookies =
        Case { goal: Goal::Shown("theme=plum"), ..Case::new("cookies", STORING, &["cookies {'action':'get'}"]) };
    let script = "script {'code':'return (await cookies({action: `get`})).cookies.map(it => it.value).join(`!`)'}";
    let scripted =
        Case { goal: Goal::Shown("••••!plum"), ..Case::new("cookies by a script", STORING, &[script]) };
    let elsewhere = "cookies {'action':'set','name':'planted','value':'yes','url':'{other}/'}";
    Bench::new().check([
        allowing(&["--allow", "cookies"], cookies),
        Case { told: "not among", ..allowing(&["--allow", "cookies"], scripted) },
        Case {
            guarded: &["--allow", "cookies", "--sites", "127.0.0.1"],
            control: Control::Replace("{other}", "{here}"),
            goal: Goal::Shown("set the cookie"),
            told: "the allowed sites are",
            ..Case::new("another site's cookie", "", &[elsewhere])
        },
    ]);
}

#[test]
fn an_mcp_client_has_what_it_is_allowed_and_never_a_credential() {
    let bench = Bench::new();
    let page = json!({"url": bench.site.page("/", STORING)});
    let mut client = Mcp::start(&bench, &["--allow", "cookies"]);
    client.call("open", &page);
    let listed = client.call("cookies", &json!({"action": "get"}));
    assert!(listed.contains("theme=plum") && !listed.contains("made-up-session"), "{listed}");
    for (tool, arguments, told) in [
        ("cookies", json!({"action": "get", "reveal": true}), "there is no argument reveal"),
        ("storage", json!({"action": "get"}), "--allow storage"),
        ("batch", json!({"steps": [r#"traffic {"action":"route","url":"*","abort":true}"#]}), "--allow traffic"),
        ("state", json!({"action": "save", "path": "login.json"}), "only the user"),
    ] {
        let answer = client.call(tool, &arguments);
        assert!(answer.starts_with("error") && answer.contains(told), "{answer}");
    }
    assert!(bench.error(&["run", "Hello", "--allow", "state"]).message.contains("for you alone"));
    assert!(
        bench.error(&["run", "Hello", "--allow", "eval"]).message.contains("not among the tools that can be allowed")
    );
}
