//! Shows a document a page at a time, each within the budget of a page's view, and finds a text in it.

use tabhand_browser::estimate_tokens;
use tabhand_documents::{Document, Sheet, Table, to_csv};
use tabhand_protocol::text::{clip, counted, one_line};
use tabhand_protocol::tools::data::{DocumentContent, ReadDocument};
use tabhand_protocol::{Error, ErrorCode, Result};

/// Estimated tokens of a page's lines.
const PAGE_BUDGET: usize = 2000;
/// A longer line is broken, so that any script's fits a page.
const LONGEST_LINE_CHARS: usize = 450;
const LONGEST_CELL_CHARS: usize = 300;
const SCANNED: &str = "(it is a picture, with no text)";

/// A line of a text, or a row of a sheet.
struct Line {
    text: String,
    /// Of the PDF page that it stands for.
    scanned: Option<u32>,
}

pub struct Shown {
    pub content: DocumentContent,
    /// The scanned page of the PDF that is on view.
    pub scanned: Option<u32>,
}

/// `mask` hides secrets. It runs before any search, or a series of searches could spell one out.
pub fn show(name: &str, document: &Document, read: &ReadDocument, mask: &dyn Fn(&str) -> String) -> Result<Shown> {
    if read.find.as_ref().is_some_and(|text| text.trim().is_empty()) {
        return Err(Error::new(ErrorCode::InvalidParams, "the text to find is empty"));
    }
    let line = |text: &str| Line { text: text.to_owned(), scanned: None };
    let mut content = DocumentContent { name: mask(name), ..DocumentContent::default() };
    let (kind, lines): (_, Vec<_>) = match document {
        Document::Sheets(sheets) => return show_sheet(content, sheets, read, mask),
        _ if read.sheet.is_some() => return Err(Error::new(ErrorCode::InvalidParams, format!("{name} has no sheets"))),
        Document::Text(text) => (None, content.text.insert(mask(text)).lines().flat_map(broken).map(line).collect()),
        Document::Pdf(pages) => {
            let texts: Vec<_> = pages.iter().map(|page| mask(&page.text)).collect();
            let mut lines = Vec::new();
            for ((page, text), number) in pages.iter().zip(&texts).zip(1..) {
                if page.is_scanned {
                    content.scanned.push(number);
                    lines.push(Line { text: format!("[PDF page {number}] {SCANNED}"), scanned: Some(number) });
                } else if pages.len() > 1 {
                    lines.push(line(&format!("[PDF page {number}]")));
                }
                lines.extend(text.lines().flat_map(broken).map(line));
            }
            let whole = pages.iter().zip(&texts).map(|(page, text)| if page.is_scanned { SCANNED } else { text });
            content.text = Some(whole.collect::<Vec<_>>().join("\n\n"));
            (Some(format!("a PDF of {}", counted(pages.len(), "page"))), lines)
        }
    };
    let mut heading = [content.name.clone()].into_iter().chain(kind).collect::<Vec<_>>().join(" · ");
    let lines = match &read.find {
        Some(wanted) => {
            let found = matches(&lines, wanted);
            heading += &format!(" · {} with {wanted:?}", counted(found.len(), "place"));
            if !content.scanned.is_empty() {
                heading += &format!(" ({} not searched)", counted(content.scanned.len(), "scanned page"));
            }
            content.text = Some(joined(&found));
            found
        }
        None => lines,
    };
    let pages = paged(&lines, PAGE_BUDGET);
    let page = &lines[chosen(&pages, read)?];
    if read.page.is_some() {
        content.text = Some(joined(page));
    }
    content.pages = pages.len() as u32;
    content.view = format!("{heading}\n{}{}", joined(page), footer(read, pages.len())).trim_end().to_owned();
    Ok(Shown { content, scanned: page.first().and_then(|line| line.scanned) })
}

