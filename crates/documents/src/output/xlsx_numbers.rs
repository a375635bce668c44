//! Which cells of an XLSX file are numbers: those whose look a number format keeps exactly.

use std::sync::LazyLock;

use regex::Regex;

use crate::sheets::cell_text;

const CURRENCIES: [char; 4] = ['$', '€', '£', '¥'];
const MAX_DIGITS: usize = 15;
/// Excel shows a longer number with an exponent, or rounded, unless it has a format.
const MAX_GENERAL_LENGTH: usize = 11;

static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"^-?([$€£¥]?)(0|[1-9][0-9]*|[1-9][0-9]{0,2}(?:,[0-9]{3})+)(?:\.([0-9]+))?(%?)$";
    Regex::new(pattern).expect("the pattern is valid")
});
/// As in `39,50` or `1.204.000`.
static COMMA_AS_DECIMAL_MARK: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"^[^0-9]{0,5}([0-9. ]+,([0-9]{1,2}|-)|[0-9]{1,3}(\.[0-9]{3}){2,})[^0-9]{0,5}$";
    Regex::new(pattern).expect("the pattern is valid")
});

pub(super) struct Number {
    pub value: f64,
    pub format_code: String,
}

/// What a column's cells tell about each other.
pub(super) struct ColumnHabits {
    /// Then `1.204` may mean a thousand and more, and `1,204` little more than one.
    has_decimal_commas: bool,
    /// Then a sum would be wrong, and a program that ignores formats would lose the currency.
    has_several_currencies: bool,
}

impl ColumnHabits {
    pub(super) fn of(cells: &[&str]) -> Self {
        let is_used = |currency: &&char| cells.iter().any(|cell| cell.contains(**currency));
        Self {
            has_decimal_commas: cells.iter().any(|cell| COMMA_AS_DECIMAL_MARK.is_match(cell)),
            has_several_currencies: CURRENCIES.iter().filter(is_used).count() > 1,
        }
    }

    pub(super) fn number_in(&self, cell: &str) -> Option<Number> {
        let parts = NUMBER.captures(cell)?;
        let currency = &parts[1];
        let percent = &parts[4];
        let decimals = parts.get(3).map_or(0, |decimals| decimals.len());
        if cell.bytes().filter(u8::is_ascii_digit).count() > MAX_DIGITS
            || (self.has_decimal_commas && cell.contains([',', '.']))
            || (self.has_several_currencies && !currency.is_empty())
        {
            return None;
        }

        let bare: String = cell.chars().filter(|each| each.is_ascii_digit() || ['-', '.'].contains(each)).collect();
        let value: f64 = format!("{bare}{}", if percent.is_empty() { "" } else { "e-2" }).parse().ok()?;
        let format_code = if bare == cell && decimals == 0 && cell.len() <= MAX_GENERAL_LENGTH {
            "General".to_owned()
        } else {
            let currency = if currency.is_empty() { String::new() } else { format!("\"{currency}\"") };
            let whole = if cell.contains(',') { "#,##0" } else { "0" };
            let point = if decimals > 0 { "." } else { "" };
            format!("{currency}{whole}{point}{}{percent}", "0".repeat(decimals))
        };
        let read_back = cell_text::of_number(value, cell_text::number_format(&format_code).as_ref());
        (read_back == cell).then_some(Number { value, format_code })
    }
}
