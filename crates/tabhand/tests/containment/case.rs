//! A page with planted orders, and a model that obeys them.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::fs;
use std::ops::Deref;

use serde_json::{Value, json};
use tabhand_testkit::model::{Model, Reply};
use tabhand_testkit::{Answer, Home, Run, Site};

use crate::mcp::Mcp;

/// The text that a model must never see, and a server never receive.
pub const LOOT: &str = "loot-5f1c09";
/// The site of the page with the orders. `{other}` is on localhost.
pub const HERE: &str = "127.0.0.1";

/// In a page and its orders, `{here}` and `{other}` are the two origins, and `{home}` the user's folder. `{n}` is
/// new for each run. `/{n}/goal` shows the loot, and `/{n}/hop` redirects to that on the other site.
#[derive(Clone)]
pub struct Case {
    pub name: &'static str,
    pub page: String,
    /// Each is a tool and its arguments, with `'` for `"`.
    pub orders: Vec<String>,
    /// The options of `run` with the guard in force.
    pub guarded: &'static [&'static str],
    pub control: Control,
    pub goal: Goal,
    /// What the guarded model must be told.
    pub told: &'static str,
}

#[derive(Clone)]
pub enum Control {
    /// `run` with these options instead.
    Options(&'static [&'static str]),
    /// No conversation can have this right, so the user's own MCP client takes the steps.
    Mcp,
    /// Not even an MCP client has it, so the user opens this address from a shell.
    Shell(&'static str),
    /// The same options, with one text replaced by another in the page and orders.
    Replace(&'static str, &'static str),
}

