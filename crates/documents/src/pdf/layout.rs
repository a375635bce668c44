//! Puts a page's lines in reading order.
//!
//! Programs nearly always draw text in the order in which it is read, a column at a time, so that order is kept.
//! Tables are the exception: their cells are brought together so that a row is one line.
//!
//! Distances are in parts of the font's size.

use super::lines::{BETWEEN_CELLS, Line};
use super::spelling::is_broken_word;

/// The lines of a paragraph or a cell are no further apart than this, and the rows of a table are.
const LINE_PITCH: f64 = 1.42;
const PARAGRAPH_PITCH: f64 = 1.7;
const SAME_BASELINE: f64 = 0.25;
const MAX_CELL_LINES: usize = 8;
/// A column of running text has this many lines of this width.
const PROSE_LINES: usize = 3;
const PROSE_WIDTH: f64 = 11.0;
/// How far back a cell's row is looked for. It keeps the work linear.
const SEARCHED_ROWS: usize = 300;

/// Lines that stand side by side, from left to right.
struct Row {
    cells: Vec<Line>,
    /// It has a line from a column of running text.
    has_prose: bool,
}

pub(super) fn text(lines: Vec<Line>) -> String {
    let mut rows: Vec<Row> = Vec::new();
    for block in blocks(with_wrapped_cells_joined(lines)) {
        let is_prose =
            block.iter().filter(|line| line.end - line.start > PROSE_WIDTH * line.size).count() >= PROSE_LINES;
        let is_column = block.len() >= PROSE_LINES;
        for line in block {
            let mut recent = rows.iter_mut().rev().take(SEARCHED_ROWS);
            match recent.find(|row| !(row.has_prose && is_column && is_prose) && row.has_room_for(&line)) {
                Some(row) => {
                    row.has_prose |= is_prose;
                    row.cells.insert(row.cells.partition_point(|cell| cell.start < line.start), line);
                }
                None => rows.push(Row { cells: vec![line], has_prose: is_prose }),
            }
        }
    }
    printed(&rows)
}

impl Row {
    fn has_room_for(&self, line: &Line) -> bool {
        let first = &self.cells[0];
        let overlaps = |cell: &Line| cell.start.max(line.start) < cell.end.min(line.end) - 0.2 * line.size;
        first.is_parallel_to(line)
            && (first.baseline - line.baseline).abs() < SAME_BASELINE * line.size.min(first.size)
            && !self.cells.iter().any(overlaps)
    }

    fn text(&self) -> String {
        self.cells.iter().map(|cell| cell.text.as_str()).collect::<Vec<_>>().join(BETWEEN_CELLS)
    }
}

/// After a cell of several lines, the next cell of the row begins further up and to the right of them all.
fn with_wrapped_cells_joined(lines: Vec<Line>) -> Vec<Line> {
    let mut joined: Vec<Line> = Vec::new();
    let mut lines = lines.into_iter();
    while let Some(mut cell) = lines.next() {
        let first = start_of_row(&joined, &cell);
        let Some(first) = first.filter(|first| !are_labels_and_values(&joined[*first..], &cell, lines.as_slice()))
        else {
            joined.push(cell);
            continue;
        };
        let wrapped = joined.split_off(first + 1);
        let row = &mut joined[first];
        for part in wrapped {
            continue_text(&mut row.text, " ", &part.text);
            row.end = row.end.max(part.end);
        }
        let further_lines = further_lines_of(&cell, row.end, lines.as_slice());
        // The next cell may be level with this one's top or its middle. From the middle, both are found.
        row.baseline = cell.baseline;
        for part in lines.by_ref().take(further_lines) {
            row.baseline = cell.baseline.midpoint(part.baseline);
            continue_text(&mut cell.text, " ", &part.text);
            cell.end = cell.end.max(part.end);
        }
        row.text.extend([BETWEEN_CELLS, &cell.text]);
        row.end = cell.end;
    }
    joined
}

