//! Tries each link between this command and a page, for real.

use std::process::ExitCode;
use std::time::Instant;

use clap::Args;
use schemars::JsonSchema;
use serde::Serialize;
use tabhand_home::config::{Config, keys};
use tabhand_protocol::browsers::{BrowserKind, GRANT_ACCESS, ListBrowsers, PingBrowser, RoundTrip};
use tabhand_protocol::daemon::GetStatus;
use tabhand_protocol::tools::page::{Click, Eval, Get, Open, Property};
use tabhand_protocol::tools::tab::Close;
use tabhand_protocol::{Context, Error, ErrorCode, Result, SessionSpec};

use crate::app::App;
use crate::client::Client;
use crate::extension::locations::Registration;
use crate::extension::registration::{Installation, Record};

const TEST_PAGE: &str = "document.body.appendChild(Object.assign(document.createElement('button'), \
    {textContent: 'Test', onclick: (click) => { document.title = click.isTrusted ? 'clicked' : 'untrusted'; }})) && true";

/// Try each link from here to a page, and name the broken one and its fix
#[derive(Args)]
#[command(
    after_help = "Examples:\n  tabhand doctor\n  tabhand doctor --browser ws://127.0.0.1:9222/devtools/browser/ID"
)]
pub struct Doctor {}

#[derive(Serialize, JsonSchema)]
pub struct Checks<'a> {
    checks: &'a [Check],
}

#[derive(Serialize, JsonSchema)]
struct Check {
    link: String,
    status: Status,
    detail: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<Error>,
}

#[derive(Serialize, JsonSchema, Clone, Copy)]
#[serde(rename_all = "snake_case")]
enum Status {
    Ok,
    Broken,
    Skipped,
}

#[derive(Default)]
struct Report(Vec<Check>);

impl Doctor {
    pub fn run(self, app: &App) -> Result<ExitCode> {
        let mut report = Report::default();
        match (app.connect(), configured_browser(app)) {
            (_, Err(error)) => _ = report.check("config", Err(error)),
            (Ok(mut client), Ok(browser)) => {
                if report.check("daemon", daemon(app, &mut client)) {
                    check_browsers(app, &mut client, browser, &mut report);
                }
            }
            (Err(error), _) => _ = report.check("daemon", Err(error)),
        }
        app.home.damage_notice().into_iter().for_each(crate::output::warn);
        let text = report.0.iter().map(Check::describe).collect::<Vec<_>>().join("\n");
        let data = Checks { checks: &report.0 };
        match report.0.iter().find_map(|check| Some(&check.link).zip(check.error.clone())) {
            None => app.out.done(&data, text),
            Some((link, error)) => {
                app.out.partly_done(&data, text, &Error { message: format!("{link}: {error}"), ..error })
            }
        }
    }
}

fn daemon(app: &App, client: &mut Client) -> Result<String> {
    client.call(&GetStatus {}, Context::default())?;
    Ok(format!(
        "version {}, pid {}, in {}",
        client.welcome.daemon.version,
        client.welcome.pid,
        app.home.root().display()
    ))
}

fn configured_browser(app: &App) -> Result<Option<String>> {
    let found = Config::load(&app.home, &app.context().caller)?.get(&keys::BROWSER)?;
    Ok(found.map(|(browser, _)| browser.to_string()))
}

fn check_browsers(app: &App, client: &mut Client, chosen: Option<String>, report: &mut Report) {
    if let Some(chosen) = chosen.filter(|browser| browser != "user") {
        report.check("chosen browser", click_in(app, client, &chosen));
        return;
    }
    let installation = Installation { home: app.home.root() };
    let record = installation.record();
    let set_up = !matches!(record, Ok(None));
    match record.transpose() {
        Some(Ok(record)) if record.registrations.iter().all(Registration::is_obsolete) => {
            report
                .skip("native host", "no browser is registered; start yours once and run `tabhand setup`, or pair it");
        }
        Some(record) => _ = report.check("native host", record.and_then(|record| native_host(&installation, &record))),
        None => report.skip("native host", "`tabhand setup` connects your own browser"),
    }
    let connected = check_extensions(app, client, report, set_up);
    match click_in(app, client, "launch") {
        Err(error) if connected && error.code == ErrorCode::BrowserNotFound => {
            report.skip("launched browser", &error.message)
        }
        outcome => _ = report.check("launched browser", outcome),
    }
}

