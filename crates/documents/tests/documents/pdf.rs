use tabhand_documents::{Document, PdfPage};
use tabhand_protocol::ErrorCode;

use crate::support::{assert_refused, file, fixture, pdf, read, reader, texts_at, wait};

/// Black and red, side by side, over the top half of the page.
const SCAN: &str = "q 600 0 0 400 0 400 cm BI /W 2 /H 1 /CS /RGB /BPC 8 /F /AHx ID 000000FF0000> EI Q";

fn text_of(content: &str) -> String {
    read("a.pdf", pdf(&[content])).unwrap().text()
}

#[test]
fn columns_are_read_one_after_the_other() {
    let line = |column: &str, row: u32| format!("The {column} column has a line of text {row}");
    let lines = [(50, "left"), (320, "right")]
        .map(|(x, column)| (0..12).map(move |row| (x, 100 + row * 12, line(column, row))));
    let lines: Vec<_> = lines.into_iter().flatten().collect();
    let content = texts_at(&lines.iter().map(|(x, y, text)| (*x, *y, text.as_str())).collect::<Vec<_>>());
    assert_eq!(
        text_of(&content).replace("\n\n", "\n").lines().collect::<Vec<_>>(),
        Vec::from_iter(lines.iter().map(|line| &line.2))
    );
}

#[test]
fn a_row_stays_on_one_line_however_it_is_drawn() {
    let by_column = [
        (50, 100, "Item"),
        (50, 118, "Desk lamp"),
        (50, 136, "Late fee"),
        (300, 100, "Sum"),
        (300, 118, "12.00"),
        (300, 136, "37.50"),
    ];
    let by_row = [0, 3, 1, 4, 2, 5].map(|index| by_column[index]);
    let wrapped = [
        (50, 100, "Item"),
        (300, 100, "Sum"),
        (50, 118, "Desk"),
        (50, 130, "lamp"),
        (300, 118, "12.00"),
        (50, 148, "Late fee"),
        (300, 148, "37.50"),
    ];
    let close_together = by_column.map(|(x, y, text)| (x, y * 2 / 3, text));
    for cells in [&by_column[..], &by_row, &close_together, &wrapped] {
        assert_eq!(text_of(&texts_at(cells)), "Item  Sum\nDesk lamp  12.00\nLate fee  37.50");
    }
}

#[test]
fn cells_that_are_centred_beside_a_tall_one_stay_in_its_row() {
    let cells =
        [(50, 112, "Chair"), (150, 100, "A note"), (150, 112, "of three"), (150, 124, "lines"), (300, 112, "80")];
    assert_eq!(text_of(&texts_at(&cells)), "Chair  A note of three lines  80");
}

#[test]
fn words_come_as_they_would_be_typed() {
    assert_eq!(text_of("BT /C 10 Tf 50 700 Td <53D17968> Tj ET"), "发票");
    assert_eq!(text_of("BT /F 10 Tf 50 700 Td [(T) 80 (otal) -280 (due)] TJ ET"), "Total due");
    assert_eq!(text_of("BT /F 10 Tf 50 700 Td (120) Tj /F 6 Tf 4 Ts (1) Tj ET"), "120 1");
    assert_eq!(text_of("BT /F 10 Tf 50 700 Td /Span <</ActualText (No.)>> BDC (#) Tj EMC ET"), "No.");
    assert_eq!(text_of(&texts_at(&[(50, 100, "Bold"), (50, 100, "Bold"), (900, 100, "outside")])), "Bold");
    let broken = [(50, 100, "an in-"), (50, 112, "voice for INV-"), (50, 124, "1077")];
    assert_eq!(text_of(&texts_at(&broken)), "an invoice\nfor INV-\n1077");
}

#[test]
fn a_scanned_page_says_so_and_becomes_a_picture() {
    let recognised = format!("{SCAN} BT 3 Tr /F 10 Tf 50 700 Td (Words) Tj ET");
    let bytes = pdf(&["1 g 0 0 600 800 re f", &format!("{SCAN} 0 0 1 rg 0 0 100 100 re f"), &recognised]);
    let page = |text: &str, is_scanned| PdfPage { text: text.to_owned(), is_scanned };
    assert_eq!(read("a.pdf", &bytes), Ok(Document::Pdf(vec![page("", false), page("", true), page("Words", false)])));

    let picture = wait(reader().page_picture(file("a.pdf", &bytes), 2)).unwrap();
    assert_eq!((picture.media_type.as_str(), picture.width, picture.height), ("image/jpeg", 1176, 1568));
    let pixels = image::load_from_memory(&picture.bytes).unwrap().into_rgb8();
    let lit =
        [(20, 20), (1150, 20), (20, 1550), (1150, 1550)].map(|(x, y)| pixels[(x, y)].0.map(|channel| channel / 128));
    assert_eq!(lit, [[0, 0, 0], [1, 0, 0], [0, 0, 1], [1, 1, 1]]);
    for number in [0, 4] {
        assert_refused(wait(reader().page_picture(file("a.pdf", &bytes), number)), ErrorCode::InvalidParams, "only 3");
    }
}

#[test]
fn only_a_password_for_opening_keeps_it_shut() {
    assert_eq!(read("a.pdf", fixture("owner-password.pdf")).unwrap().text(), "Statement");
    assert_refused(read("a.pdf", fixture("user-password.pdf")), ErrorCode::FileError, "password");
}

#[test]
fn a_part_is_never_given_as_the_whole() {
    let whole = String::from_utf8(pdf(&[&texts_at(&[(50, 100, "One")]), &texts_at(&[(50, 100, "Two")])])).unwrap();
    assert_eq!(read("a.pdf", whole.replace("%%EOF", "")).unwrap().text(), read("a.pdf", &whole).unwrap().text());
    for length in (20..whole.rfind("trailer").unwrap()).step_by(97) {
        assert_refused(read("a.pdf", &whole[..length]), ErrorCode::FileError, "cut short");
    }
    assert_refused(read("a.pdf", format!("{whole}9 0 obj <<")), ErrorCode::FileError, "cut short");
    assert_refused(read("a.pdf", whole.replace("5 0 R]", "9 0 R]")), ErrorCode::FileError, "1 of its 2 pages");
    let text = read("a.pdf", whole.replace("/Contents 6", "/Contents 9")).unwrap().text();
    assert!(text.starts_with("One\n\n[This page is damaged"), "{text}");
    assert_eq!(read("a.pdf", format!("{whole}<html>A footer")).unwrap().text(), "One\n\nTwo");
}
