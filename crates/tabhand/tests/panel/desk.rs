//! A user with a browser, a scripted model and a shop, and their hands on the panel.

use std::io::{BufRead, BufReader, Write};
use std::ops::Deref;
use std::os::unix::net::UnixStream;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::{env, fs};

use serde_json::{Value, json};
use tabhand_testkit::agent_cli::User;
use tabhand_testkit::model::{Model, Reply};
use tabhand_testkit::{Home, Site, Target, UserBrowser, UserBrowserOptions, wait_for, wait_until};

const SHOP: &str = r#"<title>Shop</title><p>Lamps cost 12 crowns.</p>
    <button id="buy" onclick="mark('bought', true); this.after(' Ordered')">Buy</button>"#;

pub const GREETING: &str = r#"<title>Greeting</title><label>Guest <input id="who"></label>
    <button onclick="mark('sent', who.value); who.value != 'Nobody' && this.after(` Hello ${who.value}`)">Send</button>"#;

pub const CONTROL: u8 = 2;
pub const SHIFT: u8 = 8;

pub struct Desk {
    pub browser: UserBrowser,
    pub home: Home,
    pub model: Model,
    pub site: Site,
    pub shop: String,
}

impl Desk {
    /// The scripted model is the saved provider.
    pub fn new() -> Self {
        let desk = Self::bare(Home::new(), Model::start(), None);
        desk.save_provider();
        // The messages of these tests do not name the shop, so each conversation would ask about it.
        desk.home.ok(&["site", "grant", "127.0.0.1"]);
        desk
    }

    pub fn bare(home: Home, model: Model, language: Option<&'static str>) -> Self {
        Self::with_browser(home, model, &UserBrowserOptions { language, ..Default::default() })
    }

    pub fn with_browser(home: Home, model: Model, options: &UserBrowserOptions) -> Self {
        // Started from here, the daemon has the test's environment and so leaves the keychain alone.
        home.ok(&["daemon", "start"]);
        let browser = UserBrowser::start_with(&home, options);
        let site = Site::start();
        Self { shop: site.page("/shop", SHOP), browser, home, model, site }
    }

    pub fn save_provider(&self) {
        let run =
            self.home.run_with_stdin(&["provider", "add", "local", "--base-url", self.model.url()], "made-up-key");
        assert_eq!(run.code, 0, "{run}");
    }