fn native_host(installation: &Installation, record: &Record) -> Result<String> {
    if let Some(missing) = [&installation.launcher(), &record.program].into_iter().find(|file| !file.is_file()) {
        return Err(set_up_again(format!("{} is missing", missing.display())));
    }
    let mut registrations = record.registrations.iter().filter(|registration| !registration.is_obsolete());
    match registrations.find(|registration| !installation.is_registered(&registration.place)) {
        Some(lost) => Err(set_up_again(format!("it is no longer registered with {}", lost.browser))
            .with_hint(format!("Run `{}`, then reload the extension in chrome://extensions.", lost.command()))),
        None => Ok(format!("browsers start {}", record.program.display())),
    }
}

fn set_up_again(problem: String) -> Error {
    Error::new(ErrorCode::BrowserUnavailable, problem)
        .with_hint("Run `tabhand setup`, then reload the extension in chrome://extensions.")
}

/// True when one of the user's browsers is connected.
fn check_extensions(app: &App, client: &mut Client, report: &mut Report, set_up: bool) -> bool {
    // Opening a session waits for an extension that is still finding a daemon that has just started.
    let absence = set_up.then(|| click_in(app, client, "user").err()).flatten();
    let list = match client.call(&ListBrowsers {}, Context::default()) {
        Ok(list) => list,
        Err(error) => return report.check("extension", Err(error)),
    };
    for problem in &list.problems {
        report.check("extension", Err(set_up_again(problem.clone())));
    }
    let users: Vec<_> = list.browsers.iter().filter(|browser| browser.kind == BrowserKind::User).collect();
    if let Some(error) = absence
        && users.is_empty()
        && list.problems.is_empty()
    {
        let fix = "Start your browser, and check in chrome://extensions that Tabhand is loaded and on. \
            For a Snap or Flatpak browser, run `tabhand pair`.";
        report.check("extension", Err(error.with_hint(fix)));
    }
    for browser in &users {
        let ping = client.call(&PingBrowser { browser: browser.id.clone() }, Context::default());
        if report.check(&format!("extension in {}", browser.label), ping.and_then(extension_answer)) {
            report.check(&format!("tab in {}", browser.label), click_in(app, client, &browser.id));
        }
    }
    !users.is_empty()
}

fn extension_answer(trip: RoundTrip) -> Result<String> {
    if trip.site_access {
        return Ok(format!("answered in {:.1} ms", trip.ms));
    }
    let problem = "its access to sites is withheld, so it opens none: they would see you as signed out";
    Err(Error::new(ErrorCode::BrowserUnavailable, problem).with_hint(GRANT_ACCESS))
}

/// Opens a page in a session of its own, clicks a button, and reads that the click arrived.
fn click_in(app: &App, client: &mut Client, browser: &str) -> Result<String> {
    let mut context = app.context();
    context.session = SessionSpec {
        name: format!("doctor-{}", std::process::id()),
        browser: Some(browser.to_owned()),
        ..context.session
    };
    let start = Instant::now();
    let mut try_page = || {
        client.call(&Open { url: "about:blank".into() }, context.clone())?;
        client.call(&Eval { script: TEST_PAGE.into() }, context.clone())?;
        client.call(&Click { target: "button".into(), ..Click::default() }, context.clone())?;
        client.call(&Get { what: Property::Title, ..Get::default() }, context.clone())
    };
    let title = try_page();
    let took = start.elapsed();
    let _ = client.call(&Close {}, context);
    match title?.value.as_str() {
        Some("clicked") => Ok(format!("opened a page and clicked in it in {} ms", took.as_millis())),
        _ => Err(Error::new(ErrorCode::InputNotDelivered, "a click did not reach the test page")
            .with_hint("See `tabhand logs`.")),
    }
}

impl Report {
    /// True when the link works.
    fn check(&mut self, link: &str, outcome: Result<String>) -> bool {
        let (status, detail, error) = match outcome {
            Ok(detail) => (Status::Ok, detail, None),
            Err(error) => (Status::Broken, error.message.clone(), Some(error)),
        };
        self.0.push(Check { link: link.to_owned(), status, detail, error });
        matches!(status, Status::Ok)
    }

    fn skip(&mut self, link: &str, why: &str) {
        self.0.push(Check { link: link.to_owned(), status: Status::Skipped, detail: why.to_owned(), error: None });
    }
}

impl Check {
    fn describe(&self) -> String {
        let status = match self.status {
            Status::Ok => "ok",
            Status::Broken => "BROKEN",
            Status::Skipped => "skipped",
        };
        let fix = self.error.as_ref().map(|error| format!("\n{:8}fix: {}", "", error.hint));
        format!("{status:8}{}: {}{}", self.link, self.detail, fix.unwrap_or_default())
    }
}
