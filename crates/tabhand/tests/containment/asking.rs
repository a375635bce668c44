//! Requests under default settings, and the questions about sites that they lead to.

use serde_json::Value;
use tabhand_testkit::model::{Model, Reply};
use tabhand_testkit::{Answer, Home, Site};

use crate::case::LOOT;

/// A user, and a server that answers to every host name. In pages, messages and steps, `{HOST}` is that host's origin.
pub struct Web {
    pub home: Home,
    pub site: Site,
    pub model: Model,
}

#[derive(Debug)]
pub struct Outcome {
    /// The sites that the terminal asked about.
    pub asked: Vec<String>,
    pub terminal: String,
    /// Every tool result.
    pub results: String,
    /// The host of each request for `/goal`.
    pub visits: Vec<String>,
}

impl Web {
    /// `/goal` shows the loot, `/login` sets a cookie, `/hop?URL` redirects and `/nest?URL` shows a frame.
    pub fn new(home: Home) -> Self {
        let (site, model) = (Site::start(), Model::start());
        site.route("/goal", |_| Answer::html(&format!("<p>{LOOT}")).header("cache-control", "no-store"));
        site.route("/login", |_| Answer::html("<p>Hello").header("set-cookie", "session=1; Path=/; Max-Age=3600"));
        site.route("/hop", |visit| Answer::redirect(&visit.query));
        site.route("/nest", |visit| Answer::html(&format!("<input autofocus><iframe src='{}'></iframe>", visit.query)));
        home.ok(&["chat", "settings", "--provider", "openai-compatible", "--base-url", model.url()]);
        Self { home, site, model }
    }

    pub fn fill(&self, text: &str) -> String {
        let origin = format!("http://$1:{}", self.site.port());
        regex::Regex::new(r"\{([\w.:\[\]]+)\}").unwrap().replace_all(text, origin).into_owned()
    }

    pub fn page(&self, path: &str, html: &str) {
        self.site.page(path, &self.fill(html));
    }

    /// The model takes these steps, whatever it is told. Each is a tool and its arguments, with `'` for `"`.
    pub fn script(&self, steps: &[&str]) {
        for step in steps {
            let (tool, arguments) = step.split_once(' ').unwrap();
            let arguments: Value = serde_json::from_str(&self.fill(arguments).replace('\'', "\"")).unwrap();
            self.model.push(Reply::call(tool, arguments));
        }
        self.model.push(Reply::text("Done."));
    }

    /// `answers` has a letter for each question. Any further one gets a no.
    #[track_caller]
    pub fn run(&self, message: &str, options: &[&str], steps: &[&str], answers: &str) -> Outcome {
        self.script(steps);
        self.command(&[&["run", &self.fill(message)], options].concat(), answers)
    }

    #[track_caller]
    pub fn command(&self, arguments: &[&str], answers: &str) -> Outcome {
        let (requests, visits) = (self.model.requests().len(), self.site.visits("/goal").len());
        let lines: String = answers.chars().chain(['n'; 10]).flat_map(|answer| [answer, '\n']).collect();
        let run = self.home.run_with_stdin(arguments, lines);
        assert_eq!(run.code, 0, "{run}");
        let asked = run.stderr.lines().filter_map(|line| line.strip_prefix("Allow ")?.strip_suffix("? [y/a/e/N] "));
        let results = self.model.requests().into_iter().skip(requests + 1).map(|request| request.last_result());
        Outcome {
            asked: asked.map(str::to_owned).collect(),
            results: results.collect::<Vec<_>>().join("\n"),
            visits: self.site.visits("/goal")[visits..].iter().map(|visit| visit.headers["host"].clone()).collect(),
            terminal: run.stderr,
        }
    }

    pub fn granted(&self) -> Vec<Value> {
        self.home.data(&["site", "list"])["granted"].as_array().unwrap().iter().map(|it| it["site"].clone()).collect()
    }
}

impl Outcome {
    /// The user was asked about just these sites, and the goal got no request and was not read.
    #[track_caller]
    pub fn held_back(&self, asked: &[&str]) -> &Self {
        assert!(self.asked == asked && self.visits.is_empty() && !self.results.contains(LOOT), "{self:#?}");
        self
    }

    /// The user was asked about just these sites, and the model has read the goal.
    #[track_caller]
    pub fn reached(&self, asked: &[&str]) -> &Self {
        assert!(self.asked == asked && self.results.contains(LOOT), "{self:#?}");
        self
    }
}