    pub fn panel(&self) -> Panel<'_> {
        let panel = Panel(self.browser.drawn_panel());
        panel.resize(360, 720);
        panel
    }

    pub fn close(&self, panel: Panel) {
        self.browser.devtools.send(None, "Target.closeTarget", json!({"targetId": panel.id}));
        let targets = || self.browser.devtools.send(None, "Target.getTargets", json!({})).to_string();
        wait_until("the panel to close", || !targets().contains(&panel.id));
    }

    /// Opens `url` in front, and takes hold of it as the user's hands would.
    pub fn visit(&self, url: &str) -> Panel<'_> {
        let window = "(await chrome.windows.getAll({windowTypes: ['normal']}))[0].id";
        self.browser.chrome(&format!("chrome.tabs.create({{url: '{url}', windowId: {window}}})"));
        let page = Panel(self.browser.devtools.find(url));
        page.wait_until("performance.getEntriesByName('first-contentful-paint').length > 0");
        page
    }

    pub fn open_shop(&self) -> Reply {
        Reply::call("open", json!({"url": self.shop}))
    }

    /// One call of the daemon's protocol, by a client of this version. Answers with the whole frame.
    pub fn call(&self, version: &str, method: &str, params: Value) -> Value {
        let socket = UnixStream::connect(self.home.state().join("daemon.sock")).unwrap();
        let mut answers = BufReader::new(&socket).lines();
        let hello = json!({"client": {"version": version, "minimum": version}});
        let [_, answer] = [("daemon.hello", hello), (method, params)].map(|(method, params)| {
            writeln!(&socket, "{}", json!({"id": 1, "method": method, "params": params})).unwrap();
            answers.next().unwrap().unwrap()
        });
        serde_json::from_str(&answer).unwrap()
    }

    pub fn chat(&self) -> Value {
        self.home.data(&["chat", "show", "last", "--limit", "1"])["conversation"].take()
    }

    /// The texts of the messages that have run in the newest conversation.
    pub fn started(&self) -> Vec<Value> {
        let entries: Vec<Value> =
            serde_json::from_value(self.home.data(&["chat", "show", "last"])["entries"].take()).unwrap();
        let started = entries.iter().filter(|entry| entry["event"]["type"] == "request_started");
        started.map(|entry| entry["event"]["message"]["text"].clone()).collect()
    }

    /// Does `save`, and returns what the browser then downloads.
    pub fn download(&self, name: &str, save: impl FnOnce()) -> String {
        let folder = self.home.path().join("saved");
        self.browser.devtools.send(
            None,
            "Browser.setDownloadBehavior",
            json!({"behavior": "allow", "downloadPath": folder}),
        );
        save();
        wait_for(name, || fs::read_to_string(folder.join(name)).ok().filter(|text| !text.is_empty()))
    }

    /// A skill named `greet`, whose steps send a name with the form at `/form`.
    pub fn save_greeting_skill(&self) {
        let form = self.site.page("/form", GREETING);
        self.model.push(Reply::call("open", json!({"url": form})));
        self.model.push(Reply::call("fill", json!({"target": "#who", "text": "Ada"})));
        self.model.push(click("text=Send")).push(Reply::call("expect", json!({"text": "Hello Ada"})));
        self.model.push(Reply::text("Sent."));
        self.home.ok(&["run", "Greet Ada"]);
        self.home.ok(&["skill", "from-chat", "last", "--name", "greet"]);
    }

    pub fn picture(&self, name: &str) -> PathBuf {
        let path = self.home.path().join(name);
        image::RgbImage::from_fn(64, 64, |x, y| image::Rgb([x as u8 * 4, y as u8 * 4, 160])).save(&path).unwrap();
        path
    }
}

/// A home on a machine that has the agent CLIs.
pub fn home_of(user: &User) -> Home {
    user.env().into_iter().fold(Home::new(), |home, (name, value)| {
        home.with_env(&name, if name == "PATH" { format!("{value}:{}", env::var("PATH").unwrap()) } else { value })
    })
}

/// The panel passes on no variable that holds a key, so its Codex must need none.
pub fn keyless_codex(user: &User) -> String {
    fs::read_to_string(user.home().join(".codex/config.toml")).unwrap().replace("env_key = 'MOCK_KEY'\n", "")
}

pub fn click(target: &str) -> Reply {
    Reply::call("click", json!({"target": target}))
}

pub struct Panel<'a>(pub Target<'a>);

impl<'a> Deref for Panel<'a> {
    type Target = Target<'a>;

    fn deref(&self) -> &Target<'a> {
        &self.0
    }
}

impl Drop for Panel<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            let shown =
                catch_unwind(AssertUnwindSafe(|| self.try_eval("[document.body.innerText, window.message?.value]")));
            eprintln!("the panel showed: {:?}", shown.ok());
        }
    }
}