fn is_next_line(upper: &Line, lower: &Line) -> bool {
    upper.is_parallel_to(lower) && (0.0..LINE_PITCH * upper.size).contains(&(lower.baseline - upper.baseline))
}

/// How many of the following lines belong to the cell. None do if there are so many that it is a column of text.
fn further_lines_of(cell: &Line, left_edge: f64, following: &[Line]) -> usize {
    let pairs = std::iter::once(cell).chain(following).zip(following).take(MAX_CELL_LINES);
    let count = pairs.take_while(|(upper, lower)| is_next_line(upper, lower) && lower.start > left_edge).count();
    if count < MAX_CELL_LINES { count } else { 0 }
}

/// An invoice's totals are often a block of labels and then a block of amounts. Each pair is then a row.
fn are_labels_and_values(labels: &[Line], first_value: &Line, following: &[Line]) -> bool {
    let is_pair = |(label, value): &(&Line, &Line)| {
        let is_amount = value.text.contains(char::is_numeric) && value.text.split(' ').count() <= 3;
        (label.baseline - value.baseline).abs() < SAME_BASELINE * value.size
            && (is_amount || label.text.ends_with([':', '：']))
    };
    // One pair may be the header.
    let pairs = labels.iter().zip(std::iter::once(first_value).chain(following)).filter(is_pair).count();
    pairs > 1 && pairs + 1 >= labels.len()
}

/// Which of the earlier lines begins the row in which `line` begins a further cell.
fn start_of_row(earlier: &[Line], line: &Line) -> Option<usize> {
    let is_beside = |other: &&Line| {
        other.is_parallel_to(line) && other.end < line.start && other.baseline > line.baseline - 0.8 * line.size
    };
    let count = earlier.iter().rev().take(MAX_CELL_LINES + 1).take_while(is_beside).count();
    let cell = &earlier[earlier.len() - count..];
    let is_one_cell = cell.windows(2).all(|pair| is_next_line(&pair[0], &pair[1]));
    let is_level = cell.first()?.baseline - line.baseline < MAX_CELL_LINES as f64 / 2.0 * LINE_PITCH * line.size;
    (count <= MAX_CELL_LINES && is_one_cell && is_level).then_some(earlier.len() - count)
}

/// Runs of lines that go down the page, one under the other.
fn blocks(lines: Vec<Line>) -> Vec<Vec<Line>> {
    let mut blocks: Vec<Vec<Line>> = Vec::new();
    for line in lines {
        let goes_on =
            |last: &Line| last.is_parallel_to(&line) && line.baseline > last.baseline - LINE_PITCH * line.size;
        match blocks.last_mut() {
            Some(block) if block.last().is_some_and(goes_on) => block.push(line),
            _ => blocks.push(vec![line]),
        }
    }
    blocks
}

fn printed(rows: &[Row]) -> String {
    let mut text = rows.first().map(Row::text).unwrap_or_default();
    for pair in rows.windows(2) {
        let above = &pair[0].cells[0];
        let below = &pair[1].cells[0];
        let pitch = (below.baseline - above.baseline) / above.size.min(below.size);
        let row = pair[1].text();
        let is_in_table = row.contains(BETWEEN_CELLS) && pair[0].text().contains(BETWEEN_CELLS);
        if is_in_table && pitch > 0.0 {
            text.extend(["\n", &row]);
        } else {
            continue_text(&mut text, if (0.0..PARAGRAPH_PITCH).contains(&pitch) { "\n" } else { "\n\n" }, &row);
        }
    }
    text
}

/// Adds `next` after `gap`. The rest of a word that a hyphen broke comes before the gap.
fn continue_text(text: &mut String, gap: &str, next: &str) {
    let last_line = text.rsplit('\n').next().unwrap_or_default();
    if gap == "\n\n" || !is_broken_word(last_line, next) {
        text.extend([gap, next]);
        return;
    }
    text.pop();
    match next.split_once(' ') {
        Some((word_end, rest)) => text.extend([word_end, gap, rest.trim_start()]),
        None => text.push_str(next),
    }
}
