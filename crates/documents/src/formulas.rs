//! Puts an apostrophe before each cell of a CSV text that a spreadsheet would run, and changes no other byte.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

/// Of two that fit a text equally well the later wins, since commas are the most common within cells.
const SEPARATORS: [char; 3] = [',', ';', '\t'];
const SIGNS: [char; 4] = ['+', '-', '＋', '－'];
const EQUALS: [char; 2] = ['=', '＝'];
const AT: [char; 2] = ['@', '＠'];

/// What follows the sign in `-$5.00`, `-1 234,50 €`, `-CHF 39.-`, `+1.5e-3` or `-12% on May`. It has no operator.
static AMOUNT: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"^\s*(\p{L}{0,3}\p{Sc}\s*|\p{L}{1,3}\.?\s+)?[.,]?\d([\d.,'’\s]*\d)?([eE][+-]?\d+|[.,]-)?[\p{L}\p{N}\p{Sc}\s%‰°.,'’]*$";
    Regex::new(pattern).expect("the pattern is valid")
});
/// `A$1` looks like an amount, and names a cell.
static CELL_ADDRESS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^\s*[A-Za-z]{1,3}\$\d+\s*$").expect("the pattern is valid"));
/// An operator, and then a function or another program's name.
static CALL: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"[-+*/^&=<>@＋－＠][\s(]*[\p{L}_][\w.]*(\(|\s*\|)").expect("the pattern is valid"));

/// For CSV that someone else wrote, with commas, semicolons or tabs.
pub fn without_formulas(csv: &str) -> String {
    guard_formulas(csv, separator_of(csv))
}

/// A spreadsheet splits by its user's locale, whatever the file's own separator is. So the text is also read with the
/// others. That cuts cells at random, as in `39,- EUR`, so there only an unmistakable formula counts.
pub(crate) fn guard_formulas(csv: &str, own_separator: char) -> String {
    let mut starts = BTreeSet::new();
    for separator in SEPARATORS {
        let needs_guard = if separator == own_separator { would_run } else { is_unmistakable_formula };
        starts.extend(cells(csv, separator).iter().filter(|cell| needs_guard(&cell.text)).map(|cell| cell.start));
    }
    let mut guarded = String::with_capacity(csv.len() + starts.len());
    let mut copied = 0;
    for start in starts {
        guarded.push_str(&csv[copied..start]);
        guarded.push('\'');
        copied = start;
    }
    guarded + &csv[copied..]
}

/// A cell as it was before `guard_formulas`.
pub(crate) fn unguarded(cell: String) -> String {
    if !cell.contains('\'') {
        return cell;
    }
    let is_break = |character| SEPARATORS.contains(&character) || character == '\n' || character == '\r';
    let is_guard = |at: usize| {
        let rest = &cell[at + 1..];
        if at == 0 {
            return would_run(rest);
        }
        cell[..at].ends_with(is_break) && is_unmistakable_formula(rest)
    };
    cell.char_indices().filter(|(at, character)| *character != '\'' || !is_guard(*at)).map(|(_, kept)| kept).collect()
}

fn would_run(cell: &str) -> bool {
    // Some spreadsheets trim a cell first.
    let cell = cell.trim();
    if let Some(rest) = cell.strip_prefix(EQUALS).or_else(|| cell.strip_prefix(AT)) {
        return !rest.is_empty();
    }
    let Some(rest) = cell.strip_prefix(SIGNS) else { return false };
    let is_amount = AMOUNT.is_match(rest) && !CELL_ADDRESS.is_match(rest);
    !is_amount && rest.contains(char::is_alphanumeric)
}

fn is_unmistakable_formula(cell: &str) -> bool {
    would_run(cell) && (cell.starts_with(EQUALS) || CALL.is_match(cell))
}

/// The one that an opening `sep=` line names, or else the one that divides the most rows.
fn separator_of(csv: &str) -> char {
    let named = csv.trim_start_matches('\u{feff}').strip_prefix("sep=").and_then(|rest| rest.chars().next());
    if let Some(separator) = named.filter(|named| SEPARATORS.contains(named)) {
        return separator;
    }
    let divided_rows = |separator: &char| cells(csv, *separator).iter().filter(|cell| cell.column == 1).count();
    SEPARATORS.into_iter().max_by_key(divided_rows).unwrap_or(',')
}

