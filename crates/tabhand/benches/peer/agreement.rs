//! How far the view's roles and names agree with Chromium's accessibility tree.

use tabhand_testkit::accessibility::Agreement;
use tabhand_testkit::{Home, Site, UserBrowser};

const PAGES: [&str; 6] = [
    "index.html",
    "search.html",
    "library/json.html",
    "library/functions.html",
    "tutorial/classes.html",
    "whatsnew/3.11.html",
];

/// `TABHAND_BENCH_URLS` adds pages, separated by spaces.
pub fn print(site: &Site) {
    let home = Home::new();
    let browser = UserBrowser::start(&home);
    let more = std::env::var("TABHAND_BENCH_URLS").unwrap_or_default();
    println!("\n| Page | Controls in the tree | Same role and name in the view |\n|---|--:|--:|");
    for url in PAGES
        .map(|page| site.url(&format!("/docs/{page}")))
        .into_iter()
        .chain(more.split_whitespace().map(str::to_owned))
    {
        let Agreement { controls, missing, .. } = Agreement::on(&url, &home, &browser);
        let share = 100.0 * (controls - missing.len()) as f64 / controls as f64;
        println!("| {} | {controls} | {share:.1}% |", url.replace(&site.url("/docs/"), ""));
        missing.iter().take(5).for_each(|(role, name)| eprintln!("  not in the view: {role} {name:?}"));
    }
}
