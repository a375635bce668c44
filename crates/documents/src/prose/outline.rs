//! Builds Markdown-like text from paragraphs, links and tables. It is for reading, so only a cell's `|` is escaped.

const MAX_SPANNED_COLUMNS: u32 = 50;
/// Each level copies the text of those within it, so tables nested deeper are read as plain paragraphs.
const MAX_TABLE_DEPTH: usize = 20;

#[derive(Default)]
pub(super) struct Outline {
    text: String,
    was_list_item: bool,
    /// Such as `## ` or `- `. It waits for a paragraph that has text.
    marker: String,
    paragraph: String,
    /// The address of the open link, and where its text begins.
    link: Option<(String, usize)>,
    /// The open ones, the innermost last.
    tables: Vec<OpenTable>,
    ignored_tables: usize,
}

#[derive(Default)]
struct OpenTable {
    rows: Vec<Vec<String>>,
    is_cell_open: bool,
    /// Empty cells that are owed for the columns which the open cell spans.
    spanned_columns: usize,
    /// By column: the row from which a cell reaches down, and the row at which it no longer does.
    row_spans: Vec<(usize, usize)>,
}

impl Outline {
    /// Runs of white space count as one space.
    pub(super) fn add_words(&mut self, words: &str) {
        for character in words.chars().filter(|character| *character != '\u{ad}') {
            if !character.is_whitespace() {
                self.paragraph.push(character);
            } else if !self.paragraph.is_empty() && !self.paragraph.ends_with([' ', '\n']) {
                self.paragraph.push(' ');
            }
        }
    }

    pub(super) fn add_verbatim(&mut self, text: &str) {
        self.paragraph.push_str(text);
    }

    pub(super) fn mark_heading(&mut self, level: usize) {
        self.marker = format!("{} ", "#".repeat(level.clamp(1, 6)));
    }

    pub(super) fn mark_list_item(&mut self, depth: usize, label: &str) {
        self.marker = format!("{}{label} ", "  ".repeat(depth.min(10)));
    }

    pub(super) fn drop_marker(&mut self) {
        self.marker.clear();
    }

    pub(super) fn begin_link(&mut self, address: String) {
        self.end_link();
        self.link = Some((address, self.paragraph.len()));
    }

    pub(super) fn end_link(&mut self) {
        let Some((address, start)) = self.link.take() else { return };
        let words = self.paragraph.split_off(start);
        let label = words.trim();
        if label.is_empty() || label == address {
            self.paragraph.push_str(&words);
        } else {
            let (before, after) = words.split_once(label).unwrap_or_default();
            self.paragraph.push_str(&format!("{before}[{label}]({address}){after}"));
        }
    }

    pub(super) fn end_paragraph(&mut self) {
        // A link around several paragraphs goes to the first that has text.
        if self.paragraph.trim().is_empty() {
            self.paragraph.clear();
            self.link.iter_mut().for_each(|(_, start)| *start = 0);
            return;
        }
        self.end_link();
        let paragraph = std::mem::take(&mut self.paragraph);
        let marker = std::mem::take(&mut self.marker);
        let is_list_item = !marker.is_empty() && !marker.starts_with('#');
        self.add_block(&format!("{marker}{}", paragraph.trim_start_matches('\n').trim_end()), is_list_item);
    }

    fn add_block(&mut self, block: &str, is_list_item: bool) {
        if let Some(cell) = self.tables.iter_mut().rev().find_map(OpenTable::open_cell) {
            cell.extend([if cell.is_empty() { "" } else { "\n" }, block]);
            return;
        }
        if !self.text.is_empty() {
            self.text.push_str(if is_list_item && self.was_list_item { "\n" } else { "\n\n" });
        }
        self.text.push_str(block);
        self.was_list_item = is_list_item;
    }

    pub(super) fn begin_table(&mut self) {
        self.end_paragraph();
        if self.tables.len() < MAX_TABLE_DEPTH {
            self.tables.push(OpenTable::default())
        } else {
            self.ignored_tables += 1
        }
    }

