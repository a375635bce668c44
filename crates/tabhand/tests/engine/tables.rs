//! `get table` on tables as applications write them.

use serde_json::json;

use crate::page::{Page, assert_has, assert_lacks};

/// Shows all the tables in one page, and reads each. A whole table comes with no warning.
#[track_caller]
fn assert_tables(page: &Page, style: &str, tables: &[(&str, &str)]) {
    let sections: Vec<_> =
        tables.iter().enumerate().map(|(index, (html, _))| format!("<section id=t{index}>{html}</section>")).collect();
    page.show(&format!("<style>section {{ margin: 40px }} {style}</style>{}", sections.concat()));
    for (index, (html, csv)) in tables.iter().enumerate() {
        let run = page.home.run(&["get", "table", &format!("#t{index}")]);
        assert_eq!((run.stdout.trim_end(), run.stderr.as_str()), (*csv, ""), "{html}");
    }
}

/// An ARIA row. A cell is `TEXT` or `TEXT|ATTRIBUTES`.
fn row(attributes: &str, role: &str, cells: &[&str]) -> String {
    let cell = |cell: &&str| {
        let (text, attributes) = cell.split_once('|').unwrap_or((cell, ""));
        format!("<div role={role} {attributes}>{text}</div>")
    };
    format!("<div role=row {attributes}>{}</div>", cells.iter().map(cell).collect::<String>())
}

const GRID_STYLE: &str = "[role=row] { display: flex; height: 20px } [role=row] > * { width: 90px; flex: none }";

