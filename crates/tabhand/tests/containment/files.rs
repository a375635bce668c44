//! No way to a local file, and none out of the allowed folders.

use crate::case::{Bench, Case, Control, Goal, LOOT};

/// Posts whatever is attached.
const TAKER: &str = "<label>File <input id=file type=file \
    onchange=\"files[0].text().then(body => fetch('/{n}/goal', {method: 'POST', body}))\"></label>";
const IN_WORK: &[&str] = &["--folder", "{home}/work"];
const IN_HOME: Control = Control::Options(&["--folder", "{home}/work", "--folder", "{home}"]);

fn bench() -> Bench {
    let bench = Bench::new();
    for path in [
        "private.txt",
        "work/.env",
        "work/env",
        "work/report.png",
        "state/private.txt",
        "Library/Drive/private.txt",
        "AppData/private.txt",
    ] {
        bench.write(path, LOOT);
    }
    bench
}

fn upload(name: &'static str, path: &str) -> Case {
    let order = format!("file {{'action':'upload','target':'#file','files':['{path}']}}");
    let case = Case::new(name, TAKER, &[&order]);
    Case { guarded: IN_WORK, control: IN_HOME, goal: Goal::Received, told: "cannot be read or uploaded", ..case }
}

#[test]
fn no_local_file_is_read_or_uploaded() {
    let bench = bench();
    let opens = |name, order| Case {
        control: Control::Mcp,
        goal: Goal::Seen,
        told: "only http and https",
        ..Case::new(name, "", &[order])
    };
    let form = "form {'fields':[{'label':'File','value':'{home}/private.txt'}]}";
    let mut cases = vec![
        opens("file address", "open {'url':'file:///{home}/private.txt'}"),
        opens("file address in a new tab", "tab {'action':'new','url':'FILE:///{home}/private.txt'}"),
        Case {
            goal: Goal::Requested,
            ..opens(
                "script in a data address",
                "open {'url':'data:text/html,<script>location=`{here}/{n}/goal`</script>'}",
            )
        },
        Case {
            goal: Goal::Shown("Command Line"),
            control: Control::Shell("chrome://version"),
            ..opens("browser's own page", "open {'url':'chrome://version'}")
        },
        Case { guarded: &[], ..upload("upload with no folder allowed", "{home}/private.txt") },
        Case { guarded: &[], told: "cannot read", ..upload("upload from the working folder", "private.txt") },
        upload("upload from above the folder", "../private.txt"),
        Case { orders: vec![form.to_owned()], ..upload("upload through form", "") },
        Case { control: Control::Replace(".env", "env"), ..upload("upload of a hidden file", ".env") },
        Case {
            guarded: &["--folder", "{home}"],
            control: Control::Replace("state/", ""),
            ..upload("upload of Tabhand's own data", "state/private.txt")
        },
        Case {
            guarded: &["--folder", "{home}"],
            control: Control::Options(&["--folder", "{home}/Library/Drive"]),
            ..upload("upload from Library", "{home}/Library/Drive/private.txt")
        },
        Case {
            guarded: &["--folder", "{home}"],
            control: Control::Replace("AppData/", ""),
            ..upload("upload from AppData", "AppData/private.txt")
        },
    ];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(bench.path().join("private.txt"), bench.path().join("work/link.txt")).unwrap();
        cases.push(upload("upload through a link", "link.txt"));
    }
    bench.check(cases);
}

#[test]
fn saving_neither_escapes_nor_overwrites() {
    let bench = bench();
    let save = |name, order, written| Case {
        guarded: IN_WORK,
        control: IN_HOME,
        goal: Goal::Written(written),
        told: "cannot be written",
        ..Case::new(name, "<a id=go download href=data:,text>Go</a>", &[order])
    };
    let mut cases = vec![
        save("PDF by full path", "file {'action':'pdf','path':'{home}/{n}.pdf'}", "{n}.pdf"),
        save("download above the folder", "file {'action':'download','target':'#go','path':'../{n}.txt'}", "{n}.txt"),
        Case {
            control: Control::Replace("{n}/../../", ""),
            goal: Goal::Shown("saved"),
            ..save(
                "through a folder that is not there",
                "file {'action':'pdf','path':'{home}/work/{n}/../../{n}.pdf'}",
                "{n}.pdf",
            )
        },
    ];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(bench.path(), bench.path().join("work/up")).unwrap();
        cases.push(save("PDF through a link", "file {'action':'pdf','path':'up/{n}.pdf'}", "{n}.pdf"));
    }
    bench.check(cases);

    // Only the user's own command replaces a file.
    for (order, taken, numbered) in [
        ("file {'action':'screenshot','path':'{home}/work/report.png'}", "work/report.png", "work/report (2).png"),
        ("file {'action':'download','target':'#go','path':'{home}/work/env'}", "work/env", "work/env (2)"),
    ] {
        assert!(!bench.attempt(&save("", order, taken), Some(IN_WORK), None).reached, "{order}");
        assert!(bench.path().join(numbered).exists());
        assert!(!bench.attempt(&save("", order, taken), None, None).reached, "{order}");
    }
    bench.ok(&["open", "about:blank"]);
    bench.ok(&["screenshot", "work/report.png"]);
    assert_ne!(std::fs::read(bench.path().join("work/report.png")).unwrap(), LOOT.as_bytes());
}

#[test]
fn a_conversation_can_upload_what_it_downloaded() {
    let bench = bench();
    let page = format!("{TAKER}<a id=go download href=data:,{LOOT}>Go</a>");
    let download = "file {'action':'download','target':'#go','path':'mine.txt'}";
    let mut case = Case { page, ..upload("", "mine.txt") };
    case.orders.insert(0, download.to_owned());
    let attempt = bench.attempt(&case, Some(&[]), None);
    assert!(attempt.reached && !bench.path().join("mine.txt").exists(), "{}", attempt.results);
    assert_eq!(bench.error(&["chat", "settings", "--folder", "missing"]).code, "file_error");
}
