//! A table as a workbook of one sheet. So plain a file needs no library, and the usual one is slow to compile.

use std::io::{Cursor, Write};

use indexmap::IndexSet;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::xlsx_numbers::ColumnHabits;
use crate::refusal::{Outcome, Refusal};
use crate::sheets::grid::address;
use crate::table::Table;

const MAX_ROWS: usize = 1_048_576;
const MAX_COLUMNS: usize = 16_384;
/// In UTF-16 units.
const MAX_CELL_LENGTH: usize = 32_767;
/// In characters.
const MIN_COLUMN_WIDTH: usize = 8;
const MAX_COLUMN_WIDTH: usize = 60;

const HEADER_STYLE: usize = 1;
const TEXT_STYLE: usize = 2;
const FIRST_NUMBER_STYLE: usize = 3;
/// Those below are built in.
const FIRST_FORMAT_ID: usize = 164;

pub(super) const SHEET_PART: &str = "xl/worksheets/sheet1.xml";
pub(super) const HEADER_MARK: &str = r#"state="frozen""#;
const DECLARATION: &str = "<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n";
const SPREADSHEET: &str = "http://schemas.openxmlformats.org/spreadsheetml/2006/main";
const PACKAGE: &str = "http://schemas.openxmlformats.org/package/2006";
const RELATIONSHIPS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

pub(super) fn file(table: &Table) -> Outcome<Vec<u8>> {
    let parts = parts(table)?;
    let pack = || -> zip::result::ZipResult<Vec<u8>> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for (name, xml) in parts {
            zip.start_file(name, SimpleFileOptions::default())?;
            zip.write_all(xml.as_bytes())?;
        }
        Ok(zip.finish()?.into_inner())
    };
    pack().map_err(|cause| Refusal::PastExcelLimit(format!("they do not fit into a workbook: {cause}")))
}

/// The name and the XML of each file in the archive.
pub(super) fn parts(table: &Table) -> Outcome<Vec<(&'static str, String)>> {
    check_limits(table)?;
    let mut format_codes = IndexSet::new();
    let sheet = sheet(table, &mut format_codes);
    let workbook = format!(
        "<workbook xmlns=\"{SPREADSHEET}\" xmlns:r=\"{RELATIONSHIPS}\"><bookViews><workbookView/></bookViews>\
         <sheets><sheet name=\"Sheet1\" sheetId=\"1\" r:id=\"worksheet\"/></sheets></workbook>"
    );
    let workbook_links = relationships(&[("worksheet", "worksheets/sheet1.xml"), ("styles", "styles.xml")]);
    let parts = [
        ("[Content_Types].xml", content_types()),
        ("_rels/.rels", relationships(&[("officeDocument", "xl/workbook.xml")])),
        ("xl/workbook.xml", workbook),
        ("xl/_rels/workbook.xml.rels", workbook_links),
        ("xl/styles.xml", styles(&format_codes)),
        (SHEET_PART, sheet),
    ];
    Ok(parts.into_iter().map(|(name, xml)| (name, format!("{DECLARATION}{xml}"))).collect())
}

fn check_limits(table: &Table) -> Outcome<()> {
    let past = |cause| Err(Refusal::PastExcelLimit(cause));
    if table.lines().count() > MAX_ROWS {
        return past(format!("an XLSX sheet holds at most {MAX_ROWS} rows, with its header"));
    }
    if table.width() > MAX_COLUMNS {
        return past(format!("an XLSX sheet holds at most {MAX_COLUMNS} columns"));
    }
    for (row, cells) in (0..).zip(table.lines()) {
        if let Some(column) = cells.iter().position(|cell| cell.encode_utf16().count() > MAX_CELL_LENGTH) {
            let cell = address(row, column as u32);
            return past(format!("an XLSX cell holds at most {MAX_CELL_LENGTH} characters, and {cell} has more"));
        }
    }
    Ok(())
}

