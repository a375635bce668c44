use std::fs;

use serde_json::Value;
use tabhand_testkit::{Home, UserBrowser};

fn statuses(report: &Value) -> Vec<String> {
    let text = |check: &Value, field: &str| check[field].as_str().unwrap().split(" in ").next().unwrap().to_owned();
    report["checks"]
        .as_array()
        .unwrap()
        .iter()
        .map(|check| format!("{} {}", text(check, "link"), text(check, "status")))
        .collect()
}

#[test]
fn it_clicks_in_a_launched_browser_or_names_what_is_missing() {
    let home = Home::new();
    assert_eq!(statuses(&home.data(&["doctor"])), ["daemon ok", "native host skipped", "launched browser ok"]);
    assert_eq!(crate::sessions(&home).len(), 0);

    let run = home.with_env("TABHAND_CHROME", "/no/such/chrome").run(&["doctor"]);
    assert!(
        run.code == 3
            && run.stdout.contains("BROKEN  launched browser: TABHAND_CHROME")
            && run.stdout.contains("fix: "),
        "{run}"
    );
}

#[test]
fn it_follows_each_link_to_the_users_browser() {
    let home = Home::new();
    let mut browser = UserBrowser::start(&home);
    // No second browser is needed, and none is launched.
    let home = home.with_env("TABHAND_CHROME", "/no/such/chrome");
    let all_well = ["daemon ok", "native host ok", "extension ok", "tab ok", "launched browser skipped"];
    assert_eq!(statuses(&home.data(&["doctor"])), all_well);

    browser.kill();
    fs::remove_dir_all(home.path().join("profile/NativeMessagingHosts")).unwrap();
    let run = home.run(&["doctor", "--json"]);
    assert_eq!(statuses(&run.json()["data"])[1..3], ["native host broken", "extension broken"]);
    let failure = run.failure();
    assert!(
        failure.exit == 3
            && failure.message.starts_with("native host: ")
            && failure.hint.contains("setup --user-data-dir"),
        "{failure:?}"
    );

    // No `setup` could mend the registration of a profile that is gone.
    fs::rename(home.path().join("profile"), home.path().join("gone")).unwrap();
    assert_eq!(statuses(&home.run(&["doctor", "--json"]).json()["data"])[1], "native host skipped");
}
