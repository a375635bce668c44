//! Markdown tables, written so that text stays text, and read back.

use crate::table::{Table, padded};

pub(super) fn text(table: &Table) -> String {
    let width = table.width();
    if width == 0 {
        return String::new();
    }
    // Markdown has no table without a header, so one that has none gets an empty one.
    let mut text = format!("{}\n|{}\n", line(&table.headers, width), " --- |".repeat(width));
    for row in &table.rows {
        text.extend([&line(row, width), "\n"]);
    }
    text
}

pub(super) fn line(row: &[String], width: usize) -> String {
    format!("| {} |", padded(row, width).map(escaped).collect::<Vec<_>>().join(" | "))
}

fn escaped(cell: &str) -> String {
    let cell = cell.replace("\r\n", "\n");
    let mut text = String::new();
    for (at, character) in cell.char_indices() {
        let after = &cell[at + character.len_utf8()..];
        let is_markup = match character {
            '\\' | '|' | '*' | '`' | '[' | ']' | '<' | '~' => true,
            '_' => !(cell[..at].ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric)),
            '&' => after.trim_start_matches(|next: char| next.is_ascii_alphanumeric() || next == '#').starts_with(';'),
            _ => false,
        };
        if is_markup {
            text.push('\\');
        }
        if character == '\n' || character == '\r' { text.push_str("<br>") } else { text.push(character) }
    }
    text
}

pub(crate) struct FoundTable {
    pub table: Table,
    pub width: usize,
    pub is_at_end: bool,
    /// The text has nothing else.
    pub is_alone: bool,
}

pub(crate) fn last_table(text: &str) -> Option<FoundTable> {
    let lines: Vec<&str> = text.trim().lines().collect();
    let last_rule = lines.iter().rposition(|line| is_rule(line))?;
    // A row of dashes further down is data.
    let block_start = lines[..last_rule].iter().rposition(|line| !line.contains('|')).map_or(0, |before| before + 1);
    let rule = (block_start + 1..=last_rule).find(|index| is_rule(lines[*index]))?;
    let mut headers = cells(lines[rule - 1]);
    let width = headers.len();
    if headers.iter().all(String::is_empty) {
        headers.clear();
    }
    let rows: Vec<_> = lines[rule + 1..].iter().take_while(|line| line.contains('|')).map(|line| cells(line)).collect();
    let is_at_end = rule + 1 + rows.len() == lines.len();
    Some(FoundTable { table: Table { headers, rows }, width, is_at_end, is_alone: is_at_end && rule == 1 })
}

fn is_rule(line: &str) -> bool {
    line.contains('|') && line.contains('-') && line.chars().all(|character| "|-: \t".contains(character))
}

fn cells(line: &str) -> Vec<String> {
    let line = line.trim();
    let mut rest = line.strip_prefix('|').unwrap_or(line);
    let mut cells = Vec::new();
    let mut cell = String::new();
    while let Some(character) = rest.chars().next() {
        if let Some(after) = ["<br>", "<br/>", "<br />"].iter().find_map(|tag| rest.strip_prefix(tag)) {
            cell.push('\n');
            rest = after;
            continue;
        }
        rest = &rest[character.len_utf8()..];
        if character == '\\' && rest.starts_with(|next: char| next.is_ascii_punctuation()) {
            cell.push_str(&rest[..1]);
            rest = &rest[1..];
        } else if character == '|' {
            cells.push(std::mem::take(&mut cell));
        } else {
            cell.push(character);
        }
    }
    if !cell.is_empty() {
        cells.push(cell);
    }
    cells.iter().map(|cell| cell.trim_matches([' ', '\t']).to_owned()).collect()
}
