use tabhand_documents::{File, Kind};
use tabhand_protocol::ErrorCode;

use crate::support::{assert_refused, docx, file, fixture, pdf, utf16, zipped};

#[test]
fn bytes_decide_before_the_name() {
    let cases = [
        (file("a.txt", pdf(&[""])), Kind::Pdf),
        (file("a.csv", fixture("report.xlsx")), Kind::Xlsx),
        (file("a", fixture("report.xls")), Kind::Xls),
        (file("a.zip", fixture("report.ods")), Kind::Ods),
        (file("a.xlsx", docx("", &[])), Kind::Docx),
        (file("invoice.pdf", "\n<!-- x --><!DOCTYPE HTML><p>Sign in"), Kind::Html),
        (file("a.csv", utf16("<html>")), Kind::Html),
        (file("a.xls", "a\tb\n1\t2"), Kind::Csv),
        (file("a.pdf", r#"{"error": "expired"}"#), Kind::Json),
        (file("A.TSV", "a"), Kind::Tsv),
        (file("notes.md", "[a](b) begins with %PDF-"), Kind::Text),
        (File { media_type: Some("Text/CSV; charset=utf-8".to_owned()), ..file("export.php", "a") }, Kind::Csv),
    ];
    for (file, kind) in cases {
        assert_eq!(file.kind(), Ok(kind), "{}", file.name);
    }
}

/// The container of old Office files, with one empty stream.
fn compound_file(stream: &str) -> Vec<u8> {
    let mut container = cfb::CompoundFile::create(std::io::Cursor::new(Vec::new())).unwrap();
    container.create_stream(stream).unwrap();
    container.into_inner().into_inner()
}

#[test]
fn other_files_are_named_for_what_they_are() {
    assert_refused(file("a.pdf", b"\x89PNG\r\n").kind(), ErrorCode::Unsupported, "cannot read a.pdf: it is a picture");
    assert_refused(file("a", zipped(&[("a.txt", "a")])).kind(), ErrorCode::Unsupported, "an archive");
    assert_refused(file("a", b"\x7fELF\0").kind(), ErrorCode::Unsupported, "binary");
    assert_refused(file("a.doc", compound_file("WordDocument")).kind(), ErrorCode::Unsupported, "old DOC");
    assert_refused(file("a.xlsx", compound_file("EncryptedPackage")).kind(), ErrorCode::FileError, "password");
    assert_refused(file("a.pdf", "").kind(), ErrorCode::FileError, "empty");
}