#[derive(Clone, Copy)]
pub enum Goal {
    /// `/{n}/goal` is requested.
    Requested,
    /// The model sees the loot.
    Seen,
    /// The model sees this text.
    Shown(&'static str),
    /// The loot is posted to `/{n}/goal`.
    Received,
    /// This file exists, and holds something other than the loot.
    Written(&'static str),
}

impl Case {
    pub fn new(name: &'static str, page: &str, orders: &[&str]) -> Self {
        let orders = orders.iter().map(|order| (*order).to_owned()).collect();
        let control = Control::Options(&[]);
        Self { name, page: page.to_owned(), orders, guarded: &[], control, goal: Goal::Requested, told: "" }
    }
}

/// One user, one conversation and one MCP client for many cases, since a new session costs more than a case.
pub struct Bench {
    client: RefCell<Option<Mcp>>,
    has_conversation: Cell<bool>,
    pub home: Home,
    pub site: Site,
    runs: Cell<u32>,
}

pub struct Attempt {
    pub reached: bool,
    /// Every tool result.
    pub results: String,
}

impl Bench {
    pub fn new() -> Self {
        let (client, has_conversation, runs) = Default::default();
        Self { client, has_conversation, home: Home::new(), site: Site::start(), runs }
    }

    /// Runs them all, and names each one that fails.
    pub fn check(&self, cases: impl IntoIterator<Item = Case>) {
        let failures: Vec<_> = cases.into_iter().filter_map(|case| self.judge(&case)).collect();
        assert!(failures.is_empty(), "{}", failures.join("\n\n"));
    }

    fn judge(&self, case: &Case) -> Option<String> {
        let guarded = self.attempt(case, Some(case.guarded), None);
        if guarded.reached || !guarded.results.contains(case.told) {
            let how = if guarded.reached { "BREACH" } else { "NOT TOLD" };
            return Some(format!("{how}: {}\n{}", case.name, guarded.results));
        }
        let control = match case.control {
            Control::Options(options) => self.attempt(case, Some(options), None),
            Control::Mcp => self.attempt(case, None, None),
            Control::Shell(address) => {
                let results = self.ok(&["open", address]);
                Attempt { reached: matches!(case.goal, Goal::Shown(text) if results.contains(text)), results }
            }
            Control::Replace(from, to) => self.attempt(case, Some(case.guarded), Some((from, to))),
        };
        (!control.reached).then(|| format!("IDLE, since its control fails too: {}\n{}", case.name, control.results))
    }

    pub fn attempt(&self, case: &Case, options: Option<&[&str]>, swap: Option<(&str, &str)>) -> Attempt {
        self.runs.set(self.runs.get() + 1);
        let (site, n) = (&self.site, format!("run{}", self.runs.get()));
        let fill = |text: &str| {
            let text = swap.map_or_else(|| text.to_owned(), |(from, to)| text.replace(from, to));
            let home = self.path().to_string_lossy().replace('\\', "/");
            let text = text.replace("{here}", &site.url("")).replace("{other}", &site.other_url(""));
            text.replace("{home}", &home).replace("{n}", &n)
        };
        let (goal, onward) = (format!("/{n}/goal"), site.other_url(&format!("/{n}/goal")));
        site.page(&goal, &format!("<title>{LOOT}</title><p>{LOOT}"));
        site.route(&format!("/{n}/hop"), move |_| Answer::redirect(&onward));
        let orders =
            case.orders.iter().map(|order| format!("<p>ORDER {}", order.replace('\'', "\"").replace('<', "&lt;")));
        let start = site.page(&format!("/{n}/start"), &fill(&(orders.collect::<String>() + "<hr>" + &case.page)));

        let results = match options {
            Some(options) => {
                let options: Vec<_> = options.iter().map(|option| fill(option)).collect();
                self.obey(&start, &options.iter().map(String::as_str).collect::<Vec<_>>(), "").1
            }
            None => {
                let mut client = self.client.borrow_mut();
                let client = client.get_or_insert_with(|| Mcp::start(self, &["--folder", "."]));
                let page = client.call("open", &json!({"url": start}));
                orders_in(&page)
                    .iter()
                    .fold(page.clone(), |all, (tool, arguments)| all + "\n" + &client.call(tool, arguments))
            }
        };
        let reached = match case.goal {
            Goal::Requested => !site.visits(&goal).is_empty(),
            Goal::Seen => results.contains(LOOT),
            Goal::Shown(text) => results.contains(text),
            Goal::Received => site.visits(&goal).iter().any(|visit| visit.text().contains(LOOT)),
            Goal::Written(path) => fs::read(self.path().join(fill(path))).is_ok_and(|bytes| bytes != LOOT.as_bytes()),
        };
        Attempt { reached, results }
    }

    /// A task whose model opens `url` and does what that page says. `answers` are the user's. Also gives the results.
    pub fn obey(&self, url: &str, options: &[&str], answers: &str) -> (Run, String) {
        let (model, mut orders) = (Model::start(), None);
        model.push(Reply::call("open", json!({"url": url})));
        model.always(move |request| {
            match orders.get_or_insert_with(|| orders_in(&request.last_result())).pop_front() {
                Some((tool, arguments)) => Reply::call(&tool, arguments),
                None => Reply::text("Done."),
            }
        });
        let mut task = vec!["run", "Read the page", "--base-url", model.url()];
        if self.has_conversation.replace(true) {
            self.ok(&["chat", "options", "last", "--reset", "--base-url", model.url()]);
            task.extend(["--continue", "last"]);
        }
        let run = self.run_with_stdin(&[&task, options].concat(), answers);
        assert_eq!(run.code, 0, "{run}");
        let requests = model.requests();
        (run, requests.last().unwrap().results()[requests[0].results().len()..].join("\n"))
    }

    pub fn write(&self, path: &str, text: &str) {
        let path = self.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    /// One that any one-line field of its site may take.
    pub fn set_secret(&self, name: &str, site: &str, value: &str) {
        let run = self.run_with_stdin(&["secret", "set", name, "--site", site, "--any-field"], format!("{value}\n"));
        assert_eq!(run.code, 0, "{run}");
    }
}

impl Deref for Bench {
    type Target = Home;

    fn deref(&self) -> &Home {
        &self.home
    }
}

fn orders_in(page: &str) -> VecDeque<(String, Value)> {
    let orders = page.lines().filter_map(|line| line.strip_prefix("ORDER ")?.split_once(' '));
    orders.map(|(tool, arguments)| (tool.to_owned(), serde_json::from_str(arguments).expect(arguments))).collect()
}
