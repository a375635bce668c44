//! The help as people read it. Clap alone would list sixty commands in a column, and every flag under each.

#[cfg(test)]
mod remedy_tests;
#[cfg(test)]
mod tests;

use std::fmt::Write;

use clap::Command;

/// A command that is named nowhere here is listed under "More".
const GROUPS: &[(&str, &[&str])] = &[
    ("Give an agent a task", &["run", "chat", "skill", "record", "schedule"]),
    ("Set up", &["setup", "provider", "agents", "install-skill", "mcp", "config", "completions"]),
    ("Your browsers, and what agents may do there", &["browsers", "pair", "site", "secret"]),
    ("When something is wrong", &["doctor", "status", "logs", "daemon"]),
];

/// Their names say enough, so each group takes one line.
const BROWSER_GROUPS: &[(&str, &[&str])] = &[
    ("Go", &["open", "back", "forward", "reload", "tab", "close"]),
    ("Read", &["snapshot", "get", "screenshot", "pdf"]),
    ("Point", &["click", "dblclick", "hover", "drag", "scroll", "mouse"]),
    ("Enter", &["fill", "type", "form", "select", "check", "uncheck", "focus", "press", "keyboard"]),
    ("Check", &["wait", "expect"]),
    ("Data", &["extract", "read", "script"]),
    ("Develop", &["console", "network", "cookies", "storage", "state", "set", "eval", "emulate", "window"]),
    ("Other", &["upload", "download", "dialog", "clipboard", "webmcp", "ask-human", "batch"]),
];

/// The commands that choose a session's browser.
const OPEN_SESSIONS: &[&str] =
    &["open", "run", "mcp", "doctor", "skill replay", "record start", "schedule add", "schedule edit"];

const FOOTER: &str = "\
Examples:
  tabhand setup
  tabhand run \"Find the opening hours on example.com\"
  tabhand open https://example.com
  tabhand click @e1

`tabhand COMMAND --help` shows a command's options and examples. With --json, it prints one JSON object.
Exit codes: 0 done, 1 refused or failed, 2 usage, 3 no browser or agent, 4 timed out or outcome unknown, 5 version mismatch.";

/// The same grammar, with a grouped first page, and with the shared flags shown only where they matter.
pub fn for_people(mut grammar: Command) -> Command {
    // Building gives each command its arguments, and hands the shared flags down.
    grammar.build();
    let template = format!("{{about}}\n\n{{usage-heading}} {{usage}}\n{}{{after-help}}", overview(&grammar));
    grammar.help_template(template).after_help(FOOTER).mut_subcommands(|command| {
        let name = command.get_name();
        let drives = BROWSER_GROUPS.iter().any(|(_, names)| names.contains(&name));
        tidy(command, drives, "")
    })
}

fn tidy(command: Command, drives: bool, parent: &str) -> Command {
    let name = command.get_name().to_owned();
    let opens = OPEN_SESSIONS.contains(&format!("{parent} {name}").trim());
    let command = command.mut_args(|flag| match flag.get_id().as_str() {
        word if flag.is_positional() && flag.get_help().is_none() => match usual_meaning(parent, word) {
            Some(meaning) => flag.help(meaning),
            None => flag,
        },
        _ if !flag.is_global_set() => flag,
        "raw" | "session" | "timeout" => flag.hide(!drives && !opens),
        "browser" | "headed" | "profile" | "proxy" | "window" | "sites" => flag.hide(!opens),
        _ => flag,
    });
    command.mut_subcommands(|inner| tidy(inner, drives, &name))
}

/// Words that mean the same in many commands are described once, here.
fn usual_meaning(parent: &str, word: &str) -> Option<&'static str> {
    Some(match (parent, word) {
        (_, "target") | ("", "from" | "to") => "A ref from a snapshot (@e3), a CSS selector, or text=Save",
        ("tab", "tab" | "tabs") => "An id from `tab list`, or t2 for the session's second tab",
        (_, "url") => "An address, such as https://example.com or example.com/cart",
        ("chat", "id") => "An id from `chat list`, or `last`",
        ("schedule", "id") => "An id from `schedule list`",
        ("skill", "name") => "The skill's name",
        ("agents", "id") => "An agent's id, as `tabhand agents` lists it",
        ("site", "site") => {
            "A host, on any port unless one is given; *.example.com adds its subdomains, as a block always does"
        }
        ("config", "key") => "A setting, as `tabhand config` lists it",
        ("mouse", "x" | "y" | "dx" | "dy") => "In CSS pixels",
        _ => return None,
    })
}

fn overview(grammar: &Command) -> String {
    let style = grammar.get_styles().get_header();
    let is_placed = |name: &str| GROUPS.iter().chain(BROWSER_GROUPS).any(|(_, names)| names.contains(&name));
    let shown = grammar.get_subcommands().filter(|command| !command.is_hide_set()).map(Command::get_name);
    let others: Vec<&str> = shown.filter(|name| !is_placed(name) && *name != "help").collect();
    let mut text = String::new();
    for (index, (title, names)) in GROUPS.iter().chain([&("More", &others[..])]).enumerate() {
        let commands: Vec<_> = names.iter().filter_map(|name| grammar.find_subcommand(name)).collect();
        if !commands.is_empty() {
            let _ = writeln!(text, "\n{style}{title}:{style:#}");
        }
        for command in commands {
            let about = command.get_about().map(ToString::to_string).unwrap_or_default();
            let _ = writeln!(text, "  {:14} {}", command.get_name(), first_clause(&about));
        }
        if index == 0 {
            let _ = writeln!(
                text,
                "\n{style}Drive a page yourself{style:#} (a TARGET is a ref such as @e3, a CSS selector or text=Save):"
            );
            for (title, names) in BROWSER_GROUPS {
                let _ = writeln!(text, "  {title:14} {}", names.join(", "));
            }
        }
    }
    text.trim_end().to_owned()
}

fn first_clause(about: &str) -> &str {
    about.split([';', ':']).next().unwrap_or(about)
}
