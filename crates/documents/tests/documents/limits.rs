use std::io::Write;
use std::process::{Command, Stdio};
use std::time::Duration;

use tabhand_documents::{File, MAX_FILE_BYTES, Reader};
use tabhand_protocol::ErrorCode;

use crate::support::{PROGRAM, assert_refused, docx, file, fixture, pdf, read, reader, texts_at, wait, xlsx, zipped};

/// Its one form draws itself ten times, so it would take for ever.
const ENDLESS_PDF: &str = "%PDF-1.7
1 0 obj <</Type /Catalog /Pages 2 0 R>> endobj
2 0 obj <</Type /Pages /Kids [3 0 R] /Count 1>> endobj
3 0 obj <</Type /Page /Parent 2 0 R /Contents 4 0 R /Resources <</XObject <</X 4 0 R>>>>>> endobj
4 0 obj <</Subtype /Form /BBox [0 0 9 9] /Length 59>> stream
/X Do /X Do /X Do /X Do /X Do /X Do /X Do /X Do /X Do /X Do
endstream endobj
trailer <</Root 1 0 R>>
%%EOF";

#[test]
fn a_file_is_refused_just_past_its_size() {
    let large = File { bytes: vec![0; MAX_FILE_BYTES as usize + 1], ..file("a.txt", "") };
    assert_refused(wait(reader().read(large)), ErrorCode::LimitExceeded, "a.txt: it is larger than 200 MiB");
}

#[test]
fn an_archive_is_refused_for_what_it_unpacks_to() {
    let claiming = |size: u32| {
        let mut bytes = zipped(&[("word/document.xml", &" ".repeat(1000))]);
        let entry = bytes.windows(4).position(|mark| mark == b"PK\x01\x02").unwrap();
        bytes[entry + 24..entry + 28].copy_from_slice(&size.to_le_bytes());
        read("a.docx", bytes)
    };
    assert_refused(claiming((1 << 30) + 1), ErrorCode::LimitExceeded, "unpacks to more than 1024 MiB");
    assert_refused(claiming(999), ErrorCode::FileError, "damaged");
}

#[test]
fn a_sheet_is_refused_just_past_its_cells() {
    // The smallest diagonal that spans more: 3,163 rows by as many columns.
    let letters = |column: u32| -> String {
        let digits = [column / 676, column / 26 % 26, column % 26];
        digits.map(|digit| char::from(b'A' + digit as u8)).into_iter().collect()
    };
    let cells: String = (0..3163).map(|at| format!(r#"<c r="{}{}"><v>1</v></c>"#, letters(at), at + 1)).collect();
    assert_refused(read("a.xlsx", xlsx(&cells)), ErrorCode::LimitExceeded, "10 million cells");
}

#[test]
fn a_pdf_is_refused_just_past_its_pages() {
    assert_refused(read("a.pdf", pdf(&[""; 10_001])), ErrorCode::LimitExceeded, "10000 pages");
}

#[test]
fn a_child_is_ended_past_its_time_its_memory_and_its_answer() {
    let endless = || file("a.pdf", ENDLESS_PDF);
    let hasty = reader().with_time_limit(Duration::from_secs(1));
    assert_refused(wait(hasty.read(endless())), ErrorCode::LimitExceeded, "longer than 1 s");

    let repeated =
        r#"<table><table-row number-rows-repeated="9000000"><table-cell><p>a</p></table-cell></table-row></table>"#;
    let growing = zipped(&[("application/vnd.oasis.opendocument.spreadsheet", ""), ("content.xml", repeated)]);
    let frugal = reader().with_memory_limit(64 << 20);
    assert_refused(wait(frugal.read(file("a.ods", growing))), ErrorCode::LimitExceeded, "64 MiB of memory");

    let terse = reader().with_answer_limit(1 << 20);
    assert_refused(wait(terse.read(file("a.txt", "a".repeat(1 << 20)))), ErrorCode::LimitExceeded, "1 MiB of text");
}

#[test]
fn a_child_ends_when_its_parent_goes() {
    let mut child = Command::new(PROGRAM).arg("--serve").stdin(Stdio::piped()).stdout(Stdio::null()).spawn().unwrap();
    let length = ENDLESS_PDF.len();
    let request =
        format!(r#"{{"job":"Read","file":{{"name":"a"}},"file_bytes":{length},"memory_limit":{}}}"#, u64::MAX);
    write!(child.stdin.take().unwrap(), "{request}\n{ENDLESS_PDF}").unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(1));
}

#[cfg(unix)]
#[test]
fn a_child_that_crashes_or_is_missing_gives_an_error() {
    let crashing = Reader::new("/bin/sh".into(), &["-c", "kill -KILL $$"]);
    assert_refused(wait(crashing.read(file("a.txt", "a".repeat(1 << 20)))), ErrorCode::FileError, "parser crashed");
    let missing = Reader::new("/nowhere".into(), &[]);
    assert_refused(wait(missing.read(file("a.txt", "a"))), ErrorCode::Internal, "does not start");
}

#[test]
fn a_mutated_file_is_read_or_refused_by_name() {
    let samples = [
        file("a.xlsx", fixture("report.xlsx")),
        file("a.xls", fixture("report.xls")),
        file("a.ods", fixture("report.ods")),
        file("a.pdf", pdf(&[&texts_at(&[(50, 100, "Total")])])),
        file("a.docx", docx("<w:p><w:t>Total</w:t></w:p>", &[])),
        file("a.csv", "Title\n\na;b\n\"1\";'=2\n"),
        file("a.json", r#"[{"a": "\u00e9"}]"#),
        file("a.html", "<table><tr><td rowspan=2><a href=a>b</a><td><ol><li>c<tr><td>d</table>"),
    ];
    let mut random = fastrand::Rng::with_seed(7);
    for sample in samples.iter().cycle().take(samples.len() * 12) {
        let mut mutated = sample.clone();
        for _ in 0..random.usize(1..6) {
            let [from, to] = [(); 2].map(|()| random.usize(..sample.bytes.len()));
            mutated.bytes[to] = sample.bytes[from];
        }
        mutated.kind().ok();
        if let Err(error) = wait(reader().read(mutated)) {
            assert!(error.message.contains(&sample.name) && !error.message.contains("crashed"), "{error:?}");
        }
    }
}
