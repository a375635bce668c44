//! A browser that has no native host, and dials the daemon.

use std::fs;
use std::net::{TcpListener, TcpStream};

use serde_json::{Value, json};
use tabhand_testkit::process::{Signal, signal};
use tabhand_testkit::{Home, UserBrowser, UserBrowserOptions, extension_origin, wait_until};
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::{self, Message, WebSocket};

use crate::{Desktop, assert_has, browsers};

fn without_native_host() -> Desktop {
    let (home, options) = (Home::new(), UserBrowserOptions::default());
    fs::remove_dir_all(options.set_up(&home).join("NativeMessagingHosts")).unwrap();
    Desktop::with(UserBrowser::launch(&home, &options), home)
}

fn new_link(home: &Home) -> (String, u16) {
    let pairing = home.data(&["pair"]);
    (pairing["link"].as_str().unwrap().to_owned(), pairing["port"].as_u64().unwrap() as u16)
}

/// Returns the port.
fn pair(desktop: &Desktop) -> u16 {
    let ((link, port), panel) = (new_link(&desktop.home), desktop.browser.panel());
    panel.wait_for_text("tabhand setup");
    panel.press("Use a pairing link");
    panel.fill("#link", &format!("{link}0"));
    panel.press("Pair");
    panel.wait_for_text("wrong, used or expired");
    panel.fill("#link", &link);
    panel.press("Pair");
    desktop.wait_until_connected();
    port
}

pub fn dial(port: u16, origin: Option<&str>) -> Option<WebSocket<TcpStream>> {
    let mut request = format!("ws://127.0.0.1:{port}/").into_client_request().unwrap();
    request.headers_mut().extend(origin.map(|origin| (tungstenite::http::header::ORIGIN, origin.parse().unwrap())));
    tungstenite::client(request, TcpStream::connect(("127.0.0.1", port)).unwrap()).ok().map(|(socket, _)| socket)
}

fn exchange(socket: &mut WebSocket<TcpStream>, message: Value) -> Value {
    socket.send(Message::text(message.to_string())).unwrap();
    serde_json::from_slice(&socket.read().unwrap().into_data()).unwrap()
}

#[test]
fn a_paired_browser_works_with_files_and_across_restarts_until_it_is_revoked() {
    let desktop = without_native_host();
    let Desktop { home, browser, .. } = &desktop;
    assert_eq!(home.data(&["pair", "list"]), json!({"devices": [], "port": null}));
    let port = pair(&desktop);
    desktop.round_trip_a_large_file();
    // The bytes crossed the link: the browser was not handed a path.
    assert_eq!(desktop.site.mark("trusted"), false);
    assert_eq!(fs::read_dir(home.path().join("Downloads")).map_or(0, Iterator::count), 0);

    // A paired browser cannot tell a daemon that died from a link that is down, and so waits a while.
    let (lent, panel) = (browser.open_tab(&desktop.page), browser.panel());
    let asking = home.spawn(&["--json", "tab", "borrow", &lent]);
    panel.press("Lend the tab");
    crate::finish(asking);
    drop(panel);
    signal(home.daemon_pid().unwrap(), Signal::KILL);
    wait_until("the lent tab to go back", || {
        browser.chrome("void (Date.now = ((now) => () => now() + 30_000)(Date.now))");
        desktop.group_title(&lent).is_null()
    });
    desktop.wait_until_connected();
    home.ok(&["daemon", "stop"]);
    desktop.wait_until_connected();
    let tab = desktop.open("default");
    desktop.buy();

    let id = browsers(home)[0]["id"].as_str().unwrap().to_owned();
    assert_has(&home.ok(&["pair", "list"]), "connected as chromium");
    home.ok(&["pair", "revoke", &id]);
    assert_has(&home.error(&["click", "text=Buy"]).message, "revoked");
    assert!(browsers(home).is_empty() && TcpStream::connect(("127.0.0.1", port)).is_err());
    browser.panel().wait_for_text("no longer valid");
    wait_until("the session's tab to close", || desktop.tab(&tab).is_none());

    // The port is open again, for someone else.
    let (_, port) = new_link(home);
    let token = browser.chrome("(await chrome.storage.local.get()).settings.pairing.secret");
    assert_eq!(authenticate(port, &id, token.as_str().unwrap())["type"], "denied");
}

