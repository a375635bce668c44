//! Tabhand beside agent-browser, taking turns in one run so that both meet the same noise. `cargo xtask bench` runs it.

mod agreement;
mod figures;
mod speed;
mod tool;

use std::path::PathBuf;

use tabhand_testkit::Site;

use crate::figures::Figures;
use crate::tool::Tool;

fn main() {
    let docs = PathBuf::from(std::env::var_os("TABHAND_BENCH_DOCS").expect("run this through `cargo xtask bench`"));
    let parts: Vec<_> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let wanted = |part: &str| parts.is_empty() || parts.iter().any(|named| named == part);
    let site = Site::start();
    site.folder("/docs/", docs);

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
}
