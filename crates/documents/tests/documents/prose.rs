use tabhand_protocol::ErrorCode;

use crate::support::{assert_refused, docx, read, utf16};

#[test]
fn html_keeps_its_structure_and_addresses() {
    let html = "<!doctype html><title>Terms</title><style>p{}</style><script>if (a<b) x('<p>')</script>
        <h2>Fees &amp;\n dues</h2><p>See <a href=/fees> the <b>l</b>ist</a>.<br>Then pay.<input type=hidden value=secret>
        <ol start=3><li>One<ul><li>Inner</ul><li><p>Two</ol><pre>a\n  b</pre>
        <table><tr><th>Region<th colspan=2>Sums<tr><td rowspan=2>North<td>1<td>a|b<tr><td>3<td>4</table>";
    let expected = "Terms\n\n## Fees & dues\n\nSee [the list](/fees).\nThen pay.\n\n3. One\n  - Inner\n4. Two\n\na\n  b\n\n\
        | Region | Sums |  |\n| --- | --- | --- |\n| North | 1 | a\\|b |\n| North | 3 | 4 |";
    assert_eq!(read("a.html", html).unwrap().text(), expected);
}

#[test]
fn html_without_scripts_shows_what_stands_in_for_them() {
    assert_eq!(read("a.html", "<noscript><b>1 &lt;a</b></noscript>").unwrap().text(), "1 <a");
}

#[test]
fn docx_keeps_its_structure_and_accepts_changes() {
    let run = |text: &str| format!("<w:r><w:t>{text}</w:t></w:r>");
    let paragraph = |look: &str, content: &str| format!("<w:p><w:pPr>{look}</w:pPr>{content}</w:p>");
    let item = |depth: u32, text| {
        paragraph(&format!(r#"<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="1"/></w:numPr>"#), &run(text))
    };
    let cell = |look: &str, text| format!("<w:tc><w:tcPr>{look}</w:tcPr>{}</w:tc>", paragraph("", &run(text)));
    let changed =
        format!(r#"<w:del>{}</w:del><w:ins>{}</w:ins><w:footnoteReference w:id="2"/>"#, run("old"), run("new"));
    let body = [
        paragraph(r#"<w:pStyle w:val="berschrift2"/>"#, &run("Fees &amp; dues")),
        paragraph("", &format!(r#"<w:hyperlink r:id="a">{}</w:hyperlink>{}{changed}"#, run("List"), run(" is "))),
        item(0, "One"),
        item(1, "Inner"),
        item(0, "Two"),
        format!("<w:tbl><w:tr>{}{}</w:tr>", cell(r#"<w:vMerge w:val="restart"/>"#, "North"), cell("", "1")),
        format!("<w:tr>{}{}</w:tr></w:tbl>", cell("<w:vMerge/>", ""), cell("", "2")),
    ];
    let level = |depth: u32, style: &str, pattern: &str| {
        format!(r#"<lvl ilvl="{depth}"><start val="1"/><numFmt val="{style}"/><lvlText val="{pattern}"/></lvl>"#)
    };
    let levels = level(0, "decimal", "%1.") + &level(1, "lowerLetter", "%1(%2)");
    let numbering = format!(
        r#"<abstractNum abstractNumId="0">{levels}</abstractNum><num numId="1"><abstractNumId val="0"/></num>"#
    );
    let parts = [
        ("word/styles.xml", r#"<w:style w:styleId="berschrift2"><w:name w:val="heading 2"/></w:style>"#),
        ("word/numbering.xml", &numbering),
        ("word/_rels/document.xml.rels", r#"<Relationship Id="a" Target="https://example.com/"/>"#),
        ("word/footnotes.xml", &format!(r#"<w:footnote w:id="2">{}</w:footnote>"#, paragraph("", &run("Net")))),
        ("word/footer1.xml", &paragraph("", &run("Draft"))),
    ];
    let expected = "## Fees & dues\n\n[List](https://example.com/) is new[footnote 2]\n\n1. One\n  1(a) Inner\n2. Two\n\n\
        | North | 1 |\n| --- | --- |\n| North | 2 |\n\n[footnote 2]: Net\n\nDraft";
    assert_eq!(read("a.docx", docx(&body.concat(), &parts)).unwrap().text(), expected);
}

#[test]
fn json_comes_a_record_to_a_line_with_its_digits() {
    let text =
        read("a.json", r#"[{"a":"caf\u00e9 \"x\"","b":1.50},{"a":[],"b":12345678901234567890123}]"#).unwrap().text();
    assert_eq!(text, "[\n{\"a\": \"café \\\"x\\\"\", \"b\": 1.50},\n{\"a\": [], \"b\": 12345678901234567890123}]");
    assert_refused(read("a.json", r#"[{"a": 1}, {"a"#), ErrorCode::FileError, "cut short");
    assert_eq!(read("a.json", "{}\n{}").unwrap().text(), "{}\n{}");
}

#[test]
fn text_is_decoded_and_never_guessed() {
    assert_eq!(read("a.txt", utf16("Zoë\r\n北")).unwrap().text(), "Zoë\n北");
    assert_refused(read("a.txt", b"one\nZo\xeb"), ErrorCode::FileError, "line 2");
}