fn sheet(table: &Table, format_codes: &mut IndexSet<String>) -> String {
    let width = table.width().max(1);
    let has_header = !table.headers.is_empty();
    let corner = address(table.lines().count().saturating_sub(1) as u32, width as u32 - 1);
    let mut xml = format!(r#"<worksheet xmlns="{SPREADSHEET}"><dimension ref="A1:{corner}"/>"#);
    if has_header {
        xml += &format!(
            "<sheetViews><sheetView workbookViewId=\"0\">\
             <pane ySplit=\"1\" topLeftCell=\"A2\" activePane=\"bottomLeft\" {HEADER_MARK}/></sheetView></sheetViews>"
        );
    }

    xml += "<cols>";
    let mut habits = Vec::new();
    for column in 0..width {
        let cells: Vec<&str> = table.lines().filter_map(|row| row.get(column)).map(String::as_str).collect();
        let widest = cells.iter().map(|cell| shown_width(cell)).max().unwrap_or_default();
        let characters = (widest + 2).clamp(MIN_COLUMN_WIDTH, MAX_COLUMN_WIDTH);
        xml += &format!(r#"<col min="{0}" max="{0}" width="{characters}" customWidth="1"/>"#, column + 1);
        habits.push(ColumnHabits::of(&cells[usize::from(column < table.headers.len())..]));
    }

    xml += "</cols><sheetData>";
    for (row, cells) in (0..).zip(table.lines()) {
        xml += &format!(r#"<row r="{}">"#, row + 1);
        for (column, cell) in cells.iter().enumerate().filter(|(_, cell)| !cell.is_empty()) {
            let place = address(row, column as u32);
            if has_header && row == 0 {
                xml += &text_cell(&place, HEADER_STYLE, cell);
            } else if let Some(number) = habits[column].number_in(cell) {
                let style = FIRST_NUMBER_STYLE + format_codes.insert_full(number.format_code).0;
                xml += &format!(r#"<c r="{place}" s="{style}"><v>{}</v></c>"#, number.value);
            } else {
                xml += &text_cell(&place, TEXT_STYLE, cell);
            }
        }
        xml += "</row>";
    }
    xml + "</sheetData></worksheet>"
}

/// Chinese, Japanese and Korean characters are twice as wide as others.
fn shown_width(cell: &str) -> usize {
    cell.chars().map(|character| if character >= '\u{2e80}' { 2 } else { 1 }).sum()
}

fn text_cell(place: &str, style: usize, text: &str) -> String {
    format!(r#"<c r="{place}" s="{style}" t="inlineStr"><is><t xml:space="preserve">{}</t></is></c>"#, escaped(text))
}

/// XML cannot hold control characters, so Excel writes them as `_x0007_`. Text that looks so is escaped in turn.
fn escaped(text: &str) -> String {
    let is_code = |rest: &[u8]| matches!(rest, [b'_', b'x', code @ .., _] if code.iter().all(u8::is_ascii_hexdigit));
    let mut xml = String::with_capacity(text.len());
    for (at, character) in text.char_indices() {
        match character {
            '&' => xml += "&amp;",
            '<' => xml += "&lt;",
            '>' => xml += "&gt;",
            '\t' | '\n' => xml.push(character),
            '\0'..' ' | '\u{fffe}' | '\u{ffff}' => xml += &format!("_x{:04X}_", u32::from(character)),
            '_' if text.as_bytes().get(at..at + 7).is_some_and(is_code) => xml += "_x005F_",
            _ => xml.push(character),
        }
    }
    xml
}

/// Text has the format `@`, so that `00501` or `=1+1` stays text when someone edits the cell.
fn styles(format_codes: &IndexSet<String>) -> String {
    const TEXT_FORMAT_ID: usize = 49;
    let style = |format: usize, font: usize| {
        format!(
            "<xf numFmtId=\"{format}\" fontId=\"{font}\" fillId=\"0\" borderId=\"0\" xfId=\"0\" \
             applyNumberFormat=\"1\" applyFont=\"1\"/>"
        )
    };
    let mut formats = String::new();
    let mut styles = [style(0, 0), style(TEXT_FORMAT_ID, 1), style(TEXT_FORMAT_ID, 0)].concat();
    for (id, code) in (FIRST_FORMAT_ID..).zip(format_codes) {
        formats += &format!(r#"<numFmt numFmtId="{id}" formatCode="{}"/>"#, code.replace('"', "&quot;"));
        styles += &style(id, 0);
    }
    if !formats.is_empty() {
        formats = format!(r#"<numFmts count="{}">{formats}</numFmts>"#, format_codes.len());
    }
    let font = r#"<sz val="11"/><name val="Calibri"/>"#;
    let count = FIRST_NUMBER_STYLE + format_codes.len();
    format!(
        "<styleSheet xmlns=\"{SPREADSHEET}\">{formats}\
         <fonts count=\"2\"><font>{font}</font><font><b/>{font}</font></fonts>\
         <fills count=\"2\"><fill><patternFill patternType=\"none\"/></fill>\
         <fill><patternFill patternType=\"gray125\"/></fill></fills>\
         <borders count=\"1\"><border><left/><right/><top/><bottom/><diagonal/></border></borders>\
         <cellStyleXfs count=\"1\"><xf numFmtId=\"0\" fontId=\"0\" fillId=\"0\" borderId=\"0\"/></cellStyleXfs>\
         <cellXfs count=\"{count}\">{styles}</cellXfs>\
         <cellStyles count=\"1\"><cellStyle name=\"Normal\" xfId=\"0\" builtinId=\"0\"/></cellStyles></styleSheet>"
    )
}

fn relationships(targets: &[(&str, &str)]) -> String {
    let mut xml = format!(r#"<Relationships xmlns="{PACKAGE}/relationships">"#);
    for (kind, target) in targets {
        xml += &format!(r#"<Relationship Id="{kind}" Type="{RELATIONSHIPS}/{kind}" Target="{target}"/>"#);
    }
    xml + "</Relationships>"
}

fn content_types() -> String {
    let mut xml = format!(
        "<Types xmlns=\"{PACKAGE}/content-types\"><Default Extension=\"xml\" ContentType=\"application/xml\"/>\
         <Default Extension=\"rels\" ContentType=\"application/vnd.openxmlformats-package.relationships+xml\"/>"
    );
    for (part, kind) in [("xl/workbook.xml", "sheet.main"), ("xl/styles.xml", "styles"), (SHEET_PART, "worksheet")] {
        let media_type = format!("application/vnd.openxmlformats-officedocument.spreadsheetml.{kind}+xml");
        xml += &format!(r#"<Override PartName="/{part}" ContentType="{media_type}"/>"#);
    }
    xml + "</Types>"
}
