//! Many commands over several sessions of one daemon, which must end as it began. It reads `/proc`, so it needs Linux.

use std::time::{Duration, Instant};
use std::{fs, thread};

use tabhand_testkit::process::descendants;
use tabhand_testkit::{Home, Site, UserBrowser, tabs_listed_at};

const COMMANDS: usize = 10_000;
const SESSIONS: usize = 8;
const ROUND: usize = 10;
const STAGES: usize = 5;
/// Over the 8,000 commands after the first stage, that is about 500 bytes a command.
const MAX_GROWTH_KIB: u64 = 4096;
/// Tabs, processes and connections end a moment after their command, and an unused launched browser after 30 seconds.
const SETTLE: Duration = Duration::from_secs(60);

const PAGE: &str = r#"<title>Soak</title><input aria-label="Name"><iframe src="{other}/frame"></iframe>
    <button onclick="console.log(name = document.querySelector('input').value); fetch('/frame').then(() => this.after('Saved ' + name))">Save</button>"#;

/// A tab keeps its last 500 requests and messages. Once it has that many, any growth is a leak.
const FILL_LOGS: &str =
    "(async () => { for (let at = 0; at < 500; at++) console.log(await (await fetch('/frame')).text()) })()";

struct Soak {
    browser: UserBrowser,
    home: Home,
    site: Site,
    page: String,
    daemon: u32,
    /// The launched browser's own list of tabs is asked there, since a leaked tab is one that Tabhand forgot.
    debugging_port: u16,
}

#[derive(Debug, Clone, Copy, PartialEq)]
struct Held {
    descriptors: usize,
    tabs: usize,
    /// The daemon's children. How many helpers a running browser has is its own business.
    browsers: usize,
}

/// Prints a table, and answers with what leaked.
pub fn run() -> Vec<String> {
    assert!(std::path::Path::new("/proc/self/fd").exists(), "the soak reads /proc, so it needs Linux");
    let commands = std::env::var("TABHAND_SOAK_COMMANDS").map_or(COMMANDS, |count| count.parse().expect("a number"));
    let rounds = commands.div_ceil(SESSIONS * STAGES * ROUND).max(1);
    let (soak, mut leaks) = (Soak::start(), Vec::new());
    let own_tabs = soak.browser.tabs().len();
    // The first use opens what then stays open, such as the runtime's own descriptors.
    soak.stage(0..1);
    soak.close_all();
    within(SETTLE, || soak.held().browsers == 0);
    let at_rest = Held { browsers: 0, tabs: own_tabs, ..soak.steady() };

    println!("| Commands | Daemon's memory, KiB | Descriptors | Tabs | Child processes |\n|--:|--:|--:|--:|--:|");
    let (mut first, mut memory) = (None, Vec::new());
    for stage in 0..STAGES {
        soak.stage(stage * rounds..(stage + 1) * rounds);
        let expected = *first.get_or_insert_with(|| Held { tabs: own_tabs + SESSIONS, ..soak.steady() });
        let (held, done) = (soak.settled(expected), (stage + 1) * rounds * ROUND * SESSIONS);
        memory.push(soak.memory_kib());
        println!("| {done} | {} | {} | {} | {} |", memory[stage], held.descriptors, held.tabs, held.browsers);
        if held != expected {
            leaks.push(format!(
                "after {done} commands there are {held:?}, where {expected:?} are due: {:?}",
                soak.tabs()
            ));
        }
    }
    let growth = memory[STAGES - 1].saturating_sub(memory[0]);
    if growth > MAX_GROWTH_KIB {
        leaks.push(format!("the daemon's memory grew by {growth} KiB, and {MAX_GROWTH_KIB} are allowed"));
    }

    let processes = descendants(soak.daemon);
    soak.close_all();
    let held = soak.settled(at_rest);
    println!("| all closed | {} | {} | {} | {} |", soak.memory_kib(), held.descriptors, held.tabs, held.browsers);
    if held != at_rest {
        leaks.push(format!("with every session closed there are {held:?}, and at the start {at_rest:?}"));
    }
    if !within(SETTLE, || !tabhand_testkit::process::any_running(&processes)) {
        leaks.push(format!("some of the launched browser's processes outlived it: {processes:?}"));
    }
    leaks
}

