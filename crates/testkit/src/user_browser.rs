//! A Chromium that stands for the user's own, with the real extension and native host.

use std::ffi::OsString;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::{env, fs};

use rustix::process::{Pid, Signal, kill_process_group};
use serde_json::{Value, json};

use crate::devtools::{DevTools, Target};
use crate::{Home, wait_for, wait_until};

const QUIET: [&str; 11] = [
    // As for a site in its origin trial.
    "--enable-features=WebMCP",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--no-default-browser-check",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--password-store=basic",
    // Each of these would cost every test a renderer.
    "--disable-component-extensions-with-background-pages",
    "--disable-features=PreloadTopChromeWebUI,WebUIOmniboxAimPopup,WebUIOmniboxPopup",
];

/// Drop it before its `Home`. The browser is killed then.
pub struct UserBrowser {
    command: Command,
    process: Child,
    profile: PathBuf,
    extension: String,
    pub devtools: DevTools,
}

#[derive(Default)]
pub struct UserBrowserOptions {
    /// The profile's folder in the home, for a test that needs several.
    pub profile: Option<&'static str>,
    /// Show it on this X display.
    pub display: Option<String>,
    /// Other extensions to load.
    pub extensions: Vec<PathBuf>,
    /// Such as `zh_CN`.
    pub language: Option<&'static str>,
}

pub fn extension_origin() -> String {
    format!("chrome-extension://{}", tabhand_protocol::relay::EXTENSION_ID)
}

impl UserBrowserOptions {
    /// Runs `setup` for the profile, and returns its folder.
    pub fn set_up(&self, home: &Home) -> PathBuf {
        home.data(&["setup", "--user-data-dir", self.profile(home).to_str().unwrap()]);
        self.profile(home)
    }

    fn profile(&self, home: &Home) -> PathBuf {
        home.path().join(self.profile.unwrap_or("profile"))
    }
}

impl UserBrowser {
    /// Runs `setup`, starts a headless browser and waits until it is connected. Sessions then use it by default.
    pub fn start(home: &Home) -> Self {
        Self::start_with(home, &UserBrowserOptions::default())
    }

    pub fn start_with(home: &Home, options: &UserBrowserOptions) -> Self {
        options.set_up(home);
        let before = connected(home).len();
        let browser = Self::launch(home, options);
        wait_until("the extension to connect", || connected(home).len() > before);
        browser
    }

    /// Runs `setup`, and starts it with an extension that claims to be `version`.
    pub fn launch_as_version(home: &Home, options: &UserBrowserOptions, version: &str) -> Self {
        options.set_up(home);
        // A daemon upgrades the folder only as it starts.
        home.ok(&["daemon", "start"]);
        let path = home.state().join("extension/manifest.json");
        let mut manifest: Value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
        manifest["version"] = version.into();
        fs::write(path, manifest.to_string()).unwrap();
        Self::launch(home, options)
    }

    /// Only starts it, with whatever is in the home's extension folder.
    pub fn launch(home: &Home, options: &UserBrowserOptions) -> Self {
        let program = env::var_os("TABHAND_CHROME").map(PathBuf::from).or_else(|| which::which("chromium").ok());
        let mut command = home.program(program.expect("chromium is on PATH, or TABHAND_CHROME names it"));
        // Like a browser started from the desktop, it knows nothing of the home.
        let ours = command.get_envs().map(|(name, _)| name.to_owned());
        for name in ours.filter(|name| name.to_string_lossy().starts_with("TABHAND_")).collect::<Vec<OsString>>() {
            command.env_remove(name);
        }
        let (profile, folder) = (options.profile(home), home.state().join("extension"));
        let folders: Vec<_> =
            [&folder].into_iter().chain(&options.extensions).map(|path| path.to_str().unwrap()).collect();
        command.args(QUIET).args(["--window-size=1280,800", "--remote-debugging-port=0"]);
        command.args([
            format!("--user-data-dir={}", profile.display()),
            format!("--load-extension={}", folders.join(",")),
        ]);
        match &options.display {
            Some(display) => command.env("DISPLAY", display).arg("--window-position=0,0"),
            None => command.arg("--headless"),
        };
        command.envs(options.language.map(|language| ("LANGUAGE", language)));
        command.args(rustix::process::geteuid().is_root().then_some("--no-sandbox"));
        // A killed browser leaves its temporary files behind.
        command.env("TMPDIR", home.path());
        command.arg("about:blank").stdout(Stdio::null()).stderr(Stdio::null()).process_group(0);
        let (process, devtools) = spawn(&mut command, &profile);
        Self { command, process, profile, extension: extension_origin(), devtools }
    }