fn authenticate(port: u16, browser: &str, secret: &str) -> Value {
    let mut socket = dial(port, Some(&extension_origin())).unwrap();
    exchange(&mut socket, json!({"type": "challenge", "data": {"browser": browser, "nonce": "1"}}));
    exchange(&mut socket, json!({"type": "authenticate", "data": {"secret": secret}}))
}

#[test]
fn the_daemon_wants_both_the_extensions_origin_and_a_secret() {
    let Desktop { browser, home, page, .. } = &without_native_host();
    let (link, port) = new_link(home);
    let code = link.split_once('#').unwrap().1;
    let near_miss = format!("{}.example", extension_origin());
    for origin in [None, Some("null"), Some("chrome-extension://aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"), Some(&near_miss)] {
        assert!(dial(port, origin).is_none(), "{origin:?}");
    }
    browser.open_tab(page);
    let from_a_page = format!(
        "new Promise((end) => Object.assign(new WebSocket('ws://127.0.0.1:{port}'), {{ onopen: () => end(1), onerror: () => end(0) }}))"
    );
    assert_eq!(browser.devtools.find(page).eval(&from_a_page), 0);

    let frame = json!({"type": "channel_frame", "data": {"channel": 1, "frame": "{}"}});
    assert_eq!(exchange(&mut dial(port, Some(&extension_origin())).unwrap(), frame)["type"], "denied");
    assert_eq!(authenticate(port, "a", "wrong")["type"], "denied");
    assert_eq!(authenticate(port, "a", code)["type"], "admitted");
    assert_eq!(authenticate(port, "b", code)["type"], "denied");
    assert_eq!(home.error(&["pair", "--url", "ws://box.example/"]).code, "invalid_url");
    assert_has(&home.run(&["pair", "--port", "0"]).stderr, &format!("dial port {port}, which is now closed"));
}

#[test]
fn the_extension_neither_obeys_nor_confides_in_another_program_on_the_port() {
    let desktop = without_native_host();
    let port = pair(&desktop);
    assert!(port < 32_768, "the system may lend {port} to another program");
    let tabs = desktop.browser.tabs().len();
    desktop.home.ok(&["daemon", "stop"]);

    let mut socket = tungstenite::accept(TcpListener::bind(("127.0.0.1", port)).unwrap().accept().unwrap().0).unwrap();
    assert_has(socket.read().unwrap().to_text().unwrap(), "challenge");
    let open = json!({"method": "tabs.open", "params": {"session": "x", "own_window": false}});
    for message in [
        json!({"type": "admitted", "data": {}}),
        json!({"type": "call", "data": {"id": 1, "call": open}}),
        json!({"type": "proof", "data": {"digests": ["00"]}}),
    ] {
        socket.send(Message::text(message.to_string())).unwrap();
    }
    assert!(socket.read().unwrap().is_close());
    assert_eq!(desktop.browser.tabs().len(), tabs);
}

#[test]
fn a_seventeenth_stranger_is_served_only_once_another_has_gone() {
    let home = Home::new();
    let (_, port) = new_link(&home);
    let mut silent: Vec<_> = (0..16).map(|_| TcpStream::connect(("127.0.0.1", port)).unwrap()).collect();
    assert!(dial(port, Some(&extension_origin())).is_some());
    let was_dropped = |stream: &mut TcpStream| {
        stream.set_read_timeout(Some(std::time::Duration::from_millis(50))).unwrap();
        std::io::Read::read(stream, &mut [0]).is_ok_and(|bytes| bytes == 0)
    };
    assert!(silent.iter_mut().any(was_dropped));
}