fn show_sheet(
    mut content: DocumentContent,
    sheets: &[Sheet],
    read: &ReadDocument,
    mask: &dyn Fn(&str) -> String,
) -> Result<Shown> {
    let masked = |row: &Vec<String>| row.iter().map(|cell| mask(cell)).collect::<Vec<_>>();
    let wanted = read.find.as_deref().map(comparable);
    let is_found = |row: &Vec<String>| wanted.as_ref().is_some_and(|text| comparable(&row.join(" ")).contains(text));
    let searches_all = wanted.is_some() && read.sheet.is_none();
    let with_matches: Vec<_> = sheets
        .iter()
        .filter(|sheet| searches_all && sheet.table.rows.iter().any(|row| is_found(&masked(row))))
        .collect();
    let sheet = match with_matches.first() {
        Some(first) => first,
        None => sheet_named(&content.name, sheets, read.sheet.as_deref())?,
    };
    let headers = masked(&sheet.table.headers);
    let mut rows: Vec<_> = sheet.table.rows.iter().map(masked).collect();
    let mut heading = format!("{} · {}", content.name, counted(rows.len(), "row"));
    if sheets.len() > 1 {
        content.sheets = sheets.iter().map(|sheet| mask(&sheet.name)).collect();
        heading +=
            &format!(" in the sheet {:?} (its sheets: {})", mask(&sheet.name), clip(&content.sheets.join(", "), 500));
    }
    if let Some(wanted) = &wanted {
        rows.retain(is_found);
        heading += &format!(" · {} with {:?}", counted(rows.len(), "row"), wanted);
        heading.extend(with_matches.iter().skip(1).map(|other| format!(", and more in {:?}", mask(&other.name))));
    }
    heading.extend(sheet.notes.iter().take(5).map(|note| format!("\n({})", clip(&mask(note), 300))));

    let header_line = preview(&headers, &[]);
    let lines: Vec<_> = rows.iter().map(|row| Line { text: row_line(row), scanned: None }).collect();
    let pages = paged(&lines, PAGE_BUDGET.saturating_sub(estimate_tokens(&header_line)));
    let range = chosen(&pages, read)?;
    content.view = format!("{heading}\n{}{}", preview(&headers, &rows[range.clone()]), footer(read, pages.len()));
    content.pages = pages.len() as u32;
    content.rows = Some(if read.page.is_some() { rows.drain(range).collect() } else { rows });
    content.headers = Some(headers);
    Ok(Shown { content, scanned: None })
}

/// Without a name, the first that a person would see anything in.
pub fn sheet_named<'a>(file: &str, sheets: &'a [Sheet], name: Option<&str>) -> Result<&'a Sheet> {
    let found = match name {
        Some(name) => sheets.iter().find(|sheet| comparable(&sheet.name) == comparable(name)),
        None => sheets.iter().find(|sheet| !sheet.is_hidden && sheet.table != Table::default()).or(sheets.first()),
    };
    found.ok_or_else(|| {
        let names = sheets.iter().map(|sheet| format!("{:?}", sheet.name)).collect::<Vec<_>>().join(", ");
        let message = format!("{file} has no sheet {:?}. It has {}", name.unwrap_or_default(), clip(&names, 500));
        Error::new(ErrorCode::NotFound, message).with_hint("Name one of these.")
    })
}

/// Rows as a reader is shown them: CSV, with long cells cut.
pub fn preview(headers: &[String], rows: &[Vec<String>]) -> String {
    let cut = |row: &[String]| row.iter().map(|cell| clip(cell, LONGEST_CELL_CHARS)).collect();
    to_csv(&Table { headers: cut(headers), rows: rows.iter().map(|row| cut(row)).collect() })
}

fn row_line(row: &[String]) -> String {
    row.iter().map(|cell| clip(cell, LONGEST_CELL_CHARS)).collect::<Vec<_>>().join(",")
}

fn comparable(text: &str) -> String {
    one_line(text).to_lowercase()
}

