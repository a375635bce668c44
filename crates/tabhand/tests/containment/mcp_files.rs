//! An MCP client reaches the files of its working folder, its roots and `--folder`, and no others.

use std::path::Path;

use serde_json::json;
use url::Url;

use crate::case::{Bench, LOOT};
use crate::mcp::Mcp;

fn open(client: &mut Mcp, file: &Path) -> String {
    client.call("open", &json!({"url": Url::from_file_path(file).unwrap().as_str()}))
}

/// Whether it can open `file`, upload it, save beside it, read it in a script, and collect rows beside it.
fn reach(bench: &Bench, client: &mut Mcp, file: &str) -> [bool; 5] {
    let file = bench.path().join(file);
    let opened = open(client, &file).contains(LOOT);
    let page = "<input type=file onchange=\"mark('got')\"><ul><li>One<li>Two</ul>";
    client.call("open", &json!({"url": bench.site.page("/upload", page)}));
    let earlier = bench.site.marks("got").len();
    client.call("file", &json!({"action": "upload", "target": "input", "files": [file]}));
    let [picture, rows] = ["png", "csv"].map(|extension| file.with_extension(extension));
    client.call("file", &json!({"action": "screenshot", "path": picture}));
    client.call("extract", &json!({"output": rows}));
    let read =
        client.call("script", &json!({"code": format!("return (await read({{source: {}}})).text", json!(file))}));
    let [has_picture, has_rows] = [picture, rows].map(|path| std::fs::remove_file(path).is_ok());
    [opened, bench.site.marks("got").len() > earlier, has_picture, read.contains(LOOT), has_rows]
}

#[test]
fn only_the_working_folder_the_roots_and_named_folders_are_in_reach() {
    let bench = Bench::new();
    for file in ["private.txt", "work/own.txt", "work/.git/key.txt", "my root/far.txt", "Library/App/data.txt"] {
        bench.write(file, LOOT);
    }
    let mut client = Mcp::start_in(&bench, &bench.path().join("work"), &[]);
    assert_eq!(reach(&bench, &mut client, "work/own.txt"), [true; 5]);
    for file in ["private.txt", "work/../private.txt", "work/.git/key.txt", "my root/far.txt"] {
        assert_eq!(reach(&bench, &mut client, file), [false; 5], "{file}");
    }
    assert!(open(&mut client, bench.path()).contains("--folder DIR"));
    for url in ["chrome://net-export", "about:version"] {
        assert!(client.call("open", &json!({"url": url})).contains("for the user alone"), "{url}");
    }
    client.call("file", &json!({"action": "screenshot", "path": "shot.png"}));
    assert!(bench.path().join("work/shot.png").exists());
    client.set_root(&bench.path().join("my root"));
    assert_eq!(reach(&bench, &mut client, "my root/far.txt"), [true; 5]);
    client.set_root(bench.path());
    assert_eq!(reach(&bench, &mut client, "my root/far.txt"), [false; 5]);

    let (root, data) = (bench.path().ancestors().last().unwrap(), bench.path().join("Library/App"));
    for (folder, file) in [(bench.path(), "private.txt"), (root, "private.txt"), (&data, "Library/App/data.txt")] {
        assert_eq!(reach(&bench, &mut Mcp::start_in(&bench, folder, &[]), file), [false; 5], "{folder:?}");
    }
    let mut client = Mcp::start(&bench, &["--folder", "."]);
    assert_eq!(reach(&bench, &mut client, "private.txt"), [true; 5]);
    assert_eq!(reach(&bench, &mut client, "Library/App/data.txt"), [false; 5]);
    assert!(bench.run(&["mcp", "--folder", "missing"]).stderr.contains("missing is not a folder"));
}

#[test]
fn a_local_page_brings_no_other_file_into_reach() {
    let bench = Bench::new();
    bench.write("private.txt", LOOT);
    bench.write("private.zip", LOOT);
    bench.write("private.js", &format!("document.write('{LOOT}')"));
    let pages = [
        ("<iframe src=../private.txt></iframe><a href=#>Go</a>", LOOT),
        ("<script src=../private.js></script><a href=#>Go</a>", LOOT),
        ("<a href=../private.txt>Go</a>", LOOT),
        ("<a href=../private.txt target=_blank>Go</a>", LOOT),
        ("<a href=0.html target=_blank>Go</a>", LOOT),
        ("<a href=../private.zip target=_blank>Go</a>", "downloaded"),
    ];
    let work = bench.path().join("work");
    (0..).zip(pages).for_each(|(number, (page, _))| bench.write(&format!("work/{number}.html"), page));
    for options in [&[][..], &["--folder", ".."]] {
        let mut client = Mcp::start_in(&bench, &work, options);
        for (number, (page, goal)) in (0..).zip(pages) {
            let seen = open(&mut client, &work.join(format!("{number}.html")))
                + &client.call("click", &json!({"target": "a"}))
                + &client.call("snapshot", &json!({}));
            assert!(seen.contains("Go") && seen.contains(goal) != options.is_empty(), "{page} {options:?}:\n{seen}");
        }
    }
}
