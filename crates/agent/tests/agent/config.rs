//! Changing a CLI's own configuration, and taking the change back.

use std::fs;
use std::path::PathBuf;

use tabhand_agent::Environment;
use tabhand_agent::cli::CliKind;
use tabhand_agent::cli::config::{Change, apply, preview, restore};
use tabhand_protocol::ErrorCode;
use tempfile::TempDir;

const TOML: &str = "# Mine\nmodel = \"old\" # why\ntoken = \"private\"\n\n[profiles.work]\nmodel = \"other\"\n";
const JSON: &str =
    "{\n\t// Mine\n\t\"model\": \"old\",\n\t\"token\": \"private\",\n\t\"nested\": { \"model\": \"other\" }\n}\n";

struct Config {
    _home: TempDir,
    kind: CliKind,
    env: Environment,
    path: PathBuf,
}

impl Config {
    fn new(kind: CliKind, content: Option<&[u8]>) -> Self {
        let home = TempDir::new().unwrap();
        let env = ["HOME", "USERPROFILE"].map(|name| (name, home.path().to_str().unwrap())).into_iter().collect();
        let path = preview(&kind, &env, &change(None)).unwrap().path;
        if let Some(content) = content {
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(&path, content).unwrap();
        }
        Self { _home: home, kind, env, path }
    }

    fn text(&self) -> String {
        fs::read_to_string(&self.path).unwrap()
    }
}

fn change(effort: Option<&str>) -> Change {
    Change { model: Some("maker/new".into()), effort: effort.map(Into::into) }
}

#[test]
fn a_change_is_previewed_written_and_restored_byte_for_byte_however_the_file_was_saved() {
    let savings: [fn(&str) -> String; 4] = [
        str::to_owned,
        |text| text.replace('\n', "\r\n"),
        |text| format!("\u{feff}{text}"),
        |text| text.trim_end().into(),
    ];
    for (kind, sample) in [(CliKind::Codex, TOML), (CliKind::Claude, JSON)] {
        for original in savings.map(|save| save(sample)) {
            let config = Config::new(kind.clone(), Some(original.as_bytes()));
            let shown = preview(&kind, &config.env, &change(None)).unwrap();
            assert!(shown.diff.contains("maker/new") && !shown.diff.contains("private") && config.text() == original);

            let model = apply(&kind, &config.env, &change(None)).unwrap();
            assert_eq!((&model.preview, config.text()), (&shown, original.replace("\"old\"", "\"maker/new\"")));
            let effort = apply(&kind, &config.env, &change(Some("high"))).unwrap();
            assert!(config.text().contains("high"));
            for applied in [effort, model] {
                assert!(restore(&applied.undo).unwrap().kept.is_empty());
            }
            assert_eq!(config.text(), original);
        }
    }
}

#[test]
fn restoring_keeps_edits_made_since() {
    for (kind, sample) in [(CliKind::Codex, TOML), (CliKind::Claude, JSON)] {
        let config = Config::new(kind, Some(sample.as_bytes()));
        let undo = apply(&config.kind, &config.env, &change(Some("high"))).unwrap().undo;
        assert!(!serde_json::to_string(&undo).unwrap().contains("private"));
        fs::write(&config.path, config.text().replace("maker/new", "theirs").replace("private", "rotated")).unwrap();
        assert_eq!(restore(&undo).unwrap().kept, ["model"]);
        assert_eq!(config.text(), sample.replace("old", "theirs").replace("private", "rotated"));
    }
}

#[test]
fn a_file_that_the_change_created_goes_again() {
    for kind in CliKind::KNOWN {
        let config = Config::new(kind, None);
        let undo = apply(&config.kind, &config.env, &change(None)).unwrap().undo;
        assert!(config.text().contains("new\""));
        restore(&undo).unwrap();
        assert!(!config.path.exists());
    }
}

#[test]
fn a_file_that_cannot_be_edited_safely_is_refused_untouched() {
    let too_large = vec![b' '; (4 << 20) + 1];
    let broken: [(CliKind, &[u8], &str); 7] = [
        (CliKind::Claude, &too_large, "larger than 4096 KiB"),
        (CliKind::Codex, b"token = \"private\"\nmodel = old", "line 2"),
        (CliKind::Codex, b"[model]", "its model is not a string"),
        (CliKind::Claude, b"{\"token\": \"private\"\n\"model\": 1}", "line 1"),
        (CliKind::Claude, b"[]", "not a JSON object"),
        (CliKind::Claude, br#"{"model": "a", "model": "b"}"#, "sets model twice"),
        (CliKind::Pi, b"\xff\xfe{\0}\0", "not UTF-8"),
    ];
    for (kind, content, cause) in broken {
        let config = Config::new(kind, Some(content));
        let error = apply(&config.kind, &config.env, &change(None)).unwrap_err();
        assert!(
            error.code == ErrorCode::FileError && error.message.contains(cause) && !error.message.contains("private"),
            "{error}"
        );
        assert_eq!(fs::read(&config.path).unwrap(), content);
    }
}

#[cfg(unix)]
#[test]
fn a_linked_file_stays_linked_and_keeps_its_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let config = Config::new(CliKind::Codex, Some(TOML.as_bytes()));
    let target = config.path.with_file_name("dotfiles.toml");
    fs::rename(&config.path, &target).unwrap();
    fs::set_permissions(&target, fs::Permissions::from_mode(0o640)).unwrap();
    symlink(&target, &config.path).unwrap();
    apply(&config.kind, &config.env, &change(None)).unwrap();
    assert!(config.path.is_symlink() && config.text().contains("maker/new"));
    assert_eq!(fs::metadata(&target).unwrap().permissions().mode() & 0o777, 0o640);
}