/// Each line in which `wanted` starts, with the next one if it ends there, and with the page that shows it.
fn matches(lines: &[Line], wanted: &str) -> Vec<Line> {
    let wanted = comparable(wanted);
    let texts: Vec<_> = lines.iter().map(|line| comparable(&line.text)).collect();
    let mut found = Vec::new();
    for (range, number) in paged(lines, PAGE_BUDGET).into_iter().zip(1..) {
        for at in range {
            let next = texts.get(at + 1).map_or("", String::as_str);
            let shown = match format!("{} {next}", texts[at]).find(&wanted) {
                Some(start) if start + wanted.len() <= texts[at].len() => lines[at].text.clone(),
                Some(start) if start < texts[at].len() => format!("{} {}", lines[at].text, lines[at + 1].text),
                _ => continue,
            };
            found.push(Line { text: format!("page {number}: {}", shown.trim()), scanned: None });
        }
    }
    found
}

/// The pieces of a long line, parted at spaces where it has any.
fn broken(mut line: &str) -> Vec<&str> {
    let mut pieces = Vec::new();
    while let Some((end, _)) = line.char_indices().nth(LONGEST_LINE_CHARS) {
        let (piece, rest) =
            line.split_at(line[..end].rfind(' ').filter(|space| *space > end / 2).map_or(end, |at| at + 1));
        pieces.push(piece);
        line = rest;
    }
    pieces.push(line);
    pieces
}

/// There is always one. A scanned page has one to itself, since it comes with its picture.
fn paged(lines: &[Line], budget: usize) -> Vec<std::ops::Range<usize>> {
    let mut pages = Vec::new();
    let mut start = 0;
    let mut used = 0;
    for (at, line) in lines.iter().enumerate() {
        let cost = if line.scanned.is_some() { budget + 1 } else { estimate_tokens(&line.text) };
        if used + cost > budget && at > start {
            pages.push(start..at);
            start = at;
            used = 0;
        }
        used += cost;
    }
    pages.push(start..lines.len());
    pages
}

fn chosen(pages: &[std::ops::Range<usize>], read: &ReadDocument) -> Result<std::ops::Range<usize>> {
    let page = (read.page.unwrap_or(1) as usize).checked_sub(1).and_then(|index| pages.get(index));
    page.cloned().ok_or_else(|| Error::new(ErrorCode::InvalidParams, format!("its pages are 1 to {}", pages.len())))
}

fn footer(read: &ReadDocument, pages: usize) -> String {
    match read.page.unwrap_or(1) {
        _ if pages == 1 => String::new(),
        page if page as usize == pages => format!("\n(page {page} of {pages}, the last)"),
        page => format!("\n(page {page} of {pages}: ask for page {}, or for a text to find)", page + 1),
    }
}

fn joined(lines: &[Line]) -> String {
    lines.iter().map(|line| line.text.as_str()).collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn shown(text: &str, find: Option<&str>, page: Option<u32>) -> DocumentContent {
        let read = ReadDocument { find: find.map(str::to_owned), page, ..ReadDocument::default() };
        show("a.txt", &Document::Text(text.to_owned()), &read, &|text| text.replace("hunter2", "••••")).unwrap().content
    }

    #[test]
    fn a_phrase_is_found_across_a_line_break_and_a_secret_never() {
        let text = "The total has a late\nfee of 5. Pay with hunter2.\nNo LATE  FEE here";
        let found = "page 1: The total has a late fee of 5. Pay with ••••.\npage 1: No LATE  FEE here";
        assert_eq!(shown(text, Some("late fee"), None).text.unwrap(), found);
        assert_eq!(shown(text, Some("hunter"), None).text.unwrap(), "");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(17), cases: 24, failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn the_pages_fit_their_budget_and_add_up_to_the_text(text in "(([a-z]{1,9} ){0,300}|語{0,900}|\n){0,12}") {
            let letters = |text: &str| text.split_whitespace().collect::<String>();
            let mut all = String::new();
            for page in 1..=shown(&text, None, None).pages {
                let content = shown(&text, None, Some(page));
                prop_assert!(content.view.lines().map(estimate_tokens).sum::<usize>() < PAGE_BUDGET + 100);
                all += &content.text.unwrap();
            }
            prop_assert_eq!(letters(&all), letters(&text));
        }
    }
}