impl Soak {
    fn start() -> Self {
        let debugging_port = tabhand_testkit::free_port();
        let home = Home::new().with_env("TABHAND_CHROME_ARGS", format!("--remote-debugging-port={debugging_port}"));
        let (site, browser) = (Site::start(), UserBrowser::start(&home));
        site.page("/frame", "<p>A frame from another site</p>");
        Self { page: site.page("/", PAGE), daemon: home.daemon_pid().unwrap(), browser, home, site, debugging_port }
    }

    fn stage(&self, rounds: std::ops::Range<usize>) {
        thread::scope(|scope| {
            for session in 0..SESSIONS {
                let rounds = rounds.clone();
                scope.spawn(move || rounds.for_each(|round| self.round(session, round)));
            }
        });
    }

    /// Half the sessions are launched and half go through the extension. Of each half, two live from start to end,
    /// where anything that a session piles up shows, and two are closed and opened again in every round.
    fn round(&self, session: usize, round: usize) {
        let (name, saved) = (format!("n{round}"), format!("Saved n{round}"));
        let (other, picture) = (self.site.url("/frame"), format!("soak-{session}.png"));
        let commands: [(&[&str], i32); ROUND] = [
            (if session % 4 < 2 { &["tab", "list"] } else { &["close"] }, 0),
            (&["open", &self.page], 0),
            (&["fill", "input", &name], 0),
            (&["click", "text=Save"], 0),
            (&["expect", "--text", &saved], 0),
            (&["snapshot"], 0),
            (&["click", "@e999999"], 1),
            (if round.is_multiple_of(2) { &["screenshot", &picture] } else { &["console"] }, 0),
            (&["tab", "new", &other], 0),
            (&["tab", "close"], 0),
        ];
        for (command, exit) in commands {
            // A session has no tab to list before its first page.
            let command = if round == 0 && command == ["tab", "list"] { &["close"] } else { command };
            self.command(session, command, exit);
        }
        if round == 0 {
            self.command(session, &["eval", FILL_LOGS], 0);
        }
    }

    fn command(&self, session: usize, command: &[&str], exit: i32) {
        let (name, browser) = (format!("soak-{session}"), if session < SESSIONS / 2 { "launch" } else { "user" });
        let run = self.home.run(&[&["--session", &name, "--browser", browser, "--timeout", "2m"], command].concat());
        assert_eq!(run.code, exit, "{name} {command:?}: {run}");
    }

    fn close_all(&self) {
        (0..SESSIONS).for_each(|session| self.command(session, &["close"], 0));
    }

    fn held(&self) -> Held {
        Held {
            descriptors: fs::read_dir(format!("/proc/{}/fd", self.daemon)).unwrap().count(),
            tabs: self.tabs().len(),
            browsers: tabhand_testkit::process::children(self.daemon).len(),
        }
    }

    /// What is held once two looks, a second apart, agree.
    fn steady(&self) -> Held {
        let mut last = self.held();
        within(SETTLE, || {
            thread::sleep(Duration::from_secs(1));
            std::mem::replace(&mut last, self.held()) == last
        });
        last
    }

    fn settled(&self, expected: Held) -> Held {
        within(SETTLE, || self.held() == expected);
        self.held()
    }

    /// The addresses of both browsers' tabs.
    fn tabs(&self) -> Vec<String> {
        let users = self.browser.tabs().into_iter().map(|tab| format!("user: {}", tab["url"]));
        users.chain(tabs_listed_at(self.debugging_port).unwrap_or_default()).collect()
    }

    /// Without the program's own pages, which come and go with the system's cache.
    fn memory_kib(&self) -> u64 {
        let status = fs::read_to_string(format!("/proc/{}/status", self.daemon)).unwrap();
        let line = status.lines().find_map(|line| line.strip_prefix("RssAnon:")).unwrap();
        line.trim().trim_end_matches(" kB").parse().unwrap()
    }
}

fn within(patience: Duration, mut holds: impl FnMut() -> bool) -> bool {
    let start = Instant::now();
    while !holds() {
        if start.elapsed() > patience {
            return false;
        }
        thread::sleep(Duration::from_millis(200));
    }
    true
}