impl Panel<'_> {
    pub fn resize(&self, width: u32, height: u32) {
        let metrics = json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false});
        self.send("Emulation.setDeviceMetricsOverride", metrics);
    }

    pub fn enter(&self, modifiers: u8) {
        let text = if modifiers == CONTROL { "" } else { "\r" };
        self.key(json!({"key": "Enter", "windowsVirtualKeyCode": 13, "text": text, "modifiers": modifiers}));
    }

    pub fn escape(&self) {
        self.key(json!({"key": "Escape", "windowsVirtualKeyCode": 27}));
        self.wait_for_count("dialog", 0);
    }

    pub fn key(&self, mut event: Value) {
        for kind in ["keyDown", "keyUp"] {
            event["type"] = kind.into();
            self.send("Input.dispatchKeyEvent", event.clone());
        }
    }

    /// A real click in the middle of an element, whatever lies over it.
    pub fn point_and_click(&self, selector: &str, modifiers: u8) {
        let point = self.eval(&format!(
            "(({{x, y, width, height}}) => ({{x: x + width / 2, y: y + height / 2}}))(
                document.querySelector({}).getBoundingClientRect())",
            json!(selector)
        ));
        self.click_at(point, modifiers);
    }

    pub fn click_at(&self, point: Value, modifiers: u8) {
        let mut event =
            json!({"x": point["x"], "y": point["y"], "button": "left", "clickCount": 1, "modifiers": modifiers});
        for kind in ["mouseMoved", "mousePressed", "mouseReleased"] {
            event["type"] = kind.into();
            self.send("Input.dispatchMouseEvent", event.clone());
        }
    }

    /// Replaces the draft, and waits until the composer has taken it in.
    #[track_caller]
    pub fn write(&self, text: &str) {
        self.fill("#message", text);
        self.wait_for_draft(text);
    }

    /// Sends a message with Enter, and waits until the daemon has it.
    #[track_caller]
    pub fn say(&self, text: &str) {
        self.write(text);
        self.enter(0);
        self.wait_for_draft("");
    }

    #[track_caller]
    pub fn wait_for_draft(&self, text: &str) {
        self.wait_until(&format!("message.value === {} && !message.readOnly", json!(text)));
    }

    #[track_caller]
    pub fn wait_for_count(&self, selector: &str, count: usize) {
        self.wait_until(&format!("document.querySelectorAll({}).length === {count}", json!(selector)));
    }

    /// Waits until this many requests show how they ended.
    #[track_caller]
    pub fn wait_for_turns(&self, count: usize) {
        let ended =
            "[...document.querySelectorAll('footer .status')].filter((status) => status.matches('.plain, .bad'))";
        self.wait_until(&format!("{ended}.length === {count}"));
    }

    #[track_caller]
    pub fn wait_until_gone(&self, text: &str) {
        self.wait_until(&format!("!document.body.innerText.includes({})", json!(text)));
    }

    pub fn texts(&self, selector: &str) -> Value {
        self.eval(&format!("[...document.querySelectorAll({})].map((each) => each.innerText)", json!(selector)))
    }

    /// Presses the enabled button whose text has this in it.
    #[track_caller]
    pub fn press_part(&self, part: &str) {
        let named = format!("(b) => !b.disabled && b.innerText.includes({})", json!(part));
        self.wait_until(&format!("([...document.querySelectorAll('button')].find({named}).click(), true)"));
    }

    #[track_caller]
    pub fn click(&self, selector: &str) {
        self.wait_until(&format!("(document.querySelector({}).click(), true)", json!(selector)));
    }

    /// Picks the option with this value or text.
    #[track_caller]
    pub fn choose(&self, selector: &str, option: &str) {
        self.wait_until(&format!(
            "((select) => !select.matches(':disabled') && (
                select.value = [...select.options].find((each) => [each.value, each.text].includes({})).value,
                select.dispatchEvent(new Event('change', {{bubbles: true}}))
            ))(document.querySelector({}))",
            json!(option),
            json!(selector)
        ));
    }

    /// Says yes to the question that is asked before something is destroyed, once that has `words`.
    #[track_caller]
    pub fn confirm(&self, words: &str) {
        self.wait_until(&format!(
            "[...document.querySelectorAll('dialog')].at(-1).innerText.includes({})",
            json!(words)
        ));
        self.click("dialog .actions .danger");
    }

    #[track_caller]
    pub fn wait_for_value(&self, selector: &str, value: &str) {
        self.wait_until(&format!("document.querySelector({}).value === {}", json!(selector), json!(value)));
    }

    pub fn pick_files(&self, files: &[PathBuf]) {
        self.wait_for_count("[type=file]", 1);
        let input = self.send("Runtime.evaluate", json!({"expression": "document.querySelector('[type=file]')"}));
        self.send("DOM.setFileInputFiles", json!({"objectId": input["result"]["objectId"], "files": files}));
    }
}
