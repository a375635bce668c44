//! A drag lands on its target, or moves nothing.

use serde_json::{Value, json};

use crate::page::{Page, assert_has, gap};

/// Three columns whose titles lie outside their lists. `options` go to the sorting library.
fn show_board(page: &Page, options: &str, more: &str) {
    let column = |(title, cards): (&str, &[&str])| {
        let count = cards.len();
        let cards: String =
            cards.iter().map(|card| format!("<div class=card><a href=#x>{card}</a><br>by Ada</div>")).collect();
        format!(
            "<div class=column><div class=title><b>{count}</b> <span>{title}</span></div><div class=cards id={title}>{cards}</div></div>"
        )
    };
    let columns = [("Todo", &["Paint", "Sand"][..]), ("Doing", &["Glue"]), ("Done", &[])].map(column).concat();
    page.show(&format!("<script src=/npm/sortablejs/Sortable.min.js></script>
        <style>.column {{ float: left; width: 200px }} .cards {{ height: 250px }} .card {{ height: 60px; margin: 6px; cursor: grab }} .title {{ cursor: grab }}</style>
        <div>{columns}</div>{more}<script>const lists = [...document.querySelectorAll('.cards')];
        const recount = () => lists.forEach((list) => (list.parentNode.querySelector('b').textContent = list.children.length));
        for (const list of lists) new Sortable(list, {{ group: 'all', onEnd: recount, {options} }})</script>"));
}

fn board(page: &Page) -> Value {
    page.eval("lists.map((list) => [...list.querySelectorAll('a')].map((link) => link.text).join())")
}

browser_tests! {
    fn dragging_works_natively_and_with_libraries_that_follow_the_mouse(page) {
        for options in ["{}", "{ forceFallback: true, delay: 100 }"] {
            page.show(&format!(r#"<script src=/npm/sortablejs/Sortable.min.js></script><style>li {{ padding: 15px }}</style>
                <ul id=list><li>One</li><li>Two</li><li>Three</li></ul><script>new Sortable(list, {options})</script>"#));
            page.ok(&["drag", "text=One", "text=Three"]);
            assert_eq!(page.eval("list.innerText"), "Two\nThree\nOne", "{options}");
        }
        page.show(&format!(r#"<p draggable=true ondragstart="event.dataTransfer.setData('text', 'card')">Card</p><p>Wall</p>{}
            <p ondragover="return false" ondrop="mark('dropped', event.dataTransfer.getData('text')); return false">Bin</p>"#, gap(1500)));
        assert_has(&page.refuses("input_not_delivered", &["drag", "text=Card", "text=Wall"]), &["did not take the drop"]);
        page.ok(&["drag", "text=Card", "text=Bin"]);
        assert_eq!(page.site.marks("dropped"), ["card"]);

        page.show(r#"<p id=note onmousedown="style.translate = '9px'">Note</p><p id=floor>Floor</p><p id=shelf>Shelf</p>
            <script>onmouseup = (event) => (note.style.translate = event.target === shelf ? '40px' : '')</script>"#);
        assert_has(&page.refuses("input_not_delivered", &["drag", "#note", "#floor"]), &["did not take the drop"]);
        assert_eq!(page.data(&["drag", "#note", "#shelf"])["receipt"]["outcome"], "arrived");

        page.show("<p id=file>File</p><p id=folder onmouseover=\"hint.textContent = 'In Home'\">Folder</p><p id=hint>");
        assert_eq!(page.data(&["drag", "#file", "#folder"])["receipt"]["outcome"], "arrived");
    }

    fn a_title_stands_for_its_column_and_the_refs_of_other_cards_hold(page) {
        for options in ["", "forceFallback: true"] {
            show_board(page, options, "");
            let [paint, sand] = ["Paint by Ada", "Sand by Ada"].map(|name| page.find(name));
            let done = page.find("0 Done");
            page.ok(&["drag", &paint, &done]);
            page.ok(&["drag", &sand, "text=Doing"]);
            assert_has(&page.ok(&["drag", &paint, &done]), &["already under"]);
            assert_eq!(board(page), json!(["", "Glue,Sand", "Paint"]), "{options}");
        }
    }

    fn a_card_moves_up_past_one_that_slides_away(page) {
        show_board(page, "animation: 150, direction: 'horizontal'", "<style>.cards { display: flex; flex-wrap: wrap; align-content: start } .card { width: 100% }</style>");
        page.ok(&["drag", "text=Sand", "text=Paint"]);
        assert_eq!(board(page), json!(["Sand,Paint", "Glue", ""]));
    }

    fn a_block_is_moved_by_its_handle_and_one_that_comes_back_is_a_failure(page) {
        let block = |name| format!("<div data-block={name}><section><div class=head>Heading <button id=grip{name} title=Drag>⠿</button></div><input id={name} value={name}></section></div><hr>");
        page.show(&format!("<script src=/npm/sortablejs/Sortable.min.js></script><style>section {{ height: 90px }}</style><div id=list>{}</div>
            <script>const sorter = new Sortable(list, {{ handle: 'button', draggable: '[data-block]', animation: 100 }})</script>", ["a", "b"].map(block).concat()));
        let order = || page.eval("[...list.querySelectorAll('input')].map((input) => input.id).join()");
        for (from, to, wanted) in [("#gripa", "#b", "b,a"), ("#gripa", "#gripb", "a,b")] {
            page.ok(&["drag", from, to]);
            assert_eq!(order(), wanted);
        }
        page.eval("sorter.option('onEnd', ({ item }) => list.prepend(document.createElement('br'), item))");
        assert_has(&page.refuses("value_rejected", &["drag", "#gripa", "#b"]), &["put it back"]);
        assert_eq!(order(), "a,b");
    }

    fn a_drag_that_cannot_land_moves_nothing(page) {
        for options in ["", "forceFallback: true"] {
            show_board(page, options, "<p style='float:left'>Margin</p>");
            assert_has(&page.refuses("input_not_delivered", &["drag", "text=Paint", "text=Margin"]), &["has not moved"]);
            assert_eq!(board(page), json!(["Paint,Sand", "Glue", ""]), "{options}");
        }
        page.show(r#"<p id=note style="width:99px" onclick="mark('clicked')">Note</p><script>
            note.onmousedown = (down) => (onmousemove = (move) => move.buttons && (note.style.translate = `${move.x - down.x}px`))</script>"#);
        assert_has(&page.refuses("target_not_found", &["drag", "#note", "#nowhere"]), &["was cancelled"]);
        assert_eq!((page.eval("note.style.translate"), page.site.mark("clicked")), (json!("0px"), Value::Null));
    }

    fn a_move_that_the_page_undoes_or_diverts_is_a_failure(page) {
        show_board(page, "onAdd: ({ item, from }) => setTimeout(() => from.prepend(item), 100)", "");
        assert_has(&page.refuses("value_rejected", &["drag", "text=Paint", "#Done"]), &["put it back"]);
        show_board(page, "onAdd: ({ item }) => Doing.append(item)", "");
        assert_has(&page.refuses("value_rejected", &["drag", "text=Paint", "#Done"]), &["ended under \"Doing\""]);
    }

    fn a_source_that_a_virtual_list_stops_drawing_has_not_thereby_moved(page) {
        page.show("<div id=pane style='height:200px;width:200px;overflow:auto'><div id=rows style=height:900px><p id=first draggable=true>First</p></div><p id=end>End</p></div>
            <script>first.ondragstart = () => (pane.onscroll = () => rows.replaceChildren())</script>");
        page.refuses("input_not_delivered", &["drag", "#first", "#end"]);
        assert_eq!(page.eval("rows.childElementCount"), 0);
    }

    fn a_target_may_appear_only_once_the_drag_starts(page) {
        let zone = r#"<p id=bin ondragover='return false' ondrop='mark(`binned`); return false'>Bin</p>"#;
        page.show(&format!(r#"<p draggable=true ondragstart="setTimeout(() => (box.hidden = false))">Card</p><div id=box hidden>{zone}</div>"#));
        page.ok(&["drag", "text=Card", "#bin"]);
        page.show(&format!(r#"<p draggable=true ondragstart="setTimeout(() => this.after(later.content))">Card</p><template id=later>{zone}</template>"#));
        page.ok(&["drag", "text=Card", "text=Bin"]);
        assert_eq!(page.site.marks("binned").len(), 2);
    }
}
