//! Values that no text sets: a day in a calendar, and a slider's labelled step.

use serde_json::json;

use crate::page::{assert_has, assert_lacks};

/// It is German, numbers its weeks, has no roles, ends with 2027, and clears a day that is clicked twice.
const CALENDAR: &str = r#"<label>Termin <input id=due readonly value="1. März 2027"></label>
    <label>Summe <input id=total readonly value=42></label>
    <div id=sheet hidden style="position:absolute;width:260px;background:white;border:solid"></div>
    <style>#sheet :is(i, td) { cursor: pointer; padding: 4px }</style>
    <script>document.documentElement.lang = 'de';
    let chosen = new Date(2027, 2, 1), month;
    const write = (date, day) => date.toLocaleDateString('de', { day, month: 'long', year: 'numeric' });
    function draw(count) {
      month = Math.min(count, 2027 * 12 + 11);
      const day = (at) => new Date(0, month - 1900 * 12, at - new Date(0, month - 1900 * 12, 0).getDay() + 1);
      const week = (row) => `<tr><th>${row + 1}` + [0, 1, 2, 3, 4, 5, 6].map((at) => day(row * 7 + at))
        .map((date) => `<td aria-selected=${+date === +chosen} onclick="pick(${+date})">${date.getDate()}`).join('');
      const arrow = (by, sign) => `<i onclick="mark('turn'), draw(month + ${by})">${sign}</i>`;
      sheet.innerHTML = arrow(-12, '«') + arrow(-1, '‹') + write(day(10)) + arrow(1, '›') + arrow(12, '»')
        + `<table width=100%>${[0, 1, 2, 3, 4, 5].map(week).join('')}</table>`;
    }
    function pick(time) {
      if (new Date(time).getDay() === 0) return;
      due.value = time === +chosen ? '' : write((chosen = new Date(time)), 'numeric');
      sheet.hidden = true;
    }
    due.onclick = () => (draw(chosen.getFullYear() * 12 + chosen.getMonth()), (sheet.hidden = false));
    onkeydown = () => (sheet.hidden = true)</script>"#;

browser_tests! {
    fn a_date_that_cannot_be_typed_is_picked_in_its_calendar(page) {
        page.show(CALENDAR);
        for _ in 0..2 {
            assert_eq!(page.data(&["fill", "#due", "2024-12-03"])["receipt"]["outcome"], "done");
            assert_eq!(page.eval("[due.value, sheet.hidden]"), json!(["3. Dezember 2024", true]));
        }
        assert_eq!(page.site.marks("turn").len(), 5, "two years and three months back");

        page.refuses("value_rejected", &["fill", "#due", "2025-02-30"]);
        assert_has(&page.refuses("value_rejected", &["fill", "#due", "2025-01-05"]), &["did not choose 2025-01-05"]);
        assert_has(&page.refuses("not_actionable", &["fill", "#due", "2028-01-04"]), &["out of its range"]);
        assert_eq!(page.eval("due.value"), "3. Dezember 2024");

        page.ok(&["press", "Escape"]);
        assert_has(&page.refuses("not_actionable", &["fill", "#total", "2025-01-06"]), &["opened no calendar"]);
        page.eval("due.role = 'combobox'");
        page.ok(&["form", "Termin=2025-01-06"]);
        assert_eq!(page.eval("[due.value, sheet.hidden]"), json!(["6. Januar 2025", true]));
    }

    fn a_day_is_not_taken_for_its_mirror_and_a_range_or_a_secret_is_left_alone(page) {
        page.show(CALENDAR);
        // 3 January 2027 is a Sunday, which this calendar refuses.
        page.eval("due.value = '01/03/2027'");
        assert_has(&page.refuses("value_rejected", &["fill", "#due", "2027-01-03"]), &["now shows \"01/03/2027\""]);
        page.ok(&["press", "Escape"]);

        page.eval("due.value = '01/03/2027 - 05/03/2027'");
        assert_has(&page.refuses("value_rejected", &["fill", "#due", "2027-03-09"]), &["holds a range"]);

        // It holds 1 March to 4 May. This calendar takes one day only, so neither a click nor typing could change that end.
        page.eval("Object.assign(due, { value: '01/03/2027 - 04/05/2027', readOnly: false, inputMode: 'none' }).blur()");
        assert_has(&page.refuses("not_actionable", &["fill", "#due", "2027-03-01 - 2027-04-05"]), &["takes no range"]);

        page.eval("Object.assign(due, { value: '', readOnly: false, inputMode: 'none' }).blur()");
        assert_has(&page.ok(&["fill", "#due", "2027-03-09"]), &["which the page wrote as \"9. März 2027\""]);
        assert_eq!(page.eval("chosen.getDate()"), 9);

        page.eval("Object.assign(due, { type: 'password', readOnly: true })");
        assert_lacks(&page.refuses("not_actionable", &["fill", "#due", "2027-01-03"]), &["9. März"]);
    }

    fn a_slider_is_set_by_the_labels_that_it_shows(page) {
        page.show(r#"<input type=range id=memory aria-label=Memory max=4 value=1 aria-valuetext="2 GB"
              oninput="ariaValueText = 2 ** value + ' GB'">
            <div id=size role=slider tabindex=0 aria-label=Size aria-valuenow=1 aria-valuetext=Medium>o</div>
            <input type=range id=rate aria-label=Rate max=4 value=0 aria-valuetext="0 %" oninput="ariaValueText = value * 25 + ' %'">
            <input type=range id=pay aria-label=Pay max=90000 step=10000 value=20000 aria-valuetext=$20k oninput="ariaValueText = `$${value / 1000}k`">
            <script>size.onkeydown = ({ key }) => {
              size.ariaValueNow = Math.min(2, Math.max(0, Number(size.ariaValueNow) + (key === 'ArrowLeft' ? -1 : 1)));
              size.ariaValueText = ['Small', 'Medium', 'Large'][size.ariaValueNow];
            }</script>"#);
        assert_has(&page.ok(&["batch", "fill #memory 4", "fill #size small"]), &["\"4 GB\""]);
        assert_eq!(page.eval("[memory.ariaValueText, size.ariaValueText]"), json!(["4 GB", "Small"]));
        assert_has(&page.refuses("value_rejected", &["fill", "#memory", "3"]), &["\"1 GB\", \"2 GB\"", "\"16 GB\""]);
        assert_eq!(page.eval("memory.ariaValueText"), "4 GB");
        assert_has(&page.refuses("value_rejected", &["fill", "#rate", "2"]), &["50 %"]);
        for (written, held) in [("50000", "50000"), ("70", "70000"), ("$30k", "30000")] {
            page.ok(&["fill", "#pay", written]);
            assert_eq!(page.eval("pay.value"), held);
        }
    }
}
