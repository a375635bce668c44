//! Splits separated text into records. The `csv` crate would read an unclosed quote to the end without a word, and
//! does not tell a space within quotes, which is data, from one outside them.

use std::collections::BTreeMap;

use crate::refusal::{Outcome, Refusal};

/// Of two that fit equally well the later wins, since commas are the most common within cells.
const SEPARATORS: [char; 4] = ['|', ',', ';', '\t'];
const SAMPLED_RECORDS: usize = 200;

pub(crate) struct Record {
    /// Where it begins. It counts from 1.
    pub line: usize,
    pub cells: Vec<String>,
}

/// An empty line is a record of one empty cell.
pub(crate) struct Records<'a> {
    rest: &'a str,
    line: usize,
    pub separator: char,
}

impl<'a> Records<'a> {
    /// The separator is the one that a `sep=` line names, or else the one that divides the most rows alike.
    pub(crate) fn new(text: &'a str, usual_separator: char) -> Self {
        let unfenced = without_code_fence(text);
        let line = if unfenced.len() < text.len() { 2 } else { 1 };
        let text = unfenced;
        let first_line = text.split(['\r', '\n']).next().unwrap_or_default();
        let named = first_line.trim_matches('"').strip_prefix("sep=").and_then(|rest| rest.parse().ok());
        if let Some(separator) = named {
            let mut records = Self { rest: &text[first_line.len()..], line, separator };
            records.end_line();
            return records;
        }
        let with = |separator| Self { rest: text, line, separator };
        let fits = SEPARATORS.into_iter().filter_map(|separator| {
            let (rows, cells) = with(separator).commonest_shape(separator == usual_separator)?;
            Some(((rows, separator == '\t', cells), separator))
        });
        with(fits.max_by_key(|(fit, _)| *fit).map_or(usual_separator, |(_, separator)| separator))
    }

    /// How many rows have the commonest number of cells, and that number. `None` if it seems to be no separator.
    fn commonest_shape(self, is_usual: bool) -> Option<(usize, usize)> {
        let records = self.take(SAMPLED_RECORDS).map_while(Result::ok).filter(|record| record.cells != [""]);
        let widths: Vec<usize> = records.map(|record| record.cells.len()).collect();
        let mut rows_by_width = BTreeMap::new();
        for width in widths.iter().filter(|width| **width > 1) {
            *rows_by_width.entry(*width).or_insert(0) += 1;
        }
        let (rows, cells) = rows_by_width.into_iter().map(|(width, rows)| (rows, width)).max()?;
        // A single column may have a semicolon in a cell here and there.
        (is_usual || widths[0] > 1 || (rows > 1 && rows * 4 > widths.len())).then_some((rows, cells))
    }

    fn record(&mut self) -> Outcome<Record> {
        let mut record = Record { line: self.line, cells: Vec::new() };
        loop {
            record.cells.push(self.cell()?);
            match self.rest.strip_prefix(self.separator) {
                Some(rest) => self.rest = rest,
                None => break,
            }
        }
        self.end_line();
        Ok(record)
    }

    fn end_line(&mut self) {
        self.rest = self.rest.strip_prefix('\r').unwrap_or(self.rest);
        self.rest = self.rest.strip_prefix('\n').unwrap_or(self.rest);
        self.line += 1;
    }

    fn cell(&mut self) -> Outcome<String> {
        let ends = [self.separator, '\r', '\n'];
        if let Some(inside) = self.rest.trim_start_matches(' ').strip_prefix('"') {
            let close = closing_quote(inside).ok_or(Refusal::OpenQuote(self.line))?;
            let quoted = &inside[..close];
            let after = inside[close + 1..].trim_start_matches(' ');
            if after.is_empty() || after.starts_with(ends) {
                self.rest = after;
                self.line += quoted.matches('\n').count();
                return Ok(quoted.replace("\"\"", "\""));
            }
            // In `"Big" box` the quotes are plain text. Once they hold a cell's end, there is no telling.
            if quoted.contains(ends) {
                return Err(Refusal::OpenQuote(self.line));
            }
        }
        let (cell, rest) = self.rest.split_at(self.rest.find(ends).unwrap_or(self.rest.len()));
        self.rest = rest;
        Ok(cell.trim().to_owned())
    }
}

impl Iterator for Records<'_> {
    type Item = Outcome<Record>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.rest.is_empty() {
            return None;
        }
        Some(self.record().inspect_err(|_| self.rest = ""))
    }
}

/// Rows that were copied from a chat come between lines of three backticks.
pub(crate) fn without_code_fence(text: &str) -> &str {
    let inside = text.trim().strip_prefix("```").and_then(|rest| rest.strip_suffix("```"));
    inside.and_then(|inside| inside.split_once('\n')).map_or(text, |(_language, rows)| rows)
}

fn closing_quote(inside: &str) -> Option<usize> {
    let mut from = 0;
    loop {
        let quote = from + inside[from..].find('"')?;
        if !inside[quote + 1..].starts_with('"') {
            return Some(quote);
        }
        from = quote + 2;
    }
}
