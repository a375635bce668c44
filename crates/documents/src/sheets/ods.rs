//! Reads OpenDocument sheets. The library for Excel files reads them too, but without merges or the text as shown.

use std::collections::HashSet;

use super::cell_text;
use super::grid::{Grid, Merge, SparseRow};
use crate::archive::Archive;
use crate::refusal::{Outcome, Refusal};
use crate::xml::{self, Attributes, Node};

/// Comments and drawings, whose paragraphs are not the cell's.
const SKIPPED: [&str; 4] = ["annotation", "frame", "shapes", "custom-shape"];
const MAX_REPEATED_COLUMNS: u32 = 16_384;
const MAX_REPEATED_SPACES: u32 = 1024;

pub(crate) fn grids(bytes: &[u8]) -> Outcome<Vec<Grid>> {
    let mut archive = Archive::checked(bytes)?;
    if archive.text("META-INF/manifest.xml")?.is_some_and(|manifest| manifest.contains("encryption-data")) {
        return Err(Refusal::Password);
    }
    let content = archive.text("content.xml")?.ok_or_else(|| Refusal::damaged("its content is missing"))?;
    let mut reader = ContentReader::default();
    xml::walk(&content, &SKIPPED, &mut |node| reader.visit(node))?;
    Ok(reader.grids)
}

#[derive(Default)]
struct ContentReader {
    grids: Vec<Grid>,
    style: String,
    hiding_styles: HashSet<String>,
    grid: Grid,
    row: u32,
    row_repeats: u32,
    row_cells: SparseRow,
    column: u32,
    cell: Cell,
    is_in_paragraph: bool,
}

#[derive(Default)]
struct Cell {
    repeats: u32,
    has_formula: bool,
    value: Option<Value>,
    paragraphs: Vec<String>,
}

enum Value {
    Number(f64),
    /// Read in place of what is shown, which depends on the author's language.
    Exact(String),
    /// For a cell that shows nothing.
    Fallback(String),
}

impl ContentReader {
    fn visit(&mut self, node: Node<'_>) -> Outcome<()> {
        match node {
            Node::Open("style", attributes) => self.style = attributes.text("name").unwrap_or_default(),
            Node::Open("table-properties", attributes) if attributes.text("display").as_deref() == Some("false") => {
                self.hiding_styles.insert(self.style.clone());
            }
            Node::Open("table", attributes) => {
                let is_hidden = attributes.text("style-name").is_some_and(|style| self.hiding_styles.contains(&style));
                self.grid = Grid::new(attributes.text("name").unwrap_or_default(), is_hidden);
                self.row = 0;
            }
            Node::Close("table") => self.grids.push(std::mem::take(&mut self.grid)),
            Node::Open("table-row", attributes) => {
                self.row_repeats = attributes.number("number-rows-repeated").unwrap_or(1);
                self.column = 0;
            }
            Node::Close("table-row") => self.end_row()?,
            Node::Open("table-cell" | "covered-table-cell", attributes) => self.begin_cell(&attributes),
            Node::Close("table-cell" | "covered-table-cell") => self.end_cell(),
            Node::Open("p" | "h", _) => {
                self.cell.paragraphs.push(String::new());
                self.is_in_paragraph = true;
            }
            Node::Close("p" | "h") => self.is_in_paragraph = false,
            Node::Open("s", attributes) => {
                self.add_text(&" ".repeat(attributes.number("c").unwrap_or(1).min(MAX_REPEATED_SPACES) as usize));
            }
            Node::Open("tab", _) => self.add_text("\t"),
            Node::Open("line-break", _) => self.add_text("\n"),
            Node::Text(text) if self.is_in_paragraph => self.add_text(text),
            _ => {}
        }
        Ok(())
    }

    fn add_text(&mut self, text: &str) {
        if let Some(paragraph) = self.cell.paragraphs.last_mut() {
            paragraph.push_str(text);
        }
    }

    fn begin_cell(&mut self, attributes: &Attributes<'_>) {
        if let Some(rows) = attributes.number("number-rows-spanned").filter(|rows| *rows > 1) {
            let last_row = self.row.saturating_add(rows - 1);
            self.grid.merges.push(Merge { first_row: self.row, last_row, column: self.column });
        }
        self.cell = Cell {
            repeats: attributes.number("number-columns-repeated").unwrap_or(1).min(MAX_REPEATED_COLUMNS),
            has_formula: attributes.text("formula").is_some(),
            value: value_in(attributes),
            paragraphs: Vec::new(),
        };
    }

    fn end_cell(&mut self) {
        let cell = std::mem::take(&mut self.cell);
        if cell.has_formula && cell.value.is_none() && cell.paragraphs.is_empty() {
            self.grid.formulas_without_value.push((self.row, self.column));
        }
        let shown = cell.paragraphs.join("\n");
        let text = match cell.value {
            Some(Value::Number(number)) => cell_text::shown_or_exact(number, &shown),
            Some(Value::Exact(text)) => text,
            Some(Value::Fallback(text)) if shown.is_empty() => text,
            _ => shown,
        };
        let next_column = self.column.saturating_add(cell.repeats);
        if !text.is_empty() {
            self.row_cells.extend((self.column..next_column).map(|column| (column, text.clone())));
        }
        self.column = next_column;
    }

    fn end_row(&mut self) -> Outcome<()> {
        let next_row = self.row.saturating_add(self.row_repeats);
        for (column, text) in std::mem::take(&mut self.row_cells) {
            for row in self.row..next_row {
                self.grid.fill(row, column, text.clone())?;
            }
        }
        self.row = next_row;
        Ok(())
    }
}

fn value_in(attributes: &Attributes<'_>) -> Option<Value> {
    Some(match attributes.text("value-type")?.as_str() {
        "float" | "percentage" | "currency" => Value::Number(attributes.text("value")?.parse().ok()?),
        "date" => Value::Exact(cell_text::of_iso_moment(&attributes.text("date-value")?)),
        "time" => Value::Exact(cell_text::of_duration(milliseconds_in(&attributes.text("time-value")?)?)),
        "boolean" => Value::Exact(attributes.text("boolean-value")?.to_uppercase()),
        _ => Value::Fallback(attributes.text("string-value").unwrap_or_default()),
    })
}

/// Of a duration such as `PT09H30M00S`.
fn milliseconds_in(duration: &str) -> Option<f64> {
    let (sign, mut rest) = duration.split_once("PT")?;
    let mut seconds = 0.0;
    for (unit, length) in [('H', 3600.0), ('M', 60.0), ('S', 1.0)] {
        if let Some((count, after)) = rest.split_once(unit) {
            seconds += count.parse::<f64>().ok()? * length;
            rest = after;
        }
    }
    Some(seconds * if sign == "-" { -1000.0 } else { 1000.0 })
}
