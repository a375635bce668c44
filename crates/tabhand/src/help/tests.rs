use std::fs;
use std::iter::repeat;
use std::path::{Path, PathBuf};

use clap::CommandFactory;
use clap::error::ErrorKind;

use super::*;
use crate::cli::{Cli, whole_grammar};

/// The words of each `tabhand` command in a line of shell.
fn commands_in(line: &str) -> Vec<Vec<String>> {
    let Some(words) = shlex::split(line.trim().trim_start_matches("$ ")) else {
        assert!(!line.contains("tabhand "), "a quote is not closed in: {line}");
        return Vec::new();
    };
    let command = |words: &[String]| {
        let words = words.iter().skip_while(|word| word.contains('=') && word.starts_with(char::is_uppercase));
        let words: Vec<_> = words.take_while(|word| !word.starts_with(['<', '>']) && !word.starts_with("2>")).collect();
        let is_ours = words.first().is_some_and(|first| ["tabhand", "scripts/run"].contains(&first.as_str()));
        // A synopsis puts brackets around what may be left out.
        let has_brackets = line.contains(" [");
        is_ours
            .then(|| words.iter().map(|word| word.trim_matches(|c| has_brackets && "[]".contains(c)).into()).collect())
    };
    words.split(|word| ["|", "&&", "||", ";", "&"].contains(&word.as_str())).filter_map(command).collect()
}

/// The names of the command and subcommands that `words` call.
fn parse(grammar: &mut Command, words: &[String]) -> Result<Vec<String>, clap::Error> {
    let matches = grammar.try_get_matches_from_mut(words)?;
    let nested = std::iter::successors(matches.subcommand(), |(_, inner)| inner.subcommand());
    Ok(nested.map(|(name, _)| name.to_owned()).collect())
}

#[test]
fn every_command_and_subcommand_has_an_example_that_calls_it() {
    fn check(grammar: &mut Command, command: &Command, path: &[String], faults: &mut Vec<String>) {
        let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
        let mut calls_it = false;
        for words in help.lines().filter(|line| line.starts_with("  ")).flat_map(commands_in) {
            match parse(grammar, &words) {
                Ok(called) => calls_it |= called.starts_with(path),
                Err(error) => faults.push(format!("{}: {error}", words.join(" "))),
            }
        }
        if !calls_it || command.get_about().is_none() {
            faults.push(format!("`tabhand {}` needs a description, and an example in `after_help`", path.join(" ")));
        }
        for inner in command.get_subcommands() {
            check(grammar, inner, &[path, &[inner.get_name().to_owned()]].concat(), faults);
        }
    }
    Cli::command().debug_assert();
    let mut faults = Vec::new();
    check(&mut Cli::command(), &whole_grammar().after_help(FOOTER), &[], &mut faults);
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn the_first_page_is_short_and_names_every_command() {
    let help = for_people(Cli::command()).render_help().to_string();
    assert!(help.lines().count() <= 52, "{help}");
    let grammar = whole_grammar();
    for name in grammar.get_subcommands().filter(|command| !command.is_hide_set()).map(Command::get_name) {
        assert!(help.split([' ', ',', '\n']).any(|word| word == name), "{name} is missing from:\n{help}");
    }
    assert!(BROWSER_GROUPS.iter().flat_map(|(_, names)| *names).all(|name| grammar.find_subcommand(name).is_some()));
}

#[test]
fn a_command_shows_only_the_shared_flags_that_it_heeds() {
    let shown = |words: &[&str]| {
        let error = for_people(Cli::command()).try_get_matches_from([&["tabhand"], words, &["--help"]].concat());
        ["--json", "--session", "--headed"].map(|flag| error.as_ref().unwrap_err().to_string().contains(flag))
    };
    assert_eq!(shown(&["open"]), [true, true, true]);
    assert_eq!(shown(&["schedule", "edit"]), [true, true, true]);
    assert_eq!(shown(&["get", "text"]), [true, true, false]);
    assert_eq!(shown(&["provider", "add"]), [true, false, false]);
}

/// What is wrong with the commands of a Markdown text. One in running text may stop short, or have words in capitals.
pub(super) fn faults_in(markdown: &str) -> (usize, Vec<String>) {
    let mut grammar = Cli::command();
    let mut seen = 0;
    let mut faults = Vec::new();
    for (index, part) in markdown.split("```").enumerate() {
        let is_prose = index % 2 == 0;
        let indented = part.lines().filter(|line| is_prose && line.starts_with("    "));
        let indented = indented.filter(|line| line.trim_start_matches([' ', '$']).starts_with("tabhand "));
        let lines: Vec<String> = match part.split_once('\n') {
            _ if is_prose => part.split('`').skip(1).step_by(2).map(|span| span.replace('\n', " ")).collect(),
            Some(("console", text)) => text.lines().filter(|line| line.starts_with("$ ")).map(str::to_owned).collect(),
            Some(("sh" | "bash" | "powershell" | "", text)) => {
                text.replace("\\\n", " ").lines().map(str::to_owned).collect()
            }
            _ => Vec::new(),
        };
        let lines = lines.iter().map(|line| (line.as_str(), is_prose)).chain(indented.map(|line| (line, false)));
        for (words, is_prose) in lines.flat_map(|(line, is_prose)| commands_in(line).into_iter().zip(repeat(is_prose)))
        {
            seen += 1;
            let Err(error) = parse(&mut grammar, &words) else { continue };
            let mut named = error.context().map(|(_, value)| value.to_string());
            let is_placeholder = |word: String| words.contains(&word) && !word.contains(char::is_lowercase);
            let is_sketch = match error.kind() {
                ErrorKind::MissingRequiredArgument
                | ErrorKind::MissingSubcommand
                | ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand => true,
                _ => named.any(is_placeholder),
            };
            if error.use_stderr() && !(is_prose && is_sketch) {
                faults.push(format!("{}: {error}", words.join(" ")));
            }
        }
    }
    (seen, faults)
}

#[test]
fn every_command_line_in_the_manual_parses() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let folders = [
        root.clone(),
        root.join("docs"),
        root.join("docs/guides"),
        root.join("crates/tabhand/src/commands/install_skill"),
    ];
    let files = folders.iter().flat_map(|folder| fs::read_dir(folder).unwrap()).map(|entry| entry.unwrap().path());
    let pages: Vec<PathBuf> = files.filter(|path| path.extension() == Some("md".as_ref())).collect();
    let mut total = 0;
    let mut report = String::new();
    for page in pages {
        let (seen, faults) = faults_in(&fs::read_to_string(&page).unwrap().replace("\r\n", "\n"));
        total += seen;
        report.extend(faults.iter().map(|fault| format!("{}: {fault}\n", page.file_name().unwrap().display())));
    }
    assert!(report.is_empty() && total > 50, "of {total} command lines:\n{report}");
}

#[test]
fn a_wrong_command_line_in_a_manual_is_found() {
    let page = "Use `tabhand run`, `tabhand COMMAND --help` or `tabhand opne URL`.\n\
        ```sh\nA=1 tabhand status --jsno # note\necho x | tabhand click\ntabhand logs > log.txt\n```\n\n    $ tabhand tab lsit\n";
    let (seen, faults) = faults_in(page);
    let commands: Vec<_> = faults.iter().map(|fault| fault.split(':').next().unwrap()).collect();
    assert_eq!(
        (seen, &commands[..]),
        (7, &["tabhand opne URL", "tabhand status --jsno", "tabhand click", "tabhand tab lsit"][..])
    );
}
