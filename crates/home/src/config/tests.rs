use std::fs;

use proptest::prelude::*;
use tabhand_protocol::ErrorCode;
use tempfile::TempDir;

use super::*;

fn home_with(bytes: impl AsRef<[u8]>) -> (TempDir, Home) {
    let folder = tempfile::tempdir().unwrap();
    let home = Home::at(folder.path()).unwrap();
    fs::write(path(&home), bytes).unwrap();
    (folder, home)
}

fn load(bytes: impl AsRef<[u8]>, variables: &[(&str, &str)]) -> Result<Config> {
    let env = variables.iter().map(|(name, value)| ((*name).to_owned(), (*value).to_owned())).collect();
    Config::load(&home_with(bytes).1, &Caller { cwd: None, env })
}

fn text(value: &str) -> Option<Value> {
    Some(Value::Text(value.to_owned()))
}

fn edited(before: &str, changes: &[(&str, Option<Value>)]) -> Result<String> {
    let (_folder, home) = home_with(before);
    let outcome = edit(&home, changes);
    let after = fs::read_to_string(path(&home)).unwrap();
    assert!(outcome.is_ok() || after == before);
    outcome.map(|()| after)
}

#[test]
fn a_variable_goes_before_the_file_unless_it_is_empty() {
    let variables = [("TABHAND_HEADED", "0"), ("TABHAND_TIMEOUT", "")];
    let config = load("headed = true\ntimeout = '2m'", &variables).unwrap();
    assert_eq!(config.get(&keys::HEADED), Ok(Some((Value::Switch(false), Source::Environment))));
    assert_eq!(config.timeout(), Ok(Some(Duration::from_secs(120))));
    assert_eq!(config.get(&keys::WINDOW), Ok(None));
    assert_eq!(load("", &[("TABHAND_TIMEOUT", "5000")]).unwrap().timeout(), Ok(Some(Duration::from_secs(5))));
}

#[test]
fn a_model_stays_with_its_provider() {
    let file = "provider = 'openai'\nmodel = 'small'";
    let model = |variables: &[_]| load(file, variables).unwrap().text(&keys::MODEL).unwrap();
    assert_eq!(model(&[("TABHAND_AGENT", "builtin")]).as_deref(), Some("small"));
    assert_eq!(model(&[("TABHAND_PROVIDER", "gemini")]), None);
    assert_eq!(model(&[("TABHAND_AGENT", "codex")]), None);
}

#[test]
fn setting_another_provider_or_agent_removes_what_belonged_to_the_last() {
    let local = "base_url = 'http://box/v1'\nmodel = 'small'\nlog = 'warn'\n";
    for (before, key, value, removed) in [
        (local, &keys::PROVIDER, "anthropic", &["base_url = 'http://box/v1'", "model = 'small'"][..]),
        (local, &keys::PROVIDER, "openai-compatible", &[]),
        (local, &keys::AGENT, "builtin", &[]),
        (local, &keys::BASE_URL, "http://other/v1", &[]),
        ("provider = 'openai'\neffort = 'low'", &keys::AGENT, "codex", &["provider = 'openai'", "effort = 'low'"]),
        ("model = 'small'", &keys::PROVIDER, "openai", &[]),
    ] {
        let (_folder, home) = home_with(before);
        assert_eq!(set(&home, key, Value::Text(value.into())).unwrap(), removed, "{value}");
        let after = fs::read_to_string(path(&home)).unwrap();
        assert!(after.contains(value) && !removed.iter().any(|line| after.contains(line)), "{after}");
    }
}