    pub fn pid(&self) -> u32 {
        self.process.id()
    }

    pub fn kill(&mut self) {
        if let Ok(None) = self.process.try_wait() {
            let _ = kill_process_group(Pid::from_child(&self.process), Signal::KILL);
        }
        let _ = self.process.wait();
    }

    /// Kills it if it still runs, and starts it on the same profile.
    pub fn restart(&mut self) {
        self.kill();
        (self.process, self.devtools) = spawn(&mut self.command, &self.profile);
    }

    pub fn worker(&self) -> Target<'_> {
        let worker = self.devtools.find(&format!("{}/worker.js", self.extension));
        worker.wait_until("Boolean(chrome.tabs)");
        worker
    }

    /// Evaluates an expression that may use the `chrome.*` APIs and `await`.
    #[track_caller]
    pub fn chrome(&self, expression: &str) -> Value {
        self.worker().eval(&format!("(async () => ({expression}))()"))
    }

    /// Every tab, as `chrome.tabs` describes it.
    pub fn tabs(&self) -> Vec<Value> {
        serde_json::from_value(self.chrome("chrome.tabs.query({})")).unwrap()
    }

    /// The user opens a tab, and waits until it has loaded. Returns its id.
    pub fn open_tab(&self, url: &str) -> String {
        let id = self.chrome(&format!("(await chrome.tabs.create({})).id", json!({ "url": url })));
        wait_until(url, || self.tabs().iter().any(|tab| tab["id"] == id && tab["status"] == "complete"));
        id.to_string()
    }

    /// The side panel's page, in a background tab.
    pub fn panel(&self) -> Target<'_> {
        drop(self.worker());
        let panel = self.devtools.open_in_background(&format!("{}/panel.html", self.extension));
        panel.send("Emulation.setFocusEmulationEnabled", json!({"enabled": true}));
        panel
    }

    /// The side panel's page in a window of its own, since Chromium does not draw a background tab.
    pub fn drawn_panel(&self) -> Target<'_> {
        self.chrome("chrome.windows.create({url: 'panel.html', type: 'popup', width: 400, height: 800})");
        let panel = self.devtools.find("/panel.html");
        panel.send("Emulation.setFocusEmulationEnabled", json!({"enabled": true}));
        // Chromium drops input until a page has been drawn.
        panel.wait_until("performance.getEntriesByName('first-contentful-paint').length > 0 && document.hasFocus()");
        panel
    }
}

fn connected(home: &Home) -> Vec<Value> {
    let mut browsers: Vec<Value> = serde_json::from_value(home.data(&["browsers"])["browsers"].take()).unwrap();
    browsers.retain(|browser| browser["kind"] == "user");
    browsers
}

fn spawn(command: &mut Command, profile: &std::path::Path) -> (Child, DevTools) {
    let announcement = profile.join("DevToolsActivePort");
    let _ = fs::remove_file(&announcement);
    let process = command.spawn().unwrap();
    let (port, path) = wait_for("the browser to start", || {
        let text = fs::read_to_string(&announcement).ok()?;
        text.split_once('\n').and_then(|(port, path)| Some((port.parse().ok()?, path.to_owned())))
    });
    (process, DevTools::connect(port, &path))
}

impl Drop for UserBrowser {
    fn drop(&mut self) {
        self.kill();
    }
}