    pub(super) fn begin_row(&mut self) {
        if let Some(table) = self.table_after_paragraph() {
            table.end_cell();
            table.rows.push(Vec::new());
        }
    }

    pub(super) fn begin_cell(&mut self, rows: u32) {
        if let Some(table) = self.table_after_paragraph() {
            table.begin_cell(rows as usize);
        }
    }

    /// Makes the open cell as wide as that many.
    pub(super) fn span_columns(&mut self, columns: u32) {
        if let Some(table) = self.table_after_paragraph() {
            table.spanned_columns = columns.clamp(1, MAX_SPANNED_COLUMNS) as usize - 1;
        }
    }

    /// Gives the open cell the text of the one above it.
    pub(super) fn repeat_cell_above(&mut self) {
        if let Some(table) = self.table_after_paragraph()
            && let [.., above, row] = &mut table.rows[..]
            && let Some(column) = row.len().checked_sub(1)
        {
            row[column] = above.get(column).cloned().unwrap_or_default();
        }
    }

    fn table_after_paragraph(&mut self) -> Option<&mut OpenTable> {
        self.end_paragraph();
        if self.ignored_tables > 0 { None } else { self.tables.last_mut() }
    }

    pub(super) fn end_table(&mut self) {
        self.end_paragraph();
        if self.ignored_tables > 0 {
            self.ignored_tables -= 1;
        } else if let Some(text) = self.tables.pop().map(OpenTable::into_text).filter(|text| !text.is_empty()) {
            self.add_block(&text, false);
        }
    }

    pub(super) fn finish(mut self) -> String {
        self.end_paragraph();
        while !self.tables.is_empty() {
            self.end_table();
        }
        self.text
    }
}

impl OpenTable {
    fn open_cell(&mut self) -> Option<&mut String> {
        if self.is_cell_open { self.rows.last_mut()?.last_mut() } else { None }
    }

    fn begin_cell(&mut self, spanned_rows: usize) {
        if self.rows.is_empty() {
            self.rows.push(Vec::new());
        }
        self.end_cell();
        let row = self.rows.len() - 1;
        let column = self.rows[row].len();
        self.row_spans.resize(self.row_spans.len().max(column + 1), (0, 0));
        self.row_spans[column] = (row, row + spanned_rows);
        self.rows[row].push(String::new());
        self.is_cell_open = true;
    }

    /// Also fills the places after it that it spans, or that cells from above reach into.
    fn end_cell(&mut self) {
        self.is_cell_open = false;
        let Some(row) = self.rows.len().checked_sub(1) else { return };
        self.rows[row].extend(vec![String::new(); std::mem::take(&mut self.spanned_columns)]);
        while let Some((from, until)) = self.row_spans.get(self.rows[row].len()).copied()
            && row < until
        {
            let text = self.rows[from][self.rows[row].len()].clone();
            self.rows[row].push(text);
        }
    }

    fn into_text(mut self) -> String {
        self.end_cell();
        self.rows.retain(|row| row.iter().any(|cell| !cell.is_empty()));
        let width = self.rows.iter().map(Vec::len).max().unwrap_or_default();
        // A table of one column, or one around another table, only lays out the page.
        if width == 1 || self.rows.iter().flatten().any(|cell| cell.contains("\n| --- |")) {
            return self.rows.into_iter().flatten().filter(|cell| !cell.is_empty()).collect::<Vec<_>>().join("\n\n");
        }
        let mut lines = Vec::new();
        for row in &self.rows {
            let cells: Vec<String> = row.iter().map(|cell| cell.replace('\n', " ").replace('|', "\\|")).collect();
            lines.push(format!("| {} |", cells.join(" | ")));
            if lines.len() == 1 {
                lines.push(format!("|{}", " --- |".repeat(width)));
            }
        }
        lines.join("\n")
    }
}
