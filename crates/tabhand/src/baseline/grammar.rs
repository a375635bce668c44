//! The promises that the command line's grammar makes.

use clap::{Arg, ArgAction, Command};

use super::promises::{PART, Promises, Types, Way};

pub fn promises(grammar: &Command) -> Promises {
    let mut promises = Promises::default();
    add_command(&mut promises, grammar.get_name(), grammar, None);
    promises
}

fn add_command(promises: &mut Promises, name: &str, command: &Command, parent: Option<&Command>) {
    promises.offer(Way::In, name);
    let places = command.get_positionals().enumerate().map(|(index, word)| (format!("word {}", index + 1), word));
    // A flag that is handed down is promised once, where it is declared.
    let above = || parent.into_iter().flat_map(Command::get_arguments);
    let is_own = |flag: &&Arg| !flag.is_global_set() || above().all(|other| other.get_id() != flag.get_id());
    let is_claps = |flag: &&Arg| matches!(flag.get_action(), ArgAction::Help | ArgAction::Version);
    let flags = command.get_arguments().filter(|flag| is_own(flag) && !is_claps(flag)).flat_map(|flag| {
        let long = flag.get_long().into_iter().chain(flag.get_all_aliases().unwrap_or_default());
        let short = flag.get_short().map(|letter| format!("-{letter}"));
        let variable = flag.get_env().map(|variable| format!("${}", variable.display()));
        long.map(|long| format!("--{long}")).chain(short).chain(variable).map(move |spelling| (spelling, flag))
    });
    for (spelling, argument) in places.chain(flags) {
        let name = format!("{name}{PART}{spelling}");
        promises.add(Way::In, &name, argument.is_required_set(), &takes(argument));
        if is_switch(argument) {
            continue;
        }
        for value in argument.get_possible_values() {
            value.get_name_and_aliases().for_each(|value| promises.offer(Way::In, &format!("{name} {value}")));
        }
    }
    for group in command.get_groups().filter(|group| group.is_required_set()) {
        promises.add(Way::In, &format!("{name}{PART}a {}", group.get_id()), true, &Types::new());
    }
    if command.has_subcommands() {
        promises.add(
            Way::In,
            &format!("{name}{PART}a subcommand"),
            command.is_subcommand_required_set(),
            &Types::new(),
        );
    }
    for inner in command.get_subcommands() {
        add_command(promises, &format!("{name} {}", inner.get_name()), inner, Some(command));
        inner.get_all_aliases().for_each(|alias| promises.offer(Way::In, &format!("{name} {alias}")));
    }
}

fn is_switch(argument: &Arg) -> bool {
    !argument.get_action().takes_values() || argument.get_num_args().is_some_and(|count| count.min_values() == 0)
}

/// Clap does not tell a value's type, so its parser is tried on one value of each.
fn takes(argument: &Arg) -> Types {
    let action = argument.get_action();
    let accepts = |sample: &str| {
        let value = Arg::new("value").value_parser(argument.get_value_parser().clone());
        action.takes_values() && Command::new("probe").arg(value).try_get_matches_from(["probe", sample]).is_ok()
    };
    let forms = [
        ("nothing", is_switch(argument)),
        ("many", matches!(action, ArgAction::Append)),
        ("commas", argument.get_value_delimiter().is_some()),
        ("integer", accepts("700")),
        ("fraction", accepts("700.5")),
        ("text", accepts("some words")),
    ];
    forms.into_iter().filter(|(_, is_taken)| *is_taken).map(|(form, _)| form.to_owned()).collect()
}

#[test]
fn a_lost_or_narrowed_flag_breaks_a_promise_and_a_new_one_does_not() {
    let grammar = |flags: Vec<Arg>| promises(&Command::new("t").subcommand(Command::new("go").args(flags)));
    let to = Arg::new("to").long("to");
    let how = Arg::new("how").long("how").value_parser(["bus", "foot"]);
    let broken = |flags| grammar(vec![to.clone(), how.clone()]).broken_by(&grammar(flags)).join("\n");
    assert_eq!(broken(vec![to.clone().short('t'), how.clone(), Arg::new("word")]), "");
    assert_eq!(broken(vec![how.clone()]), "removed: in t go / --to");
    assert_eq!(broken(vec![to.clone(), how.clone().value_parser(["bus"])]), "removed: in t go / --how foot");
    assert!(broken(vec![to.clone().value_parser(clap::value_parser!(u32)), how.clone()]).starts_with("changed: "));
    let demanding = vec![to.clone(), how.clone(), Arg::new("word").required(true)];
    assert_eq!(broken(demanding), "newly required: in t go / word 1");
}
