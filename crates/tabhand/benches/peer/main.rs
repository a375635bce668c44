//! Tabhand beside agent-browser, taking turns in one run so that both meet the same noise. `cargo xtask bench` runs it.

mod agreement;
mod figures;
mod panel;
mod soak;
mod speed;
mod tool;

use std::process::ExitCode;

use tabhand_testkit::Site;

use crate::figures::Figures;
use crate::tool::Tool;

fn main() -> ExitCode {
    let parts: Vec<_> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let wanted = |part: &str| parts.is_empty() || parts.iter().any(|named| named == part);
    let site = Site::start();
    if wanted("speed") || wanted("agreement") {
        site.folder("/docs/", std::env::var_os("TABHAND_BENCH_DOCS").expect("run this through `cargo xtask bench`"));
    }

    let mut figures = Figures::default();
    if wanted("speed") {
        let tools = [Tool::launched(), Tool::through_extension(), Tool::peer()];
        speed::form(&site, &tools, &mut figures);
        for page in ["json.html", "stdtypes.html"] {
            speed::document(&site, page, &tools, &mut figures);
        }
    }
    if wanted("tables") {
        speed::tables(&site, &mut figures);
    }
    figures.print();
    if wanted("agreement") {
        agreement::print(&site);
    }
    if wanted("panel") {
        panel::print(&site);
    }
    // Asked for by name, it runs anywhere, and so says what it lacks.
    let leaks = if wanted("soak") && (cfg!(target_os = "linux") || !parts.is_empty()) { soak::run() } else { vec![] };
    leaks.iter().for_each(|leak| eprintln!("leak: {leak}"));
    if leaks.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