#[test]
fn a_fault_gets_its_line_and_a_next_step() {
    for (line, message, hint) in [
        ("timout = '4s'", "no setting named `timout`", "Did you mean `timeout`?"),
        ("base-url = 'http://a'", "`base-url`", "`base_url`"),
        ("timeout = 40", "with its unit", r#"timeout = "40s""#),
        ("timeout = '120'", "with its unit", "40s"),
        ("chrome_args = ['--a --b']", "each on its own", "["),
        ("base_url = 'https://me:sk-pasted@a/v1'", "no password", "http://"),
        ("base_url = 'https://a/v1?api_key=sk-pasted'", "or key", "http://"),
        ("log = '1'", "debug or trace", "debug"),
        ("timeout = '25h'", "1ms to 24h", "40s"),
        ("headed = 'yes'", "true or false", "headed = true"),
        ("idle_seconds = -1", "above 0", "600"),
        ("profile = '../x'", "letters", "work"),
        ("chrome = './chrome'", "a full path", "~/"),
        ("chrome_args = '--a --b'", "a list", "["),
        (r#"chrome = "C:\Users\chrome.exe""#, "", "single quotes"),
        ("model = sk-pasted", "", "name = \"value\""),
        ("api_key = 'sk-pasted'", "`api_key`", "provider add"),
        ("allow_eval = true", "`allow_eval`", "chat settings"),
        ("[browser]\nheaded = true", "no sections", "top level"),
        ("provider = 'openai'\nagent = 'codex'", "own login", "config unset provider"),
        ("version = '1'", "format", "version = 1"),
    ] {
        let error = load(format!("# mine\n\n{line}\n"), &[]).err().unwrap();
        assert!(error.message.contains("config.toml, line 3: ") && error.message.contains(message), "{error}");
        assert!(error.hint.contains(hint) && !error.message.contains("sk-pasted"), "{error:?}");
    }
}

#[test]
fn a_newer_file_is_refused_untouched() {
    let newer = "timeout = { soft = 1 }\nversion = 2\n[later]\n";
    assert_eq!(load(newer, &[]).err().unwrap().code, ErrorCode::VersionMismatch);
    for change in [("model", text("m")), ("version", None)] {
        assert_eq!(edited(newer, &[change]).unwrap_err().code, ErrorCode::VersionMismatch);
    }
}

#[test]
fn files_from_windows_editors_are_read() {
    let file = "\u{feff}# é\r\nmodel = '模型'\r\n";
    let utf16: Vec<u8> = file.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [file.as_bytes(), &utf16] {
        assert_eq!(load(bytes, &[]).unwrap().get(&keys::MODEL), Ok(text("模型").zip(Some(Source::File { line: 2 }))));
    }
    assert!(load(b"\nmodel = 'caf\xe9'", &[]).err().unwrap().message.ends_with("line 2: this is not UTF-8 text"));
}

#[test]
fn a_file_past_64_kib_is_refused() {
    assert!(load("#".repeat(64 << 10), &[]).is_ok());
    assert_eq!(load("#".repeat((64 << 10) + 1), &[]).err().unwrap().code, ErrorCode::LimitExceeded);
    assert_eq!(edited(&"#".repeat(64 << 10), &[("model", text("m"))]).unwrap_err().code, ErrorCode::LimitExceeded);
}

#[test]
fn edits_keep_comments_and_line_ends_and_mend_faults() {
    let before = "# top\r\nmodel   = 'a' # why\r\n# about it\r\n  timout = 3\r\nheaded = 'x' # kept\r\nlog = 'warn'";
    let changes = [("model", text("b")), ("timout", None), ("headed", None), ("effort", text("low"))];
    let after = "# top\r\nmodel   = \"b\" # why\r\n# about it\r\n# kept\r\nlog = 'warn'\r\neffort = \"low\"\r\n";
    assert_eq!(edited(before, &changes).unwrap(), after);
    assert!(edited("", &[("model", text("m"))]).unwrap().ends_with("\nversion = 1\n\nmodel = \"m\"\n"));
    assert!(edited("provider = 'openai'", &[("agent", text("codex"))]).is_err());
    assert!(edited("", &[("timout", None)]).is_err());
}

#[cfg(unix)]
#[test]
fn a_linked_file_stays_linked_and_racing_edits_all_count() {
    let (folder, home) = home_with("");
    let dotfile = folder.path().join("dotfile");
    fs::rename(path(&home), &dotfile).and_then(|()| std::os::unix::fs::symlink(&dotfile, path(&home))).unwrap();
    let home = &home;
    let names = ["model", "effort", "browser", "service_tier"];
    std::thread::scope(|threads| {
        for name in names {
            threads.spawn(move || edit(home, &[(name, text("x"))]).unwrap());
        }
    });
    let written = fs::read_to_string(dotfile).unwrap();
    assert!(path(home).is_symlink() && names.iter().all(|name| written.contains(name)), "{written}");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn what_is_set_is_read_back_and_no_file_panics(word in "[!-~é模]{1,12}", junk in "[a-z_=#'\"\\[\\]. \r\n\u{feff}é]{0,40}") {
        let written = edited("log = 'warn' # end", &[("model", text(&word))]).unwrap();
        prop_assert_eq!(load(written, &[]).unwrap().text(&keys::MODEL).unwrap(), Some(word));
        let _ = (load(&junk, &[]), edited(&junk, &[("model", text("m")), ("log", None)]));
    }
}

#[test]
fn each_model_option_is_a_setting_of_the_same_name() {
    for option in tabhand_protocol::chat::MODEL_OPTIONS {
        let name = option.flag.replace('-', "_");
        let mut answerer = load(format!("{name} = 'chosen'"), &[]).unwrap().answerer().unwrap();
        assert_eq!((option.field)(&mut answerer).as_deref(), Some("chosen"), "{name}");
    }
}
