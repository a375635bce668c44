//! Answers that come by a socket or from a worker, and messages that a reply must not lose.

use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::thread;
use std::time::{Duration, Instant};

use tabhand_testkit::Answer;
use tokio_tungstenite::tungstenite::{Error, Message, accept};

use crate::page::{Page, assert_has, assert_lacks};

/// Serves one connection, and returns its address. `50 Ack,200 Done` asks for two messages, after so many milliseconds.
/// Anything else gets no answer.
fn socket_server(chatters: bool) -> String {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    let address = format!("ws://{}", listener.local_addr().unwrap());
    thread::spawn(move || serve(listener.accept().unwrap().0, chatters));
    address
}

fn serve(stream: TcpStream, chatters: bool) -> Option<()> {
    let mut socket = accept(stream).ok()?;
    socket.get_ref().set_read_timeout(Some(Duration::from_millis(20))).ok()?;
    let mut planned: Vec<(Instant, String)> = Vec::new();
    for tick in 0..3000 {
        match socket.read() {
            Ok(message) => {
                for (delay, text) in message.to_text().ok()?.split(',').filter_map(|part| part.split_once(' ')) {
                    planned.push((Instant::now() + Duration::from_millis(delay.parse().ok()?), text.to_owned()));
                }
            }
            Err(Error::Io(_)) if chatters => socket.send(Message::text(format!("tick {tick}"))).ok()?,
            Err(Error::Io(_)) => {}
            Err(_) => break,
        }
        for (_, text) in planned.extract_if(.., |(due, _)| *due <= Instant::now()) {
            socket.send(Message::text(text)).ok()?;
        }
    }
    None
}

fn show_with(page: &Page, setup: &str, script: &str) {
    page.show(&format!(
        "<button id=go>Go</button><p id=out></p><script>
        const show = ({{ data }}) => data === 'Result' && (out.textContent = data);
        {setup}; go.onclick = async () => {{ {script} }}</script>"
    ));
}

const RESULT: &str = "clicked button \"Go\"\n+ Result";

browser_tests! {
    fn an_answer_by_socket_is_awaited_also_amid_chatter_and_after_an_acknowledgement(page) {
        for (chatters, sent) in [(false, "200 Result"), (false, "0 Ack,150 Result"), (true, "200 Result")] {
            let setup = format!("const socket = new WebSocket('{}'); let heard = 0;
                socket.addEventListener('message', (event) => (++heard === 4 && mark('chatter'), show(event)))", socket_server(chatters));
            show_with(page, &setup, &format!("socket.send('{sent}')"));
            if chatters {
                page.site.wait_for_mark("chatter");
            }
            assert_eq!(page.ok(&["click", "#go"]), RESULT, "{sent}");
        }
        let opens = format!("const socket = new WebSocket('{}'); socket.onmessage = show; socket.onopen = () => socket.send('200 Result')", socket_server(false));
        show_with(page, "", &opens);
        assert_eq!(page.ok(&["click", "#go"]), RESULT);
    }

    fn chatter_alone_is_not_awaited_and_a_missing_answer_is_told_once(page) {
        let setup = format!("const socket = new WebSocket('{}'); socket.onmessage = () => requestAnimationFrame(() => 0);
            setInterval(() => socket.readyState && socket.send('ping'), 30)", socket_server(true));
        show_with(page, &setup, "show({ data: 'Result' })");
        assert_eq!(page.ok(&["click", "#go"]), RESULT);

        show_with(page, &format!("const socket = new WebSocket('{}'); socket.onmessage = show", socket_server(false)), "socket.send('unheard')");
        assert_has(&page.ok(&["click", "#go"]), &["still busy: waiting for an answer"]);
        assert_lacks(&page.ok(&["click", "#go"]), &["still busy"]);
    }

    fn an_answer_from_any_kind_of_worker_is_awaited(page) {
        let script = "const answer = (to) => setTimeout(() => to.postMessage('Result'), 200);
            onmessage = ({ ports, source }) => answer(ports[0] ?? source ?? self);
            onconnect = ({ ports: [port] }) => (port.onmessage = () => answer(port))";
        page.site.route("/worker.js", move |_| Answer::new("text/javascript", script));
        for (setup, script) in [
            ("const worker = new Worker('/worker.js'); worker.onmessage = show", "worker.postMessage({ op: 'sum' })"),
            ("const worker = new Worker('/worker.js')", "const { port1, port2 } = new MessageChannel(); port1.onmessage = show; worker.postMessage(1, [port2])"),
            ("const { port } = new SharedWorker('/worker.js'); port.onmessage = show", "port.postMessage(1)"),
            ("const all = navigator.serviceWorker; all.register('/worker.js'); all.onmessage = show", "(await all.ready).active.postMessage(1)"),
        ] {
            show_with(page, setup, script);
            if setup.contains("serviceWorker") {
                page.eval("navigator.serviceWorker.ready.then(() => 0)");
            }
            assert_eq!(page.ok(&["click", "#go"]), RESULT, "{setup}");
        }
    }

    fn a_body_that_the_page_never_reads_is_not_awaited(page) {
        page.site.route("/stored", |_| Answer::text("ok").header("cache-control", "no-store"));
        show_with(page, "", "(window.kept = await fetch('/stored', { method: 'POST' })).ok && show({ data: 'Result' })");
        assert_eq!(page.ok(&["click", "#go"]), RESULT);
    }

    fn a_toast_that_has_gone_is_told_whatever_it_is_made_of(page) {
        let toast = "const toast = Object.assign(document.createElement('div'), { innerHTML: 'Quota <b>reached</b><button>Close</button>' })";
        for script in [
            "toast.style = 'position:fixed;top:0;opacity:0'; out.append(toast); setTimeout(() => (toast.style.opacity = 1), 80); setTimeout(() => toast.remove(), 400)",
            "out.ariaLive = 'polite'; out.append('Earlier', toast); setTimeout(() => (toast.hidden = true), 300)",
        ] {
            show_with(page, toast, script);
            assert_has(&page.ok(&["click", "#go"]), &["shown for a moment: Quota reached"]);
        }
        show_with(page, "out.textContent = 'We use cookies'; out.style.position = 'fixed'", "out.className = 'leaving'; setTimeout(() => out.remove(), 200)");
        assert_eq!(page.ok(&["click", "#go"]), "clicked button \"Go\"\n- We use cookies");
    }

    fn an_alert_in_the_middle_of_a_batch_reaches_the_reply(page) {
        page.site.page("/refused", "<h1>Users</h1><p role=alert>That name is taken</p>");
        let start = page.site.page("/", r#"<a href=/refused>Add</a><button onclick="note.textContent = 'Too long'">Check</button><p id=note role=alert></p>"#);
        let open = format!("open {start}");
        let reply = page.ok(&["batch", &open, "click text=Check", "click text=Add", &open]);
        assert_has(&reply, &["it showed: Too long", "it showed: That name is taken"]);
        assert_lacks(&reply, &["Users"]);
    }

    fn a_request_for_a_permission_is_told_and_a_password_in_an_address_is_not(page) {
        show_with(page, "", "navigator.geolocation.getCurrentPosition(() => 0)");
        assert_has(&page.ok(&["click", "#go"]), &["for a permission", "geolocation"]);
        let address = page.site.page("/staff", "<h1>Rota</h1>").replace("//", "//guest:open-sesame@");
        assert_lacks(&(page.ok(&["open", &address]) + &page.ok(&["snapshot"])), &["open-sesame"]);
    }
}