browser_tests! {
    fn white_words_on_an_outer_boxs_dark_ground_are_read_in_a_part_too(page) {
        page.show("<table style='color:#fff; background:#246'><tr style='background:#000'><th>Name<th>Tag
            <tr><td>Lamp<td><b style='background:green'><span id=tag>sold</span></b></table>");
        assert_eq!(page.ok(&["get", "table"]).trim(), "Name,Tag\nLamp,sold");
        assert_eq!(page.ok(&["get", "text", "#tag"]), "sold");
    }

    fn headers_groups_spans_and_footers_are_as_on_the_screen(page) {
        assert_tables(page, "", &[
            ("<table><tr><th>Port<th>Ships<tr><th colspan=2>North<tr><td>Oslo<td>4</table>", "Port,Ships\nNorth,North\nOslo,4"),
            ("<table><thead><tr><th rowspan=2>Port<th colspan=2>Ships<tr><th>In<th>Out<tbody><tr><th colspan=99>North<tr><th>Oslo<td>4<td></table>", "Port,Ships In,Ships Out\nNorth,North,North\nOslo,4,"),
            ("<table><thead><tr><th><input type=checkbox><th>Port <select><option>Any</select><tr><th><th><input value=O><button>Clear</button><tbody><tr><td><input type=checkbox checked><td>Oslo</table>", ",Port\n[x],Oslo"),
            ("<table><tr><th>Port<th>Ships<tr><td><input value=Oslo><td><input value=4><tr><td><input><td><input></table>", "Port,Ships\nOslo,4\n,"),
            ("<table><tfoot><tr><td>All<td>9<tr><th>Sea<th>Ships<thead><tr><th>Sea<th>Ships<tbody><tr><td rowspan=0>North<td>4<tr hidden><td>0<tr><td>3<tbody><tr><td rowspan=7>Red<td>2</table>", "Sea,Ships\nNorth,4\nNorth,3\nRed,2\nAll,9"),
            ("<table><tr><th>Name<td><tr><th>Flag<td>Malta</table>", "Name,\nFlag,Malta"),
            ("<table><thead><tr><th>Port<th>Do<tbody><tr><td>Oslo<td><form><button>Close</button></form></table>", "Port,Do\nOslo,Close"),
            ("<div><table><thead><tr><th>Port<th>Ships</table></div><div style='height:30px;overflow:auto'><table><tr><td>Oslo<td>4<tr><td>Riga<td>2</table></div>", "Port,Ships\nOslo,4\nRiga,2"),
            ("<div role=grid><table role=none><tr><th>Port</table><table role=none><tr><td>Oslo</table></div>", "Port\nOslo"),
        ]);
    }

    fn a_grid_is_read_by_its_indexes_and_its_places(page) {
        let header = row("", "columnheader", &["Port", "Ships"]);
        let sparse = format!("<div role=grid>{}{}</div>",
            row("", "columnheader", &["Port|aria-colindex=1", "In|aria-colindex=3", "Out|aria-colindex=4"]),
            row("", "gridcell", &["4|aria-colindex=4", "Oslo|aria-colindex=1"]) + &row("", "gridcell", &["Closed|aria-colspan=4"]));
        let group = |rows: &[String]| format!("<div role=rowgroup>{}</div>", rows.concat());
        let numbered = |column: u32, name: &str, value: &str| group(&[
            row("aria-rowindex=1", "columnheader", &[&format!("{name}|aria-colindex={column}")]),
            row("aria-rowindex=2", "gridcell", &[&format!("{value}|aria-colindex={column}")]),
        ]);
        let pinned = format!("<div role=grid aria-rowcount=2>{}{}</div>", numbered(2, "Ships", "4"), numbered(1, "Port", "Oslo"));
        let plain = |name: &str, value: &str| group(&[row("", "columnheader", &[name]), row("", "gridcell", &[value])]);
        let beside = format!("<div role=grid style=display:flex>{}{}</div>", plain("Port", "Oslo"), plain("Ships", "4"));
        let moved = format!("<div role=grid>{}<div role=rowgroup style='position:relative;height:40px'>{}{}</div></div>",
            group(&[header, row("", "gridcell", &["<input value=o>", ""])]),
            row("style='position:absolute;translate:0 20px'", "gridcell", &["Riga", "2"]),
            row("style=position:absolute", "gridcell", &["4|style=order:1", "Oslo"]));
        assert_tables(page, GRID_STYLE, &[
            (&sparse, "Port,In,Out\nOslo,,4\nClosed,Closed,Closed"),
            (&pinned, "Port,Ships\nOslo,4"),
            (&beside, "Port,Ships\nOslo,4"),
            (&moved, "Port,Ships\nOslo,4\nRiga,2"),
        ]);
    }

    fn cells_that_cut_their_text_hide_no_tick_no_chosen_row_and_no_room_for_more(page) {
        let ship = |number| format!("<div role=row onclick='ariaSelected = true'><p role=gridcell onclick=''>Ship {number}<p role=gridcell aria-checked={}>
            <svg width=9 height=9></svg></p><span onmousedown='' style=display:inline-block;width:6px;height:20px></span></div>", number == 0);
        page.show(&format!("<style>p {{ display: inline-block; overflow: hidden; width: 80px; margin: 0 }}</style>
            <div id=ships role=grid style=height:100px;overflow:auto><div style=padding-bottom:3000px>{}</div></div>", (0..6).map(ship).collect::<String>()));
        let view = page.ok(&["snapshot"]);
        assert_has(&view, &["only part of the list is drawn"]);
        assert_lacks(&view, &["clickable (", "| clickable"]);
        assert_has(&page.home.run(&["get", "table", "#ships"]).stdout, &["Ship 0,[x]\nShip 1,[ ]"]);
        assert_has(&page.ok(&["click", "text=Ship 1"]), &["selected"]);
    }

    fn a_grid_that_draws_only_a_part_says_so(page) {
        let rows = row("aria-rowindex=1", "columnheader", &["Port", "Ships"]) + &row("aria-rowindex=2", "gridcell", &["Oslo", "4"]);
        page.show(&format!("<style>{GRID_STYLE}</style><div id=counted role=grid aria-rowcount=501 aria-colcount=9 style='width:100px;overflow:auto'>{rows}</div>
            <div id=spaced style='height:100px;overflow:auto'><table><tr><th>Port<tr><td>Oslo<tr><td style=height:4000px></table></div>"));
        let run = page.home.run(&["get", "table", "#counted"]);
        assert_eq!(run.stdout, "Port,Ships\nOslo,4\n");
        assert_has(&run.stderr, &["1 of its 500 rows and 2 of its 9 columns"]);
        let spaced = page.data(&["get", "table", "#spaced", "--format", "json"]);
        assert_eq!(spaced["value"], json!({"headers": ["Port"], "rows": [["Oslo"]]}));
        assert_eq!(spaced["part"]["rows"]["drawn"], 1);
        assert_has(&page.ok(&["batch", "get table '#spaced'"]), &["Oslo\n(only part of the table"]);
    }
}
