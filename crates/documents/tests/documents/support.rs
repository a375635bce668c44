//! Small files made by hand, and a reader that blocks.

use std::io::{Cursor, Write};

use tabhand_documents::{Document, File, Reader, Sheet, Table};
use tabhand_protocol::{Error, ErrorCode, Result};
use zip::write::SimpleFileOptions;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_read-document");

pub fn reader() -> Reader {
    Reader::new(PROGRAM.into(), &["--serve"])
}

pub fn wait<T>(future: impl Future<Output = T>) -> T {
    tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(future)
}

pub fn file(name: &str, bytes: impl AsRef<[u8]>) -> File {
    File { name: name.to_owned(), media_type: None, bytes: bytes.as_ref().to_vec() }
}

pub fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/fixtures/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

pub fn read(name: &str, bytes: impl AsRef<[u8]>) -> Result<Document> {
    wait(reader().read(file(name, bytes)))
}

pub fn sheets(name: &str, bytes: impl AsRef<[u8]>) -> Vec<Sheet> {
    match read(name, bytes).unwrap() {
        Document::Sheets(sheets) => sheets,
        other => panic!("{other:?}"),
    }
}

pub fn sheet(name: &str, bytes: impl AsRef<[u8]>) -> Sheet {
    sheets(name, bytes).remove(0)
}

#[track_caller]
pub fn assert_refused<T>(outcome: Result<T, Error>, code: ErrorCode, words: &str) {
    let Err(error) = outcome else { panic!("it was not refused with {words:?}") };
    assert!(error.code == code && error.message.contains(words) && !error.hint.is_empty(), "{error:?}");
}

/// The first line is the header.
pub fn table<const WIDTH: usize>(lines: &[[&str; WIDTH]]) -> Table {
    let mut lines = lines.iter().map(|cells| cells.map(str::to_owned).to_vec());
    Table { headers: lines.next().unwrap(), rows: lines.collect() }
}

pub fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

pub fn zipped(parts: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in parts {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(content.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

pub fn part_of(archive: &[u8], name: &str) -> String {
    std::io::read_to_string(zip::ZipArchive::new(Cursor::new(archive)).unwrap().by_name(name).unwrap()).unwrap()
}

/// `cells` is the XML of the sheet's cells.
pub fn xlsx(cells: &str) -> Vec<u8> {
    let link = |kind: &str, target: &str| {
        let kind = format!("http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}");
        format!(r#"<Relationships><Relationship Id="a" Type="{kind}" Target="{target}"/></Relationships>"#)
    };
    zipped(&[
        ("_rels/.rels", &link("officeDocument", "xl/workbook.xml")),
        ("xl/_rels/workbook.xml.rels", &link("worksheet", "worksheets/a.xml")),
        ("xl/workbook.xml", r#"<workbook><sheets><sheet name="Data" sheetId="1" r:id="a"/></sheets></workbook>"#),
        ("xl/worksheets/a.xml", &format!("<worksheet><sheetData><row>{cells}</row></sheetData></worksheet>")),
    ])
}

/// Pages of 600 by 800 points, each with that content. The font `F` is Helvetica, and `C` a Chinese one.
pub fn pdf(contents: &[&str]) -> Vec<u8> {
    let kids: Vec<String> = (0..contents.len()).map(|index| format!("{} 0 R", 3 + index * 2)).collect();
    let fonts = "/F <</Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding>> \
        /C <</Type /Font /Subtype /Type0 /BaseFont /STSong-Light /Encoding /UniGB-UCS2-H /DescendantFonts [<</Type /Font \
        /Subtype /CIDFontType0 /BaseFont /STSong-Light /CIDSystemInfo <</Registry (Adobe) /Ordering (GB1) /Supplement 2>> \
        /FontDescriptor <</Type /FontDescriptor /FontName /STSong-Light /Flags 6>>>>]>>";
    let mut objects = vec![
        "<</Type /Catalog /Pages 2 0 R>>".to_owned(),
        format!(
            "<</Type /Pages /Kids [{}] /Count {} /MediaBox [0 0 600 800] /Resources <</Font <<{fonts}>>>>>>",
            kids.join(" "),
            kids.len()
        ),
    ];
    for content in contents {
        objects.push(format!("<</Type /Page /Parent 2 0 R /Contents {} 0 R>>", objects.len() + 2));
        objects.push(format!("<</Length {}>>\nstream\n{content}\nendstream", content.len()));
    }
    let size = objects.len() + 1;
    let mut body = "%PDF-1.7\n".to_owned();
    let mut index = format!("xref\n0 {size}\n0000000000 65535 f \n");
    for (number, object) in (1..).zip(objects) {
        index += &format!("{:010} 00000 n \n", body.len());
        body += &format!("{number} 0 obj\n{object}\nendobj\n");
    }
    format!("{body}{index}trailer\n<</Size {size} /Root 1 0 R>>\nstartxref\n{}\n%%EOF\n", body.len()).into_bytes()
}

/// Content that draws each text in 10 points, so far from the left and from the top.
pub fn texts_at(texts: &[(u32, u32, &str)]) -> String {
    texts.iter().map(|(x, y, text)| format!("BT /F 10 Tf {x} {} Td ({text}) Tj ET\n", 800 - y)).collect()
}

/// `body` is the XML of its paragraphs.
pub fn docx(body: &str, other_parts: &[(&str, &str)]) -> Vec<u8> {
    let document = format!("<w:document><w:body>{body}</w:body></w:document>");
    zipped(&[&[("word/document.xml", document.as_str())], other_parts].concat())
}
