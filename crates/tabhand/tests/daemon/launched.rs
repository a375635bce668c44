//! What only a launched browser allows: a proxy, a trusted certificate, permissions and saved logins.

use std::fs;
use std::io::{BufRead, BufReader};
use std::os::unix::fs::PermissionsExt;
use std::process::Stdio;

use serde_json::{Value, json};
use tabhand_testkit::{Answer, Home, Run, Site};

/// Serves one page on two ports until its input ends.
const SELF_SIGNED: &str = "
  const [key, cert] = ['key.pem', 'cert.pem'].map((name) => require('fs').readFileSync(name));
  for (const _ of [1, 2]) {
    const server = require('https').createServer({ key, cert }, (_, response) => response.end('Private page'));
    server.listen(0, '127.0.0.1', () => console.log(server.address().port));
  }
  process.stdin.on('end', process.exit).resume();";

#[test]
fn a_login_moves_to_another_session_in_playwrights_format_and_the_site_sees_no_visit() {
    let (home, site) = (Home::new(), Site::start());
    site.route("/in", |_| {
        Answer::html("<script>localStorage.user = location.hostname</script>").header("set-cookie", "sid=s1; HttpOnly")
    });
    home.ok(&["open", &site.url("/in")]);
    home.ok(&["open", &site.other_url("/in")]);
    assert!(home.ok(&["state", "save", "login.json"]).starts_with("saved 2 cookies and the storage of 2 sites"));
    let path = home.path().join("login.json");
    assert_eq!(fs::metadata(&path).unwrap().permissions().mode() & 0o777, 0o600);
    let saved: Value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
    let cookie = json!({
        "name": "sid", "value": "s1", "domain": "localhost", "path": "/", "expires": -1.0,
        "httpOnly": true, "secure": false, "sameSite": "Lax",
    });
    assert!(saved["cookies"].as_array().unwrap().contains(&cookie), "{saved:#}");
    assert_eq!(
        saved["origins"][0],
        json!({"origin": site.url(""), "localStorage": [{"name": "user", "value": "127.0.0.1"}]})
    );

    let only_here = format!("127.0.0.1:{}", site.port());
    let loaded = home.ok(&["--session", "b", "--sites", &only_here, "state", "load", "login.json"]);
    assert_eq!(loaded, "loaded 1 cookie and the storage of 1 site; left out 2 of sites that the session may not visit");
    assert!(site.visits("/").is_empty());
    let page = site.page("/who", "<script>document.write(localStorage.user)</script>");
    assert!(home.ok(&["--session", "b", "open", &page]).ends_with("127.0.0.1"));
    assert_eq!(site.wait_for_visit("/who").headers["cookie"], "sid=s1");
    assert_eq!(home.error(&["--session", "b", "cookies", "--url", &site.other_url("/")]).code, "site_blocked");

    fs::write(&path, r#"{"cookies": [{"name": "sid", "value": "s1", "domain": 7}]}"#).unwrap();
    let refusal = home.error(&["state", "load", "login.json"]).message;
    assert!(refusal.contains("is no saved login: line 1") && !refusal.contains("s1\""), "{refusal}");
}

#[test]
fn a_proxy_carries_everything_and_is_given_its_own_password() {
    let (home, proxy) = (Home::new(), Site::start());
    // ada:made-up-password
    proxy.route("/page", |visit| match visit.headers.get("proxy-authorization").map(String::as_str) {
        Some("Basic YWRhOm1hZGUtdXAtcGFzc3dvcmQ=") => Answer::html(&format!("<p>Proxied {}", visit.headers["host"])),
        _ => Answer::text("Who?").status(407).header("proxy-authenticate", "Basic realm=proxy"),
    });
    let address = format!("127.0.0.1:{}", proxy.port());
    let refusal = home.error(&["--proxy", &format!("http://ada:hunter2@{address}"), "open", "about:blank"]);
    assert!(refusal.code == "invalid_url" && !refusal.message.contains("hunter2"), "{}", refusal.message);
    home.run_with_stdin(&["secret", "set", "proxy", "--site", &address], "made-up-password");
    home.ok(&["--proxy", &address, "set", "credentials", "ada", "{{secret:proxy}}"]);
    let direct = Site::start();
    assert!(home.ok(&["open", &direct.url("/page")]).ends_with(&format!("Proxied 127.0.0.1:{}", direct.port())));
    assert!(direct.visits("/page").is_empty());
    assert_eq!(home.error(&["--proxy", "127.0.0.1:1", "reload"]).code, "conflict");
}

#[test]
fn a_certificate_a_permission_and_a_location_hold_for_one_site_and_one_session() {
    let (home, site) = (Home::new(), Site::start());
    let make =
        "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out cert.pem -subj /CN=test";
    assert_eq!(Run::finish(home.program("openssl").args(make.split(' ')).spawn().unwrap()).code, 0);
    let mut server = home.program("node").args(["-e", SELF_SIGNED]).stdin(Stdio::piped()).spawn().unwrap();
    let mut ports = BufReader::new(server.stdout.take().unwrap()).lines();
    let [trusted, other] = [(); 2].map(|()| format!("https://127.0.0.1:{}", ports.next().unwrap().unwrap()));
    home.ok(&["set", "trust", &trusted]);
    assert!(home.ok(&["open", &trusted]).contains("Private page"));
    assert!(home.ok(&["read", &trusted]).contains("Private page"));
    let refusal = home.error(&["open", &other]);
    assert!(refusal.message.contains("ERR_CERT") && refusal.hint.contains("set trust"), "{}", refusal.hint);
    assert!(home.error(&["--session", "b", "open", &trusted]).message.contains("ERR_CERT"));
    drop(server.stdin.take());
    server.wait().unwrap();

    let page = site.page("/", "<p>Map");
    let state = "navigator.permissions.query({name: 'notifications'}).then(it => it.state)";
    home.ok(&["set", "permission", "notifications", "--url", &page]);
    home.ok(&["set", "geo", "-36.85", "174.76"]);
    for (session, url, is_granted) in
        [("b", &page, false), ("default", &site.other_url("/"), false), ("default", &page, true)]
    {
        home.ok(&["--session", session, "open", url]);
        assert_eq!(home.ok(&["--session", session, "eval", state]) == "granted", is_granted, "{session} {url}");
    }
    let place = "new Promise((found, failed) => navigator.geolocation.getCurrentPosition(it => found(it.coords.latitude), failed))";
    assert_eq!(home.ok(&["eval", place]), "-36.85");
    assert_eq!(home.error(&["set", "permission", "clipboard-read"]).code, "forbidden");
    assert_eq!(home.error(&["set", "permission", "telepathy"]).code, "invalid_params");
}

#[test]
fn pages_are_told_that_there_is_a_mouse() {
    let (home, site) = (Home::new(), Site::start());
    home.ok(&[
        "open",
        &site.page("/", "<script>document.write(matchMedia('(hover: hover) and (pointer: fine)').matches)</script>"),
    ]);
    assert_eq!(home.ok(&["get", "text"]), "true");
}
