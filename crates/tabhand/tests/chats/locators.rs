//! What a receipt's locator finds after the page has changed. The element that is meant has `data-is="it"`.

use serde_json::json;
use tabhand_protocol::replay::Locator;
use tabhand_testkit::model::Reply;

use crate::desk::{Desk, open};

/// What the case is about, the page then, and later pages with how many elements the locator must find.
type Case = (&'static str, String, Vec<(String, u64)>);

/// `*` before a row's name marks the one that is meant.
fn listed(around: &str, row: &str, rows: &[&str]) -> String {
    let fill = |cells: &&str| {
        let is = if cells.starts_with('*') { "data-is=it" } else { "" };
        let cells = cells.trim_start_matches('*').split('|').enumerate();
        cells.fold(row.replace("IS", is), |html, (index, cell)| html.replace(&format!("${index}"), cell))
    };
    around.replace("ROWS", &rows.iter().map(fill).collect::<String>())
}

fn table(rows: &[&str]) -> String {
    listed("<table>ROWS</table>", "<tr><td>$0<td>$1<td>$2<td><button IS>Remove</button>", rows)
}

fn cards(rows: &[&str]) -> String {
    let card = "<div class=$2><h3>$0</h3><div><span>$1</span> <button IS>Add</button></div></div>";
    listed("<h1>Shop</h1><p>Last added: <b>Lamp</b></p><div>ROWS</div>", card, rows)
}

fn cases() -> Vec<Case> {
    let page = |html: &str| html.to_owned();
    let forms = |first: &str, second: &str| {
        listed("ROWS", "<h2>$0</h2><form><label>Street <input IS></label></form>", &[first, second])
    };
    let shadow = |mode: &str, id: &str| {
        format!("<my-box><template shadowrootmode={mode}><button id={id} data-is=it>Deep</button></template></my-box>")
    };
    let frames = |rows: &[&str]| listed("ROWS", "<iframe title=$0 srcdoc='<button IS>Pay</button>'></iframe>", rows);
    vec![
        (
            "a renamed button",
            page("<button id=a data-is=it>Save</button><button>Cancel</button>"),
            vec![
                (page("<p><button>Save draft</button><p><button class=z data-is=it> save </button>"), 1),
                (page("<button id=a>Save draft</button><a href=/x>Save</a><p>Save</p>"), 0),
                (page("<button>Save</button><button>Save</button>"), 2),
                (page("<dialog open><button>Save</button></dialog>"), 0),
            ],
        ),
        (
            "a table's row",
            table(&["1|Desk|5 left", "*2|Lamp|3 left", "3|Lamp shade|9 left"]),
            vec![
                (table(&["*1|Lamp|none left", "2|Lamp shade|3 left", "3|Desk|5 left"]), 1),
                (table(&["*7|Lamp|sold"]), 1),
                (table(&["1|Desk|5 left", "2|Lamp shade|3 left"]), 0),
                (table(&["2|Bulb|Lamp"]), 0),
            ],
        ),
        (
            "the only row",
            table(&["*Pending|Lamp|$5"]),
            vec![(table(&["Pending|Desk|$5"]), 0), (table(&["Pending|Desk|$5", "*Shipped|Lamp|$6"]), 1)],
        ),
        (
            "rows of one name",
            table(&["Lamp|red|1", "*Lamp|blue|1"]),
            vec![(table(&["*Lamp|blue|4", "Lamp|red|1"]), 1), (table(&["Lamp|red|1"]), 0)],
        ),
        (
            "rows with ids",
            table(&["1041|Bob|open", "*1042|Ada|open"]),
            vec![(table(&["1043|Ada|open", "*1042|Ada|paid"]), 1), (table(&["1043|Ada|open"]), 0)],
        ),
        (
            "times",
            table(&["Room|10:00|", "*Room|11:00|"]),
            vec![(table(&["Room|10:00|"]), 0), (table(&["*Room|11:00|", "Room|12:00|"]), 1)],
        ),
        (
            "cards",
            cards(&["Desk|Ships soon|a", "*Lamp|Ships soon|a"]),
            vec![
                (cards(&["*Lamp|Two left|x", "Chair|Ships soon|y", "Desk|Ships soon|z"]), 1),
                (cards(&["*Lamp|Two left|x"]), 1),
                (cards(&["Desk|Ships soon|a"]), 0),
            ],
        ),
        (
            "forms under headings",
            forms("Billing", "*Delivery"),
            vec![(forms("*Delivery", "Billing"), 1), (forms("Billing", "Gift"), 0)],
        ),
        (
            "a field with no name",
            page("<p>City <input><p>Zip <input data-is=it>"),
            vec![(page("<p>Zip <input data-is=it><p>City <input>"), 1), (page("<p>City <input>"), 0)],
        ),
        ("a shadow root", shadow("open", "a"), vec![(shadow("closed", "b"), 1)]),
        (
            "frames",
            frames(&["Card", "*Bank"]),
            vec![(frames(&["*Bank", "Card"]), 1), (frames(&["Card"]) + "<button>Pay</button>", 0)],
        ),
    ]
}

#[test]
fn a_locator_survives_ids_classes_and_order_and_never_falls_on_another_element() {
    let (desk, cases) = (Desk::new(), cases());
    let visit = |(index, (_, then, _)): (usize, &Case)| {
        [open(&desk.site.page(&format!("/{index}"), then)), Reply::call("hover", json!({"target": "[data-is=it]"}))]
    };
    desk.play(&[], cases.iter().enumerate().flat_map(visit).collect::<Vec<_>>());
    let steps = desk.data(&["skill", "from-chat", "last"])["trace"]["steps"].take();

    let mut wrong = Vec::new();
    for (index, (about, _, later)) in cases.iter().enumerate() {
        let target = serde_json::from_value::<Locator>(steps[index * 2 + 1]["target"].clone()).expect(about).target();
        for (html, expected) in later {
            desk.ok(&["open", &desk.site.page("/later", html)]);
            let found = desk.data(&["get", "count", &target])["value"].take();
            let is_it = || desk.run(&["--raw", "get", "attr", &target, "data-is"]).stdout.trim() == "it";
            if found != *expected || (*expected == 1 && !is_it()) {
                wrong.push(format!("{about}: {target} found {found}, not {expected}, in {html}"));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