#[derive(Default)]
struct Cell {
    column: usize,
    /// The byte at which its text begins, after any opening quote.
    start: usize,
    text: String,
}

/// The `csv` crate does not tell where a cell begins, and writing its cells back would change their quotes.
fn cells(csv: &str, separator: char) -> Vec<Cell> {
    let mut cells = Vec::new();
    let mut cell = Cell::default();
    let mut is_quoted = false;
    let mut is_fresh = true;
    let mut characters = csv.char_indices().skip_while(|(_, character)| *character == '\u{feff}').peekable();
    while let Some((at, character)) = characters.next() {
        if !is_quoted && [separator, '\n', '\r'].contains(&character) {
            let column = if character == separator { cell.column + 1 } else { 0 };
            cells.push(std::mem::replace(&mut cell, Cell { column, ..Cell::default() }));
            is_fresh = true;
            continue;
        }
        if character == '"' && is_fresh {
            is_quoted = true;
        } else if character == '"' && is_quoted && characters.next_if(|(_, next)| *next == '"').is_none() {
            is_quoted = false;
        } else {
            if cell.text.is_empty() {
                cell.start = at;
            }
            cell.text.push(character);
        }
        is_fresh = false;
    }
    cells.push(cell);
    cells
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn what_would_run_is_guarded_in_every_separator() {
        let formulas = [
            "=1+1",
            " =A1",
            "@SUM(A1)",
            "-2+3",
            "+A1",
            "-A$1",
            "-$A$1",
            "- item",
            "+1-555-0100",
            "-cmd|'/c calc'!A0",
            "＝1",
        ];
        for (formula, separator) in formulas.iter().flat_map(|formula| SEPARATORS.map(|each| (formula, each))) {
            let file = |cell: &str| format!("\u{feff}{cell}{separator}b\r\n\"a\"{separator}\"{cell}\"\r\n");
            assert_eq!(without_formulas(&file(formula)), file(&format!("'{formula}")));
        }
    }

    #[test]
    fn the_rest_is_left_as_it_is() {
        let cells = [
            "-$5.00",
            "-1 234",
            "-1\u{a0}234.5 €",
            "-US$5.00",
            "-CHF 39.-",
            "+1.5e-3",
            "-12%",
            "-.5",
            "+49 30 123456",
            "-3 °C",
            "-",
            "---",
            "+/-",
            "a=b",
            "ada@example.com",
            "'=1+1",
        ];
        for (cell, separator) in cells.iter().flat_map(|cell| SEPARATORS.map(|each| (cell, each))) {
            let file = format!("Sum{separator}Note\n{cell}{separator}Refund (late)\n");
            assert_eq!(without_formulas(&file), file);
        }
        for file in ["Item;Price\nLamp;39,- EUR\nDesk;-1.234,50\n", "sep=;\n39,- EUR\n", "a,\"b,=1\"\n"] {
            assert_eq!(without_formulas(file), file);
        }
    }

    #[test]
    fn a_formula_that_another_locale_would_find_is_guarded_too() {
        assert_eq!(without_formulas("Item;Price\n=1+1;39,- EUR"), "Item;Price\n'=1+1;39,- EUR");
        assert_eq!(without_formulas("a,b\nx;=1+1,y\t-1+SUM(A1)"), "a,b\nx;'=1+1,y\t'-1+SUM(A1)");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn another_parser_finds_no_formula_and_only_apostrophes_are_added(text in "[=a1é,;\t\"\n\r-]{0,24}") {
            let guarded = without_formulas(&text);
            prop_assert_eq!(guarded.replace('\'', ""), text);
            for separator in SEPARATORS {
                let mut builder = csv::ReaderBuilder::new();
                builder.has_headers(false).flexible(true).delimiter(separator as u8);
                for row in builder.from_reader(guarded.as_bytes()).records() {
                    for cell in &row.unwrap() {
                        prop_assert!(!cell.starts_with("=a") && !cell.starts_with("=1"), "{cell:?} in {guarded:?}");
                    }
                }
            }
        }
    }
}
